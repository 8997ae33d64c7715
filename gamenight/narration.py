"""The wire's events in plain words, as a spectator who sees everything would tell them."""

from collections import Counter

from crewmate import events
from crewmate.effects.world import map_of
from crewmate.maps.room_names import display_name
from crewmate.text import printable
from game_state import Ballot, Ending, GameState, PlayerId

ENDINGS: dict[int, str] = {
    Ending.CREW_BY_VOTE: "the crew voted out the last impostor",
    Ending.CREW_BY_TASKS: "the crew finished its tasks",
    Ending.IMPOSTORS_BY_VOTE: "the impostors won the vote",
    Ending.IMPOSTORS_BY_KILL: "the impostors killed enough of the crew",
    Ending.IMPOSTORS_BY_SABOTAGE: "the impostors won by sabotage",
    Ending.IMPOSTORS_LEFT: "the impostors left",
    Ending.CREW_LEFT: "too many of the crew left",
}

_PLAIN: dict[type, str] = {
    events.Joined: "Joined the lobby",
    events.Kicked: "The host removed this player",
    events.HostChanged: "The host changed",
    events.GameStarted: "The game started",
    events.TaskCompleted: "{player} finished a task",
    events.Killed: "{killer} killed {victim} in {position}",
    events.KillBlocked: "{killer} tried to kill {victim}, who was shielded",
    events.Shielded: "{angel} shielded {player}",
    events.VentEntered: "{player} entered a vent in {position}",
    events.VentLeft: "{player} came out of a vent in {position}",
    events.Shifted: "{player} took the shape of {into} in {position}",
    events.Vanished: "{player} vanished in {position}",
    events.Appeared: "{player} appeared in {position}",
}


def describe(event: events.Event, state: GameState) -> str | None:
    """One line that is safe to print, or None for an event that is not worth one."""
    text = _describe(event, state)
    return text and printable(text)


def _describe(event: events.Event, state: GameState) -> str | None:
    def name(seat: int | None) -> str:
        if seat == Ballot.SKIP:
            return "skip"
        player = None if seat is None else state.players.get(PlayerId(seat))
        return player.name if player and player.name else "someone"

    def word(value: int | complex) -> str:
        return name(value) if isinstance(value, int) else display_name(map_of(state).room_at(value))

    match event:
        case events.Chatted(player, text, dead):
            return f"{name(player)}{' (ghost)' * dead}: {text}"
        case events.Left():
            return f"{event.name or 'someone'} left"
        case events.Sabotaged(system):
            return f"Sabotage: {system.name.lower()}"
        case events.Repaired(system):
            return f"Mended: {system.name.lower()}"
        case events.MeetingCalled(caller, None):
            return f"{name(caller)} called an emergency meeting"
        case events.MeetingCalled(caller, body):
            return f"{name(caller)} found the body of {name(body)}"
        case events.Voted(voter, target):
            return f"{name(voter)} voted: {name(target)}"
        case events.VotingEnded(tie=tie, ejected=ejected):
            counted = Counter(event.counted.values())
            tally = ", ".join(f"{name(choice)} {count}" for choice, count in counted.most_common())
            result = "Nobody" if ejected is None else name(ejected)
            return f"{result} was ejected{' after a tie' * tie} ({tally or 'no votes'})"
        case events.GameOver(reason):
            return f"Game over: {ENDINGS.get(reason, f'reason {reason}')}"
    template = _PLAIN.get(type(event))
    return template and template.format_map(
        {k: word(v) for k, v in event.fields().items() if v is not None}
    )
