"""How the text formats write numbers: with the digits that Python gives, exact or rounded."""

import csv
import json
import re

import numpy as np
import pytest

import directive as dv

from ..support.helpers import peak_bytes
from ..support.layouts import FORMS, awkward, forest, rotation_error, written

every_form = pytest.mark.parametrize("form", FORMS)


def hard_numbers():
    """Powers, ties, carries and their neighbours; then numbers of every size and any bits."""
    rng = np.random.default_rng(0)
    tens = 10.0 ** np.arange(-25, 25)
    edges = np.concatenate(
        [
            2.0 ** np.arange(-140, 70),
            [0, 5e-324, 2.0**-1022, 1e23, 1e308],
            *(tens, 5 * tens, 1 - 5 * tens, 999.5 * tens),
            (2 * rng.integers(2**20, size=999) + 1) / 2.0 ** rng.integers(1, 33, 999),
            rng.integers(2**52, 2**53, 999) / 2.0 ** rng.integers(0, 9, 999),
            rng.integers(10**8, size=999) / 10.0 ** rng.integers(0, 12, 999),
        ]
    )
    spread = rng.normal(size=3000) * 10 ** rng.uniform(-9, 20, 3000)
    any_bits = rng.integers(2**63 - 2**52, size=500).view(np.float64)
    nearest = np.nextafter(edges, -np.inf), np.nextafter(edges, np.inf)
    return np.concatenate([edges, -edges, *nearest, spread, any_bits, [np.finfo(float).min]])


NUMBERS = hard_numbers()


def cells_of(folder, form, values, **options):
    """The text that stands for each value of an attribute."""
    rows = dv.Instances(np.zeros((len(values), 3)), attributes={"value": values})
    text = written(folder, form, rows, **options).read_text()
    if form == "json":
        return [[*row.values()][-1] for row in json.loads(text, parse_float=str, parse_int=str)]
    return [row[-1] for row in csv.reader(text.splitlines()[1:])]


@pytest.mark.parametrize("decimals", [0, 1, 2, 3, 6, 11, 15, 19, 20, 30])
def test_decimals_give_the_digits_of_pythons_format(tmp_path, decimals):
    expected = [f"{number:.{decimals}f}" for number in NUMBERS.tolist()]
    assert cells_of(tmp_path, "plain", NUMBERS, decimals=decimals) == expected


def test_a_plain_table_has_the_digits_of_repr(tmp_path):
    assert cells_of(tmp_path, "plain", NUMBERS) == list(map(repr, NUMBERS.tolist()))


@pytest.mark.parametrize("form", ["datatable", "json"])
def test_a_datatable_has_those_digits_without_an_exponent(tmp_path, form):
    expected = [np.format_float_positional(number, trim="0") for number in NUMBERS]
    assert cells_of(tmp_path, form, NUMBERS) == expected


@every_form
@pytest.mark.parametrize("decimals", [None, 6])
def test_integers_and_what_is_not_finite_take_no_decimals(tmp_path, form, decimals):
    whole = [0, -1, -(2**63), 2**63 - 1, *(10**k - less for k in range(19) for less in (0, 1))]
    cells = cells_of(tmp_path, form, whole, decimals=decimals)
    assert [cell.removeprefix("'") for cell in cells] == list(map(str, whole))
    cells = cells_of(tmp_path, form, [np.nan, -np.nan, np.inf, -np.inf], decimals=decimals)
    assert cells == ["nan", "nan", "inf", "-1e999"]


@every_form
def test_float32_is_rounded_from_its_exact_value(tmp_path, form):
    narrow = np.array([0.1, -1e-9, 16_777_216, 1 / 128], np.float32)
    expected = ["0.100000001", "-0.000000001", "16777216.000000000", "0.007812500"]
    assert cells_of(tmp_path, form, narrow, decimals=np.int8(9)) == expected


def test_a_row_as_the_editor_writes_it(tmp_path):
    rows = dv.Instances(dv.Transforms((1 / 3, -1e-9, 2e6), (0, 90, 0), 1.5), id=7, mesh="0.1234567")
    assert written(tmp_path, "datatable", rows, decimals=6).read_text().splitlines()[1] == (
        'Row_7,"(Rotation=(X=0.000000,Y=0.000000,Z=0.707107,W=0.707107),'
        "Translation=(X=0.333333,Y=-0.000000,Z=2000000.000000),"
        'Scale3D=(X=1.500000,Y=1.500000,Z=1.500000))","0.1234567"'
    )


def rounded(values, decimals):
    return np.reshape([round(each, decimals) for each in values.ravel().tolist()], values.shape)


@every_form
@pytest.mark.parametrize("decimals", [0, 1, 2, 3, 6, 30])
def test_a_rounded_file_reads_back_with_its_text_and_types(tmp_path, form, decimals):
    rows = awkward()
    if decimals < 2:
        rows = rows.replace(transforms=rows.transforms.replace(rotation=(0, 180, 0)))
    back = dv.io.read(written(tmp_path, form, rows, decimals=decimals))
    turns = back.transforms.rotation
    assert rotation_error(turns, rows.transforms.rotation) < 115 * 10.0**-decimals + 2e-12
    location, scale = rounded(rows.location, decimals), rounded(rows.transforms.scale, decimals)
    floats = {name: rounded(rows.attributes[name], decimals) for name in ("wet", "extreme")}
    expected = rows.replace(transforms=back.transforms.replace(location=location, scale=scale))
    assert back == expected.with_attributes(**floats)


@every_form
def test_three_decimals_are_not_taken_for_thousands(tmp_path, form):
    rows = dv.Instances((1.234, 567.891, -2.5), attributes={"age": 1.234})
    assert dv.io.read(written(tmp_path, form, rows, decimals=3)) == rows


@pytest.mark.parametrize("form", ["datatable", "json"])
def test_too_few_decimals_for_a_quaternion_are_refused(tmp_path, form):
    rows = dv.Transforms(np.zeros((2, 3)), [(0, 180, 0), (0, 45, 0)])
    with pytest.raises(ValueError, match="decimals=1 would ruin the quaternion of row 1"):
        written(tmp_path, form, rows, decimals=1)
    assert list(tmp_path.iterdir()) == []


@every_form
def test_rounding_changes_nothing_but_the_floats_in_any_block(tmp_path, form):
    rows, fractions = forest(6000), []
    rows = rows.replace(transforms=rows.transforms.replace(location=rows.location.clip(1, 9)))
    exact = written(tmp_path, form, rows).read_text()
    expected = re.sub(r"\d+\.\d+(e-\d+)?|\d+e-\d+", lambda x: f"{float(x[0]):.6f}", exact)
    path = written(tmp_path, form, rows, decimals=6, progress=fractions.append)
    assert path.read_text().splitlines() == expected.splitlines()
    assert len(fractions) > 3


@every_form
def test_writing_holds_a_block_of_rows_and_not_the_file(tmp_path, form):
    rows = dv.scatter.vary(dv.Instances(np.ones((200_000, 3)))).with_attributes(note="é", wet=0.5)
    written(tmp_path, form, rows[:1])  # loads what it needs
    assert peak_bytes(lambda: written(tmp_path, form, rows, decimals=6)) < 5e6
