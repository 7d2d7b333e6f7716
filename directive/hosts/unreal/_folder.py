"""An export's files, which are replaced all together or not at all."""

import contextlib
import errno
import hashlib
import json
import os
import re
from pathlib import Path
from typing import Any

from ..._support.files import replacing_all
from ..._support.progress import Report
from ..._support.types import FloatArray
from ._landscape import Writers
from ._plan import Plan, unique_word

SCRIPT, PLAN, TABLE, README = (
    "import_level.py",
    "import_level.json",
    "import_level.bin",
    "README.txt",
)

_IMAGE = re.compile(r"(heightmap|holes|layer_\w+)\.png", re.ASCII)
_GENERIC = "unreal", "ue", "ue5", "export", "out", "output", "build"  # folders that name no level


def key_for(folder: Path, name: str | None) -> str:
    """The tag of the level's actors."""
    if name is None:
        earlier = _earlier(folder, "key")
        if isinstance(earlier, str) and re.fullmatch(r"\w{1,100}", earlier, re.ASCII):
            return earlier
        whole = Path(os.path.abspath(folder))
        name = f"{whole.parent.name} {whole.name}" if whole.name.lower() in _GENERIC else whole.name
    return unique_word(name, "Level")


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


def _earlier(folder: Path, field: str) -> Any:
    """Of the plan that is there, or None if there is none to read."""
    try:
        return json.loads((folder / PLAN).read_bytes())[field]
    except (FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError):
        return None


def _earlier_images(folder: Path) -> list[str]:
    """Those that an export is known to have written here."""
    listed = _earlier(folder, "images")
    names = map(str, listed) if isinstance(listed, list) else ()
    return list(filter(_IMAGE.fullmatch, names))


def _is_export(folder: Path) -> bool:
    return sum((folder / name).is_file() for name in (SCRIPT, PLAN, TABLE)) > 1


def _spare_others(folder: Path, names: list[str], earlier: list[str]) -> None:
    """A heightmap.png or a README.txt that no export wrote is somebody's work."""
    ours = [*earlier, SCRIPT, PLAN, TABLE, README] if _is_export(folder) else []
    for name in names:
        if (folder / name).is_file() and name.lower() not in map(str.lower, ours):
            cause = f"No readable {PLAN} lists this as its own; move it, or choose another folder"
            raise FileExistsError(errno.EEXIST, cause, str(folder / name))
