"""Delimited text: matrices, and edge lists as SNAP, KONECT, Gephi, NetworkX, R and Excel write them."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import Any, NamedTuple

from ntangle import _core
from ntangle._core import formats
from ntangle._errors import InputError, NotANetwork
from ntangle._formats.format import Request
from ntangle._formats.matrix import Matrix
from ntangle._formats.options import ReadOptions
from ntangle._formats.table import InputTable, Links, choices_of, table_drafts
from ntangle._network import Draft, as_attribute
from ntangle._tables import Choices, Schema, cells, declared, headings
from ntangle._tables.cells import Row
from ntangle._tables.dialect import SPACES, Dialect, find_decimal
from ntangle._tables.outline import outline
from ntangle._tables.sample import position

_WHOLE_FLOAT = re.compile(r"-?[0-9]+\.0+|-?[0-9]\.[0-9]+e\+[0-9]+")
_OPEN_BRACKET = re.compile(r"[(\[{][^)\]}]*")
_NUMBER_IN_DICT = re.compile(r"'([^']+)': (?:np\.\w+\()?-?[0-9]")
_TIGHT_COMMENT = re.compile(rb"(?m)^[#%][^\s#%].*")
_ANY_WIDTH = 1 << 30
_MARK_ROWS = 20
"""The decimal mark of a matrix is judged on this many rows, which may each have thousands of cells."""


class EdgeLayout(NamedTuple):
    """Rust's ``text::edges::EdgeLayout``."""

    dialect: Dialect
    start: int
    width: tuple[int, int]
    ends: tuple[int, ...]
    float_ids: tuple[bool, ...]
    header: tuple[str, ...] | None
    weight: int | None
    weight_key: str | None
    decimal: str | None
    extras: list[int]
    names: int | None


class MatrixLayout(NamedTuple):
    """Rust's ``text::matrix::MatrixLayout``."""

    dialect: Dialect
    start: int
    labels: int | None
    first: int
    columns: int
    decimal: str | None


def read(request: Request) -> list[Draft]:
    text, options, threads, _, screen = request
    table = TextTable(text, choices_of(options))
    if screen is not None:
        screen(table.sample)
    if not table.sample.width:
        if not table.outline.comments:
            raise InputError("the file is empty")
        if error := declared.shortfall(table.outline.comments, 0, 0):
            raise error
        return [Draft(_core.Listing(0, [], None, False))]
    if not options.names_ends:
        table.refuse_other_notations()
    return table_drafts(
        lambda other: table if other is options else TextTable(text, choices_of(other)), options, threads
    )


class TextTable(InputTable):
    """Delimited text, whose body Rust reads."""

    def __init__(self, text: bytes, choices: Choices) -> None:
        self.outline = outline(text, choices)
        self.sample = self.outline.sample
        self._has_dicts = declared.ends_in_dicts(self.sample.rows)

    def choices(self, options: ReadOptions) -> Choices:
        """Where rows end in dicts, a name in ``weight=`` is a key and not a column."""
        choices = choices_of(options)
        return (
            replace(choices, weight=None) if self._has_dicts and position(options.weight) is None else choices
        )

    def measures(self, schema: Schema) -> tuple[str | int, ...]:
        keys = _NUMBER_IN_DICT.findall(self.sample.rows[0][-1]) if self._has_dicts else ()
        return (*super().measures(schema), *keys)

    def links(
        self, schema: Schema, others: Sequence[int], options: ReadOptions, threads: int | None
    ) -> Links:
        text, sample, margin = self.outline, self.sample, self.outline.margin
        weight, key = schema.weight, None
        if self._has_dicts and weight is None and not callable(options.weight):
            key = str(options.weight or "weight")
            weight = sample.width - 1 if f"'{key}':".encode() in text.data else None
            if weight is None and options.weight is not None:
                raise InputError(f"weight={key!r}, but no edge has a value of that name")
        ends = [cells.column(sample.rows, end) for end in schema.ends]
        layout = EdgeLayout(
            text.dialect,
            text.body_start,
            self._widths(schema),
            tuple(margin + end for end in schema.ends),
            tuple(bool(ids) and all(map(_WHOLE_FLOAT.fullmatch, ids)) for ids in ends),
            self._repeatable_header(schema, ends),
            None if weight is None else margin + weight,
            key,
            find_decimal(() if weight is None else cells.column(sample.rows, weight), text.dialect.separator),
            [margin + place for place in others],
            None if schema.by is None else margin + schema.by,
        )
        listing, columns, starts, tight = formats.read_edges(text.data, layout, options.limits, threads)
        if error := declared.shortfall(text.comments, listing.num_nodes, listing.num_links):
            raise error
        notes = (f"lines above the table were skipped ({text.skipped})",) * bool(text.skipped)
        if (tight or text.comments) and not all(map(cells.is_numeric, ends)):
            self._refuse_commented_links(listing, everywhere=bool(tight))
            notes += (f"lines that start with # or % were skipped as comments ({tight})",) * bool(tight)
        return Links(
            listing,
            dict(zip(others, map(as_attribute, columns), strict=True)),
            lambda row: f"line {formats.line_number(text.data, int(starts[row]))}",
            notes,
        )

    def payloads(self, schema: Schema, options: ReadOptions, threads: int | None) -> Iterable[Any]:
        width = self._widths(schema)[0] - self.outline.margin or self.sample.width
        columns = self.links(schema, range(width), options, threads).columns
        if self._has_dicts:
            return map(ast.literal_eval, columns[width - 1])
        rows, header = zip(*(values.tolist() for values in columns.values()), strict=True), self.sample.header
        return (dict(zip(header, row, strict=False)) for row in rows) if header else rows

    def matrix(self, schema: Schema, options: ReadOptions, threads: int | None) -> Matrix:
        text, margin, first = self.outline, self.outline.margin, schema.values.start
        layout = MatrixLayout(
            text.dialect,
            text.body_start,
            None if schema.labels is None else margin + schema.labels,
            margin + first,
            len(schema.values),
            find_decimal(
                chain.from_iterable(row[first:] for row in self.sample.rows[:_MARK_ROWS]),
                text.dialect.separator,
            ),
        )
        height, labels, places, values = formats.read_matrix(text.data, layout, options.limits, threads)
        above = schema.header and schema.header[first:]
        matrix = Matrix(
            (height, layout.columns), places, values, None if schema.labels is None else labels, above
        )
        unmatched = not (labels and above) or cells.is_counter(labels)
        short = unmatched and 2 < height < layout.columns and not options.bipartite
        if short and matrix.is_hollow() and matrix.is_mirrored(height):
            raise InputError(
                f"these {height} rows begin a symmetric matrix of {layout.columns}, so the file is cut "
                "short; if it is an incidence matrix, pass bipartite=True"
            )
        return matrix

    def _repeatable_header(self, schema: Schema, ends: list[Row]) -> tuple[str, ...] | None:
        """The headings of the two ends, if a row that has them again is a repeat of the header.

        Such a row is a link if the headings could be ids: numbers, or names that other rows have too.
        """
        names = tuple(map(self.sample.heading, schema.ends))
        ids = {end for link in zip(*ends, strict=True) if link != names for end in link}
        return names if any(map(cells.is_text, names)) and ids.isdisjoint(names) else None

    def _widths(self, schema: Schema) -> tuple[int, int]:
        """The fewest fields that a row may have, and the most.

        Rows may differ after the columns in use if the user named the ends, and the top rows differ.
        """
        sample, margin = self.sample, self.outline.margin
        lengths = {cells.extent(row) for row in sample.rows} if schema.basis == "options" else set()
        if len(lengths) > 2 or (len(lengths) == 2 and max(lengths) > sample.width):
            return margin, _ANY_WIDTH
        usual = cells.usual_width(sample.rows) if sample.rows else 0
        return margin + min(usual, sample.width), margin + sample.width

    def refuse_other_notations(self) -> None:
        """Raises for text that splits into rows, but not into a link on each."""
        sample, rows = self.sample, self.sample.rows
        lone = len(rows) + bool(sample.header) == 1 and not headings.standard_ends(sample.header or ())
        if lone and (self.outline.margin or (rows and sum(map(cells.is_text, rows[0])) > 3)):
            raise InputError("it has only one row, which looks like a header; the file may be cut short")
        if sample.width < 2:
            self._refuse_one_column()
        if not rows:
            return
        lengths = set(map(len, rows))
        if self._has_dicts and max(lengths) > 3:
            longest = next(" ".join(row) for row in rows if len(row) == max(lengths))
            raise InputError(
                f"{longest!r:.80} has more than two names before its attributes, "
                "so the names seem to have spaces; write the list with another separator, such as a comma"
            )
        if len(rows) > 3 and {len(b) - len(a) for a, b in pairwise(rows)} in ({1}, {-1}):
            raise InputError("its rows form a triangle, as half of a matrix does; fill them out with zeros")
        ragged = (
            sample.header is None and len(lengths) > 2 and self.outline.dialect.separator in (SPACES, "\t")
        )
        multiline = len(lengths) == 1 < min(lengths) and any(row[1].startswith(("{'", "{}")) for row in rows)
        if ragged or multiline or (sample.width > 2 and all(row[0].endswith(":") for row in rows)):
            raise InputError(
                "its rows are not one link each, as in an adjacency list; pass format='adjlist' for a "
                "node and its neighbours on each line, or source= and target= for links with other values "
                "after them"
            )
        if all(_OPEN_BRACKET.fullmatch(row[0]) for row in rows):
            raise InputError(
                f"each row opens a bracket, as in {rows[0][0]!r}; write one link on each line, without "
                "brackets"
            )

    def _refuse_one_column(self) -> None:
        values = cells.column(self.sample.rows, 0)
        if len(values) > 1 and (cells.is_numeric(values[1:]) or len(set(values)) <= len(values) / 2):
            raise NotANetwork("it has one column, like a list of labels")
        raise InputError(
            f"line {formats.line_number(self.outline.data, self.outline.body_start)}: "
            f"{[*values, self.sample.heading(0)][0][:60]!r} is one field, but a link needs two, "
            "separated by spaces, a tab, a comma, a semicolon or a pipe"
        )

    def _refuse_commented_links(self, listing: _core.Listing, *, everywhere: bool) -> None:
        """Raises for a line such as ``#tag bob``, which among text ids is as likely a link as a comment."""
        text, separator, nodes = self.outline, self.outline.dialect.separator, None
        stop = len(text.data) if everywhere else text.body_start
        for found in _TIGHT_COMMENT.finditer(text.data, 0, stop):
            line = found[0].decode(errors="replace").strip()
            fields = line.split(None if separator == SPACES else separator)
            if len(fields) == self.sample.width and not (line[0] == "#" and text.dialect.hash_values):
                nodes = nodes or set(listing.node_ids())
                in_body = found.start() >= text.body_start and separator != SPACES
                if in_body or fields[1].strip() in nodes:
                    raise InputError(
                        f"line {formats.line_number(text.data, found.start())}: {line[:60]!r} could be a "
                        "comment or a link; put a space after the mark, or quotes around the id"
                    )
