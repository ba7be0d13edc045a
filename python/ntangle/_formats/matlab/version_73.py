"""MAT-files of version 7.3, which are HDF5.

The HDF5 library can crash or hang on a damaged file, so h5py runs in a process of its own, which is
``hdf5_process.py``. It starts with the first such file, serves the later ones, and ends when this one does.
"""

from __future__ import annotations

import atexit
import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from ntangle._formats.limits import Limits
from ntangle._formats.options import extra
from ntangle._formats.packing import FREE_ARRAY_BYTES, check_declared

_lock = threading.Lock()
_processes: dict[int, subprocess.Popen[bytes]] = {}
"""By the id of the process that started each, since a forked child must not share its parent's."""


def variables(data: bytes, limits: Limits) -> dict[str, Any]:
    """Arrays by name, with those in structs and cells under names such as ``Problem.A``. Others are None."""
    extra("h5py", "MATLAB's format 7.3")
    from scipy.sparse import csc_array

    most = min(limits.unpacked_bytes, max(FREE_ARRAY_BYTES, limits.expansion * len(data)))
    found, size, problem = _ask((data, most, limits.nesting))
    check_declared(size, len(data), limits, FREE_ARRAY_BYTES)
    if problem is not None:
        raise ValueError(problem)
    return {name: csc_array(*value) if isinstance(value, tuple) else value for name, value in found.items()}


def _ask(question: object) -> Any:
    with _lock:
        if (process := _processes.get(os.getpid())) is None or process.poll() is not None:
            _stop()  # A process that has died still has its pipes open.
            process = _processes[os.getpid()] = subprocess.Popen(
                [sys.executable, "-P", str(Path(__file__).with_name("hdf5_process.py"))],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            )
        assert process.stdin and process.stdout
        try:
            pickle.dump(question, process.stdin, protocol=5)
            process.stdin.flush()
            return pickle.load(process.stdout)
        except BaseException as error:
            _stop()
            if isinstance(error, EOFError | OSError | pickle.UnpicklingError):
                raise ValueError("the HDF5 library stopped while reading it") from None
            raise


@atexit.register
def _stop() -> None:
    if (process := _processes.pop(os.getpid(), None)) is not None:
        with suppress(OSError), process:
            process.kill()
