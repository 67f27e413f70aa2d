"""Workloads whose cost must follow their rows, and not the size of the state."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import queries
from corrections import on_table
from data import Events
from measure import Bench, batch_checksum, each, finish, middle, sync
from report import Line, at_most

START = "timestamptz '2024-01-01 00:00+00'"
UNCLOSED = "watermark_delay => '0', allowed_lateness => '10 years'"
SMALL_BUDGET = ("windowstream.max_state_memory", "1MB")
PERCENTILE = "count(*) AS n, percentile_disc(0.99) WITHIN GROUP (ORDER BY amount) AS p"
COMMITS = 50

# Rows of the windows below are a minute apart, so each has a window or a session of its own.
EVENTS = Events(0)
TUMBLE = queries.tumble(EVENTS, options=UNCLOSED)
SESSION = replace(queries.session(EVENTS), options=UNCLOSED)
KEPT_ROWS = queries.holistic(EVENTS, PERCENTILE)


def minute(number: str) -> str:
    return f"{START} + ({number}) * interval '1 minute'"


def insert(time: str, key: str, count: int) -> str:
    return f"INSERT INTO events SELECT {time}, {key}, i % 9973 FROM generate_series(1, {count}) i;"


def commit_each(values: str, count: int) -> str:
    return f"""DO $$ BEGIN
                   FOR i IN 1..{count} LOOP
                       SET LOCAL synchronous_commit = off;
                       INSERT INTO events {values};
                       COMMIT;
                   END LOOP;
               END $$;"""


def check(bench: Bench, query: queries.Query, views: list[str]) -> None:
    main = bench.server.main
    main.run(finish(views))
    bench.check_complete(views)
    expected = main.value(batch_checksum(on_table(query), query.work_mem))
    for view in views:
        bench.check(query.result(view), on_table(query), expected)


def tenfold(name: str, size: int, measure: Callable[[int], float], target: float) -> Line:
    """Measures at a tenth of the size, and at the size."""
    small, large = measure(size // 10), measure(size)
    measured, beside = f"{size:,}: {large * 1000:.1f} ms", f"{size // 10:,}: {small * 1000:.1f} ms"
    return at_most(name, measured, beside, large / small, target)


def drain(bench: Bench, query: queries.Query, load: Callable[[int], str], size: int) -> float:
    """From resume to the end of sync. Each run has a view of its own."""
    main = bench.server.main
    bench.new_table(EVENTS)
    views = bench.attach(query, bench.runs)
    main.run(each("pause", views) + load(size))
    times = [main.seconds(each("resume", [view]) + sync([view])) for view in views]
    check(bench, query, views)
    return middle(f"{size:,}", times)


def commit(
    bench: Bench,
    query: queries.Query,
    load: Callable[[int], str],
    change: Callable[[int, int], str],
    size: int,
) -> float:
    """The mean time of a small transaction and its sync, after the view has read the load."""
    main = bench.server.main
    bench.new_table(EVENTS)
    views = bench.attach(query)
    main.run(f"{load(size)} {sync(views)} SET synchronous_commit = off")
    times = []
    for run in range(bench.runs):
        numbers = range(run * COMMITS, (run + 1) * COMMITS)
        times.append(main.seconds("\n".join(change(size, n) + sync(views) for n in numbers)))
    main.run("RESET synchronous_commit")
    check(bench, query, views)
    return middle(f"{size:,}", times) / COMMITS


def spilled_commits(bench: Bench) -> Iterator[Line]:
    def some_of(keys: int, number: int) -> str:
        return insert(START, f"1 + abs(hashint4({number} * 100 + i)) % {keys}", 100)

    by_keys = partial(commit, bench, TUMBLE, partial(insert, START, "i"), some_of)
    by_rows = partial(
        commit,
        bench,
        KEPT_ROWS,
        partial(insert, START, "1 + i % 1000"),
        lambda _, number: some_of(1000, number),
    )
    with bench.server.setting(*SMALL_BUDGET):
        yield tenfold("spilled_commits: keys", bench.rows // 10, by_keys, 2)
        yield tenfold("spilled_commits: kept rows", bench.rows // 2, by_rows, 2)


def hot_key(bench: Bench) -> Iterator[Line]:
    def windows(size: int) -> str:
        rows = f"SELECT {minute('i * 100 + j')}, 1, j FROM generate_series(1, 100) j"
        return commit_each(rows, size // 100)

    kept_rows = partial(drain, bench, KEPT_ROWS, partial(insert, START, "1"))
    with bench.server.setting(*SMALL_BUDGET):
        yield tenfold("hot_key: kept rows", bench.rows // 2, kept_rows, 12)
        yield tenfold(
            "hot_key: windows", bench.rows // 20, partial(drain, bench, TUMBLE, windows), 12
        )


def many_windows(bench: Bench) -> Iterator[Line]:
    def newest_and_old(size: int, number: int) -> str:
        old = minute(str(1 + number * 7919 % size))
        return f"INSERT INTO events VALUES ({minute(str(size + 1 + number))}, 1, 0), ({old}, 1, 0);"

    def update(size: int, number: int) -> str:
        return f"UPDATE events SET amount = 0 WHERE ts = {minute(str(1 + number * 7919 % size))};"

    def indexed(size: int) -> str:
        return f"{in_order(size)} CREATE INDEX ON events (ts); ANALYZE events;"

    size, in_order = bench.rows // 200, partial(insert, minute("i"), "1")
    one = f"VALUES ({minute('i')}, 1, i)"
    for name, query in ("tumble", TUMBLE), ("session", SESSION):
        for order, values in ("in order", one), ("late rows", f"{one}, ({minute('i - 5')}, 1, i)"):
            backlog = partial(drain, bench, query, partial(commit_each, values))
            yield tenfold(f"many_windows: {name}, {order}", size, backlog, 12)
        early = replace(query, options=f"{UNCLOSED}, emit_every => '1 ms'")
        small = partial(commit, bench, early, in_order, newest_and_old)
        yield tenfold(f"many_windows: {name}, one commit", size, small, 1.5)
    correcting = replace(TUMBLE, options=f"{UNCLOSED}, correct_within => '20 years'")
    small = partial(commit, bench, correcting, indexed, update)
    yield tenfold("many_windows: one update", size, small, 1.5)


def newest_first(bench: Bench) -> Iterator[Line]:
    def at_random(size: int) -> str:
        return insert(minute(f"abs(hashint4(i)) % {4 * size}"), "1", size)

    orders = ("", partial(insert, minute("-i"), "1")), (", at random", at_random)
    for name, query in ("tumble", TUMBLE), ("session", SESSION):
        for order, load in orders:
            backlog = partial(drain, bench, query, load)
            yield tenfold(f"newest_first: {name}{order}", bench.rows // 40, backlog, 12)
