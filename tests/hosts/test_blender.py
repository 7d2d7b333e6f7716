"""Levels and our files in the real Blender. `.ci/run in_blender` installs its module."""

from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose

import directive as dv
from directive.hosts.blender import load

from ..support import films
from ..support.levels import GROUND, HOSTILE, INSTANCES, LEVEL, WEDGE, renamed

bpy = pytest.importorskip("bpy")

MIRROR = np.array([1, -1, 1])
KINDS = "objects", "meshes", "curves", "materials", "node_groups", "collections"


@pytest.fixture(autouse=True)
def _empty_scene(in_tmp_path):
    bpy.ops.wm.read_factory_settings(use_empty=True)


def in_blender(points):
    return np.asarray(points) * MIRROR / 100


def matrices_of(poses):
    """Blender's, for column vectors, from where each transform takes the origin and the axes."""
    origin = in_blender(poses.apply((0, 0, 0)))
    axes = [in_blender(poses.apply(100 * axis)) - origin for axis in np.diag(MIRROR)]
    return np.stack([*axes, origin], axis=-1)


def instanced():
    """By the name of the object that places them: world matrices, and their shape's vertices."""
    found = {}
    for each in bpy.context.evaluated_depsgraph_get().object_instances:
        if each.is_instance:
            matrices, _ = found.setdefault(each.parent.name, ([], vertices_of(each.object.data)))
            matrices.append(np.array(each.matrix_world)[:3])
    return found


def vertices_of(mesh):
    return np.array([vertex.co for vertex in mesh.vertices])


def world_vertices(thing):
    bpy.context.view_layer.update()
    matrix = np.array(thing.matrix_world)
    return vertices_of(thing.data) @ matrix[:3, :3].T + matrix[:3, 3]


def values(thing, name):
    return [item.value for item in thing.data.attributes[name].data]


def contents():
    return {kind: sorted(getattr(bpy.data, kind).keys()) for kind in KINDS}


def test_every_instance_has_its_world_matrix_and_its_shape():
    load(LEVEL)
    found = instanced()
    assert sorted(found) == ["Föhre", "wedge"]
    for mesh, (matrices, _) in found.items():
        want = matrices_of(INSTANCES[INSTANCES.mesh == mesh].transforms)
        assert_allclose(np.array(matrices)[..., :3], want[..., :3], atol=1e-6)
        assert_allclose(np.array(matrices)[..., 3], want[..., 3], atol=2e-4)
    assert np.sign(np.linalg.det(np.array(found["wedge"][0])[..., :3])).tolist() == [1, 1, -1]
    assert_allclose(found["wedge"][1], in_blender(WEDGE.vertices), atol=1e-6)
    normals = [face.normal for face in bpy.data.meshes["wedge shape"].polygons]
    assert_allclose(normals, WEDGE.normals * MIRROR, atol=1e-6)


def test_many_instances_all_arrive():
    rng = np.random.default_rng(1)
    poses = dv.Transforms(*(rng.uniform(-limit, limit, (200_000, 3)) for limit in (1e5, 180, 2)))
    load(dv.Instances(poses, mesh="rock"))
    each = bpy.context.evaluated_depsgraph_get().object_instances
    matrices = np.array([one.matrix_world.copy() for one in each if one.is_instance])
    assert_allclose(matrices[:, :3], matrices_of(poses), atol=2e-4)


def test_ids_and_attributes_are_on_the_points():
    load(LEVEL.replace(instances=INSTANCES.with_attributes(big=-(2**40) - 3, scale=0.5)))
    for mesh in "wedge", "Föhre":
        thing, rows = bpy.data.objects[mesh], INSTANCES[INSTANCES.mesh == mesh]
        for name, want in ("id", rows.id.tolist()), ("big", [-(2**40) - 3] * len(rows)):
            halves = zip(values(thing, f"{name}_high"), values(thing, name), strict=True)
            assert [high << 32 | low & 0xFFFFFFFF for high, low in halves] == want
        for name in "lit", "age", "wet":
            assert values(thing, name) == rows.attributes[name].tolist()
        texts = [thing.data["kind"][code] for code in values(thing, "kind")]
        assert texts == rows.attributes["kind"].tolist()
        assert values(thing, "_scale") == [0.5] * len(rows)
        assert thing["mesh"] == mesh


def test_the_ground_faces_up_with_its_layers_and_the_water_reaches_its_banks():
    load(LEVEL)
    ground, water = bpy.data.objects["Ground"], bpy.data.objects["Water"]
    assert_allclose(world_vertices(ground), in_blender(GROUND.points().reshape(-1, 3)), atol=1e-4)
    assert all(face.normal.z > 0 for thing in (ground, water) for face in thing.data.polygons)
    assert not ground.data.validate()
    assert_allclose(values(ground, "rock"), LEVEL.layers["rock"].values.ravel(), atol=1e-7)
    surface = world_vertices(water) * MIRROR * 100
    assert_allclose(surface[:, 2], 540, atol=1e-3)
    assert (GROUND.height_at(surface, outside="clamp") > 540).any()


def test_a_spline_is_the_same_curve():
    t = np.linspace(0, 1, 100)[:, None]
    bernstein = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    load(LEVEL)
    for name, spline in LEVEL.splines.items():
        thing = bpy.data.objects[name]
        (path,) = thing.data.splines
        assert path.use_cyclic_u == spline.closed
        knots = [*path.bezier_points, *path.bezier_points[: int(spline.closed)]]
        controls = [(a.co, a.handle_right, b.handle_left, b.co) for a, b in pairwise(knots)]
        line = (np.concatenate(bernstein @ np.array(controls)) + thing.location) * MIRROR * 100
        assert spline.closest(line, planar=False).distance.max() < 0.05
        length = np.linalg.norm(np.diff(line, axis=0), axis=1).sum()
        assert length == pytest.approx(spline.length, rel=1e-2)


def test_loading_again_replaces_all_of_its_own_work():
    collection = load(LEVEL)
    first = contents()
    bpy.data.objects["Ground"].name = "Renamed"
    bpy.ops.wm.save_as_mainfile(filepath=str(films.absolute("scene.blend")))
    bpy.ops.wm.open_mainfile(filepath=str(films.absolute("scene.blend")))
    collection = bpy.data.collections["Level"]
    assert load(LEVEL) == collection
    assert contents() == first
    load(dv.Level())
    assert contents() == {kind: [] for kind in KINDS} | {"collections": ["Level"]}


def test_the_users_work_and_other_levels_stay():
    mine = bpy.data.objects.new("Ground", None)
    bpy.context.scene.collection.children.link(bpy.data.collections.new("Level"))
    bpy.data.collections["Level"].objects.link(mine)
    collection = load(LEVEL)
    collection.objects.link(copy := bpy.data.objects["wedge"].copy())
    bpy.data.collections["Level shapes"].objects.link(bpy.data.objects.new("Shelved", None))
    load(INSTANCES[1:2], name="Other")
    load(dv.Level())
    assert mine.name == "Ground"
    assert list(bpy.data.collections["Level"].objects) == [mine]
    assert sorted(collection.objects.keys()) == ["Shelved", copy.name]
    counts = {name: (len(each), len(shape)) for name, (each, shape) in instanced().items()}
    assert counts == {copy.name: (3, 4), "Föhre.001": (1, 4)}


def test_what_the_user_tied_to_the_level_stays_tied_and_in_its_place():
    load(LEVEL)
    bpy.ops.mesh.primitive_cube_add(location=(3, 4, 5), rotation=(0.1, 0.2, 0.3))
    cube = bpy.context.object
    cube.parent = bpy.data.objects["Ground"]
    wrap, follow = cube.modifiers.new("Wrap", "SHRINKWRAP"), cube.constraints.new("FOLLOW_PATH")
    wrap.target, follow.target, follow.mute = cube.parent, bpy.data.objects["road"], True
    before, names = world_vertices(cube), contents()
    load(LEVEL.replace(ground=GROUND.replace(origin=(0, 0, 0))))
    assert cube.parent == wrap.target == bpy.data.objects["Ground"]
    assert follow.target == bpy.data.objects["road"]
    assert contents() == names
    assert_allclose(world_vertices(cube), before, atol=1e-3)
    load(dv.Level())
    assert_allclose(world_vertices(cube), before, atol=1e-3)


def test_a_copy_of_the_collection_does_not_take_over():
    collection, top = load(LEVEL), bpy.context.scene.collection
    top.children.link(collection.copy())
    top.children.unlink(collection)
    top.children.link(collection)  # after the copy
    assert load(LEVEL) == collection
    assert len(collection.objects) == 6


def test_a_failure_leaves_the_earlier_work():
    def interrupt(done):
        if done > 0.7:
            raise KeyboardInterrupt

    load(LEVEL)
    before = contents()
    with pytest.raises(KeyboardInterrupt):
        load(LEVEL, progress=interrupt)
    with pytest.raises(ValueError, match="finite location"):
        load(dv.Instances((0, 0, np.nan)))
    with pytest.raises(ValueError, match=r"assets\['wedge'\] must be an object"):
        load(LEVEL, assets={"wedge": "Nothing"})
    with pytest.raises(ValueError, match="at most 2,000 meshes"):
        load(dv.Instances(np.zeros((2001, 3)), mesh=list(map(str, range(2001)))))
    assert contents() == before


def test_an_object_of_the_users_can_be_the_shape():
    bpy.ops.mesh.primitive_monkey_add(location=(9, 9, 9))
    bpy.data.objects["Suzanne"].scale = 0.01, 0.02, 0.03
    for _ in range(2):
        load(LEVEL, assets={"wedge": "Suzanne"})
    matrices, shape = instanced()["wedge"]
    assert_allclose(
        shape, vertices_of(bpy.data.objects["Suzanne"].data) * (0.01, 0.02, 0.03), atol=1e-7
    )
    with pytest.raises(ValueError, match="must have a shape of its own"):
        load(LEVEL, assets={"wedge": bpy.data.objects.new("Empty", None)})
    assert_allclose(
        matrices, matrices_of(INSTANCES[INSTANCES.mesh == "wedge"].transforms), atol=2e-4
    )


def test_any_name_will_do():
    names = [*HOSTILE, "position", ".hidden", "id", "id_high", "木" * 201]
    for _ in range(2):
        collection = load(renamed(names), name=HOSTILE[3])
    assert len(instanced()) == len(names)
    assert len(collection.objects) == 2 * len(names) + 2
    layers = bpy.data.objects["Ground"].data.attributes
    assert sum(each.data_type == "FLOAT" for each in layers) == len(names)


def render(size):
    scene = bpy.context.scene
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 8, False
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.render.filepath = str(films.absolute("render.png"))
    scene.view_settings.view_transform = "Standard"
    bpy.ops.render.render(write_still=True)
    pixels = np.array(bpy.data.images.load(scene.render.filepath).pixels)
    return pixels.reshape(*size[::-1], 4)[::-1, :, :3]


def test_a_render_from_above_is_the_map():
    """X runs right and Y down, with a barn at the top right and a lake at the bottom left."""
    ground = dv.Heightfield(np.zeros((21, 21)))
    rows, columns = np.indices((21, 21))
    level = dv.Level(
        ground=ground,
        water=ground.replace(heights=np.where((rows > 12) & (columns < 8), 20, np.nan)),
        instances=dv.Instances((1500, 500, 0), mesh="barn"),
        layers={"snow": dv.Mask(rows + columns > 25, ground.bounds)},
        meshes={"barn": dv.Mesh.box(600)},
    )
    scene = bpy.context.scene
    scene.world = bpy.data.worlds.new("Sky")
    scene.world.color = 1, 1, 1
    if scene.world.node_tree:
        scene.world.node_tree.nodes["Background"].inputs[0].default_value = 1, 1, 1, 1
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.camera.location = 10, -10, 50
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 20
    scene.collection.objects.link(scene.camera)
    load(level)
    (grass, barn), (lake, snow) = render((40, 40))[8::24, 8::24]
    assert [color.argmax() for color in (barn, grass, lake)] == [0, 1, 2]
    assert snow.min() > 0.8


def play(frame):
    bpy.context.scene.frame_set(frame)
    return bpy.context.evaluated_depsgraph_get()


def import_film(name):
    bpy.context.scene.render.fps = films.FPS
    if name.endswith(".glb"):
        bpy.ops.import_scene.gltf(filepath=str(films.absolute(name)))
    elif bpy.app.version < (4, 5):
        pytest.skip("this importer ignores the file's unit, and most of its motion")
    else:
        bpy.ops.wm.usd_import(filepath=str(films.absolute(name)))


def placed_vertices(frame, name):
    """Of each mesh that is shown, in the world. USD's prototypes are objects too."""
    return [
        vertices_of(each.object.data) @ matrix[:3, :3].T + matrix[:3, 3]
        for each in play(frame).object_instances
        if each.object.type == "MESH" and (each.is_instance or name.endswith(".glb"))
        for matrix in [np.array(each.matrix_world)]
    ]


def gap(points, others):
    """The furthest that any of either is from all of the other's."""
    gaps = np.linalg.norm(np.reshape(points, (-1, 1, 3)) - np.reshape(others, (-1, 3)), axis=-1)
    return max(gaps.min(axis=0).max(), gaps.min(axis=1).max())


@pytest.mark.parametrize("name", ["office.glb", "office.usdc"])
def test_the_ceiling_flaps_with_tiles_that_fill_their_cells(name):
    films.write(name, "office")
    import_film(name)
    office, poses = films.OFFICE, films.office_poses()
    for frame in 0, 7, len(poses) - 1:
        got = placed_vertices(frame, name)
        assert len(got) == len(office)
        assert gap(got, in_blender(office.meshes["tile"].transformed(poses[frame]).vertices)) < 2e-3


@pytest.mark.parametrize("name", ["flight.glb", "flight.usdc"])
def test_the_camera_sees_points_where_ours_does(name):
    from bpy_extras.object_utils import world_to_camera_view
    from mathutils import Vector

    films.write(name, "flight")
    import_film(name)
    scene, (width, height) = bpy.context.scene, films.FLIGHT.viewport
    scene.render.resolution_x, scene.render.resolution_y = width, height
    (camera,) = (each for each in scene.objects if each.type == "CAMERA")
    for frame, ours in enumerate(films.FLIGHT):
        seen = camera.evaluated_get(play(frame))
        views = [world_to_camera_view(scene, seen, Vector(at)) for at in in_blender(films.SIGHTS)]
        pixels = [(view.x * width, (1 - view.y) * height) for view in views]
        assert_allclose(pixels, dv.screen.project(ours, films.SIGHTS).position, atol=0.05)


@pytest.mark.parametrize("name", ["level.glb", "level.usdc"])
def test_a_levels_file_has_its_ground_and_its_shapes(name):
    films.write(name, "level")
    import_film(name)
    ground = bpy.data.objects["Ground"]
    assert gap(world_vertices(ground), in_blender(GROUND.points())) < 3e-4
    assert all(face.normal.z > 0 for face in ground.data.polygons)
    shown = placed_vertices(0, name)
    for row in INSTANCES[INSTANCES.mesh == "wedge"]:
        want = in_blender(WEDGE.transformed(row).vertices)
        assert min(gap(vertices, want) for vertices in shown) < 3e-3
