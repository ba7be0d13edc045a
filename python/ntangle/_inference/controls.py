"""What a test holds fixed: numbers, as smooth curves and surfaces, and categories.

Method. Distances depend on size and density in curved ways, and whatever a straight line misses is credited
to any column that follows them. So numbers are spanned by cubic radial bases on their ranks, as in a
thin-plate regression spline. K independent units get min(K / 4, 4 sqrt K) centres. Steps and kinks, which no
smooth basis can follow, are offered apart, and ``design`` adds those that predict a term.

Assumptions. What the basis leaves of the controls' effect is small, either on the responses or on the term.

Cost. The basis takes time and memory in proportion to the networks times the centres.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ntangle._inference import algebra
from ntangle._inference.algebra import Floats

MOST_CENTRES = 200
"""Each centre costs a pass over the distance matrix, so their number stops growing here."""
MOST_STEPS, MOST_KINKS = 200, 24
"""The steps and the kinks that are offered along each number. A true step that falls between two of the 200
misplaces under 0.3% of the networks."""
FEWEST_FOR_CURVES = 12
"""With fewer independent units, curves would leave too little to test with, so only lines are held fixed."""


@dataclass(frozen=True, eq=False)
class Controls:
    """The covariates of a test. Each array has a value for every network, with none missing."""

    numbers: tuple[NDArray[Any], ...] = ()
    """The numeric covariates. Half of the centres go to a curve along the first, so it should be the one that
    matters most."""
    levels: tuple[NDArray[Any], ...] = ()
    """The categorical covariates, as codes."""
    derived: tuple[NDArray[Any], ...] = ()
    """Numbers that follow from the others. They add no line, but curves and steps may run along them."""

    @classmethod
    def size_and_density(cls, nodes: NDArray[Any], edges: NDArray[Any]) -> Controls:
        """The logarithms of density and size, with the mean degree and the links as derived numbers."""
        # A network without links counts as having half of one, so that it has a logarithm.
        size, links = np.maximum(nodes, 2.0), np.maximum(edges, 0.5)
        density = 2 * links / (size * (size - 1))
        return cls((np.log(density), np.log(size)), derived=(links / size, links))

    def __add__(self, other: Controls) -> Controls:
        return Controls(
            self.numbers + other.numbers, self.levels + other.levels, self.derived + other.derived
        )

    def take(self, rows: NDArray[Any]) -> Controls:
        return Controls(
            *(tuple(one[rows] for one in part) for part in (self.numbers, self.levels, self.derived))
        )

    def basis(self, units: int) -> Floats:
        """Columns with variance 1 that span the controls, as finely as so many independent units allow."""
        columns = [np.equal.outer(one, np.unique(one)) for one in self.levels]
        if self.numbers:
            columns.append(algebra.standardised(np.column_stack(self.numbers).astype(float)))
        if self.numbers and units >= FEWEST_FOR_CURVES:
            points = np.column_stack([algebra.ranks(one) for one in self.numbers + self.derived]) / len(
                self.numbers[0]
            )
            centres = int(min(units / 4, 4 * math.sqrt(units), MOST_CENTRES))
            columns += [_radial(points, centres // 2), _radial(points[:, :1], centres - centres // 2)]
        return algebra.standardised(np.hstack(columns).astype(float))

    def breaks(self) -> NDArray[np.float32]:
        """Steps and kinks along each number, as columns: what a smooth basis cannot follow."""
        columns = []
        for one in self.numbers + self.derived:
            rank = (algebra.ranks(one) / len(one)).astype(np.float32)[:, None]
            columns.append(rank > _evenly(np.unique(rank)[:-1], MOST_STEPS))
            columns.append(np.maximum(rank - _evenly(np.unique(rank)[1:-1], MOST_KINKS), 0))
        return np.hstack(columns, dtype=np.float32)


def _evenly(places: NDArray[np.float32], most: int) -> NDArray[np.float32]:
    """At most so many of the places, evenly spaced among them."""
    return places if len(places) <= most else places[(2 * np.arange(most) + 1) * len(places) // (2 * most)]


def _radial(points: Floats, count: int) -> Floats:
    """The cubed distance to each of some centres. Each centre is the point farthest from those before it."""
    nearest = np.linalg.norm(points - points.mean(axis=0), axis=1)
    centre = nearest.argmin()
    columns: list[Floats] = []
    for _ in range(count):
        distances = np.linalg.norm(points - points[centre], axis=1)
        nearest = np.minimum(nearest, distances) if columns else distances
        columns.append(distances**3)
        centre = nearest.argmax()
    return np.column_stack(columns)
