"""What the figures take from a result, and what they say about it."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import NDArray

from ntangle._comparison import Comparison, Tree
from ntangle._errors import InputError
from ntangle._explanation.columns import NUMBER
from ntangle._explanation.metadata import NetworkMetadata, folders, gather_metadata
from ntangle._input.matching import match_values
from ntangle._signature import Signatures
from ntangle._signature.options import spell_sizes
from ntangle._tables.dates import is_date
from ntangle._words import capitalised
from ntangle.plot._canvas import note
from ntangle.plot._colours import Colouring


def expect(figure: str, result: object, *kinds: type) -> None:
    """Refuses a result of the wrong type, and says which types the figure draws."""
    if not isinstance(result, kinds):
        names = " or ".join(kind.__name__ for kind in kinds)
        raise InputError(f"{figure} draws a result of type {names}, not {type(result).__name__}")


def condensed(comparison: Comparison, n: int | None) -> tuple[list[str], NDArray[np.float64]]:
    """The networks that reach the sizes, and the distances between them."""
    rows, distances = comparison.condensed(n)
    if len(rows) < 2:
        raise InputError(f"this figure needs two networks that are large enough, and there are {len(rows)}")
    names = comparison.names
    return [names[row] for row in rows], distances


def sizes_label(sizes: Sequence[int]) -> str:
    spelled = spell_sizes(sizes).replace("..", "\N{EN DASH}")
    return f"n = {spelled}" if len(spelled) <= 18 else f"{len(sizes)} sizes from {sizes[0]} to {sizes[-1]}"


def in_even_ratios(sizes: Sequence[int], most: int) -> list[int]:
    """At most ``most`` of the sizes, from the first to the last, evenly spaced on a logarithmic scale."""
    if len(sizes) <= most:
        return list(sizes)
    wanted = np.geomspace(sizes[0], sizes[-1], most)
    return sorted({sizes[at] for at in np.abs(np.array(sizes) - wanted[:, None]).argmin(axis=1)})


def distance_label(comparison: Comparison, n: int | None) -> str:
    label = capitalised(f"{comparison.label} distance")
    if not comparison.definition.has_sizes:
        return label
    sizes = comparison.sizes if n is None else [int(n)]
    statistics = len(comparison.signatures.options.statistics)
    label += f" of {statistics} statistics" * (statistics > 1)
    return f"{label}{', mean over' if len(sizes) > 1 else ' at'} {sizes_label(sizes)}"


def note_left_out(ax: Axes, comparison: Comparison, n: int | None, lead: str = "") -> None:
    count = len(comparison.left_out(n))
    left_out = f"{count:,} of {len(comparison.names):,} networks too small to show" if count else ""
    note(ax, "\n".join(filter(None, [lead, left_out])))


def _column(result: Comparison | Signatures | Tree, name: str, metadata: Any) -> pd.Series[Any]:
    if isinstance(result, Tree):
        raise InputError(f"a tree knows no column {name!r}; draw its comparison, or give values by name")
    comparison = result if isinstance(result, Comparison) else Comparison(result, "ks")
    known = gather_metadata(comparison, metadata)
    by_text = {**known.own, **{str(column): column for column in known.values}}
    if name not in by_text:
        raise InputError(f"there is no column {name!r}; the columns are {', '.join(map(repr, known.values))}")
    values: pd.Series[Any] = known.values[by_text[name]]
    if values.isna().all():
        raise InputError(f"the column {name!r} has a value for none of the networks")
    return in_days(values) if by_text[name] in times(known) else values.rename(name)


def times(known: NetworkMetadata) -> dict[Hashable, pd.Series[Any]]:
    """The columns of dates or durations, as they were given. ``known`` holds them as seconds."""
    kinds = known.kinds
    return {
        name: column
        for name, column in known.given.items()
        if kinds[name] == NUMBER
        and column.notna().any()
        and (column.dtype.kind in "mM" or all(is_date(str(cell).strip()) for cell in column.dropna()))
    }


def in_days(seconds: pd.Series[Any]) -> pd.Series[float]:
    return (seconds / 86_400).rename(f"{seconds.name} (days)")


def colouring_for(result: Comparison | Signatures | Tree, color: Any, metadata: Any) -> Colouring | None:
    """The colouring that a user's ``color=`` and ``metadata=`` ask for, or None for one colour."""
    if color is None and not isinstance(result, Tree) and (labels := result.labels) is not None:
        return Colouring.of(labels.rename(None), categorical=True)
    if color is None and (found := folders(_names_of(result))) is not None:
        return Colouring.of(found.rename(None))
    return None if color is None or color is False else Colouring.of(values_for(result, color, metadata))


def _names_of(result: Comparison | Signatures | Tree) -> list[str]:
    return list(result if isinstance(result, Signatures) else result.names)


def values_for(result: Comparison | Signatures | Tree, given: Any, metadata: Any) -> pd.Series[Any]:
    """A value for each network, from the name of a column, a mapping by name, or a sequence in order."""
    names = _names_of(result)
    if isinstance(given, str):
        return _column(result, given, metadata)
    return match_values(given, names, "value", complete=False)
