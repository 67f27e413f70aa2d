"""A view's query: its SQL, what it makes of one row, and what it makes of the rows of windows."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

from expressions import Expression, Row
from times import END, NEVER
from windows import Groups, Kind, Numbered, Rolling, Session, Window, outputs

Values = dict[str, Any]


class Verdict(NamedTuple):
    """A row that has no faults either counts or fails the WHERE."""

    counts: bool
    faults: frozenset[str] = frozenset()  # Each is a reason that its quarantine entry may give.


FILTERED = Verdict(False)


@dataclass(frozen=True)
class Top:
    ordering: Expression
    limit: int
    with_ties: bool
    by_first_key: bool


@dataclass(frozen=True)
class Query:
    kind: Kind
    keys: tuple[Expression, ...]
    aggregates: dict[str, Expression]
    where: Expression | None = None
    having: Expression | None = None
    join: str | None = None
    top: Top | None = None
    stream: str = "ev"
    wrap: str | None = None  # The stream is read through a "subquery" or a "WITH" item.
    fan_out: Expression | None = None
    rolls_up: bool = False

    def sql(self) -> str:
        if not self.wrap:
            return self.select(self.stream, self.where)
        inner = f"SELECT {', '.join(sorted(self.columns_read()))} FROM ev"
        inner += f" WHERE {self.where.sql}" if self.where else ""
        if self.wrap == "WITH":
            return f"WITH recent AS ({inner}) {self.select('recent', None)}"
        return self.select(f"({inner}) recent", None)

    def select(self, source: str, where: Expression | None) -> str:
        items = [f"{key.sql} AS {name}" for key, name in zip(self.keys, self.key_names())]
        items += [f"{aggregate.sql} AS {name}" for name, aggregate in self.aggregates.items()]
        window = self.kind.sql("ts" if self.stream == "ev" else "window_time")
        keys = [key.sql for key in self.keys]
        keys = [f"ROLLUP ({', '.join(keys)})"] if self.rolls_up else keys
        clauses = [
            f"SELECT {', '.join(items)} FROM {source}",
            self.join and f"{self.join} places USING (g)",
            self.fan_out and f"CROSS JOIN {self.fan_out.sql}",
            where and f"WHERE {where.sql}",
            f"GROUP BY {', '.join([*keys, window])}",
            self.having and f"HAVING {self.having.sql}",
        ]
        if top := self.top:
            ties = "WITH TIES" if top.with_ties else "ONLY"
            clauses.append(f"ORDER BY {top.ordering.sql} FETCH FIRST {top.limit} ROWS {ties}")
        return " ".join(filter(None, clauses))

    def key_names(self) -> list[str]:
        return [f"key{number}" for number in range(len(self.keys))] + [
            "grouping_set"
        ] * self.rolls_up

    def columns_read(self) -> set[str]:
        return set(re.findall(r"\b(?:id|ts|k|g|v|w)\b", self.select(self.stream, self.where)))

    def is_numbered(self) -> bool:
        return isinstance(self.kind, Numbered)

    def evaluate(self, row: Row, places: dict[int, Row]) -> tuple[Verdict, Row]:
        """Judges a row, apart from the watermark. Returns it with its key and joined columns."""
        row = row | places.get(row["g"], {"region": None, "weight": None})
        row["variants"] = self.variants(row)
        row["key"] = row["variants"][0]["key"]
        faults = set()
        if self.where and self.where.raises(row):
            faults.add("error")
        elif self.where and not self.where.value(row):
            return FILTERED, row
        if row["ts"] in (None, NEVER, END):
            faults.add("invalid_time")
        if self.join == "JOIN" and row["g"] not in places:
            faults.add("no_match")
        if any(each.raises(output) for each in self.aggregates.values() for output in outputs(row)):
            faults.add("error")
        if isinstance(self.kind, Session) and not self.kind.gap.value(row):
            faults |= {"error", "invalid_time"}
        return Verdict(not faults, frozenset(faults)), row

    def variants(self, row: Row) -> list[Row]:
        """The columns in which the row's outputs differ. In a session, all have the same key."""
        variants = []
        for x in self.fan_out.value(row) if self.fan_out else [None]:
            key = tuple(each.value(row | {"x": x}) for each in self.keys)
            keys = [key]
            if self.rolls_up:
                keys = [(*key[: len(key) - n], *[None] * n, 2**n - 1) for n in range(len(key) + 1)]
            variants += [{"x": x, "key": each} for each in keys]
        return variants

    def group(self, rows: list[Row]) -> Groups:
        """The time windows that a batch query would make of evaluated rows."""
        if isinstance(self.kind, Rolling):
            return self.kind.group(rows)
        groups: Groups = {}
        for row in rows:
            self.kind.place(groups, row, NEVER)
        return groups

    def results(self, groups: Groups, keep_within: int | None = None) -> dict[Window, Values]:
        """Applies the evictor, HAVING, LIMIT and the aggregates."""
        if keep_within:
            groups = {window: newest(rows, keep_within) for window, rows in groups.items()}
        if self.having:
            groups = {window: rows for window, rows in groups.items() if self.having.value(rows)}
        return {
            window: {name: each.value(groups[window]) for name, each in self.aggregates.items()}
            for window in (self.best(groups) if self.top else groups)
        }

    def best(self, groups: Groups) -> list[Window]:
        rank = {window: self.top.ordering.value(rows) for window, rows in groups.items()}
        contests = defaultdict(list)
        for window in sorted(groups, key=lambda window: (rank[window], nulls_last(window.key))):
            contests[window.start, window.end, window.key[: self.top.by_first_key]].append(window)
        winners = []
        for ranked in contests.values():
            first, rest = ranked[: self.top.limit], ranked[self.top.limit :]
            winners += first
            if self.top.with_ties:
                winners += [window for window in rest if rank[window] == rank[first[-1]]]
        return winners


def newest(rows: list[Row], length: int) -> list[Row]:
    latest = max(row["ts"] for row in rows)
    return [row for row in rows if row["ts"] > latest - length]


def nulls_last(key: tuple) -> list[tuple]:
    return [(value is None, value) for value in key]
