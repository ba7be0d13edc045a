"""One linear model fitted to each of many responses: features, nodes' strengths, or edges' weights.

Method. The statistic is the ordinary t or F of the labels, with the covariates held fixed, and its p-values
come from the draws of ``nulls``. Numeric covariates are straight lines unless the responses show a bend.

Assumptions. They are those of the draws. A missing value is taken to say nothing about the label.

Cost. Time is in proportion to the draws times the networks times the responses, also where most values are 0.
Responses are taken a stripe of columns at a time, so that only the table itself is ever whole in memory.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from ntangle import _core
from ntangle._contrast.nulls import NullDraws, nulls, precisions, serial_nulls
from ntangle._contrast.question import Question
from ntangle._errors import LimitError
from ntangle._inference import algebra
from ntangle._inference.algebra import Codes, Floats
from ntangle._inference.design import Design, Shuffles
from ntangle._progress import progress

STRIPE_CELLS = 1 << 19
"""Responses are fitted in stripes of about so many values, which stay in the cache."""
SAMPLED = 2048
"""The groups' variances are estimated from this many evenly spaced responses, to within a few percent."""
MOST_BINS, FEWEST_IN_A_BIN = 20, 4
"""The variance may change with a number, so its range is cut into bins that hold equally many networks."""
CONSTANT = 1e-20
"""A response that keeps less than this share of its sum of squares has only rounding left."""
BEND_CHANCE = 0.005
"""How often chance alone may replace straight lines by curves, which costs some power."""
FILLING_STEPS = 30
"""Rounds of replacing missing values by fitted ones. Each shrinks the error by about the share missing."""
MOST_BYTES, MOST_STEPS = 4 << 30, 1e14
"""The limits on the memory for the null draws, and on the multiplications. The second is about an hour on one
core."""


@dataclass(frozen=True, eq=False)
class ResponseTests:
    """The tests of all the responses."""

    table: pd.DataFrame
    """A row for each response, in order."""
    passing: NDArray[np.bool_]
    """Which responses pass the threshold under every null, since a null may weigh or prewhiten the
    networks."""
    nulls: list[NullDraws]


def fit(
    question: Question,
    design: Design,
    responses: Any,
    shuffles: Shuffles,
    *,
    threshold: float = np.inf,
) -> ResponseTests:
    """Tests the labels on each column of ``responses``.

    That is a dense or sparse matrix with a row for each network, in which NaN is a missing value.
    """
    model = _LinearModel(question, design)
    _check_size(design, responses.shape[1], shuffles.permutations)
    _, sample = next(_stripes(responses[:, :: math.ceil(responses.shape[1] / SAMPLED)], whole=True))
    residuals = model.describe(sample)[2].astype(float)
    drawn = nulls(design, shuffles, precisions(design, residuals, model.bins))
    drawn += serial_nulls(design, shuffles, residuals)
    level, described = model.share_of(threshold), []
    with progress("Permuting") as report:
        for done, stripe in _stripes(responses):
            description, shares, scaled = model.describe(stripe)
            described.append(description)
            for null in drawn:
                null.add(scaled, shares, level)
            report(done)
    columns = {name: np.concatenate([one[name] for one in described]) for name in described[0]}
    pvalues = np.max([null.pvalues() for null in drawn], axis=0)
    columns |= zip(("pvalue", "pvalue_fwer", "qvalue"), pvalues, strict=True)
    passing = np.all([null.shares > level for null in drawn], axis=0)
    return ResponseTests(_with_direction(pd.DataFrame(columns, copy=False), question), passing, drawn)


def simplest_design(question: Question, responses: Any) -> Design:
    """The design with straight lines for the covariates, unless the responses bend.

    Curves change the labels' effect only along the part of the labels that curves explain and lines do not.
    If no response follows that part, and all together do not, lines are right and have more power.
    """
    curved = question.designs()[0]
    if not question.controls.numbers:
        return curved
    straight = question.with_lines(curved)
    bend = algebra.orthonormal(curved.term - straight.term @ (straight.term.T @ curved.term))
    rank, spare = bend.shape[1], straight.freedom - bend.shape[1]
    if not rank or spare < 1:
        return straight
    parts = []
    for _, stripe in _stripes(responses):
        left = straight.reduce(_filled(stripe, straight))
        left -= straight.term @ (straight.term.T @ left)
        squares = _squares(left)
        varies = squares > CONSTANT * _squares(np.nan_to_num(stripe))
        parts.append(_squares(bend.T @ left)[varies] / squares[varies])
    if not len(shares := np.concatenate(parts)):
        return straight
    one = len(shares) * special.betaincc(rank / 2, spare / 2, min(shares.max(), 1))
    together = special.betaincc(len(shares) * rank / 2, len(shares) * spare / 2, min(shares.mean(), 1))
    return curved if min(one, together) < BEND_CHANCE else straight


def shares_left(design: Design, responses: Floats) -> Floats:
    """The share of each response's variance that the controls leave. It is 0 for a constant."""
    filled = _filled(responses, design)
    centred = design.stratum.centre(filled)
    squares = _squares(design.stratum.residual(centred))
    return _ratio(squares * (squares > CONSTANT * _squares(filled)), _squares(centred))


def critical_statistic(design: Design, chance: float) -> float:
    """The absolute t, or the F, that a normal response with no effect passes with this chance."""
    f = float(special.fdtri(design.rank, design.freedom, 1 - chance))
    return f**0.5 if design.rank == 1 else f


@dataclass(frozen=True, eq=False)
class _LinearModel:
    """The linear model of the labels and covariates, which describes a stripe of responses at a time."""

    question: Question
    design: Design

    def share_of(self, statistic: float) -> float:
        """The partial R squared at which the absolute t, or the F, has this value."""
        rank = self.design.rank
        explained = statistic**2 if rank == 1 else statistic * rank
        return 1 - self.design.freedom / (self.design.freedom + explained)

    def describe(self, stripe: Floats) -> tuple[dict[str, Any], Floats, NDArray[np.float32]]:
        """The columns of the table, the partial R squared, and the residuals scaled to length 1."""
        design, levels = self.design, self.question.levels
        filled = _filled(stripe, design)
        left = design.reduce(filled)
        squares = _squares(left)
        varies = squares > CONSTANT * _squares(filled)
        scale = np.divide(1, np.sqrt(squares), out=np.zeros_like(squares), where=varies)
        scores = design.term.T @ left * scale
        shares = np.minimum(_squares(scores), 1)
        fitted = self._coefficients @ left * varies
        columns: dict[str, Any] = {}
        if levels:
            columns |= self._means(stripe)
            # Rounding must not choose between groups that are equal.
            offsets = (fitted * scale).round(9)
            columns["highest"], columns["lowest"] = offsets.argmax(axis=0), offsets.argmin(axis=0)
            difference = fitted[1] - fitted[0] if len(levels) == 2 else np.ptp(fitted, axis=0)
            spread = np.sqrt(squares * (1 - shares) / design.freedom)
            columns |= {"difference": difference, "effect": _ratio(difference, spread)}
        else:
            difference = fitted[0]
            columns |= {"slope": difference, "effect": np.sign(difference) * np.sqrt(shares)}
        f = _ratio(shares * design.freedom, (1 - shares) * design.rank)
        columns["statistic"] = np.copysign(np.sqrt(f), difference) if design.rank == 1 else f
        return columns, shares, np.multiply(left, scale, out=np.empty(left.shape, np.float32))

    @property
    def bins(self) -> Codes:
        """For each row of the design, its level, or the part of a number's range in which it lies."""
        combining = self.design.stratum.combining
        rows = self._columns if combining is None else combining @ self._columns
        if self.question.levels:
            return algebra.codes(rows.argmax(axis=1))
        count = min(MOST_BINS, len(rows) // FEWEST_IN_A_BIN)
        return algebra.codes((algebra.ranks(rows[:, 0]) - 1) * count // len(rows))

    def _means(self, stripe: Floats) -> dict[str, Floats]:
        """Each level's mean of each response, over the values that are not missing."""
        members = self._columns.T
        means = members @ stripe / members.sum(axis=1, keepdims=True)
        if (gaps := np.isnan(means).any(axis=0)).any():
            some = stripe[:, gaps]
            with np.errstate(invalid="ignore"):
                means[:, gaps] = members @ np.nan_to_num(some) / (members @ ~np.isnan(some))
        return {f"mean {level}": row for level, row in zip(self.question.levels, means, strict=True)}

    @cached_property
    def _columns(self) -> Floats:
        """The labels as a number, or as an indicator for each level."""
        values, count = self.question.values, len(self.question.levels)
        return np.equal.outer(values, np.arange(count)).astype(float) if count else values[:, None]

    @cached_property
    def _coefficients(self) -> Floats:
        """The matrix that gives the slope, or each level's offset, from a response's residuals."""
        term = self.design.term
        return np.linalg.pinv(term.T @ self.design.reduce(self._columns)) @ term.T


def _stripes(responses: Any, *, whole: bool = False) -> Iterator[tuple[float, Floats]]:
    """Dense runs of columns, each with the share of all the columns that is then done.

    The kernel packs 16 responses into a word of marks, so every run but the last is a multiple of 16 wide.
    """
    rows, count = responses.shape
    step = count if whole else _core.contrast.LANES * max(STRIPE_CELLS // (_core.contrast.LANES * rows), 1)
    for start in range(0, count, step):
        stripe = responses[:, start : start + step]
        dense = stripe if isinstance(stripe, np.ndarray) else stripe.toarray()
        yield min(start + step, count) / count, np.ascontiguousarray(dense, np.float64)


def _filled(stripe: Floats, design: Design) -> Floats:
    """Replaces missing values by those that the covariates and groups predict, which favour no label."""
    missing = np.isnan(stripe)
    if not (gaps := missing.any(axis=0)).any():
        return stripe
    filled, missing = stripe.copy(), missing[:, gaps]
    some = np.nan_to_num(stripe[:, gaps])
    some += missing * some.sum(axis=0) / np.maximum((~missing).sum(axis=0), 1)
    combining = design.stratum.combining
    for _ in range(FILLING_STEPS):
        left = design.reduce(some)
        some -= missing * (left if combining is None else combining.T.sign() @ left)
    filled[:, gaps] = some
    return filled


def _with_direction(table: pd.DataFrame, question: Question) -> pd.DataFrame:
    """Says in words which way each effect goes."""
    levels = question.levels
    if levels:
        words = [f"{high} > {low}" for high in levels for low in levels]
        codes = table.pop("highest").to_numpy() * len(levels) + table.pop("lowest").to_numpy()
    else:
        words, codes = ["falls", "rises"], (table["slope"].to_numpy() > 0).astype(int)
    direction = np.array([*words, ""], object)[np.where(table["effect"] == 0, -1, codes)]
    table.insert(list(table).index("effect"), "direction", direction)
    return table


def _check_size(design: Design, responses: int, permutations: int) -> None:
    """Refuses a test that would take too much memory or time."""
    cells = (permutations + 1) * design.rank * len(design.blocks)
    needed = 2 * (4 * cells + (permutations + 1) * responses / 4)
    if needed > MOST_BYTES or 2 * cells * responses > MOST_STEPS:
        raise LimitError(
            f"{permutations:,} permutations of {responses:,} values in {len(design.blocks):,} networks "
            f"would take {needed / 1e9:.1f} GB and about {2 * cells * responses / MOST_STEPS * 60:,.0f} "
            "minutes; lower permutations=, or keep fewer links with min_weight= or density= when reading"
        )


def _squares(columns: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->j", columns, columns))


def _ratio(above: Floats, below: Floats) -> Floats:
    """A quotient in which 0 over anything is 0, and anything else over 0 is infinite."""
    with np.errstate(divide="ignore"):
        return np.divide(above, below, out=np.zeros_like(above), where=above != 0)
