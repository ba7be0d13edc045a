"""The page of a contrast."""

from __future__ import annotations

from functools import partial

import pandas as pd

from ntangle import plot
from ntangle._contrast import Contrast
from ntangle._contrast.findings import findings
from ntangle._inference.corrections import SIGNIFICANT
from ntangle._report import prose
from ntangle._report.drawing import Drawings
from ntangle._report.page import Figure, Page, PageTable
from ntangle._words import by_count, counted, listed, quoted
from ntangle.plot._colours import Colouring
from ntangle.plot._contrast import label_colouring

SHOWN = 200
"""Rows of the tables of features, nodes, edges and subnetworks. The command writes all of them as CSV."""
HEADINGS = {
    "effect_low": "95% from",
    "effect_high": "95% to",
    "spread_ratio": "spread of b / a",
    "pvalue_location": "p (middles)",
    "pvalue_spread": "p (spreads)",
    "pvalue": "p",
    "pvalue_fwer": "corrected p",
    "qvalue": "q",
    "partial_direction": "direction beyond size and density",
    "partial_effect": "its effect",
    "partial_pvalue_fwer": "its corrected p",
    "source_name": "source's name",
    "target_name": "target's name",
}


def page(contrast: Contrast) -> Page:
    labels, comparison = contrast.labels, contrast.comparison
    counts = by_count(labels) if contrast.levels else f"from {labels.min():.3g} to {labels.max():.3g}"
    cleaning = ["The distances were given."]
    cleaning_tables: list[PageTable] = []
    if comparison.has_networks:
        cleaning, cleaning_tables = prose.cleaning(contrast.audit.drop(list(contrast.left_out)))
    if contrast.left_out:
        frame = pd.DataFrame({"network": list(contrast.left_out), "reason": list(contrast.left_out.values())})
        cleaning_tables.insert(0, PageTable("Left out", frame))
    return Page(
        title=f"A contrast of {counted(len(labels), 'network')} by {quoted(labels.name)}",
        subtitle=f"{counts} · {comparison.label} distance",
        findings=findings(contrast),
        figures=_figures(contrast),
        tables=_tables(contrast),
        cleaning=cleaning,
        cleaning_tables=cleaning_tables,
        methods=_methods(contrast),
        settings={"metric": contrast.metric, **_keywords(contrast)},
        call=_call(contrast),
        names=list(labels.index),
        colourings=[
            label_colouring(contrast),
            *(Colouring.of(one) for _, one in contrast.covariates.items()),
        ],
    )


def _figures(contrast: Contrast) -> list[Figure]:
    caption = "Principal coordinates of the distances, with nothing held fixed. Point at a dot for its name."
    kinds = [("Map", caption, partial(plot.embedding, contrast.comparison, color=False))]
    if contrast.pairs["effect"].notna().any():
        caption = "On one axis this effect would be Cohen's d. The lines are 95% intervals, which err wide."
        kinds.append(("Pairs of groups", caption, partial(plot.effects, contrast)))
    if contrast.has_networks:
        layout = "a bar at each group's mean" if contrast.levels else "higher labels nearer the top"
        caption = f"A dot for each network, with {layout}. A star marks a corrected p of at most 0.05."
        kinds.append(("Leading features", caption, partial(plot.leading_features, contrast)))
    if contrast.shared_nodes:
        order = "id" if contrast.node_order is None else quoted(contrast.node_order.name)
        unit = "d is in residual standard deviations. " * bool(contrast.levels)
        kinds.append(
            ("Edges", f"{unit}The nodes are in order of {order}.", partial(plot.differences, contrast))
        )
        if (contrast.subnetworks["pvalue"] <= SIGNIFICANT).any():
            caption = "The largest connected set of differing edges. A thicker arc has a larger statistic."
            kinds.append(("Subnetwork", caption, partial(plot.subnetwork, contrast)))
    drawings = Drawings({str(name): f"{name} ({label})" for name, label in contrast.labels.items()})
    for title, caption, draw in kinds:
        drawings.add(title, caption, draw)
    return drawings.figures()


def _tables(contrast: Contrast) -> list[PageTable]:
    found = {"Pairs of groups": contrast.pairs} if contrast.levels else {}
    if contrast.has_networks:
        unshown = ["partial_statistic", "partial_pvalue", "partial_qvalue"]
        found["Features"] = contrast.features.drop(columns=unshown).reset_index()
    if contrast.shared_nodes:
        subnetworks = contrast.subnetworks.head(SHOWN).drop(columns=["pvalue", "qvalue"])
        subnetworks["members"] = subnetworks["members"].map(listed)
        found |= {"Nodes": contrast.nodes.reset_index(), "Edges": contrast.edges}
        found["Subnetworks"] = subnetworks.reset_index()
    tables = [
        PageTable(
            title,
            table.head(SHOWN).rename(columns=HEADINGS),
            f"The first {SHOWN} of {len(table):,} rows." * (len(table) > SHOWN),
        )
        for title, table in found.items()
        if len(table)
    ]
    related = [] if contrast.groups is None else [contrast.groups.values.astype(str)]
    networks = pd.concat([contrast.labels, contrast.covariates, *related], axis=1)
    frame = networks.rename_axis("network").reset_index(allow_duplicates=True)
    return [*tables, PageTable("Networks", frame, "Click a heading to sort.", list(networks.index))]


def _methods(contrast: Contrast) -> str:
    permutations = f"{contrast.choices.shuffles.permutations:,}"
    comparison = contrast.comparison
    text = comparison.definition.methods
    if comparison.has_networks:
        text = prose.signature_methods(comparison.signatures, comparison.metric)
    text += (
        " The labels were tested by distance-based redundancy analysis (McArdle and Anderson 2001), with "
        f"each network's own variance and {permutations} random draws."
    )
    if contrast.levels:
        text += (
            " Spread was tested by the distances from each group's spatial median (Anderson 2006), and the "
            "lesser of the two p-values was judged against the same draws. Pairs of groups were corrected "
            "by the largest standardised statistic of each draw."
        )
    if contrast.has_networks:
        what = "feature, node and edge" if contrast.shared_nodes else "feature"
        text += (
            f" A linear model was fitted to each {what}. Its statistic was judged against {permutations} "
            "permutations of the labels and, unless the groups were equal in size and variance, as many "
            "flips of their signs, and the larger p-value was kept. Each table was corrected by the "
            "largest statistic of each draw (Westfall and Young 1993), and its q-values were estimated "
            "from the same draws."
        )
    if contrast.shared_nodes:
        text += (
            " Connected sets of edges were tested by their number of edges, with the network-based statistic "
            f"(Zalesky, Fornito and Bullmore 2010) at a threshold of {contrast.threshold:.2f}."
        )
    return text


def _keywords(contrast: Contrast) -> dict[str, object]:
    choices = contrast.choices
    keywords = {
        "permutations": choices.shuffles.permutations,
        "seed": choices.shuffles.seed,
        "directed": choices.directed or None,
        **{
            name: getattr(choices, name)
            for name in ("metric", "weighted", "shared_nodes", "threshold", "include")
        },
        **{name: getattr(choices, name) for name in ("node_names", "node_order")},
    }
    return {name: value for name, value in keywords.items() if value is not None}


def _call(contrast: Contrast) -> str:
    supplied = {
        "covariates": contrast.covariates.shape[1] > 0,
        "groups": contrast.groups is not None,
        "atlas": contrast.choices.atlas is not None,
    }
    keywords = {name: prose.Variable(name) for name, used in supplied.items() if used} | _keywords(contrast)
    source = "networks" if contrast.has_networks else "comparison"
    return prose.script(prose.python_call("contrast", f"{source}, labels", keywords))
