"""A PointInstancer's primvars, as attributes."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._model.columns import Column, map_text
from .._scene import Note, components
from .library import FIRST, Tf, UsdGeom, real_name, unescaped


def attributes_of(instancer: Any, count: int, note: Note) -> dict[str, Column]:
    """The primvars that have numbers or text, for each instance or for all."""
    columns: dict[str, Column] = {}
    for attribute in instancer.GetPrim().GetAuthoredAttributes():
        name = attribute.GetName()
        if UsdGeom.Primvar.IsPrimvar(attribute) and attribute.HasValue():
            try:
                new = _columns(UsdGeom.Primvar(attribute), count)
                if any(column in columns for column in new):
                    raise ValueError("its name clashes with another's components; rename it")
                columns |= new
            except ValueError as error:
                note(f"skipped {name}: {error}")
        elif _is_custom_column(attribute, count):
            note(f"skipped {name}: only primvars are read; name it primvars:{name}")
    return columns


def _is_custom_column(attribute: Any, count: int) -> bool:
    if not attribute.IsCustom() or not attribute.GetTypeName().isArray:
        return False
    is_known = attribute.GetName().startswith(("primvars:", "xformOp"))
    return not is_known and 0 < count == len(attribute.Get(FIRST) or ())


def _columns(primvar: Any, count: int) -> dict[str, Column]:
    values = _plain_values(primvar)
    rows = 1 if primvar.GetInterpolation() in ("constant", "uniform") else count
    if len(values) != rows * primvar.GetElementSize():
        if len(values) == count:  # some tools leave the interpolation at its default
            rows = count
        elif len(values):
            raise ValueError("it must have one value for each instance, or one for all")
        else:
            return {}
    if values.dtype == np.uint64 and (values.astype(np.int64) < 0).any():
        raise ValueError("its integers must be below 2**63; store them as text")
    width = values.size // rows if rows else math.prod(values.shape[1:])
    name = real_name(primvar.GetAttr()) or primvar.GetPrimvarName()
    return components(name, values.reshape(rows, width))


def _plain_values(primvar: Any) -> NDArray[Any]:
    kind = primvar.GetTypeName()
    try:
        values = primvar.ComputeFlattened(FIRST)
        if values is None:
            raise ValueError("its indices must all lead to a value")
        if not kind.isArray:
            values = kind.arrayType.type.pythonClass([values])
        if str(kind.scalarType) in ("string", "token"):
            return map_text(unescaped, values)
        if str(kind.scalarType) == "asset":
            return np.array([asset.path for asset in values], object)
        return np.array(memoryview(values))
    except (TypeError, Tf.ErrorException):
        raise ValueError(f"it must hold numbers or text, got {kind}") from None
