"""A series of signatures as a few numbers that change over time, which every test of the series reads.

Each distribution is reduced to its *shares*: the probability at or below each of seven cut points, which are
quantiles of the whole series. A difference in a share is a difference in probability, like a KS distance.
Neighbouring sizes say nearly the same, so their shares are averaged into a few *tracks*: how dense the
subgraphs are, and how varied, in each band of sizes. Two more tracks hold the share of the sizes that a
snapshot reaches, and its number of links. Nothing here depends on the order of the snapshots.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ntangle._distance import Distributions
from ntangle._signature import Signatures, SignatureTable

Floats = NDArray[np.float64]
Rows = NDArray[np.int64]
Mask = NDArray[np.bool_]

VOLUME = -1
"""The track that holds the logarithm of one more than the number of links."""
CUT_POINTS = 7
"""The number of cut points in each distribution. It is odd, so that the median is one of them."""
BANDS = 3
"""The sizes are averaged in this many bands. Each track is one more chance of a false alarm, and so costs a
little power."""
USUAL_QUANTILE = 0.75
"""The usual grain of some snapshots is this quantile of their grains. It errs high, to avoid false alarms,
but is not set by a few tiny snapshots."""

_LEAST_BOUND = 1e-5
"""Even exact shares differ by rounding, so no bound is smaller than this."""
_LIKENESS_POWER = 8
"""Two tracks count as one only as far as this power of their correlation. It is high because tracks must be
nearly equal to have their extremes together."""
_QUANTILES = (np.arange(CUT_POINTS) + 0.5) / CUT_POINTS
_SPREAD = np.sign(0.5 - _QUANTILES.round(6)) / (CUT_POINTS - 1)
"""The weights that give the lower shares less the upper ones, which grows as a distribution widens."""
_SAMPLING_NOISE = 0.1
"""The least noise that a track is taken to have, as a share of the sampling bound between two snapshots."""
_GRAIN, _COARSEST = 0.3, 0.3
"""The *grain* of a track is the noise that one link more or less would make. A link that closes a cycle
alters every subgraph around it. So the grain is the first number times the share of the links that one
subgraph holds, and at most the second number."""
_TIED_WEIGHTS = 0.02
"""The least grain under weights, since a cut by weight gains or loses all the links of one weight at once."""
_REACH_NOISE = 0.15
"""The least noise of the share of the sizes that are reached. The largest component of a sparse network gains
and loses a few nodes at a time."""
_VOLUME_NOISE = 0.03
"""The least noise of the logarithm of the links. A few per cent more links than usual are never remarkable,
however regular the series."""
_NORMAL_MEDIAN, _NORMAL_UPPER_QUARTILE = 0.6745, 1.1503
"""The median and the upper quartile of the absolute value of a standard normal variable."""


class Shares(NamedTuple):
    """The shares of some snapshots.

    A *slot* is one distribution of a signature: one statistic at one size.
    """

    below: Floats
    """The shares by snapshot, slot and cut point. A size that is not reached counts as sparser than any that
    is."""
    reached: Mask
    """By snapshot and slot, whether the snapshot has a subgraph of that size."""
    bounds: Floats
    """For each slot, the difference that sampling alone could make between two snapshots."""
    levels: Rows
    """For each slot, the position of its size among the sizes."""


@dataclass(frozen=True, eq=False)
class Tracks:
    """The tracks of a series, with the least noise that each is taken to have."""

    values: Floats
    """The values by snapshot and track. The last track is :data:`VOLUME`. The others describe the structure,
    and are 0 in a snapshot without links."""
    floors: Floats
    """For each track, the least standard deviation that its noise is taken to have."""
    grains: Floats
    """By snapshot and track of structure, the noise that a link more or less would make."""
    positions: Rows
    """The position of each snapshot on a regular grid of time. They skip where a snapshot is missing."""
    nodes: Rows
    links: Rows
    shares: Shares
    """The shares of the snapshots that have links. Those without are left out, so that they cost no
    memory."""

    @classmethod
    def of(cls, signatures: Signatures, positions: Rows) -> Tracks:
        table = signatures.table
        present, sizes = np.flatnonzero(table.edges > 0), np.array(table.options.sizes, np.int64)
        cuts, levels, statistics = np.indices(
            (table.options.cuts, len(sizes), len(table.options.statistics))
        ).reshape(3, -1)
        below, reached = _below(table.distributions, present)
        # Exact signatures get the same bound as sampled ones, so that a finding does not hang on which.
        errors = np.nan_to_num(table.errors[present]).max(axis=0, initial=table.options.tolerance or 0)
        shares = Shares(below, reached, 2 * errors[levels] + _LEAST_BOUND, levels)

        # Of the four cuts by weight, the two loose ones share their tracks, and so do the two tight ones.
        bands = (cuts // 2 * len(table.options.statistics) + statistics) * BANDS + _bands(sizes)[levels]
        groups = np.unique(bands, return_inverse=True)[1]
        averaging = np.eye(groups.max(initial=-1) + 1)[groups] / np.bincount(groups)
        values = np.zeros((len(table), 2 * averaging.shape[1] + 2))
        density, spread = (1 - below.mean(axis=2)) @ averaging, (below @ _SPREAD) @ averaging
        values[present, :VOLUME] = np.column_stack(
            [density, spread, reached.sum(axis=1) / max(len(levels), 1)]
        )
        values[:, VOLUME] = np.log1p(table.edges)
        sampling = np.tile(_SAMPLING_NOISE * shares.bounds @ averaging, 2)
        floors = np.append(sampling, [_REACH_NOISE, _VOLUME_NOISE])
        grains = np.full((len(table), averaging.shape[1]), _COARSEST)
        grains[present] = _grains(table, present, reached, sizes[levels], cuts) @ averaging
        grains = np.column_stack([grains, grains, np.zeros(len(table))])
        return cls(values, floors, grains, positions, table.nodes, table.edges, shares)

    def __len__(self) -> int:
        return len(self.links)

    def usual_grain(self, rows: Rows | Mask) -> Floats:
        """For each track of structure, the grain that three quarters of these snapshots stay within."""
        return np.asarray(np.quantile(self.grains[rows], USUAL_QUANTILE, axis=0))

    def shares_of(self, rows: Rows) -> Shares:
        """The shares of these snapshots, each of which must have links."""
        places = np.searchsorted(self._present, rows)
        return self.shares._replace(below=self.shares.below[places], reached=self.shares.reached[places])

    @cached_property
    def _present(self) -> Rows:
        return np.flatnonzero(self.links > 0)


def noise(residuals: Floats) -> Floats:
    """The standard deviation of each column about zero, which a few large values hardly move.

    The median alone would be zero for a column that is usually zero, so a higher quantile is read too.
    """
    if not len(residuals):
        return np.zeros(residuals.shape[1:])
    ordered = np.sort(np.abs(residuals), axis=0)
    median, high = (ordered[int(share * (len(ordered) - 1) + 0.5)] for share in (0.5, 0.75))
    return np.asarray(np.maximum(median / _NORMAL_MEDIAN, high / _NORMAL_UPPER_QUARTILE))


def independent(values: Floats) -> float:
    """About how many independent tracks these columns are worth, for sharing out a level of significance."""
    steps = np.diff(values, axis=0)
    # Large moves are clipped, or one step or odd snapshot would make any two tracks look alike.
    limits = 2 * noise(steps)
    steps = steps.clip(-limits, limits)[:, limits > 1e-9]
    if not steps.size:
        return 1.0
    steps /= np.linalg.norm(steps, axis=0)
    return float((1 / ((steps.T @ steps) ** _LIKENESS_POWER).sum(axis=0)).sum())


def _grains(table: SignatureTable, rows: Rows, reached: Mask, sizes: Rows, cuts: Rows) -> Floats:
    """The grain by snapshot and slot.

    ``sizes`` and ``cuts`` give the size and the cut by weight of each slot.
    """
    # Large subgraphs lie in the largest component. Each cut by weight keeps about half of its links.
    links = (table.largest_components * table.edges / table.nodes.clip(min=1))[rows, None] / 2**cuts
    if table.options.weighted:
        # The components of a cut are known only by the sizes that it reaches.
        for cut in np.unique(cuts):
            slots = cuts == cut
            highest = (reached[:, slots] * sizes[slots]).max(axis=1, keepdims=True)
            links[:, slots] = np.where(highest < sizes.max(), highest, links[:, slots])
    least = _TIED_WEIGHTS if table.options.weighted else 0
    return np.asarray((_GRAIN * sizes / links.clip(min=1)).clip(least, _COARSEST))


def _bands(sizes: Rows) -> Rows:
    """The band of each size. Bands widen with size, as neighbouring sizes grow more alike."""
    if len(sizes) <= BANDS:
        return np.arange(len(sizes))
    return np.asarray(BANDS * np.log(sizes / sizes[0]) / np.log((sizes[-1] + 1) / sizes[0]), np.int64)


def _below(distributions: Distributions, rows: Rows) -> tuple[Floats, Mask]:
    """The shares of these rows, and which slots each reaches. The rows must include all that have links."""
    slots, values, mass = distributions.slots, distributions.values, distributions.probabilities
    if not slots:
        return np.zeros((len(rows), 0, CUT_POINTS)), np.zeros((len(rows), 0), bool)
    counts = np.diff(distributions.starts).reshape(-1, slots)[rows]
    owners = np.repeat(np.arange(counts.size), counts.ravel())
    # Each value of each slot gets a column of the pooled distribution.
    slot_of = np.repeat(np.tile(np.arange(slots), len(rows)), counts.ravel())
    highest = np.zeros(slots, np.int64)
    filled = np.flatnonzero(counts)
    np.maximum.at(highest, filled % slots, values[counts.cumsum()[filled] - 1])
    starts = np.concatenate([[0], (highest + 1).cumsum()])
    columns = starts[slot_of] + values
    pooled = np.bincount(columns, mass, starts[-1])
    cuts_under = np.zeros(starts[-1], np.int64)
    for start, stop in pairwise(starts):
        # At the highest value of a slot every share is 1, so it makes no cut point.
        inner = np.flatnonzero(pooled[start:stop])[:-1]
        if len(inner):
            running = pooled[start:stop].cumsum()
            points = inner[np.abs(running[inner, None] / running[-1] - _QUANTILES).argmin(axis=0)]
            cuts_under[start:stop] = np.searchsorted(points, np.arange(stop - start))
    between = np.bincount(
        owners * (CUT_POINTS + 1) + cuts_under[columns], mass, counts.size * (CUT_POINTS + 1)
    )
    above = between.reshape(*counts.shape, CUT_POINTS + 1)[:, :, :0:-1].cumsum(axis=2)[:, :, ::-1]
    return 1 - above, counts > 0
