"""Workloads in which the rows are there before the view."""

from collections.abc import Iterator
from itertools import pairwise

import queries
from data import Events, load
from measure import Bench, each, finish, middle, sync
from queries import Query
from report import Line, compare

PARTITIONS = 10
ROWS_PER_SECOND = 10_000


def fill(bench: Bench, events: Events, then: str = "") -> None:
    """Leaves the table in memory and with its hint bits, as the GROUP BY finds its own."""
    bench.server.main.run(f"""
        {load(bench.server, events)} {then}
        VACUUM (ANALYZE) events;
        SELECT pg_prewarm(oid) FROM pg_class
        WHERE relnamespace = 'work'::regnamespace AND relkind IN ('r', 'i');
        CHECKPOINT""")


def make_partitions(bench: Bench, events: Events) -> None:
    seconds = events.rows / ROWS_PER_SECOND / PARTITIONS
    cuts = [
        f"timestamptz '2024-01-01 00:00+00' + interval '{n * seconds} s'"
        for n in range(1, PARTITIONS)
    ]
    bench.server.reset()
    bench.server.main.run(f"CREATE TABLE events ({events.columns}) PARTITION BY RANGE (ts)")
    for n, (low, high) in enumerate(pairwise(["MINVALUE", *cuts, "MAXVALUE"])):
        bench.server.main.run(
            f"CREATE TABLE events_{n} PARTITION OF events FOR VALUES FROM ({low}) TO ({high})"
        )


def time_backfill(bench: Bench, query: Query) -> float:
    main = bench.server.main
    seconds = main.seconds(query.create("v0") + sync(["v0"]) + finish(["v0"]))
    bench.check_views(query, ["v0"])
    main.run(each("drop_view", ["v0"]))
    return seconds


def against_one_process(bench: Bench, name: str, query: Query) -> Line:
    """The two kinds of run alternate, so that a change in the machine's speed affects both."""
    parallel, alone = [], []
    for _ in range(bench.runs):
        parallel.append(time_backfill(bench, query))
        with bench.server.setting("max_parallel_maintenance_workers", "0"):
            alone.append(time_backfill(bench, query))
    rate, rate_alone = bench.rows / middle(name, parallel), bench.rows / middle("alone", alone)
    return compare(name, rate, "no parallel workers", rate_alone, 1.5)


def backfill(bench: Bench) -> Iterator[Line]:
    query = queries.tumble(Events(bench.rows))
    group_by = bench.group_by(query)
    bench.new_table(query.events)
    fill(bench, query.events)
    # The GROUP BY has one core.
    with bench.server.setting("max_parallel_maintenance_workers", "0"):
        times = [time_backfill(bench, query) for _ in range(bench.runs)]
    yield compare("backfill", bench.rows / middle("backfill", times), "GROUP BY", group_by, 0.5)


def backfill_indexed(bench: Bench) -> Iterator[Line]:
    query = queries.tumble(Events(bench.rows))
    bench.new_table(query.events)
    bench.while_checksumming(
        query, lambda: fill(bench, query.events, "CREATE INDEX ON events (ts);")
    )
    yield against_one_process(bench, "backfill_indexed", query)


def backfill_partitioned(bench: Bench) -> Iterator[Line]:
    query = queries.tumble(Events(bench.rows))
    make_partitions(bench, query.events)
    bench.while_checksumming(query, lambda: fill(bench, query.events))
    yield against_one_process(bench, "backfill_partitioned", query)
