"""Measure play over many games, with the real bots and real packets on a simulated clock.

The same seed gives the same games. To see one again, give its seed with --games 1.
"""

import argparse
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing
from typing import Any

from rich.console import Console
from rich.progress import track

from crewmate.mind.strategies import STRATEGIES
from gamenight.arena import measures
from gamenight.arena.flags import SEEDS, add_lobby_flags, between, patient_model, word
from gamenight.arena.setups import BAD_LINK
from gamenight.arena.tournament import Tournament, figures, play_all
from gamenight.practice.network import Faults

MOST_GAMES = 100_000
MOST_JOBS = 61  # Windows allows a pool no more.
SHOWN = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--games", type=between(1, MOST_GAMES), default=100, metavar="N", help="default 100")
    add("--seed", type=between(0, SEEDS), default=0, metavar="S", help="default 0")
    add_lobby_flags(parser)
    for side in ("crew", "impostors"):
        about = f"the strategy of the {side} (default full)"
        add(f"--{side}", type=word, choices=list(STRATEGIES), default="full", help=about)
    add("--mix", action="store_true", help="draw each game's map, size, options, roles and version")
    add("--bad-link", action="store_true", help="20%% loss, 250 ms of jittery delay, duplicates")
    add("--model", type=str.strip, metavar="MODEL", help="talk through this Ollama model")
    cores, about = min(os.cpu_count() or 1, MOST_JOBS), "worker processes (default: one per core)"
    add("--jobs", type=between(1, MOST_JOBS), default=cores, metavar="N", help=about)
    add("--json", action="store_true", help="print the figures as JSON")


def run(args: argparse.Namespace) -> int:
    faults = BAD_LINK if args.bad_link else Faults()
    tournament = Tournament(
        args.games, args.seed, args.map, args.players, args.mix, faults, args.crew, args.impostors
    )
    console = Console(stderr=True)
    with ExitStack() as stack:
        model = stack.enter_context(patient_model(args.model)) if args.model else None
        games = stack.enter_context(closing(play_all(tournament, args.jobs, model)))
        quiet = not console.is_terminal
        shown = track(games, "Playing", args.games, console=console, transient=True, disable=quiet)
        found = figures(list(shown))
    print(json.dumps(found, indent=2) if args.json else "\n".join(_report(found)))
    return 0


def _report(found: Mapping[str, Any]) -> Iterator[str]:
    speed = found["game_seconds"] / max(found["cpu_seconds"], 0.01)
    yield "{finished} of {games} games finished, with {violations} violations".format_map(found)
    yield f"{found['game_seconds'] / 60:.0f} minutes of play, at {speed:.0f}x real time per core"
    for ending, count in found["endings"].items():
        yield f"  {ending.replace('_', ' ')}: {count}"
    yield from measures.describe(found)
    for seed in found["unfinished_seeds"][:SHOWN]:
        yield f"Seed {seed} did not finish"
    for violation in found["first_violations"][:SHOWN]:
        yield "Seed {seed}, at {time:.1f} s: {player}: {kind}, {detail}".format_map(violation)
