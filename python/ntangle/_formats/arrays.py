"""NumPy and SciPy arrays, in memory or from a file: matrices, stacks of them, and lists of links."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ntangle import _core
from ntangle._core import formats
from ntangle._errors import InputError, NotANetwork
from ntangle._formats.links import are_integers, column_weights
from ntangle._formats.matrix import Matrix, matrix_draft
from ntangle._formats.options import ReadOptions
from ntangle._formats.table import InputTable, Links, table_drafts
from ntangle._network import Draft
from ntangle._tables import Declared, Sample, Schema, id_text
from ntangle._tables.cells import Row
from ntangle._tables.matrices import NARROW, could_be_links
from ntangle._tables.sample import SPREAD_ROWS, TOP_ROWS, position
from ntangle._tables.schema import SHOWN_ROWS


def sparse_draft(sparse: Any, options: ReadOptions, first_id: int = 0) -> Draft:
    return matrix_draft(Matrix.of_sparse(sparse, options), options, first_id)


def array_draft(array: NDArray[Any], options: ReadOptions, threads: int | None) -> Draft:
    """The one network in an array. A square of numbers that is too wide for a list goes straight to Rust."""
    if options.by is not None:
        raise InputError("by= splits a file or a DataFrame, not an array")
    is_square = type(array) is np.ndarray and array.ndim == 2 and array.shape[0] == array.shape[1] > NARROW
    if not is_square or array.dtype.kind not in "biuf" or options.describes_a_table:
        return array_drafts(array, options, threads)[0]
    options.limits.check("nodes", len(array))
    listing = formats.from_square(np.require(array, np.float64, ["C", "A"]), options.needs_weights, threads)
    options.limits.check("edges", listing.num_links)
    return Draft(listing)


def array_drafts(array: NDArray[Any], options: ReadOptions, threads: int | None) -> list[Draft]:
    """The networks in an array. Its shape declares two columns to be links, and any other square a matrix."""
    if options.header:
        raise InputError("header=True is for a text file or a sheet; an array has none")
    if isinstance(array, np.ma.MaskedArray):
        # A masked cell of a matrix is no link, but a masked id must not become node 0.
        square = array.ndim == 2 and array.shape[0] == array.shape[1] > 2
        plain = square or array.dtype.names or not np.ma.is_masked(array)
        array = array.filled(0) if plain else np.ma.filled(array.astype(object), np.nan)
    array = np.asarray(array)
    if array.dtype.names:
        array = np.column_stack([array[name].astype(object) for name in array.dtype.names])
    if array.size == 0:
        return [Draft(_core.Listing(0, [], None, False))]
    if array.ndim != 2 or array.shape[0] > 1 == array.shape[1]:
        raise NotANetwork(f"an array of shape {array.shape} is neither a matrix nor an (m, 2) array of links")
    height, width = array.shape
    numbers = None if options.names_ends or options.by is not None else _as_numbers(array)
    if numbers is not None:
        if (
            height == 2
            and width > 3
            and not options.bipartite
            and could_be_links(np.real(numbers[:, :TOP_ROWS]).T)
        ):
            raise InputError(f"an array of shape {array.shape} may hold links as columns; pass its transpose")
        square = height == width != 2 and (position(options.weight) is None or width > NARROW)
        if square or array.dtype.kind in "bc":
            return [matrix_draft(Matrix.of_dense(numbers, options), options)]
    return table_drafts(lambda _: ArrayTable(array, numbers), options, threads)


class ArrayTable(InputTable):
    def __init__(self, array: NDArray[Any], numbers: NDArray[Any] | None) -> None:
        self._array = array
        height, width = array.shape
        # Tuples such as NetworkX takes have their ends first. Lists of numbers may be the rows of a matrix.
        tuples = array.dtype.kind == "O" and (
            numbers is None or (width <= NARROW and could_be_links(numbers))
        )
        top = [column_text(column) for column in array[: TOP_ROWS if width > 2 else SHOWN_ROWS].T]
        self.sample = Sample(
            None,
            [list(row) for row in zip(*top, strict=True)],
            width,
            height,
            Declared("links" if width == 2 or tuples else None),
            (lambda place: column_text(array[:: height // SPREAD_ROWS + 1, place])) if width > 2 else None,
        )

    def links(
        self, schema: Schema, others: Sequence[int], options: ReadOptions, threads: int | None
    ) -> Links:
        return column_links(lambda place: self._array[:, place], schema, others, threads)

    def payloads(self, schema: Schema, options: ReadOptions, threads: int | None) -> Iterable[Any]:
        return self._array

    def matrix(self, schema: Schema, options: ReadOptions, threads: int | None) -> Matrix:
        values = self._array[:, schema.values.start :]
        labels = None if schema.labels is None else list(map(id_text, self._array[:, schema.labels].tolist()))
        return Matrix.of_dense(values.astype(np.float64), options, labels)


def column_text(values: NDArray[Any], spell: Callable[[object], str] = id_text) -> Row:
    """A column's cells as a file would spell them."""
    return list(map(str if values.dtype.kind in "iu" else spell, values.tolist()))


def _as_numbers(array: NDArray[Any]) -> NDArray[Any] | None:
    if array.dtype.kind == "O" and array.shape[1] > 2 and not any(isinstance(cell, str) for cell in array[0]):
        try:
            return array.astype(np.float64)
        except (TypeError, ValueError):
            return None
    return array if array.dtype.kind in "biufc" else None


def column_links(
    column: Callable[[int], Any],
    schema: Schema,
    others: Sequence[int],
    threads: int | None,
    spell: Callable[[object], str] = id_text,
) -> Links:
    """The rows of a table in memory, whose columns are arrays or Series. ``spell`` makes an id of a value."""
    listing = _ends_listing(*map(column, schema.ends), threads=threads, spell=spell)
    if schema.weight is not None:
        listing.set_weights(column_weights(np.asarray(column(schema.weight))))
    return Links(listing, {place: column(place) for place in others}, "row {}".format)


def _ends_listing(*ends: Any, threads: int | None, spell: Callable[[object], str]) -> _core.Listing:
    if all(isinstance(ids.dtype, np.dtype) and are_integers(np.asarray(ids)) for ids in ends):
        sources, targets = (np.require(ids, np.int64, ["A", "E"]) for ids in ends)
        return formats.from_id_pairs(sources, targets, threads)
    import pandas as pd

    links, places = np.empty((len(ends[0]), 2), np.uint32), dict[str, int]()
    for side, (name, ids) in enumerate(zip(("source", "target"), ends, strict=True)):
        try:
            codes, distinct = pd.factorize(ids)
        except TypeError as error:
            raise InputError(f"the {name}s cannot be ids ({error})") from None
        names = list(map(spell, distinct.tolist()))
        if (codes < 0).any() or (spell is not id_text and "" in names):
            row = np.argmax(np.array([not name for name in names] + [True])[codes])
            raise InputError(
                f"row {row}: the {name} is missing. If a table reader took an id such as NA for missing, "
                "pass the file itself"
            )
        links[:, side] = np.array([places.setdefault(name, len(places)) for name in names], np.uint32)[codes]
    return _core.Listing(list(places), links, None, True)


def layers(array: Any, usual_axis: int) -> list[Any]:
    """The matrices of a stack, along its first or last axis, or else the array itself.

    The axis is the one that leaves squares. For a cube it is the one that leaves symmetric matrices, or else
    ``usual_axis``.
    """
    if array.ndim != 3 or array.size == 0:
        return [array]

    def fit(axis: int) -> tuple[bool, bool, bool]:
        ends = [np.moveaxis(array, axis, 0)[place] for place in (0, -1)]
        square = ends[0].shape[0] == ends[0].shape[1]
        numeric = square and array.dtype.kind in "biuf"
        symmetric = numeric and all(np.allclose(one, one.T, equal_nan=True) for one in ends)
        return square, symmetric, axis == usual_axis

    return list(np.moveaxis(array, max((0, 2), key=fit), 0))
