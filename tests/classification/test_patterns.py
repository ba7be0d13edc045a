"""Counts of labelled patterns, against plain Python and NetworkX's Weisfeiler-Lehman hashes."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pytest

import ntangle as nt
from ntangle._classification.patterns import PatternCounts, parse


def molecule(seed, nodes=12, bonds=False):
    random = np.random.default_rng(seed)
    graph = nx.gnm_random_graph(nodes, nodes, seed=seed)
    nx.set_node_attributes(graph, dict(enumerate(random.choice(list("CCNO"), nodes).tolist())), "element")
    if bonds:
        nx.set_edge_attributes(graph, {edge: str(random.integers(1, 3)) for edge in graph.edges}, "bond")
    return graph


def plain_counts(graph):
    def bond(u, v):
        return f"[{graph.edges[u, v]['bond']}]" if "bond" in graph.edges[u, v] else ""

    def tree(node, parent, depth):
        if not depth:
            return graph.nodes[node]["element"]
        branches = sorted(bond(node, v) + tree(v, node, depth - 1) for v in graph[node] if v != parent)
        return f"{graph.nodes[node]['element']}({','.join(branches)})"

    counts = Counter(f"element={label}:count" for _, label in graph.nodes(data="element"))
    counts.update(name for node in graph for name in {tree(node, None, depth) for depth in (1, 2, 3)})
    for u, v in graph.edges:
        low, high = sorted(graph.nodes[node]["element"] for node in (u, v))
        counts["-".join(filter(None, [low, bond(u, v), high]))] += 1
    return counts


@pytest.mark.parametrize("bonds", [False, True])
def test_counts_are_those_of_plain_python(bonds):
    graphs = [molecule(seed, bonds=bonds) for seed in range(8)]
    table = nt.features(graphs, include="patterns")
    for graph, (_, row) in zip(graphs, table.iterrows(), strict=True):
        assert row[row > 0].to_dict() == plain_counts(graph)
    assert table.attrs["left_out"] == {}


def test_patterns_of_depth_two_part_the_nodes_as_networkx_does():
    graph = molecule(0, 300, bonds=True)
    graph = graph.subgraph(max(nx.connected_components(graph), key=len))
    hashes = nx.weisfeiler_lehman_subgraph_hashes(graph, "bond", "element", iterations=2)
    row = nt.features([graph], include="patterns").iloc[0]

    def depth(nodes, place):
        return 0 if nodes[place].parent is None else 1 + depth(nodes, nodes[place].parent)

    def is_of_depth_two(nodes):
        return {depth(nodes, place) for place, node in enumerate(nodes) if not node.is_complete} == {2}

    ours = [count for name, count in row.items() if "(" in name and is_of_depth_two(parse(name))]
    assert sorted(ours) == sorted(Counter(own[-1] for own in hashes.values()).values())


def test_names_are_readable_whatever_the_labels():
    star = nx.star_graph(3)
    nx.set_node_attributes(star, {0: "C", 1: "O", 2: "C", 3: "C"}, "element")
    assert nt.features([star], include="patterns").loc["0", "C(C,C,O)"] == 1
    odd = ['a, "b"', "x(-1)", "[é]", "x(-1)"]
    nx.set_node_attributes(star, dict(enumerate(odd)), "element")
    nx.set_edge_attributes(star, {(0, 1): "]", (0, 2): "]", (0, 3): "=="}, "bond")
    table = nt.features([star], include="patterns", attributes=["element", "bond"])
    trees = [parse(name) for name in table if not name.endswith(":count")]
    assert {node.label for tree in trees for node in tree} == set(odd)
    assert {node.edge_label for tree in trees for node in tree} == {"", "]", "=="}
    assert table.loc["0", "element=x(-1):count"] == 2


def test_batches_and_executors_change_nothing():
    networks = [nt.network(molecule(seed, bonds=True)) for seed in range(9)]
    whole = PatternCounts.of(networks, "element", ["bond"], 1)
    joined = PatternCounts.joined(
        [PatternCounts.of(networks[at : at + 3], "element", ["bond"], 2) for at in (0, 3, 6)]
    )
    for field in ("keys", "rows", "columns", "counts"):
        assert np.array_equal(getattr(whole, field), getattr(joined, field))
    assert [whole.text[a:b] for a, b in whole.spans] == [joined.text[a:b] for a, b in joined.spans]
    with ThreadPoolExecutor(2) as pool:
        assert nt.features(networks, executor=pool).equals(nt.features(networks))


def test_the_vocabulary_is_fixed_by_training():
    graphs = [molecule(seed) for seed in range(60)]
    transformer = nt.NetworkFeatures(include="patterns").fit(graphs[:50])
    support = Counter(name for graph in graphs[:50] for name in plain_counts(graph))
    assert set(transformer.get_feature_names_out()) == {name for name, count in support.items() if count >= 5}
    nx.set_node_attributes(graphs[50], {0: "Xe"}, "element")
    row, expected = transformer.transform(graphs[50:]).iloc[0], plain_counts(graphs[50])
    assert row.to_dict() == {name: expected[name] for name in row.index}


def rings(where):
    """Rings of 12 with the same labels and the same number of runs of them, in different arrangements."""
    graphs, labels = [], ["pairs", "mixed"] * 12
    for number, label in enumerate(labels):
        graph = nx.cycle_graph(12)
        values = "aabbaabbaabb" if label == "pairs" else "aaabbbabaabb"
        (nx.set_node_attributes if where == "node" else nx.set_edge_attributes)(
            graph,
            dict(
                zip(graph if where == "node" else nx.utils.pairwise(graph, cyclic=True), values, strict=True)
            ),
            "kind",
        )
        tail = nx.path_graph(range(12, 14 + number // 2))
        (nx.set_node_attributes if where == "node" else nx.set_edge_attributes)(tail, "c", "kind")
        graphs.append(nx.union(graph, tail))
    return graphs, labels


@pytest.mark.parametrize("where", ["node", "edge"])
def test_labels_that_only_patterns_can_see_are_learned_drawn_and_saved(where, tmp_path):
    graphs, labels = rings(where)
    assert nt.evaluate(graphs, labels, include=["basic", "attributes"], cv=4, trees=40).accuracy < 0.7
    result = nt.evaluate(graphs * 2, labels * 2, cv=4, trees=40)
    assert result.accuracy == 1
    assert result.feature_sets.index[0] == "patterns"
    assert next(iter(result.patterns)) == result.importances.index[0]
    drawn = [text.get_text() for text in nt.plot.patterns(result, top=1).texts]
    tree = parse(next(iter(result.patterns.values())))
    assert Counter(drawn[:-1]) == Counter(
        filter(None, (text for node in tree for text in (node.label, node.edge_label)))
    )
    result.model.save(tmp_path / "m.ntmodel")
    assert (
        nt.load_model(tmp_path / "m.ntmodel").predict_proba(graphs).equals(result.model.predict_proba(graphs))
    )
    with pytest.warns(nt.NtangleWarning, match=f"these {where} attributes"):
        result.model.predict([nx.cycle_graph(12)])


def test_every_attribute_that_is_left_out_has_a_reason():
    graphs = [molecule(seed, bonds=True) for seed in range(4)]
    for number, graph in enumerate(graphs):
        nx.set_node_attributes(graph, {node: f"atom {node}" for node in graph}, "title")
        nx.set_node_attributes(graph, {node: [node, 0.5] for node in graph}, "position")
        nx.set_node_attributes(graph, {node: 6 + node % 2 for node in graph}, "protons")
        nx.set_edge_attributes(graph, {(u, v): u / 7 + v + number / 9 for u, v in graph.edges}, "length")
    nx.set_node_attributes(graphs[0], 1.5, "charge")
    table = nt.features(graphs)
    assert table.attrs["left_out"] == {
        "node attribute 'charge'": "only 1 of the 4 networks have it",
        "node attribute 'position'": "its values are neither numbers nor categories",
        "node attribute 'title'": "its values hardly ever repeat within a network, as with ids",
        "edge attribute 'length'": "it holds measurements, which edges contribute only as their weights",
    }
    assert {"element:C-[1]-O", "protons:6-[2]-7", "protons:mean"} <= set(table)
    assert "edge attribute 'bond'" in nt.features(graphs, include="attributes").attrs["left_out"]
