"""Says what to run when the package is imported from a checkout that has not been built."""

import os
from importlib.util import find_spec

if find_spec("directive._core") is None:
    folder = os.path.dirname(os.path.dirname(__file__))
    raise ImportError(
        f"directive's C extension is not built in {folder}.\n"
        "From the folder above that one, run `python -m pip install -e .` to build it for this\n"
        "Python, or `python dev.py demo` to build it in .venv. If you have already run\n"
        "`pip install .`, start Python in another folder: here the sources hide that copy."
    )
