"""Among Us over Hazel: packets come in and change the GameState; `build_*` makes ours."""

from collections import Counter, deque
from collections.abc import Iterable

from crewmate import anticheat, events, rules
from crewmate.effects import meetings, players, ship
from crewmate.effects.world import NotYetError, begin_round, end_trips, move
from crewmate.wire import messages as wire
from crewmate.wire import objects, rpcs
from crewmate.wire.codec import (
    MalformedError,
    Reader,
    UnknownTagError,
    Unreadable,
    decode,
    read_packed_int,
    write_packed_int,
)
from crewmate.wire.codes import game_code_to_int, int_to_game_code
from game_state import (
    Ballot,
    ClientId,
    GamePhase,
    GameState,
    Kind,
    NetId,
    NetObject,
    Player,
    PlayerId,
    Ship,
)

__all__ = [
    "ProtocolParser",
    "build_chat_message",
    "build_game_data",
    "build_join_game_packet",
    "build_vote_packet",
    "game_code_to_int",
    "int_to_game_code",
    "read_packed_int",
    "write_packed_int",
]

RETRY_FOR = 6.0  # Longer than Hazel goes on resending the spawn that a message waits for.
MOST_WAITING = 512
MOST_OBJECTS = 2048


class ProtocolParser:
    """Keeps a GameState in step with the wire, and says what happened.

    No input makes it raise. What it cannot use is counted in `skipped`, by cause, and the rest of
    the datagram still applies.
    """

    def __init__(self, state: GameState) -> None:
        self.state = state
        self.skipped: Counter[str] = Counter()
        self._events: list[events.Event] = []
        self._waiting: deque[tuple[float, wire.Inner]] = deque(maxlen=MOST_WAITING)
        self._departed: deque[ClientId] = deque(maxlen=64)
        self._seeking = False

    def parse_message(self, data: bytes) -> list[events.Event]:
        """Apply the payload of a datagram from the server."""
        return self.apply(wire.from_server(data))

    def parse_sent(self, data: bytes) -> list[events.Event]:
        """Apply a payload of our own, since the server does not echo them."""
        return self.apply(wire.from_client(data))

    def apply(self, roots: Iterable[object]) -> list[events.Event]:
        for root in roots:
            if not isinstance(root, wire.GameData | wire.GameDataTo):
                self._on_root(root)
            elif self.state.phase is not GamePhase.ENDED:  # Otherwise, stragglers from that game.
                for message in root.messages:
                    self._try(message, self.state.now + RETRY_FOR)
        happened, self._events = self._events, []
        return happened

    def advance(self, now: float) -> None:
        """Set the clock. Call it before parsing what has arrived by `now`."""
        state = self.state
        state.now = now
        meeting = state.meeting
        if meeting and meeting.net_id is not None and state.phase is GamePhase.DISCUSSION:
            opens, _ = rules.voting_window(state.options, meeting.began_at)
            if now >= opens:
                state.phase = GamePhase.VOTING
        if state.ship:
            end_trips(state.ship, now)
        while self._waiting and self._waiting[0][0] < now:
            self._waiting.popleft()
            self.skipped["message for an object that never came"] += 1

    # The server's own messages

    def _on_root(self, root: object) -> None:
        state = self.state
        match root:
            case wire.JoinedGame():
                state.reset_for_new_game()
                state.game_code, state.my_client_id = root.code, root.client
                state.host_id = root.host
                state.clients = {root.client, *(other.client for other in root.others)}
                state.hello_names = {other.client: other.profile.name for other in root.others}
                self._waiting.clear()
                self._events.append(events.Joined())
            case wire.WaitForHost():
                self._events.append(events.KeptWaiting())
            case wire.PlayerJoined():
                if root.client not in self._departed and len(state.clients) < MOST_OBJECTS:
                    state.clients.add(root.client)
                    state.hello_names[root.client] = root.profile.name[: players.LONGEST_NAME]
                self._set_host(root.host)
            case wire.PlayerRemoved():
                self._remove(root.client, root.reason)
                self._set_host(root.host)
            case wire.KickPlayer(client=state.my_client_id):
                self._events.append(events.Kicked(root.banned))
            case wire.StartGame():
                self._start()
            case wire.EndGame() if state.phase is not GamePhase.ENDED:
                state.phase, state.meeting = GamePhase.ENDED, None
                self._events.append(events.GameOver(root.reason))
            case Unreadable():
                self.skipped[root.why] += 1

    def _set_host(self, host: ClientId) -> None:
        if host != self.state.host_id and host not in self._departed:
            self.state.host_id = host
            self._events.append(events.HostChanged(host))

    def _start(self) -> None:
        if self.state.phase is GamePhase.LOBBY:
            self.state.phase = GamePhase.TASKS
            self._events.append(events.GameStarted())

    def _remove(self, client: ClientId, reason: int) -> None:
        state = self.state
        self._departed.append(client)
        state.clients.discard(client)
        state.hello_names.pop(client, None)
        player = state.player_of(client)
        if player is None or player.disconnected:
            return
        player.disconnected = True
        self._events.append(events.Left(player.player_id, client, reason, player.name))
        if state.meeting:  # The host hands back any vote for a leaver.
            votes = state.meeting.votes.items()
            state.meeting.votes = {k: v for k, v in votes if player.player_id not in (k, v)}

    # Game data, which other clients write and the server relays

    def _try(self, message: wire.Inner, deadline: float) -> None:
        try:
            match message:
                case wire.Data():
                    self._on_data(message.net_id, message.state)
                case wire.Rpc():
                    self._on_call(message.net_id, message.call)
                case wire.Spawn():
                    self._on_spawn(message)
                case wire.Despawn():
                    self._on_despawn(message.net_id)
                case Unreadable():
                    self.skipped[message.why] += 1
        except NotYetError:
            self._waiting.append((deadline, message))
        except UnknownTagError as error:
            self.skipped[str(error)] += 1
        except MalformedError as error:
            self.skipped[f"{type(message).__name__}: {error}"] += 1

    def _on_data(self, net_id: NetId, data: bytes, spawning: bool = False) -> None:
        state = self.state
        kind, _, player = state.objects.get(net_id) or _missing()
        if kind is Kind.TRANSFORM and player and not spawning:
            move(state, player, objects.read_movement(data))
        elif kind is Kind.TRANSFORM and player:
            placed = decode(objects.Placement, data)
            player.position, player.sequence = placed.position, placed.sequence
        elif kind is Kind.INFO and player:
            _inform(player, decode(objects.PlayerInfo, data))
        elif kind is Kind.MANAGER:
            state.options = objects.read_manager(data, self._seeking) or state.options
        elif kind is Kind.MEETING and state.meeting and state.meeting.net_id == net_id:
            self._events += meetings.update(state, state.meeting, decode(objects.MeetingHud, data))
        elif kind is Kind.SHIP and state.ship:
            for system, body in objects.PARTS.read(Reader(data)):
                try:
                    self._events += ship.update_system(state, state.ship, system, body, spawning)
                except MalformedError as error:
                    self.skipped[f"ship system {system}: {error}"] += 1

    def _on_call(self, net_id: NetId, call: object) -> None:
        state = self.state
        kind, _, player = state.objects.get(net_id) or _missing()
        if kind is not anticheat.RULES[type(call)].on:
            raise MalformedError(f"{type(call).__name__} on the wrong kind of object")
        if player and (effect := players.EFFECTS.get(type(call))):
            if event := effect(state, player, call):
                self._events.append(event)
        elif state.meeting and state.meeting.net_id == net_id:
            self._events += meetings.apply(state, state.meeting, call)

    def _on_spawn(self, spawn: wire.Spawn) -> None:
        state = self.state
        kinds = objects.COMPONENTS.get(spawn.spawn_type) or self._unknown_components(spawn)
        if len(kinds) != len(spawn.components):
            raise MalformedError("the wrong number of components")
        if len(state.objects) >= MOST_OBJECTS:
            raise MalformedError("too many objects")
        first = spawn.components[0]
        if first.net_id in state.objects or spawn.owner in self._departed:
            return
        player = self._create(kinds[0], spawn)
        for kind, component in zip(kinds, spawn.components, strict=True):
            state.objects[component.net_id] = NetObject(kind, spawn.owner, player)
            if player:
                player.net_ids[kind] = component.net_id
        for component in spawn.components:
            if component.state:
                self._on_data(component.net_id, component.state, spawning=True)
        if kinds[0] is Kind.SHIP:
            begin_round(state, after_meeting=False)
        self._retry()

    def _retry(self) -> None:
        waiting, self._waiting = self._waiting, deque(maxlen=MOST_WAITING)
        for deadline, message in waiting:
            self._try(message, deadline)

    def _unknown_components(self, spawn: wire.Spawn) -> tuple[Kind, ...]:
        on_new_map = self.state.options.map_id >= len(objects.SHIP_SPAWN_TYPES)
        if on_new_map and self.state.ship is None and self.state.phase is GamePhase.TASKS:
            return (Kind.SHIP,)
        raise UnknownTagError(f"unknown spawn type {min(spawn.spawn_type, 255)}")

    def _create(self, kind: Kind, spawn: wire.Spawn) -> Player | None:
        """Make room in the state for a new object, and return the player that it belongs to."""
        state, first = self.state, spawn.components[0]
        if kind is Kind.INFO:
            info = decode(objects.PlayerInfo, first.state)
            if info.player >= Ballot.DEAD:
                raise MalformedError("a player id that stands for a kind of vote")
            state.players[info.player] = Player(info.player, client_id=info.client)
            if info.client == state.my_client_id:
                state.my_player_id = info.player
            return state.players[info.player]
        if kind is Kind.CONTROL:
            player = state.players.get(decode(objects.NewCharacter, first.state).player)
            if player is None or player.client_id != spawn.owner:
                raise NotYetError
            return player
        if kind is Kind.SHIP:
            self._start()
            known = spawn.spawn_type in objects.SHIP_SPAWN_TYPES
            map_id = objects.SHIP_SPAWN_TYPES.index(spawn.spawn_type) if known else None
            state.ship = Ship(state.options.map_id if map_id is None else map_id, first.net_id)
        elif kind is Kind.MEETING:
            meetings.open_screen(state, first.net_id)
        elif kind is Kind.MANAGER:
            self._seeking = spawn.spawn_type == objects.SEEKING_MANAGER
        return None

    def _on_despawn(self, net_id: NetId) -> None:
        state = self.state
        kind, _, player = state.objects.pop(net_id, None) or (None, None, None)
        if kind is None or player is None or player.net_ids.get(kind) != net_id:
            return
        del player.net_ids[kind]
        # In a game a leaver keeps its seat, so that votes and chat can still name it.
        in_lobby = state.phase is GamePhase.LOBBY
        if kind is Kind.INFO and in_lobby and state.players.get(player.player_id) is player:
            self._remove(player.client_id, reason=0)
            del state.players[player.player_id]
            state.objects = {k: v for k, v in state.objects.items() if v.player is not player}


def _missing() -> NetObject:
    raise NotYetError


def _inform(player: Player, info: objects.PlayerInfo) -> None:
    """Take only what cannot be stale: these updates race with the calls that say the same."""
    outfit = next((outfit for outfit in info.outfits if outfit.kind == 0), None)
    if outfit and outfit.name:
        player.name = outfit.name[: players.LONGEST_NAME]
        player.color = outfit.color % rules.COLORS
    if info.flags & objects.DEAD:
        player.is_alive = False


def build_join_game_packet(game_code: int) -> bytes:
    return wire.to_server(wire.JoinGame(game_code))


def build_chat_message(game_code: int, control: NetId, text: str) -> bytes:
    """`control` is the net id of the speaker's PlayerControl."""
    return wire.to_server(wire.GameData(game_code, (wire.Rpc(control, rpcs.SendChat(text)),)))


def build_vote_packet(
    game_code: int, host: ClientId, meeting: NetId, voter: PlayerId, target: PlayerId | None
) -> bytes:
    """Votes go to the host alone, on the meeting's own object. A `target` of None skips."""
    vote = rpcs.CastVote(voter, Ballot.SKIP if target is None else target)
    return build_game_data(game_code, host, [wire.Rpc(meeting, vote)])


def build_game_data(game_code: int, host: ClientId, messages: Iterable[wire.Inner]) -> bytes:
    """Address each message as the server demands. They share a datagram, to arrive together."""
    to_all: list[wire.Inner] = []
    to_host: list[wire.Inner] = []
    for message in messages:
        (to_host if anticheat.goes_to_host(message) else to_all).append(message)
    roots = (wire.GameData(game_code, (*to_all,)), wire.GameDataTo(game_code, host, (*to_host,)))
    return wire.to_server(*(root for root in roots if root.messages))
