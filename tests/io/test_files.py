"""What holds for every format: whole files, text that stays text, progress and refusals."""

import os

import numpy as np
import pytest

import directive as dv

from ..support.layouts import EVERY_FORM, awkward, forest, written

every_form = pytest.mark.parametrize("form", EVERY_FORM)


def nearby(instances):
    """Within reach of float32."""
    return instances.replace(transforms=dv.points.circle_transforms(len(instances), 900.0))


@every_form
def test_ids_meshes_and_attributes_come_back_unchanged(tmp_path, form):
    layout = nearby(awkward())
    back = dv.io.read(written(tmp_path, form, layout))
    assert list(back.attributes) == list(layout.attributes)
    assert back.replace(transforms=layout.transforms) == layout
    np.testing.assert_allclose(back.transforms.matrices(), layout.transforms.matrices(), 0, 1e-4)


@every_form
@pytest.mark.filterwarnings("ignore:.*Unreal refuses")
def test_no_rows_make_a_file_of_no_rows(tmp_path, form):
    assert len(dv.io.read(written(tmp_path, form, forest(3)[:0]))) == 0


@every_form
def test_points_and_transforms_will_do(tmp_path, form):
    for given in [(25, 50, 300)], dv.Transforms((25, 50, 300)):
        assert dv.io.read(written(tmp_path, form, given)) == dv.Instances((25, 50, 300))


@every_form
@pytest.mark.parametrize("kind", [dv.Transforms, np.asarray])
def test_frames_of_poses_are_said_to_become_one_layout(tmp_path, form, kind):
    frames = np.arange(36.0).reshape(4, 3, 3)
    with pytest.warns(UserWarning, match=r"\(4, 3\) becomes one still layout of 12 .* frames"):
        path = written(tmp_path, form, kind(frames))
    assert path.read_bytes() == written(tmp_path, form, dv.Instances(frames)).read_bytes()


@every_form
def test_equal_layouts_give_equal_bytes(tmp_path, form):
    layout = nearby(forest(9))
    first = written(tmp_path, form, layout).read_bytes()
    rebuilt = dv.Instances.concatenate([layout[:4], layout[4:]]).replace(mesh=layout.mesh.tolist())
    assert written(tmp_path, form, rebuilt).read_bytes() == first


@every_form
@pytest.mark.parametrize("part", ["location", "scale"])
def test_a_row_that_is_not_finite_is_refused(tmp_path, form, part):
    rows = dv.Transforms(np.ones((2, 3))).replace(**{part: [(1, 1, 1), (1, np.nan, 1)]})
    with pytest.raises(ValueError, match=f"row 1 must have a finite {part}"):
        written(tmp_path, form, rows)
    assert os.listdir(tmp_path) == []


@every_form
def test_a_failure_leaves_the_old_file_whole(tmp_path, form):
    path = written(tmp_path, form, nearby(forest(3)))
    before = path.read_bytes()

    def interrupt(fraction):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        written(tmp_path, form, nearby(forest(99)), progress=interrupt)
    assert path.read_bytes() == before
    assert os.listdir(tmp_path) == [path.name]


@every_form
def test_progress_rises_to_one(tmp_path, form):
    writing, reading = [], []
    path = written(tmp_path, form, nearby(forest(5000)), progress=writing.append)
    dv.io.read(path, progress=reading.append)
    for fractions in writing, reading:
        assert len(fractions) > 1
        assert fractions == sorted(set(fractions))
        assert fractions[-1] == 1


@every_form
def test_a_file_of_another_kind_is_refused_by_name(tmp_path, form):
    path = written(tmp_path, form, [(0, 0, 0)])
    for content in b"", b"\x89PNG\r\n\x1a\n" + bytes(99):
        path.write_bytes(content)
        with pytest.raises(ValueError, match=path.name):
            dv.io.read(path)


@pytest.mark.parametrize("form", ["npz", "json", "glb", "usda", "usdc"])
def test_a_file_that_is_cut_short_is_refused(tmp_path, form):
    path = written(tmp_path, form, nearby(forest(20)))
    whole = path.read_bytes()
    for share in 0.2, 0.5, 0.9:
        path.write_bytes(whole[: int(len(whole) * share)])
        with pytest.raises(ValueError, match=path.name):
            dv.io.read(path)


@every_form
def test_a_missing_file_or_folder_is_named(tmp_path, form):
    with pytest.raises(FileNotFoundError, match="nowhere"):
        written(tmp_path / "nowhere", form, [(0, 0, 0)])
    with pytest.raises(FileNotFoundError, match="nowhere"):
        dv.io.read(tmp_path / "nowhere" / EVERY_FORM[form][0])


@every_form
def test_the_size_limit_holds_for_reading(tmp_path, form):
    path = written(tmp_path, form, nearby(forest(999)))
    dv.set_size_limit(9999)
    with pytest.raises(ValueError, match="set_size_limit"):
        dv.io.read(path)


def test_the_suffix_has_any_case_and_the_name_any_letters(tmp_path):
    dv.io.write(str(tmp_path / "Föhre 森.GLB"), [(100, 0, 0)])
    assert dv.io.read(tmp_path / "Föhre 森.GLB").location.tolist() == [[100, 0, 0]]


@pytest.mark.parametrize(
    ("name", "options", "error", "message"),
    [
        ("a.fbx", {}, ValueError, r"suffix must be \.npz, .* or \.glb, got \.fbx"),
        ("a.xyz", {}, ValueError, r"suffix must be \.npz, .* or \.glb, got \.xyz"),
        ("a.npz", {"format": "datatable"}, ValueError, r"is for \.csv and \.json files"),
        ("a.csv", {"format": "excel"}, ValueError, "format must be"),
        ("a.glb", {"decimals": 6}, ValueError, r"decimals is for \.csv and \.json files"),
        ("a.csv", {"decimals": -1}, ValueError, "decimals must be zero or more, got -1"),
        ("a.json", {"decimals": 31}, ValueError, "decimals must be from 0 to 30, got 31"),
        ("a.csv", {"decimals": 6.0}, TypeError, "decimals must be an integer"),
        ("a.csv", {"decimals": True}, TypeError, "decimals must be an integer"),
        ("a.csv", {"progress": True}, TypeError, "progress must be callable"),
    ],
)
def test_bad_options_are_named(tmp_path, name, options, error, message):
    with pytest.raises(error, match=message):
        dv.io.write(tmp_path / "no such folder" / name, [(0, 0, 0)], **options)
