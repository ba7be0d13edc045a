"""Parquet, through PyArrow. The table is read as a DataFrame would be."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ntangle._formats.format import Request
from ntangle._formats.frames import frame_drafts
from ntangle._formats.limits import Limits
from ntangle._formats.options import extra, library_errors
from ntangle._formats.packing import FREE_ARRAY_BYTES, check_declared
from ntangle._network import Draft

if TYPE_CHECKING:
    import pandas as pd

MAGIC = b"PAR1"


def read(request: Request) -> list[Draft]:
    return frame_drafts(read_frame(request.data, request.options.limits), request.options, request.threads)


def read_frame(data: bytes, limits: Limits) -> pd.DataFrame:
    arrow, parquet = extra("pyarrow", "Parquet"), extra("pyarrow.parquet", "Parquet")
    with library_errors("Parquet file"):
        file = parquet.ParquetFile(arrow.BufferReader(data))
        about = file.metadata
        limits.check("edges", about.num_rows, "rows")
        stored = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
        check_declared(
            max(stored, 8 * about.num_rows * about.num_columns), len(data), limits, FREE_ARRAY_BYTES
        )
        frame: pd.DataFrame = file.read(use_pandas_metadata=True).to_pandas()
    return frame
