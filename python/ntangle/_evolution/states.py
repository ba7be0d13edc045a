"""Kinds of snapshot, found by splitting the series in two for as long as it clearly holds two kinds.

Method. This is divisive clustering, on one measure at a time: the numbers of links and nodes, the mean
degree, or a track of structure. Any cloud of points can be cut in two, so a split needs more than a good fit.
Its two sides must differ by far more than networks of their size do by chance, and the measure must leave a
clear gap between them. Activity often passes smoothly from one kind to another, as from night to day, and
leaves no gap. So one more split is allowed in a series that has a rhythm or other states, if its two sides
alternate in spells.

Assumptions. States differ along at least one single measure. The rules are thresholds and give no p-value.
``benches/calibration`` measures how often they split a series of one kind.

Cost. Each split sorts each measure once.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ntangle._evolution.rhythm import Phases
from ntangle._evolution.tracks import USUAL_QUANTILE, VOLUME, Floats, Mask, Rows, Tracks
from ntangle._inference import algebra

FEWEST = 3
"""The fewest snapshots in a state. One or two that stand apart are anomalies."""
MOST = 8
"""The most states. A figure could not tell more apart by their colours."""

_GAP, _GAP_DOUBT = 3.5, 6.0
"""The standard deviations between the two sides. The halves of an even spread, as along a trend, are 3.5
apart. The second number, over the root of the smaller count, is added for what a small sample may show."""
_LEAST_SHARE, _LEAST_RATIO = 0.1, 1.5
"""States differ by this much in probability, or by this factor in nodes, links or mean degree."""
_CHANCE = 4.0
"""Two networks of one kind hardly ever differ by more than this number over the square root of their
links."""
_GRAINS = 5
"""Nor do they differ by more than this many times the noise that one link more or less would make."""
_SPELLS = 4
"""The fewest spells in which two states can both recur."""
_SPELL_EVIDENCE = 2.0
"""In standard deviations, how much more than chance a snapshot must share its side with the one before it
and with the one a cycle before."""


class _Split(NamedTuple):
    """A way to cut some snapshots in two, at a threshold on one measure."""

    measure: int
    threshold: float
    gap: float
    """The distance between the two sides in standard deviations, less the distance that is needed."""


def find_states(tracks: Tracks, phases: Phases, ordinary: Mask) -> Rows:
    """Each snapshot's state, numbered from 0 as they first appear. Only ``ordinary`` snapshots shape them."""
    degrees = np.log1p(2 * tracks.links / tracks.nodes.clip(min=1))
    amounts = np.column_stack([tracks.values[:, VOLUME], np.log1p(tracks.nodes), degrees])
    # The last track of structure is the share of the sizes reached. It flickers in sparse networks, so it is
    # left out.
    measures = np.column_stack([amounts, tracks.values[:, : VOLUME - 1]])
    least = np.where(np.arange(measures.shape[1]) < amounts.shape[1], np.log(_LEAST_RATIO), _LEAST_SHARE)
    grains = np.pad(tracks.grains[:, :-1], [(0, 0), (amounts.shape[1], 0)])
    states = np.zeros(len(tracks), np.int64)

    def splits(state: int) -> list[_Split]:
        rows = np.flatnonzero(ordinary & (states == state))
        return _splits(measures[rows], least, tracks.links[rows], grains[rows])

    def divide(state: int, split: _Split) -> None:
        states[(states == state) & (measures[:, split.measure] > split.threshold)] = states.max() + 1

    state = 0
    while state <= states.max() < MOST - 1:
        best = max(splits(state), key=lambda split: split.gap, default=None)
        if best is not None and best.gap > 0:
            divide(state, best)
        else:
            state += 1

    if 0 < states.max() < MOST - 1 or (phases.period > 1 and not states.any()):
        busiest = int(np.bincount(states, tracks.links).argmax())
        members = ordinary & (states == busiest)
        for split in sorted(splits(busiest), key=lambda split: -split.gap):
            if _comes_in_spells(measures[:, split.measure] > split.threshold, members, {1, phases.period}):
                divide(busiest, split)
                break
    return algebra.codes(states).astype(np.int64)


def _splits(measures: Floats, least: Floats, links: Rows, grains: Floats) -> list[_Split]:
    """For each measure, the split that leaves least variance, if its sides differ by enough to matter."""
    count, found = len(measures), []
    if count < 2 * FEWEST:
        return []
    sizes = np.arange(FEWEST, count - FEWEST + 1)
    for measure, values in enumerate(measures.T):
        order = np.argsort(values, kind="stable")
        ordered = values[order]
        between = np.square((ordered - ordered.mean()).cumsum()[sizes - 1]) / (sizes * (count - sizes))
        size = int(sizes[between.argmax()])
        low, high = ordered[:size], ordered[size:]
        difference = high.mean() - low.mean()
        # Chance is judged on the side with the larger networks.
        larger = max(order[:size], order[size:], key=lambda side: links[side].mean())
        chance = max(
            _CHANCE / np.sqrt(links[larger].mean() + 1),
            _GRAINS * np.quantile(grains[larger, measure], USUAL_QUANTILE),
        )
        if low[-1] < high[0] and difference > max(least[measure], chance):
            gap = difference / (np.sqrt((low.var(ddof=1) + high.var(ddof=1)) / 2) + 1e-9)
            needed = _GAP + _GAP_DOUBT / np.sqrt(min(size, count - size))
            found.append(_Split(measure, (low[-1] + high[0]) / 2, gap - needed))
    return found


def _comes_in_spells(side: Mask, members: Mask, lags: set[int]) -> bool:
    """Whether the members alternate between the two sides in runs, and not at random."""
    centred = (side - side[members].mean()) * members
    products = sum(centred[lag:] @ centred[:-lag] for lag in lags) / np.square(centred[members]).mean()
    pairs = sum(np.count_nonzero(members[lag:] & members[:-lag]) for lag in lags)
    spells = 1 + np.count_nonzero(np.diff(side[members]))
    return bool(spells >= _SPELLS and products > _SPELL_EVIDENCE * np.sqrt(max(pairs, 1)))
