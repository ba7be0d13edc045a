"""Checks of option values, with messages that quote the value."""

from __future__ import annotations

import math
import numbers
import warnings
from collections.abc import Collection, Iterable
from pathlib import Path
from sys import _getframe
from types import FrameType
from typing import cast

from ntangle._errors import InputError, NtangleWarning

MAX_THREADS = 1024
"""A larger number is surely a typing error, and could exhaust the threads of the system."""
_LONGEST_CODE = 3
"""Values this short are codes, such as the genotypes AA and Aa, in which case matters."""


def whole_number(name: str, value: object, low: int, high: int | None = None) -> int:
    if isinstance(value, numbers.Real) and not isinstance(value, bool) and value % 1 == 0:
        whole = int(cast(float, value))
        if low <= whole and (high is None or whole <= high):
            return whole
    bounds = f"of at least {low:,}" if high is None else f"from {low:,} to {high:,}"
    raise InputError(f"{name} must be a whole number {bounds}, not {value!r}")


def number(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> float:
    if isinstance(value, numbers.Real) and not isinstance(value, bool) and low <= float(value) <= high:
        return float(value)
    bounds = (
        ""
        if math.isinf(low)
        else f" of at least {low:g}"
        if math.isinf(high)
        else f" from {low:g} to {high:g}"
    )
    raise InputError(f"{name} must be a number{bounds}, not {value!r}")


def one_of(name: str, value: object, choices: Collection[str]) -> str:
    if isinstance(value, str) and value in choices:
        return value
    raise InputError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def true_or_false(name: str, value: object) -> bool:
    """NumPy's booleans, 0 and 1 are taken too. Anything else would count as true whatever it says."""
    if getattr(value, "ndim", 0) == 0 and value in (True, False):
        return bool(value)
    raise InputError(f"{name} must be True or False, not {value!r}")


def seed(value: object) -> int:
    return whole_number("seed", value, 0, 2**64 - 1)


def threads(value: object) -> int | None:
    return None if value is None else whole_number("threads", value, 1, MAX_THREADS)


def warn(message: str) -> None:
    """Warns at the user's own line, however deep in the package the cause was found."""
    package = Path(__file__).parent
    frame: FrameType | None = _getframe()
    level = 1
    while frame is not None and Path(frame.f_code.co_filename).is_relative_to(package):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, NtangleWarning, stacklevel=level)


def warn_of_respellings(what: str, levels: Iterable[object]) -> None:
    """Warns of two values that differ only in case, or in dots and spaces at their ends.

    They are not merged, since case can matter. Short codes, such as genotypes, are not suspected.
    """
    seen: dict[str, str] = {}
    for level in levels:
        if isinstance(level, str) and len(level) > _LONGEST_CODE:
            first = seen.setdefault(level.casefold().strip(". "), level)
            if first != level:
                return warn(
                    f"{first!r} and {level!r} are taken as different {what}; if not, spell them alike"
                )
