"""Workloads of views that follow updates."""

import os
from collections.abc import Iterator
from dataclasses import replace
from statistics import median
from time import monotonic, sleep

import queries
from data import Events, copies, load
from measure import Bench, batch_checksum, each, finish, middle, progress, sync
from report import Line, at_most, compare, verdict
from server import Failure

CORRECTING = f"{queries.NO_LATENESS}, correct_within => '30 days'"
DEVICES = 1000
READINGS = 30 * 24 * 6
HOT_UPDATES = 200
WRITER_PAIRS = 7
DRAINS_PER_LOAD = 5


def on_table(query: queries.Query) -> str:
    return query.batch.replace(query.events.table, "events")


def check(bench: Bench, query: queries.Query, view: str = "v0") -> None:
    bench.check_complete([view])
    bench.check(query.result(f"{view}_live"), on_table(query))


def speedup(name: str, seconds: float, group_by: float, target: float | None) -> Line:
    ratio = group_by / seconds
    line = Line(name, f"{seconds * 1000:.1f} ms", f"GROUP BY: {group_by:.2f} s", f"{ratio:.1f}")
    return (
        line._replace(target=f"≥ {target:g}", verdict=verdict(ratio >= target)) if target else line
    )


def forget_pages(bench: Bench, relations: list[str]) -> None:
    """Empties the server's buffers, and has the kernel drop its copies of the relations' pages."""
    server = bench.server
    paths = [server.main.value(f"SELECT pg_relation_filepath('{name}')") for name in relations]
    server.disconnect()
    server.harness("restart", "fast")
    for path in paths:
        with (server.directory / "data" / path).open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def late_device(bench: Bench) -> Iterator[Line]:
    main, events = bench.server.main, Events(bench.rows)
    aggregates = "count(*) AS n, sum(amount) AS total, max(amount) AS high"
    batch = queries.slices(events, "1 hour", aggregates)
    query = queries.Query(
        events, "tumble(ts, '1 hour')", batch, aggregates, options="correct_within => '31 days'"
    )
    bench.new_table(events)
    main.run(f"""
        INSERT INTO events
        SELECT timestamptz '2024-01-01 00:00+00' + i * interval '10 min', k, (i * 31 + k * 17) % 997
        FROM generate_series(0, {READINGS - 1}) i, generate_series(1, {DEVICES}) k ORDER BY i, k;
        CREATE INDEX by_device ON events (k, ts);
        VACUUM (ANALYZE) events""")
    bench.attach(query)

    def rewrite(device: int) -> str:
        return f"UPDATE events SET amount = amount + 1 WHERE k = {device};"

    def warm(device: int) -> float:
        """From the end of the commit, so that the worker's head start counts."""
        main.run(f"BEGIN; {rewrite(device)}")
        return main.seconds(f"COMMIT; {sync(['v0'])}")

    def cold(sql: str) -> float:
        forget_pages(bench, ["events", "by_device", "v0", "v0_pkey"])
        return main.seconds(sql)

    group_by = batch_checksum(on_table(query))
    times = [warm(1 + run * 97) for run in range(bench.runs)]
    beside = [main.seconds(group_by) for _ in range(bench.runs)]
    yield speedup("late_device", middle("sync", times), middle("GROUP BY", beside), 40)
    times = []
    for run in range(bench.runs):
        main.run(each("pause", ["v0"]) + rewrite(50 + run * 97))
        times.append(cold(each("resume", ["v0"]) + sync(["v0"])))
    beside = [cold(group_by) for _ in range(bench.runs)]
    yield speedup("late_device: cold", middle("sync", times), middle("GROUP BY", beside), None)
    check(bench, query)


def huge_correction(bench: Bench) -> Iterator[Line]:
    """Every row is updated. Meanwhile one row after another fires a window, and is waited for."""
    main, events = bench.server.main, Events(bench.rows, keys=100_000)
    query = queries.tumble(events, options=CORRECTING)
    bench.new_table(events)
    main.run(f"{load(bench.server, events)} CREATE INDEX ON events (ts); VACUUM (ANALYZE) events")
    main.run(each("pause", bench.attach(query)) + "UPDATE events SET amount = amount + 1")
    bench.server.disconnect()
    bench.server.harness("restart", "fast")  # The workers' memory is then the correction's.
    began, waits, memory = monotonic(), [], 0
    main.run(each("resume", ["v0"]))
    while not waits or bench.stats("v0")["corrections_pending"]:
        newest = main.value("SELECT max(ts) FROM events")
        inserted = monotonic()
        main.run(f"INSERT INTO events VALUES (timestamptz '{newest}' + '2 min', 0, 0)")
        fired = f"SELECT coalesce(max(window_start) + '1 min' > '{newest}', false) FROM v0"
        while main.value(fired) == "f":
            memory = max(memory, bench.server.worker_memory())
            sleep(0.02)
        waits.append(monotonic() - inserted)
    seconds = monotonic() - began
    check(bench, query)
    yield Line(
        "huge_correction",
        f"{bench.stats('v0')['corrections']:,} results in {seconds:.1f} s, {memory >> 20} MB",
        f"{len(waits)} firings: the first after {waits[0]:.1f} s, "
        f"then within {max(waits[1:], default=0):.1f} s",
    )


def load_and_update(bench: Bench, events: Events) -> str:
    """After each transaction, 10 seconds of event time, another updates 30% of its rows."""
    return "".join(
        f"""SELECT format('(%s,0)', pg_relation_size('events') / 8192) AS tid \\gset
            {copy}
            UPDATE events SET amount = (amount * 7 + 1) % 9973
            WHERE ctid >= :'tid' AND hashint8(extract(epoch FROM ts)::bigint * 9973 + amount)
                  & 1023 < 307;\n"""
        for copy in copies(bench.server, events, "events", "binary")
    )


def updates(bench: Bench) -> Iterator[Line]:
    main, events = bench.server.main, Events(bench.rows)
    extremes = queries.tumble(events, options=CORRECTING)
    sums = queries.tumble(events, "count(*) AS n, sum(amount) AS total", options=CORRECTING)
    held = replace(sums, options="correct_within => '30 days'")
    cases = [
        ("updates", sums, 1),
        ("updates: min and max", extremes, 0.5),
        ("updates: default lateness", held, None),
    ]
    views = [[f"v{case}_{run}" for run in range(bench.runs)] for case in range(len(cases))]
    bench.new_table(events)
    for (_, query, _), names in zip(cases, views, strict=True):
        main.run("\n".join([*map(query.create, names), sync(names), each("pause", names)]))
    main.run(
        f"{load_and_update(bench, events)} VACUUM (ANALYZE) events; SELECT pg_prewarm('events')"
    )
    for (name, query, target), names in zip(cases, views, strict=True):
        beside = [main.seconds(batch_checksum(on_table(query))) for _ in range(bench.runs)]
        times = [bench.resume([view]).seconds for view in names]
        for view in names:
            check(bench, query, view)
        if not 0.29 < bench.stats(names[0])["updates"] / bench.rows < 0.31:
            raise Failure("the share of updated rows is not 30%")
        rate, group_by = (bench.rows / middle(*m) for m in [("drain", times), ("GROUP BY", beside)])
        yield compare(name, rate, "GROUP BY", group_by, target)


def hot_updates(bench: Bench, rows: int) -> float:
    main, events = bench.server.main, Events(bench.rows)
    aggregates = "count(*) AS n, sum(amount) AS total, avg(amount) AS mean"
    batch = queries.slices(events, "1 day", aggregates)
    query = queries.Query(
        events, "tumble(ts, '1 day')", batch, aggregates, options="correct_within => '30 days'"
    )
    bench.server.reset()
    main.run(f"""
        CREATE TABLE events (id int PRIMARY KEY, ts timestamptz NOT NULL, k int, amount numeric);
        INSERT INTO events
        SELECT i, timestamptz '2024-01-01 00:00+00' + i * interval '50 ms', 1, i % 9973 * 0.01
        FROM generate_series(1, {rows}) i;
        VACUUM (ANALYZE) events""")
    bench.attach(query)
    script = "".join(
        f"UPDATE events SET amount = amount + 1.25 WHERE id = {n * 487}; {sync(['v0'])}\n"
        for n in range(1, HOT_UPDATES + 1)
    )
    seconds = middle(f"{rows:,} rows", [main.seconds(script) for _ in range(bench.runs)])
    check(bench, query)
    return seconds / HOT_UPDATES


def hot_window(bench: Bench) -> Iterator[Line]:
    small, large = (hot_updates(bench, rows) for rows in (100_000, 1_000_000))
    measured, beside = f"1,000,000: {large * 1000:.2f} ms", f"100,000: {small * 1000:.2f} ms"
    yield at_most("hot_window", measured, beside, large / small, 1.5)


def updating_writers(bench: Bench) -> Iterator[Line]:
    """Each UPDATE has a fresh table. The ratio is the median of those of the pairs."""
    main, events = bench.server.main, Events(bench.rows // 10)
    query = queries.tumble(events, options=CORRECTING)

    def update(column: str, attached: bool) -> float:
        bench.new_table(events)
        main.run(f"{load(bench.server, events)} ALTER TABLE events ADD unread int DEFAULT 0")
        if attached:
            main.run(each("pause", bench.attach(query)))
        main.run("VACUUM events; CHECKPOINT")
        return main.seconds(f"UPDATE events SET {column} = {column} + 1")

    for column, target in ("unread", 0.9), ("amount", 0.75):
        pairs = [(update(column, False), update(column, True)) for _ in range(WRITER_PAIRS)]
        progress(f"  bare, with a view: {', '.join(f'{a:.2f} {b:.2f}' for a, b in pairs)} s")
        main.run(each("resume", ["v0"]) + sync(["v0"]) + finish(["v0"]))
        check(bench, query)
        bare = events.rows / median(a for a, _ in pairs)
        name = f"updating_writers: {'unread' if column == 'unread' else 'read'} column"
        yield compare(name, bare * median(a / b for a, b in pairs), "no view", bare, target)


def tumble_correcting(bench: Bench) -> Iterator[Line]:
    """The loads take turns to be first, since the machine drifts by more than the difference."""
    plain = queries.tumble(Events(bench.rows))
    times: dict[queries.Query, list[float]] = {plain: [], replace(plain, options=CORRECTING): []}
    for run in range(bench.runs):
        for query in list(times)[:: -1 if run % 2 else 1]:
            times[query] += [d.seconds for d in bench.load_and_drain(query, 1, DRAINS_PER_LOAD)]
    without, with_option = (bench.rows / middle("drain", seconds) for seconds in times.values())
    yield compare("tumble_correcting", with_option, "tumble", without, 0.9)
