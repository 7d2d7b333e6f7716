"""Other tools' stages: nested instancers, prototypes, primvars, layers and packages."""

import os
import sys
import zipfile

import numpy as np
import pytest

import directive as dv

from ..support.layouts import LOPSIDED, rotation_error, written
from ..support.scenes import instancer, usda

Usd, UsdGeom, UsdUtils = (
    pytest.importorskip(f"pxr.{name}") for name in ("Usd", "UsdGeom", "UsdUtils")
)

FLIP_Y = np.diag([1.0, -1, 1, 1])
ONE, TWO = [(1, 0, 0)], [(1, 0, 0), (2, 0, 0)]
CUBE = 'def Cube "a" {}'
HIDDEN = 'token visibility = "invisible"\n'


@pytest.fixture
def read(tmp_path):
    return lambda body: dv.io.read(usda(tmp_path / "stage.usda", body))


def moved(*angles):
    return f"""double3 xformOp:translate = {angles[::-1]}
        float3 xformOp:rotateXYZ = {angles}
        uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:rotateXYZ"]
    """


def primvar(declaration, values):
    kind, name = declaration.split()
    return f'{kind}[] primvars:{name} = {values} (interpolation = "vertex")\n'


def columns(instances):
    return {name: column.tolist() for name, column in instances.attributes.items()}


def drawn(prim):
    """USD's own matrices for a prim's shapes and instances, in its space, with their names."""
    now = Usd.TimeCode.Default()
    if not prim.IsA(UsdGeom.PointInstancer):
        return [
            (name, matrix @ np.array(UsdGeom.Xformable(child).GetLocalTransformation()))
            for child in prim.GetChildren()
            for name, matrix in drawn(child)
        ] or [(prim.GetName(), np.eye(4))]
    schema = UsdGeom.PointInstancer(prim)
    prototypes = schema.GetPrototypesRel().GetTargets()
    matrices = np.array(schema.ComputeInstanceTransformsAtTime(now, now))
    return [
        (name, inner @ outer)
        for index, outer in zip(schema.GetProtoIndicesAttr().Get(), matrices, strict=True)
        for name, inner in drawn(prim.GetPrimAtPath(prototypes[index]))
    ]


@pytest.mark.parametrize("scale", [(2, 2, 2), (1, -2, 3)])
def test_nested_instancers_stand_where_usd_draws_them(read, tmp_path, scale):
    turns = "quatf[] orientationsf = [(0.5, 0.5, -0.5, 0.5), (0.6, 0, 0.8, 0)]\n"
    turns += f"float3[] scales = [{scale}, (3, 3, 3)]\n"
    leaves = f'def Cube "leaf" {{\n{moved(5, 6, 7)}}}\ndef Cube "bud" {{}}'
    twigs = instancer("twigs", TWO, ["leaf", "bud"], turns + moved(10, 20, 30) + leaves)
    tree = (
        f'def Xform "tree" {{\n{moved(1, 2, 3)} def Xform "top" {{\n{moved(40, 5, 6)}{twigs}}}\n}}'
    )
    grove = instancer("grove", TWO, ["tree"], turns + moved(7, 80, 9) + tree)
    more = moved(3, 2, 1) + grove + 'def Cube "rock" {}'
    wood = read(instancer("wood", [(0, 5, 0), *TWO], ["grove", "rock"], more))

    stage = Usd.Stage.Open(str(tmp_path / "stage.usda"))
    names, matrices = zip(*drawn(stage.GetPseudoRoot()), strict=True)
    expected = dv.Transforms.from_matrices(FLIP_Y @ matrices @ FLIP_Y)
    assert wood.mesh.tolist() == list(names)
    assert wood.id.tolist() == list(range(9))
    np.testing.assert_allclose(wood.location, expected.location, 0, 1e-3)
    np.testing.assert_allclose(wood.transforms.scale, expected.scale, 1e-5)
    if scale == (2, 2, 2):  # without shear, which leaves no one rotation
        assert rotation_error(wood.transforms.rotation, expected.rotation) < 1e-4


def test_inner_rows_inherit_the_attributes_that_they_lack(read):
    inner = primvar("int age", [1, 2, 3]) + primvar("string kind", '["x", "y", "z"]')
    inner = instancer("in", [*TWO, (3, 0, 0)], ["a"], f"{inner}int64[] invisibleIds = [1]\n{CUBE}")
    outer = primvar("int age", [80, 90]) + primvar("int plot", [7, 8])
    outer += f'over "kinds" {{\ndef "tree" {{\ndef Mesh "trunk" {{}}\n{inner}}}\n}}'
    trees = read(instancer("out", TWO, ["kinds/tree"], outer))
    assert trees.mesh.tolist() == ["tree", "a", "a"] * 2
    assert columns(trees) == {
        "age": [80, 1, 3, 90, 1, 3],
        "kind": ["", "x", "z"] * 2,
        "plot": [7, 7, 7, 8, 8, 8],
    }


def chain(length, positions):
    """Each instancer is the prototype of the one before."""
    links = (instancer(f"i{i}", positions, [f"/all/i{i + 1}"]) for i in range(length))
    rest = f'over "all" {{\n{"".join(links)}def Cube "i{length}" {{}}\n}}'
    return instancer("top", ONE, ["/all/i0"]) + rest


def test_nesting_is_counted_before_it_is_expanded(read):
    assert read(chain(127, ONE)).location.tolist() == [[128, 0, 0]]
    for body, message in [
        (chain(100, TWO), "set_size_limit"),
        (chain(128, ONE), "deeper than the limit of 128"),
        (instancer("a", ONE, ["/b"]) + instancer("b", ONE, ["/a"]), "/a is in a cycle"),
    ]:
        with pytest.raises(ValueError, match=message):
            read(body)


@pytest.mark.parametrize(
    "prototype",
    [
        f'def "p" {{\ndef Cube "b" {{\n{HIDDEN}}}\n}}',
        f'def "p" {{\ndef Xform "b" {{\ndef Cube "c" {{\n{HIDDEN}}}\n}}\n}}',
        'def "p" {\ndef Cube "b" (active = false) {}\n}',
        'def "p" (active = false) {\ndef Cube "b" {}\n}',
        f'def "p" {{\n{instancer("b", ONE, ["a"], HIDDEN + CUBE)}}}',
    ],
    ids=range(5),
)
def test_invisible_and_inactive_prototypes_are_left_out(read, prototype):
    rocks = read(
        instancer("rocks", TWO, ["p/b", "a"], f"int64[] ids = [7, 9]\n{CUBE}\n{prototype}")
    )
    assert (rocks.id.tolist(), rocks.mesh.tolist()) == ([9], ["a"])


def test_hiding_the_originals_hides_no_instance(read):
    originals = f'def Scope "all" {{\n{HIDDEN}{CUBE}\n}}\n'
    assert len(read(originals + instancer("rocks", TWO, ["/all/a"]))) == 2


def test_namesakes_are_one_mesh_only_if_they_hold_the_same(read):
    def tiles(*sizes):
        cubes = [
            f'def Cube "a" {{\n{moved(i, 0, 0)}double size = {n}\n}}' for i, n in enumerate(sizes)
        ]
        return read("".join(instancer(f"t{i}", ONE, ["a"], cube) for i, cube in enumerate(cubes)))

    assert tiles(1, 1).mesh.tolist() == ["a", "a"]
    assert tiles(1, 2, 1).mesh.tolist() == ["/t0/a", "/t1/a", "/t0/a"]


def test_zero_quaternions_and_scales_are_what_usd_makes_of_them(read, tmp_path):
    body = "quatf[] orientationsf = [(0, 0, 0, 0), (0.6, 0, 0.8, 0)]\n"
    body += "float3[] scales = [(1, 2, 3), (1, 0, 2)]\n"
    rocks = read(instancer("rocks", TWO, ["a"], body + moved(10, 20, 30) + CUBE))
    stage = Usd.Stage.Open(str(tmp_path / "stage.usda"))
    matrices = [matrix for _, matrix in drawn(stage.GetPseudoRoot())]
    np.testing.assert_allclose(rocks.transforms.matrices(), FLIP_Y @ matrices @ FLIP_Y, 0, 1e-6)


@pytest.mark.parametrize(
    "unfit",
    [
        primvar("uint64 odd", [1, 2**63]),
        primvar("float odd", [1, 2, 3]),
        primvar("float odd", [1]) + "int[] primvars:odd:indices = [0, 5]\n",
        primvar("pathExpression odd", '["/a", "/b"]'),
        "custom float[] odd = [1, 2]\n",
    ],
    ids=range(5),
)
def test_an_attribute_that_cannot_be_held_is_skipped(read, unfit):
    with pytest.warns(UserWarning, match="odd") as told:
        rocks = read(instancer("rocks", TWO, ["a"], unfit + primvar("int age", [4, 5]) + CUBE))
    assert "stage.usda: skipped" in str(told[-1].message)
    assert columns(rocks) == {"age": [4, 5]}


@pytest.mark.parametrize("other", [("string odd", '["a"]'), ("int64 odd", [2**60 + 1])])
def test_an_attribute_of_clashing_types_is_skipped(read, other):
    first = instancer("b", ONE, ["a"], primvar("float odd", [0.5]) + CUBE)
    with pytest.warns(UserWarning, match="skipped odd, which mixes"):
        assert columns(read(first + instancer("c", ONE, ["a"], primvar(*other) + CUBE))) == {}


ROCKS = instancer("rocks", TWO, ["a"], CUBE)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ('def "b" (references = @./trees.usda@) {}', r"trees\.usda cannot be opened"),
        ('def "b" (payload = @sub/trees.usdc@) {}', r"trees\.usdc cannot be opened"),
        ('def "b" (references = </nowhere>) {}', "/nowhere"),
        ('def Mesh "ground" {}', "left out /ground"),
        (
            f'class "c" {{\n{CUBE}\n}}\ndef "b" (instanceable = true\nreferences = </c>) {{}}',
            "/b/a",
        ),
        (instancer("b", [], ["a"], CUBE) + instancer("c", ONE, ["/lost"]), "no prototype at /lost"),
    ],
    ids=range(6),
)
def test_what_is_missing_or_left_out_is_named_once(read, capfd, more, message):
    with pytest.warns(UserWarning, match=f"stage.usda: .*{message}") as told:
        read(ROCKS + more)
    assert len(told) == 1
    assert capfd.readouterr() == ("", "")


def test_a_reference_in_a_format_that_usd_lacks_is_only_named(read, tmp_path):
    (tmp_path / "bark.fbx").write_text("bark")
    with pytest.warns(UserWarning, match=r"bark\.fbx cannot be opened"):
        assert len(read(ROCKS + 'def "b" (references = @bark.fbx@) {}')) == 2


def test_an_empty_result_says_why(read, tmp_path):
    with pytest.warns(UserWarning, match="every instance is invisible"):
        assert not read(instancer("rocks", TWO, ["a"], HIDDEN + CUBE))
    with pytest.raises(ValueError, match=r"no PointInstancer.*trees\.usda cannot be opened"):
        read('def "b" (references = @trees.usda@) {}')
    (tmp_path / "top.usda").write_text("#usda 1.0\n(subLayers = [@trees.usda@])\n" + ROCKS)
    with pytest.raises(ValueError, match=r"sublayer trees\.usda cannot be opened"):
        dv.io.read(tmp_path / "top.usda")


def test_a_referenced_file_that_changed_is_read_afresh(read, tmp_path):
    body = 'def "b" (references = @scene.usdc@) {}\n'
    for count in 3, 2, 1:
        written(tmp_path, "usdc", LOPSIDED[:count])
        assert len(read(body)) == count
        with pytest.raises(ValueError, match="cycle"):
            read(body + instancer("c", ONE, ["/c"]))


@pytest.mark.parametrize("form", ["usda", "usdc"])
def test_a_package_reads_as_the_layers_in_it(tmp_path, form):
    inner = written(tmp_path, form, LOPSIDED)
    root = usda(tmp_path / "root.usda", f'def "a" (references = @./{inner.name}@) {{}}')
    assert UsdUtils.CreateNewUsdzPackage(str(root), str(tmp_path / "a.usdz"))
    expected = dv.io.read(inner)
    inner.unlink()
    assert dv.io.read(tmp_path / "a.usdz") == expected


def test_a_package_that_is_compressed_or_changed_is_refused(tmp_path):
    path, root = tmp_path / "a.usdz", usda(tmp_path / "root.usda", ROCKS)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as package:
        package.write(root, root.name)
    with pytest.raises(ValueError, match="must not be compressed"):
        dv.io.read(path)
    with zipfile.ZipFile(path, "w") as package:
        package.write(root, root.name)
    assert len(dv.io.read(path)) == 2
    path.write_bytes(path.read_bytes().replace(b"(2, 0, 0)", b"(3, 0, 0)"))
    with pytest.raises(ValueError, match="damaged"):
        dv.io.read(path)


NAMES = ["~old", "a [1]", "@ 100% #1", "Föhre 森", "$HOME `a`"]
NAMES += ['a\\b"<c>?:\n', os.fsdecode(b"\xff")] if sys.platform == "linux" else []


@pytest.mark.parametrize("name", NAMES, ids=range(len(NAMES)))
@pytest.mark.parametrize("suffix", [".usda", ".USDC", ".glb"])
def test_files_and_folders_have_any_name(tmp_path, name, suffix):
    path = tmp_path / name / (name + suffix)
    path.parent.mkdir()
    dv.io.write(path, TWO)
    assert dv.io.read(path) == dv.Instances(TWO)
    assert os.listdir(path.parent) == [path.name]


def test_a_lamp_with_a_hidden_collider_is_still_placed(tmp_path):
    lamp = 'def Xform "a" {\ndef SphereLight "l" {}\ndef Cube "c" {\ntoken visibility = "invisible"'
    path = usda(tmp_path / "a.usda", instancer("lamps", [(1, 0, 0)], ["a"], lamp + "\n}\n}"))
    assert dv.io.read(path).location.tolist() == [[1, 0, 0]]


def test_stand_ins_of_one_name_for_different_assets_stay_distinct(tmp_path):
    stand_in = 'def Xform "a" (assetInfo = {{ string name = "{}" }}) {{}}'
    tiles = {"p": "oak", "q": "fir", "r": "oak"}
    body = "".join(instancer(n, [(1, 0, 0)], ["a"], stand_in.format(a)) for n, a in tiles.items())
    assert dv.io.read(usda(tmp_path / "a.usda", body)).mesh.tolist() == ["/p/a", "/q/a", "/p/a"]
