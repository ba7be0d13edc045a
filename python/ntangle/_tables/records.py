"""Tables with a row for each network or node: metadata, labels and attributes."""

from __future__ import annotations

import re
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from ntangle._checks import warn
from ntangle._core import formats
from ntangle._errors import InputError
from ntangle._tables import cells
from ntangle._tables.cells import Row, id_text, numbered_apart
from ntangle._tables.dialect import doubtful_point, find_decimal
from ntangle._tables.outline import outline
from ntangle._tables.schema import Choices

if TYPE_CHECKING:
    import pandas as pd

_GUARDED = re.compile(r"'+[=+\-@\t\r]")
"""Our CSV files put one apostrophe before text that a spreadsheet would run."""
_CODE = re.compile(r"(?m)^(0[0-9]+|[0-9]{16,})$")
"""These digits would change if they were read as a number."""
_MARK_CELLS = 1000
"""The decimal mark is judged on this many cells of a column."""


def read(text: bytes) -> pd.DataFrame:
    """The table in delimited text, with a type for each column."""
    import pandas as pd

    table = outline(text, Choices(), headed=True)
    # A name may start with #, so only "# words" is a comment here.
    dialect = table.dialect._replace(hash_values=True)
    rows, starts = formats.split_rows(table.data, dialect, table.body_start, len(table.data), len(table.data))
    rows = [row[table.margin :] for row in rows] if table.margin else rows
    header = table.sample.header or [""] * table.sample.width
    if rows and max(map(len, rows)) > len(header):
        for row, start in zip(rows, starts, strict=False):
            if cells.extent(row) > len(header):
                line = formats.line_number(table.data, start)
                raise InputError(
                    f"line {line} has {cells.extent(row)} fields, but the table has {len(header)} columns"
                )
    names = numbered_apart([_unguarded(name) or f"column_{place}" for place, name in enumerate(header)])
    columns = {name: list(map(_unguarded, cells.column(rows, place))) for place, name in enumerate(names)}
    kept = [name for name, given in zip(names, header, strict=True) if given or any(columns[name])]
    decimal = _decimal({name: columns[name] for name in kept[1:]}, dialect.separator)
    return pd.DataFrame(
        {name: typed(columns[name], dialect.separator, decimal, first=name == kept[0]) for name in kept}
    )


def _decimal(columns: dict[str, Row], separator: str) -> str | None:
    """The table's decimal mark, if a column such as ``1.234``, ``987`` needs the others to tell it."""
    for name, column in columns.items():
        if (cell := doubtful_point(column)) and cells.is_numeric(column):
            numbers = (other[:_MARK_CELLS] for other in columns.values() if cells.is_numeric(other))
            if (decimal := find_decimal(chain.from_iterable(numbers), "")) is not None:
                return decimal
            doubt = f"in the column {name!r}, {cell} could have a decimal point or a thousands separator"
            if separator == ";":
                raise InputError(f"{doubt}; save the table without separators, or with decimal commas")
            warn(f"{doubt}; it was read as a decimal point")
    return None


def without_header(table: pd.DataFrame) -> pd.DataFrame:
    """The same table with its header as its first row, for one that turns out to have had no header."""
    import pandas as pd

    columns = (
        [str(name), *("" if pd.isna(value) else id_text(value) for value in values)]
        for name, values in table.items()
    )
    return pd.DataFrame(
        {f"column_{place}": typed(values, first=place == 0) for place, values in enumerate(columns)}
    )


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _GUARDED.match(cell) else cell


def typed(column: Row, separator: str = ",", decimal: str | None = None, *, first: bool = False) -> Any:
    """A column as numbers or flags if nothing is lost, or else as text. A first column of ids stays text."""
    ids = cells.is_distinct(column)
    if decimal is None or not doubtful_point(column):
        decimal = find_decimal(column[:_MARK_CELLS], separator)
    values = None if first and ids else formats.parse_numbers(column, decimal)
    spelled = {cell.casefold() for cell in set(column)} - {"", "na"} if values is not None else set()
    if values is not None and not spelled & {"true", "false"} and not _CODE.search("\n".join(column)):
        whole = np.isfinite(values).all() and all(cell.lstrip("-").isdigit() for cell in spelled)
        return values.astype(np.int64) if whole else values
    if spelled and spelled <= {"true", "false"}:
        return [{"true": True, "false": False}.get(cell.casefold()) for cell in column]
    # Among codes such as EU and SA, NA is one of them.
    coded = ids or first or all(len(cell) == 2 and cell.isupper() for cell in set(column) - {""})
    missing = frozenset({""}) if coded else cells.MISSING_TEXT
    return [None if cell in missing else cell for cell in column]
