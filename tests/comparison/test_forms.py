"""The options for weights, direction and node labels, and what is said of those that go unused."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import ntangle as nt
from ntangle._signature.cuts import WALKS_NEEDED

QUICK = {"samples": 64, "sizes": [3, 4]}


def correlations(modules, seed, nodes=32):
    random = np.random.default_rng(seed)
    signals = random.normal(size=(modules, 200))[np.arange(nodes) % modules]
    return np.corrcoef(signals + random.normal(size=signals.shape))


def test_nearly_complete_weighted_networks_are_refused_until_the_user_chooses():
    matrices = [np.abs(correlations(modules, seed)) for seed, modules in enumerate([2, 2, 8])]
    for refused in (
        nt.compare,
        nt.signatures,
        lambda some: nt.distance(*some[:2]),
        lambda some: nt.signature(some[0]),
    ):
        with pytest.raises(nt.InputError, match=r"90%.*weighted=True.*density=.*weighted=False"):
            refused(matrices)
    assert not nt.compare(matrices, weighted=False).distances().any(axis=None)
    distances = nt.compare(matrices, weighted=True).distances().to_numpy()
    assert distances[0, 1] < distances[0, 2] / 2
    nt.compare(matrices, metric="correlation")
    nt.compare([matrices[0], nx.path_graph(9), nx.complete_graph(9)], **QUICK)


def test_weights_must_exist_and_have_one_sign():
    links = pd.DataFrame({"source": [0, 1, 2], "target": [1, 2, 3], "visits": [4, 2, 9], "km": [1.5, 2, 3]})
    with pytest.raises(nt.InputError, match="weighted=True needs weights"):
        nt.compare([nx.path_graph(5), nx.wheel_graph(5)], weighted=True)
    with pytest.raises(nt.InputError, match="'visits'"):
        nt.signature(links, weighted=True)
    with pytest.raises(nt.InputError, match=r"signed: .*negative="):
        nt.compare({"plain": nx.karate_club_graph(), "signed": correlations(4, 0)}, weighted=True)


@pytest.mark.parametrize("form", ["weighted", "directed"])
def test_forms_are_never_mixed(form):
    graph = nx.karate_club_graph()
    plain, other = nt.signature(graph, **QUICK), nt.signature(graph, **QUICK, **{form: True})
    for refused in (
        lambda: nt.distance(plain, other),
        lambda: nt.compare([plain, plain], **{form: True}),
        lambda: nt.compare([other, other], **{form: False}),
        lambda: nt.signatures([plain]).nearest(other),
    ):
        with pytest.raises(nt.InputError, match=f"{form} (True|False) against"):
            refused()
    assert nt.distance(other, graph) == 0 and form in repr(other)


def test_the_cache_tells_apart_what_the_distance_uses(tmp_path):
    graph = nx.gn_graph(30, seed=2)
    for name, links in {"down": graph.edges, "up": graph.reverse().edges, "heavy": graph.edges}.items():
        rows = [(*link, 1 + (name == "heavy") * link[0] ** 3) for link in links]
        pd.DataFrame(rows, columns=["source", "target", "weight"]).to_csv(
            tmp_path / f"{name}.csv", index=False
        )
    files = sorted(tmp_path.glob("*.csv"))
    for form in [{}, {"weighted": True}, {"directed": True}, {"weighted": True, "directed": True}] * 2:
        cached, fresh = (
            nt.compare(files, cache=cache, **QUICK, **form) for cache in (tmp_path / "cache", None)
        )
        assert cached.distances().equals(fresh.distances()) and cached.unused() == fresh.unused()
        assert cached.distances().any(axis=None) == bool(form)


def test_node_labels_mean_the_same_in_every_network_and_format(tmp_path):
    def labelled(values):
        graph = nx.path_graph(len(values))
        nx.set_node_attributes(graph, dict(enumerate(values)), "atom")
        return graph

    graphs = [
        labelled(values) for values in ([6, 8, 6], [6.0, 8.0, 6.0], ["6", "8", "6"], "COC", "OCO", "COC")
    ]
    distances = nt.compare(graphs, metric="wl", node_attribute="atom", cache=tmp_path).distances()
    kinds = np.array([0, 0, 0, 1, 2, 1])
    assert np.array_equal(distances > 0, kinds != kinds[:, None])
    with pytest.raises(
        nt.InputError, match="0: there is no node attribute 'element'; the network has 'atom'"
    ):
        nt.compare(graphs, metric="wl", node_attribute="element")


@pytest.mark.parametrize("shares", [[0.5, 0.25, 0.25], [0.25] * 4])
def test_the_cuts_get_enough_walks(shares):
    """By DKW, twice the walks times the squared error is at most ln 2 plus an exponential."""
    squares = np.log(2) + np.random.default_rng(0).exponential(size=(200_000, len(shares))) @ shares
    assert np.quantile(squares, 0.95) / np.log(2 / 0.05) < WALKS_NEEDED[len(shares)]


def test_a_weighted_signature_keeps_its_tolerance():
    signature = nt.signature(nx.les_miserables_graph(), weighted=True, tolerance=0.05, sizes=[12, 90])
    assert 0.049 < signature.error(12) <= 0.05 and np.isnan(signature.error(90))
    assert signature.histogram(12).sum() == pytest.approx(1)


def test_what_the_distance_did_not_use_is_said(tmp_path):
    def said(graphs, **options):
        sentences = " ".join(nt.compare(graphs, **({"metric": "profile"} | options)).unused())
        return {flag for flag in ("--weighted", "--directed", "--metric jaccard") if flag in sentences}

    unrelated = [nx.gnp_random_graph(40, 0.2, seed=seed) for seed in range(12)]
    named = [nx.relabel_nodes(graph, "region {}".format) for graph in unrelated]
    edited = [nx.compose(unrelated[0], nx.gnm_random_graph(40, 10, seed=seed)) for seed in range(12)]
    arrows = [nx.gn_graph(20 * size, seed=size) for size in (1, 2, 4)]
    weighted = [nx.karate_club_graph(), nx.les_miserables_graph()]
    assert said(unrelated) == said([graph.to_directed() for graph in unrelated]) == set()
    assert said(named) == said(edited) == {"--metric jaccard"} and said(named, metric="jaccard") == set()
    assert said(arrows) == {"--directed"} and said(arrows, directed=True) == set()
    assert said(weighted) == {"--weighted"} and said(weighted, weighted=True) == set()
    nt.signatures(weighted, metric="profile").save(tmp_path / "kept.ntangle")
    assert said(tmp_path / "kept.ntangle") == {"--weighted"}


def test_a_column_that_could_be_weights_is_pointed_out():
    links = pd.DataFrame({"source": [0, 1, 2], "target": [1, 2, 3], "km": [1.5, 2, 3]})
    unread, read = (nt.compare(nt.read([links], weight=name), metric="euclidean") for name in (None, "km"))
    assert "weight= (--weight)" in unread.unused()[0] and unread.label.startswith("unweighted")
    assert read.unused() == [] and read.label.startswith("weighted")


@pytest.mark.parametrize(
    ("make", "shared"),
    [
        (lambda i: nx.gnp_random_graph(30, 0.2, seed=i), False),
        (lambda i: nx.barabasi_albert_graph(40, 2, seed=i), False),
        (lambda i: nx.compose(nx.gnp_random_graph(30, 0.2, 99), nx.gnm_random_graph(30, 30, i)), True),
        (lambda i: np.where(correlations(2, i) > 0.45, correlations(2, i), 0), True),
        # Three sets of names, so that most pairs of networks share none.
        (lambda i: nx.relabel_nodes(nx.path_graph(30), lambda node: f"{i % 3}-{node}"), False),
    ],
)
def test_a_comparison_and_a_contrast_agree_on_shared_nodes_in_any_order(make, shared):
    graphs = [make(i) for i in range(12)]
    assert nt.contrast(graphs, ["a", "b"] * 6).shared_nodes == shared
    for ordered in (graphs, graphs[::3] + graphs[1::3] + graphs[2::3]):
        assert ("shared nodes" in " ".join(nt.compare(ordered, metric="wl").unused())) == shared
