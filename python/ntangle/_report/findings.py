"""The findings of a comparison, in sentences."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from ntangle._comparison import outliers
from ntangle._inference.corrections import SIGNIFICANT
from ntangle._report.collection import Collection
from ntangle._report.prose import called
from ntangle._words import by_count, counted, listed, quoted

OWN_NAMES = {"size": "the number of nodes", "mean degree": "the mean degree", "density": "the density"}
OTHER_GROUP: dict[str | None, str] = {
    None: "",
    **dict.fromkeys(["given", "column"], " from another group"),
    "copies": " that is not a copy",
    **dict.fromkeys(["sliding", "cumulative"], " from another tenth of the series"),
}


def findings(about: Collection) -> list[str]:
    if about.tree is None:
        return ["There are no distances: fewer than two networks can be compared.", *_too_small(about)]
    explained = [] if about.explanation is None else _Explained(about, about.explanation).sentences()
    return [
        *about.comparison.unused(),
        *explained,
        *_clusters(about),
        *_pairs(about),
        *_outliers(about),
        *_too_small(about),
    ]


class _Explained:
    """What the table of ``explain`` shows. Each claim comes with its test, and with what that rests on."""

    def __init__(self, about: Collection, table: pd.DataFrame) -> None:
        self._about, self._attrs = about, table.attrs
        self._own = {column: OWN_NAMES[measure] for measure, column in about.known.own.items()}
        # The groups themselves always fit well, and would hide what else there is to say.
        is_grouping = np.array([column == table.attrs.get("groups") for column in table.index], bool)
        self._table, self._grouping = table[~is_grouping & table["r2"].notna()], table[is_grouping]

    def sentences(self) -> list[str]:
        if self._table.empty:
            return []
        tested = self._table["pvalue_holm"].notna().any()
        return [
            *self._alone(),
            *self._beyond(),
            *self._spreads(),
            *self._nearest(),
            *self._independence(),
            *["Each p-value allows for the number of properties tested (Holm's correction)."] * bool(tested),
        ]

    def _name(self, column: Hashable) -> str:
        return {**self._own, "label": "the label", "(folder)": "the folder"}.get(column, quoted(column))

    def _names(self, rows: pd.DataFrame) -> str:
        return listed(map(self._name, rows.index), 4)

    def _evidence(self, row: pd.Series[Any], prefix: str = "") -> str:
        """The p-value, where the effect was seen, and the limit of the test."""
        among, within = (row.get(f"{prefix}{scope}_pvalue", np.nan) for scope in ("among", "within"))
        parts = [f"p = {row[f'{prefix}pvalue_holm']:.2g}"]
        if within > SIGNIFICANT >= among:
            parts.append("found between groups, but not within them")
        elif among > SIGNIFICANT >= within:
            parts.append("found within groups, but not between them")
        if limit := self._attrs.get("limits", {}).get(row.name):
            parts.append(limit)
        if row["networks"] < self._about.included:
            parts.append(f"it is known for {row['networks']:,} of the {self._about.included:,} networks")
        return "; ".join(parts)

    def _alone(self) -> Iterator[str]:
        table = self._table
        best, sure = table.iloc[0], table[table["pvalue_holm"] <= SIGNIFICANT]
        if best["r2"] <= 0:
            yield f"No property that was examined ({self._names(table)}) explains any of the distances."
            return
        opening = (
            f"Of the properties examined, {self._name(best.name)} fits the distances best: it accounts for "
            f"{_share(best['r2'])} of the variation between the networks, measured by their squared distances"
        )
        if best["pvalue_holm"] <= SIGNIFICANT:
            yield f"{opening} ({self._evidence(best)})."
            return
        doubt = (
            "was not tested" if pd.isna(best["pvalue_holm"]) else f"could be chance ({self._evidence(best)})"
        )
        yield f"{opening}, but that {doubt}."
        if len(sure):
            row = sure.iloc[0]
            yield (
                f"The best fit that is beyond chance is {self._name(row.name)}, with {_share(row['r2'])} "
                f"({self._evidence(row)})."
            )

    def _beyond(self) -> Iterator[str]:
        theirs = self._table[~self._table.index.isin(list(self._own))]
        if theirs.empty or pd.isna(controls := self._attrs.get("controls_r2", np.nan)):
            return
        tested = theirs[theirs["partial_pvalue_holm"].notna()]
        adding = tested[tested["partial_pvalue_holm"] <= SIGNIFICANT]
        gains = [
            f"{self._name(column)} adds {_share(row['partial_r2'])} ({self._evidence(row, 'partial_')})"
            for column, row in adding.sort_values("partial_r2", ascending=False).iterrows()
        ]
        sentence = f"Size and density together account for {_share(controls)}."
        if gains:
            sentence += f" With them held fixed, {listed(gains, 3)}."
            sentence += " Each is added on its own, so the shares may overlap." * (len(gains) > 1)
        elif len(tested):
            sentence += (
                f" With them held fixed, no effect is found for {self._names(tested)}, "
                "which does not rule out a small one."
            )
        if len(tied := theirs[theirs["pvalue"].notna() & theirs["partial_pvalue"].isna()]):
            sentence += f" Here, size and density cannot be told apart from {self._names(tied)}."
        yield sentence

    def _spreads(self) -> Iterator[str]:
        if "spread_pvalue_holm" not in self._table:
            return
        for column, pvalue in self._table["spread_pvalue_holm"].nsmallest(2).items():
            if pvalue <= SIGNIFICANT:
                yield (
                    f"The networks are more varied for some values of {self._name(column)} than for others "
                    f"(p = {pvalue:.2g}; size and density are not held fixed)."
                )

    def _nearest(self) -> Iterator[str]:
        category = self._about.category
        if category is None or category.name not in self._table.index:
            return
        row = self._table.loc[[category.name]].iloc[0]
        if pd.notna(row["nn_accuracy"]):
            other = OTHER_GROUP[self._attrs.get("groups_origin")]
            yield (
                f"For {row['nn_accuracy']:.0%} of the networks, the nearest one{other} has the same "
                f"{self._name(row.name).removeprefix('the ')}. Chance would give {row['nn_chance']:.0%}."
            )

    def _independence(self) -> Iterator[str]:
        if sentence := self._attrs.get("independence"):
            shares = (
                f" The groups themselves account for {_share(r2)}." for r2 in self._grouping["r2"].dropna()
            )
            yield sentence + "".join(shares)


def explanation_methods(table: pd.DataFrame) -> str:
    """The sentences on the table of ``explain`` for the methods of a paper."""
    text = (
        "Properties were ranked by the adjusted R² of distance-based redundancy analysis, and tested by "
        "permutation with a statistic that allows for unequal spreads."
    )
    if pd.notna(table.attrs.get("controls_r2", np.nan)):
        text += (
            " Size and density were held fixed by removing a spline basis of them from the distances and "
            "from the ranked property, whose residuals were then tested by flipping their signs."
        )
    if table.attrs.get("groups_origin") in ("given", "column"):
        text += " Variation among the groups' centroids and within groups was tested separately."
    if (table["permuted"] == "as a time series").any():
        text += (
            " Where snapshots depended on their past, the signs of cosine components in time were flipped."
        )
    return f"{text} Spreads were compared by PERMDISP. All p-values have Holm's correction."


def _share(r2: float) -> str:
    """A share in words. An adjusted R² can be negative, which reads as less than 1%."""
    return "less than 1%" if r2 < 0.005 else f"{r2:.0%}"


def _clusters(about: Collection) -> Iterator[str]:
    if about.clusters is None:
        return
    parts = []
    for _, members in about.clusters.groupby(about.clusters):
        part = called(members.index[0]) if len(members) == 1 else counted(len(members), "network")
        if about.category is not None and len(members) > 1:
            counts = about.category[members.index].value_counts()
            kinds = list(counts.index[counts > 0])
            apart = about.category[about.clusters.index].isin(kinds).sum() == len(members)
            title = about.category.name
            kinds = [kind if any(map(str.isalpha, str(kind))) else f"{title} {kind}" for kind in kinds]
            if counts.sum() == len(members) and len(kinds) <= (3 if apart else 1):
                part += f" ({'all ' * (len(kinds) == 1)}{listed(kinds)})"
            elif kinds and counts.iloc[0] > len(members) / 2:
                part += f" ({min(counts.iloc[0] / len(members), 0.99):.0%} {kinds[0]})"
        parts.append(part)
    yield (
        f"Cutting the tree across its longest branches gives {len(parts)} clusters: "
        f"{listed(parts, len(parts))}. Any tree can be cut, so this is no test that the clusters are real."
    )


def _pairs(about: Collection) -> Iterator[str]:
    nearest, comparison = about.nearest, about.comparison
    if (equal := int((nearest["distance"] == 0).sum())) > 2:
        yield f"{equal:,} networks are at distance 0 from another, so this measure cannot tell them apart."
        return
    a, b, distance = comparison.closest(1).iloc[0]
    bound = comparison.errors()[[comparison.row(name) for name in (a, b)]].sum()
    highest = comparison.definition.highest
    scale = f" on a scale from 0 to {highest:g}" * bool(np.isfinite(highest))
    caveat = f", which sampling error alone (up to {bound:.2g}) could explain" * bool(
        bound > 0 and distance <= bound
    )
    opening = "The most alike are" if len(nearest) > 2 else "The networks are"
    yield f"{opening} {called(a)} and {called(b)}, at a distance of {distance:.2g}{scale}{caveat}."


def _outliers(about: Collection) -> Iterator[str]:
    if about.included < outliers.FEWEST:
        return
    table = about.comparison.outliers()
    scores, odd = table["score"], table.index[table["outlier"]]
    if not scores.iloc[0]:
        return
    first = odd[0] if len(odd) else scores.index[0]
    reach = (
        f"its {table.attrs['k']} nearest networks are up to {scores[first]:.2g} away, "
        f"where {scores.median():.2g} is typical"
    )
    if len(odd) == 1:
        yield f"The most unusual is {called(first)}: {reach}. It alone lies too far out for chance."
    elif len(odd):
        yield (
            f"{len(odd):,} networks lie too far from the others for chance: {listed(map(called, odd))}. "
            f"The most unusual is {called(first)}: {reach}."
        )
    else:
        yield f"No network lies too far out for chance. The most unusual is {called(first)}: {reach}."


def _too_small(about: Collection) -> Iterator[str]:
    """Names the networks that are too small for some size, and says what that does to their distances."""
    comparison = about.comparison
    if not comparison.sizes or (components := comparison.largest_components) is None:
        return
    if names := comparison.left_out():
        yield (
            f"The trees, graphs and tests leave out {counted(len(names), 'network')} with no component of "
            f"{comparison.sizes[-1]} nodes: {_which(about, names)}."
        )
        return
    largest = max((size for size in comparison.sizes if size <= components.max()), default=0)
    if names := [name for name, nodes in zip(comparison.names, components, strict=True) if nodes < largest]:
        yield (
            f"Subgraphs of up to {largest} nodes were compared, and {counted(len(names), 'network')} "
            f"{'has' if len(names) == 1 else 'have'} no component so large: {_which(about, names)}. "
            "Part of the distance from such a network to a larger one is that difference in size alone."
        )


def _which(about: Collection, names: list[str]) -> str:
    kinds = None if about.category is None else about.category[names].dropna()
    if kinds is None or kinds.empty or len(names) < 4:
        return listed(map(called, names))
    return f"by {quoted(kinds.name)}, {by_count(kinds, 5)}"
