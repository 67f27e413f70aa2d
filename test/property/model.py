"""The model of a view over the table, as docs/semantics.md describes it.

It keeps every row, and has no batches, panes or checkpoints, so a restart or a spill is nothing
to it. The repairs are in repair.py, and views over views in cascade.py.
"""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from expressions import Row
from query import FILTERED, Query, Values, Verdict
from times import END, NEVER, Time
from watermark import Watermark
from windows import WHOLE, Bounded, Groups, Window


class Shown(NamedTuple):
    """A row of the live view."""

    values: Values
    is_partial: bool
    is_final: bool


@dataclass(eq=False)
class Account:
    """What became of one row of the table. Duplicate rows have an account each."""

    row: Row
    verdict: Verdict = FILTERED
    # The windows that should count the row and do not. While there are any, it must have a
    # quarantine entry without reconciled_at. Once there are none, it must have no such entry.
    missing: set = field(default_factory=set)
    # The reasons that its entry may give, if it got one on arrival.
    reasons: frozenset[str] = frozenset()
    # The reasons of its entries without reconciled_at. Where the manual allows several outcomes,
    # the checks put the one that they found here.
    waiting: set[str] = field(default_factory=set)
    # Whether a repair has judged it differently since, and so may have added an entry.
    rejudged: bool = False
    # The manual does not say whether it has an entry without reconciled_at now.
    stamp_unspecified: bool = False
    before_view: bool = False
    # Whether its time was in the closed past when its session took it.
    came_behind: bool = False
    # The last window to close with this row in it.
    closed_in: Window | None = None


class View:
    """What views of all kinds of window share: taking rows, the watermark and quarantine."""

    name = "main"

    def __init__(self, query: Query, options: dict, places: dict[int, Row]) -> None:
        self.query = query
        self.options = options
        self.places = places
        self.watermark = Watermark(options)
        self.accounts: list[Account] = []
        self.queue: list[tuple[list[Row], int]] = []
        self.removed_until: Time = NEVER
        # The rows that a backfill has yet to read. Those from `unread_from` on wait for it.
        self.unread: list[Row] = []
        self.unread_from: Time = END

    def evaluate(self, account: Account) -> tuple[Verdict, Row]:
        verdict, row = self.query.evaluate(account.row, self.places)
        row["account"] = account
        return verdict, row

    def windows_of(self, row: Row) -> set:
        if isinstance(self.query.kind, Bounded) and has_time(row):
            return set(self.query.kind.bounds(row["ts"]))
        return {WHOLE}

    def insert(self, rows: list[Row], committed_at: int) -> None:
        self.unread += [row for row in rows if not is_before(row, self.unread_from)]
        self.queue.append(([row for row in rows if is_before(row, self.unread_from)], committed_at))

    def backfill(self, until: Time, clock: int) -> None:
        """Queues the unread rows before a time, as one transaction."""
        rows, self.unread, self.unread_from = self.unread, [], until
        self.insert(rows, clock)

    def consume(self) -> None:
        """Takes the queued transactions, one at a time."""
        # A changed lateness takes effect at once, and a changed delay when no transaction waits.
        self.watermark.advance(NEVER)
        if not self.queue:
            self.watermark.follow()
        self.close()
        for rows, committed_at in self.queue:
            for row in rows:
                self.take(row, committed_at)
            self.watermark.follow()
            self.close()
        self.queue.clear()

    def take(self, source_row: Row, committed_at: int) -> None:
        account = Account(source_row)
        self.accounts.append(account)
        account.verdict, row = self.evaluate(account)
        reasons = set(account.verdict.faults)
        from_future = has_time(row) and self.is_future(row, committed_at)
        if has_time(row) and not from_future:
            self.watermark.see(row, committed_at)
        if not account.verdict.counts and not reasons:
            return

        if from_future:
            reasons.add("future")
        if not reasons:
            account.missing = self.place(row)
            if account.missing:
                reasons.add("late" if account.missing == self.windows_of(row) else "partly_late")
        else:
            account.missing = self.windows_of(row)
            if has_time(row) and self.may_be_late(row):
                reasons.add("late")
        account.reasons = frozenset(reasons)
        account.waiting = {"future"} if from_future else set(account.verdict.faults or reasons)
        account.came_behind = has_time(row) and row["ts"] <= self.watermark.closed_until

    def is_future(self, row: Row, clock: int) -> bool:
        max_future = self.options["max_future"]
        return max_future is not None and row["ts"] > clock + max_future

    def place(self, row: Row) -> set:
        """Counts the row, and returns the windows for which it is late."""
        raise NotImplementedError

    def may_be_late(self, row: Row) -> bool:
        """Whether a row with a fault may be found late before the fault is."""
        raise NotImplementedError

    def close(self) -> None:
        """Closes the windows that the watermark has passed."""
        raise NotImplementedError

    def live(self) -> dict[Window, Shown]:
        raise NotImplementedError

    def apply_retention(self) -> None:
        self.removed_until = self.retention_horizon()

    def retention_horizon(self) -> Time:
        """Retention removes the windows that end by this time, when it next runs."""
        mark, retention = self.watermark, self.options.get("retention")
        if retention is None:
            return self.removed_until
        behind = (mark.newest if mark.has_ended() else mark.at) - retention
        return max(self.removed_until, min(behind, mark.closed_until))


class TimeView(View):
    """A view with tumble, hop, cumulate or session windows."""

    def __init__(self, query: Query, options: dict, places: dict[int, Row]) -> None:
        super().__init__(query, options, places)
        self.open: Groups = {}  # Those that have fired too.
        self.closed: dict[Window, Values] = {}
        self.rejected: set[Window] = set()  # Closed without a row.
        # The end of the last row that retention has removed. A backfill passes over expired windows
        # without asking whether they would have a row, so a view may take it to be a later time.
        self.lost_until: Time = NEVER
        self.may_have_lost_until: Time = NEVER
        # The windows that end by this time had expired when a backfill ended.
        self.passed_over_until: Time = NEVER

    def results(self, groups: Groups) -> dict[Window, Values]:
        return self.query.results(groups, self.options.get("keep_within"))

    def place(self, row: Row) -> set:
        return self.query.kind.place(self.open, row, self.watermark.closed_until)

    def forget_open(self) -> None:
        self.open = {}

    def may_be_late(self, row: Row) -> bool:
        return row["ts"] < self.watermark.closed_until

    def close(self) -> None:
        due = [window for window in self.open if window.end <= self.watermark.closed_until]
        groups = {window: self.open.pop(window) for window in due}
        self.closed |= self.results(groups)
        self.rejected |= groups.keys() - self.closed.keys()
        for window, rows in groups.items():
            for row in rows:
                row["account"].closed_in = window

    def apply_retention(self) -> None:
        until = self.retention_horizon()
        if until > self.removed_until:
            self.lose([window for window in self.closed if self.is_removed(window, until)])
        self.removed_until = until

    def is_removed(self, window: Window, until: Time) -> bool:
        """By a retention that has reached this time."""
        if "partition_every" in self.options:
            return window.start < self.first_partition_kept(until)
        return window.end <= until

    def first_partition_kept(self, until: Time) -> Time:
        """The start of the first partition that can hold a window which ends after the time."""
        if until in (NEVER, END):
            return until
        start, _ = min(self.query.kind.bounds(until))
        return start - start % self.options["partition_every"]

    def lose(self, windows: list[Window]) -> None:
        self.lost_until = last_end(windows, END, self.lost_until)
        for window in windows:
            del self.closed[window]

    def end_backfill(self) -> None:
        self.passed_over_until = self.retention_horizon()
        self.may_have_lost_until = last_end(self.rejected, self.passed_over_until, NEVER)

    def note_unwritten(self, shown: Container[Window]) -> None:
        """Expired windows stay until their partition goes, unless a backfill never wrote them."""
        self.lose([w for w in self.closed if w.end <= self.passed_over_until and w not in shown])

    def knows_its_losses(self) -> bool:
        return self.may_have_lost_until <= self.lost_until

    def live(self) -> dict[Window, Shown]:
        return {
            window: Shown(values, window.end > self.watermark.at, window in self.closed)
            for window, values in (self.closed | self.results(self.open)).items()
        }


class RollingView(TimeView):
    """A row is kept apart from the windows, since it also counts in some that do not exist yet."""

    def __init__(self, query: Query, options: dict, places: dict[int, Row]) -> None:
        super().__init__(query, options, places)
        self.counted: list[Row] = []
        self.grouped_until: Time = NEVER  # The windows that end by this time have left `open`.

    def place(self, row: Row) -> set:
        self.counted.append(row)
        closed_until = self.watermark.closed_until
        windows = self.windows_of(row) if row["ts"] < closed_until else []
        return {(start, end) for start, end in windows if end <= closed_until}

    def forget_open(self) -> None:
        self.counted = []

    def close(self) -> None:
        groups = self.query.group(self.counted)
        self.open = {w: rows for w, rows in groups.items() if w.end > self.grouped_until}
        super().close()
        self.grouped_until = self.watermark.closed_until
        needed_from = self.grouped_until - self.query.kind.size
        self.counted = [row for row in self.counted if row["ts"] >= needed_from]


@dataclass
class Life:
    """The rows of a key of a count or global window, until the key expires."""

    rows: list[Row] = field(default_factory=list)
    active_at: Time = NEVER
    expired: bool = False


class NumberedView(View):
    """A view with count or global windows."""

    def __init__(self, query: Query, options: dict, places: dict[int, Row]) -> None:
        super().__init__(query, options, places)
        self.lives: dict[tuple, list[Life]] = {}

    def place(self, row: Row) -> set:
        if self.watermark.has_ended():
            return {WHOLE}
        lives = self.lives.setdefault(row["key"], [Life()])
        if lives[-1].expired:
            lives.append(Life())
        lives[-1].rows.append(row)
        lives[-1].active_at = max(lives[-1].active_at, row["ts"], self.watermark.at)
        return set()

    def may_be_late(self, row: Row) -> bool:
        return self.watermark.has_ended()

    def close(self) -> None:
        ttl = self.options.get("state_ttl") or END
        for lives in self.lives.values():
            lives[-1].expired |= self.watermark.at >= lives[-1].active_at + ttl

    def live(self) -> dict[Window, Shown]:
        return number_windows(self.query, self.lives, self.options.get("keep_within"))


def number_windows(
    query: Query, lives: dict[tuple, list[Life]], keep_within: int | None = None
) -> dict[Window, Shown]:
    shown = {}
    for key, of_key in lives.items():
        windows = [(life, *window) for life in of_key for window in query.kind.split(life.rows)]
        for number, (life, rows, is_complete) in enumerate(windows, 1):
            times = [row["ts"] for row in rows]
            window = Window(min(times), max(times) + 1, key, number)
            for values in query.results({window: rows}, keep_within).values():
                shown[window] = Shown(values, not is_complete, is_complete or life.expired)
    return shown


def has_time(row: Row) -> bool:
    return row["ts"] not in (None, NEVER, END)


def is_before(row: Row, time: Time) -> bool:
    """A row without a valid time sorts last."""
    return time == END or (row["ts"] is not None and row["ts"] < time)


def last_end(windows: Iterable[Window], until: Time, at_least: Time) -> Time:
    return max([at_least, *(window.end for window in windows if window.end <= until)])
