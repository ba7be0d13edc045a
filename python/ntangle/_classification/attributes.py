"""Features of node attributes, and the rules that choose among the attributes of nodes and edges."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ntangle._classification.recipe import FeatureRecipe
from ntangle._core import measures
from ntangle._network import Network

LEAST_COVERAGE = 0.9
"""The share of the training networks that must have an attribute. One that many lack would mostly tell which
files record it."""
MOST_SHARES = 100
"""A category with more values has no column for each. This leaves room for the chemical elements."""
MOST_CODES = 20
"""Numbers with no more values than this may be codes, such as atomic numbers or bond orders."""
LEAST_ID_SHARE = 0.95
"""The share of distinct values that marks an id. It is below 1 because real files repeat a few."""
CATEGORY_FEATURES = ("within_share", "assortativity")
NUMBER_FEATURES = ("mean", "std", "edge_gap", "assortativity")
QUANTILES = ("min", "p25", "median", "p75", "max")
_ID_NAME = re.compile(r"(?i:(^|[^a-z])(id|index|name|label)($|[^a-z]))|[a-z]I[dD]$")


class AttributeSummary(NamedTuple):
    """A summary of one attribute in one network."""

    is_category: bool
    levels: Sequence[Hashable] | None
    """Its distinct values, or None if there are too many to list."""
    known: int
    """How many nodes or edges have a usable value."""
    distinct: int
    """The number of distinct values if they could be ids, and otherwise 0."""
    statistics: NDArray[np.float64] = np.empty(0)
    """For a node attribute, its features. A category's are followed by the share of each level."""


AttributeSummaries = dict[str, dict[str, AttributeSummary]]
"""The summaries by attribute, and then by the name of each network that has it."""


def describe_nodes(
    networks: Mapping[str, Network], recipe: FeatureRecipe, threads: int | None
) -> AttributeSummaries:
    """Summarises the node attributes of each network, with their features."""
    jobs = [
        (attribute, name, *_encode(attribute, values, recipe))
        for name, network in networks.items()
        for attribute, values in network.node_columns.items()
        if recipe.attributes is None or attribute in recipe.attributes
    ]
    graphs = [networks[name].core for _, name, _, _ in jobs]
    results = (
        measures.describe_attributes(graphs, [values for _, _, values, _ in jobs], threads) if jobs else []
    )
    descriptions: AttributeSummaries = defaultdict(dict)
    for (attribute, name, _, one), result in zip(jobs, results, strict=True):
        if one.levels is None and one.is_category:
            result = result[: len(CATEGORY_FEATURES)].copy()
        descriptions[attribute][name] = one._replace(statistics=result)
    return dict(descriptions)


def describe_edges(networks: Mapping[str, Network], recipe: FeatureRecipe) -> AttributeSummaries:
    """Summarises the edge attributes of each network. They have no features of their own."""
    descriptions: AttributeSummaries = defaultdict(dict)
    for name, network in networks.items():
        for attribute, values in network.edge_columns.items():
            if recipe.attributes is None or attribute in recipe.attributes:
                descriptions[attribute][name] = _encode(attribute, values, recipe)[1]
    return dict(descriptions)


def _encode(
    attribute: str, values: NDArray[Any], recipe: FeatureRecipe
) -> tuple[NDArray[Any], AttributeSummary]:
    """The values as numbers or as codes, and all that can be said of them without the graph."""
    if not recipe.is_category.get(attribute, values.dtype.kind not in "iuf"):
        numbers = np.ascontiguousarray(pd.to_numeric(values, errors="coerce"), dtype=np.float64)
        known = numbers[np.isfinite(numbers)]
        unique = np.unique(known)
        # Measurements may well be distinct too, so a number must also count the nodes or be named as an id.
        counts_nodes = len(known) > 0 and unique[-1] - unique[0] == len(known) - 1 and not (unique % 1).any()
        distinct = len(unique) if counts_nodes or _ID_NAME.search(attribute) else 0
        few = unique.tolist() if len(unique) <= MOST_CODES else None
        return numbers, AttributeSummary(False, few, len(known), distinct)
    codes, texts = categories(values, None if recipe.attributes is not None else MOST_SHARES)
    return codes, AttributeSummary(True, texts, int((codes >= 0).sum()), int(codes.max(initial=-1)) + 1)


def categories(values: NDArray[Any], most: int | None = None) -> tuple[NDArray[np.int64], list[str] | None]:
    """Each value's code (-1 if missing), and the text of each code unless there are over ``most``."""
    try:
        codes, uniques = pd.factorize(values)
    except TypeError:  # Lists and dicts, such as positions, are neither numbers nor categories.
        return np.full(len(values), -1), []
    if most is not None and len(uniques) > most:
        return codes.astype(np.int64), None
    # The same value may be typed 1, 1.0 or "1", from one node or file to the next.
    places: dict[str, int] = {}
    merged = [places.setdefault(_text(value), len(places)) for value in uniques]
    return np.array([*merged, -1], np.int64)[codes], list(places)


def _text(value: object) -> str:
    return str(int(value)) if isinstance(value, float | np.floating) and value % 1 == 0 else str(value)


def mixed_kinds(descriptions: AttributeSummaries) -> dict[str, bool]:
    """For each attribute that is a category in some networks only, whether it is one in most."""
    mixed = {}
    for attribute, by_network in descriptions.items():
        kinds = [one.is_category for one in by_network.values() if one.known]
        if 0 < sum(kinds) < len(kinds):
            mixed[attribute] = 2 * sum(kinds) >= len(kinds)
    return mixed


class AttributeSurvey(NamedTuple):
    """A summary of one attribute over all the training networks."""

    is_category: bool
    levels: list[Any] | None
    """Its distinct values, sorted, or None if there are too many to list."""
    known: int
    objection: str | None
    """Why it cannot be used, if it cannot."""

    @property
    def is_code(self) -> bool:
        """Whether it has only a few values, which repeat, as the codes of a category do."""
        return self.levels is not None and len(self.levels) <= min(MOST_CODES, self.known / 2)

    @property
    def is_constant(self) -> bool:
        return self.levels is not None and len(self.levels) < 2


def survey(
    descriptions: AttributeSummaries, training: Sequence[str], by_name: bool
) -> dict[str, AttributeSurvey]:
    """Judges each attribute by the training networks. Those that were chosen by name skip the rules."""
    surveyed = {}
    for attribute, by_network in sorted(descriptions.items()):
        seen = [one for name in training if (one := by_network.get(name)) is not None and one.known]
        known, objection = sum(one.known for one in seen), None
        if not seen:
            objection = "its values are neither numbers nor categories"
        elif not by_name and len(seen) < LEAST_COVERAGE * len(training):
            objection = f"only {len(seen):,} of the {len(training):,} networks have it"
        elif not by_name and sum(one.distinct for one in seen) >= LEAST_ID_SHARE * known:
            objection = "its values hardly ever repeat within a network, as with ids"
        levels: set[Any] = {level for one in seen for level in one.levels or ()}
        is_listed = all(one.levels is not None for one in seen) and (by_name or len(levels) <= MOST_SHARES)
        is_category = bool(seen) and seen[0].is_category
        surveyed[attribute] = AttributeSurvey(
            is_category, sorted(levels) if is_listed else None, known, objection
        )
    return surveyed


@dataclass(frozen=True)
class AttributeColumns:
    """The columns of one node attribute."""

    attribute: str
    is_category: bool
    levels: Sequence[str]
    quantiles: bool = False
    """Whether a number has its quantiles too. In models of format version 1 it has not."""

    @classmethod
    def of(cls, attribute: str, one: AttributeSurvey) -> AttributeColumns:
        return cls(attribute, one.is_category, (one.is_category and one.levels) or [], not one.is_category)

    @property
    def statistics(self) -> tuple[str, ...]:
        return CATEGORY_FEATURES if self.is_category else NUMBER_FEATURES + QUANTILES * self.quantiles

    @property
    def names(self) -> list[str]:
        shares = [f"{self.attribute}={level}:share" for level in self.levels]
        return [*(f"{self.attribute}:{statistic}" for statistic in self.statistics), *shares]

    def values(self, descriptions: AttributeSummaries, networks: Sequence[str]) -> NDArray[np.float64]:
        """A row of these columns for each network, with NaN where a network lacks the attribute."""
        first, by_network = len(self.statistics), descriptions.get(self.attribute, {})
        places: dict[Hashable, int] = {level: first + place for place, level in enumerate(self.levels)}
        # The last column takes the shares of levels that the training networks lacked.
        table = np.full((len(networks), first + len(places) + 1), np.nan)
        known = {row: one for row, name in enumerate(networks) if (one := by_network.get(name)) and one.known}
        if known:
            table[list(known), :first] = [one.statistics[:first] for one in known.values()]
        listed = {row: one for row, one in known.items() if places and one.levels is not None}
        if listed:
            rows = np.repeat(list(listed), [len(one.levels or ()) for one in listed.values()])
            columns = [places.get(level, -1) for one in listed.values() for level in one.levels or ()]
            table[list(listed), first:] = 0
            table[rows, columns] = np.concatenate([one.statistics[first:] for one in listed.values()])
        return table[:, :-1]
