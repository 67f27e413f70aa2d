"""Makes the history of a seed: a table, a view over it, and the steps that follow."""

import random
from dataclasses import replace

import expressions as e
import steps
from query import Query, Top
from times import END, GRAIN, MINUTE, NEVER, parse_time
from windows import Aligned, Bounded, Count, Global, Kind, Rolling, Session

# Streams that cross 1970, cross 2000, and lie in our time.
ORIGINS = [parse_time(f"{year}-12-31T23:30+00:00") for year in (1969, 1999, 2024)]
FIXED_CLOCK_ORIGIN = parse_time("2100-01-01T00:00+00:00")
FAR_FUTURE = parse_time("2200-01-01T00:00+00:00")

ROLLING_SHARE = 0.2
PARTITIONED_SHARE = 0.2

RESTARTS = [("immediate",), ("fast",), ("immediate", "fast")]

# In minutes. Retention also removes quarantine entries, by the clock, so it outlasts any test.
LENGTHS = {
    "watermark_delay": [0, 0, 1, 3, 10],
    "allowed_lateness": [0, 0, 2, 5, 20],
    "retention": [15, 20, 40],
    "emit_every_event_time": [3, 10],
    "state_ttl": [2, 8, 20],
    "keep_within": [1, 4],
    "partition_every": [3, 10, 10, 20, 1440],
}


class Generator(random.Random):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.has_fixed_clock = self.chance(0.15)
        self.origin = FIXED_CLOCK_ORIGIN if self.has_fixed_clock else self.choice(ORIGINS)
        self.now = self.origin  # The event time of a row that is on time.
        self.disorder = self.choice([0, 5, 15, 15, 40])
        self.has_primary_key = self.chance(0.3)
        self.rows: list[e.Row] = []
        self.children: dict[str, Query] = {}
        self.columns_made = 0
        self.devices = 20 if seed % 2 else 1  # Many watermark_by values are saved in pieces.
        self.is_bulky = self.chance(0.04)
        # Rows that reach far back make open sessions grow over closed ones.
        self.is_wild = self.chance(0.2)
        self.query = self.first_query()
        self.bursts_left = self.choice([0, 1, 2, 2, 3])
        self.burst_times: list[int] = []

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def maybe(self, probability: float, choices: list):
        return self.choice(choices) if self.chance(probability) else None

    def minutes(self, *choices: int) -> int:
        return self.choice(choices) * MINUTE

    def length(self, option: str) -> int:
        return self.minutes(*LENGTHS[option])

    def past_time(self) -> int:
        return self.randint(self.origin // MINUTE - 10, self.now // MINUTE) * MINUTE

    # Queries

    def aligned(self, step: int) -> Aligned:
        name = self.choice(["tumble", "hop", "cumulate"])
        size = step if name == "tumble" else step * self.choice([1, 2, 3, 3, 5])
        size += self.minutes(0, 0, 1) if name == "hop" else 0
        spelling = self.maybe(
            0.6 * (name == "tumble"), ["date_trunc", "date_bin", "lower", "upper"]
        )
        if spelling == "date_trunc":
            step = self.minutes(1, 1, 60)
            return Aligned(name, step, step, 0, spelling)
        return Aligned(name, step, size, self.minutes(0, 0, 0, 1, -2), spelling)

    def rolling(self) -> Rolling:
        return Rolling(self.minutes(1, 2, 5, 5, 10, 10, 20))

    def kind(self) -> Kind:
        if self.is_wild:
            gap = self.maybe(0.4, e.ROW_GAPS) or e.fixed_gap(self.minutes(4, 8))
            return Session(gap, self.maybe(0.15, [30 * MINUTE]))
        if self.chance(ROLLING_SHARE):
            return self.rolling()
        draw = self.random()
        if draw < 0.52:
            return self.aligned(self.minutes(2, 5, 5, 7, 10))
        if draw < 0.88:
            gap = self.maybe(0.35, e.ROW_GAPS) or e.fixed_gap(self.minutes(2, 4, 8))
            return Session(gap, self.maybe(0.3, [10 * MINUTE, 30 * MINUTE]))
        if draw < 0.95:
            every = self.randint(1, 4)
            return Count(every + self.choice([0, 0, 1, 4]), every)
        return Global(self.choice(e.CLOSE_WHENS))

    def with_aggregate(self, query: Query) -> Query:
        """A column's name is never used again, once the query has lost it."""
        self.columns_made += 1
        choices = e.AGGREGATES + [e.WEIGHT] * 10 * bool(query.join)
        added = self.choice(choices + e.OUTPUT_AGGREGATES * 8 * bool(query.fan_out))
        return replace(query, aggregates=query.aggregates | {f"a{self.columns_made}": added})

    def first_query(self) -> Query:
        kind = self.kind()
        join = self.maybe(0.2, ["JOIN", "JOIN", "LEFT JOIN"])
        keys = self.sample(e.KEYS + [e.REGION] * (join == "JOIN"), self.choice([0, 0, 1, 1, 1, 2]))
        keys = keys[: self.choice([0, 0, 1])] if self.is_wild else keys
        aggregates = {"id_sum": e.ID_SUM}
        lists_ids = self.chance(0.4 if isinstance(kind, Rolling) else 0.75)
        aggregates |= {"ids": e.IDS} if lists_ids else {}
        aggregates |= {"bulk": self.choice(e.BULKY)} if self.is_bulky else {}
        top = None
        if isinstance(kind, Aligned) and keys and self.chance(0.3):
            by_first_key = len(keys) > 1 and self.chance(0.5)
            top = Top(self.choice(e.ORDERINGS), self.randint(1, 2), self.chance(0.5), by_first_key)
        where, having = self.maybe(0.35, e.FILTERS), self.maybe(0.2, e.HAVINGS)
        query = self.reshaped(Query(kind, tuple(keys), aggregates, where, having, join, top))
        for _ in range(self.randint(0, 2)):
            query = self.with_aggregate(query)
        return query

    def reshaped(self, query: Query) -> Query:
        """The model gives the outputs of a row different keys only where they are late together."""
        query = replace(query, wrap=self.maybe(0.25, ["subquery", "WITH"]))
        if not query.is_numbered():
            query = replace(query, fan_out=self.maybe(0.2, e.FAN_OUTS))
        if not isinstance(query.kind, Bounded):
            return query
        if query.fan_out and self.chance(0.5):
            query = replace(query, keys=(*query.keys, e.OUTPUT_KEY))
        return replace(query, rolls_up=bool(query.keys) and not query.top and self.chance(0.25))

    def changed_query(self) -> Query:
        query = self.query
        for _ in range(self.randint(1, 2)):
            change = self.choice(["where", "where", "having", "add", "drop", "swap", "swap"])
            aggregates = dict(query.aggregates)
            names = [name for name in aggregates if name.startswith("a")]
            if change == "where":
                query = replace(query, where=self.maybe(0.7, e.FILTERS))
            elif change == "having":
                query = replace(query, having=self.maybe(0.5, e.HAVINGS))
            elif change == "add" or not names:
                query = self.with_aggregate(query)
            else:
                aggregates[name := self.choice(names)] = self.choice(e.AGGREGATES)
                if change == "drop":
                    del aggregates[name]
                query = replace(query, aggregates=aggregates)
        return query

    # Rows

    def event_time(self) -> int | float | None:
        self.now += self.minutes(0, 0, 1, 1, 1, 2, 3, 9)
        if self.chance(0.03):
            return self.choice([None, None, NEVER, END])
        if self.chance(0.08 if self.has_fixed_clock else 0.01):
            return self.now + self.minutes(6, 20) if self.has_fixed_clock else FAR_FUTURE
        lag = int(self.random() ** 2 * self.disorder) * MINUTE
        return self.now - lag + (self.maybe(0.3 if self.rolls() else 0.05, [-1, 1]) or 0)

    def rolls(self) -> bool:
        return isinstance(self.query.kind, Rolling)

    def row(self) -> e.Row:
        if self.rows and not self.has_primary_key and self.chance(0.08):
            return self.choice(self.rows[-10:])
        return self.new_row(self.event_time())

    def new_row(self, time: float | None) -> e.Row:
        row = {
            "id": (len(self.rows) + 1) * 10000 + self.randrange(10000),
            "ts": time,
            "k": self.choice(["a", "a", "a", "A", "b", None]),
            "g": self.choice([0, 0, 0, 1, 1, 2, 2, 3, 4, None]),
            "v": self.choice([*range(10), None]),
            "w": self.choice([*range(6), None]),
            "device": self.choice([1, 1, 2 + len(self.rows) % self.devices, None]),
        }
        self.rows.append(row)
        return row

    def some_rows(self, *counts: int) -> list[e.Row]:
        if self.rolls() and not self.is_bulky:
            is_busy = self.burst_times and self.now - self.burst_times[-1] < self.query.kind.size
            if is_busy and self.chance(0.85):
                return self.stragglers()
            if self.bursts_left and self.chance(0.4):
                return self.burst()
        return [self.row() for _ in range(self.choice(counts))]

    def busy_rows(self, marks: list[int]) -> list[e.Row]:
        """Rows of one key, each within a microsecond of a mark."""
        rows = [self.new_row(mark + self.choice([-1, 0, 1])) for mark in marks]
        for row in rows:
            row.update(k="a", g=0)
        return rows

    def burst(self) -> list[e.Row]:
        """A rolling window with rows at many times is combined from a cache."""
        self.bursts_left -= 1
        count = self.choice([15, 20, 30, 30, 30, 30, 120])
        length = min(self.query.kind.size * self.choice([1, 2]), count * GRAIN)
        first = self.now - self.choice([0, length])
        self.now = first + length
        self.burst_times = sorted(self.choices(range(first, self.now, GRAIN), k=count))
        rows = self.busy_rows(self.burst_times)
        return rows if self.chance(0.7) else self.sample(rows, count)

    def stragglers(self) -> list[e.Row]:
        """One row changes what the cache holds, and one gets a window that reads it."""
        self.now += self.minutes(0, 0, 1, 1, 2)
        behind = self.choice([self.choice(self.burst_times[-8:]), self.now - self.minutes(1, 3)])
        return self.busy_rows([behind, self.now])

    def rows_reaching_back(self) -> list[e.Row]:
        """They start after a quiet spell, and go back in strides that a session can bridge."""
        self.now = time = self.now + self.minutes(0, 5, 9)
        rows = []
        for _ in range(self.randint(3, 10)):
            rows.append(self.new_row(time))
            time -= self.minutes(1, 2, 3, 4, 4)
        return rows

    # Steps

    def max_future(self) -> int | None:
        if self.has_fixed_clock:
            return self.maybe(0.9, [5 * MINUTE, 15 * MINUTE, 600 * MINUTE])
        return self.maybe(0.9, [60 * MINUTE])

    def can_retain(self) -> bool:
        return not self.query.is_numbered() and not self.has_fixed_clock

    def partitioning(self, kind: Kind) -> dict:
        is_partitioned = isinstance(kind, Bounded) and self.chance(PARTITIONED_SHARE)
        return {"partition_every": self.length("partition_every")} if is_partitioned else {}

    def options(self) -> dict:
        options = {name: self.length(name) for name in ("watermark_delay", "allowed_lateness")}
        options["max_future"] = self.max_future()
        options |= self.partitioning(self.query.kind)
        for name, probability in {
            "retention": (0.5 if "partition_every" in options else 0.2) * self.can_retain(),
            "emit_every_event_time": 0.1,
            "keep_within": 0.06,
            # A key that comes back may use the number of a window that HAVING rejected.
            "state_ttl": 0.6 * (self.query.is_numbered() and not self.query.having),
        }.items():
            if self.chance(probability):
                options[name] = self.length(name)
        if self.chance(0.25) and not self.query.top and not self.rolls():
            options["emit_every_rows"] = self.choice([1, 1, 3])
        if self.chance(0.3 if self.rolls() else 0.08):
            options["emit_every"] = "1 ms"
        if self.has_fixed_clock and self.chance(0.7):
            options["idle_timeout"] = self.minutes(5, 12)
        if self.chance(0.2):
            options["watermark_by"] = "device"
            options.setdefault("idle_timeout", 100000 * MINUTE)
        if self.chance(0.15):
            options["backfill"] = False
        # The commit times in the WAL are those of the real clock.
        if self.chance(0.12) and not self.has_fixed_clock:
            options["source"] = "logical"
        return options

    def create(self) -> steps.Create:
        rows = self.some_rows(0, 0, 5, 12, 30)
        create = steps.Create(self.query, self.options(), rows, self.has_primary_key)
        create.indexed = self.chance(0.5)
        create.hurried = self.chance(0.5)
        # The model does not know in what order a backfill reads partitions.
        if self.chance(0.2) and not (rows and self.query.is_numbered()):
            create.partition_bounds = tuple(self.origin + n * MINUTE for n in (0, 13, 30, 90))
        create.slow_paths = self.chance(0.2)
        if self.chance(0.6) and rows:
            create.settings["windowstream.backfill_step_rows"] = self.choice(["1", "4"])
            create.paused = self.can_watch_backfill(create) and self.chance(0.7)
        if self.is_bulky:
            create.settings["windowstream.max_state_memory"] = "1MB"
        if self.has_fixed_clock:
            create.clock = self.now + self.minutes(0, 20, 60, 600)
        return create

    def can_watch_backfill(self, create: steps.Create) -> bool:
        """With retention a backfill looks ahead, to pass over windows, and the model does not."""
        has_steps = (create.indexed or create.partition_bounds) and not self.query.is_numbered()
        return bool(has_steps) and not {"backfill", "source", "retention"} & create.options.keys()

    def insert_into_past(self) -> steps.Step:
        return steps.Insert([self.new_row(self.past_time()) for _ in range(self.randint(1, 4))])

    def during_backfill(self) -> list[steps.Step]:
        weights = {
            steps.BackfillStep: 8,
            self.insert_into_past: 4,
            self.insert: 1,
            self.replace_view: 2,
            self.set_option: 0.5,
            self.reconcile: 1,
        }
        chosen = self.choices(list(weights), list(weights.values()), k=self.randint(5, 14))
        return [*(make() for make in chosen), steps.Resume()]

    def insert(self) -> steps.Step:
        if self.is_wild and self.chance(0.4):
            rows = self.rows_reaching_back()
        else:
            rows = self.some_rows(1, 1, 2, 3, 5, 8)
        return steps.Insert(rows, hurried=self.chance(0.4))

    def advance_watermark(self) -> steps.Step:
        return steps.AdvanceWatermark(self.now + self.minutes(-5, -1, 0, 2, 10))

    def wait(self) -> steps.Step:
        length = self.minutes(2, 3, 4, 7, 15)
        self.now += self.choice([0, length])
        return steps.Wait(length)

    def set_option(self) -> steps.Step:
        name = self.choice(
            ["watermark_delay", "allowed_lateness"] * 2
            + ["max_future", "emit_every_rows", "emit_every_event_time"]
            + ["retention"] * self.can_retain()
        )
        if name == "max_future":
            return steps.SetOption(name, self.max_future())
        if name == "emit_every_rows":
            return steps.SetOption(name, self.randint(1, 3))
        turns_off = name in ("retention", "emit_every_event_time") and self.chance(0.3)
        return steps.SetOption(name, None if turns_off else self.length(name))

    def edit_place(self) -> steps.Step:
        return steps.EditPlace(self.choice([0, 3, 3, 4]), self.randrange(100))

    def limit_memory(self) -> steps.Step:
        return steps.LimitMemory(self.choice(["1MB", "256MB"]))

    def create_child(self) -> steps.Step:
        parent = self.choice(["main", *self.children])
        keys = [e.column(name) for name in self.children.get(parent, self.query).key_names()]
        if self.chance(0.1):
            # With all of the parent's keys, each key's rows arrive in the order of their times.
            kind = Count(2, 2)
        else:
            keys = keys[: self.randint(0, len(keys))]
            # The half minute keeps a session from closing just where a later row would touch it.
            sessions = Session(e.fixed_gap(self.minutes(3, 6, 11) + MINUTE // 2))
            kind = sessions if self.chance(0.35) else self.aligned(self.minutes(10, 15))
            kind = self.rolling() if self.chance(ROLLING_SHARE) else kind
        name = f"child{len(self.children) + 1}"
        aggregates = {"id_sum": e.CHILD_ID_SUM, "n": e.COUNT}
        self.children[name] = Query(kind, tuple(keys), aggregates, stream=parent)
        options = self.partitioning(kind) | ({"backfill": False} if self.chance(0.15) else {})
        return steps.CreateChild(name, self.children[name], options)

    def any_view(self) -> str:
        return self.choice(["main", "main", *self.children])

    def flush(self) -> steps.Step:
        return steps.Flush(self.any_view())

    def replace_view(self) -> steps.Step:
        if self.chance(0.4):
            return steps.ReplaceView(name=self.any_view())
        self.query = self.changed_query()
        return steps.ReplaceView(self.query)

    def span(self) -> tuple:
        since, until = sorted([self.past_time(), self.past_time()])
        return self.choice(
            [(NEVER, END), (NEVER, END), (since, until), (since, END), (NEVER, until)]
        )

    def verify(self) -> steps.Step:
        return steps.Verify(*self.span(), self.any_view())

    def reconcile(self) -> steps.Step:
        return steps.Reconcile(*self.span(), self.any_view(), force=self.chance(0.2))

    def history(self) -> list[steps.Step]:
        history: list[steps.Step] = [self.create()]
        if history[0].paused:
            history += self.during_backfill()
        elif self.chance(0.3):
            self.now += (self.disorder + 1) * MINUTE  # These rows can come during the backfill.
            history.append(self.insert())
        has_children = self.chance(0.3)
        if has_children and self.chance(0.5):
            history.append(self.create_child())
        weights = {
            self.insert: 12,
            self.advance_watermark: 1,
            self.wait: 5 * self.has_fixed_clock,
            self.set_option: 2,
            self.edit_place: 1.5 * bool(self.query.join),
            self.limit_memory: 2 * self.is_bulky,
            self.create_child: has_children,
            self.flush: 3 if self.rolls() else 1,
            self.replace_view: 2.5,
            self.verify: 1,
            self.reconcile: 2,
            steps.Pause: 1.2,
        }
        history += self.draw_steps(weights, most=24, longest_pause=6)
        if self.chance(0.6):
            history += [steps.AdvanceWatermark(END), self.insert(), steps.Reconcile()]

        # A restart unsets the fixed clock.
        if self.chance(0.3) and not self.has_fixed_clock:
            self.add_restarts(history)
        if self.chance(0.3):
            history += [steps.Reset(), self.insert(), self.insert(), self.verify()]
        return history

    def draw_steps(self, weights: dict, most: int, longest_pause: int) -> list[steps.Step]:
        drawn = []
        steps_paused = 0
        for make in self.choices(list(weights), list(weights.values()), k=self.randint(10, most)):
            drawn.append(make())
            is_pause = make is steps.Pause
            steps_paused = self.randint(3, longest_pause) if is_pause else steps_paused - 1
            if steps_paused == 0:
                drawn.append(steps.Resume())
        return [*drawn, steps.Resume()]

    def add_restarts(self, history: list[steps.Step]) -> None:
        """Few sequences of modes are used, so that many histories can share their restarts."""
        modes = self.choice(RESTARTS)
        places = sorted(self.choices([1, 1, *range(1, len(history))], k=len(modes)))
        for place, mode in reversed(list(zip(places, modes))):
            history.insert(place, steps.Restart(mode))
