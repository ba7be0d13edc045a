"""A term to test, what is held fixed, and the null draws that suit them.

Method. Related networks give two separate questions. One is whether groups with different values differ, and
each group is then one row, its centroid. The other is whether networks differ with the value inside their
groups. Each question is a *stratum*.

With nothing held fixed, the rows are permuted. Controls are removed from both the term and the responses, and
the signs of the term's residuals are then flipped, which keeps each network's own variance.

Snapshots that overlap are thinned to those that share no events. Even those depend on their past if links
persist. A series can then be rewritten as a sum of cosines in time, whose weights serve as the rows.

Assumptions. Permutation is exact if the rows are exchangeable. Flipping is valid in large samples if the
controls describe either the term or the responses well. The weights of the cosines are nearly independent if
the series is stationary.

Cost. A design takes time in proportion to the networks times the square of the number of control columns.

Source. Hemerik, Goeman and Finos (2020), Robust testing in generalized linear models by sign flipping score
contributions, Journal of the Royal Statistical Society B 82.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ntangle import _checks, _core
from ntangle._inference import algebra
from ntangle._inference.algebra import Codes, Floats
from ntangle._inference.controls import Controls
from ntangle._inference.groups import Groups

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Scope = Literal["freely", "among groups", "within groups", "disjoint snapshots", "as a time series"]
"""Where a term is permuted or flipped, in the words of the column ``permuted`` of ``explain``."""

LEAST_LEFT = 0.02
"""The share of a term's variance that the controls must leave for it to be tested. A smaller remainder is
mostly the misfit of their basis, and says little about the term."""
MOST_BREAKS, BREAK_CHANCE = 30, 0.5
"""A *break* is a step or a kink along a control. A term may add up to 30 of them to the controls, and chance
alone adds about half a break. That is lenient because a needless break only costs a degree of freedom, while
a missed one gives false alarms."""
MOST_LEVELS = 500
"""Where each level needs a column of its own, the rarest past this number are pooled."""
MOST_PERMUTED_COLUMNS = 8
"""A term with more columns is tested by flipping signs. Each permuted column costs a pass over the distances,
while flips cost two passes for any number of columns."""
GROUPS_TO_FLIP = 12
"""A term that varies within so many groups is tested by flipping whole groups, which allows for any
dependence inside them. Fewer have too few patterns of signs to pass a correction for several columns."""
LEAST_WEIGHT = 0.1
"""The least weight of a stratum in a combined test, so that a strong effect in the lesser of the two can
still be found."""
MOST_INFLATION = 1.2
"""Snapshots are permuted like independent networks unless their dependence on the past would raise a term's
sum of squares by more than this factor. Flipping cosines is valid either way, but has less power."""
SPECTRUM_BANDS, LEAST_SPECTRUM_REACH = 8, 3
"""One cosine is a poor estimate of the noise at its frequency. So the noise is averaged over an eighth of all
the cosines, and over at least three on each side."""
LEAST_ROOM = 1e-6
"""It keeps a cosine that the controls and the term fill completely from dividing by zero."""
LEAST_BREAK_LENGTH = 2e-5
"""The breaks are in single precision, so one with less of its squared length left holds only rounding."""
MOST_PERMUTATIONS = 10_000_000
"""The statistic of every draw is kept, which then takes 80 MB for each test."""
BATCH_CELLS, BATCH_STEP = 1 << 22, 32
"""Draws come in batches of about so many entries, and of a multiple of the kernel's 32 lanes."""


class Shuffles(NamedTuple):
    """How many null draws to make, from which seed, and on how many threads."""

    permutations: int
    seed: int
    threads: int | None = None

    @classmethod
    def checked(
        cls, permutations: object, seed: object, threads: object, fewest: int, most: int = MOST_PERMUTATIONS
    ) -> Shuffles:
        """Checks the options of a public function."""
        count = _checks.whole_number("permutations", permutations, fewest, most)
        return cls(count, _checks.seed(seed), _checks.threads(threads))


@dataclass(frozen=True, eq=False)
class Stratum:
    """The rows that one kind of comparison is made between, and what is removed from them."""

    scope: Scope
    combining: csr_array | None
    """The matrix that averages or selects networks to give the rows. It is None if the rows are the
    networks."""
    blocks: Codes
    """Differences between blocks are removed, and rows trade places only within them."""
    controls: Controls | None
    in_time: bool = False
    """Whether the rows are snapshots, in their order."""
    fitted: Floats | None = None
    """If it is given, this basis is :attr:`held`. That is how a stratum is derived from another."""
    _orders: dict[tuple[int, int, int], NDArray[np.uint32]] = field(default_factory=dict)

    @cached_property
    def held(self) -> Floats:
        """An orthonormal basis of the controls, less the differences between blocks."""
        if self.fitted is not None:
            return self.fitted
        if self.controls is None or not (self.controls.numbers or self.controls.levels):
            return np.empty((len(self.blocks), 0))
        basis = self.controls.basis(len(self.blocks) - int(self.blocks.max()))
        return algebra.orthonormal(self.centre(basis) / np.sqrt(len(self.blocks)))

    @property
    def freedom(self) -> int:
        """The degrees of freedom that the blocks and the controls leave."""
        return int(len(self.blocks) - int(self.blocks.max()) - 1 - self.held.shape[1])

    def centre(self, values: NDArray[Any]) -> Floats:
        """Turns a row for each network into the rows of the stratum, less the means of their blocks."""
        rows = algebra.centred(values if self.combining is None else self.combining @ values, self.blocks)
        return algebra.cosines(rows) if self.is_cosines else rows

    @property
    def is_cosines(self) -> bool:
        return self.scope == "as a time series"

    @cached_property
    def in_cosines(self) -> Stratum:
        """For snapshots in order of time, the same stratum with a row for each cosine."""
        return replace(self, scope="as a time series", in_time=False, fitted=algebra.cosines(self.held))

    def residual(self, rows: Floats) -> Floats:
        """The rows with the controls removed."""
        return (
            rows - algebra.product(self.held, algebra.product(self.held.T, rows)) if self.held.size else rows
        )

    def fitted_to(self, values: NDArray[Any]) -> Stratum:
        """Also holds fixed any steps and kinks in the controls that predict a term beyond chance.

        A column such as "sparse, medium or dense" is no smooth function of density. What a smooth basis
        leaves of it would match what that basis leaves of the distances, and pass for an effect.
        """
        from scipy.special import betaincc

        if self.controls is None or not self.controls.numbers or self.freedom < 2:
            return self
        breaks, lengths = self._breaks
        held, left = self.held, self.residual(self.span(values))
        for _ in range(MOST_BREAKS):
            term = algebra.orthonormal(left, LEAST_LEFT)
            spare = self.freedom - (held.shape[1] - self.held.shape[1]) - term.shape[1]
            if not term.size or spare < 1 or not len(lengths):
                break
            gains = np.square(algebra.product(breaks, term.astype(np.float32))).sum(axis=1) / lengths
            best = gains.argmax()
            if betaincc(term.shape[1] / 2, spare / 2, min(gains[best], 1)) > BREAK_CHANCE / len(gains):
                break
            added = breaks[best, :, None] - held @ (held.T @ breaks[best, :, None])
            added = algebra.orthonormal(algebra.centred(added, self.blocks))
            held, left = np.hstack([held, added]), left - added @ (added.T @ left)
            lengths = _usable(lengths - np.square(breaks @ added.astype(np.float32)).sum(axis=1))
        return self if held is self.held else replace(self, fitted=held)

    def span(self, values: NDArray[Any]) -> Floats:
        """Orthonormal columns for a term, less the differences between blocks."""
        return algebra.orthonormal(self.centre(_columns(values) / np.sqrt(len(values))))

    @cached_property
    def _breaks(self) -> tuple[NDArray[np.float32], Floats]:
        """A row for each break, and the squared length that the blocks and the smooth basis leave of it."""
        assert self.controls is not None
        breaks = np.ascontiguousarray(self.centre(self.controls.breaks()).T, np.float32)
        breaks /= np.maximum(np.linalg.norm(breaks, axis=1, keepdims=True), 1e-3)
        fitted = algebra.product(breaks, self.held.astype(np.float32))
        return breaks, _usable(np.square(breaks).sum(axis=1) - np.square(fitted).sum(axis=1))

    def orders(self, first: int, count: int, shuffles: Shuffles) -> NDArray[np.uint32]:
        """A batch of permutations. The latest is kept, as most tests need only one and all terms share it."""
        key = first, count, shuffles.seed
        if key not in self._orders:
            self._orders.clear()
            self._orders[key] = _core.explain.orders(self.blocks, *key, shuffles.threads)
        return self._orders[key]


@dataclass(frozen=True, eq=False)
class Design:
    """One term in one stratum. Make them with :meth:`Layout.designs`."""

    stratum: Stratum
    values: NDArray[Any]
    """For each network, a float for a number or a code for a category."""
    units: int
    """How many independent networks or groups the test rests on."""
    weight: float = 1.0
    """The weight of this stratum in a test that combines the strata."""
    together: Codes | None = None
    """Rows that share a code have their signs flipped together."""

    @property
    def scope(self) -> Scope:
        return self.stratum.scope

    @property
    def held(self) -> Floats:
        return self.stratum.held

    @property
    def blocks(self) -> Codes:
        return self.stratum.blocks

    @cached_property
    def term(self) -> Floats:
        """Orthonormal columns for what the term adds to the blocks and the controls.

        A single column rises with the number, or with the higher of two codes.
        """
        term = algebra.orthonormal(self.stratum.residual(self.stratum.span(self.values)), LEAST_LEFT)
        if term.shape[1] != 1:
            return term
        return term * np.sign(self.stratum.centre(_columns(self.values))[:, -1] @ term)

    @cached_property
    def levels(self) -> Codes | None:
        """Each row's level, if the term is a category with nothing but its mean removed."""
        combining = self.stratum.combining
        if self.values.dtype.kind == "f" or self.blocks.any() or self.held.size or self.stratum.is_cosines:
            return None
        if combining is None:
            return algebra.codes(self.values)
        members, starts = self.values[combining.indices], combining.indptr[:-1]
        is_whole = np.array_equal(members, np.repeat(members[starts], np.diff(combining.indptr)))
        return algebra.codes(members[starts]) if is_whole else None

    @property
    def rank(self) -> int:
        """The term's degrees of freedom: 0 if the controls predict it, or if it leaves no others."""
        rank = self.term.shape[1] if self.levels is None else int(self.levels.max())
        return rank if rank < self.stratum.freedom else 0

    @property
    def freedom(self) -> int:
        """The residual degrees of freedom."""
        return self.stratum.freedom - self.rank

    @property
    def flips(self) -> bool:
        """Whether the draws are signs, and not permutations."""
        is_wide = self.levels is None and self.rank > MOST_PERMUTED_COLUMNS
        return self.together is not None or self.held.size > 0 or is_wide or self.stratum.is_cosines

    def in_cosines(self) -> Design:
        """For snapshots in order of time, the design that allows for their dependence on the past."""
        return replace(self, stratum=self.stratum.in_cosines)

    @cached_property
    def leverage(self) -> Floats:
        """For each row, the share of its own noise that the blocks, the controls and the term absorb."""
        of_blocks = 1 / np.bincount(self.blocks)[self.blocks]
        return np.asarray(of_blocks + np.square(self.held).sum(axis=1) + np.square(self.term).sum(axis=1))

    def is_inflated_by(self, noise: Floats) -> bool:
        """For a design in cosines: whether noise that depends on its past would pass for the term's effect.

        ``noise`` is the sum of squares that the controls and the term leave at each cosine, so a real effect
        does not count as dependence. The first cosine is the constant, which holds nothing.
        """
        from scipy.ndimage import uniform_filter1d

        shares = np.square(self.term).sum(axis=1)
        room = np.maximum(1 - shares - np.square(self.held).sum(axis=1), LEAST_ROOM)[1:]
        width = 2 * max(len(shares) // SPECTRUM_BANDS // 2, LEAST_SPECTRUM_REACH) + 1
        spectrum = uniform_filter1d(noise[1:], width) / uniform_filter1d(room, width)
        at_term = shares[1:] @ spectrum / self.term.shape[1]
        return bool(at_term > MOST_INFLATION * noise[1:].sum() / room.sum() + algebra.NO_LENGTH)

    def reduce(self, responses: Floats) -> Floats:
        """Turns a row for each network into the rows of :attr:`term`, with blocks and controls removed."""
        return self.stratum.residual(self.stratum.centre(responses))

    def draws(self, permutations: int, seed: int, threads: int | None = None) -> Iterator[NDArray[Any]]:
        """Batches with a row for each draw: int8 signs if :attr:`flips`, and otherwise uint32 orders.

        The very first draw changes nothing, and ``permutations`` random ones follow. Under an order, row
        ``i`` takes the term of row ``order[i]``.
        """
        rows = len(self.blocks)
        step = BATCH_STEP * max(BATCH_CELLS // (BATCH_STEP * rows), 1)
        for first in range(0, permutations + 1, step):
            count = min(step, permutations + 1 - first)
            if not self.flips:
                yield self.stratum.orders(first, count, Shuffles(permutations, seed, threads))
                continue
            units = rows if self.together is None else int(self.together.max()) + 1
            bits = np.frombuffer(np.random.default_rng([seed, first]).bytes(-(-count * units // 8)), np.uint8)
            signs = 1 - 2 * np.unpackbits(bits, count=count * units).view(np.int8).reshape(count, units)
            if not first:
                signs[0] = 1
            yield signs if self.together is None else signs.take(self.together, axis=1)


class Layout:
    """How some networks are related, and what is held fixed among them.

    If there are groups, every network must have one. ``times`` is the result of :func:`time_order`, and is
    passed over if the groups are anything but overlapping snapshots.
    """

    def __init__(
        self,
        count: int,
        groups: Groups | None = None,
        controls: Controls | None = None,
        times: NDArray[np.intp] | None = None,
    ) -> None:
        self._count, self._groups, self._controls = count, groups, controls
        self._times = times if groups is None else None if groups.spans is None else groups.spans[:, 0]
        self._codes = None
        if groups is not None and groups.spans is None and 1 < groups.count < count:
            self._codes = algebra.codes(groups.codes)

    def designs(self, values: NDArray[Any]) -> list[Design]:
        """A design for each stratum in which the term varies, the one with the most weight first.

        ``values`` holds floats for a number, or integer codes for a category. Cumulative snapshots have no
        design, since no two of them are independent.
        """
        return [replace(one, stratum=one.stratum.fitted_to(values)) for one in self._designs(values)]

    def free(self, values: NDArray[Any]) -> Design:
        """The design that takes all the networks as independent. A term's fit is always described by it."""
        return Design(self.whole.fitted_to(values), values, self._count)

    def _designs(self, values: NDArray[Any]) -> list[Design]:
        if self._times is not None:
            kept = values[self._snapshots]
            return [Design(self._series, values, len(kept))] if (kept != kept[0]).any() else []
        if (groups := self._codes) is None:
            return [Design(self.whole, values, self._count)]
        count, mixed = int(groups.max()) + 1, algebra.mixed_groups(values, groups)
        # Copies are at distance 0 from each other, so there is nothing to test within their groups.
        if not len(mixed) or (self._groups is not None and self._groups.origin == "copies"):
            return [Design(self._among, values, count)]
        columns = algebra.centred(_columns(values), self.whole.blocks)
        share = np.square(algebra.centred(columns, groups)).sum() / np.square(columns).sum()
        together = self._flipped_together(groups, mixed, values)
        if share > 1 - algebra.NO_LENGTH:
            return [Design(self._within, values, len(mixed), 1.0, together)]
        weight = float(np.clip(share, LEAST_WEIGHT, 1 - LEAST_WEIGHT))
        both = [
            Design(self._among, values, count, 1 - weight),
            Design(self._within, values, len(mixed), weight, together),
        ]
        return sorted(both, key=lambda design: -design.weight)

    def take(self, kept: NDArray[np.bool_]) -> Layout:
        """The layout of some of the networks."""
        if kept.all():
            return self
        groups, controls = self._groups, self._controls
        times = None if self._times is None else self._times[kept]
        return Layout(int(kept.sum()), groups and groups.take(kept), controls and controls.take(kept), times)

    @cached_property
    def whole(self) -> Stratum:
        """All the networks, taken as independent."""
        return Stratum("freely", None, np.zeros(self._count, np.uint32), self._controls)

    @cached_property
    def _among(self) -> Stratum:
        assert self._codes is not None
        blocks = np.zeros(self._codes.max() + 1, np.uint32)
        return Stratum("among groups", algebra.averaging(self._codes), blocks, self._controls)

    @cached_property
    def _within(self) -> Stratum:
        assert self._codes is not None
        return Stratum("within groups", None, self._codes, self._controls)

    @cached_property
    def _snapshots(self) -> NDArray[np.intp]:
        """The positions of the snapshots that share no events, in order of time."""
        assert self._times is not None
        order = np.argsort(self._times, kind="stable")
        return order if self._groups is None else order[self._groups.disjoint()[order]]

    @cached_property
    def _series(self) -> Stratum:
        from scipy.sparse import eye_array

        scope: Scope = "freely" if self._groups is None else "disjoint snapshots"
        choosing = eye_array(self._count, format="csr")[self._snapshots]
        return Stratum(scope, choosing, np.zeros(len(self._snapshots), np.uint32), self._controls, True)

    def _flipped_together(self, groups: Codes, mixed: Codes, values: NDArray[Any]) -> Codes | None:
        """For a test within groups, the sets of networks whose signs are flipped as one, or None.

        Whole groups are flipped if there are enough of them, or if they are pairs. Otherwise the smaller
        groups inside them are, if the term is constant in each or there are enough of those.
        """
        assert self._groups is not None
        if len(mixed) >= GROUPS_TO_FLIP or np.bincount(groups).max() == 2:
            return groups
        if self._groups.inner is None:
            return None
        inner = algebra.codes(self._groups.inner)
        is_shared = len(algebra.mixed_groups(values, inner)) == 0
        return inner if is_shared or inner.max() + 1 >= GROUPS_TO_FLIP else None


def _usable(lengths: Floats) -> Floats:
    """Gives an infinite length to the breaks that are already held fixed, so that none of them is chosen."""
    return np.where(lengths > LEAST_BREAK_LENGTH, lengths, np.inf)


def _columns(values: NDArray[Any]) -> Floats:
    """A standardised number, or an indicator for each level."""
    if values.dtype.kind == "f":
        return algebra.standardised(values.astype(float))[:, None]
    _, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    if len(counts) > MOST_LEVELS:
        level = np.minimum(np.argsort(np.argsort(-counts, kind="stable")), MOST_LEVELS - 1)[level]
    return np.equal.outer(level, np.arange(level.max() + 1)).astype(float)
