"""The rhythm of a series: its period, and what each phase of the cycle is usually like.

Method. A period is tested on each track (see ``tracks``) by an analysis of variance between the phases.
Snapshots resemble their neighbours, which would pass for a long cycle, so the test is made on what the recent
past of the track fails to predict. The models with and without a rhythm each choose their own predictor. The
level of significance is shared among the tracks and the periods, with more for short periods and for a day or
a week.

Assumptions. The period is a whole number of snapshots, and the errors of the best predictor are roughly
independent and normal. Long periods must also pass the test on ranks.

Cost. One Fourier transform for each track screens all the periods, and a few are then tested in linear time.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from ntangle._evolution.tracks import VOLUME, Floats, Mask, Rows, Tracks, independent, noise
from ntangle._inference.algebra import lagged_products

CYCLES = 3
"""The fewest cycles that show a rhythm. Two regimes that alternate only twice are reported as changes."""
REPEATED = 12
"""A cycle of a day or a week is expected, so it is tested as soon as one whole cycle, or this many snapshots
of it, have come round again."""
LONGEST = 2000
"""The longest period that is sought, apart from a day or a week."""
STRICTER = 10
"""Once a rhythm is found, the tests that refine it are made at a level this many times lower. Several are
made, and a wrong multiple of the period would waste many degrees of freedom."""
WEEK = 7
"""Seven times any period is tried as well, since a daily cycle often lies within a weekly one."""

_USUAL_STEP = 3
"""A move within this many standard deviations of the noise is never clipped as a jump."""
_ODD_OFFSET = 4
"""When a phase's effect is averaged, values are clipped at this many median absolute deviations, which is 2.7
standard deviations of normal noise."""
_SHORTEST_LEVEL = 9
"""The running level of a series is a median of at least this many snapshots, however short the period."""
_LEAST_LOG_PVALUE = -700
"""A p-value underflows at about this logarithm."""
_PREDICTORS = [(-0.3, 0), (0, 0), (0.35, 0), (0.65, 0), (0.85, 0), (1, 0), (0.7, 0.5), (1, 0.4), (1, 0.75)]
"""The predictors of a value from its past. Each is a weight on a running mean of the past, and the share of
its weight that a snapshot keeps in that mean at each step. They range from slight alternation, through
independent snapshots, to a random walk under fresh noise."""
_PAST = 24
"""The number of snapshots in such a mean. Earlier ones would have a thousandth of the weight."""
_SHORTLIST = 3
"""For each track, this many periods pass from the quick screen to the test."""
_RANKED_FROM, _RANKED_LEVEL = 10, 0.02
"""In a long cycle, a few odd snapshots can share a phase by chance. So a period of 10 or more must also show
in the ranks of the values, at the level of 0.02."""
_QUIET = 10
"""A phase is quiet, as nights and weekends are, if the busiest has this many times its links."""
_PEERS = 12
"""Phases of like size are pooled until they hold this many snapshots, from which their noise is measured."""


class Rhythm(NamedTuple):
    """A cycle that the series was found to follow."""

    period: int
    pvalue: float
    inner: int | None
    """A shorter cycle within it, such as the day within a week of hours."""


@dataclass(frozen=True, eq=False)
class Phases:
    """Each snapshot's phase in the cycle, and the usual effect of that phase.

    Without a rhythm, all the snapshots are in one phase.
    """

    period: int
    phase: Rows
    effects: Floats
    """By snapshot and track, how far its phase usually lies from the level of the series."""
    pool: Rows
    """For each snapshot, a number that it shares with the phases of about the same number of links."""
    quiet: Mask
    """Whether its phase usually has so few links that it says little about the others."""

    @classmethod
    def of(cls, tracks: Tracks, whole: Mask, period: int | None) -> Phases:
        if period is None:
            zeros = np.zeros(len(tracks), np.int64)
            return cls(1, zeros, np.zeros_like(tracks.values), zeros, zeros > 0)
        phase = tracks.positions % period
        values = np.where(_known(tracks, whole), tracks.values, np.nan)
        effects = _effects(values, phase, period)
        quiet = effects[:, VOLUME] < effects[:, VOLUME].max() - np.log(_QUIET)
        if quiet.any():
            # The busy phases may change while the quiet ones do not, so they get a level of their own.
            own = _effects(np.where(quiet[phase, None], np.nan, values), phase, period)[~quiet]
            effects[~quiet] = own + (effects[~quiet] - own).mean(axis=0)
        ranks = np.lexsort([effects[:, 0], effects[:, VOLUME].round(1)]).argsort()
        together = -(-_PEERS * period // len(tracks))
        pool = np.minimum(ranks // together, max(period // together - 1, 0))
        return cls(period, phase, effects[phase], pool[phase], quiet[phase])


def find_rhythm(tracks: Tracks, whole: Mask, calendar: Collection[int], alpha: float) -> Rhythm | None:
    """The rhythm of the series, or None.

    ``whole`` marks the snapshots to use, and ``calendar`` gives the lengths of a day and a week in snapshots.
    """
    span = int(np.ptp(tracks.positions[whole])) + 1 if whole.any() else 0
    expected = [period for period in calendar if 2 <= period <= span - min(period, REPEATED)]
    longest = min(span // CYCLES, LONGEST)
    present = whole & (tracks.links > 0)
    if not present.any():
        return None
    floors = np.maximum(tracks.floors, np.append(np.median(tracks.grains[present], axis=0) / 2, 0))
    tests = [
        _PeriodTests(tracks.positions[known], values[known], floor)
        for values, known, floor in zip(tracks.values.T, _known(tracks, whole).T, floors, strict=True)
        if known.sum() >= 2 * CYCLES and np.ptp(values[known]) > 2 * floor
    ]
    candidates = {period for test in tests for period in test.shortlist(longest)} | set(expected)
    if not tests or not candidates:
        return None

    chances = independent(tracks.values[present])

    def share(period: int) -> float:
        """A period's share of the level. Short periods get more than long ones, and a day or a week most."""
        ordinary = 1 / period / np.log(max(longest, 3)) * (period <= longest)
        return float((ordinary + (period in expected) / len(expected)) / 2 if expected else ordinary)

    @cache
    def log_pvalue(period: int, within: int = 1) -> float:
        least = min(test.log_pvalue(period, within) for test in tests)
        return float(least + np.log(chances))

    def holds(period: int, within: int, level: float) -> bool:
        return bool(log_pvalue(period, within) <= np.log(level))

    period = min(sorted(candidates), key=lambda period: log_pvalue(period) - np.log(share(period)))
    if not holds(period, 1, alpha * share(period)):
        return None
    pvalue = float(np.exp(log_pvalue(period)) / share(period))
    # A multiple of the period fits as well as it does. It is preferred only if it clearly fits better.
    divisors = [part for part in range(2, period) if period % part == 0]
    period = next((part for part in divisors if not holds(period, part, alpha / STRICTER)), period)
    for multiple in sorted({*expected, WEEK * period}):
        fits = multiple > period and multiple % period == 0 and (multiple in expected or multiple <= longest)
        if fits and holds(multiple, period, alpha / STRICTER):
            period = multiple
    inner = [
        part for part in expected if part < period and period % part == 0 and holds(part, 1, alpha / STRICTER)
    ]
    return Rhythm(period, pvalue, inner[0] if inner else None)


def _known(tracks: Tracks, whole: Mask) -> Mask:
    """Which values are known, by snapshot and track. A gap has a number of links, but no structure."""
    known = np.repeat((whole & (tracks.links > 0))[:, None], tracks.values.shape[1], axis=1)
    known[:, VOLUME] = whole
    return known


class _PeriodTests:
    """The tests of periods on one track."""

    def __init__(self, positions: Rows, values: Floats, floor: float) -> None:
        self._values, self._floor = values, floor
        self._positions = positions - positions[0]
        steps = np.diff(self._values)
        self._steps, self._ordered_steps = steps, np.sort(steps)
        self._usual_step = _USUAL_STEP * max(float(noise(steps)), floor)
        self._errors: dict[tuple[float, float], Floats] = {}

    def errors(self, cycles: int) -> Floats:
        """The errors of prediction, by predictor and snapshot.

        A jump that is too rare to come in each of so many cycles is a change and not a rhythm, so it is
        clipped first.
        """
        rank = min(cycles, len(self._steps)) - 1
        low = min(self._ordered_steps[rank], -self._usual_step)
        high = max(self._ordered_steps[-1 - rank], self._usual_step)
        if (low, high) not in self._errors:
            values = np.append(0, self._steps.clip(low, high).cumsum())
            self._errors[low, high] = _unpredicted(values - values.mean())
        return self._errors[low, high]

    def shortlist(self, longest: int) -> Sequence[int]:
        """The periods that are most worth testing.

        The sum of squares between phases is about a sum of autocovariances, which one Fourier transform
        gives.
        """
        errors = self.errors(CYCLES)
        errors = errors[np.square(errors).sum(axis=1).argmin()]
        products = lagged_products(np.asarray(np.bincount(self._positions, errors), np.float64))
        periods = np.arange(2, longest + 1)
        ratios = np.array(
            [1 + 2 * products[period::period].sum() / (products[0] + 1e-18) for period in periods]
        )
        # The cube root of a chi-squared ratio is nearly normal.
        scores = (np.cbrt(ratios) - 1) * np.sqrt(periods)
        return list(periods[np.argsort(-scores)[:_SHORTLIST]].tolist())

    def log_pvalue(self, period: int, within: int) -> float:
        """The log p-value of the hypothesis that ``period`` adds nothing to its divisor ``within``."""
        errors = self.errors(max((self._positions[-1] + 1) // period, 2))
        result, best = self._compare(errors, period, within)
        if period >= _RANKED_FROM and result < np.log(_RANKED_LEVEL):
            # A fixed trace of noise breaks ties, which would otherwise go by time.
            trace = self._floor * np.random.default_rng(0).standard_normal(errors.shape[1])
            ranks = (errors[best] + trace).argsort().argsort()[None].astype(float)
            if self._compare(ranks, period, within)[0] > np.log(_RANKED_LEVEL):
                return 0.0
        return result

    def _compare(self, errors: Floats, period: int, within: int) -> tuple[float, int]:
        """The log p-value of an F test, and the best predictor."""
        from scipy.special import fdtrc

        (before, fewer), (after, phases) = (self._misfits(errors, length) for length in (within, period))
        added, left = phases - fewer, errors.shape[1] - phases - 1
        if added < 1 or left < 2:
            return 0.0, 0
        gain = max(before.min() / max(after.min(), 1e-300), 1.0)
        pvalue = fdtrc(added, left, (gain - 1) * left / added)
        # Where it underflows, its leading term still puts periods in order.
        leading = (added * np.log(left / added) - left * np.log(gain)) / 2
        return float(np.log(pvalue) if pvalue > 0 else min(leading, _LEAST_LOG_PVALUE)), int(after.argmin())

    def _misfits(self, errors: Floats, period: int) -> tuple[Floats, int]:
        """For each predictor, the sum of squares within phases, plus the floor; and the number of phases."""
        phase = self._positions % period
        counts = np.bincount(phase)
        phases = int(np.count_nonzero(counts))
        sums = np.array([np.bincount(phase, row) for row in errors])
        between = (np.square(sums) / counts.clip(min=1)).sum(axis=1)
        return np.square(errors).sum(axis=1) - between + self._floor**2 * (len(phase) - phases), phases


def _unpredicted(values: Floats) -> Floats:
    """For each predictor, its centred errors. The first value stands in for the past before it."""
    past = np.append(np.full(_PAST, values[0]), values[:-1])
    errors = np.empty((len(_PREDICTORS), len(values)))
    for row, (weight, rate) in zip(errors, _PREDICTORS, strict=True):
        fading = float(rate) ** np.arange(_PAST)
        row[:] = values - weight * np.convolve(past, fading / fading.sum(), "valid")
        row[0] *= np.sqrt(1 - weight**2) if abs(weight) < 1 else 0
    return np.asarray(errors - errors.mean(axis=1, keepdims=True))


def _effects(values: Floats, phase: Rows, period: int) -> Floats:
    """By phase and track, the usual distance from a running level, which follows steps and trends."""
    import pandas as pd

    frame = pd.DataFrame(values)

    def by_phase(offsets: pd.DataFrame, how: str) -> Floats:
        return offsets.groupby(phase).agg(how).reindex(range(period)).fillna(0).to_numpy()

    first = by_phase(frame - frame.rolling(period, center=True, min_periods=1).mean(), "median")
    rest = frame - first[phase]
    rest -= rest.rolling(max(2 * period + 1, _SHORTEST_LEVEL), center=True, min_periods=1).median()
    # A mean is more precise than a median, once the odd snapshots are clipped.
    limit = _ODD_OFFSET * rest.abs().median().to_numpy()
    effects = first + by_phase(pd.DataFrame(rest.to_numpy().clip(-limit, limit)), "mean")
    return np.asarray(effects - effects.mean(axis=0))
