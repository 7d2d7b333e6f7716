"""The exported folder: its images, the numbers in its README, and what a failure leaves."""

import json
import os
import re
from pathlib import Path

import numpy as np
import pytest

import directive as dv
from directive.hosts.unreal import export

from ..support.levels import GROUND, HOSTILE, LEVEL, renamed

Image = pytest.importorskip("PIL.Image")
pytestmark = pytest.mark.usefixtures("in_tmp_path")

ALWAYS = ["README.txt", "import_level.bin", "import_level.json", "import_level.py"]


def typed(field):
    """The numbers that README.txt says to type."""
    line = re.findall(rf"^ +{field}  +(.*)", Path("out/README.txt").read_text("ascii"), re.M)[-1]
    return [float(word) for word in re.findall(r"-?[\d.]+(?:e[-+]\d+)?", line)]


def samples(name):
    with Image.open(f"out/{name}.png") as image:
        return np.asarray(image).astype(float)


def landscape():
    """As the editor makes it from the image and those numbers."""
    *spacing, z_scale = typed("Scale")
    heights = (samples("heightmap") - 32768) / 128 * z_scale
    return dv.Heightfield(heights, origin=typed("Location"), spacing=spacing)


def files():
    return {path.name: path.read_bytes() for path in Path("out").iterdir()}


@pytest.mark.parametrize(
    ("shape", "padded"),
    [
        ((2, 2), (8, 8)),
        ((10, 13), (15, 15)),
        ((505, 505), (505, 505)),
        ((64, 1009), (64, 1009)),
        ((1000, 40), (1009, 64)),
        ((3, 9000), (511, 9181)),
    ],
)
def test_the_heightmap_is_padded_at_its_far_edges_to_a_size_that_fits(shape, padded):
    ground = dv.Heightfield.fractal(
        shape, 5000.0, 900.0, origin=(-70.5, 3e6, 0.1), spacing=(50, 80)
    )
    export(dv.Level(ground=ground), "out")
    made = landscape()
    assert made.heights.shape == padded == tuple(typed("Overall Resolution")[::-1])
    (quads, _), (sections, _) = typed("Section Size"), typed("Sections Per Component")
    assert (quads + 1, sections) in [(2**n, count) for n in range(3, 9) for count in (1, 2)]
    assert [n * quads * sections + 1 for n in typed("Number of Components")] == [*padded[::-1]]
    assert max(typed("Number of Components")) <= 32
    own = made.points()[: shape[0], : shape[1]]
    assert (own[..., :2] == ground.points()[..., :2]).all()
    assert np.abs(own - ground.points()).max() <= 100 / 256
    assert (made.heights[shape[0] - 1 :] == made.heights[shape[0] - 1]).all()


@pytest.mark.parametrize(
    ("low", "high", "z_scale"),
    [(0, 0, 100), (-25_599, 25_599, 100), (3e5, 3.4e5, 100), (0, 52_000, 150), (-1e6, 2e6, 5900)],
)
def test_the_z_scale_fits_the_heights(low, high, z_scale):
    ground = dv.Heightfield(np.linspace(low, high, 64).reshape(8, 8), origin=(0, 0, -250))
    export(dv.Level(ground=ground), "out")
    assert typed("Scale")[2] == z_scale
    assert np.abs(landscape().points() - ground.points()).max() <= z_scale / 256


def test_layers_lie_on_the_heightmaps_samples_whatever_their_own_grid():
    export(LEVEL, "out")
    assert sorted(files()) == sorted([*ALWAYS, "heightmap.png", "layer_rock.png", "layer_sand.png"])
    rock, sand = samples("layer_rock"), samples("layer_sand")
    assert rock.shape == sand.shape == samples("heightmap").shape
    assert np.abs(rock[:10, :13] - 255 * LEVEL.layers["rock"].values).max() <= 0.5 + 1e-9
    assert sand[0, :7].tolist() == [255, 204, 153, 102, 51, 0, 0]
    assert sand[:7, 0].tolist() == pytest.approx([255, 230, 204, 179, 153, 128, 0], abs=1)


def test_holes_become_a_visibility_layer_and_leave_no_spikes():
    heights = np.add.outer(np.arange(8.0), np.arange(8.0)) * 50 + 9000
    heights[2], heights[5:, :3] = np.nan, np.nan
    export(dv.Level(ground=dv.Heightfield(heights)), "out")
    assert (samples("holes") == 255 * np.isnan(heights)).all()
    made = landscape().heights
    assert np.nanmax(np.abs(made - heights)) == 0
    assert max(np.abs(np.diff(made, axis=axis)).max() for axis in (0, 1)) <= 200
    assert "holes.png" in Path("out/README.txt").read_text()


def test_names_are_never_paths_or_steps():
    export(renamed(HOSTILE), "out", name=HOSTILE[1])
    assert os.listdir() == ["out"]
    layers = [name for name in files() if name.startswith("layer_")]
    assert len({name.lower() for name in layers}) == len(HOSTILE)
    assert all(re.fullmatch(r"\w{1,60}\.png", name, re.ASCII) for name in layers)
    assert not re.search("^raise ", Path("out/README.txt").read_text("ascii"), re.M)


def test_assets_default_to_paths_that_the_readme_lists():
    names = ["oak", "SM_Rock", "/Game/A/B.B", "fir"]
    copied = "/Script/Engine.StaticMesh'/Game/Trees/Fir.Fir'"
    export(dv.Instances(np.zeros((4, 3)), mesh=names), "out", assets={"fir": copied})
    paths = ["/Game/Meshes/SM_oak", "/Game/Meshes/SM_Rock", "/Game/A/B.B", "/Game/Trees/Fir.Fir"]
    assert json.loads(files()["import_level.json"])["assets"] == dict(
        zip(names, paths, strict=True)
    )
    assert all(path.encode() in files()["README.txt"] for path in paths)
    assert b"not been run in Unreal" in files()["README.txt"]


def test_a_default_path_depends_on_its_own_name_alone():
    def paths(*names):
        export(dv.Instances(np.zeros((len(names), 3)), mesh=names), "out")
        return json.loads(files()["import_level.json"])["assets"]

    names = "trees/large", "rocks/large", "large", "松", "杉", "rock 2", "rock_2", ""
    together = paths(*names)
    assert len(set(together.values())) == len(names)
    assert all(paths(name) == {name: together[name]} for name in names)


def test_a_misspelt_asset_gets_a_warning():
    with pytest.warns(UserWarning, match="no entry for 'oak', .* one for 'Oak'"):
        export(dv.Instances((0, 0, 0), mesh="oak"), "out", assets={"Oak": "/Game/Oak"})


def test_without_a_readable_plan_no_image_is_taken_for_ours():
    export(LEVEL, "out")
    Path("out/import_level.json").write_text("{,}")
    before = files()
    with pytest.raises(FileExistsError, match=r"heightmap\.png"):
        export(LEVEL, "out")
    assert files() == before
    export(LEVEL.instances, "out")
    assert files().keys() == before.keys()


def test_a_new_export_removes_its_old_layers_and_nothing_else():
    export(LEVEL, "out")
    first = files()
    Path("out/layer_mine.png").write_bytes(b"mine")
    export(LEVEL.replace(layers={"rock": LEVEL.layers["rock"]}), "out")
    assert sorted(files()) == sorted([*ALWAYS, "heightmap.png", "layer_mine.png", "layer_rock.png"])
    export(LEVEL, "out")
    assert files() == first | {"layer_mine.png": b"mine"}


@pytest.mark.parametrize("name", ["README.txt", "heightmap.png"])
def test_a_file_of_somebody_elses_is_not_overwritten(name):
    Path("out").mkdir()
    Path("out", name).write_bytes(b"mine")
    with pytest.raises(FileExistsError, match=name):
        export(LEVEL, "out")
    assert files() == {name: b"mine"}


def with_height(height):
    heights = GROUND.heights.copy()
    heights[3, 3] = height
    return LEVEL.replace(ground=GROUND.replace(heights=heights))


@pytest.mark.parametrize(
    ("level", "options", "message"),
    [
        (with_height(-3.4e38), {}, "fit no landscape"),
        (with_height(np.inf), {}, "fit no landscape"),
        (with_height(7e6), {}, "fit no landscape"),
        (dv.Level(ground=dv.Heightfield(np.full((2, 2), np.nan))), {}, "holes alone"),
        (dv.Level(ground=dv.Heightfield(np.full((2, 2), 1e300))), {}, "Unreal's world"),
        (dv.Level(ground=dv.Heightfield(np.zeros((2, 140_000)))), {}, "at most 130561 samples"),
        (LEVEL.replace(instances=[(0, 0, np.nan)]), {}, "row 0 must have a finite location"),
        (LEVEL.replace(instances=[(0, 1e13, 0)]), {}, "Unreal's world"),
        (LEVEL, {"assets": {"wedge": "C:/Game/Wedge.uasset"}}, "must be an asset's path"),
        (LEVEL, {"foliage": ["oak"]}, "foliage must name the level's meshes, got 'oak'"),
        (LEVEL, {"custom_data": "kind"}, "custom_data must be 'lit', 'age' or 'wet'"),
        (LEVEL, {"cell_size": 0}, "cell_size must be"),
    ],
)
def test_bad_input_is_named_and_leaves_the_earlier_folder(level, options, message):
    export(LEVEL, "out")
    before = files()
    with pytest.raises(ValueError, match=message):
        export(level, "out", **options)
    assert files() == before


@pytest.mark.parametrize("failing", range(8))
@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_failure_at_any_file_leaves_the_earlier_folder(monkeypatch, step, failing):
    export(LEVEL, "out")
    before, calls = files(), iter(range(99))
    holder = os if step == "fsync" else Path
    real = getattr(holder, step)

    def flaky(*arguments):
        if next(calls) == failing:
            raise OSError(28, "No space left on device")
        return real(*arguments)

    monkeypatch.setattr(holder, step, flaky)
    other = with_height(999).replace(layers={**LEVEL.layers, "mud": LEVEL.layers["sand"]})
    with pytest.raises(OSError, match="No space"):
        export(other.replace(instances=LEVEL.instances[:2]), "out")
    assert files() == before


def test_a_locked_file_stops_the_export_before_any_is_replaced():
    export(LEVEL, "out")
    before = files()
    Path("out/README.txt").chmod(0o444)
    with pytest.raises(PermissionError, match="read-only"):
        export(with_height(999), "out")
    assert files() == before
