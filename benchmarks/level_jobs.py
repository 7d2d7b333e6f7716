"""A level of a million instances on 2017² samples: its review, its file and its export."""

from functools import partial
from pathlib import Path

import numpy as np
import polars
import shapely
from scipy.ndimage import map_coordinates
from scipy.spatial import KDTree

import directive as dv

from .job import Job

RADIUS, CLEARANCE = 70.0, 300.0


def large_level() -> dv.Level:
    """With ten roads through its trees, and a few of those out of place."""
    ground = dv.Heightfield.fractal((2017, 2017), 60_000.0, 5000.0)
    trees = dv.scatter.vary(dv.scatter.poisson(ground.bounds, 157.0)[: 10**6], scale=1.0)
    places = trees.location.copy()
    places[::100, :2] += 60
    trees = ground.drape(
        trees.replace(transforms=trees.transforms.replace(location=places)), outside="clamp"
    )
    trees = dv.scatter.choose_mesh(trees, {"oak": 1, "fir": 3}).with_attributes(age=trees.id % 90)
    along = np.linspace(0, 201_600, 60)
    roads = {
        f"road {i}": dv.Spline(
            ground.drape(np.column_stack([along, y + 5000 * np.sin(along / 9000)]))
        )
        for i, y in enumerate(np.linspace(10_000, 190_000, 10))
    }
    return dv.Level(
        ground=ground,
        water=ground.replace(heights=np.where(ground.heights < -3000, -3000, np.nan)),
        instances=trees,
        splines=roads,
        footprints={"oak": RADIUS, "fir": RADIUS},
    )


def level_jobs(folder: Path) -> dict[str, Job]:
    level = large_level()
    trees, rules = level.instances, dict.fromkeys(level.splines, CLEARANCE)
    x, y, z = trees.location.T
    lines = [road.sample_points(spacing=100.0)[:, :2] for road in level.splines.values()]

    def check_with_scipy() -> object:
        ground, water = (
            map_coordinates(grid.heights, [y / 100, x / 100], order=1, cval=np.nan)
            for grid in (level.ground, level.water)
        )
        faults = z - ground > 5, ground - z > 5, np.isnan(ground), water - z > 5
        corridor = shapely.MultiLineString(lines).buffer(CLEARANCE + RADIUS)
        shapely.prepare(corridor)
        tree = KDTree(trees.location[:, :2], balanced_tree=False)
        pairs = tree.query_pairs(2 * RADIUS, output_type="ndarray")
        return [
            np.sort(trees.id[rows]) for rows in (*faults, shapely.contains_xy(corridor, x, y))
        ], pairs

    edited = trees[np.random.default_rng(0).permutation(len(trees))[:-1000]]
    old, new = map(table_of, (trees, edited))

    def diff_with_polars() -> object:
        both, column = old.join(new, on="id", how="full"), polars.col
        steps = [(column(name) - column(f"{name}_right")).abs() > 0.01 for name in old.columns[3:]]
        others = [column(name) != column(f"{name}_right") for name in ("mesh", "age")]
        kinds = column("id").is_null(), column("id_right").is_null()
        tests = (*kinds, polars.any_horizontal(steps), polars.any_horizontal(others))
        return [both.select("id", test.alias("is")).filter("is").sort("id") for test in tests]

    path, store = folder / "level.npz", (folder / "floor").write_bytes
    level.write(path)
    return {
        "check": Job(
            lambda: dv.review.check(level, clearance=rules),
            {"SciPy and shapely": check_with_scipy},
            (trees,),
            tolerance=None,
        ),
        "diff, with the rows shuffled": Job(
            lambda: dv.review.diff(trees, edited),
            {"polars": diff_with_polars},
            (trees, edited),
            tolerance=None,
        ),
        "writing its .npz": Job(
            lambda: level.write(path), {}, floor=partial(store, path.read_bytes())
        ),
        "reading that": Job(lambda: dv.Level.read(path), {}, floor=path.read_bytes),
        "cutting it into 64 tiles": Job(
            lambda: level.tiles(25_600), {}, (trees, level.ground, level.water)
        ),
        "the folder for Unreal": Job(
            lambda: dv.hosts.unreal.export(level, folder / "unreal"),
            {},
            floor=partial(store, bytes(80 * len(trees))),
        ),
    }


def table_of(rows: dv.Instances) -> polars.DataFrame:
    poses = rows.transforms
    numbers = np.hstack([poses.location, poses.rotation, poses.scale]).T
    columns = {"id": rows.id, "mesh": rows.mesh == "oak", "age": rows.attributes["age"]}
    return polars.DataFrame(columns | {f"part {i}": each.copy() for i, each in enumerate(numbers)})
