"""The names of files, and of the networks in them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from posixpath import splitext

from ntangle._formats.known import SUFFIXES
from ntangle._tables import cells

_COMPRESSION = re.compile(r"(?<=[^/])(\.(gz|gzip|bz2|xz))+$", re.IGNORECASE)
ARCHIVE = re.compile(r"(?<=[^/])\.(zip|tar(\.(gz|bz2|xz))?|tgz|tbz2?|txz)$", re.IGNORECASE)


def uncompressed(path: str) -> str:
    return _COMPRESSION.sub("", path) if path[-1:] in "zZ2pP" else path


@lru_cache(maxsize=1 << 14)
def split(path: str) -> tuple[str, str]:
    """The stem of a path, as :func:`stem_of` gives it, and its suffix in lower case."""
    whole = uncompressed(path)
    stem, suffix = splitext(whole)
    return stem if suffix.lower() in SUFFIXES else whole, suffix.lower()


def suffix_of(path: str) -> str:
    return split(path)[1]


def stem_of(path: str) -> str:
    """The path without its compression suffixes and one known format suffix."""
    return split(path)[0]


def tidy(path: str) -> str:
    """The path with forward slashes, with accents composed, and with any byte that is no text spelled out."""
    if path.isascii() and "/" not in path and "\\" not in path and path != ".":
        return path
    parts = [part for part in path.replace("\\", "/").split("/") if part not in ("", ".")]
    text = "/".join(parts).encode(errors="surrogateescape").decode(errors="backslashreplace")
    return unicodedata.normalize("NFC", text)


def sub_folders(names: Sequence[str]) -> list[str | None]:
    """For each name, its folder at the first level where the names differ."""
    folders = [name.split("/")[:-1] for name in names]
    depth = len(list(takewhile(lambda level: len(set(level)) == 1, zip(*folders, strict=False))))
    return [folder[depth] if len(folder) > depth else None for folder in folders]


def natural_key(path: str) -> tuple[str, str]:
    """``net2`` comes before ``net10``, and a folder's files before those of a folder with a longer name."""
    return cells.natural_key(stem_of(path).replace("/", "\0"))[0], path
