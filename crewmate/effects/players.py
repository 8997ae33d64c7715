"""What each call on a player's own objects does."""

from collections.abc import Callable
from math import inf
from typing import Any

from crewmate import events, rules
from crewmate.effects import meetings
from crewmate.effects.world import begin_round, begin_trip, map_of, player_at
from crewmate.mind.reading import quick_chat
from crewmate.wire import rpcs
from crewmate.wire.codec import is_newer
from game_state import GHOSTS, Body, GameState, Player, Role

LONGEST_LINE = 500  # Real clients stop at 100 characters. The rest of a longer line is dropped.
LONGEST_NAME = 32
UNANSWERED_KILL = 6.0  # By then Hazel has delivered the request, or given up.

Effect = Callable[[GameState, Player, Any], events.Event | None]
EFFECTS: dict[type, Effect] = {}


def _effect_of(*calls: type) -> Callable[[Effect], Effect]:
    def register(effect: Effect) -> Effect:
        EFFECTS.update(dict.fromkeys(calls, effect))
        return effect

    return register


@_effect_of(rpcs.SetName)
def _name(state: GameState, player: Player, call: rpcs.SetName) -> None:
    player.name = call.name[:LONGEST_NAME]


@_effect_of(rpcs.SetColor)
def _color(state: GameState, player: Player, call: rpcs.SetColor) -> None:
    player.color = call.color % rules.COLORS


@_effect_of(rpcs.SetRole)
def _role(state: GameState, player: Player, call: rpcs.SetRole) -> events.Event | None:
    # Playing a role from some later version as plain crew can break no rule.
    role = next((role for role in Role if role == call.role), Role.CREWMATE)
    if role in GHOSTS:
        player.ghost_role, player.is_alive = role, False
        return None
    is_first = player.role is None
    player.role = role
    if is_first and (state.me is None or state.me.role is None or player is state.me):
        begin_round(state, after_meeting=False)  # The intro starts once we have our own role.
    elif player.is_impostor:
        player.kill_ready_at = state.free_at + rules.FIRST_COOLDOWN
    return events.RoleDealt(player.player_id)


@_effect_of(rpcs.SetTasks)
def _tasks(state: GameState, player: Player, call: rpcs.SetTasks) -> None:
    player.tasks = call.tasks[:256]


@_effect_of(rpcs.CompleteTask)
def _task_done(state: GameState, player: Player, call: rpcs.CompleteTask) -> events.Event | None:
    if call.index >= len(player.tasks):
        return None
    player.tasks_done |= {call.index}
    return events.TaskCompleted(player.player_id, call.index, player.tasks[call.index])


@_effect_of(rpcs.PlayAnimation)
def _animation(state: GameState, player: Player, call: rpcs.PlayAnimation) -> events.Event:
    return events.Animated(player.player_id, player.position)


@_effect_of(rpcs.SetScanner)
def _scanner(state: GameState, player: Player, call: rpcs.SetScanner) -> events.Event | None:
    player.scanning = call.on
    return events.Animated(player.player_id, player.position) if call.on else None


@_effect_of(rpcs.SendChat)
def _chat(state: GameState, player: Player, call: rpcs.SendChat) -> events.Event:
    text = call.text[:LONGEST_LINE]
    player.spoke_at = state.now
    state.chat_messages.append({"sender": player.name, "message": text})
    return events.Chatted(player.player_id, text, not player.is_alive)


@_effect_of(rpcs.SendQuickChat)
def _quick_chat(state: GameState, player: Player, call: rpcs.SendQuickChat) -> events.Event | None:
    def word(item: rpcs.QuickPlayer | rpcs.QuickPhrase) -> str | int:
        if isinstance(item, rpcs.QuickPhrase):
            return item.phrase
        return state.players[item.player].name if item.player in state.players else "nobody"

    match call.content:
        case rpcs.QuickSentence(phrase, items):
            text = quick_chat.render(phrase, [word(item) for item in items])
        case rpcs.QuickPhrase(phrase):
            text = quick_chat.render(phrase, [])
        case item:
            text = quick_chat.render(None, [word(item)])
    return _chat(state, player, rpcs.SendChat(text))


@_effect_of(rpcs.CheckMurder)
def _kill_asked(state: GameState, player: Player, call: rpcs.CheckMurder) -> None:
    # Asking again within half a cooldown is a ban, even if a plugin cancelled the first kill.
    player.kill_ready_at = state.now + UNANSWERED_KILL + state.options.kill_cooldown / 2


@_effect_of(rpcs.MurderPlayer)
def _kill(state: GameState, killer: Player, call: rpcs.MurderPlayer) -> events.Event | None:
    victim = player_at(state, call.victim)
    if call.result & rpcs.SHIELDED:
        victim.shielded_until = -inf
        killer.kill_ready_at = state.now + state.options.kill_cooldown / 2
        return events.KillBlocked(killer.player_id, victim.player_id)
    if not call.result & rpcs.KILLED or any(b.player == victim.player_id for b in state.bodies):
        return None
    victim.is_alive = victim.scanning = False
    victim.vent = None
    killer.position = victim.position
    if killer is state.me and (game_map := map_of(state)).surveyed:
        # If the news is late, the victim's ghost may have floated into a wall by now.
        killer.position = game_map.nearest_floor(victim.position)
    killer.kill_ready_at = state.now + state.options.kill_cooldown
    lasts = state.options.of(Role.VIPER).duration if killer.role is Role.VIPER else inf
    state.bodies.append(Body(victim.player_id, victim.position, state.now + lasts))
    return events.Killed(killer.player_id, victim.player_id, victim.position)


@_effect_of(rpcs.Exiled)
def _exiled(state: GameState, player: Player, call: rpcs.Exiled) -> None:
    player.is_alive = False


@_effect_of(rpcs.StartMeeting)
def _meeting(state: GameState, player: Player, call: rpcs.StartMeeting) -> events.Event | None:
    return meetings.call(state, player, call.body)


@_effect_of(rpcs.EnterVent)
def _enter_vent(state: GameState, player: Player, call: rpcs.EnterVent) -> events.Event:
    player.vent = call.vent
    return events.VentEntered(player.player_id, _go_to_vent(state, player, call.vent), call.vent)


@_effect_of(rpcs.ExitVent, rpcs.BootFromVent)
def _leave_vent(
    state: GameState, player: Player, call: rpcs.ExitVent | rpcs.BootFromVent
) -> events.Event:
    player.vent = None
    return events.VentLeft(player.player_id, _go_to_vent(state, player, call.vent), call.vent)


def _go_to_vent(state: GameState, player: Player, vent: int) -> complex:
    if found := map_of(state).vents.get(vent):
        player.position = found.stand
    return player.position


@_effect_of(rpcs.SnapTo)
def _snap(state: GameState, player: Player, call: rpcs.SnapTo) -> None:
    if is_newer(call.sequence, player.sequence):
        player.position, player.sequence = call.position, call.sequence
        if player.vent is not None and (vents := map_of(state).vents):
            player.vent = min(vents.values(), key=lambda vent: abs(vent.pos - call.position)).id


@_effect_of(rpcs.ClimbLadder)
def _ladder(state: GameState, player: Player, call: rpcs.ClimbLadder) -> None:
    begin_trip(state, player, "ladder")


@_effect_of(rpcs.UseZipline)
def _zipline(state: GameState, player: Player, call: rpcs.UseZipline) -> events.Event:
    begin_trip(state, player, "zipline")
    return events.Boarded(player.player_id)


@_effect_of(rpcs.ProtectPlayer)
def _protect(state: GameState, angel: Player, call: rpcs.ProtectPlayer) -> events.Event:
    target = player_at(state, call.target)
    target.shielded_until = state.now + state.options.of(Role.GUARDIAN_ANGEL).duration
    return events.Shielded(angel.player_id, target.player_id)


@_effect_of(rpcs.Shapeshift)
def _shapeshift(state: GameState, player: Player, call: rpcs.Shapeshift) -> events.Event | None:
    into = player_at(state, call.target).player_id
    was = player.player_id if player.disguise is None else player.disguise
    player.disguise = None if into == player.player_id else into
    return events.Shifted(player.player_id, player.position, was, into) if call.animate else None


@_effect_of(rpcs.StartVanish)
def _vanish(state: GameState, player: Player, call: rpcs.StartVanish) -> events.Event:
    player.vanished = True
    return events.Vanished(player.player_id, player.position)


@_effect_of(rpcs.StartAppear)
def _appear(state: GameState, player: Player, call: rpcs.StartAppear) -> events.Event | None:
    player.vanished = False
    in_the_open = call.animate and player.vent is None
    return events.Appeared(player.player_id, player.position) if in_the_open else None
