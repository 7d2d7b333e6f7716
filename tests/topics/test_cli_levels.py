"""The commands for levels, as a pipeline and git run them."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import directive as dv
from directive._cli import main

from ..support.helpers import ROOT
from ..support.levels import INSTANCES, LEVEL


@pytest.fixture(autouse=True)
def _levels(in_tmp_path):
    LEVEL.write("old.npz")
    lifted = INSTANCES[:1].replace(transforms=np.add(INSTANCES.location[:1], (0, 0, 50)))
    LEVEL.replace(instances=dv.Instances.concatenate([lifted, INSTANCES[2:]])).write("new.npz")


def test_check_exits_with_0_for_clean_and_1_for_faults(capsys):
    assert main(["check", "old.npz"]) == 0
    assert capsys.readouterr().out == "No faults in 5 instances\n"
    assert main(["check", "new.npz"]) == 1
    assert "1 floating: 1 wedge" in capsys.readouterr().out
    assert main(["check", "new.npz", "--tolerance", "51"]) == 0
    assert main(["check", "new.npz", "--ungrounded", "wedge", "--ungrounded", "oak"]) == 0
    capsys.readouterr()
    assert main(["check", "old.npz", "--clearance", "ring=1", "--clearance=road=0", "--json"]) == 1
    want = dv.review.check(LEVEL, clearance={"ring": 1, "road": 0})
    assert json.loads(capsys.readouterr().out) == want.to_dict()
    assert set(INSTANCES.id[:3]) <= set(want.obstructing)


def test_diff_exits_with_0_for_the_same_and_1_for_changes(capsys):
    assert main(["diff", "old.npz", "old.npz"]) == 0
    assert capsys.readouterr().out == "No changes\n"
    assert main(["diff", "old.npz", "new.npz", "--json"]) == 1
    told = json.loads(capsys.readouterr().out)
    assert (told["same"], told["moved"], told["removed"]) == (False, [5], [INSTANCES.id[1]])
    assert main(["diff", "old.npz", "new.npz", "--json", "--tolerance", "60"]) == 1
    assert json.loads(capsys.readouterr().out)["moved"] == []


def test_diff_takes_any_layout():
    dv.io.write("a.csv", INSTANCES, format="datatable", decimals=6)
    dv.io.write("a.glb", LEVEL)
    assert main(["diff", "a.csv", "a.glb"]) == 0


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("check absent.npz", "absent.npz: "),
        ("check cut.npz --json", "cut.npz: this is not an .npz archive, or a damaged one"),
        ("check old.npz --clearance lane=3", "clearance must name the level's splines"),
        ("check old.npz --tolerance nan", "tolerance must be"),
        ("diff old.npz cut.npz", "cut.npz: "),
    ],
)
def test_trouble_exits_with_2_and_one_line(capsys, command, message):
    Path("cut.npz").write_bytes(Path("old.npz").read_bytes()[:-40])
    assert main(command.split()) == 2
    printed = capsys.readouterr()
    (line,) = printed.err.splitlines()
    assert line.startswith(f"directive: {message}")
    assert printed.out == ""


def test_neither_a_fault_of_ours_nor_a_wrong_flag_passes_for_a_finding(monkeypatch, capsys):
    monkeypatch.setattr(dv.review, "check", lambda *_, **__: 1 / 0)
    assert main(["check", "old.npz"]) == 2
    assert "ZeroDivisionError" in capsys.readouterr().err
    with pytest.raises(SystemExit, match="2"):
        main(["check", "old.npz", "--clearance", "road"])


def test_the_maps_are_drawn():
    image = pytest.importorskip("matplotlib.image")
    assert main(["check", "new.npz", "--plot", "a.png"]) == 1
    assert main(["diff", "old.npz", "new.npz", "--plot", "b.png"]) == 1
    assert main(["plot", "old.npz", "-o", "c.png"]) == 0
    assert all(image.imread(f"{name}.png").std() > 0.05 for name in "abc")
    assert main(["check", "old.npz", "--plot", "a.doc"]) == 2


def test_export_takes_the_functions_options():
    pytest.importorskip("PIL")
    flags = "--assets wedge=/Game/W --cell-size 900 --foliage Föhre --name Vale --custom-data age"
    assert main(["export", "old.npz", "a", *flags.split(), "--water-material", "/Game/M"]) == 0
    options = {"cell_size": 900, "foliage": "Föhre", "name": "Vale", "custom_data": "age"}
    dv.hosts.unreal.export(
        LEVEL, "b", assets={"wedge": "/Game/W"}, water_material="/Game/M", **options
    )
    a, b = ({path.name: path.read_bytes() for path in Path(side).iterdir()} for side in "ab")
    assert a == b
    assert main(["export", "old.npz", "old.npz"]) == 1


def test_convert_keeps_as_much_of_a_level_as_the_format_holds(capsys):
    for name in "a.npz", "a.glb", "a.csv":
        assert main(["convert", "old.npz", name]) == 0
    assert dv.Level.read("a.npz") == LEVEL
    assert dv.Mesh.read("a.glb").area > LEVEL.ground.to_mesh().area
    assert capsys.readouterr().out.endswith("Wrote a.csv: 5 instances, 2 meshes, 4 attributes\n")


@pytest.mark.skipif(os.name == "nt" or not shutil.which("git"), reason="needs git and a shell")
def test_the_manuals_diff_driver_works_in_git(tmp_path):
    page = (ROOT / "docs/review.md").read_text("utf-8")
    (recipe,) = re.findall(r"```sh\n([^`]*git config[^`]*)```", page)
    command = tmp_path / "bin/directive"
    command.parent.mkdir()
    command.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m directive "$@"\n')
    command.chmod(0o755)
    variables = {name: text for name, text in os.environ.items() if not name.startswith("GIT_")}
    variables["PATH"] = f"{command.parent}{os.pathsep}{os.environ['PATH']}"
    variables["PYTHONPATH"] = str(Path(dv.__file__).parents[1])
    script = f"""
        git init -q
        {recipe}
        cp old.npz 'my level.npz'
        git add 'my level.npz'
        git diff --cached
        cp new.npz 'my level.npz'
        git diff
    """
    done = subprocess.run(["sh", "-ec", script], env=variables, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr
    added, edited = done.stdout.decode().split("my level.npz\n")[1:]
    assert "5 added" in added
    assert "1 moved: 1 wedge" in edited
