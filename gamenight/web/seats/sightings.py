"""What one seat has seen for itself, in words that an agent's prompt or a page can use."""

from collections import deque

from crewmate.maps.room_names import display_name
from crewmate.senses import percepts
from crewmate.senses.view import PlayerId, Stage, View
from gamenight.web.seats.minutes import Entry, name_in

MOST_VISITS = 40
MOST_DEEDS = 500
ON_THE_BODY = 0.1  # A partner can wear our face, but only the killer lands there.

_DEEDS = {
    percepts.SawVent: ("vent", "used a vent"),
    percepts.SawPhantom: ("phantom", "vanished or appeared"),
    percepts.SawVisualTask: ("task", "did a task that only the crew can"),
}


class Sightings:
    """`at`, `from` and `to` count seconds from the start of the round."""

    def __init__(self) -> None:
        self.deeds: list[Entry] = []
        self.visits: deque[Entry] = deque(maxlen=MOST_VISITS)  # This round's, or the last one's.
        self._bodies: set[PlayerId] = set()
        self._round = 0

    def observe(self, view: View) -> None:
        for percept in view.percepts:
            self._notice(view, percept)
        if view.stage is not Stage.ROUND:
            return
        for who, position in view.bodies:
            if who not in self._bodies:
                self._bodies.add(who)
                self._add(view, "body", f"You found the body of {name_in(view, who)}", position)
        if view.alive:
            self._look_around(view)

    def _notice(self, view: View, percept: percepts.Percept) -> None:
        def called(player: PlayerId | None) -> str:
            return "you" if player == view.me else name_in(view, player)

        def seen(player: PlayerId | None) -> str:
            return "Someone who looked like you" if player == view.me else name_in(view, player)

        match percept:
            case percepts.RoundBegan():
                self._round += 1
                self.visits.clear()
            case percepts.SawKill(killer, victim, position):
                self._bodies.add(victim)
                has_landed = view.is_impostor and abs(position - view.position) < ON_THE_BODY
                who = "You" if killer == view.me and has_landed else seen(killer)
                self._add(view, "kill", f"{who} killed {called(victim)}", position)
            case percepts.SawShift(was, into, position):
                self._add(view, "shift", f"{seen(was)} turned into {called(into)}", position)
            case percepts.HeardAlarm(position):
                self._add(view, "alarm", "A Noisemaker's alarm went off", position)
            case percepts.HitShield():
                self._add(view, "shield", "A shield stopped your kill", view.position)
            case percepts.SawVent() | percepts.SawPhantom() | percepts.SawVisualTask():
                kind, did = _DEEDS[type(percept)]
                self._add(view, kind, f"{seen(percept.who)} {did}", percept.position)

    def _add(self, view: View, kind: str, text: str, position: complex) -> None:
        room = _room(view, position)
        deed = {"type": kind, "round": self._round, "room": room, "text": f"{text} ({room})"}
        is_repeat = self.deeds and deed.items() <= self.deeds[-1].items()
        if not is_repeat and len(self.deeds) < MOST_DEEDS:
            self.deeds.append({**deed, "at": _clock(view)})

    def _look_around(self, view: View) -> None:
        room = _room(view, view.position)
        if not self.visits or self.visits[-1]["room"] != room:
            self.visits.append({"room": room, "from": _clock(view), "saw": []})
        visit = self.visits[-1]
        visit["to"] = _clock(view)
        for figure in view.figures:
            if (name := name_in(view, figure.who)) not in visit["saw"]:
                visit["saw"].append(name)


def _room(view: View, position: complex) -> str:
    return display_name(view.map.room_at(position))


def _clock(view: View) -> int:
    return max(0, round(view.now - view.round_began))
