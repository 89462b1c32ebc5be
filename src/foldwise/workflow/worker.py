"""What runs inside a worker process."""

import ctypes
import gc
import os
import signal
import sys
from typing import Any

from foldwise.names import imported

THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")
PR_SET_PDEATHSIG = 1


def prepare(parent: int) -> None:
    """One thread, so that sums never depend on the core count; and no life beyond the main process."""
    os.environ.update(dict.fromkeys(THREAD_LIMITS, "1"))
    os.environ["ARROW_DEFAULT_MEMORY_POOL"] = "system"  # Arrow's own pool holds on to a large table's memory
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a Python handler would wait for compiled code to return
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        os._exit(1)
    if "numpy" in sys.modules:
        from threadpoolctl import threadpool_limits

        threadpool_limits(1)


def call(name: str, arguments: dict[str, Any]) -> Any:
    load(name)
    return imported(name)(**arguments)


def load(name: str) -> None:
    if name.rpartition(".")[0] not in sys.modules:
        # Collecting garbage takes a third of the time of these imports, and finds none.
        gc.disable()
        try:
            imported(name)
        finally:
            gc.freeze()
            gc.enable()
