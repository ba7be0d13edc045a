"""Signatures for a series, and for what is added to it later."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from os import PathLike, fsdecode
from typing import Any

from ntangle._evolution.series import Snapshots
from ntangle._evolution.timeline import TestedWindows
from ntangle._metrics import metric_named
from ntangle._metrics.metric import SAMPLING_OPTIONS
from ntangle._signature import Signature, Signatures, gather, storage

TEST_SEED = 0
"""The subgraphs that the tests read come from this seed, so that findings depend on the data alone."""


@dataclass(frozen=True)
class SeriesSampler:
    """Computes signatures with the options that were given to ``evolve``."""

    given: Mapping[str, Any]
    metric: str
    running: Mapping[str, Any] = field(default_factory=dict)
    """The executor and the cache, which say where the work is done and kept."""

    def __call__(self, graphs: Any) -> Signatures:
        return gather(graphs, self.given, metric=self.metric, **self.running)

    def for_distances(self) -> SeriesSampler:
        """The sampler for the distances. It drops the options that the metric does not take."""
        unused = {*SAMPLING_OPTIONS} - {*metric_named(self.metric).options}
        return replace(self, given={name: value for name, value in self.given.items() if name not in unused})

    def for_tests(self) -> SeriesSampler:
        """The sampler for the subgraph distributions that the tests read, under any metric and seed."""
        kept = (*SAMPLING_OPTIONS, "weighted", "directed", "threads")
        given = {name: value for name, value in self.given.items() if name in kept}
        return replace(self, given={**given, "seed": TEST_SEED}, metric="ks")

    @property
    def serves_tests(self) -> bool:
        """Whether the signatures for the distances are also those that the tests need."""
        return metric_named(self.metric).has_sizes and self.given.get("seed", TEST_SEED) == TEST_SEED

    def like(self, held: Signatures, graphs: Any) -> Signatures:
        """Signatures with the options of those that are held. Ready ones keep their own seed and accuracy."""
        options = held.options
        given = {
            name: value for metric in options.metrics for name, value in options.keywords_for(metric).items()
        }
        given |= {
            "sizes": options.sizes or None,
            "weighted": options.weighted,
            "threads": self.given.get("threads"),
        }
        if has_signatures(graphs):
            given |= dict.fromkeys(["seed", "samples", "tolerance"])
        return gather(graphs, given, metric=options.metrics, **self.running)

    def extended(self, held: Signatures, graphs: Any) -> Signatures:
        """The held signatures and those of more graphs. Graphs without names are named by their positions."""
        if isinstance(graphs, list | tuple | Iterator):
            graphs = list(graphs)
            if not all(isinstance(graph, str | PathLike | Signatures) for graph in graphs):
                graphs = dict(enumerate(graphs, len(held)))
        return held if isinstance(graphs, list) and not graphs else held.join(self.like(held, graphs))

    def updated(self, held: Signatures | None, series: Snapshots) -> Signatures:
        """Signatures for all of ``series``. The opening ones are reused if they have gained no events."""
        if held is None or (before := held.metadata) is None:
            return self(series)
        count = min(len(held), len(series))
        old, new = (table[["start", "events"]][:count].reset_index() for table in (before, series.metadata))
        same = int((old.to_numpy() == new.to_numpy()).all(axis=1).cumprod().sum())
        kept = held.subset(list(held)[:same])
        whole = kept.join(self.like(held, series.since(same))) if same < len(series) else kept
        return Signatures(replace(whole.contents, metadata=series.metadata))

    def under(self, held: TestedWindows | None, series: Snapshots) -> TestedWindows | None:
        """Signatures for the disjoint windows under the series, or None if its snapshots do not overlap."""
        if series.tiles is None:
            return None
        return TestedWindows(
            self.updated(held and held.signatures, series.tiles.series), series.tiles.snapshot_of
        )

    def __reduce__(self) -> tuple[Any, ...]:
        # An executor cannot be pickled, and no result depends on it.
        return SeriesSampler, (self.given, self.metric, {**self.running, "executor": None})


def has_signatures(graphs: Any) -> bool:
    """Whether any of these is a signature or a saved file of them, and so cannot be sampled again."""
    if isinstance(graphs, dict) or type(graphs).__name__ == "Series":
        graphs = [item for _, item in graphs.items()]
    return any(
        isinstance(item, Signature | Signatures)
        or (
            isinstance(item, str | PathLike)
            and (fsdecode(item).endswith(storage.SUFFIX) or storage.is_saved(item))
        )
        for item in (graphs if isinstance(graphs, list | tuple) else [graphs])
    )
