"""Which of the wire's events this player would notice, and how they would seem."""

from collections import Counter

from crewmate import events as happened
from crewmate.senses import percepts as noticed
from crewmate.senses.eyes import Eyes
from game_state import CREW_WINS, Ballot, GamePhase, GameState, Player, PlayerId, Role

_SIGHTS = {
    happened.VentEntered: noticed.SawVent,
    happened.VentLeft: noticed.SawVent,
    happened.Vanished: noticed.SawPhantom,
    happened.Appeared: noticed.SawPhantom,
    happened.Animated: noticed.SawVisualTask,
}


def witness(
    event: happened.Event, state: GameState, me: Player, eyes: Eyes
) -> noticed.Percept | None:
    named = (getattr(event, part, None) for part in ("player", "killer", "victim"))
    if any(seat is not None and seat not in state.players for seat in named):
        return None  # That player has left the lobby since.
    match event:
        case happened.Chatted():
            return _chat(event, state, me)
        case happened.Killed():
            return _kill(event, state, me, eyes)
        case happened.KillBlocked(killer=me.player_id):
            return noticed.HitShield()
        case happened.Boarded(player=me.player_id):
            return noticed.RideGranted()
        case happened.VotingEnded():
            return _votes(event, state)
        case happened.GameOver():
            return noticed.GameEnded(event.reason in CREW_WINS)
        case happened.Deed():
            return _deed(event, state, me, eyes)
    return None


def _chat(event: happened.Chatted, state: GameState, me: Player) -> noticed.Percept | None:
    hidden = me.is_alive and (event.dead or state.phase is GamePhase.TASKS)
    return None if hidden else noticed.Heard(event.player, event.text, event.dead)


def _kill(
    event: happened.Killed, state: GameState, me: Player, eyes: Eyes
) -> noticed.Percept | None:
    killer, victim = state.players[event.killer], state.players[event.victim]
    if me in (killer, victim) or (_watching(state) and eyes.sees(event.position)):
        return noticed.SawKill(eyes.looks_like(killer), event.victim, event.position)
    hears = not eyes.jammed and (not me.is_impostor or state.options.of(Role.NOISEMAKER).visible)
    return noticed.HeardAlarm(event.position) if victim.role is Role.NOISEMAKER and hears else None


def _deed(event: happened.Deed, state: GameState, me: Player, eyes: Eyes) -> noticed.Percept | None:
    doer = state.players[event.player]
    if doer is me or not (doer.is_alive and _watching(state) and eyes.sees(event.position)):
        return None
    if isinstance(event, happened.Shifted):
        recognisable = eyes.looks_like(doer) is not None
        return noticed.SawShift(event.was, event.into, event.position) if recognisable else None
    if isinstance(event, happened.Animated) and not state.options.visual_tasks:
        return None
    percept: noticed.Percept = _SIGHTS[type(event)](eyes.looks_like(doer), event.position)
    return percept


def _watching(state: GameState) -> bool:
    return state.phase is GamePhase.TASKS and state.now >= state.free_at


def _votes(event: happened.VotingEnded, state: GameState) -> noticed.Percept:
    votes = {
        voter: None if choice == Ballot.SKIP else PlayerId(choice)
        for voter, choice in event.votes.items()
        if voter in state.players and (choice == Ballot.SKIP or choice in state.players)
    }
    tally = Counter(sorted(votes.values(), key=str))  # Sorted, to hide the order of the voters.
    return noticed.VotesShown({} if state.options.anonymous_votes else votes, tally, event.ejected)
