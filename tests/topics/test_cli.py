import os
import re
import subprocess
import sys

import numpy as np
import pytest

import directive as dv
from directive._cli import main

from ..support.helpers import ROOT, hide, output_of, python

pytestmark = pytest.mark.usefixtures("in_tmp_path")


def test_info_prints_the_version_instruction_set_and_threads():
    done = python(
        "-m", "directive", "info", cwd=ROOT, DIRECTIVE_THREADS="5", DIRECTIVE_ISA="baseline"
    )
    assert done.returncode == 0
    assert re.fullmatch(
        rf"directive {dv.__version__}\ninstruction set: baseline .*\nthreads: 5\n", done.stdout
    )


def test_the_demo_saves_a_level_that_stands_on_its_heightmap(tmp_path, capsys):
    image, _ = pytest.importorskip("matplotlib.image"), pytest.importorskip("viser")
    folder = tmp_path / "new" / "folder"
    assert main(["demo", str(folder)]) == 0
    level, ground = dv.io.read(folder / "level.csv"), dv.Heightfield.read(folder / "level.r16")
    assert abs(ground.height_at(level) - level.location[:, 2]).max() < 100 / 256
    assert f"{(level.mesh == 'oak').sum():,} oak" in capsys.readouterr().out
    assert set(level.mesh) == {"oak", "fir", "bush", "fence", "cottage", "barn"}
    whole = dv.Level.read(folder / "level.npz")
    assert dv.review.diff(whole.instances, level).same
    assert dv.review.check(whole, clearance={"road 0": 300, "road 1": 300}).ok
    assert np.isfinite(whole.water.heights).any()
    assert dv.Heightfield.read(folder / "unreal/heightmap.png") == ground
    assert image.imread(folder / "picture.png").std() > 0.1
    assert f"oak ({(level.mesh == 'oak').sum():,})" in (folder / "view.html").read_text("utf-8")


def test_the_demo_explains_a_folder_that_it_cannot_make(tmp_path, capsys):
    (tmp_path / "a file").touch()
    assert main(["demo", str(tmp_path / "a file")]) == 1
    assert "a file: " in capsys.readouterr().err


def test_the_demo_writes_nothing_if_one_of_its_files_is_locked(tmp_path, capsys):
    (tmp_path / "level.r16").touch(0o444)
    assert main(["demo", "."]) == 1
    assert "level.r16: The file is read-only" in capsys.readouterr().err
    assert os.listdir(tmp_path) == ["level.r16"]


def test_without_matplotlib_the_demo_names_the_extra(tmp_path, monkeypatch, capsys):
    hide(monkeypatch, "matplotlib")
    hide(monkeypatch, "PIL")
    hide(monkeypatch, "viser")
    assert main(["demo"]) == 0
    assert 'pip install ".[plot]"' in capsys.readouterr().out
    assert sorted(os.listdir(tmp_path / "directive-demo")) == [
        "level.csv",
        "level.npz",
        "level.r16",
    ]


def test_importing_loads_no_extra():
    script = """
        import sys, directive._cli
        from directive import *
        extras = {"bpy", "matplotlib", "pandas", "PIL", "plotly", "pxr", "scipy", "viser"}
        print(extras & set(sys.modules))
    """
    assert output_of(script) == "set()"


def test_plot_pictures_a_file_and_spares_the_heightmap_of_the_same_name(tmp_path, capsys):
    image = pytest.importorskip("matplotlib.image")
    dv.io.write("a.csv", dv.Instances([(0, 0, 0), (90, 50, 0)], attributes={"age": [1, 2]}))
    dv.Heightfield([[0] * 7 + [100]] * 8).write("a.png")
    assert main(["plot", "a.csv", "--by", "age", "--heightmap", "a.png"]) == 0
    assert image.imread("a.csv.png").std() > 0.1
    assert main(["plot", "a.csv", "--heightmap", "a.png", "-o", "a.png"]) == 1
    assert dv.Heightfield.read("a.png").heights.max() == 100
    assert main(["plot", "a.csv", "--by", "size"]) == main(["plot", "a.csv", "-o", "b.doc"]) == 1
    assert "by must be 'mesh' or 'age', got 'size'" in capsys.readouterr().err
    assert sorted(os.listdir(tmp_path)) == ["a.csv", "a.csv.png", "a.png"]


def test_plot_saves_a_page_to_orbit(tmp_path):
    pytest.importorskip("plotly")
    dv.io.write("a.npz", dv.Instances((0, 0, 0), mesh="oak"))
    assert main(["plot", "a.npz", "-o", "a.html"]) == 0
    assert '"name":"oak"' in (tmp_path / "a.html").read_text("utf-8")


def test_convert_goes_through_every_kind_of_file(tmp_path, capsys):
    (tmp_path / "a.csv").write_bytes("X;Y;Mesh;age\r\n12,5;200;Föhre;7\r\n".encode("cp1252"))
    assert main(["convert", "a.csv", "b.csv", "--format", "datatable"]) == 0
    for source, target in ("b.csv", "c.json"), ("c.json", "d.glb"), ("d.glb", "e.npz"):
        assert main(["convert", source, target]) == 0
    assert dv.io.read("e.npz") == dv.Instances((12.5, 200, 0), mesh="Föhre", attributes={"age": 7})
    printed = capsys.readouterr()
    assert printed.out.endswith("Wrote e.npz: 1 instance, 1 mesh, 1 attribute\n")
    (line,) = printed.err.splitlines()
    assert line.startswith("directive: warning: a.csv is not Unicode, and was read as Windows-1252")


def test_convert_rounds_to_decimals_and_refuses_them_before_it_reads(tmp_path, capsys):
    dv.io.write("a.npz", [(1 / 3, 2, -0.999)])
    assert main(["convert", "a.npz", "b.csv", "--decimals", "2"]) == 0
    assert "id_0,,0.33,2.00,-1.00," in (tmp_path / "b.csv").read_text()
    assert main(["convert", "absent.csv", "b.glb", "--decimals", "2"]) == 1
    assert "decimals is for .csv and .json files" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        ("absent.csv", "b.npz", "absent.csv: (No such file|File not found|The system cannot find)"),
        ("a.csv", "b.fbx", "b.fbx: the suffix must be"),
        ("a.csv", "b.npz", "a.csv: line 2, column 'y': 'two' is not a number"),
    ],
)
def test_convert_fails_in_one_line(tmp_path, capsys, source, target, message):
    (tmp_path / "a.csv").write_text("x,y\n1,two\n")
    assert main(["convert", source, target]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert re.match(f"directive: {message}", line)
    assert not (tmp_path / target).exists()


def test_long_work_shows_progress(monkeypatch, capsys):
    monkeypatch.setattr("directive._cli.console.PATIENCE", 0)
    dv.io.write("a.npz", dv.points.grid((100, 100), 1.0))
    assert main(["convert", "a.npz", "b.csv"]) == 0
    assert {"reading 100%", "writing 50%", "writing 100%"} <= {*capsys.readouterr().err.split("\n")}


def test_a_warning_names_the_flag_that_settles_it(tmp_path, capsys):
    (tmp_path / "a.txt").write_bytes("x;y;Вид, род;elev\n1;2;Дуб;3\n".encode("cp1251"))
    assert main(["convert", "a.txt", "b.npz"]) == 0
    height, encoding = capsys.readouterr().err.splitlines()
    assert re.match(r"directive: warning: a\.txt: 'elev' may be a height.*shell: --columns", height)
    assert encoding.endswith("(in the shell: --encoding)")

    convert = ["convert", "--encoding", "cp1251", "a.txt", "b.npz"]
    assert main([*convert, "--columns", "mesh=Вид, род,z=3"]) == 0
    assert dv.io.read("b.npz") == dv.Instances((1, 2, 3), mesh="Дуб")
    assert main([*convert, "--columns", "z=", "--columns", "x=y, y=x"]) == 0
    assert dv.io.read("b.npz").location.tolist() == [[2, 1, 0]]
    assert capsys.readouterr().err == ""


def test_plot_takes_the_options_of_a_heightmap(tmp_path, monkeypatch, capsys):
    pytest.importorskip("matplotlib")
    drawn, draw = [], dv.plot.heightfield
    monkeypatch.setattr(dv.plot, "heightfield", lambda it, ax: drawn.append(it) or draw(it, ax=ax))
    dv.io.write("a.csv", [(0, 0, 0)])
    (tmp_path / "map.r16").write_bytes((32768 + 128).to_bytes(2, "little") * 6)
    command = ["plot", "a.csv", "--heightmap", "map.r16"]
    assert main(command) == main(["plot", "a.csv", "--z-scale", "400"]) == 1
    assert re.search(r"shell: --shape.*\n.*--z-scale is for a --heightmap", capsys.readouterr().err)
    options = ["--shape", "2,3", "--z-scale", "400", "--spacing", "50", "--origin=-9,0,0"]
    assert main(command + options) == 0
    assert drawn == [dv.Heightfield([[400] * 3] * 2, origin=(-9, 0, 0), spacing=50)]


@pytest.mark.skipif(os.name == "nt", reason="closes a descriptor in the child")
@pytest.mark.parametrize("how", ["closed", "a pipe that nobody reads"])
def test_commands_finish_without_stderr(tmp_path, how):
    """There is progress to show, a warning to give, and last an error."""
    (tmp_path / "a.csv").write_text("x,y,elev\n1,2,3\n")
    script = "from directive._cli import console, main; console.PATIENCE = 0; exit(main())"
    reading, writing = os.pipe()
    os.close(reading)
    stderr = {"preexec_fn": lambda: os.close(2)} if how == "closed" else {"stderr": writing}
    results = []
    for source in "a.csv", "absent.csv":
        command = [sys.executable, "-c", script, "convert", tmp_path / source, tmp_path / "b.npz"]
        done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=False, **stderr)
        results.append((done.returncode, done.stdout[:5]))
    os.close(writing)
    assert results == [(0, b"Wrote"), (1, b"")]
    assert dv.io.read("b.npz") == dv.Instances((1, 2, 0), attributes={"elev": 3})
