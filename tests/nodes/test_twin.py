"""Every node against its twin, on valid input."""

import copy

import numpy as np
import pytest
from numpy.testing import assert_allclose

from directive import nodes

from ..reference import plugin
from .compare import assert_same, call, call_twin, converted
from .inputs import EASE_TYPES, INPUTS, UNSEEDED, draw, parameters

SEEDED = [name for name in INPUTS if name not in UNSEEDED]


def tolerance(name):
    looser = {"noise": 1e-6, "ease": 1e-6, "spline": 1e-7, "round": 1e-15}
    return next((looser[word] for word in name.split("_") if word in looser), 1e-9)


def test_the_table_covers_every_node():
    assert len(INPUTS) == 87
    assert sorted(nodes.__all__) == sorted(
        [*INPUTS, "find_screen_edge_location_for_world_location"]
    )


@pytest.mark.parametrize("name", SEEDED)
def test_a_node_matches_its_twin(name):
    for seed in range(30):
        arguments = draw(name, seed)
        given = [converted(copy.copy(value)) for value in arguments.values()]
        got, want = getattr(nodes, name)(*given), getattr(plugin, name)(*arguments.values())
        assert_same(got, want, tolerance(name))
        if "stream" in arguments:
            assert given[0].current_seed == arguments["stream"].current_seed


@pytest.mark.parametrize("name", SEEDED)
def test_it_matches_given_only_its_required_arguments_as_plain_lists(name):
    arguments = {
        key: value.tolist() if isinstance(value, np.ndarray) else value
        for key, value in draw(name, 0, length=5).items()
        if parameters(name)[key].default is parameters(name)[key].empty
    }
    assert_same(call(name, arguments), call_twin(name, arguments), tolerance(name))


@pytest.mark.parametrize("ease_type", EASE_TYPES)
def test_every_piece_of_every_ease_curve_matches(ease_type):
    for alpha in np.linspace(0.001, 0.999, 80):
        assert_same(nodes.ease_alpha(alpha, ease_type), plugin.ease_alpha(alpha, ease_type), 1e-6)


def test_hex_lines_along_cell_edges_pick_the_twins_side():
    for start in np.ndindex(4, 4):
        for step in (1, 1), (-1, -1), (2, -1), (-1, 2):
            end = start + 5 * np.array(step)
            assert_same(nodes.get_hex_line(start, end), plugin.get_hex_line(start, end))


# The package draws afresh in these two tests. Each bound is over seven standard errors wide.


@pytest.mark.parametrize(
    ("name", "radii"),
    [
        ("random_point_in_circle", [-10]),
        ("random_point_in_annulus", [10, -3]),
        ("random_point_in_sphere", [10]),
    ],
)
def test_unseeded_points_spread_like_the_twins(name, radii):
    def quartiles(points):
        measures = np.column_stack([points / 2, np.linalg.norm(points, axis=1)])
        return np.quantile(measures, (0.25, 0.5, 0.75), axis=0)

    got = getattr(nodes, name)(np.full(20_000, radii[0]), *radii[1:])
    stream, seeded = plugin.Stream(5), getattr(plugin, f"{name}_from_stream")
    want = np.array([seeded(stream, *radii) for _ in range(2000)])
    assert_allclose(quartiles(got), quartiles(want), rtol=0, atol=0.45)
    assert np.linalg.norm(got, axis=1).max() <= 10 + 1e-9
    assert_same(getattr(nodes, name)(*radii), np.zeros(want.shape[1]), tolerance=10)


def test_unseeded_indices_spread_like_the_twins():
    weights, stream = [1, 0, 6, -2, 3, np.nan], plugin.Stream(5)
    got = [nodes.get_random_index_from_weights(weights) for _ in range(3000)]
    want = [plugin.get_random_index_from_weights_from_stream(stream, weights) for _ in range(3000)]
    assert {(type(index), index) for index in got} == {(int, 0), (int, 2), (int, 4)}
    assert_allclose(np.bincount(got) / 3000, np.bincount(want) / 3000, rtol=0, atol=0.09)
