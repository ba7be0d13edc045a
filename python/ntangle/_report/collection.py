"""What the page of a comparison knows, worked out once for its sentences, figures and tables."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ntangle._comparison import Comparison, Tree, graphs
from ntangle._errors import InputError
from ntangle._explanation import columns, explain
from ntangle._explanation.metadata import gather_metadata
from ntangle._explanation.table import MAX_NETWORKS
from ntangle.plot._colours import Colouring
from ntangle.plot._inputs import in_days, times

MOST_CLUSTERS = 9
"""More clusters than this could not be named in a sentence or told apart by colour."""
MOST_COLUMNS = 20
"""The columns of metadata that can colour the figures. Each adds a colour for every network to the page."""
MOST_ALIASES = 3
"""The further columns of text in the table of networks, which would otherwise grow too wide to read."""
FEWEST_EXPLAINED_UNASKED = 6
"""Networks. Fewer have so few permutations that a test would say little."""
MOST_EXPLAINED_UNASKED = 3000
"""Networks. The cost of the tests grows as the square of their number, so above this the user must ask."""


class Collection:
    """A comparison with its metadata, its tree and the table of what explains it."""

    def __init__(
        self, comparison: Comparison, metadata: Any, groups: Any, table: pd.DataFrame | None
    ) -> None:
        if table is not None and not (isinstance(table, pd.DataFrame) and {"r2", "kind"} <= set(table)):
            raise InputError("explanation must be the table that ntangle.explain returns")
        self.comparison = comparison
        self.included = len(comparison.names) - len(comparison.left_out())
        asked = metadata is not None or not (groups is None or groups is False)
        self.known = gather_metadata(comparison, metadata, groups=groups)
        self.times = times(self.known)
        fewest, most = (3, MAX_NETWORKS) if asked else (FEWEST_EXPLAINED_UNASKED, MOST_EXPLAINED_UNASKED)
        self.too_many_to_explain = table is None and self.included > most
        if table is None and fewest <= self.included <= most:
            seed = comparison.signatures.options.seed if comparison.has_networks else 0
            table = explain(comparison, metadata, groups=groups, seed=seed)
        self.explanation = None if table is None or table.empty else table

    @cached_property
    def tree(self) -> Tree | None:
        return self.comparison.upgma() if self.included > 1 else None

    @cached_property
    def clusters(self) -> pd.Series[int] | None:
        """The cut of the tree, into a few clusters, with the longest branches."""
        if self.tree is None or (count := self.tree.clearest_cut(MOST_CLUSTERS)) is None:
            return None
        return self.tree.clusters(count)

    @cached_property
    def nearest(self) -> pd.DataFrame:
        """Each network's nearest other, which is always among its links in the spanning tree."""
        if self.tree is None:
            return pd.DataFrame({"nearest": pd.Series(dtype=object), "distance": pd.Series(dtype=float)})
        rows, condensed = self.comparison.condensed(None)
        pairs = graphs.spanning_pairs(condensed, len(rows))
        ends = np.array(self.comparison.names, object)[rows][np.array(graphs.ends(pairs, len(rows)))]
        links = pd.DataFrame(
            {"nearest": ends[::-1].ravel(), "distance": np.tile(condensed[pairs], 2)}, ends.ravel()
        )
        return links.sort_values("distance", kind="stable").groupby(level=0).head(1)

    @cached_property
    def properties(self) -> dict[Hashable, pd.Series[Any]]:
        """The columns that tell networks apart: the user's, best first, and then our own."""
        values, own = self.known.values, list(self.known.own.values())
        ranked = (
            [] if self.explanation is None else [name for name in self.explanation.index if name in values]
        )
        theirs = [
            name for name in dict.fromkeys([*ranked, *values]) if name not in own and self._is_telling(name)
        ]
        chosen = {name: values[name] for name in [*theirs[:MOST_COLUMNS], *own]}
        if self.explanation is not None:
            coded = self.explanation.index[self.explanation["kind"] == columns.CATEGORY]
            chosen |= {name: chosen[name].astype("category") for name in coded if name in chosen}
        return chosen

    @property
    def aliases(self) -> list[pd.Series[Any]]:
        """Columns of text that explain nothing but are worth a search, such as a fuller name."""
        rest = (column for name, column in self.known.values.items() if name not in self.properties)
        return [
            column for column in rest if columns.kind(column) == columns.CATEGORY and column.nunique() > 1
        ][:MOST_ALIASES]

    def _is_telling(self, name: Hashable) -> bool:
        """Whether a column can tell networks apart. A short one cannot be judged to be a list of ids."""
        column = self.known.values[name]
        if len(column) < 10 or name in self.known.declared:
            return column.nunique() > 1
        return columns.flaw(column, False) is None

    @cached_property
    def category(self) -> pd.Series[Any] | None:
        """The category to describe networks by: the best of those with few values, if there is one."""
        categories = [
            column for column in self.properties.values() if columns.kind(column) == columns.CATEGORY
        ]
        return min(categories, key=lambda column: column.nunique() > MOST_CLUSTERS, default=None)

    @cached_property
    def colourings(self) -> list[Colouring]:
        """The ways to colour the figures. The page opens with the first."""
        shown = list(self.properties.values())
        if self.clusters is not None:
            shown.insert(
                len(shown) - len(self.known.own), self.clusters.astype("category").rename("(cluster)")
            )
        shown.sort(key=lambda column: column is not self.category)
        return [Colouring.of(in_days(one) if one.name in self.times else one) for one in shown]
