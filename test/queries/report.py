"""A whole query: its select list and GROUP BY, around the clauses and the window."""

import re
from dataclasses import dataclass

from clauses import Clauses
from dice import Dice
from spellings import ZONES, Spelling, choose_spelling

KINDS = ["date_trunc"] * 5 + ["date_bin", "date", "date", "tumble", "tumble", "tumble"]
KINDS += ["hop", "hop", "cumulate", "session", "session"] + ["rolling"] * 4
NUMBERED_KINDS = ["count_window", "global_window"]

AGGREGATES = [
    "sum({})",
    "min({})",
    "avg({})",
    "count(DISTINCT {})",
    "count(*) FILTER (WHERE {} > 2)",
    "array_agg({0} ORDER BY {0})",
    "percentile_disc(0.5) WITHIN GROUP (ORDER BY {})",
]

# Ours, each with the same in plain SQL. {1} is a time.
WITH_TIME = "FILTER (WHERE {1} IS NOT NULL)"
SERIES = {
    "@first({0}, {1})": f"(array_agg({{0}} ORDER BY {{1}}, {{0}}) {WITH_TIME})[1]",
    "@last({0}, {1})": f"(array_agg({{0}} ORDER BY {{1}} DESC, {{0}} DESC) {WITH_TIME})[1]",
    "@increase({0}, {1})": "plain_increase(array_agg({0}), array_agg({1}))",
    "rounded(@time_weighted_avg({0}, {1}))": "rounded(plain_mean(array_agg({0}), array_agg({1})))",
}
OTHER_TIMES = ["(date '2020-01-01' + {shop})", "to_timestamp({id} / 3)"]  # With ties and nulls.

BOUND_ITEMS = {
    "window_start": "window_start",
    "ends": "window_end",
    "last_instant": "window_time",
    "span": "window_end - window_start",
}


@dataclass
class Key:
    sql: str
    name: str | None  # None for one that the view names key_N.
    is_selected: bool


@dataclass
class Aggregate:
    name: str
    template: str
    argument: str
    plain: str | None = None  # The same for the oracle: without raising, or without our aggregates.
    time: str = "0"

    def accepts_over(self) -> bool:
        return not re.search("DISTINCT|ORDER BY|rounded", self.template)


class Report:
    def __init__(self, dice: Dice, zone: str, corrects: bool, fault: str | None) -> None:
        self.dice = dice
        kind = dice.choice(KINDS + NUMBERED_KINDS * (not corrects and fault != "late"))
        kind = "hop" if fault == "late" and kind == "session" else kind
        self.build_clauses(kind, zone, corrects)
        self.choose_keys()
        self.choose_sets()
        self.choose_aggregates()
        self.raises_for: str | None = None  # The value that must not be 3.
        self.raising_condition: str | None = None
        if fault == "error":
            self.add_raising()
        self.choose_extras()
        self.write_group_by()

    def build_clauses(self, kind: str, zone: str, corrects: bool) -> None:
        dice = self.dice
        columns = ["ts"] * 4 + ["local_ts"] + ["day"] * 2 * (kind in ("date", "date_trunc"))
        self.time_column = dice.choice(columns)
        self.clauses = clauses = Clauses(dice, self.time_column)
        time_type = {"ts": "timestamptz", "local_ts": "timestamp", "day": "date"}[self.time_column]
        self.unnests_time = (
            self.time_column == "ts"
            and not corrects
            and kind not in NUMBERED_KINDS
            and dice.chance(0.2)
        )
        self.grow(0, 1, 1, 2)
        if self.unnests_time:
            clauses.time_from_function()
        if time_type == "timestamptz" and dice.chance(0.2):
            dice.note("AT TIME ZONE")
            clauses.time = f"({clauses.time} AT TIME ZONE '{dice.choice(ZONES)}')"
            time_type = "timestamp"
        self.grow(0, 0, 1, 1)
        self.window: Spelling = choose_spelling(dice, kind, time_type, zone, corrects)
        dice.note(self.window.kind)
        if self.window.tumbles() and dice.chance(0.3):
            dice.note("window in a subquery")
            clauses.bucket = self.window_sql()
            clauses.wrap()
            self.grow(0, 0, 1)

    def grow(self, *counts: int) -> None:
        for _ in range(self.dice.choice(counts)):
            self.clauses.grow()

    def window_sql(self) -> str:
        clauses = self.clauses
        return clauses.bucket or self.window.sql.format(t=clauses.time, id=clauses.stream["id"])

    def choose_keys(self) -> None:
        dice, clauses = self.dice, self.clauses
        # The newest shapes offer the last keys and values, which are the likeliest.
        weights = range(1, len(clauses.keys) + 1)
        chosen = dice.choices(clauses.keys, [w * w for w in weights], k=dice.one_of(0, 1, 1, 2, 3))
        # PostgreSQL runs two sets in one list side by side, which nobody means.
        if self.window.kind not in ("hop", "cumulate") and not clauses.returns_set():
            if dice.chance(0.12):
                dice.note("function as a key")
                chosen.append(clauses.here("unnest({tags})"))
                clauses.may_yield_nothing("unnest({tags})")
            elif self.window.kind in ("tumble", "session") and dice.chance(0.2):
                dice.note("date as a key")
                chosen.append(f"date_trunc('day', {clauses.time})")
        self.keys: list[Key] = []
        for sql in dict.fromkeys(chosen):
            column = re.fullmatch(r"\w+\.(\w+)", sql)
            own_name = column and column[1]
            is_free = own_name not in [key.name for key in self.keys if key.name]
            if is_free and dice.chance(0.2):
                dice.note("unselected key")
                self.keys.append(Key(sql, own_name, False))
            else:
                keeps_name = own_name and is_free and dice.chance(0.6)
                self.keys.append(Key(sql, own_name if keeps_name else dice.name("by"), True))

    def choose_sets(self) -> None:
        """A set is the mask that GROUPING() gives for all of the keys."""
        dice, count = self.dice, len(self.keys)
        self.form = dice.one_of("ROLLUP", "CUBE", "GROUPING SETS") if count else None
        if not count or dice.chance(0.7):
            self.form, self.sets = None, [0]
        elif self.form == "ROLLUP":
            self.sets = [2**n - 1 for n in range(count + 1)]
        elif self.form == "CUBE":
            self.sets = list(range(2**count))
        else:
            self.sets = [0, dice.randrange(1, 2**count), dice.randrange(2**count)]
        dice.note(self.form or "plain GROUP BY")

    def some_value(self) -> str:
        # The outputs of one row come in no promised order, which numbered windows would show.
        if self.window.is_numbered():
            return self.clauses.stream["v"]
        return self.dice.choice(self.clauses.values + self.clauses.values[-1:] * 2)

    def choose_aggregates(self) -> None:
        self.aggregates = [Aggregate("count", "count(*)", "0")]
        if self.dice.chance(0.8):
            self.aggregates.append(Aggregate("ids", "sum({})", self.clauses.stream["id"]))
        for _ in range(self.dice.randint(0, 3)):
            self.add_aggregate()

    def add_aggregate(self) -> None:
        choose = self.series if self.dice.chance(0.35) else self.builtin
        self.aggregates.append(choose(self.dice.name("a")))

    def builtin(self, name: str) -> Aggregate:
        return Aggregate(name, self.dice.choice(AGGREGATES), self.some_value())

    def series(self, name: str) -> Aggregate:
        dice, clauses = self.dice, self.clauses
        template, plain = dice.choice(list(SERIES.items()))
        function = re.search(r"@(\w+)", template)[1]
        dice.note(function)
        is_text = function in ("first", "last") and dice.chance(0.4)
        times = [clauses.here(time) for time in OTHER_TIMES]
        times += [clauses.time] * 2 * (not clauses.returns_set())
        value = clauses.stream["k"] if is_text else self.some_value()
        return Aggregate(name, template, value, plain, dice.choice(times))

    def add_raising(self) -> None:
        place = self.dice.one_of("argument", "transition", "WHERE")
        self.dice.note(f"raising {place}")
        self.raises_for = self.some_value()
        if place == "WHERE":
            # A condition on another table might be tried on rows that nothing joins.
            self.raises_for = self.clauses.stream["v"]
            self.raising_condition = f"risky({self.raises_for}) IS DISTINCT FROM -1"
            return
        templates = {
            "argument": ("max(risky({}))", "max({}::bigint)"),
            "transition": ("picky_sum({})", "coalesce(sum({}), 0)::bigint"),
        }
        template, harmless = templates[place]
        self.aggregates.append(Aggregate("fragile", template, self.raises_for, harmless))

    def choose_extras(self) -> None:
        dice = self.dice
        self.prefix = dice.one_of("windowstream.", "")
        self.window_name = None  # Its column, if it is selected.
        if self.window.bounds and dice.chance(0.75):
            keeps_name = self.window.column and not self.clauses.bucket and dice.chance(0.3)
            self.window_name = self.window.column if keeps_name else "period"
        has_set_key = any(key.sql.startswith("unnest") for key in self.keys)
        self.shows_grouping = bool(self.form) and not has_set_key and dice.chance(0.6)
        self.names_bounds = dice.chance(0.25)
        self.bound_items: dict[str, str] = {}
        havings = ["count(*) > 1", "count(*) % 3 > 0"]
        orders = ["1", "count(*) DESC", "count(*), 1 DESC NULLS LAST"]
        if self.names_bounds:
            dice.note("window_start and its kin")
            self.bound_items = dict(dice.sample(list(BOUND_ITEMS.items()), dice.randint(1, 2)))
            havings.append("(extract(epoch FROM window_end) % 7 >= 1 OR count(*) > 2)")
            orders += ["window_start DESC", "window_time, count(*)"]
        self.having = dice.choice(havings) if dice.chance(0.25) else None
        self.order = dice.choice(orders) if dice.chance(0.3) else None

    def write_group_by(self) -> None:
        dice = self.dice
        self.grouped = [(key.name, key.sql) for key in self.keys if key.is_selected]
        if self.window_name:
            place = dice.randint(0, len(self.grouped))
            self.grouped.insert(place, (self.window_name, self.window_sql()))
        names = [name for name, _ in self.grouped]

        def refer(name: str | None, sql: str) -> str:
            ways = {"directly": sql}
            if name in names:
                ways["by ordinal"] = str(names.index(name) + 1)
            if name in names and re.fullmatch(r"period|by\d+", name):
                ways["by alias"] = name
            way = dice.choice(list(ways))
            dice.note(f"grouped {way}")
            return ways[way]

        window = refer(self.window_name, self.window_sql())
        items = [refer(key.name if key.is_selected else None, key.sql) for key in self.keys]
        if self.form == "GROUPING SETS":
            has_window = dice.chance(0.5)
            sets = [
                [window] * has_window + [k for n, k in enumerate(items) if self.is_in(n, mask)]
                for mask in self.sets
            ]
            items = ["GROUPING SETS (" + ", ".join(f"({', '.join(s)})" for s in sets) + ")"]
            window = None if has_window else window
        elif self.form:
            items = [f"{self.form} ({', '.join(items)})"]
        if window:
            items.insert(dice.randint(0, len(items)), window)
        if self.names_bounds and dice.chance(0.4):
            items += ["window_start", "window_end"]
        self.group_by = ", ".join(items)

    def is_in(self, key_number: int, mask: int) -> bool:
        return not mask & self.bit(key_number)

    def bit(self, key_number: int) -> int:
        return 1 << (len(self.keys) - 1 - key_number)

    def is_plain_sql(self) -> bool:
        return bool(self.window.bounds) and not self.names_bounds and not self.raises_for

    def sql(self, prefix: str) -> str:
        items = [aliased(sql, name) for name, sql in self.grouped]
        items += [aliased(a.template.format(a.argument, a.time), a.name) for a in self.aggregates]
        items += [aliased(sql, name) for name, sql in self.bound_items.items()]
        if self.shows_grouping:
            items.append(f"GROUPING({', '.join(key.sql for key in self.keys)}) AS level")
        lines = [self.clauses.select(items)]
        if self.raising_condition:
            lines.append(
                f"{'AND' if self.clauses.conditions else 'WHERE'} {self.raising_condition}"
            )
        lines.append(f"GROUP BY {self.group_by}")
        lines += [f"HAVING {self.having}"] if self.having else []
        lines += [f"ORDER BY {self.order}"] if self.order else []
        return "\n".join(lines).replace("@", prefix)


def aliased(sql: str, name: str) -> str:
    """Leaves the name to PostgreSQL where it would choose the same."""
    return sql if re.fullmatch(rf"(\w+\.)?{name}|@?{name}\(.*\)", sql) else f"{sql} AS {name}"
