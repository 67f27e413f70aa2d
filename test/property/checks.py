"""Compares what the server shows with the model."""

import json
from collections import Counter, defaultdict
from itertools import product
from random import Random
from typing import TYPE_CHECKING

from cascade import Child
from model import Account, Shown, TimeView, View
from query import Query
from repair import Differences
from times import NEVER, parse_time, time_text
from windows import Aligned, Bounded, Rolling, Session, Window

if TYPE_CHECKING:
    from player import Player

KEY_CONDITIONS = [
    "l.{0} = p.{0}",
    "l.{0} IS NOT DISTINCT FROM p.{0}",
    "(l.{0} = p.{0} OR l.{0} IS NULL)",
    "l.{0} >= p.{0}",
]
KEY_CONDITION_SHARE = 0.8
BOUND_CONDITION_SHARE = 0.5


class Mismatch(Exception):
    """The text up to the first colon names the check. `query` shows what the server has."""

    def __init__(self, message: str, query: str | None = None) -> None:
        super().__init__(message)
        self.query = query


def describe(window: Window) -> str:
    number = f" number {window.number}" if window.number else ""
    return f"[{time_text(window.start)}, {time_text(window.end)}) {list(window.key)}{number}"


def compare(title: str, query: str, actual: dict, expected: dict) -> None:
    if actual != expected:
        lines = [
            f"{describe(window)}\n    is        {actual.get(window)}"
            f"\n    should be {expected.get(window)}"
            for window in sorted(actual | expected, key=describe)
            if actual.get(window) != expected.get(window)
        ]
        raise Mismatch(f"{title}:\n" + "\n".join(lines[:5]), query)


def window_of(query: Query, row: dict, keys: dict) -> Window:
    return Window(
        parse_time(row["window_start"]),
        parse_time(row["window_end"]),
        tuple(keys[name] for name in query.key_names()),
        row.get("window_number"),
    )


def by_window(query: Query, relation: str, rows: list[dict] | None) -> dict[Window, Shown]:
    shown = {}
    for row in rows or []:
        window = window_of(query, row, row)
        if window in shown:
            raise Mismatch(f"repeated window: {describe(window)}", f"TABLE {relation}")
        values = {name: row[name] for name in query.aggregates}
        shown[window] = Shown(values, row["is_partial"], row.get("is_final", False))
    return shown


def check_condition(player: "Player", view: View | Child) -> None:
    """A condition with the values of a few rows must give what filtering afterwards does."""
    chance = Random(f"{player.seed} {view.name} {len(player.played)}")
    keys = view.query.key_names()
    terms = [
        chance.choice(KEY_CONDITIONS).format(key)
        for key in keys
        if chance.random() < KEY_CONDITION_SHARE
    ]
    if not terms or chance.random() < BOUND_CONDITION_SHARE:
        bound = chance.choice(["window_start", "window_end", "window_time"])
        terms.append(f"l.{bound} {chance.choice(['=', '=', '<', '<=', '>', '>='])} p.{bound}")
    rows = f"SELECT array_agg(l::text ORDER BY l::text) FROM {{}} l WHERE {' AND '.join(terms)}"
    query = (
        f"WITH whole AS MATERIALIZED (TABLE {view.name}_live) SELECT * FROM"
        " (SELECT * FROM whole ORDER BY is_final, md5(whole::text) LIMIT 2) p,"
        f" LATERAL ({rows.format(view.name + '_live')}) narrowed (rows),"
        f" LATERAL ({rows.format('whole')}) filtered (rows)"
        " WHERE narrowed.rows IS DISTINCT FROM filtered.rows"
    )
    if player.read(query):
        raise Mismatch(f"condition on the live view: {' AND '.join(terms)}", query)


class Observation:
    """A view's three relations and its progress, under one snapshot."""

    def __init__(self, player: "Player", view: View | Child) -> None:
        name = view.name
        live, table, entries, closed_until = json.loads(
            player.read(
                f"SELECT jsonb_build_array((SELECT jsonb_agg(t) FROM {name}_live t),"
                f" (SELECT jsonb_agg(t) FROM {name} t),"
                " (SELECT jsonb_agg(jsonb_build_array(source_row->'id', reason,"
                f" reconciled_at IS NOT NULL)) FROM {name}_quarantine), closed_until('{name}'))"
            )
        )
        self.live = by_window(view.query, f"{name}_live", live)
        if self.live:
            check_condition(player, view)
        self.table = by_window(view.query, name, table)
        self.closed_until = parse_time(closed_until)
        self.entries: dict[int, list[tuple[str, bool]]] = defaultdict(list)
        for row_id, reason, is_stamped in entries or []:
            self.entries[row_id].append((reason, is_stamped))

    def unstamped(self, row_id: int) -> int:
        return sum(not is_stamped for _, is_stamped in self.entries.get(row_id, []))


def check_view(player: "Player", view: View | Child) -> None:
    seen = Observation(player, view)
    if isinstance(view, TimeView):
        view.note_unwritten(seen.live)
    names = view.query.aggregates
    expected = {
        window: shown._replace(values={name: shown.values.get(name) for name in names})
        for window, shown in view.live().items()
        if window in seen.live or not may_be_absent(view, window)
    }
    role = "child" if isinstance(view, Child) else "view"
    compare(f"live {role}", f"TABLE {view.name}_live", seen.live, expected)
    check_table(player, view, seen.table, expected)
    check_quarantine(view, seen)

    # While only the clock moves the watermark, closed_until follows in steps.
    if view.query.is_numbered() or player.has_fixed_clock:
        return
    if seen.closed_until != view.watermark.closed_until:
        raise Mismatch(
            f"closed_until of {role}: should be {time_text(view.watermark.closed_until)}",
            f"SELECT closed_until('{view.name}')",
        )


def may_be_absent(view: View | Child, window: Window) -> bool:
    """Retention may have run since the last sync."""
    if not isinstance(view, TimeView) or view.retention_horizon() == view.removed_until:
        return False
    return view.is_removed(window, view.retention_horizon())


def check_table(player: "Player", view: View | Child, table: dict, live: dict) -> None:
    """Fired windows must be in the result table. Early results must be there when promised."""
    had_rows = player.partial_rows[view.name]
    player.partial_rows[view.name] = {window for window in table if table[window].is_partial}
    is_replaced = player.just_replaced == view.name
    if is_replaced and view is player.view:
        player.unwritten = {w: live[w] for w in live if w not in had_rows}
    expected = {
        window: shown._replace(is_final=False)
        for window, shown in live.items()
        if shown.is_final
        or not shown.is_partial
        or player.just_flushed == view.name
        or (is_replaced and window in had_rows)
        or (window in table and not may_lag(player, view, window))
        or (
            view is player.view
            and player.writes_every_row
            and player.unwritten.get(window) != shown
        )
    }
    actual = {
        window: shown
        for window, shown in table.items()
        if window in expected or not (shown.is_partial and may_lag(player, view, window))
    }
    compare("result table", f"TABLE {view.name}", actual, expected)

    # Only a paused view is sure to have written nothing since.
    if (
        is_replaced
        and player.paused
        and isinstance(view.query.kind, Bounded)
        and not view.query.top
    ):
        for window in player.partial_rows[view.name] - had_rows:
            raise Mismatch(f"early result added: {describe(window)}", f"TABLE {view.name}")


def may_lag(player: "Player", view: View | Child, window: Window) -> bool:
    """Whether the table may have a partial row for the window that is not up to date."""
    is_current = view.name in (player.just_flushed, player.just_replaced)
    if is_current or (player.writes_every_row and view is player.view):
        return False
    is_early = view.name in player.may_have_partial_rows
    if view.query.is_numbered():
        return is_early
    watermark = view.watermark.closed_until if isinstance(view, Child) else view.watermark.at
    return window.end > watermark and (is_early or isinstance(view.query.kind, Session))


def quarantine_query(name: str) -> str:
    return f"SELECT source_row, reason, reconciled_at FROM {name}_quarantine"


def check_quarantine(view: View | Child, seen: Observation) -> None:
    accounts = defaultdict(list)
    for account in [] if isinstance(view, Child) else view.accounts:
        accounts[account.row["id"]].append(account)
    for row_id in accounts.keys() | seen.entries.keys():
        entries = seen.entries.get(row_id, [])
        if fault := quarantine_fault(accounts[row_id], entries, seen.unstamped(row_id)):
            raise Mismatch(
                f"quarantine, {fault}: row {row_id} has (reason, stamped) {entries}",
                quarantine_query(view.name),
            )
        note_entries(accounts[row_id], [reason for reason, is_stamped in entries if not is_stamped])


def note_entries(copies: list[Account], unstamped: list[str]) -> None:
    """Tells the model which of the allowed outcomes came about, since later repairs go by it."""
    for copy in copies:
        copy.waiting = set()
    for reason in unstamped:
        min(
            copies,
            key=lambda copy: (
                reason in copy.waiting,
                not copy.missing and not copy.stamp_unspecified,
                bool(copy.waiting),
                reason not in copy.reasons,
            ),
        ).waiting.add(reason)
    for copy in copies:
        if copy.stamp_unspecified and (copy.missing or not copy.waiting):
            copy.missing, copy.stamp_unspecified = copy.missing if copy.waiting else set(), False


def quarantine_fault(copies: list[Account], entries: list, unstamped: int) -> str | None:
    """Judges the entries of the rows that have one id."""
    if unstamped < sum(bool(copy.missing) and not copy.stamp_unspecified for copy in copies):
        return "neither counted nor quarantined"

    # A row that was partly late and raises now may have an entry for each.
    doubted = [copy for copy in copies if copy.missing or copy.stamp_unspecified]
    if unstamped > sum(1 + copy.rejudged for copy in doubted):
        return "quarantined though counted, or twice"

    reasons = Counter(reason for reason, _ in entries)
    allowed = [sorted(copy.reasons) for copy in copies if copy.reasons]
    if not any(Counter(choice) <= reasons for choice in product(*allowed)):
        return "no entry for " + ", and ".join(" or ".join(each) for each in allowed)
    if len(entries) > len(allowed) and not any(copy.rejudged for copy in copies):
        return "an entry too many"
    return None


def check_accounting(player: "Player", owed: list[Account]) -> None:
    """All that holds where the manual allows several outcomes. It needs every row to show."""
    view = player.view
    kind, query = view.query.kind, view.query
    hides_rows = query.having or query.top or view.options.get("keep_within")
    overlaps = isinstance(kind, Rolling) or (isinstance(kind, Aligned) and kind.name != "tumble")
    if hides_rows or overlaps or "ids" not in query.aggregates or view.retention_horizon() != NEVER:
        return
    seen = Observation(player, view)
    counted = Counter(row_id for shown in seen.live.values() for row_id in shown.values["ids"])
    copies = Counter(account.row["id"] for account in view.accounts)
    needed = Counter(account.row["id"] for account in owed)
    for row_id in copies:
        total = counted[row_id] + seen.unstamped(row_id)
        if total < needed[row_id] or counted[row_id] > copies[row_id]:
            fault = "is lost, or counted twice"
        elif copies[row_id] == needed[row_id] and counted[row_id] and total > copies[row_id]:
            fault = "is both counted and quarantined"
        else:
            continue
        raise Mismatch(
            f"accounting: row {row_id} {fault}", f"TABLE main_live; {quarantine_query('main')}"
        )


def check_verify(player: "Player", view: View | Child, call: str, expected: Differences) -> None:
    rows = json.loads(player.read(f"SELECT coalesce(jsonb_agg(t), '[]') FROM {call} t"))
    actual = {
        window_of(view.query, row, row["key"]): (
            "listed",
            row["in_source"] and {name: row["in_source"][name] for name in view.query.aggregates},
        )
        for row in rows
    }
    listed = {window: ("listed", values) for window, values in expected.items()}
    role = "child" if isinstance(view, Child) else "view"
    compare(f"verify of {role}", f"SELECT * FROM {call}", actual, listed)
