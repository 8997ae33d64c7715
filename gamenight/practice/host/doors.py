"""Every kind of door: sabotaged ones, stalls, decontamination and the Airship's maze."""

from collections.abc import Sequence
from functools import partial
from math import ceil
from random import Random

from crewmate import rules
from crewmate.maps import Chamber, Door, GameMap
from crewmate.wire import systems
from crewmate.wire.systems import ENTERING, LEAVING, SEALED, UPWARD
from game_state import System
from gamenight.practice.host.board import Board

REOPEN_AFTER = 10.0  # Only on the Skeld. Elsewhere a door stays shut until someone opens it.
CHAMBER_STAGE = 3.0
LONGEST_DETOUR = 20.0  # Round one shut door of the maze.

_REQUESTS = {1: ENTERING | UPWARD, 2: ENTERING, 3: LEAVING | UPWARD, 4: LEAVING}
_NEXT_STAGE = {ENTERING: SEALED, SEALED: LEAVING}


class Doors:
    def __init__(self, board: Board, game_map: GameMap, map_id: int, rng: Random) -> None:
        self.spawning = True  # Some doors are laid out differently in the ship's spawn.
        self._board = board
        self._state = board.state
        self._map = game_map
        self._automatic = systems.layout_of(map_id, System.DOORS, False) is systems.ChangedDoors
        self._numbered = [door for door in game_map.doors if door.id is not None]
        self._shut = {door.index for door in self._of_kind("stall", "decon")}
        self._cooled_at: dict[int, float] = {}
        self._chambers = {chamber.system: chamber for chamber in game_map.chambers}
        self._stages = dict.fromkeys(self._chambers, (0, 0.0))  # Each one's state, and its end.
        if self._numbered:
            board.show(System.DOORS, self._read_doors)
        for system in self._chambers:
            board.show(system, partial(self._read_chamber, system))
        if stalls := self._of_kind("stall"):
            board.show(System.DECONTAMINATION_2, lambda: self._read_automatic(stalls))
        if maze := self._of_kind("maze"):
            opened = systems.Maze(self._build_maze(maze, rng))
            board.show(System.DECONTAMINATION, lambda: opened)

    def shut_room(self, room: int) -> None:
        now = self._state.now
        doors = [door for door in self._of_kind("sabotage") if door.system == room]
        if doors and now + rules.STEP >= self._cooled_at.get(room, 0.0):
            self._cooled_at[room] = now + rules.DOOR_COOLDOWN
            self._set(doors, shut=True)
            self._board.changed(System.DOORS)  # The cooldown starts even if they were shut.
            if self._automatic:
                self._board.after(REOPEN_AFTER, (self, room), lambda: self._set(doors, shut=False))

    def open_by_hand(self, door_id: int) -> None:
        doors = [door for door in self._of_kind("sabotage", "stall") if door.id == door_id]
        if not self._automatic:
            self._set(doors, shut=False)

    def ask_chamber(self, system: int, request: int) -> None:
        if system in self._chambers and request in _REQUESTS and not self._stages[system][0]:
            self._run_chamber(self._chambers[system], _REQUESTS[request])

    def open_for_meeting(self) -> None:
        self._set(self._of_kind("sabotage"), shut=False)

    def _of_kind(self, *kinds: str) -> list[Door]:
        return [door for door in self._map.doors if door.kind in kinds]

    def _set(self, doors: Sequence[Door], shut: bool) -> None:
        for door in doors:
            if (door.index in self._shut) != shut:
                self._shut ^= {door.index}
                self._board.changed(System.DOORS)
                if door.kind == "stall":
                    self._board.changed(System.DECONTAMINATION_2)

    def _run_chamber(self, chamber: Chamber, state: int) -> None:
        self._stages[chamber.system] = state, self._state.now + CHAMBER_STAGE
        upper, lower = self._map.doors[chamber.upper], self._map.doors[chamber.lower]
        way_in, way_out = (lower, upper) if state & UPWARD else (upper, lower)
        self._set([way_in], shut=not state & ENTERING)
        self._set([way_out], shut=not state & LEAVING)
        self._board.changed(chamber.system)
        if state:
            stage = _NEXT_STAGE.get(state & ~UPWARD)
            following = stage | state & UPWARD if stage else 0
            self._board.after(CHAMBER_STAGE, chamber, lambda: self._run_chamber(chamber, following))

    def _build_maze(self, maze: Sequence[Door], rng: Random) -> int:
        """Shut doors at random, but none that would cut a cell off. Return the mask of the open."""
        shut = frozenset[int]()
        for door in rng.sample(maze, len(maze)):
            detour = self._map.route(*door.stands, shut | {door.index}, rng)
            if detour and detour.length <= LONGEST_DETOUR:
                shut |= {door.index}
        return sum(1 << (door.bit or 0) for door in maze if door.index not in shut)

    def _read_doors(self) -> object:
        if self._automatic:
            return self._read_automatic(self._numbered)
        waits = ((room, at - self._state.now) for room, at in self._cooled_at.items())
        cooldowns = tuple(systems.RoomCooldown(room, wait) for room, wait in waits if wait > 0)
        return systems.ManualDoors(cooldowns, self._opened(self._numbered))

    def _read_automatic(self, doors: Sequence[Door]) -> object:
        if self.spawning:
            return systems.AllDoors(self._opened(doors))
        return systems.ChangedDoors((1 << len(doors)) - 1, self._opened(doors))

    def _opened(self, doors: Sequence[Door]) -> tuple[bool, ...]:
        return tuple(door.index not in self._shut for door in doors)

    def _read_chamber(self, system: int) -> systems.Chamber:
        state, until = self._stages[system]
        return systems.Chamber(max(ceil(until - self._state.now), 0) if state else 0, state)
