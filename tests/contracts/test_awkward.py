"""Every public function gives a result or a clear exception, whatever it is given."""

import contextlib
import gc
import inspect
import random
import sys
import traceback
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import directive as dv

from ..support import awkward
from ..support.docstrings import PACKAGE
from ..support.examples import NAMES, call, calls, example
from ..support.helpers import bits
from ..support.surface import FUNCTIONS

OUR_WORDS = " must ", "set_size_limit", "does not broadcast with", "could overflow", "does not fit"
COMPUTING = [name for name in NAMES if not name.startswith(("plot.", "io.", "hosts.", "set_"))]
COMPUTING = [name for name in COMPUTING if not name.startswith(("view", "View"))]
COMPUTING = [name for name in COMPUTING if not name.endswith((".read", ".write"))]


@pytest.fixture(autouse=True)
def _small_world(in_tmp_path):
    calls()
    dv.set_size_limit(2**22)


def is_clear(error):
    """We raised it, in Python or in a binding, and did not let it through from NumPy."""
    if isinstance(error, OSError):
        return error.filename is not None
    last = traceback.extract_tb(error.__traceback__)[-1]
    is_meant = last.line.startswith("raise") or any(word in str(error) for word in OUR_WORDS)
    kinds = TypeError, ValueError, OverflowError, IndexError
    return isinstance(error, kinds) and PACKAGE in Path(last.filename).parents and is_meant


def changes(name):
    """Each argument in turn, and then several at once."""
    # A statistic needs no room for its result, so it would really read them all.
    is_statistic = name.startswith("stats.") or ("_array_" in name and "get_" in name)
    parameters = inspect.signature(FUNCTIONS[name]).parameters
    choices = {}
    for key, value in calls()[name].items():
        if key == "self":
            choices[key] = list(awkward.values_like(value))
        elif key != "cls" and "VAR" not in parameters[key].kind.name:
            choices[key] = awkward.in_place_of(value, 10**5 if is_statistic else 10**12)
    choices.pop("live", None)  # which would leave servers running
    choices = {key: values for key, values in choices.items() if values}
    rng = random.Random(name)
    singles = [{key: value} for key, values in choices.items() for value in values]
    several = [
        {key: rng.choice(values) for key, values in choices.items() if rng.random() < 0.5}
        for _ in range(40)
    ]
    every = singles + several
    return rng.sample(every, 12) if name.startswith(("plot.", "View.write")) else every


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.filterwarnings("ignore:.*Unreal will pad")
def test_awkward_input_gives_a_result_or_a_clear_exception(name):
    faults = []
    for change in changes(name):
        try:
            call(name, example(name) | change)
        except Exception as error:
            if not is_clear(error):
                where = traceback.extract_tb(error.__traceback__)
                ours = [frame for frame in where if PACKAGE in Path(frame.filename).parents][-1]
                faults.append(
                    f"{Path(ours.filename).name}:{ours.lineno} {error!r:.99} {change!r:.120}"
                )
        dv.set_size_limit(2**22)
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
    assert not faults, "\n".join(faults)


RAMP = np.linspace(0.1, 0.9, 12)
# For the functions whose recorded example has only single numbers or transforms.
ARRAYS = {
    "ease.curve": {"alpha": RAMP},
    "ease.blend": {"start": RAMP, "end": RAMP * 9, "alpha": RAMP[::-1]},
    "Heightfield.drape": {"x": RAMP.reshape(4, 3), "align": 0},
}
TAKE_NO_ARRAY = {
    "RandomStream.frand",
    "Spline.sample_points",
    "Transforms.matrices",
    "Transforms.rotators",
    "ceiling.Ceiling.wind_at_tiles",
    "random.in_annulus",
    "random.in_circle",
}


@pytest.mark.parametrize(
    "name", [n for n in NAMES if "out" in inspect.signature(FUNCTIONS[n]).parameters]
)
def test_out_may_overlap_any_input(name):
    def valid():
        seed = {"rng": 1} if "rng" in calls()[name] else {}
        return example(name) | ARRAYS.get(name, {}) | {"out": None} | seed

    result = call(name, valid())
    if not isinstance(result, np.ndarray | np.generic):
        result = call(name, valid() | {"count": 3}) if "count" in valid() else None
    checked = 0
    for key, value in valid().items():
        if result is None or not awkward.is_numeric(value) or not np.ndim(value):
            continue
        given = np.asarray(value)
        for shift in 0, 1:
            memory = np.zeros(given.nbytes + result.nbytes + 16, np.uint8)
            argument = np.ndarray(given.shape, given.dtype, memory)
            argument[...] = given
            out = np.ndarray(result.shape, result.dtype, memory, 8 * shift)
            assert bits(call(name, valid() | {key: argument, "out": out})) == bits(result)
            checked += 1
    assert bool(checked) == (name not in TAKE_NO_ARRAY)


def attempt(name, arguments):
    with contextlib.suppress(TypeError, ValueError, OverflowError, IndexError):
        call(name, arguments)


@pytest.mark.once
@pytest.mark.parametrize("name", COMPUTING)
def test_neither_success_nor_failure_leaks(name):
    """Each argument is refused in turn, after those before it have been read."""
    valid = calls()[name]
    keys = [key for key in valid if key not in ("self", "cls")]
    arrays = {
        key: np.array(valid[key])
        for key in keys
        if awkward.is_numeric(valid[key]) and np.ndim(valid[key])
    }
    wrong = "text " + name, np.full(7, np.nan)
    cases = [{}, arrays, *(arrays | {key: value} for key in keys for value in wrong)]

    def run():
        for case in cases:
            attempt(name, example(name) | case)

    def measure():
        (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
        gc.collect()
        watched = *arrays.values(), *wrong
        return tracemalloc.get_traced_memory()[0], [sys.getrefcount(each) for each in watched]

    gc.freeze()  # or each collection would walk through all of pytest
    tracemalloc.start()
    try:
        growth = []
        # Caches fill up and then stop growing. A leak of one object a call never does.
        while len(growth) < 20 and min(growth, default=999) >= 8 * 16:
            before, references = measure()
            for _ in range(8):
                run()
            after, more_references = measure()
            growth.append(after - before - sys.getsizeof(references))
    finally:
        tracemalloc.stop()
        gc.unfreeze()
    assert more_references == references
    assert min(growth) < 8 * 16
