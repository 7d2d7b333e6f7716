"""Bytes to text. A warning that a test does not expect fails it."""

import json

import pytest

import directive as dv

from ..support.helpers import hide, output_of
from ..support.layouts import forest, read, written

BOM = "\N{BYTE ORDER MARK}"
UNICODE = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
tables = pytest.mark.parametrize("form", ["plain", "json"])


def table(form, mesh):
    if form == "json":
        return json.dumps([{"x": 1, "y": 2, "mesh": mesh}], ensure_ascii=False)
    return f"x,y,mesh\n1,2,{mesh}\n"


def tree(mesh):
    return dv.Instances((1, 2, 0), mesh=mesh)


@tables
@pytest.mark.parametrize("mark", ["", BOM], ids=["bare", "marked"])
@pytest.mark.parametrize("encoding", UNICODE)
def test_unicode_is_detected(tmp_path, form, mark, encoding):
    for mesh in "oak", "Föhre", "Дуб", "森🌲", "شجرة":
        assert read(tmp_path, (mark + table(form, mesh)).encode(encoding), form) == tree(mesh)


@pytest.mark.parametrize(
    "mesh",
    ["fir", "a\x01", "a\x7f", "\x1b$B0!\x1b(B", "+AGE-", "~{<:Ky~}", "<meta charset=cp1252>"],
)
def test_ascii_is_not_taken_for_what_it_resembles(tmp_path, mesh):
    assert read(tmp_path, table("plain", mesh)) == tree(mesh)


@tables
def test_other_text_is_windows_1252_with_one_warning_at_the_caller(tmp_path, form):
    path = written(tmp_path, form, tree(""))
    path.write_bytes(table(form, "Föhre €").encode("cp1252"))
    with pytest.warns(UserWarning, match=f"{path.name} .* Windows-1252.* encoding=") as caught:
        assert dv.io.read(path) == tree("Föhre €")
    assert [warning.filename for warning in caught] == [__file__]


def test_a_table_that_looks_binary_keeps_its_encoding(tmp_path):
    text = table("plain", "Föhre\x01\x02")
    assert read(tmp_path, text) == tree("Föhre\x01\x02")
    with pytest.warns(UserWarning, match="Windows-1252"):
        assert read(tmp_path, text.encode("cp1252")) == tree("Föhre\x01\x02")
    assert read(tmp_path, "GIF89a,x,y,mesh\n0,1,2,Föhre").mesh[0] == "Föhre"


@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize("first", ["a", "é", "森", "🌲"])
def test_damage_does_not_overrule_a_byte_order_mark(tmp_path, encoding, first):
    text = f"{BOM}{first},x,y,mesh\n0,1,2,Café\n"
    assert read(tmp_path, text.encode(encoding)).attributes.keys() == {first}
    with pytest.raises(ValueError, match="line 3: the bytes are not utf-"):
        read(tmp_path, f"{text}0,1,2,Ch\ud800ne\n".encode(encoding, "surrogatepass"))


@pytest.mark.parametrize(
    "place", [*range(2**20 - 2, 2**20 + 1), 2**21 - 1, 3 * 2**20 - 1, 4 * 10**6]
)
def test_one_letter_anywhere_in_a_large_file_counts(tmp_path, place):
    """The places are around the ends of the blocks in which it is searched for."""
    start = ("x,y,mesh\n" + f"1,2,{'o' * 9995}\n" * 400)[: place - 10]
    text = f"{start}\n1,2,aaaaa森\n"
    assert read(tmp_path, text).mesh[-1] == "aaaaa森"
    with pytest.warns(UserWarning, match="Windows-1252"):
        assert read(tmp_path, text.replace("森\n", "é").encode("cp1252")).mesh[-1] == "aaaaaé"


@tables
@pytest.mark.parametrize(
    ("encoding", "mesh"), [("cp1251", "Дуб"), ("cp1252", "Ã©"), ("sjis", "森")]
)
def test_a_given_encoding_needs_no_detection(tmp_path, monkeypatch, form, encoding, mesh):
    hide(monkeypatch, "chardet")
    assert read(tmp_path, table(form, mesh).encode(encoding), form, encoding=encoding) == tree(mesh)


@tables
@pytest.mark.parametrize("encoding", UNICODE)
def test_a_byte_order_mark_does_not_spoil_a_given_encoding(tmp_path, form, encoding):
    content = (BOM + table(form, "é")).encode(encoding)
    assert read(tmp_path, content, form, encoding=encoding) == tree("é")


@pytest.mark.parametrize(
    ("encoding", "error", "message"),
    [
        ("utf-8", ValueError, r"table\.csv: line 2: the bytes are not utf-8 text; .* encoding="),
        ("utf-16", ValueError, r"table\.csv: .*(?i:utf-16)"),
        ("klingon", ValueError, "encoding must name a text encoding, got 'klingon'"),
        ("hex", ValueError, "encoding must name a text encoding, got 'hex'"),
        ("", ValueError, "encoding must name a text encoding, got ''"),
        (1252, TypeError, "'encoding' must be str, not int"),
    ],
)
def test_a_wrong_encoding_is_named(tmp_path, encoding, error, message):
    with pytest.raises(error, match=message):
        read(tmp_path, table("plain", "Föhre").encode("cp1252"), encoding=encoding)


@pytest.mark.parametrize("form", ["npz", "glb", "usda"])
def test_other_formats_take_no_encoding(tmp_path, form):
    with pytest.raises(ValueError, match=r"encoding is for tables, such as \.csv, got \."):
        dv.io.read(written(tmp_path, form, tree("oak")), encoding="utf-8")


def test_a_file_over_the_limit_is_refused_before_detection(tmp_path, monkeypatch):
    path = written(tmp_path, "plain", forest(99))
    hide(monkeypatch, "chardet")
    dv.set_size_limit(999)
    with pytest.raises(ValueError, match=r"the file.*set_size_limit"):
        dv.io.read(path)


def test_only_reading_text_imports_chardet():
    script = """
        import pathlib, sys, tempfile, directive as dv
        with tempfile.TemporaryDirectory() as folder:
            for name in "a.npz", "a.glb", "a.csv":
                dv.io.write(pathlib.Path(folder, name), [(1, 2, 3)])
                dv.io.read(pathlib.Path(folder, name))
                print("chardet" in sys.modules)
    """
    assert output_of(script).split() == ["False", "False", "True"]
