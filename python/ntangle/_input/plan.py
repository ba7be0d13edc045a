"""Turns a list of files into named entries, with the files that belong together joined."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from posixpath import basename, dirname, join
from typing import NamedTuple

from ntangle._errors import InputError, NotANetwork
from ntangle._formats import ogb, tu
from ntangle._formats.format import Format
from ntangle._formats.known import BY_SUFFIX, GRAPH6, OGB, TABLE, TU
from ntangle._input import paths
from ntangle._input.folder_rules import by_name, is_hidden, may_be_other
from ntangle._input.store import Location
from ntangle._input.walk import File
from ntangle._tables import numbered_apart

_FILE_EDGES = 200
"""Each file costs as much as this many edges, however small it is."""
_USUAL_PACKING = 4
"""About how many times a network's text shrinks when it is compressed."""
_OGB_EXTRAS = ("raw/", "split/", "mapping/", "processed/", "RELEASE_")


class Entry(NamedTuple):
    """One file to read, with any that complete it."""

    name: str
    """The name of its network, or the start of the names of several."""
    file: File
    parts: dict[str, Location]
    """The other files of a data set, or a collection's ``graph_labels``."""
    screened: bool
    """It was found, not asked for, so it may turn out to be no network."""
    edges: int
    """A guess at its number of edges, from its size."""
    set_name: str | None = None
    """The name of the format, if the files beside it tell."""
    given: bool = False
    """The name is the user's own."""

    @property
    def format(self) -> Format | None:
        return {TU.name: TU, OGB.name: OGB}[self.set_name] if self.set_name else None

    @property
    def locations(self) -> dict[str, Location]:
        """The files to read by their part, which for its own file is empty."""
        return {"": self.file.location, **self.parts} if self.file.problem is None else {}

    @property
    def holds_many(self) -> bool:
        return (self.format or BY_SUFFIX.get(paths.suffix_of(self.file.shown), TABLE)).several


def companions(shown: str) -> dict[str, str]:
    """The stems of the files that would complete this one, by their part."""
    stem, suffix = paths.split(shown)
    if stem.endswith("_A"):
        return {part: f"{stem[:-1]}{part}" for part in tu.PARTS}
    if stem.endswith("edge") and basename(stem) == "edge":
        return {part: join(dirname(stem), name) for part, name in ogb.PARTS.items()}
    return {"graph_labels": f"{stem}.labels"} if suffix in GRAPH6.suffixes else {}


def entries_of(files: Sequence[File], *, screened: bool) -> list[Entry]:
    """An entry for each file, in order, under names that ``distinct_names`` has yet to check."""
    entries, by_stem = list[Entry](), dict[str, File]()
    for file in files:
        (name, suffix), wanted = paths.split(file.shown), companions(file.shown)
        suspect = screened and (suffix not in TABLE.suffixes or may_be_other(file.shown))
        if suspect and file.problem is None and (problem := by_name(file.shown)):
            file = file._replace(problem=problem)
        packing = 1 if paths.uncompressed(file.shown) == file.shown else _USUAL_PACKING
        edges = 0 if file.problem else file.size * packing // BY_SUFFIX.get(suffix, TABLE).bytes_an_edge
        entry = Entry(name, file, {}, screened, _FILE_EDGES + edges)
        if wanted and file.problem is None:
            by_stem = by_stem or {
                paths.stem_of(one.shown): one
                for one in files
                if one.problem is None and not is_hidden(basename(one.shown))
            }
            parts = {part: by_stem[stem].location for part, stem in wanted.items() if stem in by_stem}
            entry = _completed(entry, parts)
        entries.append(entry)
    return _without_parts(entries) if by_stem else entries


def _completed(entry: Entry, parts: dict[str, Location]) -> Entry:
    """A data set is named after its folder, if the folder has its name or, for OGB, is above ``raw``."""
    name, folder = entry.name, dirname(entry.name)
    above = dirname(folder) if basename(folder) == "raw" else folder
    if not parts or paths.suffix_of(entry.file.shown) in GRAPH6.suffixes:
        return entry._replace(parts=parts)
    if name.endswith("_A"):
        format, needed, name = TU, {"graph_indicator": f"{basename(name)[:-1]}graph_indicator.txt"}, name[:-2]
        name = above if basename(above) == basename(name) else name
    else:
        format, name = OGB, above
        needed = {part: f"{ogb.PARTS[part]}.csv" for part in ("num_nodes_list", "num_edges_list")}
    if lacking := [shown for part, shown in needed.items() if part not in parts]:
        problem = InputError(f"it belongs to {format.title} that lacks {lacking[0]}")
        entry = entry._replace(file=entry.file._replace(problem=problem))
    return entry._replace(name=name, parts=parts, set_name=format.name)


def _without_parts(entries: Sequence[Entry]) -> list[Entry]:
    """Drops the files that complete another, and passes over the rest of an OGB data set."""
    used = {location for entry in entries for location in entry.parts.values()}
    in_raw = (one for one in entries if one.format is OGB and basename(dirname(one.file.shown)) == "raw")
    extras = tuple(join(one.name, start) for one in in_raw for start in _OGB_EXTRAS)
    beside = NotANetwork("it comes with an OGB data set")
    return [
        entry._replace(file=entry.file._replace(problem=beside))
        if not entry.parts and entry.file.shown.startswith(extras)
        else entry
        for entry in entries
        if entry.file.location not in used
    ]


def distinct_names(entries: Sequence[Entry], taken: Sequence[str] = ()) -> list[Entry]:
    """Files that would share a name keep their suffixes. ``taken`` are the names of graphs in memory."""
    live = [place for place, entry in enumerate(entries) if entry.file.problem is None]
    wanted = [*taken, *(entries[place].name for place in live)]
    counts = Counter(wanted)
    # The graphs of a collection STEM are STEM/0, STEM/1, ...
    counts.update(
        {stem for stem, slash, last in (name.rpartition("/") for name in wanted) if slash and last.isdigit()}
    )
    if max(counts.values(), default=1) == 1:
        return list(entries)
    full = [
        entry.name if counts[entry.name] == 1 or entry.given else entry.file.shown
        for entry in map(entries.__getitem__, live)
    ]
    renamed = list(entries)
    for place, name in zip(live, numbered_apart([*taken, *full])[len(taken) :], strict=True):
        renamed[place] = entries[place]._replace(name=name)
    return renamed
