"""Any number of signatures as a few arrays, with a row for each network."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ntangle import _core
from ntangle._distance import Distributions, Pairs
from ntangle._errors import InputError
from ntangle._metrics import metric_named
from ntangle._network import Network
from ntangle._progress import Report
from ntangle._signature.measuring import measure
from ntangle._signature.options import Options
from ntangle._signature.parts import part_for
from ntangle._signature.traits import traits_of

_BY_SIZE = ("errors", "log_counts", "counts")
_BY_ROW = ("nodes", "edges", "largest_components", "traits", "profile_errors", *_BY_SIZE)


@dataclass(frozen=True, eq=False)
class SignatureTable:
    """The signatures of some networks. Operations make a new table, and share the arrays where they can."""

    variants: tuple[Options, ...]
    """The distinct options of the rows. They differ at most in seed, accuracy and sampler."""
    variant_of_row: NDArray[np.int64]
    """For each row, the position of its options among ``variants``."""
    distributions: Distributions
    """The subgraph distributions. A row has a slot for each cut by weight, then size, then statistic."""
    profiles: Distributions
    """A row has a slot for each cut and each part of the profile, or none if no profile was asked for."""
    profile_errors: NDArray[np.float64]
    errors: NDArray[np.float64]
    """The 95% bound on the KS error, with a column for each size."""
    log_counts: NDArray[np.float64]
    """The logarithms of the numbers of subgraphs: a column for each size, or none if nothing was counted."""
    counts: NDArray[np.object_]
    """Those numbers as Python integers where they are exact, and otherwise None."""
    nodes: NDArray[np.int64]
    edges: NDArray[np.int64]
    largest_components: NDArray[np.int64]
    descriptors: Mapping[str, _core.metrics.Descriptors]
    """For each kernel, its descriptors by row and then by cut."""
    traits: NDArray[np.uint32]
    """What each network has besides its links; see :mod:`ntangle._signature.traits`."""

    @property
    def options(self) -> Options:
        return self.variants[0]

    def __len__(self) -> int:
        return len(self.nodes)

    @property
    def combined_sizes(self) -> tuple[int, ...]:
        """The sizes of the combined distance: those given, or else the default ones that any row reaches.

        Leaving out a size that no row reaches changes no distance.
        """
        sizes = self.options.sizes
        if self.options.sizes_chosen:
            return sizes
        return tuple(size for size in sizes if size <= self.largest_components.max(initial=0)) or sizes[:1]

    @classmethod
    def compute(
        cls, networks: Sequence[Network], options: Options, threads: int | None, report: Report
    ) -> SignatureTable:
        options = options.current()
        sampled, descriptors = measure(networks, options, threads, report)
        return cls(
            variants=(options,),
            variant_of_row=np.zeros(len(networks), np.int64),
            nodes=np.array([network.num_nodes for network in networks], np.int64),
            edges=np.array([network.num_edges for network in networks], np.int64),
            descriptors=descriptors,
            traits=traits_of(networks, threads),
            **sampled._asdict(),
        )

    @classmethod
    def of_named(
        cls, networks: Mapping[str, Network], options: Options, threads: int | None, report: Report
    ) -> SignatureTable:
        """As :meth:`compute`, with the name of the network in an error that it causes."""
        try:
            return cls.compute(list(networks.values()), options, threads, report)
        except InputError as error:
            index = getattr(error, "index", None)
            raise error if index is None else type(error)(f"{list(networks)[index]}: {error}") from None

    @staticmethod
    def check_joinable(variants: Iterable[Options]) -> None:
        """Refuses options that differ in more than seed, accuracy and sampler."""
        first, *others = dict.fromkeys(variants)
        for options in others:
            if difference := first.differences(options):
                raise InputError(f"these signatures cannot be compared or joined: {difference}")

    @classmethod
    def stack(cls, tables: Sequence[SignatureTable]) -> SignatureTable:
        """The rows of one or more tables, which must agree on the layout of their options."""
        if len(tables) == 1:
            return tables[0]
        distinct = dict.fromkeys(options for table in tables for options in table.variants)
        variants = {options: index for index, options in enumerate(distinct)}
        cls.check_joinable(variants)
        return cls(
            variants=tuple(variants),
            variant_of_row=np.concatenate(
                [np.array([variants[v] for v in table.variants])[table.variant_of_row] for table in tables]
            ),
            distributions=Distributions.stack([table.distributions for table in tables]),
            profiles=Distributions.stack([table.profiles for table in tables]),
            descriptors={
                name: _core.metrics.join([table.descriptors[name] for table in tables])
                for name in tables[0].descriptors
            },
            **{name: np.concatenate([getattr(table, name) for table in tables]) for name in _BY_ROW},
        )

    def take(self, rows: ArrayLike) -> SignatureTable:
        """The table of these rows, in this order."""
        chosen = np.asarray(rows, np.int64)
        used, variant_of_row = np.unique(self.variant_of_row[chosen], return_inverse=True)
        return replace(
            self,
            variants=tuple(self.variants[index] for index in used) or self.variants[:1],
            variant_of_row=variant_of_row,
            distributions=self.distributions.take(chosen),
            profiles=self.profiles.take(chosen),
            descriptors={name: self.descriptors_of(chosen, name) for name in self.descriptors},
            **self._each(_BY_ROW, lambda array: array[chosen]),
        )

    def narrowed(self, wanted: Options) -> SignatureTable:
        """The table with only the sizes and statistics of ``wanted``, all of which it must hold."""
        held = self.options
        layout: dict[str, Any] = {
            name: getattr(wanted, name) for name in ("sizes", "statistics", "sizes_chosen")
        }
        if all(getattr(held, name) == value for name, value in layout.items()):
            return self
        table = replace(self, variants=tuple(replace(options, **layout) for options in self.variants))
        if (wanted.sizes, wanted.statistics) == (held.sizes, held.statistics):
            return table
        levels = [held.level(size) for size in wanted.sizes]
        slots = [
            held.slot(size, statistic, cut)
            for cut in range(held.cuts)
            for size in wanted.sizes
            for statistic in wanted.statistics
        ]
        return replace(
            table,
            distributions=self.distributions.take(np.arange(len(self)), slots),
            **self._each(_BY_SIZE, lambda array: array[:, levels] if array.shape[1] else array),
        )

    def keeping(self, parts: Collection[str]) -> SignatureTable:
        """The table without any parts but these."""
        if self.options.parts <= {*parts}:
            return self
        table = replace(
            self,
            variants=tuple(options.keeping(parts) for options in self.variants),
            descriptors={name: held for name, held in self.descriptors.items() if name in parts},
        )
        if not table.options.profile:
            nothing = np.full(len(self), np.nan)
            table = replace(table, profiles=self.profiles.take((), ()), profile_errors=nothing)
        if not table.options.sizes:
            emptied = self._each(_BY_SIZE, lambda array: array[:, :0])
            table = replace(table, distributions=self.distributions.take((), ()), **emptied)
        return table

    def histogram(self, row: int, n: int, statistic: str) -> tuple[NDArray[np.uint32], NDArray[np.float64]]:
        """The values of a statistic and their probabilities, as a mean over the cuts that reach the size."""
        slots = [self.options.slot(n, statistic, cut) for cut in range(self.options.cuts)]
        if len(slots) == 1:
            return self.distributions.get(row, slots[0])
        cuts = self.distributions.take([row], slots)
        values, places = np.unique(cuts.values, return_inverse=True)
        reaching = max(int(np.count_nonzero(np.diff(cuts.starts))), 1)
        return values, np.asarray(np.bincount(places, cuts.probabilities) / reaching)

    def pairs(
        self,
        metric: str,
        sizes: Sequence[int] | None = None,
        statistic: str | None = None,
        threads: int | None = None,
    ) -> Pairs:
        """The combined distance over these sizes (all by default), and all statistics unless one is named.

        At a single size it is NaN for the rows that are too small. A metric without sizes ignores both.
        """
        part = part_for(self, metric_named(metric))
        return part.pairs(self.options.sizes if sizes is None else sizes, statistic, threads)

    def error_shares(self, metric: str, sizes: Sequence[int] | None = None) -> NDArray[np.float64]:
        """Each row's share of the 95% bound on one of :meth:`pairs`: 0 if it is exact, NaN if unknown."""
        return part_for(self, metric_named(metric)).errors(self.options.sizes if sizes is None else sizes)

    def descriptors_of(self, rows: ArrayLike, name: str) -> _core.metrics.Descriptors:
        """One kernel's descriptors of these rows, with all their cuts."""
        each = len(self.descriptors[name]) // max(len(self), 1)
        return self.descriptors[name].take(
            (np.asarray(rows, np.int64)[:, None] * each + np.arange(each)).ravel()
        )

    def _each(self, names: Sequence[str], change: Callable[[NDArray[Any]], NDArray[Any]]) -> dict[str, Any]:
        return {name: change(getattr(self, name)) for name in names}


class BatchSignatures(NamedTuple):
    """The signatures of one batch."""

    names: list[str]
    table: SignatureTable
    problem: str | None = None
    """Why the cache could not keep them all."""
