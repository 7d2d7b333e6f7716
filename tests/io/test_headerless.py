"""Tables of numbers without a header. A warning that a test does not expect fails it."""

import json

import numpy as np
import pytest

import directive as dv

from ..support.helpers import cloud
from ..support.layouts import read

PLACES = dv.Instances([(1.5, -2, 3), (4, 5, 6000.25)])
CLEAN = "1.5 -2 3\n4 5 6000.25\n"
VARIANTS = {
    "spaces": CLEAN,
    **{f"split by {each!r}": CLEAN.replace(" ", each) for each in (",", ", ", ";", "\t", "|")},
    **{f"commas in {each!r}": CLEAN.replace(" ", each).replace(".", ",") for each in " ;\t"},
    "aligned": "   1.5  -2 \t 3  \r\n\t4\t\t5  6000.25",
    "a last delimiter": CLEAN.replace(" ", ",").replace("\n", ",\n"),
    "comments": '# made by a 12" scanner\n\n1.5 -2 3\n//4 4 4\n4 5 6000.25\n% end\n',
    "a label": f"# Columns: x y z\n{CLEAN}",
    "CloudCompare": f"//X Y Z\n2\n{CLEAN}",
    "CloudCompare with commas": f"//X Y Z\n2\n{CLEAN}".replace(" ", ","),
    "R": '"x" "y" "z"\n"1" 1.5 -2 3\n"2" 4 5 6000.25\n',
    "a count": f"2\n{CLEAN}",
    "utf-16": CLEAN.encode("utf-16"),
    "pandas": ",0,1,2\n0,1.5,-2,3\n1,4,5,6000.25\n",
}


@pytest.mark.parametrize("name", VARIANTS)
def test_variants_give_the_same_places(tmp_path, name):
    found = read(tmp_path, VARIANTS[name])
    assert found.transforms == PLACES.transforms
    assert list(found.attributes) == (["column_1"] if name in ("pandas", "R") else [])


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".txt", ".XYZ"])
@pytest.mark.parametrize("options", [{}, {"delimiter": ","}, {"header": "x y z", "footer": "end"}])
def test_what_numpy_saves(tmp_path, suffix, options):
    points = cloud(9000, 3)  # more than one block
    np.savetxt(tmp_path / f"a{suffix}", points, **options)
    assert dv.io.read(tmp_path / f"a{suffix}") == dv.Instances(points)


def test_two_columns_lie_flat_and_further_ones_are_attributes(tmp_path):
    assert read(tmp_path, "1 2\n3 4\n") == dv.Instances([(1, 2, 0), (3, 4, 0)])
    found = read(tmp_path, '1 2 3 0.5 "old oak"\n')
    assert found == dv.Instances((1, 2, 3), attributes={"column_4": 0.5, "column_5": "old oak"})


def test_lists_in_json(tmp_path):
    text = json.dumps(PLACES.location.tolist())
    assert read(tmp_path, text, "json") == PLACES
    swapped = read(tmp_path, text, "json", columns={"x": 0, "y": 2, "z": 1})
    assert swapped == dv.Instances(PLACES.location[:, [0, 2, 1]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"# north east up\n{CLEAN}", "line 1, '# north east up', was skipped"),
        (f"North (m) East (m) Up (m)\n{CLEAN}", "line 1, .* was skipped"),
        ("0,1,2\n1.5,2,3\n", "line 1 was read as a row, though it may only number the columns"),
        (f"# y x z (cm)\n{CLEAN}", "line 1, .* was skipped"),
        (f"# x y z in metres\n{CLEAN}", "line 1, .* was skipped"),
        ("# units of x and y\n9 2 3 4 5\n1 2 3 4 5\n", "line 1, .* was skipped"),
        ("1 7 8 9\n2 7 8 9\n", "the first column .* seems to count the rows"),
        ("1 7.5 8 9\n4 7 8 9\n", "the first column .* seems to count the rows"),
    ],
)
def test_a_doubtful_reading_is_told_of_and_positions_settle_it(tmp_path, text, message):
    with pytest.warns(UserWarning, match=rf"table\.csv: {message}.* columns="):
        found = read(tmp_path, text)
    assert len(found) == 2
    assert read(tmp_path, text, columns={"x": 0, "y": 1, "z": 2}).transforms == found.transforms


@pytest.mark.parametrize(
    ("text", "form"), [("1 7 8 9\n2 7 8 9\n", "plain"), ("[[1, 7, 8, 9], [2, 7, 8, 9]]", "json")]
)
def test_the_location_is_in_the_first_columns_that_have_no_other_name(tmp_path, text, form):
    with pytest.warns(UserWarning, match=r"count the rows; give columns=\{'id': 0\}"):
        read(tmp_path, text, form)
    assert read(tmp_path, text, form, columns={"id": 0}) == dv.Instances([(7, 8, 9)] * 2, id=[1, 2])
    assert read(tmp_path, text, form, columns={"z": 1}).location[0].tolist() == [1, 8, 7]


def test_a_comment_that_names_fewer_columns_than_there_are(tmp_path):
    found = read(tmp_path, "# Columns: x y z\n1 2 3 255\n")
    assert found == dv.Instances((1, 2, 3), attributes={"column_4": 255})


@pytest.mark.parametrize("header", ["mesh,e,n,age", "#mesh;e;n;age", "# mesh e n age"])
def test_positions_keep_the_names_of_any_header(tmp_path, header):
    found = read(tmp_path, f"{header}\noak;1;2;80\n", columns={"x": 1, "y": 2})
    assert found == dv.Instances((1, 2, 0), mesh="oak", attributes={"age": 80})


@pytest.mark.parametrize("first", ["oak,,", "oak,n/a,n/a", "oak,?,2"])
def test_positions_take_no_damaged_row_for_a_title(tmp_path, first):
    with pytest.raises(ValueError, match="line 1, column 'column_2'"):
        read(tmp_path, f"{first}\nfir,4,5\n", columns={"x": 1, "y": 2})


BROKEN = [
    ("1 2 3 9\n4 6 9\n", "line 2: '4 6 9' has 3 cells, but the first row has 4"),
    ("1 2\n4 5 6\n", "line 2: '4 5 6' has 3 cells, but the first row has 2"),
    ("1,2,\n4,5,6\n", "line 2: .* has 3 cells"),
    ("1,2,n/a\n4,5,6\n", "line 1, column 'column_3': 'n/a' is not a number"),
    (",2,3\n4,5,6\n", "line 1, column 'column_1': the number is missing"),
    ("#N/A,2,3\n4,5,6\n", "line 1, .* '#N/A' is not a number"),
    ("1,2,3\n#REF!,5,6\n", "line 2, .* '#REF!' is not a number"),
    ("1 2 3\nnan 5 6\n", "line 2, .* not a finite number"),
    ("1,234 5 6\n", "'1,234' may have decimals or a thousands separator"),
    ("1\n2\n", "line 1: '1' is no header"),
    ("oak 1 2 3\n", "is no header.* columns="),
]


@pytest.mark.parametrize(("content", "message"), BROKEN, ids=range(len(BROKEN)))
def test_no_row_is_lost_or_shifted(tmp_path, content, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, content)


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("mesh x y z\n", None),
        ("mesh px py pz\n", None),
        ("mesh e n u\n", {"x": "e", "y": "n"}),
        ("", {"mesh": 0, "x": 1, "y": 2}),
    ],
)
def test_a_name_that_starts_like_a_comment_is_a_row(tmp_path, header, columns):
    text = f"{header}#1 1 2 0\n7 3 4 0\n# a remark\n#ff0000 5 6 0\n"
    assert read(tmp_path, text, columns=columns).mesh.tolist() == ["#1", "7", "#ff0000"]
