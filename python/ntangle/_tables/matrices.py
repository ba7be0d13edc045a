"""The plain layouts of a matrix, and how they are told from a list of links.

A matrix has many zeros, and all its cells are of one kind. A list starts with two columns of ids, which
seldom agree in a row and are seldom zero. Numbers that show neither raise :class:`Ambiguous`.
"""

from __future__ import annotations

import re
from itertools import chain
from typing import NamedTuple

import numpy as np

from ntangle._tables import cells, headings
from ntangle._tables.cells import Numbers, Row, Rows, share_of_zeros
from ntangle._tables.sample import ColumnSample, Sample, position
from ntangle._tables.schema import Ambiguous, Choices, Options

NARROW = 4
"""Lists are seldom wider than this (source, target, weight and time), and matrices seldom so narrow."""
RARE = 0.1
"""Loops, and links to node 0, are rarer than this in a list. In two columns of counts both are common."""
SPARSE = 0.25
"""A table of measurements has fewer zeros than this, and the matrix of a network usually has more."""
_SURE_SQUARE = 7
"""A list is hardly ever as wide as this and exactly as long."""
_MOST_LABEL_COLUMNS = 4
"""The row labels are looked for in this many leading columns, since columns of groups may precede them."""


class MatrixColumns(NamedTuple):
    """The column of a matrix's row labels, if it has any, and its first column of cells."""

    labels: int | None
    first: int


BARE, LABELLED = MatrixColumns(None, 0), MatrixColumns(0, 1)


def matching_labels(header: Row, rows: Rows, height: int) -> MatrixColumns | None:
    """The columns of an adjacency matrix, if a leading column repeats the header. One label may be wrong."""
    for place in range(min(_MOST_LABEL_COLUMNS, len(header) - 2)):
        labels = cells.column(rows, place)
        known = set(map(str.casefold, labels)) & set(map(str.casefold, header[place + 1 :])) - {""}
        could_label = place == 0 or cells.is_distinct(labels)
        if could_label and len(known) >= max(2, min(len(rows), len(header) - place - 1) - 1):
            # Columns of text, such as a group for each node, may stand between the labels and the cells.
            first = place + 1
            while header[first].casefold() not in known and any(
                map(cells.is_text, cells.column(rows[:2], first))
            ):
                first += 1
            # Rows and columns that a program numbered share their labels by accident.
            numbered = cells.is_counter(labels) and cells.is_counter(header[first:])
            if _share_of_text(rows, first) < 0.5 and (height <= len(header) or not (numbered or header[0])):
                return None if numbered and height >= len(header) else MatrixColumns(place, first)
    return None


def plain_matrix(sample: Sample, choices: Choices) -> MatrixColumns | None:
    """The columns of a matrix whose header, if any, names neither its rows nor two ends. None for a list."""
    header, height = sample.header, sample.height
    first = ColumnSample(0, sample.heading(0), sample.top)
    rest = cells.block(sample.rows, 1, sample.width)
    if header and header[0] in ("", "Unnamed: 0"):
        return LABELLED if _is_under_a_corner(sample, first, rest, choices) else None
    if rest is None or (sample.width == 2 and not choices.bipartite):
        return None
    if not first.levels:
        return MatrixColumns(None, 1) if is_matrix(rest, height, choices, first=1) else None
    measured = any(headings.plain(name) in headings.MEASURES | headings.PERIODS for name in header or ())
    if measured and not _is_wide_and_sparse(rest):
        return None
    if header is None and sample.width >= NARROW and first.is_distinct:
        # Row labels need no header if the rest is plainly an adjacency matrix.
        counted = height > 2 and cells.is_counter(first.cells)
        hollow = _is_hollow(rest, height)
        if (hollow and _is_symmetric(rest, height)) or (counted and (hollow or cells.is_binary(rest))):
            return LABELLED
    if first.numbers is None or _numbers_the_rows(sample, first, rest, choices):
        return LABELLED if _is_beside_labels(sample, first, rest, choices) else None
    if first.name in headings.IDENTITIES:
        return None
    return BARE if is_matrix(np.column_stack([first.numbers, rest]), height, choices) else None


def _numbers_the_rows(sample: Sample, first: ColumnSample, rest: Numbers, choices: Choices) -> bool:
    """Whether the first column is rising ids, and what follows it cannot be the other ends of links."""
    if not (first.rises and first.is_distinct) or cells.is_fractional(first.numbers) or sample.height < 3:
        return False
    if not _whole_columns(rest[:, : NARROW - 1]):
        return True
    # The distances along a path rise too, but they start an empty diagonal.
    is_diagonal = first.cells[0] == "0" and _is_hollow(rest[1:], sample.height - 1)
    large = bool(sample.header) and min(sample.width, sample.height) >= NARROW and not is_diagonal
    no_targets = bool(choices.bipartite) or share_of_zeros(rest[:, 0]) >= SPARSE
    return large and no_targets and share_of_zeros(rest) >= SPARSE


def _is_beside_labels(sample: Sample, first: ColumnSample, rest: Numbers, choices: Choices) -> bool:
    """Whether the numbers beside a column of labels are a matrix, and not attributes of what is labelled."""
    # A few names may be repeated, as "unknown species" is.
    repeated = len(first.levels) < (1 - RARE) * len(first.cells)
    if repeated or first.holds_dates or sample.width < (3 if sample.header else NARROW):
        return False
    # A corner such as "plant/bee" names both the rows and the columns.
    if choices.bipartite or re.search(r"[/\\]", first.heading):
        return True
    if first.name in headings.IDENTITIES:
        return False
    wide, square = sample.width >= NARROW, sample.height == sample.width - 1
    if share_of_zeros(rest) >= SPARSE or (wide and cells.is_binary(rest)):
        return True
    if square and choices.bipartite is False:
        return True
    if wide and choices.weight is None:
        # The labels may be those of the links, whose ends then follow.
        source = int(could_be_links(rest) and len(np.intersect1d(rest[:, 0], rest[:, 1])) > NARROW)
        raise undecided(sample.option(source), sample.option(source + 1), square=square)
    return False


def _is_under_a_corner(sample: Sample, first: ColumnSample, rest: Numbers | None, choices: Choices) -> bool:
    """Whether a first column with no heading labels a matrix, and does not number the rows of a list."""
    if sample.width == 3 and not sample.heading(1):
        raise Ambiguous(
            "two of its three columns have no name, as in a stacked matrix",
            [{"source": 0, "target": 1, "weight": 2}],
        )
    if rest is None:
        # A stray word in a matrix must be reported, and must not turn it into a list.
        beside_names = not first.is_numeric and cells.is_numeric(cells.column(sample.rows, 1))
        return beside_names or _share_of_text(sample.rows, 1) < RARE
    if first.is_numeric and sample.width > 2 and not choices.bipartite and could_be_links(rest):
        if sample.width == 3 and cells.is_counter([sample.heading(1), sample.heading(2)]):
            return False
        if cells.is_counter(first.cells) and not is_matrix(rest, sample.height, choices, first=1):
            raise undecided(sample.option(1), sample.option(2), square=sample.height == sample.width - 1)
    return True


def is_matrix(values: Numbers, height: int, choices: Choices, first: int = 0) -> bool:
    """Whether bare numbers are a matrix. They are the top of ``height`` rows, from the column ``first``."""
    width = values.shape[1]
    if cells.is_binary(values):
        # Two narrow rows, or two columns, are as likely links between the nodes 0 and 1.
        return bool(choices.bipartite and (height > 2 or width > 2)) or (width > 2 < height) or width > NARROW
    if width < 3:
        return False
    square, has_weight_column = height == width, position(choices.weight) is not None
    if _is_hollow(values, height):
        return True
    if _is_symmetric(values, height):
        level = len(set(np.nan_to_num(values).diagonal())) == 1
        if width > NARROW or level or choices.bipartite is not None or not could_be_links(values):
            return True
        if not has_weight_column:
            raise undecided(first, first + 1, square=True)
    if has_weight_column:
        return False
    if square and (choices.bipartite is False or width >= _SURE_SQUARE):
        return True
    if len(ends := _whole_columns(values[:, :NARROW])[:2]) < 2:
        # Fractions are ids only if both columns have the same ones, as in a citation network of arXiv.
        shared = np.intersect1d(values[:, 0], values[:, 1])
        return width > NARROW or not (len(shared) and values.all() and (values[:, 0] != values[:, 1]).all())
    if (verdict := _are_counts(values, ends, height, bool(choices.bipartite))) is not None:
        return verdict
    if choices.bipartite:
        return True
    raise undecided(first + ends[0], first + ends[1], square=square)


def _are_counts(values: Numbers, ends: list[int], height: int, two_sided: bool) -> bool | None:
    """Whether two columns of whole numbers are cells of a matrix, or else ids. None if they could be both."""
    source, target = np.nan_to_num(values[:, ends]).T
    width, loops, zeros = values.shape[1], float((source == target).mean()), share_of_zeros(values)
    if height > 2 and min(loops, zeros) >= SPARSE:
        return True
    if loops < RARE and ends == [0, 1] and cells.is_fractional(values) and len(set(target)) > NARROW:
        # The cells of a matrix are all of one kind, but here ids are followed by measurements.
        return False
    if width <= NARROW:
        # A list has zeros among its targets or among its values, but seldom many of both.
        both = min(share_of_zeros(target), share_of_zeros(np.delete(values, ends, axis=1))) >= RARE
        gaps = not source.all() and (np.diff(np.union1d(source, target)) > 1).any()
        like_counts = both and (loops or gaps or (two_sided and zeros > SPARSE))
        return None if like_counts or (height == width and zeros > SPARSE + RARE) else False
    # A wide list is far taller than it is wide, or else has few columns and few zeros.
    tall = height > NARROW * width and not two_sided
    like_ids = max(loops, share_of_zeros(target)) < RARE
    return False if like_ids and (tall or (zeros < RARE and width < 2 * NARROW)) else None


def could_be_links(values: Numbers) -> bool:
    """Whether the first two columns are whole numbers that seldom make a loop."""
    ends = values[:, :2]
    whole = ends.shape[1] == 2 and not cells.is_fractional(ends) and not np.isnan(ends).any()
    return whole and (ends[:, 0] == ends[:, 1]).mean() < RARE


def are_cells(rows: Rows, width: int, pair: tuple[int, int]) -> bool:
    """Whether two columns with headings such as ``sp1`` and ``sp2`` are only part of a wide matrix."""
    values = cells.numbers(chain.from_iterable(cells.column(rows, place) for place in pair))
    if width <= NARROW or values is None or (rest := cells.block(rows, 1, width)) is None:
        return False
    values = values.reshape(2, -1).T
    return cells.is_fractional(values) or (_is_wide_and_sparse(rest) and not could_be_links(values))


def _whole_columns(values: Numbers) -> list[int]:
    return [place for place, column in enumerate(values.T) if not cells.is_fractional(column)]


def _is_wide_and_sparse(values: Numbers) -> bool:
    """Whether nearly every column has zeros. In a list with a few flags, the two ends have none."""
    full = sum(share_of_zeros(column) < RARE for column in values.T)
    return min(values.shape) >= NARROW and share_of_zeros(values) >= SPARSE and full <= RARE * values.shape[1]


def _is_hollow(values: Numbers, height: int) -> bool:
    """Whether these are the top rows of a square with an empty diagonal."""
    return values.shape[1] == height >= max(3, len(values)) and not np.nan_to_num(values.diagonal()).any()


def _is_symmetric(values: Numbers, height: int) -> bool:
    """Whether these are the top rows of a symmetric square."""
    corner = np.nan_to_num(values[:, : len(values)])
    return values.shape[1] == height >= len(values) and np.array_equal(corner, corner.T)


def _share_of_text(rows: Rows, first: int) -> float:
    body = list(chain.from_iterable(row[first:] for row in rows))
    return 0 if cells.numbers(body) is not None else sum(map(cells.is_text, body)) / len(body)


def undecided(source: object, target: object, *, square: bool) -> Ambiguous:
    """The error for numbers that could be a matrix, or a list with these two ends."""
    readings: list[Options] = [{"source": source, "target": target}, {"bipartite": True}]
    return Ambiguous(
        "this could be a matrix or a list of links; pass source= and target= for links, bipartite=True for "
        "an incidence matrix, or bipartite=False for a square adjacency matrix",
        readings + [{"bipartite": False}] * square,
    )
