"""The samplers against exact counts, and the honesty of their error bounds.

``samples=`` always runs the particles, so graphs of interchangeable nodes give them exact answers to meet.
"""

import math
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from scipy.stats import binom

import ntangle as nt
from oracles import STATISTICS, blow_up, ks


def uniform(graph, sizes, **options):
    return nt.signature(graph, ensemble="uniform", sizes=sizes, **options)


def true_error(signature, truth, n):
    return max(
        ks(signature.histogram(n, statistic=name), truth.histogram(n, statistic=name))
        for name in signature.options.statistics
    )


def too_wide(graph, nodes):
    """A clique beside the graph makes a count over a tree decomposition too costly, so it is sampled."""
    return nx.disjoint_union(graph, nx.complete_graph(nodes))


# In each, the subgraphs that are common at the largest size are rare or absent at the smallest.
HARD = {
    "bipartite": (blow_up([12, 100], [(0, 1)]), [4, 20, 40]),
    "star or clique": (blow_up([1, 120, 1, 100], [(0, 1), (0, 2), (2, 3), (3, 3)]), [4, 10, 20]),
    "three hubs": (
        blow_up([1, 1, 1, 2000, 1500, 1200, 300], [(0, 1), (1, 2), (0, 3), (1, 4), (2, 5), (0, 6), (1, 6)]),
        [5, 12, 24],
    ),
    "far hubs": (blow_up([1, 1, 2000, 1500, 1, 1], [(0, 2), (1, 3), *pairwise([0, 4, 5, 1])]), [5, 20, 36]),
    "dead end": (nx.disjoint_union(nx.complete_graph(30), nx.cycle_graph(40)), [5, 20, 33]),
    "lollipop": (nx.lollipop_graph(20, 40), [5, 20, 36]),
    "late winner": (blow_up([1, 400, 3, 330], [(0, 1), (2, 3)]), [4, 12, 24]),
}


@pytest.mark.parametrize("name", HARD)
def test_particles_find_what_small_subgraphs_hide(name):
    graph, sizes = HARD[name]
    network = nt.network(graph)
    truth = uniform(network, sizes, tolerance=0, statistics=STATISTICS)
    signature = uniform(network, sizes, samples=32_000, statistics=STATISTICS)
    for n in sizes:
        assert 0 < signature.error(n) < 0.08
        # Twice a 95% bound is over four standard errors.
        assert true_error(signature, truth, n) < 2 * signature.error(n)
        assert abs(signature.log_count(n) - truth.log_count(n)) < 10 * signature.error(n)


def hubs_apart(decoys, leaves, gap, triangles):
    """Stars along a path, too far apart to share a subgraph, and then two lesser hubs that are close."""
    graph = nx.path_graph(40 * decoys + gap + 1)
    for hub in range(0, 40 * decoys, 40):
        graph.add_edges_from([(hub, len(graph) + leaf) for leaf in range(leaves)])
    for hub in [40 * decoys, 40 * decoys + gap] * triangles:
        nx.add_cycle(graph, [hub, len(graph), len(graph) + 1])
    return graph


@pytest.mark.parametrize(("decoys", "gap", "n"), [(8, 8, 38), (40, 3, 20), (50, 6, 30)])
def test_two_lesser_hubs_that_are_close_outweigh_many_larger_ones(decoys, gap, n):
    def around(triangles, taken):
        """The ways to take so many nodes from a hub's triangles, by the number of whole ones."""
        ways = np.zeros(n)
        for whole in range(taken // 2 + 1):
            halves = taken - 2 * whole
            ways[whole] = math.comb(triangles, whole) * math.comb(triangles - whole, halves) * 2**halves
        return ways

    # By the steps taken along the path. Subgraphs without a hub are too few to matter.
    truth = sum(around(190, n - gap - 1 - steps) for steps in range(n - gap))
    for steps in range(n):
        truth += (min(steps + 1, gap) + (steps < gap)) * around(95, n - 1 - steps)
        truth[0] += ((decoys - 1) * (steps + 1) + 1) * math.comb(200, n - 1 - steps)
    for seed in range(3):
        signature = uniform(too_wide(hubs_apart(decoys, 200, gap, 95), n), [n], seed=seed)
        assert signature.error(n) > 0
        assert ks(signature.histogram(n), dict(enumerate(truth / truth.sum(), n - 1))) < 0.02


def test_particles_reach_the_largest_size():
    graph = nx.complete_bipartite_graph(30, 90)
    truth = uniform(graph, [64], tolerance=0, statistics=STATISTICS)
    signature = uniform(graph, [64], samples=16_000, statistics=STATISTICS)
    assert true_error(signature, truth, 64) < 2 * signature.error(64) < 0.1


def test_particles_that_swap_agree_with_exact_counts():
    """So many particles go straight to the last stage, which swaps."""
    graph, sizes = nx.powerlaw_cluster_graph(22, 2, 0.5, seed=1), [6]
    truth = uniform(graph, sizes, tolerance=0, statistics=STATISTICS)
    signature = uniform(graph, sizes, samples=2_100_000, statistics=STATISTICS)
    for n in sizes:
        assert true_error(signature, truth, n) < 2 * signature.error(n) < 0.01


def test_hubs_of_a_graph_too_large_for_bit_rows():
    spokes = np.arange(3, 60_000)
    hubs = np.concatenate([spokes % 3, (spokes[:9000] + 1) % 3])
    network = nt.network(np.column_stack([hubs, np.concatenate([spokes, spokes[:9000]])]))
    truth, signature = uniform(network, [12], tolerance=0), uniform(network, [12], samples=32_000)
    assert true_error(signature, truth, 12) < 2 * signature.error(12) < 0.1


@pytest.mark.parametrize(
    ("graph", "sizes"),
    [
        pytest.param(too_wide(nx.karate_club_graph(), 15), [9, 11], id="particles"),
        pytest.param(nx.gnp_random_graph(24, 0.4, seed=1), [9, 12], id="subsets"),
    ],
)
@pytest.mark.parametrize("statistics", [("edges",), STATISTICS])
def test_the_bound_is_honest_and_within_the_tolerance(graph, sizes, statistics):
    seeds, network = 60, nt.network(graph)
    truth = uniform(network, sizes, tolerance=0, statistics=statistics)
    runs = [uniform(network, sizes, tolerance=0.03, statistics=statistics, seed=s) for s in range(seeds)]
    for n in sizes:
        assert all(0 < run.error(n) <= 0.03 for run in runs)
        for name in statistics:
            wanted = truth.histogram(n, statistic=name)
            ratios = np.array([ks(run.histogram(n, statistic=name), wanted) / run.error(n) for run in runs])
            assert (ratios > 1).sum() <= binom.isf(1e-3, seeds, 0.05)
            assert 0.1 < ratios.max() < 2
        counts = np.array([run.count(n) for run in runs]) / truth.count(n)
        assert abs(counts.mean() - 1) < 5 * counts.std() / math.sqrt(seeds)


def test_seeds_agree_when_no_nodes_are_interchangeable():
    edges = np.array(HARD["star or clique"][0].edges)
    random = np.random.default_rng(0)
    moved = random.choice(len(edges), len(edges) // 25, replace=False)
    edges[moved, 1] = random.integers(0, edges.max(), len(moved))
    first, second = (uniform(edges, [10, 20], tolerance=0.02, seed=seed) for seed in (1, 2))
    for n in (10, 20):
        assert 0 < ks(first.histogram(n), second.histogram(n)) < first.error(n) + second.error(n)


@pytest.mark.parametrize("samples", [1, 50, 3000])
def test_a_size_with_subgraphs_is_never_empty(samples):
    cliques = [nx.complete_graph(size) for size in range(3, 40)]
    graph = nx.disjoint_union_all([*cliques, nx.path_graph(41)])
    signature = uniform(graph, [3, 20, 39, 41], samples=samples)
    assert signature.histogram(41).to_dict() == {40: 1.0}
    assert not any(signature.histogram(n).empty for n in signature.sizes)


@pytest.mark.parametrize(
    "graph", [nx.powerlaw_cluster_graph(300, 3, 0.4, seed=1), nx.gnp_random_graph(50, 0.3, seed=1)]
)
def test_results_do_not_depend_on_threads(graph):
    options = {"sizes": range(3, 13), "statistics": STATISTICS, "tolerance": 0.02}
    one, *others = (uniform(graph, threads=threads, **options) for threads in (1, 2, 5))
    for other in others:
        assert other == one
        assert all((other.error(n), other.count(n)) == (one.error(n), one.count(n)) for n in one.sizes)
    assert not uniform(graph, seed=1, **options).histogram(12).equals(one.histogram(12))


def test_more_statistics_come_from_the_same_particles():
    graph = nx.powerlaw_cluster_graph(300, 3, 0.4, seed=1)
    alone = uniform(graph, [10], samples=5000)
    together = uniform(graph, [10], samples=5000, statistics=STATISTICS)
    assert together.histogram(10).equals(alone.histogram(10))
    assert together.error(10) >= alone.error(10)


def test_the_work_limit_names_the_size_the_accuracy_and_the_remedy():
    graph = nx.connected_watts_strogatz_graph(3000, 4, 0.1, seed=1)
    with pytest.raises(
        nt.LimitError, match=r"tolerance=0.0001 at size 64.*error is 0\.\d+.*raise tolerance="
    ):
        uniform(graph, [64], tolerance=1e-4)


def test_ensembles_refuse_to_be_compared():
    graph = nx.karate_club_graph()
    with pytest.raises(nt.InputError, match="ensemble"):
        nt.distance(uniform(graph, [5]), nt.signature(graph, sizes=[5]))
