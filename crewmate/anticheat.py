"""Impostor's anti-cheat, as a table.

The bot holds its own messages against it before sending them, and the practice server holds
everyone's against it. A violation on a real server removes the player and bans its address.
"""

from collections.abc import Set
from enum import Enum, auto
from typing import NamedTuple

from crewmate import rules
from crewmate.effects.world import map_of
from crewmate.wire import messages as wire
from crewmate.wire import rpcs
from crewmate.wire.codec import Unreadable
from crewmate.wire.handshake import name_fault
from game_state import IMPOSTORS, VENTERS, ClientId, GameState, Kind, Player, Role

C, P, T = Kind.CONTROL, Kind.PHYSICS, Kind.TRANSFORM


class By(Enum):
    OWNER = auto()
    HOST = auto()
    ANYONE = auto()
    NOBODY = auto()  # Only the server itself.


class To(Enum):
    ALL = auto()
    HOST = auto()
    ANYONE = auto()


class Rule(NamedTuple):
    on: Kind
    by: By
    to: To
    roles: Set[Role] | None = None
    lobby_only: bool = False


_PUBLIC = Rule(C, By.OWNER, To.ALL)
_DRESSING = Rule(C, By.OWNER, To.ALL, lobby_only=True)
_ASKING = Rule(C, By.OWNER, To.HOST)
_RULING = Rule(C, By.HOST, To.ALL)
_SERVERS = Rule(C, By.NOBODY, To.ALL)

RULES: dict[type, Rule] = {
    rpcs.PlayAnimation: _PUBLIC,
    rpcs.CompleteTask: _PUBLIC,
    rpcs.ReportDeadBody: _PUBLIC,
    rpcs.SendChat: _PUBLIC,
    rpcs.SendQuickChat: _PUBLIC,
    rpcs.SendChatNote: _PUBLIC,
    rpcs.SetScanner: _PUBLIC,
    rpcs.SetStartCounter: _PUBLIC,
    rpcs.UsePlatform: _PUBLIC,
    rpcs.CheckMurder: _PUBLIC._replace(roles=IMPOSTORS),
    rpcs.CheckProtect: _PUBLIC._replace(roles={Role.GUARDIAN_ANGEL}),
    rpcs.SetLevel: _DRESSING,
    rpcs.SetHat: _DRESSING,
    rpcs.SetSkin: _DRESSING,
    rpcs.SetPet: _DRESSING,
    rpcs.SetVisor: _DRESSING,
    rpcs.SetNamePlate: _DRESSING._replace(to=To.ANYONE),
    rpcs.CheckName: _ASKING._replace(lobby_only=True),
    rpcs.CheckColor: _ASKING._replace(lobby_only=True),
    rpcs.CheckZipline: _ASKING,
    rpcs.CheckSpore: _ASKING,
    rpcs.CheckShapeshift: _ASKING._replace(roles={Role.SHAPESHIFTER}),
    rpcs.CheckVanish: _ASKING._replace(roles={Role.PHANTOM}),
    rpcs.CheckAppear: _ASKING._replace(roles={Role.PHANTOM}),
    rpcs.SetName: _RULING._replace(lobby_only=True),
    rpcs.SetColor: _RULING._replace(lobby_only=True),
    rpcs.StartMeeting: _RULING,
    rpcs.SetRole: _RULING,
    rpcs.UseZipline: _RULING,
    rpcs.TriggerSpores: _RULING,
    rpcs.ProtectPlayer: _RULING._replace(roles={Role.GUARDIAN_ANGEL}),
    rpcs.Shapeshift: _RULING._replace(roles={Role.SHAPESHIFTER}),
    rpcs.SyncSettings: _RULING._replace(to=To.ANYONE),
    rpcs.RejectShapeshift: _RULING._replace(to=To.ANYONE),
    rpcs.MurderPlayer: _SERVERS,
    rpcs.StartVanish: _SERVERS,
    rpcs.StartAppear: _SERVERS,
    rpcs.Exiled: _SERVERS,
    rpcs.LobbyTimeExpiring: _SERVERS._replace(on=Kind.LOBBY),
    rpcs.ExtendLobbyTimer: _SERVERS._replace(on=Kind.LOBBY),
    rpcs.EnterVent: Rule(P, By.OWNER, To.ANYONE, VENTERS),
    rpcs.ExitVent: Rule(P, By.OWNER, To.ANYONE, VENTERS),
    rpcs.ClimbLadder: Rule(P, By.OWNER, To.ANYONE),
    rpcs.Pet: Rule(P, By.OWNER, To.ANYONE),
    rpcs.CancelPet: Rule(P, By.OWNER, To.ANYONE),
    rpcs.BootFromVent: Rule(P, By.ANYONE, To.ANYONE),
    rpcs.SnapTo: Rule(T, By.OWNER, To.ANYONE),
    rpcs.SetTasks: Rule(Kind.INFO, By.ANYONE, To.ANYONE),
    rpcs.CastVote: Rule(Kind.MEETING, By.ANYONE, To.HOST),
    rpcs.QueueOverrule: Rule(Kind.MEETING, By.ANYONE, To.HOST, {Role.JUDGE}),
    rpcs.VotingComplete: Rule(Kind.MEETING, By.HOST, To.ANYONE),
    rpcs.CloseMeeting: Rule(Kind.MEETING, By.HOST, To.ANYONE),
    rpcs.ClearVote: Rule(Kind.MEETING, By.HOST, To.ANYONE),
    rpcs.CloseDoors: Rule(Kind.SHIP, By.ANYONE, To.HOST, IMPOSTORS),
    rpcs.UpdateSystem: Rule(Kind.SHIP, By.ANYONE, To.HOST),
    rpcs.AddKickVote: Rule(Kind.VOTE_BAN, By.ANYONE, To.ANYONE),
}

_HOSTS_DATA = (C, Kind.SHIP, Kind.MEETING, Kind.VOTE_BAN)
_VENT_SNAP, _VENT_TOLERANCE = 0.4j, 0.1


class Sender(NamedTuple):
    client: ClientId
    name: str  # As in its Hello.
    viper_fixed: bool = True  # Before 18.0, Impostor does not count a Viper as an impostor.


def goes_to_host(message: wire.Inner) -> bool:
    return isinstance(message, wire.Rpc) and RULES[type(message.call)].to is To.HOST


def violation(
    state: GameState, sender: Sender, target: ClientId | None, message: wire.Inner
) -> str | None:
    """Why Impostor would punish this message, sent to `target` or else to all. None if not."""
    is_host = sender.client == state.host_id
    match message:
        case wire.Data() if found := state.objects.get(message.net_id):
            if found.kind is T and (found.owner != sender.client or target is not None):
                return "movement that is not its own, or not to all"
            if found.kind in _HOSTS_DATA and not is_host:
                return "data that only the host may send"
            if found.kind in (Kind.SHIP, Kind.MEETING) and target is not None:
                return "data that must go to all"
        case wire.Rpc() if message.net_id in state.objects:
            problem = _call_violation(state, sender, target, message)
            return problem and f"{type(message.call).__name__} {problem}"
        case wire.Spawn() if not is_host:
            return "a spawn from a player who is not the host"
        case wire.DeclarePlatform() if message.client != sender.client:
            return "a platform declared for another player"
        case Unreadable(unknown=True) if "RPC" in message.why:
            return message.why
    return None


def _call_violation(
    state: GameState, sender: Sender, target: ClientId | None, rpc: wire.Rpc
) -> str | None:
    rule, (kind, owner, subject) = RULES[type(rpc.call)], state.objects[rpc.net_id]
    actor = subject or state.player_of(sender.client)
    role = actor.current_role if actor else None
    if role is Role.VIPER and not sender.viper_fixed:
        role = Role.CREWMATE
    allowed = {By.OWNER: owner, By.HOST: state.host_id, By.ANYONE: sender.client}
    if kind is not rule.on or allowed.get(rule.by) != sender.client:
        return "is not this player's to send"
    if target != {To.ALL: None, To.HOST: state.host_id, To.ANYONE: target}[rule.to]:
        return "is wrongly addressed"
    if rule.roles is not None and role not in rule.roles:
        return "needs another role"
    if rule.lobby_only and all(player.role is not None for player in state.players.values()):
        return "comes after the roles were dealt"
    return _content_violation(state, sender, actor, role, rpc.call) if actor else None


def _content_violation(
    state: GameState, sender: Sender, actor: Player, role: Role | None, call: object
) -> str | None:
    match call:
        case rpcs.CheckName(name):
            return name_fault(name) or (None if name == sender.name else "differs from the Hello")
        case rpcs.CheckColor(color) | rpcs.SetColor(color=color) if color >= rules.COLORS:
            return "names an unknown colour"
        case rpcs.CastVote(voter=seat) | rpcs.QueueOverrule(judge=seat) if seat != actor.player_id:
            return "is in another player's name"
        case rpcs.QueueOverrule() if not call.nonce or call.target not in state.players:
            return "has no nonce, or names nobody"
        case rpcs.AddKickVote() if call.voter != sender.client:
            return "is in another player's name"
        case rpcs.SetStartCounter() if call.seconds != -1 and sender.client != state.host_id:
            return "is the host's to count"
        case rpcs.EnterVent(vent) | rpcs.ExitVent(vent) if vent not in map_of(state).vents:
            return "names an unknown vent"
        case rpcs.SnapTo() if role not in VENTERS and _is_on_vent(state, call.position):
            return "lands on a vent"
        case rpcs.CheckMurder():
            found = state.objects.get(call.victim)
            victim = found.player if found and found.kind is C else None
            if not (actor.is_alive and victim and victim.in_play) or victim.is_impostor:
                return "needs a living killer and a living crewmate"
    return None


def _is_on_vent(state: GameState, position: complex) -> bool:
    gaps = (position - _VENT_SNAP - vent.pos for vent in map_of(state).vents.values())
    return any(max(abs(gap.real), abs(gap.imag)) <= _VENT_TOLERANCE for gap in gaps)
