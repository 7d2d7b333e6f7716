"""directive beside its peers. Run `python dev.py bench`; docs/performance.md has the figures."""

import os

# Before the libraries load: every peer is measured on one thread.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["POLARS_MAX_THREADS"] = "1"
