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
