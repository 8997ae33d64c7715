"""Evidence from this player's own eyes."""

from collections.abc import Iterator
from math import log

from crewmate import rules
from crewmate.maps.room_names import display_name
from crewmate.mind.evidence import SIGNS, Clue, Killing
from crewmate.mind.memory import GLANCE, Deed, Fix, Meeting, Memory
from crewmate.mind.opportunity import Scene
from crewmate.mind.places import NEXT_DOOR, Spot, gap, spot_of
from crewmate.mind.recollection import LATELY, Recollection
from crewmate.mind.thought import Citation
from crewmate.mind.voice import Kind
from crewmate.senses.view import PlayerId, Role

EYES_ERR = 0.05  # Even someone who could not have done it keeps these odds.
DISGUISED = 0.6  # What a sighting is worth when it may have been a Shapeshifter.
LONG_ENOUGH = 8.0  # Seconds alone with an impostor that would usually have been the last.

_DEEDS = {
    Kind.SAW_KILL: "killed",
    Kind.SAW_VENT: "vented",
    Kind.SAW_VANISH: "vanished",
    Kind.SAW_SHIFT: "shifted",
    Kind.VISUAL: "visual",
}


def deed_clue(memory: Memory, deed: Deed) -> Clue:
    kind, allows = _DEEDS[deed.kind], memory.options.allows
    if kind == "vented" and allows(Role.ENGINEER):
        kind = "vented_or_engineer"
    elif kind in ("killed", "vented") and allows(Role.SHAPESHIFTER):
        kind += "_or_framed"
    subject, source = deed.who, None
    if kind == "shifted" and deed.other is not None:
        subject, source = deed.other, deed.who
    text = SIGNS[_DEEDS[deed.kind]].text.format(memory.name(subject), memory.name(deed.who))
    if deed.position is not None:
        text += f" in {display_name(memory.map.room_at(deed.position))}"
    return Clue(kind, subject, Citation(deed.at, "sighting", text, deed.who), source)


def killing(
    memory: Memory, meeting: Meeting, recalled: Recollection, victim: PlayerId, scene: Scene
) -> Killing:
    """Weigh everyone at the meeting as the killer of a victim whose death this player missed."""
    trust = DISGUISED if memory.options.allows(Role.SHAPESHIFTER) else 1.0
    beside, clues = recalled.last_with(victim), []
    for suspect in meeting.present:
        if fix := scene.closest_call(suspect):
            odds = log((scene.opportunity(suspect) + EYES_ERR) / (1 + EYES_ERR))
            seen = sighting(memory, recalled, suspect, fix)
            clues.append(Clue("opportunity", suspect, seen, amount=odds * trust))
        if fix := beside.get(suspect):
            text = f"I last saw {memory.name(victim)} with {memory.name(suspect)}"
            seen = Citation(fix.at, "sighting", text, suspect)
            clues.append(Clue("last_with", suspect, seen, amount=scene.freshness(fix) * trust))
        if suspect == meeting.caller and victim == meeting.body:
            text = f"{memory.name(suspect)} reported {memory.name(victim)}'s body"
            clues.append(Clue("reported", suspect, Citation(meeting.at, "sighting", text, suspect)))
    # The killer may have left the game since.
    return Killing(meeting.present + memory.leavers, tuple(clues))


def sighting(memory: Memory, recalled: Recollection, player: PlayerId, fix: Fix) -> Citation:
    room, ago = display_name(memory.map.room_at(fix.position)), recalled.ended - fix.at
    text = f"I saw {memory.name(player)} in {room} {ago:.0f} s before the meeting"
    return Citation(fix.at, "sighting", text, player)


def mercies(memory: Memory, meeting: Meeting, recalled: Recollection) -> Iterator[Clue]:
    """Those who could have killed this player unseen, and did not."""
    armed = recalled.began + memory.options.kill_cooldown
    for player, seconds in recalled.seconds_alone_with(armed).items():
        if player in meeting.present:
            text = f"{memory.name(player)} had me alone for {seconds:.0f} s"
            seen = Citation(recalled.tracks[player][-1].at, "sighting", text, player)
            yield Clue("spared_me", player, seen, amount=min(seconds / LONG_ENOUGH, 1.0))


def check_alibi(memory: Memory, recalled: Recollection, player: PlayerId, room: str) -> Clue | None:
    """Hold a player's word that they were in a room against what this one saw."""
    spot, track = spot_of(memory.map, room), recalled.tracks.get(player, [])
    if spot is None:
        return None
    if there := [fix for fix in track if memory.map.room_at(fix.position) == room]:
        return Clue("alibi_seen", player, sighting(memory, recalled, player, there[-1]))
    if track and _is_ruled_out(memory, recalled, track, spot):
        return Clue("alibi_false", player, sighting(memory, recalled, player, track[-1]))
    if not recalled.lately(track) and _kept_watch(recalled, room):
        text = f"I was in {display_name(room)}, and {memory.name(player)} was not"
        return Clue("alibi_absent", player, Citation(recalled.ended, "sighting", text, player))
    return None


def _is_ruled_out(memory: Memory, recalled: Recollection, track: list[Fix], spot: Spot) -> bool:
    """Whether the sightings leave no time lately for a walk to the spot."""
    fixes = recalled.lately(track)[::4]
    walks = [(fix.at, gap(memory.map, Spot(fix.position), spot)) for fix in fixes]
    speed = rules.speed(memory.options, alive=True)
    return bool(walks) and all(
        any(walk > NEXT_DOOR / 2 + speed * abs(recalled.ended - ago - at) for at, walk in walks)
        for ago in range(0, round(LATELY) + 1, 2)
    )


def _kept_watch(recalled: Recollection, room: str) -> bool:
    """Whether this player has been in the room all the while, with every corner of it in sight."""
    game_map = recalled.map
    lately = [glance for glance in recalled.glances if glance.at >= recalled.ended - LATELY]
    corners = [
        point for area in game_map.rooms.areas if area.room == room for point in area.outline
    ]
    return (
        len(lately) * GLANCE >= LATELY - 1
        and all(game_map.room_at(glance.position) == room for glance in lately)
        and all(
            abs(corner - position) <= sight and game_map.can_see(position, corner)
            for position, sight in {(glance.position, glance.sight) for glance in lately}
            for corner in corners
        )
    )
