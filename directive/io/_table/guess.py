"""What a column that has none of our names looks like, by its header and its first cell."""

import re
from collections.abc import Sequence

from .cells import is_grouped
from .headers import is_typed, role_of
from .list_text import items_of
from .struct_text import is_struct, leaves

_LONGEST = 200  # characters of a header that is searched

_NAME = re.compile(r"[\W_]*[^\W\d_]")  # and not a row's numbers, split in the wrong places
_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*")
_ROTATION = re.compile(
    r"rotat|euler|orientation|quaternion|(?<!ar)rot[xyzw]?\b|^(?:[rq][xyzw]|q|dir|direction)$"
    r"|\b(?:rot|quat|orient|ori|ang|angles?|pitch|yaw|roll|heading|hdg|bearing|azi|azimuth|facing"
    r"|theta|tilt)(?:[xyzw]|deg|rad)?\b"
)
_SCALE = re.compile(r"scal(?:e(?!d)|ing)|\b(?:scl|sc|size|extents?|dims?|dimensions?)\b")
_NORMAL = re.compile(r"normal(?!i[sz])|\b(?:norm|nor|nrm|nml|tangent|dir|direction|forward)\b")
_NO_PLACE = re.compile(r"colou?r|velocity|acceleration|\b(?:rgb|tint|cd|vel|accel|force)\b")
_HEIGHT = re.compile(
    r"\b(?:ele|elev|elevation|alt|altitude|height|hgt|a?msl|z)\b|^(?:h|up|[a-z]z|z(?:pos|coord|val)\w*)$"
)
_OTHER_UNIT = re.compile(
    r"[xyz] (?:in )?(?:[mk]?m|ft)$|\b(?:(?:kilo|milli)?met(?:er|re)s|feet|inches)$"
)
_ROTATION_TEXT = re.compile(r"""\b(?:pitch|yaw|roll|w)['"]?\s*[=:]|^P=\S+ Y=""", re.IGNORECASE)


def locations(headers: Sequence[str], first_row: Sequence[object]) -> list[dict[int, str]]:
    """Each triple of columns, and each column of vectors, that may be the location: place to role.

    >>> locations(["P.x", "P.y", "P.z", "N.x", "N.y", "N.z"], [])
    [{0: 'x', 1: 'y', 2: 'z'}]
    """
    found = [
        dict(zip(places, "xyz", strict=True))
        for stem, places in triples(headers).items()
        if _may_be_location(stem)
    ]
    for place, (header, cell) in enumerate(zip(headers, first_row, strict=False)):
        role = role_of(header)
        is_free = _NAME.match(header) and not (role or is_typed(header) or is_vector(header))
        if (is_free and is_vector(cell) and _may_be_location(header)) or (
            role == "location" and items_of(cell)
        ):
            found.append({place: "location"})
    return found


def triples(headers: Sequence[str]) -> dict[str, tuple[int, int, int]]:
    """The places of headers that differ only in x, y and z, under what else they say.

    With a fourth that has a w, they are a quaternion, and say so. Houdini's Pw is a weight.
    """
    places = {
        header.lower(): place
        for place, header in enumerate(headers)
        if len(header) <= _LONGEST and not is_typed(header)
    }
    found = {}
    for name, place in places.items():
        for x in re.finditer("x", name):
            y, z, w = (name[: x.start()] + axis + name[x.end() :] for axis in "yzw")
            if y in places and z in places:
                stem = f"{headers[place][: x.start()]} {headers[place][x.end() :]}"
                is_quaternion = w in places and "p" not in w
                found[f"{stem} quaternion" if is_quaternion else stem] = place, places[y], places[z]
    return found


def is_vector(cell: object) -> bool:
    """Whether it has an X, a Y and a Z and no more, as a struct or a list."""
    if items := items_of(cell):
        is_date = any(re.match(r"0\d", item) for item in items)
        return len(items) == 3 and not (is_date or is_grouped(str(cell)))
    try:
        return is_struct(cell) and leaves([cell]).keys() == set("xyz")
    except ValueError:
        return False


def names_rotation(header: str) -> bool:
    return _ROTATION.search(_words(header)) is not None


def holds_rotation(text: str) -> bool:
    return _ROTATION_TEXT.search(text[:_LONGEST]) is not None


def names_height(header: str) -> bool:
    return _HEIGHT.search(_words(header)) is not None and _may_be_location(header)


def names_other_unit(header: str) -> bool:
    return _OTHER_UNIT.search(_words(header)) is not None


def _may_be_location(stem: str) -> bool:
    words = _words(stem)
    is_other = any(kind.search(words) for kind in (_ROTATION, _SCALE, _NORMAL, _NO_PLACE))
    return not is_other and words not in ("r", "s", "n")


def _words(header: str) -> str:
    """As in "spawn rotation", so that "rot" is not found in "carrots"."""
    return " ".join(_WORD.findall(header[:_LONGEST])).lower()
