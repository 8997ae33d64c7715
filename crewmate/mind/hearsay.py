"""Evidence that everyone at a meeting has: what was said, how they voted, and who is gone."""

from collections import Counter
from collections.abc import Iterator

from crewmate.mind.evidence import SIGNS, Clue, Evidence, Headcount
from crewmate.mind.memory import Meeting, Memory
from crewmate.mind.places import NEXT_DOOR, Spot, gap, spot_of
from crewmate.mind.reading import Act
from crewmate.mind.thought import Citation
from crewmate.mind.transcript import ACCUSATIONS, WITNESSED, Transcript
from crewmate.senses.view import PlayerId

BREADTH = 2  # One who accuses more players than this is believed less about each.
TIME_TO_ANSWER = 3.0
FAR = 2 * NEXT_DOOR


def facts(memory: Memory, meeting: Meeting) -> Iterator[Evidence]:
    yield Headcount(meeting.present)
    for victim in meeting.victims:
        text = f"{memory.name(victim)} was killed"
        yield Clue("crew", victim, Citation(meeting.at, "sighting", text, victim))


def claims(memory: Memory, meeting: Meeting) -> Iterator[Clue]:
    # An impostor who makes up a charge is found out by the ejection, unless that ends the game.
    chat, is_last_ditch = meeting.chat, len(meeting.present) <= 2 * memory.at_large + 1
    accusing = (pair for pair, taken in chat.stands.items() if next(iter(taken)) in ACCUSATIONS)
    accused = Counter(speaker for speaker, _ in accusing)
    at_scene = chat.at_scene()
    for (speaker, subject), taken in chat.stands.items():
        # A witness's opinion adds nothing to their word, nor a second deed to the first.
        witnessed = [stand for stand in taken if stand in WITNESSED]
        for stand in witnessed[:1] or taken:
            if stand in ("said_near", "insists") and subject in at_scene:
                continue
            amount = min(1.0, BREADTH / accused[speaker]) if stand in ACCUSATIONS else 1.0
            kind = stand
            if witnessed and is_last_ditch:
                kind = "last_ditch"
            elif witnessed and chat.said(subject, speaker, ("countered",)):
                kind = "contested"
            yield Clue(kind, subject, taken[stand].citation, speaker, amount)


def whereabouts(memory: Memory, chat: Transcript) -> Iterator[Clue]:
    """Hold the rooms that players are put in against the body's, and against their own word."""

    def walk(room: str, other: Spot | None) -> float | None:
        spot = spot_of(memory.map, room)
        return gap(memory.map, spot, other) if spot and other else None

    body, at_scene = spot_of(memory.map, chat.body_room), chat.at_scene()
    for (speaker, subject), (room, line) in chat.sightings.items():
        if subject in at_scene or chat.said(speaker, subject, (*WITNESSED, "together")):
            continue
        from_body = walk(room, body)
        if from_body is not None and not NEXT_DOOR < from_body < FAR:
            kind = "put_near" if from_body <= NEXT_DOOR else "put_far"
            yield Clue(kind, subject, line.citation, speaker)
        apart = [walk(room, spot_of(memory.map, own)) for own in chat.alibis.get(subject, ())]
        if apart and all(each is not None and each > NEXT_DOOR for each in apart):
            yield Clue("clash", subject, line.citation, speaker)
    for player, rooms in chat.alibis.items():
        if chat.body_room in rooms and player != chat.caller and player not in at_scene:
            yield Clue("admits_near", player, rooms[chat.body_room].citation)


def evasions(meeting: Meeting) -> Iterator[Clue]:
    """Those who were asked where they were, and have gone on to talk of something else."""
    chat = meeting.chat
    for player, question in chat.asked.items():
        theirs = chat.by(player)
        has_story = player in chat.alibis or any(line.reading.act is Act.ALIBI for line in theirs)
        if not has_story and any(line.at > question.at + TIME_TO_ANSWER for line in theirs):
            yield Clue("dodged", player, question.citation)


def outcome(memory: Memory, meeting: Meeting) -> Iterator[Clue]:
    """What the votes and the ejection showed."""

    def clue(kind: str, subject: PlayerId, voter: PlayerId | None = None) -> Clue:
        names = (memory.name(player) for player in (subject, voter) if player is not None)
        text = SIGNS[kind].text.format(*names)
        cited = Citation(meeting.voted_at, "vote", text, subject if voter is None else voter)
        return Clue(kind, subject, cited, voter)

    shown, verdict, present = meeting.votes, meeting.verdict, meeting.present
    if shown is None:
        return
    for voter in present:
        target = shown.votes.get(voter)
        if target in present and target != voter:
            yield clue("voted", target, voter)
        if (
            voter in shown.votes
            and shown.ejected in present
            and shown.ejected not in (voter, target)
        ):
            yield clue("spared", shown.ejected, voter)
    if verdict and verdict.was_impostor is not None and verdict.player in present:
        yield clue("impostor" if verdict.was_impostor else "crew", verdict.player)
