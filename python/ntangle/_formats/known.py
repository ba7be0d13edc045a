"""The table of file formats. Their signatures are tried in this order."""

from __future__ import annotations

import re
from functools import partial
from typing import Literal, TypeAlias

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
from ntangle._formats.format import Format, Reader
from ntangle._formats.text import xml_root
from ntangle._formats.unread import UNREAD


def _document(name: str) -> Reader:
    return partial(documents.read, name)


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

_BINARY = (
    Format(
        "npy",
        "a NumPy array",
        (".npy",),
        numpy_files.read_npy,
        re.compile(rb"\x93NUMPY").match,
        signed=True,
        binary=True,
        tabular=True,
    ),
    Format(
        "mat",
        "a MATLAB file",
        (".mat",),
        matlab.read,
        matlab.is_binary,
        confirms=matlab.is_version_4,
        binary=True,
        tabular=True,
        bytes_an_edge=4,
    ),
    Format(
        "xlsx",
        "a workbook",
        (".xlsx", ".xlsm"),
        spreadsheet.read,
        lambda data: data.startswith(b"PK") and spreadsheet.is_workbook(data),
        signed=True,
        binary=True,
        tabular=True,
    ),
    Format(
        "xls",
        "an old workbook",
        (".xls",),
        spreadsheet.read,
        spreadsheet.is_workbook,
        binary=True,
        tabular=True,
    ),
    Format(
        "parquet",
        "Parquet",
        (".parquet", ".pq"),
        parquet.read,
        re.compile(parquet.MAGIC + rb"[\0-\x1f]").match,
        signed=True,
        binary=True,
        tabular=True,
        bytes_an_edge=4,
    ),
    Format(
        "npz",
        "a NumPy archive",
        (".npz",),
        numpy_files.read_npz,
        numpy_files.is_npz,
        signed=True,
        binary=True,
        tabular=True,
        bytes_an_edge=4,
    ),
)

_TEXT = (
    Format(
        "graphml",
        "GraphML",
        (".graphml",),
        _document("graphml"),
        lambda head: xml_root(head) == "graphml",
        signed=True,
        bytes_an_edge=80,
    ),
    Format(
        "gexf",
        "GEXF",
        (".gexf",),
        _document("gexf"),
        lambda head: xml_root(head) == "gexf",
        signed=True,
        bytes_an_edge=80,
    ),
    Format(
        "xml",
        "XML",
        (".xml",),
        documents.read_other_xml,
        re.compile(rb"\s*<[?!]").match,
        confirms=xml_root,
        bytes_an_edge=80,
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
        re.compile(rb'\s*(\{\s*["}]|\[\s*[\[{\]"])').match,
        tabular=True,
        bytes_an_edge=40,
    ),
    Format("pajek", "Pajek", (".net", ".paj", ".pajek"), _document("pajek"), _is_pajek, confirms=_is_pajek),
    Format(
        "gml",
        "GML",
        (".gml",),
        _document("gml"),
        lambda head: b"[" in head and _GML.match(head),
        signed=True,
        bytes_an_edge=50,
    ),
    Format(
        "dot",
        "DOT",
        (".dot", ".gv"),
        _document("dot"),
        lambda head: b"{" in head and _DOT.match(head),
        bytes_an_edge=20,
    ),
    Format("dl", "UCINET DL", (".dl",), ucinet.read, ucinet.SIGNATURE.match, signed=True),
    Format(
        "dimacs",
        "DIMACS",
        (".dimacs", ".col", ".clq", ".gr"),
        _document("dimacs"),
        _DIMACS.match,
        confirms=_DIMACS.match,
    ),
    GRAPH6,
    Format(
        "metis",
        "METIS",
        (".metis", ".graph"),
        _document("metis"),
        resembles=documents.is_metis,
        confirms=documents.could_be_metis,
    ),
    Format("adjlist", "an adjacency list", (".adjlist",), _document("adjlist")),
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
