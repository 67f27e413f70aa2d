"""The model of a view with correct_within, and of the views over it: docs/corrections.md.

It has no state to correct. It applies each transaction to its own copy of the table, and groups
that copy whenever a window closes or is looked at.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from expressions import Row
from model import Shown, has_time, is_before
from query import Query, Values
from times import END, NEVER, Time
from watermark import Watermark
from windows import Rolling, Session, Window, outputs


@dataclass(eq=False)
class Version:
    """One version of a row of the table."""

    row: Row
    reasons: frozenset[str] = frozenset()  # Its entry gives one of them. Empty if it has none.
    missing_until: Time = NEVER  # Its windows that end by this time do not count it.
    judged_within: Time = 0  # How long windows took to close when it got its entry.
    is_unspecified: bool = False  # The manual allows it to have an entry or not.


class Change(NamedTuple):
    old: Version | None
    new: Version | None


@dataclass
class Transaction:
    changes: list[Change]
    is_bulk: bool = False  # No trigger has seen its rows.
    removed_span: tuple[Time, Time] | None = None  # The bounds of what it emptied.


def closing_time(query: Query, time: Time) -> Time:
    """The sessions of a period close together."""
    if isinstance(query.kind, Session) and time not in (NEVER, END):
        return time - time % query.kind.split_every
    return time


def closing_ends(query: Query, time: int) -> list[Time]:
    if isinstance(query.kind, Session):
        return [query.kind.period_end(time)]
    return [end for _, end in query.kind.bounds(time)]


def closing_end(query: Query, window: Window) -> Time:
    is_session = isinstance(query.kind, Session)
    return query.kind.period_end(window.start) if is_session else window.end


class CorrectingView:
    name = "main"

    def __init__(self, query: Query, options: dict, places: dict[int, Row]) -> None:
        self.query = query
        self.options = options
        self.places = places
        self.watermark = Watermark(options)
        self.closed_until: Time = NEVER
        self.expired_until: Time = NEVER
        self.has_primary_key = False
        self.closed: dict[Window, Values] = {}
        self.table: list[Version] = []  # As the writers have left it.
        self.consumed: list[Version] = []  # As the view has seen it.
        self.orphans: list[Version] = []  # Gone in bulk, which leaves their entries.
        self.queue: list[Transaction] = []
        self.unread_from: Time = NEVER
        self.has_unseen_rows = False
        # The ends of closed windows that have lost a row since the last check. If they were still
        # owed a correction, they keep their last result.
        self.may_be_spoiled: set[Time] = set()
        self.spoiled_spans: list[tuple[Time, Time]] = []
        self.closed_partial: set[Window] = set()  # Their last result was an early one.

    def commit(self, transaction: Transaction) -> None:
        for old, new in transaction.changes:
            self.table += [new] if new else []
            if old:
                self.table.remove(old)
        self.queue.append(transaction)

    def is_read(self, version: Version | None) -> bool:
        return version is not None and is_before(version.row, self.unread_from)

    def backfill(self, until: Time, clock: int) -> None:
        self.consume(clock)
        unread = [version for version in self.table if not self.is_read(version)]
        self.unread_from = until
        self.queue.append(Transaction([Change(None, version) for version in unread]))
        self.consume(clock)

    def consume(self, clock: int, closes: bool = True) -> None:
        if not self.queue:
            self.watermark.follow()
        self.close()
        for transaction in self.queue:
            for change in transaction.changes:
                old, new = (version if self.is_read(version) else None for version in change)
                if transaction.is_bulk:
                    self.apply_unseen(old, new)
                else:
                    self.apply(old, new, clock)
            if span := transaction.removed_span:
                self.spoiled_spans.append((span[0], self.closed_until))
            self.watermark.follow()
            if closes:
                self.close()
        self.queue.clear()
        for version in self.consumed if self.has_unseen_rows else []:
            self.see(version.row, clock)
        self.has_unseen_rows = False
        self.watermark.follow()

    def see(self, row: Row, clock: int) -> None:
        max_future = self.options["max_future"]
        if has_time(row) and (max_future is None or row["ts"] <= clock + max_future):
            self.watermark.see(row, clock)

    def apply_unseen(self, old: Version | None, new: Version | None) -> None:
        if old:
            self.consumed.remove(old)
            self.orphans.append(old)
            # Its aggregates were never tried if its windows were owed when it came.
            old.is_unspecified |= "error" in old.reasons
        if new:
            self.consumed.append(new)
            self.orphans = [orphan for orphan in self.orphans if orphan is not new]
            new.is_unspecified |= bool(self.query.evaluate(new.row, self.places)[0].faults)
            self.has_unseen_rows = True

    def closed_ends(self, row: Row) -> set[Time]:
        is_behind = has_time(row) and row["ts"] < self.closed_until
        ends = closing_ends(self.query, row["ts"]) if is_behind else []
        return {end for end in ends if end <= self.closed_until}

    def keys_of(self, version: Version | None) -> set[tuple]:
        if version is None:
            return set()
        verdict, row = self.query.evaluate(version.row, self.places)
        return {output["key"] for output in outputs(row) if verdict.counts}

    def counted_in(self, old: Version | None, keys: set[tuple]) -> set[Time]:
        ends = self.closed_ends(old.row) if keys & self.keys_of(old) else set()
        return {end for end in ends if end > old.missing_until}

    def is_idle_update(self, old: Version | None, new: Version | None) -> bool:
        columns = self.query.columns_read() | {self.options.get("watermark_by", "id")}
        return bool(old and new) and all(old.row[name] == new.row[name] for name in columns)

    def apply(self, old: Version | None, new: Version | None, clock: int) -> None:
        if old:
            self.consumed.remove(old)
        if new:
            self.consumed.append(new)
        if self.is_idle_update(old, new):
            new.reasons, new.missing_until = old.reasons, old.missing_until
            new.judged_within, new.is_unspecified = old.judged_within, old.is_unspecified
            return
        if old:
            self.may_be_spoiled |= self.closed_ends(old.row)
        if old and self.has_primary_key:
            identity = old.row["id"], old.row["ts"]
            self.orphans = [v for v in self.orphans if (v.row["id"], v.row["ts"]) != identity]
        if new:
            self.see(new.row, clock)
            self.judge(old, new)

    def judge(self, old: Version | None, new: Version) -> None:
        verdict, row = self.query.evaluate(new.row, self.places)
        closed = self.closed_ends(row)
        keys = self.keys_of(new)
        counted = self.counted_in(old, keys) & closed
        new.reasons = verdict.faults
        # A row that raises may be found late before its aggregates are tried.
        new.is_unspecified = bool(closed and (verdict.faults or (old and old.is_unspecified)))
        # A row that moves lacks its own rolling window, even if the others had its old version.
        moves = isinstance(self.query.kind, Rolling) and old and old.row["ts"] != row["ts"]
        if verdict.counts and closed and (closed - counted or keys - self.keys_of(old) or moves):
            is_late = not counted and len(closed) == len(closing_ends(self.query, row["ts"]))
            new.reasons = frozenset(["late" if is_late else "partly_late"])
            new.missing_until, new.judged_within = self.closed_until, self.closed_within()
        # An entry does not say which of several keys it stands for, or under which options.
        if closed and old and "partly_late" in old.reasons:
            new.is_unspecified |= len(self.keys_of(old)) > 1
            new.is_unspecified |= old.judged_within != self.closes_within()

    def closes_within(self) -> Time:
        return max(self.options["correct_within"] or 0, self.options["allowed_lateness"])

    def closed_within(self) -> Time:
        """Windows that closed under shorter options stay closed."""
        if self.watermark.has_ended():
            return self.closes_within()
        return min(self.closes_within(), self.watermark.at - self.closed_until)

    def windows(self) -> dict[Window, Values]:
        """Those that have not closed."""
        evaluated = [self.query.evaluate(version.row, self.places) for version in self.consumed]
        groups = self.query.group([row for verdict, row in evaluated if verdict.counts])
        groups = {window: rows for window, rows in groups.items() if window.end > self.closed_until}
        return self.query.results(groups, self.options.get("keep_within"))

    def close(self) -> None:
        until = closing_time(self.query, self.watermark.at - self.closes_within())
        if until > self.closed_until:
            self.closed |= {
                window: v for window, v in self.windows().items() if window.end <= until
            }
            self.closed_until = until
        newest = self.watermark.newest if self.watermark.has_ended() else self.watermark.at
        if "retention" in self.options:
            expired = min(newest - self.options["retention"], self.closed_until)
            self.expired_until = max(self.expired_until, expired)

    def has_queued_bulk(self) -> bool:
        return any(transaction.is_bulk for transaction in self.queue)

    def first_time_needed(self) -> Time:
        kind = self.query.kind
        if isinstance(kind, Session) or self.closed_until in (NEVER, END):
            return self.closed_until
        return min(start for start, _ in kind.bounds(self.closed_until))

    def can_be_spoiled(self, window: Window) -> bool:
        end = closing_end(self.query, window)
        return end in self.may_be_spoiled or any(a < end <= b for a, b in self.spoiled_spans)

    def is_partial(self, window: Window) -> bool:
        return window.end > self.watermark.at or window in self.closed_partial

    def live(self) -> dict[Window, Shown]:
        return {
            window: Shown(values, self.is_partial(window), window in self.closed)
            for window, values in (self.closed | self.windows()).items()
        }

    def may_have_expired(self, window: Window) -> bool:
        return window.end <= self.expired_until


@dataclass
class Follower:
    """At every moment, it is its query over its parent's live view."""

    name: str
    parent: "CorrectingView | Follower"
    query: Query
    options: dict = field(default_factory=dict)

    @property
    def watermark(self) -> Watermark:
        return self.parent.watermark

    @property
    def closed_until(self) -> Time:
        return closing_time(self.query, self.parent.closed_until)

    def live(self) -> dict[Window, Shown]:
        rows = []
        for window, shown in self.parent.live().items():
            row = {"id": shown.values["id_sum"], "ts": window.end - 1}
            if not (shown.is_partial and shown.is_final):
                rows.append(row | {"key": window.key[: len(self.query.keys)]})
        return {
            window: Shown(values, window.end > self.watermark.at, window.end <= self.closed_until)
            for window, values in self.query.results(self.query.group(rows)).items()
        }

    def may_have_expired(self, window: Window) -> bool:
        return False
