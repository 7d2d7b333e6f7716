"""Tables with other names than ours. A warning that a test does not expect fails it."""

import json

import numpy as np
import pytest

import directive as dv

from ..support.layouts import read

PLACES = [[1.5, -2, 3], [4, 5, 6.25]]
ROWS = "1.5,-2,3\n4,5,6.25\n"
TRIPLES = [
    *("p{}", "P.{}", "@P.{}", "P[{}]", "{}_pos", "{}coord", "t{}", "v{}", "{}0", "World {} (cm)"),
    *("box_{}_max", "m_LocalPosition.{}", "carrots_{}", "north{}", "scaled_{}", "Точка {}"),
]


def triple(pattern, axes="xyz"):
    return ",".join(pattern.format(axis) for axis in axes)


@pytest.mark.parametrize("axes", ["xyz", "XYZ"])
@pytest.mark.parametrize("pattern", TRIPLES)
def test_a_lone_triple_is_the_location(tmp_path, pattern, axes):
    assert read(tmp_path, f"{triple(pattern, axes)}\n{ROWS}") == dv.Instances(PLACES)
    rows = [dict(zip(triple(pattern, axes).split(","), row, strict=True)) for row in PLACES]
    assert read(tmp_path, json.dumps(rows), "json") == dv.Instances(PLACES)


@pytest.mark.parametrize("delimiter", [",", ";", "\t", " ", "  \t"])
@pytest.mark.parametrize("pattern", ["{}", "p{}"])
@pytest.mark.parametrize("mark", ["", "#", "# ", "//", "// ", "% ", "## "])
def test_a_header_may_be_a_comment(tmp_path, mark, pattern, delimiter):
    text = f"{mark}{triple(pattern)}\n{ROWS}".replace(",", delimiter)
    assert read(tmp_path, text) == dv.Instances(PLACES)


def test_a_triple_makes_a_plain_table_with_all_its_habits(tmp_path):
    text = "Trees, north\n\n# id;label;pz;yaw;py;px;location\n7;'=a;3;90;-2;1,5;Wood\n"
    placed = dv.Transforms([(1.5, -2, 3)], (0, 90, 0))
    expected = dv.Instances(placed, id=[7], attributes={"label": "=a", "location": "Wood"})
    assert read(tmp_path, text) == expected


@pytest.mark.filterwarnings("ignore:.*may be a rotation")
@pytest.mark.parametrize(
    "other",
    [
        *("r{}", "Rot{}", "rot_{}", "worldrotation{}", "Euler.{}", "{}_angle", "orient.{}"),
        *("WORLDROT{}", "Velocity_{}"),
        *("s{}", "LocalScale{}", "size_{}", "n{}", "N.{}", "{}n", "normal_{}", "vertexnormal{}"),
    ],
)
def test_a_rotation_a_scale_or_a_normal_is_not_the_location(tmp_path, other):
    found = read(tmp_path, f"{triple(other)},{triple('p{}')}\n7,8,9,1,2,3\n")
    assert found.location.tolist() == [[1, 2, 3]]
    with pytest.raises(ValueError, match=r"table\.csv: line 1: .* columns="):
        read(tmp_path, f"{triple(other)}\n{ROWS}")


def test_four_that_differ_so_are_a_quaternion(tmp_path):
    with pytest.warns(UserWarning, match="'ox', 'oy', 'oz' may be a rotation"):
        found = read(tmp_path, "ox,oy,oz,ow,Px,Py,Pz,Pw\n0,0,0,1,1,2,3,1\n")
    assert found.location.tolist() == [[1, 2, 3]]


def test_plain_names_come_before_any_guess(tmp_path):
    found = read(tmp_path, "px,py,pz\n2024,5\nvx,vy,vz,x,y\n7,8,9,1,2\n")
    assert found == dv.Instances((1, 2, 0), attributes={"vx": 7, "vy": 8, "vz": 9})


VECTORS = [
    *("(X=1.5,Y=-2,Z=3)", "(z=3, y=-2, x=1.5)", "X=1.500 Y=-2.000 Z=3.000", "[1.5, -2.0, 3]"),
    *("(1.5, -2, 3)", "{1.5,-2,3}", "[ 1.5 -2.   3. ]", "1.5 -2 3", "1.5,-2,3", "[1.5; -2; 3]"),
    *("<Vector (1.5000, -2.0000, 3.0000)>", "Vector3(1.5, -2, 3)", "Vector((1.5, -2.0, 3e0))"),
    "{'z': 3, 'x': 1.5, 'y': -2}",
    "[np.float64(1.5), np.float64(-2.0), np.float64(3.0)]",
]


@pytest.mark.parametrize("header", ["Location", "SpawnPoint", "P"])
@pytest.mark.parametrize("cell", VECTORS)
def test_a_lone_vector_column_is_the_location(tmp_path, header, cell):
    found = read(tmp_path, f'Object,Normal,{header}\na,"[0, 0, 1]","{cell}"\n')
    assert found == dv.Instances(PLACES[0], attributes={"Object": "a", "Normal": "[0, 0, 1]"})


@pytest.mark.parametrize("cell", [[1.5, -2, 3], {"x": 1.5, "y": -2, "z": 3}, "1.5 -2 3"])
def test_a_lone_vector_in_json(tmp_path, cell):
    rows = [{"color": [9, 9, 9], "at": cell, "scale": [1, 2, 3]}]
    placed = dv.Transforms(PLACES[0], scale=(1, 2, 3))
    expected = dv.Instances(placed, attributes={"color": "[9, 9, 9]"})
    assert read(tmp_path, json.dumps(rows), "json") == expected


def test_a_datatable_keeps_its_row_names_whatever_its_location_is_called(tmp_path):
    found = read(tmp_path, '---,Spot\nRow_4,"(X=1,Y=2,Z=3)"\nRow_2,"(Y=5)"\n')
    assert found == dv.Instances([(1, 2, 3), (0, 5, 0)], id=[4, 2])


REFUSED = [
    ("ax,ay,az,bx,by,bz\n", r"'ax', 'bx' may each be the location; .*columns=\{'x': 'ax'"),
    ('a,b\n"[1,2,3]","(X=1,Y=2,Z=3)"\n', r"'a', 'b' may each .*columns=\{'location': 'a'"),
    ('px,py,pz,to\n1,2,3,"[1,2,3]"\n', "'px', 'to' may each"),
    ("east,north,up\n1,2,3\n", "'east,north,up' has no x and y.* columns="),
    ("px,py\n1,2\n", "'px,py' has no x and y"),
    ("px_m,py_m,pz_m\n1,2,3\n", "'px_m' must be in cm.* columns="),
    ("P.x (ft),P.y (ft),P.z (ft)\n1,2,3\n", "must be in cm"),
    ("x_metres,y_metres,z_metres\n1,2,3\n", "must be in cm"),
    ("a,date\nb,2020 01 02\n", "is no header"),
    ('a,price\nb,"1,200,300"\n', "is no header"),
    ('oak,"[1,2,3]"\nfir,"[4,5,6]"\n', "is no header"),
    ('name,P\noak,none\nfir,"[4,5,6]"\n', "line 1: 'name,P' is no header"),
    ('a,P\nb,"[1,2,3]"\nc,"[1,2,3,4]"\n', r"line 3, column 'P': '\[1,2,3,4\]' is not a struct"),
    ('a,Location\nb,"(1,5, 2,5, 3,5)"\n', "is no header"),
]


@pytest.mark.parametrize(("content", "message"), REFUSED, ids=range(len(REFUSED)))
def test_what_is_not_clear_is_refused(tmp_path, content, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, content)


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("x,y,z\n1;2;3\n", "commas and semicolons"),
        ("x,y,z\n1,5;2;3,5\n", "commas and semicolons"),
        ("px,py,pz\n1,5;2;3,5\n", "commas and semicolons"),
        ('mesh,x,y\n"oak";1;2\n', "commas and semicolons"),
        ("east,north,up\n1;2;3\n", "commas and semicolons"),
        ('Name,Location\nA;"(X=1,Y=2,Z=3)"\n', "commas and semicolons"),
        ("x;y;z\n\n1.5,2,3\n", "semicolons and commas"),
        ("x,y\n1\t2\n", "commas and tabs"),
        ("# x, y, z\n1 2 3\n", "commas and spaces"),
        ("x y z\n1,2,3\n", "spaces and commas"),
    ],
)
def test_a_header_with_another_delimiter_is_named_and_positions_get_past_it(
    tmp_path, content, names
):
    with pytest.raises(ValueError, match=f"line 1: .* different delimiters, {names}.* columns="):
        read(tmp_path, content)
    if "Location" in content:
        columns = {"location": 1}
    else:
        columns = {"x": 1, "y": 2} if "mesh" in content else {"x": 0, "y": 1}
        columns["z"] = None
    assert read(tmp_path, content, columns=columns).location[0, 1] == 2


@pytest.mark.parametrize(
    "columns",
    [
        {"x": "east", "y": "north", "z": "up", "mesh": "kind"},
        {"x": "EAST ", "y": 3, "z": "Up", "mesh": 0},
        {"x": 2, "y": np.int64(3), "z": 1, "mesh": "kind"},
    ],
)
@pytest.mark.parametrize("form", ["plain", "json"])
def test_columns_by_header_or_position(tmp_path, form, columns):
    row = {"kind": "oak", "up": 3, "east": 1.5, "north": -2, "x": 9, "yaw": 90}
    text = f"A survey\n{','.join(row)}\n{','.join(map(str, row.values()))}\n"
    found = read(tmp_path, json.dumps([row]) if form == "json" else text, form, columns=columns)
    placed = dv.Transforms(PLACES[0], (0, 90, 0))
    assert found == dv.Instances(placed, mesh="oak", attributes={"x": 9})


@pytest.mark.parametrize(
    ("content", "columns", "location", "attributes"),
    [
        ("x,y,z\n1,2,3\n", {"y": "z", "z": "y"}, (1, 3, 2), {}),
        ("east,y\n1,2\n", {"x": "east"}, (1, 2, 0), {}),
        ("x,y,z\n1,2,3\n", {"z": None}, (1, 2, 0), {"z": 3}),
        ("x,y,id\n1,2,a\n", {"id": None}, (1, 2, 0), {"id": "a"}),
        ("x (m),y (m)\n1,2\n", {"x": "x (m)", "y": "y (m)"}, (1, 2, 0), {}),
        ("px,py,pz,top\n1,2,3,4\n", {"z": "top"}, (1, 2, 4), {"pz": 3}),
        ("# e n u\n1 2 3\n", {"x": "n", "y": "e", "z": "u"}, (2, 1, 3), {}),
        ("a,b\n1 2 3,4 5 6\n", {"location": "b"}, (4, 5, 6), {"a": "1 2 3"}),
        ("x,y,at\n1,2,4 5 6\n", {"location": 2}, (4, 5, 6), {"x": 1, "y": 2}),
        ("Location,e,n\n(X=7),1,2\n", {"x": "e", "y": "n"}, (1, 2, 0), {"Location": "(X=7)"}),
        ("oak 3 2 1\n", {"x": 3, "y": 2, "z": 1}, (1, 2, 3), {"column_1": "oak"}),
    ],
)
def test_columns_overrule_headers(tmp_path, content, columns, location, attributes):
    assert read(tmp_path, content, columns=columns) == dv.Instances(location, attributes=attributes)


def test_an_id_by_columns_comes_before_row_names(tmp_path):
    found = read(tmp_path, "Name,Key,Location\nA,7,(X=1)\n", columns={"id": "Key"})
    assert found == dv.Instances((1, 0, 0), id=[7], attributes={"Name": "A"})


@pytest.mark.parametrize(
    ("columns", "error", "message"),
    [
        (["a", "b"], TypeError, "columns must be a mapping"),
        ({"east": "x"}, ValueError, "columns takes the names id, mesh, x, .* got 'east'"),
        ({"x": 1.0}, TypeError, r"columns\['x'\] must be a header or a position"),
        ({"x": True}, TypeError, "must be a header or a position"),
        ({"x": -1}, ValueError, "must be a position from 0, got -1"),
        ({"z": 4}, ValueError, "line 1: columns= has 4 for z, but the last position is 3"),
        ({"z": "up"}, ValueError, "'up' for z, but the headers are 'x', 'y', 'a', 'a'"),
        ({"z": "a"}, ValueError, "at the positions 2, 3; give one"),
        ({"z": 2, "yaw": 2}, ValueError, "gives 2 two names"),
        ({"x": 7, "y": 8}, ValueError, "line 1: 'x,y,a,a' does not fit columns="),
    ],
)
def test_bad_columns_are_named(tmp_path, columns, error, message):
    with pytest.raises(error, match=message):
        read(tmp_path, "x,y,a,a\n1,2,3,4\n", columns=columns)


def test_other_formats_take_no_columns(tmp_path):
    with pytest.raises(ValueError, match=r"a\.npz: columns is for tables"):
        dv.io.read(tmp_path / "a.npz", columns={"x": 0})


@pytest.mark.parametrize(
    ("headers", "cells", "columns"),
    [
        ("SpawnRotation", '"(Pitch=0,Yaw=90,Roll=0)"', {"rotation": "SpawnRotation"}),
        ("Look", '"(X=0,Y=0,Z=0.7071068,W=0.7071068)"', {"rotation": "Look"}),
        ("Rotation", '"[0, 90, 0]"', {"rotation": "Rotation"}),
        ("orient", '"(0, 0, 0.7071068, 0.7071068)"', {"rotation": "orient"}),
        ("Rotation (deg)", "90", {"yaw": "Rotation (deg)"}),
        ("heading", "90", {"yaw": "heading"}),
        ("yawdeg", "90", {"yaw": "yawdeg"}),
        ("q0,q1,q2,q3", "0.7071068,0,0,0.7071068", {"qw": 2, "qx": 3, "qy": 4, "qz": 5}),
        ("ry", "90", {"yaw": "ry"}),
        ("RotX,RotY,RotZ", "0,0,90", {"roll": "RotX", "pitch": "RotY", "yaw": "RotZ"}),
        ("xr,yr,zr,euler_z", "0,0,0,90", {"yaw": "euler_z"}),
    ],
)
def test_a_rotation_that_was_not_used_is_told_of(tmp_path, headers, cells, columns):
    text = f"x,y,{headers}\n1,2,{cells}\n"
    with pytest.warns(UserWarning, match=r"table\.csv: .* may be a rotation.* columns=") as told:
        found = read(tmp_path, text)
    assert list(found.attributes) == headers.split(",")
    assert [each.filename for each in told] == [read.__code__.co_filename]
    assert read(tmp_path, text, columns={"rotation": None}) == found
    turned = read(tmp_path, text, columns=columns).transforms.rotators()
    np.testing.assert_allclose(turned, [(0, 90, 0)], atol=1e-9)


@pytest.mark.parametrize("header", ["elev", "Elevation (m)", "ALT", "groundHeight", "pz", "z_pos"])
@pytest.mark.parametrize("form", ["plain", "json"])
def test_a_height_that_was_not_used_is_told_of(tmp_path, form, header):
    text = json.dumps([{"x": 1, "y": 2, header: 3}]) if form == "json" else f"x;y;{header}\n1;2;3"
    with pytest.warns(UserWarning, match=r"may be a height.* columns=\{'z': "):
        found = read(tmp_path, text, form)
    assert found == dv.Instances((1, 2, 0), attributes={header: 3})
    assert read(tmp_path, text, form, columns={"z": None}) == found
    assert read(tmp_path, text, form, columns={"z": header}) == dv.Instances((1, 2, 3))


@pytest.mark.parametrize(
    "text",
    [
        "x,y,carrots,triangles,rotten,size,zone,health\n1,2,3,4,5,6,7,8\n",
        "x,y,heading,alt\n1,2,Chapter one,A tree\n",
        "x,y,nx,ny,nz\n1,2,0,0,1\n",
        "x,y,z,height,pitch,yaw,roll,angle\n1,2,3,4,5,6,7,8\n",
        "x,y,height__float,angle__int\n1,2,3,4\n",
    ],
)
def test_other_attributes_pass_without_a_word(tmp_path, text):
    assert read(tmp_path, text).location[0, :2].tolist() == [1, 2]
