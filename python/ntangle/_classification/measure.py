"""Measures a collection of networks, in all that does not depend on which of them are for training.

The work is done once, a batch at a time, and every fold of a cross-validation then takes its columns from the
result.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ntangle import _checks
from ntangle._classification import attributes, patterns
from ntangle._classification.attributes import AttributeSummaries, AttributeSurvey
from ntangle._classification.extra import ExtraFeatures, Function, call
from ntangle._classification.recipe import FeatureRecipe
from ntangle._core import measures
from ntangle._errors import InputError
from ntangle._network import Batch, Network, Networks, no_weights
from ntangle._network.mapping import map_batches
from ntangle._progress import Report, part

feature_names = cache(measures.feature_names)

NEEDS: dict[str, Callable[[Network], bool]] = {
    "bipartite": lambda network: network.sides is not None,
    "weighted": lambda network: network.weighted or not network.num_edges,
    "directed": lambda network: network.directed or not network.num_edges,
}
"""What every network must have for a group to join the default."""
BUILT_IN_PROGRESS = 0.2
"""The share of the progress bar for the built-in features beside the user's functions, which run in
Python."""
LEARNED = ("attributes", "patterns")
"""The groups whose columns depend on the training networks. Rust knows the columns of the others."""


@dataclass
class Measurements:
    """All that was measured of some networks, from which a table of features can be made."""

    recipe: FeatureRecipe
    names: list[str]
    sizes: NDArray[np.int64]
    """The nodes and edges of each network."""
    blocks: dict[str, NDArray[np.float64]]
    """For each group with fixed columns, a row for each network."""
    descriptions: AttributeSummaries
    edge_descriptions: AttributeSummaries
    patterns: dict[str | None, patterns.PatternCounts]
    """The counts of patterns, under the attribute that labels their nodes."""
    called: list[dict[str, float]]
    """For each network, what the user's functions gave."""
    fingerprints: list[int]
    """If they were asked for, a number for each network that its copies share."""
    has_weights: bool
    """Whether any network has weights."""
    weight_candidates: Sequence[str | int]
    extra: dict[str, NDArray[np.float64]] = field(default_factory=dict)
    reading: Mapping[str, Any] = field(default_factory=dict)
    """The options that said what a link is when the networks were read."""

    def survey(self, rows: Iterable[int]) -> tuple[dict[str, AttributeSurvey], dict[str, AttributeSurvey]]:
        """The attributes of these networks' nodes and edges. Empty networks, such as gaps, do not count."""
        rows, by_name = list(rows), self.recipe.attributes is not None
        with_nodes, with_edges = ([self.names[row] for row in rows if size[row]] for size in self.sizes.T)
        return (
            attributes.survey(self.descriptions, with_nodes, by_name),
            attributes.survey(self.edge_descriptions, with_edges, by_name),
        )


@dataclass(frozen=True)
class Measurer:
    """The networks, and how the work on them is done."""

    networks: Networks
    extra: ExtraFeatures
    threads: int | None
    executor: Any = None

    def measure(self, recipe: FeatureRecipe, fingerprints: bool = False) -> Measurements:
        """Measures the networks.

        An attribute that is text in some and numbers in others takes a second pass.
        """
        measured = self._pass(recipe, self.extra.functions, fingerprints)
        mixed = attributes.mixed_kinds(measured.edge_descriptions)
        mixed |= attributes.mixed_kinds(measured.descriptions)
        if mixed:
            measured.recipe = replace(recipe, is_category={**mixed, **recipe.is_category})
            again = self._pass(replace(measured.recipe, groups=LEARNED, node_labels=()))
            measured.descriptions, measured.edge_descriptions = again.descriptions, again.edge_descriptions
        measured.extra = self.extra.columns(measured.names, measured.called)
        measured.reading = self.networks.link_options
        return measured

    def for_training(self, recipe: FeatureRecipe, fingerprints: bool = False) -> Measurements:
        """Measures training networks, which decide what groups apply and what attributes label patterns."""
        if recipe.directed and "directed" not in recipe.groups and not self.extra.functions:
            raise InputError("directed=True needs the group 'directed' in include=, or a function in extra=")
        measured = self.measure(recipe, fingerprints)
        described = {*measured.descriptions, *measured.edge_descriptions}
        named = [*(recipe.attributes or ()), *recipe.is_category]
        if unknown := [name for name in named if name not in described]:
            raise InputError(
                f"no network has a node attribute {unknown[0]!r}, or such an edge attribute, among the "
                "features asked for"
            )
        if "weighted" in measured.blocks and not measured.has_weights and "weighted" not in recipe.optional:
            raise no_weights("the group 'weighted'", measured.weight_candidates)
        if not measured.sizes[:, 1].any():
            for group in {"weighted", "directed"} & set(recipe.optional):
                del measured.blocks[group]
        if "patterns" in recipe.groups:
            self._count_patterns(measured)
        return measured

    def _count_patterns(self, measured: Measurements) -> None:
        """Counts the patterns in a pass of their own, now that their labels are known."""
        recipe, (of_nodes, of_edges) = measured.recipe, measured.survey(range(len(measured.names)))
        by_name = recipe.attributes is not None
        edge_labels = [name for name, one in of_edges.items() if not patterns.edge_objection(one, by_name)]
        node_labels: list[str | None] = [*patterns.node_labels(of_nodes)]
        if node_labels or edge_labels or "patterns" not in recipe.optional:
            measured.recipe = replace(recipe, node_labels=node_labels or [None], edge_labels=edge_labels)
            measured.patterns = self._pass(replace(measured.recipe, groups=())).patterns

    def _pass(
        self, recipe: FeatureRecipe, functions: Sequence[Function] = (), fingerprints: bool = False
    ) -> Measurements:
        work = partial(_measure_batch, recipe, functions, fingerprints)
        threads = _checks.threads(self.threads)
        results = map_batches(
            self.networks, work, threads=threads, executor=self.executor, description="Measuring"
        )
        parts = [result for result in results if result.names]
        if not parts:
            raise InputError("there are no networks")
        groups = [group for group in recipe.groups if all(group in one.blocks for one in parts)]
        return Measurements(
            recipe,
            [name for one in parts for name in one.names],
            np.concatenate([one.sizes for one in parts]),
            {group: np.concatenate([one.blocks[group] for one in parts]) for group in groups},
            _merged(one.descriptions for one in parts),
            _merged(one.edge_descriptions for one in parts),
            {
                label: patterns.PatternCounts.joined([one.patterns[label] for one in parts])
                for label in recipe.node_labels
            },
            [row for one in parts for row in one.called],
            [number for one in parts for number in one.fingerprints],
            any(one.has_weights for one in parts),
            parts[0].weight_candidates,
        )


def _merged(parts: Iterable[AttributeSummaries]) -> AttributeSummaries:
    descriptions: AttributeSummaries = {}
    for attribute, by_network in (item for one in parts for item in one.items()):
        descriptions.setdefault(attribute, {}).update(by_network)
    return descriptions


def _measure_batch(
    recipe: FeatureRecipe,
    functions: Sequence[Function],
    fingerprints: bool,
    batch: Batch,
    threads: int | None,
    report: Report,
) -> Measurements:
    """Measures one batch. It may run in another process."""
    names, networks = list(batch.networks), list(batch.networks.values())
    graphs, sides = [network.core for network in networks], [network.sides for network in networks]
    lacking = [group for group in recipe.optional if group in NEEDS and not all(map(NEEDS[group], networks))]
    groups = [group for group in recipe.groups if group not in (*LEARNED, *lacking)]
    if "bipartite" in groups and recipe.undeclared_sides == "refuse":
        for name in (name for name, side in zip(names, sides, strict=True) if side is None):
            raise InputError(
                f"network {name} does not declare two sides, as the training networks did; "
                "read it with bipartite=True"
            )
    share = BUILT_IN_PROGRESS if functions else 1.0
    values = measures.feature_matrix(
        names, graphs, sides, groups, recipe.seed, threads, part(report, 0, share)
    )
    ends = np.cumsum([len(feature_names(group)) for group in groups], dtype=int)
    called = []
    for name in names if functions else ():
        called.append(call(functions, name, batch.networks[name], recipe.directed))
        report(share + (1 - share) * len(called) / len(names))
    is_described = any(group in recipe.groups for group in LEARNED)
    return Measurements(
        recipe,
        names,
        np.array([(network.num_nodes, network.num_edges) for network in networks]),
        dict(zip(groups, np.split(values, ends, axis=1), strict=False)),
        attributes.describe_nodes(batch.networks, recipe, threads) if is_described else {},
        attributes.describe_edges(batch.networks, recipe) if is_described else {},
        {
            label: patterns.PatternCounts.of(networks, label, recipe.edge_labels, threads)
            for label in recipe.node_labels
        },
        called,
        measures.fingerprints(graphs, threads) if fingerprints else [],
        any(network.weighted for network in networks),
        networks[0].weight_candidates if networks else [],
    )
