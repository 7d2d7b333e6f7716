"""Values that nobody should pass, to put in the place of any argument."""

import numpy as np

import directive as dv

NUMBERS = np.nan, np.inf, -np.inf, 1e308, -1e308, 5e-324, 0.0, -1
COUNTS = 2**31, 2**63, -(2**63) - 1, 10**400
STRANGERS = None, "text", b"ab", 1j, True, [], [[1], [1, 2]], {}, object(), np.ma.masked


def arrays_like(value, endless):
    """With awkward numbers, and with a further axis that is empty, repeats or has no end."""
    array = np.asarray(value)
    for number in NUMBERS:
        yield np.full(array.shape, number)
        yield np.where(np.arange(array.size).reshape(array.shape) == array.size - 1, number, array)
    for count in 0, 3, endless:
        yield np.broadcast_to(array, (count, *array.shape))
        if array.size and array.ndim > 1:
            yield np.broadcast_to(array[0], (count, *array.shape[1:]))
    if array.size and array.ndim == 1:
        yield np.broadcast_to(array[0], endless)
        yield array[:0]


def is_numeric(value):
    is_plain = isinstance(value, int | float | list | tuple | np.ndarray | np.number)
    try:
        return is_plain and np.asarray(value).dtype.kind in "biuf"
    except (TypeError, ValueError):
        return False


def values_like(value):
    """The awkward ones that its class accepts."""
    if isinstance(value, dv.Instances):
        yield value[:0]
        yield from (
            value.replace(transforms=t)
            for t in values_like(value.transforms)
            if t.shape == (len(value),)
        )
        return
    for field in getattr(value, "_fields", ()) if hasattr(value, "replace") else ():
        if is_numeric(own := getattr(value, field)):
            for changed in arrays_like(own, 10**12):
                try:
                    yield value.replace(**{field: changed})
                except (TypeError, ValueError):
                    continue


def in_place_of(value, endless):
    arrays = arrays_like(value, endless) if is_numeric(value) else ()
    stand_in = arrays_like([(1.0, 2, 3)], endless) if value is None else ()
    return [*NUMBERS, *COUNTS, *STRANGERS, *arrays, *stand_in, *values_like(value)]
