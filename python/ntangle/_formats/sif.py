"""Cytoscape's simple interaction format: a node, alone or with a relation and any number of targets."""

from __future__ import annotations

from ntangle import _core
from ntangle._errors import InputError
from ntangle._formats import delimited
from ntangle._formats.format import Request
from ntangle._formats.links import sides_after, weighed
from ntangle._network import Draft, as_attribute
from ntangle._tables.headings import known_ends, words

_RELATIONS = words("interaction interaction_type interactiontype relation relationship type sign effect")
"""Headings of the middle column. The format has no header, but programs that export tables write one."""


def read(request: Request) -> list[Draft]:
    """One tab anywhere makes tabs the separator, so that names may hold spaces."""
    text, options = request.data, request.options
    if options.names_ends or options.by is not None:
        return delimited.read(request)
    separator = "\t" if b"\t" in text else None
    rows = [list(filter(None, map(str.strip, line.split(separator)))) for line in text.decode().splitlines()]
    first = next(filter(None, rows), [])
    looks_headed = len(first) == 3 and (
        known_ends(first) == (0, 2)
        or (first[1].lower() in _RELATIONS and sum(row[1:2] == first[1:2] for row in rows) == 1 < len(rows))
    )
    if looks_headed if options.header is None else options.header:
        first.clear()
    places, links, relations = dict[str, int](), list[tuple[int, int]](), list[str]()
    for number, fields in enumerate(rows, 1):
        if len(fields) == 2:
            raise InputError(f"line {number}: {' '.join(fields)[:60]!r} has a relation, but no target")
        if fields:
            source, *targets = (places.setdefault(name, len(places)) for name in fields[:1] + fields[2:])
            links += ((source, target) for target in targets)
            relations += fields[1:2] * len(targets)
    options.limits.check("nodes", len(places))
    options.limits.check("edges", len(links))
    listing = _core.Listing(list(places), links, None, True)
    sides = sides_after(listing.split_sides(request.threads) if options.bipartite else None, listing)
    attributes = {"interaction": as_attribute(relations)} if links else {}
    return [weighed(Draft(listing, sides=sides, edge_attributes=attributes), options)]
