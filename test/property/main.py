"""Plays random histories of a view on a server and on a model, and compares them at each step.

After every step, each row must be in exactly the windows that the model says, or in quarantine.
The model is written from the manual. A failure prints a short script for psql that reproduces it.
WS_JOBS is the number of servers. Aggregates, types and clock times are in test/lib/property.sql.

    generate                          makes a seed's history: a list of steps
    steps                             each sends its SQL, and does the same to the model
    expressions, windows, query       the parts of a query, in SQL and in Python
    model, watermark, repair, cascade what a view should show
    checks                            compares that with what it does show
    player, server, shrink            play a history, and shorten one that fails
    corrections, correction_*         the same for every third seed, whose view corrects

To test something new, add an expression, a kind of window or a step, and have generate choose it.
"""

import argparse
import multiprocessing
import os
import re
import sys
import time
from collections import Counter, defaultdict
from typing import NamedTuple

from correction_generate import CorrectionGenerator
from correction_player import CorrectionPlayer
from generate import Generator
from player import Player
from server import Server
from shrink import History, shrink
from steps import Restart

SEEDS_PER_MAJOR = 400
SEEDS_PER_RESTART = 12
SEEDS_PER_PARALLEL = 10

ONLY_PARALLEL_WORKERS_READ = {
    "min_parallel_table_scan_size": "0",
    "parallel_leader_participation": "off",
}

server: Server  # Each process has its own.


class Outcome(NamedTuple):
    seed: int
    tally: Counter[str]
    check: str | None  # The check that failed.
    report: str | None


def corrects(seed: int) -> bool:
    return seed % 3 == 0


def history_of(seed: int, left_out: list[str]) -> History:
    generator = CorrectionGenerator(seed) if corrects(seed) else Generator(seed)
    history = [step for step in generator.history() if type(step).__name__ not in left_out]
    if seed % SEEDS_PER_PARALLEL == 0:
        history[0].settings |= ONLY_PARALLEL_WORKERS_READ
    return history


def restarts_of(history: History) -> tuple[str, ...]:
    return tuple(step.mode for step in history if isinstance(step, Restart))


def play(histories: dict[int, History], left_out: list[str]) -> list[Player]:
    """Plays histories that have the same restarts, which they share."""
    players = [
        (CorrectionPlayer if corrects(seed) else Player)(server, seed, history, left_out)
        for seed, history in histories.items()
    ]
    games = [player.play() for player in players]
    for mode in [*restarts_of(players[0].history), None]:
        games = [game for game in games if next(game, "over") != "over"]
        if games:
            server.restart(mode)
    server.reset([player.schema for player in players])
    return players


def failed_check(player: Player) -> str | None:
    if player.failure is None:
        return None
    check, _, detail = str(player.failure).partition(":")
    if check == "error":
        check = re.sub(r"\d+", "N", detail.strip().splitlines()[0])
    return f"{check} (after {type(player.played[-1]).__name__})" if player.played else check


def play_seeds(task: tuple[list[int], list[str]]) -> list[Outcome]:
    seeds, left_out = task
    return [
        Outcome(player.seed, player.tally, failed_check(player), player.failure and player.report())
        for player in play({seed: history_of(seed, left_out) for seed in seeds}, left_out)
    ]


def shortest_report(task: tuple[Outcome, list[str]]) -> str:
    outcome, left_out = task
    last_failed = None

    def fails(history: History) -> bool:
        nonlocal last_failed
        (player,) = play({outcome.seed: history}, left_out)
        if failed_check(player) != outcome.check:
            return False
        last_failed = player
        return True

    if not fails(history_of(outcome.seed, left_out)):
        return f"{outcome.report}\n-- It did not fail so again, and may depend on timing."
    shrink(last_failed.played, fails)
    return last_failed.report()


def share_restarts(seeds: range, left_out: list[str]) -> list[list[int]]:
    """Groups the seeds that can be played together. Those without a restart are played alone."""
    alike = defaultdict(list)
    for seed in seeds:
        history = history_of(seed, left_out)
        alike[restarts_of(history), str(history[0].settings), history[0].paused].append(seed)
    groups = []
    for (restarts, *_), members in sorted(alike.items(), reverse=True):
        size = SEEDS_PER_RESTART if restarts else 1
        groups += [members[start : start + size] for start in range(0, len(members), size)]
    return groups


def take_server(directories: multiprocessing.Queue) -> None:
    global server
    server = Server(directories.get())


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "test/run property", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("first", type=int, nargs="?", help="default: each major has its own seeds")
    parser.add_argument("last", type=int, nargs="?", help="default: the first")
    parser.add_argument("--scripts", type=int, default=2, help="how many failures to print")
    parser.add_argument(
        "--without", nargs="*", default=[], metavar="STEP", help="steps to leave out"
    )
    parser.add_argument("--corrections", action="store_true", help="only views that correct")
    arguments = parser.parse_args()
    if arguments.first is None:
        arguments.first = int(os.environ["WS_MAJOR"]) * 1000
        arguments.last = arguments.first + SEEDS_PER_MAJOR - 1
    return arguments


def main() -> int:
    arguments = parse_arguments()
    seeds = range(arguments.first, (arguments.last or arguments.first) + 1)
    if arguments.corrections:
        seeds = seeds[-seeds.start % 3 :: 3]
    directories = os.environ["WS_SERVERS"].splitlines()
    unclaimed = multiprocessing.Queue()
    for directory in directories:
        unclaimed.put(directory)

    began = time.monotonic()
    with multiprocessing.Pool(len(directories), take_server, [unclaimed]) as pool:
        tasks = [(group, arguments.without) for group in share_restarts(seeds, arguments.without)]
        outcomes = [each for some in pool.imap_unordered(play_seeds, tasks) for each in some]
        failures = defaultdict(list)
        for outcome in sorted(outcomes, key=lambda outcome: outcome.seed):
            if outcome.check:
                failures[outcome.check].append(outcome)

        tally = sum((outcome.tally for outcome in outcomes), Counter())
        failed = sum(map(len, failures.values()))
        print(", ".join(f"{count} {name}" for name, count in tally.most_common()))
        print(f"seeds {seeds[0]} to {seeds[-1]}: {failed} failed, {time.monotonic() - began:.0f} s")
        for check, alike in failures.items():
            print(f"{len(alike):5} {check}: {' '.join(str(each.seed) for each in alike[:8])}")
        sys.stdout.flush()

        examples = [(alike[0], arguments.without) for alike in failures.values()]
        for report in pool.imap(shortest_report, examples[: arguments.scripts]):
            print(f"\n{report}", flush=True)
    spilled = tally["checks of spilled state"] + tally["checks of spilled corrected state"]
    if len(seeds) >= SEEDS_PER_MAJOR and not spilled:
        sys.exit("no view spilled")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
