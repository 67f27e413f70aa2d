"""What a view costs writers that commit one row at a time."""

import re
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

import queries
from data import Events
from impact import check_written, empty_table, wait_for_trimming
from measure import Bench, each, progress, sync
from report import Line, at_most, compare
from server import execute

# The machine drifts, so each round has all cases, and the ratio is the median of the rounds'.
ROUNDS = 7

SCRIPT = """
    \\set h random(0, 2147483646)
    \\set ms :h % 1999
    \\set k :h % 1000
    \\set amount :h % 9973
    INSERT INTO events
    VALUES (timestamptz '2024-01-01 00:00+00' + :ms * interval '1 ms', :k, :amount);
    """


class Writing(NamedTuple):
    rate: float
    wal_per_commit: float


def write(bench: Bench, view: str, synchronous_commit: str) -> Writing:
    """Four clients write to a table whose view is absent, paused or running."""
    server, query = bench.server, queries.tumble(Events(bench.rows))
    script = server.directory / "single_row.sql"
    script.write_text(SCRIPT)
    views = empty_table(bench, query, attached=view != "absent")
    if view == "running":
        server.main.run(each("resume", views) + sync(views))
    # New rows then go to new pages, as they do in the table, and no old page's image is logged.
    wait_for_trimming(bench)
    server.main.run("VACUUM windowstream.queue_commits")

    start = server.main.value("SELECT pg_current_wal_insert_lsn()")
    options = ["-n", "-c4", "-j2", "-Mprepared", f"-T{bench.seconds}", f"-f{script}"]
    settings = f"{server.env['PGOPTIONS']} -c synchronous_commit={synchronous_commit}"
    output = execute(["pgbench", *options], server.env | {"PGOPTIONS": settings})
    if view == "running":
        wait_for_trimming(bench)
        server.main.run("VACUUM windowstream.queue_commits")
    wal = server.main.value(
        f"SELECT (pg_current_wal_insert_lsn() - '{start}') / count(*) FROM events"
    )
    if views:
        check_written(bench, query, views)
    return Writing(float(re.findall(r"tps = ([\d.]+)", output)[-1]), float(wal))


def compare_writers(
    bench: Bench, name: str, synchronous_commit: str, targets: dict[str, float]
) -> Iterator[Line]:
    runs: dict[str, list[Writing]] = {view: [] for view in ("absent", *targets)}
    for _ in range(ROUNDS):
        for view, figures in runs.items():
            figures.append(write(bench, view, synchronous_commit))
    for view, figures in runs.items():
        progress(f"  view {view}: {', '.join(f'{run.rate:.0f}' for run in figures)} rows/s")
    bare_rate = median(run.rate for run in runs["absent"])
    for view, target in targets.items():
        ratio = median(a.rate / b.rate for a, b in zip(runs[view], runs["absent"], strict=True))
        yield compare(f"{name}: {view}", bare_rate * ratio, "no view", bare_rate, target)
    bare, wal = (median(run.wal_per_commit for run in runs[v]) for v in ("absent", "running"))
    yield at_most(f"{name}: WAL", f"{wal:.0f} B a commit", f"no view: {bare:.0f} B", wal / bare, 3)


def single_rows(bench: Bench) -> Iterator[Line]:
    return compare_writers(bench, "single_rows", "on", {"paused": 0.9, "running": 0.85})


def single_rows_async(bench: Bench) -> Iterator[Line]:
    return compare_writers(bench, "single_rows_async", "off", {"paused": 0.75, "running": 0.7})
