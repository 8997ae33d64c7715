"""What is in sight from where this player stands."""

from math import inf

from crewmate import rules
from crewmate.maps import GameMap
from crewmate.senses.view import Corpse, Figure
from game_state import Emergency, GameState, Player, PlayerId, System

ARMS_LENGTH = 3.0  # Doors and panels this near are noticed, however dark it is.
DOOR_MEMORY = 15.0  # After this long out of sight, a shut door may well be open again.


class Eyes:
    """One player's sight through one game."""

    def __init__(self, state: GameState, me: Player, game_map: GameMap) -> None:
        self.map = game_map
        self._state = state
        self._me = me
        self._seen_shut: dict[int, float] = {}  # Door, and until when that is believed.

    @property
    def radius(self) -> float:
        state, me = self._state, self._me
        if state.ship is None:
            return inf
        if not me.is_alive:
            return rules.FULL_SIGHT
        if me.is_impostor:
            return rules.FULL_SIGHT * state.options.impostor_vision
        dark = System.LIGHTS in state.ship.emergencies
        return (rules.DARK_SIGHT if dark else rules.FULL_SIGHT) * state.options.crew_vision

    @property
    def jammed(self) -> bool:
        """Whether gadgets and alarms are dead, as they are while the comms are sabotaged."""
        return self._state.ship is None or System.COMMS in self._state.ship.emergencies

    def sees(self, point: complex) -> bool:
        return abs(point - self._me.position) <= self.radius and self._unblocked(point)

    def _unblocked(self, point: complex) -> bool:
        ship, me = self._state.ship, self._me
        return not ship or not me.is_alive or self.map.can_see(me.position, point, ship.shut_doors)

    def players(self) -> list[Player]:
        here, radius, me = self._me.position, self.radius, self._me
        if self._state.ship and self._state.ship.unplaced:
            return []
        if self.map.spawn_choices and here == self.map.spawn.start:
            return []  # The choice of spawn covers the screen.
        return [
            player
            for player in self._state.players.values()
            if abs(player.position - here) <= radius
            and player is not me
            and player.is_alive
            and player.vent is None
            and not (player.disconnected or player.vanished)
            and self._unblocked(player.position)
        ]

    def looks_like(self, player: Player) -> PlayerId | None:
        ship = self._state.ship
        if player is self._me:
            return player.player_id
        if ship and ship.emergencies and System.MIXUP in ship.emergencies:
            return None
        return player.player_id if player.disguise is None else player.disguise

    def figure(self, player: Player) -> Figure:
        ally = self._me.is_impostor and player.is_impostor
        return Figure(self.looks_like(player), player.position, ally)

    def figures(self, players: list[Player]) -> tuple[Figure, ...]:
        # From left to right, since the order of the true ids would see through a disguise.
        return tuple(sorted(map(self.figure, players), key=_left_to_right))

    def bodies(self) -> tuple[Corpse, ...]:
        return tuple(
            Corpse(body.player, body.position)
            for body in self._state.bodies
            if self._state.now < body.gone_at and self.sees(body.position)
        )

    def shut_doors(self) -> frozenset[int]:
        ship, now = self._state.ship, self._state.now
        if ship is None or not (ship.shut_doors or self._seen_shut):
            return frozenset()
        for index in ship.shut_doors | self._seen_shut.keys():
            door = self.map.doors[index]
            if self._notices(door.pos, door.stands):
                if index in ship.shut_doors:
                    self._seen_shut[index] = inf if door.kind == "maze" else now + DOOR_MEMORY
                else:
                    del self._seen_shut[index]
            elif now > self._seen_shut.get(index, inf):
                del self._seen_shut[index]
        return frozenset(self._seen_shut)

    def _notices(self, thing: complex, sides: tuple[complex, ...]) -> bool:
        distance = abs(thing - self._me.position)
        if distance > rules.FULL_SIGHT:
            return False
        return distance <= ARMS_LENGTH or any(map(self.sees, sides))

    def emergency(self, emergency: Emergency) -> Emergency:
        """The alarm tells everyone what is broken, but not what is going on at its panels."""
        panels = self.map.panels.get(emergency.system, ())
        near = {i for i, panel in enumerate(panels) if self._notices(panel.pos, (panel.stand,))}
        return emergency._replace(
            held=emergency.held & near, switches=emergency.switches if near else ()
        )

    def platform_left(self) -> bool | None:
        ship = self._state.ship
        if ship is None or ship.platform_rider is not None:
            return None
        ends = (
            end for link in self.map.links if link.kind == "platform" for end in (link.a, link.b)
        )
        return ship.platform_left if any(self._notices(end, (end,)) for end in ends) else None


def _left_to_right(figure: Figure) -> tuple[float, float, int]:
    return figure.position.real, figure.position.imag, -1 if figure.who is None else figure.who
