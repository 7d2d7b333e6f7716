"""Calling `directive.nodes` with the twin's types, and judging what comes back."""

import copy

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import directive as dv
from directive import nodes

from ..reference import plugin


def parts(value):
    """The arrays of any result, the package's or the twin's."""
    if isinstance(value, tuple):
        return [part for each in value for part in parts(each)]
    if isinstance(value, list):
        rows = [parts(each) for each in value]
        return [np.reshape([row[i] for row in rows], (-1, n)) for i, n in enumerate((3, 4, 3))]
    if isinstance(value, plugin.Transform | dv.Transforms):
        return [value.location, value.rotation, value.scale]
    return [np.asarray(value)]


def converted(value):
    """An argument in the package's types. An empty list is left for the node to read."""
    first = value[0] if isinstance(value, list) and value else value
    if isinstance(first, plugin.Transform):
        return dv.Transforms(*parts(value))
    if isinstance(value, plugin.Spline):
        options = {name: converted(option) for name, option in value.options.items()}
        return dv.Spline(value.points, **options)
    if isinstance(value, plugin.Stream):
        return dv.RandomStream(value.current_seed)
    return value


def call(name, arguments):
    return getattr(nodes, name)(**{key: converted(value) for key, value in arguments.items()})


def call_twin(name, arguments):
    """Leaves the caller's stream where it was."""
    return getattr(plugin, name)(**{key: copy.copy(value) for key, value in arguments.items()})


def assert_same(got, want, tolerance=0):
    """Same type, shape and value. Only floats get `tolerance`, relative to the largest or to 1."""
    if isinstance(want, tuple):
        assert type(got) is tuple
        for pair in zip(got, want, strict=True):
            assert_same(*pair, tolerance)
    elif isinstance(want, list | plugin.Transform):
        assert isinstance(got, dv.Transforms)
        location, rotation, scale = parts(want)
        assert got.shape == location.shape[:-1]
        sign = np.where((got.rotation * rotation).sum(-1, keepdims=True) < 0, -1, 1)
        assert_same(got.location, location, tolerance)
        assert_same(got.rotation, sign * rotation, tolerance)
        assert_same(got.scale, scale, tolerance)
    elif isinstance(want, float | np.ndarray):
        assert type(got) is (np.float64 if isinstance(want, float) else np.ndarray)
        want = np.asarray(want)
        assert (got.shape, got.dtype) == (want.shape, want.dtype)
        if want.dtype.kind == "f":
            largest = np.abs(want[np.isfinite(want)]).max(initial=1)
            assert_allclose(got, want, rtol=0, atol=tolerance * largest)
        else:
            assert_array_equal(got, want)
    else:
        assert isinstance(got, str) if isinstance(want, str) else type(got) is type(want)
        assert got == want
