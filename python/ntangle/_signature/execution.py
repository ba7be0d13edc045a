"""Computes the signatures of a collection in batches: here or on an executor, with or without a cache."""

from __future__ import annotations

from collections import Counter
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any

from ntangle import _checks
from ntangle._distance.cost import check_bytes
from ntangle._network import Batch, Networks
from ntangle._network.mapping import map_batches, map_sources
from ntangle._progress import Report
from ntangle._signature.cache import compute_through, without_own
from ntangle._signature.collection import Signatures
from ntangle._signature.contents import Contents
from ntangle._signature.options import Options
from ntangle._signature.screening import Screen
from ntangle._signature.table import BatchSignatures, SignatureTable

_BYTES_OF_A_NUMBER = 8


@dataclass(frozen=True)
class Execution:
    """Where signatures are computed and cached. No result depends on it."""

    threads: int | None
    executor: Any
    cache: str | None

    def compute(self, networks: Networks, options: Options, weighted: bool | None = False) -> Signatures:
        """``weighted`` is what the user gave, which the networks must fit. False asks nothing of them."""
        screen = Screen(networks, options, weighted)
        if (results := self._results(networks, options, screen)) is None:
            screen.check_all(self.threads, self.executor)
            results = self._results(networks, options, screen) or []
        if problem := next((one.problem for one in results if one.problem), None):
            _checks.warn(f"the results are whole, but not all could be kept in {self.cache}: {problem}")
        tables = [one.table for one in results] or [SignatureTable.compute([], options, 1, lambda _: None)]
        screen.check(table := SignatureTable.stack(tables))
        names = [name for one in results for name in one.names]
        audit, labels = without_own(networks.loader.audit()), networks.loader.labels()
        return Signatures(Contents(names, table, audit, labels, networks.metadata, networks.link_options))

    def _results(self, networks: Networks, options: Options, screen: Screen) -> list[BatchSignatures] | None:
        """The signatures of each batch, or None if the first gives cause to judge the collection first.

        That happens only with a cache or an executor, where this process does not see the networks.
        """
        results: list[BatchSignatures] = []
        nbytes = Counter[str]()
        with closing(self._batches(networks, options, screen)) as batches:
            for batch in batches:
                if not results and screen.doubts(batch.table):
                    return None
                # Only these descriptors can be larger than their networks.
                for metric in (one for one in options.kernel_metrics if one.nbytes is not None):
                    numbers = int(batch.table.descriptors[metric.part].lengths().sum())
                    nbytes[metric.name] += _BYTES_OF_A_NUMBER * numbers
                    check_bytes(metric.name, nbytes[metric.name])
                results.append(batch)
        return results

    def _batches(
        self, networks: Networks, options: Options, screen: Screen
    ) -> Generator[BatchSignatures, None, None]:
        where: dict[str, Any] = {"threads": self.threads, "executor": self.executor}
        if self.cache is not None:
            job = partial(compute_through, self.cache, options)
            yield from map_sources(networks, job, description="Signatures", **where)
        else:
            work = partial(_compute_batch, options, screen if self.executor is None else None)
            yield from map_batches(networks, work, description="Signatures", **where)


def _compute_batch(
    options: Options, screen: Screen | None, batch: Batch, threads: int | None, report: Report
) -> BatchSignatures:
    if screen is not None:
        screen.check_batch(batch, threads)
    table = SignatureTable.of_named(batch.networks, options, threads, report)
    return BatchSignatures(list(batch.networks), table)
