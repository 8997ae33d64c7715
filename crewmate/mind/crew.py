"""The full crewmate: it deduces, and holds up its end of the conversation."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from crewmate.mind import testimony, voting
from crewmate.mind.agenda import CHORUS
from crewmate.mind.deduction import Deduction, Inquest
from crewmate.mind.memory import Deed, Meeting, Memory
from crewmate.mind.reading import Act
from crewmate.mind.recollection import Recollection
from crewmate.mind.strategy import Choice, Remark, Strategy, Urgency
from crewmate.mind.thought import Statement
from crewmate.mind.transcript import ACCUSATIONS, DEFENCES, WITNESSED, Line
from crewmate.mind.voice import Kind
from crewmate.player import Outlook
from crewmate.senses.view import PlayerId

SURE = 0.85
LIKELY = 0.45
CLEARED = 0.12
DAMNING = 9.0  # Odds from its own eyes at which it names a suspect outright.

_OPINIONS = (Kind.SUSPECT, Kind.BUTTON, Kind.LYING)
_STORIES = (*WITNESSED, "contested", "said_near", "together")


def say(kind: Kind, urgency: Urgency, reasoning: str, *players: PlayerId) -> Remark:
    return Remark(Statement(kind, players), urgency, reasoning)


class Crewmate(Strategy):
    def __init__(self, memory: Memory, rng: Random) -> None:
        super().__init__(memory, rng)
        self.deduction = Deduction(memory, memory.me)
        self._inquest: Inquest | None = None
        self._alibi: Remark | None = None  # For the last round in which somebody died.
        self._last_meeting = 0.0
        self._last_vote: PlayerId | None = None

    @property
    def chances(self) -> dict[PlayerId, float]:
        return self.deduction.beliefs.chances

    @property
    def suspect(self) -> PlayerId | None:
        return max(self.memory.others, key=self.chances.__getitem__, default=None)

    def deeds(self) -> list[Deed]:
        """Those that it has seen others do, newest first."""
        seen = (deed for deed in self.memory.deeds.values() if self._counts(deed))
        return sorted(seen, key=lambda deed: -deed.at)

    def inquest(self, meeting: Meeting) -> Inquest:
        if self._inquest is None or self._inquest.meeting is not meeting:
            self._inquest = Inquest(self.memory, meeting, self.recollect(meeting))
            if meeting.victims or self._alibi is None:
                self._alibi = self.make_alibi(self._inquest)
        return self._inquest

    def recollect(self, meeting: Meeting) -> Recollection:
        memory, played = self.memory, self.memory.round
        glances = (g for g in played.glances if g.at >= meeting.at - memory.aptitude.recall)
        return Recollection(memory.map, played.began, meeting.at, glances, played.bodies)

    def make_alibi(self, inquest: Inquest) -> Remark | None:
        recalled = inquest.recalled
        return testimony.alibi(
            self.memory, recalled, testimony.last_stays(recalled), self.memory.others
        )

    def think(self) -> None:
        memory, meeting, deeds = self.memory, self.memory.meeting, self.deeds()
        self.deduction.reconsider(self.inquest(meeting) if meeting else None, deeds)
        suspicion = {player: self.chances[player] for player in memory.others}
        fresh = [deed.who for deed in deeds if deed.at > self._last_meeting]
        is_news = (p in fresh or p != self._last_vote for p, c in suspicion.items() if c >= SURE)
        self.outlook = Outlook(suspicion, wants_meeting=any(is_news))
        self._take_stock()

    def review(self, meeting: Meeting) -> None:
        self.deduction.settle(self.inquest(meeting), self.deeds())
        self._last_meeting, self._last_vote, self._inquest = meeting.at, meeting.my_vote, None

    def choices(self, meeting: Meeting) -> list[Choice]:
        return voting.open_choices(self.memory, meeting, self.deduction)

    def remarks(self, meeting: Meeting) -> Iterator[Remark]:
        inquest = self.inquest(meeting)
        yield from self._news(inquest)
        for line in meeting.chat.questions:
            if line.speaker != self.memory.me and (answer := self._answer(inquest, line)):
                yield replace(answer, urgency=Urgency.URGENT, cue=line.citation)
        yield from self._defence(meeting)
        if not self._is_settled(meeting):
            yield from self._leads(inquest)
            yield from self._questions(meeting)
            yield from self._untold_story(meeting)
        yield from self._vouchers(inquest)
        yield from self._second_thoughts(meeting)
        yield say(Kind.NOTHING, Urgency.FILLER, "I have nothing to add.")

    def _counts(self, deed: Deed) -> bool:
        """Its own venting is no news, but its double turning into someone is."""
        return deed.who != self.memory.me or deed.kind is Kind.SAW_SHIFT

    def _story(self) -> Remark | None:
        """Its alibi. To name its company is to vouch for them, so it leaves out a suspect."""
        if self._alibi is None:
            return None
        told, allies = self._alibi.statement, self.memory.allies
        company = tuple(p for p in told.players if p in allies or self.chances[p] < LIKELY)
        return replace(self._alibi, statement=replace(told, players=company))

    def _untold_story(self, meeting: Meeting) -> Iterator[Remark]:
        is_due = meeting.victims and self.memory.me not in meeting.chat.alibis
        if is_due and (story := self._story()):
            yield story

    def _would_point_at(self, player: PlayerId) -> bool:
        return self.chances[player] > CLEARED

    def _take_stock(self) -> None:
        memory, suspect = self.memory, self.suspect
        chance = 0.0 if suspect is None else self.chances[suspect]
        if suspect is None or chance < LIKELY:
            self.plan, self.mood = "Find out where everyone was.", "unsure"
        elif chance < SURE:
            self.plan, self.mood = f"Press {memory.name(suspect)}.", "suspicious"
        else:
            self.plan, self.mood = f"Get {memory.name(suspect)} voted out.", "sure"
        if memory.meeting and memory.meeting.chat.about(memory.me):
            self.mood = "indignant"

    def _is_settled(self, meeting: Meeting) -> bool:
        """Once a witness is believed, or votes are pledged, nobody asks where the rest were."""
        suspect, chat = self.suspect, meeting.chat
        pledged = [voter for voter in chat.pledges if voter != self.memory.me]
        if suspect is None or (len(pledged) > CHORUS and len(chat.alibis) > CHORUS):
            return True
        return self.chances[suspect] >= SURE and bool(meeting.chat.about(suspect, WITNESSED))

    def _news(self, inquest: Inquest) -> Iterator[Remark]:
        memory, meeting = self.memory, inquest.meeting
        worst: dict[PlayerId, Remark] = {}
        for deed in sorted(self.deeds(), key=_gravity):
            culprit, report = deed.who, testimony.deed_report(memory, deed)
            if deed.kind is Kind.SAW_SHIFT and deed.other is not None and not self.chances[culprit]:
                culprit = deed.other  # It was a disguise being shed.
                report = replace(report, statement=replace(report.statement, players=(culprit,)))
            if culprit in memory.others and self.chances[culprit] > CLEARED:
                worst[culprit] = report
        yield from worst.values()
        if meeting.chat.body_room is None and (found := self._body_report(inquest)):
            yield found
        if meeting.caller == memory.me and meeting.body is None and not worst:
            yield self._explained(Kind.BUTTON, Urgency.URGENT)
            yield from self._exposure()

    def _body_report(self, inquest: Inquest) -> Remark | None:
        victim, bodies = inquest.meeting.body, inquest.recalled.bodies
        if inquest.meeting.caller != self.memory.me or victim is None or victim not in bodies:
            return None
        return testimony.body_report(self.memory, victim, bodies[victim])

    def _exposure(self) -> Iterator[Remark]:
        """Remind the room that an ejection has given the lie to the suspect's story."""
        suspect = self.suspect
        if suspect is None or self.chances[suspect] < SURE:
            return
        for clue in self.deduction.grounds(suspect):
            if clue.source == suspect and clue.kind in _STORIES:
                reasoning = f"{self.deduction.explain(clue)}, and that has not held up."
                statement = Statement(Kind.LYING, (suspect,))
                yield Remark(statement, Urgency.USEFUL, reasoning, (clue.citation,))

    def _answer(self, inquest: Inquest, line: Line) -> Remark | None:
        """The reply to a question that is put to this player and still hangs in the air."""
        memory, meeting, reading = self.memory, inquest.meeting, line.reading
        is_mine = memory.name(memory.me) in reading.addressed
        if meeting.chat.has_answered(memory.me, line):
            return None
        if reading.act is Act.ASK_BODY and (report := self._body_report(inquest)):
            return report
        if reading.act is Act.ASK_ALIBI and is_mine:
            return self._story() or say(Kind.NOTHING, Urgency.URGENT, "I have no room to name.")
        if reading.act is Act.ASK_WHY and (accused := self._accused_by_me(meeting, line)):
            return self._proof(inquest, accused[-1])
        if is_mine and reading.act in (Act.ASK_WHO, Act.ASK_WHY, Act.ASK_BODY):
            return self._explained(Kind.SUSPECT, Urgency.URGENT)
        return None

    def _accused_by_me(self, meeting: Meeting, question: Line) -> list[PlayerId]:
        """Whom this player has accused, if that is what a "why?" asks about."""
        memory, chat, reading = self.memory, meeting.chat, question.reading
        accused = [p for p in memory.others if chat.said(memory.me, p, ACCUSATIONS)]
        named = [player for player in accused if memory.name(player) in reading.mentioned]
        follows_me = chat.claimant_before(question) == memory.me and not reading.mentioned
        is_mine = follows_me or memory.name(memory.me) in reading.addressed
        return named or (accused if is_mine else [])

    def _proof(self, inquest: Inquest, accused: PlayerId) -> Remark | None:
        facts = (*self._news(inquest), *self._leads(inquest))
        about = (remark for remark in facts if remark.statement.players[:1] == (accused,))
        return next((each for each in about if each.statement.kind not in _OPINIONS), None)

    def _explained(self, kind: Kind, urgency: Urgency) -> Remark:
        """Name the suspect, with the reasons, or admit to having none."""
        suspect = self.suspect
        if suspect is None or self.chances[suspect] < LIKELY:
            blank = kind if kind is Kind.BUTTON else Kind.NOTHING
            return say(blank, urgency, "Nobody stands out to me.")
        case = voting.case_against(self.memory, self.deduction, suspect)
        return Remark(Statement(kind, (suspect,)), urgency, case.reasoning, case.citations)

    def _defence(self, meeting: Meeting) -> Iterator[Remark]:
        memory, chat = self.memory, meeting.chat
        charges = chat.about(memory.me)
        if not charges:
            return
        cited = (charges[0].citation,)
        for line in chat.about(memory.me, WITNESSED):
            if line.speaker in memory.living and not chat.said(memory.me, line.speaker, WITNESSED):
                reasoning = f"{memory.name(line.speaker)} cannot have seen that."
                kind = Kind.LYING if self.chances[line.speaker] >= LIKELY else Kind.DENY
                statement = Statement(kind, (line.speaker,) if kind is Kind.LYING else ())
                yield Remark(statement, Urgency.URGENT, reasoning, (line.citation,))
        if not any(chat.said(memory.me, line.speaker, ACCUSATIONS) for line in charges):
            yield Remark(Statement(Kind.DENY), Urgency.USEFUL, "I am being accused.", cited)
        yield from (replace(story, urgency=Urgency.USEFUL) for story in self._untold_story(meeting))

    def _vouchers(self, inquest: Inquest) -> Iterator[Remark]:
        """Clear whoever it can: at once if they are accused, and else when there is a lull."""
        memory, chat = self.memory, inquest.meeting.chat
        visuals = {deed.who: deed for deed in self.deeds() if deed.kind is Kind.VISUAL}
        placed = [player for _, player in chat.sightings]
        for player in memory.others:
            is_accused = bool(chat.about(player))
            is_old_news = chat.about(player, DEFENCES) or self._is_settled(inquest.meeting)
            if self.chances[player] >= LIKELY or chat.said(memory.me, player, DEFENCES):
                continue
            deed = visuals.get(player)
            if deed and (is_accused or deed.at > self._last_meeting):
                remark: Remark | None = testimony.deed_report(memory, deed)
            else:
                remark = testimony.vouch(memory, inquest, player)
            if remark and is_accused:
                yield replace(remark, urgency=Urgency.USEFUL)
            elif remark and not is_old_news:
                kind = remark.statement.kind
                if kind is not Kind.TRUST and (kind is not Kind.SAW or player not in placed):
                    yield remark

    def _leads(self, inquest: Inquest) -> Iterator[Remark]:
        memory, meeting = self.memory, inquest.meeting
        heard = (player for player in meeting.chat.alibis if player in memory.others)
        yield from filter(None, (testimony.contradiction(memory, inquest, p) for p in heard))
        unsolved = inquest.unsolved(self.deeds())
        leads = [lead for victim in unsolved for lead in testimony.leads(memory, inquest, victim)]
        leads = [lead for lead in leads if self._would_point_at(lead[1].statement.players[0])]
        for odds, remark in sorted(leads, key=lambda lead: -lead[0])[:1]:
            kind, (suspect, *_) = remark.statement.kind, remark.statement.players
            placed = [room for (_, p), (room, _) in meeting.chat.sightings.items() if p == suspect]
            if kind is not Kind.SAW or remark.statement.rooms[0] not in placed:
                yield remark
            if odds >= DAMNING and suspect == self.suspect:
                yield replace(remark, statement=Statement(Kind.SUSPECT, (suspect,)))

    def _questions(self, meeting: Meeting) -> Iterator[Remark]:
        memory, chat, suspect = self.memory, meeting.chat, self.suspect
        if meeting.body is not None and chat.body_room is None:
            if meeting.caller != memory.me and not chat.has(Act.ASK_BODY):
                yield say(Kind.ASK_BODY, Urgency.USEFUL, "Nothing fits until I know where.")
            return
        if meeting.victims and suspect is not None and self.chances[suspect] >= LIKELY:
            name = memory.name(suspect)
            is_asked = suspect in chat.asked or len(chat.asked) >= CHORUS
            if suspect not in chat.alibis and not is_asked:
                yield say(Kind.ASK_ALIBI, Urgency.ROUTINE, f"{name} has not said where.", suspect)
        if meeting.victims and not chat.has(Act.ASK_ALIBI) and not chat.alibis:
            yield say(Kind.ASK_ALIBI, Urgency.ROUTINE, "I want everyone's story to compare.")
        if not chat.stands and not chat.has(Act.ASK_WHO) and meeting.caller != memory.me:
            yield say(Kind.ASK_WHO, Urgency.CLOSING, "Nobody has named anyone yet.")

    def _second_thoughts(self, meeting: Meeting) -> Iterator[Remark]:
        memory, chat = self.memory, meeting.chat
        for player in memory.others:
            line = chat.said(memory.me, player, ("hunch", "insists", "echo"))
            if line and self.chances[player] < CLEARED:
                reasoning = f"{memory.name(player)} looks safe after all."
                yield say(Kind.RETRACT, Urgency.USEFUL, reasoning, player)
        skippers = [voter for voter, target in chat.pledges.items() if target is None]
        if skippers and voting.skip_loses(self.deduction.beliefs, memory.living):
            yield say(Kind.NO_SKIP, Urgency.USEFUL, "One more kill would end the game.")


def _gravity(deed: Deed) -> tuple[bool, float]:
    return deed.kind is Kind.SAW_KILL, deed.at
