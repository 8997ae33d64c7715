"""Builds each step's View, and remembers what this player has learnt of who is dead."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import inf

from crewmate import actions, rules
from crewmate import events as happened
from crewmate.effects.world import has_character, map_of
from crewmate.maps import GameMap, Trails
from crewmate.senses import percepts as noticed
from crewmate.senses.eyes import Eyes
from crewmate.senses.view import Figure, MeetingView, Member, Stage, View
from crewmate.senses.witness import witness
from game_state import GamePhase, GameState, Player, PlayerId, Role

CHAT_OPENS = 5.0  # The report's animation is over, and the chat can be read.
SPEAK_MARGIN = 0.3  # Lines that leave 3 s apart may arrive closer.
RING_SEATS = 30
LONGEST_STRIDE = 0.25  # Seconds. A bigger gap between two sightings is no proof of a floor.


class Senses:
    """One player's senses, in the lobby or through one game.

    `trails` gives the floor learnt so far of a map without wall data, which grows as others are
    seen to walk. Without it the model-labelled floor plan is trusted, as it is in practice.
    """

    def __init__(
        self,
        state: GameState,
        me: Player,
        viper_fixed: bool,
        trails: Callable[[str], Trails] | None,
    ) -> None:
        self._state = state
        self._me = me
        self._restrained = me.role is Role.VIPER and not viper_fixed
        game_map = map_of(state)
        self._trails: Trails | None = None
        if trails is not None and not game_map.surveyed:
            self._trails = trails(game_map.name)
            game_map = game_map.on(self._trails)
            _learn_spawn_rings(game_map, self._trails)
        self._eyes = Eyes(state, me, game_map)
        self._in_game = state.ship is not None and me.role is not None
        self._allies = frozenset[PlayerId]()
        self._stage = Stage.LOBBY
        self._pending: list[noticed.Percept] = [noticed.GameBegan()] if self._in_game else []
        self._known_dead: set[PlayerId] = set()
        self._roster: dict[PlayerId, Member] = {}
        self._ejected: Player | None = None
        self._last_seen: dict[Player, complex] = {}
        self._tracked: tuple[Player, float] | None = None

    def look(self, events: Sequence[happened.Event]) -> View:
        state, me, eyes = self._state, self._me, self._eyes
        for event in events:
            self._notice(event)
        stage = self._update_stage()
        looking = stage is Stage.ROUND or stage is Stage.LOBBY
        in_sight = eyes.players() if looking else []
        bodies = eyes.bodies() if looking and state.bodies else ()
        if stage is Stage.ROUND:
            self._watch(in_sight)
        self._known_dead.update(body.who for body in bodies)
        if bodies or events or not (self._in_game and self._roster):
            self._update_roster()
        percepts, self._pending = tuple(self._pending), []
        ship = state.ship
        emergencies = ship.emergencies.values() if ship else ()
        return View(
            now=state.now,
            stage=stage,
            percepts=percepts,
            options=state.options,
            map=eyes.map,
            roster=self._roster,
            me=me.player_id,
            role=me.current_role,
            alive=me.is_alive,
            position=me.position,
            allies=self._allies,
            tasks=me.tasks,
            tasks_done=me.tasks_done,
            vent=me.vent,
            disguise=me.disguise,
            vanished=me.vanished,
            sight=eyes.radius,
            figures=eyes.figures(in_sight) if in_sight else (),
            bodies=bodies,
            shut_doors=eyes.shut_doors(),
            emergencies=tuple(map(eyes.emergency, emergencies)),
            platform_left=eyes.platform_left() if eyes.map.links else None,
            tracked=self._follow(*self._tracked) if self._tracked else None,
            round_began=state.free_at,
            kill_ready_at=me.kill_ready_at if me.is_alive and not self._restrained else inf,
            sabotage_ready_at=ship.sabotage_ready_at if ship and me.is_impostor else inf,
            button_ready_at=self._button_ready_at(),
            speak_ready_at=me.spoke_at + rules.CHAT_GAP + SPEAK_MARGIN,
            restrained=self._restrained,
            meeting=self._meeting() if state.meeting else None,
            doors_ready_at=ship.doors_ready_at if ship and me.is_impostor else {},
        )

    def use(self, gadget: actions.CheckVitals | actions.Track) -> None:
        """Work a gadget that shows more than the eyes do, if this player has it."""
        state, me, console = self._state, self._me, self._eyes.map.vitals
        if self._eyes.jammed:
            return
        if isinstance(gadget, actions.CheckVitals):
            if me.current_role is Role.SCIENTIST or (console and console.in_reach(me.position)):
                self._learn_of_all_deaths()
                self._update_roster()
        elif me.current_role is Role.TRACKER and (target := self.nearest()):
            self._tracked = target, state.now + state.options.of(Role.TRACKER).duration

    def nearest(self, *, crew_only: bool = False) -> Player | None:
        """Whom the kill, shield or track button would take."""
        here, reach = self._me.position, rules.kill_range(self._state.options)
        near = [
            player
            for player in self._eyes.players()
            if abs(player.position - here) <= reach
            and has_character(player)
            and not (crew_only and player.is_impostor)
        ]
        return min(near, key=lambda player: abs(player.position - here), default=None)

    def _notice(self, event: happened.Event) -> None:
        state = self._state
        if percept := witness(event, state, self._me, self._eyes):
            self._pending.append(percept)
            if isinstance(percept, noticed.SawKill):
                self._known_dead.add(percept.victim)
        if isinstance(event, happened.VotingEnded):
            self._ejected = None if event.ejected is None else state.players.get(event.ejected)
        elif isinstance(event, happened.MeetingClosed) and self._ejected:
            verdict = self._ejected.is_impostor if state.options.confirm_ejects else None
            self._pending.append(noticed.Ejected(self._ejected.player_id, verdict))
            self._ejected = None
        if state.meeting or isinstance(event, happened.MeetingClosed):
            self._learn_of_all_deaths()
            self._tracked = None

    def _update_stage(self) -> Stage:
        state = self._state
        if state.phase is GamePhase.TASKS:
            stage = Stage.ROUND if self._in_game and state.now >= state.free_at else Stage.WAITING
        else:
            stage = _STAGES[state.phase]
        if stage is Stage.ROUND and self._stage is not stage:
            self._pending.append(noticed.RoundBegan())
            self._last_seen = {}
        self._stage = stage
        return stage

    def _watch(self, in_sight: list[Player]) -> None:
        """Notice scans, and learn the floor from where others walk."""
        state = self._state
        stride = rules.speed(state.options, alive=True) * LONGEST_STRIDE
        for player in in_sight:
            before = self._last_seen.get(player)
            if player.scanning and before is None and state.options.visual_tasks:
                who = self._eyes.looks_like(player)
                self._pending.append(noticed.SawVisualTask(who, player.position))
            if self._trails is None or before is None:
                continue
            if 0 < abs(player.position - before) <= stride:
                self._trails.add(before, player.position)
        self._last_seen = {player: player.position for player in in_sight}

    def _learn_of_all_deaths(self) -> None:
        self._known_dead.update(player.player_id for player in self._state.get_dead_players())

    def _update_roster(self) -> None:
        players, me = self._state.players, self._me
        roster = {
            seat: Member(seat, p.name, p.color, seat not in self._known_dead, p.disconnected)
            for seat, p in sorted(players.items())
        }
        if roster != self._roster:
            self._roster = roster
        if me.is_impostor:
            self._allies = frozenset(s for s, p in players.items() if p.is_impostor and p is not me)

    def _follow(self, target: Player, until: float) -> Figure | None:
        lost = self._state.now > until or target.disconnected or self._eyes.jammed
        if lost or not self._me.is_alive:
            return None
        # A tracker stays on the body, and does not follow the ghost.
        body = next((b for b in self._state.bodies if b.player == target.player_id), None)
        return Figure(self._eyes.looks_like(target), (body or target).position, ally=False)

    def _button_ready_at(self) -> float:
        state, me = self._state, self._me
        if not me.is_alive or me.emergencies_used >= state.options.emergencies:
            return inf
        return state.free_at + max(state.options.emergency_cooldown, rules.FIRST_BUTTON)

    def _meeting(self) -> MeetingView | None:
        meeting = self._state.meeting
        if meeting is None or meeting.net_id is None:
            return None
        opens, closes = rules.voting_window(self._state.options, meeting.began_at)
        return MeetingView(
            caller=meeting.caller,
            body=meeting.body,
            began_at=meeting.began_at,
            chat_opens=meeting.began_at + CHAT_OPENS,
            voting_opens=opens,
            voting_closes=closes,
            voted=frozenset(meeting.votes),
            decided=meeting.decided,
        )


def _learn_spawn_rings(game_map: GameMap, trails: Trails) -> None:
    """The game stands players all round these, and they join each seat to everyone's trails."""
    if game_map.id is None:
        return
    for meeting in (False, True):
        ring = (game_map.spawn_point(seat, RING_SEATS, meeting) for seat in range(RING_SEATS + 1))
        for a, b in pairwise(ring):
            trails.add(a, b)


_STAGES = {
    GamePhase.LOBBY: Stage.LOBBY,
    GamePhase.DISCUSSION: Stage.MEETING,
    GamePhase.VOTING: Stage.MEETING,
    GamePhase.ENDED: Stage.OVER,
}
