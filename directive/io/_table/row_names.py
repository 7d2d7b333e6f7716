"""A DataTable's row names, which carry the ids.

`Row_7` has the id 7. Any other name is kept in an attribute, and its id is a hash of it, so that
editing a table changes no other row's id, and the name can be written back.
"""

import hashlib
import re
from collections.abc import Sequence

import numpy as np

from ..._model.instances import Instances, without_attributes
from ..._support.types import IndexArray

ATTRIBUTE = "row_name"

_NUMBER = re.compile("0|[1-9][0-9]{0,18}")


def read_row_names(names: Sequence[str]) -> tuple[IndexArray | None, list[str]]:
    """The ids, or None if the names cannot serve as such; and each name that is more than an id."""
    prefix = "" if all(map(str.isdigit, names)) else "Row_"
    numbers = [_number(name, prefix) for name in names]
    own = [name if number is None else "" for name, number in zip(names, numbers, strict=True)]
    if not all(names) or len(set(own) - {""}) < numbers.count(None):
        return None, list(names)
    ids = [_hashed(name) if name else number for name, number in zip(own, numbers, strict=True)]
    return np.array(ids, np.int64), own


def split_row_names(instances: Instances) -> tuple[Instances, list[str] | None]:
    """Take out the names that were read as such. An empty one stands for the row's id."""
    column = instances.attributes.get(ATTRIBUTE)
    if column is None or column.dtype != object or not any(names := column.tolist()):
        return instances, None
    pairs = zip(names, instances.id.tolist(), strict=True)
    if any(name and _hashed(name) != number for name, number in pairs):
        return instances, None
    return without_attributes(instances, {ATTRIBUTE}), names


def _number(name: str, prefix: str) -> int | None:
    match = name.startswith(prefix) and _NUMBER.fullmatch(name, len(prefix))
    return number if match and (number := int(match[0])) < 2**63 else None


def _hashed(name: str) -> int:
    digest = hashlib.blake2b(name.encode("utf-8", "surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, "big") >> 1
