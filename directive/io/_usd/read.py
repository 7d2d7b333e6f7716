"""Reading a USD file, in another process wherever one can be started."""

from pathlib import Path

from ..._model.instances import Instances
from ..._support.extras import require_extra
from ..._support.progress import Report
from ..._support.warn import warn
from . import worker
from .signature import require_shallow_text, require_usd


def read(path: Path, report: Report) -> Instances:
    require_extra("pxr")
    require_usd(path)
    report(0.05)
    try:
        instances, notes = worker.read_stage(path, report)
    except worker.NoWorkerError:  # as in Unreal's editor, whose executable is no Python
        from .stage import read_stage

        require_shallow_text(path)
        instances, notes = read_stage(path, report)
    for note in notes:
        warn(f"{path}: {note}")
    return instances
