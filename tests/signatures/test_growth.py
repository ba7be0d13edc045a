"""The growth sampler against exact probabilities."""

import math
from collections import defaultdict

import networkx as nx
import numpy as np
import pytest

import ntangle as nt
from oracles import STATISTICS, blow_up, distribution, dkw, grown_sets, ks

SMALL = {
    "petersen": nx.petersen_graph(),
    "lollipop": nx.lollipop_graph(7, 4),
    "dense": nx.gnp_random_graph(13, 0.8, seed=1),
    "sparse": nx.gnm_random_graph(13, 18, seed=2),
    "wheel": nx.wheel_graph(12),
    "pieces": nx.disjoint_union_all(
        [
            nx.complete_graph(3),
            nx.star_graph(4),
            nx.lollipop_graph(4, 4),
            nx.cycle_graph(5),
            nx.empty_graph(2),
        ]
    ),
}


def assert_matches(signature, graph, sizes, bound):
    levels = grown_sets(graph, max(sizes))
    for n in sizes:
        for statistic in signature.options.statistics:
            exact, found = distribution(graph, levels[n], statistic), signature.histogram(n, statistic)
            assert set(found.index) <= exact.keys(), (n, statistic)
            assert ks(exact, found) <= bound, (n, statistic)


# Isolated nodes change no probability, but they change the walker and how it counts links.
@pytest.mark.parametrize("isolated", [0, 90, 160, 300, 40_000])
@pytest.mark.parametrize("name", SMALL)
def test_walks_match_enumeration(name, isolated):
    graph = SMALL[name]
    sizes = range(3, min(11, max(map(len, nx.connected_components(graph)))) + 1)
    total = len(graph) + isolated
    places = np.random.default_rng(0).choice(total, len(graph), replace=False)
    padded = nx.empty_graph(total)
    padded.add_edges_from((places[u], places[v]) for u, v in graph.edges)
    signature = nt.signature(padded, sizes=sizes, statistics=STATISTICS, samples=200_000)
    assert_matches(signature, graph, sizes, dkw(200_000))


@pytest.mark.parametrize("seed", range(12))
def test_graphs_with_few_classes_are_solved_exactly(seed):
    random = np.random.default_rng(seed)
    links = [(0, 1), (1, 2), *((a, b) for a in range(4) for b in range(a, 4) if random.random() < 0.4)]
    graph = blow_up(random.integers(1, 4, 4), links)
    sizes = range(3, max(map(len, nx.connected_components(graph))) + 1)
    signature = nt.signature(graph, sizes=sizes, statistics=STATISTICS)
    assert [signature.error(n) for n in sizes] == [0] * len(sizes)
    assert_matches(signature, graph, sizes, 1e-12)


# Each graph has few classes, so that it can be solved, and makes walks draw their edges in another way.
LARGE = {
    "a clique that fills up, then a hub": ([12, 1, 1, 400], [(0, 0), (0, 1), (1, 2), (2, 3)]),
    "cliques joined by a path": ([150, 1, 1, 150], [(0, 0), (0, 1), (1, 2), (2, 3), (3, 3)]),
    "small cliques": ([9, 1, 1, 18], [(0, 0), (0, 1), (1, 2), (2, 3), (3, 3)]),
    "sparse, with one long row": ([2, 1, 1, 18], [(0, 0), (0, 1), (1, 2), (2, 3)]),
    "hubs that share their leaves": ([3, 5000, 4], [(0, 1), (0, 2), (2, 2)]),
}


@pytest.mark.parametrize("largest", [8, 20, 70])
@pytest.mark.parametrize("name", LARGE)
def test_walks_match_the_exact_solution(name, largest):
    graph = blow_up(*LARGE[name])
    sizes = sorted({5, min(largest, len(graph) - 3) // 2, min(largest, len(graph) - 3)})
    statistics = STATISTICS if largest <= 20 else ["edges"]
    exact = nt.signature(graph, sizes=sizes, statistics=statistics, tolerance=0.001)
    assert exact.error(5) == 0
    # Pairs of nodes are too small to start from, but they make the graph too large for the sweep.
    graph.add_edges_from((f"a{index}", f"b{index}") for index in range(200))
    for asked in {tuple(statistics), ("edges",)}:
        sampled = nt.signature(graph, sizes=sizes, statistics=asked, samples=40_000)
        for n in sizes:
            for statistic in asked:
                expected, found = exact.histogram(n, statistic), sampled.histogram(n, statistic)
                assert set(found.index) <= set(expected.index), (n, statistic)
                assert ks(expected, found) <= dkw(40_000), (n, statistic)


def complete_bipartite_edges(left, right, n):
    """A subgraph is told by how many of its nodes are on the left."""
    chances = {1: left / (left + right), 0: right / (left + right)}
    for size in range(1, n):
        grown = defaultdict(float)
        for taken, chance in chances.items():
            to_left, to_right = (left - taken) * (size - taken), (right - size + taken) * taken
            grown[taken + 1] += chance * to_left / (to_left + to_right)
            grown[taken] += chance * to_right / (to_left + to_right)
        chances = {taken: chance for taken, chance in grown.items() if chance}
    edges = defaultdict(float)
    for taken, chance in chances.items():
        edges[taken * (n - taken)] += chance
    return edges


@pytest.mark.parametrize(
    ("left", "right", "n", "samples"),
    [(100, 150, 200, 10_000), (40, 400, 64, 20_000), (3, 5000, 30, 50_000), (300, 900, 1000, 1500)],
)
def test_complete_bipartite_graphs_match_their_closed_form(left, right, n, samples):
    edges = np.array(np.meshgrid(np.arange(left), left + np.arange(right))).reshape(2, -1).T
    signature = nt.signature(edges, sizes=[5, n], samples=samples)
    for size in (5, n):
        assert ks(complete_bipartite_edges(left, right, size), signature.histogram(size)) <= dkw(samples)


def test_a_ring_has_only_paths_until_it_closes():
    signature = nt.signature(nx.cycle_graph(1000), sizes=[3, 999, 1000], samples=200)
    assert [signature.histogram(n).to_dict() for n in (3, 999, 1000)] == [{2: 1}, {998: 1}, {1000: 1}]


def test_a_full_clique_does_not_stall_the_walk_along_its_tail():
    signature = nt.signature(nx.lollipop_graph(300, 300), sizes=[600], samples=300)
    assert signature.histogram(600).to_dict() == {math.comb(300, 2) + 300: 1}


def test_shapes_at_the_largest_size():
    graph = nx.disjoint_union(nx.gnp_random_graph(64, 0.5, seed=3), nx.empty_graph(1))
    expected = {name: distribution(graph, {frozenset(range(64)): 1}, name) for name in STATISTICS}
    for isolated in (0, 1000, 100_000):
        graph.add_nodes_from(range(64 + isolated))
        signature = nt.signature(graph, sizes=[64], statistics=STATISTICS, samples=100)
        assert {name: signature.histogram(64, name).to_dict() for name in STATISTICS} == expected


def test_every_size_gets_its_full_count_of_walks():
    graph = nx.disjoint_union_all([nx.gnm_random_graph(30, 90, seed=1), *[nx.path_graph(4)] * 5000])
    signature = nt.signature(graph, sizes=[3, 20], samples=1001)
    for n in (3, 20):
        counts = signature.histogram(n) * 1001
        assert np.allclose(counts, counts.round())
    alone = nt.signature(graph.subgraph(range(30)), sizes=[20], samples=100_000)
    assert ks(signature.histogram(20), alone.histogram(20)) <= dkw(1001) + dkw(100_000)


def test_the_tolerance_holds_at_its_stated_confidence():
    graph = nx.disjoint_union(nx.gnm_random_graph(18, 40, seed=5), nx.bull_graph())
    levels, network, seeds = grown_sets(graph, 6), nt.network(graph), 400
    for n in (4, 6):
        exact = distribution(graph, levels[n])
        runs = [nt.signature(network, sizes=[4, 6], tolerance=0.02, seed=seed) for seed in range(seeds)]
        errors = np.array([ks(exact, run.histogram(n)) for run in runs])
        assert 0.0199 < runs[0].error(n) <= 0.02
        # Three standard deviations of a binomial above 5%.
        assert (errors > 0.02).sum() <= 0.05 * seeds + 3 * math.sqrt(seeds * 0.05 * 0.95)
        assert errors.min() > 0 and errors.max() < 0.04


def test_density_is_edges_on_the_scale_from_tree_to_clique():
    signature = nt.signature(nx.lollipop_graph(5, 5))
    assert signature.density(5).index.tolist() == pytest.approx([0, 1 / 6, 3 / 6, 1])
    assert signature.density(5).tolist() == signature.histogram(5).tolist()


@pytest.mark.parametrize("graph", [nx.empty_graph(0), nx.empty_graph(9), nx.path_graph(2), nx.path_graph(6)])
def test_sizes_out_of_reach_are_empty(graph):
    signature = nt.signature(graph)
    assert signature.sizes == tuple(range(3, 21))
    assert signature.histogram(7).empty and signature.density(7).empty and math.isnan(signature.error(7))
    assert signature.histogram(6).empty == (graph.number_of_edges() < 5)


def test_trees_are_told_apart_by_the_other_statistics():
    scale_free, uniform = nx.barabasi_albert_graph(2000, 1, seed=1), nx.random_labeled_tree(2000, seed=1)
    assert nt.distance(scale_free, uniform, 15) == 0
    assert nt.distance(scale_free, uniform, 15, statistics=["max_degree", "leaves"]) > 0.5


@pytest.mark.parametrize(("core", "leaves", "n"), [(500, 0, 12), (3000, 6000, 12), (3000, 6000, 64)])
def test_other_statistics_come_from_the_same_walks(core, leaves, n):
    """Edges are also found in other ways when they are the only statistic, so this compares those ways."""
    graph = nx.powerlaw_cluster_graph(core, 4, 0.5, seed=1)
    graph.add_edges_from((core + leaf, leaf % 700) for leaf in range(leaves))
    every, alone = (nt.signature(graph, sizes=[n], statistics=asked) for asked in (STATISTICS, ["edges"]))
    assert every.histogram(n).equals(alone.histogram(n))
