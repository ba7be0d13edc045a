"""The one function that gives a table's schema. ``docs/tables.md`` lists its rules, in this order.

1. The user's options.
2. What the file or the object declares.
3. The header: labels that repeat those of the rows, or known names for the two ends.
4. The plain layouts of a matrix.
5. The first two columns that could hold nodes. :mod:`ntangle._tables.outcome` then checks that choice.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from ntangle._errors import InputError, NotANetwork
from ntangle._tables import cells, ends, headings, matrices, times
from ntangle._tables.sample import Sample
from ntangle._tables.schema import SHOWN_ROWS, Ambiguous, Choices, Schema


def find_schema(
    sample: Sample, choices: Choices, purpose: Literal["network", "log", "records"] = "network"
) -> Schema:
    """The role of each column of a table.

    A ``"network"`` is a list of links or a matrix, a ``"log"`` is a list with times, and ``"records"`` have a
    row for each node or network. Raises :class:`Ambiguous` where the rules allow several readings.
    """
    schema = Schema("links", sample.header, sample.rows[:SHOWN_ROWS])
    if purpose == "records":
        return replace(schema, kind="records", keys=_keys(sample))
    may_be_matrix = purpose == "network" and not choices.names_ends and choices.by is None
    if may_be_matrix and sample.rows and sample.width > 1 and (matrix := _matrix(schema, sample, choices)):
        return matrix
    return _links(schema, sample, choices, timed=purpose == "log")


def _matrix(schema: Schema, sample: Sample, choices: Choices) -> Schema | None:
    """The schema of a matrix, by rules 2 to 4, or None if the table is no matrix."""
    header, declared = sample.header, sample.declared.kind
    if declared == "links":
        return None
    if declared == "square" and (values := cells.block(sample.rows, 0, sample.width)) is not None:
        if not matrices.is_matrix(values, sample.height, choices):
            raise matrices.undecided(0, 1, square=True)
        declared = "matrix"
    found: matrices.MatrixColumns | None
    if declared == "matrix":
        found = matrices.LABELLED if header is not None and not header[0] else matrices.BARE
        schema = replace(schema, basis="declaration")
    elif header and (found := matrices.matching_labels(header, sample.rows, sample.height)):
        schema = replace(schema, basis="header")
    else:
        named = ends.named_ends(sample)
        # Names under an empty corner are those of a matrix's rows, even beside columns "p1" and "p2".
        named_rows = header and not header[0] and not cells.is_numeric(cells.column(sample.rows, 0))
        found = (
            None if named and (named.standard or not named_rows) else matrices.plain_matrix(sample, choices)
        )
    if found is None:
        return None
    return replace(schema, kind="matrix", labels=found.labels, values=range(found.first, sample.width))


def _links(schema: Schema, sample: Sample, choices: Choices, *, timed: bool) -> Schema:
    """The schema of a list of links. The weight and the times are set aside before the ends are chosen."""
    given = {option: sample.place(option, wanted) for option, wanted in choices.columns.items()}
    if len(set(given.values())) < len(given):
        raise InputError(f"{', '.join(given)}: each must be in another column than the others")
    taken: set[int | None] = set(given.values())
    names = list(map(headings.plain, sample.header or ()))
    if choices.weight is None and "weight" in names and names.index("weight") not in taken:
        given["weight"] = sample.place("weight", "weight")
        taken.add(given["weight"])
    named = ends.named_ends(sample)
    if named and not (choices.names_ends or taken.isdisjoint(named[:2])):
        raise InputError(f"{', '.join(given)}: each must be in another column than the source and the target")
    pair: list[int | None] = [given.get("source"), given.get("target")]
    nodes = pair if None not in pair or not named else [*pair, *named[:2]]

    start, end = given.get("time"), given.get("end")
    if start is None and end is None and (spell := times.find_spell(sample, taken | set(nodes))):
        start, end = spell
    if start is None and timed:
        start = times.find_time(sample, taken | set(nodes), None not in pair or named is not None)
    time, until = (() if place is None else times.with_clock(sample, place) for place in (start, end))
    taken |= {*time, *until}

    if choices.names_ends:
        schema = replace(schema, basis="options")
        if None in pair:
            others = [*(named or ())[:2], *(one.place for one in ends.candidates(sample, taken - set(pair)))]
            pair[pair.index(None)] = next((place for place in others if place not in taken), None)
    elif named:
        schema, pair = replace(schema, basis="header"), [named.first, named.second]
    elif len(free := ends.candidates(sample, taken)) > 1:
        chosen = free[:2] if choices.bipartite else ends.plain_ends(sample, free)
        if sample.declared.kind == "links":
            schema = replace(schema, basis="declaration")
        else:
            ends.refuse_other_tables(sample, *chosen)
        pair = [one.place for one in chosen]
    source, target = pair
    if source is None or target is None:
        raise NotANetwork("it has no two columns of nodes; if it does, name them with source= and target=")

    two_sided = bool(choices.bipartite) or sample.declared.two_sided
    if choices.bipartite is None and headings.are_two_kinds(sample.heading(source), sample.heading(target)):
        left, right = sample.columns[source], sample.columns[target]
        if left.is_numeric and right.is_numeric and left.share(right):
            raise Ambiguous(
                f"{left} and {right} share numbers, but seem to be different kinds of node; pass "
                "bipartite=True to keep them apart, or bipartite=False if they are the same nodes",
                [{"bipartite": True}, {"bipartite": False}],
            )
    return replace(
        schema,
        ends=(source, target),
        weight=given.get("weight"),
        by=given.get("by"),
        time=time,
        end=until,
        directed=_direction(sample, source, target),
        two_sided=two_sided,
    )


def _direction(sample: Sample, source: int, target: int) -> bool | None:
    """Whether links are directed, as comments, a column such as Gephi's ``Type`` or the headings say."""
    if sample.declared.directed is not None or sample.header is None:
        return sample.declared.directed
    for place, heading in enumerate(sample.header[: sample.width]):
        if headings.plain(heading) in ("type", "direction"):
            said = {level.casefold() for level in sample.columns[place].levels}
            if said in ({"directed"}, {"undirected"}):
                return said == {"directed"}
    pairs = headings.end_pairs(sample.header)
    return any(pair.directed and {source, target} == set(pair[:2]) for pair in pairs) or None


def _keys(sample: Sample) -> tuple[int, ...]:
    """The columns that could name the rows of a table of records, likeliest first.

    Those called ``id`` or ``name`` lead, then the first after any row numbers, then such as ``mouse_id``.
    """
    header = sample.header or [""] * sample.width
    named = [place for place, name in enumerate(header) if headings.plain(name) in headings.IDENTITIES]
    leading = range(
        min(len(header), 2 if header and headings.plain(header[0]) in headings.ROW_NUMBERS else 1)
    )
    others = [place for place, name in enumerate(header) if headings.ends_in_id(name)]
    return tuple(dict.fromkeys([*named, *leading, *others]))
