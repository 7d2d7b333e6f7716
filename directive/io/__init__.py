"""Layouts to and from files that engines, 3D tools and spreadsheets open.

The suffix chooses the format, and axes, units and handedness are converted both ways.

| Suffix | `format` | Holds |
|---|---|---|
| .npz | | NumPy arrays, with every bit kept |
| .csv | | A plain table |
| .csv | "datatable" | An Unreal DataTable |
| .json | | An Unreal DataTable |
| .usda, .usdc, .usd | | A USD PointInstancer; needs the extra `usd` |
| .glb | | glTF with a node for each instance |
| .glb | "gpu_instancing" | glTF with EXT_mesh_gpu_instancing |
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from .._model.instances import Instances
from .._model.transforms import Transforms
from .._support.files import PathLike, as_path, replacing
from .._support.types import ArrayLike
from ._formats import reader_for, writer_for
from ._progress import reporter
from ._scene import require_finite_rows

__all__ = ["read", "write"]


def write(
    path: PathLike,
    instances: Instances | Transforms | ArrayLike,
    *,
    format: Literal["datatable", "gpu_instancing"] | None = None,
    progress: Callable[[float], object] | None = None,
    decimals: int | None = None,
) -> None:
    """Write a layout. If that fails, a file that was at `path` is left as it was.

    Parameters
    ----------
    path
        Ends in .npz, .csv, .json, .usda, .usdc, .usd or .glb, in any case.
    instances
        Or `Transforms`, or points of shape (N, 3). Every transform must be finite.
    format
        "datatable" for a .csv that Unreal imports as a DataTable, which a .json always is.
        "gpu_instancing" for a .glb with a node for each mesh, and not for each instance.
    progress
        Called now and then with the fraction done, which rises to 1.
    decimals
        For a .csv or .json: the places, from 0 to 30, to which every float is rounded. The editor
        writes 6. Without it, each has the fewest digits that read back exactly.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> trees = Instances([(0, 0, 0), (500, 0, 0)], mesh=["oak", "fir"])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write(pathlib.Path(folder, "trees.glb"), trees)
    ...     read(pathlib.Path(folder, "trees.glb"))
    <Instances: 2 rows of 'fir', 'oak'>
    """
    file, report = as_path(path), reporter(progress)
    writer = writer_for(file, format, decimals)
    layout = instances if isinstance(instances, Instances) else Instances(instances)
    require_finite_rows(layout.transforms)
    with replacing(file) as draft:
        writer(draft, layout, report)
    if progress is not None:
        progress(1.0)


def read(
    path: PathLike,
    *,
    progress: Callable[[float], object] | None = None,
    encoding: str | None = None,
) -> Instances:
    """Read a layout that `write` or another tool wrote.

    Content that cannot be read is a `ValueError` with the file's name and the cause.

    Parameters
    ----------
    path
        With any suffix that `write` takes. The content shows which `format` it has.
    progress
        Called now and then with the fraction done, which rises to 1.
    encoding
        Of a .csv or .json, such as "cp1251". Without it, UTF-8, UTF-16 and UTF-32 are detected,
        and other text is read as Windows-1252, with a warning.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write(pathlib.Path(folder, "post.npz"), [(0.1, 2, 3)])
    ...     read(pathlib.Path(folder, "post.npz")).location.tolist()
    [[0.1, 2.0, 3.0]]
    """
    file, report = as_path(path), reporter(progress)
    reader = reader_for(file, encoding)
    try:
        instances = reader(file, report)
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from None
    if progress is not None:
        progress(1.0)
    return instances
