"""What a cell holds: an id, a number or nothing. Rust's ``text::number`` has the spellings of numbers."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from ntangle._core import formats

Row = list[str]
Rows = Sequence[Row]
Numbers = NDArray[np.float64]

_FLOATS = (float, np.floating)
_LONGEST_NUMBER = 30
"""Numbers inside names are padded to this many digits for sorting. No id or time is longer."""
_DIGITS = re.compile(rf"([0-9]{{1,{_LONGEST_NUMBER}}})")
MISSING_TEXT = frozenset({"", "NA", "N/A", "#N/A", "NaN", "nan", "NULL"})
"""What stands for a missing value among words. Among numbers, so do marks such as ``-`` and ``?``."""


def id_text(value: object) -> str:
    """A value in memory as an id. A gap turns integers into floats, which still name the same nodes."""
    if isinstance(value, _FLOATS) and value.is_integer():
        return str(int(value))
    text = value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def numbered_apart(labels: Row) -> Row:
    """The labels, with repeats made distinct: ``a``, ``a`` become ``a``, ``a (2)``."""
    taken, seen, distinct = set(labels), Counter[str](), []
    if len(taken) == len(labels):
        return list(labels)
    for label in labels:
        seen[label] += 1
        while seen[label] > 1 and f"{label} ({seen[label]})" in taken:
            seen[label] += 1
        distinct.append(label if seen[label] == 1 else f"{label} ({seen[label]})")
    return distinct


def natural_key(name: str) -> tuple[str, str]:
    """A key for sorting by which ``plot2`` comes before ``plot10``, whatever their case."""
    pieces = _DIGITS.split(name.casefold())
    # The mark sorts a number before any text.
    pieces[1::2] = ("\1" + digits.zfill(_LONGEST_NUMBER) for digits in pieces[1::2])
    return "".join(pieces), name


def column(rows: Rows, place: int) -> Row:
    """The cells at one position, which are empty in the rows that are too short."""
    try:
        return list(map(itemgetter(place), rows))
    except IndexError:
        return [row[place] if place < len(row) else "" for row in rows]


def values_in(rows: Iterable[Row]) -> set[str]:
    return set(chain.from_iterable(rows)) - {""}


def usual_width(rows: Rows) -> int:
    return Counter(map(len, rows)).most_common(1)[0][0]


def without_margin(rows: list[Row]) -> tuple[int, list[Row]]:
    """How many empty columns lie to the left, and the rest. No row is wholly empty."""
    if not rows or any(row[0] for row in rows):
        return 0, rows
    margin = min(next(place for place, cell in enumerate(row) if cell) for row in rows)
    return margin, [row[margin:] for row in rows]


def filled(row: Row) -> int:
    return len(row) - row.count("")


def extent(*rows: Row) -> int:
    """The greatest length without the empty cells at the end."""
    for place in reversed(range(max(map(len, rows), default=0))):
        if any(place < len(row) and row[place] for row in rows):
            return place + 1
    return 0


def numbers(cells: Iterable[str]) -> Numbers | None:
    """The value of each cell, with NaN for a missing one, or None if any cell is text."""
    return formats.parse_numbers(cells, ".")


def is_text(cell: str) -> bool:
    return numbers((cell,)) is None


def is_numeric(cells: Row) -> bool:
    values = numbers(cells)
    return values is not None and not np.isnan(values).all()


def block(rows: Rows, first: int, stop: int) -> Numbers | None:
    """The columns from ``first`` to ``stop`` as numbers, with short rows filled by NaN."""
    if set(map(len, rows)) != {stop}:
        rows = [(row + [""] * stop)[:stop] for row in rows]
    values = numbers(chain.from_iterable(map(itemgetter(slice(first, None)), rows) if first else rows))
    return None if values is None else values.reshape(len(rows), stop - first)


def is_fractional(values: Numbers | None) -> bool:
    return values is not None and bool((np.isfinite(values) & (values != np.floor(values))).any())


def is_binary(values: Numbers) -> bool:
    return bool(((values == 0) | (values == 1) | np.isnan(values)).all())


def share_of_zeros(values: Numbers) -> float:
    """The share of the values that are zero or missing, since neither is a link in a matrix."""
    return float(((values == 0) | np.isnan(values)).mean()) if values.size else 0.0


def is_counter(cells: Sequence[str]) -> bool:
    """Whether the cells count up from 0 or 1, as programs number rows and columns that have no names."""
    found = re.fullmatch(r"([VX]|Var|column_)?([01])", cells[0]) if cells else None
    prefix, first = (found[1] or "", int(found[2])) if found else ("", 0)
    return found is not None and all(cell == f"{prefix}{count}" for count, cell in enumerate(cells, first))


def is_distinct(cells: Sequence[str]) -> bool:
    return len(set(cells)) == len(cells)
