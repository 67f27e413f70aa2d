"""A throwaway server that test/run has started, and a lasting psql session on it."""

import os
import subprocess

END_OF_REPLY = "-- end of reply --\n"


class ServerError(Exception):
    """A statement failed, or the connection was lost."""


class Server:
    def __init__(self, directory: str) -> None:
        options = "-c client_min_messages=error -c statement_timeout=2min -c jit=off"
        self.env = os.environ | {"PGHOST": directory, "PGOPTIONS": options}
        self.psql: subprocess.Popen[str] | None = None
        self.schema: str | None = None
        self.changed_settings: set[str] = set()

    def run(self, sql: str, schema: str = "public") -> str:
        """An error ends psql, so the next call has a new session."""
        if self.psql is None:
            self.schema = None
            self.psql = subprocess.Popen(
                ["psql", "-XqAt", "-v", "ON_ERROR_STOP=1"],
                env=self.env,
                text=True,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            )
        if schema != self.schema:
            self.schema = schema
            sql = f"SET search_path = {schema}, windowstream; {sql}"
        self.psql.stdin.write(f"{sql};\n\\echo '{END_OF_REPLY.strip()}'\n")
        self.psql.stdin.flush()
        reply = []
        for line in self.psql.stdout:
            if line == END_OF_REPLY:
                return "".join(reply)
            reply.append(line)
        self.disconnect()
        raise ServerError("error: " + "".join(reply).strip())

    def run_in_background(self, sql: str) -> subprocess.Popen:
        return subprocess.Popen(["psql", "-Xqc", sql], env=self.env, stdout=subprocess.DEVNULL)

    def disconnect(self) -> None:
        if self.psql:
            self.psql.communicate()
            self.psql = None

    def restart(self, mode: str) -> None:
        self.disconnect()
        command = f'server_ctl "$PGHOST" restart -m {mode}'
        subprocess.run(["bash", "-c", command], env=self.env, check=True)

    def reset(self, schemas: list[str]) -> None:
        """Undoes what histories have done."""
        statements = ["SELECT set_fail_point('', 'none')"]
        statements += [f"DROP SCHEMA IF EXISTS {schema} CASCADE" for schema in schemas]
        for name in self.changed_settings:
            statements += [f"ALTER SYSTEM RESET {name}"]
        statements += ["SELECT pg_reload_conf()"] if self.changed_settings else []
        self.run("; ".join([*statements, "SELECT set_clock(NULL)"]))
        self.changed_settings.clear()
