"""What reading and writing USD share: the library, and text that it would not keep."""

import contextlib
import re
from collections.abc import Iterator

from ..._support.extras import require_extra

require_extra("pxr")

from pxr import Gf, Sdf, Tf, Usd, UsdGeom, Vt  # noqa: E402

__all__ = ["NAME_KEY", "Gf", "Sdf", "Usd", "UsdGeom", "Vt", "escaped", "failing_as", "unescaped"]

NAME_KEY = "directive:name"
"""Where in its customData a prototype or a primvar has its real name, which may be any text."""

# USD ends a string at a NUL and refuses surrogates. They are written as four hexadecimal digits
# after U+FDD0, a noncharacter, which Unicode sets aside for a program's own use.
_UNFIT = re.compile("[\0\ud800-\udfff\ufdd0]")
_ESCAPE = re.compile("\ufdd0([0-9a-f]{4})")


def escaped(text: str) -> str:
    return _UNFIT.sub(lambda match: f"\ufdd0{ord(match[0]):04x}", text)


def unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)


@contextlib.contextmanager
def failing_as(kind: type[Exception], what: str) -> Iterator[None]:
    """Turn USD's errors, which are several lines about its own source, into one about the cause."""
    try:
        yield
    except Tf.ErrorException as error:
        cause = getattr(error.args[0], "commentary", error) if error.args else error
        raise kind(f"{what}: {' '.join(str(cause).split()):.300}") from None
