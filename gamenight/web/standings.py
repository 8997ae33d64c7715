"""The leaderboard of bots, outside agents and people."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from gamenight.web.library import Summary

SAME_END = 10.0  # Seconds. Two games of one lobby end further apart: a countdown and an intro.


@dataclass
class Standing:
    name: str
    played_by: str  # "bot", "person" or "agent".
    color: int  # In their latest game.
    crew_games: int = 0
    crew_wins: int = 0
    impostor_games: int = 0
    impostor_wins: int = 0
    votes: int = 0  # Cast as crew, for a player. An impostor's votes are not meant to be right.
    right_votes: int = 0

    @property
    def games(self) -> int:
        return self.crew_games + self.impostor_games

    @property
    def wins(self) -> int:
        return self.crew_wins + self.impostor_wins

    @property
    def accuracy(self) -> float | None:
        return self.right_votes / self.votes if self.votes else None

    def to_json(self) -> dict[str, Any]:
        return {**asdict(self), "games": self.games, "wins": self.wins, "accuracy": self.accuracy}


def leaderboard(summaries: Iterable[Summary]) -> list[Standing]:
    """From the finished games among these, newest first. Most wins lead, then fewest games."""
    table: dict[tuple[str, str], Standing] = {}
    for game in _once_each(each for each in summaries if each["crew_won"] is not None):
        for player in game["players"]:
            who = player["name"], player["played_by"]
            standing = table.setdefault(who, Standing(*who, player["color"]))
            if player["impostor"]:
                standing.impostor_games += 1
                standing.impostor_wins += not game["crew_won"]
            else:
                standing.crew_games += 1
                standing.crew_wins += game["crew_won"]
                standing.votes += player["votes"]
                standing.right_votes += player["right_votes"]
    return sorted(table.values(), key=lambda s: (-s.wins, s.games, -(s.accuracy or 0), s.name))


def _once_each(games: Iterable[Summary]) -> list[Summary]:
    """Each process in a game records it. The same cast ending at the same time is one game."""
    merged: list[Summary] = []
    by_cast: dict[object, list[Summary]] = defaultdict(list)
    for game in map(dict, games):
        ended_at = game.get("ended_at")
        if ended_at is not None:
            alike = by_cast[tuple((p["name"], p["color"], p["impostor"]) for p in game["players"])]
            if twin := next((g for g in alike if abs(g["ended_at"] - ended_at) < SAME_END), None):
                twin["players"] = list(map(_better_known, twin["players"], game["players"]))
                continue
            alike.append(game)
        merged.append(game)
    return merged


def _better_known(one: dict[str, Any], other: dict[str, Any]) -> dict[str, Any]:
    """A recording takes whoever is not in one of its own seats for a person."""
    return other if one["played_by"] == "person" else one
