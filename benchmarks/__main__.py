"""Measures and prints the tables of docs/performance.md."""

import argparse
import os
import platform
from importlib.metadata import version

import directive as dv

from .core import axes, baseline, large, library, patterns, scenes, small, threads
from .files import files
from .floors import floors
from .fractal import fractal
from .hexmap import hexmap
from .interrupts import interrupts
from .startup import plots, startup
from .terrain import scatter, terrain


def main() -> None:
    core = large, small, library, scenes, threads, patterns, axes, floors, baseline
    sections = {
        f.__name__: f
        for f in (*core, fractal, terrain, scatter, hexmap, files, startup, plots, interrupts)
    }
    parser = argparse.ArgumentParser(prog="python dev.py bench", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(sections)}; all by default")
    chosen = parser.parse_args().sections or sections
    if unknown := set(chosen) - set(sections):
        parser.error(f"no section is called {', '.join(unknown)}")

    libraries = ", ".join(f"{n} {version(n)}" for n in ("numpy", "numba", "scipy", "bottleneck"))
    print(f"{platform.machine()}, {os.cpu_count()} processors, {dv.info().isa}")
    print(f"Python {platform.python_version()} ({platform.python_compiler()}), {libraries}")
    dv.set_threads(1)
    for name in chosen:
        sections[name]()


if __name__ == "__main__":
    main()
