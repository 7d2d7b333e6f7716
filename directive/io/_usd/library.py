"""What reading and writing USD share: the library, and text that it would not keep."""

import re
from typing import Any

from ..._support.extras import require_extra

require_extra("pxr")

from pxr import Gf, Sdf, Tf, Usd, UsdGeom, UsdUtils, Vt  # noqa: E402

__all__ = ["Gf", "Sdf", "Tf", "Usd", "UsdGeom", "UsdUtils", "Vt"]

FIRST = Usd.TimeCode.EarliestTime()
"""The first sample, or the default where there is none."""

NAME_KEY = "directive:name"
"""Where in its customData a prototype or a primvar has its real name, which may be any text."""

SCENERY_KEY = "directive:scenery"
"""Marks a level's ground, water and splines, which no reader of instances will miss."""

# USD ends a string at a NUL and refuses surrogates. They are written as four hexadecimal digits
# after U+FDD0, a noncharacter, which Unicode sets aside for a program's own use.
_UNFIT = re.compile("[\0\ud800-\udfff\ufdd0]")
_ESCAPE = re.compile("\ufdd0([0-9a-f]{4})")
_INTERNALS = re.compile(r":SDF_FORMAT_ARGS:directive=\w+|\([^()]* on stage @.*", re.DOTALL)


def escaped(text: str) -> str:
    return _UNFIT.sub(lambda match: f"\ufdd0{ord(match[0]):04x}", text)


def unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)


def real_name(holder: Any) -> str | None:
    """That of a prototype or a primvar, if we wrote it."""
    name = holder.GetCustomDataByKey(NAME_KEY)
    return unescaped(name) if isinstance(name, str) else None


def commentary(diagnostic: Any) -> str:
    """The cause of one of USD's errors or warnings, on one line."""
    try:
        text = str(getattr(diagnostic, "commentary", diagnostic))
    except UnicodeDecodeError as error:  # it quotes the file
        text = error.object.decode(errors="replace")
    return " ".join(_INTERNALS.sub("", text[:2000]).split())
