"""Adjacency and incidence matrices, wherever they come from."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ntangle import _core
from ntangle._errors import InputError
from ntangle._formats.links import called_weights, sides_after
from ntangle._formats.options import ReadOptions
from ntangle._network import Draft
from ntangle._tables import Ambiguous, headings, numbered_apart
from ntangle._tables.cells import Row, is_counter
from ntangle._words import listed

_MARGINS = headings.TOTALS | headings.words(
    "abundance numofhostssampled frequencyofoccurrences frequencyofoccurences"
)
"""The labels of totals, and of the margins that the Web of Life's matrices have, as they spell them."""
_LEAST_SUMS = 3
"""A line with an unknown label is taken for totals if this many of its cells are sums of several terms."""
_ROUNDING = 1e-3
"""A total may differ from the sum of rounded cells by this share."""


@dataclass(frozen=True)
class Matrix:
    """A matrix of any origin, held as the places and the values of its cells that are links."""

    shape: tuple[int, int]
    cells: NDArray[np.uint32]
    values: NDArray[np.float64]
    row_labels: Row | None = None
    column_labels: Row | None = None
    notes: tuple[str, ...] = ()

    @classmethod
    def of_dense(
        cls, array: NDArray[Any], options: ReadOptions, rows: Row | None = None, columns: Row | None = None
    ) -> Matrix:
        _check_size(array.shape, options)
        linked = (array != 0) & (array == array) if array.dtype.kind in "fc" else array != 0
        return cls(
            (array.shape[0], array.shape[1]),
            np.argwhere(linked).astype(np.uint32),
            _real(array[linked]),
            rows,
            columns,
        )

    @classmethod
    def of_sparse(cls, sparse: Any, options: ReadOptions) -> Matrix:
        """From a SciPy sparse matrix. Stored zeros stay, for the audit to count."""
        if len(sparse.shape) != 2:
            raise InputError(f"a sparse array of shape {sparse.shape} is no matrix")
        _check_size(sparse.shape, options)
        if sparse.format in ("csr", "csc"):
            count, major = sparse.indptr[-1], int(sparse.format == "csc")
            cells = np.empty((count, 2), np.uint32)
            cells[:, major] = np.repeat(
                np.arange(sparse.shape[major], dtype=np.uint32), np.diff(sparse.indptr)
            )
            cells[:, 1 - major], values = sparse.indices[:count], _real(sparse.data[:count])
        else:
            coordinates = sparse.tocoo(copy=False)
            cells, values = np.column_stack(coordinates.coords).astype(np.uint32), _real(coordinates.data)
        return cls(
            sparse.shape, cells, np.where(np.isnan(values), 0, values) if np.isnan(values).any() else values
        )

    def is_mirrored(self, size: int) -> bool:
        """Whether the top left square of this size has links, and each of them both ways."""
        rows, columns = self.cells[(self.cells < size).all(axis=1)].astype(np.int64).T
        return bool((rows != columns).any()) and np.array_equal(
            np.sort(rows * size + columns), np.sort(columns * size + rows)
        )

    def is_hollow(self) -> bool:
        return not (self.cells[:, 0] == self.cells[:, 1]).any()


def _check_size(shape: tuple[int, ...], options: ReadOptions) -> None:
    options.limits.check("nodes", shape[0] if shape[0] == shape[1] else sum(shape))


def _real(values: NDArray[Any]) -> NDArray[np.float64]:
    return (np.abs(values) if values.dtype.kind == "c" else values).astype(np.float64, copy=False)


def matrix_draft(matrix: Matrix, options: ReadOptions, first_id: int = 0) -> Draft:
    """An adjacency or incidence matrix as a draft. Nodes without labels are numbered from ``first_id``."""
    options.limits.check("edges", len(matrix.cells))
    matrix = _weighed(_without_totals(matrix), options)
    (height, width), rows, columns = matrix.shape, matrix.row_labels, matrix.column_labels
    if rows is not None and columns is not None:
        order = None if options.bipartite else _same_nodes(matrix, rows, columns, options)
        if order is not None:
            ids, places = order
            cells = np.column_stack((matrix.cells[:, 0], places[matrix.cells[:, 1]]))
            return _draft(replace(matrix, cells=cells), ids, None, options)
    elif height == width and not options.bipartite:
        return _draft(matrix, rows or columns or (first_id, height), None, options)
    two_sides = replace(matrix, cells=matrix.cells + np.array([0, height], np.uint32))
    if rows is None and columns is None:
        return _draft(two_sides, (first_id, height + width), height, options)
    rows = rows or list(map(str, range(first_id, first_id + height)))
    columns = columns or list(map(str, range(first_id, first_id + width)))
    return _draft(two_sides, two_sided_ids(rows, columns), height, options)


def two_sided_ids(rows: Row, columns: Row) -> Row:
    """The ids of both sides. If any is on both, all gain ``left:`` or ``right:``."""
    if set(rows).isdisjoint(columns):
        return rows + columns
    return [f"left:{label}" for label in rows] + [f"right:{label}" for label in columns]


def _weighed(matrix: Matrix, options: ReadOptions) -> Matrix:
    """Applies a function in ``weight=`` to each link's cell, and refuses the options that name columns."""
    given = {"source": options.source, "target": options.target, "by": options.by}
    if not callable(options.weight) and options.weight != "weight":
        given["weight"] = options.weight
    for option, column in given.items():
        if column is not None and (option == "by" or not options.remembered):
            raise InputError(
                f"{option}={column!r} names a column of a list of links, but this is a matrix, whose cells "
                "are its weights"
            )
    if not callable(options.weight):
        return matrix
    values, linked = matrix.values.copy(), matrix.values != 0
    values[linked] = called_weights(options.weight, values[linked].tolist())
    return replace(matrix, values=values)


def _draft(matrix: Matrix, ids: Row | tuple[int, int], first_side: int | None, options: ReadOptions) -> Draft:
    notes = matrix.notes
    if isinstance(ids, list) and (repeated := [label for label, count in Counter(ids).items() if count > 1]):
        notes += (f"repeated labels were kept as separate nodes: {listed(repeated, 3, repr)}",)
        ids = numbered_apart(ids)
    binary = not options.needs_weights and bool((matrix.values == 1).all())
    listing = _core.Listing(ids, matrix.cells, None if binary else matrix.values, True)
    listing.matrix = True
    return Draft(listing, sides=sides_after(first_side, listing), notes=notes)


def _same_nodes(
    matrix: Matrix, rows: Row, columns: Row, options: ReadOptions
) -> tuple[Row, NDArray[np.uint32]] | None:
    """The ids, and the node of each column, if rows and columns are the same kind of thing."""
    square = len(rows) == len(columns)
    in_order = np.arange(len(columns), dtype=np.uint32)
    if rows == columns:
        return rows, in_order
    for spell in (str, _as_r_names):
        places = {spell(label): place for place, label in enumerate(rows)}
        spelled = list(map(spell, columns))
        if square and spelled == list(map(spell, rows)):
            return rows, in_order
        if square and set(spelled) == set(places) and len(places) == len(rows):
            return rows, np.array([places[label] for label in spelled], np.uint32)
    if is_counter(rows) or is_counter(columns):
        both = is_counter(rows) and is_counter(columns)
        if square and (both or matrix.is_mirrored(len(rows)) or matrix.is_hollow()):
            return columns if is_counter(rows) and not both else rows, in_order
        return None
    shared = set(rows) & set(columns)
    if shared and len(set(rows)) + len(set(columns)) < len(rows) + len(columns) and set(rows) == set(columns):
        raise InputError(
            "labels are repeated and in different orders, so rows cannot be matched with columns"
        )
    if not shared or len(shared) < min(len(rows), max(2, min(len(rows), len(columns)) / 2)):
        return None
    if options.bipartite is None:
        odd = sorted(set(rows) ^ set(columns))
        raise Ambiguous(
            f"rows and columns share {len(shared)} labels, but not {listed(odd, 3, repr)}: the matrix may "
            "be cut short or a label mistyped. bipartite=True reads them as two sides, and bipartite=False "
            "as one",
            [{"bipartite": False}, {"bipartite": True}],
        )
    ids = rows + [label for label in dict.fromkeys(columns) if label not in shared]
    places = {label: place for place, label in enumerate(ids)}
    return ids, np.array([places[label] for label in columns], np.uint32)


def _as_r_names(label: str) -> str:
    """R heads the column of ``Pan a`` with ``Pan.a``, and that of ``7`` with ``X7``."""
    return re.sub(r"[\W_]|^x(?=[0-9])|(?<=[0-9])\.0$", "", label.casefold())


def _without_totals(matrix: Matrix) -> Matrix:
    """Drops a first or last row or column that is labelled as totals, or that is the sum of the rest."""
    both = set(matrix.row_labels or ()) & set(matrix.column_labels or ())
    for axis, field in enumerate(("row_labels", "column_labels")):
        for end in (-1, 0):
            labels: Row | None = getattr(matrix, field)
            if labels is None or len(labels) < 2:
                continue
            place, label = end % len(labels), labels[end]
            on_line = matrix.cells[:, axis] == place
            called = headings.plain(label) in _MARGINS
            least = 0 if called or not label or headings.plain(label) == "all" else _LEAST_SUMS
            if (called and label not in both) or (
                (called or end == -1) and _sums_rest(matrix, axis, on_line, least)
            ):
                cells, shape = matrix.cells[~on_line], list(matrix.shape)
                cells[:, axis] -= np.uint32(place == 0)
                shape[axis] -= 1
                rest = labels[:place] + labels[place + 1 :]
                matrix = Matrix(
                    (shape[0], shape[1]),
                    cells,
                    matrix.values[~on_line],
                    rest if axis == 0 else matrix.row_labels,
                    rest if axis == 1 else matrix.column_labels,
                    (*matrix.notes, f"the {('row', 'column')[axis]} {label!r} was left out as totals"),
                )
    return matrix


def _sums_rest(matrix: Matrix, axis: int, on_line: NDArray[np.bool_], least: int) -> bool:
    """Whether a line holds the sums of the rest, ``least`` of several terms. Its corner may be empty."""
    across, size = matrix.cells[:, 1 - axis], matrix.shape[1 - axis]
    line = np.bincount(across[on_line], matrix.values[on_line], size)
    rest = np.bincount(across[~on_line], matrix.values[~on_line], size)
    agrees = np.isclose(line, rest, rtol=_ROUNDING)
    agrees[-1:] |= (line[-1:] == 0) & (size > 2)
    several = (np.bincount(across[~on_line], minlength=size) > 1) & (line != 0)
    return bool(agrees.all()) and several.sum() >= least and (least == 0 or matrix.shape[axis] > 3)
