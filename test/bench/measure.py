"""Timing of drains and batch queries, and the check of one against the other."""

import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any, TypeVar

from data import Events, load, stage
from queries import HASHED, Query
from server import Failure, Server

T = TypeVar("T")

SYNC_TIMEOUT = "5 minutes"


def progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def middle(label: str, seconds: Sequence[float]) -> float:
    progress(f"  {label}: {', '.join(f'{s:.3f}' for s in seconds)} s")
    return median(seconds)


def checksum(query: str) -> str:
    return (
        f"SELECT count(*) || ':' || coalesce(sum(hash_record_extended(x, 0)), 0) FROM ({query}) x;"
    )


def batch_checksum(query: str, work_mem: str = HASHED) -> str:
    # The planner cannot estimate the groups, and would sort where hashing is faster.
    return f"""BEGIN;
        SET LOCAL max_parallel_workers_per_gather = 0;
        SET LOCAL work_mem = '{work_mem}';
        SET LOCAL enable_sort = off;
        {checksum(query)}
        COMMIT"""


def each(function: str, views: Sequence[str], *arguments: str) -> str:
    rest = "".join(f", '{argument}'" for argument in arguments)
    calls = ", ".join(f"windowstream.{function}('{view}'{rest})" for view in views)
    return f"SELECT {calls};"


def sync(views: Sequence[str]) -> str:
    return each("sync", views, SYNC_TIMEOUT)


def finish(views: Sequence[str]) -> str:
    return each("advance_watermark", views, "infinity")


@dataclass
class Drain:
    seconds: float
    load_seconds: float
    stats: dict[str, Any]  # of the first view, with every row read and the last windows open
    worker_memory: int
    open_results: int = 0
    results: int = 0

    @property
    def state_bytes(self) -> int:
        return int(self.stats["state_bytes"] or 0)


class Memo(dict[str, Any]):
    """A dictionary that outlives the program."""

    def __init__(self, path: Path) -> None:
        super().__init__(json.loads(path.read_text()) if path.exists() else {})
        self.path = path

    def __setitem__(self, key: str, value: Any) -> None:
        super().__setitem__(key, value)
        self.path.write_text(json.dumps(self))


@dataclass
class Bench:
    server: Server
    rows: int
    runs: int
    seconds: int
    quick: bool
    flink_rate: Callable[[str], tuple[str, float] | None]

    def __post_init__(self) -> None:
        self.checksums = Memo(self.server.cache / "checksums.json")
        self.baselines = Memo(self.server.cache / "baselines.json")
        self.measured_now: set[str] = set()
        self.drains: dict[tuple[Query, int], Drain] = {}

    def has_baseline(self, key: str) -> bool:
        return key in (self.baselines if self.quick else self.measured_now)

    def set_baseline(self, key: str, seconds: float) -> None:
        self.baselines[key] = seconds
        self.measured_now.add(key)

    def group_by(self, query: Query) -> float:
        """Rows a second of the batch query on one core, from memory."""
        if not self.has_baseline(query.batch):
            main, script = self.server.main, batch_checksum(query.batch, query.work_mem)
            stage(self.server, query.events)
            main.run(f"SELECT pg_prewarm('{query.events.table}')")
            times = [main.seconds(script) for _ in range(self.runs)]
            self.checksums[query.batch] = main.reply[-1][0]
            self.set_baseline(query.batch, middle("GROUP BY", times))
        return query.events.rows / self.baselines[query.batch]

    def while_checksumming(self, query: Query, work: Callable[[], T]) -> T:
        """Does untimed work while the other core finds the right answer, if that is not known."""
        if query.batch in self.checksums:
            return work()
        stage(self.server, query.events)
        self.server.side.send(batch_checksum(query.batch, query.work_mem))
        result = work()
        self.checksums[query.batch] = self.server.side.receive()[-1][0]
        return result

    def check(self, result: str, batch: str, expected: str | None = None) -> int:
        """Fails unless the two queries give the same rows, and returns how many."""
        main = self.server.main
        expected = expected or main.value(batch_checksum(batch))
        found = main.value(checksum(result))
        count, expected_count = (int(text.partition(":")[0]) for text in (found, expected))
        if found != expected:
            examples = main.run(f"""
                WITH r AS ({result}), b AS ({batch})
                (SELECT 'extra ' || x FROM (TABLE r EXCEPT ALL TABLE b) x ORDER BY 1 LIMIT 2)
                UNION ALL
                (SELECT 'missing ' || x FROM (TABLE b EXCEPT ALL TABLE r) x ORDER BY 1 LIMIT 2)""")
            shown = "; ".join(row[0] for row in examples) or "the types differ"
            raise Failure(f"wrong result: {count} rows for {expected_count}: {shown}")
        return count

    def check_complete(self, views: Sequence[str]) -> None:
        for view in views:
            [(quarantined, partial)] = self.server.main.run(f"""
                SELECT (SELECT count(*) FROM {view}_quarantine),
                       (SELECT count(*) FROM {view} WHERE is_partial)""")
            if (quarantined, partial) != ("0", "0"):
                raise Failure(f"{view} has {quarantined} quarantined and {partial} partial rows")

    def check_views(self, query: Query, views: Sequence[str]) -> int:
        """Checks views of generated rows, and returns the number of results in each."""
        self.check_complete(views)
        expected = self.checksums.get(query.batch, "")
        for view in views:
            if self.server.main.value(checksum(query.result(view))) != expected:
                stage(self.server, query.events)
                self.check(query.result(view), query.batch)
                expected = self.server.main.value(checksum(query.result(view)))
        return int(expected.partition(":")[0])

    def new_table(self, events: Events) -> None:
        self.server.reset()
        self.server.main.run(f"CREATE TABLE events ({events.columns})")

    def attach(self, query: Query, count: int = 1, source: str = "table") -> list[str]:
        """Creates views on the table `events`, and waits until they run."""
        views = [f"v{n}" for n in range(count)]
        self.server.main.run("\n".join([*(query.create(v, source) for v in views), sync(views)]))
        return views

    def stats(self, view: str) -> dict[str, Any]:
        return json.loads(
            self.server.main.value(
                f"SELECT to_json(s) FROM windowstream.stats s WHERE view_name = '{view}'::regclass"
            )
        )

    def resume(self, views: Sequence[str], load_seconds: float = 0) -> Drain:
        """Times resume to the end of advance_watermark, and notes the state on the way."""
        main = self.server.main
        if self.stats(views[0])["rows_read"]:
            raise Failure("a paused view has read rows")
        # advance_watermark begins with a sync; doing it apart lets the open state be seen.
        seconds = main.seconds(f"""
            {each("resume", views)}
            {sync(views)}
            SELECT to_json(s) FROM windowstream.stats s WHERE view_name = '{views[0]}'::regclass
            \\gset synced_
            {finish(views)}""")
        stats = json.loads(main.value("SELECT :'synced_to_json'"))
        return Drain(seconds, load_seconds, stats, self.server.worker_memory())

    def load_and_drain(self, query: Query, count: int, runs: int) -> list[Drain]:
        """Loads one table, and then drains `count` of its views at a time."""
        main, script = self.server.main, load(self.server, query.events)
        self.new_table(query.events)
        waiting = self.attach(query, count * runs)
        main.run(each("pause", waiting))
        load_seconds = self.while_checksumming(query, lambda: main.seconds(script))
        drains = []
        for run in range(runs):
            views = waiting[run * count : (run + 1) * count]
            drain = self.resume(views, load_seconds)
            drain.results = self.check_views(query, views)
            still_open = f"{views[0]} WHERE window_end > '{drain.stats['watermark']}'"
            drain.open_results = int(main.value(f"SELECT count(*) FROM {still_open}"))
            drains.append(drain)
        return drains

    def drain(self, query: Query, count: int = 1) -> Drain:
        """The median run of `count` views. Unless quick, each has a table and a queue to itself."""
        if (query, count) not in self.drains:
            loads = [self.runs] if self.quick else [1] * self.runs
            self.drains[query, count] = summarize(
                [drain for runs in loads for drain in self.load_and_drain(query, count, runs)]
            )
        return self.drains[query, count]


def summarize(drains: Sequence[Drain]) -> Drain:
    last = drains[-1]
    last.seconds = middle("drain", [drain.seconds for drain in drains])
    last.load_seconds = median(drain.load_seconds for drain in drains)
    return last
