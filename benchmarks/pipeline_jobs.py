"""The steps of the README's example on a large landscape, and its files.

A file's floor is writing or reading as many bytes.
"""

from functools import partial
from pathlib import Path

import numpy as np
import polars

import directive as dv

from .job import Job

SHAPE = 4033, 4033


def _plant(ground: dv.Heightfield, road: dv.Spline) -> dv.Instances:
    trees = dv.scatter.poisson(ground.bounds, 450)
    trees = trees[~dv.scatter.near(trees, road, 1200) & (ground.slope_at(trees) <= 25)]
    trees = dv.scatter.choose_mesh(trees, {"oak": 1, "fir": 3})
    return ground.drape(dv.scatter.vary(trees, tilt=3.0, scale=(0.8, 1.2)))


def _writing(path: Path, write: partial[object], **peers: partial[object]) -> Job:
    write()
    floor = partial(path.with_suffix(".floor").write_bytes, path.read_bytes())
    return Job(write, dict(peers), tolerance=None, floor=floor)


def pipeline_jobs(folder: Path) -> dict[str, Job]:
    hills = partial(dv.Heightfield.fractal, SHAPE, 30_000, 2500)
    ground = hills()
    road = dv.Spline(ground.drape([(0, 72_000), (160_000, 208_000), (400_000, 168_000)]))
    trees = _plant(ground, road)

    numbers = np.hstack([trees.location, trees.transforms.rotators(), trees.transforms.scale])
    frame = polars.DataFrame({"id": trees.id, "mesh": trees.mesh.tolist()})
    frame = frame.hstack(polars.DataFrame(numbers))
    by_polars = partial(frame.write_csv, folder / "polars.csv")
    plain, rounded, table, raw = (folder / name for name in ("a.csv", "b.csv", "c.csv", "d.r16"))
    return {
        "fractal terrain": Job(hills, {}),
        "flattening a road": Job(partial(ground.flatten, road, 800, shoulder=1500), {}, (ground,)),
        f"planting {len(trees):,} trees": Job(partial(_plant, ground, road), {}),
        "a DataTable of them, six decimals": _writing(
            table, partial(dv.io.write, table, trees, format="datatable", decimals=6)
        ),
        "a plain CSV, six decimals": _writing(
            rounded,
            partial(dv.io.write, rounded, trees, decimals=6),
            polars=partial(by_polars, float_precision=6),
        ),
        "a plain CSV, exact": _writing(plain, partial(dv.io.write, plain, trees), polars=by_polars),
        "reading that": Job(
            partial(dv.io.read, plain),
            {"polars": partial(polars.read_csv, plain)},
            tolerance=None,
            floor=plain.read_bytes,
        ),
        "a raw heightmap": _writing(raw, partial(ground.write, raw)),
    }
