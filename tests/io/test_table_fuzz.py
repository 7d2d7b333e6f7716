"""Tables that are damaged, made up at random, or huge and senseless."""

import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import directive as dv
from directive.io._table import csv_read, json_rows

from ..support.helpers import peak_bytes, vectors
from ..support.layouts import EVERY_FORM, read

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

CSV = [
    "x,y,yaw,mesh,age\n1.5,-2000.25,90,Föhre,7\n3,4,0,oak,8\n",
    '---,Transform,W\nRow_1,"(Rotation=(Z=1,W=0),Translation=(X=1))","1,200.5"\n',
    "# P.x P.y P.z elev\n1,5 2 3 4\n// a\n5 6 7 8\n",
    'name;at;Rotation;Scale\na;"[1, 2, 3]";(0,0,9);1 2 3\n',
    "2\n1 2 3 4\n5 6 7 8\n",
]
JSON = [
    '[{"Name":"A","Transform":{"Translation":{"X":1},"Scale3D":"(Z=2)"},"T":[1,{"a":null}]}]',
    '[\n{"px":1,"py":2.5e1,"pz":-3,"a":true,"b":"\\ud83c\\udf32\\n"},\n{"px":1,"py":2,"pz":3}\n]',
    '[{"at":[1,2,3],"id":4,"c":-Infinity},{"at":"(X=1)","id":"id_5"}]',
    "[[1,2,3],[4,5,6]]",
]
PIECES = [*',;"\n\r\t .-e()[]{}=:#\0x1', "1e999", "9" * 30, "null", "Location", "__int", "sep="]
COLUMNS = st.none() | st.dictionaries(
    st.sampled_from(["x", "y", "z", "id", "mesh", "yaw", "location", "rotation", "transform"]),
    st.none() | st.integers(0, 3) | st.sampled_from(["x", "at", "Name", ""]),
    max_size=3,
)


@st.composite
def damaged(draw, samples):
    text = draw(st.sampled_from(samples))
    for _ in range(draw(st.integers(0, 3))):
        place, cut = draw(st.integers(0, len(text))), draw(st.integers(0, 3))
        patch = "".join(draw(st.lists(st.sampled_from(PIECES), max_size=2)))
        text = text[:place] + patch + text[place + cut :]
    return text


def outcome(folder, text, form, **options):
    try:
        return read(folder, text, form, encoding="utf-8", **options)
    except ValueError as error:
        return str(error)


@pytest.mark.once
@pytest.mark.parametrize(("form", "samples"), [("plain", CSV), ("json", JSON)])
@settings(max_examples=400)
@given(data=st.data(), columns=COLUMNS)
def test_damage_is_read_or_refused_with_a_line(tmp_path, form, samples, data, columns):
    found = outcome(tmp_path, data.draw(damaged(samples)), form, columns=columns)
    start = f"{tmp_path / EVERY_FORM[form][0]}: line "
    assert isinstance(found, dv.Instances) or found.startswith(start)


@pytest.mark.once
@settings(max_examples=200)
@given(damaged(JSON), st.integers(1, 9))
def test_json_is_taken_only_if_python_takes_it_and_in_any_blocks(tmp_path, text, size):
    whole = outcome(tmp_path, text, "json")
    if isinstance(whole, dv.Instances):
        assert len(whole) == len(json.loads(text))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_rows, "_BLOCK_CHARACTERS", size)
        in_blocks = outcome(tmp_path, text, "json")
    assert in_blocks == whole or in_blocks.split(", at ")[0] == whole.split(", at ")[0]


@given(
    st.lists(vectors, min_size=1, max_size=9),
    st.sampled_from(["x,y,z", "#px,py,pz", "//X,Y,Z", ""]),
    st.sampled_from([",", ";", "\t", " ", "|"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.integers(12, 80),
)
def test_any_points_come_back_in_any_blocks(tmp_path, points, header, delimiter, end, size):
    lines = [header, *(",".join(f"{number:.17e}" for number in row) for row in points)]
    text = end.join(lines).replace(",", delimiter)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(csv_read, "_BLOCK_CHARACTERS", size)
        assert read(tmp_path, text) == dv.Instances(points)
        assert f"line {len(lines) + 1}" in outcome(tmp_path, f"{text}{end}a{end}", "plain")


NONSENSE = {
    "zeros": ("plain", b"", b"\0"),
    "bytes": ("plain", b"", bytes(range(256))),
    "one line": ("plain", b"", b"1,"),
    "prose": ("plain", b"", b"the quick, brown fox\n"),
    "a row": ("plain", b"x,y\n1,2\n", b"1,"),
    "a quote": ("plain", b'x,y,a\n1,2,"\n', b"a"),
    "no array": ("json", b"", b"a"),
    "brackets": ("json", b"", b"["),
    "a string": ("json", b'[{"a":"', b"a"),
    "no rows": ("json", b"[", b'{"a":1},'),
}


@pytest.mark.once
@pytest.mark.parametrize("name", NONSENSE)
def test_a_huge_file_of_nonsense_is_not_taken_into_memory(tmp_path, name):
    form, start, filler = NONSENSE[name]
    read(tmp_path, "x,y\n")  # loads chardet
    path = tmp_path / EVERY_FORM[form][0]
    path.write_bytes(start + filler * (2**22 // len(filler)))
    os.truncate(path, 2**27)
    dv.set_size_limit(2**28)

    def refuse():
        with pytest.raises(ValueError, match=f"{path.name}: line "):
            dv.io.read(path)

    assert peak_bytes(refuse) < 2**27 / 2
    path.unlink()


def test_a_row_past_the_limit_opens_once_that_is_raised(tmp_path):
    text = json.dumps([{"x": 1, "y": 2, "a": "a" * 2**20}])
    dv.set_size_limit(2**29)
    with pytest.raises(ValueError, match=r"line 1: the row is over 1,048,576 .* set_size_limit"):
        read(tmp_path, text, "json")
    dv.set_size_limit(2**30)
    assert len(read(tmp_path, text, "json").attributes["a"][0]) == 2**20
