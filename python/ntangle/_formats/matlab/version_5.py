"""MAT-files of level 5, which MATLAB 5 to 7 write.

SciPy's reader trusts the codes in the file, so that one flipped bit can crash the process. This one only
slices the bytes, and any damage ends in an exception. After a header of 128 bytes come elements, each a type,
a size and a body. An array's body is more elements: its flags, its shape, its name and its values.
Source: MathWorks, "MAT-File Format".
"""

from __future__ import annotations

import struct
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ntangle._errors import InputError, LimitError
from ntangle._formats.limits import Limits
from ntangle._formats.packing import FREE_ARRAY_BYTES, check_declared

_NUMBERS = {1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4", 7: "f4", 9: "f8", 12: "i8", 13: "u8"}
_ARRAY, _COMPRESSED = 14, 15
_CELL, _STRUCT, _SPARSE, _NUMERIC, _OPAQUE = 1, 2, 5, range(6, 16), 17
_LOGICAL, _COMPLEX = 0x200, 0x800
_STEP = 1 << 14
"""This many bytes are inflated at a time. Deflate expands a thousandfold at most, so a step stays small."""

Element = tuple[int, memoryview]


def variables(data: bytes, limits: Limits) -> dict[str, Any]:
    """Arrays by name, with those in structs and cells under names such as ``Problem.A``. Others are None."""
    order, found, unpacked = {b"IM": "<", b"MI": ">"}[data[126:128]], dict[str, Any](), 0
    for kind, body in _elements(memoryview(data)[128:], order):
        if kind == _COMPRESSED:
            _, size = struct.unpack(f"{order}II", zlib.decompressobj().decompress(body[:_STEP], 8))
            check_declared(unpacked := unpacked + size, len(data), limits, FREE_ARRAY_BYTES)
            kind, body = next(_elements(_inflated(body, 8 + size), order))
        if kind != _ARRAY:
            raise ValueError(f"a variable has the type {kind}")
        found.update(_arrays(body, order, None, limits.nesting))
    # What has no name is MATLAB's own workspace for objects.
    found.pop("", None)
    return found


def _inflated(packed: memoryview, size: int) -> memoryview:
    """Unpacks a variable in steps, into memory of the declared size, so that it is held only once."""
    out, inflater, filled = np.empty(size + 8, np.uint8).data, zlib.decompressobj(), 0
    for at in range(0, len(packed), _STEP):
        piece = inflater.decompress(packed[at : at + _STEP])
        if filled + len(piece) > len(out):
            raise LimitError("a variable unpacks past the size that it declares")
        out[filled : (filled := filled + len(piece))] = piece
    return out[:filled]


def _elements(data: memoryview, order: str) -> Iterator[Element]:
    at = 0
    while at < len(data):
        kind, size = struct.unpack_from(f"{order}II", data, at)
        # A body of up to four bytes shares the eight of its tag.
        kind, size, start = (kind & 0xFFFF, kind >> 16, at + 4) if kind >> 16 else (kind, size, at + 8)
        if start + size > len(data):
            raise InputError("the MATLAB file is cut short")
        yield kind, data[start : start + size]
        at = start + size + (0 if kind == _COMPRESSED else -(start + size - at) % 8)


def _arrays(body: memoryview, order: str, name: str | None, depth: int) -> Iterator[tuple[str, Any]]:
    """The array in this body or, for a struct or a cell, those that it holds."""

    def numbers() -> NDArray[Any]:
        kind, values = next(parts, (None, body))
        if kind not in _NUMBERS:
            raise ValueError(f"numbers have the type {kind}")
        return np.frombuffer(values, order + _NUMBERS[kind])

    parts = _elements(body, order)
    if not body or (flags := int(numbers()[0])) & 0xFF == _OPAQUE:
        return
    kind, shape, [(_, own_name)] = flags & 0xFF, numbers().tolist(), islice(parts, 1)
    name = name or bytes(own_name).decode()
    if kind in (_CELL, _STRUCT) and depth:
        fields = [""]
        if kind == _STRUCT:
            width, packed = int(numbers()[0]), numbers().tobytes()
            fields = [
                "." + packed[at : at + width].split(b"\0")[0].decode()
                for at in range(0, len(packed), width or 1)
            ]
        for place, (_, inner) in enumerate(parts):
            index, field = divmod(place, len(fields))
            yield from _arrays(
                inner, order, name + f"[{index}]" * (max(shape) > 1) + fields[field], depth - 1
            )
    elif kind == _SPARSE:
        from scipy.sparse import csc_array

        rows, starts = numbers(), numbers()
        count = int(starts[-1])
        rows = rows[:count].astype(np.int64)
        # MATLAB tags the bytes of a logical matrix as doubles.
        values = np.ones(len(rows), bool) if flags & _LOGICAL else numbers()[:count].astype(float)
        values = np.hypot(values, numbers()[:count]) if flags & _COMPLEX else values
        yield name, csc_array((values, rows, starts.astype(np.int64)), shape=tuple(shape))
    elif kind in _NUMERIC:
        values = numbers() + 1j * numbers() if flags & _COMPLEX else numbers()
        yield name, values.reshape(shape, order="F")
    else:
        yield name, None
