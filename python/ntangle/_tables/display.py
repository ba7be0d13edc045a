"""A table's first rows and its readings as lines of text, for errors and for ``inspect``."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest

from ntangle._tables.cells import Row, Rows
from ntangle._tables.sample import option_for
from ntangle._tables.schema import SHOWN_ROWS, Options, Schema
from ntangle._words import UNPRINTABLE, counted, listed

_SHOWN_COLUMNS, _SHOWN_CHARACTERS, _LINE = 12, 24, 100
"""The most columns, characters of a cell and characters of a line that are shown, to fit a terminal."""
_BASES = {
    "options": "as the options say",
    "declaration": "as the file declares",
    "header": "as its header says",
    "layout": "in the first columns that could hold nodes",
}


def table_lines(header: Row | None, rows: Rows) -> list[str]:
    """The first rows, aligned and indented, under the header or the positions of the columns."""
    rows = rows[:SHOWN_ROWS]
    positions = [f"[{place}]" for place in range(max(map(len, rows), default=0))]
    shown = [list(map(_short, row[:_SHOWN_COLUMNS])) for row in (header or positions, *rows)]
    count = _SHOWN_COLUMNS
    while count > 2 and max(map(len, _aligned([row[:count] for row in shown]))) > _LINE:
        count -= 1
    more = max(len(positions), len(header or ())) > count
    return _aligned([[*row[:count], *["..."] * (more and len(row) >= count)] for row in shown])


def reading_lines(readings: Sequence[tuple[Options, Sequence[tuple[int, int]]]]) -> list[str]:
    """The options of each reading, beside the nodes and links of the networks that it gives."""
    return _aligned([[spelled(options), size_of(sizes)] for options, sizes in readings])


def described(schema: Schema, two_sided: bool, measures: Sequence[object]) -> tuple[str, Options]:
    """A schema in words, and the options that would state it. ``measures`` could have been the weights."""
    if schema.kind == "matrix":
        labelled = "a labelled" if schema.labels is not None or schema.header else "an unlabelled"
        kind = "incidence matrix, whose rows and columns are two sides" if two_sided else "adjacency matrix"
        return f"{labelled} {kind}", {"bipartite": two_sided}
    roles = zip(("source", "target", "weight", "by"), (*schema.ends, schema.weight, schema.by), strict=True)
    options: Options = {role: option_for(schema.header, at) for role, at in roles if at is not None}
    kind = {True: "directed ", False: "undirected ", None: ""}[schema.directed]
    words = f"a list of {kind}links{' between two sides' * two_sided}, {_BASES[schema.basis]}"
    if measures and schema.weight is None:
        words += f"; weight= could take {listed(measures, spell=repr)}"
    return words, options | ({"bipartite": True} if two_sided else {})


def spelled(options: Options) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in options.items())


def size_of(sizes: Sequence[tuple[int, int]]) -> str:
    nodes, links = (sum(size[part] for size in sizes) for part in (0, 1))
    both = f"{counted(nodes, 'node')}, {counted(links, 'link')}"
    return both if len(sizes) == 1 else f"{counted(len(sizes), 'network')}, {both} in all"


def _short(cell: str) -> str:
    cell = UNPRINTABLE.sub(" ", cell)
    return cell if len(cell) <= _SHOWN_CHARACTERS else f"{cell[: _SHOWN_CHARACTERS - 3]}..."


def _aligned(rows: Rows) -> list[str]:
    widths = [max(map(len, column)) for column in zip_longest(*rows, fillvalue="")]
    return ["    " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
