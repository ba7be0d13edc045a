"""``nt.evolve``: checks the options, computes the signatures of a series, and puts them in order."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ntangle import _checks
from ntangle._errors import InputError, LimitError
from ntangle._evolution.evolution import Evolution
from ntangle._evolution.order import by_date
from ntangle._evolution.reference import snapshot_or_rule
from ntangle._evolution.sampler import SeriesSampler, has_signatures
from ntangle._evolution.series import Snapshots
from ntangle._evolution.timeline import Timeline
from ntangle._input import collection, points_to_read
from ntangle._metrics import MetricName, metric_named
from ntangle._network import Networks
from ntangle._signature import Signatures
from ntangle._signature.options import Ensemble, Statistic, options_among, options_for
from ntangle._signature.traits import check_links_say_something


@points_to_read
def evolve(
    series: Any,
    *,
    reference: Any = None,
    metric: MetricName = "ks",
    alpha: float = 0.05,
    dayfirst: bool | None = None,
    weighted: bool | None = None,
    directed: bool | None = None,
    sizes: Iterable[int] | int | None = None,
    ensemble: Ensemble | None = None,
    statistics: Iterable[Statistic] | Statistic | None = None,
    node_attribute: str | None = None,
    profile: bool | None = None,
    tolerance: float | None = None,
    samples: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    cache: str | os.PathLike[str] | None = None,
    executor: Any = None,
) -> Evolution:
    """Tracks a series of networks: its drift, rhythm, change points, anomalies and states.

    The distances come from ``metric``. The other results come from the distributions over connected
    subgraphs, drawn from a fixed seed, so they are the same for any ``metric`` and any ``seed``. Ready
    signatures are tested as they are.

    Parameters
    ----------
    series
        The result of :func:`ntangle.snapshots` or :func:`ntangle.damage`, or anything else that
        :func:`ntangle.signatures` takes or gives. A list or dict keeps its order. A folder, glob or
        archive goes by date if every name holds one, and otherwise in natural order.
    reference
        ``"first"``, ``"typical"``, ``"previous"``, ``"last"``, a snapshot's name, or any graph or signature.
        The four words pass over gaps, and over snapshots too small for every size. The default is
        ``"typical"`` for the windows of a log, unless they are cumulative, and otherwise ``"first"``.
    metric
        Any metric of :func:`ntangle.compare` but ``"precomputed"``.
    alpha
        The share of steady series that may report a change. Rhythm and anomalies each have the same level.
    dayfirst
        Whether a file name such as ``01-02-2024`` is in February.
    weighted, directed
        Whether the distances and the tests use the links' weights, and their direction. The weights of a
        log's snapshots are its counts of events.
    sizes, ensemble, statistics, tolerance, samples
        Which subgraphs are sampled, and how many, as in :func:`ntangle.compare`. Under a metric that samples
        none, they shape only the tests.
    node_attribute, profile, seed
        As in :func:`ntangle.compare`. They affect only the distances and the signatures that are kept.
    threads, cache, executor
        Where the work is done and kept, as in :func:`ntangle.compare`.

    Returns
    -------
    Evolution
        It gives ``distances()``, ``period``, ``changes``, ``anomalies``, ``states`` and ``settled``.

    See Also
    --------
    snapshots : Cuts a log of timed links into a series.
    damage : Makes a series by removing the nodes or edges of one network.
    report : One page with the findings and figures.

    References
    ----------
    Gallos and Fefferman (2014), Revealing effective classifiers through network comparison.

    Examples
    --------
    >>> import ntangle as nt
    >>> path, triangle = [(0, 1), (1, 2)], [(0, 1), (1, 2), (2, 0)]
    >>> evolution = nt.evolve([path] * 6 + [triangle] * 6, sizes=[3])
    >>> evolution.changes["snapshot"].tolist(), evolution.settled[3]
    (['6'], '6')
    """
    given, alpha = options_among(locals()), _checks.number("alpha", alpha, 0.001, 0.5)
    dayfirst = None if dayfirst is None else _checks.true_or_false("dayfirst", dayfirst)
    sampler = SeriesSampler(given, metric_named(metric).name, {"executor": executor, "cache": cache})
    series = list(series) if isinstance(series, Iterator) else series
    log = series if isinstance(series, Snapshots) else None
    if log is not None and reference is not None:
        snapshot_or_rule(reference, log)  # A mistake is reported before the work.

    if log is not None and weighted:
        log.check_weights()

    notes = () if log is None else log.notes
    if has_signatures(series):
        signatures = tested = sampler(series)
        if not signatures.options.sizes:
            notes += (
                "the signatures hold no subgraphs, which the tests need; make them with metric='ks' too",
            )
    else:
        options_for("ks", sampler.for_tests().given)  # So is one in the tests' own options.
        networks = collection(series)
        signatures = sampler.for_distances()(networks)
        tested, caveats = _for_tests(sampler, networks, signatures)
        notes += caveats
    if not signatures:
        raise InputError("there are no networks in the series")
    is_table = Path(series).is_file() if isinstance(series, str | os.PathLike) else hasattr(series, "columns")
    if is_table and len(signatures) == 1:
        raise InputError(
            "that is one network, not a series; if it is a log, cut it with nt.snapshots(log, every='1D')"
        )
    if isinstance(series, str | os.PathLike | Networks | Signatures):
        shared, signatures = tested is signatures, by_date(signatures, dayfirst)
        tested = signatures if shared else by_date(tested, dayfirst)

    under = None
    if log is not None and tested.options.sizes:
        tester = sampler.for_tests()
        under = replace(tester, given={**tester.given, "weighted": tested.options.weighted}).under(None, log)
    timeline = Timeline(tested, under, alpha, _checks.threads(threads))
    if reference is None:
        reference = "typical" if timeline.spacing.is_windows else "first"
    against = _against(reference, signatures, sampler)
    return Evolution(signatures, timeline, against, sampler, log and log.settings, notes)


def _for_tests(
    sampler: SeriesSampler, networks: Networks, signatures: Signatures
) -> tuple[Signatures, tuple[str, ...]]:
    """The signatures that the tests read, and any notes on them. Without subgraphs, nothing is tested."""
    if sampler.serves_tests:
        return signatures, ()
    tester = sampler.for_tests()
    if "weighted" in sampler.given:
        return tester(networks), ()
    try:
        check_links_say_something(signatures.table)
    except InputError:
        # Only a metric that reads weights by default gets this far.
        pass
    else:
        return tester(networks), ()
    reason = "nearly every pair is linked"
    try:
        weighted = replace(tester, given={**tester.given, "weighted": True})(networks)
    except LimitError:
        raise
    except InputError as error:
        return signatures, (f"{reason}, and the tests cannot use the weights ({error})",)
    return weighted, (f"{reason}, so the tests used the weights",)


def _against(reference: Any, signatures: Signatures, sampler: SeriesSampler) -> str | Signatures:
    """A rule, the name of a snapshot, or the signature of another network."""
    if (named := snapshot_or_rule(reference, signatures)) is not None:
        return named
    label = Path(reference).name if isinstance(reference, str | os.PathLike) else "the given graph"
    against = sampler.like(signatures, {label: reference})
    if len(against) != 1:
        raise InputError(f"the reference must be one network, and it is {len(against):,}")
    return against
