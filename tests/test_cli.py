import re
import sys

import pytest

import directive as dv
from directive._cli import main

from .helpers import output_of, python


def test_info_prints_the_version_instruction_set_and_threads():
    done = python("-m", "directive", "info", DIRECTIVE_THREADS="5", DIRECTIVE_ISA="baseline")
    assert done.returncode == 0
    assert re.fullmatch(
        rf"directive {dv.__version__}\ninstruction set: baseline .*\nthreads: 5\n", done.stdout
    )


def test_the_demo_reports_and_saves_its_picture(tmp_path, monkeypatch, capsys):
    image = pytest.importorskip("matplotlib.image")
    monkeypatch.chdir(tmp_path)
    assert main(["demo"]) == 0
    printed = capsys.readouterr().out
    assert "1,000,000 points" in printed
    assert re.search(r"median +-?\d+\.\d cm", printed)
    assert len(re.findall(r"\d ms\n", printed)) == 4
    assert image.imread(tmp_path / "directive-demo.png").std() > 0.1


def test_the_demo_explains_a_picture_that_it_cannot_save(tmp_path, capsys):
    pytest.importorskip("matplotlib")
    (tmp_path / "a file").touch()
    assert main(["demo", "--output", str(tmp_path / "a file" / "picture.png")]) == 1
    assert "cannot save the picture" in capsys.readouterr().err


def test_without_matplotlib_the_demo_names_the_extra(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    monkeypatch.chdir(tmp_path)
    assert main(["demo"]) == 0
    printed = capsys.readouterr().out
    assert "median" in printed
    assert 'pip install ".[plot]"' in printed
    assert not list(tmp_path.iterdir())


def test_importing_loads_no_extra():
    assert output_of("import sys, directive._cli; print('matplotlib' in sys.modules)") == "False"


def test_convert_goes_through_every_kind_of_file(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_bytes("X;Y;Mesh;age\r\n12,5;200;Föhre;7\r\n".encode("cp1252"))
    assert main(["convert", "a.csv", "b.csv", "--format", "datatable"]) == 0
    for source, target in ("b.csv", "c.json"), ("c.json", "d.glb"), ("d.glb", "e.npz"):
        assert main(["convert", source, target]) == 0
    assert dv.io.read("e.npz") == dv.Instances((12.5, 200, 0), mesh="Föhre", attributes={"age": 7})
    assert capsys.readouterr().out.endswith("Wrote e.npz: 1 instance, 1 mesh, 1 attribute\n")


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        ("absent.csv", "b.npz", "absent.csv: No such file"),
        ("a.csv", "b.fbx", "b.fbx: the suffix must be"),
        ("a.csv", "b.npz", "a.csv: line 2, column 'y': 'two' is not a number"),
    ],
)
def test_convert_fails_in_one_line(tmp_path, monkeypatch, capsys, source, target, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text("x,y\n1,two\n")
    assert main(["convert", source, target]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith(f"directive: {message}")
    assert not (tmp_path / target).exists()


def test_long_work_shows_progress(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("directive._progress.PATIENCE", 0)
    dv.io.write("a.npz", dv.points.grid((100, 100), 1.0))
    assert main(["convert", "a.npz", "b.csv"]) == 0
    assert {"reading 100%", "writing 50%", "writing 100%"} <= {*capsys.readouterr().err.split("\n")}
