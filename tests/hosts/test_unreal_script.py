"""The exported script, run against the stand-in for the editor."""

import ast
import json
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import directive as dv

from ..support import levels, unreal

ASSETS = {"wedge": "/Game/Props/SM_Wedge", "Föhre": "/Game/Trees/SM_Fir.SM_Fir"}
PLANE = "/Engine/BasicShapes/Plane"
LEVEL = levels.LEVEL.replace(ground=None, layers=None)  # which needs no Pillow
ROWS = LEVEL.instances

pytestmark = pytest.mark.usefixtures("in_tmp_path")


@pytest.fixture
def editor(monkeypatch):
    paths = [path.partition(".")[0] for path in (*ASSETS.values(), PLANE)]
    monkeypatch.setitem(sys.modules, "unreal", unreal)
    monkeypatch.setattr(unreal, "editor", unreal.Editor(paths))
    return unreal.editor


def run(folder="out"):
    runpy.run_path(f"{folder}/import_level.py", run_name="__main__")


def land(level=LEVEL, folder="out", **options):
    dv.hosts.unreal.export(level, folder, **{"assets": ASSETS, "cell_size": 2000} | options)
    run(folder)


def numbers(transforms):
    return sorted([*each._location, *each._rotation, *each._scale] for each in transforms)


def numbers_of(rows):
    poses = rows.transforms
    return sorted(np.hstack([poses.location, poses.rotation, poses.scale]).tolist())


def components(editor, path):
    mesh = unreal.load_asset(path)
    parts = (part for actor in editor.actors for part in actor._components)
    return [part for part in parts if getattr(part, "_mesh", None) is mesh]


def assert_placed(editor, rows):
    for mesh, path in ASSETS.items():
        placed = [each for part in components(editor, path) for each in part._instances]
        assert numbers(placed) == numbers_of(rows[rows.mesh == mesh])


def strangers(editor):
    """Actors of other people's, one of which has a label like ours."""
    key = json.loads(Path("out/import_level.json").read_text())["key"]
    others = [unreal.Actor(), unreal.Actor()]
    others[0]._label, others[0]._folder = f"{key}_Cell_0_0", key
    others[1]._properties["tags"] = [unreal.Name(f"{key}_2")]
    editor.actors += others
    return others


def test_the_first_run_places_every_bit_in_one_step_with_progress(editor):
    land()
    assert_placed(editor, ROWS)
    (task,) = editor.tasks
    assert len(editor.transactions) == 1
    assert task._done == task._work > len(editor.actors) - 1
    assert "Save All" in editor.log[0]


def test_each_cell_is_one_static_actor_that_holds_its_own_instances(editor):
    land()
    cells = [actor for actor in editor.actors if "_Cell_" in actor._label]
    assert len(cells) == len(np.unique(ROWS.location[:, :2] // 2000, axis=0)) > 2
    for actor in cells:
        assert len({part._name for part in actor._components}) == len(actor._components)
        for part in actor._components:
            places = np.array([each._location for each in part._instances])
            assert np.abs(places - actor._transform._location)[:, :2].max() <= 1000
            assert part._mobility == unreal.ComponentMobility.STATIC


def test_only_mirrored_instances_have_their_culling_reversed(editor):
    land(cell_size=1e6)
    parts = [part for path in ASSETS.values() for part in components(editor, path)]
    signs = {
        (part.get_editor_property("reverse_culling"), np.prod(each._scale) < 0)
        for part in parts
        for each in part._instances
    }
    assert signs == {(False, False), (True, True)}


def test_a_second_run_replaces_the_first_and_spares_other_actors(editor):
    land()
    first, others = list(editor.actors), strangers(editor)
    run()
    assert len(editor.actors) == len(first) + 2
    assert not set(first) & set(editor.actors)
    land(LEVEL.replace(instances=ROWS[1:3]))
    assert_placed(editor, ROWS[1:3])
    land(dv.Level())
    assert editor.actors == others


def test_earlier_actors_that_are_not_loaded_are_replaced_too(editor):
    editor.is_partitioned = True
    land()
    others = strangers(editor)
    editor.unloaded = list(editor.actors)
    run()
    assert_placed(editor, ROWS)
    assert set(others) <= set(editor.actors)
    assert editor.unloaded == others[1:]


def test_foliage_that_is_not_loaded_is_replaced_too(editor):
    editor.is_partitioned = True
    for foliage, count in ("Föhre", 2), ("Föhre", 2), ((), 0):
        editor.unloaded = [editor.foliage_actor]
        land(foliage=foliage)
        assert sum(map(len, editor.foliage.values())) == count


def test_a_folder_keeps_its_name_and_a_generic_one_is_told_by_its_parent(editor):
    land(ROWS[:2], "north/unreal", name="Vale")
    land(ROWS[:2], "north/unreal")
    land(ROWS[2:4], "south/unreal")
    land(ROWS[4:], "west/unreal")
    assert_placed(editor, ROWS)


def test_levels_of_different_names_stand_side_by_side(editor):
    land(ROWS[:2], "west")
    land(ROWS[2:], "east")
    assert_placed(editor, ROWS)
    land(ROWS[3:], "elsewhere", name="east")
    assert_placed(editor, ROWS[[0, 1, 3, 4]])


def test_every_missing_asset_is_named_before_anything_changes(editor):
    land(foliage="Föhre")
    before = editor.changes, list(editor.actors), len(editor.transactions)
    editor.assets["/Game/Wrong"] = unreal.MaterialInterface()
    wrong = {"wedge": "/Game/Gone", "Föhre": "/Game/Wrong"}
    with pytest.raises(RuntimeError) as error:
        land(assets=wrong, foliage="Föhre", water_material="/Game/M_Sea")
    assert str(error.value).splitlines() == [
        "Nothing was changed, because:",
        "  '/Game/Wrong' is not a StaticMesh",
        "  '/Game/Gone' is missing",
        "  '/Game/M_Sea' is missing",
    ]
    assert (editor.changes, editor.actors, len(editor.transactions)) == before


@pytest.mark.parametrize("trouble", [{"cancel_after": 2}, {"components_left": 2}])
def test_a_run_that_stops_halfway_leaves_the_earlier_work(editor, trouble):
    land(foliage="Föhre")
    before = list(editor.actors), {kind: list(rows) for kind, rows in editor.foliage.items()}
    vars(editor).update(trouble)
    with pytest.raises(RuntimeError, match=r"cancelled|could not add"):
        run()
    assert (editor.actors, editor.foliage) == before


def test_a_damaged_table_and_a_game_in_play_change_nothing(editor):
    dv.hosts.unreal.export(LEVEL, "out", assets=ASSETS)
    editor.world = None
    with pytest.raises(RuntimeError, match="stop playing"):
        run()
    Path("out/import_level.bin").write_bytes(Path("out/import_level.bin").read_bytes()[:-80])
    with pytest.raises(RuntimeError, match=r"import_level\.bin is damaged"):
        run()
    assert editor.changes == 0


def test_foliage_has_types_of_its_own_and_spares_what_was_painted(editor):
    painted = unreal.FoliageType_InstancedStaticMesh()
    painted._properties["mesh"] = unreal.load_asset(ASSETS["Föhre"])
    editor.foliage[painted] = [unreal.Transform()]
    land(foliage=["Föhre"])
    (path,) = (path for path in editor.assets if path.startswith("/Game/Directive/"))
    editor.assets[f"{path}_by_hand"] = painted  # even in our folder
    run()
    ours = editor.assets[path]
    assert ours.get_editor_property("mesh") is painted.get_editor_property("mesh")
    assert numbers(editor.foliage[ours]) == numbers_of(ROWS[ROWS.mesh == "Föhre"])
    assert_placed(editor, ROWS[ROWS.mesh == "wedge"])

    land()
    assert_placed(editor, ROWS)
    assert {kind: len(rows) for kind, rows in editor.foliage.items()} == {painted: 1}


def test_a_foliage_type_in_our_place_that_is_not_ours_stops_the_run(editor):
    land(foliage="Föhre")
    editor.metadata.clear()
    changes = editor.changes
    with pytest.raises(RuntimeError, match="was not made by this script"):
        run()
    assert editor.changes == changes


def test_splines_arrive_as_they_were_made(editor):
    land()
    names = {"CURVE": "curve", "LINEAR": "linear", "CURVE_CUSTOM_TANGENT": "custom"}
    for name, spline in LEVEL.splines.items():
        (actor,) = (each for each in editor.actors if each._label.endswith(f"_Spline_{name}"))
        (part,), pose = actor._components, actor._transform
        assert part._is_updated
        assert [point._key for point in part._points] == list(range(len(spline.points)))
        places, arrive, leave, scale = np.swapaxes([point._vectors for point in part._points], 0, 1)
        built = dv.Spline(
            places,
            closed=part._closed,
            point_types=[names[point._type.name] for point in part._points],
            rotation=[point._rotator for point in part._points],
            scale=scale,
            transform=dv.Transforms(pose._location, pose._rotation, pose._scale),
            arrive_tangents=arrive,
            leave_tangents=leave,
            steps=part.get_editor_property("reparam_steps_per_segment"),
        )
        got, want = (each.sample_transforms(count=40).matrices() for each in (built, spline))
        assert_allclose(got, want, atol=1e-8)


def test_the_waters_planes_cover_each_lake_once_at_its_own_height(editor):
    heights = np.full((30, 40), np.nan)
    rows, columns = np.indices(heights.shape)
    heights[np.hypot(rows - 9, columns - 10) < 7], heights[20:, 25:] = 130.25, -40
    water = dv.Heightfield(heights, origin=(-900, 300, 1000), spacing=(50, 80))
    editor.assets["/Game/M_Sea"] = sea = unreal.MaterialInterface()
    land(dv.Level(water=water), water_material="/Game/M_Sea")
    (part,) = components(editor, PLANE)
    assert (part._material, part._collision) == ((0, sea), "NoCollision")
    planes = np.array(numbers(part._instances))
    assert len(planes) < 16

    middles = water.points()[:-1, :-1, None, :2] + (25, 40)
    covers = (np.abs(middles - planes[:, :2]) < 50 * planes[:, 7:9]).all(axis=-1)
    corners = np.array([heights[:-1, :-1], heights[1:, :-1], heights[:-1, 1:], heights[1:, 1:]])
    level = np.fmax.reduce(corners) + 1000  # of each square that touches a wet sample
    is_wet = np.isfinite(level)
    assert (covers.sum(axis=-1) == is_wet).all()
    assert (planes[covers.argmax(axis=-1), 2] == level)[is_wet].all()


def test_attributes_become_custom_data(editor):
    land(custom_data=["wet", "lit"])
    parts = [part for path in ASSETS.values() for part in components(editor, path)]
    got = {
        tuple(each._location): floats
        for part in parts
        for each, floats in zip(part._instances, part._custom, strict=True)
    }
    floats = np.column_stack([ROWS.attributes["wet"], ROWS.attributes["lit"]]).tolist()
    assert got == dict(zip(map(tuple, ROWS.location.tolist()), floats, strict=True))


def test_names_are_data_and_never_code(editor):
    level = levels.renamed(levels.HOSTILE).replace(ground=None, layers=None)
    assets = dict.fromkeys(levels.HOSTILE, ASSETS["wedge"])
    land(level, assets=assets, name=levels.HOSTILE[1], foliage=levels.HOSTILE[:3])
    placed = [each for part in components(editor, ASSETS["wedge"]) for each in part._instances]
    (foliage,) = editor.foliage.values()
    assert numbers(placed + foliage) == numbers_of(level.instances)
    for actor in editor.actors:
        words = actor._label.replace("-", "_"), *(part._name for part in actor._components)
        assert all(word.isidentifier() and word.isascii() for word in words)
    dv.hosts.unreal.export(dv.Level(), "plain")
    assert Path("out/import_level.py").read_bytes() == Path("plain/import_level.py").read_bytes()


def test_the_script_needs_only_the_standard_library_of_python_3_9():
    dv.hosts.unreal.export(dv.Level(), "out")
    nodes = list(
        ast.walk(ast.parse(Path("out/import_level.py").read_text(), feature_version=(3, 9)))
    )
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {each.name for node in nodes if isinstance(node, ast.Import) for each in node.names}
    assert {name.partition(".")[0] for name in modules} - sys.stdlib_module_names == {"unreal"}
