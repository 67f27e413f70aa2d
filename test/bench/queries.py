"""The views under test, each with a batch query that gives the same answer."""

from dataclasses import dataclass, replace

from data import Events

NO_LATENESS = "watermark_delay => '2 seconds', allowed_lateness => '0'"

TOTALS = "count(*) AS n, sum(amount) AS total, min(amount) AS low, max(amount) AS high"
COMBINED = "sum(n)::bigint AS n, sum(total)::bigint AS total, min(low) AS low, max(high) AS high"
RARELY = "total % 1000 = 0"

# The work_mem that makes a batch query fastest: all that a hash table needs, but so little for
# sorts and for large states that they stay in the processor's cache.
HASHED = "2GB"
SPILLED = "4MB"


@dataclass(frozen=True)
class Query:
    events: Events
    window: str
    batch: str  # gives window_start, window_end, the key and the aggregates
    aggregates: str = TOTALS
    where: str = ""
    options: str = NO_LATENESS
    work_mem: str = HASHED
    key: str = "k"
    join: str = ""
    having: str = ""

    def create(self, name: str, source: str = "table") -> str:
        options = [self.options, "" if source == "table" else f"source => '{source}'"]
        select = f"""SELECT {self.key}, {self.aggregates} FROM events {self.join} {self.where}
                     GROUP BY {self.key}, windowstream.{self.window} {self.having}"""
        arguments = ", ".join([f"'{name}'", f"$${select}$$", *filter(None, options)])
        return f"SELECT windowstream.create_view({arguments});"

    def result(self, name: str) -> str:
        aliases = [word.split()[0].rstrip(",") for word in self.aggregates.split(" AS ")[1:]]
        return f"SELECT window_start, window_end, {self.key}, {', '.join(aliases)} FROM {name}"


def slices(events: Events, size: str, aggregates: str = TOTALS, where: str = "") -> str:
    start = f"date_bin('{size}', ts, 'epoch')"
    return f"""SELECT {start} AS slice, {start} + '{size}' AS slice_end, k, {aggregates}
               FROM {events.table} {where} GROUP BY {start}, k"""


def tumble(
    events: Events, aggregates: str = TOTALS, where: str = "", options: str = NO_LATENESS
) -> Query:
    batch = slices(events, "1 minute", aggregates, where)
    return Query(events, "tumble(ts, '1 minute')", batch, aggregates, where, options)


def holistic(events: Events, aggregate: str) -> Query:
    """A tumble of an aggregate whose state grows with its input."""
    return replace(tumble(events, aggregate), work_mem=SPILLED)


def lookup(events: Events) -> Query:
    start, join = "date_bin('1 minute', ts, 'epoch')", "JOIN shops ON shops.id = k"
    batch = f"""SELECT {start} AS slice, {start} + '1 minute' AS slice_end, region, {TOTALS}
                FROM {events.table} {join} GROUP BY {start}, region"""
    return Query(events, "tumble(ts, '1 minute')", batch, key="region", join=join)


def hop(events: Events, count: int) -> Query:
    size = f"{count * 10} seconds"
    batch = f"""
        SELECT slice - back, slice - back + '{size}' AS window_end, k, {COMBINED}
        FROM ({slices(events, "10 seconds")}) s,
             (SELECT j * interval '10 seconds' AS back FROM generate_series(0, {count - 1}) j
              OFFSET 0) steps
        GROUP BY slice - back, k"""
    return Query(events, f"hop(ts, '10 seconds', '{size}')", batch)


def cumulate(events: Events) -> Query:
    batch = f"""
        SELECT window_start, window_end, k, {COMBINED}
        FROM ({slices(events, "10 seconds")}) s,
             date_bin('10 minutes', slice, 'epoch') window_start,
             generate_series(slice_end, window_start + '10 minutes', '10 seconds') window_end
        GROUP BY window_start, window_end, k"""
    return Query(events, "cumulate(ts, '10 seconds', '10 minutes')", batch)


def session(events: Events) -> Query:
    batch = f"""
        SELECT min(ts) AS window_start, max(ts) + '30 seconds' AS window_end, k, {TOTALS}
        FROM (SELECT *, count(*) FILTER (WHERE opens) OVER (PARTITION BY k ORDER BY ts) AS number
              FROM (SELECT *, ts - lag(ts) OVER (PARTITION BY k ORDER BY ts) > '30 seconds' AS opens
                    FROM {events.table}) marked) numbered
        GROUP BY k, number"""
    return Query(events, "session(ts, '30 seconds')", batch, work_mem=SPILLED)


def rolling_frame(minutes: int) -> str:
    return f"PARTITION BY k ORDER BY ts RANGE '{minutes} minutes' PRECEDING"


def rolling_totals(events: Events, minutes: int) -> str:
    """The count and sum alone: PostgreSQL would read a whole frame for each `min` and `max`."""
    return f"""SELECT ts, k, count(*) OVER frame AS n, sum(amount) OVER frame AS total
               FROM {events.table} WINDOW frame AS ({rolling_frame(minutes)})"""


def rolling(events: Events, minutes: int) -> Query:
    """HAVING passes one window in 1,000. The batch query finds the extremes of only those."""
    size = f"interval '{minutes} minutes'"
    batch = f"""
        WITH passed AS (SELECT DISTINCT * FROM ({rolling_totals(events, minutes)}) w WHERE {RARELY})
        SELECT p.ts - {size} AS window_start, p.ts + '1 us' AS window_end, k, n, total,
               min(amount) AS low, max(amount) AS high
        FROM passed p JOIN {events.table} e USING (k) WHERE e.ts BETWEEN p.ts - {size} AND p.ts
        GROUP BY p.ts, k, n, total"""
    having = f"HAVING {RARELY.replace('total', 'sum(amount)')}"
    return Query(events, f"rolling(ts, {size})", batch, having=having)
