"""Makes a history that fails as small as it can be, while it still fails in the same way."""

from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass, replace

from query import Query
from steps import Step

REQUIRED_OPTIONS = (
    "watermark_delay",
    "allowed_lateness",
    "max_future",
    "idle_timeout",
    "correct_within",
)
OPTIONAL_FIELDS = (
    "rows",
    "hurried",
    "indexed",
    "primary_key",
    "partition_bounds",
    "slow_paths",
    "settings",
)

History = list[Step]


def shrink(history: History, fails: Callable[[History], bool], attempts: int = 400) -> History:
    size = None
    while size != len(repr(history)):
        size = len(repr(history))
        for place in reversed(range(len(history))):
            skipped = 0
            while place < len(history) and attempts > 0:
                candidates = list(simpler(history, place))[skipped:]
                if not candidates:
                    break
                attempts -= 1
                if not fails(candidates[0]):
                    skipped += 1
                    continue
                lost_step, history = len(candidates[0]) < len(history), candidates[0]
                if lost_step:
                    break
    return history


def simpler(history: History, place: int) -> Iterator[History]:
    before, after = history[:place], history[place + 1 :]
    if place > 0:
        yield before + after
    for step in simpler_steps(history[place]):
        yield [*before, step, *after]


def simpler_steps(step: Step) -> Iterator[Step]:
    for each in fields(step):
        value = getattr(step, each.name)
        if each.name in OPTIONAL_FIELDS and value:
            yield replace(step, **{each.name: type(value)()})
        if each.name == "rows" and len(value) > 1:
            for length in sorted({(len(value) + 3) // 4, 1}, reverse=True):
                for start in range(0, len(value), length):
                    yield replace(step, rows=value[:start] + value[start + length :])
        if each.name == "rows":
            for place, statement in enumerate(value):
                for shorter in simpler_steps(statement) if is_dataclass(statement) else []:
                    if shorter.rows:
                        yield replace(step, rows=[*value[:place], shorter, *value[place + 1 :]])
        if each.name == "options":
            for name in [name for name in value if name not in REQUIRED_OPTIONS]:
                yield replace(step, options=without(value, name))
        if each.name == "query" and value:
            for query in simpler_queries(value):
                yield replace(step, query=query)


def simpler_queries(query: Query) -> Iterator[Query]:
    for clause in ("where", "having", "wrap"):
        if getattr(query, clause):
            yield replace(query, **{clause: None})
    for name in query.aggregates:
        if name not in ("id_sum", "ids"):
            yield replace(query, aggregates=without(query.aggregates, name))


def without(mapping: dict, name: str) -> dict:
    return {key: value for key, value in mapping.items() if key != name}
