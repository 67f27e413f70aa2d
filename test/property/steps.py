"""What can happen to a view. Each step sends its SQL, and does the same to the model.

A step that does not apply is passed over, so any part of a history is a history too.
"""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING

import cascade
import checks
import repair
from cascade import Child
from expressions import PICKY_SUM, Row
from model import Account, NumberedView, RollingView, TimeView, has_time
from query import Query
from times import END, NEVER, Time, length_sql, parse_time, time_sql
from windows import Rolling

if TYPE_CHECKING:
    from player import Player

COLUMNS = ("id", "ts", "k", "g", "v", "w", "device")


def literal(value: object) -> str:
    return "NULL" if value is None else f"'{value}'" if isinstance(value, str) else str(value)


def option_sql(name: str, value: object) -> str:
    is_length = type(value) is int and name != "emit_every_rows"
    if is_length:
        return length_sql(value)
    return literal(None if value is None else str(value).lower())


def create_view_sql(view: str, query: Query, options: dict) -> str:
    arguments = "".join(f", {name} => {option_sql(name, options[name])}" for name in options)
    return f"SELECT create_view('{view}', $$\n    {query.sql()}\n$${arguments})"


def insert_sql(rows: list[Row]) -> str:
    lines = (
        ", ".join(time_sql(row[name]) if name == "ts" else literal(row[name]) for name in COLUMNS)
        for row in rows
    )
    return "INSERT INTO ev VALUES\n" + ",\n".join(f"    ({line})" for line in lines)


class Step:
    def label(self, player: "Player") -> str:
        """The name by which the step is tallied, and can be left out."""
        is_during = player.played and player.view.unread_from not in (NEVER, END)
        return type(self).__name__ + (" during a backfill" if is_during else "")

    def applies(self, player: "Player") -> bool:
        return True

    def can_overtake(self, player: "Player") -> bool:
        """Whether the outcome is the same however many of the queued rows the worker has taken."""
        return False

    def is_hurried(self) -> bool:
        """Whether the next step may start without waiting for the worker."""
        return False

    def play(self, player: "Player") -> None:
        raise NotImplementedError


@dataclass
class Create(Step):
    """The first step of every history."""

    query: Query
    options: dict
    rows: list[Row] = field(default_factory=list)
    primary_key: bool = False
    indexed: bool = False
    partition_bounds: tuple[int, ...] = ()
    slow_paths: bool = False
    settings: dict[str, str] = field(default_factory=dict)  # Of the whole server.
    clock: int | None = None
    hurried: bool = False
    paused: bool = False  # Before its backfill.

    def is_hurried(self) -> bool:
        # A logical source begins only when the worker has made its slot.
        return self.hurried and not self.paused and "source" not in self.options

    def play(self, player: "Player") -> None:
        self.create_tables(player)
        if self.clock is not None:
            player.set_clock(self.clock)
        for name, value in self.settings.items():
            player.configure(name, value)

        options = dict(self.options)
        if self.query.top and self.query.top.by_first_key:
            options["limit_by"] = "{key0}"
        call = create_view_sql("main", self.query, options)
        if self.paused:
            call = f"BEGIN;\n{call};\nSELECT pause('main');\nCOMMIT"
        if self.slow_paths:
            call = f"SET windowstream.fast_paths = off;\n{call};\nRESET windowstream.fast_paths"
        player.run(call)
        player.paused = self.paused
        self.make_model(player, options)

    def make_model(self, player: "Player", options: dict) -> None:
        model = NumberedView if self.query.is_numbered() else TimeView
        model = RollingView if isinstance(self.query.kind, Rolling) else model
        player.view = view = model(self.query, options, player.places)
        if self.paused:
            view.unread, view.unread_from = list(self.rows), NEVER
        elif options.get("backfill", True):
            view.queue.append((self.rows, player.clock))
        else:
            view.accounts += [Account(row, before_view=True) for row in self.rows]

    def create_tables(self, player: "Player") -> None:
        key = " PRIMARY KEY" if self.primary_key and not self.partition_bounds else ""
        columns = f"id int{key}, ts timestamptz, k text, g int, v int, w int, device int"
        partitioning = " PARTITION BY RANGE (ts)" if self.partition_bounds else ""
        player.run(f"CREATE TABLE ev ({columns}){partitioning}")
        if bounds := [time_sql(bound) for bound in self.partition_bounds]:
            player.run("CREATE TABLE ev_rest PARTITION OF ev DEFAULT")
            for number, (low, high) in enumerate(pairwise(bounds)):
                player.run(
                    f"CREATE TABLE ev_{number} PARTITION OF ev FOR VALUES FROM ({low}) TO ({high})"
                )
        if self.indexed:
            player.run("CREATE INDEX ON ev (ts)")
        if self.query.join:
            player.run("CREATE TABLE places (g int PRIMARY KEY, region text, weight int)")
            player.run("INSERT INTO places VALUES (0, 'north', 5), (1, 'north', 5), (2, NULL, 5)")
            for g, region in enumerate(["north", "north", None]):
                player.places[g] = {"region": region, "weight": 5}
        if player.mentions("picky_sum"):
            player.run(PICKY_SUM)
        if self.rows:
            player.run(insert_sql(self.rows))


@dataclass
class Insert(Step):
    """One transaction."""

    rows: list[Row]
    hurried: bool = False

    def applies(self, player: "Player") -> bool:
        return bool(self.rows)

    def can_overtake(self, player: "Player") -> bool:
        if not player.may_be_backfilling:
            return True
        # The backfill takes the rows that commit before it starts. That makes no difference to
        # rows that are newer than all before them.
        view = player.view
        earlier = [row["ts"] for rows, _ in view.queue for row in rows if has_time(row)]
        newest = max([view.watermark.newest, *earlier])
        is_newer = all(row["ts"] > newest for row in self.rows if has_time(row))
        return is_newer and not view.query.is_numbered() and "watermark_by" not in view.options

    def is_hurried(self) -> bool:
        return self.hurried

    def play(self, player: "Player") -> None:
        player.run(insert_sql(self.rows))
        player.view.insert(self.rows, player.clock)


@dataclass
class EditPlace(Step):
    """Gives a match to rows that had none, or changes what they find."""

    g: int
    weight: int

    def applies(self, player: "Player") -> bool:
        return bool(player.view.query.join)

    def play(self, player: "Player") -> None:
        region = player.places.get(self.g, {"region": "south"})["region"]
        player.run(
            f"INSERT INTO places VALUES ({self.g}, {literal(region)}, {self.weight})"
            " ON CONFLICT (g) DO UPDATE SET weight = excluded.weight"
        )
        player.places[self.g] = {"region": region, "weight": self.weight}


@dataclass
class AdvanceWatermark(Step):
    time: Time

    def applies(self, player: "Player") -> bool:
        return not player.paused

    def can_overtake(self, player: "Player") -> bool:
        # At the end of the stream retention goes back to the newest event time.
        return self.time != END

    def play(self, player: "Player") -> None:
        player.run(f"SELECT advance_watermark('main', {time_sql(self.time)})")
        player.view.consume()
        player.view.watermark.advance(self.time)
        player.view.close()


@dataclass
class Wait(Step):
    """Moves the fixed clock on."""

    length: int

    def applies(self, player: "Player") -> bool:
        return player.has_fixed_clock

    def play(self, player: "Player") -> None:
        player.set_clock(player.clock + self.length)
        if not player.paused:
            player.view.watermark.wait(self.length, player.clock)
            player.view.close()


@dataclass
class SetOption(Step):
    name: str
    value: int | None

    def applies(self, player: "Player") -> bool:
        if self.name == "retention" and player.view.unread_from != END:
            return False
        return self.name != "emit_every_rows" or self.name in player.view.options

    def play(self, player: "Player") -> None:
        player.run(f"SELECT set_option('main', '{self.name}', {option_sql(self.name, self.value)})")
        player.view.options[self.name] = self.value
        if self.name == "emit_every_rows":
            player.writes_every_row &= self.value == 1


@dataclass
class Pause(Step):
    def applies(self, player: "Player") -> bool:
        return not player.paused

    def play(self, player: "Player") -> None:
        player.run("SELECT pause('main')")
        player.paused = True


@dataclass
class Resume(Step):
    def applies(self, player: "Player") -> bool:
        return player.paused

    def play(self, player: "Player") -> None:
        player.run("SELECT resume('main')")
        player.paused = False


@dataclass
class BackfillStep(Step):
    """Runs one transaction of a paused view's backfill. The server chooses how far it reads."""

    def applies(self, player: "Player") -> bool:
        return player.paused and player.view.unread_from != END

    def play(self, player: "Player") -> None:
        player.run("SELECT set_fail_point('backfill.read', 'wait'), resume('main')")
        player.pause_at_fail_point()
        shown = player.read(
            "SELECT to_jsonb(CASE WHEN position IS NULL THEN '-infinity'"
            " ELSE coalesce(backfill_from, 'infinity') END) #>> '{}'"
            " FROM progress JOIN view_catalog USING (view_id) WHERE result = 'main'::regclass"
        )
        # A step in which an aggregate raises is rolled back, and the pause precedes its next try.
        if (until := parse_time(shown.strip())) != player.view.unread_from:
            self.read_until(player, until)

    def read_until(self, player: "Player", until: Time) -> None:
        player.view.backfill(until, player.clock)
        player.view.consume()


@dataclass
class Restart(Step):
    """The driver does the restart, once for all the histories that share the server."""

    mode: str

    def can_overtake(self, player: "Player") -> bool:
        return True

    def play(self, player: "Player") -> None:
        player.reconnect(self.mode)


@dataclass
class LimitMemory(Step):
    size: str

    def can_overtake(self, player: "Player") -> bool:
        return True

    def play(self, player: "Player") -> None:
        player.configure("windowstream.max_state_memory", self.size)


@dataclass
class CreateChild(Step):
    name: str
    query: Query
    options: dict = field(default_factory=dict)

    def label(self, player: "Player") -> str:
        has_lost_rows = player.find(self.query.stream).lost_until != NEVER
        return "CreateChildAfterRetention" if has_lost_rows else "CreateChild"

    def applies(self, player: "Player") -> bool:
        parent = player.find(self.query.stream)
        if player.paused or parent is None or parent.query.is_numbered():
            return False
        return player.view.knows_its_losses()

    def play(self, player: "Player") -> None:
        player.run(create_view_sql(self.name, self.query, self.options))
        parent = player.find(self.query.stream)
        backfill = self.options.get("backfill", True)
        player.children.append(Child(self.name, parent, self.query, backfill))


@dataclass
class Flush(Step):
    name: str = "main"

    def applies(self, player: "Player") -> bool:
        return not player.paused and player.find(self.name) is not None

    def can_overtake(self, player: "Player") -> bool:
        return self.name == "main"

    def play(self, player: "Player") -> None:
        player.run(f"SELECT flush('{self.name}')")
        player.may_have_partial_rows.add(self.name)
        player.just_flushed = self.name


@dataclass
class ReplaceView(Step):
    """Without a query, replaces the view's with itself."""

    query: Query | None = None
    name: str = "main"

    def applies(self, player: "Player") -> bool:
        view = player.find(self.name)
        if view is None or view.query.is_numbered():
            return False
        if isinstance(view, Child):
            return not player.paused and not view.is_stale
        return not (player.paused and "source" in view.options)

    def can_overtake(self, player: "Player") -> bool:
        """Only one transaction may wait, and the call must have no row to try again."""
        view = player.view
        if self.query or self.name != "main" or view.query.join or len(view.queue) > 1:
            return False
        return not any(
            isinstance(step, ReplaceView) and step.query for step in player.played
        ) and not any(
            [view.query.evaluate(row, {})[0].faults for rows, _ in view.queue for row in rows]
            + ["future" in account.waiting for account in view.accounts]
        )

    def play(self, player: "Player") -> None:
        view = player.find(self.name)
        query = self.query or view.query
        call = f"SELECT replace_view('{self.name}', $$\n    {query.sql()}\n$$)"
        if isinstance(view, Child) and view.open_from() < view.whole_from():
            player.run_refused(call, "cannot rebuild the open windows")
            return
        if view is player.view:
            try:
                written = repair.replace_view(view, query, player.clock)
            except repair.SameBounds:
                player.run_refused(call, "duplicate key")
                raise repair.Unspecified([]) from None
            except repair.Unspecified:
                player.run(call)
                raise
            cascade.follow(player.children, view, written)
        player.run(call)
        player.just_replaced = self.name


@dataclass
class Reset(Step):
    """Afterwards the views are like new ones over the same table."""

    def applies(self, player: "Player") -> bool:
        # The table does not record the order of arrival.
        return not player.paused and not player.view.query.is_numbered()

    def play(self, player: "Player") -> None:
        old = player.view
        player.run("SELECT reset_view('main', discard_history => true)")
        rows = [account.row for account in old.accounts]
        Create(old.query, old.options, rows).make_model(player, old.options)
        for child in player.children:
            parent = player.find(child.parent.name)
            child.__init__(child.name, parent, child.query, backfill=True)
        player.may_be_backfilling = old.options.get("backfill", True)
        player.may_have_partial_rows.clear()
        player.partial_rows.clear()
        player.unwritten = {}


@dataclass
class Verify(Step):
    since: Time = NEVER
    until: Time = END
    name: str = "main"

    def applies(self, player: "Player") -> bool:
        view = player.find(self.name)
        if view is None or view.query.is_numbered():
            return False
        if isinstance(view, Child):
            return True
        # A logical source cannot tell which rows wait, and a paused view's retention may be behind.
        waits_unseen = "source" in view.options and player.paused and view.queue
        return not waits_unseen and not (player.paused and player.retention_is_behind())

    def arguments(self) -> str:
        since = "" if self.since == NEVER else f", since => {time_sql(self.since)}"
        until = "" if self.until == END else f", until => {time_sql(self.until)}"
        return f"'{self.name}'{since}{until}"

    def play(self, player: "Player") -> None:
        view = player.find(self.name)
        if isinstance(view, Child):
            expected = view.differences(self.since, self.until)
        else:
            expected = repair.Recomputation(view, self.since, self.until).differences
        checks.check_verify(player, view, f"verify({self.arguments()})", expected)


@dataclass
class Reconcile(Verify):
    force: bool = False

    def play(self, player: "Player") -> None:
        view = player.find(self.name)
        if isinstance(view, Child):
            differences = view.differences(self.since, self.until)
            view.closed = repair.rewrite(view.closed, differences)
        else:
            recomputation = repair.Recomputation(view, self.since, self.until)
            differences = recomputation.differences
            recomputation.apply()

        force = self.force or view.query.join
        if not cascade.follow(player.children, view, list(differences)) and not force:
            player.run_refused(f"SELECT reconcile({self.arguments()})", "cannot follow")
            force = True
        count = int(
            player.run(f"SELECT reconcile({self.arguments()}{', force => true' * bool(force)})")
        )
        if count != len(differences):
            raise checks.Mismatch(f"reconcile: returned {count}, not {len(differences)}")
        checks.check_verify(player, view, f"verify({self.arguments()})", {})
