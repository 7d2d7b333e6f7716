"""The examples in the README, docs/ and notebooks/ run, and their links lead somewhere."""

import re
import shlex
import sys

import numpy as np
import pytest

import directive as dv
from directive._cli import main

from ..support import unreal
from ..support.helpers import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
COMMANDS = {
    page.name: lines
    for page in PAGES
    if (
        lines := re.findall(
            r"^directive ((?:demo|convert|plot|info)\b.*)", page.read_text("utf-8"), re.M
        )
    )
}
NEEDS = {"dask": "distributed", "plot.": "matplotlib", "orbit(": "plotly"}
EXAMPLES = {
    page.name: blocks
    for page in PAGES
    if (blocks := re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL))
}


@pytest.fixture
def level(monkeypatch):
    """The actors of an empty level, in a stand-in for Unreal's editor."""
    monkeypatch.setitem(sys.modules, "unreal", unreal)
    monkeypatch.setattr(unreal, "level", [])
    return unreal.level


def run_examples(blocks):
    names = {"__name__": "__main__"}
    for code in blocks:
        for word, module in NEEDS.items():
            if word in code:
                pytest.importorskip(module)
        exec(code, names)
    return names


def assert_placed(level, layout):
    components = [component for actor in level for component in actor.components]
    assert sorted(component.mesh.path for component in components) == sorted(set(layout.mesh))
    for component in components:
        expected = layout[layout.mesh == component.mesh.path].transforms
        placed = component.instances
        assert [each.location for each in placed] == expected.location.tolist()
        assert [each.scale for each in placed] == expected.scale.tolist()
        angles = [(each.rotation.pitch, each.rotation.yaw, each.rotation.roll) for each in placed]
        np.testing.assert_allclose(angles, expected.rotators(), atol=1e-9)


@pytest.mark.parametrize("page", EXAMPLES)
def test_a_pages_examples_run_in_order(page, in_tmp_path, level):
    run_examples(EXAMPLES[page])


def test_the_unreal_example_places_the_trees_that_its_page_wrote(in_tmp_path, level):
    names = run_examples(EXAMPLES["files.md"])
    assert_placed(level, names["trees"])


def test_the_unreal_example_keeps_meshes_and_axes_apart(in_tmp_path, level):
    """The page's own trees have one mesh, stand upright and are scaled evenly."""
    values = np.arange(1.0, 10.0).reshape(3, 3)
    layout = dv.Instances(dv.Transforms(100 * values, 5 * values, values), mesh=["a", "b", "a"])
    dv.io.write("trees.npz", layout)
    (example,) = (code for code in EXAMPLES["files.md"] if "import unreal" in code)
    exec(example, {"dv": dv})
    assert_placed(level, layout)


@pytest.mark.parametrize("page", COMMANDS)
def test_a_pages_commands_run_in_order(page, in_tmp_path):
    pytest.importorskip("matplotlib"), pytest.importorskip("plotly")
    assert {main(shlex.split(line, comments=True)) for line in COMMANDS[page]} == {0}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.name)
def test_notebooks_run_and_are_stored_with_their_pictures(path, tmp_path, monkeypatch):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    notebook = nbformat.read(path, 4)
    stored = pictures(notebook)
    monkeypatch.delenv("MPLBACKEND")
    client = nbclient.NotebookClient(notebook, timeout=300)
    # While it plays the browser's part for widgets, nbclient can stall until that timeout.
    client.comm_open_handlers.clear()
    client.execute(cwd=str(tmp_path))
    assert pictures(notebook) >= stored > 0
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    assert [output for output in outputs if output.output_type == "error"] == []  # from sliders


def pictures(notebook):
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    return sum(bool({"image/png", "image/jpeg"} & set(each.get("data", ()))) for each in outputs)
