"""A small level in which no two axes, signs or corners can be swapped unnoticed."""

import numpy as np

import directive as dv

_ROWS, _COLUMNS = np.indices((10, 13))
GROUND = dv.Heightfield(
    11.0 * _COLUMNS + 3.0 * _ROWS**2, origin=(150_000, -70_000, 500), spacing=(400, 300)
)
WATER = GROUND.replace(heights=np.where(GROUND.heights < 40, 40, np.nan))
WEDGE = dv.Mesh(
    [(0, 0, 0), (200, 0, 0), (0, 90, 0), (0, 0, 310)], [(0, 2, 1), (0, 1, 3), (1, 2, 3), (2, 0, 3)]
)

_PLACES = np.add([(900, 600), (4100, 350), (1700, 2500), (3000, 1500), (4400, 2400)], (15e4, -7e4))
_TURNS = [(0, 0, 0), (10, 75, -20), (89.99, -130, 45), (-35, 170, 5), (3, 20, 170)]
_SCALES = [(1, 1, 1), (1, 2, 0.5), (0.7, 1, 1.3), (1.5, -1, 2), (-1, -2, 1)]
INSTANCES = dv.Instances(
    dv.Transforms(GROUND.drape(_PLACES), _TURNS, _SCALES),
    id=[5, 2**62 + 2**31 + 9, 0, 2**63 - 1, 77],
    mesh=["wedge", "Föhre", "wedge", "wedge", "Föhre"],
    attributes={
        "lit": [True, False, True, True, False],
        "age": [1, -7, 30, 4, 5],
        "wet": [0.5, 0.25, 2, -1, 8],
        "kind": ["a", "ß", "a", "", "c"],
    },
)
ROAD = dv.Spline(
    [(0, 0, 0), (1500, 900, 100), (2500, 200, 50), (4000, 1800, 300)],
    point_types=["curve", "custom", "linear", "curve"],
    rotation=[(0, 0, 0), (0, 0, 12), (4, 5, 6), (0, 0, -3)],
    scale=[(1, 1, 1), (1, 2, 3), (1, 1, 1), (2, 2, 2)],
    transform=dv.Transforms((150_200, -69_900, 600), (0, 10, 0), (1, 0.9, 1)),
    arrive_tangents=(900, 100, 0),
    leave_tangents=(700, -300, 20),
    steps=7,
)
LEVEL = dv.Level(
    ground=GROUND,
    water=WATER,
    instances=INSTANCES,
    splines={"road": ROAD, "ring": dv.Spline(INSTANCES.location[:3], closed=True)},
    layers={
        "rock": dv.Mask(_COLUMNS * _ROWS / 108, GROUND.bounds),
        "sand": dv.Mask([[1, 0], [0.5, 0]], ((150_000, -70_000), (152_000, -68_500))),
    },
    meshes={"wedge": WEDGE},
    footprints={"wedge": (200, 90), "Föhre": 60},
)

HOSTILE = (
    "../../etc/passwd",
    "'''\"\"\"\nraise SystemExit(1)  # {0} %s",
    "C:\\con",
    "a\0b\ud800",
    "ROCK",
    "rock",
    "木" * 200,
    "",
)


def renamed(names):
    """The level with a mesh, a spline, a layer and an attribute of each name."""
    places = np.linspace(*INSTANCES.location[:2], len(names))
    return LEVEL.replace(
        instances=dv.Instances(places, mesh=names, attributes={name: 1 for name in names if name}),
        splines=dict.fromkeys(names, ROAD),
        layers=dict.fromkeys(names, LEVEL.layers["rock"]),
        meshes=dict.fromkeys(names, WEDGE),
    )
