"""What a release promised stays: its names and signatures, and the files that it wrote."""

from pathlib import Path

import numpy as np

import directive as dv

from .helpers import bits
from .surface import snapshot

HERE = Path(__file__).parent
STORED = dv.Instances(
    dv.Transforms([(0.1, -2, 3e9), (4, 5, -0.0)], [(0, 0, 0.6, 0.8), (1, 0, 0, 0)], (1, -2, 0.5)),
    id=[2**63 - 1, 0],
    mesh=["Föhre", ""],
    attributes={"lit": [True, False], "age": -7, "wet": [np.nan, 0.25], "名": ["=a\0", "b"]},
)


def test_the_public_api_is_the_recorded_one():
    """A line may be added, or gain an optional argument. Any other change breaks programs."""
    assert snapshot() == (HERE / "public_api.txt").read_text("utf-8").splitlines()


def test_a_stored_file_of_format_1_opens_whole():
    """Never write this file again: it stands for those on users' disks."""
    layout = dv.io.read(HERE / "format_1.npz")
    assert layout == STORED
    assert bits(layout) == bits(STORED)
    assert list(layout.attributes) == list(STORED.attributes)
