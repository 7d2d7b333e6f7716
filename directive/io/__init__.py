"""Layouts and levels to and from files that engines, 3D tools and spreadsheets open.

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
| .gltf, .usdz | | Scenes, which are only read |
| .tsv, .txt, .xyz | | Tables, which are only read |

`write_animation` writes baked motion as USD or glTF, and `write_flipbook` ripples as an image.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Literal

from .._model.instances import Instances
from .._model.level import Level
from .._model.transforms import Transforms
from .._support.files import PathLike, as_path, replacing
from .._support.progress import reporting
from .._support.types import ArrayLike
from .._support.warn import warn
from ._animation import write_animation
from ._formats import reader_for, writer_for
from ._images.flipbook import Flipbook, write_flipbook
from ._scene import require_finite_rows

__all__ = ["Flipbook", "read", "write", "write_animation", "write_flipbook"]


def write(
    path: PathLike,
    instances: Instances | Level | Transforms | ArrayLike,
    *,
    format: Literal["datatable", "gpu_instancing"] | None = None,
    progress: Callable[[float], object] | None = None,
    decimals: int | None = None,
) -> None:
    """Write a layout or a level. If that fails, a file that was at `path` is left as it was.

    A file that is marked read-only is a `PermissionError`.

    Parameters
    ----------
    path
        Ends in .npz, .csv, .json, .usda, .usdc, .usd or .glb, in any case.
    instances
        Or `Transforms`, or points of shape (N, 3). Every transform must be finite. Several
        leading axes, such as frames of poses, become one still layout, with a warning.
        Of a `Level`, an .npz keeps everything. USD and glTF get its instances with their real
        meshes, its ground with its layers, its water and its splines. A table gets its instances.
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
    file = as_path(path)
    with reporting(progress) as report:
        writer = writer_for(file, format, decimals)
        layout = _as_layout(file, instances)
        require_finite_rows(layout.transforms)
        if file.suffix.lower() == ".json":
            _warn_if_unfit_for_unreal(file, layout)
        if file.suffix.lower() == ".npz" and not isinstance(instances, Level):
            _warn_if_level(file)
        with replacing(file) as draft:
            writer(draft, instances if isinstance(instances, Level) else layout, report)


def _as_layout(file: Path, rows: Instances | Level | Transforms | ArrayLike) -> Instances:
    if isinstance(rows, Level):
        return rows.instances
    if isinstance(rows, Instances):
        return rows
    poses = rows if isinstance(rows, Transforms) else Transforms(rows)
    layout = Instances(poses)
    if len(poses.shape) > 1 and poses.shape[0] > 1:
        warn(
            f"{file}: the shape {poses.shape} becomes one still layout of {len(layout):,} rows. "
            "If those are frames, write one, such as poses[0], or call write_animation; "
            "if not, give Instances(poses)"
        )
    return layout


def _warn_if_level(file: Path) -> None:
    from ._npz.level import holds_level

    if holds_level(file):
        warn(
            f"{file} holds a whole level, and bare instances take its place; to keep the rest, "
            "write Level.read(path).replace(instances=...)"
        )


def _warn_if_unfit_for_unreal(file: Path, layout: Instances) -> None:
    from ._images.sidecar import warn_of_clash

    warn_of_clash(file)
    if not len(layout):
        warn(f"{file}: Unreal refuses a JSON DataTable with no rows; write a .csv instead")


def read(
    path: PathLike,
    *,
    progress: Callable[[float], object] | None = None,
    encoding: str | None = None,
    columns: Mapping[str, str | int | None] | None = None,
) -> Instances:
    """Read a layout that `write` or another tool wrote.

    Content that cannot be read is a `ValueError` with the file's name and the cause. What
    is read but may have been meant otherwise gives a `UserWarning`.

    Parameters
    ----------
    path
        With any suffix that `write` takes, or .gltf, .usdz, .tsv, .txt or .xyz.
        The content shows which `format` it has. A level's file gives its instances.
    progress
        Called now and then with the fraction done, which rises to 1.
    encoding
        Of a table, such as "cp1251". Without it, UTF-8, UTF-16 and UTF-32 are detected,
        and other text is read as Windows-1252, with a warning.
    columns
        Of a table: which column is which, as in `{"x": "east", "y": "north", "z": 2}`. Each is a
        header, a position from 0, or None to say that the table has no such column. The names
        are `id`, `mesh`, `x`, `y`, `z`, `pitch`, `yaw`, `roll`, `qx` to `qw` and `scale_x` to
        `scale_z`; and for a struct or a list, `location`, `rotation`, `scale` and `transform`.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write(pathlib.Path(folder, "post.npz"), [(0.1, 2, 3)])
    ...     read(pathlib.Path(folder, "post.npz")).location.tolist()
    [[0.1, 2.0, 3.0]]
    """
    file = as_path(path)
    with reporting(progress) as report:
        reader = reader_for(file, encoding, columns)
        try:
            return reader(file, report)
        except ValueError as error:
            raise ValueError(f"{file}: {error}") from None
