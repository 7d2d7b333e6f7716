import os
import zipfile
from pathlib import Path

import numpy as np
import pytest

import directive as dv

from ..support import stored
from ..support.levels import HOSTILE, INSTANCES, LEVEL, ROAD, renamed

pytestmark = pytest.mark.usefixtures("in_tmp_path")

ODD_SPLINES = {
    "none": dv.Spline([], point_types=[]),
    "one": dv.Spline([(1, 2, 3)], point_types=["linear"], rotation=[(1, 2, 3)]),
    "arriving": ROAD.replace(
        leave_tangents=None, arrive_tangents=[(np.nan,) * 3, *[(1, 2, 3)] * 3]
    ),
}
LEVELS = [
    LEVEL,
    dv.Level(),
    dv.Level(water=LEVEL.water),
    dv.Level(instances=[(1, 2, -0.0)], splines=ODD_SPLINES, meshes={"": dv.Mesh([], [])}),
    renamed(HOSTILE),
]


def rewritten(**changes):
    """LEVEL's file with other arrays, or without those that are None."""
    LEVEL.write("a.npz")
    with np.load("a.npz") as archive:
        arrays = dict(archive) | changes
    np.savez("a.npz", **{name: each for name, each in arrays.items() if each is not None})
    return "a.npz"


@pytest.mark.parametrize("level", LEVELS)
def test_every_bit_and_the_order_of_names_come_back(level):
    level.write("a.npz")
    back = dv.Level.read("a.npz")
    assert back == level
    assert ascii(stored.contents(back)) == ascii(stored.contents(level))
    assert dv.io.read("a.npz") == level.instances
    dv.io.write("b.npz", back)
    assert Path("a.npz").read_bytes() == Path("b.npz").read_bytes()


def test_numpy_opens_it_without_pickle_and_may_compress_it():
    LEVEL.write("a.npz")
    with np.load("a.npz", allow_pickle=False) as archive:
        assert (archive["ground_heights"] == LEVEL.ground.heights).all()
        np.savez_compressed("b.npz", **archive)
    assert dv.Level.read("b.npz") == LEVEL


def test_arrays_in_fortran_order_give_the_same_level():
    heights = np.asfortranarray(LEVEL.ground.heights).astype(">f8")
    assert dv.Level.read(rewritten(ground_heights=heights)) == LEVEL


@pytest.mark.parametrize("read", [dv.Level.read, dv.io.read])
def test_a_newer_file_asks_for_an_upgrade(read):
    with pytest.raises(ValueError, match=r"a\.npz: its format is version 2, .* upgrade directive"):
        read(rewritten(directive_level=np.array(2, np.int64)))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"ground_heights": np.zeros(9)}, r"'ground_heights' must have shape \(N, N\), got \(9,\)"),
        ({"ground_heights": np.array([[None]])}, "'ground_heights' must hold float64, got object"),
        ({"water_spacing": np.zeros(2)}, "in 'water', spacing must be"),
        ({"meshes_0_faces": np.full((1, 3), 9, np.int64)}, r"in 'meshes_0', faces\[0\] must be"),
        ({"splines_1_steps": np.array(2**62, np.int64)}, "in 'splines_1', "),
        ({"layers_utf8": np.frombuffer(b"rockrock", np.uint8)}, "layers must have distinct names"),
        ({"surfaces_utf8": np.frombuffer(b"groundwaxer", np.uint8)}, "surfaces must be among"),
    ],
)
def test_a_wrong_array_is_named(changes, message):
    with pytest.raises(ValueError, match=message):
        dv.Level.read(rewritten(**changes))


def test_no_array_can_go_missing_unnoticed():
    LEVEL.write("a.npz")
    with zipfile.ZipFile("a.npz") as archive:
        names = [name.removesuffix(".npy") for name in archive.namelist()]
    for name in names:
        with pytest.raises(ValueError, match=r"is missing|not a layout"):
            dv.Level.read(rewritten(**{name: None}))


def test_damage_is_an_error_or_harmless():
    LEVEL.write("a.npz")
    whole, rng, refused = Path("a.npz").read_bytes(), np.random.default_rng(5), 0
    for place in rng.integers(len(whole), size=150).tolist():
        Path("b.npz").write_bytes(whole[:place] + bytes([whole[place] ^ 0x24]) + whole[place + 1 :])
        try:
            assert dv.Level.read("b.npz") == LEVEL
        except ValueError:
            refused += 1
    assert refused > 75


def test_a_failed_write_leaves_the_old_file():
    def interrupt(done):
        raise KeyboardInterrupt

    LEVEL.write("a.npz")
    with pytest.raises(KeyboardInterrupt):
        LEVEL.replace(instances=INSTANCES[1:]).write("a.npz", progress=interrupt)
    with pytest.raises(ValueError, match="row 0 must have a finite location"):
        dv.Level(instances=[(0, 0, np.nan)]).write("a.npz")
    with pytest.raises(ValueError, match=r"a level's suffix must be \.npz, got \.csv"):
        LEVEL.write("a.csv")
    assert os.listdir() == ["a.npz"]
    assert dv.Level.read("a.npz") == LEVEL


def test_bare_instances_do_not_replace_a_level_in_silence():
    LEVEL.write("a.npz")
    with pytest.warns(UserWarning, match=r"a\.npz holds a whole level"):
        dv.io.write("a.npz", dv.io.read("a.npz")[:1])
    dv.io.write("a.npz", INSTANCES)  # and now it is a layout
