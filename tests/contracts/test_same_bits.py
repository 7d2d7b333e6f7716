"""Every instruction set and thread count gives the bits of pinned_bits.txt.

The hashes show that results are stable, not that they are right: the twins do that. A changed hash
is a change to users' levels. `python -m tests.support.kernels` prints the table.
"""

from pathlib import Path
from unittest import mock

import pytest

import directive as dv
from directive import _core
from directive._support.settings import use_isa

from ..support.kernels import KERNELS, digest

LINES = (Path(__file__).parents[1] / "pinned_bits.txt").read_text().splitlines()
PINNED = {name: pinned for pinned, name in (line.split(maxsplit=1) for line in LINES)}
SETTERS = {"set_isa", "set_size_limit", "set_threads"}
SHORT = 1, 9, 515
DRIVERS = "sphere", "sum", "median", "scattered", "drained", "fly_through"  # ways to split work


@pytest.mark.every_back_end
@pytest.mark.parametrize("name", KERNELS)
def test_every_instruction_set_gives_the_pinned_bits(name, isa):
    assert digest(name) == PINNED[name]


@pytest.mark.parametrize("name", KERNELS)
def test_the_portable_back_end_agrees_on_short_batches(name):
    """For builds in which it is too slow for the pinned lengths."""
    want = digest(name, SHORT)
    use_isa("baseline")
    assert digest(name, SHORT) == want


@pytest.mark.parametrize(
    "name",
    [name if name in DRIVERS else pytest.param(name, marks=pytest.mark.once) for name in KERNELS],
)
def test_the_thread_count_changes_no_bit(name):
    digests = set()
    for threads in 1, 2, 7:
        dv.set_threads(threads)
        digests.add(digest(name, [KERNELS[name][1] + 3]))
    assert len(digests) == 1


def test_the_table_reaches_every_binding():
    bindings = {name: f for name, f in vars(_core).items() if isinstance(f, type(len))}
    spies = {name: mock.Mock(wraps=binding) for name, binding in bindings.items()}
    with mock.patch.multiple(_core, **spies):
        for call, _ in KERNELS.values():
            call(33)
    assert {name for name, spy in spies.items() if not spy.called} == SETTERS
    assert PINNED.keys() == KERNELS.keys()
