"""CSV as people save it."""

import numpy as np
import pytest

import directive as dv

from ..support.layouts import read

CLEAN = "x,y,yaw,mesh,age\n1.5,-2000.25,90,Föhre,7\n3,4,0,oak,8\n"
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
TREES = dv.Instances(
    dv.Transforms([(1.5, -2000.25, 0), (3, 4, 0)], [(0, 90, 0), (0, 0, 0)]),
    mesh=["Föhre", "oak"],
    attributes={"age": [7, 8]},
)
VARIANTS = {
    "clean": CLEAN,
    "semicolons": EUROPEAN,
    "semicolons with points": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs with commas": EUROPEAN.replace(";", "\t"),
    "sep line": "sep=;\n" + EUROPEAN,
    "thousands": CLEAN.replace("-2000.25", '"-2,000.25"'),
    "european thousands": EUROPEAN.replace("2000", "2.000"),
    "spaced thousands": EUROPEAN.replace("-2000", "\N{MINUS SIGN}2\xa0000"),
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be")},
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last break": CLEAN.strip(),
    "empty rows": CLEAN.replace("\n", "\n\n,,,,\n"),
    "only empty cells": CLEAN + ",,,,\n",
    "title": "Location\nTrees; north, 2 of 3\n\n" + CLEAN,
    "padded title": "Location,,,,\n,,,,\n" + CLEAN,
    "group titles": "Position,,Rotation,,\n" + CLEAN,
    "units": CLEAN.replace("x,y,yaw", "x_cm,Y in cm,yaw_deg"),
    "padding": CLEAN.replace(",", " , "),
    "padded quotes": CLEAN.replace("oak", ' "oak" '),
    "spacers": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "empty is unturned": CLEAN.replace(",0,", ",,"),
    "order and case": "age,Static Mesh,YAW (deg),Location.Y,X [cm]\n7,Föhre,90,-2000.25,1.5\n"
    "8,oak,0,4,3\n",
}


@pytest.mark.parametrize("name", VARIANTS)
def test_variants_read_like_the_clean_file(tmp_path, name):
    assert read(tmp_path, VARIANTS[name]) == TREES


def test_quaternions_uniform_scale_and_bare_ids(tmp_path):
    text = f"x,y,qx,qy,qz,qw,scale,id\n1,2,0,0,0.6,0.8,3,{2**63 - 1}\n1,2,0,0,0.6,0.8,3,12.0"
    placed = dv.Transforms([(1, 2, 0)] * 2, (0, 0, 0.6, 0.8), 3)
    assert read(tmp_path, text) == dv.Instances(placed, id=[2**63 - 1, 12])


@pytest.mark.parametrize(
    ("cells", "scales"),
    [
        (["1,234,567"], [(1234567,) * 3]),
        ([" 1,234,567.5 ", "2", ""], [(1234567.5,) * 3, (2, 2, 2), (1, 1, 1)]),
        (["1,234,567", "1,2,3"], [(1, 234, 567), (1, 2, 3)]),
        (["[1,234,567]"], [(1, 234, 567)]),
        (["1, 234, 567"], [(1, 234, 567)]),
    ],
)
def test_a_scale_with_thousands_separators_is_one_number(tmp_path, cells, scales):
    text = "x,y,scale\n" + "".join(f'1,2,"{cell}"\n' for cell in cells)
    assert np.array_equal(read(tmp_path, text).transforms.scale, scales)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["TRUE", "false"], [True, False]),
        (["1", "2.5"], [1.0, 2.5]),
        (["1\xa0400", "2"], [1400.0, 2.0]),
        (["1 4", "2"], ["1 4", "2"]),
        (['"3,4"', '"3,40"'], ["3,4", "3,40"]),
        (["192.168.100.200", "1"], ["192.168.100.200", "1"]),
        (["1", ""], [1.0, np.nan]),
        (["1", "n/a"], ["1", "n/a"]),
        (["007", "8"], ["007", "8"]),
        (["1_0", "٣"], ["1_0", "٣"]),
        (["9" * 19, "1"], ["9" * 19, "1"]),
        ([str(2**53 + 1), "NaN"], [str(2**53 + 1), "NaN"]),
        ([str(2**53), "0.5"], [2.0**53, 0.5]),
        (["'tis", "1.2.3"], ["'tis", "1.2.3"]),
    ],
)
def test_an_attribute_takes_the_type_that_loses_nothing(tmp_path, cells, expected):
    found = read(tmp_path, "x,y,a\n" + "".join(f"0,0,{cell}\n" for cell in cells))
    assert found == dv.Instances(np.zeros((2, 3)), attributes={"a": expected})


def test_one_attribute_does_not_set_the_decimal_mark_of_another(tmp_path):
    found = read(tmp_path, "x\ty\tcell\tweight\n1\t2\t3,4\t2.125\n")
    assert found.attributes["weight"].tolist() == [2.125]


def test_a_location_in_words_is_an_attribute(tmp_path):
    assert read(tmp_path, "x,y,location\n1,2,North\n").attributes["location"].tolist() == ["North"]


def test_a_row_of_totals_is_told_of(tmp_path):
    text = "label,x,y\na,1,2\nb,3,4\n"
    with pytest.warns(UserWarning, match="its last row, 'Total', is the sum of the others"):
        assert len(read(tmp_path, f"{text}Total,4,6\n")) == 3
    assert len(read(tmp_path, f"{text}Total,4,5\n")) == len(read(tmp_path, f"{text}c,4,6\n")) == 3


def test_late_rows_count_as_much_as_early_ones(tmp_path):
    start = "x,y,a\n" + "1.234,2,3\n" * 30_000
    found = read(tmp_path, start + "1,2,é\n")
    assert found.attributes["a"][[0, -1]].tolist() == ["3", "é"]
    with pytest.raises(ValueError, match="line 30002, column 'x': '1,5' differs"):
        read(tmp_path, start + '"1,5",2,3\n')


BROKEN = [
    ("", "line 1: the file is empty"),
    ("\na,b,c\n", "line 2: 'a,b,c' is no header.* columns="),
    ("x;y\n1;2\n1.234;5\n", r"line 3, column 'x': '1\.234' may have .* write 1\.2340 or 1234"),
    ("x\ty\n1,234\t5\n", "line 2, column 'x': '1,234' may have"),
    ("x;y\n1,5;2\n3;4.5\n", r"line 3, column 'y': '4\.5' differs"),
    ("x,y\n1,5,2,5\n", "line 2: .* has 4 cells, but the header has 2"),
    ("x,y,z\n1,2,3\n1,2", "line 3: '1,2' has 2 cells"),
    ('x,y,a\n1,2,"b\nc"\n\nfive,2,d\n', "line 5, column 'x': 'five' is not a number"),
    ("x,y\n1_0,2\n", "'1_0' is not a number"),
    ("x,y\n1,\n", "line 2, column 'y': the number is missing"),
    ("x,y\n1,1e999\n", "'1e999' is not a finite number"),
    ('x,y,a\n1,2,"b\n3,4,c\n', "line 2: a quote is never closed"),
    ('x,y,a\n1,2,"b\n3,4,"c"\n', "line 2: a quote is out of place"),
    ('x,y,a\n1,2,"b"c', "line 2: a quote is out of place"),
    ('x,y,a\n1,2,"b\n' + "3,4,c\n" * 60_000, "line 2: .* or a quote is never closed"),
    ("x,y,a\n1,2,b\0\n", "line 2: .*NUL"),
    (b"x,y,a\n1,2,\x81\n", "line 2: the bytes are not utf-8"),
    ("x,y,id\n1,2,1.23E+18\n", r"line 2, column 'id': '1\.23E\+18' has been rounded"),
    (f"x,y,id\n1,2,{2**63}\n", "is not an integer from 0"),
    ("x,y,id\n1,2,7\n1,2,id_7\n", "line 3: the id 7 is also that of line 2"),
    ("x,y,X\n", "line 1: the columns 'x' and 'X' mean the same"),
    ("x,y,z_m\n", "line 1: 'z_m' must be in cm"),
    ("x,y,yaw,qz,qw\n1,2,45,0.258819,0.965926\n", "the angles and the quaternion disagree"),
    ('x,y\n1.125,2\n3,"4,5"\n', r"line 2, column 'x': '1\.125' may have decimals"),
    ("x;y\n1.125;2\n3;4,5\n", r"line 2, column 'x': .* write 1,1250 or 1125"),
    ('Name,Location\nA,"(X=1)"\nTotal,\n', "line 3: a row needs Transform or Location"),
    ("x,y,z (m)\n", "line 1: .* must be in cm"),
    ("Name,Location\nA,North\n", "'North' is not a struct .* x, y and z"),
    ("x,y,scale,scale_z\n1,2,3,4\n", "scale_z is given twice"),
    ("x,y,yaw,qz,qw\n1,2,10,1,0\n", "line 2: the angles and the quaternion disagree"),
    ("x,y,qw\n1,2,0\n", "line 2: the quaternion .* has the length 0"),
    ("x,y,a__int\n1,2,1.5\n", r"line 2, column 'a': '1\.5' is not an integer"),
    ("x,y,a__bool\n1,2,yes\n", "'yes' is neither"),
    ("x,y,a\n1,2," + "b" * 131_073, "line 2: a cell is over the limit of 131,072"),
    ("x,y" + "," * 4095, "line 1: there are more columns than the limit of 4,096"),
]


@pytest.mark.parametrize(("content", "message"), BROKEN, ids=range(len(BROKEN)))
def test_broken_files_name_the_line_and_the_cause(tmp_path, content, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, content)


@pytest.mark.parametrize(("rows", "what"), [(3000, "the file"), (300, "the table")])
def test_the_size_limit(tmp_path, rows, what):
    dv.set_size_limit(10_000)
    with pytest.raises(ValueError, match=f"{what}.*set_size_limit"):
        read(tmp_path, "x,y\n" + "1,2\n" * rows)
