"""Single snapshots that stand out from their peers.

Method. A snapshot's *peers* are the nearest snapshots on each side, within its regime. On each track (see
``tracks``), it stands out by as much as it lies outside the range from the median of the earlier peers to
that of the later ones, so a step or a trend makes no anomaly. That distance is scored in robust standard
deviations, as in Hampel's filter. Under a rhythm a snapshot must stand out twice: from its neighbours once
the rhythm is removed, and from the same phase of the nearest cycles.

Assumptions. Anomalies are rare, and the noise has tails no heavier than exponential.

Cost. Time grows about in proportion to the snapshots.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ntangle._evolution.rhythm import CYCLES, Phases
from ntangle._evolution.tracks import VOLUME, Floats, Mask, Rows, Tracks, independent, noise

FEWEST = 6
"""The fewest snapshots among which one can stand out. It needs five peers to be compared with."""
LEAST_SCORE = 5.0
"""The least score of an anomaly, in standard deviations. Short series, and those with heavy tails, need
more."""

_PEERS = 5
"""The number of peers on each side. The median of five is not moved by two other anomalies among them."""
_RARE_GAPS = 0.2
"""An empty snapshot is ordinary, and serves as a peer, if more than this share of the snapshots in like
phases are empty."""
_STRUCTURE_NOISE = 0.4
"""Small networks vary more. So the noise of a snapshot's structure is taken to be at least this number over
the square root of its links."""
_PER_LINKS = 0.2
"""More links make denser subgraphs, and that alone is not an unusual structure. So the noise is also at least
this number times the logarithm of the snapshot's links over the usual number."""

_TAIL_QUANTILES = 0.7, 0.9
"""The tail of the noise is fitted through these quantiles of the sizes of the residuals. They are far
enough out to see the tail, and not so far that the anomalies themselves set them."""


class Anomaly(NamedTuple):
    """One snapshot that stands out."""

    row: int
    kind: str
    score: float
    """How far it stands out, in standard deviations of the noise."""
    usual_links: float


class _Scores(NamedTuple):
    """Arrays by snapshot and track, with NaN where a snapshot has too few peers."""

    scores: Floats
    margins: Floats
    """Each score, divided by the least that would make an anomaly."""
    usual: Floats


def find_anomalies(
    tracks: Tracks, phases: Phases, whole: Mask, changes: Sequence[int], alpha: float
) -> list[Anomaly]:
    """The anomalies among the ``whole`` snapshots.

    ``changes`` gives the first snapshot of each new regime.
    """
    if len(tracks) < CYCLES * phases.period:
        # With only two snapshots in a phase, nothing shows which is the odd one, so the rhythm is not used.
        phases = Phases.of(tracks, whole, None)
    regime = np.searchsorted(changes, np.arange(len(tracks)), side="right")
    # Quiet phases are far noisier than busy ones, so the two are judged apart.
    parts = [part for part in (whole & ~phases.quiet, whole & phases.quiet) if part.sum() >= FEWEST]
    return sorted(
        found for part in parts for found in _among(tracks, phases, part, regime, alpha / len(parts))
    )


def _among(tracks: Tracks, phases: Phases, whole: Mask, regime: Rows, alpha: float) -> list[Anomaly]:
    """The anomalies among some snapshots, first in their numbers of links and then in their structure."""
    empty = tracks.links == 0
    common_gaps = np.bincount(phases.pool, empty) > _RARE_GAPS * np.bincount(phases.pool)
    level = alpha / independent((tracks.values - phases.effects)[whole & ~empty])

    def judge(rows: Rows, peers: Mask, which: slice, floors: Floats) -> _Scores:
        values, pool = tracks.values[rows, which], phases.pool[rows]
        effects = phases.effects[rows, which]
        near = _score(values - effects, regime[rows], peers, pool, floors, level)
        if phases.period == 1:
            return near
        alike = _score(values, regime[rows] * phases.period + phases.phase[rows], peers, pool, floors, level)
        usual = np.where(np.isnan(alike.usual), near.usual + effects, alike.usual)
        return _Scores(np.fmin(near.scores, alike.scores), np.fmin(near.margins, alike.margins), usual)

    rows = np.flatnonzero(whole)
    peers, floors = (~empty | common_gaps[phases.pool])[rows], np.full((len(rows), 1), tracks.floors[VOLUME])
    scores, margins, usual = (of[:, 0] for of in judge(rows, peers, slice(VOLUME, None), floors))
    found, surplus = {}, np.zeros(len(tracks))
    surplus[rows] = np.nan_to_num(tracks.values[rows, VOLUME] - usual)
    links, usual = tracks.links[rows], np.expm1(usual).clip(min=0)
    # Counts vary by chance too. On Anscombe's scale, a Poisson count has a standard deviation of one.
    counted = 2 * np.abs(np.sqrt(links + 3 / 8) - np.sqrt(usual + 3 / 8))
    for at in np.flatnonzero((margins > 1) & (counted > LEAST_SCORE)):
        kind = "empty" if not links[at] else "few links" if links[at] < usual[at] else "many links"
        found[int(rows[at])] = kind, float(min(scores[at], counted[at]))
    usual_links = np.zeros(len(tracks))
    usual_links[rows] = usual

    if len(rows := np.flatnonzero(whole & ~empty)) >= FEWEST:
        by_size = np.maximum(_STRUCTURE_NOISE / np.sqrt(tracks.links + 1), _PER_LINKS * np.abs(surplus))
        floors = np.maximum(
            tracks.grains[rows], np.maximum(2 * tracks.floors[:VOLUME], tracks.usual_grain(rows))
        )
        scores, margins, _ = judge(
            rows, np.ones(len(rows), bool), slice(VOLUME), np.maximum(floors, by_size[rows, None])
        )
        for at in np.flatnonzero((margins > 1).any(axis=1)):
            found.setdefault(int(rows[at]), ("structure", float(scores[at][margins[at] > 1].max())))
    return [Anomaly(row, *found[row], float(usual_links[row])) for row in sorted(found)]


def _score(values: Floats, group: Rows, peers: Mask, pool: Rows, floors: Floats, level: float) -> _Scores:
    """Scores each row against the nearest ``peers`` of its ``group``, with the noise of its ``pool``."""
    (before, movement_before), (after, movement_after) = _sides(values, group, peers)
    one_sided = np.isnan(before) | np.isnan(after)
    low, high = np.fmin(before, after), np.fmax(before, after)
    usual = (low + high) / 2
    residuals = values - usual
    measured = peers & ~np.isnan(usual[:, 0])
    overall, scales = noise(residuals[measured]), np.zeros_like(values)
    for each in np.unique(pool):
        scales[pool == each] = np.maximum(overall, noise(residuals[measured & (pool == each)]))
    scales = np.maximum(scales, floors)
    thresholds = _thresholds(np.abs(residuals / scales)[measured], level)
    # Peers on one side predict less well, and so do peers that move fast themselves.
    from_one_side = noise((values - before)[peers & ~np.isnan(before[:, 0])])
    movement = np.fmin(movement_before, movement_after)
    scales = np.fmax(scales, np.where(one_sided, np.fmax(from_one_side, movement), movement / 2))
    scores = np.maximum(np.maximum(low - values, values - high), 0) / scales
    return _Scores(scores, scores / thresholds, usual)


def _sides(values: Floats, group: Rows, peers: Mask) -> list[tuple[Floats, Floats]]:
    """The median of each snapshot's earlier peers and their median step, and then those of its later peers.

    Both are NaN on a side with fewer than two peers.
    """
    order = np.argsort(group, kind="stable")
    # The peers are laid out in a line, with enough blanks between the groups to keep them apart.
    ranks = np.unique(group[order], return_inverse=True)[1]
    places = np.empty(len(values), np.int64)
    places[order] = peers[order].cumsum() - peers[order] + _PEERS * (ranks + 1)
    line = np.full((places.max() + _PEERS + 1, values.shape[1]), np.nan)
    line[places[peers]] = values[peers]
    medians = _medians(sliding_window_view(line, _PEERS, axis=0), 2)
    steps = _medians(sliding_window_view(np.abs(np.diff(line, axis=0)), _PEERS - 1, axis=0), 1)
    return [(medians[starts], steps[starts]) for starts in (places - _PEERS, places + peers)]


def _medians(windows: Floats, fewest: int) -> Floats:
    """The median of the numbers along the last axis. NumPy's own ``nanmedian`` is many times slower."""
    ordered = np.sort(windows, axis=2)
    counts = (~np.isnan(ordered)).sum(axis=2, keepdims=True)
    middle = np.take_along_axis(ordered, np.concatenate([(counts - 1) // 2, counts // 2], axis=2), axis=2)
    return np.where(counts[:, :, 0] >= fewest, middle.mean(axis=2), np.nan)


def _thresholds(sizes: Floats, level: float) -> Floats:
    """For each track, the score that no snapshot is likely to reach, given the sizes of the residuals."""
    from scipy.special import stdtrit

    count = len(sizes)
    if count < FEWEST:
        return np.full(sizes.shape[1], np.inf)
    # A scale from quantiles is about as precise as a standard deviation from half as many values.
    normal = max(LEAST_SCORE, -stdtrit(count / 2, level / count / 2))
    # An exponential tail through the upper quantiles covers series in which large values are common.
    lower, upper = np.quantile(sizes, _TAIL_QUANTILES, axis=0, method="lower")
    above_lower, above_upper = 1 - np.array(_TAIL_QUANTILES)
    decay = (upper - lower) / np.log(above_lower / above_upper)
    return np.asarray(np.maximum(normal, upper + decay * np.log(above_upper * count / level)))
