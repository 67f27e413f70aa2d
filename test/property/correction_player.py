"""Plays a history of a view that corrects, and compares the server with the model after each sync."""

import json
from collections import Counter

import checks
from correction_steps import lies_in
from corrections import CorrectingView, Follower, Version, closing_end
from expressions import Row
from player import Player
from times import END, Time, possible_times, time_text
from windows import Rolling, Window

IS_WINDOW = "source_row ? 'window_end'"


class CorrectionPlayer(Player):
    view: CorrectingView

    def __init__(self, *arguments: object) -> None:
        super().__init__(*arguments)
        self.partitions: dict[int, tuple[Time, Time]] = {}
        self.detached: dict[int, tuple[tuple[Time, Time], list[Version]]] = {}
        self.was_stepped = False  # Since the last sync, so corrections may be pending.
        self.last_entry = 0
        self.children_are_unknown = False  # Retention has removed a spoiled result unseen.
        self.unspecified_ids: set[int] = set()

    def partition_of(self, row: Row) -> int | None:
        return next((n for n, span in self.partitions.items() if lies_in(row, span)), None)

    def expect(self, title: str, actual: object, expected: object) -> None:
        if actual != expected:
            raise checks.Mismatch(f"{title}: is {actual}, should be {expected}")

    def catch_up(self) -> None:
        if self.view.unread_from != END:
            self.view.backfill(END, self.clock)
        self.view.consume(self.clock)
        self.view.close()

    def settle(self) -> None:
        self.worker_is_behind = False
        if self.paused:
            return
        views = [self.view, *self.children]
        self.run("SELECT " + ", ".join(f"sync('{view.name}')" for view in views))
        self.catch_up()
        for view in views:
            if view is self.view or not self.children_are_unknown:
                self.check(view)
        pending = "SELECT corrections_pending FROM stats WHERE view_name = 'main'::regclass"
        self.expect("pending", self.read(pending), "0\n")
        self.tally["checks of corrected views"] += 1
        self.tally["checks of spilled corrected state"] += self.has_spilled()
        self.was_stepped = False
        self.just_flushed = None

    def check(self, view: CorrectingView | Follower) -> None:
        seen = checks.Observation(self, view)
        if view is self.view:
            self.accept_spoiled(seen)
            self.check_quarantine(seen)
        else:
            self.expect("entries of a child", dict(seen.entries), {})
        expected = {
            window: shown._replace(values={n: shown.values.get(n) for n in view.query.aggregates})
            for window, shown in view.live().items()
            if window in seen.live or not view.may_have_expired(window)
        }
        role = "view" if view is self.view else "child"
        checks.compare(f"live corrected {role}", f"TABLE {view.name}_live", seen.live, expected)

        # Early results may lag, but only for windows that are still open. Those of a child
        # lack its parent's open windows.
        is_exact = self.just_flushed == view.name == "main"
        at = END if is_exact else view.watermark.at
        checks.compare(
            f"result table of corrected {role}",
            f"TABLE {view.name}",
            {w: shown for w, shown in seen.table.items() if w.end <= at or not shown.is_partial},
            {w: shown._replace(is_final=False) for w, shown in expected.items() if w.end <= at},
        )
        self.expect("closed_until", time_text(seen.closed_until), time_text(view.closed_until))

    def accept_spoiled(self, seen: checks.Observation) -> None:
        """A window that is quarantined may have any result, but only a late removal excuses that."""
        view = self.view
        entries = self.read(
            "SELECT coalesce(jsonb_agg(jsonb_build_array(quarantine_id, source_row, detail)), '[]')"
            f" FROM main_quarantine WHERE {IS_WINDOW} AND quarantine_id > {self.last_entry}"
        )
        for number, row, detail in json.loads(entries):
            spoiled = checks.window_of(view.query, row, row)
            spoiled = spoiled._replace(key=None) if "all of its keys" in detail else spoiled
            is_excused = any(map(view.can_be_spoiled, self.spanned_by(spoiled)))
            self.expect("may be spoiled", (spoiled, is_excused), (spoiled, True))
            view.closed = {w: v for w, v in view.closed.items() if not self.is_with(w, spoiled)}
            view.closed |= {w: s.values for w, s in seen.live.items() if self.is_with(w, spoiled)}
            self.last_entry = max(self.last_entry, number)
            view.closed_partial |= {w for w, s in seen.live.items() if s.is_partial and s.is_final}
            self.children_are_unknown |= any(map(view.may_have_expired, self.spanned_by(spoiled)))
            self.tally["spoiled windows"] += 1
        view.may_be_spoiled.clear()
        view.spoiled_spans.clear()

    def spanned_by(self, spoiled: Window) -> list[Window]:
        """One entry stands for a stretch of rolling windows."""
        kind = self.view.query.kind
        if not isinstance(kind, Rolling):
            return [spoiled]
        times = possible_times(spoiled.start + kind.size, spoiled.end - 1)
        return [Window(time - kind.size, time + 1, spoiled.key) for time in times]

    def is_with(self, window: Window, spoiled: Window) -> bool:
        query = self.view.query
        is_of_key = spoiled.key in (None, window.key)
        if isinstance(query.kind, Rolling):
            is_within = spoiled.start <= window.start and window.end <= spoiled.end
            return is_of_key and is_within and self.view.can_be_spoiled(window)
        return is_of_key and closing_end(query, window) == closing_end(query, spoiled)

    def check_quarantine(self, seen: checks.Observation) -> None:
        versions = [*self.view.consumed, *self.view.orphans]
        self.unspecified_ids |= {v.row["id"] for v in versions if v.is_unspecified}
        needed = Counter(version.row["id"] for version in versions if version.reasons)
        for row_id in (needed.keys() | seen.entries.keys()) - self.unspecified_ids - {None}:
            allowed = {r for v in versions if v.row["id"] == row_id for r in v.reasons}
            entries = seen.entries.get(row_id, [])
            if len(entries) != needed[row_id] or not {reason for reason, _ in entries} <= allowed:
                raise checks.Mismatch(
                    f"corrected quarantine: row {row_id} has {entries},"
                    f" and should have {needed[row_id]} of {allowed}",
                    checks.quarantine_query("main"),
                )
