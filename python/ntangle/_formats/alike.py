"""Many small edge lists that are written alike, read in one parallel call.

Finding a table's schema takes ten times as long as parsing a few hundred links. Rust sorts the plainest
lists into families whose members differ only in values that no rule looks at. The first of each family is
then read in the usual way, and its schema serves the rest.
"""

from __future__ import annotations

from pathlib import Path

from ntangle._core import formats
from ntangle._errors import InputError
from ntangle._formats import delimited
from ntangle._formats.format import Request
from ntangle._formats.options import ReadOptions
from ntangle._formats.table import choices_of, is_measured, possible_pairs
from ntangle._network import Draft
from ntangle._tables import Schema, declared, headings
from ntangle._tables.header import has_known_words

MOST_BYTES = 1 << 16
"""All the rows of a smaller table are in its sample. In a larger one, parsing takes most of the time."""


def read_alike(paths: list[str], options: ReadOptions, threads: int | None) -> list[Draft | None]:
    """A draft for each file that is a plain edge list, and None for each that must be read on its own."""
    drafts: list[Draft | None] = [None] * len(paths)
    if len(paths) < 2 or options.by is not None or options.bipartite or callable(options.weight):
        return drafts
    for opening, members in formats.read_plain_lists(paths, MOST_BYTES, options.limits, threads):
        if len(members) < 2 or (found := _read_first(paths[members[0][0]], opening, options)) is None:
            continue
        model, schema, comments = found
        measured = is_measured(model, schema)
        for place, listing, third, ends, first in members:
            if first and has_known_words([*first, "0"]):
                continue
            draft = Draft(listing, unread_numbers=model.unread_numbers, schema=schema)
            if third is not None and schema.weight is not None:
                listing.set_weights(third)
            elif third is not None and model.edge_attributes:
                draft.edge_attributes = {
                    name: third.astype(values.dtype) for name, values in model.edge_attributes.items()
                }
            if measured and listing.num_links >= listing.num_nodes:
                draft.pairs = possible_pairs(*ends)
            if schema.directed is not None:
                listing.declare(schema.directed)
            if not comments or not declared.shortfall(comments, listing.num_nodes, listing.num_links):
                drafts[place] = draft
    return drafts


def _read_first(path: str, opening: int, options: ReadOptions) -> tuple[Draft, Schema, list[str]] | None:
    """A member's draft, schema and comments, unless the other members' values could give another schema."""
    try:
        text = Path(path).read_bytes()
        [draft] = delimited.read(Request(text, options, 1))
    except (InputError, OSError):
        return None
    outline, schema = delimited.TextTable(text, choices_of(options)).outline, draft.schema
    if not isinstance(schema, Schema) or schema.kind != "links" or schema.ends != (0, 1):
        return None
    if draft.notes or schema.two_sided or outline.body_start != opening:
        return None
    # Among text ids, a comment could be a link, and so could any but the usual header.
    has_names = not outline.sample.columns[0].is_numeric
    if has_names and any(comment[1:2].strip() for comment in outline.comments):
        return None
    if header := schema.header:
        known = headings.standard_ends(header) if has_names else headings.known_ends(header)
        if not known or headings.are_two_kinds(*header[:2]) or any(map(headings.names_network, header)):
            return None
    return draft, schema, outline.comments
