"""The figures on the page of a comparison."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ntangle import plot
from ntangle._explanation import columns
from ntangle._report.collection import Collection
from ntangle._report.drawing import Drawings
from ntangle._report.page import Figure
from ntangle.plot._names import MOST_IN_A_ROW

CAPTIONS = {
    "Tree": "Networks that join early are alike (UPGMA). Point at a coloured mark for its name.",
    "Distances": "Every pair, in the order of the tree. A dark block is a set of similar networks.",
    "Minimum spanning tree": "The shortest links that join all the networks. Drawn lengths mean nothing.",
    "Threshold graph": "All pairs within a cutoff, chosen to keep four fifths of the spanning tree.",
    "Map": "Principal coordinates of the distances, with each axis's share of the variation.",
    "Signatures": "A line for each network: how densely its subgraphs of one size are linked.",
    "What explains the tree": "For the combined distance. Brackets mark what comes from the networks.",
    "Rank against neighbours' rank": "For the number that explains most. The diagonal is a perfect order.",
    "Distance against size": "From the most unusual network to its nearest, and to some across the tree.",
    "Distance by part": "What sets the most unusual network apart from its nearest.",
}


def figures(about: Collection, sizes: Sequence[int | None]) -> list[Figure]:
    kinds = pd.Series(index=about.comparison.names) if about.category is None else about.category
    drawings = Drawings(
        {str(name): f"{name}{'' if pd.isna(kind) else f' ({kind})'}" for name, kind in kinds.items()}
    )
    # Size by size, since a comparison keeps the distances of only one.
    for title, draw in [*_fixed(about), *(one for n in sizes for one in _at_size(about, n))]:
        drawings.add(title, CAPTIONS[title], draw)
    return sorted(drawings.figures(), key=lambda figure: list(CAPTIONS).index(figure.title))


def _at_size(about: Collection, n: int | None) -> Iterator[tuple[str, Callable[[], Axes]]]:
    comparison, circular = about.comparison, about.included > MOST_IN_A_ROW
    yield "Tree", partial(plot.dendrogram, comparison, n, color=False, circular=circular)
    yield "Distances", partial(plot.heatmap, comparison, n, color=False)
    yield "Minimum spanning tree", partial(plot.mst, comparison, n, color=False)
    yield "Threshold graph", partial(plot.threshold, comparison, n=n, color=False)
    yield "Map", partial(plot.embedding, comparison, n, color=False)
    if not comparison.sizes or "edges" not in comparison.signatures.options.statistics:
        return
    reach = np.median(comparison.signatures.largest_components)
    reached = [size for size in comparison.sizes if size <= reach]
    if n or reached:
        yield "Signatures", partial(plot.density, comparison, n or reached[len(reached) // 2], color=False)


def _fixed(about: Collection) -> Iterator[tuple[str, Callable[[], Axes]]]:
    """The figures that do not change with the reader's choice of subgraph size."""
    comparison = about.comparison
    if (table := about.explanation) is not None:
        yield "What explains the tree", partial(plot.explanation, table)
        numbers = [name for name in table.index[table["kind"] == columns.NUMBER] if name in about.properties]
        if numbers:
            best = about.properties[numbers[0]]
            yield (
                "Rank against neighbours' rank",
                partial(plot.neighbour_ranks, comparison, best, color=False),
            )
    if about.tree is not None:
        odd, nearest = str(about.nearest.index[-1]), about.nearest["nearest"].iloc[-1]
        if not comparison.sizes and len(comparison.by_part(odd, nearest)) > 1:
            yield "Distance by part", partial(plot.by_part, comparison, odd, nearest)
        elif len(comparison.sizes) > 1:
            others = dict.fromkeys([nearest, *about.tree.leaves[:: max(1, about.included // 3)]])
            others.pop(odd, None)
            yield "Distance against size", partial(plot.by_size, comparison, odd, list(others)[:4])
