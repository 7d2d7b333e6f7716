"""What the writers of tables share: blocks of rows, and CSV's cells."""

import re
from collections.abc import Callable, Iterable, Iterator

from ..._model.columns import Column
from ..._model.instances import Instances, meshes_of
from .._progress import Report
from .cells import float_cells, shown
from .records import MAX_CELL

_BLOCK_CELLS = 1 << 15
_UNWRITABLE = re.compile("[\0\ud800-\udfff]")


def in_blocks(instances: Instances, report: Report) -> Iterator[Instances]:
    rows = _BLOCK_CELLS // (12 + len(instances.attributes))
    for start in range(0, len(instances), rows):
        report(start / len(instances))
        yield instances[start : start + rows]


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def spell_texts(instances: Instances, spell: Callable[[str], str]) -> dict[str, str]:
    """The cell for each distinct mesh name and attribute's text."""
    texts = set(meshes_of(instances).in_use().names)
    for column in instances.attributes.values():
        if column.dtype == object:
            texts.update(column.tolist())
    return {text: spell(text) for text in texts}


def require_csv_cell(text: str) -> str:
    if len(text) > MAX_CELL:
        cause = f"is over the limit of {MAX_CELL:,} characters a cell"
    elif unwritable := _UNWRITABLE.search(text):
        cause = f"has the character {unwritable[0]!r}, which CSV cannot hold"
    else:
        return text
    raise ValueError(f"the text {shown(text)} {cause}; write .json or .npz")


def csv_cells(column: Column, texts: dict[str, str], *, exponents: bool = True) -> Iterable[str]:
    if column.dtype.kind == "f":
        return float_cells(column, exponents=exponents)
    return map(texts.__getitem__ if column.dtype == object else str, column.tolist())
