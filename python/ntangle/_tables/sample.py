"""As much of a table as its schema is found from, as text, wherever the table came from."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from ntangle._errors import InputError
from ntangle._tables import cells, dates, headings
from ntangle._tables.cells import Numbers, Row, Rows
from ntangle._words import listed

TOP_ROWS = 100
"""The header, and whether the table is a matrix, are judged on this many rows from the top."""
SPREAD_ROWS = 2000
"""The columns of a list are judged on this many from all through it, since a sorted top says little."""
UNIX_TIME = 1e8
"""Seconds since 1970 have been above this since 1973."""
_FLAG_SPELLINGS = 8
"""A column of flags has at most this many spellings, such as ``0``, ``1``, ``0.0`` and ``NA``."""
_TESTED_CELLS = 15
"""A pattern is tried on about this many cells of a column, which is enough to see what most of them are."""

Column = str | int
"""A name, or a position from 0. Digits as text are a name if a column has that name, or else a position."""


def position(column: object) -> int | None:
    """What an option means as a position from 0, if it can be one."""
    if isinstance(column, str):
        return int(column) if column.isascii() and column.isdigit() else None
    return column if isinstance(column, int) else None


def option_for(header: Row | None, place: int) -> Column:
    """What a user would pass to mean this column."""
    name = header[place] if header and place < len(header) else ""
    return name if name and header and header.count(name) == 1 else place


class NoSuchColumn(InputError):
    """An option names a column that the table lacks."""


class Declared(NamedTuple):
    """What a file's comments, or the type of an object, say about a table."""

    kind: Literal["links", "matrix", "square"] | None = None
    """A ``"square"`` is a DataFrame of three or four unnamed rows and columns, which could be either."""
    directed: bool | None = None
    two_sided: bool = False
    time: int | None = None
    """The column of times, if the table has that many."""
    by_commas: bool = False
    """Whether it is CSV, which pandas may have written."""


class ColumnSample:
    """The sampled cells of one column. They are fetched only if a rule asks for more than the heading."""

    def __init__(self, place: int, heading: str, fetch: Callable[[int], Row]) -> None:
        self.place, self.heading, self._fetch = place, heading, fetch
        self.name = headings.plain(heading)

    def __str__(self) -> str:
        return repr(self.heading) if self.heading else f"column {self.place}"

    @cached_property
    def cells(self) -> Row:
        return self._fetch(self.place)

    @cached_property
    def levels(self) -> set[str]:
        return set(self.cells) - {""}

    @cached_property
    def numbers(self) -> Numbers | None:
        """Its values, or None unless it holds numbers and nothing else but gaps."""
        values = cells.numbers(self.cells)
        return None if values is None or np.isnan(values).all() else values

    @property
    def is_numeric(self) -> bool:
        return self.numbers is not None

    @property
    def is_empty(self) -> bool:
        return bool(self.cells) and self.levels <= cells.MISSING_TEXT

    @property
    def is_mostly_empty(self) -> bool:
        return 2 * len(self._values) < len(self.cells)

    @property
    def is_distinct(self) -> bool:
        return len(self.levels) == len(self.cells)

    @property
    def is_flag(self) -> bool:
        """Whether it holds 0 and 1, or false and true, and nothing else."""
        return (
            len(self.levels) <= _FLAG_SPELLINGS
            and self.numbers is not None
            and set(self.numbers[~np.isnan(self.numbers)].tolist()) == {0, 1}
        )

    @property
    def rises(self) -> bool:
        return self.numbers is not None and bool((self.numbers[1:] >= self.numbers[:-1]).all())

    @cached_property
    def is_unix_sized(self) -> bool:
        return self.numbers is not None and bool((self.numbers >= UNIX_TIME).mean() > 0.5)

    @cached_property
    def holds_days(self) -> bool:
        return not self.is_numeric and self._mostly(dates.is_date)

    @cached_property
    def holds_dates(self) -> bool:
        """Whether it holds days or times of day."""
        return self.holds_days or self.matches(dates.CLOCK)

    def matches(self, pattern: str) -> bool:
        """Whether it holds text, most of which fits the pattern."""
        return not self.is_numeric and self._mostly(re.compile(pattern).fullmatch)

    def _mostly(self, test: Callable[[str], object]) -> bool:
        """Whether most values pass the test. A few bad cells are left for the reader to report."""
        some = self._values[:: len(self._values) // _TESTED_CELLS + 1]
        return 2 * sum(map(bool, map(test, some))) > len(some)

    @cached_property
    def _values(self) -> Row:
        return [cell for cell in self.cells if cell not in cells.MISSING_TEXT]

    def share(self, other: ColumnSample) -> float:
        """The part of all their values that both columns have. It is large for the two ends of links."""
        return len(self.levels & other.levels) / max(1, len(self.levels | other.levels))

    def loops(self, other: ColumnSample) -> float:
        """The part of the rows in which both columns have the same value."""
        return sum(map(str.__eq__, self.cells, other.cells)) / max(1, len(self.cells))


@dataclass
class Sample:
    """The header and the first rows of a table, and a way to fetch cells from all through it."""

    header: Row | None
    rows: Rows
    """The first rows below the header."""
    width: int
    height: int
    """How many rows there are, or roughly if they are far more than the columns."""
    declared: Declared = Declared()  # noqa: RUF009
    spread: Callable[[int], Row] | None = None
    """Gives a column's cells from all through the table, in order. Without it, ``rows`` must do."""

    @cached_property
    def columns(self) -> list[ColumnSample]:
        return [
            ColumnSample(place, self.heading(place), self.spread or self.top) for place in range(self.width)
        ]

    def top(self, place: int) -> Row:
        return cells.column(self.rows, place)

    def heading(self, place: int) -> str:
        return self.header[place] if self.header and place < len(self.header) else ""

    def option(self, place: int) -> Column:
        return option_for(self.header, place)

    def place(self, option: str, wanted: Column) -> int:
        """The column that a user means: by its name, then in any case or spacing, then by position."""
        if isinstance(wanted, str):
            for spell in (str, headings.plain):
                places = [at for at, name in enumerate(self.header or ()) if spell(name) == spell(wanted)]
                if len(places) > 1:
                    raise InputError(
                        f"{option}={wanted!r}, but {len(places)} columns have that name; give a position"
                    )
                if places:
                    return places[0]
        if (place := position(wanted)) is not None and -self.width <= place < self.width:
            return place % self.width
        have = (
            f"the columns are {listed(self.header, 20, repr)}"
            if self.header
            else f"there is no header, only columns 0 to {self.width - 1}"
        )
        raise NoSuchColumn(f"{option}={wanted!r}, but {have}")
