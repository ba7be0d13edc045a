"""The one numbering of nodes and pairs, against dictionaries of the links."""

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

import ntangle as nt
from ntangle._network import align, source


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("batch", [1, 30, 1000])
@pytest.mark.parametrize("fill", [0.3, 1])
def test_every_link_lands_in_the_column_of_its_ids(monkeypatch, weighted, directed, batch, fill):
    monkeypatch.setattr(source, "BATCH_EDGES", batch)
    random, ids = np.random.default_rng(0), [10, 9, -3, "007", "b", "a", "é", 2**63, 7]
    graphs = {}
    for number, (count, density) in enumerate([(9, 0.2), (9, 0.9), (5, 0.8), (4, 0.0), (6, 0.3)]):
        graph = nx.gnp_random_graph(count, density * fill, seed=number, directed=directed)
        nx.set_edge_attributes(graph, {edge: random.normal() for edge in graph.edges}, "weight")
        graphs[str(number)] = nx.relabel_nodes(
            graph, dict(enumerate(random.permutation(np.array(ids, object))))
        )
    aligned = align(nt.read(graphs), weighted=weighted, directed=directed)

    assert aligned.ids == sorted(map(str, ids))
    assert aligned.pairs.tolist() == sorted(aligned.pairs.tolist())
    table, pair = sparse.csr_array(aligned.weights).toarray(), tuple if directed else frozenset
    assert table.any(axis=0).all()
    names = [pair(aligned.ids[end] for end in ends) for ends in aligned.pairs]
    assert len(set(names)) == len(names)
    nodes = [str(node) for graph in graphs.values() for node in graph]
    assert aligned.holders.tolist() == [nodes.count(node) for node in aligned.ids]
    for graph, row in zip(graphs.values(), table, strict=True):
        links = {pair(map(str, ends)): w if weighted else 1 for *ends, w in graph.edges(data="weight")}
        assert {name: value for name, value in zip(names, row, strict=True) if value} == links
