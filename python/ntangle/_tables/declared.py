"""What an edge list says of itself, in SNAP's and KONECT's comments or in a first line of counts."""

from __future__ import annotations

import re
from collections.abc import Callable

from ntangle._errors import InputError
from ntangle._tables import cells
from ntangle._tables.cells import Rows
from ntangle._tables.sample import Declared

_KONECT = re.compile(r"%\s*(sym|asym|bip)\b")
_KONECT_COUNTS = re.compile(r"%\s*([0-9]{1,18})\s+[0-9]+\s+[0-9]+")
_KONECT_TIME = 3
"""KONECT's columns are the source, the target, the weight and the time."""
_LOOPS = 0.02
"""SNAP may count each link both ways, and then counts a loop once. Loops are at most this share."""
_SNAP_COUNTS = re.compile(r"#\s*Nodes:\s*([0-9]{1,18})\s+Edges:\s*([0-9]{1,18})")
_SNAP_DIRECTED = re.compile(r"#\s*Directed graph\b")


def declaration(comments: list[str], rows: Rows, separator: str) -> Declared:
    """What the opening comments, or the dicts that end the rows, say about a table."""
    if comments and (found := _KONECT.match(comments[0])):
        return Declared("links", {"sym": False, "asym": True}.get(found[1]), found[1] == "bip", _KONECT_TIME)
    directed = bool(comments) and _SNAP_DIRECTED.match(comments[0]) is not None
    return Declared("links" if ends_in_dicts(rows) else None, directed or None, by_commas=separator == ",")


def ends_in_dicts(rows: Rows) -> bool:
    """Whether the rows end in dicts, as NetworkX writes the attributes of each edge."""
    return bool(rows) and rows[0][-1].startswith(("{'", "{}"))


def shortfall(comments: list[str], nodes: int, rows: int) -> InputError | None:
    """The error for a list with fewer links than it declares. Counting each link both ways is no fault."""
    for comment in comments:
        if found := _SNAP_COUNTS.fullmatch(comment):
            promised, all_nodes = int(found[2]), int(found[1]) == nodes
        elif _KONECT.match(comments[0]) and (found := _KONECT_COUNTS.fullmatch(comment)):
            promised, all_nodes = int(found[1]), False
        else:
            continue
        if rows < promised and not (all_nodes and promised <= 2 * rows <= (1 + _LOOPS) * promised):
            return InputError(
                f"the comment {comment!r} promises {promised:,} links, but there are {rows:,}; the file is "
                "cut short (if on purpose, remove that comment)"
            )
    return None


def is_count_line(rows: Rows, count_rows: Callable[[int], int]) -> bool:
    """Whether the first row is ``nodes links`` or ``rows columns links``, and cannot well be a link."""
    if len(rows) < 2 or len(rows[0]) not in (2, 3):
        return False
    if not all(re.fullmatch("[0-9]{1,18}", cell) for cell in rows[0]):
        return False
    *sizes, links = map(int, rows[0])
    unlike_a_link = links > sizes[0] if len(sizes) == 1 else sizes[0] == sizes[1]
    if len(rows[0]) == len(rows[1]) and not (unlike_a_link and len(rows) > 4):
        return False
    ids = cells.block(rows[1:], 0, 2)
    return ids is not None and bool(ids.max() <= max(sizes)) and links == count_rows(links) - 1
