"""The findings of a contrast, as the sentences of a paper, for the command and the report."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd

from ntangle._contrast.result import Contrast
from ntangle._inference.corrections import SIGNIFICANT
from ntangle._inference.spread import FEWEST
from ntangle._words import capitalised, counted, listed, quoted

NAMED = 3
"""How many of the strongest rows a sentence names."""
FEW_UNITS = 5
"""A group with fewer independent units than this is pointed out."""


def findings(contrast: Contrast) -> list[str]:
    sentences = [*_overall(contrast), *_pairs(contrast)]
    if contrast.has_networks:
        sentences += _features(contrast)
    if contrast.shared_nodes:
        sentences += [*_nodes_and_edges(contrast), *_subnetworks(contrast)]
    return [*sentences, *_limits(contrast)]


def _p(contrast: Contrast, value: float, name: str = "p") -> str:
    """Spells a p-value. The least value that the permutations allow is given as a bound."""
    is_least = math.isclose(value, 1 / (contrast.choices.shuffles.permutations + 1))
    return f"{name} {'≤' if is_least else '='} {value:.2g}"


def _title(contrast: Contrast) -> str:
    return quoted(contrast.labels.name)


def _verb(contrast: Contrast, count: int) -> str:
    """Such as ``differ between the groups``."""
    if contrast.levels:
        return f"differ{'s' * (count == 1)} between the groups"
    return f"{'varies' if count == 1 else 'vary'} with {_title(contrast)}"


def _overall(contrast: Contrast) -> Iterator[str]:
    title, distance = _title(contrast), f"{contrast.comparison.label} distance"
    held = listed(contrast.covariates, spell=quoted)
    under = f"Under the {distance}" + f", with {held} held fixed" * bool(held)
    p = _p(contrast, contrast.pvalue)
    if contrast.pvalue > SIGNIFICANT:
        claim = f"differ by {title}" if contrast.levels else f"vary with {title}"
        yield (
            f"{under}, there is no evidence that the networks {claim} ({p}). That does not show them to be "
            "alike."
        )
        return
    share = f"accounts for {max(contrast.r2, 0):.0%} of the variation between them"
    if not contrast.levels:
        yield f"{under}, the networks vary with {title} ({p}), which {share}."
        return
    yield f"{under}, the networks differ by {title} ({p})."
    location = _p(contrast, contrast.pvalue_location)
    if contrast.pvalue_location <= SIGNIFICANT:
        yield f"The groups' typical networks differ ({location}), and {title} {share}."
    else:
        yield f"The groups' typical networks are not shown to differ ({location})."
    if contrast.pvalue_spread <= SIGNIFICANT:
        spreads = contrast.spreads.dropna()
        most, least = spreads.idxmax(), spreads.idxmin()
        how = (
            f"lie {spreads.max() / spreads.min():.2f} times as far from their middle as those of {least}"
            if spreads.min()
            else f"vary, and those of {least} do not"
        )
        yield (
            f"The groups differ in spread ({_p(contrast, contrast.pvalue_spread)}): the networks of {most} "
            f"{how}."
        )


def _pairs(contrast: Contrast) -> Iterator[str]:
    tested = contrast.pairs.dropna(subset="pvalue").sort_values("effect", ascending=False)
    if tested.empty:
        return

    def effect(row: pd.Series[Any]) -> str:
        return f"{row['effect']:.2f} (95% interval {row['effect_low']:.2f} to {row['effect_high']:.2f})"

    unit = "times as far apart as a typical network is from the middle of its own group"
    if len(contrast.levels) == 2:
        yield f"The middles of the two groups are {effect(tested.iloc[0])} {unit}."
        return
    found = tested[tested["pvalue_fwer"] <= SIGNIFICANT]
    if found.empty:
        yield f"None of the {len(tested):,} pairs of groups differs after correction for their number."
        return
    count = "All" if len(found) == len(tested) else f"{len(found):,} of the"
    first, last = found.iloc[0], found.iloc[-1]
    verb = "differs" if len(found) == 1 else "differ"
    sentence = (
        f"{count} {len(tested):,} pairs of groups {verb} after correction for their number. The middles of "
        f"{first['a']} and {first['b']} are {effect(first)} {unit}."
    )
    if len(found) > 1:
        sentence += (
            f" That is the largest of these effects, and the smallest is {effect(last)}, for {last['a']} and "
            f"{last['b']}."
        )
    yield sentence


def _strongest(contrast: Contrast, rows: pd.DataFrame, names: Any, prefix: str = "") -> str:
    """Names the first few rows of a table, each with its direction and its effect."""
    symbol = "d" if contrast.levels else "r"
    return listed(
        f"{name} ({direction}, {symbol} = {abs(effect) if contrast.levels else effect:.2f})"
        if math.isfinite(effect)
        else f"{name} ({direction}, with no variation within the groups)"
        for name, direction, effect in zip(
            names, rows[f"{prefix}direction"].head(NAMED), rows[f"{prefix}effect"], strict=False
        )
    )


def _count(contrast: Contrast, table: pd.DataFrame, noun: str) -> tuple[pd.DataFrame, str]:
    """The significant rows, and how a sentence about them starts."""
    found = table[table["pvalue_fwer"] <= SIGNIFICANT]
    start = f"{len(found):,} of" if len(found) else "None of"
    return found, f"{start} {len(table):,} {noun} {_verb(contrast, max(len(found), 1))}"


def _features(contrast: Contrast) -> Iterator[str]:
    table = contrast.features
    found, start = _count(contrast, table, "features")
    unit = "d is the difference in standard deviations" if contrast.levels else "r is the partial correlation"
    if len(found):
        strongest = _strongest(contrast, found, found.index)
        yield f"{start}, at a family-wise error rate of 5%. Foremost: {strongest}, where {unit}."
    else:
        yield f"{start}, at a family-wise error rate of 5%."
    if table["partial_pvalue_fwer"].isna().all():
        yield (
            f"Size and density all but determine {_title(contrast)}, so no difference can be told from "
            "theirs."
        )
    elif len(held := table[table["partial_pvalue_fwer"] <= SIGNIFICANT]):
        held = held.sort_values("partial_statistic", key=abs, ascending=False)
        yield (
            f"With size and density held fixed, {counted(len(held), 'feature')} "
            f"{_verb(contrast, len(held))}. Foremost: {_strongest(contrast, held, held.index, 'partial_')}."
        )
    elif len(found):
        yield "With size and density held fixed, no feature is shown to differ."


def _nodes_and_edges(contrast: Contrast) -> Iterator[str]:
    nodes, edges = contrast.nodes, contrast.edges
    measure = "strengths (summed weights)" if contrast.weighted else "degrees"
    found, start = _count(contrast, nodes, f"node {measure}")
    names = list(found.get("name", found.index))
    if contrast.choices.directed:
        names = [f"the {measure} of {name}" for name, measure in zip(names, found["measure"], strict=True)]
    yield (
        f"{start}, at a family-wise error rate of 5%."
        + f" Foremost: {_strongest(contrast, found, names)}." * bool(len(found))
    )

    found, start = _count(contrast, edges, "edge weights" if contrast.weighted else "edges")
    ends = found.head(NAMED)[
        ["source_name", "target_name"] if "source_name" in found else ["source", "target"]
    ]
    names = [f"{a} {'→' if contrast.choices.directed else '—'} {b}" for a, b in ends.to_numpy()]
    sentence = f"{start}, at a family-wise error rate of 5%"
    if discovered := int((edges["qvalue"] <= SIGNIFICANT).sum()):
        sentence += f"; at a false discovery rate of 5%, the count is {discovered:,}"
    yield f"{sentence}." + f" Foremost: {_strongest(contrast, found, names)}." * bool(len(found))


def _subnetworks(contrast: Contrast) -> Iterator[str]:
    table = contrast.subnetworks
    start = f"Among the edges with {'|t|' if contrast.design.rank == 1 else 'F'} > {contrast.threshold:.2f}"
    found = table[table["pvalue"] <= SIGNIFICANT]
    if found.empty:
        yield f"{start}, no connected set is larger than chance would give (the network-based statistic)."
        return
    sets = listed(
        f"{counted(row['edges'], 'edge')} on {row['nodes']:,} nodes "
        f"({_p(contrast, row['pvalue'], 'corrected p')})"
        for _, row in found.iterrows()
    )
    yield (
        f"{start}, {counted(len(found), 'connected set')} {'is' if len(found) == 1 else 'are'} larger than "
        f"chance would give (the network-based statistic): {sets}. This speaks for a set as a whole, and "
        "for none of its edges alone."
    )


def _limits(contrast: Contrast) -> Iterator[str]:
    """What the tests assumed, what they rest on, and what they left out."""
    design, groups = contrast.design, contrast.groups
    if groups is None and design.stratum.in_time:
        yield (
            "The networks are snapshots, so the p-values allow for each one's dependence on those before it. "
            "The intervals of the effects do not."
        )
    elif groups is None:
        yield "These tests take the networks as independent of each other."
    else:
        rests = {
            "among groups": (
                f"Each set of related networks counts once, so the tests rest on {design.units:,} of them"
            ),
            "within groups": (
                f"The tables compare networks within the {design.units:,} sets in which the label varies"
            ),
        }.get(design.scope, f"The tests rest on {counted(design.units, 'network')}")
        yield f"{capitalised(groups.statement)}. {rests}."
    if contrast.levels:
        units = contrast.units
        if len(few := units[units < FEW_UNITS]):
            unit = "networks" if units.sum() == len(contrast.labels) else "independent sets of networks"
            which = listed(f"{level} ({count})" for level, count in few.items())
            yield f"There are few {unit} for {which}, so only large differences could be found there."
        if math.isnan(contrast.pvalue_spread):
            yield f"Spread was not tested, since that needs two groups of {FEWEST} networks or more."
    if contrast.rests_on_lines:
        yield (
            f"The covariates all but determine {_title(contrast)}, so the results hold only if the "
            "covariates act along straight lines."
        )
    yield from contrast.notes()
    for why, members in contrast.question.left_out_by_reason().items():
        yield f"The tests leave out {counted(len(members), 'network')} {why}: {listed(members, 3)}."
    if contrast.has_networks and not contrast.shared_nodes and contrast.choices.shared_nodes is None:
        yield (
            "The networks do not appear to be on the same nodes, so nodes and edges were not compared one "
            "by one."
        )
