"""Change points: where the structure moves to a new level and stays there.

Method. Snapshots are often edits of the one before, so a steady series wanders. Each track (see ``tracks``)
is therefore fitted with and without change points, under autoregressive noise whose correlation, or *memory*,
is fitted too. A change's *gain* is the fall in deviance that it brings, so this is a likelihood-ratio test.
The gain must exceed what a steady series of any memory is likely to show, and what a smooth trend gains. The
regimes are then searched again, and each change is confirmed and placed between its neighbours.

One track can hardly tell a few steps from a long memory, but all tracks together can. If they show that the
snapshots are nearly independent, steps are also sought under noise that has no memory.

Assumptions. Within a regime the noise is a roughly normal first-order autoregression, once its scale is
allowed for and single spikes are clipped. The critical values come from simulation, so p-values are
approximate. ``benches/calibration`` measures the false alarms where these assumptions fail.

Cost. Rust fits the regimes. The time grows about in proportion to the snapshots, for each round of the
search.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ntangle._core import evolution as core
from ntangle._evolution.rhythm import Phases
from ntangle._evolution.tracks import USUAL_QUANTILE, VOLUME, Floats, Mask, Rows, Tracks, independent, noise

SHORTEST = core.SHORTEST_REGIME
"""The fewest snapshots in a regime."""

_GAIN_AT_5, _GAIN_SCALE, _GAIN_GROWTH = 13.0, 2.6, 150
"""The critical values of the gain. The best cut of a steady track gains more than 13 in 5% of series, and
each further 2.6 makes that e times rarer. Past 150 snapshots the chance grows with their number. These were
set near the worst case of Gaussian autoregressions with correlations from 0 to 0.95, of 6 to 1,000 values."""
_SEPARATION = 4.0
"""The standard errors by which two regimes must differ. A jump that soon returns to the old level may have a
high gain, but is no change."""
_SHOWS = 3.0
"""The standard errors by which a change must move a share, to show at that size."""
_CURVE_COST = 4.0
"""The deviance that each term of a smooth trend must save before the trend can explain a series in place of a
constant. It is about the 5% point of chi-squared with one degree of freedom."""
_SPIKE = 2.5
"""A snapshot is clipped to lie within this many standard deviations of the median of its neighbours."""
_ALIKE = 0.1
"""A phase counts as usual if each of its tracks lies within this much of the median over the phases."""
_CHANCE_RATIO = 1.4
"""Noise that is measured on a few snapshots is often too high by this factor, by chance. So only the excess
over it counts as higher noise."""
_NEARBY = 21
"""The local noise of a snapshot is measured on this many snapshots around it."""
_FAR_APART = 100_000
"""Positions are multiplied by this to fit noise without memory, since no correlation lasts across so many
steps."""
_LITTLE_MEMORY = 0.4
"""Snapshots are nearly independent if the correlation between neighbours is shown to be below this."""
_MEMORY_DOUBT = 1.5
"""This many standard errors are added to the estimated correlation, to give an upper bound on it."""
_ABOVE_SAMPLING = 3.0
"""The noise of sampling has no memory and would hide that of the networks. So memory is judged only from
variation that is this many times larger."""
_STILL, _LIVELY = 0.25, 2 / 3
"""A track is *lively* if over two thirds of its moves exceed a quarter of the noise of sampling. Only lively
tracks show how long a move lasts."""
_LARGE = 0.9
"""A snapshot's noise is scaled by how small it is beside this quantile of the numbers of links."""
_TINY, _TINY_DOUBT = 8, 2.0
"""In a series that grows, effects of size are too steep for any curve among networks with under an eighth of
the most links. A step there needs twice the gain."""
_PLAIN = 2.0
"""The least step, in standard deviations, that counts under noise without memory. A slow wander that is
hidden under fresh noise can make smaller ones."""
_AGAINST_TREND = 0.75
"""A true trend is fitted worse by steps, so they need only this share of their cost to be preferred to one.
Each step after the first needs half as much."""
_USUAL_TAIL = 1.5
"""Noise comes in bursts if its steps have over this many times the kurtosis of a normal variable."""

_REGIMES_LEVEL = 0.2
"""The regimes of a series that has changes are searched at this share of the level between them, so that a
real change does not bring false ones along."""
_PLACING_ROUNDS = 3
"""Under a rhythm, a change is placed again this many times. Each round can move it by half a cycle."""
_COMPONENTS_SHARE = 3
"""As many principal components as snapshots would look independent in any order. So memory is judged from one
component for every so many degrees of freedom."""
_PACE, _GROWTH = 2.0, 2.0
"""A gradual change must make the tracks move this many times as fast, and a series counts as growing or
shrinking if its links change by this factor. Both are judgements of what is plain in a figure."""


class Change(NamedTuple):
    """One change point."""

    row: int
    """The row of the first snapshot of the new regime."""
    shows: Mask
    """For each size, whether the change shows there."""
    strongest: int
    """The position of the size with the largest shift."""
    shift: float
    pvalue: float
    abrupt: bool


class _Cuts(NamedTuple):
    """The best way to cut one track into regimes, within a stretch of the series."""

    gain: float
    """The mean fall in deviance for each cut."""
    places: list[int]
    gradual: bool


def testable(tracks: Tracks, phases: Phases, whole: Mask) -> Rows:
    """The rows that are tested for changes: whole snapshots with links, outside the quiet phases."""
    return np.flatnonzero(whole & (tracks.links > 0) & ~phases.quiet)


def find_changes(
    tracks: Tracks, phases: Phases, rows: Rows, alpha: float, threads: int | None
) -> list[Change]:
    """The change points among ``rows``, which come from :func:`testable`."""
    # A change may touch only the usual phases, such as the working days, and the others would then blur it.
    effects = phases.effects[rows, :VOLUME]
    apart = np.abs(effects - np.median(effects, axis=0)) if len(rows) else effects
    usual = rows[(apart <= _ALIKE).all(axis=1)]
    attempts = [rows, usual] if len(rows) > len(usual) >= len(rows) / 2 else [rows]
    for chosen in attempts:
        if len(chosen) < 2 * SHORTEST:
            continue
        if changes := _ChangeSearch(tracks, phases, chosen, alpha / len(attempts), threads).changes():
            return changes
    return []


class _ChangeSearch:
    """The search for change points, on tracks from which the rhythm and any spikes are removed."""

    def __init__(self, tracks: Tracks, phases: Phases, rows: Rows, alpha: float, threads: int | None) -> None:
        self._tracks, self._phases, self._rows, self._alpha = tracks, phases, rows, alpha
        self._threads = threads
        values, sampling = (tracks.values - phases.effects)[rows, :VOLUME], tracks.floors[:VOLUME]
        # A network with a quarter of the links is about twice as noisy.
        links = tracks.links[rows, None]
        smallness = np.maximum(np.sqrt(np.quantile(links, _LARGE) / links) / _CHANCE_RATIO, 1)
        # A series that repeats its snapshots exactly has no noise, however small they are.
        moves = np.abs(np.diff(tracks.values[rows], axis=0))
        grain = moves.any(axis=1).mean() * np.quantile(
            tracks.grains[rows] / smallness, USUAL_QUANTILE, axis=0
        )

        def prepared(grain: Floats) -> tuple[Floats, Floats, Floats]:
            floors = np.maximum(sampling, grain)
            scales = np.maximum(_scales(values, floors, phases.pool[rows], phases.phase[rows]), smallness)
            return floors, scales, _without_spikes(values, scales, floors)

        self._floors, self._scales, self._values = prepared(grain)
        self._chances = independent(self._values)
        # Each phase has used one degree of freedom for its usual level, and this share of them is left.
        self._free = 1 - (len(np.unique(phases.phase[rows])) - 1) / len(rows)
        # A track that usually stands still, as it does if the networks have no cycles, shows nothing of how
        # long its rare moves last.
        lively = (moves[:, :VOLUME] > _STILL * sampling).mean(axis=0) > _LIVELY
        self._memory = self._shown_memory(lively) if lively.any() else 1.0
        if self._memory < _LITTLE_MEMORY:
            # One link more or less can pass for a step only if it lasts, so its grain counts for less here.
            self._floors, self._scales, self._values = prepared(grain * np.where(lively, self._memory, 1))

    def changes(self) -> list[Change]:
        """The changes under noise with memory, or under noise without if that is justified and finds more."""
        found = self._search(forgetful=False)
        if self._memory < _LITTLE_MEMORY and len(plain := self._search(forgetful=True)) > len(found):
            return plain
        return found

    def _shown_memory(self, lively: Mask) -> float:
        """An upper bound on the correlation between neighbours, within the regimes that they seem to have."""
        count, floors = len(self._rows), self._tracks.floors[:VOLUME][lively]
        values, scales = (np.ascontiguousarray(of[:, lively].T) for of in (self._values, self._scales))
        cost = _gain_for(self._alpha, count)
        fits = core.regimes(values, scales, np.arange(count) * _FAR_APART, floors, cost, count, self._threads)
        steady, deviance, cuts, *_ = max(fits, key=lambda fit: fit[0] - fit[1] - cost * len(fit[2]))
        cuts = cuts if steady - deviance > cost * len(cuts) else []
        regime = np.searchsorted(cuts, np.arange(count), "right")
        rest = (values.T - group_means(values.T, regime)) / scales.T / floors
        # Each principal component is another series on which to judge the memory, unless it is mostly the
        # noise of sampling.
        free = count - len(cuts) - 1
        components, lengths, _ = np.linalg.svd(rest, full_matrices=False)
        components = components[:, lengths > _ABOVE_SAMPLING * np.sqrt(free)][:, : free // _COMPONENTS_SHARE]
        if not components.size:
            return 1.0
        # This is von Neumann's ratio, whose mean is two for independent values.
        ratio = np.square(np.diff(components, axis=0)[np.diff(regime) == 0]).sum(axis=0).mean()
        error = 1 / np.sqrt((free - len(cuts) - 1) * components.shape[1] * self._free)
        return float(max(1 - ratio / 2 + _MEMORY_DOUBT * error, 0))

    def _search(self, forgetful: bool) -> list[Change]:
        """Cuts the series, and then each regime, until no cut gains enough.

        If ``forgetful``, the noise is taken to have no memory.
        """
        length = len(self._rows)
        found: dict[int, float] = {}
        pending = [(0, length, self._alpha)]
        while pending:
            start, stop, level = pending.pop()
            cost = _gain_for(level / self._chances, stop - start)
            cuts = self._best(start, stop, cost, stop - start, forgetful)
            if cuts is not None and cuts.gain > cost:
                found |= dict.fromkeys(cuts.places, self._pvalue(cuts.gain, stop - start))
                edges = [start, *cuts.places, stop]
                pending += [
                    (a, b, _REGIMES_LEVEL * self._alpha * (b - a) / length) for a, b in pairwise(edges)
                ]
        places = sorted(found)
        return self._confirmed([0, *places, length], [found[place] for place in places], forgetful)

    def _confirmed(self, edges: list[int], pvalues: list[float], forgetful: bool) -> list[Change]:
        """Tests each change again on the stretch between its neighbours, and places it there.

        ``edges`` holds the changes between 0 and the length of the series. The weakest change is dropped
        until all that remain hold.
        """
        single = cache(lambda start, stop: self._best(start, stop, 0, 1, forgetful))
        clock = self._tracks.positions[self._rows]
        clock = np.append(clock, clock[-1] + 1)

        def fits_cycles(*ends: int) -> bool:
            """A regime within one cycle cannot be told from an unusual turn of the rhythm."""
            return bool(np.diff(clock[list(ends)]).min() >= self._phases.period)

        def margin(at: int) -> float:
            start, stop = edges[at - 1], edges[at + 1]
            cuts = single(start, stop) if fits_cycles(start, edges[at], stop) else None
            return -np.inf if cuts is None else float(cuts.gain - _gain_for(self._alpha, stop - start))

        while len(edges) > 2 and min(margins := [margin(at) for at in range(1, len(edges) - 1)]) < 0:
            shortest = np.minimum(np.diff(edges)[1:], np.diff(edges)[:-1])
            weakest = int(np.lexsort([shortest, np.array(margins)])[0])
            del edges[weakest + 1], pvalues[weakest]
        gradual = []
        for at in range(1, len(edges) - 1):
            cuts = single(edges[at - 1], edges[at + 1])
            gradual.append(cuts is not None and cuts.gradual)
            if cuts is not None:
                pvalues[at - 1] = min(pvalues[at - 1], self._pvalue(cuts.gain, edges[at + 1] - edges[at - 1]))
                place = cuts.places[0]
                for _ in range(_PLACING_ROUNDS if self._phases.period > 1 and not cuts.gradual else 0):
                    place = self._placed_by_phase(edges[at - 1], place, edges[at + 1])
                if fits_cycles(edges[at - 1], place, edges[at + 1]):
                    edges[at] = place
        described = (
            self._describe(edges[at : at + 3], pvalues[at], gradual[at]) for at in range(len(pvalues))
        )
        return [change for change in described if change is not None]

    def _placed_by_phase(self, start: int, place: int, stop: int) -> int:
        """Places a change by giving each snapshot near it to the regime whose same phase it matches best.

        That is needed because a change may alter the rhythm too.
        """
        import pandas as pd

        rows, period = self._rows[start:stop], self._phases.period
        values, phase = self._tracks.values[rows, :VOLUME], self._phases.phase[rows]
        positions = self._tracks.positions
        near = np.abs(positions[rows] - positions[self._rows[place]] + 0.5) < period / 2
        later, errors = np.arange(start, stop) >= place, []
        for side in (~later & ~near, later & ~near):
            usual = pd.DataFrame(values[side]).groupby(phase[side]).median().reindex(phase).to_numpy()
            if np.isnan(usual[near]).any():
                return place
            errors.append(np.nan_to_num(values - usual))
        scale = noise(np.where(later[:, None], errors[1], errors[0])) + self._floors
        costs = [np.log1p(np.square(error[near] / scale)).sum(axis=1) for error in errors]
        best = start + int(near.argmax()) + int(np.append(0, (costs[0] - costs[1]).cumsum()).argmin())
        return min(max(best, start + SHORTEST), stop - SHORTEST)

    def _pvalue(self, gain: float, length: int) -> float:
        """The p-value of a gain in a stretch of this length, corrected for the number of tracks."""
        return float(0.05 * self._chances * np.exp((_gain_for(0.05, length) - gain) / _GAIN_SCALE))

    def _best(self, start: int, stop: int, cost: float, most: int, forgetful: bool) -> _Cuts | None:
        """The cuts of the track that gains most from up to ``most`` of them, at ``cost`` each, or None."""
        if stop - start < 2 * SHORTEST:
            return None
        moving = np.flatnonzero(np.ptp(self._values[start:stop], axis=0) > self._floors)
        values, scales = (
            np.ascontiguousarray(of[start:stop, moving].T) for of in (self._values, self._scales)
        )
        positions, floors = self._tracks.positions[self._rows[start:stop]], self._floors[moving]
        trends = _trends(positions, bending=forgetful)
        links = self._tracks.links[self._rows[start:stop]]
        effects = _size_effects(positions, links)
        if forgetful:
            positions = positions * _FAR_APART
        fits = core.regimes(values, scales, positions, floors, cost / self._free, most, self._threads)

        def explained(track: int, curves: list[Floats]) -> float:
            """The least deviance of the track without cuts, about one of these curves."""
            if not curves:
                return np.inf
            rests = np.array([_less_curve(values[track], scales[track], curve) for curve in curves])
            same = np.full(len(curves), track)
            smooth = core.regimes(rests, scales[same], positions, floors[same], 0, 0, self._threads)
            return min(fit[0] + _CURVE_COST * len(curve.T) for fit, curve in zip(smooth, curves, strict=True))

        best, best_score = None, -np.inf
        for track, (steady, deviance, cuts, separations, gradual) in enumerate(fits):
            if not cuts or np.median(separations) <= _SEPARATION:
                continue
            if gradual and not any(self._sets_off(start, start + cut, stop) for cut in cuts):
                continue
            gain = self._free * min(
                (min(steady, explained(track, effects)) - deviance) / len(cuts),
                (explained(track, trends) - deviance) / (_AGAINST_TREND * (len(cuts) + 1) / 2),
            )
            if effects and all(_TINY * links[cut - 1 : cut + 1].max() < links.max() for cut in cuts):
                gain /= _TINY_DOUBT
            if forgetful:
                lengths = np.diff([0, *cuts, stop - start])
                steps = separations * np.sqrt(1 / lengths[:-1] + 1 / lengths[1:])
                if np.median(steps) < _PLAIN * np.sqrt((1 + self._memory) / (1 - self._memory)):
                    continue
            elif self._memory >= _LITTLE_MEMORY:
                gain /= _burstiness(np.diff(values[track]) / scales[track, 1:], cuts, floors[track])
            if (gain - cost) * len(cuts) > best_score:
                best_score = (gain - cost) * len(cuts)
                best = _Cuts(gain, [start + cut for cut in cuts], gradual)
        return best

    def _sets_off(self, start: int, place: int, stop: int) -> bool:
        """Whether the tracks double their pace at this place. A trend that only bends is no change."""
        reach = min(SHORTEST + 1, place - 1 - start, stop - place)
        before, after = np.linalg.norm(
            np.diff(self._values[place - 1 + np.array([-reach, 0, reach])], axis=0), axis=1
        )
        return bool(after > _PACE * before)

    def _describe(self, edges: Sequence[int], pvalue: float, gradual: bool) -> Change | None:
        """Says at which sizes a change shows, and by how much.

        It gives None if the regimes on either side differ by no more than sampling could make them.
        """
        start, place, stop = edges
        rows, split = self._rows[start:stop], place - start
        shares = self._tracks.shares_of(rows)
        values = np.concatenate([shares.below, shares.reached[:, :, None]], axis=2, dtype=np.float64)
        values = without_phases(values, self._phases.phase[rows], np.arange(len(rows)) >= split)
        before, after = values[:split], values[split:]
        gaps = np.abs(after.mean(axis=0) - before.mean(axis=0))
        errors = np.sqrt(before.var(axis=0, ddof=1) / len(before) + after.var(axis=0, ddof=1) / len(after))
        beyond_sampling = gaps > shares.bounds[:, None]
        if not beyond_sampling.any():
            return None
        clarity = (gaps / (errors + 1e-9) * beyond_sampling).max(axis=1)
        shown = clarity >= min(_SHOWS, clarity.max())
        shifts = gaps.max(axis=1) * shown
        widest = int(shifts.argmax())
        shows = np.bincount(shares.levels, shown) > 0
        return Change(
            int(rows[split]), shows, int(shares.levels[widest]), float(shifts[widest]), pvalue, not gradual
        )


def without_phases(values: Floats, phase: Rows, regime: Rows | Mask) -> Floats:
    """Each snapshot's values, less the mean distance of its phase from the mean of its regime."""
    if len(values) < 2 * len(np.unique(phase)) or not np.ptp(phase):
        return values
    return values - group_means(values - group_means(values, regime), phase)


def group_means(values: Floats, groups: Rows | Mask) -> Floats:
    """For each row, the mean of its group."""
    _, group, counts = np.unique(groups, return_inverse=True, return_counts=True)
    sums = np.add.reduceat(values[np.argsort(group, kind="stable")], counts.cumsum() - counts)
    return np.asarray((sums.T / counts).T[group])


def _burstiness(steps: Floats, cuts: list[int], floor: float) -> float:
    """By what factor a jump is less surprising than under normal noise, to judge by the other steps."""
    squares = np.square(np.delete(steps, np.array(cuts) - 1)) + floor**2
    return float(max(np.square(squares).mean() / squares.mean() ** 2 / 3 / _USUAL_TAIL, 1))


def _gain_for(level: float, length: int) -> float:
    """The gain that the best cut of a steady track exceeds with this probability."""
    return float(_GAIN_AT_5 + _GAIN_SCALE * np.log(0.05 / level * max(1, length / _GAIN_GROWTH)))


def _trends(positions: Rows, bending: bool) -> list[Floats]:
    """Smooth trends, each with a column for each term. Noise without memory needs ``bending`` ones too."""
    time = (positions - positions[0]).astype(np.float64)
    bends = [np.log1p(time), time**2] if bending else []
    return [time[:, None], *(np.column_stack([time, bend]) for bend in bends)]


def _size_effects(positions: Rows, links: Rows) -> list[Floats]:
    """If the networks grow or shrink smoothly, the effects of small size, which may fade slowly or fast."""
    time = (positions - positions[0]).astype(np.float64)
    smooth = np.column_stack([np.ones(len(time)), time, np.log1p(time)])
    # The number of links may follow a power or an exponential of time, or a straight line.
    line = smooth[:, :2] @ np.linalg.lstsq(smooth[:, :2] / links[:, None], np.ones(len(time)))[0]
    courses = [smooth @ np.linalg.lstsq(smooth, np.log(links))[0], np.log(line.clip(min=1))]
    growth = min(courses, key=lambda course: np.square(course - np.log(links)).sum())
    if np.ptp(growth) <= np.log(_GROWTH):
        return []
    inverse = np.exp(growth.min() - growth)
    curves = [[growth], [inverse], [inverse**2], [growth, inverse, inverse**2]]
    return [np.column_stack(terms) for terms in curves]


def _less_curve(values: Floats, scales: Floats, curve: Floats) -> Floats:
    """One track, less the curve of these terms that fits it best."""
    terms = np.column_stack([np.ones(len(curve)), curve / np.ptp(curve, axis=0)])
    return np.asarray(values - terms @ np.linalg.lstsq(terms / scales[:, None], values / scales)[0])


def _scales(values: Floats, floors: Floats, pool: Rows, phase: Rows) -> Floats:
    """By snapshot and track, how much noisier than usual its phase or its part of the series is."""
    order = np.argsort(phase, kind="stable")
    same = np.diff(phase[order]) == 0
    cycles, pools = np.diff(values[order], axis=0)[same], pool[order][1:][same]
    ratios = np.ones_like(values)
    for each in np.unique(pools):
        ratios[pool == each] = (noise(cycles[pools == each]) + floors) / (noise(cycles) + floors)
    if len(values) > _NEARBY:
        steps = np.diff(values, axis=0)
        nearby = noise(np.moveaxis(sliding_window_view(steps, _NEARBY - 1, axis=0), 2, 0))
        nearby = np.pad(nearby, [(_NEARBY // 2, _NEARBY // 2), (0, 0)], "edge")
        ratios = np.maximum(ratios, (nearby + floors) / (noise(steps) + floors))
    return np.maximum(ratios / _CHANCE_RATIO, 1)


def _without_spikes(values: Floats, scales: Floats, floors: Floats) -> Floats:
    """Clips the values to a band around their running median, which leaves steps whole.

    One or two odd snapshots are no regime, and must not hide one.
    """
    width = 2 * SHORTEST - 1
    medians = np.sort(sliding_window_view(values, width, axis=0), axis=2)[:, :, width // 2]
    medians = np.pad(medians, [(width // 2, width // 2), (0, 0)], "edge")
    limits = _SPIKE * scales * np.maximum(noise(np.diff(values, axis=0)) / np.sqrt(2), floors)
    return np.asarray(values.clip(medians - limits, medians + limits))
