"""Times and lengths are microseconds. An infinite time is a float."""

import functools
import math
from datetime import UTC, datetime, timedelta

Time = int | float

MINUTE = 60_000_000
GRAIN = MINUTE // 4  # The time of every row is within a microsecond of a multiple of this.
NEVER = -math.inf
END = math.inf
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def possible_times(first: int, last: int) -> set[int]:
    """These two, and every time between them that a row can have."""
    marks = range(first - first % GRAIN, last + GRAIN, GRAIN)
    times = (mark + nudge for mark in marks for nudge in (-1, 0, 1))
    return {first, last, *(time for time in times if first < time < last)}


def time_text(time: Time) -> str:
    if math.isinf(time):
        return "infinity" if time > 0 else "-infinity"
    return (EPOCH + timedelta(microseconds=time)).replace(tzinfo=None).isoformat(" ")


def time_sql(time: Time | None) -> str:
    return "NULL" if time is None else f"'{time_text(time)}'"


def length_sql(length: int | None) -> str:
    return "NULL" if length is None else f"'{length / MINUTE:.10g} min'"


@functools.cache
def parse_time(text: str | None) -> Time:
    """Reads a timestamptz as JSON shows it. A watermark that is null has never moved."""
    if text is None or text.endswith("infinity"):
        return END if text == "infinity" else NEVER
    return (datetime.fromisoformat(text) - EPOCH) // timedelta(microseconds=1)
