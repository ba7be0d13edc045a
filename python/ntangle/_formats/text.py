"""From a file's bytes to the UTF-8 that the parsers take."""

from __future__ import annotations

import io
import re
import unicodedata
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ntangle._errors import InputError
from ntangle._formats.options import library_errors

HEAD = 1 << 16
"""A file's format is told from this many bytes at its start."""

_LISTED_BYTES = 8 << 20
"""NumPy parses a list of lines twice as fast as a stream. Past this size the list takes too much memory."""

_XML_ROOT = re.compile(
    rb"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?>)*+<(?:[\w.-]+:)?([\w.-]+)(?:[\s/>]|$)",
    re.S | re.I,
)
_WEB_ROOTS = {"html", "head", "body", "meta", "title", "script", "div", "h1", "error"}
_WEB_PAGE = re.compile(
    rb"(?i)\s*(<!doctype html|(error:? )?([45][0-9][0-9]:? )?(not found|forbidden|unauthorized|access denied"
    rb"|bad gateway|too many requests|invalid request|entry not found)\W*$)"
)


def as_utf8(data: bytes) -> bytes:
    """Decodes by a byte-order mark, or else as UTF-8, or else as XML declares, or else as Windows-1252."""
    if data.isascii():
        return data
    from bs4.dammit import EncodingDetector, UnicodeDammit

    declared = EncodingDetector.find_declared_encoding(data[:1024]) or "cp1252"
    decoded = UnicodeDammit(data, user_encodings=["utf-8", declared, "cp1252", "latin-1"])
    return encoded(decoded.unicode_markup or "")


def encoded(text: str) -> bytes:
    """UTF-8 with accents composed and spaces plain, so that a name is one id however it was typed."""
    return unicodedata.normalize("NFC", text).replace("\u00a0", " ").encode(errors="replace")


def read_numbers(data: bytes, what: str, separator: str | None = ",") -> NDArray[np.float64]:
    """A file that holds only a table of numbers. An error calls them ``what``."""
    text = as_utf8(data)
    if not re.search(rb"(?m)^[ \t\r]*[^#\s]", text):
        return np.empty((0, 1))
    with library_errors(f"file of {what}"):
        lines = text.decode().splitlines() if len(text) < _LISTED_BYTES else io.BytesIO(text)
        return np.loadtxt(lines, delimiter=separator, ndmin=2)


def xml_root(head: bytes) -> str | None:
    """The name of the first element, if the text starts as XML does."""
    return found[1].decode() if (found := _XML_ROOT.match(head)) else None


def has_root(name: str) -> Callable[[bytes], bool]:
    """The signature of XML whose first element has this name."""
    return lambda head: xml_root(head) == name


def as_text(data: bytes) -> bytes:
    """A file's text in UTF-8. Raises if it is binary or empty, or only stands in for the real file."""
    text = data if data.find(b"\0" * 4, 0, 1024) >= 0 else as_utf8(data)
    head = text[:HEAD]
    if b"\0" in head or b"\0" in text[-16:]:
        raise InputError("it is a binary file of no known format, or is damaged")
    if not text or text.isspace():
        raise InputError("the file is empty")
    if head.startswith((b"version https://git-lfs", b"/annex/objects/")):
        raise InputError(
            "it is a Git LFS or git-annex pointer, not the file itself; fetch it with git lfs pull"
        )
    if (xml_root(head) or "").lower() in _WEB_ROOTS or _WEB_PAGE.match(head):
        raise InputError("it is a saved web page, not the data; download the raw file")
    return text
