"""Keeps NumPy's and scikit-learn's own threads out of a computation."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from typing import Any

_lock, _limits, _users = threading.Lock(), ExitStack(), 0


@lru_cache(maxsize=1)
def _libraries() -> Any:
    """The loaded BLAS libraries, which take milliseconds to find. SciPy's own must be loaded first."""
    import scipy.linalg  # noqa: F401
    from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

    return ThreadpoolController()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Limits BLAS to one thread. More would change the rounding of sums, and compete with our own threads.

    The limit holds for the whole process, so of several callers, the last to leave lifts it.
    """
    global _users
    with _lock:
        if not _users:
            _limits.enter_context(_libraries().limit(limits=1, user_api="blas"))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limits.close()
