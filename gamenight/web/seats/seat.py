"""A `Mind` whose lines and votes come from outside, and go out when the game allows them."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Sequence
from math import inf

from ai_brain import LAG, REVOTE_AFTER
from crewmate.actions import Action, Say, Vote
from crewmate.character import Skill
from crewmate.errors import UserError
from crewmate.mind.thought import Thought
from crewmate.player import Body, Outlook
from crewmate.senses.view import MeetingView, Member, PlayerId, Role, Stage, View
from gamenight.web.guards import RequestError
from gamenight.web.seats.minutes import Minutes
from gamenight.web.seats.sightings import Sightings
from gamenight.web.seats.wording import SKIP, chat_lines, folded, told_apart

LONGEST_SPEECH = 1000
SKIP_AFTER = 20.0  # Seconds into the voting, by when most bots have voted.

_NO_OUTLOOK = Outlook()
_NO_TAGS = str.maketrans("<>", "‹›")


class Seat(ABC):
    """`clock` is the real one, by which its owner lives however fast the game's runs."""

    played_by: str
    body: Body | None = None  # None leaves the round to the bot's own.

    def __init__(self, name: str, clock: Callable[[], float] = time.monotonic) -> None:
        self.name = name
        self.skill = Skill.NORMAL
        self.view: View | None = None
        self.role: Role | None = None  # As dealt, which death does not change.
        self.minutes = Minutes()
        self.sightings = Sightings()
        self.ballot: Vote | None = None  # In this meeting, whether or not it has gone out yet.
        self.among_retail = False  # Those clients would read a line's <tags> as formatting.
        self.notice = ""  # Why it is not in the lobby yet, or no longer.
        self.over = False
        self.changed = asyncio.Event()
        self._clock = clock
        self._lines: deque[Say] = deque()
        self._meeting_at: float | None = None
        self._voted_at = -inf

    @property
    @abstractmethod
    def attending(self) -> bool:
        """Whether its owner may yet vote. If not, the seat skips, so that the meeting can end."""

    @property
    def holds_the_clock(self) -> bool:
        """Whether the game must run no faster than real time just now."""
        return False

    @property
    def abandoned(self) -> bool:
        return False

    @property
    def talking(self) -> bool:
        """Whether it is still taking turns in this meeting."""
        return False

    @property
    def outlook(self) -> Outlook:
        return _NO_OUTLOOK

    @property
    def sitting(self) -> MeetingView | None:
        """The meeting in which this seat has a voice and a vote, if there is one."""
        view = self.view
        meeting = view.meeting if view and view.alive else None
        return None if meeting is None or meeting.decided else meeting

    def act(self, view: View) -> Sequence[Action]:
        self.view = view = told_apart(view)
        self.notice = self.notice if self.over else ""
        self.name = view.roster[view.me].name  # A host changes a name that is taken.
        self.role = view.role if self.role is None else self.role
        self.minutes.observe(view)
        self.sightings.observe(view)
        self.changed.set()
        if (began_at := view.meeting and view.meeting.began_at) != self._meeting_at:
            self._meeting_at = began_at
            self.begin_afresh()
        return [action for action in (self._line(view), self._vote(view)) if action]

    def begin_afresh(self) -> None:
        """A meeting has begun or ended."""
        self.ballot = None
        self._lines.clear()

    def close(self, notice: str = "") -> None:
        self.over, self.notice = True, notice
        self.changed.set()

    def say(self, text: str, thought: Thought | None = None) -> list[str]:
        """Queue a line, and return the pieces that it will go out in."""
        lines = chat_lines(text.translate(_NO_TAGS) if self.among_retail else text)
        self._lines += (Say(line, thought) for line in lines)
        return lines

    def vote(self, target: str, thought: Thought | None = None) -> str:
        """Take a vote, even before the polls open, and return the name as the game spells it."""
        self.require_sitting()
        if self.ballot:
            raise RequestError(409, "You have already voted in this meeting.")
        living = self.living()
        chosen = next((each for each in living if folded(each.name) == folded(target)), None)
        if chosen is None and folded(target) != SKIP:
            names = ", ".join(each.name for each in living)
            raise UserError(f"No living player is called {target!r}. Choose {names} or {SKIP}.")
        self.ballot = Vote(chosen.id if chosen else None, thought)
        return chosen.name if chosen else SKIP

    def require_sitting(self) -> None:
        if self.over:
            raise RequestError(409, "This game is over for you. Join another.")
        if self.view and not self.view.alive:
            raise RequestError(409, "The dead neither speak to the living nor vote.")
        if self.sitting is None:
            raise RequestError(409, "No meeting is under way. Wait for one.")

    def living(self) -> list[Member]:
        """As far as this seat knows."""
        roster = self.view.roster.values() if self.view else ()
        return [member for member in roster if member.alive and not member.left]

    def _line(self, view: View) -> Say | None:
        if view.alive and view.stage is not Stage.LOBBY:
            if view.meeting is None:
                self._lines.clear()
            elif view.now < view.meeting.chat_opens:
                return None
        return self._lines.popleft() if self._lines and view.now >= view.speak_ready_at else None

    def _vote(self, view: View) -> Vote | None:
        meeting, now = self.sitting, view.now
        if meeting is None or now < meeting.voting_opens or view.me in meeting.voted:
            return None
        living: set[PlayerId | None] = {member.id for member in self.living()}
        if self.ballot and self.ballot.target not in living | {None}:
            self.ballot = None  # That player has left since.
        if self.ballot is None and (self.over or not self.attending):
            is_last = living - meeting.voted == {view.me}
            if is_last or now >= meeting.voting_opens + SKIP_AFTER:
                self.ballot = Vote(None)
        # The last vote ends the meeting, so it waits for this seat's own lines.
        has_more_to_say = self._lines and now < meeting.voting_closes - LAG
        if self.ballot is None or has_more_to_say or now < self._voted_at + REVOTE_AFTER:
            return None
        self._voted_at = now
        return self.ballot
