"""The model of a view over another view, whose rows are the parent's closed windows."""

from expressions import Row
from model import Life, Shown, TimeView, number_windows
from query import Query, Values
from repair import Differences, judged_together, rewrite
from times import END, NEVER, Time
from windows import Rolling, Session, Window


class Child:
    def __init__(self, name: str, parent: "TimeView | Child", query: Query, backfill: bool) -> None:
        self.name = name
        self.parent = parent
        self.query = query
        self.options: dict = {}
        self.watermark = parent.watermark
        self.takes_after: Time = NEVER if backfill else self.watermark.closed_until
        self.closed_until = self.takes_after
        self.first_start = NEVER if query.is_numbered() else self.whole_from()
        self.lost_until = self.end_of_passed_over()
        self.closed: dict[Window, Values] = {}
        self.open_rows: list[Row] = []  # Of count windows, all rows.
        self.is_stale = False  # It has failed to follow its parent.

    def whole_from(self) -> Time:
        """A window that starts earlier may have had rows that the parent has lost."""
        gap = self.query.kind.gap.value({}) if isinstance(self.query.kind, Session) else 0
        return self.parent.lost_until + gap

    def end_of_passed_over(self) -> Time:
        """The windows before the first whole one end by this time, unless they are sessions."""
        first = self.first_start
        if first == NEVER or isinstance(self.query.kind, Session):
            return first
        if isinstance(self.query.kind, Rolling):
            return first + self.query.kind.size
        return max([first, *(end for start, end in self.query.kind.bounds(first) if start < first)])

    def parent_rows(self, after: Time) -> list[Row]:
        nkeys = len(self.query.keys)
        return [
            {"id": values["id_sum"], "ts": window.end - 1, "key": window.key[:nkeys]}
            for window, values in sorted(self.parent.closed.items(), key=lambda item: item[0].end)
            if window.end > after
        ]

    def consumed_rows(self, after: Time) -> list[Row]:
        """replace_view can close windows of the parent that the child has yet to read."""
        return [row for row in self.parent_rows(after) if row["ts"] < self.closed_until]

    def results(self, rows: list[Row]) -> dict[Window, Values]:
        results = self.query.results(self.query.group(rows))
        return {window: v for window, v in results.items() if window.start >= self.first_start}

    def unclosed(self, rows: list[Row]) -> list[Row]:
        if isinstance(self.query.kind, Rolling):
            return [row for row in rows if row["ts"] + self.query.kind.size >= self.closed_until]
        groups = self.query.group(rows)
        kept = {id(row) for w in groups if w.end > self.closed_until for row in groups[w]}
        return [row for row in rows if id(row) in kept]

    def open_windows(self) -> dict[Window, Values]:
        return {w: v for w, v in self.results(self.open_rows).items() if w.end > self.closed_until}

    def consume(self) -> None:
        self.open_rows += self.parent_rows(self.closed_until)
        if self.query.is_numbered():
            self.closed_until = self.watermark.closed_until
            return
        windows, self.closed_until = self.open_windows(), self.watermark.closed_until
        self.closed |= {w: values for w, values in windows.items() if w.end <= self.closed_until}
        self.open_rows = self.unclosed(self.open_rows)

    def live(self) -> dict[Window, Shown]:
        if self.query.is_numbered():
            lives: dict[tuple, list[Life]] = {}
            for row in self.open_rows:
                life = lives.setdefault(row["key"], [Life(expired=self.closed_until == END)])[0]
                life.rows.append(row)
            return number_windows(self.query, lives)
        return {
            window: Shown(values, window not in self.closed, window in self.closed)
            for window, values in (self.closed | self.open_windows()).items()
        }

    def open_from(self) -> Time:
        """The start of the first window that is not closed."""
        if isinstance(self.query.kind, Session):
            start = min((row["ts"] for row in self.open_rows), default=END)
        elif self.closed_until in (NEVER, END):
            start = self.closed_until
        else:
            start = min(self.query.kind.bounds(self.closed_until))[0]
        return max(start, self.first_window_start())

    def first_window_start(self) -> Time:
        first = self.first_start
        if first == NEVER or isinstance(self.query.kind, Session):
            return first
        starts = [start for start, _ in self.query.kind.bounds(self.lost_until) if start >= first]
        return min(starts, default=first)

    def compare(self, rows: list[Row]) -> dict[Window, tuple[int, int, Values | None]]:
        """The windows that differ from the batch query: the bounds that judge each, and its row."""
        batch = self.results(rows)
        bounds = judged_together(self.query, batch | self.closed | self.open_windows())
        closed = {w: values for w, values in batch.items() if w.end <= self.closed_until}
        return {
            window: (*bounds[window], closed.get(window))
            for window in bounds
            if closed.get(window) != self.closed.get(window)
        }

    def differences(self, since: Time, until: Time) -> Differences:
        """What verify lists."""
        return {
            window: values
            for window, (start, end, values) in self.compare(self.parent_rows(NEVER)).items()
            if start >= max(since, self.whole_from()) and end <= min(until, self.closed_until)
        }

    def follow(self, rewritten: list[Window]) -> tuple[list[Window], bool]:
        """Returns the closed rows that it rewrites in turn, and whether it left any window alone."""
        if self.query.is_numbered():
            return [], True
        first, last = (choose(w.end for w in rewritten) - 1 for choose in (min, max))
        is_session = isinstance(self.query.kind, Session)
        reached = self.open_from()
        if is_session:
            # A new row can link a closed session to an open one.
            reached = min([reached, first, *(w.start for w in self.closed if w.end >= first)])
            reached = max(reached, self.first_start)
        is_stranded = reached <= last and reached < self.whole_from()
        rebuilds = (is_session or reached <= last) and not is_stranded
        redoes_all = is_session and rebuilds

        differences = {}
        rows = self.consumed_rows(self.takes_after if redoes_all else NEVER)
        for window, (start, end, values) in self.compare(rows).items():
            is_touched = end > first and (is_session or start <= last)
            if is_touched and (end <= self.closed_until or redoes_all):
                if start < self.whole_from():
                    is_stranded = True
                else:
                    differences[window] = values
        self.closed = rewrite(self.closed, differences)
        if rebuilds:
            self.open_rows = self.unclosed(self.consumed_rows(self.takes_after))
        self.is_stale |= is_stranded
        return list(differences), is_stranded


def follow(children: list[Child], parent: TimeView | Child, rewritten: list[Window]) -> bool:
    """Has the views built on a parent follow its rewritten rows. Returns whether all could."""
    all_follow = True
    for child in children if rewritten else []:
        if child.parent is parent:
            in_turn, is_stranded = child.follow(rewritten)
            all_follow &= follow(children, child, in_turn) and not is_stranded
    return all_follow
