"""The formats that are recognised only to be refused, since several would pass for a table and be misread."""

from __future__ import annotations

import re
from collections.abc import Callable

from ntangle._formats.format import Format
from ntangle._formats.text import has_root

_SAVE_AGAIN = "save the network as GraphML or as an edge list"
_JUDGED_LINES = 1000
"""This many lines are enough for the nodes of an LGL file to come again as neighbours."""


def _starts(pattern: bytes, needed: bytes = b"") -> Callable[[bytes], object]:
    """A test of a text's start, with ``EOL`` for a line's end. A text without ``needed`` fails at once."""
    compiled = re.compile(pattern.replace(b"EOL", rb"[ \t]*+(?:\r\n|\r|\n)"))
    return lambda head: needed in head and compiled.match(head)


def _is_lgl(head: bytes) -> bool:
    """Whether lines ``# name`` head lists of neighbours. Unlike comments, many such names are nodes."""
    if not head.startswith(b"# "):
        return False
    lines = [words for line in head.splitlines()[:_JUDGED_LINES] if (words := line.split())]
    headed = [words[-1] for words in lines if words[0] == b"#"][1:]
    neighbours = {words[0] for words in lines}
    nodes = sum(name in neighbours for name in headed)
    return all(len(words) <= 2 for words in lines) and 3 * nodes > len(headed)


def _is_gin(head: bytes) -> bool:
    """The number of graphs, then a graph's nodes and class, then each node's label, degree and neighbours."""
    if not (found := re.match(rb"\d++\r?\n(\d{1,9}) -?\d++\r?\n", head)):
        return False
    rows = [line.split() for line in head[found.end() :].splitlines()[: min(int(found[1]), 20)]]
    return len(rows) > 1 and all(len(row) > 1 and row[1] == b"%d" % (len(row) - 2) for row in rows)


_LINE = rb"(?:[ \t][^\r\n]*+)?EOL"
_TGF = _starts(rb"1%b2%b(?:\d++%b)*+#EOL\d+[ \t]+\d" % (_LINE, _LINE, _LINE), b"#")
_GSPAN = _starts(rb"\s*t[ \t]+#[ \t]*\d[^\r\n]*+\s+v[ \t]+\d")
_MULTINET = _starts(
    rb"(?is)\s*#(VERSION|TYPE|LAYERS|ACTORS|ACTOR ATTRIBUTES)\b[ \w]{0,12}EOL.*?(?m:^)#EDGESEOL"
)
# A node and its degree, after any nodes of degree 0, and then a neighbour with its data.
_MULTILINE = _starts(
    rb"(?:#[^\r\n]*+EOL)*+(?:[^\r\n{]++(?<=[^\w.]0)EOL)*+[^\r\n{]++(?<=\d)EOL[^\r\n{]++\{[^\r\n]*+(?<=\})EOL",
    b"{",
)

UNREAD = (
    Format(
        "pickle",
        "a pickle",
        (".pkl", ".pickle", ".gpickle", ".pt", ".joblib"),
        "pickles are never loaded, since they can run code",
        binary=True,
    ),
    Format("r", "an R data file", (".rds", ".rdata"), _SAVE_AGAIN, binary=True),
    Format("ods", "an OpenDocument workbook", (".ods",), "save it as .xlsx or .csv", binary=True),
    Format("xgmml", "XGMML", (".xgmml",), "export it as GraphML or CX", has_root("graph")),
    Format("lgl", "LGL", (".lgl",), _SAVE_AGAIN, _is_lgl),
    Format("tgf", "TGF", (".tgf",), _SAVE_AGAIN, _TGF),
    Format("gspan", "a gSpan collection", (".gspan",), "save it as a TU data set or as graph6", _GSPAN),
    Format("gin", "a GIN or DGCNN collection", (), "use the TU data set of the same name", _is_gin),
    Format("gdf", "GUESS's GDF", (".gdf",), _SAVE_AGAIN, _starts(rb"(?i)\s*nodedef>")),
    Format(
        "mpx",
        "a multilayer list (multinet)",
        (".mpx",),
        "save its links as a table, and split it with by=",
        _MULTINET,
    ),
    Format("multiline", "a multiline adjacency list", (), _SAVE_AGAIN, _MULTILINE),
)
