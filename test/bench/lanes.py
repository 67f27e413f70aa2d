"""What many watermark_by values cost."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import median

import queries
from data import Events
from impact import check_written, wait_for_trimming
from measure import Bench, middle, sync
from report import Line, at_most, compare

MANY, FEW = 100_000, 1000
OPTIONS = f"{queries.NO_LATENESS}, watermark_by => 'k', idle_timeout => '1 hour'"
COMMITS = 1000
ROWS_PER_COMMIT = 10
ORIGIN = "timestamptz '2024-01-01 00:00+00'"


def small_commits(bench: Bench, values: int) -> tuple[float, float]:
    """Seconds and bytes of WAL for all commits, each with its batch and a read of the view.

    The view has no key, so only the number of values differs. Each commit has rows for the values
    that hold the watermark back, so that the lowest has to be found anew.
    """
    main, events = bench.server.main, Events(bench.rows)
    start = "date_bin('1 minute', ts, 'epoch')"
    query = queries.Query(
        events,
        "tumble(ts, '1 minute')",
        f"SELECT {start}, {start} + '1 minute', 0, {queries.TOTALS} FROM {events.table} GROUP BY 1",
        options=OPTIONS,
        key="one",
    )
    bench.new_table(events)
    main.run("ALTER TABLE events ADD one int DEFAULT 0")
    views = bench.attach(query)
    rows = f"SELECT {ORIGIN} + i * interval '1 ms', i % {values}, i % 9973 FROM generate_series"
    main.run(f"INSERT INTO events {rows}(0, {values - 1}) i; {sync(views)}")
    wait_for_trimming(bench)

    position = main.value("SELECT pg_current_wal_insert_lsn()")
    seconds = main.seconds(f"""
        SET synchronous_commit = off;
        DO $$ BEGIN
            FOR n IN {values}..{values + COMMITS * ROWS_PER_COMMIT - 1} BY {ROWS_PER_COMMIT} LOOP
                INSERT INTO events {rows}(n, n + {ROWS_PER_COMMIT - 1}) i;
                COMMIT;
                PERFORM windowstream.sync('v0');
                PERFORM FROM v0_live;
                PERFORM s FROM windowstream.stats s;
            END LOOP;
        END $$;
        RESET synchronous_commit""")
    wal = int(main.value(f"SELECT pg_current_wal_insert_lsn() - '{position}'"))
    check_written(bench, query, views)
    return seconds, wal


def watermark_by(bench: Bench) -> Iterator[Line]:
    plain = queries.tumble(Events(bench.rows, keys=MANY))
    rate, plain_rate = (
        bench.rows / bench.drain(query).seconds
        for query in (replace(plain, options=OPTIONS), plain)
    )
    yield compare("watermark_by", rate, "tumble_wide", plain_rate, 0.5)

    runs: dict[int, list[tuple[float, float]]] = {FEW: [], MANY: []}
    for _ in range(bench.runs):
        for values, figures in runs.items():
            figures.append(small_commits(bench, values))
    few, many = (middle(f"{n:,} values", [run[0] for run in runs[n]]) for n in runs)
    each = f"{many / COMMITS * 1000:.2f} ms", f"1,000 values: {few / COMMITS * 1000:.2f} ms"
    yield at_most("watermark_by: small commit", *each, many / few, 1.2)
    few, many = (median(run[1] / COMMITS for run in runs[n]) for n in runs)
    each = f"{many:,.0f} B", f"1,000 values: {few:,.0f} B"
    yield at_most("watermark_by: its WAL", *each, many / few, 1.2)
