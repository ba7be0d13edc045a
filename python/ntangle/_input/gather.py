"""Sorts whatever was passed into sources, in order, without loading any."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from ntangle._errors import InputError, NotANetwork
from ntangle._formats.arrays import layers
from ntangle._formats.options import ReadOptions, named, naming
from ntangle._input import paths
from ntangle._input.file_source import file_sources
from ntangle._input.finish import finished
from ntangle._input.graphs import graph_type, not_a_graph, split_table
from ntangle._input.memory_source import Finished, memory_sources
from ntangle._input.plan import Entry, companions, distinct_names, entries_of
from ntangle._input.store import FileStore, Location
from ntangle._input.walk import Expanded, File, expand, is_archive, walk
from ntangle._network import Networks, Source
from ntangle._tables import id_text, numbered_apart

PATH = (str, os.PathLike)

Item = tuple[str | None, Any]
"""The name that the user gave, if any, and a graph or a path."""


def sources_of(graphs: Any, options: ReadOptions) -> list[Source]:
    items = _items(graphs)
    if options.by is not None:
        items = [
            piece
            for place, item in enumerate(items)
            for piece in _split(place, item, options, len(items) == 1)
        ]
    if not any(isinstance(value, (*PATH, Networks)) for _, value in items):
        graphs = ((str(place) if name is None else name, value) for place, (name, value) in enumerate(items))
        return list(memory_sources(graphs, options))
    pieces: list[Entry | tuple[str, Any]] = []
    with FileStore(options.limits) as store:
        unnamed = {
            place: expand(value)
            for place, (name, value) in enumerate(items)
            if name is None and isinstance(value, PATH)
        }
        shown = _shown_paths(list(unnamed.values()))
        for listed, run in groupby(enumerate(items), lambda item: item[0] in unnamed):
            if listed:
                pieces += _entries([unnamed[place] for place, _ in run], shown, store, alone=len(items) == 1)
                continue
            for place, (name, value) in run:
                if isinstance(value, Networks):
                    pieces += [
                        (inner if name is None else f"{name}/{inner}", network)
                        for inner, network in value.items()
                    ]
                elif isinstance(value, PATH):
                    pieces += _named_entries(str(name), value, store)
                else:
                    pieces.append((str(place) if name is None else name, value))
    return _group(pieces, options, alone=len(items) == 1)


def _split(place: int, item: Item, options: ReadOptions, alone: bool) -> list[Item]:
    """The networks that ``by=`` makes of a table in memory. Only reading it now can tell their names."""
    name, table = item
    if isinstance(table, PATH):
        return [item]
    prefix = "" if alone and name is None else f"{place if name is None else name}/"
    with naming(f"this {type(table).__name__}"):
        drafts = split_table(table, options)
    names = [f"{prefix}{draft.name}" for draft in drafts]
    pieces: list[Item] = []
    for own, network in zip(names, finished(drafts, options, None), strict=True):
        if isinstance(network, InputError):
            raise named(f"graph {own!r}", network)
        pieces.append((own, Finished(network)))
    return pieces


def _items(graphs: Any) -> list[Item]:
    """The graphs and paths in whatever was passed, each with the name that the user gave it."""
    if hasattr(graphs, "to_data_list"):
        # A batch of PyTorch Geometric's, which is otherwise one graph in several parts.
        graphs = graphs.to_data_list()
    if isinstance(graphs, PATH) or is_one_graph(graphs):
        return [(None, graphs)]
    if isinstance(graphs, Mapping) or type(graphs).__name__ == "Series":
        items: list[Item] = [(id_text(name), graph) for name, graph in graphs.items()]
        if repeated := [name for name, count in Counter(name for name, _ in items).items() if count > 1]:
            raise InputError(f"two graphs have the name {repeated[0]!r}")
        return items
    if type(graphs).__name__ == "DataFrame":
        return _items(graphs.iloc[:, 0])
    if isinstance(graphs, np.ndarray) and graphs.ndim in (2, 3):
        graphs = graphs[:, 0] if graphs.ndim == 2 else layers(graphs, 0)
    if not isinstance(graphs, Iterable) or isinstance(graphs, bytes):
        raise not_a_graph(graphs)
    values = sorted(graphs, key=str) if isinstance(graphs, set | frozenset) else list(graphs)
    return [(None, values)] if is_one_graph(values) else [(None, value) for value in values]


def is_one_graph(value: Any) -> bool:
    """Whether a value is one graph. A list, an array or a table is one only if it holds nodes or numbers."""
    if type(value).__name__ == "DataFrame" and value.index.nlevels > 1:
        return True
    if isinstance(value, np.ndarray) or type(value).__name__ == "DataFrame":
        return len(value.shape) == 2 and (
            value.shape[1] != 1 or (value.shape[0] == 1 and isinstance(np.asarray(value)[0, 0], np.number))
        )
    if isinstance(value, list | tuple | set | frozenset):
        first = next(iter(value), None)
        return (
            isinstance(first, list | tuple)
            and len(first) > 1
            and all(isinstance(end, str | int | float | np.generic) for end in first[:2])
        )
    return graph_type(value) is not None


def _shown_paths(expanded: Sequence[Expanded]) -> dict[str, str]:
    """The shortest names that tell the paths apart. A lone folder or archive adds nothing to a name."""
    shown = {
        path: os.path.relpath(path, root) if root else os.path.basename(path)
        for found, root in expanded
        for path in found
    }
    if len(shown) == 1 and expanded[0][1] is None:
        [path] = shown
        with naming(path):
            if os.path.isdir(path) or is_archive(path):
                return {path: ""}
    folders: dict[str, set[str]] = {}
    for path, name in shown.items():
        folders.setdefault(paths.stem_of(name), set()).add(os.path.dirname(path))
    if any(len(found) > 1 for found in folders.values()):
        root = os.path.commonpath([os.path.dirname(path) for path in shown])
        shown = {path: os.path.relpath(path, root) for path in shown}
    return {path: paths.tidy(name) for path, name in shown.items()}


def _files(path: str, shown: str, store: FileStore) -> list[File]:
    files = sorted(walk(path, shown, store), key=lambda file: paths.natural_key(file.shown))
    if not files:
        return [File(shown or os.path.basename(path), Location(path), 0, NotANetwork("it holds no files"))]
    return files


def _entries(
    expanded: Sequence[Expanded], shown: Mapping[str, str], store: FileStore, *, alone: bool
) -> list[Entry]:
    """The entries for some paths. A file brings its companions, and is never skipped if ``alone``."""
    groups = [
        _files(path, shown[path], store)
        for found, _ in expanded
        for path in sorted(found, key=paths.natural_key)
    ]
    files = [file for group in groups for file in group]
    have = {file.location for file in files} if any(len(group) == 1 for group in groups) else set()
    beside = [
        other
        for group in groups
        if len(group) == 1
        for other in _beside(group[0], store)
        if other.location not in have
    ]
    alone = alone and len(files) == 1 and expanded[0][1] is None and not os.path.isdir(expanded[0][0][0])
    entries = entries_of([*files, *beside], screened=not alone)
    return [entry for entry in entries if entry.file.location in have] if beside else entries


def _beside(file: File, store: FileStore) -> list[File]:
    """The files next to this one that complete it, such as the rest of a TU data set."""
    if file.location.members:
        return []
    folder, shown = os.path.dirname(file.location.path), os.path.dirname(file.shown)
    names = [
        f"{os.path.basename(stem)}{suffix}{packed}"
        for stem in companions(file.shown).values()
        for suffix in (".txt", ".csv")
        for packed in ("", ".gz", ".bz2", ".xz")
    ]
    return [
        other
        for name in names
        if os.path.isfile(path := os.path.join(folder, name))
        for other in walk(path, paths.tidy(f"{shown}/{name}"), store)
    ]


def _named_entries(name: str, path: str | os.PathLike[str], store: FileStore) -> list[Entry]:
    expanded = expand(path)
    entries = _entries([expanded], _shown_paths([expanded]), store, alone=True)
    if len(entries) == 1:
        return [entries[0]._replace(name=name, given=True)]
    return [
        entry._replace(
            name=f"{name}/{entry.name}", file=entry.file._replace(shown=f"{name}/{entry.file.shown}")
        )
        for entry in entries
    ]


def _group(pieces: list[Entry | tuple[str, Any]], options: ReadOptions, *, alone: bool) -> list[Source]:
    """Sources for the entries and the named graphs, in their order and under distinct names."""
    taken = numbered_apart([piece[0] for piece in pieces if not isinstance(piece, Entry)])
    entries = distinct_names([piece for piece in pieces if isinstance(piece, Entry)], taken)
    strict = alone and len(entries) == 1
    next_entry, next_name = iter(entries), iter(taken)
    sources: list[Source] = []
    for on_disk, run in groupby(pieces, lambda piece: isinstance(piece, Entry)):
        if on_disk:
            sources += file_sources([next(next_entry) for _ in run], options, strict=strict)
        else:
            sources += memory_sources([(next(next_name), piece[1]) for piece in run], options)
    return sources
