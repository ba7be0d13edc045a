"""Decompression that stops as soon as a limit is passed."""

from __future__ import annotations

import bz2
import gzip
import io
import lzma
import re
from collections.abc import Callable
from typing import IO, Any

from ntangle._errors import LimitError
from ntangle._formats.limits import Limits
from ntangle._formats.options import library_errors

FREE_BYTES = 64 << 20
"""This much may be unpacked from anything, however small."""

FREE_ARRAY_BYTES = 512 << 20
"""The same for arrays and Parquet. The dense matrix of a sparse network shrinks a thousandfold."""

STEP = 4 << 20
"""This many bytes are unpacked at a time. The limits and Ctrl-C are checked in between."""
_OPENERS: list[tuple[re.Pattern[bytes], Callable[[IO[bytes]], Any]]] = [
    (re.compile(rb"\x1f\x8b"), gzip.open),
    (re.compile(rb"BZh[1-9](1AY&SY|\x17rE8P)"), bz2.open),
    (re.compile(rb"\xfd7zXZ\0"), lzma.open),
]


def opener(head: bytes) -> Callable[[IO[bytes]], Any] | None:
    """What opens a stream that starts like this, if it is compressed."""
    return next((open_stream for magic, open_stream in _OPENERS if magic.match(head)), None)


def check_expansion(unpacked: int, packed: float, limits: Limits, free: float = FREE_BYTES) -> None:
    """Raises if ``packed`` bytes unpack to more than ``free`` bytes and more than the limit allows."""
    if unpacked > max(free, limits.expansion * packed):
        raise LimitError(
            f"it unpacks to more than {limits.expansion:,} times its size; if that is right, "
            "raise the limit with ntangle.limits(expansion=...)"
        )


def check_declared(unpacked: int, packed: float, limits: Limits, free: float = FREE_BYTES) -> None:
    """Raises if a size that a file declares is past the limit on unpacked bytes or on expansion."""
    limits.check("unpacked_bytes", unpacked, "unpacked bytes")
    check_expansion(unpacked, packed, limits, free)


def unpacked(
    data: bytes, limits: Limits, layers: int = 0, stored: float | None = None, free: float = FREE_BYTES
) -> bytes:
    """Takes off all compression. ``data`` came out of ``layers`` archives, where it took ``stored`` bytes."""
    stored = len(data) if stored is None else stored
    while (open_stream := opener(data)) is not None:
        layers += 1
        limits.check("nesting", layers, "layers of packing")
        raw, out = io.BytesIO(data), io.BytesIO()
        with library_errors("compressed file"), open_stream(raw) as stream:
            while out.write(stream.read(STEP)):
                check_declared(out.tell(), stored * raw.tell() / len(data), limits, free)
        data = out.getvalue()
    return data
