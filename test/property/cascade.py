"""The model of a view over another view: the batch query over the parent's closed windows."""

from expressions import Row
from model import Life, Shown, TimeView, number_windows
from query import Query, Values
from times import END, NEVER, Time
from windows import Aligned, Window


class Child:
    removed_until = NEVER

    def __init__(self, name: str, parent: "TimeView | Child", query: Query, backfill: bool) -> None:
        self.name = name
        self.parent = parent
        self.query = query
        self.options: dict = {}
        self.watermark = parent.watermark
        self.takes_after: Time = NEVER if backfill else self.watermark.closed_until
        # A window that starts before this may have lost rows to the parent's retention before the
        # child was made. It must be whole, or have no row.
        self.whole_from: Time = parent.removed_until if backfill else NEVER
        # Closed windows that could not follow a repair, since retention had removed rows of theirs.
        self.stale: dict[Window, Values | None] = {}

    def has_all_history(self) -> bool:
        return self.takes_after == self.whole_from == NEVER

    def row_of(self, window: Window, values: Values) -> Row:
        key = window.key[: len(self.query.keys)]
        return {"id": values["id_sum"], "ts": window.end - 1, "key": key}

    def rows(self) -> list[Row]:
        closed = sorted(self.parent.closed.items(), key=lambda item: item[0].end)
        return [self.row_of(*item) for item in closed if item[0].end > self.takes_after]

    def results(self) -> dict[Window, Values]:
        results = self.query.results(self.query.group(self.rows())) | self.stale
        return {window: values for window, values in results.items() if values is not None}

    @property
    def closed(self) -> dict[Window, Values]:
        until = self.watermark.closed_until
        return {window: values for window, values in self.results().items() if window.end <= until}

    def live(self) -> dict[Window, Shown]:
        until = self.watermark.closed_until
        if self.query.is_numbered():
            lives: dict[tuple, list[Life]] = {}
            for row in self.rows():
                lives.setdefault(row["key"], [Life(expired=until == END)])[0].rows.append(row)
            return number_windows(self.query, lives)
        return {
            window: Shown(values, window.end > until, window.end <= until)
            for window, values in self.results().items()
        }

    def prepare_to_follow(self, rewritten: list[Window]) -> bool:
        """Call before the parent's rows change. Returns whether the manual says what follows."""
        removed_until = self.parent.removed_until
        if self.query.is_numbered() or self.takes_after != NEVER:
            return False
        if removed_until == NEVER:
            return True
        if not isinstance(self.query.kind, Aligned):
            return False

        results, groups = self.results(), self.query.group(self.rows())
        for window in self.query.group([self.row_of(each, {"id_sum": 0}) for each in rewritten]):
            if window.start < removed_until:
                lost_rows = any(row["ts"] < removed_until for row in groups.get(window, []))
                if not lost_rows or window.end > self.watermark.closed_until:
                    return False
                self.stale[window] = results.get(window)
        return True
