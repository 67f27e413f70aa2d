"""The benchmark's own server, and lasting psql sessions on it."""

import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

HARNESS = Path(__file__).resolve().parent.parent / "server"

# Checkpoints are requested between runs, so that none falls inside one.
SETTINGS = "shared_buffers = 2GB; max_wal_size = 16GB; fsync = on; checkpoint_timeout = 1h"


class Failure(Exception):
    """A workload could not run, or gave a wrong answer."""


def execute(command: list[str], env: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, env=env, text=True, capture_output=True, check=False)
    if done.returncode != 0:
        raise Failure(f"{Path(command[0]).name}: {done.stderr.strip()}")
    return done.stdout


class Session:
    """One psql process, kept so that connecting is never timed. An error ends it."""

    END = "-- end of reply --"

    def __init__(self, env: dict[str, str]) -> None:
        self.env = env
        self.process: subprocess.Popen[str] | None = None
        self.reply: list[list[str]] = []

    def send(self, sql: str) -> None:
        if self.process is None:
            self.errors = tempfile.TemporaryFile("w+")  # noqa: SIM115
            self.process = subprocess.Popen(
                ["psql", "-XqAt", "-v", "ON_ERROR_STOP=1"],
                env=self.env,
                text=True,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self.errors,
            )
        assert self.process.stdin
        try:
            self.process.stdin.write(f"{sql}\n;\n\\echo '{self.END}'\n")
            self.process.stdin.flush()
        except BrokenPipeError:
            pass  # receive() reports why psql ended

    def receive(self) -> list[list[str]]:
        assert self.process and self.process.stdout
        self.reply = []
        for line in self.process.stdout:
            if line == self.END + "\n":
                return self.reply
            if line != "\n":
                self.reply.append(line.rstrip("\n").split("|"))
        self.errors.seek(0)
        message = self.errors.read().strip()
        self.close()
        raise Failure(message or "psql ended")

    def run(self, sql: str) -> list[list[str]]:
        self.send(sql)
        return self.receive()

    def value(self, sql: str) -> str:
        return self.run(sql)[-1][0]

    def seconds(self, sql: str) -> float:
        self.run("")
        start = time.perf_counter()
        self.run(sql)
        return time.perf_counter() - start

    def close(self) -> None:
        if self.process:
            self.process.kill()
            self.process.communicate()
            self.errors.close()
            self.process = None


class Server:
    """A throwaway cluster. `main` does the timed work, and `side` uses the other core between."""

    def __init__(self) -> None:
        self.env = {"WS_INSTANCE": "bench"} | dict(os.environ)
        self.env["WS_SETTINGS"] = f"{SETTINGS};{os.environ.get('WS_SETTINGS', '')}"
        self.main = Session(self.env)
        self.side = Session(self.env)

    def harness(self, *arguments: str) -> str:
        return execute([str(HARNESS), *arguments], self.env)

    def start(self) -> None:
        self.disconnect()
        self.harness("start")
        for name in [name for name in self.env if name.startswith("PG") and name != "PG_CONFIG"]:
            del self.env[name]
        for word in shlex.split(self.harness("env")):
            name, assigned, value = word.partition("=")
            if assigned:
                self.env[name] = value
        self.env["PGOPTIONS"] = "-c client_min_messages=warning -c search_path=work,public"
        self.directory = Path(self.env["PGHOST"])
        # Outlives the server, which writes to it as another user if this is root.
        self.cache = self.directory.with_name("cache")
        self.cache.mkdir(exist_ok=True)
        os.chown(self.cache, self.directory.stat().st_uid, -1)
        self.main.run("CREATE EXTENSION pg_prewarm")

    def disconnect(self) -> None:
        self.main.close()
        self.side.close()

    def reset(self) -> None:
        """Empties the schema `work`, which holds every table and view under test."""
        self.main.run("DROP SCHEMA IF EXISTS work CASCADE; CREATE SCHEMA work; CHECKPOINT")

    @contextmanager
    def setting(self, name: str, value: str) -> Iterator[None]:
        self.main.run(f"ALTER SYSTEM SET {name} = '{value}'; SELECT pg_reload_conf()")
        try:
            yield
        finally:
            self.main.run(f"ALTER SYSTEM RESET {name}; SELECT pg_reload_conf()")

    def recover(self) -> None:
        """Keeps what a failed workload left behind from disturbing the next."""
        self.disconnect()
        try:
            self.main.run("""
                SET statement_timeout = '20 s';
                SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
                WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()""")
            self.reset()
            self.main.close()
        except Failure:
            self.start()

    def cpu_seconds(self) -> float:
        """The time used by the postmaster and its children, living or not."""
        postmaster = (self.directory / "data/postmaster.pid").read_text().split()[0]
        ticks = 0
        for path in Path("/proc").glob("[0-9]*/stat"):
            try:
                fields = path.read_text().rpartition(")")[2].split()
            except OSError:
                continue
            if postmaster in (path.parent.name, fields[1]):
                ticks += sum(map(int, fields[11:15]))
        return ticks / os.sysconf("SC_CLK_TCK")

    def worker_memory(self) -> int:
        """The private resident bytes of the extension's processes."""
        total = 0
        for (pid,) in self.main.run(
            "SELECT pid FROM pg_stat_activity WHERE backend_type LIKE 'windowstream%'"
        ):
            try:
                status = Path(f"/proc/{pid}/status").read_text()
            except OSError:
                continue
            total += int(status.partition("RssAnon:")[2].split()[0]) * 1024
        return total
