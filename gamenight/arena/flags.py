"""The flags that `practice` and `arena` share."""

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from ai_brain import connect_model
from crewmate.errors import UserError
from crewmate.llm import Blocking, Model
from crewmate.maps import MAP_NAMES
from crewmate.rules import MAX_PLAYERS
from gamenight.arena.setups import USUAL_PLAYERS
from gamenight.practice.host import MIN_PLAYERS

N = TypeVar("N", int, float)

SEEDS = 2**32
LOADING = 120.0


def between(low: N, high: N) -> Callable[[str], N]:
    """Reads a number of the same type as `low`."""

    def number(text: str) -> N:
        if not low <= (value := type(low)(text)) <= high:
            raise argparse.ArgumentTypeError(f"give a number from {low} to {high}")
        return value

    return number


def word(text: str) -> str:
    return text.strip().lower()


def add_lobby_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--map", type=word, choices=MAP_NAMES, help="default skeld")
    parser.add_argument(
        "--players",
        type=between(MIN_PLAYERS, MAX_PLAYERS),
        metavar="N",
        help=f"{MIN_PLAYERS} to {MAX_PLAYERS} (default {USUAL_PLAYERS})",
    )


@contextmanager
def patient_model(name: str) -> Iterator[Model]:
    """The model that --model names, for a simulated clock, which stands still while it thinks."""
    with connect_model(name, partial(print, file=sys.stderr)) as model:
        if not model.wait_ready(LOADING):
            raise UserError(f"The model {name} is not ready. Mend that, or leave out --model.")
        yield Blocking(model)
