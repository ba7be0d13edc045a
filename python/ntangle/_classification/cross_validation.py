"""Cross-validation of one method on measured networks."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ntangle._classification.columns import FeatureColumns
from ntangle._classification.folds import Folds
from ntangle._classification.forest import Forest
from ntangle._classification.learner import ModelSettings, ScaledPredictor
from ntangle._classification.measure import Measurements
from ntangle._classification.target import Target
from ntangle._inference.algebra import take_rows
from ntangle._progress import progress

LARGEST_VALUE = 1e30
"""scikit-learn's trees work in single precision, and refuse a column whose sum overflows it."""

T = TypeVar("T")
Rows = NDArray[np.intp]
Estimates = list[NDArray[np.float64]]
"""For each fold, a row for each test network: the probability of each class, or the one number."""


@dataclass(frozen=True, eq=False)
class FoldResult:
    """What is kept of one fold's model."""

    estimates: NDArray[np.float64]
    expected: NDArray[np.float64]
    """What the model would estimate, on average, if the features said nothing."""
    columns: FeatureColumns
    chosen: dict[str, float]
    """The settings that the model chose for itself."""
    used: dict[str, float]
    """How much the model used each set of features."""
    impurity: NDArray[np.float64]
    permutation: Callable[[], NDArray[np.float64]]
    """Gives the permutation importance of each column. Some models compute it only when it is called."""


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """Trains and tests a model on each fold."""

    measured: Measurements
    target: Target
    folds: Folds
    method: ModelSettings
    threads: int | None

    def outcomes(self) -> list[FoldResult]:
        """The result of each fold."""
        return self._each_fold("Cross-validating", self._outcome)

    def without_features(self) -> Estimates:
        """The estimates of a model that knows only the training networks' classes or numbers."""
        return [np.tile(self.target[train].mean, (len(test), 1)) for train, test in self.folds.pairs]

    def from_size_and_density(self) -> Estimates:
        """The estimates of the same method on the same folds, from nodes, edges and density alone."""
        nodes, edges = self.measured.sizes.T.astype(np.float64)
        values = np.column_stack([nodes, edges, 2 * edges / np.maximum(nodes * (nodes - 1), 1)])

        def estimates(train: Rows, test: Rows) -> NDArray[np.float64]:
            return self._fit(values, np.repeat("basic", 3), train).estimates(values[test], self.threads)

        return self._each_fold("Baseline", estimates)

    def errors(self, estimates: Estimates) -> list[NDArray[np.float64]]:
        """For each fold, :meth:`Target.errors` of its test networks."""
        return [
            self.target[test].errors(own) for own, (_, test) in zip(estimates, self.folds.pairs, strict=True)
        ]

    def single_feature_scores(self) -> list[dict[str, float]]:
        """For each fold, the accuracy or R squared of one decision tree on each feature alone."""
        from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

        known, is_number = self.target.values, self.target.classes is None

        def scores(train: Rows, test: Rows) -> dict[str, float]:
            columns = FeatureColumns.fit(self.measured, train)
            values = columns.values(self.measured).clip(-LARGEST_VALUE, LARGEST_VALUE)
            kind = DecisionTreeRegressor if is_number else DecisionTreeClassifier
            # Leaves grow with the training set, so that one feature cannot fit its noise.
            tree = kind(min_samples_leaf=max(1, round(len(train) ** 0.5 / 2)), random_state=0)
            by_feature = {}
            for name, column in zip(columns.names, values.T[:, :, None], strict=True):
                predicted = tree.fit(column[train], known[train]).predict(column[test])
                errors = (
                    (predicted - known[test]) ** 2 / known.var() if is_number else predicted != known[test]
                )
                by_feature[name] = 1 - errors.mean()
            return by_feature

        return self._each_fold("Trying each feature", scores)

    def _fit(self, values: NDArray[np.float64], groups: NDArray[np.str_], train: Rows) -> ScaledPredictor:
        units = None if self.folds.units is None else self.folds.units[train]
        return self.method.fit(take_rows(values, train), groups, self.target[train], units, self.threads)

    def _outcome(self, train: Rows, test: Rows) -> FoldResult:
        columns = FeatureColumns.fit(self.measured, train)
        values = columns.values(self.measured, np.float32)
        learner = self._fit(values, columns.groups, train)
        predictor, table = learner.predictor, learner.scale(values[test])
        permutation = partial(predictor.permutation, table, self.target[test], self.method.seed, self.threads)
        impurity, expected = np.full(values.shape[1], np.nan), self.target[train].mean
        # A forest is large and quick to probe. The others are small and slow, so they wait to be asked.
        if isinstance(predictor, Forest):
            impurity, permutation = predictor.impurity, partial(np.asarray, permutation())
            if predictor.weights is not None:
                expected = expected * predictor.weights / (expected @ predictor.weights)
        estimates = predictor.estimates(table, self.threads)
        return FoldResult(
            estimates, expected, columns, predictor.chosen, predictor.used, impurity, permutation
        )

    def _each_fold(self, description: str, work: Callable[[Rows, Rows], T]) -> list[T]:
        results: list[T] = []
        with progress(description) as report:
            for train, test in self.folds.pairs:
                results.append(work(train, test))
                report(len(results) / len(self.folds.pairs))
        return results
