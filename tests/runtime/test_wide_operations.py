"""Each wide operation gives the portable back end's bits on every other, for NaN and -0 too.

This compiles wide_operations.c for each back end that the machine can run, if need be emulated.
"""

import functools
import platform
import re
import shutil
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

import pytest

import directive as dv

from ..support.helpers import ROOT

CSRC, PROGRAM = ROOT / "csrc", Path(__file__).with_name("wide_operations.c")
FLAGS = ["-std=c11", "-O2", "-ffp-contract=off", "-Wall", "-Wextra", "-Werror", f"-I{CSRC}"]
AVX512 = "-DDV_USE_AVX512 -mavx512f -mavx512dq -mavx512bw -mavx512vl -mpopcnt"
IS_ARM = platform.machine() in ("aarch64", "arm64")

# The command that compiles each, and any that it is run with.
PORTABLE = "cc -DDV_USE_BASELINE", ""
BACK_ENDS = {
    "baseline, 8 lanes": ("cc -DDV_USE_BASELINE -DDV_BASELINE_LANES=8", ""),
    "baseline, 16 lanes": ("cc -DDV_USE_BASELINE -DDV_BASELINE_LANES=16", ""),
    "baseline, Clang": ("clang -DDV_USE_BASELINE", ""),
    "avx2": ("cc -DDV_USE_AVX2 -mavx2 -mpopcnt", ""),
    "avx2, Clang": ("clang -DDV_USE_AVX2 -mavx2 -mpopcnt", ""),
    "avx512": (f"cc {AVX512}", ""),
    "avx512, Clang": (f"clang {AVX512}", ""),
    "avx512, without VBMI": (f"cc {AVX512} -DWITHOUT_VBMI", ""),
    "neon": ("cc -DDV_USE_NEON", "")
    if IS_ARM
    else ("aarch64-linux-gnu-gcc -static -DDV_USE_NEON", "qemu-aarch64"),
}

pytestmark = [
    pytest.mark.programs,
    pytest.mark.once,
    pytest.mark.skipif(not CSRC.exists(), reason="needs the C sources"),
]


@functools.cache
def results(compiler, emulator):
    """For each operation, the bits of its results."""
    for tool in [compiler.split()[0], *emulator.split()]:
        if not shutil.which(tool):
            pytest.skip(f"needs {tool}")
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "wide_operations")
        subprocess.run([*compiler.split(), *FLAGS, PROGRAM, "-o", program, "-lm"], check=True)
        output = subprocess.check_output([*emulator.split(), program], text=True)
    found = defaultdict(list)
    for name, *bits in map(str.split, output.splitlines()):
        found[name] += bits
    return found


@pytest.mark.parametrize("back_end", BACK_ENDS)
def test_every_operation_gives_the_portable_back_ends_bits(back_end):
    isa = back_end.split(",")[0]
    if isa.startswith("avx") and isa not in dv.info().available_isas:
        pytest.skip(f"this processor cannot run {isa}")
    got, want = results(*BACK_ENDS[back_end]), results(*PORTABLE)
    assert [name for name in want if got[name] != want[name]] == []


def test_every_operation_and_back_end_is_compared():
    defined = re.findall(r"DV_INLINE \w+ (w[bdfimn]_\w+)\(", (CSRC / "simd/baseline.h").read_text())
    tried = {name for names in results(*PORTABLE) for name in names.split(",")}
    assert tried == set(defined)
    chosen = set(re.findall(r"DV_USE_\w+", (CSRC / "simd/wide.h").read_text()))
    assert chosen == set(re.findall(r"DV_USE_\w+", str(BACK_ENDS)))
