"""The text formats, beside NumPy's savetxt and loadtxt."""

import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

import directive as dv

from .timing import Call, figure, table

_FORMS = {
    "plain CSV": ("plain.csv", None),
    "DataTable CSV": ("table.csv", "datatable"),
    "DataTable JSON": ("table.json", None),
}


def _forest(count: int) -> tuple[dv.Instances, np.ndarray]:
    """Instances with no two numbers alike, and the same numbers as one array."""
    rng = np.random.default_rng(0)
    ids = np.arange(count) * (2**63 // count) + rng.integers(2**63 // count, size=count)
    location = rng.uniform(-1e5, 1e5, (count, 3))
    angles = rng.uniform(-1, 1, (count, 3)) * (10, 180, 10)
    scale = rng.uniform(0.8, 1.2, (count, 3))
    meshes = np.array(["oak", "fir", "birch"], object)[rng.integers(3, size=count)]
    trees = dv.Instances(dv.Transforms(location, angles, scale), id=ids, mesh=meshes)
    return trees, np.column_stack([ids, location, angles, scale])


def _best(calls: dict[str, Call], rounds: int) -> dict[str, float]:
    """As `race`, but these calls take seconds: no warming up, and few rounds."""
    best = dict.fromkeys(calls, float("inf"))
    for _ in range(rounds):
        for name, call in calls.items():
            start = time.process_time()
            call()
            best[name] = min(best[name], time.process_time() - start)
    return best


def _rows(folder: Path, count: int, rounds: int) -> Iterator[list[str]]:
    trees, numbers = _forest(count)
    paths = {"NumPy": folder / "numpy.csv"} | {form: folder / _FORMS[form][0] for form in _FORMS}
    writers: dict[str, Call] = {
        "NumPy": partial(np.savetxt, paths["NumPy"], numbers, delimiter=",")
    }
    readers: dict[str, Call] = {"NumPy": partial(np.loadtxt, paths["NumPy"], delimiter=",")}
    for form, (_, choice) in _FORMS.items():
        writers[form] = partial(dv.io.write, paths[form], trees, format=choice)
        readers[form] = partial(dv.io.read, paths[form])
    written, read = _best(writers, rounds), _best(readers, rounds)
    for form, path in paths.items():
        if form != "NumPy":
            assert np.array_equal(dv.io.read(path).location, trees.location)
        times = (
            f"{figure(each[form])} ({each[form] / each['NumPy']:.2f})" for each in (written, read)
        )
        yield [f"{count:,}", form, figure(path.stat().st_size / 1e6), *times]


def files(counts: tuple[int, ...] = (100_000, 1_000_000), rounds: int = 2) -> None:
    header = ["Instances", "Form", "MB", "Write", "Read"]
    with tempfile.TemporaryDirectory() as folder:
        rows = (row for count in counts for row in _rows(Path(folder), count, rounds))
        table("Text files, CPU seconds (and as a share of NumPy's)", header, rows)
