"""No instruction is used unless the processor lists it, and the system saves its registers."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import directive as dv

from ..support.helpers import ROOT

PLAIN, AVX2, AVX512, AVX512_VBMI = range(4)

# From Intel's manual: each feature's word (CPUID 1 ECX, 7 EBX, 7 ECX, or XCR0) and its bit there.
# Last comes the level that is left without it.
FEATURES = {
    "popcnt": (0, 23, PLAIN),
    "avx": (0, 28, PLAIN),
    "avx2": (1, 5, PLAIN),
    "avx512f": (1, 16, AVX2),
    "avx512dq": (1, 17, AVX2),
    "avx512bw": (1, 30, AVX2),
    "avx512vl": (1, 31, AVX2),
    "avx512vbmi": (2, 1, AVX512),
    "saving XMM": (3, 1, PLAIN),
    "saving YMM": (3, 2, PLAIN),
    "saving masks": (3, 5, AVX2),
    "saving the upper halves of ZMM": (3, 6, AVX2),
    "saving ZMM 16 to 31": (3, 7, AVX2),
}


@pytest.fixture(scope="module")
def level_of(tmp_path_factory):
    if not (ROOT / "csrc").exists() or not shutil.which("cc"):
        pytest.skip("needs the C sources and a compiler")
    source = Path(__file__).with_name("processor_level.c")
    program = tmp_path_factory.mktemp("processor") / "level"
    subprocess.run(["cc", "-std=c11", f"-I{ROOT / 'csrc'}", source, "-o", program], check=True)
    return lambda words: int(subprocess.check_output([program, *map(str, words)]))


def test_the_listed_features_are_enough(level_of):
    words = [0] * 4
    for word, bit, _ in FEATURES.values():
        words[word] |= 1 << bit
    assert level_of(words) == AVX512_VBMI


@pytest.mark.parametrize(("word", "bit", "level"), FEATURES.values(), ids=FEATURES)
def test_each_feature_is_needed(level_of, word, bit, level):
    words = [2**32 - 1] * 4
    words[word] ^= 1 << bit
    assert level_of(words) == level


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's list of features")
def test_available_instruction_sets_are_the_processors():
    flags = set(Path("/proc/cpuinfo").read_text().split())
    needs = {"avx2": {"avx2"}, "avx512": {"avx512f", "avx512dq", "avx512bw", "avx512vl"}}
    fast = {"x86_64": [isa for isa in needs if needs[isa] <= flags], "aarch64": ["neon"]}
    assert dv.info().available_isas == ("baseline", *fast.get(os.uname().machine, ()))
