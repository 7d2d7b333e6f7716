"""Measures and prints the tables of docs/performance.md."""

import argparse
import os
import platform
from importlib.metadata import version

import directive as dv

from .back_ends import back_ends
from .comparisons import kernels, levels, noise, pipeline, sizes, strategy, terrain, world
from .interrupts import interrupts
from .startup import startup

LIBRARIES = (
    "numpy",
    "numba",
    "scipy",
    "bottleneck",
    "shapely",
    "polars",
    "fastscapelib",
    "scikit-image",
    "embreex",
    "libigl",
)


def main() -> None:
    compared = kernels, noise, world, terrain, sizes, pipeline, levels, strategy
    sections = {f.__name__: f for f in (*compared, back_ends, startup, interrupts)}
    parser = argparse.ArgumentParser(prog="python dev.py bench", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(sections)}; all by default")
    chosen = parser.parse_args().sections or sections
    if unknown := set(chosen) - set(sections):
        parser.error(f"no section is called {', '.join(unknown)}")

    libraries = ", ".join(f"{n} {version(n)}" for n in LIBRARIES)
    print(f"{platform.machine()}, {os.cpu_count()} processors, {dv.info().isa}")
    print(f"Python {platform.python_version()} ({platform.python_compiler()}), {libraries}")
    dv.set_threads(1)
    for name in chosen:
        sections[name]()


if __name__ == "__main__":
    main()
