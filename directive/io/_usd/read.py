"""Reading a USD file, in another process wherever one can be started."""

from pathlib import Path
from typing import cast

from ..._model.instances import Instances
from ..._model.mesh import Mesh
from ..._support.extras import require_extra
from ..._support.progress import Report
from ..._support.warn import warn
from . import worker
from .signature import require_shallow_text, require_usd


def read(path: Path, report: Report) -> Instances:
    return cast(Instances, _read(path, report, as_mesh=False))


def read_mesh(path: Path, report: Report) -> Mesh:
    return cast(Mesh, _read(path, report, as_mesh=True))


def _read(path: Path, report: Report, as_mesh: bool) -> object:
    require_extra("pxr")
    require_usd(path)
    report(0.05)
    try:
        found, notes = worker.read_stage(path, report, as_mesh)
    except worker.NoWorkerError:  # as in Unreal's editor, whose executable is no Python
        from .stage import read_stage

        require_shallow_text(path)
        found, notes = read_stage(path, report, as_mesh)
    for note in notes:
        warn(f"{path}: {note}")
    return found
