"""Where networks come from: picklable recipes that are loaded when, and where, they are needed."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from ntangle._network.audit import AuditRow
from ntangle._network.network import Network

T = TypeVar("T")

BATCH_EDGES = 2_000_000
"""Small networks share a source up to about this many edges, and cross into Rust together."""

IsKnown = Callable[[str, str], bool]
"""Takes an input's name and key, and tells whether its networks can be left out."""


class Input(NamedTuple):
    """One file of a source, for a cache."""

    name: str
    key: str | None
    """A digest of all that decides its networks, or None if more than its bytes and plain options did."""
    networks: list[str] | None
    """Their names, or None if it was known, and so not parsed."""


@dataclass
class Batch:
    """What one source gave."""

    networks: dict[str, Network]
    skipped: list[AuditRow] = field(default_factory=list)
    """Inputs that failed or were not networks."""
    labels: dict[str, Hashable] = field(default_factory=dict)
    """Class labels that came with the networks."""
    rest: tuple[Source, ...] = ()
    """What comes next, if the source proved too large for one batch."""
    inputs: list[Input] = field(default_factory=list)
    """From :meth:`Source.load_new`: the files that gave networks or were known, in order."""
    ready: Set[str] = frozenset()
    """The names of those that came as a Network, whose warnings were given when it was made."""

    def audit(self) -> list[AuditRow]:
        rows = [AuditRow.of(name, network) for name, network in self.networks.items()]
        if self.ready:
            rows = [row.without_caution() if row.name in self.ready else row for row in rows]
        return rows + self.skipped

    @property
    def nbytes(self) -> int:
        return sum(network.nbytes for network in self.networks.values())

    def split(self, count: int) -> list[Batch]:
        """Into ``count`` parts of about equal work, in order. Some may be empty."""
        names = list(self.networks)
        parts = [
            Batch(
                {name: self.networks[name] for name in names[run]},
                labels={name: self.labels[name] for name in names[run] if name in self.labels},
                ready=self.ready,
            )
            for run in even_runs([one.num_edges for one in self.networks.values()], count)
        ]
        parts[0].skipped, parts[-1].rest = self.skipped, self.rest
        return parts


def even_runs(edges: Sequence[int], count: int) -> list[slice]:
    """Runs of about equal work, of which half goes by the edges and half by the number of networks."""
    work = np.asarray(edges, float) / max(sum(edges), 1) + 1 / max(len(edges), 1)
    ends = np.searchsorted(work.cumsum() - work / 2, work.sum() * np.arange(1, count) / count)
    return [slice(*run) for run in pairwise([0, *ends.tolist(), len(edges)])]


def grouped_by_size(sized: Iterable[tuple[T, int]]) -> Iterator[tuple[list[T], int]]:
    """Consecutive items, with their total, in groups of up to ``BATCH_EDGES`` or of one larger item."""
    group, total = list[T](), 0
    for item, size in sized:
        if group and total + size > BATCH_EDGES:
            yield group, total
            group, total = [], 0
        group.append(item)
        total += size
    if group:
        yield group, total


class Source(ABC):
    """A recipe for a batch. The sources of one collection never give the same name twice.

    The defaults suit networks that are in memory. A source of files overrides them.
    """

    # Declared only, so that a subclass may have either a field or a property of each name.
    if TYPE_CHECKING:

        @property
        def edges(self) -> int:
            """A rough count, known without loading. It weighs progress and bounds work in flight."""

        @property
        def names(self) -> Sequence[str] | None:
            """The names that ``load`` will give, or None for files, of which only loading can tell."""

    @abstractmethod
    def load(self, threads: int | None) -> Batch:
        """Builds the networks, in parallel, the same each time."""

    def load_new(self, is_known: IsKnown, threads: int | None) -> Batch:
        """As :meth:`load`, less the files that a cache knows. :attr:`Batch.inputs` lists the files."""
        return self.load(threads)

    def split(self, count: int, workers: int) -> Sequence[Source]:
        """About ``count`` sources that give this one's networks in order, for so many busy workers."""
        return [self]

    @property
    def paths(self) -> Sequence[str]:
        """The files that a worker must be able to see."""
        return ()

    @property
    def most_networks(self) -> int:
        """A generous guess, without reading anything."""
        return len(self.names or ())


@dataclass(frozen=True)
class Loaded(Source):
    """A batch that is at hand."""

    batch: Batch

    @property
    def edges(self) -> int:
        return sum(network.num_edges for network in self.batch.networks.values())

    @property
    def names(self) -> Sequence[str]:
        return list(self.batch.networks)

    def load(self, threads: int | None) -> Batch:
        return self.batch


@dataclass(frozen=True)
class FileShare(Source):
    """Some of the graphs of a file that holds many. Each worker reads it all, which is the lesser cost."""

    source: Source
    place: int
    count: int
    names = None

    @property
    def edges(self) -> int:
        return self.source.edges // self.count

    @property
    def paths(self) -> Sequence[str]:
        return self.source.paths

    def load(self, threads: int | None) -> Batch:
        return self.source.load(threads).split(self.count)[self.place]
