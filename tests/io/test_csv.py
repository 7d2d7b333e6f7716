"""Writing tables: exact round trips, and what other programs see."""

import csv
import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import directive as dv

from ..support.layouts import FORMS, assert_round_trip, awkward, forest, written

TEXT = st.text("'\"=-+ \t\r\n,;01.eE_xé", max_size=6) | st.text(
    st.characters(exclude_characters="\0", codec="utf-8"), max_size=4
)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("make", [awkward, lambda: forest(1), lambda: forest(5000)])
def test_round_trip(tmp_path, form, make):
    assert_round_trip(tmp_path, form, make())


@pytest.mark.parametrize("form", FORMS)
@given(st.dictionaries(TEXT.filter(bool), st.tuples(TEXT, TEXT), max_size=4), TEXT)
def test_any_text_and_names_come_back(tmp_path, form, attributes, mesh):
    rows = dv.Instances(np.zeros((2, 3)), mesh=mesh, attributes=attributes)
    assert_round_trip(tmp_path, form, rows)


@pytest.mark.parametrize("form", ["plain", "datatable"])
def test_no_rows_keep_their_columns(tmp_path, form):
    assert_round_trip(tmp_path, form, awkward()[:0])


@pytest.mark.parametrize("form", ["plain", "datatable"])
def test_line_breaks_in_cells_across_blocks(tmp_path, form):
    assert_round_trip(tmp_path, form, forest(300).with_attributes(poem="line\n" * 400))


def test_rotations_near_the_poles_do_not_snap(tmp_path):
    pitches = [sign * (90 - gap) for sign in (1, -1) for gap in (0, 1e-13, 1e-9, 1e-5, 0.05)]
    angles = list(itertools.product(pitches, (-180, -33, 0, 170), (-100, 0, 45, 180)))
    rows = dv.Instances(dv.Transforms(np.zeros((len(angles), 3)), angles))
    assert_round_trip(tmp_path, "plain", rows)


def test_the_file_as_people_see_it(tmp_path):
    angles = [(10, -30, 170), (0, 180, 0), (90, 45, 0)]
    rows = dv.Instances(dv.Transforms((1, -2.5, 0.1), angles), mesh="oak", attributes={"x": "007"})
    assert written(tmp_path, "plain", rows).read_text().splitlines() == [
        "id,mesh,x,y,z,pitch,yaw,roll,scale_x,scale_y,scale_z,x__text",
        "id_0,oak,1.0,-2.5,0.1,10.0,-30.0,170.0,1.0,1.0,1.0,'007",
        "id_1,oak,1.0,-2.5,0.1,0.0,180.0,0.0,1.0,1.0,1.0,'007",
        "id_2,oak,1.0,-2.5,0.1,90.0,45.0,0.0,1.0,1.0,1.0,'007",
    ]


def test_what_a_spreadsheet_would_round_or_take_for_a_date_is_marked_as_text(tmp_path):
    cells = {"parent": 10**15 + 1, "a": "MAR1", "b": "1 Jan", "c": "12:30 PM", "d": "marsh"}
    header, row = (
        written(tmp_path, "plain", forest(1).replace(attributes=cells)).read_text().splitlines()
    )
    assert header.endswith(",parent__int,a,b,c,d")
    assert row.endswith(",'1000000000000001,'MAR1,'1 Jan,'12:30 PM,marsh")


def test_pandas_reads_it_and_we_read_pandas(tmp_path):
    pandas = pytest.importorskip("pandas")
    trees = forest(50).replace(mesh="Föhre, alt")
    path = written(tmp_path, "plain", trees)
    assert path.read_bytes().startswith(b"\xef\xbb\xbfid,")  # Excel needs the mark
    frame = pandas.read_csv(path, converters=dict.fromkeys("xyz", float))
    assert np.array_equal(frame[["x", "y", "z"]], trees.location)
    assert frame["id"].tolist() == [f"id_{number}" for number in trees.id]
    assert set(frame["mesh"]) == {"Föhre, alt"}
    assert [frame[name].dtype for name in trees.attributes] == [np.int64, np.float64, bool]
    ours = dv.io.read(path)
    frame.to_csv(path, sep=";", decimal=",", index=False, encoding="cp1252")
    assert dv.io.read(path, encoding="cp1252") == ours


@pytest.mark.parametrize(("form", "encoding"), [("plain", "utf-8-sig"), ("datatable", "utf-16")])
def test_no_cell_is_a_formula(tmp_path, form, encoding):
    with written(tmp_path, form, awkward()).open(encoding=encoding, newline="") as file:
        rows = list(csv.reader(file, strict=True))
    assert len(rows) == len(awkward()) + 1
    for cell in itertools.chain(*rows):
        if cell.startswith(tuple("=+-@\t\r")):
            assert cell[0] == "-"
            assert cell[1].isdigit()
            assert float(cell) <= 0


@pytest.mark.parametrize("form", ["plain", "datatable"])
@pytest.mark.parametrize("text", ["a\0b", "\ud800", "x" * 131_073], ids=["nul", "half", "long"])
def test_text_that_csv_cannot_hold_is_refused_and_fits_json(tmp_path, form, text):
    rows = forest(2).with_attributes(note=text)
    with pytest.raises(ValueError, match=r"write \.json or \.npz"):
        written(tmp_path, form, rows)
    assert_round_trip(tmp_path, "json", rows)
