"""What `help` shows: examples that run, and signatures that can be read."""

import doctest
import inspect
import pydoc
import re
import typing

import pytest

import directive as dv

from ..support.docstrings import DOCSTRINGS, doctest_of, library_for
from ..support.surface import members


@pytest.mark.parametrize("name", DOCSTRINGS)
def test_an_example_prints_what_it_shows(name, in_tmp_path):
    pytest.importorskip(library_for(name))
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    outcome = runner.run(doctest_of(name))
    assert outcome.failed == 0 < outcome.attempted


def test_signatures_give_types_by_their_short_names():
    """Expanded, `ArrayLike` alone is 400 characters of NumPy's and typing's private names."""
    expanded = re.compile(r"^[ |]*\w+\(.*(?:\w: |-> ).*\b(?:numpy|directive)\.\w.*$", re.M)
    for name, value in members():
        if callable(value):
            text = pydoc.render_doc(value, renderer=pydoc.plaintext)
            assert expanded.findall(text) == [], name


def test_the_types_of_a_classes_fields_can_be_resolved():
    hints = {name: typing.get_type_hints(kind) for name, kind in members() if inspect.isclass(kind)}
    assert hints["portals.Capture"]["camera"] is dv.Camera
