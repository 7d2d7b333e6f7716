"""Each layer of csrc/ keeps to its own business, as docs/architecture.md has it."""

import re
from fnmatch import fnmatch

import pytest

from ..support.helpers import ROOT

CSRC = ROOT / "csrc"
LAYERS = ["simd", "kernels", "runtime", "algorithms", "python"]

# What may stand only in certain files: a pattern that finds it, and those files.
CONFINED = {
    "an intrinsic": (r"\b(_mm\d*_\w+|__m\d+\w*|__mmask\d+|v\w+_[fsu](8|16|32|64))\b", ["simd/*"]),
    "the choice of a back end": (r"\bDV_USE_\w+", ["simd/*", "runtime/isa_*.c"]),
    "a lane count": (r"\b\w+_LANES\b", ["simd/*", "kernels/*"]),
    "Python": (r"Python\.h|<numpy/", ["python/*"]),
    "a topic": (
        r'#include "kernels/(?!batch\.h|block\.h|table\.h)',
        ["kernels/*", "runtime/isa_*.c", "algorithms/*", "python/*"],
    ),
}

pytestmark = pytest.mark.skipif(not CSRC.exists(), reason="needs the C sources")


def trespasses(name, source):
    """What the file of that name has in it, and must not."""
    allowed = LAYERS[: LAYERS.index(name.split("/")[0]) + 1]
    folders = re.findall(r'#include "([^/"]*)', source)
    found = [f"an include of {folder}" for folder in folders if folder not in allowed]
    for what, (pattern, homes) in CONFINED.items():
        if re.search(pattern, source) and not any(fnmatch(name, home) for home in homes):
            found.append(what)
    return found


def test_no_file_trespasses():
    sources = {path.relative_to(CSRC).as_posix(): path for path in CSRC.rglob("*.[ch]")}
    assert {name.split("/")[0] for name in sources} == set(LAYERS)
    found = {name: trespasses(name, path.read_text("utf-8")) for name, path in sources.items()}
    assert {name: faults for name, faults in found.items() if faults} == {}


@pytest.mark.parametrize(
    ("name", "line", "fault"),
    [
        ("runtime/fold.c", '#include "algorithms/stats.h"', "an include of algorithms"),
        ("simd/quat.h", '#include "../kernels/batch.h"', "an include of .."),
        ("runtime/fold.h", '#include "kernels/stats.h"', "a topic"),
        ("kernels/noise.c", "x = _mm512_add_pd(a, b);", "an intrinsic"),
        ("kernels/noise.c", "x = vaddq_f64(a, b);", "an intrinsic"),
        ("kernels/noise.c", "#ifdef DV_USE_AVX2", "the choice of a back end"),
        ("python/wind.c", "count / WD_LANES", "a lane count"),
        ("algorithms/hexmap.c", "#include <Python.h>", "Python"),
    ],
)
def test_each_kind_of_trespass_is_found(name, line, fault):
    assert trespasses(name, line) == [fault]
