"""Exact counts against igraph, rustworkx, brute force and closed forms."""

import math
import os
import signal
import threading
from collections import Counter

import igraph
import networkx as nx
import numpy as np
import pytest
import rustworkx as rx

import ntangle as nt
from oracles import STATISTICS, blow_up, measure


def exact(graph, sizes, **options):
    return nt.signature(graph, ensemble="uniform", sizes=sizes, tolerance=0, **options)


def assert_counts(signature, n, counts, statistic="edges"):
    counts = {value: count for value, count in counts.items() if count}
    total = sum(counts.values())
    assert isinstance(signature.count(n), int)
    assert signature.count(n) == total
    shares = {value: count / total for value, count in counts.items()}
    assert signature.histogram(n, statistic=statistic).to_dict() == pytest.approx(shares, rel=1e-12, abs=0)
    assert signature.error(n) == 0 if total else math.isnan(signature.error(n))


def assert_matches_listing(graph, sizes):
    listed = rx.networkx_converter(graph)
    alone, together = exact(graph, sizes), exact(graph, sizes, statistics=STATISTICS)
    for n in sizes:
        sets = [[listed[index] for index in nodes] for nodes in rx.connected_subgraphs(listed, n)]
        for statistic in STATISTICS:
            counts = Counter(measure(graph, nodes, statistic) for nodes in sets)
            assert_counts(together, n, counts, statistic)
            if statistic == "edges":
                assert_counts(alone, n, counts)


@pytest.mark.parametrize("seed", range(12))
def test_every_statistic_equals_a_listing_by_rustworkx(seed):
    random = np.random.default_rng(seed)
    graph = nx.gnp_random_graph(13, random.uniform(0.15, 0.8), seed=seed)
    assert_matches_listing(graph, sorted(random.choice(range(3, 14), 4, replace=False).tolist()))


@pytest.mark.parametrize("seed", range(8))
def test_interchangeable_nodes_equal_a_listing_by_rustworkx(seed):
    random = np.random.default_rng(seed)
    links = [(a, b) for a in range(5) for b in range(a + 1) if random.random() < 0.5]
    assert_matches_listing(blow_up(random.permutation([1, 2, 2, 3, 4]).tolist(), links), [3, 4, 5, 7, 10])


MOTIF_GRAPHS = {
    "dense": nx.gnp_random_graph(30, 0.5, seed=1),
    "hubs": nx.powerlaw_cluster_graph(60, 2, 0.6, seed=2),
    "several vectors a row": nx.connected_watts_strogatz_graph(700, 4, 0.1, seed=3),
    "rows as lists": nx.disjoint_union(nx.cycle_graph(5000), nx.powerlaw_cluster_graph(30, 3, 0.5, seed=4)),
}


@pytest.mark.parametrize("name", MOTIF_GRAPHS)
@pytest.mark.parametrize("n", [3, 4, 5, 6])
def test_counts_equal_igraph_motifs(name, n):
    graph = MOTIF_GRAPHS[name]
    counts = Counter()
    for shape, count in enumerate(igraph.Graph.from_networkx(graph).motifs_randesu(n)):
        if count > 0:
            counts[igraph.Graph.Isoclass(n, shape).ecount()] += int(count)
    assert_counts(exact(graph, [n]), n, counts)


@pytest.mark.parametrize(
    "graph", [nx.gnp_random_graph(22, 0.7, seed=1), nx.powerlaw_cluster_graph(60, 4, 0.7, seed=1)]
)
def test_formulas_for_five_nodes_equal_igraph_in_every_statistic(graph):
    motifs = enumerate(igraph.Graph.from_networkx(graph).motifs_randesu(5))
    shapes = [
        (igraph.Graph.Isoclass(5, shape).to_networkx(), int(count)) for shape, count in motifs if count > 0
    ]
    signature = exact(graph, [5], statistics=STATISTICS)
    for statistic in STATISTICS:
        counts = sum(
            (Counter({measure(shape, shape, statistic): count}) for shape, count in shapes), Counter()
        )
        assert_counts(signature, 5, counts, statistic)


def test_five_nodes_around_a_hub_pass_64_bits():
    """A subgraph of a wheel is five nodes in a row on the rim, or the hub with four in up to four runs."""
    rim = 200_000
    nodes = np.arange(1, rim + 1)
    wheel = np.column_stack([np.tile(nodes, 2), np.concatenate([0 * nodes, np.roll(nodes, 1)])])
    counts = {
        8 - runs: rim * math.comb(3, runs - 1) * math.comb(rim - 5, runs - 1) // runs for runs in range(1, 5)
    }
    counts[4] += rim
    assert_counts(exact(wheel, [5]), 5, counts)


def test_counts_pass_every_machine_integer_and_float():
    leaves = 3_000_000
    star = np.column_stack([np.zeros(leaves, int), np.arange(1, leaves + 1)])
    signature = exact(star, [4, 64])
    for n in (4, 64):
        assert_counts(signature, n, {n - 1: math.comb(leaves, n - 1)})
    assert signature.log_count(64) == pytest.approx(math.log(math.comb(leaves, 63)), rel=1e-12)


def test_complete_bipartite_at_the_largest_size():
    counts = Counter()
    for left in range(1, 41):
        counts[left * (64 - left)] += math.comb(40, left) * math.comb(400, 64 - left)
    assert_counts(exact(nx.complete_bipartite_graph(40, 400), [64]), 64, counts)


def test_a_long_ring_at_the_largest_size():
    signature = exact(nx.cycle_graph(300), [63, 64], statistics=STATISTICS)
    assert_counts(signature, 63, {62: 300})
    assert_counts(signature, 64, {2: 300}, "leaves")


def test_cheap_sizes_are_exact_unasked_whatever_the_seed():
    graph = nx.gnp_random_graph(100, 0.1, seed=1)
    counts = [igraph.Graph.from_networkx(graph).motifs_randesu_no(n) for n in (3, 4, 5)]
    for seed in (0, 1):
        signature = nt.signature(graph, ensemble="uniform", sizes=[3, 4, 5, 12], tolerance=0.03, seed=seed)
        assert [signature.count(n) for n in (3, 4, 5)] == counts
        assert signature.error(5) == 0 < signature.error(12)


def test_hopeless_work_is_refused_with_an_estimate():
    graph = nx.gnp_random_graph(500, 0.1, seed=1)
    with pytest.raises(nt.LimitError, match=r"size 12: counting about \de\d+ subgraphs.*years.*sizes="):
        exact(graph, [3, 12])


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
def test_ctrl_c_stops_an_enumeration():
    network = nt.network(nx.gnp_random_graph(500, 0.1, seed=1))
    timer = threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT])
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            exact(network, [7])
    finally:
        timer.cancel()


@pytest.mark.parametrize("graph", [nx.empty_graph(0), nx.empty_graph(5), nx.path_graph(2), nx.path_graph(4)])
@pytest.mark.parametrize("accuracy", [{"tolerance": 0}, {}, {"samples": 10}])
def test_a_size_out_of_reach_has_no_subgraphs(graph, accuracy):
    assert_counts(nt.signature(graph, ensemble="uniform", sizes=[3, 5], **accuracy), 5, {})
