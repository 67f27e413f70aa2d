"""Makes the history of a seed whose table is updated, and whose view corrects."""

import re
from dataclasses import replace

import correction_steps as c
import expressions as e
import steps
from generate import ORIGINS, ROLLING_SHARE, Generator
from query import Query
from times import END, MINUTE
from windows import Kind, Session

# A view takes rows back from its state only if all of its aggregates can.
REVERSIBLE = [a for a in e.AGGREGATES if not re.search("DISTINCT|picky|increase|weighted", a.sql)]


class CorrectionGenerator(Generator):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.has_fixed_clock = self.is_wild = False
        self.origin = self.now = self.choice(ORIGINS)
        self.is_partitioned = self.chance(0.35)
        self.is_bulky = self.chance(0.08)
        self.query = self.first_query()
        if not self.is_bulky and self.chance(0.6):
            aggregates = {f"a{n}0": self.choice(REVERSIBLE) for n in range(self.randint(0, 3))}
            self.query = replace(self.query, aggregates={"id_sum": e.ID_SUM} | aggregates)

    def kind(self) -> Kind:
        if self.chance(ROLLING_SHARE):
            return self.rolling()
        if self.chance(0.7):
            return self.aligned(self.minutes(2, 5, 5, 7, 10))
        gap = self.maybe(0.35, e.ROW_GAPS) or e.fixed_gap(self.minutes(2, 4, 8))
        return Session(gap, self.minutes(10, 30))

    def options(self) -> dict:
        options = super().options()
        options.pop("backfill", None)
        if self.chance(0.1):
            options["source"] = "logical"
        return options | {"correct_within": self.within()}

    def within(self) -> int:
        return self.minutes(0, 10, 10, 25, 25, 60, 100000)

    def create(self) -> steps.Step:
        create = c.Create(**vars(super().create()))
        bounds = tuple(self.origin + n * MINUTE for n in (0, 13, 30, 60, 120))
        create.partition_bounds = bounds if self.is_partitioned else ()
        create.paused = create.paused and self.can_watch_backfill(create)
        return create

    def some_ids(self) -> tuple[int, ...]:
        rows = self.choice([self.rows[-6:], self.rows[-20:], self.rows])
        return tuple(row["id"] for row in self.choices(rows, k=self.choice([1, 1, 1, 3, 10])))

    def new_values(self) -> e.Row:
        other = self.new_row(self.choice([self.past_time, self.event_time])())
        self.rows.pop()
        names = self.choice(
            [["v"], ["v"], ["w"], ["k"], ["g"], ["ts"], ["device"], ["ts", "k", "v"]]
        )
        return {name: other[name] for name in names}

    def statement(self) -> c.Statement:
        draw = self.random()
        if draw < 0.35 or not self.rows:
            statement = c.Statement(self.some_rows(1, 2, 3, 6))
        elif draw < 0.45:
            statement = c.Statement([self.new_row(self.past_time())])
        elif draw < 0.75:
            statement = c.Statement(ids=self.some_ids(), values=self.new_values())
        elif draw < 0.9:
            statement = c.Statement(ids=self.some_ids())
        else:
            statement = c.Statement([self.choice(self.rows) | self.new_values()], is_upsert=True)
        statement.rolls_back = self.chance(0.1)
        return statement

    def write(self) -> steps.Step:
        statements = [self.statement() for _ in range(self.choice([1, 1, 2, 4]))]
        return c.Write(statements, hurried=self.chance(0.4))

    def remove(self) -> steps.Step:
        if not self.is_partitioned or self.chance(0.1):
            return c.Remove("TRUNCATE")
        return c.Remove(self.choice(["TRUNCATE", "DROP", "DETACH", "DETACH"]), self.randrange(3))

    def attach(self) -> steps.Step:
        rows = [self.new_row(self.past_time() + self.minutes(0, 15)) for _ in range(4)]
        return c.Attach(self.randrange(3), rows)

    def advance_watermark(self) -> steps.Step:
        return c.AdvanceWatermark(super().advance_watermark().time)

    def set_option(self) -> steps.Step:
        name = self.choice(["correct_within"] * 2 + ["watermark_delay", "allowed_lateness"])
        return c.SetOption(name, self.within() if name == "correct_within" else self.length(name))

    def create_child(self) -> steps.Step:
        parent = self.choice(["main", *self.children])
        keys = [e.column(name) for name in self.children.get(parent, self.query).key_names()]
        sessions = Session(e.fixed_gap(self.minutes(3, 6, 11) + MINUTE // 2), self.minutes(30, 60))
        kind = sessions if self.chance(0.25) else self.aligned(self.minutes(10, 15))
        kind = self.rolling() if self.chance(ROLLING_SHARE) else kind
        name = f"child{len(self.children) + 1}"
        aggregates = {"id_sum": e.CHILD_ID_SUM, "n": e.COUNT}
        keys = tuple(keys[: self.randint(0, len(keys))])
        self.children[name] = Query(kind, keys, aggregates, stream=parent)
        return c.CreateChild(name, self.children[name], self.partitioning(kind))

    def replace_view(self) -> steps.Step:
        step = super().replace_view()
        return c.ReplaceView(step.query, step.name)

    def during_backfill(self) -> list[steps.Step]:
        chosen = self.choices([c.BackfillStep, self.write], k=self.randint(5, 14))
        return [*(make() for make in chosen), steps.Resume()]

    def history(self) -> list[steps.Step]:
        history = [self.create()]
        if history[0].paused:
            history += self.during_backfill()
        has_children = self.chance(0.35)
        if has_children:
            history.append(self.create_child())
        weights = {
            self.write: 20,
            self.remove: 2 if self.is_partitioned else 0.3,
            self.attach: 3 * self.is_partitioned,
            c.Purge: 0.7,
            self.advance_watermark: 1.5,
            self.set_option: 1.2,
            c.SwitchOffAndOn: 0.4,
            self.limit_memory: 2 * self.is_bulky,
            self.create_child: has_children,
            self.flush: 1,
            self.replace_view: 1,
            steps.Pause: 1.5,
        }
        history += self.draw_steps(weights, most=36, longest_pause=10)
        if self.chance(0.5):
            history += [c.AdvanceWatermark(END), self.write(), c.Reconcile()]
        if self.chance(0.3):
            self.add_restarts(history)
        return history
