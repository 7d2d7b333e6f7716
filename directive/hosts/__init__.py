"""Levels in the programs that people finish them in: `unreal` and `blender`."""

from . import blender, unreal

__all__ = ["blender", "unreal"]
