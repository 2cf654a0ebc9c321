"""Loads the core, and OpenMP with it.

By default OpenMP's idle threads spin for milliseconds, and on a busy computer a fit then takes thirty times
as long. It reads its settings once, as it loads.
"""

import importlib
import os

_is_chosen = "OMP_WAIT_POLICY" in os.environ or "GOMP_SPINCOUNT" in os.environ
if not _is_chosen:
    os.environ["GOMP_SPINCOUNT"] = "1000"
try:
    importlib.import_module("._core", __package__)
finally:
    if not _is_chosen:
        del os.environ["GOMP_SPINCOUNT"]
