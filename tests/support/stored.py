"""What users store: a file of every format, and a pickle of every kind of value and simulation.

`python -m tests.support.stored FOLDER` writes them all, with a hash of what each opens as. That is
done once for a release, with its own build and the oldest NumPy, whose pickles later ones read.
"""

import dataclasses
import hashlib
import pickle
import sys
from collections.abc import Mapping
from pathlib import Path

import numpy as np

import directive as dv
from directive.ceiling import Ceiling, Override, Simulation
from directive.wind import Emitter, GustVolume, PocketVolume, Wind

PLACES = [(100, 200, 300), (-700, 50, 10), (20, -400, 90)]
POSES = dv.Transforms(PLACES, [(10, 20, 30), (-40, 170, 5), (0, 90, 0)], (1, 2, 0.5))
LAYOUT = dv.Instances(
    POSES,
    id=[5, 2**62, 0],
    mesh=["Föhre", "/Game/Rock.Rock", "Föhre"],
    attributes={
        "lit": [True, False, True],
        "age": -7,
        "wet": [0.1, np.nan, 2],
        "名": ["=a", "007", ""],
    },
)
GROUND = dv.Heightfield([[0, 50, -25], [1200.78125, 100, 75]], origin=(-9, 0, 4), spacing=(50, 80))
CAMERA = dv.Camera((-900, 20, 150), (-5, 10, 2), fov=70, viewport=(800, 600), near=2, aspect=None)
DOOR = dv.Portal(dv.Transforms((0, 0, 0), (0, 180, 0)), POSES[0].replace(scale=None), (200, 300))
OVERRIDE = Override((1, 0), type=7, susceptible=True, transform=dv.Transforms((90, 5, -3)))
CEILING = Ceiling(
    (4, 3), (400, 300), transform=dv.Transforms((0, 0, 9)), light_spacing=3, overrides=[OVERRIDE]
)
FAN = Emitter(250, falloff=2, strength=0.8, speed=150, lifespan=9, destroy_at_end=False)
POCKET = PocketVolume((200, 150, -40), (400, 300, 20), rotation=(0, 15, 0), interval=0.25, limit=3)
GUST = GustVolume((200, 150, -40), (500, 400, 0), (1, 0.2, 0), spread=0.5, emitter=FAN)

# A file's name, and its `format`.
LAYOUT_FILES = {
    "layout.npz": None,
    "plain.csv": None,
    "datatable.csv": "datatable",
    "datatable.json": None,
    "scene.usda": None,
    "scene.usdc": None,
    "scene.usd": None,
    "nodes.glb": None,
    "instanced.glb": "gpu_instancing",
}
HEIGHTMAPS = "ground.png", "ground.r16", "ground.raw"


def stream():
    drawn = dv.RandomStream(-27137)
    drawn.frand(5)
    return drawn


def tracker():
    following = dv.cursor.Tracker(hysteresis=20, dead_zone=3, show_cursor=False, on_left=abs)
    following.update(CAMERA, PLACES, (10, 300))
    return following


def wind():
    blowing = Wind([POCKET, GUST], seed=7)
    blowing.send(blowing.add((0, 0, 0), FAN), (400, 300, 0))
    blowing.step(0.7)
    blowing.set_interval(0, 0.4)
    blowing.step(0.6)
    return blowing


def tiles():
    flapping = Simulation(CEILING, wind(), rise_speed=9, jitter=0.3, max_angle=40, seed=3)
    flapping.bake(5, 0.05)
    return flapping


def water():
    rippling = dv.ripples.Surface((200, 300), (9, 6), speed=150, damping=0.7)
    rippling.disturb((20, -40), depth=5)
    rippling.step(0.11)
    return rippling


def values():
    """By the name of its file. A running one is stopped halfway."""
    step = dv.portals.advance(DOOR, (-50, 10, 0), (400, 0, 0), 0.5, rotation=(0, 5, 0))
    markers = dv.screen.indicators(CAMERA, PLACES)
    road = dv.Spline(
        PLACES,
        closed=True,
        point_types=["curve", "custom", "linear"],
        rotation=(0, 0, 12),
        scale=2,
        transform=POSES[1],
        leave_tangents=(90, 0, 0),
        steps=7,
    )
    level = dv.Level(
        ground=GROUND,
        water=dv.Heightfield([[np.nan, 7], [7, 7]], spacing=30),
        instances=LAYOUT,
        splines={"road": road, "Bäch\0": dv.Spline(PLACES[:2])},
        layers={"rock": dv.Mask([[0, 0.25], [np.nan, 3]], GROUND.bounds)},
        meshes={"Föhre": dv.Mesh(np.eye(3) * 700, [(0, 1, 2)])},
        footprints={"Föhre": 250, "/Game/Rock.Rock": (90, 120.5)},
    )
    return {
        "rotator": dv.Rotator(pitch=[1, 2], yaw=-30, roll=0.5),
        "transforms": POSES,
        "instances": LAYOUT,
        "numbered_instances": dv.Instances(PLACES, mesh="oak"),
        "camera": CAMERA,
        "cameras": dv.Camera(PLACES, (0, 45, 0), ortho_width=[900, 1000, 1100]),
        "spline": road,
        "heightfield": GROUND,
        "hex_layout": dv.HexLayout(90, orientation="flat_top", gap=4, rotation=(5, 10, 0)),
        "hex_map": dv.HexMap(dv.hexgrid.ring(2)),
        "portal": DOOR,
        "mirror": dv.Portal.mirror(DOOR.entry, (90, 180)),
        "override": OVERRIDE,
        "ceiling": CEILING,
        "emitter": FAN,
        "pocket_volume": POCKET,
        "gust_volume": GUST,
        "results": [
            dv.Info("0.1.0", "neon", ("baseline", "neon"), 8, 2**33),
            road.closest(PLACES),
            DOOR.capture(CAMERA),
            step,
            markers,
            dv.screen.project(CAMERA, PLACES),
            dv.screen.unproject(CAMERA, (3, 4)),
            dv.screen.declutter(markers, 500),
            dv.stats.circular_mean([350, 20]),
            dv.vector.direction_and_distance((0, 0, 0), PLACES),
            dv.cursor.Tracker().update(CAMERA, PLACES[0], (0, 0)),
            wind().emitters,
            tiles().bake(1, 0.1),
        ],
        "functions": [dv.info, dv.set_size_limit, dv.set_threads, dv.scatter.fence],
        "stream": stream(),
        "tracker": tracker(),
        "wind": wind(),
        "tiles": tiles(),
        "water": water(),
        "mask": dv.Mask([[0, 0.25, np.nan], [1, np.inf, -3]], GROUND.bounds),
        "drainage": dv.terrain.drainage(GROUND),
        "terrain_results": [dv.terrain.erode(GROUND), GROUND.raycast(PLACES, (0, -1, -1))],
        "mesh": dv.Mesh(np.eye(3) * 700, [(0, 1, 2), (0, 0, 1)]),
        "mesh_results": [dv.Mesh.box(100).closest(PLACES)],
        "wrapped_map": dv.HexMap(dv.hexgrid.rectangle((3, 2)), wrap=(3, 0)),
        "hud_results": [dv.screen.audit(CAMERA.replace(fov=[60, 70]), PLACES, ground=GROUND)],
        "level": level,
        "level_results": [
            dv.review.check(level, clearance={"road": 50}),
            dv.review.diff(level, level.replace(instances=LAYOUT[1:], water=None)),
            dv.io.Flipbook(5, 3, 2, (-1.5, 1.5)),
        ],
    }


# What brings out the state that no field shows.
USES = {
    "numbered_instances": lambda it: dv.Instances.concatenate([it, it]),
    "camera": lambda it: dv.screen.project(it, PLACES),
    "spline": lambda it: it.sample_transforms(count=9),
    "drainage": lambda it: (it.filled, it.area),
    "mesh": lambda it: (it.normals, it.closest(PLACES)),
    "hex_layout": lambda it: it.corners((2, -1)),
    "hex_map": lambda it: it.neighbors,
    "portal": lambda it: it.map_transforms(POSES),
    "ceiling": lambda it: (it.transforms, it.types, it.susceptible),
    "stream": lambda it: (it.initial_seed, it.frand(9)),
    # The cursor is nearer the last node's right than its top, which only hysteresis keeps.
    "tracker": lambda it: (it.show_cursor, it.dead_zone, it.update(CAMERA, PLACES, (250, 100))),
    "wind": lambda it: (it.volumes, it.bake(9, 0.3), it.add((1, 2, 3)), it.at(PLACES), it.time),
    "tiles": lambda it: (it.tile_wind, it.open, it.bake(9, 0.1), it.poses(), it.wind.emitters),
    "water": lambda it: (it.size, it.heights, it.bake(9, 0.03), it.time, it.tick),
}


ADDED = {"wrap"}  # fields that are newer than version 1, and None in what it stored


def contents(value):
    """Plain Python objects, whose text has every bit of the value's fields."""
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value)]
    else:
        names = getattr(value, "_fields", None)
    if names:
        names = [name for name in names if name not in ADDED or getattr(value, name) is not None]
        return type(value).__name__, contents({name: getattr(value, name) for name in names})
    if isinstance(value, Mapping):
        return {name: contents(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [contents(each) for each in value]
    if isinstance(value, np.ndarray | np.generic):
        return value.dtype.name, value.tolist()
    if value is None or isinstance(value, int | float | str):
        return value
    return getattr(value, "__name__", type(value).__name__)


def fingerprint(name, value):
    """Of the value, and of what it goes on to do."""
    whole = value, USES[name](value) if name in USES else None
    return hashlib.sha256(ascii(contents(whole)).encode()).hexdigest()[:16]


def opened(path):
    if path.suffix == ".pickle":
        return pickle.loads(path.read_bytes())
    if path.name in HEIGHTMAPS:
        return dv.Heightfield.read(path, origin=GROUND.origin, spacing=GROUND.spacing, shape=(2, 3))
    return dv.Level.read(path) if path.name == "level.npz" else dv.io.read(path)


def write_all(folder):
    folder.mkdir()
    for name, choice in LAYOUT_FILES.items():
        dv.io.write(folder / name, LAYOUT, format=choice)
    for name in HEIGHTMAPS:
        GROUND.write(folder / name)
    values()["level"].write(folder / "level.npz")
    for name, value in values().items():
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(value, 4))
    paths = sorted(folder.iterdir())
    lines = [f"{fingerprint(path.stem, opened(path))}  {path.name}\n" for path in paths]
    (folder / "hashes.txt").write_text("".join(lines))


if __name__ == "__main__":
    write_all(Path(sys.argv[1]))
