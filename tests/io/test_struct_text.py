"""The parser of struct text, fuzzed."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from directive.io._table.struct_text import leaves, parse

WORDS = st.text("XYZw3D_", min_size=1, max_size=3)
NUMBERS = st.floats(allow_nan=False).map(repr)
STRUCTS = st.recursive(
    st.lists(st.tuples(WORDS, NUMBERS), max_size=4).map(tuple),
    lambda inner: st.lists(st.tuples(WORDS, NUMBERS | inner), max_size=3).map(tuple),
    max_leaves=5,
)
GOOD = "(Rotation=(X=0.5,W=-1),Scale3D=(Z=2e3))"


def spelled(value, gap=""):
    if isinstance(value, str):
        return value
    return f"({gap}{','.join(f'{name}{gap}={gap}{spelled(v, gap)}{gap}' for name, v in value)})"


def is_well_formed(text):
    """The grammar another way: shrink the innermost structs to a mark until one is left."""
    word = r"\s*[^(),=\s#]+\s*"
    field = rf"{word}=(?:{word}|\s*#\s*)"
    count = 1
    while count:
        text, count = re.subn(rf"\((?:{field},)*(?:{field}|\s*)\)", "#", text)
    return text.strip() == "#"


@given(STRUCTS, st.sampled_from(["", " ", "\t\n"]))
def test_any_struct_comes_back(struct, gap):
    assert parse(spelled(struct, gap)) == struct


@st.composite
def damaged(draw):
    place, cut = draw(st.integers(0, len(GOOD))), draw(st.integers(0, 3))
    return GOOD[:place] + draw(st.text("(),= X1.-", max_size=3)) + GOOD[place + cut :]


@settings(max_examples=300)
@given(damaged() | st.text("(),=X1 ", max_size=12))
def test_it_accepts_the_grammar_and_nothing_else(text):
    if is_well_formed(text):
        assert spelled(parse(text)) == re.sub(r"\s", "", text).replace(",)", ")")
    else:
        with pytest.raises(ValueError, match=r"is not a struct .*: expected"):
            parse(text)


@settings(max_examples=200)
@given(damaged(), st.booleans())
def test_the_short_cut_for_like_rows_changes_nothing(text, is_first):
    def outcome(column):
        try:
            return {path: list(cells[:2]) for path, cells in leaves(column).items()}
        except ValueError:
            return None

    column = [text, GOOD] if is_first else [GOOD, text]
    assert outcome(column) == outcome([*column, None])


def test_limits():
    assert parse("(A=" * 16 + "1" + ")" * 16)
    with pytest.raises(ValueError, match="limit of 16 levels"):
        parse("(A=" * 17 + "1" + ")" * 17)
    with pytest.raises(ValueError, match="limit of 131,072 characters"):
        parse("(" * 10**6)
