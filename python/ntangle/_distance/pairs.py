"""One distance, asked for between any rows."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ntangle import _core
from ntangle._distance.cost import check_seconds, cores
from ntangle._distance.distributions import Distributions
from ntangle._progress import Report, part, progress

Layout = Literal["condensed", "square", "cross"]
Rows = NDArray[np.uint32]


@dataclass(frozen=True, eq=False, kw_only=True)
class Pairs(ABC):
    """The distances between numbered rows, in any layout. Each subclass has one source of distances."""

    threads: int | None = None
    undefined: NDArray[np.bool_] | None = None
    """The rows whose distances are NaN, if there can be any."""

    panel_width: ClassVar[int] = 1
    """How many rows the kernel takes side by side, in the time that it would take for one."""

    def condensed(self, rows: ArrayLike) -> NDArray[np.float64]:
        """Each pair of these rows once, in SciPy's order."""
        count = np.size(rows)
        out = self._computed("condensed", rows, (), (count * (count - 1) // 2,))
        if (undefined := self._undefined_among(rows)).any():
            out[(undefined | undefined[:, None])[np.triu_indices(count, 1)]] = np.nan
        return out

    def square(self, rows: ArrayLike) -> NDArray[np.float64]:
        """The symmetric matrix of these rows."""
        out = self._computed("square", rows, (), (np.size(rows),) * 2)
        undefined = np.flatnonzero(self._undefined_among(rows))
        out[undefined] = out[:, undefined] = np.nan
        return out

    def cross(self, first: ArrayLike, second: ArrayLike) -> NDArray[np.float64]:
        """From each of ``first`` to each of ``second``."""
        out = self._computed("cross", first, second, (np.size(first), np.size(second)))
        out[self._undefined_among(first)] = out[:, self._undefined_among(second)] = np.nan
        return out

    def paired(self, first: ArrayLike, second: ArrayLike) -> NDArray[np.float64]:
        """From each of ``first`` to its own of ``second``."""
        left, right, step = np.asarray(first), np.asarray(second), self.panel_width
        blocks = [slice(start, start + step) for start in range(0, len(left), step)]
        return np.concatenate([[], *(self.cross(left[block], right[block]).diagonal() for block in blocks)])

    def between(self, first: int, second: int) -> float:
        return float(self.cross([first], [second])[0, 0])

    def shares(self, first: int, second: int) -> Mapping[str, float]:
        """What each named part adds to the distance between two rows."""
        return {"whole": self.between(first, second)}

    @abstractmethod
    def fill(
        self, layout: Layout, first: Rows, second: Rows, out: NDArray[np.float64], report: Report
    ) -> None:
        """Writes the distances to the flat array ``out``. ``second`` is empty except in a cross."""

    def _computed(
        self, layout: Layout, first: ArrayLike, second: ArrayLike, shape: tuple[int, ...]
    ) -> NDArray[np.float64]:
        out = np.empty(shape)
        left, right = (np.ascontiguousarray(rows, np.uint32) for rows in (first, second))
        with progress("Distances") as report:
            self.fill(layout, left, right, out.reshape(-1), report)
        return out

    def _undefined_among(self, rows: ArrayLike) -> NDArray[np.bool_]:
        if self.undefined is None:
            return np.zeros(np.size(rows), bool)
        return self.undefined[np.asarray(rows, np.int64)]


class Part(NamedTuple):
    """One term of a distance between distributions, which is the weighted mean of its terms."""

    slot: int
    metric: str
    weight: float
    span: float
    """The range of the values, which a Wasserstein distance is divided by."""


@dataclass(frozen=True, eq=False)
class DistributionPairs(Pairs):
    """The mean over the parts that either row has. A part that only one has counts as 1."""

    distributions: Distributions
    parts: Mapping[str, Part]

    panel_width: ClassVar[int] = 32  # WIDTH in the Rust kernel.

    def fill(
        self, layout: Layout, first: Rows, second: Rows, out: NDArray[np.float64], report: Report
    ) -> None:
        parts = list(self.parts.values())
        _core.distances.pairs(self.distributions, parts, layout, first, second, out, self.threads, report)

    def shares(self, first: int, second: int) -> Mapping[str, float]:
        held = {
            name: one
            for name, one in self.parts.items()
            if any(len(self.distributions.get(row, one.slot)[0]) for row in (first, second))
        }
        weight = sum(one.weight for one in held.values())
        return {
            name: replace(self, parts={name: one}).between(first, second) * one.weight / weight
            for name, one in held.items()
        }


@dataclass(frozen=True, eq=False)
class DescriptorPairs(Pairs):
    """The distances that a Rust kernel gives between its descriptors."""

    kernel: str
    descriptors: _core.metrics.Descriptors
    seconds_a_pair: float

    def fill(
        self, layout: Layout, first: Rows, second: Rows, out: NDArray[np.float64], report: Report
    ) -> None:
        count = len(out) // 2 if layout == "square" else len(out)
        check_seconds(
            f"{count:,} {self.kernel} distances",
            count * self.seconds_a_pair / cores(self.threads),
            "compare a part with signatures.subset(), or search with signatures.nearest()",
        )
        _core.metrics.pairs(self.kernel, self.descriptors, layout, first, second, out, self.threads, report)


@dataclass(frozen=True, eq=False)
class MeanPairs(Pairs):
    """The mean of several distances between the same rows, such as one for each cut by weight."""

    terms: Sequence[Pairs]

    def fill(
        self, layout: Layout, first: Rows, second: Rows, out: NDArray[np.float64], report: Report
    ) -> None:
        share, more = 1 / len(self.terms), np.empty_like(out)
        for place, term in enumerate(self.terms):
            term.fill(layout, first, second, more if place else out, part(report, place * share, share))
            if place:
                out += more
        out /= len(self.terms)

    def paired(self, first: ArrayLike, second: ArrayLike) -> NDArray[np.float64]:
        mean = np.sum([term.paired(first, second) for term in self.terms], axis=0) / len(self.terms)
        return np.where(self._undefined_among(first) | self._undefined_among(second), np.nan, mean)

    def shares(self, first: int, second: int) -> Mapping[str, float]:
        sums: dict[str, float] = {}
        for term in self.terms:
            for name, share in term.shares(first, second).items():
                sums[name] = sums.get(name, 0) + share / len(self.terms)
        return sums


@dataclass(frozen=True, eq=False)
class MatrixPairs(Pairs):
    """The entries of a symmetric matrix."""

    matrix: NDArray[np.float64]

    def fill(
        self, layout: Layout, first: Rows, second: Rows, out: NDArray[np.float64], report: Report
    ) -> None:
        done, columns = 0, (second if layout == "cross" else first).astype(np.intp)
        for place, row in enumerate(first):
            line = self.matrix[row, columns[place + 1 :] if layout == "condensed" else columns]
            out[done : done + len(line)] = line
            done += len(line)
