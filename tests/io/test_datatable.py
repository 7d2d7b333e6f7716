"""DataTables: the editor's rules in what we write, and reading what it would export."""

import csv
import json

import numpy as np
import pytest

import directive as dv

from ..support.layouts import TEXTS, awkward, read, written

POST = dv.Instances(
    dv.Transforms([(1e-7, -2, 1e17)], (0, 0, 0.6, 0.8), (1, 2, 3)),
    id=2**63 - 1,
    mesh="/Game/Post.Post",
    attributes={"Code": "007", "Lit": True},
)
REFERENCE = "/Script/Engine.StaticMesh'/Game/Föhre.Föhre'"
PAIR = dv.Transforms([(1, 2, 3), (0, 5, 0)], [(0, 180, 0), (0, 0, 0)], [(2, 2, 2), (1, 1, 4)])
FIRST = (
    "(Rotation=(X=0.000000,Y=0.000000,Z=1.000000,W=0.000000),"
    "Translation=(X=1.000000,Y=2.000000,Z=3.000000),Scale3D=(X=2.000000,Y=2.000000,Z=2.000000))"
)
SECOND = "(Scale3D=(Z=4), translation=(Y=5))"


def test_csv_is_ascii_without_exponents(tmp_path):
    assert written(tmp_path, "datatable", POST).read_bytes() == (
        b'Name,Transform,Mesh,"Code__text","Lit"\n'
        b'Row_9223372036854775807,"(Rotation=(X=0.0,Y=0.0,Z=0.6,W=0.8),'
        b'Translation=(X=0.0000001,Y=-2.0,Z=100000000000000000.0),Scale3D=(X=1.0,Y=2.0,Z=3.0))",'
        b'"/Game/Post.Post","007",True\n'
    )


def test_other_text_makes_utf_16_and_headers_differ_beyond_case(tmp_path):
    path = written(tmp_path, "datatable", awkward())
    assert path.read_bytes().startswith(b"\xff\xfeN\0")
    with path.open(encoding="utf-16", newline="") as file:
        header = next(csv.reader(file))
    assert len({name.lower() for name in header}) == 3 + len(awkward().attributes)


def test_json_as_another_reader_sees_it(tmp_path):
    assert json.loads(written(tmp_path, "json", POST).read_text("ascii")) == [
        {
            "Name": "Row_9223372036854775807",
            "Transform": {
                "Rotation": {"X": 0, "Y": 0, "Z": 0.6, "W": 0.8},
                "Translation": {"X": 1e-7, "Y": -2, "Z": 1e17},
                "Scale3D": {"X": 1, "Y": 2, "Z": 3},
            },
            "Mesh": "/Game/Post.Post",
            "Code": "007",
            "Lit": True,
        }
    ]


def test_json_is_strict_and_survives_readers_that_have_only_doubles(tmp_path):
    text = written(tmp_path, "json", awkward()).read_text("ascii")
    rows = json.loads(text, parse_int=float, parse_constant=pytest.fail)
    assert [row["Mesh"] for row in rows] == TEXTS
    assert int(rows[0]["large__int"]) == 2**63 - 1


def test_no_rows(tmp_path):
    with pytest.warns(UserWarning, match=r"table\.json: Unreal refuses .* no rows; write a \.csv"):
        path = written(tmp_path, "json", POST[:0])
    assert dv.io.read(path) == dv.Instances(())


def test_the_editors_csv(tmp_path):
    text = (
        "---,Transform,StaticMesh,Tint,Id\n"
        f'NewRow,"{FIRST}","{REFERENCE}","(R=1,G=0)","4"\n'
        f'Row_1,"{SECOND}","None"," x","4"\n'
    )
    attributes = {"row_name": ["NewRow", ""], "Tint": ["(R=1,G=0)", " x"], "Id": 4}
    expected = dv.Instances(PAIR, mesh=[REFERENCE, "None"], attributes=attributes)
    assert read(tmp_path, text.encode("utf-16")).replace(id=None) == expected


@pytest.mark.parametrize("corner", ["---", "Name", "", "Anything"])
def test_separate_structs(tmp_path, corner):
    text = (
        f"{corner},Scale,Rotation,Location\n"
        'Row_8,"(X=2,Y=2,Z=2)","(Pitch=0.000000,Yaw=180.000000,Roll=0.000000)","(Z=3,Y=2,X=1)"\n'
        'Row_3,"(Z=4)","()","(Y=5)"\n'
    )
    assert read(tmp_path, text) == dv.Instances(PAIR, id=[8, 3])


def test_six_decimals_give_a_unit_quaternion(tmp_path):
    found = read(tmp_path, '---,Transform\n1,"(Rotation=(Z=0.707107,W=0.707107))"')
    assert np.allclose(found.transforms.rotation, [0, 0, 0.5**0.5, 0.5**0.5], rtol=0, atol=1e-15)


def test_the_editors_json(tmp_path):
    rows = [
        {"Name": "Gate", "Transform": FIRST, "Tags": ["a", {"b": 1}], "Size": 1, "Lit": True},
        {"size": 2.5, "transform": {"Scale3D": {"Z": 4}, "Translation": "(Y=5)"}, "Name": "Tür"},
    ]
    attributes = {
        "row_name": ["Gate", "Tür"],
        "Tags": ['["a", {"b": 1}]', ""],
        "Size": [1, 2.5],
        "Lit": [True, False],
    }
    content = json.dumps(rows, indent="\t", ensure_ascii=False).encode("utf-16")
    expected = dv.Instances(PAIR, attributes=attributes)
    assert read(tmp_path, content, "json").replace(id=None) == expected


def test_a_field_that_only_some_blocks_have(tmp_path):
    rows = [{"Location": {"X": 1}} | ({"Age": 5} if row == 300 else {}) for row in range(600)]
    ages = read(tmp_path, json.dumps(rows), "json").attributes["Age"]
    assert ages.tolist() == [0] * 300 + [5] + [0] * 299


ROW = '{"Name":"Row_1","Location":{"X":1}}'
BROKEN = [
    ("", "line 1: a DataTable is an array"),
    (ROW, "line 1: a DataTable is an array"),
    (f"[\n{ROW},\n7]", "line 3: expected a row"),
    (f"[{ROW},]", "expected a row"),
    ("[,]", "expected a row"),
    (f"[\n{ROW}", "line 2: expected ',' or ']' after a row, at the end"),
    (f"[{ROW}]]", "more after the array"),
    (f"[{ROW},\n{ROW}]", "line 2: the id 1 is also that of line 1"),
    ('[{"Name":"A"}]', "needs Transform or Location"),
    (f'[{ROW},\n{{"Name":"B"}}]', "line 2: .*needs Transform or Location"),
    (f'[{ROW},\n{{"Location":{{}}}}]', "line 2: the row has no Name"),
    ("[" + '{"Location":{}},\n' * 256 + f"{ROW}]", "line 1: the row has no Name"),
    ('[{"Location":{"X":1,"x":2}}]', "column 'Location': the field 'x' is given twice"),
    ('[{"Location":{"X":NaN}}]', "nan is not a finite number"),
    ('[{"Location":{"X":true}}]', "'True' is not a number"),
    ('[{"Location":[1,2,3,4]}]', r"\[1, 2, 3, 4\] is not a struct"),
    ('[[1,2],{"x":1,"y":2}]', "expected a row, as a list"),
    ('[{"Location":{"Q":1}}]', "a location has no number called 'q'"),
    ('[{"Transform":"(Rotation=(X=0,Y=0,Z=90))"}]', "call angles Pitch, Yaw and Roll"),
    ('[{"Location":{},"A":' + "[" * 17 + "]" * 17 + "}]", "limit of 16 levels"),
    ('[{"Location":' + "[" * 500 + "]" * 500 + "}]", "is not a struct"),
    ('[{"Location":{"X":' + '{"X":' * 200_000, "limit of 16 levels"),
    (json.dumps([dict.fromkeys(range(4097), 0)]), "limit of 4,096 fields"),
]


@pytest.mark.parametrize(("content", "message"), BROKEN, ids=range(len(BROKEN)))
def test_broken_json_names_the_line_and_the_cause(tmp_path, content, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, content, "json")


def test_an_integer_among_floats_is_not_rounded(tmp_path):
    for number, expected in (2**53, [2**53, 0.5]), (2**53 + 1, [str(2**53 + 1), "0.5"]):
        rows = [{"x": 1, "y": 2, "a": cell} for cell in (number, 0.5)]
        assert read(tmp_path, json.dumps(rows), "json").attributes["a"].tolist() == expected


def test_an_id_in_json_may_be_a_number(tmp_path):
    rows = '[{"x": 1, "y": 2, "id": 9223372036854775807}, {"x": 1, "y": 2, "id": "id_7"}]'
    assert read(tmp_path, rows, "json").id.tolist() == [2**63 - 1, 7]
    for wrong in "-1", "1.5", "null", "[5]":
        with pytest.raises(ValueError, match=r"line 1, column 'id': .* is not an integer"):
            read(tmp_path, f'[{{"x": 1, "y": 2, "id": {wrong}}}]', "json")


def test_a_broken_struct_among_good_ones(tmp_path):
    with pytest.raises(ValueError, match=r"line 3, column 'Location': '1\.2\.3' is not a number"):
        read(tmp_path, '---,Location\nA,"(X=1)"\nB,"(X=1.2.3)"')


MOVED = "(Translation=(X=1,Y=2,Z=3))"


def test_the_editors_strings_stay_text(tmp_path):
    rows = [f'Row_{i},"{MOVED}","{cell}","0.500000"' for i, cell in enumerate(["1,234", "3,4"])]
    found = read(tmp_path, "\n".join(["---,Transform,Cell,Weight", *rows]))
    assert found.attributes["Cell"].tolist() == ["1,234", "3,4"]
    assert found.attributes["Weight"].tolist() == [0.5, 0.5]


def weights(tmp_path, cells, header="Weight"):
    rows = [f'Row_{i},"{MOVED}","{cell}"' for i, cell in enumerate(cells)]
    found = read(tmp_path, "\n".join([f"---,Transform,{header}", *rows]))
    return found.attributes["Weight"].tolist()


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.5", "1,200.25"], [1.5, 1200.25]),
        (["-1,200.25"], [-1200.25]),
        (["0.5", "1,200", "2,000,000"], [0.5, 1200, 2_000_000]),
        (["800", "1,20"], ["800", "1,20"]),
        (["1.5", "0.5,0.25"], ["1.5", "0.5,0.25"]),
    ],
)
def test_thousands_that_a_spreadsheet_added(tmp_path, cells, expected):
    assert weights(tmp_path, cells) == expected


def test_cells_that_may_be_thousands_or_lists_ask_for_a_type(tmp_path):
    cells = ["1,200", "340"]
    with pytest.warns(UserWarning, match="'Weight' was kept as text.* 'Weight__float'"):
        assert weights(tmp_path, cells) == cells
    assert weights(tmp_path, cells, "Weight__float") == [1200, 340]
    assert weights(tmp_path, cells, "Weight__text") == cells


@pytest.mark.parametrize("form", ["datatable", "json"])
def test_rows_with_names_of_their_own_keep_them_and_disturb_no_id(tmp_path, form):
    rows = [f'{name},"{MOVED}"' for name in ("Row_7", "NewRow", "Tür")]
    found = read(tmp_path, "\n".join(["---,Transform", *rows]))
    assert found.id[0] == 7
    assert found.attributes["row_name"].tolist() == ["", "NewRow", "Tür"]
    path = written(tmp_path, form, found[::2])
    assert dv.io.read(path) == found[::2]
    assert "row_name" not in path.read_text("ascii" if form == "json" else "utf-16")


@pytest.mark.parametrize(
    ("content", "form", "attributes"),
    [
        (f'---,SpawnPoint\nRow_0,"{MOVED}"', "datatable", {}),
        (f'---,Transform,X,Scale\nRow_0,"{MOVED}",5,0.5', "datatable", {"X": 5, "Scale": 0.5}),
        ('Age,Location\n5,"(X=1,Y=2,Z=3)"', "datatable", {"Age": 5}),
        ('[{"Name":"Row_0","T":{"Translation":{"X":1,"Y":2,"Z":3}}}]', "json", {}),
    ],
)
def test_members_may_have_any_names(tmp_path, content, form, attributes):
    assert read(tmp_path, content, form) == dv.Instances((1, 2, 3), attributes=attributes)


@pytest.mark.parametrize("text", ['---,Transform\n# a,"{}",\n', 'y,x,Transform\n#1,2,"{}"\n'])
def test_a_row_that_starts_like_a_comment_is_kept(tmp_path, text):
    assert read(tmp_path, text.format(MOVED)).location.tolist() == [[1, 2, 3]]
