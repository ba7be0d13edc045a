"""Counts over a tree decomposition, at sizes that no listing could reach."""

import math
from collections import Counter

import networkx as nx
import numpy as np
import pytest

import ntangle as nt
from oracles import STATISTICS, ks

NARROW = {
    "tree": nx.random_labeled_tree(300, seed=1),
    "karate": nx.karate_club_graph(),
    "strip of lattice": nx.grid_2d_graph(3, 30),
    "fused rings": nx.hexagonal_lattice_graph(3, 4),
    "chain with contacts": nx.newman_watts_strogatz_graph(40, 4, 0.05, seed=1),
    "several components": nx.disjoint_union_all([nx.wheel_graph(12), nx.ladder_graph(15), nx.empty_graph(3)]),
}


def uniform(graph, **options):
    return nt.signature(graph, ensemble="uniform", **options)


@pytest.mark.parametrize("name", NARROW)
def test_narrow_graphs_are_exact_unasked_and_agree_with_particles(name):
    graph = nx.convert_node_labels_to_integers(NARROW[name])
    counted = uniform(graph, statistics=STATISTICS)
    assert all(counted.error(n) == 0 for n in counted.sizes)
    sampled = uniform(graph, sizes=[20], statistics=STATISTICS, samples=16_000)
    # Twice a 95% bound is over four standard errors.
    for statistic in STATISTICS:
        assert (
            ks(counted.histogram(20, statistic), sampled.histogram(20, statistic))
            < 2 * sampled.error(20)
            < 0.3
        )

    # Another order of the nodes gives another decomposition.
    shuffled = np.random.default_rng(0).permutation(len(graph))[np.array(graph.edges)]
    other = uniform(shuffled, seed=1)
    for n in counted.sizes:
        assert other.count(n) == counted.count(n)
        assert other.histogram(n).equals(counted.histogram(n))


@pytest.mark.parametrize(("side", "total"), [(4, 11_506), (5, 2_301_877), (6, 1_732_082_741)])
def test_a_square_lattice_has_the_published_number_of_subgraphs(side, total):
    """The totals are sequence A059525 of the OEIS."""
    graph = nx.convert_node_labels_to_integers(nx.grid_2d_graph(side, side))
    signature = uniform(graph, sizes=range(3, side**2 + 1), tolerance=0)
    assert len(graph) + graph.number_of_edges() + sum(map(signature.count, signature.sizes)) == total


@pytest.mark.parametrize(("blades", "n"), [(25, 20), (150, 20), (150, 64), (1000, 64), (4000, 64)])
def test_a_windmill_meets_its_closed_form_in_counts_of_every_width(blades, n):
    """A subgraph is the hub, some whole triangles and halves of others. The counts have 45 to 527 bits."""
    # The largest degree has the shortest polynomials, which keeps the longest counts quick.
    statistics = STATISTICS if blades < 1000 else ["max_degree"]
    signature = uniform(nx.windmill_graph(blades, 3), sizes=[n], tolerance=0, statistics=statistics)
    counts = {statistic: Counter() for statistic in STATISTICS}
    for whole in range((n + 1) // 2):
        halves = n - 1 - 2 * whole
        ways = math.comb(blades, whole) * math.comb(blades - whole, halves) * 2**halves
        for statistic, value in zip(STATISTICS, (n - 1 + whole, n - 1, whole, halves), strict=True):
            counts[statistic][value] += ways
    total = counts["edges"].total()
    assert signature.count(n) == total
    for statistic in statistics:
        shares = {value: count / total for value, count in counts[statistic].items()}
        assert signature.histogram(n, statistic).to_dict() == pytest.approx(shares, rel=1e-12, abs=0)


def test_a_tree_with_hubs_has_the_subtrees_of_the_usual_recurrence():
    tree, largest = nx.barabasi_albert_graph(400, 1, seed=1), 64
    rooted = {node: np.array([0, 1], object) for node in tree}
    for parent, child in reversed(list(nx.bfs_edges(tree, 0))):
        rooted[parent] = np.convolve(rooted[parent], [1, *rooted[child][1:]])[: largest + 1]
    signature = uniform(tree, sizes=[10, 40, largest])
    for n in signature.sizes:
        assert signature.count(n) == sum(counts[n] for counts in rooted.values() if len(counts) > n)


def test_a_wide_graph_is_sampled_instead():
    lattice = nx.convert_node_labels_to_integers(nx.grid_2d_graph(16, 16))
    assert 0 < uniform(lattice, sizes=[20], tolerance=0.05).error(20) <= 0.05
