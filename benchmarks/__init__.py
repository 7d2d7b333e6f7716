"""directive beside its peers. Run `python dev.py bench`; docs/performance.md has the figures."""

import os

# Before NumPy loads: every peer is measured on one thread.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
