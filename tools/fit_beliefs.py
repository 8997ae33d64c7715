"""Refit the weights of the evidence to arena games, and write crewmate/mind/weights.json.

    python -m tools.fit_beliefs [--games N] [--seed S]

Each crewmate's evidence is noted as it votes. The weights are those that make the true sets of
impostors likeliest, drawn towards the guesses in `crewmate.mind.evidence`. What bots say depends on
the weights that they played with, so a large change is worth a second run.

So that the weights suit more than our own impostor, a third of the games have simpler ones, a sixth
have careless ones, and a sixth draw their map, size, roles and options.
"""

import argparse
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rich.progress import track
from scipy.optimize import LinearConstraint, minimize

from agent import Bot
from ai_brain import Brain
from crewmate.actions import Vote
from crewmate.mind.beliefs import Beliefs, Team
from crewmate.mind.crew import Crewmate
from crewmate.mind.evidence import (
    CERTAIN,
    LOUDEST,
    SIGNS,
    WEIGHTS_FILE,
    Clue,
    Evidence,
    Killing,
    Weights,
)
from crewmate.turn import Turn
from gamenight.arena.flags import between
from gamenight.arena.match import Match
from gamenight.arena.tournament import Tournament
from tools.careless import careless

Floats = NDArray[np.float64]

DOUBT = 0.7  # The standard deviation of a guess.
SELF_SERVING = 0.3  # The most that a player can clear themselves by what they say of another.
RASH = 0.7  # The most that a vote tells against the voter: people vote on hunches, and bots do not.
WITNESSES = 8.0  # About this many cases hold the same evidence, and count as one between them.

# The least number of times that each tells more against its subject than against its speaker.
CANDOUR = {
    **dict.fromkeys(("said_near", "insists", "hunch", "echo"), 2.0),
    **dict.fromkeys(("said_kill", "said_vent"), 1.5),
    **dict.fromkeys(("contested", "last_ditch"), 1.1),
}

FITTED = [kind for kind, sign in SIGNS.items() if abs(sign.guess[0]) < CERTAIN]
WEIGHTS = [(kind, n) for kind in FITTED for n in range(len(SIGNS[kind].guess))]
COLUMNS = {weight: column for column, weight in enumerate(WEIGHTS)}
GUESSES = np.array([SIGNS[kind].guess[n] for kind, n in COLUMNS])


class Case(NamedTuple):
    players: Team
    evidence: Sequence[Evidence]
    impostors: Team


class Likelihood:
    """`Beliefs.given` for many cases at once, with a gradient. A row is one team in one case."""

    def __init__(self, cases: Sequence[Case]) -> None:
        rows: list[Floats] = []
        owners, truths = [], []
        killers: list[Floats] = []  # A member of a row's team, as the doer of one killing.
        killings: list[int] = []  # For each killer, its number among all rows' killings.
        sites: list[int] = []  # For each of those, its row.
        for number, case in enumerate(cases):
            for team in _possible_teams(case):
                for killing in (item for item in case.evidence if isinstance(item, Killing)):
                    for suspect in (player for player in team if player in killing.suspects):
                        killers.append(_features(killing.clues, (suspect,)))
                        killings.append(len(sites))
                    sites.append(len(rows))
                rows.append(_features(case.evidence, team))
                owners.append(number)
                truths.append(team == case.impostors)
        self._rows, self._killers = np.array(rows), np.array(killers).reshape(-1, len(COLUMNS))
        self._owners, self._killings = np.array(owners), np.array(killings, dtype=int)
        self._sites, self._truths = np.array(sites, dtype=int), np.array(truths, dtype=float)

    def __call__(self, weights: Floats) -> tuple[float, Floats]:
        """Minus the log of the likelihood, and its gradient."""
        odds = np.exp(self._killers @ weights)
        totals = np.bincount(self._killings, odds)
        logs = self._rows @ weights
        np.add.at(logs, self._sites, np.log(totals / np.bincount(self._killings)))
        best = np.full(self._owners[-1] + 1, -np.inf)
        np.maximum.at(best, self._owners, logs)
        logs -= best[self._owners]
        logs -= np.log(np.bincount(self._owners, np.exp(logs)))[self._owners]
        surprise = np.exp(logs) - self._truths
        shares = surprise[self._sites][self._killings] * odds / totals[self._killings]
        return -float(logs @ self._truths), surprise @ self._rows + shares @ self._killers


def matches(games: int, seed: int) -> Iterator[Match]:
    usual = Tournament(games, seed)
    lobbies: Iterator[Callable[[int], Match]] = cycle(
        (
            usual.match,
            replace(usual, mixed=True).match,
            usual.match,
            replace(usual, impostors="chat").match,
            lambda each: careless(usual.match(each)),
            replace(usual, impostors="score").match,
        )
    )
    return (lobby(each) for lobby, each in zip(lobbies, usual.seeds, strict=False))


def cases_from(match: Match) -> list[Case]:
    cases = []

    def note(bot: Bot, turn: Turn) -> None:
        if any(isinstance(action, Vote) for action in turn.actions):
            assert isinstance(bot.mind, Brain)
            if type(strategy := bot.mind.strategy) is Crewmate:
                players = strategy.deduction.beliefs.players
                impostors = tuple(p for p in players if bot.state.players[p].is_impostor)
                cases.append(Case(players, strategy.deduction.evidence, impostors))

    for bot in match.bots:
        bot.observers.append(note)
    match.run()
    return cases


def fit(cases: Sequence[Case]) -> Weights:
    likelihood = Likelihood(cases)

    def loss(weights: Floats) -> tuple[float, Floats]:
        misfit, gradient = likelihood(weights)
        drift = (weights - GUESSES) / DOUBT
        return misfit / WITNESSES + drift @ drift / 2, gradient / WITNESSES + drift / DOUBT

    bounds = [_bounds(kind, n) for kind, n in COLUMNS]
    found = minimize(loss, GUESSES, jac=True, bounds=bounds, constraints=_candour()).x
    before, after = (likelihood(weights)[0] / len(cases) for weights in (GUESSES, found))
    print(f"Log loss over {len(cases)} cases: {before:.3f} guessed, {after:.3f} fitted")
    return {
        kind: tuple(round(found[COLUMNS[kind, n]], 2) + 0.0 for n in range(len(SIGNS[kind].guess)))
        for kind in FITTED
    }


def write(weights: Weights) -> None:
    lines = (f"  {json.dumps(kind)}: {json.dumps(each)}" for kind, each in weights.items())
    WEIGHTS_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def _bounds(kind: str, n: int) -> tuple[float, float]:
    """People play unlike bots, so no habit of bots may turn the sense of a clue round."""
    guess = SIGNS[kind].guess[n]
    least = -SELF_SERVING if n == 1 else -LOUDEST
    most = RASH if (kind, n) == ("voted", 1) else LOUDEST
    return 0.0 if guess > 0 else least, 0.0 if guess < 0 else most


def _candour() -> LinearConstraint:
    """However often bots lie, someone who speaks up must be doubted less than whom they name."""
    rows = np.zeros((len(CANDOUR), len(COLUMNS)))
    for row, (kind, times) in zip(rows, CANDOUR.items(), strict=True):
        row[[COLUMNS[kind, 0], COLUMNS[kind, 1]]] = 1, -times
    # Bot killers rush to accuse their witness, but to speak first must not tell against a person.
    first = np.zeros(len(COLUMNS))
    first[[COLUMNS[kind, n] for kind in ("contested", "countered") for n in (0, 1)]] = 1, -1, -1, 1
    return LinearConstraint(np.vstack((rows, first)), lb=0)


def _possible_teams(case: Case) -> list[Team]:
    """Those that nothing certain rules out."""
    guesses = {kind: sign.guess for kind, sign in SIGNS.items()}
    beliefs = Beliefs.open_minded(case.players, len(case.impostors), guesses).given(case.evidence)
    least = max(beliefs.logs) - CERTAIN / 2
    return [team for team, log in zip(beliefs.teams, beliefs.logs, strict=True) if log > least]


def _features(evidence: Sequence[Evidence], team: Team) -> Floats:
    row = np.zeros(len(COLUMNS))
    for clue in evidence:
        if isinstance(clue, Clue):
            which = (clue.subject in team) + 2 * (clue.source in team) - 1
            if (clue.kind, which) in COLUMNS:
                row[COLUMNS[clue.kind, which]] += clue.amount
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description="Refit the weights of the evidence.")
    parser.add_argument("--games", type=between(1, 100_000), default=240)
    parser.add_argument("--seed", type=int, default=1000)
    options = parser.parse_args()
    played = track(matches(options.games, options.seed), "Playing", total=options.games)
    write(fit([case for match in played for case in cases_from(match)]))
    print(f"Wrote {WEIGHTS_FILE}")


if __name__ == "__main__":
    main()
