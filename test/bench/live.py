"""Workloads that read a live view."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median

from corrections import speedup
from measure import Bench, batch_checksum, checksum, middle, progress, sync
from report import Line, at_most
from server import execute

AGGREGATES = "count(*) AS n, sum(amount) AS total, min(amount) AS low, max(amount) AS high"
LIVE = "SELECT k, n, total, low, high FROM v0_live"
GROUPED = f"SELECT k, {AGGREGATES} FROM events GROUP BY k"
SUMS = "SELECT sum(k), sum(n), sum(total), min(low), max(high) FROM ({}) windows"
ROWS_PER_KEY = 10
READS = 2000
REPEATS = 500
VISITORS = 500_000


def open_keys(bench: Bench, keys: int) -> None:
    """Makes a view whose keys all have rows in one open window, and no other."""
    bench.server.reset()
    bench.server.main.run(f"""
        CREATE TABLE events (ts timestamptz NOT NULL, k int NOT NULL, amount int NOT NULL);
        INSERT INTO events
        SELECT timestamptz '2024-01-01 00:00+00' + i * interval '1 ms', i * 7919 % {keys}, i % 9973
        FROM generate_series(1::bigint, {keys * ROWS_PER_KEY}) i;
        CREATE INDEX ON events (k, ts);
        VACUUM (ANALYZE) events;
        SELECT windowstream.create_view('v0', $$
            SELECT k, {AGGREGATES} FROM events GROUP BY k, windowstream.tumble(ts, '1 day') $$);
        {sync(["v0"])}
        ANALYZE v0""")


def alternately(
    bench: Bench, unit: str, scale: float, **timers: Callable[[], float]
) -> list[float]:
    """The median seconds of each timer, which take turns."""
    runs = [[timer() for timer in timers.values()] for _ in range(bench.runs)]
    times = list(zip(*runs, strict=True))
    for label, seconds in zip(timers, times, strict=True):
        progress(f"  {label}: {', '.join(f'{s * scale:.3f}' for s in seconds)} {unit}")
    return [median(seconds) for seconds in times]


def one_key(bench: Bench, keys: int, mode: str) -> list[float]:
    """The seconds that a client waits for a random key: from the live view, and from the rows."""

    def latency(query: str) -> float:
        script = bench.server.directory / "one_key.sql"
        script.write_text(f"\\set k random(0, {keys - 1})\n{query};\n")
        command = ["pgbench", "-n", f"-M{mode}", f"-t{READS}", f"-f{script}"]
        return 1 / float(re.findall(r"tps = ([\d.]+)", execute(command, bench.server.env))[-1])

    for key in (0, keys // 2, keys - 1):
        bench.check(f"{LIVE} WHERE k = {key}", f"{GROUPED} HAVING k = {key}")
    return alternately(
        bench,
        "ms",
        1000,
        live=lambda: latency(f"{LIVE} WHERE k = :k"),
        raw=lambda: latency(f"SELECT {AGGREGATES} FROM events WHERE k = :k"),
    )


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 1 else f"{seconds:.2f} s"


def against(name: str, seconds: float, peer: str, peer_seconds: float, target: float) -> Line:
    beside = f"{peer}: {milliseconds(peer_seconds)}"
    return at_most(name, milliseconds(seconds), beside, seconds / peer_seconds, target)


def live_key(bench: Bench) -> Iterator[Line]:
    keys = bench.rows // 50
    open_keys(bench, keys // 10)
    among_few, _ = one_key(bench, keys // 10, "simple")
    open_keys(bench, keys)
    live, raw = one_key(bench, keys, "simple")
    yield against("live_key", live, "indexed rows", raw, 10)
    yield against("live_key: level", live, "a tenth of the keys", among_few, 1.25)
    live, raw = one_key(bench, keys, "prepared")
    yield against("live_key: prepared", live, "indexed rows", raw, 10)


def live_all(bench: Bench) -> Iterator[Line]:
    """Hashing each row, as other workloads do, costs about as much as computing it here."""
    main = bench.server.main
    open_keys(bench, bench.rows // 50)
    main.run("DROP INDEX events_k_ts_idx; SELECT pg_prewarm('events')")
    bench.check(LIVE, GROUPED)
    for name, reading in (("live_all", "{}"), ("live_all: summed", SUMS)):
        live, grouped = alternately(
            bench,
            "s",
            1,
            live=partial(main.seconds, checksum(reading.format(LIVE))),
            grouped=partial(main.seconds, batch_checksum(reading.format(GROUPED))),
        )
        yield speedup(name, live, grouped, 8)


def live_window(bench: Bench) -> Iterator[Line]:
    """The rows span 30 days less an hour, so the first open window holds them all."""
    main, rows = bench.server.main, bench.rows // 10
    bench.server.reset()
    main.run(f"""
        CREATE TABLE hits (ts timestamptz NOT NULL, visitor uuid NOT NULL);
        INSERT INTO hits
        SELECT timestamptz '2024-01-01 00:00+00' + interval '719 hours' * (i / {rows}.0),
               md5((abs(hashint4(i)::bigint) % {VISITORS})::text)::uuid
        FROM generate_series(1, {rows}) i;
        VACUUM (ANALYZE) hits;
        SELECT windowstream.create_view('v0', $$
            SELECT count(DISTINCT visitor) AS n FROM hits
            GROUP BY windowstream.hop(ts, '1 day', '30 days') $$, time_zone => 'UTC');
        {sync(["v0"])}
        SELECT pg_prewarm('hits')""")

    def window(relation: str, start: str) -> str:
        return f"SELECT n FROM {relation} WHERE window_start = '{start} 00:00+00'"

    def raw(start: str) -> str:
        return f"""SELECT count(DISTINCT visitor) FROM hits WHERE ts >= '{start} 00:00+00'
                   AND ts < timestamptz '{start} 00:00+00' + interval '720 hours'"""

    opened, fired = "2024-01-01", "2023-12-25"
    for start in (opened, fired):
        bench.check(window("v0_live", start), raw(start))
    live = middle("live", [main.seconds(window("v0_live", opened)) for _ in range(bench.runs)])
    batch = middle("raw", [main.seconds(batch_checksum(raw(opened))) for _ in range(bench.runs)])
    yield against("live_window", live, "raw query", batch, 1)

    def repeated(relation: str) -> float:
        return main.seconds(f"{window(relation, fired)};" * REPEATS) / REPEATS

    live, table = alternately(
        bench, "ms", 1000, live=lambda: repeated("v0_live"), table=lambda: repeated("v0")
    )
    beside = f"the table: {milliseconds(table)}"
    yield Line("live_window: fired", milliseconds(live), beside, f"{live / table:.2f}")
