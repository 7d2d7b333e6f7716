"""What `help` shows: examples that run, and signatures that can be read."""

import doctest

import pytest

from ..support.docstrings import DOCSTRINGS, doctest_of, library_for


@pytest.mark.parametrize("name", DOCSTRINGS)
def test_an_example_prints_what_it_shows(name, in_tmp_path):
    pytest.importorskip(library_for(name))
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    outcome = runner.run(doctest_of(name))
    assert outcome.failed == 0 < outcome.attempted
