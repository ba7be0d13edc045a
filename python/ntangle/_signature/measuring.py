"""Measures a batch of networks: each part of a signature that the options ask for, and no other."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ntangle import _core
from ntangle._distance import Distributions
from ntangle._distance.cost import check_bytes
from ntangle._errors import InputError
from ntangle._metrics import Metric
from ntangle._network import Network
from ntangle._progress import Report, part
from ntangle._signature import profile
from ntangle._signature.cuts import WALKS_NEEDED, WeightCuts, blamed_on, blaming
from ntangle._signature.options import DEFAULT_TOLERANCE, Options
from ntangle._words import listed


class SampledArrays(NamedTuple):
    """What the subgraph samplers give, with a row for each graph. The fields are those of a table."""

    distributions: Distributions
    profiles: Distributions
    profile_errors: NDArray[np.float64]
    errors: NDArray[np.float64]
    log_counts: NDArray[np.float64]
    counts: NDArray[np.object_]
    largest_components: NDArray[np.int64]


def measure(
    networks: Sequence[Network], options: Options, threads: int | None, report: Report
) -> tuple[SampledArrays, dict[str, _core.metrics.Descriptors]]:
    """The sampled parts, and each kernel's descriptors by network and then by cut."""
    graphs, metrics = [network.core for network in networks], options.kernel_metrics
    for metric in metrics:
        if metric.nbytes is not None:
            check_bytes(metric.name, sum(map(metric.nbytes, networks)))
    whole = WeightCuts.whole(graphs)
    needs_cuts = options.weighted and (options.sizes or any(metric.weights == "cuts" for metric in metrics))
    cuts = WeightCuts.by_weight(networks, options.directed, threads) if needs_cuts else whole

    share = 1 / max(len(metrics) + bool(options.sizes), 1)
    descriptors = {}
    for place, metric in enumerate(metrics):
        chosen = cuts if metric.uses_cuts(options.weighted) else whole
        stage = part(report, place * share, share)
        descriptors[metric.part] = _describe(metric, networks, chosen, options, threads, stage)
    stage = part(report, len(metrics) * share, share)
    if not options.sizes:
        return _unsampled(graphs, threads), descriptors
    if options.weighted and graphs:
        return _sample_cuts(graphs, cuts, options, threads, stage), descriptors
    return _sample(graphs, options, threads, stage), descriptors


def _describe(
    metric: Metric,
    networks: Sequence[Network],
    cuts: WeightCuts,
    options: Options,
    threads: int | None,
    report: Report,
) -> _core.metrics.Descriptors:
    """One kernel's descriptors, by network and then by cut. Each distinct cut is described once."""
    labels = None
    with blaming(cuts.owners):
        if options.node_attribute is not None and "node_attribute" in metric.options and networks:
            labels = node_labels([networks[owner] for owner in cuts.owners], options.node_attribute)
        elif metric.reads_sides and any(network.sides is not None for network in networks):
            labels = np.concatenate([_sides(networks[owner]) for owner in cuts.owners], dtype=np.uint64)
        described = _core.metrics.describe(
            metric.part,
            cuts.graphs,
            labels,
            metric.weights != "cuts" and metric.uses_weights(options.weighted),
            options.directed,
            DEFAULT_TOLERANCE if options.plain_tolerance is None else options.plain_tolerance,
            options.seed,
            threads,
            report,
        )
    return described.take(cuts.places)


def _sides(network: Network) -> NDArray[np.bool_]:
    return np.zeros(network.num_nodes, bool) if network.sides is None else network.sides


def node_labels(networks: Sequence[Network], attribute: str) -> NDArray[np.uint64]:
    """A code for each node's value of an attribute, for all the networks end to end.

    A number is coded by its bits and any other value by a hash, so that 6, 6.0 and "6" get one code in every
    network, whatever format it came in. Missing values share a code of their own.
    """
    codes = []
    for position, network in enumerate(networks):
        values = network.node_columns.get(attribute, None if network.num_nodes else np.empty(0))
        if values is None:
            held = listed(network.node_columns, 12, repr) or "none"
            problem = f"there is no node attribute {attribute!r}; the network has {held}"
            raise blamed_on(position, InputError(problem))
        codes.append(values if values.dtype.kind in "biuf" else list(map(_as_number, map(str, values))))
    numbers = np.concatenate(codes, dtype=np.float64) + 0.0  # Adding zero turns -0.0 into 0.0.
    return np.where(np.isnan(numbers), np.nan, numbers).view(np.uint64)


@lru_cache(maxsize=1 << 16)
def _as_number(text: str) -> float:
    """The number that a text spells, or else a tiny one made from its hash, which no attribute will hold."""
    try:
        return float({"None": "nan", "True": "1", "False": "0"}.get(text, text))
    except ValueError:
        digest = hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
        return math.ldexp(int.from_bytes(digest, "little"), -1000)


def _sample(
    graphs: Sequence[_core.Graph],
    options: Options,
    threads: int | None,
    report: Report,
    profile_walks: int = profile.WALKS,
) -> SampledArrays:
    """Samples the subgraphs of each graph, and its profile if the options ask for one."""
    asked = SimpleNamespace(**vars(options), profile_walks=profile_walks)
    arrays: dict[str, Any] = _core.signatures.compute(graphs, asked, threads, report)
    rows, sizes = len(graphs), len(options.sizes)
    counted = sizes * (options.ensemble == "uniform")
    kept = slice(options.counted_sizes)
    return SampledArrays(
        Distributions(sizes * len(options.statistics) * options.cuts, *arrays["distributions"]),
        Distributions(len(options.profile_parts) * options.cuts, *arrays["profiles"]),
        arrays["profile_errors"],
        arrays["errors"].reshape(rows, sizes),
        arrays["log_counts"].reshape(rows, counted)[:, kept],
        np.array(arrays["counts"], object).reshape(rows, counted)[:, kept],
        arrays["largest_components"],
    )


def _unsampled(graphs: Sequence[_core.Graph], threads: int | None) -> SampledArrays:
    """The arrays of graphs whose subgraphs are not sampled. Only the largest components are measured."""
    nothing = Distributions(0, np.zeros(1, np.int64), np.empty(0, np.uint32), np.empty(0))
    no_columns = np.empty((len(graphs), 0))
    largest = _core.metrics.largest_components(graphs, threads)
    return SampledArrays(
        nothing,
        nothing,
        np.full(len(graphs), np.nan),
        no_columns,
        no_columns,
        no_columns.astype(object),
        largest,
    )


def _sample_cuts(
    graphs: Sequence[_core.Graph], cuts: WeightCuts, options: Options, threads: int | None, report: Report
) -> SampledArrays:
    """Samples each distinct cut once, and lays the cuts of a network side by side in its row.

    The cuts of one network have different seeds, so that their errors are independent. A network with equal
    weights has one cut, which is sampled just as the network is without weights.
    """
    # For each distinct cut: its rank among those of its network, and how many that network has.
    ranks = np.arange(len(cuts.owners)) - np.searchsorted(cuts.owners, cuts.owners)
    siblings = np.bincount(cuts.owners)[cuts.owners]
    walks = np.ones(len(ranks))  # As a share of those that the tolerance usually takes.
    blocks: list[SampledArrays] = []
    order: list[int] = []
    for rank, count in sorted(set(zip(ranks.tolist(), siblings.tolist(), strict=True))):
        chosen = np.flatnonzero((ranks == rank) & (siblings == count))
        tolerance = options.plain_tolerance if count == 1 else options.tolerance
        if tolerance and count in WALKS_NEEDED:
            walks[chosen] = WALKS_NEEDED[count]
            tolerance = min(tolerance / math.sqrt(WALKS_NEEDED[count]), math.nextafter(1, 0))
        own = replace(options, weighted=False, seed=(options.seed + rank) % 2**64, tolerance=tolerance)
        stage = part(report, len(order) / len(ranks), len(chosen) / len(ranks))
        profile_walks = profile.WALKS_OF_A_CUT if count in WALKS_NEEDED else profile.WALKS
        with blaming(cuts.owners[chosen]):
            blocks.append(
                _sample([cuts.graphs[place] for place in chosen], own, threads, stage, profile_walks)
            )
        order += chosen.tolist()
    rows = np.argsort(order)[cuts.places]

    def side_by_side(parts: list[Distributions]) -> Distributions:
        return replace(Distributions.stack(parts).take(rows), slots=parts[0].slots * options.cuts)

    unsampled = _unsampled(graphs, threads)
    errors = np.concatenate([block.errors for block in blocks])[rows] * np.sqrt(walks[cuts.places, None])
    errors = np.nan_to_num(errors).reshape(len(graphs), options.cuts, -1).max(axis=1)
    profile_errors = np.concatenate([block.profile_errors for block in blocks])[rows]
    return unsampled._replace(
        distributions=side_by_side([block.distributions for block in blocks]),
        profiles=side_by_side([block.profiles for block in blocks]),
        profile_errors=profile_errors.reshape(len(graphs), -1).mean(axis=1),
        errors=np.where(unsampled.largest_components[:, None] >= options.sizes, errors, np.nan),
    )
