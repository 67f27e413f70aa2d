"""The ways to write a window, each with its bounds in plain SQL."""

from dataclasses import dataclass

from dice import Dice

ZONES = ("UTC", "America/New_York", "Asia/Kolkata")

DAY = 86400
UNITS = {
    "second": 1,
    "minute": 60,
    "hour": 3600,
    "day": DAY,
    "week": 7 * DAY,
    "month": 30 * DAY,
    "quarter": 90 * DAY,
    "year": 360 * DAY,
}


@dataclass(frozen=True)
class Spelling:
    """In the SQL, {t} is the event time."""

    kind: str
    sql: str
    seconds: int  # About how long a window is.
    bounds: str = ""  # A query of the start and end of the windows that hold {t}.
    column: str | None = None  # PostgreSQL's name for the expression, where the test relies on it.
    range_type: str = ""
    gap: str = ""
    split: str = ""
    size: str = ""  # Of a rolling window.

    def is_numbered(self) -> bool:
        return self.kind in ("count_window", "global_window")

    def tumbles(self) -> bool:
        return bool(self.bounds) and self.kind not in ("hop", "cumulate")


def date_trunc(dice: Dice, has_zone: bool, view_zone: str, units: list[str]) -> Spelling:
    unit = dice.choice(units)
    length = "3 months" if unit == "quarter" else f"1 {unit}"
    zone = dice.choice(ZONES) if has_zone and dice.chance(0.4) else None
    written = dice.one_of(unit, unit, unit.upper(), unit + "s" * (unit != "quarter"))
    sql = f"date_trunc('{written}', {{t}}" + (f", '{zone}')" if zone else ")")
    end = f"{sql} + interval '{length}'"
    if has_zone and UNITS[unit] >= DAY:
        clock = f"AT TIME ZONE '{zone or view_zone}'"
        end = f"({sql} {clock} + interval '{length}') {clock}"
    return Spelling("date_trunc", sql, UNITS[unit], f"SELECT {sql}, {end}", "date_trunc")


def date_bin(dice: Dice) -> Spelling:
    seconds = dice.one_of(2, 420, 900, DAY, 10 * DAY)
    origin = dice.one_of("2001-01-01", "2001-02-03 04:05:06.5", "1960-01-01 00:01")
    sql = f"date_bin('{seconds} seconds', {{t}}, '{origin}')"
    bounds = f"SELECT {sql}, {sql} + interval '{seconds} seconds'"
    return Spelling("date_bin", sql, seconds, bounds, "date_bin")


def days(sql: str, bound_type: str) -> Spelling:
    bounds = f"SELECT ({sql})::{bound_type}, ({sql} + 1)::{bound_type}"
    return Spelling("date", sql, DAY, bounds)


def aligned(dice: Dice, kind: str, has_zone: bool) -> Spelling:
    seconds = dice.one_of(60, 3600, 2 * DAY)
    arguments = [f"'{seconds // 2} seconds'"] * (kind != "tumble") + [f"'{seconds} seconds'"]
    if has_zone and dice.chance(0.3):
        arguments.append(f"time_zone => '{dice.choice(ZONES)}'")
    call = f"@{kind}({{t}}, {', '.join(arguments)})"
    bounds = f"SELECT lower(r), upper(r) FROM {call} r"
    if kind == "tumble" and dice.chance(0.5):
        side = dice.one_of("lower", "upper")
        return Spelling("bound of tumble", f"{side}({call})", seconds, bounds, side)
    return Spelling(kind, call, seconds, bounds, kind, "tstzrange" if has_zone else "tsrange")


def session(dice: Dice, must_split: bool) -> Spelling:
    gap = dice.one_of("'15 minutes'", "'40 minutes'")
    split = "'3 hours'" if must_split or dice.chance(0.3) else ""
    sql = f"@session({{t}}, {gap}" + (f", split_every => {split})" if split else ")")
    return Spelling("session", sql, 3600, gap=gap, split=split)


def rolling(dice: Dice) -> Spelling:
    """Rows are a multiple of an eighth of `seconds` apart, so many lie at the window's very start."""
    seconds, size = dice.one_of((8, "8 seconds"), (3600, "1 hour"), (8 * DAY, "1 week 1 day"))
    size = dice.one_of(size, size, f"{seconds * 4} seconds", f"{seconds // 4} seconds")
    size = dice.one_of(size, size, f"{size} 1 microsecond", f"{seconds - 1}.999999 seconds")
    return Spelling("rolling", f"@rolling({{t}}, '{size}')", seconds, size=f"interval '{size}'")


def choose_spelling(
    dice: Dice, kind: str, time_type: str, view_zone: str, corrects: bool
) -> Spelling:
    has_zone = time_type == "timestamptz"
    if time_type == "date":
        by_unit = date_trunc(dice, False, view_zone, ["week", "month"])
        return by_unit if kind == "date_trunc" else days("{t}", "timestamp")
    makers = {
        "date_trunc": lambda: date_trunc(dice, has_zone, view_zone, list(UNITS)),
        "date_bin": lambda: date_bin(dice),
        "date": lambda: days(dice.one_of("{t}::date", "date({t})", "CAST({t} AS date)"), time_type),
        "session": lambda: session(dice, corrects),
        "rolling": lambda: rolling(dice),
        "count_window": lambda: Spelling(kind, "@count_window({t}, 3)", 60),
        "global_window": lambda: Spelling(kind, "@global_window({t}, {id} % 4 = 0)", 60),
    }
    return makers[kind]() if kind in makers else aligned(dice, kind, has_zone)
