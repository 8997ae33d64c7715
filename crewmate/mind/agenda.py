"""Choosing what to say next, and keeping quiet when it would only be noise."""

from collections.abc import Iterator
from dataclasses import replace

from crewmate.mind.memory import Meeting
from crewmate.mind.reading import Act
from crewmate.mind.strategy import Choice, Remark, Strategy, Urgency
from crewmate.mind.thought import Statement, Thought
from crewmate.mind.transcript import Line
from crewmate.mind.voice import Kind

# The most lines that a player will have said before making a remark of each urgency.
ALLOWANCE = {
    Urgency.FILLER: 0,
    Urgency.CLOSING: 4,
    Urgency.ROUTINE: 2,
    Urgency.USEFUL: 4,
    Urgency.URGENT: 8,
}
BUSY = 1.5  # Lines for each player present, after which routine remarks go unsaid.
CHORUS = 2  # Once this many have pledged the same vote, one more is noise.


class Agenda:
    """One player's part in one meeting's talk."""

    def __init__(self, strategy: Strategy, meeting: Meeting) -> None:
        self.said: list[Remark] = []
        self.vote: Choice | None = None  # Once it is decided.
        self._strategy = strategy
        self._meeting = meeting

    def remarks(self) -> list[Remark]:
        """What is still worth saying, the most urgent first. Never empty before it has spoken."""
        me, chat = self._strategy.memory.me, self._meeting.chat
        spoken = max(len(self.said), len(chat.by(me)))
        # An answer also covers the same thing said unasked.
        covered = {t for r in self.said for t in (r.topic, replace(r, cue=None).topic)}
        remarks = [
            remark
            for remark in (*self._pledge(spoken), *self._strategy.remarks(self._meeting))
            if spoken <= ALLOWANCE[remark.urgency] and remark.topic not in covered
        ]
        if len(chat.lines) >= BUSY * len(self._meeting.present):
            remarks = [remark for remark in remarks if remark.urgency is not Urgency.ROUTINE]
        return sorted(remarks, key=lambda remark: -remark.urgency)

    def small_talk(self) -> Line | None:
        """The last line, if it is idle talk to this player."""
        memory = self._strategy.memory
        for line in self._meeting.chat.lines[-1:]:
            reading = line.reading
            is_idle = reading.act is Act.SMALL_TALK and not reading.claims
            if is_idle and memory.name(memory.me) in reading.mentioned:
                return line
        return None

    def courtesy(self, idle: Line) -> Thought:
        name = self._strategy.memory.name(idle.speaker)
        return self.thought(Choice(None, f"{name} spoke to me.", (idle.citation,)))

    def last_word(self) -> Remark:
        """For a player who must speak with nothing left to say: how it will vote."""
        return _announce(self._strategy.choices(self._meeting)[0])

    def thought(self, reasons: Remark | Choice) -> Thought:
        strategy = self._strategy
        suspicions = {p: round(chance, 3) for p, chance in strategy.outlook.suspicion.items()}
        return Thought(
            reasons.reasoning, strategy.plan, strategy.mood, suspicions, reasons.citations
        )

    def _pledge(self, spoken: int) -> Iterator[Remark]:
        """Say how it will vote, unless that is still open or has been said enough."""
        me, pledges = self._strategy.memory.me, self._meeting.chat.pledges
        choices = [self.vote] if self.vote else self._strategy.choices(self._meeting)
        if len(choices) > 1 or (me in pledges and pledges[me] == choices[0].target):
            return
        target = choices[0].target
        is_chorus = list(pledges.values()).count(target) >= CHORUS and me not in pledges
        if not (is_chorus and spoken):
            yield _announce(choices[0], Kind.AGREE if is_chorus else Kind.VOTE)


def _announce(choice: Choice, kind: Kind = Kind.VOTE) -> Remark:
    statement = Statement(Kind.SKIP) if choice.target is None else Statement(kind, (choice.target,))
    return Remark(statement, Urgency.CLOSING, choice.reasoning, choice.citations)
