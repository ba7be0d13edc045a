"""The training and test networks of each fold.

Folds that are drawn here are stratified, and keep related networks on one side: groups, copies of one graph,
and snapshots that overlap or persist. Folds that the user gives are only checked. In both cases the checks
that need no features are made first, so that a mistake is reported before the networks are measured.
"""

from __future__ import annotations

import numbers
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ntangle import _checks
from ntangle._classification.dealing import deal
from ntangle._classification.persistence import label_memory
from ntangle._classification.target import Target
from ntangle._errors import InputError
from ntangle._inference.groups import Groups
from ntangle._words import capitalised, counted, listed

Fold = tuple[NDArray[np.intp], NDArray[np.intp]]


@dataclass(frozen=True, eq=False)
class Folds:
    """The folds that are used, with the words that describe them."""

    pairs: Sequence[Fold]
    description: str
    notes: Sequence[str]
    """Sentences on how related networks were treated."""
    units: NDArray[np.intp] | None
    """Networks with the same number here were kept together, so a model must tune itself in the same way."""


@dataclass(frozen=True, eq=False)
class GivenFolds:
    """The user's own folds. They are never changed, so that figures can be set beside published ones."""

    pairs: Sequence[Fold]
    groups: Groups | None
    """The groups, if no fold splits one of them."""
    split_groups: Groups | None
    """The groups, if they were found without being asked for and some fold splits one of them."""

    @classmethod
    def of(cls, cv: Any, target: Target, groups: Groups | None) -> GivenFolds:
        """Checks a splitter, pairs of positions, or a Series that gives each network's test fold."""
        codes = None if groups is None else groups.codes
        if isinstance(cv, pd.Series):
            fold = np.where(cv.isin([-1, "-1"]), -1, pd.factorize(cv, sort=True)[0])
            cv = [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in np.unique(fold[fold >= 0])]
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "The groups parameter is ignored")
                pairs = (
                    cv.split(np.zeros((len(target), 1)), target.values, codes) if hasattr(cv, "split") else cv
                )
                pairs = _checked(pairs, len(target))
        except (TypeError, ValueError, IndexError) as error:
            raise InputError(f"cv gives no usable folds: {error}") from None
        if groups is None or not _split(pairs, groups.codes).any():
            return cls(pairs, groups, None)
        if groups.origin == "given":
            raise InputError(
                "cv puts networks of one group on both sides of a fold; pass a number of folds or a splitter "
                "such as GroupKFold, or leave out groups="
            )
        return cls(pairs, None, groups)

    def folds(self, copies: NDArray[np.intp] | None) -> Folds:
        """The folds as they were given, with notes on the groups and copies that they split."""
        notes = []
        if self.groups is not None:
            notes.append("No fold has networks of one group on both sides.")
        if (groups := self.split_groups) is not None:
            related = (
                "snapshots that overlap" if groups.column is None else f"networks of one {groups.column!r}"
            )
            notes.append(
                f"The given folds put {related} on both sides, so the result may be worse on unrelated "
                "networks."
            )
        if copies is not None and (seen := int(_split(self.pairs, copies).sum())):
            notes.append(
                f"The given folds test {counted(seen, 'network')} with a copy of the same graph in training. "
                "The folds were left as given, so the result may be worse on graphs that are new."
            )
        units = None if self.groups is None else self.groups.codes
        return Folds(self.pairs, counted(len(self.pairs), "given fold"), notes, units)


@dataclass(frozen=True, eq=False)
class DrawnFolds:
    """Folds that are drawn at random, such that no network is tested by a model that saw a relative."""

    count: int
    repeats: int
    target: Target
    groups: Groups | None
    seed: int

    @classmethod
    def of(cls, cv: object, repeats: int, target: Target, groups: Groups | None, seed: int) -> DrawnFolds:
        count = _checks.whole_number("cv", cv, 2)
        if groups is not None and groups.origin == "given" and groups.count < count:
            raise InputError(f"{count} folds need as many groups, and there are {groups.count}; lower cv")
        _check_sizes(count, target)
        plan = cls(count, repeats, target, groups, seed)
        if groups is not None:
            groups.announce()
            plan._pairs(groups.codes, None)
            _warn_of_lone_classes(target, groups.codes, "lie within one group")
        return plan

    def folds(self, copies: NDArray[np.intp] | None) -> Folds:
        """Draws the folds, given the result of :func:`find_copies`."""
        notes, kind = [], "stratified folds"
        if (groups := self.groups) is not None:
            kind += " of whole groups" if groups.spans is None else " of whole stretches of time"
            notes.append(f"{capitalised(groups.statement)}. {_HELD_OUT[groups.origin]}")
        if copies is not None:
            sizes = [size for size in np.bincount(copies).tolist() if size > 1]
            found = f"{sum(sizes):,} networks are copies of {counted(len(sizes), 'graph')}"
            if not _can_hold_out(self.target, copies):
                copies = None
                notes.append(
                    f"{found}, which leaves too few different graphs to hold any out. The result shows how "
                    "well the model recognises graphs that it has seen, and says nothing of new ones."
                )
                _checks.warn(notes[-1])
            elif groups is None:
                kind += " that keep copies together"
                notes.append(f"{found}. The copies of each graph were kept in one fold.")
                _warn_of_lone_classes(self.target, copies, "are copies of one graph")
            else:
                notes.append(f"{found}. Copies of a test network were left out of training.")
        units = copies if groups is None else groups.codes
        pairs = self._pairs(units, copies)
        times = f", repeated {self.repeats} times" * (self.repeats > 1)
        return Folds(pairs, f"{len(pairs) // self.repeats} {kind}{times}", notes, units)

    def _pairs(self, units: NDArray[np.intp] | None, copies: NDArray[np.intp] | None) -> list[Fold]:
        random, pairs = np.random.default_rng(self.seed), []
        for _ in range(self.repeats):
            fold = deal(self.target.strata, units, self.count, random)
            for number in np.unique(fold):
                train, test = np.flatnonzero(fold != number), np.flatnonzero(fold == number)
                if self.groups is not None:
                    train = _apart(train, test, self.groups, self.target)
                if copies is not None:
                    train = train[~np.isin(copies[train], copies[test])]
                if not len(train):
                    raise InputError(
                        "every network is related to one in the test fold, so none is left to train on; use "
                        "more folds, or pass groups=False to take the networks as independent"
                    )
                pairs.append((train, test))
        return pairs


_HELD_OUT = {
    "given": "Each group was held out whole.",
    "column": "Each group was held out whole.",
    "sliding": "Stretches of time were held out, and snapshots that overlap one were left out of training.",
    "cumulative": "Stretches of time were held out, and the snapshots near one were left out of training.",
    "persistent": "Stretches of time were held out, and the snapshots near one were left out of training.",
}


def _apart(
    train: NDArray[np.intp], test: NDArray[np.intp], groups: Groups, target: Target
) -> NDArray[np.intp]:
    """The training rows, less the snapshots that would give away the labels of the test rows.

    A cumulative snapshot gives away its time, and so any label that lasts. The training snapshots must
    therefore be further from the test than labels last: twice the lag at which their correlation has faded.
    """
    if groups.origin != "cumulative" or groups.spans is None:
        return groups.apart(train, test)
    order = np.lexsort(groups.spans.T)
    time, lag = np.argsort(order), label_memory(target, order)
    tested_before = np.append(0, np.bincount(time[test], minlength=len(time)).cumsum())
    start, stop = (time[train] - 2 * lag).clip(0), (time[train] + 2 * lag + 1).clip(max=len(time))
    if not (is_far := tested_before[start] == tested_before[stop]).any():
        raise InputError(
            "the snapshots are cumulative and their labels change too seldom, so a model would only learn to "
            "tell the time; use snapshots that do not overlap, or pass groups=False to take them as "
            "independent"
        )
    return np.asarray(train[is_far])


def _split(pairs: Sequence[Fold], units: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Whether each network is ever tested with another of its unit in training."""
    is_split = np.zeros(len(units), bool)
    for train, test in pairs:
        is_split[test] |= np.isin(units[test], units[train])
    return is_split


def _units_of_each_class(target: Target, units: NDArray[np.intp]) -> NDArray[np.intp]:
    return np.bincount(np.unique(np.column_stack([target.strata, units]), axis=0)[:, 0])


def _can_hold_out(target: Target, copies: NDArray[np.intp]) -> bool:
    """Whether enough different graphs are left to train on when all the copies of one are held out."""
    if target.classes is None:
        return len(np.unique(copies)) > 2
    return bool((_units_of_each_class(target, copies) > 1).sum() > 1)


def _warn_of_lone_classes(target: Target, units: NDArray[np.intp], cause: str) -> None:
    if target.classes is not None:
        is_lone = (_units_of_each_class(target, units) == 1) & (np.bincount(target.values) > 1)
        if is_lone.any():
            _checks.warn(
                f"these classes {cause}, so they can never be predicted: {listed(target.classes[is_lone])}"
            )


def _check_sizes(count: int, target: Target) -> None:
    if target.classes is None:
        if len(target) < count:
            raise InputError(f"{count} folds need as many networks, and there are {len(target)}; lower cv")
        return
    sizes = pd.Series(np.bincount(target.values), target.classes).sort_values(ascending=False, kind="stable")
    small = sizes[sizes < count]
    few = listed([f"{label} ({size})" for label, size in small.items()])
    if len(sizes) - len(small) < 2:
        remedy = (
            f"set cv to at most {sizes.iloc[1]}" if sizes.iloc[1] > 1 else "add networks, or check the labels"
        )
        raise InputError(f"these classes have too few networks for {count} folds: {few}; {remedy}")
    if len(small):
        _checks.warn(
            f"these classes have too few networks for {count} folds, so their results mean little: {few}"
        )


def is_fold_of_each(cv: Any) -> bool:
    """Whether ``cv`` gives each network's test fold, in any form that labels can take."""
    if isinstance(cv, str | dict | pd.Series):
        return True
    is_sequence = hasattr(cv, "__getitem__") and hasattr(cv, "__len__") and len(cv) > 0
    return is_sequence and isinstance(cv[0], str | numbers.Number)


def _checked(pairs: Iterable[Any], networks: int) -> list[Fold]:
    """The folds as arrays of positions. It raises ValueError for a fold that cannot be used."""
    everyone, folds = np.arange(networks), []
    for number, (train, test) in enumerate(pairs):
        if not (len(train) and len(test)):
            raise ValueError(f"fold {number} has no training networks or no test networks")
        train, test = everyone[np.asarray(train)], everyone[np.asarray(test)]
        if np.isin(test, train).any():
            raise ValueError(f"fold {number} tests networks that it trains on")
        folds.append((train, test))
    if not folds:
        raise ValueError("it is empty, or a generator that was already used")
    return folds
