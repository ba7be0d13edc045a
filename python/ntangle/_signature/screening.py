"""Refuses a collection whose weights do not fit the options, as early as that can be known.

The rules are about the whole collection, which is streamed and may be too large to read twice without need.
So each batch is judged by itself, and only one that fails makes the whole collection be read and judged.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Any

from ntangle._errors import InputError
from ntangle._metrics import METRICS
from ntangle._network import Batch, Network, Networks, no_weights
from ntangle._network.mapping import map_batches
from ntangle._progress import Report
from ntangle._signature import traits
from ntangle._signature.options import Options
from ntangle._signature.table import SignatureTable

_NO_PARTS = Options(sizes=(), statistics=())
"""A table made with these options has only the sizes and traits of its networks, which cost little."""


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
    """Applies :func:`check_weights` to one collection while its signatures are being computed."""

    def __init__(self, networks: Networks, options: Options, weighted: bool | None) -> None:
        self._networks, self._options, self._weighted = networks, options, weighted
        self._has_passed = False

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


def _outline(batch: Batch, threads: int | None, _: Report) -> SignatureTable:
    return outline(batch.networks.values(), threads)
