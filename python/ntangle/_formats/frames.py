"""A DataFrame of links, or of a matrix, read by the same rules as a file."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ntangle._errors import InputError
from ntangle._formats.arrays import column_links, column_text
from ntangle._formats.matrix import Matrix
from ntangle._formats.options import ReadOptions
from ntangle._formats.table import InputTable, Links, table_drafts
from ntangle._network import Draft, as_attribute
from ntangle._tables import Declared, Sample, Schema, headings, id_text
from ntangle._tables.cells import Row
from ntangle._tables.matrices import NARROW
from ntangle._tables.sample import SPREAD_ROWS, TOP_ROWS
from ntangle._tables.schema import SHOWN_ROWS

if TYPE_CHECKING:
    import pandas as pd


def frame_drafts(frame: pd.DataFrame, options: ReadOptions, threads: int | None) -> list[Draft]:
    """One network, or one for each value of ``by=``."""
    if options.header is not None:
        raise InputError("header= is for a text file or a sheet; a DataFrame's header is its column names")
    return table_drafts(lambda chosen: _open(frame, chosen), options, threads)


def _open(frame: pd.DataFrame, options: ReadOptions) -> FrameTable:
    """A DataFrame as a table. Its index becomes columns if it holds ends, labels or what an option names."""
    import pandas as pd

    index, (height, width) = frame.index, frame.shape
    named = {options.source, options.target, options.by} - {None, *frame.columns}
    if (index.nlevels > 1 and not options.bipartite and height != width) or named & set(index.names):
        return FrameTable(frame.reset_index())
    header = list(map(cell_text, frame.columns))
    if options.names_ends or options.by is not None or headings.standard_ends(header) or not width:
        return FrameTable(frame)
    numeric = all(dtype.kind in "biuf" for dtype in frame.dtypes)
    counted = index.equals(pd.RangeIndex(height))
    if counted and header == list(map(str, range(width))):
        # A few rows of links make a square too, but the columns of a matrix have one type.
        small, kinds = width <= NARROW and options.bipartite is None, [dtype.kind for dtype in frame.dtypes]
        if small and kinds[:3] == ["i", "i", "f"] and frame.to_numpy().diagonal().any():
            return FrameTable(frame, Declared("links"))
        if numeric and height == width > 2 and not (small and options.weight is not None):
            return FrameTable(frame, Declared("square" if small else "matrix"))
        return FrameTable(frame)
    same = height == width and set(header) == set(map(cell_text, index))
    crossed = numeric and index.name is not None and frame.columns.name is not None
    if same or crossed or (numeric and index.dtype.kind == "O" and not counted):
        declared = same or crossed or not headings.known_ends(header) or width > NARROW
        return FrameTable(frame, Declared("matrix"), with_index=True) if declared else FrameTable(frame)
    return FrameTable(frame, row_labels=None if counted else index)


class FrameTable(InputTable):
    def __init__(
        self,
        frame: pd.DataFrame,
        declared: Declared = Declared(),  # noqa: B008
        *,
        with_index: bool = False,
        row_labels: pd.Index[Any] | None = None,
    ) -> None:
        """``with_index`` makes the index a first column with no heading, as ``to_csv`` would."""
        self._frame, self._with_index = frame, with_index
        self._row_labels = frame.index if with_index else row_labels
        height, width = frame.shape
        names = list(map(cell_text, frame.columns))
        self._header = None if names == list(map(str, range(width))) and not with_index else names
        # Only a table that could be a matrix needs more of its top than is shown.
        settled = width <= 2 or declared.kind in ("links", "matrix") or headings.standard_ends(names)
        rows = _text_rows(frame.head(SHOWN_ROWS if settled else TOP_ROWS))
        if with_index:
            names = ["", *names]
            rows = [[cell_text(at), *row] for at, row in zip(frame.index, rows, strict=False)]
        self.sample = Sample(
            self._header and names,
            rows,
            len(names),
            height,
            declared,
            None if with_index else lambda place: _text(frame.iloc[:: height // SPREAD_ROWS + 1, place]),
        )

    def links(
        self, schema: Schema, others: Sequence[int], options: ReadOptions, threads: int | None
    ) -> Links:
        return column_links(lambda place: self._frame.iloc[:, place], schema, others, threads, cell_text)

    def payloads(self, schema: Schema, options: ReadOptions, threads: int | None) -> Iterable[Any]:
        return self._frame.to_dict("records") if self._header else self._frame.to_numpy(object)

    def attribute(self, column: Any) -> NDArray[Any]:
        return series_attribute(column)

    def matrix(self, schema: Schema, options: ReadOptions, threads: int | None) -> Matrix:
        first, labels = schema.values.start - self._with_index, self._row_labels
        if schema.labels is not None and not self._with_index:
            labels = self._frame.iloc[:, schema.labels]  # type: ignore[assignment]
        try:
            values = self._frame.iloc[:, first:].to_numpy(dtype=np.float64, na_value=np.nan)
        except (TypeError, ValueError) as error:
            raise InputError(f"a cell of the matrix is not a number ({error})") from None
        rows = None if labels is None else list(map(cell_text, labels))
        return Matrix.of_dense(values, options, rows, self._header and self._header[first:])


def cell_text(value: object) -> str:
    """An id as it would be if the table were saved and read: trimmed, with its accents composed."""
    text = id_text(value).strip()
    return text if text.isascii() else unicodedata.normalize("NFC", text).replace("\u00a0", " ")


def _text(column: pd.Series[Any]) -> Row:
    """The cells as a file would spell them."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iu":
        return column_text(column.to_numpy())
    return column_text(np.where(column.isna(), "", column.to_numpy(dtype=object)), cell_text)


def _text_rows(frame: pd.DataFrame) -> list[Row]:
    values = np.where(frame.isna(), "", frame.to_numpy(dtype=object))
    return [column_text(row, cell_text) for row in values]


def series_attribute(values: pd.Series[Any]) -> NDArray[Any]:
    """A column in the form in which attributes are held."""
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "biuf":
        return values.to_numpy(copy=True)
    objects = np.where(values.isna(), np.array(None), values.to_numpy(dtype=object))
    return objects if values.dtype.name == "category" else as_attribute(objects.tolist())
