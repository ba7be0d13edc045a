import pickle
from collections import defaultdict

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import rustworkx as rx
import scipy.sparse as sp
from hypothesis import given, settings
from hypothesis import strategies as st

import ntangle as nt
from input.links import links, weighted
from ntangle._input import collection

KARATE = nx.Graph(nx.karate_club_graph().edges)
EDGES = np.array(sorted(map(sorted, KARATE.edges)))
DENSE = nx.to_numpy_array(KARATE, nodelist=range(34))


def rustworkx_of(edges, kind=rx.PyGraph):
    graph = kind()
    graph.extend_from_weighted_edge_list([(*edge, None)[:3] for edge in edges])
    return graph


@pytest.mark.parametrize(
    "graph",
    [
        KARATE,
        nx.MultiDiGraph(KARATE),
        nx.relabel_nodes(KARATE, str),
        nx.relabel_nodes(KARATE, np.int64),
        nx.disjoint_union(nx.empty_graph(0), nx.Graph(DENSE)).subgraph(range(34)),
        KARATE.edges,
        rustworkx_of(EDGES.tolist()),
        rustworkx_of(EDGES.tolist(), rx.PyDiGraph),
        igraph.Graph(EDGES.tolist()),
        *(kind(DENSE) for kind in (sp.csr_array, sp.coo_matrix, sp.lil_array, sp.dok_array, pd.DataFrame)),
        DENSE,
        DENSE.astype(bool),
        np.where(DENSE, DENSE, np.nan),
        np.triu(DENSE).tolist(),
        *(EDGES.astype(kind) for kind in (np.uint8, np.uint64, float, str, object)),
        np.asfortranarray(EDGES),
        list(KARATE.edges(data=True)),
        set(KARATE.edges),
        pd.DataFrame(EDGES),
        pd.DataFrame(EDGES, columns=["a", "b"]).astype({"b": float}),
        pd.DataFrame(EDGES, columns=["a", "b"]).astype({"a": "category", "b": "Int64"}),
        pd.DataFrame({"id": range(78), "Target": EDGES[:, 0], "Source": EDGES[:, 1].astype(str)}),
        pd.DataFrame(EDGES, columns=["a", "b"]).assign(n=1).groupby(["a", "b"]).sum(),
        nx.to_pandas_adjacency(KARATE),
        nx.to_pandas_adjacency(nx.relabel_nodes(KARATE, str)).iloc[::-1],
    ],
    ids=lambda graph: type(graph).__name__,
)
def test_every_type_gives_the_same_network(graph):
    network = nt.network(graph)
    assert network.node_ids == tuple(map(str, range(34)))
    assert np.array_equal(network.edges, EDGES)
    assert network.audit["repeats"] == 0
    assert nt.read(graph).audit["edges"].to_dict() == {"0": 78}


LINKS = st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6), st.sampled_from([0, 1, 2, -3])), max_size=30)


@given(LINKS, st.booleans(), st.sampled_from([None, 2]))
@settings(derandomize=True, deadline=None, max_examples=150)
@pytest.mark.filterwarnings("ignore::ntangle.NtangleWarning")
def test_the_cleaning_rule(listed, directed, least):
    sums = defaultdict(float)
    for u, v, weight in listed:
        if weight and u != v:
            sums[(u, v) if directed else (min(u, v), max(u, v))] += weight
    merged = {f"{min(pair)}-{max(pair)}": max(w, sums.get(pair[::-1], w)) for pair, w in sums.items()}
    payloads = [(u, v, {"weight": weight}) for u, v, weight in listed]
    for graph in (
        rustworkx_of(payloads, rx.PyDiGraph if directed else rx.PyGraph),
        (nx.MultiDiGraph if directed else nx.MultiGraph)(payloads),
        igraph.Graph([link[:2] for link in listed], directed, edge_attrs={"weight": [w for *_, w in listed]}),
    ):
        network = nt.network(graph, min_weight=least)
        expected = {pair: weight for pair, weight in merged.items() if least is None or weight >= least}
        assert (weighted(network) if listed else {}) == expected
        assert sum(network.audit.values()) - network.audit["isolated"] + network.num_edges == len(listed)
        copy = pickle.loads(pickle.dumps(network))
        assert (links(copy), copy.audit) == (links(network), network.audit)


def test_rustworkx_indices_with_holes_are_the_ids():
    graph = rx.generators.path_graph(7)
    assert nt.network(graph).num_edges == 6
    graph[5] = {"age": 3}
    graph.remove_nodes_from([1, 6])
    graph.add_edge(0, 5, {"weight": 0})
    network = nt.network(graph)
    assert (links(network), network.node_ids[0]) == ("2-3 3-4 4-5", "0")
    assert network.node_attributes["age"].dropna().to_dict() == {"5": 3}
    assert network.to_rustworkx()[4] == {"id": "5", "age": 3}


def test_a_bare_payload_is_a_weight_only_on_request():
    graph = rustworkx_of([(0, 1, 0.0), (1, 2, 2.0)])
    assert nt.network(graph).num_edges == 2
    assert weighted(nt.network(graph, weight=float)) == {"1-2": 2}
    assert weighted(nt.network(rustworkx_of([(0, 1, ("x", 5))]), weight=1)) == {"0-1": 5}
    with pytest.raises(nt.InputError, match="weight="):
        nt.network(graph, min_weight=1)
    with pytest.raises(nt.InputError, match="weight='cost'"):
        nt.network(nx.path_graph(3), weight="cost")


def test_arrays():
    assert links(nt.network(np.array([[0, 1], [2, 3]]))) == "0-1 2-3"
    assert links(nt.network(np.array([[-5, 2**62]]))) == f"-5-{2**62}"
    assert weighted(nt.network(np.array([[1, 2, 0.5], [2, 3, 0]]), weight=2)) == {"1-2": 0.5}
    assert links(nt.network([(1, 2, 0.5), (2, 3, 1), (3, 4, 2)])) == "1-2 2-3 3-4"
    assert links(nt.network(sp.csr_array(np.array([[1, 0, 1], [0, 1, 0]])))) == "0-2 0-4 1-3"
    assert nt.network(np.empty((0, 2))).num_nodes == nt.network(rx.PyGraph()).num_nodes == 0
    assert not any(nt.network(sp.csr_array(DENSE)).audit.values())


def test_frames_with_two_sides():
    visits = pd.DataFrame({"bee": ["a", "a", "b"], "flower": ["x", "y", "y"]})
    table = pd.crosstab(visits["bee"], visits["flower"])
    for network in (nt.network(table), nt.network(table.reset_index()), nt.network(visits, bipartite=True)):
        assert (links(network), network.sides.tolist()) == ("a-x a-y b-y", [0, 0, 1, 1])
    assert nt.network(nx.complete_bipartite_graph(1, 2)).sides.tolist() == [0, 1, 1]


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (None, "NoneType"),
        (np.arange(4), r"shape \(4,\)"),
        (EDGES.T, "transpose"),
        (np.array([[1, np.nan]]), "row 0: the target is missing"),
        (nx.Graph([(1, "1")]), "two nodes have the id"),
        (nx.Graph([(1, 2, {"weight": "heavy"})]), "heavy"),
    ],
)
def test_a_bad_graph_is_named(graph, message):
    with pytest.raises(nt.InputError, match=f"graph 'bad': .*{message}"):
        nt.read({"good": KARATE, "bad": graph})


@pytest.mark.parametrize(
    "option", [{"source": 1.5}, {"min_weight": "x"}, {"bipartite": "no"}, {"threads": 0}]
)
def test_bad_options(option):
    with pytest.raises(nt.InputError, match=next(iter(option))):
        nt.network(KARATE, **option)


def test_collections():
    both = [KARATE, nx.path_graph(3)]
    objects = np.empty(2, object)
    objects[:] = both
    for given_graphs in (both, tuple(both), iter(both), objects, objects[:, None], pd.Series(objects)):
        assert nt.read(given_graphs).audit["nodes"].to_dict() == {"0": 34, "1": 3}
    assert len(nt.read(np.stack([DENSE] * 3))) == len(nt.read([DENSE.tolist()] * 3)) == 3
    assert len(nt.read([[(0, 1), (1, 2)], [(0, 1), (2, 3)]])) == 2
    assert list(nt.read(pd.Series(objects, ["x", 5]))) == ["x", "5"]
    networks = collection(both)
    assert len(networks) == 2
    assert all(slot.audit is None for slot in networks.loader.slots)
    assert nt.read(networks) is networks
    with pytest.raises(nt.InputError, match="two graphs have the name '1'"):
        nt.read({1: KARATE, "1": KARATE})


def test_options_apply_to_networks_that_are_clean_already():
    networks = nt.read([nx.karate_club_graph()])
    strong = sum(weight >= 4 for *_, weight in nx.karate_club_graph().edges(data="weight"))
    assert nt.read(networks, min_weight=4)["0"].num_edges == strong
    assert nt.network(networks["0"], min_weight=4).node_attributes["club"]["33"] == "Officer"


def test_networks_show_themselves_in_a_notebook():
    graph = nx.DiGraph([(0, 1), (1, 1)])
    graph.nodes[0]["<b>"] = 2
    networks = nt.read({"<i>": graph})
    assert networks._ipython_key_completions_() == ["<i>"]
    whole, one = networks._repr_html_(), networks["<i>"]._repr_html_()
    assert "&lt;i&gt;" in whole and "<i>" not in whole and "loops" in whole and "repeats" not in whole
    assert "It is directed and unweighted." in one and "&lt;b&gt;" in one and "loops" in one
