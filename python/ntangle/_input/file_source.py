"""A group of files as a source of networks. They are parsed in parallel, as far as they fit one batch."""

from __future__ import annotations

import hashlib
import math
import os
import sys
from collections.abc import Hashable, Iterable, Iterator, Sequence, Set
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice
from posixpath import basename
from typing import NamedTuple, cast

from ntangle._core import __version__
from ntangle._errors import InputError, LimitError, NotANetwork
from ntangle._formats import alike, detect, tu
from ntangle._formats.format import Content, Deferred, Request
from ntangle._formats.known import TABLE
from ntangle._formats.options import ReadOptions, named, naming
from ntangle._input import folder_rules, paths
from ntangle._input.finish import finished
from ntangle._input.memory_source import memory_sources
from ntangle._input.plan import Entry
from ntangle._input.store import FileStore, system_errors
from ntangle._input.walk import stems_near
from ntangle._network import BATCH_EDGES, FAILED, NOT_A_NETWORK, AuditRow, Batch, Draft, Network, Source
from ntangle._network.source import FileShare, Input, IsKnown, even_runs, grouped_by_size
from ntangle._tables import numbered_apart

_TAR_BATCHES = 16
"""A source in a tar archive is this many batches large, since each must unpack all that precedes it."""
_WORTH_A_THREAD = 1500
"""A file of fewer edges is read without a thread of its own, since its reading is mostly Python."""
_LEAST_ROOM = 4 * BATCH_EDGES
"""The nodes and links that a batch may always hold. It may also hold twice what was guessed."""
_HASHED_BYTES = 1 << 24
"""A file is hashed in steps of this size, between which Ctrl-C is seen."""


class FileResult(NamedTuple):
    content: Content | InputError | None
    """None if the cache knows the file."""
    key: str | None = None


@dataclass(frozen=True)
class FileSource(Source):
    entries: tuple[Entry, ...]
    options: ReadOptions
    strict: bool = False
    """A failure is raised, not audited: the file is all that was asked for."""
    names = None

    @property
    def edges(self) -> int:
        return sum(entry.edges for entry in self.entries)

    @property
    def paths(self) -> list[str]:
        return list(dict.fromkeys(at.path for entry in self.entries for at in entry.locations.values()))

    @property
    def most_networks(self) -> int:
        split = self.options.by is not None
        return sum(entry.edges if split or entry.holds_many else 1 for entry in self.entries)

    def split(self, count: int, workers: int) -> list[Source]:
        pieces, edges = list[Source](), self.edges
        for run in even_runs([entry.edges for entry in self.entries], count):
            if (piece := replace(self, entries=self.entries[run])).entries:
                shares = math.ceil(workers * piece.edges / edges)
                if shares > 1 and any(entry.holds_many for entry in piece.entries):
                    pieces += [FileShare(piece, place, shares) for place in range(shares)]
                else:
                    pieces.append(piece)
        return pieces

    def contents(self, threads: int | None) -> Iterator[tuple[Entry, Content | InputError]]:
        """What each file holds, before cleaning, or why it was refused."""
        entries = self.entries
        while entries:
            found = _read_files(entries, self.options, None, threads)
            yield from (
                (entry, one.content) for entry, one in zip(entries, found, strict=False) if one.content
            )
            entries = entries[len(found) :]

    def load(self, threads: int | None) -> Batch:
        return self._batch(_read_files(self.entries, self.options, None, threads), threads)

    def load_new(self, is_known: IsKnown, threads: int | None) -> Batch:
        options = self.options
        # A key cannot stand for a function or a table, nor for networks that are not named after their file.
        if callable(options.weight) or options.node_table or (self.strict and options.by is not None):
            return self.load(threads)
        return self._batch(_read_files(self.entries, options, is_known, threads), threads)

    def _batch(self, found: Sequence[FileResult], threads: int | None) -> Batch:
        """Cleans what the first entries gave. The others, and any deferred drafts, are the batch's rest."""
        contents = [one.content for one in found if isinstance(one.content, Content)]
        drafts = [draft for content in contents for draft in content.drafts if isinstance(draft, Draft)]
        cleaned, batch = iter(finished(drafts, self.options, threads)), Batch({})
        for entry, (content, key) in zip(self.entries, found, strict=False):
            if content is None:
                batch.inputs.append(Input(entry.name, key, None))
            elif isinstance(content, InputError):
                batch.skipped.append(self._skip(entry, content))
            elif isinstance(content.drafts[0], Deferred):
                layers = zip(self._names(entry, content), content.drafts, strict=True)
                batch.rest += tuple(memory_sources(layers, self.options))
            else:
                results = list(islice(cleaned, len(content.drafts)))
                if errors := [result for result in results if isinstance(result, InputError)]:
                    batch.skipped.append(self._skip(entry, errors[0]))
                    continue
                names = self._names(entry, content) if content.is_collection else [entry.name]
                batch.inputs.append(Input(entry.name, key, names))
                batch.networks.update(zip(names, cast("list[Network]", results), strict=True))
                if content.labels:
                    batch.labels.update(zip(names, content.labels, strict=False))
        # The files that follow are likely to be as large as these.
        starts = range(len(found), len(self.entries), len(found))
        batch.rest += tuple(replace(self, entries=self.entries[at : at + starts.step]) for at in starts)
        return batch

    def _names(self, entry: Entry, content: Content) -> list[str]:
        """The names of the networks in a file that holds a collection."""
        endings = list(map(str, range(len(content.drafts))))
        if isinstance(content.drafts[0], Draft) and content.drafts[0].name is not None:
            endings = numbered_apart(
                [str(draft.name) for draft in content.drafts if isinstance(draft, Draft)]
            )
        if not entry.name or (
            self.strict and self.options.by is not None and not (entry.given or entry.screened)
        ):
            return endings
        return [f"{entry.name}/{ending}" for ending in endings]

    def _skip(self, entry: Entry, error: InputError) -> AuditRow:
        """The audit's row for a file that gave no network. Raises if the file was all that was asked for."""
        location = entry.file.location
        if self.strict:
            path = "/".join([location.path, *(member.name for member in location.members)])
            raise named(path, error) from error.__cause__
        status = NOT_A_NETWORK if isinstance(error, NotANetwork) else FAILED
        return AuditRow(entry.name if entry.given else entry.file.shown, status, str(error))


def file_sources(entries: Iterable[Entry], options: ReadOptions, *, strict: bool) -> Iterator[FileSource]:
    """Groups whose files are guessed to fill one batch."""

    def size(entry: Entry) -> int:
        members = entry.file.location.members
        return entry.edges // (
            _TAR_BATCHES if members and members[-1].in_tar and entry.edges < BATCH_EDGES else 1
        )

    for group, _ in grouped_by_size((entry, size(entry)) for entry in entries):
        yield FileSource(tuple(group), options, strict)


def _read_files(
    entries: Sequence[Entry], options: ReadOptions, is_known: IsKnown | None, threads: int | None
) -> list[FileResult]:
    """The results of the first entries, and always of at least one.

    A file's size says little of the nodes that it declares or of what it unpacks to, so the list ends with
    the file that fills the batch, or whose drafts are deferred. Threads never change where it ends.
    """
    # A cache must see each file's bytes.
    plain = {} if is_known or options.format else _plain_lists(entries, options, threads)
    large = [place for place, one in enumerate(entries) if one.edges > _WORTH_A_THREAD and place not in plain]
    with FileStore(options.limits, threads) as store:
        store.fetch_in_order(
            at for entry in entries if entry.file.location.members for at in entry.locations.values()
        )
        reader = _FileReader(
            options, store, is_known, threads, max(_LEAST_ROOM, 2 * sum(one.edges for one in entries))
        )
        # A huge file is alone in its source, so it stays on this thread, where Ctrl-C is seen.
        if threads == 1 or len(large) < 2:
            return reader.in_order(entries, plain, {})
        pool = ThreadPoolExecutor(threads or os.cpu_count())
        try:
            ahead = {place: pool.submit(reader.read_ahead, entries[place]) for place in large}
            return reader.in_order(entries, plain, ahead)
        finally:
            pool.shutdown(wait=sys.exception() is None, cancel_futures=True)


def _plain_lists(
    entries: Sequence[Entry], options: ReadOptions, threads: int | None
) -> dict[int, FileResult]:
    """The small edge lists on disk that one call to Rust can read together, by their place."""
    files = {
        place: entry.file.location.path
        for place, entry in enumerate(entries)
        if entry.file.size < alike.MOST_BYTES
        and not (entry.parts or entry.file.problem or entry.file.location.members)
        and entry.file.shown.endswith(TABLE.suffixes)
        and not (entry.screened and folder_rules.may_be_other(entry.file.shown))
    }
    drafts = zip(files, alike.read_alike(list(files.values()), options, threads), strict=True)
    return {place: FileResult(Content(TABLE, [draft])) for place, draft in drafts if draft}


class _FileReader:
    """Reads files until they hold ``room`` nodes and links."""

    def __init__(
        self, options: ReadOptions, store: FileStore, is_known: IsKnown | None, threads: int | None, room: int
    ) -> None:
        self.options, self.store, self.is_known, self.threads = options, store, is_known, threads
        self.room, self.held_ahead = room, 0
        self.stems_near = cache(partial(stems_near, store=store))

    def in_order(
        self,
        entries: Sequence[Entry],
        done: dict[int, FileResult],
        ahead: dict[int, Future[FileResult | None]],
    ) -> list[FileResult]:
        found, held = list[FileResult](), 0
        for place, entry in enumerate(entries):
            early = ahead[place].result() if place in ahead else done.get(place)
            found.append(early or self.read(entry))
            if (held := held + self.size(found[-1])) >= self.room:
                break
        return found

    def read_ahead(self, entry: Entry) -> FileResult | None:
        """Reads a file on another thread, unless the threads have read more than the batch can take."""
        if self.held_ahead >= self.room:
            return None
        result = self.read(entry)
        self.held_ahead += self.size(result)
        return result

    def size(self, result: FileResult) -> int:
        """The nodes and links that a file gave. A deferred draft fills the batch."""
        drafts = result.content.drafts if isinstance(result.content, Content) else ()
        return sum(
            one.listing.num_nodes + one.listing.num_links if isinstance(one, Draft) else self.room
            for one in drafts
        )

    def read(self, entry: Entry) -> FileResult:
        """Reads one file. Its key is of the very bytes that are parsed, even if the file then changes."""
        if entry.file.problem is not None:
            return FileResult(entry.file.problem)
        key = None

        def neighbours() -> Set[str]:
            # The result now depends on other files, so it must not be cached.
            nonlocal key
            key = None
            return self.stems_near(entry.file.location.holder)

        try:
            with system_errors():
                stored = {part: self.store.stored(at) for part, at in entry.locations.items()}
                if self.is_known and self.is_known(entry.name, key := self.key(entry, stored)):
                    return FileResult(None, key)
                parts = {}
                for part, location in entry.parts.items():
                    with naming(f"its {part.replace('_', ' ')}"):
                        parts[part] = self.store.unpacked(stored.pop(part), location)
                data = self.store.unpacked(stored.pop(""), entry.file.location)
                screen = partial(folder_rules.screen, shown=entry.file.shown, neighbours=neighbours)
                request = Request(data, self.options, self.threads, parts, screen if entry.screened else None)
                content = _content(entry, request)
                return FileResult(content, key)
        except InputError as error:
            role = folder_rules.role_in_name(entry.file.shown) if entry.screened else None
            if role is not None and role[1] and not isinstance(error, NotANetwork | LimitError):
                return FileResult(NotANetwork(f"its name says that it holds {role[0]}"))
            # A traceback would keep the file's bytes alive.
            return FileResult(error.with_traceback(None))

    def key(self, entry: Entry, stored: dict[str, bytes]) -> str:
        about = __version__, basename(entry.file.shown), entry.screened, self.options
        digest = hashlib.sha256(repr((about, {part: len(data) for part, data in stored.items()})).encode())
        for data in stored.values():
            for at in range(0, len(data), _HASHED_BYTES):
                digest.update(memoryview(data)[at : at + _HASHED_BYTES])
        return digest.hexdigest()


def _content(entry: Entry, request: Request) -> Content:
    format, drafts = detect.read(request, paths.suffix_of(entry.file.shown), entry.format)
    if not drafts:
        raise InputError("it holds no graph")
    first, labels = drafts[0], list[Hashable]()
    if "graph_labels" in request.parts:
        labels = tu.read_labels(request.parts["graph_labels"], len(drafts))
    elif isinstance(first, Draft) and first.label is not None:
        labels = [draft.label for draft in drafts if isinstance(draft, Draft)]
    is_named = isinstance(first, Draft) and first.name is not None
    return Content(format, drafts, labels, len(drafts) > 1 or is_named or bool(request.parts))
