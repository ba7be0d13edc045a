"""What differs between a Dask client, a pool of processes and a pool of threads."""

from __future__ import annotations

import os
import platform
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Future, ThreadPoolExecutor, wait
from functools import partial
from pickle import PicklingError
from typing import Any

from ntangle._core import __version__
from ntangle._errors import InputError, NtangleError

_SLOTS_TO_COME = 32
"""The number of threads that is assumed of a cluster whose workers have yet to start."""
_POLL_SECONDS = 0.04
"""A result is awaited in steps this short, since one long wait could miss a Ctrl-C."""


class Workers:
    """An executor, and how many threads each of its tasks may use.

    Tasks in one process that ask for the same number of threads, above one, share a pool of that size. So
    each asks for as many as its process runs tasks, and together they never use more.
    """

    release = __version__

    def __init__(self, executor: Any, threads: int | None) -> None:
        if not callable(getattr(executor, "submit", None)):
            raise InputError(
                f"executor must be a Dask client or a concurrent.futures executor, not {executor!r}"
            )
        dask = sys.modules.get("distributed")
        self._executor, self.threads = executor, threads
        self._is_dask = dask is not None and isinstance(executor, dask.Client)
        self._lost = (BrokenExecutor, CancelledError, *([dask.KilledWorker] if dask else []))
        cores = os.cpu_count() or 1
        if self._is_dask:
            if executor.status in ("closing", "closed"):
                raise InputError("executor is a Dask client that has been closed; make a new one")
            self.slots: int = sum(executor.nthreads().values()) or _SLOTS_TO_COME
        else:
            self.slots = getattr(executor, "_max_workers", None) or cores
        in_a_process = min(self.slots, cores) if isinstance(executor, ThreadPoolExecutor) else 1
        self.threads_of_a_task = partial(_threads, threads, in_a_process)

    def submit(self, task: Callable[[], object]) -> Any:
        if self._is_dask:
            return self._executor.submit(run_ntangle, task, pure=False)
        return self._executor.submit(run_ntangle, task)

    def result(self, future: Any) -> Any:
        while isinstance(future, Future) and not (future.done() or wait([future], _POLL_SECONDS).done):
            pass
        try:
            return future.result()
        except self._lost as error:
            raise NtangleError(
                f"the executor lost a task ({type(error).__name__}: {error}); if a worker ran out of memory, "
                "give it more. With cache=, a rerun of signatures resumes where this one stopped"
            ) from error
        except (PicklingError, AttributeError) as error:
            if not isinstance(error, PicklingError) and "local object" not in str(error):
                raise
            raise InputError(
                f"a pool of processes takes only functions defined at the top of a module ({error})"
            ) from None

    def cancel(self, futures: list[Any]) -> None:
        for future in futures:
            # A Dask task stops being wanted when its future is released, which needs no round trip.
            future.release() if self._is_dask else future.cancel()


def run_ntangle(task: Callable[[], object]) -> object:
    """Gives its name to the tasks on a dashboard."""
    return task()


def check_worker(release: str, paths: Sequence[str]) -> None:
    """Raises if a worker has another release or cannot see the files, since results would then differ."""
    if release != __version__:
        raise NtangleError(f"the worker on {platform.node()} has ntangle {__version__}, not {release}")
    for path in paths:
        if not os.path.exists(path):
            raise InputError(
                f"the worker on {platform.node()} cannot see {path}; workers read their own files, "
                "so put them on a shared disk under the same path"
            )


def _threads(given: int | None, in_a_process: int) -> int:
    if given is None and (dask := sys.modules.get("distributed")):
        try:
            return int(dask.get_worker().state.nthreads)
        except ValueError:
            pass
    return given or in_a_process
