"""The kinds of window: how each is written in SQL, and which rows it puts together."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from expressions import Expression, Row
from times import END, MINUTE, Time, length_sql, possible_times, time_sql


class Window(NamedTuple):
    start: int
    end: int
    key: tuple
    number: int | None = None


Groups = dict[Window, list[Row]]


def outputs(row: Row) -> list[Row]:
    """What a function in FROM, or ROLLUP, makes of an evaluated row. All have the row's time."""
    return [row | variant for variant in row["variants"]] if "variants" in row else [row]


@dataclass(frozen=True)
class Aligned:
    """A tumble, hop or cumulate. The step of a tumble is its size."""

    name: str
    step: int
    size: int
    offset: int = 0
    spelling: str | None = None  # Another way to write a tumble.

    def sql(self, time: str) -> str:
        if self.spelling == "date_trunc":
            return f"date_trunc('{'minute' if self.size == MINUTE else 'hour'}', {time})"
        if self.spelling == "date_bin":
            return f"date_bin({length_sql(self.size)}, {time}, {time_sql(self.offset)})"
        lengths = [self.size] if self.name == "tumble" else [self.step, self.size]
        lengths += [self.offset] if self.offset else []
        call = f"{self.name}({time}, {', '.join(map(length_sql, lengths))})"
        return f"{self.spelling}({call})" if self.spelling else call

    def bounds(self, time: int) -> list[tuple[int, int]]:
        """The start and end of each window that holds the time."""
        if self.name == "cumulate":
            start = time - (time - self.offset) % self.size
            ends = range(start + self.size, time, -self.step)
            return [(start, end) for end in ends]
        latest = time - (time - self.offset) % self.step
        return [(start, start + self.size) for start in range(latest, time - self.size, -self.step)]

    def place(self, groups: Groups, row: Row, closed_until: Time) -> set:
        """Adds the row to its windows that are not closed, and returns the bounds of the others."""
        missed = set()
        for start, end in self.bounds(row["ts"]):
            if end > closed_until:
                for output in outputs(row):
                    groups.setdefault(Window(start, end, output["key"]), []).append(output)
            else:
                missed.add((start, end))
        return missed


@dataclass(frozen=True)
class Rolling:
    size: int

    def sql(self, time: str) -> str:
        return f"rolling({time}, {length_sql(self.size)})"

    def bounds(self, time: int) -> list[tuple[int, int]]:
        """The windows that would hold the time, if its key had a row at every possible time."""
        return [(each - self.size, each + 1) for each in possible_times(time, time + self.size)]

    def group(self, rows: list[Row]) -> Groups:
        """There is a window for each key and time that a row has."""
        by_key = defaultdict(list)
        for row in sorted(rows, key=lambda row: row["ts"]):
            for output in outputs(row):
                by_key[output["key"]].append(output)
        groups = {}
        for key, of_key in by_key.items():
            times = [row["ts"] for row in of_key]
            for time in dict.fromkeys(times):
                start, end = time - self.size, time + 1
                members = of_key[bisect_left(times, start) : bisect_left(times, end)]
                groups[Window(start, end, key)] = members
        return groups


@dataclass(frozen=True)
class Session:
    gap: Expression
    split_every: int | None = None

    def sql(self, time: str) -> str:
        split = f", {length_sql(self.split_every)}" if self.split_every else ""
        return f"session({time}, {self.gap.sql}{split})"

    def period_end(self, time: int) -> Time:
        return time - time % self.split_every + self.split_every if self.split_every else END

    def own_end(self, row: Row) -> int:
        """The end of a session that has only this row."""
        return min(row["ts"] + (self.gap.value(row) or MINUTE), self.period_end(row["ts"]))

    def place(self, groups: Groups, row: Row, closed_until: Time) -> set:
        """Merges the row with the sessions that it touches, unless the result would be closed."""
        start, end = row["ts"], self.own_end(row)
        touched = [
            session
            for session in groups
            if session.key == row["key"]
            and session.start <= end
            and start <= session.end
            and self.period_end(session.start) == self.period_end(start)
        ]
        start = min([start, *(session.start for session in touched)])
        end = max([end, *(session.end for session in touched)])
        if end <= closed_until:
            return {WHOLE}
        members = [member for session in touched for member in groups.pop(session)]
        groups[Window(start, end, row["key"])] = [*members, *outputs(row)]
        return set()


# Stands for the window of a row whose time alone does not give its bounds.
WHOLE = "its window"


@dataclass(frozen=True)
class Count:
    size: int
    every: int

    def sql(self, time: str) -> str:
        return f"count_window({time}, {self.size}, {self.every})"

    def split(self, rows: list[Row]) -> list[tuple[list[Row], bool]]:
        """The rows of each of a key's windows, and whether the window is complete."""
        ends = range(self.every, len(rows) + self.every, self.every)
        return [(rows[max(end - self.size, 0) : end], end <= len(rows)) for end in ends]


@dataclass(frozen=True)
class Global:
    close_when: Expression

    def sql(self, time: str) -> str:
        return f"global_window({time}, {self.close_when.sql})"

    def split(self, rows: list[Row]) -> list[tuple[list[Row], bool]]:
        windows, under_way = [], []
        for row in rows:
            under_way.append(row)
            if self.close_when.value(row):
                windows.append((under_way, True))
                under_way = []
        return [*windows, (under_way, False)] if under_way else windows


Numbered = Count | Global
Bounded = Aligned | Rolling  # A row's time alone says which windows can hold it.
Kind = Bounded | Session | Numbered
