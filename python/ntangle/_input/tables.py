"""Tables that a user passes for something other than a network: logs, metadata and node attributes."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from ntangle._errors import InputError
from ntangle._formats import parquet, spreadsheet
from ntangle._formats.delimited import TextTable
from ntangle._formats.frames import FrameTable
from ntangle._formats.limits import Limits, in_force
from ntangle._formats.options import naming
from ntangle._formats.table import InputTable
from ntangle._formats.text import as_text
from ntangle._input.folder_rules import by_name
from ntangle._input.store import FileStore, Location
from ntangle._input.walk import expand, is_archive, walk
from ntangle._tables import Choices, records

if TYPE_CHECKING:
    import pandas as pd


def read_table(table: str | os.PathLike[str] | pd.DataFrame | pd.Series) -> pd.DataFrame:
    """Metadata, labels or node attributes: delimited text, a workbook or Parquet, with ids kept as text."""
    import pandas as pd

    if isinstance(table, pd.Series | pd.DataFrame):
        return pd.DataFrame(table).copy()
    if not isinstance(table, str | os.PathLike):
        raise InputError(f"a table must be a path or a DataFrame, not {table!r:.60}")
    content = _content(table, in_force())
    with naming(os.fsdecode(table)):
        return records.read(content) if isinstance(content, bytes) else content


def open_table(table: str | os.PathLike[str] | pd.DataFrame, choices: Choices, limits: Limits) -> InputTable:
    """A table whose rows have yet to be read. A DataFrame's index is one of its columns if it has a name."""
    content = _content(table, limits) if isinstance(table, str | os.PathLike) else table
    if isinstance(content, bytes):
        with naming(os.fsdecode(table)):  # type: ignore[arg-type]
            return TextTable(content, choices)
    index = content.index
    meant = index.dtype.kind in "mM" or any(name is not None for name in index.names)
    return FrameTable(
        content.reset_index() if meant and not set(index.names) & set(content.columns) else content
    )


def _content(path: str | os.PathLike[str], limits: Limits) -> bytes | pd.DataFrame:
    """Delimited text, or a table that has its types already. Of a workbook, the sheet with the most cells."""
    found, _ = expand(path)
    with naming(os.fsdecode(path)):
        data = _file_bytes(found, limits)
        if data.startswith(parquet.MAGIC):
            return parquet.read_frame(data, limits)
        return as_text(spreadsheet.largest_sheet(data, limits) if spreadsheet.is_workbook(data) else data)


def _file_bytes(found: list[str], limits: Limits) -> bytes:
    """The content of one file, which may be compressed, or alone in an archive."""
    if len(found) > 1 or os.path.isdir(found[0]):
        raise InputError("it must be one file")
    with FileStore(limits) as store:
        if not is_archive(found[0]):
            return store.read(Location(found[0]))
        files = list(walk(found[0], "", store))
        files = [file for file in files if len(files) == 1 or by_name(file.shown) is None]
        if len(files) != 1:
            raise InputError(f"the archive must hold one table, not {len(files)}")
        if files[0].problem is not None:
            raise files[0].problem
        return store.read(files[0].location)
