"""A wrong type or shape is the caller's mistake: it raises, naming the argument."""

import numpy as np
import pytest

from ..reference import plugin
from .compare import call
from .fallbacks import accepted, matching, taking
from .inputs import INPUTS, is_numeric

GENERATORS = matching("generate_* get_*_coordinates get_hexes_in_range get_hex_ring get_hex_line")
LISTS_OF_NUMBERS = "values", "angles", "weights", "per_element_alphas"


def mistakes(name, key, value):
    """Values that cannot stand for this valid one."""
    if isinstance(value, bool):
        return ["no", np.array([True, False])]
    if isinstance(value, str):
        return [1.5, [value, value]]
    if isinstance(value, list | plugin.Transform) or not is_numeric(value):
        return ["ten", np.ones((4, 3))]
    value = np.asarray(value)
    wrong = ["ten", value + 1j]
    if key not in ("rotation", "rotation_offset", "instance_rotation"):  # where None is no turn
        wrong.append(None)
    if value.dtype.kind == "i":
        wrong.append(value + 0.5)
    if value.ndim == 2:
        wrong += [np.ones((4, 5)), np.ones((2, 4, 3))]
    if name in GENERATORS:
        wrong.append(np.stack([value, value]))
    return wrong


def assert_raises(name, changes, pattern):
    with pytest.raises((TypeError, ValueError), match=pattern):
        call(name, accepted(name) | changes)


@pytest.mark.parametrize(
    ("name", "key"), [(name, key) for name in INPUTS for key in accepted(name)]
)
def test_a_wrong_type_raises(name, key):
    for mistake in mistakes(name, key, accepted(name)[key]):
        assert_raises(name, {key: mistake}, rf"\b{key}\b")


@pytest.mark.parametrize(
    ("name", "key"),
    [
        (name, key)
        for name in INPUTS
        for key, value in accepted(name).items()
        if isinstance(value, np.ndarray) and value.ndim == 1 and key not in LISTS_OF_NUMBERS
    ],
)
def test_a_wrong_number_of_coordinates_raises(name, key):
    assert_raises(name, {key: np.resize(accepted(name)[key], 5)}, rf"\b{key}\b")


WRONG_SHAPE = [
    ("perlin_noise_2d", {"position": (1, 2, 3)}),
    ("perlin_noise_3d", {"position": (1, 2)}),
    ("*_2d *rectangular*", {"dimensions": (2, 2, 2)}),
    ("*_3d", {"dimensions": (2, 2)}),
    ("rotate_point_around_pivot_2d", {"point": (1, 2, 3), "pivot": (1, 2, 3)}),
    ("ease_vector", {"a": (1, 2, 3, 4), "b": (1, 2, 3, 4)}),
    ("ease_color", {"a": (1, 2, 3), "b": (1, 2, 3)}),
    ("*_float_* *_int_*", {"values": np.ones((4, 3), int)}),
    ("*", {"angles": np.ones((4, 3))}),
    ("*", {"weights": np.ones((4, 3))}),
    ("*", {"per_element_alphas": np.ones((4, 3))}),
    ("*", {"locations": [(1, 2, 3), (1, 2)]}),
    # Batches that do not broadcast
    ("delta_angle", {"from_": np.ones(4), "to": np.ones(5)}),
    ("angle_between_vectors ease_vector", {"a": np.ones((4, 3)), "b": np.ones((5, 3))}),
    ("get_hex_distance", {"a": np.ones((4, 2), int), "b": np.ones((5, 2), int)}),
    ("*", {"inner_radius": np.ones(4), "outer_radius": np.ones(5)}),
]


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        pytest.param(name, changes, id="-".join([name, *changes]))
        for patterns, changes in WRONG_SHAPE
        for name in taking(patterns, changes)
    ],
)
def test_a_wrong_shape_raises(name, changes):
    assert_raises(name, changes, "|".join(rf"\b{key}\b" for key in changes))
