"""Sources of networks that are in memory already."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ntangle._errors import InputError
from ntangle._formats.options import ReadOptions, named
from ntangle._input.finish import finished
from ntangle._input.graphs import graph_type, not_a_graph
from ntangle._network import Batch, Network, Source
from ntangle._network.source import grouped_by_size

_OVERHEAD = 50
"""Each graph costs as much as this many edges, however small it is."""


def changes_networks(options: ReadOptions) -> bool:
    """Whether the options have anything to say about a network that is clean already."""
    asked = options.bipartite or (options.weight is not None and not options.remembered)
    return bool(asked or options.needs_weights or options.node_table)


class Finished(NamedTuple):
    """A network to which the options have been applied already."""

    network: Network


@dataclass(frozen=True)
class MemorySource(Source):
    graphs: dict[str, Any]
    options: ReadOptions
    edges: int

    @property
    def names(self) -> Sequence[str]:
        return list(self.graphs)

    def load(self, threads: int | None) -> Batch:
        options, drafts, networks, ready = self.options, {}, dict(self.graphs), set[str]()
        as_they_are = not changes_networks(options)
        for name, graph in self.graphs.items():
            if type(graph) is Finished:
                networks[name] = graph.network
                continue
            if type(graph) is Network:
                ready.add(name)
                if as_they_are:
                    continue
            if kind := graph_type(graph):
                try:
                    drafts[name] = kind.draft(graph, options, threads)
                except InputError as error:
                    raise named(f"graph {name!r}", error) from error.__cause__
        cleaned = finished(list(drafts.values()), options, threads) if drafts else ()
        for name, network in zip(drafts, cleaned, strict=True):
            if isinstance(network, InputError):
                raise named(f"graph {name!r}", network)
            networks[name] = network
        labels = {name: draft.label for name, draft in drafts.items() if draft.label is not None}
        return Batch(networks, labels=labels, ready=ready)


def memory_sources(graphs: Iterable[tuple[str, Any]], options: ReadOptions) -> Iterator[MemorySource]:
    def sized() -> Iterator[tuple[tuple[str, Any], int]]:
        for item in graphs:
            graph = item[1].network if type(item[1]) is Finished else item[1]
            if (kind := graph_type(graph)) is None:
                raise named(f"graph {item[0]!r}", not_a_graph(graph))
            yield item, kind.size(graph) + _OVERHEAD

    for group, total in grouped_by_size(sized()):
        yield MemorySource(dict(group), options, total)


@dataclass(frozen=True)
class RefinedSource(Source):
    """Another source's networks, with more options applied."""

    source: Source
    options: ReadOptions

    @property
    def edges(self) -> int:
        return self.source.edges

    @property
    def names(self) -> Sequence[str] | None:
        return self.source.names

    @property
    def paths(self) -> Sequence[str]:
        return self.source.paths

    @property
    def most_networks(self) -> int:
        return self.source.most_networks

    def split(self, count: int, workers: int) -> list[Source]:
        return [replace(self, source=piece) for piece in self.source.split(count, workers)]

    def load(self, threads: int | None) -> Batch:
        batch = self.source.load(threads)
        networks = MemorySource(batch.networks, self.options, self.edges).load(threads).networks
        rest = tuple(replace(self, source=one) for one in batch.rest)
        return Batch(networks, batch.skipped, batch.labels, rest, ready=batch.ready)
