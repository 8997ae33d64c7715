"""Compute crewmate/maps/data from reference figures: python -m tools.build_maps FOLDER [MAP ...]

docs/maps.md describes the figures. `map_labels.toml` holds what they lack.
"""

import argparse
import json
import tomllib
from pathlib import Path

from shapely import LineString

from crewmate.maps import MAP_NAMES
from crewmate.maps.loading import DATA
from crewmate.maps.packing import pack_lines
from tools import map_shapes
from tools.map_fixtures import Fitter
from tools.map_shapes import Record
from tools.map_waypoints import Surveyor

LABELS = Path(__file__).with_name("map_labels.toml")
NAMES = (*MAP_NAMES, "lobby")


def labels_for(name: str) -> Record:
    labels = tomllib.loads(LABELS.read_text(encoding="utf-8"))
    own = labels["maps"][name]
    return labels | dict(labels["maps"][own.get("like", name)])


def build(figures: Record, labels: Record) -> Record:
    floor = map_shapes.walkable(figures, labels)
    fitter = Fitter(figures, labels, floor)
    doors = [fitter.door(index, door) for index, door in enumerate(figures["doors"])]
    tasks = [fitter.task(task) for task in figures["tasks"]]
    vents, links, sabotages = fitter.vents(), fitter.links(), labels.get("sabotages", [])
    singles = {
        kind: next(iter(fitter.keys(kind)), None) for kind in ("button", "cameras", "vitals")
    }

    used = {key for task in tasks for stage in task["stages"] for key in stage["consoles"]}
    used |= {key for sabotage in sabotages for key in sabotage["panels"]}
    used |= {*singles.values(), *fitter.keys("admin")}

    stands = [vent["stand"] for vent in vents]
    stands += [link[end] for link in links for end in "ab"]
    stands += [stand for door in doors for stand in door["stands"]]
    lines = [LineString([(end.real, end.imag) for end in door["line"]]) for door in doors]
    loose = map_shapes.with_slack(floor)
    edge = [ring for part in map_shapes.polygons(loose) for ring in map_shapes.rings(part)]

    return singles | {
        "surveyed": bool(figures["walkable"]),
        "spawn": fitter.spawn(),
        "spawn_choices": fitter.spawn_choices(),
        "admin": fitter.keys("admin"),
        "sabotages": sabotages,
        "consoles": [console for console in fitter.consoles() if console["name"] in used],
        "tasks": tasks,
        "vents": vents,
        "doors": doors,
        "chambers": [fitter.chamber(chamber, doors) for chamber in labels.get("chambers", ())],
        "links": links,
        "sight": map_shapes.sight(figures),
        "rooms": map_shapes.rooms(figures, floor),
        "floor": {"rings": pack_lines(edge), "ground": map_shapes.ground_raster(loose)}
        | Surveyor(floor, lines).survey(stands),
    }


def to_text(game_map: Record) -> str:
    """JSON with a line for each fixture, so that a change to one shows in a diff."""

    def point(value: complex) -> Record:
        return {"xy": [round(value.real, 3), round(value.imag, 3)]}

    def dump(value: object) -> str:
        return json.dumps(value, separators=(",", ":"), default=point)

    def entry(value: object) -> str:
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return "[\n" + ",\n".join(map(dump, value)) + "\n]"
        return dump(value)

    return (
        "{\n" + ",\n".join(f'"{key}":{entry(value)}' for key, value in game_map.items()) + "\n}\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Compute the maps from reference figures.")
    parser.add_argument("folder", type=Path, help="holds a JSON file of figures for each map")
    parser.add_argument("maps", nargs="*", metavar="map", help="default: all of them")
    arguments = parser.parse_args()
    for name in arguments.maps or NAMES:
        source = arguments.folder / f"{name.replace('-', '_')}.json"
        if name not in NAMES:
            parser.error(f"there is no map called {name!r}; choose from {', '.join(NAMES)}")
        if not source.is_file():
            parser.error(f"{source} is missing; docs/maps.md says what it should hold")
        text = to_text(build(json.loads(source.read_bytes()), labels_for(name)))
        (DATA / f"{name}.json").write_text(text, encoding="utf-8")
        print(f"{name}: {len(text) / 1000:.0f} kB")


if __name__ == "__main__":
    main()
