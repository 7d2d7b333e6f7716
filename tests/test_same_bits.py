"""Every instruction set and thread count gives the pinned bits.

The hashes show that results are stable, not that they are right: the twins do that. A new kernel
gets a row here. A changed hash is a change to users' levels.
"""

import hashlib

import numpy as np
import pytest

import directive as dv

from . import library
from .helpers import LENGTHS, bits

TURN = {"rotation": (20.5, -130.25, 10.125)}
POSE = {"center": (10.1, -20.2, 30.3), **TURN}
CAMERA = dv.Camera((10, -20, 28), (-12, 34, 5), fov=71)
FLAT = CAMERA.replace(ortho_width=7000, viewport=(1001, 777))
ODDITIES = [0.0, -0.0, 5e-324, 1e-40, 2.0**31, -(2.0**40) - 1, 1e39, 1e308, np.inf, np.nan]


def words(count, salt):
    """SplitMix64, so that the inputs do not depend on NumPy's generators."""
    x = (np.arange(count, dtype=np.uint64) + np.uint64(salt << 32)) * np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return (x ^ (x >> np.uint64(31))).view(np.int64)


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


# name: (call, a count that is worth seven threads, hash)
KERNELS = {
    "grid": (
        lambda n: dv.points.grid((n // 35 + 1, 7, 5), (1.1, 2.2, -3.3), **TURN),
        2_500_000,
        "0017106806d84a81",
    ),
    "along": (
        lambda n: dv.points.along((1, 2, 3), (3, -1, 7), n, 0.7, centered=True),
        2_500_000,
        "656367f3320b0220",
    ),
    "between": (
        lambda n: dv.points.between((1, 2, 3), (-0.7, 9, 1e4), n),
        1_200_000,
        "69bd7fdc3db0c019",
    ),
    "circle": (
        lambda n: dv.points.circle(n, 77.7, **POSE, start_angle=3),
        600_000,
        "70950e6fd2d53f99",
    ),
    "arc": (
        lambda n: dv.points.arc(n, 77.7, **POSE, arc_angle=-1234.5),
        600_000,
        "68ddc9cc5750710a",
    ),
    "disc": (
        lambda n: dv.points.disc(n, 77.7, **POSE, angle_offset=3),
        1_200_000,
        "3ac4d3a88c172559",
    ),
    "sphere": (
        lambda n: dv.points.sphere(n, 77.7, **POSE, angle_offset=3),
        1_200_000,
        "7fb9f010b5b78e4f",
    ),
    "perlin 2D": (lambda n: dv.noise.perlin(rows(n, 2)), 600_000, "0c95581f1634fb8d"),
    "perlin 3D": (lambda n: dv.noise.perlin(rows(n)), 600_000, "caffe3dc60c149bb"),
    "offset": (
        lambda n: dv.noise.offset(rows(n), 37, 25, direction=(1, 2, 3)),
        300_000,
        "7754896a3d0da54a",
    ),
    "from_rotator": (lambda n: dv.quat.from_rotator(rows(n)), 200_000, "3e74d05074d5bab2"),
    "to_rotator": (lambda n: dv.quat.to_rotator(rows(n, 4)), 200_000, "f91ac3e1cedb2d9a"),
    "cameras": (lambda n: dv.screen.indicators(cameras(n), (1, 2, 3)), 120_000, "73210dda7fa2b70e"),
    "project": (lambda n: dv.screen.project(CAMERA, rows(n)), 800_000, "dded153ac9dcd22f"),
    "project, orthographic": (
        lambda n: dv.screen.project(FLAT, rows(n)),
        800_000,
        "fbb0ca0447287039",
    ),
    "unproject": (lambda n: dv.screen.unproject(CAMERA, rows(n, 2)), 300_000, "f3ac837a8a183c0e"),
    "unproject, orthographic": (
        lambda n: dv.screen.unproject(FLAT, rows(n, 2)),
        300_000,
        "882c7bf11a3dd8b7",
    ),
    "indicators": (lambda n: dv.screen.indicators(CAMERA, rows(n)), 600_000, "6c26873b90975fff"),
    "indicators, clamped": (
        lambda n: dv.screen.indicators(FLAT, rows(n), 0.7, clamp_visible=True),
        600_000,
        "1e1cc58d5f46592a",
    ),
    "sum": (lambda n: dv.stats.sum(values(n)), 11_000_000, "efbfcd358fb374cd"),
    "sum of integers": (lambda n: dv.stats.sum(words(n, 1) >> 14), 11_000_000, "84501b2a7669c14c"),
    "mean": (
        lambda n: dv.stats.mean(values(3 * n).reshape(n, 3), axis=1),
        100_000,
        "66f9d0aec8a0cd65",
    ),
    "mean by rows": (
        lambda n: dv.stats.mean(values(19 * n).reshape(19, n), axis=0),
        250_000,
        "a6807371dc4f99f3",
    ),
    "std": (lambda n: dv.stats.std(values(n)), 11_000_000, "d815feec3f5ea6c9"),
    "rms": (lambda n: dv.stats.rms(values(n).astype("f4")), 11_000_000, "4aee0c78470fb71f"),
    "median": (lambda n: dv.stats.median(values(n).astype("f4")), 6_000_000, "eb5e890940d33a74"),
    "percentile": (
        lambda n: dv.stats.percentile(values(n), [0.1, 90]),
        6_000_000,
        "a911d43a6f9400c0",
    ),
    "median of signed zeros": (
        lambda n: dv.stats.median(values(n) * 0),
        6_000_000,
        "44b8aa4d28701168",
    ),
    "weighted_mean": (
        lambda n: dv.stats.weighted_mean(values(n), values(n, 2) + 8000),
        6_000_000,
        "ef0cad60d245463b",
    ),
    "circular_mean": (
        lambda n: dv.stats.circular_mean(values(n) / 50),
        800_000,
        "6bfc4c526a4d1097",
    ),
    "normalize": (lambda n: dv.stats.normalize(values(n), 0.3, -7), 2_500_000, "578794e31dcc869a"),
    "normalize_weights": (
        lambda n: dv.stats.normalize_weights(values(n) + 8000),
        2_500_000,
        "b33ef2bf5f98be1f",
    ),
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


def fly_through(count):
    film = dv.Camera.from_keys(cameras(9), np.arange(9) * 2000 - 8000, values(count // 40 + 1))
    markers = dv.screen.indicators(film, rows(40), margin=(30, 9), safe_aspect=1.5)
    return markers, dv.screen.declutter(markers, 90, priority=words(40, 5) % 4)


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
        )
    },
    **{name: on_rows(*call) for name, call in library.ROW_CALLS.items()},
    **{name: on_cells(*call) for name, call in library.CELL_CALLS.items()},
    **library.GENERATORS,
    "round_to_decimals": lambda n: dv.scalar.round_to_decimals(rows(n), words(3, 2) % 11),
    "arc_transforms": lambda n: dv.points.arc_transforms(
        n, 77.7, **POSE, rotation_offset=library.V
    ),
    "sample_transforms": lambda n: library.SPLINE.sample_transforms(count=n),
    "long spline": lambda n: long_spline(n).sample_transforms(count=999),
}
LIBRARY_HASHES = {
    "crossings": "c54cccda2e09ec4d",
    "captures": "c4be3ad4b69858e6",
    "cursor_directions": "433b88fcef17e67f",
    "ripples": "0c1c5714763de9fe",
    "ceiling_in_the_wind": "76fb037a41b44506",
    "fly_through": "dda22214bfe4f744",
    "quat.multiply": "35601cdc7d76ea0b",
    "quat.inverse": "47c9b273bff9520e",
    "quat.rotate": "899795949ba98622",
    "quat.slerp": "e8fdcce09fb63698",
    "quat.slerp, close": "c4896aa4581c83d0",
    "apply": "a490afa591d110de",
    "apply_inverse": "329f43583be5259a",
    "delta_angle": "6acfcc0f3ae211ea",
    "lerp_angle": "7bb2ef1254d6ca47",
    "ping_pong": "c3a72c11947ff9c7",
    "smooth_step": "d1f0c0b622f1aacf",
    "smoother_step": "e0e43081d1c578e1",
    "range_falloff": "b0f52786cd236ee0",
    "finterp_to": "0568898ddd94d725",
    "vinterp_to": "9512cb677bf3b57b",
    "angle_between": "513bd2e525e31e2b",
    "signed_angle": "9c03f7aaa95e4e3b",
    "in_cone": "69283acde725a465",
    "plane_distance": "39fef1e3142e99ca",
    "rotate_2d": "0f4397dcbbdf61c9",
    "to_location": "ff3ce606258b286c",
    "corners": "8947d59330cc7eed",
    "back_in": "eae4724253abf9b4",
    "elastic_out": "109becd27982fcee",
    "elastic_in_out": "fbfba904354feaa5",
    "bounce_in_out": "934ee7128fa3474e",
    "ease.blend": "2342d401840f9f19",
    "ease.rotators": "6dd99183edbc7297",
    "path.sample": "265c1ca16743650b",
    "location_at": "246ab1d50519e8ff",
    "map_points": "cba051bde858542d",
    "map_vectors": "913ec1550df3b3b6",
    "wind.at": "107c194b14cca1e6",
    "facing": "e32846b812241e3d",
    "then": "b08b4f8e54578193",
    "then, mirrored": "7e43f72df9dcbc44",
    "inverse": "d918817ae16b1a96",
    "matrices": "caf64d546e6d6e14",
    "from_matrices": "8b660509df2f8c62",
    "direction_and_distance": "0cb7d847bf45146c",
    "path.sample, transforms": "612a0f8ccf3a0663",
    "noise.fractal": "PIN",
    "direction_indicators": "de85d2feb78fefd5",
    "transform_at": "27f204130c3383b3",
    "closest": "913983a07b20b9c9",
    "closest, planar": "1fcece1d687ebcca",
    "closest, under points": "c7dc8e5aefefd204",
    "from_location": "58011caf9dc81f55",
    "from_location, planar": "37480ca15bfaa26d",
    "neighbors": "9b5f8338105ef812",
    "distance": "d82bf631f367b9ec",
    "to_offset": "d081f1046f08df5d",
    "from_offset": "119b7d1f9ca6792a",
    "rectangle": "dc630315c886b7c0",
    "hexagon": "43380f6e65ba7059",
    "ring": "be619c6ae86fa3d3",
    "line": "e7e427d37ad6293e",
    "sample_points": "6b95069f434d6e84",
    "frand": "8f9d32f65d22e05f",
    "weighted_index": "5dc82a61ec8d3c1c",
    "in_annulus": "0aa4c8eb229491fc",
    "in_sphere": "4beecaa31d89b74e",
    "round_to_decimals": "70646c4775205eae",
    "arc_transforms": "a9c994c418f3442e",
    "sample_transforms": "5054f0f1b07f4781",
    "long spline": "584890dc11040823",
}
FRACTAL_OPTIONS = {
    "plain": {},
    "ridged": {"ridged": True, "seed": -3, "octaves": 3, "lacunarity": 2.3, "gain": 0.6},
    "warped": {"warp": 19.5, "seed": 2**63 + 5, "octaves": 2},
}
# (kind, axes, options): hash
FRACTAL_HASHES = {
    ("perlin", 2, "plain"): "PIN",
    ("perlin", 2, "ridged"): "PIN",
    ("perlin", 2, "warped"): "PIN",
    ("perlin", 3, "plain"): "PIN",
    ("perlin", 3, "ridged"): "PIN",
    ("perlin", 3, "warped"): "PIN",
    ("simplex", 2, "plain"): "PIN",
    ("simplex", 2, "ridged"): "PIN",
    ("simplex", 2, "warped"): "PIN",
    ("simplex", 3, "plain"): "PIN",
    ("simplex", 3, "ridged"): "PIN",
    ("simplex", 3, "warped"): "PIN",
    ("cellular", 2, "plain"): "PIN",
    ("cellular", 2, "ridged"): "PIN",
    ("cellular", 2, "warped"): "PIN",
    ("cellular", 3, "plain"): "PIN",
    ("cellular", 3, "ridged"): "PIN",
    ("cellular", 3, "warped"): "PIN",
}


def fractal(kind, axes, options):
    return lambda n: dv.noise.fractal(rows(n, axes), 37, kind=kind, **FRACTAL_OPTIONS[options])


KERNELS |= {
    "fractal, {} {}D, {}".format(*case): (fractal(*case), 200_000, pinned)
    for case, pinned in FRACTAL_HASHES.items()
}
KERNELS |= {name: (call, 400_000, LIBRARY_HASHES[name]) for name, call in LIBRARY.items()}


def digest(call, counts):
    whole = hashlib.sha256()
    for count in counts:
        for _, _, data in bits(call(count)):
            whole.update(data)
    return whole.hexdigest()[:16]


@pytest.mark.parametrize("name", KERNELS)
def test_every_instruction_set_gives_the_pinned_bits(name, isa):
    call, _, pinned = KERNELS[name]
    assert digest(call, [*LENGTHS, 70_001]) == pinned


@pytest.mark.parametrize("name", KERNELS)
def test_the_thread_count_changes_no_bit(name):
    call, count, _ = KERNELS[name]
    digests = set()
    for threads in 1, 2, 7:
        dv.set_threads(threads)
        digests.add(digest(call, [count + 3]))
    assert len(digests) == 1
