"""What a release promised stays: its names and signatures, and all that users stored with it.

Never write the files in data/ again: they stand for those on users' disks.
"""

import inspect
import io
import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import directive as dv
from directive._moved import MOVED

from ..support import stored
from ..support.helpers import bits, output_of
from ..support.surface import members, snapshot

TESTS = Path(__file__).parents[1]
VERSION_1 = TESTS / "data/version_1"
HASHES = dict(line.split()[::-1] for line in (VERSION_1 / "hashes.txt").read_text().splitlines())
NEEDS = {".png": "PIL", ".usd": "pxr", ".usda": "pxr", ".usdc": "pxr"}


def opened(name):
    path = VERSION_1 / name
    if path.suffix in NEEDS:
        pytest.importorskip(NEEDS[path.suffix])
    return stored.opened(path)


def test_the_public_api_is_the_recorded_one():
    """A line may be added, or gain an optional argument. Any other change breaks programs."""
    assert snapshot() == (TESTS / "public_api.txt").read_text("utf-8").splitlines()


@pytest.mark.parametrize("name", HASHES)
def test_what_was_stored_opens_and_goes_on_with_the_releases_bits(name, isa):
    assert stored.fingerprint(Path(name).stem, opened(name)) == HASHES[name]


@pytest.mark.parametrize("name", stored.LAYOUT_FILES)
def test_a_stored_layout_is_the_one_that_was_written(name):
    layout = opened(name)
    layout = layout[np.argsort(layout.id)]  # instancing groups the rows by mesh
    want = stored.LAYOUT[np.argsort(stored.LAYOUT.id)]
    assert_allclose(layout.transforms.matrices(), want.transforms.matrices(), atol=1e-4)
    assert layout.replace(transforms=want.transforms) == want


@pytest.mark.parametrize("name", stored.HEIGHTMAPS)
def test_a_stored_heightmap_is_the_one_that_was_written(name):
    assert opened(name) == stored.GROUND


def test_a_stored_npz_keeps_the_extremes_of_every_column():
    want = dv.Instances(
        dv.Transforms(
            [(0.1, -2, 3e9), (4, 5, -0.0)], [(0, 0, 0.6, 0.8), (1, 0, 0, 0)], (1, -2, 0.5)
        ),
        id=[2**63 - 1, 0],
        mesh=["Föhre", ""],
        attributes={"lit": [True, False], "age": -7, "wet": [np.nan, 0.25], "名": ["=a\0", "b"]},
    )
    layout = dv.io.read(TESTS / "data/format_1.npz")
    assert layout == want
    assert bits(layout) == bits(want)
    assert list(layout.attributes) == list(want.attributes)


def test_a_stored_level_is_the_one_that_was_written():
    level, want = dv.Level.read(TESTS / "data/level_1.npz"), stored.values()["level"]
    assert level == want
    assert ascii(stored.contents(level)) == ascii(stored.contents(want))
    assert dv.io.read(TESTS / "data/level_1.npz") == stored.LAYOUT


def test_a_stored_layout_opens_as_a_level():
    assert dv.Level.read(VERSION_1 / "layout.npz") == dv.Level(instances=stored.LAYOUT)


def test_every_public_class_has_a_value_to_store():
    text = repr(stored.contents(stored.values()))
    classes = [value.__name__ for _, value in members() if inspect.isclass(value)]
    classes.remove("View")  # which is stored as a page
    assert [name for name in classes if f"'{name}'" not in text and f"<{name}." not in text] == []


class PublicUnpickler(pickle.Unpickler):
    def find_class(self, module, name):
        if module.startswith("directive"):
            assert f"{module}.{name}".removeprefix("directive.") in dict(members())
        return super().find_class(module, name)


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_new_pickles_have_only_public_names_and_the_releases_bits(protocol):
    for name, value in stored.values().items():
        back = PublicUnpickler(io.BytesIO(pickle.dumps(value, protocol))).load()
        wanted = HASHES.get(f"{name}.pickle") or stored.fingerprint(name, value)
        assert stored.fingerprint(name, back) == wanted, name


@pytest.mark.parametrize("name", ["instances", "tiles"])
def test_an_old_pickle_opens_before_anything_is_imported(name):
    script = f"""
        import pickle
        with open("tests/data/version_1/{name}.pickle", "rb") as file:
            value = pickle.load(file)
        from tests.support.stored import fingerprint
        print(fingerprint("{name}", value))
    """
    assert output_of(script) == HASHES[f"{name}.pickle"]


def test_methods_pickle_under_public_names():
    for method in dv.Transforms.apply, dv.Camera.facing, dv.scatter.fence:
        assert PublicUnpickler(io.BytesIO(pickle.dumps(method))).load() == method


def test_the_code_in_old_cloudpickles_finds_what_it_calls():
    """Such a pickle holds bytecode, for one version of Python, so none is stored here."""
    transforms = dv.Transforms.__new__(dv.Transforms)
    transforms._keep(np.ones(3), np.array([0.0, 0, 0, 1]), np.ones(3), ())
    assert transforms == dv.Transforms((1, 1, 1))
    pickle.loads(b"cdirective._instances\nInstances\n.")
    assert {"Meshes", "frozen"} <= pickle.loads(b"cdirective._instances\n__dict__\n.").keys()


def test_every_moved_name_leads_somewhere_and_no_other_does():
    for former, homes in MOVED.items():
        for name in homes:
            assert pickle.loads(f"cdirective.{former}\n{name}\n.".encode()).__name__ == name
    with pytest.raises(AttributeError, match="Lens"):
        pickle.loads(b"cdirective._camera\nLens\n.")
