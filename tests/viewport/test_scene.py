"""What a view holds. test_browser.py looks at it."""

import html
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import directive as dv
from directive._cli import main
from directive._viewport.scene import Copies, Lines, Surface
from directive.ceiling import Ceiling, Simulation

from ..support import awkward, stored
from ..support.helpers import cloud, hide

pytest.importorskip("viser")
GROUND = dv.Heightfield.fractal((40, 50), 3000.0, 300.0)
CONE = dv.Mesh.cone(100.0, 400.0, segments=5)


def nodes(shown, kind):
    return {node.name: node for node in shown._scene.nodes if isinstance(node, kind)}


def test_every_instance_is_a_copy_of_its_mesh_in_its_pose():
    trees = dv.scatter.vary(dv.Instances(cloud(200_000, 3)), tilt=9, scale=(0.5, 2))
    trees = dv.scatter.choose_mesh(trees, {"fir": 3, "crate": 1})
    shown = dv.view(trees, meshes={"fir": CONE, "unused": CONE})
    copies = nodes(shown, Copies)
    for name, node in copies.items():
        assert node.poses[0] == trees[trees.mesh == name].transforms
    assert (copies.keys(), copies["fir"].mesh) == ({"fir", "crate"}, CONE)
    assert shown.notes == ("Stand-in shapes for 1 mesh",)


def test_whatever_is_thinned_or_left_out_is_said():
    places = cloud(40_000, 3)
    places[:3] = np.nan
    shown = dv.view(GROUND, places, mesh=dv.Mesh.sphere(50.0), samples=20)
    assert shown.notes == (
        "The ground is drawn from 1 in 3 of its samples each way",
        "Left out, as not finite or too far away: 3 instances",
        "Drawn as boxes, to save triangles: 39,997 instances of mesh",
    )
    assert_allclose(np.ptp(nodes(shown, Copies)["mesh"].mesh.vertices, axis=0), 100)
    assert all(note in shown._repr_html_() for note in shown.notes)
    long = dv.view(np.zeros((2100, 1000, 3)), mesh=CONE, fps=30)
    assert long.notes == ("The timeline has 1 in 2 of the frames",)


def test_thousands_of_names_share_a_node_and_keep_their_rows():
    props = dv.Instances(cloud(999, 3), mesh=["fir", *(f"prop {i}" for i in range(998))])
    copies = nodes(dv.view(props, meshes={"fir": CONE}), Copies)
    assert {name: len(node.rows) for name, node in copies.items()} == {"instances": 998, "fir": 1}
    assert copies["instances"].rows == props[1:]

    names = [f"SM_Fir_Snow_{i}" for i in range(99)]
    wood = dv.Instances(cloud(99, 3), mesh=names)
    shown = dv.view(dv.Level(instances=wood, footprints=dict.fromkeys(names, 70)))
    assert_allclose(np.ptp(nodes(shown, Copies)["fir"].mesh.vertices[:, 0]), 140)
    assert "The legend lists the commonest 12 of 99 names" in shown.notes


def test_a_levels_tiles_look_like_the_whole():
    trees = GROUND.drape(dv.scatter.poisson(GROUND.bounds, 400.0)).replace(mesh="fir")
    level = dv.Level(ground=GROUND, instances=trees.with_attributes(age=trees.location[:, 0]))

    def colors(shown):
        found = {}
        for node in shown._scene.nodes:
            if isinstance(node, Copies) or node.name == "ground":
                places = node.rows.location if isinstance(node, Copies) else node.mesh.vertices
                found |= zip(
                    map(tuple, places.round(6).tolist()), node.colors.tolist(), strict=True
                )
        return found, shown._scene.legend

    for by in None, "age":
        assert colors(dv.view(level.tiles(2000), by=by)) == colors(dv.view(level, by=by))


def test_lists_may_hold_any_things_in_any_order():
    points, road = cloud(5, 3), dv.Spline(np.eye(3))
    for things in [points, GROUND, points], [None, (GROUND, [points, road]), points.tolist()]:
        assert (
            repr(dv.view(things)) == repr(dv.view(iter(things))) == "<View: ground, 10 instances>"
        )
    assert repr(dv.view(GROUND.points())) == "<View: 2,000 instances>"


def test_the_mesh_option_fills_in_only_the_rows_without_one():
    level = dv.Level(instances=dv.Instances(np.eye(3), mesh=["", "rock", ""]))
    copies = nodes(dv.view(level, mesh=CONE), Copies)
    assert (copies["mesh"].mesh, len(copies["mesh"].rows), len(copies["rock"].rows)) == (CONE, 2, 1)


def test_paint_shows_on_ground_that_is_coarser_than_it():
    plain = dv.Heightfield(np.zeros((2, 2)), spacing=1e4)
    spot = {"snow": dv.Mask(np.pad([[1]], 100), plain.bounds)}
    ground = nodes(dv.view(plain, layers=spot), Surface)["ground"]
    assert ground.mesh.vertices[ground.colors[:, 2] > 0.9].tolist() == [[5000, 5000, 0]]
    assert "more coarsely" in dv.view(plain, layers=spot, samples=50).notes[0]


def test_flat_geometry_lies_on_the_ground():
    lane = {"type": "LineString", "coordinates": [(100, 100), (4000, 3000)]}
    shown = dv.view(GROUND, lane, {"type": "Point", "coordinates": (900, 900)})
    line = nodes(shown, Lines)["splines"].segments
    assert np.abs(line[..., 2] - GROUND.height_at(line)).max() < 10
    assert_allclose(nodes(shown, Copies)["instances"].rows.location[0], GROUND.drape((900, 900)))


def test_options_of_earlier_things_do_not_stand_in_an_updates_way():
    shown = dv.view(GROUND, dv.HexMap([(0, 0)]), stored.LAYOUT, values=[3], by="age")
    shown.update(CONE)
    assert repr(shown) == "<View: mesh>"


def test_a_stand_in_is_as_wide_as_its_footprint():
    sizes = {"SM_Fir_01": 200.0, "hut": (600.0, 800.0), "crate": (100.0, 300.0)}
    level = dv.Level(instances=dv.Instances(np.eye(3), mesh=list(sizes)), footprints=sizes)
    spans = {n: np.ptp(c.mesh.vertices, axis=0) for n, c in nodes(dv.view(level), Copies).items()}
    assert_allclose([spans["SM_Fir_01"][0], *spans["crate"][:2]], [400, 100, 300])
    assert_allclose(spans["hut"][:2], (660, 880))  # with its eaves


def test_layers_and_water_lie_where_they_are():
    snow = dv.Mask([[0, 0, 1, 1]] * 2, GROUND.bounds)
    pond = GROUND.replace(heights=np.where(GROUND.heights < 0, 0, np.nan))
    surfaces = nodes(dv.view(GROUND, water=pond, layers={"snow": snow}), Surface)
    x, is_white = surfaces["ground"].mesh.vertices[:, 0], surfaces["ground"].colors[:, 2] > 0.9
    assert is_white[x > 3300].all()
    assert not is_white[x < 3000].any()
    assert not surfaces["water"].mesh.vertices[:, 2].any()
    whole = nodes(dv.view(dv.Level(ground=GROUND, water=pond, layers={"snow": snow})), Surface)
    assert_array_equal(whole["ground"].colors, surfaces["ground"].colors)


def test_frames_move_what_they_follow():
    tiles = Simulation(Ceiling((3, 2), (300, 200), light_spacing=2))
    tiles.wind.add((90, 90, -10))
    film = tiles.bake(7, 1 / 50)
    poses, office = tiles.poses(film.open, film.lift), tiles.ceiling
    for shown in (
        dv.view(tiles, film),
        dv.view(office, poses, fps=50),
        dv.view(poses, mesh=office.mesh, meshes=office.meshes, fps=50),
    ):
        assert repr(shown) == "<View: 6 instances, 7 frames>"
        assert nodes(shown, Copies)["tile"].poses == poses[:, office.types == 0]
        assert_allclose(shown._scene.fps, 50)
    level = dv.Level(instances=dv.Instances(poses[0], mesh="hut"))
    assert nodes(dv.view(level, GROUND, poses), Copies)["hut"].poses == poses
    with pytest.raises(ValueError, match="must have one rate, got 10 and 50"):
        dv.view(tiles, film, tiles, tiles.bake(2, 0.1))
    assert nodes(dv.view(CONE, poses), Copies)["mesh"].mesh == CONE


@pytest.mark.parametrize("lens", [{"fov": [50, 80]}, {"ortho_width": [500, 900]}])
def test_a_frustum_frames_what_its_camera_sees(lens):
    film = dv.Camera([(0, 0, 900), (4000, 0, 700)], (-20, 30, 10), viewport=(800, 500), **lens)
    corners = nodes(dv.view(film), Lines)["camera"].segments[:, :4, 0]
    screen = [(0, 0), (800, 0), (800, 500), (0, 500)]
    assert_allclose(dv.screen.project(film, corners).position, [screen] * 2, atol=1e-6)


@pytest.mark.parametrize("orientation", ["pointy_top", "flat_top"])
def test_hex_prisms_stand_on_their_cells_up_to_their_heights(orientation):
    board = dv.HexMap([(0, 0), (2, -1)])
    layout = dv.HexLayout(90.0, orientation=orientation, origin=(5, 6, 7), rotation=(0, 20, 0))
    cells = nodes(dv.view(layout, board, heights=[-40, 300], values=["sea", "ice"]), Copies)["cell"]
    for pose, corners, top in zip(
        cells.poses[0], layout.corners(board.cells), (-33, 307), strict=True
    ):
        vertices = pose.apply(cells.mesh.vertices)
        assert_allclose(vertices[:, 2].max(), top)
        assert dv.scatter.distance(corners, vertices).max() < 0.05 * 90
    assert cells.rows.attributes["value"].tolist() == ["sea", "ice"]


def test_findings_and_changes_mark_their_own_instances_and_no_others():
    old = dv.Level(ground=GROUND, instances=GROUND.drape([(900, 900), (2000, 900), (3000, 900)]))
    lifted = old.instances.replace(
        transforms=old.instances.location + np.outer((0, 1, 0), (0, 0, 99))
    )
    new, others = old.replace(instances=lifted[:2]), dv.Instances(np.eye(3), mesh="rock")

    shown = dv.view(new, others, dv.review.check(new))
    plain, marked = nodes(dv.view(new, others), Copies), nodes(shown, Copies)
    assert (plain["instances"].colors != marked["instances"].colors).any(axis=1).tolist() == [0, 1]
    assert_array_equal(plain["rock"].colors, marked["rock"].colors)
    assert_array_equal(nodes(shown, Lines)["floating"].segments[0, :, 0], lifted[1].location)

    beams = nodes(dv.view(new, dv.review.diff(old, new)), Lines)
    assert_array_equal(beams["removed"].segments[0, :, 0], old.instances[2].location)
    assert_array_equal(beams["moved"].segments[0, :, 0], lifted[1].location)


def test_every_kind_of_thing_however_awkward_is_drawn_or_refused():
    values = stored.values()
    names = (
        "transforms instances camera cameras spline heightfield hex_map portal mirror ceiling mesh"
    )
    things = [values[name] for name in names.split()]
    whole = dv.view(things, values["level"], values["level_results"][:2], values["mask"])
    assert whole._repr_html_().startswith("<iframe srcdoc=")
    dv.set_size_limit(2**24)
    refusals = []
    for odd in (each for thing in things for each in awkward.values_like(thing)):
        try:
            assert np.abs(dv.view(odd)._scene.box()).max() < 1e38, odd
        except ValueError as error:
            refusals.append(str(error))
    assert [text for text in refusals if not re.search("set_size_limit|overflows", text)] == []


def test_an_empty_scene_is_an_empty_view(in_tmp_path, capsys):
    nothing = (
        dv.Level(),
        dv.Instances(()),
        [],
        dv.Spline([]),
        dv.HexMap([]),
        np.empty((0, 4, 3)),
        None,
    )
    assert repr(dv.view()) == repr(dv.view(*nothing)) == "<View: empty>"
    assert "VISER_EMBED_DATA" in dv.view().write_html("empty.html").read_text()
    assert capsys.readouterr() == ("", "")


def test_a_notebook_gets_the_page_itself(in_tmp_path):
    shown = dv.view(CONE, height=300)
    inline = html.unescape(shown._repr_html_().split('"')[1])
    assert inline == shown.write_html("cone.html").read_text("utf-8")
    assert "height:300px" in shown._repr_html_()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: dv.view("level.npz"), "something to see, got str"),
        (lambda: dv.view(np.ones((4, 5))), "each of things must have shape"),
        (lambda: dv.view(dv.Mask(np.eye(2), GROUND.bounds)), "must have ground"),
        (lambda: dv.view(dv.HexLayout(9.0)), "must come with a HexMap"),
        (lambda: dv.view(dv.HexMap([(0, 0)]), heights=[1, 2]), "heights must be one for all"),
        (lambda: dv.view(stored.LAYOUT, by="colour"), "by must be 'mesh', 'lit'"),
        (lambda: dv.view(stored.tiles().bake(1, 1)), "must follow their Simulation"),
        (lambda: dv.view(on_click=print), "live=True"),
        (lambda: dv.view(camera=dv.Camera(fov=[50, 60])), "camera must be a single one"),
        (lambda: dv.view().update(live=True), "no option 'live'"),
        (lambda: dv.view().write_html("page.png"), "must end in .html"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


def test_without_viser_the_error_names_the_install_command(monkeypatch, capsys):
    hide(monkeypatch, "viser")
    with pytest.raises(ImportError, match=r'pip install "\.\[view\]"'):
        dv.view()
    assert main(["view", "level.npz"]) == 1
    assert "[view]" in capsys.readouterr().err


def test_the_command_saves_a_page_with_its_marks(in_tmp_path, capsys):
    level = stored.values()["level"]
    level.write("new.npz")
    level.replace(instances=level.instances[1:]).write("old.npz")
    assert main(["view", "new.npz", "--check", "--diff", "old.npz", "--by", "lit"]) == 0
    assert capsys.readouterr().out.endswith("Wrote new.npz.html\n")
    with open("new.npz.html", encoding="utf-8") as file:
        caption = file.read().partition('id="caption"')[2]
    assert all(words in caption for words in ("added (1)", "off the map (3)", "True (2)"))

    with open("ramp.obj", "w") as file:
        file.write("v 0 0 0\nv 9 0 0\nv 0 9 5\nf 1 2 3\n")
    assert main(["view", "ramp.obj", "-o", "ramp.html"]) == 0
    assert main(["view", "ramp.obj", "--check"]) == main(["view", "new.npz", "--port=9"]) == 1
