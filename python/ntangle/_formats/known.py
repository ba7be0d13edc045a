"""The table of file formats. Their signatures are tried in this order."""

from __future__ import annotations

import re
from functools import partial
from typing import Any, Literal, TypeAlias

from ntangle._formats import (
    delimited,
    documents,
    matlab,
    matrix_market,
    node_link,
    numpy_files,
    ogb,
    parquet,
    sif,
    spreadsheet,
    tu,
    ucinet,
)
from ntangle._formats.format import Format
from ntangle._formats.text import has_root, xml_root
from ntangle._formats.unread import UNREAD


def _document(name: str, title: str, suffixes: tuple[str, ...], *more: Any, **fields: Any) -> Format:
    """A format that Rust parses whole. The other arguments are those of a Format, after its reader."""
    return Format(name, title, suffixes, partial(documents.read, name), *more, **fields)


def _is_pajek(head: bytes) -> bool:
    return b"*" in head and bool(re.search(rb"(?i)(?:^|[\r\n])[ \t]*\*[ \t]*(vertices|network)\b", head))


_GML = re.compile(rb'(?i)(?:\s|#[^\r\n]*+|(?!graph\b)\w++\s++(?:"[^"]*+"|[^\s"\[]++))*+graph\s*\[')
_DOT = re.compile(
    rb'(?is)(?:\s|(?:#|//)[^\r\n]*+|/\*.*?\*/)*+(?:strict\s+)?(?:di)?graph\b\s*+(?:"[^"]*+"|[\w.\x80-\xff-]++)?\s*+\{'
)
_DIMACS = re.compile(
    rb"(?:\s|[c%#][^\r\n]*+)*+p[ \t]+(?:edges?|col|sp|max|min|asn|tw|td|ds|cep)[ \t]+\d+[ \t]+\d"
)

TABLE = Format(
    "table",
    "an edge list or a matrix",
    (".txt", ".csv", ".tsv", ".tab", ".dat", ".edges", ".edge", ".edgelist", ".el", ".ncol"),
    delimited.read,
    tabular=True,
)
TU = Format("tu", "a TU data set", (), tu.read, several=True)
OGB = Format("ogb", "an OGB data set", (), ogb.read, several=True)
GRAPH6 = Format(
    "graph6",
    "graph6 or sparse6",
    (".g6", ".s6", ".d6", ".graph6", ".sparse6"),
    documents.read_graph6,
    signature=documents.is_graph6,
    several=True,
    bytes_an_edge=2,
)

_binary = partial(Format, binary=True, tabular=True)
_packed = partial(_binary, bytes_an_edge=4)
_NPY, _PARQUET = re.compile(rb"\x93NUMPY"), re.compile(parquet.MAGIC + rb"[\0-\x1f]")
_BINARY = (
    _binary("npy", "a NumPy array", (".npy",), numpy_files.read_npy, _NPY.match, signed=True),
    _packed("mat", "a MATLAB file", (".mat",), matlab.read, matlab.is_binary, confirms=matlab.is_version_4),
    _binary("xlsx", "a workbook", (".xlsx", ".xlsm"), spreadsheet.read, spreadsheet.is_xlsx, signed=True),
    _binary("xls", "an old workbook", (".xls",), spreadsheet.read, spreadsheet.is_workbook),
    _packed("parquet", "Parquet", (".parquet", ".pq"), parquet.read, _PARQUET.match, signed=True),
    _packed("npz", "a NumPy archive", (".npz",), numpy_files.read_npz, numpy_files.is_npz, signed=True),
)

_XML, _JSON = re.compile(rb"\s*<[?!]"), re.compile(rb'\s*(\{\s*["}]|\[\s*[\[{\]"])')
_TEXT = (
    _document("graphml", "GraphML", (".graphml",), has_root("graphml"), signed=True, bytes_an_edge=80),
    _document("gexf", "GEXF", (".gexf",), has_root("gexf"), signed=True, bytes_an_edge=80),
    Format(
        "xml", "XML", (".xml",), documents.read_other_xml, _XML.match, confirms=xml_root, bytes_an_edge=80
    ),
    Format(
        "mtx",
        "Matrix Market",
        (".mtx", ".mm"),
        matrix_market.read,
        matrix_market.has_banner,
        confirms=matrix_market.has_size_line,
    ),
    Format("octave", "Octave's text format", (), matlab.read_octave, matlab.is_octave, tabular=True),
    Format(
        "json",
        "JSON",
        (".json", ".cyjs", ".cx", ".cx2"),
        node_link.read,
        _JSON.match,
        tabular=True,
        bytes_an_edge=40,
    ),
    _document("pajek", "Pajek", (".net", ".paj", ".pajek"), _is_pajek, confirms=_is_pajek),
    _document(
        "gml", "GML", (".gml",), lambda head: b"[" in head and _GML.match(head), signed=True, bytes_an_edge=50
    ),
    _document(
        "dot", "DOT", (".dot", ".gv"), lambda head: b"{" in head and _DOT.match(head), bytes_an_edge=20
    ),
    Format("dl", "UCINET DL", (".dl",), ucinet.read, ucinet.SIGNATURE.match, signed=True),
    _document("dimacs", "DIMACS", (".dimacs", ".col", ".clq", ".gr"), _DIMACS.match, confirms=_DIMACS.match),
    GRAPH6,
    _document(
        "metis",
        "METIS",
        (".metis", ".graph"),
        resembles=documents.is_metis,
        confirms=documents.could_be_metis,
    ),
    _document("adjlist", "an adjacency list", (".adjlist",)),
    Format("sif", "SIF", (".sif",), sif.read, tabular=True),
    TABLE,
)

FORMATS = {one.name: one for one in (*UNREAD, *_BINARY, *_TEXT)}
BY_SUFFIX = {suffix: one for one in FORMATS.values() for suffix in one.suffixes}
SUFFIXES = {*BY_SUFFIX, ".zip"}
TABLE_SUFFIXES = {*TABLE.suffixes, ".sif", ".xlsx", ".xlsm", ".xls", ".parquet", ".pq"}

FormatName: TypeAlias = Literal[
    "table",
    "adjlist",
    "dimacs",
    "dl",
    "dot",
    "gexf",
    "gml",
    "graph6",
    "graphml",
    "json",
    "mat",
    "metis",
    "mtx",
    "npy",
    "npz",
    "octave",
    "pajek",
    "parquet",
    "sif",
    "xls",
    "xlsx",
]
"""What ``format=`` takes: the formats that are read from one file."""
