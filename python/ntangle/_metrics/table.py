"""Every metric by name, and the check of which options go with which."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from ntangle import _checks
from ntangle._errors import InputError
from ntangle._metrics import aligned, published, subgraphs
from ntangle._metrics.metric import SAMPLING_OPTIONS, Metric
from ntangle._words import listed

MetricName = Literal[
    "ks",
    "wasserstein",
    "jensenshannon",
    "profile",
    "portrait",
    "gcd",
    "netemd",
    "netsimile",
    "netlsd",
    "wl",
    "jaccard",
    "euclidean",
    "correlation",
    "deltacon",
]
"""The names again, for editors and type checkers."""

METRICS: dict[str, Metric] = {
    metric.name: metric for metric in (*subgraphs.METRICS, *published.METRICS, *aligned.METRICS)
}

PRECOMPUTED = Metric(
    name="precomputed",
    label="given",
    part="",
    error="unbounded",
    highest=math.inf,
    triangle=False,
    methods="The distances were computed elsewhere, and given as a matrix.",
    citation="",
    weights="none",
    directed=False,
)
"""A user's own matrix. It is not in the table, since it cannot measure a network."""

_OWN_OPTIONS = (*SAMPLING_OPTIONS, "node_attribute")
"""The options that only some metrics take."""


def metric_named(name: object) -> Metric:
    """The record of a metric. An unknown name is refused, with the known ones."""
    if isinstance(name, str) and name == PRECOMPUTED.name:
        raise InputError("metric='precomputed' is only for ntangle.compare, which takes the matrix")
    return METRICS[_checks.one_of("metric", name, METRICS)]


def metrics_named(names: Iterable[str] | str | None) -> tuple[Metric, ...]:
    """The records of one name, of several without their repeats, or of none."""
    if names is None:
        return ()
    several = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    return tuple(dict.fromkeys(map(metric_named, several)))


def check_options(metrics: Sequence[Metric], given: Mapping[str, Any]) -> None:
    """Refuses an option that none of the metrics takes, and weights or direction that any cannot use."""
    for option in _OWN_OPTIONS:
        if given.get(option) is not None and not any(option in metric.options for metric in metrics):
            takers = [name for name, metric in METRICS.items() if option in metric.options]
            raise InputError(
                f"{option}= does not apply to the {listed(metric.name for metric in metrics)} distance; "
                f"it is an option of {listed(takers)}"
            )
    for form, able in (
        ("weighted", [name for name, metric in METRICS.items() if metric.weights != "none"]),
        ("directed", [name for name, metric in METRICS.items() if metric.directed]),
    ):
        if given.get(form) and (unable := [metric.name for metric in metrics if metric.name not in able]):
            raise InputError(
                f"the {unable[0]} distance has no {form} form; these have one: {listed(able, len(able))}"
            )
