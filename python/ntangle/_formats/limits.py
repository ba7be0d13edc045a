"""The most that one input may hold."""

from __future__ import annotations

from contextlib import AbstractContextManager
from dataclasses import dataclass, fields, replace

from ntangle._checks import whole_number
from ntangle._errors import LimitError
from ntangle._interactive import hiding


@hiding("check")
@dataclass(frozen=True)
class Limits:
    """The limits on reading. Change them with :func:`ntangle.limits`.

    Attributes
    ----------
    nodes, edges
        The most in one file or matrix.
    unpacked_bytes
        The most that one compressed file, or one member of an archive, may unpack to.
    expansion
        How many times its packed size anything may unpack to, once past 64 MiB (512 for arrays).
    nesting
        How many layers of archives and compression may hold a file.

    See Also
    --------
    limits : Changes them.

    Examples
    --------
    >>> import ntangle as nt
    >>> nt.Limits().nesting
    4
    """

    nodes: int = 50_000_000
    edges: int = 1_000_000_000
    unpacked_bytes: int = 8 << 30
    expansion: int = 200
    nesting: int = 4

    def check(self, name: str, count: int, what: str | None = None) -> None:
        """Raises if ``count`` is past the limit called ``name``.

        :meta private:
        """
        if count > (most := getattr(self, name)):
            raise LimitError(
                f"{count:,} {what or name} are more than the limit of {most:,}; "
                f"raise it with ntangle.limits({name}=...)"
            )


_in_force = Limits()


def in_force() -> Limits:
    return _in_force


class _LimitsChange(AbstractContextManager[Limits]):
    def __init__(self, new: Limits) -> None:
        global _in_force
        self._old, self._new = _in_force, new
        _in_force = new

    def __enter__(self) -> Limits:
        return self._new

    def __exit__(self, *_: object) -> None:
        global _in_force
        _in_force = self._old

    def __repr__(self) -> str:
        return repr(self._new)


def limits(
    *,
    nodes: int | None = None,
    edges: int | None = None,
    unpacked_bytes: int | None = None,
    expansion: int | None = None,
    nesting: int | None = None,
) -> AbstractContextManager[Limits]:
    """Changes the limits on reading: for a ``with`` block or, called alone, from now on.

    A collection keeps the limits that were in force when it was made, wherever it is loaded later.

    Parameters
    ----------
    nodes, edges, unpacked_bytes, expansion, nesting
        The new values, which :class:`Limits` explains. A limit that is not given stays as it is.

    Returns
    -------
    context manager
        It gives the new limits, and restores the earlier ones when its block ends.

    See Also
    --------
    Limits : The limits and their defaults.

    Examples
    --------
    >>> import ntangle as nt
    >>> with nt.limits(nodes=200_000_000) as limits:
    ...     limits.nodes
    200000000
    """
    given = zip(fields(Limits), (nodes, edges, unpacked_bytes, expansion, nesting), strict=True)
    checked = {one.name: whole_number(one.name, value, 0, 2**62) for one, value in given if value is not None}
    return _LimitsChange(replace(_in_force, **checked))
