"""What every client works out for itself, with no message: the map, places and cooldowns."""

from dataclasses import replace
from functools import cache
from math import inf

from crewmate import rules
from crewmate.maps import MAP_NAMES, GameMap, Ride, Trails, load_map, unknown_map
from crewmate.wire.codec import is_newer
from crewmate.wire.objects import Movement
from game_state import GameState, NetId, Player, PlayerId, Ship, Trip

BOARDING_REACH = 3.0  # A player who is this near a ride is walked to it.
STILL = 1.0  # A rider's last steps may come after the ride's start, and lead no further than this.


class NotYetError(Exception):
    """A message has overtaken the object that it is about, and should be tried again."""


def player_at(state: GameState, net_id: NetId) -> Player:
    found = state.objects.get(net_id)
    if found is None or found.player is None:
        raise NotYetError
    return found.player


def seat_or_none(state: GameState, number: int) -> PlayerId | None:
    return PlayerId(number) if number in state.players else None


def map_of(state: GameState) -> GameMap:
    return load_map("lobby") if state.ship is None else _map(state.ship.map_id)


@cache
def _map(map_id: int) -> GameMap:
    if map_id < len(MAP_NAMES):
        return load_map(MAP_NAMES[map_id])
    return replace(unknown_map(Trails()), name=f"map-{map_id}")


def begin_round(state: GameState, *, after_meeting: bool) -> None:
    """Put everyone in their place, and start the clocks that run from there."""
    if state.ship is None:
        return
    state.free_at = state.now + (rules.EJECTION if after_meeting else rules.INTRO)
    cooldown = state.options.kill_cooldown if after_meeting else rules.FIRST_COOLDOWN
    state.ship.sabotage_ready_at = max(
        state.ship.sabotage_ready_at, state.free_at + rules.FIRST_COOLDOWN
    )
    state.bodies, state.ship.trips = [], {}
    game_map = map_of(state)
    state.ship.unplaced = game_map.id is None
    for player in state.players.values():
        player.position = game_map.spawn_point(player.player_id, len(state.players), after_meeting)
        player.kill_ready_at = state.free_at + cooldown if player.is_impostor else inf
        player.vent = player.disguise = None
        player.vanished = player.scanning = False
        player.shielded_until = -inf


def move(state: GameState, player: Player, moved: Movement) -> None:
    last = (moved.sequence + len(moved.points) - 1) & 0xFFFF
    if not (moved.points and is_newer(last, player.sequence)):
        return
    if state.ship and state.ship.unplaced and player.is_alive and state.now >= state.free_at:
        state.ship.unplaced = False
        for each in state.players.values():  # A round begins with everyone side by side.
            each.position = moved.points[0]
    player.position, player.sequence = moved.points[-1], last


def begin_trip(state: GameState, rider: Player, kind: str) -> None:
    """The ride is known by where it starts, since the maps' ladder ids are only guesses."""
    if state.ship is None or rider is state.me:  # Our own steps say where we get off.
        return
    links = [link for link in map_of(state).links if link.kind == kind]
    rides = (Ride(link, forward) for link in links for forward in (True, False))
    ride = min(rides, key=lambda ride: abs(ride.start - rider.position), default=None)
    if ride and abs(ride.start - rider.position) <= BOARDING_REACH:
        state.ship.trips[rider] = Trip(rider.position, ride.end, state.now + ride.seconds)


def end_trips(ship: Ship, now: float) -> None:
    for rider, trip in list(ship.trips.items()):
        if now >= trip.ends_at:
            del ship.trips[rider]
            if rider.is_alive and abs(rider.position - trip.start) <= STILL:
                rider.position = trip.end


def has_character(player: Player | None) -> bool:
    return player is not None and len(player.net_ids) == 4  # Its info, and the three parts.
