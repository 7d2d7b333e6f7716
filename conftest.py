"""For the tests and the docstrings' examples alike: they need no display, and leave nothing."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest

os.environ["MPLBACKEND"] = "agg"


@pytest.fixture
def in_tmp_path(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def tidy(request: pytest.FixtureRequest) -> Iterator[None]:
    if isinstance(request.node, pytest.DoctestItem) and ".plot" in request.node.name:
        pytest.importorskip("plotly" if "orbit" in request.node.name else "matplotlib")
        request.getfixturevalue("in_tmp_path")
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
