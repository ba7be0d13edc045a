"""What the user says about a table, what its columns are taken as, and the error when that is in doubt."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from ntangle._errors import InputError
from ntangle._tables.cells import Row, Rows
from ntangle._tables.sample import Column

SHOWN_ROWS = 5
"""An error, or ``inspect``, shows this many rows of a table."""

Options = dict[str, Any]
"""Keywords of ``ntangle.read``."""


@dataclass(frozen=True)
class Choices:
    """The options that bear on a table's schema."""

    source: Column | None = None
    target: Column | None = None
    weight: Column | None = None
    by: Column | None = None
    bipartite: bool | None = None
    header: bool | None = None
    time: Column | None = None
    end: Column | None = None
    weighs_rows: bool = False
    """Whether a function gives the weights."""

    @property
    def names_ends(self) -> bool:
        return self.source is not None or self.target is not None

    @property
    def columns(self) -> dict[str, Column]:
        """The columns that the user chose, by option."""
        given = {name: getattr(self, name) for name in ("source", "target", "weight", "by", "time", "end")}
        return {name: wanted for name, wanted in given.items() if wanted is not None}


@dataclass(frozen=True)
class Schema:
    """The role of each column, by its position. Only the fields of its ``kind`` are set."""

    kind: Literal["links", "matrix", "records"]
    header: Row | None
    top: Rows
    """The first few rows, to show."""

    ends: tuple[int, int] = (0, 1)
    """The source and the target."""
    basis: Literal["options", "declaration", "header", "layout"] = "layout"
    """What settled the kind and the ends."""
    weight: int | None = None
    by: int | None = None
    """The column that names each row's network."""
    time: tuple[int, ...] = ()
    """When a row happened or began. A date may be followed by a time of day, and that by a zone."""
    end: tuple[int, ...] = ()
    """When a lasting tie ended, likewise."""
    directed: bool | None = None
    """None if the table does not say."""
    two_sided: bool = False

    labels: int | None = None
    """The column of a matrix's row labels."""
    values: range = range(0)
    """The columns of a matrix's cells."""

    keys: tuple[int, ...] = ()
    """The columns that could say what each record is about, likeliest first."""

    @property
    def used(self) -> set[int | None]:
        return {*self.ends, self.weight, self.by, *self.time, *self.end}


class Ambiguous(InputError):
    """The table has several readings. The message is the cause, and each reading is the options for it."""

    def __init__(self, cause: str, readings: Sequence[Options] = ()) -> None:
        super().__init__(cause)
        self.readings = readings
