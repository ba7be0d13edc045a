"""The connection to the Dask cluster that ``--scheduler`` names."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from ntangle._errors import InputError


@contextmanager
def connected(address: str | None) -> Iterator[Any]:
    """Gives what ``executor=`` takes: a client for the length of the block, or None without an address."""
    if address is None:
        yield None
        return
    if not address.strip():
        raise InputError("--scheduler takes an address, such as tcp://127.0.0.1:8786")
    try:
        import distributed
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install 'ntangle[dask]'") from None
    # Made in two steps: a client that failed to connect, unless closed, holds up the exit for a minute.
    client: Any = object.__new__(distributed.Client)
    with closing(client):
        try:
            client.__init__(address, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise InputError(f"no Dask scheduler answers at {address} ({error})") from None
        if not client.nthreads():
            from ntangle._checks import warn

            warn(f"the cluster at {address} has no workers yet; waiting for one")
        yield client
