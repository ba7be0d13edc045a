"""What is to be predicted: a class or a number for each network."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ntangle import _checks
from ntangle._comparison import Comparison
from ntangle._errors import InputError
from ntangle._input import sub_folders
from ntangle._network import Networks
from ntangle._words import listed

Task = Literal["classification", "regression"]
TASKS = get_args(Task)

MOST_PLAIN_CLASSES, FEWEST_IN_A_CLASS = 10, 20
"""Whole numbers may be measurements if they take more than 10 values, most of which fewer than 20 networks
have. Coded classes are seldom both many and small."""
MOST_FRACTIONAL_CLASSES = 20
"""Numbers with fractions, such as doses, can be asked for as classes. More values than this, most of which
occur once, are refused, since they are plainly measurements."""
STRATA = 10
"""A number to predict is cut at its deciles, and each fold gets its share of every tenth."""


@dataclass(frozen=True, eq=False)
class Target:
    """The class or the number of each network."""

    values: NDArray[Any]
    """Each network's position among the classes, or its number."""
    classes: NDArray[Any] | None
    """The labels, sorted, or None for numbers."""

    @classmethod
    def of(cls, labels: pd.Series[Any], task: Task | None) -> Target:
        """Checks the labels. Without a task, numbers with fractions mean regression, and others classes."""
        if (_guess_task(labels) if task is None else task) == "regression":
            return cls(_numbers(labels), None)
        try:
            classes, codes = np.unique(labels.to_numpy(), return_inverse=True)
        except TypeError:
            kinds = sorted({type(label).__name__ for label in labels})
            raise InputError(f"labels must be all text or all numbers, not {' and '.join(kinds)}") from None
        if len(classes) < 2:
            raise InputError(
                f"all networks have the label {labels.iloc[0]}; classification needs two or more"
            )
        if (
            classes.dtype.kind == "f"
            and (classes % 1).any()
            and len(classes) > max(MOST_FRACTIONAL_CLASSES, len(codes) // 2)
        ):
            raise InputError(
                f"the labels are measurements, such as {classes[1]}; predict them with task='regression' or "
                "a NetworkRegressor, or bin them into classes"
            )
        _checks.warn_of_respellings("classes", classes)
        return cls(codes.astype(np.uint32), classes)

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: NDArray[Any]) -> Target:
        return Target(self.values[rows], self.classes)

    @property
    def task(self) -> Task:
        return "regression" if self.classes is None else "classification"

    @property
    def outputs(self) -> int:
        """How many numbers a model estimates for a network: a probability for each class, or one number."""
        return 1 if self.classes is None else len(self.classes)

    @property
    def perfect(self) -> NDArray[np.float64]:
        """The estimates of a model that is always right."""
        if self.classes is None:
            return self.values[:, None]
        return np.asarray(self.values[:, None] == np.arange(self.outputs), np.float64)

    @property
    def mean(self) -> NDArray[np.float64]:
        """The estimates of a model that knows no features: the share of each class, or the mean number."""
        if self.classes is None:
            return np.array([self.values.mean()])
        return np.bincount(self.values, minlength=self.outputs) / len(self)

    @property
    def strata(self) -> NDArray[np.intp]:
        """For each network, its class or the tenth in which its number lies.

        Each fold gets its share of each.
        """
        if self.classes is None:
            return np.searchsorted(np.sort(self.values), self.values) * STRATA // len(self)
        return self.values.astype(np.intp)

    def errors(self, estimates: NDArray[np.float64]) -> NDArray[np.float64]:
        """For each network, 1 if its likeliest class is wrong, or the squared error of its number."""
        if self.classes is None:
            return np.asarray((estimates[:, 0] - self.values) ** 2)
        return np.asarray(estimates.argmax(axis=1) != self.values, np.float64)

    def losses(self, estimates: NDArray[np.float64]) -> NDArray[np.float64]:
        """As :meth:`errors`, but smooth: for a class, the probability given to the wrong ones."""
        if self.classes is None:
            return self.errors(estimates)
        return np.asarray(1 - estimates[np.arange(len(self)), self.values])


def _guess_task(labels: pd.Series[Any]) -> Task:
    """The task that the labels imply. Many different whole numbers could mean either, and are refused."""
    if labels.dtype.kind not in "iuf":
        return "classification"
    if (labels.to_numpy(np.float64) != labels.to_numpy(np.float64).round()).any():
        return "regression"
    sizes = labels.value_counts()
    if len(sizes) > MOST_PLAIN_CLASSES and sizes.median() < FEWEST_IN_A_CLASS:
        raise InputError(
            f"the labels are {len(sizes):,} different whole numbers for {len(labels):,} networks, so they "
            "may be measurements or classes; say which with task='regression' or task='classification'"
        )
    return "classification"


def _numbers(labels: pd.Series[Any]) -> NDArray[np.float64]:
    if labels.dtype.kind in "Mmc":
        raise InputError(f"regression needs real numbers, not values of type {labels.dtype}; convert them")
    numbers = pd.to_numeric(labels.astype(object), errors="coerce").to_numpy(np.float64, copy=True)
    if (odd := ~np.isfinite(numbers)).any():
        examples = listed((f"{name} has {value!r}" for name, value in labels[odd].items()), 3)
        raise InputError(f"regression needs a finite number for each network, but {examples}")
    if not np.ptp(numbers):
        raise InputError(f"all networks have the value {labels.iloc[0]}; regression needs two or more")
    return numbers


def own_labels(networks: Networks | Comparison, names: Sequence[str]) -> pd.Series[Any]:
    """The labels that came with the networks, or else the first folder in which their names differ."""
    if (labels := networks.labels) is not None:
        return labels
    found = sub_folders(names)
    if not any(found):
        raise InputError(
            "the networks have no labels: give labels= (a list, or a column of metadata=), or put each "
            "class or group in a sub-folder of its own"
        )
    return pd.Series(found, index=list(names), name="source")
