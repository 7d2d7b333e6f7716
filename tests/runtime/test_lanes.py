"""A result does not depend on the lane that a value falls into.

These are for mistakes about the width that leave the pinned hashes as they are. `.ci/run
eight_lanes` runs them on a wider back end.
"""

import numpy as np
import pytest

import directive as dv

from ..support.helpers import bits, cloud

pytestmark = pytest.mark.usefixtures("isa")

PLACES = 35  # every lane of the widest back end, and a tail


def test_a_scatter_does_not_depend_on_where_its_rows_of_cells_begin():
    # Cells are skipped in whole wide values, and a wrong skip may need a rare pattern to show.
    def ids(left):
        trees = dv.scatter.poisson(((left, 0), (700, 700)), 1.0)
        return trees.id[trees.location[:, 0] >= 0]

    assert bits(ids(-3)) == bits(ids(0))


@pytest.mark.parametrize("odd", [-1e6, 1e6, np.nan, np.inf])
def test_a_range_sees_a_value_in_every_place(odd):
    values = np.append(odd, cloud(PLACES - 1))
    want = dv.stats.normalize(values)
    for place in range(1, PLACES):
        assert bits(dv.stats.normalize(np.roll(values, place))) == bits(np.roll(want, place))


@pytest.mark.parametrize("name", ["mean", "std", "rms", "median"])
def test_a_column_that_overflows_is_redone_in_every_place(name):
    statistic = getattr(dv.stats, name)
    table = cloud(6, PLACES)
    table[:, 0] = np.linspace(1.0e308, 1.7e308, 6)
    want = np.array([statistic(column) for column in table.T])
    assert np.isfinite(want).all()
    for place in range(PLACES):
        got = statistic(np.roll(table, place, axis=1), axis=0)
        assert bits(got) == bits(np.roll(want, place))
