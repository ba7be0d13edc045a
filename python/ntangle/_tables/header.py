"""Which of a table's first rows are titles, which is its header, and which are data.

A title has no node in it and does not fit the table. A header labels a matrix, numbers the columns, has
known words, or is text above numbers or dates. Any other first row is data.
"""

from __future__ import annotations

import re

from ntangle._tables import cells, dates, headings, matrices
from ntangle._tables.cells import Row, Rows, usual_width, values_in
from ntangle._tables.dialect import SPACES, Dialect
from ntangle._tables.sample import UNIX_TIME, position
from ntangle._tables.schema import Choices

_MOST_ABOVE = 20
"""The most rows of titles that are looked for above a table."""
_JUDGED_COLUMNS = 50
"""A header is told from a row of data by this many columns, which bounds the work on a wide matrix."""
_LOWEST_FAR_ID = 10
"""If no other id is below this, a first row ``0, 1`` lies too far from the rest to be a link."""
_UNIT = re.compile(r"[(\[].*[)\]]|:?-+:?|")


def find_top(rows: Rows, choices: Choices, headed: bool) -> tuple[int, bool]:
    """How many rows stand above the table, and whether its first row is a header.

    A table that is ``headed`` has a header unless its first row is plainly like the rest.
    """
    if not rows:
        return 0, False
    wanted = {headings.plain(str(name)) for name in choices.columns.values() if position(name) is None}
    for place, row in enumerate(rows[:_MOST_ABOVE] if choices.header is not False else ()):
        if not row[0] or cells.is_text(row[0]):
            below = rows[place + 1 :]
            named = bool(wanted) and wanted <= set(map(headings.plain, row))
            grouped = place == 1 and _follows_groups(row, below)
            if named or grouped or _names_standard_ends(row, below):
                return place, True
    above, width = 0, usual_width(rows[len(rows) // 2 :])
    while above < min(_MOST_ABOVE, len(rows) - 1) and _is_title(rows[above:], width, above, headed):
        above += 1
    first, body = rows[above], rows[above + 1 :]
    if choices.header is not None:
        return above, choices.header
    unlike = (
        headed
        and cells.is_text(first[0])
        and not any(cell in cells.column(body, at) for at, cell in enumerate(first) if cell)
    )
    return above, unlike or _is_header(first, body)


def _follows_groups(row: Row, below: Rows) -> bool:
    """Whether a second row has the labels of an adjacency matrix, so that the first names their groups."""
    labels = list(filter(None, row))
    distinct = not row[0] and cells.is_distinct(labels) and not cells.is_fractional(cells.numbers(labels))
    return distinct and len(labels) > 2 < len(below) and matrices.matching_labels(row, below, 0) is not None


def _names_standard_ends(row: Row, below: Rows) -> bool:
    """Whether a row has headings such as source and target. In a flow network these are ids, and recur."""
    ends = headings.standard_ends(row)
    others = (other for other in below if other != row)
    return ends is not None and values_in(others).isdisjoint(row[end] for end in ends[:2])


def _is_title(rows: Rows, width: int, place: int, headed: bool) -> bool:
    """Whether the first of ``rows``, which is row ``place`` of the file, stands above the table.

    A title has no node in it. It is one cell, or has the wrong width above a header or above numbers.
    """
    row, below = rows[0], rows[1:]
    body = below[len(below) // 2 :]
    if all(cells.filled(other) == 1 for other in below):
        return False
    if cells.filled(row) == 1:
        is_corner_row = not row[0] and len(row) == width == 2
        is_short_row = len(row) > 1 and not values_in(below).isdisjoint(row)
        return not (is_corner_row or is_short_row) and (place == 0 or cells.numbers(row) is None)
    if cells.numbers(row) is not None or not values_in(below).isdisjoint(row[:2]):
        return False
    if len(row) != width or cells.filled(row) + (not row[0]) < min(map(cells.filled, body)) or not row[1]:
        full = (
            at for at, other in enumerate(below[:_MOST_ABOVE]) if cells.filled(other) >= max(2, width - 1)
        )
        at = next(full, len(below))
        fills = at < len(below) - 1 and len(below[at]) in (width, width - 1)
        if fills and (_is_header(below[at], below[at + 1 :]) or (headed and cells.filled(row) < width - 1)):
            return True
    fits = len(row) in (width, width - 1) or cells.extent(row) == width
    return not fits and cells.is_numeric(cells.column(body, 0))


def _is_header(row: Row, body: Rows) -> bool:
    """Whether a row is the header of the rows in ``body``."""
    if not body:
        return headings.names_things(row) or _names_ends(row, body)
    row, *body = cells.without_margin([row, *body])[1]
    if _labels_a_matrix(row, body):
        return True
    if cells.is_counter(row) and len(row) > 1:
        return _numbers_columns(row, body)
    if all(map(str.isdecimal, row)):
        return _tops_a_matrix(row, body)
    below = values_in(other[:3] for other in body if other != row)
    if any(name in below and cells.is_text(name) for name in row[:2]):
        # The columns of a cross-table have the names of its rows.
        return (
            len(row) > 2 and all(map(cells.is_text, row[1:])) and cells.block(body, 1, len(row)) is not None
        )
    columns = [(name, cells.column(body, place)) for place, name in enumerate(row[:_JUDGED_COLUMNS]) if name]
    words = [cells.is_text(name) for name, column in columns if cells.is_numeric(column)]
    # One word among numbers is a stray cell, unless it is the corner.
    is_corner = cells.is_text(row[0]) and cells.is_numeric(cells.column(body, 0))
    if any(words) and (len(row) != usual_width(body) or 2 * sum(words) > len(words) or is_corner):
        return True
    if any(cells.is_text(name) and not _is_moment(name) and _are_moments(column) for name, column in columns):
        return True
    return headings.names_things(row) or _names_ends(row, body)


def has_known_words(row: Row) -> bool:
    """Whether a row could be a header on the strength of its words alone."""
    return headings.names_things(row) or bool(headings.known_ends(row)) or max(map(len, row)) == 1


def _is_moment(cell: str) -> bool:
    return dates.is_date(cell) or re.fullmatch(dates.CLOCK, cell) is not None


def _are_moments(column: Row) -> bool:
    return all(map(_is_moment, column))


def _labels_a_matrix(row: Row, body: Rows) -> bool:
    """Whether a row has an empty corner, or lacks the cell above the row labels, or repeats those labels."""
    labels = cells.column(body, 0)
    if not row[0]:
        # An empty first cell may also begin the empty diagonal of a matrix without labels.
        values = cells.numbers(row)
        hollow = all(place >= len(other) or not other[place] for place, other in enumerate(body, 1))
        distinct = cells.is_distinct(row) and not cells.is_fractional(values) and "0" not in row[2:]
        return values is None or not hollow or distinct
    if len(row) < 2 or not cells.is_distinct(labels):
        return False
    if len(row) == usual_width(body) - 1 and (
        cells.is_text(row[0]) or row[: len(labels)] == labels[: len(row)]
    ):
        return set(labels) <= set(row) or values_in(body).isdisjoint(row)
    cornered = cells.is_text(row[0]) and row[0] not in labels
    matched = matrices.matching_labels(row, body, len(body)) if cornered else None
    return matched is not None and (
        matched.labels == 0 or not cells.is_numeric(cells.column(body, matched.labels or 0))
    )


def _names_ends(row: Row, body: Rows) -> bool:
    """Whether a row has known headings or single letters, unlike the ids: ``n1`` is like ``n3``."""
    letters = len(body) > 1 and all(len(name) == 1 and name.isalpha() for name in row)
    if (ends := headings.known_ends(row) or ((0, 1) if letters and len(row) > 1 else None)) is None:
        return False
    pattern = re.escape(name := row[ends[0]])
    if len(name) == 1 or re.search(r"[ _.a-z]A$|[ _.]a$", name):
        pattern = re.escape(name[:-1]) + "[A-Za-z]"
    elif name.endswith(("0", "1")):
        pattern = re.escape(name.rstrip("0123456789")) + r"\d+"
    return not any(re.fullmatch(pattern, cell) for end in ends for cell in cells.column(body, end))


def _numbers_columns(row: Row, body: Rows) -> bool:
    """Whether 0, 1, 2, ... are the names that a program gave to the columns, and could not be a row."""
    if not row[0].isdigit():
        return values_in(body).isdisjoint(row) and not any(cell.startswith(row[0][:-1]) for cell in body[0])
    values = cells.block(body, 0, len(row))
    if values is None:
        dated = any(_are_moments(cells.column(body, place)) for place in range(len(row)))
        return row[0] == "0" and (dated or all(cells.is_text(cell) for other in body for cell in other[:2]))
    if row[0] == "0" and len(body) > 2:
        # As a link it would lie far from all other ids, or in 1970, or have a bare 2 among fractions.
        lowest, fractions = values.min(axis=0), all("." in cell for cell in cells.column(body, 2))
        if lowest[:2].min() >= _LOWEST_FAR_ID or (lowest[2:] >= UNIX_TIME).any() or fractions:
            return True
    return (len(row) > matrices.NARROW and len(body) > 2) or _tops_a_matrix(row, body)


def _tops_a_matrix(row: Row, body: Rows) -> bool:
    """Whether distinct integers stand above a matrix, as the ids of its columns."""
    if min(len(row), len(body)) < 3 or not cells.is_distinct(row):
        return False
    if (values := cells.block(body, 0, len(row))) is None:
        return False
    square = len(body) == len(row)
    ordered = row == sorted(row, key=lambda cell: (len(cell), cell))
    sparse = len(row) > matrices.NARROW and cells.share_of_zeros(values) >= matrices.SPARSE
    return (
        cells.is_binary(values) or (square and (values == values.T).all()) or (sparse and (square or ordered))
    )


def is_units(row: Row, body: Rows) -> bool:
    """Whether a row continues the header, as ``,,kg`` and ``(id),(id),(kg)`` do."""
    if cells.is_numeric(row) or not (values_in(body) - {"-"}).isdisjoint(row):
        return False
    return all(map(_UNIT.fullmatch, row)) or not any(row[:2])


def commented_header(comments: list[str], rows: Rows, dialect: Dialect, choices: Choices) -> Row | None:
    """The last comment, if it names the columns, as ``# source, target`` and QIIME's ``#OTU ID`` row do."""
    if not comments or not rows or choices.header is False:
        return None
    line, width = comments[-1].lstrip("#% "), usual_width(rows)
    wanted = {name for name in choices.columns.values() if isinstance(name, str)}
    for separator in (dialect.separator, ",", "\t", SPACES):
        header = [name.strip().strip('"') for name in line.split(None if separator == SPACES else separator)]
        if len(header) == width and (
            headings.known_ends(header)
            or header[0] == "index"
            or (wanted and wanted <= set(header))
            or (separator == dialect.separator != SPACES and width > 3 and not cells.is_numeric(header))
            or matrices.matching_labels(header, rows, 0)
        ):
            return header
    return None
