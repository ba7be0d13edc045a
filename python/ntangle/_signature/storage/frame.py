"""The frame of every stored file: a mark, a version, sections with their lengths, and a checksum."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Iterator, Sequence

from ntangle._errors import InputError

Bytes = bytes | memoryview

MARK = b"\x89NTANGLE"
VERSION = 2
_STEP = 1 << 24
"""Bytes handled between chances for Ctrl-C."""


def in_steps(data: Bytes) -> Iterator[memoryview]:
    view = memoryview(data)
    return (view[start : start + _STEP] for start in range(0, len(view), _STEP))


def framed(sections: Sequence[Bytes]) -> list[Bytes]:
    """The pieces of the file, in order."""
    pieces: list[Bytes] = [MARK, VERSION.to_bytes(4, "little")]
    for section in sections:
        pieces += [len(section).to_bytes(8, "little"), *in_steps(section)]
    return [*pieces, _checksum(pieces)]


def sections_of(data: bytes) -> list[memoryview]:
    """The sections of a file. One that is damaged, or of a newer version, is refused."""
    if not data.startswith(MARK):
        empty = "it is empty" if not data else "it does not start like one"
        raise InputError(f"it is damaged, or is no file of saved signatures ({empty})")
    version, rest = int.from_bytes(data[8:12], "little"), memoryview(data)[12:-4]
    sound = len(data) >= 16 and _checksum(in_steps(memoryview(data)[:-4])) == data[-4:]
    if version > VERSION:
        raise InputError(
            f"it has format version {version}, newer than the {VERSION} of this release; "
            f"upgrade ntangle{'' if sound else ', unless the file is damaged'}"
        )
    if not sound:
        raise InputError("it is damaged or cut short (its checksum does not match)")
    sections = []
    while rest:
        end = 8 + int.from_bytes(rest[:8], "little")
        sections.append(rest[8:end])
        rest = rest[end:]
    return sections


def _checksum(pieces: Iterable[Bytes]) -> bytes:
    checksum = 0
    for piece in pieces:
        checksum = zlib.crc32(piece, checksum)
    return checksum.to_bytes(4, "little")
