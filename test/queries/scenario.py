"""The life of one seed's view: a backfill, streamed rows, changes and repairs, checked on the way."""

import re
from collections import Counter

from dice import Dice
from oracle import Cutoff, Oracle
from report import Report
from server import Server
from spellings import UNITS, ZONES

ROWS = 64
ROWS_PER_WINDOW = 8
DISORDER = 4  # In steps between rows, as is the delay, which also covers a row's stamps.
DELAY = DISORDER + 10

COLUMNS = """id int, gone int, ts timestamptz, local_ts timestamp, day date, stamps timestamptz[],
    shop int, k text, v int, tags text[], items jsonb"""
BOOKKEEPING = ("is_partial", "emitted_at", "is_final")


class Mismatch(Exception):
    """The text up to the first colon names the check."""


def expect_same(title: str, actual: list, expected: list) -> None:
    extra, missing = Counter(actual) - Counter(expected), Counter(expected) - Counter(actual)
    if extra or missing:
        lines = [f"unexpected {row}" for row in sorted(extra)[:4]]
        lines += [f"missing    {row}" for row in sorted(missing)[:4]]
        raise Mismatch("\n".join([f"{title}:", *lines]))


class Scenario:
    def __init__(self, server: Server, seed: int) -> None:
        self.server, self.seed = server, seed
        self.dice = dice = Dice(seed)
        self.script: list[str] = []
        self.zone = dice.choice(ZONES)
        self.corrects = dice.chance(0.25)
        faults = (
            [None] * 5 + ["error", "error", "invalid_time"] + ["late"] * 2 * (not self.corrects)
        )
        self.fault = dice.choice(faults)
        self.report = Report(dice, self.zone, self.corrects, self.fault)
        self.step = self.report.window.seconds / ROWS_PER_WINDOW
        self.is_logical = dice.chance(0.15)
        self.cutoff: Cutoff | None = None
        self.child: str | None = None
        self.rows_compared = 0

    def run(self, sql: str) -> list[str]:
        """Runs a statement that belongs in the script that reproduces a failure."""
        self.script.append(sql + ";")
        return self.read(sql)

    def read(self, sql: str) -> list[str]:
        return self.server.run(sql).splitlines()

    def play(self) -> None:
        dice, window = self.dice, self.report.window
        self.create_table()
        backfilled = dice.one_of(0, 24, 24, 40)
        self.insert(1, backfilled)
        self.create_view()
        if (window.tumbles() or window.kind == "rolling") and dice.chance(0.35):
            self.create_child()
        for first in range(backfilled + 1, ROWS, 8):
            self.insert(first, first + 7)
        self.check("main_live")
        if self.fault == "late":
            self.insert_late_rows()
        elif not window.is_numbered() and dice.chance(0.25):
            self.replace_view()
        if self.corrects:
            self.change_rows()
        self.run("SELECT windowstream.advance_watermark('main', 'infinity')")
        self.check("main")
        if not window.is_numbered():
            self.repair()
        if self.child:
            self.run("SELECT windowstream.sync('child')")
            self.compare("child against its text", "child", self.child)

    def clean_up(self) -> None:
        self.read(f"DROP SCHEMA IF EXISTS seed_{self.seed} CASCADE")

    # What happens

    def create_table(self) -> None:
        dice, schema = self.dice, f"seed_{self.seed}"
        self.run(f"CREATE SCHEMA {schema}; SET search_path = {schema}, public")
        self.run(f"SET timezone = '{self.zone}'")
        leaves = ["ev"]
        if not self.report.window.is_numbered() and dice.chance(0.15):
            leaves = ["ev_early", "ev_rest"]
            bound = f"timestamptz '2012-01-09 00:00Z' + interval '{20 * self.step} s'"
            self.run(f"""CREATE TABLE ev ({COLUMNS}) PARTITION BY RANGE (ts);
CREATE TABLE ev_early PARTITION OF ev FOR VALUES FROM (MINVALUE) TO ({bound});
ALTER TABLE ev DROP gone; CREATE TABLE ev_rest PARTITION OF ev DEFAULT""")
        else:
            self.run(f"CREATE TABLE ev ({COLUMNS}); ALTER TABLE ev DROP gone")
        self.has_primary_key = leaves == ["ev"] and dice.chance(0.8)
        if self.has_primary_key:
            self.run("ALTER TABLE ev ADD PRIMARY KEY (id)")
        if dice.chance(0.5):
            self.run(f"CREATE INDEX ON ev ({self.report.time_column})")
        for table in leaves * (self.corrects and self.is_logical):
            self.run(f"ALTER TABLE {table} REPLICA IDENTITY FULL")
        for statement in self.report.clauses.views:
            self.run(statement.replace("@", "windowstream."))

    def events(self, first: int, last: int, disorder: int = DISORDER, salt: int = 0) -> str:
        return f"events({self.seed + salt}, {first}, {last}, '{self.step} s', {disorder})"

    def insert(self, first: int, last: int, disorder: int = DISORDER) -> None:
        events = self.events(first, last, disorder)
        if self.fault != "invalid_time":
            self.run(f"INSERT INTO ev SELECT * FROM {events}")
            return
        times = [f"CASE WHEN id % 9 > 0 THEN {name} END" for name in ("ts", "local_ts", "day")]
        stamps = "CASE WHEN id % 9 > 0 THEN stamps ELSE array_append(stamps, NULL) END"
        self.run(
            f"INSERT INTO ev SELECT id, {', '.join(times)}, {stamps}, shop, k, v, tags, items"
            f" FROM {events}"
        )

    def create_view(self) -> None:
        dice, window = self.dice, self.report.window
        options = {
            "watermark_delay": f"{DELAY * self.step} s",
            "allowed_lateness": f"{dice.one_of(0, 0, ROWS_PER_WINDOW) * self.step} s",
        }
        options |= {"correct_within": "100 years"} if self.corrects else {}
        options |= {"source": "logical"} if self.is_logical else {}
        options |= {} if self.has_primary_key else {"quarantine_columns": "{id}"}
        if (window.bounds or window.size) and dice.chance(0.2):
            every = dice.one_of(f"{window.seconds} s", f"{3 * window.seconds + 1} s", "1 year")
            options["partition_every"] = every
        for name in options.keys() & {"correct_within", "source", "partition_every"}:
            dice.note(name)
        arguments = "".join(f", {name} => '{value}'" for name, value in options.items())
        query = self.report.sql(self.report.prefix)
        self.run(f"SET windowstream.fast_paths = {dice.chance(0.8)}")
        self.run(f"SELECT windowstream.create_view('main', $$\n{query}\n$${arguments})")
        self.sync()

    def create_child(self) -> None:
        dice, report = self.dice, self.report
        columns = ["window_start"] * report.window.tumbles() + ["window_time"]
        if (
            report.window_name
            and report.window.kind != "tumble"
            and report.window.column != "upper"
        ):
            columns += [report.window_name] * 2
        column = dice.choice(columns)
        dice.note(f"child by {column if column.startswith('window_') else 'bucket'}")
        units = [unit for unit, seconds in UNITS.items() if seconds >= report.window.seconds]
        window = f"date_trunc('{dice.choice(units[:2])}', {column})"
        source = dice.one_of("main", "main", "(SELECT * FROM main WHERE count > 1) m")
        self.child = (
            f"SELECT {window} AS coarse, sum(count) AS total, count(*) FROM {source} GROUP BY 1"
        )
        self.run(f"SELECT windowstream.create_view('child', $$\n{self.child}\n$$)")

    def sync(self) -> None:
        self.run("SELECT windowstream.sync('main', '20 s')")

    def insert_late_rows(self) -> None:
        [closed_until] = self.run("SELECT coalesce(windowstream.closed_until('main'), '-infinity')")
        self.cutoff = Cutoff(ROWS + 1, closed_until)
        self.insert(ROWS + 1, ROWS + 16, disorder=50)
        self.check("main_live")

    def replace_view(self) -> None:
        self.dice.note("replace_view")
        self.report.add_aggregate()
        query = self.report.sql(self.report.prefix)
        self.run(f"SELECT windowstream.replace_view('main', $$\n{query}\n$$)")
        self.reconcile()
        self.check("main_live")

    def change_rows(self) -> None:
        changes = ["v", "shop", "k, tags", "items, v", "ts, local_ts, day"]
        for salt in range(1, 4):
            columns, rows = self.dice.choice(changes), f"id % 7 = {self.dice.randrange(7)}"
            self.run(
                f"UPDATE ev SET ({columns}) = (SELECT {columns}"
                f" FROM {self.events(1, ROWS, 30, salt)} x WHERE x.id = ev.id) WHERE {rows}"
            )
            self.run(f"DELETE FROM ev WHERE id % 13 = {self.dice.randrange(13)}")
            if salt != 2:
                self.check("main_live")

    def reconcile(self) -> int:
        # After deletes, reconcile cannot tell a missing result from one that lost its rows.
        force = self.report.clauses.reads_other_tables or self.corrects
        return int(self.run(f"SELECT windowstream.reconcile('main', force => {force})")[0])

    def repair(self) -> None:
        """Late rows, or else results that are deleted by hand, give verify something to find."""
        if not self.cutoff and not self.child:
            self.run("DELETE FROM main WHERE count % 3 = 1")
        self.cutoff = None
        names = self.names_of("TABLE main")
        expected = Oracle(self.report).results(made_up_keys(names))
        identity = ["window_start", "window_end", *made_up_keys(names)]
        identity += [key.name for key in self.report.keys if key.name]
        identity += ["grouping_set"] * bool(self.report.form)
        sides = [Counter(self.rows(names, source, identity)) for source in ("TABLE main", expected)]
        gone, new = (
            Counter(row.partition("|")[0] for row in (one - other).elements())
            for one, other in (sides, sides[::-1])
        )
        differing = (gone | new).total()
        [listed] = self.run("SELECT count(*) FROM windowstream.verify('main', '2000-01-01')")
        expect_same("windows that verify lists", [int(listed)], [differing])
        expect_same("windows that reconcile rewrites", [self.reconcile()], [differing])
        self.dice.shapes["windows reconciled"] = differing
        self.check("main")

    # Checks

    def columns_of(self, query: str) -> list[str]:
        described = self.read(f"{query} \\gdesc\n")
        return [column for column in described if column.partition("|")[0] not in BOOKKEEPING]

    def names_of(self, query: str) -> list[str]:
        return [column.partition("|")[0] for column in self.columns_of(query)]

    def rows(self, names: list[str], query: str, identity: list[str] | None = None) -> list[str]:
        # Higher bits tell repeated sets apart.
        mask = f"grouping_set & {2 ** len(self.report.keys) - 1}"
        lists = [
            ", ".join(mask if name == "grouping_set" else f'"{name}"' for name in some)
            for some in filter(None, [identity, names])
        ]
        return self.read(f"SELECT {', '.join(f'ROW({x})' for x in lists)} FROM ({query}) x")

    def compare(self, title: str, relation: str, query: str, has_all_columns: bool = False) -> None:
        wanted, found = self.columns_of(query), self.columns_of(f"TABLE {relation}")
        found = [column for column in found if has_all_columns or column in wanted]
        expect_same(f"columns of {title}", found, wanted)
        names = [column.partition("|")[0] for column in wanted]
        expected = self.rows(names, query)
        actual = self.rows(names, f"TABLE {relation}")
        expect_same(f"{title}: ({', '.join(names)})", actual, expected)
        self.rows_compared += len(expected)

    def check(self, relation: str) -> None:
        self.sync()
        oracle = Oracle(self.report, self.cutoff)
        if self.report.is_plain_sql() and not self.cutoff and self.fault != "invalid_time":
            self.dice.note("same text")
            self.compare(f"{relation} against its text", relation, self.report.sql("windowstream."))
        if self.report.window.kind == "rolling" and not self.report.having and not self.cutoff:
            self.dice.note("OVER")
            self.compare(f"{relation} against OVER", relation, oracle.framed())
        results = oracle.results(made_up_keys(self.names_of(f"TABLE {relation}")))
        self.compare(relation, relation, results, has_all_columns=True)
        self.check_quarantine(oracle)

    def check_quarantine(self, oracle: Oracle) -> None:
        entries = "SELECT source_row ->> 'id', reason FROM main_quarantine"
        sides = self.read(f"{entries} WHERE reconciled_at IS NULL"), self.read(oracle.quarantine())
        open_ids = {entry.partition("|")[0] for entry in sides[1] if entry.endswith("|any")}
        actual, expected = ([e for e in side if e.split("|")[0] not in open_ids] for side in sides)
        expect_same("quarantine", actual, expected)
        for entry in expected:
            self.dice.note(entry.partition("|")[2])


def made_up_keys(names: list[str]) -> list[str]:
    return [name for name in names if re.fullmatch(r"key_\d+", name)]
