"""An export's files, which are replaced all together or not at all."""

import contextlib
import errno
import hashlib
import json
import re
from pathlib import Path

from ..._support.files import replacing_all
from ..._support.progress import Report
from ..._support.types import FloatArray
from ._landscape import Writers
from ._plan import Plan

SCRIPT, PLAN, TABLE, README = (
    "import_level.py",
    "import_level.json",
    "import_level.bin",
    "README.txt",
)

_IMAGE = re.compile(r"(heightmap|holes|layer_\w+)\.png", re.ASCII)


def write(
    folder: Path, images: Writers, plan: Plan, rows: FloatArray, readme: str, report: Report
) -> None:
    table = rows.astype("<f8", copy=False).tobytes()
    whole = plan | {"sha256": hashlib.sha256(table).hexdigest(), "images": list(images)}
    contents = {
        TABLE: table,
        PLAN: _as_json(whole).encode(),
        SCRIPT: Path(__file__).with_name(SCRIPT).read_text("utf-8").encode(),
        README: readme.encode(),
    }
    names, earlier = [*images, *contents], _earlier_images(folder)
    _spare_others(folder, names, earlier)

    folder.mkdir(parents=True, exist_ok=True)
    with replacing_all([folder / name for name in names]) as drafts:
        for i, (name, draft) in enumerate(zip(names, drafts, strict=True)):
            report(i / (len(images) + 1))
            if name in images:
                images[name](draft)
            else:
                draft.write_bytes(contents[name])
    for name in set(earlier) - set(names):
        path = folder / name
        # Where case does not matter, an old layer_rock.png is the new layer_Rock.png.
        if path.is_file() and not any(path.samefile(folder / new) for new in images):
            with contextlib.suppress(PermissionError):  # it is in no one's way
                path.unlink()


def _as_json(plan: Plan) -> str:
    """A line for each asset, which people edit, and for each cell and spline."""

    def spread(value: object) -> str:
        if isinstance(value, list) and value:
            return "[\n" + ",\n".join(json.dumps(item, allow_nan=False) for item in value) + "\n]"
        return json.dumps(value, indent=2, allow_nan=False)

    return "{\n" + ",\n".join(f'"{key}": {spread(value)}' for key, value in plan.items()) + "\n}\n"


def _earlier_images(folder: Path) -> list[str]:
    """Those that an export wrote here. If its plan is lost or damaged, all that it may have."""
    try:
        listed = list(json.loads((folder / PLAN).read_bytes())["images"])
    except (FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError):
        listed = [path.name for path in folder.glob("*.png")] if _is_export(folder) else []
    return [name for name in listed if isinstance(name, str) and _IMAGE.fullmatch(name)]


def _is_export(folder: Path) -> bool:
    return sum((folder / name).is_file() for name in (SCRIPT, PLAN, TABLE)) > 1


def _spare_others(folder: Path, names: list[str], earlier: list[str]) -> None:
    """A heightmap.png or a README.txt that no export wrote is somebody's work."""
    ours = [*earlier, SCRIPT, PLAN, TABLE, README] if _is_export(folder) else []
    for name in names:
        if (folder / name).is_file() and name.lower() not in map(str.lower, ours):
            cause = "This is not from an earlier export; move it, or choose another folder"
            raise FileExistsError(errno.EEXIST, cause, str(folder / name))
