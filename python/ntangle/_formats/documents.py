"""What Rust parses whole: GraphML, GEXF, GML, Pajek, DOT, METIS, DIMACS, adjacency lists and graph6."""

from __future__ import annotations

import re

from ntangle._core import formats
from ntangle._errors import NotANetwork
from ntangle._formats.format import Request
from ntangle._formats.links import sides_after, weighed
from ntangle._formats.text import HEAD, xml_root
from ntangle._network import Draft, as_attribute

_METIS_HEADER = re.compile(
    rb"(?:\s|%[^\r\n]*+)*+(\d{1,18})[ \t]+\d+(?:[ \t]+[01]{1,3}(?:[ \t]+\d+)?)?[ \t]*[\r\n]"
)
_BLANK = re.compile(rb"\s*")
_GRAPH6_LINE = re.compile(rb"([@-}])([?-~]*+)[ \t]*+(?:\r?\n|\Z)")


def read(name: str, request: Request) -> list[Draft]:
    options = request.options
    # With an empty name, the parser leaves all the values of the edges for a function to choose from.
    weight = "" if callable(options.weight) else None if options.weight is None else str(options.weight)
    drafts = []
    for listing, nodes, edges, first_side, notes in formats.read_documents(
        name, request.data, weight, options.limits, request.threads
    ):
        of_nodes, of_edges = ({name: as_attribute(values) for name, values in one} for one in (nodes, edges))
        draft = Draft(
            listing, of_nodes, sides_after(first_side, listing), tuple(notes), edge_attributes=of_edges
        )
        # The other formats have one unnamed value, which is the third on its line.
        own_names = (weight,) if name in ("graphml", "gexf", "gml", "dot") else ("weight", "2")
        taken = weight is None or (weight and listing.weighted and weight in own_names)
        drafts.append(draft if taken else weighed(draft, options))
    return drafts


def read_other_xml(request: Request) -> list[Draft]:
    """XML whose start shows neither GraphML nor GEXF. Comments may fill it, and the parser sees past them."""
    if root := xml_root(request.data[:HEAD]):
        raise NotANetwork(f"it is XML with the root <{root}>, neither GraphML nor GEXF")
    return read("graphml", request)


def read_graph6(request: Request) -> list[Draft]:
    listings = formats.read_graph6(request.data, request.options.limits, request.threads)
    return [weighed(Draft(listing), request.options) for listing in listings]


def is_graph6(head: bytes) -> bool:
    """Whether a text has graph6's header, sparse6's colon, or lines as long as their first letters say."""
    if re.match(rb">>(graph|sparse|digraph)6<<|:[?-~]+\s*(\n|$)", head):
        return True
    at = 0
    # The last line of a long file's head may be cut.
    while at < HEAD // 2 and not _BLANK.fullmatch(head, at):
        if not (line := _GRAPH6_LINE.match(head, at)):
            return False
        nodes, at = line[1][0] - 63, line.end()
        if len(line[2]) != -(-nodes * (nodes - 1) // 12) or nodes < 2:
            return False
    return at > 0


def is_metis(text: bytes) -> bool:
    """Whether a header that METIS could have is followed by a line for each of its nodes."""
    if not (header := _METIS_HEADER.match(text)):
        return False
    body = text[header.end() :].removeprefix(b"\n" if header[0].endswith(b"\r") else b"")
    comments = body.count(b"\n%") + body.startswith(b"%")
    filled, every = (part.count(b"\n") + 1 - comments for part in (body.rstrip(), body))
    return filled <= int(header[1]) <= every


def could_be_metis(text: bytes) -> bool:
    """Whether a ``.graph`` file is METIS. An edge list of that name has lines of equal width."""
    lines = (line for line in text[:HEAD].splitlines()[:-1] if line.strip() and line[:1] not in b"%#")
    widths = [len(line.split()) for line in lines]
    return bool(_METIS_HEADER.match(text)) and (is_metis(text) or len(set(widths[1:])) > 1 or 1 in widths)
