"""The examples in the README, docs/ and notebooks/ run, and their links lead somewhere."""

import json
import re
import sys
from unittest import mock

import pytest

from .helpers import ROOT, python

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLES = {
    page.name: blocks
    for page in PAGES
    if (blocks := re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL))
}


@pytest.mark.parametrize("page", EXAMPLES)
def test_a_pages_examples_run_in_order(page, in_tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "unreal", mock.MagicMock())
    names = {"__name__": "__main__"}
    for code in EXAMPLES[page]:
        if "dask" in code:
            pytest.importorskip("distributed")
        exec(code, names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.name)
def test_notebooks_run(path):
    pytest.importorskip("matplotlib")
    cells = json.loads(path.read_text("utf-8"))["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    done = python("-c", code, MPLBACKEND="agg")
    assert done.returncode == 0, done.stderr
