"""The result of cross-validation."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ntangle._classification.columns import left_out
from ntangle._classification.cross_validation import CrossValidation, Estimates, FoldResult
from ntangle._classification.evidence import better_class, gain_pvalue
from ntangle._classification.model import Model, train_model
from ntangle._classification.table import whole_table
from ntangle._classification.target import Task
from ntangle._interactive import notebook_html
from ntangle._words import counted


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """How well the networks' classes or numbers can be predicted, and by what.

    Make one with :func:`ntangle.evaluate`. Every prediction comes from a model that did not see that network.
    :attr:`baselines` and :attr:`model` need more training, which is done when they are first read.

    Attributes
    ----------
    labels : pandas.Series
        The given class or number of each network.
    groups : pandas.Series or None
        The group of each network, if whole groups were held out.
    settings : dict
        The task, the model and its settings, the feature groups, the folds and the seed.
    audit : pandas.DataFrame
        A row for each network and each skipped input, with its status and what cleaning changed.
    single_features : pandas.Series or None
        With ``single_features=True``, the accuracy or R squared from each feature alone, best first.

    See Also
    --------
    ntangle.report : Writes it as one page, with its findings and figures.
    """

    labels: pd.Series[Any]
    groups: pd.Series[Any] | None
    settings: Mapping[str, Any]
    audit: pd.DataFrame
    single_features: pd.Series[float] | None
    _validation: CrossValidation
    _outcomes: list[FoldResult]

    @property
    def task(self) -> Task:
        """``"classification"`` or ``"regression"``."""
        return self._validation.target.task

    @property
    def notes(self) -> list[str]:
        """Sentences on how the folds treated groups, overlapping snapshots and copies of one graph."""
        return list(self._validation.folds.notes)

    @cached_property
    def left_out(self) -> dict[str, str]:
        """The reason for each attribute of nodes or edges that was not used."""
        return left_out(self._validation.measured)

    @property
    def accuracy(self) -> float:
        """The mean of :attr:`scores`, from 0 to 1."""
        self._require("classification", "accuracy")
        return float(self.scores.mean())

    @property
    def accuracy_std(self) -> float:
        """The standard deviation of :attr:`scores`."""
        self._require("classification", "accuracy_std")
        return float(self.scores.std(ddof=0))

    @property
    def balanced_accuracy(self) -> float:
        """The mean, over the classes, of the share of their test networks that were classified rightly."""
        self._require("classification", "balanced_accuracy")
        counts = self.confusion.to_numpy()
        tested = counts.sum(axis=1)
        return float((counts.diagonal()[tested > 0] / tested[tested > 0]).mean())

    @property
    def r2(self) -> float:
        """R squared over all the tests: 1 if each number is right, and 0 for no better than their mean."""
        self._require("regression", "r2")
        return self._score(self._estimates)

    @property
    def mae(self) -> float:
        """The mean absolute error over all the tests, in the unit of the numbers."""
        self._require("regression", "mae")
        return self._absolute_error(self._estimates)

    @property
    def scores(self) -> pd.Series[float]:
        """The accuracy or R squared on each fold."""
        return self.folds["r2" if self.task == "regression" else "accuracy"]

    @cached_property
    def folds(self) -> pd.DataFrame:
        """For each fold: its score, its sizes, and the settings that its model chose."""
        rows, validation = [], self._validation
        for one, errors, (train, test) in zip(
            self._outcomes, validation.errors(self._estimates), validation.folds.pairs, strict=True
        ):
            score = {"accuracy": (errors == 0).mean()}
            if self.task == "regression":
                numbers = validation.target.values[test]
                r2 = 1 - errors.mean() / numbers.var() if np.ptp(numbers) else np.nan
                score = {"r2": r2, "mae": np.sqrt(errors).mean()}
            rows.append(score | {"train": len(train), "test": len(test)} | one.chosen)
        return pd.DataFrame(rows).rename_axis("fold")

    @cached_property
    def feature_sets(self) -> pd.Series[float]:
        """How much the models used each set of features that they tried, as a mean share over the folds."""
        shares = pd.DataFrame([one.used for one in self._outcomes]).fillna(0).mean()
        return shares.sort_values(ascending=False, kind="stable").rename("share")

    @cached_property
    def confusion(self) -> pd.DataFrame:
        """Counts over all folds, with a row for each given class and a column for each predicted one."""
        self._require("classification", "confusion")
        target = self._validation.target
        counts = np.zeros((target.outputs,) * 2, dtype=np.int64)
        np.add.at(counts, (target.values[self._tests], np.concatenate(self._estimates).argmax(axis=1)), 1)
        classes = pd.Index(np.asarray(target.classes))
        return pd.DataFrame(counts, classes.rename("label"), classes.rename("predicted"))

    @cached_property
    def probabilities(self) -> pd.DataFrame:
        """For each tested network, each class's probability: the mean over the folds that tested it."""
        self._require("classification", "probabilities")
        return self._by_network(self._estimates).set_axis(np.asarray(self._validation.target.classes), axis=1)

    @cached_property
    def predictions(self) -> pd.Series[Any]:
        """For each tested network, the most probable class or the predicted number."""
        if self.task == "regression":
            return self._by_network(self._estimates)[0].rename("predicted")
        return self.probabilities.idxmax(axis=1).rename("predicted")

    @cached_property
    def importances(self) -> pd.DataFrame:
        """A row for each feature, most important first, as means over the folds.

        ``"permutation"`` is the harm done by shuffling the feature among the test networks: the fall in the
        probability of the right class, or the rise in squared error as a share of the numbers' variance.
        ``"permutation_std"`` is its spread over the folds. ``"impurity"`` is the feature's share of a
        forest's fall in Gini impurity or in variance, and NaN for other models.
        """
        unit = self._validation.target.values.var() if self.task == "regression" else 1
        impurity = pd.DataFrame([pd.Series(one.impurity, one.columns.names) for one in self._outcomes])
        rises = pd.DataFrame([pd.Series(one.permutation(), one.columns.names) for one in self._outcomes])
        # A fold whose training networks did not support a column made no use of it.
        permutation = rises.fillna(0) / unit
        table = pd.DataFrame(
            {
                "impurity": impurity.sum(min_count=1) / len(impurity),
                "permutation": permutation.mean(),
                "permutation_std": permutation.std(ddof=0),
            }
        )
        return table.rename_axis("feature").sort_values(["permutation", "impurity"], ascending=False)

    @cached_property
    def patterns(self) -> dict[str, str]:
        """The features that count a pattern, most important first, each with that pattern's own name."""
        vocabularies = (columns for one in self._outcomes for columns in one.columns.patterns)
        found = {name: own for one in vocabularies for name, own in zip(one.names, one.patterns, strict=True)}
        return {name: found[name] for name in self.importances.index if name in found}

    @cached_property
    def mislabelled(self) -> pd.DataFrame:
        """The networks that look mislabelled, most doubtful first.

        Once the sizes of the classes are allowed for, another class has a probability of at least a half, and
        at least four times that of their label. No label is doubted in a class that the model cannot
        recognise.
        """
        self._require("classification", "mislabelled")
        table = self.probabilities
        # A class that a fold's training networks lack is not known to fit or to misfit.
        fits = [
            np.divide(one.estimates, one.expected, np.ones_like(one.estimates), where=one.expected > 0)
            for one in self._outcomes
        ]
        fit, labels = (
            self._by_network(fits).to_numpy(),
            self._validation.target.strata[np.unique(self._tests)],
        )
        better = better_class(fit, labels)
        rows = np.flatnonzero(better >= 0)
        rows = rows[np.argsort(fit[rows, labels[rows]] / fit[rows, better[rows]], kind="stable")]
        return pd.DataFrame(
            {
                "label": table.columns[labels[rows]],
                "predicted": table.columns[better[rows]],
                "probability": table.to_numpy()[rows, better[rows]],
                "label_probability": table.to_numpy()[rows, labels[rows]],
            },
            table.index[rows],
        )

    @cached_property
    def baselines(self) -> pd.Series[float]:
        """The accuracy or R squared of two plain answers, on the same folds.

        ``"majority"`` or ``"mean"`` is the training networks' commonest class or mean number.
        ``"size_and_density"`` is the same model, given only nodes, edges and density.
        """
        scores = {name: self._score(estimates) for name, estimates in self._baseline_estimates.items()}
        return pd.Series(scores, name=self.scores.name)

    @cached_property
    def baseline_maes(self) -> pd.Series[float]:
        """The mean absolute error of each of :attr:`baselines`."""
        self._require("regression", "baseline_maes")
        errors = {name: self._absolute_error(own) for name, own in self._baseline_estimates.items()}
        return pd.Series(errors, name="mae")

    @cached_property
    def baseline_pvalues(self) -> pd.Series[float]:
        """For each of :attr:`baselines`, the chance of so large a gain over it if there were none.

        References
        ----------
        Nadeau and Bengio (2003), Inference for the generalization error, Machine Learning 52.
        """
        validation, own = self._validation, self._validation.errors(self._estimates)
        # Holding out a group can make its class the rarer one in training, which would make the first
        # baseline too easy to beat. So the test sets the model against the commonest class, or the mean, of
        # all networks.
        overall = [np.tile(validation.target.mean, (len(test), 1)) for _, test in validation.folds.pairs]
        rivals = self._baseline_estimates | {next(iter(self._baseline_estimates)): overall}
        pvalues = {
            name: gain_pvalue(
                list(map(np.subtract, validation.errors(estimates), own)), validation.folds.pairs
            )
            for name, estimates in rivals.items()
        }
        return pd.Series(pvalues, name="pvalue")

    @cached_property
    def features(self) -> pd.DataFrame:
        """The table that :func:`ntangle.features` gives for all the networks."""
        return whole_table(self._validation.measured)

    @cached_property
    def model(self) -> Model:
        """The model trained on all the networks, to save or to apply to new ones."""
        validation = self._validation
        return train_model(
            validation.measured,
            validation.target,
            validation.folds.units,
            validation.method,
            validation.threads,
        )

    def __repr__(self) -> str:
        if self.task == "regression":
            score, classes = f"R squared {self.r2:.3f}, mean absolute error {self.mae:.3g}", ""
        else:
            score = f"accuracy {self.accuracy:.1%} ± {self.accuracy_std:.1%}"
            classes = f"{self._validation.target.outputs} classes, "
        unused = f"; see left_out for {counted(len(self.left_out), 'attribute')}" * bool(self.left_out)
        return (
            f"<Evaluation: {score}; {self.settings['model']}, {len(self.labels):,} networks, {classes}"
            f"{self.settings['folds']}{unused}>"
        )

    def _repr_html_(self) -> str:
        """Shows the folds and the notes, which need no more training."""
        lines = [*self.notes, *(f"Left out: {what}, as {why}." for what, why in self.left_out.items())]
        return notebook_html(self, lines, self.folds)

    def _require(self, task: Task, name: str) -> None:
        if self.task != task:
            other = "r2 and mae" if self.task == "regression" else "accuracy"
            raise AttributeError(f"a {self.task} has no {name}; read its {other}, or pass task={task!r}")

    @property
    def _estimates(self) -> Estimates:
        return [one.estimates for one in self._outcomes]

    @property
    def _tests(self) -> NDArray[np.intp]:
        """The test networks of each fold, end to end."""
        return np.concatenate([test for _, test in self._validation.folds.pairs])

    @cached_property
    def _baseline_estimates(self) -> dict[str, Estimates]:
        plain = "mean" if self.task == "regression" else "majority"
        return {
            plain: self._validation.without_features(),
            "size_and_density": self._validation.from_size_and_density(),
        }

    def _score(self, estimates: Estimates) -> float:
        """The accuracy as a mean over the folds, or R squared over all their tests together."""
        errors = self._validation.errors(estimates)
        if self.task == "classification":
            return float(np.mean([(own == 0).mean() for own in errors]))
        numbers = self._validation.target.values[self._tests]
        return float(1 - np.concatenate(errors).mean() / numbers.var()) if np.ptp(numbers) else np.nan

    def _absolute_error(self, estimates: Estimates) -> float:
        return float(np.sqrt(np.concatenate(self._validation.errors(estimates))).mean())

    def _by_network(self, by_fold: Sequence[NDArray[np.float64]]) -> pd.DataFrame:
        """For each tested network, the mean of its rows over the folds that tested it."""
        tested, places, times = np.unique(self._tests, return_inverse=True, return_counts=True)
        sums = np.zeros((len(tested), self._validation.target.outputs))
        np.add.at(sums, places, np.concatenate(by_fold))
        return pd.DataFrame(sums / times[:, None], self.labels.index[tested])
