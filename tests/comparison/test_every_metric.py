"""What every record in the table of metrics must get from the shared code, and what it promises of itself."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import get_args

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import ntangle as nt
from ntangle import _core
from ntangle._cli.options import METRIC_NAMES
from ntangle._metrics import METRICS, MetricName

every_metric = pytest.mark.parametrize("metric", METRICS)
by_cuts = pytest.mark.parametrize("metric", [name for name, one in METRICS.items() if one.weights == "cuts"])


def quick(metric):
    return {"metric": metric, **({"samples": 256} if METRICS[metric].has_sizes else {})}


def with_weights(graph, seed=0, scale=1.0):
    graph, random = graph.copy(), np.random.default_rng(seed)
    for _, _, link in graph.edges(data=True):
        link["weight"] = scale * random.lognormal()
    return graph


GRAPHS = {
    **{f"random{seed}": nx.gnp_random_graph(24, 0.15 + 0.05 * seed, seed=seed) for seed in range(4)},
    "ring": nx.cycle_graph(24),
    "parts": nx.disjoint_union(nx.wheel_graph(9), nx.path_graph(12)),
    "edge": nx.path_graph(2),
    "no links": nx.empty_graph(20),
}
WEIGHTED = {name: with_weights(graph, seed) for seed, (name, graph) in enumerate(GRAPHS.items())}


def test_the_names_for_editors_and_commands_are_those_of_the_table():
    assert set(get_args(MetricName)) == set(METRICS)
    assert all(name in METRIC_NAMES for name in METRICS)


@every_metric
def test_it_keeps_the_promises_of_its_record(metric):
    record, comparison = METRICS[metric], nt.compare(GRAPHS, **quick(metric))
    matrix = comparison.distances().to_numpy()
    assert (matrix == matrix.T).all() and (matrix.diagonal() == 0).all()
    assert matrix.min() >= 0 and 0 < matrix.max() <= record.highest and np.isfinite(matrix).all()
    if record.triangle:
        assert (matrix[:, None, :] <= matrix[:, :, None] + matrix[None, :, :] + 1e-7).all()
    if record.error == "exact":
        pd.testing.assert_frame_equal(
            nt.compare(GRAPHS, metric=metric, seed=5).distances(), comparison.distances()
        )
        assert not comparison.bounds().any(axis=None)
    assert comparison.left_out() == [] and record.methods.endswith(".")


@every_metric
@pytest.mark.parametrize("weighted", [False, True])
def test_every_route_gives_the_same_bits(metric, weighted, tmp_path):
    options = {**quick(metric), "weighted": weighted}
    comparison = nt.compare(WEIGHTED, **options)
    expected = comparison.distances()
    comparison.signatures.save(saved := tmp_path / "all.ntangle")
    with ThreadPoolExecutor(2) as executor:
        routes = [
            nt.compare(WEIGHTED, executor=executor, threads=1, **options),
            *(nt.compare(WEIGHTED, cache=tmp_path / "cache", **options) for _ in range(2)),
            nt.compare(saved, metric=metric),
            nt.compare(
                [nt.load(saved).subset(list(GRAPHS)[:3]), nt.read(dict([*WEIGHTED.items()][3:]))],
                metric=metric,
            ),
            pickle.loads(pickle.dumps(comparison)),
        ]
    comparison.upgma()
    for route in [*routes, comparison]:
        pd.testing.assert_frame_equal(route.distances(), expected, check_exact=True)
    assert nt.distance(WEIGHTED["ring"], WEIGHTED["random1"], **options) == expected.loc["ring", "random1"]
    assert comparison.by_part("ring", "random1").sum() == pytest.approx(expected.loc["ring", "random1"])
    for query in ("parts", WEIGHTED["parts"]):
        found = nt.load(saved).nearest(query, k=4, metric=metric)
        assert found.to_dict() == expected["parts"].sort_values(kind="stable")[:4].to_dict()


@by_cuts
def test_equal_weights_give_the_plain_distance_and_the_unit_does_not_matter(metric):
    graphs = [GRAPHS["random1"].copy(), GRAPHS["random3"].copy()]
    plain = nt.distance(*graphs, metric=metric)
    for graph, weight in zip(graphs, (0.3, 7), strict=True):
        nx.set_edge_attributes(graph, weight, "weight")
    assert nt.distance(*graphs, metric=metric, weighted=True) == plain
    one, other = (
        nt.distance(
            with_weights(graphs[0], 1, scale), with_weights(graphs[1], 2), weighted=True, **quick(metric)
        )
        for scale in (1, 1e-6)
    )
    assert one == other != plain


def cut(graph, share):
    """The strongest links that hold this share of the weight, among all the nodes."""
    links = sorted(graph.edges(data="weight"), key=lambda link: -link[2])
    held = np.cumsum([weight for _, _, weight in links])
    kept = nx.empty_graph(graph.nodes)
    kept.add_edges_from(link[:2] for link in links[: np.searchsorted(held, share * held[-1]) + 1])
    return kept


@by_cuts
def test_the_weighted_distance_is_the_mean_over_the_cuts(metric):
    a, b = WEIGHTED["random2"], WEIGHTED["random3"]
    plain = [nt.compare([cut(a, share), cut(b, share)], metric=metric) for share in (0.9, 0.7, 0.5, 0.3)]
    weighted = nt.compare([a, b], metric=metric, weighted=True)
    bound = weighted.errors().sum() + np.mean([one.errors().sum() for one in plain])
    expected = np.mean([one.distances().iloc[0, 1] for one in plain])
    # Jensen-Shannon has no bound of its own, and its noise is of the size of the KS bound.
    assert weighted.distances().iloc[0, 1] == pytest.approx(
        expected, abs=np.nan_to_num(bound, nan=0.045) + 1e-12
    )


@every_metric
def test_direction_is_honoured_or_refused_by_name(metric):
    graph = nx.gn_graph(40, seed=1)
    pair = graph, graph.reverse()
    assert nt.distance(*pair, **quick(metric)) == 0
    if METRICS[metric].directed:
        assert nt.distance(*pair, directed=True, **quick(metric)) > 0.02
    else:
        with pytest.raises(nt.InputError, match=f"the {metric} distance has no directed form"):
            nt.distance(*pair, metric=metric, directed=True)


@every_metric
def test_an_option_that_it_does_not_take_is_refused(metric):
    ready = nt.signatures(GRAPHS, **quick(metric))
    given = {"sizes": [4], "ensemble": "uniform", "statistics": "leaves", "samples": 9, "tolerance": 0.1}
    for option, value in {**given, "node_attribute": "club"}.items():
        for graphs in (GRAPHS, ready) if option not in METRICS[metric].options else ():
            with pytest.raises(nt.InputError, match=f"{option}= does not apply to the {metric} distance"):
                nt.compare(graphs, metric=metric, **{option: value})
    if not METRICS[metric].has_sizes:
        with pytest.raises(nt.InputError, match="no choice of size"):
            nt.compare(ready, metric=metric).distances(4)


def test_a_metric_computes_only_what_it_needs(monkeypatch):
    monkeypatch.setattr(_core.signatures, "compute", None)
    signatures = nt.signatures(GRAPHS, metric=[name for name, one in METRICS.items() if one.has_kernel])
    assert signatures["ring"].sizes == () and signatures["parts"].largest_component == 12
    with pytest.raises(nt.InputError, match=r"made with metric='ks' \(--metric ks\); these serve .*jaccard"):
        nt.compare(signatures)


def test_signatures_for_several_metrics_serve_each_and_join_on_what_they_share():
    several = nt.signatures(WEIGHTED, metric=["ks", "profile", "jaccard", "euclidean"], samples=256)
    for metric in ("ks", "profile", "jaccard", "euclidean"):
        alone = nt.compare(WEIGHTED, **quick(metric))
        assert nt.compare(several, metric=metric).distances().equals(alone.distances())
    other = nt.signatures({"other": GRAPHS["ring"]}, metric="jaccard")
    assert nt.compare([several, other], metric="jaccard").distances().loc["other", "ring"] == 0
    assert several.nearest(other, k=1, metric="jaccard").to_dict() == {"ring": 0}


def test_a_descriptor_of_another_version_is_refused_and_not_served_from_the_cache(monkeypatch, tmp_path):
    old = nt.signatures(GRAPHS, metric=["jaccard", "ks"], samples=9, cache=tmp_path)
    records = len(list(tmp_path.glob("*/*/*")))
    monkeypatch.setitem(METRICS, "jaccard", replace(METRICS["jaccard"], version=99))
    with pytest.raises(nt.InputError, match="computed jaccard in another way"):
        nt.compare(old, metric="jaccard")
    assert len(nt.compare([old, GRAPHS["ring"]]).names) == len(GRAPHS) + 1
    nt.signatures(GRAPHS, metric=["jaccard", "ks"], samples=9, cache=tmp_path)
    assert len(list(tmp_path.glob("*/*/*"))) == 2 * records


@pytest.mark.parametrize(
    ("cost", "message"),
    [
        ({"pair_seconds": lambda length: 1e6}, "28 jaccard distances would take about"),
        ({"nbytes": lambda network: 2e9}, r"16\.0 GB"),
    ],
)
def test_a_job_past_the_limits_is_refused_with_the_estimate(monkeypatch, cost, message):
    monkeypatch.setitem(METRICS, "jaccard", replace(METRICS["jaccard"], **cost))
    with pytest.raises(nt.LimitError, match=message):
        nt.compare(GRAPHS, metric="jaccard").upgma()
