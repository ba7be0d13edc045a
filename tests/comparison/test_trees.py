"""UPGMA, the spanning tree and the threshold graph."""

import io
import random

import networkx as nx
import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

import ntangle as nt

DISTINCT = {f"g{index}": nx.gnp_random_graph(30, 0.12 + index / 70, seed=index) for index in range(40)}
TIED = {
    **{f"path{size}": nx.path_graph(size) for size in range(20, 26)},
    **{f"clique{size}": nx.complete_graph(size) for size in range(20, 24)},
    **{f"wheel{copy}": nx.wheel_graph(25) for copy in range(3)},
}


def edges(graph):
    return {frozenset((graph[a], graph[b])): distance for a, b, distance in graph.weighted_edge_list()}


@pytest.fixture(scope="module")
def comparison():
    return nt.compare(DISTINCT, metric="wasserstein", samples=2000)


@pytest.mark.parametrize("n", [None, 9])
def test_the_tree_is_scipys_on_the_matrix_as_given(comparison, n):
    tree = comparison.upgma(n)
    expected = hierarchy.linkage(squareform(comparison.distances(n)), "average")
    assert hierarchy.is_valid_linkage(tree.linkage)
    assert hierarchy.cophenet(tree.linkage) == pytest.approx(hierarchy.cophenet(expected))
    assert tree.leaves == [tree.names[leaf] for leaf in hierarchy.leaves_list(tree.linkage)]
    for k in (1, 2, 7, 40):
        ours, theirs = tree.clusters(k).values, hierarchy.fcluster(expected, k, "maxclust")
        assert ((ours[:, None] == ours) == (theirs[:, None] == theirs)).all()


def test_newick_keeps_names_and_heights():
    skbio = pytest.importorskip("skbio")
    names = ["a:b,(c)", "it's", "under_score", "two words", "[red]", "网络", "semi;colon", "=1+1"]
    tree = nt.compare(dict(zip(names, DISTINCT.values(), strict=False)), samples=500).upgma()
    parsed = skbio.TreeNode.read(io.StringIO(tree.newick())).cophenet(names)
    assert parsed.data == pytest.approx(squareform(hierarchy.cophenet(tree.linkage)))


@pytest.mark.parametrize("graphs", [DISTINCT, TIED])
def test_the_spanning_tree_is_minimal(graphs):
    comparison = nt.compare(graphs, samples=500)
    matrix, found = comparison.distances(), edges(comparison.mst())
    complete = nx.Graph((a, b, {"weight": matrix.loc[a, b]}) for a in graphs for b in graphs if a < b)
    assert nx.is_tree(nx.Graph(map(tuple, found))) and len(found) == len(graphs) - 1
    assert all(matrix.loc[tuple(pair)] == distance for pair, distance in found.items())
    assert sum(found.values()) == pytest.approx(nx.minimum_spanning_tree(complete).size("weight"))


def test_the_threshold_graph_keeps_pairs_at_the_cutoff(comparison):
    matrix = comparison.distances()
    cutoff = matrix.loc["g3", "g9"]
    expected = {frozenset((a, b)) for a in matrix for b in matrix if a < b and matrix.loc[a, b] <= cutoff}
    assert edges(comparison.threshold(cutoff)).keys() == expected
    assert comparison.threshold(0).nodes() == list(DISTINCT)


@pytest.mark.parametrize("graphs", [DISTINCT, TIED])
def test_nothing_depends_on_the_order_of_the_input(graphs):
    def results(order):
        comparison = nt.compare({name: graphs[name] for name in order}, samples=500)
        tree = comparison.upgma()
        return (
            tree.newick(),
            tree.clusters(5).to_dict(),
            edges(comparison.mst()),
            comparison.closest().to_dict(),
        )

    first = results(graphs)
    assert len(set(first[1].values())) == 5
    assert all(results(random.Random(seed).sample(list(graphs), len(graphs))) == first for seed in range(3))


def test_thousands_of_equal_networks():
    comparison = nt.compare([nt.network(nx.path_graph(5))] * 2500)
    tree = comparison.upgma()
    assert tree.newick().count(",") == 2499 and tree.clusters(3).nunique() == 3
    assert comparison.mst().edges() == [0] * 2499
    assert np.all(tree.linkage[:, 2] == 0)


def test_too_few_networks_for_a_tree():
    comparison = nt.compare([nx.path_graph(9), nx.path_graph(2)], sizes=3)
    assert comparison.mst().nodes() == ["0"] and comparison.closest().empty
    with pytest.raises(nt.InputError, match="a tree needs two networks"):
        comparison.upgma()
    with pytest.raises(nt.InputError, match="no networks"):
        nt.compare([])
