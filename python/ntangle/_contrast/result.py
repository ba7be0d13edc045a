"""The result of a contrast. Each of its tables is computed when it is first read."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ntangle import _core
from ntangle._blas import one_blas_thread
from ntangle._classification import features
from ntangle._classification.recipe import STRUCTURE
from ntangle._comparison import Comparison, compare
from ntangle._contrast import atlas, distances, responses, shared
from ntangle._contrast.question import Question
from ntangle._errors import InputError
from ntangle._inference.algebra import Floats
from ntangle._inference.controls import Controls
from ntangle._inference.design import LEAST_LEFT, Design, Shuffles
from ntangle._inference.groups import Groups
from ntangle._inference.space import DistanceSpace
from ntangle._input.paths import natural_key
from ntangle._interactive import hiding, notebook_html
from ntangle._metrics import metric_named
from ntangle._network import Alignment, Networks, align
from ntangle._signature import traits
from ntangle._words import counted, listed

THRESHOLD_CHANCE = 0.001
"""By default an edge joins a subnetwork if a normal edge with no effect would differ so much with this
chance. Chance then links too few nodes to form a giant component, in networks of up to about 1,000 nodes."""
LEAST_OVERLAP = 0.05
"""Tables of nodes and edges are refused if another network has a given node with a smaller chance than this,
since there is then almost nothing to compare."""
HELD_COLUMNS = ("direction", "effect", "statistic", "pvalue", "pvalue_fwer", "qvalue")
"""The columns of the table of features that are given again with size and density held fixed."""


@dataclass(frozen=True)
class ContrastOptions:
    """The options of :func:`ntangle.contrast` that are used after it returns."""

    shuffles: Shuffles
    metric: str | None
    weighted: bool | None
    directed: bool
    shared_nodes: bool | None
    threshold: float | None
    include: Any
    atlas: pd.DataFrame | None
    node_names: Hashable | None
    node_order: Hashable | None


@hiding("choices", "design", "question")
class Contrast:
    """Whether groups of networks differ, and in what. Make one with :func:`ntangle.contrast`.

    Each table is computed when it is first read. In every table, ``pvalue`` is uncorrected, ``pvalue_fwer``
    is corrected for all the rows by the largest statistic of each permutation, and ``qvalue`` is the expected
    share of false findings among the rows that are at least as strong.

    In the tables of features, nodes and edges, ``statistic`` is t for two groups or a number, and F for more
    groups. ``difference`` is the second group's mean less the first's, or the highest less the lowest, with
    the covariates held fixed, and ``effect`` is that in residual standard deviations. For a number, they are
    ``slope`` and the partial correlation.

    See Also
    --------
    ntangle.contrast : Makes one.
    ntangle.report : Writes it as one page, with its findings and figures.
    """

    def __init__(self, source: Networks | Comparison, question: Question, choices: ContrastOptions) -> None:
        self._whole, self._question, self._choices = source, question, choices
        self._source = source.subset(question.names) if question.left_out else source

    @property
    def audit(self) -> pd.DataFrame:
        """What was read, cleaned and skipped."""
        return self._whole.audit

    @property
    def labels(self) -> pd.Series[Any]:
        """The group, or the number, of each network that takes part."""
        return self._question.labels.copy()

    @property
    def levels(self) -> list[Hashable]:
        """The groups that are compared, in order. It is empty if the labels are a number."""
        return self._question.levels

    @property
    def covariates(self) -> pd.DataFrame:
        """What is held fixed."""
        return self._question.covariates.copy()

    @property
    def groups(self) -> Groups | None:
        """Which networks are taken as related, if any are."""
        return self._question.groups

    @property
    def left_out(self) -> Mapping[str, str]:
        """The networks that take no part, each with the reason."""
        return dict(self._question.left_out)

    @property
    def choices(self) -> ContrastOptions:
        """The options that were given.

        :meta private:
        """
        return self._choices

    @property
    def question(self) -> Question:
        """The labels, covariates and groups, as they were matched to the networks.

        :meta private:
        """
        return self._question

    @cached_property
    def design(self) -> Design:
        """How the labels are tested: its ``scope`` is where they are permuted, over so many ``units``.

        :meta private:
        """
        with one_blas_thread():
            return self._question.designs()[0]

    @property
    def rests_on_lines(self) -> bool:
        """Whether the covariates come so near to fixing the labels that only lines could be held fixed."""
        return self._question.rests_on_lines

    @property
    def units(self) -> pd.Series[int]:
        """For each group, the number of independent networks, or sets of related networks, that it has."""
        return self._question.units()

    @property
    def has_networks(self) -> bool:
        """False if the contrast was made from a comparison, which has distances but no links."""
        return isinstance(self._source, Networks)

    @cached_property
    def shared_nodes(self) -> bool:
        """Whether an id is taken to mean the same node in every network."""
        given = self._choices.shared_nodes
        return self.has_networks and (shared.are_nodes_shared(self._alignment) if given is None else given)

    @property
    def weighted(self) -> bool:
        """Whether the nodes and edges are compared by their weights, and not by their links alone."""
        return self._alignment.weighted

    @cached_property
    def node_attributes(self) -> pd.DataFrame:
        """A row for each node of any network, from the atlas and from the first network that has the node."""
        own = self._shared("nodes").node_attributes
        return own if self._choices.atlas is None else atlas.with_atlas(own, self._choices.atlas)

    @cached_property
    def node_names(self) -> pd.Series[str] | None:
        """The name of each node by id, if an attribute gives one."""
        return atlas.names_of(self.node_attributes, self._choices.node_names)

    @cached_property
    def node_order(self) -> pd.Series[Any] | None:
        """The attribute by which figures order the nodes, if there is one."""
        return atlas.blocks_of(self.node_attributes, self._choices.node_order)

    @cached_property
    def comparison(self) -> Comparison:
        """The distances behind :attr:`pvalue` and :attr:`pairs`."""
        if isinstance(self._source, Comparison):
            return self._source
        choices, (_, seed, threads) = self._choices, self._choices.shuffles
        metric = choices.metric or (
            "profile" if not self.shared_nodes else "euclidean" if self.weighted else "jaccard"
        )
        options: dict[str, Any] = {"metric": metric, "weighted": self._weighted_distance(metric)}
        return compare(self._source, directed=choices.directed or None, seed=seed, threads=threads, **options)

    @property
    def metric(self) -> str:
        """The name of the distance behind :attr:`pvalue` and :attr:`pairs`."""
        return self.comparison.metric

    @property
    def pvalue(self) -> float:
        """The p-value for any difference between the groups, in their middles or their spreads."""
        return self._overall.pvalue

    @property
    def pvalue_location(self) -> float:
        """The p-value for a difference in the groups' middles alone, or for a trend with a number."""
        return self._overall.pvalue_location

    @property
    def pvalue_spread(self) -> float:
        """The p-value for a difference in how much the groups vary.

        It is NaN for a number, and unless two groups have four networks or more.
        """
        return self._overall.pvalue_spread

    @property
    def r2(self) -> float:
        """The adjusted share of the squared distances that the labels add to the covariates."""
        return self._overall.r2

    @property
    def spreads(self) -> pd.Series[float]:
        """For each group, the mean distance of its networks from their middle."""
        return pd.Series(self._overall.spreads, pd.Index(self.levels, dtype=object), float, "spread")

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """A row for each two groups, ``a`` and ``b``. It is empty if the labels are a number.

        ``effect`` is the distance between their middles, in units of the typical distance of a network from
        the middle of its own group. ``effect_low`` and ``effect_high`` give its 95% interval.
        ``spread_ratio`` is the spread of ``b`` over that of ``a``. A pair that the covariates or the groups
        leave untestable has NaN.
        """
        square = self._square
        with one_blas_thread():
            return distances.pairs(self._question, square, self._choices.shuffles)

    @cached_property
    def feature_values(self) -> pd.DataFrame:
        """The table of :func:`ntangle.features` that :attr:`features` tests."""
        _, seed, threads = self._choices.shuffles
        networks = self._networks("features")
        include, directed = self._choices.include, self._choices.directed
        if include is None:
            include = [*STRUCTURE, *["weighted"] * self.weighted, *["directed"] * directed]
        include = [include] if isinstance(include, str) else list(include)
        directed &= not {"directed", "default"}.isdisjoint(include)
        table = features(networks, include=include, directed=directed, seed=seed, threads=threads)
        return table.where(np.isfinite(table))

    @cached_property
    def features(self) -> pd.DataFrame:
        """A row for each named feature, the strongest difference first.

        The columns that begin with ``partial_`` also hold size and density fixed. They are NaN for a feature
        that size and density determine, and for all features if size and density determine the labels.
        """
        values = self.feature_values
        matrix, question, shuffles = values.to_numpy(float), self._question, self._choices.shuffles
        audit = self._networks("features").audit.loc[question.names]
        sizes = Controls.size_and_density(*(audit[name].to_numpy(float) for name in ("nodes", "edges")))
        with one_blas_thread():
            table = self._fit(matrix).table
            held = pd.DataFrame(np.nan, table.index, list(HELD_COLUMNS))
            if designs := question.designs(sizes):
                tested = responses.shares_left(designs[0], matrix) > LEAST_LEFT
                if tested.any():
                    held = responses.fit(question, designs[0], matrix[:, tested], shuffles).table
                    held = held.set_axis(table.index[tested])[list(HELD_COLUMNS)]
        table = table.join(held.add_prefix("partial_")).assign(networks=values.count().to_numpy())
        return _strongest_first(table.set_axis(pd.Index(values.columns, name="feature")))

    @cached_property
    def nodes(self) -> pd.DataFrame:
        """A row for each node, with the test of its strength, or of its degree without weights.

        With ``directed=True`` there are two rows, which the column ``measure`` tells apart.
        """
        aligned = self._shared("nodes")
        with one_blas_thread():
            table = self._fit(shared.strengths(aligned)).table
        measure = "strength" if aligned.weighted else "degree"
        measures = [f"out-{measure}", f"in-{measure}"] if aligned.directed else [measure]
        table.insert(0, "measure", np.repeat(measures, len(aligned.ids)))
        if self.node_names is not None:
            table.insert(0, "name", np.tile(self.node_names.to_numpy(), len(measures)))
        return _strongest_first(table.set_axis(pd.Index(aligned.ids * len(measures), name="node")))

    @property
    def edges(self) -> pd.DataFrame:
        """A row for each pair of nodes that any network links, with the test of its weight or its presence.

        ``subnetwork`` is the row of :attr:`subnetworks` that holds the edge, if its statistic passes
        :attr:`threshold`.
        """
        return self._edge_tests[0]

    @property
    def subnetworks(self) -> pd.DataFrame:
        """A row for each connected set of edges that pass :attr:`threshold`, the largest first.

        Its ``pvalue`` is the chance that some set has as many edges, so it is already corrected for all the
        sets, and equals ``pvalue_fwer``. It speaks for the set as a whole, and for none of its edges alone.
        """
        return self._edge_tests[1]

    @property
    def threshold(self) -> float:
        """The absolute t, or the F, that an edge must pass to join a subnetwork."""
        return self._edge_tests[2]

    def notes(self) -> list[str]:
        """What the tests assumed of the input, and what it holds that they did not use.

        Returns
        -------
        list of str
            Sentences on weights and direction that were not used, and on cells that may be missing values.
        """
        comparison = self.comparison
        if not comparison.has_networks:
            return []
        # Whether the nodes are shared is judged here from all the links, so the comparison's hint is left
        # out.
        unused = traits.unused(comparison.signatures.table, comparison.definition)
        if "weights" in unused and self.has_networks:
            first = next(iter(self._networks("weights").values()))
            if first.weight_candidates and not first.weighted:
                column = first.weight_candidates[0]
                unused["weights"] += (
                    f" For the first such column, that is weight={column!r} (--weight {column})."
                )
        sentences = [sentence for what, sentence in unused.items() if what != "shared nodes"]
        if self.has_networks and (empty := shared.empty_cells(self._alignment)).any():
            sentences.append(
                f"Nearly every pair has a weight, but {counted(int(empty.sum()), 'cell')} in "
                f"{counted(int((empty > 0).sum()), 'network')} had none, or a zero. The tests count those "
                "as 0."
            )
        return sentences

    def __repr__(self) -> str:
        labels = self._question.labels
        what = f"by {labels.name!r}" + f" ({listed(self.levels, 4)})" * bool(self.levels)
        result = f", {self.metric} distance, p = {self.pvalue:.3g}" if "_overall" in vars(self) else ""
        return f"<Contrast: {counted(len(labels), 'network')} {what}{result}>"

    def _repr_html_(self) -> str:
        _ = self.pvalue
        return notebook_html(self, self.notes(), self.pairs if self.levels else None)

    def _weighted_distance(self, metric: str) -> bool | None:
        """The value of ``weighted=`` with which the metric follows the tables in using weights or not."""
        if self._choices.weighted is not None or metric_named(metric).weights == "none":
            return self._choices.weighted
        return self.weighted or (False if metric_named(metric).weights == "always" else None)

    @cached_property
    def _square(self) -> Floats:
        rows = np.array([self.comparison.row(name) for name in self._question.names], np.int64)
        return self.comparison.pairs().square(rows)

    @cached_property
    def _overall(self) -> distances.OverallTest:
        square = self._square
        with one_blas_thread():
            return distances.difference(self._question, DistanceSpace(square), self._choices.shuffles)

    @cached_property
    def _alignment(self) -> Alignment:
        choices = self._choices
        return align(
            self._networks("nodes"),
            weighted=choices.weighted,
            directed=choices.directed,
            id_key=natural_key,
            threads=choices.shuffles.threads,
        )

    @cached_property
    def _edge_tests(self) -> tuple[pd.DataFrame, pd.DataFrame, float]:
        aligned, shuffles = self._shared("edges"), self._choices.shuffles
        weights, pairs = aligned.weights, aligned.pairs
        with one_blas_thread():
            design = responses.simplest_design(self._question, weights)
            threshold = self._choices.threshold or responses.critical_statistic(design, THRESHOLD_CHANCE)
            fitted = responses.fit(self._question, design, weights, shuffles, threshold=threshold)
        edges, ids = fitted.table, np.array(aligned.ids, object)
        spellings = {"": ids} | ({} if self.node_names is None else {"_name": self.node_names.to_numpy()})
        for place, (suffix, end) in enumerate(product(spellings, (0, 1))):
            edges.insert(place, ("source", "target")[end] + suffix, spellings[suffix][pairs[:, end]])
        passing = np.flatnonzero(fitted.passing)
        sets = _core.contrast.subnetwork_of_each_edge(pairs[passing])
        _, found, sizes = np.unique(sets, return_inverse=True, return_counts=True)
        order = np.argsort(-sizes, kind="stable")
        numbers = np.argsort(order)[found]
        edges["subnetwork"] = pd.Series(numbers, passing, "Int64")
        pvalues = np.max([null.subnetwork_pvalues(pairs, sizes[order]) for null in fitted.nulls], axis=0)
        subnetworks = _subnetworks(sizes[order], pvalues, numbers, pairs[passing], ids)
        return _strongest_first(edges).reset_index(drop=True), subnetworks, threshold

    def _fit(self, values: Floats) -> responses.ResponseTests:
        design = responses.simplest_design(self._question, values)
        return responses.fit(self._question, design, values, self._choices.shuffles)

    def _networks(self, table: str) -> Networks:
        if not isinstance(self._source, Networks):
            raise InputError(
                f"a comparison holds only distances, so it has no {table}; pass the networks to "
                "ntangle.contrast"
            )
        return self._source

    def _shared(self, table: str) -> Alignment:
        """The aligned networks, or an error that says why there is no such table."""
        self._networks(table)
        if self._choices.shared_nodes is False:
            raise InputError(f"shared_nodes=False, so there is no table of {table}")
        aligned = self._alignment
        if (overlap := shared.overlap(aligned)) < LEAST_OVERLAP:
            raise InputError(
                f"a table of {table} needs networks on shared nodes, and these share almost no ids: another "
                f"network has a given node in {overlap:.1%} of cases; see contrast.features instead"
            )
        if not len(aligned.pairs):
            raise InputError("none of the networks has a link")
        return aligned


def _subnetworks(
    sizes: NDArray[np.intp],
    pvalues: Floats,
    numbers: NDArray[np.intp],
    pairs: NDArray[np.uint32],
    ids: NDArray[Any],
) -> pd.DataFrame:
    """The table of subnetworks. ``numbers`` gives the subnetwork of each of ``pairs``."""
    members = np.unique(np.column_stack([numbers.repeat(2), pairs.ravel()]), axis=0)
    nodes = np.split(ids[members[:, 1]], np.flatnonzero(np.diff(members[:, 0])) + 1)[: len(sizes)]
    columns = {
        "edges": sizes,
        "nodes": np.array(list(map(len, nodes)), np.int64),
        "pvalue": pvalues,
        "pvalue_fwer": pvalues,
        "qvalue": pvalues,
        "members": pd.Series(list(map(tuple, nodes)), dtype=object),
    }
    return pd.DataFrame(columns).rename_axis("subnetwork")


def _strongest_first(table: pd.DataFrame) -> pd.DataFrame:
    return table.iloc[np.lexsort([-table["statistic"].abs(), table["pvalue_fwer"]])]
