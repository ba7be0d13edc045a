"""The form in which the attributes of nodes and edges are held."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from types import NoneType
from typing import Any

import numpy as np
from numpy.typing import NDArray

Attributes = Mapping[str, NDArray[Any]]
"""One array for each attribute: a numeric dtype with NaN for missing, or objects with None for missing."""


def as_attribute(values: NDArray[Any] | list[Any]) -> NDArray[Any]:
    """Values as flags, integers or floats if all of them are, or else as objects."""
    if isinstance(values, np.ndarray):
        return values
    kinds = frozenset(map(type, values))
    if (dtype := _common_dtype(kinds)) is not None:
        try:
            return np.array(values, dtype)
        except OverflowError:
            pass
    if float in kinds:
        values = [None if isinstance(value, float) and value != value else value for value in values]
    return np.fromiter(values, object, len(values))


@lru_cache(maxsize=256)
def _common_dtype(kinds: frozenset[type]) -> type | None:
    """It is cached, since thousands of small graphs have attributes of the same few types."""
    if kinds <= {bool, np.bool_}:
        return bool
    if bool in kinds or kinds == {NoneType}:
        return None
    if all(issubclass(kind, int | np.integer) for kind in kinds):
        return np.int64
    numeric = all(issubclass(kind, int | float | np.integer | np.floating | None) for kind in kinds)
    return np.float64 if numeric else None


def numeric_names(attributes: Attributes) -> list[str]:
    return [name for name, values in attributes.items() if values.dtype.kind in "iuf"]


def named_columns(name: str, table: NDArray[Any]) -> dict[str, NDArray[Any]]:
    """The columns of a table as attributes: ``name`` if there is one, or else ``name_0``, ``name_1``, ..."""
    return {name if len(table.T) == 1 else f"{name}_{place}": values for place, values in enumerate(table.T)}
