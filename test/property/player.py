"""Plays one history on a server and on the model, and compares them after each step."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import checks
from cascade import Child
from model import TimeView, View
from repair import Unspecified
from server import Server, ServerError
from steps import Restart, Step
from times import END, NEVER, parse_time, time_sql

# Stands for the real clock. Every event time is either years before both, or years after.
REAL_CLOCK = parse_time("2100-01-01T00:00+00:00")

DROP_ATTEMPTS = 100


class Player:
    def __init__(self, server: Server, seed: int, history: list[Step], left_out: list[str]) -> None:
        self.server = server
        self.seed = seed
        self.history = history
        self.left_out = left_out
        self.schema = f"seed_{seed}"
        self.script: list[str] = []
        self.played: list[Step] = []
        self.tally: Counter[str] = Counter()
        self.failure: Exception | None = None

        self.view: View
        self.children: list[Child] = []
        self.places: dict[int, dict] = {}
        self.clock = REAL_CLOCK
        self.has_fixed_clock = False
        self.paused = False
        self.worker_is_behind = False
        self.may_be_backfilling = history[0].options.get("backfill", True)

        # What is known about early results.
        self.writes_every_row = history[0].options.get("emit_every_rows") == 1
        self.may_have_partial_rows: set[str] = set()
        self.partial_rows: dict[str, set] = defaultdict(set)
        self.unwritten: dict = {}  # The open windows that replace_view left without a row.
        self.just_flushed: str | None = None
        self.just_replaced: str | None = None

    def play(self) -> Iterator[None]:
        """Yields where the history needs a restart. A failure ends it, and is kept in `failure`."""
        try:
            self.run(f"DROP SCHEMA IF EXISTS {self.schema} CASCADE; CREATE SCHEMA {self.schema}")
            self.enter_schema()
            try:
                for step in self.history:
                    if isinstance(step, Restart):
                        yield
                    self.take(step)
                if self.worker_is_behind:
                    self.settle()
            except Unspecified as outcome:
                self.tally["ended where the manual is silent"] += 1
                checks.check_accounting(self, outcome.owed)
        except (checks.Mismatch, ServerError) as failure:
            self.failure = failure

    def take(self, step: Step) -> None:
        if self.worker_is_behind and not step.can_overtake(self):
            self.settle()
        if not step.applies(self) or step.label(self) in self.left_out:
            return
        self.tally[step.label(self)] += 1
        self.played.append(step)
        step.play(self)
        if any(name.startswith("emit_") for name in self.view.options):
            self.may_have_partial_rows.add("main")
        self.worker_is_behind = not self.paused
        if not step.is_hurried():
            self.settle()

    def settle(self) -> None:
        """Waits until every view that runs has caught up, and checks them."""
        if not self.paused:
            names = [view.name for view in [self.view, *self.children]]
            # Retention keeps a parent's rows until its children have read them.
            if self.children and self.view.options.get("retention") is not None:
                names.append("main")
            self.run("SELECT " + ", ".join(f"sync('{name}')" for name in names))
            if self.view.unread_from != END:
                self.view.backfill(END, self.clock)
            self.view.consume()
        for child in self.children:
            if self.paused:
                self.wait_for(
                    f"closed_until('{child.name}') IS NOT DISTINCT FROM closed_until('main')"
                )
            child.consume()
        if not self.paused:
            if self.may_be_backfilling and isinstance(self.view, TimeView):
                self.view.end_backfill()
            self.view.apply_retention()
            self.await_drops()
        for view in [self.view, *self.children]:
            checks.check_view(self, view)
        self.tally["checks of spilled state"] += self.has_spilled()
        self.worker_is_behind = self.may_be_backfilling = False
        self.just_flushed = self.just_replaced = None

    def await_drops(self) -> None:
        """Any other lock on a partition, as of autovacuum, postpones its drop."""
        view = self.view
        if "partition_every" not in view.options or view.lost_until == NEVER:
            return
        kept_from = time_sql(view.first_partition_kept(view.removed_until))
        for _ in range(DROP_ATTEMPTS):
            if not self.read(f"SELECT 1 FROM main WHERE window_start < {kept_from}"):
                self.tally["checks after dropped partitions"] += 1
                return
            self.run("SELECT pg_sleep(0.05), sync('main')")

    def find(self, name: str) -> View | Child | None:
        return next((view for view in [self.view, *self.children] if view.name == name), None)

    def has_spilled(self) -> bool:
        query = "SELECT spilled_bytes > 0 FROM stats WHERE view_name = 'main'::regclass"
        return "bulk" in self.view.query.aggregates and self.read(query) == "t\n"

    def retention_is_behind(self) -> bool:
        return self.view.retention_horizon() != self.view.removed_until

    def mentions(self, word: str) -> bool:
        return any(word in s.query.sql() for s in self.history if getattr(s, "query", None))

    def run(self, sql: str) -> str:
        """Runs a statement that belongs in the script that reproduces a failure."""
        self.script.append(sql + ";")
        return self.read(sql)

    def run_refused(self, sql: str, message: str) -> None:
        try:
            self.run(sql)
        except ServerError as error:
            if message not in str(error):
                raise
            self.tally["refusals"] += 1
        else:
            raise checks.Mismatch(f'no refusal: expected "{message}"')

    def wait_for(self, condition: str) -> None:
        self.run(
            f"DO $$ BEGIN WHILE ({condition}) IS NOT TRUE LOOP"
            " PERFORM pg_sleep(0.002), pg_stat_clear_snapshot(); END LOOP; END $$"
        )

    def pause_at_fail_point(self) -> None:
        """Lets a worker that a fail point holds commit, but begin nothing more."""
        self.wait_for(
            "EXISTS (SELECT FROM pg_stat_activity WHERE pid IN (SELECT pid FROM pg_locks"
            " WHERE relation = 'ev'::regclass) AND wait_event_type = 'Extension'"
            " AND backend_xmin IS NOT NULL)"
        )
        pause = f"SELECT windowstream.pause('{self.schema}.main')"
        self.script.append(f'\\! test/server psql -c "{pause}" &')
        with self.server.run_in_background(pause):
            self.wait_for("EXISTS (SELECT FROM pg_locks WHERE NOT granted)")
            self.run("SELECT set_fail_point('', 'none')")

    def read(self, sql: str) -> str:
        return self.server.run(sql, self.schema)

    def enter_schema(self) -> None:
        self.script.append(f"SET search_path = {self.schema}, windowstream; SET timezone = 'UTC';")

    def reconnect(self, mode: str) -> None:
        self.script += [f"\\! test/server restart {mode}", "\\connect"]
        self.enter_schema()

    def set_clock(self, time: int) -> None:
        self.clock, self.has_fixed_clock = time, True
        self.run(f"SELECT set_clock({time_sql(time)})")

    def configure(self, name: str, value: str) -> None:
        self.run(f"ALTER SYSTEM SET {name} = '{value}'; SELECT pg_reload_conf()")
        self.server.changed_settings.add(name)

    def report(self) -> str:
        """A script for psql that ends by showing the failure."""
        lines = [f"-- Seed {self.seed}. Run it with: test/server start; test/server psql -f FILE"]
        lines += self.script
        lines += [f"-- {line}" for line in str(self.failure).splitlines()]
        if query := getattr(self.failure, "query", None):
            lines.append(query + ";")
        return "\n".join(lines)
