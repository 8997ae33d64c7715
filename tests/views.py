"""A View for tests that stand in for the senses."""

from math import inf

from crewmate.maps import load_map
from crewmate.senses.view import Options, Role, Stage, View


def plain_view(**facts):
    """A living crewmate, alone in a round with nothing to do, but for these facts."""
    return View(
        now=0.0,
        stage=Stage.ROUND,
        percepts=(),
        options=Options(),
        map=load_map("skeld"),
        roster={},
        me=0,
        role=Role.CREWMATE,
        alive=True,
        position=0j,
        allies=frozenset(),
        tasks=(),
        tasks_done=frozenset(),
        vent=None,
        disguise=None,
        vanished=False,
        sight=5.0,
        figures=(),
        bodies=(),
        shut_doors=frozenset(),
        emergencies=(),
        platform_left=None,
        tracked=None,
        round_began=0.0,
        kill_ready_at=inf,
        sabotage_ready_at=inf,
        button_ready_at=inf,
        speak_ready_at=0.0,
        restrained=False,
        meeting=None,
    )._replace(**facts)
