"""What a view should hold, in plain SQL that lists the outputs of each row and then groups them.

It covers what PostgreSQL cannot run as written: sessions, numbered windows, the added columns, and
rows that are left out.
"""

from dataclasses import dataclass

from report import Report


@dataclass(frozen=True)
class Cutoff:
    """The rows from this id on met a view whose windows had closed up to this time."""

    first_id: int
    closed_until: str


class Oracle:
    def __init__(self, report: Report, cutoff: Cutoff | None = None) -> None:
        self.report = report
        self.is_late = "false"
        if cutoff:
            closed_until = f"timestamptz '{cutoff.closed_until}'"
            self.is_late = f"(id >= {cutoff.first_id} AND closes <= {closed_until})"
        self.keys = [f"k{n}" for n in range(len(report.keys))]

    def outputs(self) -> str:
        report, clauses = self.report, self.report.clauses
        items = [f"{clauses.stream['id']} AS id", f"{clauses.time} AS t"]
        items += [f"{report.raises_for or 0} = 3 AS raises"]
        items += [f"{key.sql} AS all_k{n}" for n, key in enumerate(report.keys)]
        items += [f"{each.argument} AS x{n}" for n, each in enumerate(report.aggregates)]
        items += [f"{each.time} AS y{n}" for n, each in enumerate(report.aggregates)]
        return clauses.select(items)

    def placed(self) -> str:
        """Gives each counted output the columns `opens`, `closes` and `number` of its windows."""
        window = self.report.window
        if window.bounds:
            bounds = window.bounds.format(t="t")
            return f"SELECT *, 0 AS number FROM counted, LATERAL ({bounds}) b(opens, closes)"
        group = ", ".join(["set_number", *self.keys])
        if window.kind == "rolling":
            return self.placed_in_rolling(group)
        arrival = f"OVER (PARTITION BY {group} ORDER BY id"
        end, rows = "max(t) OVER w + interval '1 microsecond'", "counted"
        if window.kind == "count_window":
            number = f"(row_number() {arrival}) + 2) / 3"
        elif window.kind == "global_window":
            earlier = "ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING"
            number = f"1 + count(*) FILTER (WHERE id % 4 = 0) {arrival} {earlier})"
        else:
            end = f"max(t) OVER w + interval {window.gap}"
            if window.split:
                group += f", @tumble(t, {window.split})"
                end = f"least({end}, upper(@tumble(t, {window.split})))"
            by_time = f"OVER (PARTITION BY {group} ORDER BY t)"
            rows = f"(SELECT *, t - lag(t) {by_time} > {window.gap} AS leads FROM counted) c"
            number = f"count(*) FILTER (WHERE leads) {by_time}"
        return f"""SELECT *, min(t) OVER w AS opens, {end} AS closes
            FROM (SELECT *, {number} AS number FROM {rows}) n
            WINDOW w AS (PARTITION BY {group}, number)"""

    def placed_in_rolling(self, group: str) -> str:
        """The first and last window that could hold a row say if it is late, existing or not."""
        size, instant = self.report.window.size, "interval '1 microsecond'"
        return f"""WITH grouped AS (SELECT *, dense_rank() OVER (ORDER BY {group}) AS group_number
                                 FROM counted),
                windows AS (SELECT DISTINCT group_number, t
                            FROM grouped, LATERAL (SELECT t + {instant}) own(closes)
                            WHERE NOT {self.is_late})
            SELECT c.*, 0 AS number, at - {size} AS opens, at + {instant} AS closes, is_real
            FROM grouped c,
                LATERAL (SELECT w.t, true FROM windows w WHERE w.group_number = c.group_number
                            AND c.t BETWEEN w.t - {size} AND w.t
                         UNION ALL VALUES (c.t, false), (c.t + {size}, false)) e(at, is_real)"""

    def common(self) -> str:
        report = self.report
        sets = ", ".join(f"({number}, {mask})" for number, mask in enumerate(report.sets))
        keys = "".join(
            f", CASE WHEN mask & {report.bit(n)} = 0 THEN all_{key} END AS {key}"
            for n, key in enumerate(self.keys)
        )
        return f"""WITH outputs AS MATERIALIZED ({self.outputs()}),
            raising AS (SELECT DISTINCT id FROM outputs WHERE raises),
            counted AS (SELECT *{keys} FROM outputs, (VALUES {sets}) s(set_number, mask)
                        WHERE t IS NOT NULL AND id NOT IN (TABLE raising)),
            placed AS ({self.placed()})"""

    def results(self, added_keys: list[str]) -> str:
        """`added_keys` are the names that the view has made up for keys that are not selected."""
        report, window = self.report, self.report.window
        made_up = iter(added_keys)
        items = {name: name for name in ("window_start", "window_end", "window_time")}
        items |= {"window_number": "number"} if window.is_numbered() else {}
        for key, column in zip(report.keys, self.keys):
            items[key.name or next(made_up, "key_missing")] = column
        if report.window_name:
            items[report.window_name] = "period"
        for n, each in enumerate(report.aggregates):
            items[each.name] = (each.plain or each.template).format(f"x{n}", f"y{n}")
        items |= report.bound_items
        items |= {"level": "mask"} if report.shows_grouping else {}
        items |= {"grouping_set": "mask"} if report.form else {}
        exists = "is_real" if window.kind == "rolling" else "true"
        groups = ["window_start, window_end, window_time, number, period, set_number, mask"]
        return f"""{self.common()}
            SELECT {", ".join(f"{sql} AS {name}" for name, sql in items.items())}
            FROM (SELECT *, opens AS window_start, closes AS window_end, {self.period()} AS period,
                         closes - interval '1 microsecond' AS window_time
                  FROM placed WHERE {exists} AND NOT {self.is_late}) p
            GROUP BY {", ".join(groups + self.keys)}
            HAVING {report.having or "true"}""".replace("@", "windowstream.")

    def framed(self) -> str:
        """The ends and aggregates of rolling windows, by PostgreSQL's own window frames."""
        report = self.report
        group = ", ".join(["set_number", *self.keys])
        items = {
            each.name: each.template.format(f"x{n}", f"y{n}")
            for n, each in enumerate(report.aggregates)
            if each.accepts_over()
        }
        return f"""{self.common()}
            SELECT DISTINCT ON ({group}, t) t AS window_time,
                   {", ".join(f"{sql} OVER w AS {name}" for name, sql in items.items())}
            FROM counted WINDOW w AS (PARTITION BY {group} ORDER BY t
                RANGE BETWEEN {report.window.size} PRECEDING AND CURRENT ROW)
            """.replace("@", "windowstream.")

    def period(self) -> str:
        window = self.report.window
        if window.tumbles():
            return window.sql.format(t="t")
        return f"{window.range_type}(opens, closes)" if window.bounds else "0"

    def quarantine(self) -> str:
        """An id and a reason for each entry. The reason `any` leaves that row's entries open."""
        report, clauses = self.report, self.report.clauses
        own = " AND ".join(["true", *clauses.own_conditions])
        matches = " AND ".join(["true", *clauses.matches])
        doubts = " OR ".join(["false", *clauses.doubts])
        has_other_fault = f"e.{report.time_column} IS NULL"
        may_raise = "e.v = 3" if report.raising_condition else "false"
        return f"""{self.common()}
            SELECT id, 'error' FROM raising
            UNION ALL
            SELECT DISTINCT id, 'invalid_time' FROM outputs WHERE t IS NULL
            UNION ALL
            SELECT id, CASE WHEN bool_and({self.is_late}) THEN 'late' ELSE 'partly_late' END
            FROM placed GROUP BY id, t HAVING bool_or({self.is_late})
            UNION ALL
            SELECT id, CASE WHEN {doubts} OR {has_other_fault} OR {may_raise} THEN 'any'
                            ELSE 'no_match' END
            FROM ev e
            WHERE id NOT IN (SELECT id FROM outputs) AND ({may_raise} OR {own} AND NOT ({matches}))
            """.replace("@", "windowstream.")
