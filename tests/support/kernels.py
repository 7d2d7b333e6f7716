"""A call of every deterministic kernel, on inputs that are the same on every machine.

Each takes a count. A new kernel gets a call here, and its hash in pinned_bits.txt.
"""

import functools
import hashlib
import itertools
import math
import tempfile
from pathlib import Path

import numpy as np

import directive as dv

from . import library
from .helpers import LENGTHS, bits

TURN = {"rotation": (20.5, -130.25, 10.125)}
POSE = {"center": (10.1, -20.2, 30.3), **TURN}
CAMERA = dv.Camera((10, -20, 28), (-12, 34, 5), fov=71)
FLAT = CAMERA.replace(ortho_width=7000, viewport=(1001, 777))
ODDITIES = [0.0, -0.0, 5e-324, 1e-40, 2.0**31, -(2.0**40) - 1, 1e39, 1e308, np.inf, np.nan]


@functools.lru_cache(maxsize=4)  # making them takes longer than most kernels do
def words(count, salt):
    """SplitMix64, so that the inputs do not depend on NumPy's generators."""
    x = (np.arange(count, dtype=np.uint64) + np.uint64(salt << 32)) * np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    made = (x ^ (x >> np.uint64(31))).view(np.int64)
    made.setflags(write=False)
    return made


def values(count, salt=1):
    return (words(count, salt) >> 11) * 2.0**-39


def rows(count, width=3, salt=1):
    flat = values(count * width, salt)
    flat[5::101] = np.resize(ODDITIES, len(flat[5::101]))
    return flat.reshape(count, width)


def cameras(count):
    locations, targets = values(3 * count).reshape(-1, 3), values(3 * count, 2).reshape(-1, 3)
    return dv.Camera.facing(locations, targets, fov=90 + values(count, 3) / 100)


def long_spline(count):
    points = values(3 * (count // 10 + 1)).reshape(-1, 3)
    return dv.Spline(points, rotation=points, closed=count % 2)


# name: (call, a count that is worth seven threads)
KERNELS = {
    "grid": (lambda n: dv.points.grid((n // 35 + 1, 7, 5), (1.1, 2.2, -3.3), **TURN), 2_500_000),
    "along": (lambda n: dv.points.along((1, 2, 3), (3, -1, 7), n, 0.7, centered=True), 2_500_000),
    "between": (lambda n: dv.points.between((1, 2, 3), (-0.7, 9, 1e4), n), 1_200_000),
    "circle": (lambda n: dv.points.circle(n, 77.7, **POSE, start_angle=3), 600_000),
    "arc": (lambda n: dv.points.arc(n, 77.7, **POSE, arc_angle=-1234.5), 600_000),
    "disc": (lambda n: dv.points.disc(n, 77.7, **POSE, angle_offset=3), 1_200_000),
    "sphere": (lambda n: dv.points.sphere(n, 77.7, **POSE, angle_offset=3), 1_200_000),
    "perlin 2D": (lambda n: dv.noise.perlin(rows(n, 2)), 600_000),
    "perlin 3D": (lambda n: dv.noise.perlin(rows(n)), 600_000),
    "offset": (lambda n: dv.noise.offset(rows(n), 37, 25, direction=(1, 2, 3)), 300_000),
    "from_rotator": (lambda n: dv.quat.from_rotator(rows(n)), 200_000),
    "to_rotator": (lambda n: dv.quat.to_rotator(rows(n, 4)), 200_000),
    "cameras": (lambda n: dv.screen.indicators(cameras(n), (1, 2, 3)), 120_000),
    "project": (lambda n: dv.screen.project(CAMERA, rows(n)), 800_000),
    "project, orthographic": (lambda n: dv.screen.project(FLAT, rows(n)), 800_000),
    "unproject": (lambda n: dv.screen.unproject(CAMERA, rows(n, 2)), 300_000),
    "unproject, orthographic": (lambda n: dv.screen.unproject(FLAT, rows(n, 2)), 300_000),
    "indicators": (lambda n: dv.screen.indicators(CAMERA, rows(n)), 600_000),
    "indicators, clamped": (
        lambda n: dv.screen.indicators(FLAT, rows(n), 0.7, clamp_visible=True),
        600_000,
    ),
    "sum": (lambda n: dv.stats.sum(values(n)), 11_000_000),
    "sum of integers": (lambda n: dv.stats.sum(words(n, 1) >> 14), 11_000_000),
    "mean": (lambda n: dv.stats.mean(values(3 * n).reshape(n, 3), axis=1), 100_000),
    "mean by rows": (lambda n: dv.stats.mean(values(19 * n).reshape(19, n), axis=0), 250_000),
    "std": (lambda n: dv.stats.std(values(n)), 11_000_000),
    "rms": (lambda n: dv.stats.rms(values(n).astype("f4")), 11_000_000),
    "median": (lambda n: dv.stats.median(values(n).astype("f4")), 6_000_000),
    "percentile": (lambda n: dv.stats.percentile(values(n), [0.1, 90]), 6_000_000),
    "median of signed zeros": (lambda n: dv.stats.median(values(n) * 0), 6_000_000),
    "weighted_mean": (lambda n: dv.stats.weighted_mean(values(n), values(n, 2) + 8000), 6_000_000),
    "circular_mean": (lambda n: dv.stats.circular_mean(values(n) / 50), 800_000),
    "normalize": (lambda n: dv.stats.normalize(values(n), 0.3, -7), 2_500_000),
    "normalize_weights": (lambda n: dv.stats.normalize_weights(values(n) + 8000), 2_500_000),
}


def on_rows(call, width):
    return lambda n: call(library.narrowed(rows(n, 4), width))


def on_cells(call, width):
    return lambda n: call(library.narrowed(words(4 * n, 1).reshape(n, 4) >> 45, width))


def crossings(count):
    listed = [
        library.DOOR,
        library.DOOR.reversed(),
        dv.Portal.mirror(dv.Transforms((1, 2, 3), (4, 5, 6)), (9e3, 9e3)),
    ]
    return dv.portals.advance(
        listed, rows(count), rows(count, salt=2), 0.7, rotation=rows(count, 4, 3)
    )


def captures(count):
    capture = library.DOOR.capture(cameras(count // 8 + 1))
    return capture.rect, capture.projection, capture.corners, capture.size, capture.camera.rotation


def cursor_directions(count):
    tracker = dv.cursor.Tracker(hysteresis=7.7)
    return tuple(tracker.update(CAMERA, rows(count), (x, 500)) for x in (300, 1100))


def ripples(count):
    surface = dv.ripples.Surface(
        (2000, 3000), (count // 100 + 4, 900 if count > 99_999 else 33), speed=9
    )
    surface.disturb(values(18).reshape(9, 2) / 9, radius=200)
    return surface.bake(2, 0.04)


def ceiling_in_the_wind(count):
    emitter, box = (
        dv.wind.Emitter(900, falloff=1.7, speed=4000),
        ((2000, 2000, 0), (5000, 5000, 900)),
    )
    volumes = (
        dv.wind.GustVolume(*box, library.V, emitter=emitter, interval=0.02),
        dv.wind.PocketVolume(*box, interval=0.03),
    )
    ceiling = dv.ceiling.Ceiling(
        (count // 37 + 1, 37), (4000, 3000), transform=library.POSE, light_spacing=3
    )
    tiles = dv.ceiling.Simulation(
        ceiling, dv.wind.Wind(volumes, seed=count), rise_speed=7, seed=-count
    )
    return tiles.bake(2, 0.11), tiles.poses()


def blended_wind(count):
    wind = dv.wind.Wind(blend=True)
    for i, place in enumerate(values(15).reshape(5, 3) / (9, 9, 99)):
        wind.add(place + 99, dv.wind.Emitter(700 * (i + 1), falloff=i / 2, strength=1.5 - i / 2))
    ceiling = dv.ceiling.Ceiling((count // 37 + 1, 37), (4000, 3000))
    return wind.at(rows(count)), dv.ceiling.Simulation(ceiling, wind, flutter=0.3).bake(2, 0.11)


def audited(count):
    ground = dv.Heightfield.fractal((33, 33), 900, 700, origin=(-800, -800, 0), spacing=50)
    way = dv.Spline([(-700, -600, 0), (0, 300, 90), (700, -100, 0)], closed=count % 2 == 1)
    film = dv.Camera.along(way, count // 400 + 3, ground=ground, clearance=40)
    rules = {"spacing": 90, "hysteresis": 20, "hold": 3, "margin": (9, 30, 200, 70)}
    targets = values(120).reshape(40, 3) / 13
    return film.location, film.rotation, dv.screen.audit(film, targets, ground=ground, **rules)


def fly_through(count):
    film = dv.Camera.from_keys(cameras(9), np.arange(9) * 2000 - 8000, values(count // 40 + 1))
    markers = dv.screen.indicators(film, rows(40), margin=(30, 9), safe_aspect=1.5)
    return markers, dv.screen.declutter(markers, 90, priority=words(40, 5) % 4)


def scattered(count):
    side = (count + 9) ** 0.5
    trees = dv.scatter.poisson(((-side, 1e9), (side / 3, 1e9 + side)), 0.9, seed=-count)
    trees = dv.scatter.choose_mesh(trees, {"oak": 999.5, "Föhre": values(len(trees))}, seed=3)
    return dv.scatter.vary(dv.scatter.thin(trees, 0.8, seed=3), tilt=7.7, scale=(0.3, 1.7), seed=3)


def road(count):
    ground = library.GROUND.flatten(library.SPLINE, 999.9, shoulder=count)
    length = library.SPLINE.length / (count // 9 + 1)
    return ground.heights, dv.scatter.fence(library.SPLINE, length, offset=-77.7, ground=ground)


def network(count):
    beds = [library.SPLINE, library.LAKE, long_spline(count % 99)]
    options = {"shoulder": count % 3001, "bank": True, "cover": count % 2 == 1}
    ground = library.GROUND.resample((int(count**0.5) + 2, 99))
    return ground.heights, ground.flatten(beds, [999.9, 333.3, 77.7], **options).heights


def eroded(count):
    side = int(count**0.5) // 2 + 2
    hills = dv.Heightfield.fractal((side, side + 3), 3.3 * side, side, spacing=(7.7, 5.5))
    holes = np.where(words(hills.heights.size, 1) % 997, 0, np.nan).reshape(side, -1)
    options = {"strength": 0.7, "talus": 33.3, "hardness": painted(99), "seed": count}
    results = (
        dv.terrain.erode(hills),
        dv.terrain.erode(hills.replace(heights=hills.heights + holes), **options),
        dv.terrain.erode(hills.crop(((0, 0), (300, 300))), strength=0, talus=11.1),
    )
    return tuple((each.ground.heights, each.flow.values, each.sediment.values) for each in results)


def routed(count):
    hills = dv.Heightfield.fractal(
        (33, 37), 9e3, 777.7, origin=library.V, spacing=333.3, seed=count
    )
    pond = dv.Mask([[0, 0, 0], [0, 1, 0], [0, 0, 0]], ((4e3, 3e3), (8e3, 7e3)))
    places = (999, 999), (1.1e4, 9e3), (999, 9e3)
    roads = dv.terrain.route(hills, places, max_grade=0.13, avoid=pond, cost=pond.blur(999.9))
    return tuple((each.points, each.arrive_tangents, each.leave_tangents) for each in roads)


def drained(count):
    side = int(count**0.5) + 2
    hills = dv.Heightfield.fractal((side, side + 3), 99, 30, origin=library.V, spacing=(7.7, 3.3))
    holes = np.where(words(hills.heights.size, 1) % 997, 0, np.nan).reshape(side, -1)
    water = dv.terrain.drainage(hills.replace(heights=np.floor(hills.heights) + holes))
    courses = [(river.points, river.leave_tangents) for river in water.rivers(25.0 * side)]
    lakes = water.lakes(min_depth=2, min_area=99)
    return water.filled.heights, water.area.values, lakes.heights, *courses


def sight(count):
    heights = library.GROUND.heights
    ground = library.GROUND.replace(heights=np.where(heights < 960, heights, np.nan))
    feet = ground.drape(rows(count, salt=2))
    return (
        ground.raycast(rows(count) * (1, 1, 0.3), rows(count, salt=3), max_distance=2e4),
        ground.raycast(feet, rows(count)),
        ground.visible(feet, rows(count)),
    )


SIZES = {"oak": 55.5, "fern": 7.7, "log": (99.9, 11.1), "hut": (333.3, 222.2)}


def footprints(count):
    poses = dv.Transforms(
        values(3 * count).reshape(-1, 3) * math.sqrt(count) / 99, rows(count, 3, 2), (1, -2, 3)
    )
    things = dv.Instances(poses, mesh=np.array(["oak", "fern", "log"])[words(count, 3) % 3])
    kept = dv.scatter.prune(things[1:], SIZES, rank=words(count - 1, 4) % 3, avoid=things[:1])
    return dv.scatter.overlaps(things, SIZES), kept.id


def reviewed(count):
    poses = dv.Transforms(values(3 * count).reshape(-1, 3) / 9, rows(count, 3, 2))
    things = dv.Instances(poses, mesh=np.array(["oak", "hut", "log"])[words(count, 3) % 3])
    things = things[:1000].replace(id=None)
    road = dv.Spline([(-3333, -999, 0), (77, 555, 0), (2222, -111, 0)])
    level = dv.Level(instances=things, splines={"road": road}, footprints=SIZES)
    on_road = dv.Instances(dv.Transforms((77, 790, 0), (0, 30, 0)), mesh="hut")
    level = level.replace(instances=dv.Instances.concatenate([things, on_road]))
    return dv.review.check(level, clearance={"road": 99.9}).obstructing


def mixed_forest(count):
    side = 19.9 * math.sqrt(count)
    densities = {"oak": 0.5, "log": library.PAINT if count % 16 == 1 else 0, "fern": 0.9}
    return dv.scatter.populate(((-side, -77), (9, side)), densities, SIZES, scale=(0.7, 1.1))


def village(count):
    streets = [library.SPLINE, long_spline(count % 99)]
    huts = dv.scatter.line_up(streets, {"hut": 3, "oak": 1}, SIZES, setback=77.7, gap=9.9)
    ground = library.GROUND.resample((math.isqrt(count) + 2, 333))
    fence = dv.scatter.fence(streets, 133.3, offset=-44.4, seed=count)
    return huts, ground.pads(huts, SIZES, shoulder=777.7).heights, fence


def cliff(count):
    shapes = dv.Mesh.box(library.Q[3:] * 3), dv.Mesh.cone(7.7, 9.9), dv.Mesh.cylinder(7.7, 9.9)
    mesh = library.GROUND.to_mesh(step=2).transformed(library.MIRROR)
    moss = dv.scatter.on_mesh(mesh, 1e5 / math.sqrt(count), align=0.7)
    return (
        *(shape.vertices for shape in shapes),
        (mesh.normals, mesh.area, moss),
        mesh.raycast(rows(count), rows(count, 3, 2)),
        mesh.closest(rows(count % 999)),
        mesh.visible(moss[:-1], moss[1:]),
        mesh.drape(dv.Transforms(rows(count % 999)), align=0.7, outside="clamp"),
    )


def hex_map(count):
    board = dv.HexMap(dv.hexgrid.rectangle((count // 97 + 1, 97)))
    cells, kinds = board.cells, words(len(board), 1) % 7
    cost = np.where(kinds == 0, np.inf, kinds * 0.1)
    return (
        board.index(cells[::-1] * 2),
        board.neighbors,
        board.regions(kinds % 2),
        board.cost_field(cells[::999], cost),
        board.path(cells[0], cells[-1], kinds * 0.1),
        board.visible(cells, cells[::-1], kinds == 0),
    )


def strategy_map(count):
    board = dv.HexMap(dv.hexgrid.rectangle((31, count // 199 + 1)), wrap=(31, 0))
    cells, kinds = board.cells, words(6 * len(board), 1).reshape(-1, 6) % 7
    cost = np.where(kinds == 0, np.inf, kinds * 0.1)
    return (
        board.territories(cells[::29], cost),
        board.territories(cells[::29], cost[:, 0]),
        board.cost_field(cells[0], cost),
        board.visible(cells, np.roll(cells, 99, axis=0), False, heights=kinds[:, 1] * 0.1, eye=0.3),
        *library.LAYOUT.outline(cells[:999][kinds[:999, 0] > 2]),
        dv.hexgrid.line((3, -9), (3 + count, count - 9), both_sides=True),
    )


def file_bytes(name, count, **options):
    layout = scattered(count % 99).with_attributes(note="=é", third=1 / 3)
    with tempfile.TemporaryDirectory() as folder:
        dv.io.write(Path(folder, name), layout, **options)
        return np.fromfile(Path(folder, name), np.uint8), dv.io.read(Path(folder, name))


def fractal(kind, axes, options, count):
    return dv.noise.fractal(rows(count, axes), 37, kind=kind, **FRACTAL_OPTIONS[options])


def fractal_terrain(count):
    shape, place = (count // 37 + 2, 37), {"origin": library.V, "spacing": (7.7, 3.3)}
    return dv.Heightfield.fractal(shape, 370, -77.7, **place, **FRACTAL_OPTIONS["warped"]).heights


def painted(count):
    shape = count // 37 + 2, 37
    return dv.Mask(values(math.prod(shape)).reshape(shape), ((0, 0), (77.7, 3.3 * shape[0])))


def mask_blur(count):
    """Narrow along both axes, wide along one, and wide along both."""
    return tuple(painted(count).blur(sigma).values for sigma in (5.5, 19.9, 333.3))


def mask_distance(count):
    mask = painted(count)
    return mask.replace(values=mask.values > 8000).distance().values


FRACTAL_OPTIONS = {
    "plain": {},
    "ridged": {"ridged": True, "seed": -3, "octaves": 3, "lacunarity": 2.3, "gain": 0.6},
    "warped": {"warp": 19.5, "seed": 2**63 + 5, "octaves": 2},
}
LIBRARY = {
    **{
        call.__name__: call
        for call in (
            crossings,
            captures,
            cursor_directions,
            ripples,
            ceiling_in_the_wind,
            fly_through,
            scattered,
            road,
            network,
            eroded,
            routed,
            drained,
            hex_map,
            mask_blur,
            mask_distance,
            sight,
            footprints,
            reviewed,
            mixed_forest,
            village,
            cliff,
            blended_wind,
            audited,
            strategy_map,
        )
    },
    **{name: on_rows(*call) for name, call in library.ROW_CALLS.items()},
    **{name: on_cells(*call) for name, call in library.CELL_CALLS.items()},
    **library.GENERATORS,
    "in_sphere": lambda n: library.GENERATORS["in_sphere"](n, out=np.empty((n, 3))),
    "round_to_decimals": lambda n: dv.scalar.round_to_decimals(rows(n), words(3, 2) % 11),
    "arc_transforms": lambda n: dv.points.arc_transforms(
        n, 77.7, **POSE, rotation_offset=library.V
    ),
    "sample_transforms": lambda n: library.SPLINE.sample_transforms(count=n),
    "centered_on": lambda n: library.LAYOUT.centered_on(dv.hexgrid.ring(n % 99)).corners((1, 2)),
    "closest, long spline": lambda n: long_spline(n % 999).closest(rows(99)),
    "long spline": lambda n: long_spline(n).sample_transforms(count=999),
}
LIBRARY |= {
    "fractal, {} {}D, {}".format(*case): functools.partial(fractal, *case)
    for case in itertools.product(("perlin", "simplex", "cellular"), (2, 3), FRACTAL_OPTIONS)
}
LIBRARY |= {name: functools.partial(file_bytes, name) for name in ("a.npz", "a.csv", "a.json")}
LIBRARY |= {
    "a.csv, 6 decimals": functools.partial(file_bytes, "a.csv", decimals=6),
    "DataTable, 3 decimals": functools.partial(file_bytes, "a.csv", format="datatable", decimals=3),
    "fractal terrain": fractal_terrain,
}
KERNELS |= {name: (call, 400_000) for name, call in LIBRARY.items()}


def digest(name, counts=(*LENGTHS, 70_001)):
    whole = hashlib.sha256()
    for count in counts:
        for _, _, data in bits(KERNELS[name][0](count)):
            whole.update(data)
    return whole.hexdigest()[:16]


if __name__ == "__main__":
    print(*(f"{digest(name)}  {name}" for name in KERNELS), sep="\n")
