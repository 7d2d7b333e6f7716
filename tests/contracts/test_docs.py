"""The examples in the README, docs/ and notebooks/ run, and their links lead somewhere."""

import re
import shlex
import shutil

import pytest

from directive._cli import demo, main

from ..support.helpers import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
COMMANDS = {
    page.name: lines
    for page in PAGES
    if (
        lines := re.findall(
            r"^directive ((?:demo|check|diff|export|convert|plot|view|info)\b.*)",
            page.read_text("utf-8"),
            re.M,
        )
    )
}
NEEDS = {"dask": "distributed", "plot.": "matplotlib", "orbit(": "plotly"}
NEEDS |= {"unreal.export(": "PIL", "flipbook(": "PIL", ".usdc": "pxr", "blender.load(": "bpy"}
NEEDS |= {"dv.view(": "viser", "pandas": "pandas", "shapely": "shapely", "scipy": "scipy"}
NEEDS |= {"trimesh": "trimesh"}
EXAMPLES = {
    page.name: blocks
    for page in PAGES
    if (blocks := re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL))
}


def run_examples(blocks):
    names = {"__name__": "__main__"}
    for code in blocks:
        for word, module in NEEDS.items():
            if word in code:
                pytest.importorskip(module)
        exec(code, names)
    return names


@pytest.mark.parametrize("page", EXAMPLES)
def test_a_pages_examples_run_in_order(page, in_tmp_path):
    run_examples(EXAMPLES[page])


@pytest.fixture
def demo_once(monkeypatch, tmp_path_factory):
    """Several pages start with the demo. It is run for the first, and copied for the others."""
    made, run = tmp_path_factory.getbasetemp() / "demo", demo.run

    def copy(folder):
        if not made.exists():
            run(made)
        shutil.copytree(made, folder, dirs_exist_ok=True)

    monkeypatch.setattr(demo, "run", copy)


@pytest.mark.parametrize("page", COMMANDS)
def test_a_pages_commands_run_in_order(page, in_tmp_path, demo_once):
    pytest.importorskip("matplotlib"), pytest.importorskip("plotly"), pytest.importorskip("viser")
    if page == "review.md":  # whose commands read the example's file
        run_examples(EXAMPLES[page])
    assert {main(shlex.split(line, comments=True)) for line in COMMANDS[page]} == {0}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.programs
@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.name)
def test_notebooks_run_and_are_stored_with_their_pictures(path, tmp_path, monkeypatch):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    notebook = nbformat.read(path, 4)
    stored = pictures(notebook)
    assert any("interact(" in cell.source for cell in notebook.cells)
    assert path.stat().st_size < 1e6  # or GitHub is slow to show it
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
