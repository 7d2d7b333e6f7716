"""glTF's nodes as arrays: their transforms, their hierarchy, and which of them are shown."""

from itertools import chain
from typing import Any

import numpy as np

from ..._support.types import BoolArray, FloatArray, IndexArray
from .document import Object, checked, entry, field
from .extensions import is_visible

MAX_DEPTH = 1024


def indices_of(values: list[Any], key: str, count: int) -> IndexArray:
    if not set(map(type, values)) <= {int}:
        values = [checked(f"an index of {key}", value, int) for value in values]
    if values and not 0 <= min(values) <= max(values) < count:
        raise ValueError(f"there is no {key}[{min(values) if min(values) < 0 else max(values)}]")
    return np.array(values, np.int64)


def vectors_of(nodes: list[Object], key: str, default: list[int] | None) -> FloatArray:
    """A row for every node. Without a default, 16 numbers for each that has the key."""
    rows: list[Any] = [node.get(key, default) for node in nodes if default or key in node]
    width = len(default) if default else 16
    if not _are_vectors(rows, width):
        given = {i: node[key] for i, node in enumerate(nodes) if key in node}
        i = next(i for i, row in given.items() if not _are_vectors([row], width))
        raise ValueError(f"nodes[{i}].{key} must be {width} numbers, got {given[i]!r:.80}")
    try:
        return np.fromiter(chain.from_iterable(rows), np.float64).reshape(-1, width)
    except OverflowError:
        raise ValueError(f"a node's {key} is too large for float64") from None


def _are_vectors(rows: list[Any], width: int) -> bool:
    are_lists = set(map(type, rows)) <= {list} and set(map(len, rows)) <= {width}
    return are_lists and set(map(type, chain.from_iterable(rows))) <= {int, float}


def parents_of(nodes: list[Object]) -> IndexArray:
    """Of each node, or -1."""
    lists = {i: field(node, "children", list) for i, node in enumerate(nodes) if "children" in node}
    children = indices_of(list(chain.from_iterable(lists.values())), "nodes", len(nodes))
    if len(repeated := np.flatnonzero(np.bincount(children) > 1)):
        raise ValueError(f"nodes[{repeated[0]}] has two parents, or is in a cycle")
    parents = np.full(len(nodes), -1, np.int64)
    parents[children] = np.repeat(list(lists), np.fromiter(map(len, lists.values()), np.int64))
    return parents


def levels_of(parents: IndexArray) -> list[IndexArray]:
    """The roots, their children, and so on. Each round doubles the steps that lead to `above`."""
    above, depths = parents.copy(), (parents >= 0).astype(np.int64)
    for _ in range(len(parents).bit_length()):
        below = np.flatnonzero(above >= 0)
        depths[below] += depths[above[below]]
        above[below] = above[above[below]]
    if (above >= 0).any():
        raise ValueError(f"nodes[{above.max()}] is in a cycle: it is its own ancestor")
    if depths.max(initial=0) >= MAX_DEPTH:
        raise ValueError(f"nodes are nested deeper than the limit of {MAX_DEPTH}")
    return np.split(np.argsort(depths, kind="stable"), np.bincount(depths).cumsum()[:-1])


def shown_nodes(
    document: Object, nodes: list[Object], parents: IndexArray, levels: list[IndexArray]
) -> BoolArray:
    """The visible nodes of the default scene, or of the first. Without any scene, all are in it."""
    is_in_scene = np.ones(len(nodes), bool)
    if field(document, "scenes", list, []):
        roots = field(entry(document, "scenes", document.get("scene", 0)), "nodes", list, [])
        is_in_scene = np.isin(np.arange(len(nodes)), indices_of(roots, "nodes", len(nodes)))
    is_shown = np.fromiter(map(is_visible, nodes), bool, len(nodes))
    for level in levels[1:]:
        is_in_scene[level] |= is_in_scene[parents[level]]
        is_shown[level] &= is_shown[parents[level]]
    is_shown &= is_in_scene
    return is_shown
