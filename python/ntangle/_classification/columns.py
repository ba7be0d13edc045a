"""The columns of a feature table, fixed by the training networks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ntangle._checks import warn
from ntangle._classification import patterns
from ntangle._classification.attributes import LEAST_COVERAGE, MOST_SHARES, AttributeColumns
from ntangle._classification.measure import LEARNED, Measurements, Measurer, feature_names
from ntangle._classification.patterns import PatternColumns
from ntangle._classification.recipe import FeatureRecipe
from ntangle._errors import InputError
from ntangle._inference.algebra import stripes
from ntangle._words import listed

COMPONENTS = 4
"""The number of principal components of each distribution."""
NO_SPREAD = 1e-12
"""An axis along which the histograms have a smaller sum of squares holds only rounding."""


@dataclass(frozen=True, eq=False)
class FeatureColumns:
    """The columns of a table of features, and all that is needed to compute them for new networks."""

    recipe: FeatureRecipe
    """The options that measure just what these columns need, so that new networks cannot change them."""
    attributes: Sequence[AttributeColumns]
    patterns: Sequence[PatternColumns]
    extra: Sequence[str]
    centre: NDArray[np.float64]
    axes: NDArray[np.float64]
    """Principal components: a column of weights for each, over the histograms less ``centre``."""

    @classmethod
    def fit(cls, measured: Measurements, rows: NDArray[np.intp] | None = None) -> FeatureColumns:
        """Chooses the columns from the networks in ``rows``, or from all of them."""
        rows, given = np.arange(len(measured.names)) if rows is None else rows, measured.recipe
        surveyed = measured.survey(rows)[0] if measured.descriptions else {}
        usable = {name: one for name, one in surveyed.items() if not one.objection}
        chosen = [AttributeColumns.of(*item) for item in usable.items() if "attributes" in given.groups]
        labels = [label for label in given.node_labels if label is None or label in usable]
        vocabularies = patterns.choose({label: measured.patterns[label] for label in labels}, rows)
        centre, axes = np.empty(0), np.empty((0, 0))
        if "pca" in measured.blocks:
            centre, axes = _principal_components(measured.blocks["pca"][rows])
        edge_labels = given.edge_labels if labels else ()
        recipe = replace(
            given,
            groups=(*measured.blocks, *["attributes"] * bool(chosen), *["patterns"] * bool(labels)),
            attributes=(*usable, *edge_labels),
            is_category={name: one.is_category for name, one in usable.items()},
            optional=(),
            node_labels=labels,
            edge_labels=edge_labels,
        )
        columns = cls(recipe, chosen, vocabularies, list(measured.extra), centre, axes)
        names = columns.names
        if not names:
            raise InputError(
                "there are no features: include= names no group, or no node attribute other than ids is in "
                f"{LEAST_COVERAGE:.0%} of the networks (choose some with attributes=)"
            )
        if len(set(names)) < len(names):
            raise InputError(f"two features are named {Counter(names).most_common(1)[0][0]!r}; rename yours")
        return columns

    def measure(self, measurer: Measurer) -> Measurements:
        """Measures new networks as the training networks were."""
        measured, recipe = measurer.measure(self.recipe), self.recipe
        of_nodes = {one.attribute for one in self.attributes} | set(filter(None, recipe.node_labels))
        for kind, needed, found in [
            ("node", sorted(of_nodes), measured.descriptions),
            ("edge", recipe.edge_labels, measured.edge_descriptions),
        ]:
            if absent := [name for name in needed if name not in found]:
                warn(f"no network has these {kind} attributes of the training networks: {listed(absent)}")
        if "weighted" in recipe.groups and not measured.has_weights:
            warn("no network has weights, as the training networks did, so every link gets a weight of 1")
        return measured

    @cached_property
    def by_group(self) -> dict[str, list[str]]:
        """The names of each group's columns, in the order of the table. Counts of patterns come last."""
        fixed = [group for group in self.recipe.groups if group not in (*LEARNED, "pca")]
        components = [f"{of}_pc{k + 1}" for of in ("degree", "clustering") for k in range(COMPONENTS)]
        names = {
            **{group: feature_names(group) for group in fixed},
            "attributes": [name for columns in self.attributes for name in columns.names],
            "pca": components if self.axes.size else [],
            "extra": list(self.extra),
            "patterns": [name for columns in self.patterns for name in columns.names],
        }
        return {group: own for group, own in names.items() if own}

    @property
    def names(self) -> list[str]:
        return [name for names in self.by_group.values() for name in names]

    @property
    def groups(self) -> NDArray[np.str_]:
        """The group of each column."""
        return np.repeat(list(self.by_group), [len(names) for names in self.by_group.values()])

    def values(self, measured: Measurements, dtype: type[np.floating[Any]] = np.float64) -> NDArray[Any]:
        """A row for each measured network. Models work in single precision, which halves a large table."""
        if missing := [name for name in self.extra if name not in measured.extra]:
            raise InputError(f"the model was trained with extra features that extra= must give: {missing}")
        blocks = [
            *(measured.blocks[group] for group in self.by_group if group not in (*LEARNED, "pca", "extra")),
            *(columns.values(measured.descriptions, measured.names) for columns in self.attributes),
            *([(measured.blocks["pca"] - self.centre) @ self.axes] if self.axes.size else ()),
            *(measured.extra[name][:, None] for name in self.extra),
        ]
        table = np.zeros((len(measured.names), len(self.names)), dtype)
        start, largest = sum(block.shape[1] for block in blocks), float(np.finfo(dtype).max)
        for rows in stripes(*table.shape) if blocks else ():
            table[rows, :start] = np.hstack([block[rows] for block in blocks]).clip(-largest, largest)
        for columns in self.patterns:
            part = table[:, start : (start := start + len(columns.keys))]
            columns.fill(measured.patterns[columns.attribute], part)
        return table


def left_out(measured: Measurements) -> dict[str, str]:
    """The reason for each attribute that gives no features, or only some of its usual ones."""
    recipe, (of_nodes, of_edges) = measured.recipe, measured.survey(range(len(measured.names)))
    reasons = {}
    for name, one in of_nodes.items():
        reason = one.objection
        if reason is None and "attributes" not in recipe.groups and name not in recipe.node_labels:
            reason = "it has only one value" if one.is_constant else "it holds measurements, not labels"
        elif reason is None and "attributes" in recipe.groups and one.is_category and one.levels is None:
            reason = f"it has more than {MOST_SHARES} values, so its shares are left out; the rest is used"
        reasons[f"node attribute {name!r}"] = reason
    for name, one in of_edges.items():
        reason = patterns.edge_objection(one, recipe.attributes is not None)
        if reason is None and name not in recipe.edge_labels:
            reason = "only the group 'patterns' uses labels on edges"
        reasons[f"edge attribute {name!r}"] = reason
    return {what: reason for what, reason in reasons.items() if reason}


def _principal_components(histograms: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The mean of the histograms, and the leading axes of those of degree and of clustering."""
    histograms = histograms[~np.isnan(histograms[:, 0])]
    centre = histograms.sum(axis=0) / max(len(histograms), 1)
    axes = np.zeros((len(centre), 2 * COMPONENTS))
    is_degree = np.char.startswith(feature_names("pca"), "degree")
    for first, bins in [(0, is_degree), (COMPONENTS, ~is_degree)]:
        centred = (histograms - centre)[:, bins]
        spread, vectors = np.linalg.eigh(centred.T @ centred)
        spread, vectors = spread[::-1][:COMPONENTS], vectors[:, ::-1][:, :COMPONENTS]
        # An axis has no sign of its own, and no direction either if nothing varies along it.
        signs = np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(COMPONENTS)])
        axes[bins, first : first + COMPONENTS] = vectors * signs * (spread > NO_SPREAD)
    return centre, axes
