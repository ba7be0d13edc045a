"""From which snapshot on a series is shown to be steady.

Method. Finding no change is not enough, since a short or noisy series hides any. So this is a test of
equivalence. A stretch that runs to the end, called a *tail*, has settled if the data exclude a shift of
:data:`MARGIN` between its two halves, it has no trend, and it starts at the level at which it ends. The
earliest such tail is reported.

Assumptions. The noise is a first-order autoregression, and the standard errors are widened by its
correlation.

Cost. Running sums give every tail in one pass, so time is in proportion to the snapshots.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from ntangle._evolution.changes import without_phases
from ntangle._evolution.tracks import BANDS, Floats, Mask, Rows, Shares

MARGIN = 0.1
"""The change in probability that a settled series excludes. It is ten times the default sampling
tolerance."""
SHORTEST = 5
"""The fewest snapshots in a tail. It takes two for each half, and a few degrees of freedom for the noise."""

_TREND_LEVEL, _START_LEVEL = 0.003, 0.001
"""The levels at which a tail is rejected for a trend, and for an odd start. They are low because each test is
made on many shares."""
_LONGEST_MEMORY = 0.97
"""The estimated correlation is capped here, since at 1 the standard errors would be infinite."""
_MOST_TAILS = 400
"""A longer series is tried at this many evenly spaced starts, which places its settling to within 0.25%."""
_MEMORY_BIAS = 6
"""A correlation r that is measured about a fitted line in n values is too low, so (1 + 6 r) / n is added."""
_MEMORY_DOUBT = 1.5
"""Before a drift is reported, this many standard errors are added to the correlation."""
_WALK_SLOPE = 1.2
"""The slope of a random walk of n steps has a variance of 6 / 5 times that of a step, over n."""
_BEND, _JUMP = 4, 5
"""The standard errors by which a bend, or a jump, must fit better than one line. A jump needs more, since the
start of a tail was chosen where the series seems to make one."""

SettlingVerdict = Literal["settled", "unreached", "short", "noisy", "drifting"]


class Settling(NamedTuple):
    """Whether a series has settled at one size, and from where."""

    start: int | None
    """The first snapshot of the steady stretch."""
    verdict: SettlingVerdict


def settle(shares: Shares, phase: Rows, since: Sequence[int], alpha: float) -> list[Settling]:
    """Judges each size from its last change on. ``since`` gives the place of that change for each size."""
    found = []
    for level, anchor in enumerate(since):
        slots = shares.levels == level
        reached = shares.reached[anchor:, slots]
        if not reached.size or reached.any(axis=1).mean() < 0.5:
            found.append(Settling(None, "unreached" if reached.size else "short"))
        elif len(reached) < SHORTEST:
            found.append(Settling(None, "short"))
        else:
            values = np.hstack([shares.below[anchor:, slots].reshape(len(reached), -1), reached])
            values = without_phases(values, phase[anchor:], np.zeros(len(values), bool))
            start, verdict = _settle(values - values.mean(axis=0), float(shares.bounds[slots].max()), alpha)
            found.append(Settling(None if start is None else anchor + start, verdict))
    return found


def _settle(values: Floats, bound: float, alpha: float) -> Settling:
    narrow, trendless, level_start = _tails(values, bound, alpha)
    steady = narrow & trendless & level_start
    start = int(steady.argmax())
    # The end of a long drift is too short to show the trend that it has, so it must be seen to level off.
    if steady[start] and (start == 0 or _levels_off(values, start)):
        return Settling(start, "settled")
    return Settling(None, "drifting" if _drifts(values, bound, alpha) else "noisy")


def _tails(values: Floats, bound: float, alpha: float) -> tuple[Mask, Mask, Mask]:
    """For each start, whether its tail excludes a shift, hints at no trend, and starts at its final level."""
    from scipy.special import stdtrit

    # Backwards, so that each tail is a running sum.
    values, count = values[::-1], _lengths(len(values))[:, None]
    ends, halves = count[:, 0] - 1, count // 2
    time = np.arange(len(values))[:, None]
    running, squares = values.cumsum(axis=0), np.square(values).cumsum(axis=0)
    sums, spread = running[ends], count * (count**2 - 1.0) / 12
    slopes = ((time * values).cumsum(axis=0)[ends] - sums * (count - 1) / 2) / spread
    misfit = (squares[ends] - sums**2 / count - slopes**2 * spread).clip(min=1e-18)

    # The steps are small beside the misfit if snapshots resemble their neighbours.
    # A fitted line hides some of that resemblance, which is added back.
    steps = np.square(np.diff(values, axis=0)).cumsum(axis=0)[ends - 1] - (count - 1) * slopes**2
    memory = 1 - steps.sum(axis=1, keepdims=True) / misfit.sum(axis=1, keepdims=True) / 2
    memory = (memory + (1 + _MEMORY_BIAS * memory.clip(min=0)) / count).clip(0, _LONGEST_MEMORY)
    variance = misfit / (count - 2) * np.minimum((1 + memory) / (1 - memory), count)

    late = running[halves[:, 0] - 1] / halves
    shift = np.abs((sums - late * halves) / (count - halves) - late)
    narrow = shift - stdtrit(count - 2, alpha) * np.sqrt(4 * variance / count) < MARGIN
    # A short tail can show only a strong trend, and gets a more lenient level.
    critical = stdtrit(count - 2, (1 / count**2).clip(min=_TREND_LEVEL) / 2) ** 2
    evidence = slopes**2 * spread / variance * (np.abs(slopes) * (count - 1) > bound)
    scatter = np.sqrt((squares[halves[:, 0] - 1] - late**2 * halves).clip(min=0) / (halves - 1))
    level = np.abs(values[ends] - late) <= np.maximum(-stdtrit(halves - 1, _START_LEVEL / 2) * scatter, bound)

    def by_start(passed: Mask) -> Mask:
        whole = np.zeros(len(values), bool)
        whole[len(values) - count[:, 0]] = passed.all(axis=1)
        return whole

    return by_start(narrow), by_start(evidence <= critical), by_start(level)


def _drifts(values: Floats, bound: float, alpha: float) -> bool:
    """Whether a trend is sure enough to be reported, even at the longest memory that the data allow."""
    from scipy.special import stdtrit

    count = len(values)
    time = np.arange(count) - (count - 1) / 2
    slopes = time @ values / (time @ time)
    rest = values - time[:, None] * slopes
    steps = np.square(np.diff(rest, axis=0)).sum(axis=0) + 1e-18
    memory = (1 - steps / (np.square(rest).sum(axis=0) + 1e-18) / 2).clip(min=0)
    bias, error = (1 + _MEMORY_BIAS * memory) / count, np.sqrt((1 - memory**2) / count)
    memory = np.minimum(memory + bias + _MEMORY_DOUBT * error, 1 - 1e-9)
    # The slope varies as that of an autoregression, but never more than that of a random walk.
    shocks = steps / (count - 2) * (1 + memory) / 2
    variance = shocks * np.minimum(1 / (1 - memory) ** 2 / (time @ time), _WALK_SLOPE / count)
    critical = stdtrit(count - 2, alpha / 2 / BANDS / values.shape[1]) ** 2
    return bool(((slopes**2 > critical * variance) & (np.abs(slopes) * (count - 1) > bound)).any())


def _lengths(longest: int) -> Rows:
    """The lengths of the tails that are tried."""
    return np.unique(np.linspace(SHORTEST, longest, _MOST_TAILS).round().astype(np.int64))


def _levels_off(values: Floats, start: int) -> bool:
    """Whether a line and then a constant from ``start`` fit some share clearly better than one line."""
    # A long series that is steady but for its first two snapshots has too short a head to fit a line to.
    if start <= 2 and len(values) > 4 * SHORTEST:
        return True
    # Only the recent past counts: over a long one, any curve bends.
    time = np.arange(max(0, 2 * start - len(values) - SHORTEST), len(values))
    values, head = values[time], time < start

    def misfit(*terms: Rows | Mask) -> Floats:
        design = np.column_stack([np.ones(len(time)), *terms]).astype(np.float64)
        return np.asarray(np.square(values - design @ np.linalg.lstsq(design, values)[0]).sum(axis=0))

    line, bent, broken = misfit(time), misfit(head * (time - start)), misfit(head, head * time)
    # Second differences hold six times the variance of the noise, and little of a smooth curve.
    noise = (
        np.maximum(np.square(np.diff(values, 2, axis=0)).mean(axis=0) / 6, broken / (len(time) - 3)) + 1e-12
    )
    return bool(((line - bent > _BEND**2 * noise) | (line - broken > _JUMP**2 * noise)).any())
