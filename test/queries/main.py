"""Generates report queries, and compares each one's view with PostgreSQL's answer to the same text.

A failure prints a script for psql that reproduces it.

    clauses, spellings, report   the FROM and WHERE, the window, and the whole query
    oracle                       the added columns and the quarantine, in plain SQL
    scenario                     what happens to a seed's view, and the checks

To test a new shape, add it to a list in clauses.py or spellings.py.
"""

import argparse
import os
import re
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

from scenario import Mismatch, Scenario
from server import Server, ServerError

SEEDS_PER_MAJOR = 100

# A run of that many seeds proves too little without each of these.
ESSENTIAL = ("same text", "OVER", "windows reconciled", "no_match", "error", "late", "invalid_time")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "test/run queries", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("first", type=int, nargs="?", help="default: each major has its own seeds")
    parser.add_argument("last", type=int, nargs="?", help="default: the first")
    parser.add_argument("--scripts", type=int, default=2, help="how many failures to print")
    arguments = parser.parse_args()
    if arguments.first is None:
        arguments.first = int(os.environ["WS_MAJOR"]) * 1000
        arguments.last = arguments.first + SEEDS_PER_MAJOR - 1
    return arguments


def failed_check(failure: Exception) -> str:
    check, _, detail = str(failure).partition(":")
    if check != "error":
        return check
    return re.sub(r'\d+|"[^"]*"', "_", (detail.strip() or "no reply").splitlines()[0])


def script_of(scenario: Scenario, failure: Exception) -> str:
    lines = [f"-- Seed {scenario.seed}. Run it after test/queries/tables.sql.", *scenario.script]
    return "\n".join(lines + [f"-- {line}" for line in str(failure).splitlines()])


def main() -> int:
    arguments = parse_arguments()
    seeds = range(arguments.first, (arguments.last or arguments.first) + 1)
    server = Server(os.environ["PGHOST"])
    server.run(Path(__file__).with_name("tables.sql").read_text())

    began = time.monotonic()
    tally: Counter[str] = Counter()
    failures = defaultdict(list)
    for seed in seeds:
        scenario = Scenario(server, seed)
        try:
            scenario.play()
        except (Mismatch, ServerError) as failure:
            failures[failed_check(failure)].append((seed, script_of(scenario, failure)))
        scenario.clean_up()
        tally += scenario.dice.shapes + Counter({"rows compared": scenario.rows_compared})
    server.disconnect()

    failed = sum(map(len, failures.values()))
    print(", ".join(f"{count} {name}" for name, count in tally.most_common()))
    print(f"seeds {seeds[0]} to {seeds[-1]}: {failed} failed, {time.monotonic() - began:.0f} s")
    for check, alike in failures.items():
        print(f"{len(alike):5} {check}: {' '.join(str(seed) for seed, _ in alike[:8])}")
    for alike in list(failures.values())[: arguments.scripts]:
        print("\n" + min((script for _, script in alike), key=len))
    if len(seeds) >= SEEDS_PER_MAJOR and (unseen := [x for x in ESSENTIAL if not tally[x]]):
        sys.exit(f"no seed had: {', '.join(unseen)}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
