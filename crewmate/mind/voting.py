"""The crew's vote: whom the beliefs point to, and whether the count leaves time to skip."""

from collections.abc import Mapping
from math import inf
from typing import NamedTuple

from crewmate.mind.beliefs import Beliefs
from crewmate.mind.deduction import Deduction
from crewmate.mind.memory import Meeting, Memory
from crewmate.mind.strategy import Choice
from crewmate.mind.thought import Citation
from crewmate.mind.transcript import WITNESSED
from crewmate.senses.view import PlayerId


class Standard(NamedTuple):
    """How much proof an ejection takes, while a skip is safe."""

    skip: float  # What a skip is worth, against a player's chance of being an impostor.
    solidarity: float  # The share that a vote gains if all the rest back it.
    duel: float  # What it adds that two accuse each other: to eject either settles who lied.


AGAINST_ONE = Standard(skip=0.7, solidarity=1.9, duel=0.28)
# Partners can start a bandwagon and back each other's story, and they gain more from a mistake.
AGAINST_A_TEAM = Standard(skip=0.8, solidarity=0.5, duel=0.0)

EXPOSED = 0.8  # Of two who are this likely, it matters only that the crew picks the same one.
CLOSE = 0.04  # Choices this near the best are left open for the model.
FEWEST_VOICES = 4  # One or two players alone are not the room.
MOST_OPEN = 3
FAINT = 0.01  # With nothing better, even a clue this slight is what decides a forced vote.
CALLS = (*WITNESSED, "said_near", "insists", "hunch", "echo")


def skip_loses(beliefs: Beliefs, living: tuple[PlayerId, ...]) -> bool:
    """Whether one more kill would probably leave the impostors level with the crew."""
    return beliefs.chance_of_at_least((len(living) - 1) / 2, living) >= 0.5


def open_choices(memory: Memory, meeting: Meeting, deduction: Deduction) -> list[Choice]:
    chances, others = deduction.beliefs.chances, memory.others
    if len(exposed := [player for player in others if chances[player] >= EXPOSED]) > 1:
        return [case_against(memory, deduction, _first_to_go(meeting, exposed, chances))]
    is_forced = bool(others) and skip_loses(deduction.beliefs, memory.living)
    is_team = deduction.beliefs.chance_of_at_least(2, memory.living) >= 0.5
    standard = AGAINST_A_TEAM if is_team and not is_forced else AGAINST_ONE
    worth: dict[PlayerId | None, float] = {} if is_forced else {None: standard.skip}
    voices = max(sum(player in meeting.chat.speakers for player in others), FEWEST_VOICES)
    for player in others:
        if meeting.chat.is_duelling(player):
            worth[player] = chances[player] + standard.duel  # A backer here is as likely a partner.
            continue
        # Company makes a likely vote better, and never makes one of an innocent.
        backing = sum(1 - chances[voter] for voter in _backers(meeting, player) if voter in others)
        worth[player] = chances[player] * (1 + standard.solidarity * backing / voices)
    ranked = sorted(worth, key=worth.__getitem__, reverse=True)
    close = [each for each in ranked if worth[each] >= worth[ranked[0]] - CLOSE][:MOST_OPEN]
    return [
        _skip(memory, deduction) if target is None else case_against(memory, deduction, target)
        for target in close
    ]


def _first_to_go(
    meeting: Meeting, exposed: list[PlayerId], chances: Mapping[PlayerId, float]
) -> PlayerId:
    """Whoever has most votes pledged by likely crew, or else was accused first."""
    pledged = [target for voter, target in meeting.chat.pledges.items() if chances[voter] < 0.5]

    def standing(player: PlayerId) -> tuple[int, float]:
        accused_at = min((line.at for line in meeting.chat.about(player)), default=inf)
        return pledged.count(player), -accused_at

    return max(exposed, key=standing)


def _backers(meeting: Meeting, target: PlayerId) -> list[PlayerId]:
    """Those who have called for a player to go, and have not since pledged otherwise."""
    callers = (line.speaker for line in meeting.chat.about(target, CALLS))
    return [voter for voter in callers if meeting.chat.pledges.get(voter, target) == target]


def case_against(memory: Memory, deduction: Deduction, target: PlayerId) -> Choice:
    """A vote to eject, with what lies behind it."""
    verdict = f"{memory.name(target)} is {deduction.beliefs.chances[target]:.0%} likely"
    clues = deduction.grounds(target)
    if not clues:
        verdict += ", as the others look safer"
        others = (player for player in memory.others if player != target)
        clues = [clue for p in others for clue in deduction.grounds(p, clearing=True)[:1]][:3]
    clues = clues or deduction.grounds(target, least=FAINT)
    if not clues:
        assert memory.meeting is not None
        count = f"Only {len(memory.living)} of us are left"
        seen = Citation(memory.meeting.at, "sighting", count)
        return Choice(target, f"{count}, so I must guess: {memory.name(target)}.", (seen,))
    reasons = "; ".join(dict.fromkeys(map(deduction.explain, clues)))
    citations = tuple(dict.fromkeys(clue.citation for clue in clues))
    return Choice(target, f"{verdict}: {reasons}.", citations)


def _skip(memory: Memory, deduction: Deduction) -> Choice:
    likeliest = max((deduction.beliefs.chances[player] for player in memory.others), default=0.0)
    return Choice(None, f"Nobody is over {likeliest:.0%} likely, and a skip is still safe.")
