"""The table in docs/nodes.md names, for every node, the topic functions that it really runs."""

import inspect
import operator
import re
import sys

import pytest

import directive as dv

from ..support.helpers import ROOT
from .compare import call
from .fallbacks import accepted

PAGE = (ROOT / "docs/nodes.md").read_text("utf-8").split("## Nodes and their topic functions")[1]
TABLE = re.findall(r"^\| `(\w+)` \| (.+) \|$", PAGE, re.MULTILINE)


def what_runs(name):
    """The code of each Python function that the node calls, and the name of each C function."""
    is_marker = name == "find_screen_edge_location_for_world_location"
    marker = {"camera": dv.Camera(), "location": (1, 2, 3), "edge_percent": 0.9}
    arguments, ran = marker if is_marker else accepted(name), set()
    sys.setprofile(
        lambda frame, event, arg: ran.add(arg.__name__ if event == "c_call" else frame.f_code)
    )
    try:
        call(name, arguments)
    finally:
        sys.setprofile(None)
    return ran


def test_every_node_has_one_row():
    assert sorted(name for name, _ in TABLE) == sorted(dv.nodes.__all__)


@pytest.mark.parametrize(("name", "listed"), TABLE, ids=[name for name, _ in TABLE])
def test_a_node_runs_its_topic_functions_or_their_kernels(name, listed):
    ran = what_runs(name)
    for path in listed.replace("`", "").split(", "):
        topic = operator.attrgetter(path)(dv)
        code = (topic._adopt if inspect.isclass(topic) else topic).__code__
        kernels = {
            word for word in code.co_names if word.startswith("hex") and hasattr(dv._core, word)
        }
        assert code in ran or (kernels and kernels <= ran), path
