"""The map builder, on figures small enough to check by eye, and the drawing."""

from random import Random

import pytest

from crewmate.maps import load_map, loading

pytest.importorskip("scipy", reason="building maps needs the dev extra")
pytest.importorskip("matplotlib", reason="drawing maps needs the dev extra")

from matplotlib.figure import Figure

from tools import build_maps, draw_map

# Two rooms, joined by a crooked passage with a door in it.
OUTLINE = [(0, 0), (4, 0), (4, 3), (5, 3), (5, 0), (10, 0), (10, 4), (6, 4)]
OUTLINE += [(6, 0.4), (5.4, 0.4), (5.4, 3.4), (4, 3.4), (4, 4), (0, 4)]
DOOR = {"id": 0, "kind": "sabotage", "room": "Storage", "points": [(4.9, 1.5), (5.5, 1.5)]}
FIGURES = {
    "default_room": "Hallway",
    "walkable": [{"outline": OUTLINE, "holes": []}],
    "rooms": [{"name": "Storage", "polygon": [(6, -1), (11, -1), (11, 5), (6, 5)]}],
    "consoles": [{"key": "Storage.Card", "kind": "task", "pos": (10.3, 2), "room": "Storage"}],
    "tasks": [{"id": 0, "type": "SwipeCard", "length": "Common", "stages": [["Storage.Card"]]}],
    "doors": [DOOR],
    "spawn": {"initial_center": (2, 2), "meeting_center": (2, 2), "radius": 1},
} | {key: [] for key in ("sight", "one_way_sight", "vents", "links")}


def test_a_built_map_loads_and_can_be_walked(tmp_path, monkeypatch):
    built = build_maps.build(FIGURES, build_maps.labels_for("lobby"))
    (tmp_path / "tiny.json").write_text(build_maps.to_text(built))
    monkeypatch.setattr(loading, "DATA", tmp_path)
    tiny = loading._read.__wrapped__("tiny")

    (console,) = tiny.tasks[0].stages[0].consoles
    route = tiny.route(1 + 1j, console.stand, frozenset(), Random(1))
    assert console.in_reach(route.end)
    assert tiny.room_at(route.end) == "Storage"
    assert [crossing.door for crossing in route.crossings] == [0]
    assert tiny.route(1 + 1j, console.stand, frozenset({0}), Random(1)) is None


def test_the_fungles_picture_says_that_it_is_a_guess():
    axes = Figure().subplots()
    draw_map.draw(load_map("fungle"), axes)
    assert "model-labelled" in axes.get_title()
    assert {"Jungle", "Kitchen"} <= {text.get_text() for text in axes.texts}
