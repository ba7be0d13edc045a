"""Which findings about a collection hold under each of several metrics."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ntangle._comparison import Comparison
from ntangle._comparison.outliers import FEWEST
from ntangle._errors import InputError
from ntangle._inference import algebra
from ntangle._inference.corrections import SIGNIFICANT
from ntangle._words import listed, quoted

if TYPE_CHECKING:
    import pandas as pd

_MOST_PAIRS = 1_000_000
"""Rank correlations are taken over a fixed random sample of this many pairs, which is good to 0.002."""
_MOST_LISTED = 6
"""A sentence names this many findings, and counts the rest."""

_Finding = tuple[str, list[bool]]
"""A clause, and whether it holds under each metric."""


class Agreement(NamedTuple):
    findings: pd.DataFrame
    """A row for each finding that any metric gives, and a column of booleans for each metric."""
    correlations: pd.DataFrame
    """Spearman's correlation between the distances of each two metrics."""

    def sentences(self) -> list[str]:
        """What holds under all the metrics, what depends on the metric, and how alike their distances are."""
        metrics, common = list(self.findings.columns), self.findings.all(axis=1)
        everywhere = "both metrics" if len(metrics) == 2 else f"all {len(metrics)} metrics"
        everywhere += f" ({listed(metrics, len(metrics))})"
        held = list(self.findings.index[common])
        partly = [
            f"{finding} (only under {listed(row.index[row], len(metrics))})"
            for finding, row in self.findings[~common].iterrows()
        ]
        sentences = [
            f"Under {everywhere}, {_clauses(held)}." if held else f"No finding holds under {everywhere}."
        ]
        if partly:
            sentences.append(f"These findings depend on the metric: {_clauses(partly)}.")
        values = self.correlations.to_numpy()[np.triu_indices(len(metrics), 1)]
        if len(known := values[~np.isnan(values)]):
            span = " to ".join(dict.fromkeys(f"{value:.2f}" for value in (known.min(), known.max())))
            sentences.append(f"The rank correlation between the distances of two metrics is {span}.")
        return sentences


def agreement(comparisons: Sequence[Comparison], explanations: Sequence[pd.DataFrame | None]) -> Agreement:
    """Sets side by side the comparisons of one collection, each with any table from ``explain``.

    Raises
    ------
    InputError
        Unless they compare the same networks, each by another distance.
    """
    import pandas as pd

    metrics = names_of(comparisons)
    findings = [*_explained(explanations), *_shapes(comparisons)]
    rows = {clause: holds for clause, holds in findings if any(holds)}
    table = pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="finding"), metrics, bool)
    return Agreement(table, pd.DataFrame(_correlations(comparisons), metrics, metrics))


def names_of(comparisons: Sequence[Comparison]) -> list[str]:
    """The name of each comparison: that of its metric, or its label if a metric comes in several forms."""
    if any({*one.names} != {*comparisons[0].names} for one in comparisons):
        raise InputError("the comparisons must be of the same networks")
    for names in ([one.metric for one in comparisons], [one.label for one in comparisons]):
        if len({*names}) == len(names):
            return names
    raise InputError("each of the comparisons must use another distance")


def _clauses(clauses: Sequence[str]) -> str:
    more = len(clauses) - _MOST_LISTED
    return "; ".join([*clauses[:_MOST_LISTED], *[f"and {more:,} more"] * (more > 0)])


def _explained(explanations: Sequence[pd.DataFrame | None]) -> Iterator[_Finding]:
    """The findings about each column. There are none unless every comparison has been explained."""
    tables = [table for table in explanations if table is not None]
    if len(tables) < len(explanations):
        return
    for name in dict.fromkeys(name for table in tables for name in table.index):
        text = str(name)
        subject = f"the {text[1:-1]}" if text[0] + text[-1] == "()" else quoted(text)
        for column, claim in (
            ("pvalue_holm", "is related to the distances"),
            ("partial_pvalue_holm", "is related to them beyond size and density"),
        ):
            passed = [bool(table[column].get(name, 1) <= SIGNIFICANT) for table in tables]
            yield f"{subject} {claim}", passed


def _shapes(comparisons: Sequence[Comparison]) -> Iterator[_Finding]:
    """The findings that need no metadata: clusters, outliers and the closest pair."""
    import pandas as pd

    fewest = min(int(one.included().sum()) for one in comparisons)
    if fewest < 3:
        return
    trees = [one.upgma() for one in comparisons]
    if (count := trees[0].clearest_cut()) is not None and count <= fewest:
        cuts = [pd.factorize(tree.clusters(count).reindex(trees[0].names))[0] for tree in trees]
        yield f"the tree splits into these {count} clusters", [np.array_equal(cut, cuts[0]) for cut in cuts]
    if fewest >= FEWEST:
        odd = [list(one.outliers().query("outlier").index) for one in comparisons]
        yield "no network is an outlier", [not names for names in odd]
        for name in dict.fromkeys(name for names in odd for name in names):
            yield f"{quoted(name)} is an outlier", [name in names for names in odd]
    a, b, _ = comparisons[0].closest(1).iloc[0]
    apart = [one.pairs().between(one.row(a), one.row(b)) for one in comparisons]
    least = [one.condensed()[1].min() for one in comparisons]
    yield f"no two networks are closer than {quoted(a)} and {quoted(b)}", np.less_equal(apart, least).tolist()


def _correlations(comparisons: Sequence[Comparison]) -> algebra.Floats:
    """Spearman's correlation between each two metrics, over the networks that all of them include."""
    shared = sorted(set(comparisons[0].names).difference(*(one.left_out() for one in comparisons)))
    whole = all(len(one.names) == len(shared) for one in comparisons)
    distances = [(one if whole else one.subset(shared)).condensed()[1] for one in comparisons]
    if len(distances[0]) > _MOST_PAIRS:
        sample = np.random.default_rng(0).integers(len(distances[0]), size=_MOST_PAIRS)
        distances = [some[sample] for some in distances]
    ranks = [algebra.ranks(some) - (len(some) + 1) / 2 for some in distances]
    correlations = np.eye(len(ranks))
    for first, second in combinations(range(len(ranks)), 2):
        spread = np.linalg.norm(ranks[first]) * np.linalg.norm(ranks[second])
        correlations[first, second] = ranks[first] @ ranks[second] / spread if spread else np.nan
        correlations[second, first] = correlations[first, second]
    return correlations
