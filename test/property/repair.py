"""The model of verify, reconcile and replace_view, as docs/repair.md describes them."""

from collections.abc import Iterable

from expressions import Row
from model import Account, TimeView, has_time
from query import Query, Values, Verdict
from times import Time
from windows import WHOLE, Groups, Session, Window

# For each window that differs, what the batch query gives. That is None if it gives no row.
Differences = dict[Window, Values | None]


class Unspecified(Exception):
    """The manual allows several outcomes. These rows must still be counted once or quarantined."""

    def __init__(self, owed: Iterable[Account]) -> None:
        self.owed = list(owed)


def rejudge(account: Account, verdict: Verdict, windows: set) -> None:
    """Notes that these windows of a row were computed again, and judged it so."""
    missing = account.missing | windows if verdict.faults else account.missing - windows
    account.rejudged |= missing != account.missing or verdict != account.verdict
    if account.missing and not missing:
        account.stamp_unspecified = not verdict.counts
    account.missing, account.verdict = missing, verdict


def allow_entry(account: Account, verdict: Verdict) -> None:
    """A repair need not look at this row. If it does, and finds a change, it may record that."""
    if verdict != account.verdict:
        account.rejudged = True
        account.stamp_unspecified |= bool(verdict.faults)
        if account.missing and not verdict.counts and not verdict.faults:
            account.missing, account.stamp_unspecified = set(), True


def replace(view: TimeView, query: Query) -> None:
    if not query.columns_read() <= view.query.columns_read():
        view.consume()
    is_same, view.query = query == view.query, query

    judged = []
    for account in view.accounts:
        verdict, row = view.evaluate(account)
        if account.before_view:
            continue
        if account.from_future and verdict.counts and not account.verdict.counts:
            # No entry need say that the row came from the future, so it may be counted now.
            raise Unspecified([account] if row["ts"] >= view.watermark.closed_until else [])
        if account.from_future or not has_time(row):
            allow_entry(account, verdict)
        else:
            judged.append((account, verdict, row))

    if isinstance(query.kind, Session):
        rebuild_sessions(view, judged, is_same)
    else:
        rebuild_aligned(view, judged)
    view.consume()


def rebuild_aligned(view: TimeView, judged: list[tuple[Account, Verdict, Row]]) -> None:
    view.open = {}
    for account, verdict, row in judged:
        windows = {each for each in view.windows_of(row) if each[1] > view.watermark.closed_until}
        if windows:
            rejudge(account, verdict, windows)
        if verdict.counts:
            view.place(row)


def rebuild_sessions(
    view: TimeView, judged: list[tuple[Account, Verdict, Row]], is_same: bool
) -> None:
    """The open sessions keep their rows, and gain those that only the old query left out."""
    closed_until = view.watermark.closed_until
    members = {row["account"] for rows in view.open.values() for row in rows}
    certain, doubtful = [], []
    for account, verdict, row in judged:
        if account.closed_in:
            continue
        if account in members or view.query.kind.own_end(row) > closed_until:
            rejudge(account, verdict, {WHOLE})
            certain += [row] if verdict.counts else []
        else:
            allow_entry(account, verdict)
            was_late = account.reasons == {"late"}
            if verdict.counts and not was_late and not (is_same and verdict == account.verdict):
                doubtful.append(row)

    # A part that breaks off a session may lie in closed time, and so may a row that would join one.
    view.open = view.query.group(certain)
    widest = view.query.group(certain + doubtful)
    if sizes(view.open) != {w: size for w, size in sizes(widest).items() if w.end > closed_until}:
        raise Unspecified(row["account"] for row in certain)


def sizes(groups: Groups) -> dict[Window, int]:
    return {window: len(rows) for window, rows in groups.items()}


class Recomputation:
    """The batch query over the consumed rows, for the closed windows within a span."""

    def __init__(self, view: TimeView, since: Time, until: Time) -> None:
        self.view = view
        self.since = since
        self.until = min(until, view.watermark.closed_until)
        self.rows = [(account, *view.evaluate(account)) for account in view.accounts]
        self.groups = view.query.group([row for _, verdict, row in self.rows if verdict.counts])

        batch = view.results(self.groups)
        windows = [w for w in self.groups | view.closed if w.end > view.removed_until]
        if isinstance(view.query.kind, Session):
            clusters = overlapping(windows)
        else:
            clusters = [[window] for window in windows]
        self.judged = {
            window
            for cluster in clusters
            if all(self.covers(each.start, each.end) for each in cluster)
            for window in cluster
        }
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
        for window, values in self.differences.items():
            if values is None:
                del self.view.closed[window]
            else:
                self.view.closed[window] = values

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
                continue
            was_missing = bool(account.missing)
            rejudge(account, verdict, windows)
            # A stamp is promised only if the span has all of the row's closed windows.
            if was_missing and not account.missing and not self.has_all_closed(row, windows):
                account.stamp_unspecified = True
            elif verdict.counts and account.missing and self.are_removed(account.missing):
                account.missing, account.stamp_unspecified = set(), True

    def are_removed(self, windows: set) -> bool:
        return all(end <= self.view.removed_until for _, end in windows)

    def has_all_closed(self, row: Row, windows: set) -> bool:
        closed_until = self.view.watermark.closed_until
        return all(end > closed_until for _, end in self.view.windows_of(row) - windows)


def overlapping(sessions: list[Window]) -> list[list[Window]]:
    """Puts together the sessions of a key that overlap."""
    clusters: dict[tuple, list[list[Window]]] = {}
    for session in sorted(sessions, key=lambda session: session.start):
        of_key = clusters.setdefault(session.key, [])
        if of_key and session.start < max(each.end for each in of_key[-1]):
            of_key[-1].append(session)
        else:
            of_key.append([session])
    return [cluster for of_key in clusters.values() for cluster in of_key]
