"""What a contrast asks: the labels to compare, what is held fixed, and how the networks are related."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ntangle import _checks
from ntangle._classification.target import own_labels
from ntangle._errors import InputError, LimitError
from ntangle._explanation import columns
from ntangle._inference.algebra import orthonormal
from ntangle._inference.controls import Controls
from ntangle._inference.design import Design, Layout
from ntangle._inference.groups import Groups, resolve_groups, time_order
from ntangle._input.matching import match_table, match_values
from ntangle._words import counted, listed

LabelKind = Literal["category", "number"]

MOST_CODES = 8
"""Whole numbers with no more values than this, each of them repeated, are taken as the codes of groups."""
MOST_LEVELS = 30
"""The most groups that are compared. Every pair of them is tested, and 30 groups make 435 pairs."""


@dataclass(frozen=True, eq=False)
class Question:
    """The labels, covariates and groups of the networks that take part in a contrast."""

    labels: pd.Series[Any]
    """The labels by network name, as floats or as a pandas category whose levels are in order."""
    covariates: pd.DataFrame
    groups: Groups | None
    times: NDArray[np.intp] | None
    """Each network's place in time, if the networks are snapshots."""
    left_out: Mapping[str, str]
    """Why each of the other networks takes no part."""

    @property
    def names(self) -> list[str]:
        return list(self.labels.index)

    @property
    def levels(self) -> list[Hashable]:
        """The groups to compare. It is empty if the labels are a number."""
        return [] if self.labels.dtype.kind == "f" else list(self.labels.cat.categories)

    @cached_property
    def values(self) -> NDArray[Any]:
        """The labels as floats, or as positions among :attr:`levels`."""
        return self.labels.cat.codes.to_numpy(np.intp) if self.levels else self.labels.to_numpy(float)

    @cached_property
    def controls(self) -> Controls:
        held = [column for _, column in self.covariates.items()]
        return Controls(
            tuple(column.to_numpy(float) for column in held if column.dtype.kind == "f"),
            tuple(column.cat.codes.to_numpy() for column in held if column.dtype.kind != "f"),
        )

    def layout(self, more: Controls | None = None) -> Layout:
        """How the networks are related and what is held fixed, with any ``more`` controls."""
        controls = (more or Controls()) + self.controls
        held = controls if controls.numbers or controls.levels else None
        return Layout(len(self.labels), self.groups, held, self.times)

    def designs(self, more: Controls | None = None) -> list[Design]:
        """The ways in which the labels can be tested, the one that holds most of their variation first."""
        designs = self.layout(more).designs(self.values)
        if more is None and self.rests_on_lines:
            designs = list(map(self.with_lines, designs))
        return [design for design in designs if design.rank]

    @cached_property
    def rests_on_lines(self) -> bool:
        """Whether the groups overlap so little in a covariate that only a straight line can hold it fixed."""
        return bool(self.controls.numbers) and not any(one.rank for one in self.layout().designs(self.values))

    def with_lines(self, design: Design) -> Design:
        """The design with numeric covariates held fixed as straight lines, and not as curves."""
        lines = design.stratum.centre(self.controls.basis(0)) / np.sqrt(len(design.blocks))
        return replace(design, stratum=replace(design.stratum, fitted=orthonormal(lines)))

    def take(self, kept: NDArray[np.bool_], why: str | None = None) -> Question:
        """The question about some of the networks. With a reason, the others are recorded as left out."""
        labels = self.labels[kept]
        return Question(
            labels.cat.remove_unused_categories() if self.levels else labels,
            self.covariates[kept],
            None if self.groups is None else self.groups.take(kept),
            None if self.times is None else self.times[kept],
            {**self.left_out, **dict.fromkeys(self.labels.index[~kept] if why else (), why or "")},
        )

    def left_out_by_reason(self) -> dict[str, list[str]]:
        """The names of the networks that take no part, under each reason."""
        reasons = sorted(set(self.left_out.values()))
        return {why: [name for name, own in self.left_out.items() if own == why] for why in reasons}

    def units(self) -> pd.Series[int]:
        """For each level, the number of networks, or of related groups if those lie within the levels."""
        if self.groups is None or self.groups.spans is not None:
            return self.labels.value_counts(sort=False)
        by_group = self.labels.groupby(self.groups.codes).nunique()
        if (by_group > 1).any():
            return self.labels.value_counts(sort=False)
        return pd.Series(self.groups.codes, self.labels.index).groupby(self.labels, observed=False).nunique()


def ask(
    source: Any,
    names: list[str],
    labels: Any,
    metadata: Any,
    covariates: Any,
    groups: Any,
    *,
    kind: LabelKind | None,
    in_order: bool,
    sizes: Callable[[], pd.DataFrame],
) -> Question:
    """Matches what the user gave to the networks. ``source`` has the input's own labels and metadata."""
    own = source.metadata
    given = None if metadata is None else match_table(metadata, names, complete=False).table
    known = [table.reindex(names) for table in (given, own) if table is not None]
    table = pd.concat(known, axis=1) if known else None
    table = None if table is None else table.loc[:, ~table.columns.duplicated()]

    def column(values: Any, what: str) -> pd.Series[Any]:
        found = match_values(values, names, what, metadata=table, in_order=in_order, complete=False)
        title = values if isinstance(values, str) else getattr(values, "name", None)
        return found.rename(what if title is None else title)

    typed = _typed_labels(column(own_labels(source, names) if labels is None else labels, "label"), kind)
    held = {}
    for title, values in _named(covariates).items():
        is_built_in = isinstance(values, str) and values in ("size", "density")
        if is_built_in and (table is None or values not in table):
            values = sizes()[values]
        held[title] = columns.typed(title, column(values, "covariate"), False)
    related = resolve_groups(
        groups,
        names,
        metadata=given,
        own=own,
        other_than=[typed.name, *held],
        in_order=in_order,
        complete=False,
    )
    times = None if groups is False else time_order(own, names)
    question = _testable(Question(typed, pd.DataFrame(held, typed.index), related, times, {}))
    if related is not None:
        related.announce()
    for why, members in question.left_out_by_reason().items():
        _checks.warn(f"left out {counted(len(members), 'network')} {why}: {listed(members)}")
    return question


def _typed_labels(labels: pd.Series[Any], kind: LabelKind | None) -> pd.Series[Any]:
    """The labels as floats, or as a category whose levels are sorted unless they came with an order."""
    # No heading is passed, so that a column such as "group" or "code" can still be asked for as a number.
    typed = columns.typed("labels" if kind == "number" else labels.name, labels, kind == "category")
    if typed.dtype.kind == "f" and kind is None:
        counts = typed.value_counts()
        are_codes = len(counts) <= MOST_CODES and counts.min() > 1 and not (typed.dropna() % 1).any()
        if len(counts) == 2 or are_codes:
            typed = columns.typed(labels.name, labels, True)
    if typed.dtype.kind != "f":
        if kind == "number":
            raise InputError(
                f"kind='number', but the labels are not numbers: {listed(typed.dropna().unique())}"
            )
        levels = list(typed.cat.categories)
        if isinstance(labels.dtype, pd.CategoricalDtype):
            levels.sort(key=list(labels.cat.categories).index)
        else:
            levels.sort(key=lambda level: (isinstance(level, str), level))
        typed = typed.cat.reorder_categories(levels)
    typed.name = labels.name
    return typed


def _named(covariates: Any) -> dict[Hashable, Any]:
    """Each covariate under its name, as a column's name or as values."""
    if covariates is None:
        return {}
    if isinstance(covariates, pd.DataFrame | Mapping):
        return dict(covariates.items())
    if isinstance(covariates, np.ndarray):
        covariates = list(np.atleast_2d(covariates.T))
    elif not isinstance(covariates, list | tuple) or (
        covariates and all(isinstance(value, int | float | np.number) for value in covariates)
    ):
        covariates = [covariates]
    named = {}
    for number, values in enumerate(covariates, 1):
        title = values if isinstance(values, str) else getattr(values, "name", None)
        named[f"covariate {number}" if title is None else title] = values
    return named


def _testable(question: Question) -> Question:
    """Leaves out the networks that cannot take part, and refuses a question that no test can answer."""
    question = question.take(question.labels.notna().to_numpy(), "without a label")
    for title in question.covariates:
        question = question.take(
            question.covariates[title].notna().to_numpy(), f"without a value of {title!r}"
        )
    if question.groups is not None:
        question = question.take(question.groups.values.notna().to_numpy(), "without a group")
    if question.labels.nunique() < 2:
        found = listed(question.labels.unique(), spell=repr) or "none"
        raise InputError(f"a contrast needs two or more different labels, and the networks have {found}")
    if question.levels:
        units = question.units()
        alone = list(units.index[units < 2])
        unit = "network" if units.sum() == len(question.labels) else "group of related networks"
        if len(units) - len(alone) < 2:
            raise InputError(
                f"only one {unit} has the label {listed(alone, spell=repr)}, so its variation is unknown; a "
                "contrast needs two labels with two or more each"
            )
        question = question.take(~question.labels.isin(alone).to_numpy(), f"whose label only one {unit} has")
        if len(question.levels) > MOST_LEVELS:
            raise LimitError(
                f"the labels make {len(question.levels):,} groups, and the limit is {MOST_LEVELS}; merge "
                "some, or test the column as a whole with ntangle.explain"
            )
    if not question.designs():
        raise InputError(_why_untestable(question))
    return question


def _why_untestable(question: Question) -> str:
    """The message for a question that has no design."""
    if question.groups is not None and question.groups.origin == "cumulative":
        return (
            f"{question.groups.statement}, and no test is valid; cut the log into windows that do not overlap"
        )
    plain = replace(question, covariates=question.covariates.iloc[:, :0])
    if not plain.designs():
        return "there are too few independent networks or groups to test these labels"
    titles = list(question.covariates)
    culprits = [
        title for title in titles if not replace(question, covariates=question.covariates[[title]]).designs()
    ]
    return (
        f"nothing is left of the labels once {listed(culprits or titles, spell=repr)} is held fixed, so "
        "their effects cannot be told apart; leave it out of covariates="
    )
