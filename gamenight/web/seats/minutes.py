"""What was said and decided in a game's meetings, as one View told it, in the API's words."""

from typing import Any

from crewmate.senses import percepts
from crewmate.senses.view import PlayerId, Stage, View
from gamenight.web.seats.wording import SKIP

Entry = dict[str, Any]

MOST_LINES = 5000


def name_in(view: View, player: PlayerId | None) -> str:
    member = None if player is None else view.roster.get(player)
    return member.name if member else "someone"


class Minutes:
    """Everyone may know all of this, but for the lines marked `ghost`."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.round = 0
        self.dead: dict[PlayerId, bool] = {}  # Whether each was ejected. Only meetings tell.
        self._in_meeting = False

    def observe(self, view: View) -> None:
        if view.meeting and not self._in_meeting:
            self._convene(view, view.meeting.caller, view.meeting.body)
        self._in_meeting = view.meeting is not None
        for percept in view.percepts:
            self._note(view, percept)

    def add(self, kind: str, **fields: object) -> None:
        self.entries.append({"type": kind, "round": self.round, **fields})

    def _convene(self, view: View, caller: PlayerId | None, body: PlayerId | None) -> None:
        found = None if body is None else name_in(view, body)
        self.add("meeting", agent=name_in(view, caller), body=found)
        for member in view.roster.values():
            if not (member.alive or member.left or member.id in self.dead):
                self.dead[member.id] = False
                self.add("kill", victim=member.name)

    def _note(self, view: View, percept: percepts.Percept) -> None:
        def choice(player: PlayerId | None) -> str:
            return SKIP if player is None else name_in(view, player)

        match percept:
            case percepts.RoundBegan():
                self.round += 1
            case percepts.Heard(speaker, text, ghost) if len(self.entries) < MOST_LINES:
                unheard = ghost or view.stage in (Stage.ROUND, Stage.WAITING)  # By the living.
                marks = {"ghost": True} if unheard else {}
                self.add("speak", agent=name_in(view, speaker), message=text, **marks)
            case percepts.VotesShown(votes, tally, ejected):
                for voter, target in votes.items():
                    self.add("vote", agent=name_in(view, voter), target=choice(target))
                counts = {choice(target): number for target, number in tally.items()}
                out = None if ejected is None else name_in(view, ejected)
                self.add("result", tally=counts, ejected=out)
                if ejected is not None:
                    self.dead[ejected] = True
            case percepts.Ejected(player, was_impostor):
                self.add("eject", agent=name_in(view, player), wasMafia=was_impostor)
