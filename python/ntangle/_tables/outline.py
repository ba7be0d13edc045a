"""From delimited text to a sample: its dialect, any titles, its header and its first rows."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache, partial

from ntangle._core import formats
from ntangle._errors import InputError
from ntangle._tables import cells, declared, headings
from ntangle._tables.cells import Row, Rows, usual_width, values_in
from ntangle._tables.dialect import SPACES, Dialect, find_dialect
from ntangle._tables.header import commented_header, find_top, is_units
from ntangle._tables.sample import SPREAD_ROWS, TOP_ROWS, ColumnSample, Sample
from ntangle._tables.schema import Choices

_TOP_BYTES = 1 << 15
"""The top rows stop here in a wide table, but are never fewer than ``_LEAST_ROWS``."""
_LEAST_ROWS = 8
_STRETCHES = 32
"""A large table is sampled in this many places."""
_LAST_BYTES = 200
"""Its last rows are sampled too: about this many bytes, and a few more for each column."""
_SAFE_FACTOR = 100
"""An estimate of the number of rows is never wrong by this factor."""

_COMMENT = rb"[ \t]*+[#%][^\r\n]*+(?:\r\n|\r|\n|\Z)"
_OPENING = re.compile(rb"(?:\s*+%s(?:[^\r\n#%%][^\r\n]*+(?:\r\n|\r|\n)(?=%s))?)*+" % (_COMMENT, _COMMENT))


@dataclass
class Outline:
    """How a delimited text is laid out: all that is known of it before its body is read."""

    data: bytes
    dialect: Dialect
    comments: list[str]
    """The comment lines before the first row."""
    sample: Sample
    """Its rows and its header leave out the margin."""
    margin: int
    """Empty columns to the left."""
    skipped: int
    """Lines of title above the table."""
    body_start: int
    """Just past the header, or at the first row if there is none."""


def outline(
    data: bytes, choices: Choices, *, headed: bool = False, dialect: Dialect | None = None
) -> Outline:
    """The outline of a text. One that is ``headed``, such as metadata, is expected to have a header."""
    opening = found.end() if (found := _OPENING.match(data)) else 0
    dialect = dialect or find_dialect(data, opening if data[opening : opening + _TOP_BYTES].strip() else 0)
    rows, starts = formats.split_rows(data, dialect, 0, opening + _TOP_BYTES, TOP_ROWS)
    if len(rows) < _LEAST_ROWS:
        rows, starts = formats.split_rows(data, dialect, 0, len(data), _LEAST_ROWS)
    body = rows[sum(start < opening for start in starts[:-1]) :]
    strays = 0
    while body and not dialect.hash_values and starts[strays] < opening and _is_stray(rows[strays], body):
        strays += 1
    above, is_header = find_top(rows[strays:], choices, headed)
    top = strays + above
    if above and not (is_header or headed) and _is_link(rows[top - 1], rows[top:]):
        if dialect.separator == "\t" and not any(" " in cell for cell in values_in(rows[top:])):
            return outline(data, choices, dialect=dialect._replace(separator=SPACES))
        raise InputError(
            f"line {formats.line_number(data, starts[top - 1])}: {rows[top - 1][0]!r} seems to be a link, "
            f"but the other rows are separated by {dialect.separator!r}; write it like them, or remove it"
        )
    comments = [line.strip() for line in data[: starts[top]].decode(errors="replace").splitlines()]
    comments = [line for line in comments if line[:1] in ("#", "%")]
    (margin, rows), starts = cells.without_margin(rows[top:]), starts[top:]
    header = rows[0] if is_header else commented_header(comments, rows, dialect, choices)
    below = is_header + (is_header and len(rows) > 2 and is_units(rows[1], rows[2:]))
    height = _height(data, dialect, starts[below:], usual_width(rows) if rows else 0)
    if not (header or headed) and declared.is_count_line(
        rows, lambda most: _height(data, dialect, starts, most)
    ):
        below, above, height = 1, above + 1, height - 1
    body_start = formats.split_rows(data, dialect, starts[0], len(data), below)[1][-1]
    rows, first = rows[below:], starts[below]
    if header and rows and _lacks_corner(header, rows, data[first : first + 1] == b'"', headed):
        header = ["", *header]
    usual = [row for row in rows if len(row) == usual_width(rows)] if len(set(map(len, rows))) > 1 else rows
    width = cells.extent(header or [], *usual)
    sample = Sample(
        header and (header + [""] * width)[:width],
        rows,
        width,
        height,
        declared.declaration(comments, rows, dialect.separator),
    )
    if height > len(rows) and (width > 2 or header):
        spread = cache(
            lambda: [row for row in _spread(data, dialect, first, width) if row[margin:] != header]
        )
        sample.spread = lambda place: cells.column(spread(), margin + place)
    return Outline(data, dialect, comments, sample, margin, above, body_start)


def _is_stray(row: Row, body: Rows) -> bool:
    """Whether a line between two comments is a comment too, and not a row or the header of the table."""
    if len(row) != len(body[-1]):
        return True
    return cells.numbers(row) is None and not headings.known_ends(row) and values_in(body).isdisjoint(row)


def _is_link(title: Row, body: Rows) -> bool:
    """Whether what looks like a title is a link with another separator."""
    parts = re.split(r"[\s,;|]+", title[0])
    fits = cells.filled(title) == 1 and len(parts) == usual_width(body) > 1
    known = [part in values_in(row[:2] for row in body) for part in parts[:2]]
    return fits and (cells.numbers(parts) is not None or (any(known) and all(map(cells.is_text, parts[:2]))))


def _lacks_corner(header: Row, rows: Rows, quoted: bool, headed: bool) -> bool:
    """Whether a short header lacks its first cell, as R leaves it out above row names, and not its last."""
    if len(header) != usual_width(rows) - 1 or not all(row[-1] for row in rows):
        return False
    first, second, third = (ColumnSample(place, "", partial(cells.column, rows)) for place in range(3))
    if headed or first.levels <= set(header):
        return True
    if not first.is_numeric:
        return first.is_distinct and len(header) > 2 and cells.block(rows, 1, len(header) + 1) is not None
    shifted = not cells.is_fractional(third.numbers) and second.share(third) >= first.share(second)
    return first.is_distinct and (
        quoted or (cells.is_counter(first.cells) and (shifted or not second.is_numeric))
    )


def _height(data: bytes, dialect: Dialect, starts: list[int], exact_up_to: int) -> int:
    """The number of rows, given where the top ones start. It is rough if far above ``exact_up_to``."""
    top, rest = len(starts) - 1, len(data) - starts[-1]
    if rest < _TOP_BYTES:
        return top + len(formats.row_widths(data, dialect, starts[-1], rest))
    roughly = top + rest * top // max(1, starts[-1] - starts[0])
    if roughly > _SAFE_FACTOR * exact_up_to:
        return roughly
    return top + data.count(b"\n", starts[-1], len(data.rstrip())) + 1


def _spread(data: bytes, dialect: Dialect, start: int, width: int) -> Rows:
    """All the rows of a small table, and stretches from the start to the end of a large one."""
    if len(data) - start < 2 * _TOP_BYTES:
        return formats.split_rows(data, dialect, start, len(data), len(data))[0]
    step = max(_TOP_BYTES // 8, (len(data) - start) // _STRETCHES)
    later = (data.find(b"\n", near) + 1 for near in range(start + step, len(data), step))
    places = [start, *filter(None, later)]
    count = SPREAD_ROWS // len(places) + 1
    if len(places) > 1 and (last := data.rfind(b"\n", places[-1], len(data) - 4 * width - _LAST_BYTES)) > 0:
        places.append(last + 1)
    found: list[Row] = []
    for at, stop in zip(places, [*places[1:], len(data)], strict=True):
        try:
            found += formats.split_rows(data, dialect, at, stop, count)[0]
        except InputError:
            # The place may be inside a quoted field. A real fault is met again when the body is read.
            continue
    return found
