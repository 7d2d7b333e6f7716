import dataclasses
import os
import subprocess
import sys
import textwrap
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st

import directive as dv

ROOT = Path(__file__).resolve().parents[2]

# Around the lane widths, the padding, the accumulators, a batch and a block.
LENGTHS = [*range(1, 19), 31, 32, 33, 63, 65, 511, 512, 513, 1023, 1025, 2047, 2048, 2049, 5003]

coordinates = st.floats(-1e5, 1e5)
vectors = st.tuples(coordinates, coordinates, coordinates)
angles = st.floats(-720, 720)
rotators = st.tuples(angles, angles, angles)


def cloud(*shape, seed=0, reach=1e4):
    return np.random.default_rng(seed).uniform(-reach, reach, shape)


def parts(result):
    """The arrays of any result."""
    if dataclasses.is_dataclass(result):
        result = tuple(getattr(result, field.name) for field in dataclasses.fields(result))
    if isinstance(result, tuple):
        return [part for each in result for part in parts(each)]
    if isinstance(result, dv.Transforms):
        return [result.location, result.rotation, result.scale]
    if isinstance(result, dv.Instances):
        return [*parts(result.transforms), result.id, result.mesh.astype("<U")]
    assert result is None or np.asarray(result).dtype != object, "its bytes would be addresses"
    return [np.asarray(result)]


def bits(result):
    """What "the same bits" covers: everything but a NaN's sign and payload."""
    return [
        (
            part.shape,
            part.dtype.str,
            np.where(part != part, part.dtype.type(np.nan), part).tobytes(),
        )
        if part.dtype.kind == "f"
        else (part.shape, part.dtype.str, part.tobytes())
        for part in parts(result)
    ]


def assert_refused(error, call, message, watched):
    """The call raises, and keeps no reference to any of the `watched` arguments."""
    before = [sys.getrefcount(value) for value in watched]
    with pytest.raises(error, match=message):
        call()
    assert [sys.getrefcount(value) for value in watched] == before


def peak_bytes(call):
    """The most that Python and NumPy had asked for at once, whatever the allocator made of it."""
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def hide(monkeypatch, package):
    """As if it were not installed."""
    for name in [package, *(name for name in sys.modules if name.startswith(f"{package}."))]:
        monkeypatch.setitem(sys.modules, name, None)


def python(*arguments, cwd=None, **variables):
    """Run a new interpreter, with none of the caller's DIRECTIVE_* variables."""
    inherited = {name: text for name, text in os.environ.items() if "DIRECTIVE_" not in name}
    return subprocess.run(
        [sys.executable, *arguments],
        cwd=cwd,
        env=inherited | variables,
        capture_output=True,
        text=True,
        timeout=120,
    )


def output_of(script, **variables):
    """The script can import `tests`."""
    done = python("-c", textwrap.dedent(script), cwd=ROOT, **variables)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()
