"""One meeting's chat, as understood: where each player stands on every other, and who was where.

Saying a thing twice changes nothing here, and so a flood of chat is no evidence.
"""

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Collection
from typing import NamedTuple

from crewmate import rules
from crewmate.mind.cast import Cast
from crewmate.mind.reading import QUESTIONS, Act, Ground, Reading, read_line
from crewmate.mind.thought import Citation
from crewmate.senses.view import PlayerId

MOST_LINES = 60  # From one player in one meeting. It takes a real client three minutes.
MOST_QUESTIONS = 30  # Any older have long scrolled away, and nobody waits for the answer.
MOST_ROOMS = 3  # In one alibi.

WITNESSED = ("said_kill", "said_vent", "countered")
ACCUSATIONS = (*WITNESSED, "said_near", "insists", "hunch", "retort", "echo")
DEFENCES = ("said_visual", "together", "trust")
_STANDS = {
    Ground.KILL: "said_kill",
    Ground.VENT: "said_vent",
    Ground.VISUAL: "said_visual",
    Ground.TOGETHER: "together",
    Ground.TRUST: "trust",
}
_ANSWERS: dict[Act, Callable[[Reading], object]] = {
    Act.ASK_BODY: lambda reading: reading.body_room,
    Act.ASK_ALIBI: lambda reading: any(place.player == reading.speaker for place in reading.places),
}


class Line(NamedTuple):
    at: float
    speaker: PlayerId
    text: str
    reading: Reading
    citation: Citation


class Transcript:
    def __init__(
        self,
        cast: Cast,
        living: Collection[PlayerId],
        rooms: Collection[str],
        caller: PlayerId | None,
    ) -> None:
        self.lines: list[Line] = []
        self.speakers: dict[PlayerId, list[Line]] = {}
        self.questions = deque[Line](maxlen=MOST_QUESTIONS)
        self.body_room: str | None = None
        self.stands: dict[tuple[PlayerId, PlayerId], dict[str, Line]] = {}  # By speaker, subject.
        self.alibis: dict[PlayerId, dict[str, Line]] = {}  # By speaker, then room.
        self.sightings: dict[tuple[PlayerId, PlayerId], tuple[str, Line]] = {}
        self.asked: dict[PlayerId, Line] = {}  # Those asked by name where they were.
        self.pledges: dict[PlayerId, PlayerId | None] = {}  # How each says that they will vote.
        self._cast = cast
        self._living = living
        self._rooms = rooms
        self.caller = caller
        self._readings: list[Reading] = []
        self._claims: list[Line] = []

    def hear(self, at: float, speaker: PlayerId, text: str) -> bool:
        """Take in a line, and say whether it counted."""
        if speaker not in self._living or len(self.by(speaker)) >= MOST_LINES or is_command(text):
            return False
        name, text = self._cast.names[speaker], text[: rules.CHAT_LENGTH]
        reading = read_line(text, self._cast.people, name, self._readings, self._rooms)
        line = Line(at, speaker, text, reading, Citation(at, "chat", f'{name}: "{text}"', speaker))
        self.lines.append(line)
        self._readings.append(reading)
        self.speakers.setdefault(speaker, []).append(line)
        if reading.act in QUESTIONS:
            self.questions.append(line)
        if reading.claims:
            self._claims.append(line)
        if reading.body_room and (self.body_room is None or self._is_finders(line)):
            self.body_room = reading.body_room
        self._note_stands(line)
        self._note_places(line)
        return True

    def by(self, speaker: PlayerId) -> list[Line]:
        return self.speakers.get(speaker, [])

    def claimant_before(self, line: Line) -> PlayerId | None:
        """Who had last accused or cleared someone when this line was said."""
        index = bisect_left(self._claims, line.at, key=lambda each: each.at)
        return self._claims[index - 1].speaker if index else None

    def said(self, speaker: PlayerId, subject: PlayerId, stands: Collection[str]) -> Line | None:
        """The line in which one player took any of these stands on another."""
        taken = self.stands.get((speaker, subject), {})
        return next((line for stand, line in taken.items() if stand in stands), None)

    def about(self, subject: PlayerId, stands: Collection[str] = ACCUSATIONS) -> list[Line]:
        """A line from each player who has taken any of these stands on `subject`."""
        lines = (self.said(speaker, subject, stands) for speaker in self.speakers)
        return [line for line in lines if line]

    def at_scene(self) -> set[PlayerId]:
        """Those who say that they saw the kill, and so had to be near it."""
        return {pair[0] for pair in self.stands if self.said(*pair, ("said_kill", "countered"))}

    def is_duelling(self, player: PlayerId) -> bool:
        """Whether this player and another each say that they caught the other."""
        accusers = (line.speaker for line in self.about(player, WITNESSED))
        return any(self.said(player, accuser, WITNESSED) for accuser in accusers)

    def has(self, act: Act) -> bool:
        return any(reading.act is act for reading in self._readings)

    def has_answered(self, player: PlayerId, question: Line) -> bool:
        """Whether a player has since said the kind of thing that a question asks for."""
        answers = _ANSWERS.get(question.reading.act, lambda reading: reading.claims)
        later = (each.reading for each in self.by(player) if each.at > question.at)
        return any(reading.act is Act.NO_INFO or answers(reading) for reading in later)

    def _is_finders(self, line: Line) -> bool:
        return line.speaker == self.caller and line.reading.act is Act.BODY

    def _note_stands(self, line: Line) -> None:
        speaker, reading, ids = line.speaker, line.reading, self._cast.ids
        for name in reading.retracted:
            self._withdraw(speaker, ids[name])
        if reading.act is Act.SKIP:
            self.pledges[speaker] = None
        for claim in reading.claims:
            subject = ids[claim.player]
            if subject == speaker or subject not in self._living:
                continue
            stand = self._stand(line, subject, claim.ground)
            if stand == "together" and self.said(speaker, subject, WITNESSED):
                continue  # A witness was with the killer, and does not vouch by saying so.
            if self.said(speaker, subject, DEFENCES if stand in ACCUSATIONS else ACCUSATIONS):
                self._withdraw(speaker, subject)
            self.stands.setdefault((speaker, subject), {}).setdefault(stand, line)
            if stand in WITNESSED or (stand in ACCUSATIONS and reading.act is Act.VOTE):
                self.pledges[speaker] = subject

    def _withdraw(self, speaker: PlayerId, subject: PlayerId) -> None:
        self.stands.pop((speaker, subject), None)
        if self.pledges.get(speaker) == subject:
            del self.pledges[speaker]

    def _stand(self, line: Line, subject: PlayerId, ground: Ground) -> str:
        """Tell a witness from one who hits back, and a sighting from an opinion."""
        speaker, reading = line.speaker, line.reading
        if ground is not Ground.SUSPICION:
            stand = _STANDS[ground]
            is_first = self.said(speaker, subject, ("said_kill", "said_vent"))
            hits_back = not is_first and self.said(subject, speaker, WITNESSED)
            return "countered" if stand in WITNESSED and hits_back else stand
        if reading.act in (Act.VOTE, Act.AGREE):
            return "echo"
        if self.said(subject, speaker, ACCUSATIONS):
            return "retort"
        names_victim = any(self._cast.ids[name] not in self._living for name in reading.mentioned)
        if reading.rooms or names_victim:
            return "said_near"
        has_grounds = self.said(speaker, subject, ("said_near",))
        return "insists" if has_grounds or (speaker, subject) in self.sightings else "hunch"

    def _note_places(self, line: Line) -> None:
        for name in line.reading.addressed if line.reading.act is Act.ASK_ALIBI else ():
            self.asked.setdefault(self._cast.ids[name], line)
        for place in line.reading.places:
            player = self._cast.ids[place.player]
            if player == line.speaker:
                rooms = self.alibis.setdefault(player, {})
                if len(rooms) < MOST_ROOMS:
                    rooms.setdefault(place.room, line)
            elif player in self._living:
                self.sightings[line.speaker, player] = place.room, line


def is_command(text: str) -> bool:
    """Lines such as "!skill hard" are for the program. "!!! red vented" is for the players."""
    return re.match(r"\s*!\s*\w", text) is not None
