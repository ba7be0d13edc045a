"""The user's own features: functions of a rustworkx graph, and tables."""

from __future__ import annotations

import numbers
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ntangle._errors import InputError
from ntangle._input import read_table
from ntangle._input.matching import match_table
from ntangle._network import Network

Function = tuple[str, Callable[[Any], Any]]


@dataclass(frozen=True)
class ExtraFeatures:
    """The functions and tables that were given as ``extra=``."""

    functions: Sequence[Function] = ()
    tables: Sequence[pd.DataFrame] = ()

    @classmethod
    def of(cls, extra: object) -> ExtraFeatures:
        functions: list[Function] = []
        tables = []
        for item in () if extra is None else extra if isinstance(extra, list | tuple) else [extra]:
            if isinstance(item, pd.DataFrame):
                tables.append(item)
            elif isinstance(item, pd.Series):
                tables.append(item.to_frame("extra" if item.name is None else item.name))
            elif isinstance(item, str | os.PathLike):
                tables.append(read_table(item))
            elif isinstance(item, Mapping) and all(map(callable, item.values())):
                functions.extend((str(name), function) for name, function in item.items())
            elif callable(item):
                name = getattr(getattr(item, "func", item), "__name__", "")
                functions.append((name if name.isidentifier() else f"extra_{len(functions)}", item))
            else:
                raise InputError(
                    "extra must be a function of a rustworkx graph, a dict of name -> function, a table "
                    f"with a row for each network, or a list of these, not {type(item).__name__}"
                )
        return cls(functions, tables)

    def matched(self, names: Sequence[str]) -> list[pd.DataFrame]:
        """The tables, with a row for each network in order."""
        return [match_table(table, names, "extra features").table for table in self.tables]

    def columns(
        self, names: Sequence[str], called: Sequence[dict[str, float]]
    ) -> dict[str, NDArray[np.float64]]:
        """Joins the results of :func:`call` for each network with the tables. Infinities count as missing."""
        tables = [pd.DataFrame(list(called))] if self.functions else []
        tables += self.matched(names)
        columns: dict[str, NDArray[np.float64]] = {}
        for name, column in (item for table in tables for item in table.items()):
            try:
                values = pd.to_numeric(column).to_numpy(np.float64, na_value=np.nan)
            except (TypeError, ValueError) as error:
                raise InputError(f"the extra feature {name!r} must hold numbers: {error}") from None
            _add(columns, str(name), np.where(np.isfinite(values), values, np.nan))
        return columns


def call(functions: Sequence[Function], name: str, network: Network, directed: bool) -> dict[str, float]:
    """The row of extra features of one network.

    Each function gives a number, None if it is undefined, or a dict of those.
    """
    row: dict[str, float] = {}
    graph = network.to_rustworkx(directed=directed)
    for label, function in functions:
        try:
            # A copy, since a function may well remove nodes or edges as it goes.
            result = function(graph.copy())
        except Exception as error:
            error.add_note(f"in the extra feature {label!r} of network {name}")
            raise
        for key, value in result.items() if isinstance(result, Mapping) else [(label, result)]:
            if value is not None and not isinstance(value, numbers.Real | np.bool_):
                raise InputError(
                    f"the extra feature {key!r} must be a number, not the {type(value).__name__} "
                    f"that it is for network {name}"
                )
            _add(row, str(key), np.nan if value is None else float(value))
    return row


def _add(columns: dict[str, Any], name: str, value: object) -> None:
    if name in columns:
        raise InputError(f"two extra features are named {name!r}")
    columns[name] = value
