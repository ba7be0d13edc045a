"""From any table to its networks: finds the schema, reads the rows by it, and checks the outcome."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ntangle import _core
from ntangle._errors import InputError
from ntangle._formats.links import called_weights, sides_after
from ntangle._formats.matrix import Matrix, matrix_draft
from ntangle._formats.options import ReadOptions
from ntangle._network import Draft, clean_each
from ntangle._tables import (
    Ambiguous,
    Choices,
    LinksRead,
    Sample,
    Schema,
    check_outcome,
    find_schema,
    headings,
    id_text,
    natural_key,
)
from ntangle._tables.display import reading_lines, table_lines
from ntangle._tables.schema import Options

ATTRIBUTE_CELLS = 250_000
"""Spare columns become edge attributes up to this many cells. Past it they would cost more than the links."""
_MOST_READINGS = 6
"""An error shows at most this many readings, since the table is read once for each."""


class Links(NamedTuple):
    """The rows of a list of links, in the table's order."""

    listing: _core.Listing
    columns: dict[int, Any]
    """The other columns that were asked for, as arrays or Series, by position."""
    where: Callable[[int], str]
    """Names a row in a message, if other columns were asked for."""
    notes: tuple[str, ...] = ()


class InputTable(ABC):
    """A file, a sheet, a DataFrame or an array. Only its sample has been read."""

    sample: Sample

    @abstractmethod
    def links(
        self, schema: Schema, others: Sequence[int], options: ReadOptions, threads: int | None
    ) -> Links:
        """The ends and the weights of all rows, and their cells in ``others``."""

    @abstractmethod
    def payloads(self, schema: Schema, options: ReadOptions, threads: int | None) -> Iterable[Any]:
        """Each row, as a function in ``weight=`` takes it."""

    @abstractmethod
    def matrix(self, schema: Schema, options: ReadOptions, threads: int | None) -> Matrix: ...

    def attribute(self, column: Any) -> NDArray[Any]:
        """One of ``Links.columns`` in the form in which attributes are held."""
        return np.asarray(column)

    def choices(self, options: ReadOptions) -> Choices:
        return choices_of(options)

    def measures(self, schema: Schema) -> tuple[str | int, ...]:
        """What ``weight=`` would take for each spare column of numbers that are no times or row numbers."""
        sample = self.sample
        spare = [sample.columns[place] for place in range(sample.width) if place not in schema.used]
        return tuple(
            sample.option(one.place)
            for one in spare
            if one.is_numeric
            and not (one.is_unix_sized or one.name in headings.PERIODS | headings.ROW_NUMBERS)
            and (one.place > 0 or one.name)
        )


def choices_of(options: ReadOptions) -> Choices:
    weight = None if callable(options.weight) else options.weight
    return Choices(
        options.source,
        options.target,
        weight,
        options.by,
        options.bipartite,
        options.header,
        weighs_rows=callable(options.weight),
    )


def table_drafts(
    open_table: Callable[[ReadOptions], InputTable], options: ReadOptions, threads: int | None
) -> list[Draft]:
    """One network, or one for each value of ``by=``. A doubt is raised with what each reading would give."""
    table = open_table(options)
    try:
        return _drafts(table, options, threads)
    except Ambiguous as doubt:
        raise explained(
            doubt, table.sample, lambda other: _drafts(open_table(other), other, threads), options
        ) from None


def explained(
    doubt: Ambiguous, sample: Sample, read: Callable[[ReadOptions], list[Draft]], options: ReadOptions
) -> InputError:
    """The error for a doubt: its cause, the first rows, and the size of each reading that can be read."""
    readings: list[tuple[Options, list[tuple[int, int]]]] = []
    waiting = list(doubt.readings)
    while waiting and len(readings) < _MOST_READINGS:
        reading = waiting.pop(0)
        try:
            networks = clean_each(read(replace(options, **reading)))
        except Ambiguous as further:
            waiting[:0] = [reading | more for more in further.readings if reading.keys().isdisjoint(more)]
            continue
        except InputError:
            continue
        sizes = [(one.num_nodes, one.num_edges) for one in networks if not isinstance(one, InputError)]
        readings.append((reading, sizes))
    lines = [f"{doubt}. The table begins", *table_lines(sample.header, sample.rows)]
    return InputError(
        "\n".join([*lines, *["and could be read with"] * bool(readings), *reading_lines(readings)])
    )


def _drafts(table: InputTable, options: ReadOptions, threads: int | None) -> list[Draft]:
    choices = table.choices(options)
    schema = find_schema(table.sample, choices)
    if schema.kind == "matrix":
        draft = matrix_draft(table.matrix(schema, options, threads), options)
        draft.schema = schema
        return [draft]
    spare, notes = attribute_columns(table.sample, schema)
    others = spare if schema.by is None else [*spare, schema.by]
    rows = read_links(table, schema, others, choices, options, threads)
    kept = list(map(table.sample.heading, spare))
    whole = Draft(
        rows.listing,
        notes=rows.notes + notes,
        edge_attributes={
            table.sample.heading(place): table.attribute(rows.columns[place]) for place in spare
        },
        unread_numbers=tuple(one for one in table.measures(schema) if one not in kept),
    )
    parts = [whole] if schema.by is None else _split(whole, rows.columns[schema.by], rows.where)
    return [finished_links(part, schema, choices.weighs_rows, threads) for part in parts]


def attribute_columns(sample: Sample, schema: Schema) -> tuple[list[int], tuple[str, ...]]:
    """The spare columns that have a heading of their own, or a note if they are too large to keep."""
    spare = [
        place
        for place in range(sample.width if sample.header else 0)
        if place not in schema.used
        and sample.option(place) != place
        and all(place < len(row) for row in sample.rows)
    ]
    if len(spare) * sample.height > ATTRIBUTE_CELLS:
        return [], ("the spare columns are too large to keep as edge attributes",)
    return spare, ()


def read_links(
    table: InputTable,
    schema: Schema,
    others: Sequence[int],
    choices: Choices,
    options: ReadOptions,
    threads: int | None,
) -> Links:
    """The rows of a list with their weights, once the outcome has been checked."""
    rows = table.links(schema, others, options, threads)
    notes = check_outcome(table.sample, schema, choices, LinksRead(rows.listing, threads))
    if callable(options.weight):
        rows.listing.set_weights(called_weights(options.weight, table.payloads(schema, options, threads)))
    return rows._replace(notes=notes + rows.notes)


def finished_links(draft: Draft, schema: Schema, weighed: bool, threads: int | None) -> Draft:
    """Gives a draft the direction and the sides that its schema declares."""
    listing, draft.schema = draft.listing, schema
    if schema.directed is not None:
        listing.declare(schema.directed)
    if schema.two_sided:
        draft.sides = sides_after(listing.split_sides(threads), listing)
    if (weighed or is_measured(draft, schema)) and listing.num_links >= listing.num_nodes:
        draft.pairs = possible_pairs(*listing.count_ends(threads))
    return draft


def possible_pairs(sources: int, targets: int) -> int | None:
    """``Draft.pairs``. A star links all its pairs as a matter of course, so it has none."""
    return sources * targets if min(sources, targets) > 1 else None


def is_measured(draft: Draft, schema: Schema) -> bool:
    """Whether the rows carry numbers, so that a row for every pair is worth pointing out."""
    numeric = (values.dtype.kind in "iuf" for values in draft.edge_attributes.values())
    return schema.weight is not None or bool(draft.unread_numbers) or any(numeric)


def _split(whole: Draft, names: Any, where: Callable[[int], str]) -> list[Draft]:
    """A draft for each name, in the names' order. Its nodes are those of its own rows."""
    import pandas as pd

    codes, distinct = pd.factorize(names)
    spelled = [id_text(name).strip() for name in distinct.tolist()]
    if (unnamed := np.array([not name for name in spelled] + [True])[codes]).any():
        raise InputError(f"{where(int(np.argmax(unnamed)))}: the column of by= is empty")
    if not len(codes):
        raise InputError("the table has no rows for by= to split")
    ordered = sorted(set(spelled), key=natural_key)
    places = {name: place for place, name in enumerate(ordered)}
    groups = np.array([places[name] for name in spelled])[codes]
    ids, links, weights = whole.listing.node_ids(), whole.listing.links(), whole.listing.weights()
    drafts = []
    each = np.split(np.argsort(groups, kind="stable"), np.cumsum(np.bincount(groups))[:-1])
    for name, rows in zip(ordered, each, strict=True):
        nodes, own = np.unique(links[rows], return_inverse=True)
        listing = _core.Listing(
            [ids[node] for node in nodes.tolist()],
            own.reshape(-1, 2).astype(np.uint32),
            None if weights is None else weights[rows],
            True,
        )
        attributes = {key: values[rows] for key, values in whole.edge_attributes.items()}
        drafts.append(replace(whole, listing=listing, edge_attributes=attributes, name=name))
    return drafts
