"""Matrix Market. Nodes are numbered from 1, as in the file.

SciPy's parser is fast, but it reads ``0,5`` as 0, and it crashes the process on a zero byte or on a dense
array of the wrong size. So it gets only lists of coordinates that hold nothing but numbers.
"""

from __future__ import annotations

import io
import re

import numpy as np
from numpy.typing import NDArray

from ntangle._errors import InputError
from ntangle._formats.format import Request
from ntangle._formats.matrix import Matrix, matrix_draft
from ntangle._formats.options import library_errors
from ntangle._formats.text import HEAD, read_numbers
from ntangle._network import Draft

_BANNER = re.compile(rb"\s*%+\s*MatrixMarket([^\r\n]*)", re.IGNORECASE)
"""Network Repository writes it with one percent sign."""
_IN_NUMBERS = b"0123456789+-.eE \t\n" + b"naifty" + b"NAIFTY"
"""The characters of the body. The letters spell ``NaN`` and ``Infinity``."""
_COMMENTS = re.compile(rb"(?:\s|%[^\n]*+)*+")
_SIZES = re.compile(rb"(\d{1,18})[ \t]+(\d{1,18})[ \t]+(\d{1,18})[ \t]*\n")


def has_banner(head: bytes) -> bool:
    return bool(_BANNER.match(head)) or b"%%MatrixMarket".startswith(head)


def has_size_line(text: bytes) -> bool:
    """Whether a file without a banner starts with its sizes. If not, it is an edge list."""
    body = _body(text)
    return (sizes := _SIZES.match(body)) is not None and int(sizes[3]) == body.count(b"\n") - 1


def read(request: Request) -> list[Draft]:
    from scipy.io import mminfo, mmread

    options, (banner, body) = request.options, _standard(request.data)
    if stray := body.translate(None, _IN_NUMBERS):
        at = body.index(stray[0])
        line = body[body.rfind(b"\n", 0, at) + 1 : body.index(b"\n", at)].decode(errors="replace")
        raise InputError(f"{line[:60]!r} is not a line of plain numbers, as Matrix Market requires")
    data = b"%%MatrixMarket " + banner + b"\n" + body
    with library_errors("Matrix Market file"):
        height, width, entries, layout, _, symmetry = mminfo(io.BytesIO(data))
        options.limits.check("nodes", max(height, width))
        if symmetry != "general" and height != width:
            raise InputError(f"the banner says {symmetry}, but the matrix is {height:,} by {width:,}")
        if layout == "array" and symmetry != "general":
            entries = height * (width + (-1 if symmetry == "skew-symmetric" else 1)) // 2
        options.limits.check("edges", entries)
        if entries > (lines := body.count(b"\n") - 1):
            raise InputError(
                f"the header promises {entries:,} entries, but there are {lines:,}; the file is cut short"
            )
        if layout == "array":
            matrix = Matrix.of_dense(_dense(body, height, width, symmetry), options)
        else:
            matrix = Matrix.of_sparse(mmread(io.BytesIO(data), spmatrix=False), options)
    return [matrix_draft(matrix, options, 1)]


def _dense(body: bytes, height: int, width: int, symmetry: str) -> NDArray[np.float64]:
    """The cells come column by column, and only the lower triangle if the matrix has a symmetry."""
    parts = read_numbers(body.partition(b"\n")[2], "cells", separator=None)
    # A complex cell has two parts.
    cells = parts[:, 0] if parts.shape[1] == 1 else np.hypot(*parts.T[:2])
    if symmetry == "general":
        return cells.reshape(width, height).T
    matrix, is_skew = np.zeros((height, height)), symmetry == "skew-symmetric"
    columns, rows = np.triu_indices(height, int(is_skew))
    matrix[rows, columns] = cells.reshape(rows.shape)
    matrix[columns, rows] = -cells if is_skew and parts.shape[1] == 1 else cells
    return matrix


def _body(text: bytes) -> bytes:
    """The text from the line of sizes on, with plain line ends and no comments."""
    text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    body = text[opening.end() if (opening := _COMMENTS.match(text)) else 0 :]
    return (re.sub(rb"(?m)^[ \t]*%[^\n]*\n?", b"", body) if b"%" in body else body).rstrip() + b"\n"


def _standard(text: bytes) -> tuple[bytes, bytes]:
    """The words of the banner and the body, with the liberties of other writers undone."""
    body, found = _body(text), _BANNER.match(text)
    if found is None and not has_size_line(text):
        raise InputError("it lacks the banner and the sizes of Matrix Market; the file may be cut short")
    first, second, *_ = *body[:HEAD].split(b"\n", 2), b""
    guessed = b"matrix coordinate %b general" % (b"real" if len(second.split()) > 2 else b"pattern")
    # SciPy would cut 0.5 down to 0 under a banner that says integer.
    banner = found[1].strip().lower().replace(b"integer", b"real") if found else guessed
    if b"coordinate" in banner:
        # Some writers put the line of sizes in a comment.
        sizes = re.search(rb"%[ \t]*" + _SIZES.pattern, text[:HEAD].replace(b"\r", b""))
        if sizes and int(sizes[3]) == body.count(b"\n"):
            body = b" ".join(sizes.groups()) + b"\n" + body
        elif first and len(first.split()) != 3:
            raise InputError("the Matrix Market file lacks its line of rows, columns and entries")
    # Fortran writes an exponent with D.
    return banner, body.replace(b"D", b"e").replace(b"d", b"e")
