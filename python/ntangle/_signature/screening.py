"""Refuses a collection early, if its weights do not fit the options or it would take hours to describe.

The rules are about the whole collection, which is streamed and may be too large to read twice without need.
So each batch is judged by itself, and only one that fails makes the whole collection be read and judged.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from ntangle import _core
from ntangle._distance.cost import MOST_SECONDS, check_seconds, cores
from ntangle._errors import InputError
from ntangle._metrics import METRICS
from ntangle._network import Batch, Network, Networks, no_weights
from ntangle._network.mapping import map_batches
from ntangle._progress import Report
from ntangle._signature import traits
from ntangle._signature.cuts import WeightCuts
from ntangle._signature.options import Options
from ntangle._signature.table import SignatureTable
from ntangle._words import listed

_NO_PARTS = Options(sizes=(), statistics=())
"""A table made with these options has only the sizes and traits of its networks, which cost little."""

SECONDS_FOR_TWO_EDGES = 1e-7
"""A bound on the time of a descriptor for each pair of a network's edges. The worst case is the portrait of a
long ring, estimated at about a third of this. Below an hour by this bound, the kernels are not asked for
their own estimates, which take a pass over the network."""


def check_weights(
    table: SignatureTable, options: Options, weighted: bool | None, networks: Iterable[Network]
) -> None:
    """Refuses ``weighted=True`` without weights, and links alone by default where they would tell nothing.

    ``weighted`` is what the user gave. The networks are read only to name the columns that could be weights.
    """
    if weighted and traits.lacks_weights(table):
        linked = (one.weight_candidates for one in networks if one.num_edges)
        raise no_weights("weighted=True", next(linked, ()))
    if weighted is None and not all(METRICS[name].uses_weights(None) for name in options.metrics):
        traits.check_links_say_something(table)


def outline(networks: Collection[Network], threads: int | None) -> SignatureTable:
    """What :func:`check_weights` needs to know of some networks."""
    return SignatureTable.compute(list(networks), _NO_PARTS, threads, lambda _: None)


class Screen:
    """Judges one collection while its signatures are being computed."""

    def __init__(self, networks: Networks, options: Options, weighted: bool | None) -> None:
        self._networks, self._options, self._weighted = networks, options, weighted
        self._has_passed = self._is_quick = False

    def doubts(self, table: SignatureTable) -> bool:
        """Whether a collection like this batch would be refused, unless the whole has already passed."""
        try:
            if not self._has_passed:
                check_weights(table, self._options, self._weighted, ())
        except InputError:
            return True
        return False

    def check_batch(self, batch: Batch, threads: int | None) -> None:
        """Before a batch is measured in this process: judges the whole collection, if it gives cause."""
        networks = batch.networks.values()
        could_fail = self._weighted or (self._weighted is None and any(one.weighted for one in networks))
        if could_fail and not self._has_passed and self.doubts(outline(networks, threads)):
            self.check_all(threads)
        if self._options.descriptors and not self._is_quick and self._may_take_hours(batch, threads):
            self._check_time(threads)

    def check_all(self, threads: int | None, executor: Any = None) -> None:
        """Reads the whole collection and judges it."""
        tables = map_batches(
            self._networks, _outline, threads=threads, executor=executor, description="Reading"
        )
        self.check(SignatureTable.stack(list(tables)))

    def check(self, table: SignatureTable) -> None:
        """Judges the table of the whole collection."""
        check_weights(table, self._options, self._weighted, self._networks.values())
        self._has_passed = True

    def _may_take_hours(self, batch: Batch, threads: int | None) -> bool:
        """Whether the collection would pass the limit if all its edges cost as much as this batch's do."""
        edges = [network.num_edges for network in batch.networks.values()]
        total = max(self._networks.loader.edges, sum(edges))
        if SECONDS_FOR_TWO_EDGES * max(edges, default=0) * total <= MOST_SECONDS:
            return False
        seconds = sum(_seconds(self._options, batch, threads).values())
        return seconds * total / sum(edges) > MOST_SECONDS

    def _check_time(self, threads: int | None) -> None:
        batches = map_batches(
            self._networks, partial(_seconds, self._options), threads=threads, description="Reading"
        )
        seconds = {name: own for batch in batches for name, own in batch.items()}
        metrics = listed(metric.name for metric in self._options.kernel_metrics)
        slowest, faster = (
            max(seconds, key=seconds.__getitem__),
            "choose a faster metric, such as ks or profile",
        )
        # The kernels refuse such a network too, but only after those before it have been described.
        check_seconds(f"{slowest}: on one core, {metrics}", seconds[slowest], faster)
        check_seconds(
            f"{metrics} for these {len(seconds):,} networks",
            sum(seconds.values()) / cores(threads),
            f"{faster}, or pass cache=, with which a longer run is allowed since it can be resumed",
        )
        self._is_quick = True


def _seconds(
    options: Options, batch: Batch, threads: int | None, _: Report | None = None
) -> dict[str, float]:
    """The kernels' estimate of the seconds that one core needs to describe each network."""
    networks = list(batch.networks.values())
    seconds = np.zeros(len(networks))
    for metric in options.kernel_metrics:
        cuts = WeightCuts.whole([network.core for network in networks])
        if metric.uses_cuts(options.weighted):
            # Weights that cannot be cut are refused when the network is described, and with its name.
            with suppress(InputError):
                cuts = WeightCuts.by_weight(networks, options.directed, threads)
        np.add.at(
            seconds, cuts.owners, _core.metrics.seconds(metric.part, cuts.graphs, options.directed, threads)
        )
    return dict(zip(batch.networks, seconds.tolist(), strict=True))


def _outline(batch: Batch, threads: int | None, _: Report) -> SignatureTable:
    return outline(batch.networks.values(), threads)
