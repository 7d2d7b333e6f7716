"""Keeps old pickles loading: they name things by the private modules that held them then.

Unpickling imports this package, and then looks for such a module in `sys.modules`. There it finds
a stand-in, which imports what is asked of it from its present home.
"""

import sys
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any

# For each former module: where its names are now. An entry is never removed.
# Pickles of version 1 also call `Transforms._adopt` and `Instances._adopt`.
MOVED = {
    "_camera": {"Camera": "directive"},
    "_ceiling_grid": {"Ceiling": "directive.ceiling", "Override": "directive.ceiling"},
    "_columns": {"Meshes": "directive._model.columns"},
    "_extras": {"MissingExtraError": "directive._support.extras"},
    "_fence": {"fence": "directive.scatter"},
    "_heightfield": {"Heightfield": "directive"},
    "_hexlayout": {"HexLayout": "directive"},
    "_hexmap": {"HexMap": "directive"},
    "_instances": {"Instances": "directive"},
    "_portal": {"Capture": "directive.portals", "Portal": "directive"},
    "_rotator": {"Rotator": "directive"},
    "_settings": dict.fromkeys(("Info", "info", "set_size_limit", "set_threads"), "directive"),
    "_spline": {"ClosestPoints": "directive", "Spline": "directive"},
    "_stream": {"RandomStream": "directive"},
    "_transforms": {"Transforms": "directive"},
    "_value": {"_rebuild": __name__},
    "_wind_sources": dict.fromkeys(("Emitter", "GustVolume", "PocketVolume"), "directive.wind"),
}


def _rebuild(kind: type, fields: dict[str, Any]) -> Any:
    return kind(**fields)


def _find(homes: dict[str, str], name: str) -> Any:
    if name not in homes:
        raise AttributeError(name)
    return getattr(import_module(homes[name]), name)


for former, homes in MOVED.items():
    stand_in = sys.modules[f"directive.{former}"] = ModuleType(f"directive.{former}")
    vars(stand_in)["__getattr__"] = partial(_find, homes)
