"""The three kinds of part that a signature can hold, and how a metric is computed from each."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ntangle import _core
from ntangle._distance import DescriptorPairs, DistributionPairs, MeanPairs, Pairs, Part
from ntangle._errors import InputError
from ntangle._metrics import METRICS, Metric
from ntangle._metrics.metric import PROFILES, SUBGRAPHS
from ntangle._signature import cuts, profile
from ntangle._signature.options import Options
from ntangle._words import listed

if TYPE_CHECKING:
    from ntangle._signature.table import SignatureTable


@dataclass(frozen=True)
class SignaturePart(ABC):
    """What a table holds for one metric. Sizes and statistics matter only to a metric that has them."""

    table: SignatureTable
    metric: Metric

    def check(self) -> None:
        """Raises unless the table holds the part, in the form that this release computes."""
        parts, name = self.table.options.parts, self.metric.name
        if self.metric.part not in parts:
            served = listed(self.table.options.metrics, len(METRICS))
            raise InputError(
                f"metric={name!r} needs signatures made with metric={name!r} (--metric {name})"
                + f"; these serve {served}" * bool(served)
            )

    def pairs(self, sizes: Sequence[int], statistic: str | None, threads: int | None) -> Pairs:
        """The distances, which under ``weighted=True`` are the mean over the cuts."""
        count = len(cuts.SHARES) if self.metric.uses_cuts(self.table.options.weighted) else 1
        terms = [replace(self._of_cut(cut, count, sizes, statistic), threads=threads) for cut in range(count)]
        whole = terms[0] if count == 1 else MeanPairs(terms)
        return replace(whole, undefined=self.undefined(sizes))

    def undefined(self, sizes: Sequence[int]) -> NDArray[np.bool_] | None:
        """The rows that have no distance, if there can be any."""
        return None

    def errors(self, sizes: Sequence[int]) -> NDArray[np.float64]:
        """Each row's share of the 95% bound on a distance: 0 if it is exact, and NaN if it is unknown."""
        if self.metric.error == "exact":
            return np.zeros(len(self.table))
        errors = self._errors(sizes)
        return errors if self.metric.error == "bounded" else np.where(errors == 0, 0, np.nan)

    @abstractmethod
    def _of_cut(self, cut: int, count: int, sizes: Sequence[int], statistic: str | None) -> Pairs:
        """The distances between the rows at one of their ``count`` cuts by weight."""

    @abstractmethod
    def _errors(self, sizes: Sequence[int]) -> NDArray[np.float64]:
        """The error that each row states for this part."""


class _SubgraphPart(SignaturePart):
    def undefined(self, sizes: Sequence[int]) -> NDArray[np.bool_] | None:
        return self.table.largest_components < sizes[0] if len(sizes) == 1 else None

    def _of_cut(self, cut: int, count: int, sizes: Sequence[int], statistic: str | None) -> Pairs:
        options = self.table.options
        if statistic is not None:
            options.slot(sizes[0], statistic)  # Refuses a statistic that is not held.
        statistics = options.statistics if statistic is None else (statistic,)
        terms = _terms(options, tuple(sizes), statistics, cut, self.metric.name)
        return DistributionPairs(self.table.distributions, terms)

    def _errors(self, sizes: Sequence[int]) -> NDArray[np.float64]:
        """The mean over the sizes that the row reaches. A size that it does not reach adds no error."""
        errors = self.table.errors[:, [self.table.options.level(size) for size in sizes]]
        if len(sizes) == 1:
            return errors[:, 0]
        if self.table.options.weighted:
            # A cut may reach only some of the sizes, so only the largest error is a safe bound.
            return np.asarray(np.nan_to_num(errors).max(axis=1))
        return np.asarray(np.nansum(errors, axis=1) / np.maximum((~np.isnan(errors)).sum(axis=1), 1))


@lru_cache(maxsize=256)
def _terms(
    options: Options, sizes: tuple[int, ...], statistics: tuple[str, ...], cut: int, metric: str
) -> Mapping[str, Part]:
    """The named terms of a distance between subgraph distributions. They are kept for calls in a loop."""
    terms = {}
    for size, name in product(sizes, statistics):
        slot = options.slot(size, name, cut)
        low, high = _core.signatures.value_range(name, int(size))
        terms[f"{name}, n = {int(size)}"] = Part(slot, metric, 1.0, max(high - low, 1))
    return terms


class _ProfilePart(SignaturePart):
    def check(self) -> None:
        super().check()
        options = self.table.options
        if options.profile_parts != tuple(wanted := profile.parts(options.directed)):
            changed = ", ".join(sorted({*options.profile_parts} ^ {*wanted})) or "their order"
            raise InputError(
                f"these profiles come from a release with other parts (they differ in {changed}); "
                "compute them again, or use another metric"
            )

    def _of_cut(self, cut: int, count: int, sizes: Sequence[int], statistic: str | None) -> Pairs:
        return DistributionPairs(self.table.profiles, profile.parts(self.table.options.directed, cut))

    def _errors(self, sizes: Sequence[int]) -> NDArray[np.float64]:
        return self.table.profile_errors


class _DescriptorPart(SignaturePart):
    def check(self) -> None:
        super().check()
        if dict(self.table.options.descriptors)[self.metric.part] != self.metric.version:
            raise InputError(
                f"these signatures come from a release that computed {self.metric.name} in another way; "
                "compute them again"
            )

    def _of_cut(self, cut: int, count: int, sizes: Sequence[int], statistic: str | None) -> Pairs:
        own = self.table.descriptors[self.metric.part].take(np.arange(len(self.table)) * count + cut)
        length = float(own.lengths().sum()) / max(len(own), 1)
        return DescriptorPairs(self.metric.part, own, count * self.metric.pair_seconds(length))

    def _errors(self, sizes: Sequence[int]) -> NDArray[np.float64]:
        errors = self.table.descriptors[self.metric.part].errors()
        return errors.reshape(len(self.table), -1).mean(axis=1) if len(errors) else errors


def part_for(table: SignatureTable, metric: Metric) -> SignaturePart:
    """The part of the table that the metric needs. It is refused if it is not there."""
    kinds: dict[str, type[SignaturePart]] = {SUBGRAPHS: _SubgraphPart, PROFILES: _ProfilePart}
    part = kinds.get(metric.part, _DescriptorPart)(table, metric)
    part.check()
    return part
