"""A stand-in for the game: it hands Views to some Brains, and relays their chat and votes."""

from collections import Counter, defaultdict
from dataclasses import replace
from math import inf
from random import Random

from views import plain_view

from ai_brain import Brain
from crewmate import rules
from crewmate.actions import Say, Vote
from crewmate.character import Skill
from crewmate.llm import NoModel
from crewmate.maps import load_map
from crewmate.mind.places import spot_of
from crewmate.mind.reading import COLOR_NAMES
from crewmate.senses import percepts
from crewmate.senses.view import Corpse, Figure, MeetingView, Member, Options, Role, Stage

RED, BLUE, GREEN, PINK, ORANGE, YELLOW, BLACK, WHITE, PURPLE = range(9)
SKELD = load_map("skeld")


def at(room):
    return spot_of(SKELD, room).position


class Table:
    """Seats not in `bots` are people, who say and vote only what a test makes them."""

    def __init__(
        self,
        players=7,
        impostors=(RED,),
        bots=(BLUE,),
        names=(),
        model=None,
        skill=Skill.NORMAL,
        seed=0,
        strategy="full",
        **options,
    ):
        names = [*names, *(name.title() for name in COLOR_NAMES[len(names) : players])]
        self.everyone = {n: Member(n, name, n, True, False) for n, name in enumerate(names)}
        self.impostors = impostors
        self.options = replace(Options(impostors=len(impostors)), **options)
        self.brains = {
            seat: Brain(
                Random(f"{seed} {seat}"),
                model or NoModel(),
                skill=skill,
                crew=strategy,
                impostor=strategy,
            )
            for seat in bots
        }
        self.now = 100.0
        self.stage = Stage.LOBBY
        self.roster = dict(self.everyone)
        self.places, self.bodies, self.votes = {}, {}, {}
        self.meeting = None
        self.said, self.cast = [], []  # (time, seat, action)
        self._spoke_at = defaultdict(lambda: -inf)
        self._pending = defaultdict(list)

    def begin(self):
        self.stage, self.roster = Stage.ROUND, dict(self.everyone)
        self.places = {seat: complex(500 + 50 * seat) for seat in self.roster}
        self.tell(percepts.GameBegan())
        self.tell(percepts.RoundBegan())
        self.step()
        return self

    def tell(self, percept, seats=None):
        for seat in self.brains if seats is None else seats:
            self._pending[seat].append(percept)

    def play(self, seconds, rooms=None):
        """Put players in rooms, where they see one another, and let time pass."""
        self.places |= {seat: at(room) + 0.01 * seat for seat, room in (rooms or {}).items()}
        for _ in range(round(seconds / rules.STEP)):
            self.step()

    def kill(self, killer, victim):
        where = self.bodies[victim] = self.places[killer] = self.places.pop(victim)
        near = [seat for seat, place in self.places.items() if abs(place - where) < 3]
        self.tell(percepts.SawKill(killer, victim, where), near)
        self.step()

    def change(self, seat, **changes):
        self.roster = self.roster | {seat: self.roster[seat]._replace(**changes)}

    def call(self, caller, body=None):
        for victim in self.bodies:
            self.change(victim, alive=False)
        self.stage, self.bodies, self.votes = Stage.MEETING, {}, {}
        self.said, self.cast = [], []
        window = rules.voting_window(self.options, self.now)
        self.meeting = MeetingView(
            caller, body, self.now, self.now + 5, *window, frozenset(), False
        )
        self.step()

    def say(self, seat, text, then=1.0):
        self.tell(percepts.Heard(seat, text))
        self.play(then)

    def hold(self, limit=200):
        """Go on until every living bot has voted, or time is up."""
        end = min(self.meeting.voting_closes, self.now + limit)
        while self.now < end and any(self.is_in(s) and s not in self.votes for s in self.brains):
            self.step()
        return self.votes

    def close(self):
        tally = Counter(self.votes.values())
        top = tally.most_common(2)
        ejected = top[0][0] if top and (len(top) == 1 or top[0][1] > top[1][1]) else None
        self.meeting = self.meeting._replace(decided=True)
        self.tell(percepts.VotesShown(dict(self.votes), tally, ejected))
        if ejected is not None:
            self.change(ejected, alive=False)
            self.places.pop(ejected, None)
        self.step()
        if ejected is not None:
            self.tell(percepts.Ejected(ejected, ejected in self.impostors))
        self.stage, self.meeting = Stage.WAITING, None
        self.step()
        self.stage = Stage.ROUND
        self.tell(percepts.RoundBegan())
        self.step()
        return ejected

    def is_in(self, seat):
        member = self.roster[seat]
        return member.alive and not member.left and seat not in self.bodies

    def statements(self, seat):
        return [say.thought.statement for _, who, say in self.said if who == seat]

    def kinds(self, seat):
        return [statement.kind for statement in self.statements(seat) if statement]

    def suspicion(self, seat):
        return self.brains[seat].outlook.suspicion

    def step(self):
        self.now += rules.STEP
        pending, self._pending = self._pending, defaultdict(list)
        for seat, brain in self.brains.items():
            for action in brain.act(self.view(seat, pending[seat])):
                self._obey(seat, action)

    def view(self, seat, noticed=()):
        here = self.places.get(seat, 0j)
        is_impostor = seat in self.impostors
        allies = frozenset(self.impostors) - {seat} if is_impostor else frozenset()
        looking = self.stage is Stage.ROUND
        return plain_view(
            now=self.now,
            stage=self.stage,
            percepts=tuple(noticed),
            options=self.options,
            map=SKELD,
            roster=self.roster,
            me=seat,
            role=Role.IMPOSTOR if is_impostor else Role.CREWMATE,
            alive=self.is_in(seat),
            position=here,
            allies=allies,
            figures=tuple(
                Figure(who, place, who in allies)
                for who, place in self.places.items()
                if looking and who != seat and abs(place - here) < 3
            ),
            bodies=tuple(Corpse(who, p) for who, p in self.bodies.items() if abs(p - here) < 3),
            speak_ready_at=self._spoke_at[seat] + 3.3,
            meeting=self.meeting and self.meeting._replace(voted=frozenset(self.votes)),
        )

    def _obey(self, seat, action):
        """Whatever a test is about, no action may be one that the game would refuse."""
        assert action.thought.reasoning
        if isinstance(action, Say):
            assert self.now >= self._spoke_at[seat] + rules.CHAT_GAP
            assert 0 < len(action.text) <= rules.CHAT_LENGTH
            assert self.stage is Stage.LOBBY or self.now >= self.meeting.chat_opens
            self._spoke_at[seat] = self.now
            self.said.append((self.now, seat, action))
            self.tell(percepts.Heard(seat, action.text))
        else:
            assert isinstance(action, Vote)
            assert self.meeting.voting_opens <= self.now < self.meeting.voting_closes
            assert seat not in self.votes
            assert action.target is None or (self.is_in(action.target) and action.target != seat)
            self.votes[seat] = action.target
            self.cast.append((self.now, seat, action))
