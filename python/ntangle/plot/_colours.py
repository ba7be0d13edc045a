"""From a property of each network to its colour."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm, Normalize

from ntangle._input.paths import natural_key
from ntangle._tables import id_text
from ntangle.plot._text import captions

OKABE_ITO = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442")
TOL_MUTED = (
    "#332288", "#88ccee", "#117733", "#ddcc77", "#cc6677", "#44aa99", "#882255", "#999933", "#aa4499",
)  # fmt: skip
"""Two palettes made for colour-blind readers. No larger palette stays distinct for them."""

MAIN, SECOND = OKABE_ITO[0], OKABE_ITO[5]
OTHER, MISSING, INK, FAINT = "#a6a6a6", "#e3e3e3", "#333333", "#b5b5b5"
NUMBERS, DISTANCES = "viridis", "magma"

CLIPPED, FEWEST_CLIPPED = 0.02, 100
"""The share of the values that lie beyond each end of a colour scale, once there are this many."""
WIDE_RANGE, CROWDED = 50, 4
"""A scale is logarithmic if its top is this many times its bottom, and this many times the median. A linear
one would then give half the networks nearly the same colour."""


def palette(count: int) -> tuple[str, ...]:
    """Distinct colours for ``count`` categories, or for as many as the larger palette has."""
    return (OKABE_ITO if count <= len(OKABE_ITO) else TOL_MUTED)[:count]


@dataclass(frozen=True, eq=False)
class Colouring:
    """A colour for each network. It is made for the whole collection, so all figures agree on it."""

    title: str
    values: pd.Series[Any]
    """The property by network name: floats for a number, and otherwise text. It is NaN where unknown."""
    like: Colouring | None = None
    """Another colouring of the same categories, whose colours this one keeps."""

    @classmethod
    def of(cls, values: pd.Series[Any], *, categorical: bool = False) -> Colouring:
        title = "" if values.name is None else str(values.name)
        if values.dtype.kind in "iuf" and not categorical:
            numbers = values.astype(float)
            return cls(title, numbers.where(np.isfinite(numbers)))
        return cls(title, values.astype(object).map(id_text, na_action="ignore").astype(object))

    @cached_property
    def limits(self) -> tuple[float, float]:
        """The ends of a number's scale. Among many, a few extremes would leave the rest one colour."""
        low, high = self.values.quantile(
            [CLIPPED, 1 - CLIPPED] if self.values.count() >= FEWEST_CLIPPED else [0, 1]
        )
        return (low, high) if low < high else (self.values.min(), self.values.max())

    @property
    def logarithmic(self) -> bool:
        """Whether these are positive numbers that span a wide range, and crowd at the low end."""
        if self.values.dtype.kind != "f" or not self.values.min() > 0:
            return False
        return bool(max(WIDE_RANGE * self.limits[0], CROWDED * self.values.median()) <= self.limits[1])

    @cached_property
    def scale(self) -> ScalarMappable | None:
        """The colour scale of a number, or None for a category."""
        if self.values.dtype.kind != "f" or self.values.isna().all():
            return None
        low, high = self.limits
        if low == high:
            low, high = low - 0.5, high + 0.5
        norm = LogNorm(low, high) if self.logarithmic else Normalize(low, high)
        colours = mpl.colormaps[NUMBERS].with_extremes(bad=MISSING)
        # The colour bar then ends in points where values lie beyond it.
        beyond = (low > self.values.min()) + 2 * (high < self.values.max())
        colours.colorbar_extend = ["neither", "min", "max", "both"][beyond]
        return ScalarMappable(norm, colours)

    @cached_property
    def categories(self) -> Mapping[str, str]:
        """The colours of the categories that have their own: all of them, or else the commonest."""
        if self.like is not None:
            return self.like.categories
        counts = self.values.value_counts()
        ordered = sorted(map(str, counts.index), key=natural_key)
        if len(ordered) > len(TOL_MUTED):
            ordered.sort(key=lambda category: -counts[category])
        return dict(zip(ordered, palette(len(ordered)), strict=False))

    def colours(self, names: Sequence[str]) -> list[str]:
        values = self.values.reindex(list(names))
        if self.scale is not None:
            shades = np.round(255 * self.scale.to_rgba(np.ma.masked_invalid(values.to_numpy()))).astype(int)
            return [f"#{red:02x}{green:02x}{blue:02x}" for red, green, blue, _ in shades.tolist()]
        return [self.colour(value) for value in values]

    def colour(self, category: Any) -> str:
        return MISSING if pd.isna(category) else self.categories.get(id_text(category), OTHER)

    def entries(self, names: Sequence[str]) -> list[tuple[str, str]]:
        """The text and colour of each line of a legend for these networks."""
        values = self.values.reindex(list(names))
        entries = []
        if self.scale is None:
            present = set(values.dropna())
            shown = {name: colour for name, colour in self.categories.items() if name in present}
            entries = list(zip(captions(shown, 28), shown.values(), strict=True))
            if others := present - self.categories.keys():
                entries.append((f"{len(others):,} other{'s' * (len(others) > 1)}", OTHER))
        return [*entries, *[("no value", MISSING)] * bool(values.isna().any())]
