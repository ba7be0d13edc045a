"""The ``patterns`` group: counts of labelled neighbourhoods, and the vocabulary that names them.

Method. Rust refines each node's label by those of its neighbours, as in the Weisfeiler-Lehman subtree kernel,
and counts how often each refined label, or *pattern*, occurs. The patterns that are commonest in the training
networks become columns.

Cost. Counting takes time in proportion to the links. The table is dense, so its columns are limited.

Source. Shervashidze, Schweitzer, van Leeuwen, Mehlhorn and Borgwardt (2011), Weisfeiler-Lehman graph kernels,
Journal of Machine Learning Research 12.
"""

from __future__ import annotations

import json
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ntangle._classification.attributes import AttributeSurvey, categories
from ntangle._core import measures
from ntangle._inference.algebra import stripes
from ntangle._network import Network

LEAST_NETWORKS = 5
"""A pattern must occur in this many training networks, or in a tenth of them if that is fewer."""
MOST_PATTERNS = 2048
"""Only the commonest are kept. On molecules, twice as many take twice the time and add no accuracy."""
MOST_CELLS = 100_000_000
"""Large collections keep fewer patterns, so that their table stays under a gigabyte."""
NO_LABEL, UNKNOWN = "*", "?"
"""How a pattern's name shows a node where no attribute labels the nodes, and one whose label is missing."""

_PLAIN = r"[\w.+]+"
_LABEL = re.compile(rf'{_PLAIN}|[*?]|"(?:[^"\\]|\\.)*"')
_TOKEN = re.compile(rf"{_LABEL.pattern}|.")


def node_labels(surveyed: Mapping[str, AttributeSurvey]) -> list[str]:
    """The node attributes that can label patterns: categories, and numbers that look like codes."""
    usable = {name: one for name, one in surveyed.items() if not one.objection and not one.is_constant}
    return [name for name, one in usable.items() if one.is_category or one.is_code]


def edge_objection(one: AttributeSurvey, by_name: bool) -> str | None:
    """Why an edge attribute cannot label patterns, if it cannot."""
    if one.objection or one.is_constant:
        return one.objection or "it has only one value"
    if one.is_code or (by_name and one.is_category):
        return None
    if one.is_category:
        return "it has too many values to label edges"
    return "it holds measurements, which edges contribute only as their weights"


@dataclass(frozen=True, eq=False)
class PatternCounts:
    """How often each pattern occurs in each network, as a sparse matrix."""

    keys: NDArray[np.uint64]
    """The hash of each pattern, in increasing order."""
    text: bytes
    spans: NDArray[np.intp]
    """Where each pattern's name starts and ends in ``text``. Most names are never needed as strings."""
    networks: int
    rows: NDArray[np.intp]
    columns: NDArray[np.intp]
    counts: NDArray[np.uint32]

    @classmethod
    def of(
        cls,
        networks: Sequence[Network],
        node_label: str | None,
        edge_labels: Sequence[str],
        threads: int | None,
    ) -> PatternCounts:
        node_labels = [] if node_label is None else [node_label]
        jobs = [
            (
                network.core,
                _labels(network.node_columns, node_labels, network.num_nodes),
                _labels(network.edge_columns, edge_labels, network.num_edges) if edge_labels else None,
            )
            for network in networks
        ]
        keys, text, name_ends, columns, counts, row_ends = measures.count_patterns(jobs, threads)
        borders = np.append(0, name_ends.astype(np.intp))
        rows = np.repeat(np.arange(len(networks)), np.diff(np.append(0, row_ends.astype(np.intp))))
        spans = np.column_stack([borders[:-1], borders[1:]])
        return cls(keys, text, spans, len(networks), rows, columns.astype(np.intp), counts)

    @classmethod
    def joined(cls, parts: Sequence[PatternCounts]) -> PatternCounts:
        """The counts of several batches as one, with their patterns united."""
        if len(parts) == 1:
            return parts[0]
        sizes = np.array([(len(part.text), part.networks, len(part.keys)) for part in parts])
        starts = list(zip(parts, sizes.cumsum(axis=0) - sizes, strict=True))
        every_key = np.concatenate([part.keys for part in parts])
        keys, first, place = np.unique(every_key, return_index=True, return_inverse=True)
        return cls(
            keys,
            b"".join(part.text for part in parts),
            np.concatenate([part.spans + start[0] for part, start in starts])[first],
            sum(part.networks for part in parts),
            np.concatenate([part.rows + start[1] for part, start in starts]),
            place[np.concatenate([part.columns + start[2] for part, start in starts])],
            np.concatenate([part.counts for part in parts]),
        )

    def support(self, rows: NDArray[np.intp]) -> NDArray[np.intp]:
        """For each pattern, how many of these networks hold it."""
        is_chosen = np.bincount(rows, minlength=self.networks) > 0
        return np.bincount(self.columns[is_chosen[self.rows]], minlength=len(self.keys))


def _labels(
    columns: Mapping[str, NDArray[Any]], attributes: Sequence[str], count: int
) -> tuple[NDArray[np.uint32], list[str]]:
    """A code for each node or edge, and the label of each code. Several attributes are joined by ``+``."""
    codes, texts = np.zeros(count, np.int64), [NO_LABEL]
    for place, attribute in enumerate(attributes):
        own, levels = categories(columns[attribute]) if attribute in columns else (np.full(count, -1), [])
        spelled = [UNKNOWN, *map(_quoted, levels or ())]
        if place == 0:
            codes, texts = own + 1, spelled
        else:
            pairs, codes = np.unique(codes * len(spelled) + own + 1, return_inverse=True)
            texts = [f"{texts[pair // len(spelled)]}+{spelled[pair % len(spelled)]}" for pair in pairs]
    return codes.astype(np.uint32), texts


def _quoted(label: str) -> str:
    """Puts a label in quotes if it could be mistaken for the punctuation of a pattern's name."""
    return label if re.fullmatch(_PLAIN, label) else json.dumps(label, ensure_ascii=False)


@dataclass(frozen=True, eq=False)
class PatternColumns:
    """The vocabulary of one node label: the patterns that have a column, commonest first."""

    attribute: str | None
    patterns: Sequence[str]
    keys: Sequence[int]
    prefix: str
    """It starts each column's name, and sets the patterns of this node label apart from those of others."""

    @property
    def names(self) -> list[str]:
        return [
            f"{self.attribute}={_unquoted(pattern)}:count"
            if self.attribute is not None and _LABEL.fullmatch(pattern) and pattern != UNKNOWN
            else self.prefix + pattern
            for pattern in self.patterns
        ]

    def fill(self, counts: PatternCounts, table: NDArray[np.float64]) -> None:
        """Writes the counts into a table of zeros that has a column for each pattern."""
        _, known, own = np.intersect1d(counts.keys, np.array(self.keys, np.uint64), True, True)
        column_of = np.full(len(counts.keys), -1)
        column_of[known] = own
        for entries in stripes(len(counts.rows), 1):
            columns = column_of[counts.columns[entries]]
            kept = columns >= 0
            table[counts.rows[entries][kept], columns[kept]] = counts.counts[entries][kept]


def choose(counts: Mapping[str | None, PatternCounts], rows: NDArray[np.intp]) -> list[PatternColumns]:
    """The vocabulary of each node label, from the training rows alone."""
    least, chosen = min(LEAST_NETWORKS, math.ceil(len(rows) / 10)), []
    for attribute, found in counts.items():
        most = min(MOST_PATTERNS, MOST_CELLS // found.networks) // len(counts)
        support = found.support(rows)
        common = np.flatnonzero(support >= least)
        # Among equally common patterns, the shorter are the more likely to occur again.
        common = common[np.lexsort((np.diff(found.spans[common])[:, 0], -support[common]))][:most]
        patterns = [found.text[start:end].decode() for start, end in found.spans[common].tolist()]
        prefix = f"{attribute}:" * (len(counts) > 1)
        chosen.append(PatternColumns(attribute, patterns, found.keys[common].tolist(), prefix))
    return chosen


class PatternNode(NamedTuple):
    """One node of a pattern's tree."""

    label: str
    parent: int | None
    edge_label: str
    """The label of the edge to its parent. It is empty if edges have no labels."""
    is_complete: bool
    """Whether the pattern shows all of its neighbours."""


def parse(pattern: str) -> list[PatternNode]:
    """The tree that a pattern's name spells, with every node after its parent."""
    nodes: list[PatternNode] = []
    parents: list[int] = []
    tokens, edge = iter(_TOKEN.findall(pattern)), ""
    for token in tokens:
        if token == "[":
            edge = "".join(map(_unquoted, iter(tokens.__next__, "]")))
        elif token in ("(", "-"):
            parents.append(len(nodes) - 1)
            nodes[-1] = nodes[-1]._replace(is_complete=token == "(")
        elif token == ")":
            parents.pop()
        elif token != ",":
            nodes.append(PatternNode(_unquoted(token), parents[-1] if parents else None, edge, False))
            edge = ""
    return nodes


def _unquoted(label: str) -> str:
    return str(json.loads(label)) if label.startswith('"') else label
