"""Workloads that measure what writers, readers and an idle server notice."""

import time
from collections.abc import Iterator
from statistics import median, quantiles

import queries
from data import Events, load, numbers, stage
from measure import Bench, each, finish, middle, sync
from report import Line, compare, per_second, verdict
from server import Failure, execute

# The latency workload commits 100 rows every 10 ms. Each commit fires a window.
COMMITS_PER_SECOND = 100
ROWS_PER_COMMIT = 100


def empty_table(bench: Bench, query: queries.Query, attached: bool) -> list[str]:
    """Makes the table `events`, bare or with a paused view, and returns its views."""
    bench.new_table(query.events)
    if not attached:
        return []
    views = bench.attach(query)
    bench.server.main.run(each("pause", views))
    return views


def check_written(bench: Bench, query: queries.Query, views: list[str]) -> None:
    """Checks a view against what the table holds, for rows that were not staged."""
    bench.server.main.run(each("resume", views) + sync(views) + finish(views))
    bench.check_complete(views)
    bench.check(query.result(views[0]), query.batch.replace(query.events.table, "events"))


def wait_for_trimming(bench: Bench) -> None:
    bench.server.main.run("""
        SET statement_timeout = '5 min';
        DO $$ BEGIN
            WHILE EXISTS (SELECT FROM windowstream.queue_commits WHERE stream_id > 0) LOOP
                PERFORM pg_sleep(0.01);
            END LOOP;
        END $$""")


def copy(bench: Bench) -> Iterator[Line]:
    query = queries.tumble(Events(bench.rows))
    script = load(bench.server, query.events, "text")
    times: dict[bool, list[float]] = {False: [], True: []}
    for _ in range(bench.runs):
        for attached, seconds in times.items():
            views = empty_table(bench, query, attached)
            seconds.append(bench.server.main.seconds(script))
    bench.resume(views)
    bench.check_views(query, views)
    rate, bare = middle("with a view", times[True]), middle("bare", times[False])
    yield compare("copy", bench.rows / rate, "no view", bench.rows / bare, 0.8)


def recorded(steps: int, body: str) -> str:
    """SQL that runs a loop on the server, and then returns the instants that it noted."""
    return f"""
        DO $$
        DECLARE
            origin timestamptz := clock_timestamp();
            noted timestamptz[];
        BEGIN
            FOR step IN 1..{steps} LOOP {body} END LOOP;
            CREATE TEMP TABLE instants AS SELECT * FROM unnest(noted) WITH ORDINALITY u (at, n);
        END $$;
        SELECT extract(epoch FROM at) FROM instants ORDER BY n;
        DROP TABLE instants"""


def paced_commits(steps: int, work: str) -> str:
    """Notes the start and the end of each commit. A slow one is caught up on, not skipped."""
    return recorded(
        steps,
        f"""PERFORM pg_sleep_until(origin + step * interval '1 s' / {COMMITS_PER_SECOND});
            {work};
            noted[2 * step - 1] := clock_timestamp();
            COMMIT;
            noted[2 * step] := clock_timestamp();""",
    )


def percentiles(starts: list[float], ends: list[float]) -> tuple[float, float, float]:
    """The median, the 99th percentile and the maximum, in milliseconds."""
    spans = [(end - start) * 1000 for start, end in zip(starts, ends, strict=True)]
    return median(spans), quantiles(spans, n=100, method="inclusive")[-1], max(spans)


def latency_once(bench: Bench) -> tuple[float, ...]:
    main, side = bench.server.main, bench.server.side
    events, steps = Events(bench.rows), bench.seconds * COMMITS_PER_SECOND
    query = queries.Query(
        events,
        "tumble(ts, '1 second')",
        queries.slices(events, "1 second"),
        options="watermark_delay => '0', allowed_lateness => '0'",
    )
    bench.new_table(events)
    views = bench.attach(query)

    def second(number: str) -> str:
        return f"timestamptz '2024-01-01 00:00+00' + ({number}) * interval '1 s'"

    def insert(step: str) -> str:
        rows = numbers(f"({step} * {ROWS_PER_COMMIT})", f"({step} + 1) * {ROWS_PER_COMMIT} - 1")
        return f"INSERT INTO events SELECT {second(step)}, h % 1000, h % 9973 FROM {rows}"

    main.run(f"{insert('0')}; {sync(views)}")
    # The reader sleeps between looks to leave the cores free, which adds up to a millisecond.
    reader = recorded(
        steps,
        f"""WHILE NOT EXISTS (SELECT FROM v0 WHERE window_start = {second("step - 1")}
                                               AND window_end = {second("step")}) LOOP
                PERFORM pg_sleep(0.001);
            END LOOP;
            noted[step] := clock_timestamp();""",
    )
    side.run(f"SET enable_seqscan = off; SET statement_timeout = '{bench.seconds + 30} s'")
    side.send(reader)
    commits = [float(row[0]) for row in main.run(paced_commits(steps, insert("step")))]
    seen = [float(row[0]) for row in side.receive()]
    side.close()
    check_written(bench, query, views)
    rate = (steps - 1) * ROWS_PER_COMMIT / (commits[-2] - commits[0])
    return rate, *percentiles(commits[::2], seen)


def empty_commit(bench: Bench) -> tuple[float, ...]:
    # A commit that has written no WAL at all would not wait for the disk.
    script = paced_commits(COMMITS_PER_SECOND, "PERFORM pg_logical_emit_message(true, '', '')")
    commits = [float(row[0]) for row in bench.server.main.run(script)]
    return percentiles(commits[::2], commits[1::2])


def latency(bench: Bench) -> Iterator[Line]:
    """From the start of COMMIT until another session sees the window that it fired."""
    runs = [(*latency_once(bench), *empty_commit(bench)) for _ in range(bench.runs)]
    rate, p50, p99, worst, empty_p50, empty_p99, _ = map(median, zip(*runs, strict=True))
    if rate < 0.95 * COMMITS_PER_SECOND * ROWS_PER_COMMIT:
        raise Failure(f"the writer reached only {per_second(rate)}")
    yield Line(
        "latency",
        f"p50 {p50:.1f}, p99 {p99:.1f}, max {worst:.1f} ms",
        f"empty commit: p50 {empty_p50:.1f}, p99 {empty_p99:.1f} ms",
        target="p99 < 20 ms",
        verdict=verdict(p99 < 20),
    )


def wal_bytes(bench: Bench, start: str, end: str) -> int:
    """Leaves out the records that PostgreSQL writes by the clock, whether or not it has views."""
    if start == end:
        return 0
    return int(
        bench.server.main.value(f"""
            CREATE EXTENSION IF NOT EXISTS pg_walinspect SCHEMA public;
            CHECKPOINT;
            SELECT coalesce(sum(record_length), 0) FROM pg_get_wal_records_info('{start}', '{end}')
            WHERE record_type <> 'RUNNING_XACTS'""")
    )


def idle(bench: Bench) -> Iterator[Line]:
    """One long watch, since a median of short ones would hide a periodic write."""
    server, query = bench.server, queries.tumble(Events(100_000))
    stage(server, query.events)
    bench.new_table(query.events)
    views = bench.attach(query, 100)
    server.main.run(f"INSERT INTO events TABLE {query.events.table}; {sync(views)}")
    # Autovacuum is left nothing to do: the queue is trimmed first, and a session that ends
    # reports its writes now, and not during the watch.
    wait_for_trimming(bench)
    server.disconnect()
    execute(["vacuumdb", "--all", "--analyze"], server.env)
    execute(["vacuumdb", "--all"], server.env)  # for the rows that ANALYZE replaced
    server.main.run("CHECKPOINT")
    position, seconds = "SELECT pg_current_wal_insert_lsn()", bench.runs * bench.seconds
    start, used = server.main.value(position), server.cpu_seconds()
    time.sleep(seconds)
    share = (server.cpu_seconds() - used) / seconds
    written = wal_bytes(bench, start, server.main.value(position))
    server.main.run(finish(views))
    bench.check_views(query, views)
    yield Line("idle: WAL", f"{written:,} B in {seconds} s", "", "", "0", verdict(written == 0))
    yield Line("idle: CPU", f"{share:.2%} of a core", "", "", "< 1%", verdict(share < 0.01))
