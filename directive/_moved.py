"""Keeps old pickles loading: they name things by the private modules that held them then.

Unpickling imports this package, and then looks for such a module in `sys.modules`. There it finds
a stand-in, which imports what is asked of it from its present home.
"""

import sys
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_COLUMNS = {"Meshes": "directive._model.columns"}
_FROZEN = {"frozen": "directive._model.value"}

# For each former module: where its names are now. An entry is never removed.
# Pickles of version 1 also call `Transforms._adopt` and `Instances._adopt`. cloudpickle and dill
# stored those two as code, which calls `frozen`, `Meshes`, and the methods `_set` and `_keep`.
MOVED = {
    "_camera": {"Camera": "directive"},
    "_ceiling_grid": {"Ceiling": "directive.ceiling", "Override": "directive.ceiling"},
    "_columns": _COLUMNS,
    "_extras": {"MissingExtraError": "directive._support.extras"},
    "_fence": {"fence": "directive.scatter"},
    "_heightfield": {"Heightfield": "directive"},
    "_hexlayout": {"HexLayout": "directive"},
    "_hexmap": {"HexMap": "directive"},
    "_instances": {"Instances": "directive", **_COLUMNS, **_FROZEN},
    "_portal": {"Capture": "directive.portals", "Portal": "directive"},
    "_rotator": {"Rotator": "directive"},
    "_settings": dict.fromkeys(("Info", "info", "set_size_limit", "set_threads"), "directive"),
    "_spline": {"ClosestPoints": "directive", "Spline": "directive"},
    "_stream": {"RandomStream": "directive"},
    "_transforms": {"Transforms": "directive"},
    "_value": {"_rebuild": __name__, **_FROZEN},
    "_wind_sources": dict.fromkeys(("Emitter", "GustVolume", "PocketVolume"), "directive.wind"),
}


def _rebuild(kind: type, fields: dict[str, Any]) -> Any:
    return kind(**fields)


def _find(stand_in: ModuleType, homes: dict[str, str], name: str) -> Any:
    if name not in homes:
        raise AttributeError(name)
    vars(stand_in).update({each: getattr(import_module(homes[each]), each) for each in homes})
    return vars(stand_in)[name]


for former, homes in MOVED.items():
    stand_in = sys.modules[f"directive.{former}"] = ModuleType(f"directive.{former}")
    stand_in.__spec__ = ModuleSpec(stand_in.__name__, None)
    vars(stand_in)["__getattr__"] = partial(_find, stand_in, homes)
