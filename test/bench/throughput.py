"""Workloads that time how fast a backlog is consumed."""

from collections.abc import Iterator
from dataclasses import replace

import queries
from data import SHOPS, TRANSACTIONS, Events, make_shops
from measure import Bench, Drain, each, middle, summarize
from queries import Query
from report import Line, at_most, compare, per_second, verdict
from server import Failure

WIDE = 100_000


def plain(bench: Bench, keys: int = 1000) -> Query:
    return queries.tumble(Events(bench.rows, keys))


def state(name: str, drain: Drain) -> Line:
    reserved = drain.stats.get("state_reserved_bytes") or 0
    return Line(f"{name}: state", f"{drain.state_bytes:,} B", f"reserved: {reserved:,} B")


def state_per_slice(name: str, drain: Drain) -> Line:
    """For a tumble without lateness, whose open results are its keys and slices."""
    size = drain.state_bytes / drain.open_results
    line = state(name, drain)
    return line._replace(
        measured=f"{line.measured}, {size:.1f} B a key and slice",
        target="≤ 64 B",
        verdict=verdict(size <= 64) if size else "no figure",
    )


def headline(bench: Bench, name: str, query: Query, target: float) -> Iterator[Line]:
    by_minute = queries.tumble(query.events)
    group_by = bench.group_by(by_minute)
    drain = bench.drain(query)
    rate = bench.rows / drain.seconds
    yield compare(name, rate, "GROUP BY minute", group_by)
    yield state_per_slice(name, drain) if query == by_minute else state(name, drain)
    if flink := bench.flink_rate(name):
        yield compare(name, rate, *flink, target)
    else:
        yield Line(name, per_second(rate), "Flink: not run", "", f"≥ {target:g}")


def tumble(bench: Bench) -> Iterator[Line]:
    return headline(bench, "tumble", plain(bench), 8)


def tumble_wide(bench: Bench) -> Iterator[Line]:
    return headline(bench, "tumble_wide", plain(bench, WIDE), 3.5)


def partitioned(bench: Bench) -> Iterator[Line]:
    """tumble_wide, with a partition of the result for every five windows."""
    query = plain(bench, WIDE)
    base = bench.drain(query)
    drain = bench.drain(replace(query, options=f"{query.options}, partition_every => '5 minutes'"))
    rate = bench.rows / drain.seconds
    yield compare("partitioned", rate, "tumble_wide", bench.rows / base.seconds, 0.9)


def hop(bench: Bench) -> Iterator[Line]:
    return headline(bench, "hop", queries.hop(Events(bench.rows), 30), 12)


def cumulate(bench: Bench) -> Iterator[Line]:
    return headline(bench, "cumulate", queries.cumulate(Events(bench.rows)), 10)


def session(bench: Bench) -> Iterator[Line]:
    return headline(bench, "session", queries.session(Events(bench.rows, WIDE)), 15)


def against_group_by(bench: Bench, name: str, query: Query, target: float) -> Iterator[Line]:
    group_by = bench.group_by(query)
    drain = bench.drain(query)
    yield compare(name, query.events.rows / drain.seconds, "GROUP BY", group_by, target)
    yield state(name, drain)


def text_numeric(bench: Bench) -> Iterator[Line]:
    aggregates = "sum(amount) AS total, avg(amount) AS mean"
    query = queries.tumble(Events(bench.rows, kind="text"), aggregates, "WHERE status = 'paid'")
    return against_group_by(bench, "text_numeric", query, 2)


def distinct(bench: Bench) -> Iterator[Line]:
    query = queries.holistic(Events(bench.rows), "count(DISTINCT amount) AS n")
    return against_group_by(bench, "distinct", query, 1)


def percentile(bench: Bench) -> Iterator[Line]:
    aggregate = "percentile_cont(0.99) WITHIN GROUP (ORDER BY amount) AS p99"
    return against_group_by(bench, "percentile", queries.holistic(Events(bench.rows), aggregate), 1)


def hll(bench: Bench) -> Iterator[Line]:
    if not bench.server.main.run("SELECT 1 FROM pg_available_extensions WHERE name = 'hll'"):
        yield Line("hll", "the hll extension is not installed", verdict="skipped")
        return
    bench.server.main.run("CREATE EXTENSION IF NOT EXISTS hll SCHEMA public")
    aggregate = "hll_cardinality(hll_add_agg(hll_hash_integer(amount))) AS estimate"
    yield from against_group_by(bench, "hll", queries.holistic(Events(bench.rows), aggregate), 1)


def lookup(bench: Bench) -> Iterator[Line]:
    """A fifth of the rows, in transactions of 1,000."""
    rows = bench.rows // 5
    query = queries.lookup(Events(rows, SHOPS, transactions=rows // 1000))
    make_shops(bench.server)
    return against_group_by(bench, "lookup", query, 1.5)


def revisions(bench: Bench) -> Iterator[Line]:
    base = bench.drain(plain(bench))
    drain = bench.drain(queries.tumble(Events(bench.rows, kind="revising"), options=""))
    yield compare("revisions", bench.rows / drain.seconds, "tumble", bench.rows / base.seconds, 0.7)
    yield state("revisions", drain)


def hop_300(bench: Bench) -> Iterator[Line]:
    short, long = (bench.drain(queries.hop(Events(bench.rows), count)) for count in (30, 300))
    rate, base = long.results / long.seconds, short.results / short.seconds
    yield compare("hop_300", rate, "30 slices", base, 0.7, "results")
    yield state("hop_300", long)


def rolling(bench: Bench) -> Iterator[Line]:
    """The state of ten minutes outgrows the default budget, so that runs with more memory too."""
    events = Events(bench.rows)
    short, long = (queries.rolling(events, minutes) for minutes in (1, 10))
    totals = f"SELECT * FROM ({queries.rolling_totals(events, 1)}) w WHERE {queries.RARELY}"
    over = bench.group_by(replace(short, batch=totals, work_mem=queries.SPILLED))
    drain = bench.drain(short)
    rate = bench.rows / drain.seconds
    yield compare("rolling", rate, "OVER", over, 2)
    yield state("rolling", drain)
    spilled = bench.drain(long)
    yield compare("rolling: 10 minutes, spilled", bench.rows / spilled.seconds, "1 minute", rate)
    del bench.drains[long, 1]
    with bench.server.setting("windowstream.max_state_memory", "1GB"):
        drain = bench.drain(long)
    yield compare("rolling: 10 minutes", bench.rows / drain.seconds, "1 minute", rate, 0.7)
    yield state("rolling: 10 minutes", drain)


def growth(name: str, small: Drain, large: Drain, sizes: tuple[int, int]) -> Line:
    measured, beside = (
        f"{sizes[1]:,}: {large.seconds:.3f} s",
        f"{sizes[0]:,}: {small.seconds:.3f} s",
    )
    return at_most(name, measured, beside, large.seconds / small.seconds, 12)


def scale_rows(bench: Bench) -> Iterator[Line]:
    sizes = bench.rows // 10, bench.rows
    small, large = (bench.drain(queries.tumble(Events(rows))) for rows in sizes)
    yield growth("scale_rows", small, large, sizes)
    before, after = (drain.state_bytes / drain.open_results for drain in (small, large))
    if before:
        measured = f"{after:.1f} B a key and slice"
        yield at_most("scale_rows: state", measured, f"{before:.1f} B", after / before, 1.2)
    yield Line(
        "scale_rows: workers",
        f"{large.worker_memory / 2**20:.0f} MB private",
        f"{small.worker_memory / 2**20:.0f} MB",
    )


def scale_keys(bench: Bench) -> Iterator[Line]:
    for sizes in (1000, 10_000), (10_000, WIDE):
        small, large = (bench.drain(plain(bench, keys)) for keys in sizes)
        yield growth("scale_keys", small, large, sizes)
    yield state_per_slice("scale_keys, 10,000", small)


def many_views(bench: Bench, count: int) -> Iterator[Line]:
    """Rates count a row once for each view, so the ratio is the gain over one view at a time."""
    one, many = bench.drain(plain(bench)), bench.drain(plain(bench), count)
    name, rows = f"views_{count}", bench.rows
    yield compare(name, count * rows / many.seconds, "1 view", rows / one.seconds, unit="view-rows")
    yield compare(f"{name}: writer", rows / many.load_seconds, "1 view", rows / one.load_seconds)


def decode(bench: Bench, end: str) -> float:
    """Times pgoutput over the slot's WAL up to `end`, and leaves the slot where it is."""
    main = bench.server.main
    seconds = main.seconds(f"""
        SELECT count(*) FROM pg_logical_slot_peek_binary_changes(
            'bare', '{end}', NULL, 'proto_version', '1', 'publication_names', 'bare',
            'binary', 'true')""")
    if int(main.reply[0][0]) < bench.rows:
        raise Failure("pgoutput skipped rows")
    return seconds


def logical(bench: Bench) -> Iterator[Line]:
    """Each run has its own view and slot, and all read the same WAL."""
    main, query = bench.server.main, plain(bench)
    bench.new_table(query.events)
    views = bench.attach(query, bench.runs, "logical")
    main.run(f"""
        {each("pause", views)}
        DROP PUBLICATION IF EXISTS bare;
        CREATE PUBLICATION bare FOR TABLE events WITH (publish = 'insert');
        SELECT pg_create_logical_replication_slot('bare', 'pgoutput', temporary => true)""")
    # COPY writes different WAL, so these are real INSERTs.
    script = "".join(f"INSERT INTO events {query.events.select(n)};\n" for n in range(TRANSACTIONS))
    bench.while_checksumming(query, lambda: main.run(script))
    end = main.value("SELECT pg_current_wal_lsn()")
    key, times, drains = f"pgoutput {query.events.table}", [], []
    for view in views:
        if not bench.has_baseline(key):
            times.append(decode(bench, end))
        drains.append(bench.resume([view]))
        bench.check_views(query, [view])
        main.run(each("drop_view", [view]))
    main.run("SELECT pg_drop_replication_slot('bare'); DROP PUBLICATION bare")
    if times:
        bench.set_baseline(key, middle("pgoutput", times))
    rate, bare = bench.rows / summarize(drains).seconds, bench.rows / bench.baselines[key]
    yield compare("logical", rate, "bare pgoutput", bare, 0.8)
