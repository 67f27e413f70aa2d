"""Nexmark's window queries, from the SQL files in nexmark/."""

from collections.abc import Iterator
from pathlib import Path

from measure import Bench, batch_checksum, each, middle, summarize, sync
from report import Line, compare
from throughput import state

FILES = Path(__file__).resolve().with_name("nexmark")
QUERIES = ("q5", "q7", "q8", "q11", "q12")


def run(bench: Bench, name: str) -> Iterator[Line]:
    """Rates count every event, as Nexmark does, whichever tables the query reads."""
    main, events = bench.server.main, bench.rows // 10
    answer, batch = f"TABLE {name}", f"TABLE {name}_batch"
    drains, times = [], []
    for _ in range(bench.runs):
        bench.server.reset()
        main.run((FILES / "tables.sql").read_text() + (FILES / f"{name}.sql").read_text())
        views = [row[0] for row in main.run("SELECT view_name FROM windowstream.stats ORDER BY 1")]
        main.run(sync(views) + each("pause", views))
        main.run(f"\\set rows {events}\n{(FILES / 'data.sql').read_text()}")
        drain = bench.resume(views)
        # Joining the result tables is part of answering.
        drain.seconds += main.seconds(f"SELECT count(*) FROM {name}") if len(views) > 1 else 0
        drains.append(drain)
        main.run("VACUUM (ANALYZE) person, auction, bid")
        times.append(main.seconds(batch_checksum(batch)))
        bench.check(answer, batch, main.reply[-1][0])
        bench.check_complete(views)
    drain = summarize(drains)
    rate, base = events / drain.seconds, events / middle("batch query", times)
    yield compare(name, rate, "batch query", base, unit="events")
    if len(views) == 1:
        yield state(name, drain)
