"""The pieces of a query. Each is written twice: in SQL for the server, in Python for the model.

The stream is ev (id, ts, k, g, v, w, device), and the lookup table is places (g, region, weight).
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise
from typing import Any

from times import MINUTE, length_sql

Row = dict[str, Any]


@dataclass(frozen=True)
class Expression:
    """The value is of a row; or, for an aggregate, HAVING or ORDER BY, of a window's rows."""

    sql: str
    value: Callable = field(compare=False, repr=False)
    raises: Callable[[Row], bool] = field(default=lambda row: False, compare=False, repr=False)


def column(name: str) -> Expression:
    return Expression(name, lambda row: row[name])


def strict(sql: str, name: str, function: Callable, **more: Callable) -> Expression:
    """An expression of one column, which is null if the column is."""
    return Expression(sql, lambda row: None if row[name] is None else function(row[name]), **more)


def aggregate(sql: str, name: str, fold: Callable, empty: Any = None, **more: Callable):
    """An aggregate of the values of one column that are not null."""

    def value(rows: list[Row]) -> Any:
        values = [row[name] for row in rows if row[name] is not None]
        return fold(values) if values else empty

    return Expression(sql, value, **more)


def fixed_gap(length: int) -> Expression:
    return Expression(length_sql(length), lambda row: length)


def when(name: str, value: int) -> Callable[[Row], bool]:
    return lambda row: row[name] == value


KEYS = [column("k"), column("g"), strict("upper(k)", "k", str.upper)]
KEYS += [strict("g % 2", "g", lambda g: g % 2)]
REGION = column("region")

# These show which rows a window has. Ids are far apart and irregular, so their sum is as good as
# their list, and a view without the list can use native aggregates alone.
IDS = aggregate("array_agg(id ORDER BY id)", "id", sorted)
ID_SUM = aggregate("sum(id)", "id", sum)

COUNT = Expression("count(*)", len)
SUM = aggregate("sum(v)", "v", sum)

# All are bigint, so that replace_view can put one in another's column.
AGGREGATES = [
    COUNT,
    SUM,
    aggregate("count(v)", "v", len, 0),
    aggregate("min(v)::bigint", "v", min),
    aggregate("max(w)::bigint", "w", max),
    aggregate("sum(w)", "w", sum),
    aggregate("sum(v::numeric)::bigint", "v", sum),
    aggregate("count(DISTINCT v)", "v", lambda values: len(set(values)), 0),
    aggregate("count(*) FILTER (WHERE w > 2)", "w", lambda values: sum(w > 2 for w in values), 0),
    aggregate("sum(v + 0 / v)", "v", sum, raises=when("v", 0)),
    aggregate("sum(w + 0 / (w - 1))", "w", sum, raises=when("w", 1)),
    aggregate("picky_sum(v)", "v", sum, 0, raises=when("v", 3)),
]


def series(sql: str, name: str, time: str, fold: Callable, skips_nulls: bool = False) -> Expression:
    """An aggregate of the pairs of a time and a value, in that order, with null values last."""

    def value(rows: list[Row]) -> Any:
        points = [(row[time], row[name]) for row in rows if row[time] is not None]
        points = [point for point in points if point[1] is not None or not skips_nulls]
        points.sort(key=lambda point: (point[0], point[1] is None, point[1]))
        return fold(points) if points else None

    return Expression(sql, value)


def first(points: list[tuple]) -> Any:
    return points[0][1]


def last(points: list[tuple]) -> Any:
    return points[-1][1]


def code_of(pick: Callable) -> Callable:
    return lambda points: pick(points) and ord(pick(points))


def increase(points: list[tuple]) -> int:
    return sum(new - old if new >= old else new for (_, old), (_, new) in pairwise(points))


def weighted_mean(points: list[tuple]) -> int:
    """In millionths. The odd addend keeps exact halves, which floats may miss, from the rounding."""
    area = sum(value * (until - since) for (since, value), (until, _) in pairwise(points))
    length = points[-1][0] - points[0][0]
    return round((Fraction(area, length) if length else last(points)) * 10**6 + 0.123456)


# As a time, w has many ties and nulls, and its order is not that of the event time.
MEAN_SQL = "(time_weighted_avg(v, {}) * 1e6 + 0.123456)::bigint"
SERIES = [
    series("first(v, ts)::bigint", "v", "ts", first),
    series("last(id, ts)::bigint", "id", "ts", last),
    series("first(id, to_timestamp(w))::bigint", "id", "w", first),
    series("last(v::numeric, date '2020-01-01' + w)::bigint", "v", "w", last),
    series('ascii(first(k COLLATE "C", to_timestamp(w)))::bigint', "k", "w", code_of(first)),
    series('ascii(last(k COLLATE "C", ts))::bigint', "k", "ts", code_of(last)),
    series("increase(v, ts)::bigint", "v", "ts", increase, skips_nulls=True),
    series("increase(v::float8, to_timestamp(w))::bigint", "v", "w", increase, skips_nulls=True),
    series(MEAN_SQL.format("ts"), "v", "ts", weighted_mean, skips_nulls=True),
    series(MEAN_SQL.format("to_timestamp(w)"), "v", "w", weighted_mean, skips_nulls=True),
]
AGGREGATES = AGGREGATES * 2 + SERIES

WEIGHT = aggregate("sum(weight)", "weight", sum)

# These make a view spill: with 300 kB for each window, or with 100 kB for each kept row.
BULKY = [
    Expression("length(max(rpad(id::text, 300000)))::bigint", lambda rows: 300000),
    aggregate("count(DISTINCT rpad(id::text, 100000))", "id", lambda ids: len(set(ids)), 0),
]

# Raises in its transition function, after the other aggregates may have taken the row.
PICKY_SUM = """\
CREATE FUNCTION add_picky(total bigint, v int) RETURNS bigint IMMUTABLE STRICT
    RETURN total + v + 0 / (v - 3);
CREATE AGGREGATE picky_sum(int) (sfunc = add_picky, stype = bigint, initcond = 0,
    combinefunc = int8pl)"""

# Each gives a row several outputs, which differ in the column x.
FAN_OUTS = [
    Expression("unnest(ARRAY[v, w, v]) u(x)", lambda row: [row["v"], row["w"], row["v"]]),
    Expression("generate_series(0, id % 3) u(x)", lambda row: range(row["id"] % 3 + 1)),
    Expression(
        "generate_series(2, greatest(w, 2)) u(x)", lambda row: range(2, max(row["w"] or 0, 2) + 1)
    ),
]
OUTPUT_KEY = strict("x % 2", "x", lambda x: x % 2)
OUTPUT_AGGREGATES = [
    aggregate("sum(x)", "x", sum),
    aggregate("sum(x + 0 / (x - 4))", "x", sum, raises=when("x", 4)),
    aggregate("picky_sum(x)", "x", sum, 0, raises=when("x", 3)),
]

FILTERS = [
    strict("v > 1", "v", lambda v: v > 1),
    strict("v < 7", "v", lambda v: v < 7),
    strict("w <> 2", "w", lambda w: w != 2),
    strict("id % 4 > 0", "id", lambda id_: id_ % 4 > 0),
    strict("v + 0 / (v - 5) > 0", "v", lambda v: v > 0, raises=when("v", 5)),
]

HAVINGS = [
    Expression("count(*) > 1", lambda rows: len(rows) > 1),
    Expression("count(*) % 2 = 1", lambda rows: len(rows) % 2 == 1),
    Expression("sum(v) < 12", lambda rows: (total := SUM.value(rows)) is not None and total < 12),
]

# The lowest value ranks first.
ORDERINGS = [
    Expression("count(*) DESC", lambda rows: -len(rows)),
    Expression("sum(id)", ID_SUM.value),
]

ROW_GAPS = [
    Expression("(1 + id % 7) * interval '1 min'", lambda row: (1 + row["id"] % 7) * MINUTE),
    strict("v * interval '1 min'", "v", lambda v: v * MINUTE),
]

CLOSE_WHENS = [
    strict("v > 6", "v", lambda v: v > 6),
    strict("id % 3 = 0", "id", lambda id_: id_ % 3 == 0),
]

# A child reads its parent's id_sum, and the model gives it that as the id of the parent's row.
CHILD_ID_SUM = aggregate("sum(id_sum)::bigint", "id", sum)
