"""The model of verify, reconcile and replace_view, as docs/repair.md describes them."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from expressions import Row
from model import Account, TimeView, has_time
from query import Query, Values, Verdict
from times import END, NEVER, Time
from windows import WHOLE, Groups, Session, Window

# For each window that differs, what the batch query gives. That is None if it gives no row.
Differences = dict[Window, Values | None]
Judged = list[tuple[Account, Verdict, Row]]

# The entries whose rows replace_view tries again.
RETRIED = {"error", "no_match", "future"}


class Unspecified(Exception):
    """The manual allows several outcomes. These rows must still be counted once or quarantined."""

    def __init__(self, owed: Iterable[Account]) -> None:
        self.owed = list(owed)


class SameBounds(Exception):
    """A part of an open session would take the place of a closed one, so the call must fail."""


def rejudge(account: Account, verdict: Verdict, windows: set) -> None:
    """Notes that these windows of a row were computed again, and judged it so."""
    missing = account.missing | windows if verdict.faults else account.missing - windows
    account.rejudged |= missing != account.missing or verdict != account.verdict
    account.missing, account.verdict = missing, verdict


def allow_entry(account: Account, verdict: Verdict) -> None:
    """A repair need not look at this row. If it does, it may record that it raises or is filtered."""
    if verdict.faults:
        account.rejudged |= verdict != account.verdict or not account.missing
        account.stamp_unspecified |= not account.missing
    elif not verdict.counts:
        account.stamp_unspecified |= bool(account.missing)


def retry(account: Account, verdict: Verdict, windows: set, closed: set) -> None:
    """What replace_view makes of a row whose windows it computes, apart from the closed ones."""
    rejudge(account, verdict, windows)
    if verdict.faults or not account.waiting & RETRIED:
        return
    account.rejudged = True
    if verdict.counts:
        account.missing |= closed
    elif "partly_late" not in account.waiting:
        account.missing = set()


def replace_view(view: TimeView, query: Query, clock: int) -> list[Window]:
    """Returns the rows that it writes in closed time."""
    old = view.query
    view.watermark.advance(NEVER)
    view.close()
    take_queue_at_once(view, query if query.columns_read() <= old.columns_read() else old)
    view.query = query

    judged = []
    for account in view.accounts:
        verdict, row = view.evaluate(account)
        if account.before_view or "late" in account.waiting:
            continue
        if not has_time(row):
            allow_entry(account, verdict)
        elif not ("future" in account.waiting and view.is_future(row, clock)):
            judged.append((account, verdict, row))

    if isinstance(query.kind, Session):
        rebuild_sessions(view, judged, old)
    else:
        rebuild_bounded(view, judged)
    parts = [w for w in view.results(view.open) if w.end <= view.watermark.closed_until]
    if any(part in view.closed for part in parts):
        raise SameBounds
    view.watermark.advance(NEVER)
    view.close()
    return parts


def take_queue_at_once(view: TimeView, query: Query) -> None:
    """The watermark moves, but nothing closes. Aggregates are left for the new query to compute."""
    view.query = replace(query, aggregates={})
    closed_until = view.watermark.closed_until
    for rows, committed_at in view.queue or [([], 0)]:
        for row in rows:
            view.take(row, committed_at)
            # A late or partly late row may be found to raise first, as when the worker takes it.
            if {"late", "partly_late"} & view.accounts[-1].reasons:
                view.accounts[-1].reasons |= query.evaluate(row, view.places)[0].faults
        view.watermark.follow()
        view.watermark.closed_until = closed_until
    view.queue.clear()


def rebuild_bounded(view: TimeView, judged: Judged) -> None:
    view.forget_open()
    for account, verdict, row in judged:
        windows = view.windows_of(row)
        closed = {each for each in windows if each[1] <= view.watermark.closed_until}
        if windows != closed:
            retry(account, verdict, windows - closed, closed)
        if verdict.counts:
            view.place(row)


def rebuild_sessions(view: TimeView, judged: Judged, old: Query) -> None:
    """The open sessions keep their rows, and gain those that only the old query left out."""
    closed_until, own_end = view.watermark.closed_until, view.query.kind.own_end
    members = {row["account"]: row for rows in view.open.values() for row in rows}
    open_from = for_each_key(min, ((w.key, w.start) for w in view.open))
    # No closed session of the key has a row after one that came in time.
    clear_from = for_each_key(
        min, ((row["key"], row["ts"]) for each, row in members.items() if not each.came_behind)
    )
    closed_end = for_each_key(max, ((w.key, w.end) for w in view.closed))
    shows_all_closed = not old.having and view.lost_until == NEVER

    certain, doubtful = [], []
    for account, verdict, row in judged:
        key, time = row["key"], row["ts"]
        if not verdict.counts:
            continue
        if account in members or own_end(row) > closed_until:
            certain.append(row)
        elif own_end(row) <= closed_end.get(key, NEVER):
            continue
        elif (shows_all_closed and view.knows_its_losses()) or time >= clear_from.get(key, END):
            certain.append(row)
        elif shows_all_closed or (time >= open_from.get(key, END) and not account.closed_in):
            doubtful.append(row)

    def unclosed(rows: list[Row]) -> Groups:
        return {
            window: of_window
            for window, of_window in view.query.group(rows).items()
            if window.end > min(closed_until, open_from.get(window.key, END))
        }

    view.open = unclosed(certain)
    if sizes(view.open) != sizes(unclosed(certain + doubtful)):
        raise Unspecified(row["account"] for rows in view.open.values() for row in rows)

    counted = {row["account"] for rows in view.open.values() for row in rows}
    for account, verdict, row in judged:
        if account in counted or account in members or own_end(row) > closed_until:
            retry(account, verdict, {WHOLE}, set())
            account.came_behind |= account not in members and row["ts"] <= closed_until
            account.closed_in = None
        else:
            allow_entry(account, verdict)


def for_each_key(choose: Callable, times: Iterable[tuple[tuple, int]]) -> dict[tuple, int]:
    chosen: dict[tuple, int] = {}
    for key, time in times:
        chosen[key] = choose(time, chosen.get(key, time))
    return chosen


def sizes(groups: Groups) -> dict[Window, int]:
    return {window: len(rows) for window, rows in groups.items()}


def judged_together(query: Query, windows: Iterable[Window]) -> dict[Window, tuple[int, int]]:
    """For each window, the bounds of all that are judged with it."""
    if not isinstance(query.kind, Session):
        return {window: (window.start, window.end) for window in windows}
    return {
        window: (cluster[0].start, max(each.end for each in cluster))
        for cluster in overlapping(windows)
        for window in cluster
    }


def rewrite(closed: dict[Window, Values], differences: Differences) -> dict[Window, Values]:
    return {window: values for window, values in (closed | differences).items() if values}


class Recomputation:
    """The batch query over the consumed rows, for the closed windows within a span."""

    def __init__(self, view: TimeView, since: Time, until: Time) -> None:
        self.view = view
        self.since = since
        self.until = min(until, view.watermark.closed_until)
        self.rows = [(account, *view.evaluate(account)) for account in view.accounts]
        self.groups = view.query.group([row for _, verdict, row in self.rows if verdict.counts])

        batch = view.results(self.groups)
        bounds = judged_together(view.query, self.groups | view.closed | view.open)
        self.judged = {window for window in bounds if self.covers(*bounds[window])}
        self.differences: Differences = {
            window: batch.get(window)
            for window in self.judged
            if batch.get(window) != self.in_view(window)
        }

    def covers(self, start: int, end: int) -> bool:
        return self.since <= start and self.view.removed_until < end <= self.until

    def in_view(self, window: Window) -> Values | None:
        values = self.view.closed.get(window)
        return values and {name: values.get(name) for name in self.view.query.aggregates}

    def apply(self) -> None:
        """Does what reconcile does."""
        self.view.closed = rewrite(self.view.closed, self.differences)
        counted_in = {row["account"]: w for w in self.judged for row in self.groups.get(w, [])}
        for account, verdict, row in self.rows:
            if not has_time(row):
                windows = set()
            elif isinstance(self.view.query.kind, Session):
                is_judged = account in counted_in or account.closed_in in self.judged
                windows = {WHOLE} if is_judged else set()
                account.closed_in = counted_in.get(account) if is_judged else account.closed_in
            else:
                windows = {each for each in self.view.windows_of(row) if self.covers(*each)}

            if not windows or (account.before_view and not verdict.counts):
                allow_entry(account, verdict)
                if "partly_late" in account.waiting and self.lacks_only_removed(account, row):
                    account.stamp_unspecified = True
                continue
            was_missing = bool(account.missing)
            rejudge(account, verdict, windows)
            # A stamp is promised only if the span has all of the row's closed windows.
            if was_missing and not account.missing and not self.has_all_closed(row, windows):
                account.stamp_unspecified = True
            elif not verdict.faults and account.missing and self.are_removed(account.missing):
                account.missing, account.stamp_unspecified = set(), True

    def lacks_only_removed(self, account: Account, row: Row) -> bool:
        return self.are_removed(account.missing) and not self.are_removed(self.view.windows_of(row))

    def are_removed(self, windows: set) -> bool:
        return all(end <= self.view.removed_until for _, end in windows)

    def has_all_closed(self, row: Row, windows: set) -> bool:
        if windows == {WHOLE}:
            return True
        closed_until = self.view.watermark.closed_until
        return all(end > closed_until for _, end in self.view.windows_of(row) - windows)


def overlapping(sessions: Iterable[Window]) -> list[list[Window]]:
    """Puts together the sessions of a key that overlap."""
    clusters: dict[tuple, list[list[Window]]] = {}
    for session in sorted(sessions, key=lambda session: session.start):
        of_key = clusters.setdefault(session.key, [])
        if of_key and session.start < max(each.end for each in of_key[-1]):
            of_key[-1].append(session)
        else:
            of_key.append([session])
    return [cluster for of_key in clusters.values() for cluster in of_key]
