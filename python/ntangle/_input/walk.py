"""Lists the files in a folder, an archive or a glob, without reading them."""

from __future__ import annotations

import glob
import json
import os
import re
from collections.abc import Iterator, Set
from contextlib import suppress
from functools import cache
from itertools import islice
from posixpath import basename, join
from typing import NamedTuple

from ntangle._errors import InputError, NotANetwork
from ntangle._files import OUTPUT_MARKER
from ntangle._formats.spreadsheet import is_workbook
from ntangle._input import paths
from ntangle._input.folder_rules import HIDDEN, OUR_OUTPUT, is_hidden
from ntangle._input.store import FileStore, Location, system_errors

_MOST_NEIGHBOURS = 200_000
"""The most names that are listed to see whether a table names the files beside it."""


class File(NamedTuple):
    shown: str
    """Its path as the audit gives it: relative, and on through any archive."""
    location: Location
    size: int
    problem: InputError | None = None
    """Why it will not be read, if that is known already."""


Expanded = tuple[list[str], str | None]
"""The paths that are meant, and for a glob the folder that their names start from."""


def expand(path: str | os.PathLike[str]) -> Expanded:
    text = os.fsdecode(path)
    for spelling in (text, os.path.expanduser(text)):
        if os.path.exists(spelling):
            return [os.path.abspath(spelling)], None
    if "://" in text:
        raise InputError(f"{text} is an address; download it first")
    if (magic := re.search(r"[*?[]", spelling)) is None:
        raise InputError(f"{text!r} does not exist")
    # A link to a folder can lead ** to one file many times. Its shortest path stands for it.
    matches = {os.path.abspath(match) for match in glob.glob(spelling, recursive=True)}
    real = cache(os.path.realpath) if "**" in spelling else str
    longest_first = sorted(matches, key=lambda path: (len(path), path), reverse=True)
    found = sorted({(real(os.path.dirname(path)), basename(path)): path for path in longest_first}.values())
    if not found:
        raise InputError(f"nothing matches {text!r}")
    matched = set(found)
    outermost = [path for path in found if os.path.dirname(path) not in matched]
    return outermost, os.path.abspath(os.path.dirname(spelling[: magic.start()]))


def is_archive(path: str) -> bool:
    """Whether a file is an archive: by its name or, for a zip archive under another name, by its content."""
    if paths.ARCHIVE.search(path):
        return True
    if paths.suffix_of(path) in (".npz", ".xlsx", ".xlsm", ".ods", ".pt") or not os.path.isfile(path):
        return False
    with system_errors(), open(path, "rb") as file:
        head = file.read(1 << 12)
    return head.startswith(b"PK\3\4") and not (
        b".npy" in head or b"[Content_Types]" in head or is_workbook(head)
    )


def walk(path: str, shown: str, store: FileStore, above: frozenset[str] = frozenset()) -> Iterator[File]:
    """The files at a path, to any depth. ``shown`` is empty for the place that names start from."""
    location = Location(path)
    try:
        with system_errors():
            if not os.path.isdir(path):
                if not os.path.isfile(path) and above:
                    raise InputError("it is a broken link, or no ordinary file")
                yield from _within(File(shown, location, os.path.getsize(path)), store)
            elif (real := os.path.realpath(path)) not in above:
                yield from _folder(path, shown, store, above | {real})
    except InputError as error:
        yield File(shown or basename(path), location, 0, error)


def _folder(path: str, shown: str, store: FileStore, above: frozenset[str]) -> Iterator[File]:
    items, prefix = list(os.scandir(path)), join(shown, "")
    is_output = any(item.name == OUTPUT_MARKER for item in items)
    ours = _marked(os.path.join(path, OUTPUT_MARKER)) if is_output else ()
    for item in items:
        name, inner = item.name, prefix + paths.tidy(item.name)
        if is_hidden(name) or name in ours:
            yield File(inner, Location(item.path), 0, NotANetwork(OUR_OUTPUT if name in ours else HIDDEN))
        elif (size := _plain_size(item)) is not None:
            yield File(inner, Location(item.path), size)
        else:
            yield from walk(item.path, inner, store, above)


def _plain_size(item: os.DirEntry[str]) -> int | None:
    """The size of an ordinary file that is no archive, in one call to the system. None for anything else."""
    try:
        return item.stat().st_size if item.is_file() and not paths.ARCHIVE.search(item.name) else None
    except OSError:
        return None


def stems_near(holder: Location, store: FileStore) -> Set[str]:
    """The stems of what a folder or an archive holds, down to the next level."""
    found: list[str] = []
    with suppress(InputError), system_errors():
        if not os.path.isdir(holder.path):
            found += [member.members[-1].name for member in store.members(holder)]
        else:
            for item in islice(os.scandir(holder.path), _MOST_NEIGHBOURS):
                found.append(item.name)
                if item.is_dir() and len(found) < _MOST_NEIGHBOURS and os.access(item.path, os.R_OK):
                    found += os.listdir(item.path)
                elif item.name.lower().endswith(".zip"):
                    found += [file.shown for file in walk(item.path, "", store)]
    return {basename(paths.stem_of(paths.ARCHIVE.sub("", paths.tidy(name)))).casefold() for name in found}


def _marked(marker: str) -> list[object]:
    """The names of the outputs that an earlier run has listed in its marker file."""
    try:
        with open(marker, "rb") as file:
            return list(json.load(file))
    except (OSError, ValueError, TypeError):
        return []


def _within(file: File, store: FileStore) -> Iterator[File]:
    """The file itself or, for an archive, its members under its name."""
    if file.shown and (not paths.ARCHIVE.search(file.shown) or any(map(is_hidden, file.shown.split("/")))):
        yield file
        return
    try:
        members = store.members(file.location)
    except InputError as error:
        yield file._replace(shown=file.shown or basename(file.location.path), problem=error)
        return
    inner = [paths.tidy(member.members[-1].name) for member in members]
    visible = [name for name in inner if not any(map(is_hidden, name.split("/")))]
    prefix = paths.ARCHIVE.sub("", file.shown)
    folder, _, own = prefix.rpartition("/")
    # Do not say the archive's name twice: for its top folder, or for the one file that it only compresses.
    if all(name.startswith(f"{own}/") for name in visible) or (
        len(visible) == 1 and paths.stem_of(visible[0]) == paths.stem_of(own)
    ):
        prefix = folder
    for name, member in zip(inner, members, strict=True):
        yield from _within(File(join(prefix, name or "unnamed"), member, member.members[-1].size), store)
