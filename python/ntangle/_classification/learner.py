"""From a table of features to estimates: scaling, missing values and the model."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from ntangle import _checks
from ntangle._classification.forest import Forest
from ntangle._classification.prototypes import Prototypes
from ntangle._classification.selection import candidates
from ntangle._classification.target import Target
from ntangle._errors import InputError
from ntangle._inference.algebra import stripes

ModelName = Literal["forest", "knn", "kmeans"]
MODELS = get_args(ModelName)
TREES = 300
"""The default size of a forest. Each half of the trees then has 15 for each of the ten bags."""
MOST_TREES = 100_000
"""This is far above any need, and catches a mistyped number before it fills the memory."""
_KNOTS = 1000
"""The most quantiles that are stored for a feature. Ranks between them are interpolated, to within 0.1%."""
_HALFWAY_COUNT = 2
"""A count c of a pattern is scaled to c / (c + 2), which sets 0, 1 and 2 well apart."""


@dataclass(frozen=True)
class ModelSettings:
    """A kind of model and its settings. Those that are None are chosen from the training rows."""

    model: str
    trees: int
    neighbours: int | None
    clusters: int | None
    seed: int

    @classmethod
    def of(
        cls, model: str, trees: int, neighbours: int | None, clusters: int | None, seed: int
    ) -> ModelSettings:
        """Checks the user's settings, and refuses those that the model would not use."""
        method = cls.checked(model, trees, neighbours, clusters, seed)
        for option, value, owner in [("neighbours", neighbours, "knn"), ("clusters", clusters, "kmeans")]:
            if value is not None and model != owner:
                raise InputError(
                    f"{option}= is for model={owner!r}, not {model!r}; leave it out, or in a search over "
                    "models, give each model a grid of its own"
                )
        return method

    @classmethod
    def checked(
        cls, model: str, trees: int, neighbours: int | None, clusters: int | None, seed: int
    ) -> ModelSettings:
        """Checks each setting alone. A saved model may hold settings that its kind never used."""
        return cls(
            _checks.one_of("model", model, MODELS),
            _checks.whole_number("trees", trees, 1, MOST_TREES),
            None if neighbours is None else _checks.whole_number("neighbours", neighbours, 1),
            None if clusters is None else _checks.whole_number("clusters", clusters, 1),
            _checks.seed(seed),
        )

    def fit(
        self,
        values: NDArray[np.float64],
        groups: NDArray[np.str_],
        target: Target,
        units: NDArray[np.intp] | None,
        threads: int | None,
    ) -> ScaledPredictor:
        """Trains a model of this kind.

        ``groups`` has the group of each column. Rows that share a value of ``units`` are related, and are
        never used to test each other during tuning.
        """
        knots, sets = _knots(values[:, : (groups != "patterns").sum()]), candidates(groups)
        if self.model == "forest":
            table = _scaled(values, knots, Forest.MISSING)
            return ScaledPredictor(
                knots, Forest.fit(table, sets, target, units, self.trees, self.seed, threads)
            )
        table = _scaled(values, knots, Prototypes.MISSING)
        nearest = Prototypes.knn(table, sets, target, units, self.neighbours, self.seed)
        return ScaledPredictor(
            knots, nearest if self.model == "knn" else nearest.clustered(self.clusters, self.seed)
        )


@dataclass(frozen=True, eq=False, repr=False)
class ScaledPredictor:
    """A trained predictor, with the scaling of its features.

    Features are scaled to their ranks among the training rows, since most have heavy tails.
    """

    knots: NDArray[np.float32]
    """For each feature, evenly spaced quantiles of its training values, and then NaN for the missing.

    The counts of patterns, which come last, have none.
    """
    predictor: Forest | Prototypes

    def scale(self, values: NDArray[np.float64]) -> NDArray[np.float32]:
        return _scaled(values, self.knots, self.predictor.MISSING)

    def estimates(self, values: NDArray[np.float64], threads: int | None) -> NDArray[np.float64]:
        """For each row, the probability of each class, or the one number."""
        return self.predictor.estimates(self.scale(values), threads)


def _scaled(values: NDArray[np.float64], knots: NDArray[np.float32], missing: float) -> NDArray[np.float32]:
    table, ranked = np.empty(values.shape, np.float32), len(knots)
    ranks = _ranks(values[:, :ranked], knots, missing)
    for rows in stripes(*values.shape):
        table[rows, :ranked] = ranks[rows]
        counts = values[rows, ranked:].astype(np.float32, copy=False)
        np.divide(counts, counts + _HALFWAY_COUNT, out=table[rows, ranked:])
    return table


def _by_feature(values: NDArray[np.float64]) -> NDArray[np.float32]:
    """The table with a row for each feature, in single precision.

    That also keeps values that differ only by rounding from getting different ranks.
    """
    largest = float(np.finfo(np.float32).max)
    by_feature = np.empty(values.shape[::-1], np.float32)
    for rows in stripes(*values.shape):
        by_feature[:, rows] = values[rows].clip(-largest, largest).T
    return by_feature


def _knots(values: NDArray[np.float64]) -> NDArray[np.float32]:
    """Evenly spaced quantiles of each feature."""
    places = np.linspace(0, len(values) - 1, min(len(values), _KNOTS)).round().astype(np.intp)
    by_feature = _by_feature(values)
    return np.concatenate(
        [np.sort(by_feature[some], axis=1)[:, places] for some in stripes(*by_feature.shape)]
    )


def _ranks(values: NDArray[np.float64], knots: NDArray[np.float32], missing: float) -> NDArray[np.float32]:
    """Each value's rank among the knots of its feature, from 0 to 1, or ``missing`` for NaN."""
    ranks = np.full(values.shape[::-1], missing, dtype=np.float32)
    for scaled, feature, quantiles in zip(ranks, _by_feature(values), knots, strict=True):
        levels, counts = np.unique(quantiles[~np.isnan(quantiles)], return_counts=True)
        if len(levels):
            middles = (counts.cumsum() - counts / 2) / counts.sum()
            np.copyto(scaled, np.interp(feature, levels, middles), where=~np.isnan(feature))
    return ranks.T
