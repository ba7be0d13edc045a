"""UCINET's DL language: a header of sizes, a format and labels, then ``data:`` and one or more matrices.

Words are separated by spaces, commas or equals signs. Without labels, nodes are numbered from 1.
Source: the UCINET help page "DL Language".
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ntangle import _core
from ntangle._core import formats
from ntangle._errors import InputError
from ntangle._formats.format import Request
from ntangle._formats.links import sides_after, weighed
from ntangle._formats.matrix import two_sided_ids
from ntangle._network import Draft
from ntangle._tables import numbered_apart

SIGNATURE = re.compile(rb"(?i)\s*dl[\s,]+(?:(?:n[rcm]?)[\s=]+\d|format\b|labels\b)")

_WORD = re.compile(r'"([^"]*)"|([^\s,="]+)')
_PHRASE = re.compile(
    r'(?i)"[^"]*"|\b(?:(?P<size>n[rcm]?)\s*=\s*(?P<count>\d{1,18})|format\s*[=\s]\s*(?P<format>\w+)'
    r"|diagonal\s*[=\s]\s*(?P<diagonal>absent|present)"
    r"|(?:(?P<owner>row|col(?:umn)?|matrix|level)\s+)?labels\s*(?:(?P<embedded>[:=]?\s*embedded\s*:?)|:)"
    r"|(?P<bare>embedded)\s*:?|(?P<data>data\s*:))"
)
_FORMAT = re.compile(r"(fullmatrix|upperhalf|lowerhalf|edgelist|nodelist)([12]?)")
_SHORT = {"fm": "fullmatrix", "uh": "upperhalf", "lh": "lowerhalf", "el": "edgelist", "nl": "nodelist"}


@dataclass
class _DlHeader:
    sizes: dict[str, int] = field(default_factory=dict)
    format: str = "fullmatrix"
    diagonal: bool = True
    labels: dict[str, list[str]] = field(default_factory=dict)
    """Of each ``row``, ``col`` and ``mat``."""
    embedded: set[str] = field(default_factory=set)


class _DlNodes:
    """The rows, or the columns: their labels, and the place of each that the data names."""

    def __init__(self, count: int, labels: list[str], embedded: bool) -> None:
        self.count, self.labels, self.embedded = count, labels[:count], embedded
        # UCINET turns labels into capitals, so their case says nothing.
        self.places = {label.upper(): place for place, label in enumerate(self.labels)}

    def place(self, word: str) -> int:
        if not self.embedded and word.isascii() and word.isdigit() and 1 <= int(word[:19]) <= self.count:
            return int(word) - 1
        if word.upper() not in self.places:
            if len(self.labels) == self.count or (word.isdigit() and not self.embedded):
                raise InputError(f"{word!r} is not one of the header's {self.count:,} nodes")
            self.places[word.upper()] = len(self.labels)
            self.labels.append(word)
        return self.places[word.upper()]

    def ids(self, first: int) -> list[str]:
        return [*self.labels, *map(str, range(first + len(self.labels), first + self.count))]


def read(request: Request) -> list[Draft]:
    options, (header, body) = request.options, _header(b"\n".join(request.data.splitlines()).decode())
    sizes, count = header.sizes, header.sizes.get("nm", 1)
    height, width = sizes.get("nr", sizes.get("n")), sizes.get("nc", sizes.get("n"))
    if (kind := _FORMAT.fullmatch(header.format)) is None:
        raise InputError(
            f"the DL format {header.format!r} is not read; export it as a full matrix or an edge list"
        )
    if height is None or width is None:
        raise InputError("the DL header lacks n=, or nr= and nc=")
    options.limits.check("nodes", max(count, 1) * max(height, width))
    row_labels, column_labels = (header.labels.get(owner, []) for owner in ("row", "col"))
    # UCINET exports a square matrix with nr= and nc= too, but then labels its rows and columns alike.
    two_mode = (
        bool(options.bipartite)
        or kind[2] == "2"
        or height != width
        or ("n" not in sizes and kind[2] != "1" and set(row_labels) != set(column_labels))
    )
    rows = _DlNodes(height, row_labels or column_labels * (not two_mode), "row" in header.embedded)
    columns = _DlNodes(width, column_labels, "col" in header.embedded) if two_mode else rows
    if kind[1] in ("edgelist", "nodelist"):
        parts = re.split(r"(?m)^[ \t]*[!|][ \t]*$", body.rstrip().rstrip("!|"))
        matrices = [_listed(part, kind[1], rows, columns) for part in parts]
    else:
        matrices = list(_cells(_words(body), count, header, rows, columns))
    if len(matrices) != count:
        raise InputError(f"the header promises {count:,} matrices, but there are {len(matrices):,}")
    ids: list[str] | tuple[int, int] = (1, height + width * two_mode)
    if rows.labels or columns.labels:
        ids = numbered_apart(two_sided_ids(rows.ids(1), columns.ids(height + 1) if two_mode else []))
    names, first_side, drafts = numbered_apart(header.labels.get("mat", [])), height if two_mode else None, []
    for place, (links, values) in enumerate(matrices):
        options.limits.check("edges", len(links))
        plain = (values == 1).all() and not options.needs_weights and options.weight is None
        links[:, 1] += first_side or 0
        listing = _core.Listing(ids, links, None if plain else values, not header.format.endswith("half"))
        listing.matrix = header.format == "fullmatrix"
        name = names[place] if len(names) == count > 1 else None
        drafts.append(weighed(Draft(listing, sides=sides_after(first_side, listing), name=name), options))
    return drafts


def _words(text: str) -> list[str]:
    return [quoted or plain for quoted, plain in _WORD.findall(text)]


def _header(text: str) -> tuple[_DlHeader, str]:
    """The header, and the data after it. A list of labels runs up to the next phrase."""
    header, owners, start = _DlHeader(), list[str](), 0
    text = re.sub(r"(?i)^(\s*dl[\s,]+n[rc]?)\s+(?=\d)", r"\1=", text)
    for phrase in _PHRASE.finditer(text):
        if phrase[0].startswith('"'):
            continue
        header.labels |= {owner: _words(text[start : phrase.start()]) for owner in owners}
        owners, start = [], phrase.end()
        if phrase["data"]:
            return header, text[start:]
        if phrase["size"]:
            header.sizes[phrase["size"].lower()] = int(phrase["count"])
        elif name := (phrase["format"] or "").lower():
            header.format = _SHORT.get(name.rstrip("12"), name.rstrip("12")) + name[len(name.rstrip("12")) :]
        elif phrase["diagonal"]:
            header.diagonal = phrase["diagonal"].lower() == "present"
        else:
            owners = (
                [phrase["owner"].lower()[:3].replace("lev", "mat")] if phrase["owner"] else ["row", "col"]
            )
            if phrase["embedded"] or phrase["bare"]:
                header.embedded.update(owners)
                owners = []
    raise InputError("the DL header has no 'data:' after it; the file may be cut short")


def _listed(
    text: str, kind: str, rows: _DlNodes, columns: _DlNodes
) -> tuple[NDArray[Any], NDArray[np.float64]]:
    """The links and values of a list. A line is a pair and perhaps a value, or a row and its columns."""
    links, values = list[tuple[int, int]](), list[str]()
    for words in filter(None, map(_words, text.splitlines())):
        row, others = rows.place(words[0]), words[1:2] if kind == "edgelist" else words[1:]
        links += [(row, columns.place(other)) for other in others]
        values += words[2:3] if kind == "edgelist" and len(words) > 2 else ["1"] * len(others)
    return np.array(links, np.uint32).reshape(-1, 2), formats.as_weights(values)


def _cells(
    words: list[str], count: int, header: _DlHeader, rows: _DlNodes, columns: _DlNodes
) -> Iterator[tuple[NDArray[Any], NDArray[np.float64]]]:
    """The links and values of each matrix. Embedded labels stand above it and before each of its rows."""
    height, width, gap = rows.count, columns.count, int(not header.diagonal)
    if height * (width - 1) // 2 * count > len(words) or count > len(words) + 1:
        raise InputError(f"the header promises {height:,} by {width:,} values; the file is cut short")
    row, column = np.indices((height, width))
    present = {"upperhalf": column >= row + gap, "lowerhalf": column <= row - gap}.get(
        header.format, (row != column) | header.diagonal
    )
    above, before = width * ("col" in header.embedded), int("row" in header.embedded)
    lengths = present.sum(axis=1) + before
    if len(words) != count * (size := above + int(lengths.sum())):
        raise InputError(
            f"the header promises {count * size:,} labels and values, but there are {len(words):,}; the file "
            "may be cut short"
        )
    for matrix in np.array(words, object).reshape(count, size):
        starts = above + lengths.cumsum() - lengths
        across = [columns.place(word) for word in matrix[:above]] or range(width)
        down = [rows.place(word) for word in matrix[starts]] if before else range(height)
        values = formats.as_weights(np.delete(matrix, [*range(above), *(starts if before else ())]).tolist())
        links = np.column_stack(
            [np.array(down, np.uint32)[row[present]], np.array(across, np.uint32)[column[present]]]
        )
        yield links[np.abs(values) > 0], values[np.abs(values) > 0]
