"""What can happen to a table whose view corrects. The other steps are in steps.py."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING

import steps
from corrections import Change, CorrectingView, Follower, Transaction, Version
from expressions import Row
from model import has_time
from query import Query
from steps import COLUMNS, Step, insert_sql, literal
from times import END, NEVER, Time, time_sql
from windows import Bounded

if TYPE_CHECKING:
    from correction_player import CorrectionPlayer as Player


def value_sql(name: str, value: object) -> str:
    return time_sql(value) if name == "ts" else literal(value)


@dataclass
class Create(steps.Create):
    def is_hurried(self) -> bool:
        return False

    def create_tables(self, player: "Player") -> None:
        super().create_tables(player)
        player.partitions = dict(enumerate(pairwise(self.partition_bounds)))
        leaves = ["ev_rest", *(f"ev_{number}" for number in player.partitions)]
        for table in (leaves if player.partitions else ["ev"]) * ("source" in self.options):
            player.run(f"ALTER TABLE {table} REPLICA IDENTITY FULL")

    def make_model(self, player: "Player", options: dict) -> None:
        player.view = CorrectingView(self.query, options, player.places)
        player.view.table = [Version(row) for row in self.rows]
        player.view.has_primary_key = self.primary_key and not self.partition_bounds


@dataclass
class Statement:
    """Inserts rows, or with `ids` updates or deletes those rows."""

    rows: list[Row] = field(default_factory=list)
    ids: tuple[int, ...] = ()
    values: Row | None = None
    is_upsert: bool = False
    rolls_back: bool = False

    def sql(self, player: "Player") -> str:
        where = f"WHERE id IN ({', '.join(map(str, self.ids))})"
        if self.is_upsert:
            return self.upsert_sql(player)
        if self.rows:
            return insert_sql(self.rows)
        if self.values is None:
            return f"DELETE FROM ev {where}"
        changes = (f"{name} = {value_sql(name, value)}" for name, value in self.values.items())
        return f"UPDATE ev SET {', '.join(changes)} {where}"

    def upsert_sql(self, player: "Player") -> str:
        (row,) = self.rows
        values = ", ".join(value_sql(name, row[name]) for name in COLUMNS)
        change = f"UPDATE SET ({', '.join(COLUMNS)}) = ({values})"
        if player.view.has_primary_key:
            return f"INSERT INTO ev VALUES ({values}) ON CONFLICT (id) DO {change}"
        return (
            f"MERGE INTO ev USING (SELECT) one ON id = {row['id']}"
            f" WHEN MATCHED THEN {change} WHEN NOT MATCHED THEN INSERT VALUES ({values})"
        )

    def changes(self, player: "Player", table: list[Version]) -> list[Change]:
        ids = [self.rows[0]["id"]] if self.is_upsert else self.ids
        values = self.rows[0] if self.is_upsert else self.values
        found = [version for version in table if version.row["id"] in ids]
        if not found:
            return [Change(None, Version(row)) for row in self.rows]
        changes = []
        for old in found:
            new = None if values is None else Version(old.row | values)
            moves = new and player.partition_of(old.row) != player.partition_of(new.row)
            changes += [Change(old, None), Change(None, new)] if moves else [Change(old, new)]
        return changes


@dataclass
class Write(Step):
    """One transaction. Its statements are called rows, so that shrinking takes them out."""

    rows: list[Statement]
    hurried: bool = False

    def applies(self, player: "Player") -> bool:
        return bool(self.rows)

    def can_overtake(self, player: "Player") -> bool:
        return not player.view.has_queued_bulk()

    def is_hurried(self) -> bool:
        return self.hurried

    def play(self, player: "Player") -> None:
        lines, changes, table = ["BEGIN"], [], list(player.view.table)
        for statement in self.rows:
            taken = {version.row["id"] for version in table}
            is_plain_insert = statement.rows and not statement.is_upsert
            is_unique = player.view.has_primary_key and is_plain_insert
            if is_unique and taken & {row["id"] for row in statement.rows}:
                continue
            lines += ["SAVEPOINT s", statement.sql(player)]
            if statement.rolls_back:
                lines.append("ROLLBACK TO s")
                continue
            made = statement.changes(player, table)
            gone = [old for old, _ in made]
            table = [v for v in table if v not in gone] + [new for _, new in made if new]
            changes += made
        player.run(";\n".join([*lines, "COMMIT"]))
        player.view.commit(Transaction(changes))


@dataclass
class Remove(Step):
    """Empties the table, or empties, drops or detaches a partition."""

    how: str
    number: int | None = None

    def applies(self, player: "Player") -> bool:
        return self.number is None or self.number in player.partitions

    def play(self, player: "Player") -> None:
        name = "ev" if self.number is None else f"ev_{self.number}"
        span = player.partitions.get(self.number, (NEVER, END))
        gone = [
            version
            for version in player.view.table
            if self.number in (None, player.partition_of(version.row))
        ]
        if self.how == "DETACH":
            player.run(f"ALTER TABLE ev DETACH PARTITION {name}")
            player.detached[self.number] = (span, gone)
        else:
            player.run(f"{self.how} TABLE {name}")
        if self.how != "TRUNCATE":
            del player.partitions[self.number]
        player.view.commit(Transaction([Change(old, None) for old in gone], True, span))


@dataclass
class Attach(Step):
    """Attaches a detached partition again, with those of the rows that belong in it added."""

    number: int
    rows: list[Row]

    def applies(self, player: "Player") -> bool:
        if self.number not in player.detached or "watermark_by" in player.view.options:
            return False
        # The watermark follows the attached rows when the view next reads the table.
        if player.view.unread_from != END:
            return False
        # A window that is due to close, but still owed, would take the rows too.
        if any(transaction.removed_span is None for transaction in player.view.queue):
            return False
        span = player.detached[self.number][0]
        return not any(lies_in(version.row, span) for version in player.view.table)

    def play(self, player: "Player") -> None:
        span, versions = player.detached.pop(self.number)
        name, bounds = f"ev_{self.number}", [time_sql(bound) for bound in span]
        if rows := [row for row in self.rows if lies_in(row, span)]:
            player.run(insert_sql(rows).replace("INTO ev", f"INTO {name}"))
        player.run(
            f"ALTER TABLE ev ATTACH PARTITION {name} FOR VALUES FROM (%s) TO (%s)" % (*bounds,)
        )
        player.partitions[self.number] = span
        versions += [Version(row) for row in rows]
        player.view.commit(Transaction([Change(None, new) for new in versions], True))


def lies_in(row: Row, span: tuple[Time, Time]) -> bool:
    return has_time(row) and span[0] <= row["ts"] < span[1]


@dataclass
class Purge(Step):
    """Deletes what purge_before allows. It must spoil no window, whatever is still queued."""

    def applies(self, player: "Player") -> bool:
        return not player.paused

    def play(self, player: "Player") -> None:
        deleted = player.run("DELETE FROM ev WHERE ts < purge_before('ev') RETURNING id").split()
        view = player.view
        first_needed = view.first_time_needed()
        gone = [v for v in view.table if v.row["ts"] is not None and v.row["ts"] < first_needed]
        player.expect("purged rows", sorted(map(int, deleted)), sorted(v.row["id"] for v in gone))
        view.commit(Transaction([Change(old, None) for old in gone]))


@dataclass
class AdvanceWatermark(steps.AdvanceWatermark):
    def play(self, player: "Player") -> None:
        player.run(f"SELECT advance_watermark('main', {time_sql(self.time)})")
        player.catch_up()
        player.view.watermark.advance(self.time)


@dataclass
class SetOption(steps.SetOption):
    def applies(self, player: "Player") -> bool:
        return not player.paused


@dataclass
class SwitchOffAndOn(Step):
    """Off closes the windows that have no state. Sessions would close apart from their periods."""

    def applies(self, player: "Player") -> bool:
        return not player.paused and isinstance(player.view.query.kind, Bounded)

    def play(self, player: "Player") -> None:
        options = player.view.options
        within, options["correct_within"] = options["correct_within"], None
        player.run("SELECT set_option('main', 'correct_within', NULL)")
        player.settle()
        SetOption("correct_within", within).play(player)


@dataclass
class ReplaceView(Step):
    """Without a query, replaces the view's with itself."""

    query: Query | None = None
    name: str = "main"

    def applies(self, player: "Player") -> bool:
        view = player.view
        if not player.paused:
            return player.find(self.name) is not None
        is_plain = view.unread_from == END and not view.has_queued_bulk() and not player.was_stepped
        return is_plain and self == ReplaceView() and "source" not in view.options

    def play(self, player: "Player") -> None:
        view = player.find(self.name)
        query = self.query or view.query
        player.run(f"SELECT replace_view('{self.name}', $$\n    {query.sql()}\n$$)")
        if view is player.view:
            view.consume(player.clock, closes=False)
            view.close()
            for version in [*view.consumed, *view.orphans] if query != view.query else []:
                version.is_unspecified = True
            view.query = query


@dataclass
class CreateChild(Step):
    name: str
    query: Query
    options: dict = field(default_factory=dict)

    def applies(self, player: "Player") -> bool:
        may_expire = "retention" in player.view.options and player.view.closed_until != NEVER
        parent = player.find(self.query.stream)
        return not player.paused and parent is not None and not may_expire

    def play(self, player: "Player") -> None:
        player.run(steps.create_view_sql(self.name, self.query, self.options))
        player.children.append(Follower(self.name, player.find(self.query.stream), self.query))


@dataclass
class BackfillStep(steps.BackfillStep):
    def read_until(self, player: "Player", until: Time) -> None:
        player.was_stepped = True
        player.view.backfill(until, player.clock)


@dataclass
class Reconcile(Step):
    """At the end of the stream, it makes every level equal the batch query."""

    def applies(self, player: "Player") -> bool:
        return player.view.closed_until == END and "retention" not in player.view.options

    def play(self, player: "Player") -> None:
        view = player.view
        player.run("SELECT reconcile('main', force => true)")
        view.closed_until = NEVER
        view.closed_partial.clear()
        view.closed, view.closed_until = view.windows(), END
        for version in [*view.consumed, *view.orphans]:
            version.is_unspecified = True
