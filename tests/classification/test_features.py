"""Every structural feature against NetworkX, igraph and NumPy."""

import itertools
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import get_args

import igraph as ig
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from networkx.algorithms import bipartite

import ntangle as nt
from ntangle._classification.measure import feature_names
from ntangle._classification.recipe import GROUPS, STRUCTURE, GroupName

QUANTILES = {"min": 0, "p10": 0.1, "p25": 0.25, "median": 0.5, "p75": 0.75, "p90": 0.9, "p99": 0.99, "max": 1}


def with_twins(graph, seed):
    random = np.random.default_rng(seed)
    for node in random.choice(len(graph), 8).tolist():
        linked = random.random() < 0.5
        for _ in range(random.integers(1, 4)):
            new = len(graph)
            graph.add_node(new)
            graph.add_edges_from([(new, other) for other in [*graph[node], *[node] * linked]])
    return graph


GRAPHS = {
    "karate": nx.Graph(list(nx.karate_club_graph().edges)),
    "tree": nx.random_labeled_tree(60, seed=1),
    "clique": nx.complete_graph(7),
    "cycle": nx.cycle_graph(9),
    "edge": nx.path_graph(2),
    "biclique": nx.complete_bipartite_graph(3, 5),
    "lollipop": nx.lollipop_graph(6, 5),
    "grid": nx.convert_node_labels_to_integers(nx.grid_2d_graph(7, 9)),
    "dense": nx.gnp_random_graph(90, 0.5, seed=2),
    "fragments": nx.gnm_random_graph(700, 620, seed=3),
    "hubs": nx.dual_barabasi_albert_graph(1100, 1, 3, 0.7, seed=4),
    **{
        f"twins {seed}": with_twins(nx.gnm_random_graph(25, 22 + 4 * seed, seed=seed), seed)
        for seed in range(8)
    },
}


def summary(name, values, quantiles=True):
    values = np.array(list(values), dtype=float)
    spread = values.std()
    skew = ((values - values.mean()) ** 3).mean() / spread**3 if spread > 1e-12 else 0
    row = {"mean": values.mean(), "std": spread, "skew": skew}
    row |= {label: np.quantile(values, share) for label, share in QUANTILES.items() if quantiles}
    return {f"{name}_{label}": value for label, value in row.items()}


def assert_features(graph, include, expected):
    actual = nt.features([graph], include=include).iloc[0]
    assert sorted(actual.index) == sorted(expected)
    pd.testing.assert_series_equal(
        actual, pd.Series(expected, dtype=float)[actual.index], check_names=False, rtol=1e-9, atol=1e-9
    )


@pytest.mark.parametrize("name", GRAPHS)
def test_basic(name):
    peer = ig.Graph.from_networkx(GRAPHS[name])
    expected = {
        "nodes": peer.vcount(),
        "edges": peer.ecount(),
        "mean_degree": np.mean(peer.degree()),
        "triangles": len(peer.list_triangles()),
        "global_clustering": peer.transitivity_undirected(),
        "degree_assortativity": peer.assortativity_degree() if len(set(peer.degree())) > 1 else np.nan,
    }
    assert_features(GRAPHS[name], "basic", expected)


@pytest.mark.parametrize("name", GRAPHS)
def test_local(name):
    graph = GRAPHS[name]
    n, m, degree, clustering = len(graph), graph.size(), graph.degree, nx.clustering(graph)
    parts, around = list(nx.connected_components(graph)), nx.average_neighbor_degree(graph)
    neighbours = {u: set(graph[u]) for u in graph}
    twins = sum(not any(neighbours[u] - {v} == neighbours[v] - {u} for v in graph if v < u) for u in graph)
    expected = {
        "density": nx.density(graph),
        "components": len(parts),
        "components_per_node": len(parts) / n,
        "largest_component_share": max(map(len, parts)) / n,
        "cycles_per_node": len(nx.cycle_basis(graph)) / n,
        "twin_classes": twins,
        "twin_classes_per_node": twins / n,
        **{f"degree_{k}_share": np.mean([degree[u] == k for u in graph]) for k in range(5)},
    }
    ends = [sorted([degree[u], degree[v]]) for u, v in graph.edges]
    classes = ["1", "2", "3to4", "5to8", "9to16", "17up"]
    mixing = Counter(tuple(classes[k] for k in np.searchsorted([1, 2, 4, 8, 16], pair)) for pair in ends)
    for low, high in itertools.combinations_with_replacement(classes, 2):
        expected[f"edges_{low}_{high}_share"] = mixing[low, high] / m
    hubs = [
        (
            degree[u],
            around[u],
            clustering[u],
            sum(degree[v] == 1 for v in graph[u]) / max(degree[u], 1),
            degree[u] / (n - 1),
        )
        for u in graph
    ]
    for rank, hub in enumerate([*sorted(hubs, reverse=True), [np.nan] * 5][:3], 1):
        for label, value in zip(
            ["degree", "neighbour_degree", "clustering", "leaf_share", "reach"], hub, strict=True
        ):
            expected[f"hub_{rank}_{label}"] = value
    common = [len(neighbours[u] & neighbours[v]) for u, v in graph.edges]
    either = [len(neighbours[u] | neighbours[v]) - 2 for u, v in graph.edges]
    for label, values in {
        "degree": dict(degree).values(),
        "degree_ratio": [low / high for low, high in ends],
        "neighbour_degree": around.values(),
        "lowest_neighbour_degree": [min((degree[v] for v in graph[u]), default=0) for u in graph],
        "highest_neighbour_degree": [max((degree[v] for v in graph[u]), default=0) for u in graph],
        "clustering": clustering.values(),
        "core": nx.core_number(graph).values(),
        "overlap": np.divide(common, np.maximum(either, 1)),
        "edge_triangles": common,
    }.items():
        expected |= summary(label, values)
    assert_features(graph, "local", expected)


def path_features(peer):
    n, distances = peer.vcount(), np.array(peer.distances())
    distances[np.isinf(distances)] = 0
    pairs, reached = distances[distances > 0], (distances > 0).sum(axis=1)
    return {
        **summary("distance", pairs, quantiles=False),
        **{f"distance_{k}_share": (pairs == k).mean() for k in range(2, 7)},
        **summary("closeness", np.nan_to_num(peer.closeness()) * reached / (n - 1)),
        **summary("eccentricity", peer.eccentricity()),
        **summary("betweenness", np.divide(peer.betweenness(), max((n - 1) * (n - 2) / 2, 1))),
        **summary("edge_betweenness", np.divide(peer.edge_betweenness(), n * (n - 1) / 2)),
    }


@pytest.mark.parametrize("name", GRAPHS)
def test_paths(name):
    assert_features(GRAPHS[name], "paths", path_features(ig.Graph.from_networkx(GRAPHS[name])))


def test_pivots_estimate_a_large_lattice():
    side = 150
    lattice = ig.Graph.Lattice([side, side], circular=False)
    first, again, other = (nt.features([lattice], include="paths", seed=seed).iloc[0] for seed in (0, 0, 1))
    assert first.equals(again) and not first.equals(other)
    # A pivot's mean distance has a spread of 13% of the whole mean; 256 of them leave 0.8%.
    n, distance = side**2, 2 * side / 3
    assert first["distance_mean"] == pytest.approx(distance, rel=0.03)
    assert first["betweenness_mean"] == pytest.approx((distance - 1) / (n - 2), rel=0.03)
    assert first["edge_betweenness_mean"] == pytest.approx(distance / lattice.ecount(), rel=0.03)
    assert 0.95 * 2 * (side - 1) <= first["eccentricity_max"] <= 2 * (side - 1)


def test_more_shortest_paths_than_a_float_can_count():
    diamonds = [(3 * k + end, 3 * k + side) for k in range(1100) for end in (0, 3) for side in (1, 2)]
    row = nt.features([np.array(diamonds)], include="paths").iloc[0]
    assert row["edge_betweenness_mean"] * len(diamonds) == pytest.approx(row["distance_mean"])


def test_tangle_matches_the_exact_growth_ensemble():
    import oracles

    graph = GRAPHS["lollipop"]
    row, sets = nt.features([graph], include="tangle").iloc[0], oracles.grown_sets(graph, 8)
    for size in (4, 8):
        for statistic, low, high in [
            ("edges", size - 1, size * (size - 1) / 2),
            ("max_degree", 2, size - 1),
            ("triangles", 0, size * (size - 1) * (size - 2) / 6),
            ("leaves", 0, size - 1),
        ]:
            values, weights = np.array(
                list(oracles.distribution(graph, sets[size], statistic).items()), dtype=float
            ).T
            values = (values - low) / (high - low)
            mean, name = values @ weights, f"tangle_{size}_{statistic.replace('edges', 'density')}"
            # Four standard errors of 1,024 walks, for values from 0 to 1.
            assert row[f"{name}_mean"] == pytest.approx(mean, abs=4 * 0.5 / 32)
            assert row[f"{name}_std"] == pytest.approx(
                ((values - mean) ** 2 @ weights) ** 0.5, abs=4 * 0.5 / 32
            )
    assert row.filter(like="tangle_16").isna().all()


@pytest.mark.parametrize(
    ("first", "second", "share"), [(6, 9, 0.4), (12, 70, 0.25), (30, 560, 0.04), (400, 500, 0.002)]
)
def test_bipartite(first, second, share):
    graph = bipartite.random_graph(first, second, share, seed=1)
    sides = [range(first), range(first, first + second)]
    closeness = list(bipartite.closeness_centrality(graph, sides[0]).values())
    redundancy = list(bipartite.node_redundancy(graph, [u for u in graph if graph.degree[u] > 1]).values())
    expected = {
        "bipartite_mean_degree": 2 * graph.size() / len(graph),
        "bipartite_clustering_mean": bipartite.average_clustering(graph),
        "bipartite_closeness_mean": np.mean(closeness),
        "bipartite_closeness_variance": np.var(closeness),
        "bipartite_redundancy_mean": np.mean(redundancy),
        "bipartite_redundancy_variance": np.var(redundancy),
    }
    for name, nodes in zip(["first", "second"], sides, strict=True):
        peer = ig.Graph.from_networkx(bipartite.projected_graph(graph, nodes))
        regular = len(set(peer.degree()) - {0}) < 2
        expected |= {
            f"{name}_projection_assortativity": np.nan if regular else peer.assortativity_degree(),
            f"{name}_projection_mean_degree": np.mean(peer.degree()),
            f"{name}_projection_clustering_mean": peer.transitivity_avglocal_undirected("zero"),
            f"{name}_projection_triangles": len(peer.list_triangles()),
        }
    network = nt.network(graph)
    declared = nt.Network(network._graph, _sides=np.array(network.node_ids, dtype=int) >= first)
    assert_features(declared, "bipartite", expected)
    assert set(expected) <= set(nt.features([declared]))
    assert not set(expected) & set(nt.features([declared, nx.path_graph(4)]))


def test_undeclared_sides_are_inferred_only_on_request():
    star = nx.star_graph(5)
    assert "first_projection_triangles" not in nt.features([star])
    row = nt.features([star], include="bipartite").iloc[0]
    assert (row["first_projection_triangles"], row["second_projection_triangles"]) == (0, 10)
    with pytest.raises(nt.InputError, match=r"network odd: .* within one side"):
        nt.features({"odd": nx.cycle_graph(5)}, include="bipartite")
    # Its long side cannot be sampled, since 2,000 nodes of the other have only one neighbour.
    spiked = ig.Graph([*ig.Graph.Star(70_000).get_edgelist(), *((k, 69_999 + k) for k in range(1, 2001))])
    with pytest.raises(nt.LimitError, match="leave 'bipartite' out"):
        nt.features([spiked], include="bipartite")


def test_principal_components_match_scikit_learn():
    from sklearn.decomposition import PCA

    graphs = [nx.gnm_random_graph(30, 20 + 4 * seed, seed=seed) for seed in range(12)]
    table = nt.features(graphs, include="pca")
    degrees = [np.bincount([degree for _, degree in graph.degree], minlength=16) / 30 for graph in graphs]
    bins = [
        np.minimum(20 * np.array(list(nx.clustering(graph).values())), 19).astype(int) for graph in graphs
    ]
    for name, shares in [
        ("degree", degrees),
        ("clustering", [np.bincount(one, minlength=20) / 30 for one in bins]),
    ]:
        expected = PCA(4).fit_transform(np.array(shares))
        np.testing.assert_allclose(table.filter(like=name).abs(), np.abs(expected), atol=1e-9)


def test_undefined_values_are_nan():
    graphs = {"empty": nx.empty_graph(0), "one": nx.empty_graph(1), "three": nx.empty_graph(3)}
    table = nt.features(graphs, include=["default", "bipartite", "pca"])
    assert not np.isinf(table).any(axis=None)
    counts = {
        "nodes",
        "edges",
        "triangles",
        "components",
        "twin_classes",
        "first_projection_triangles",
        "second_projection_triangles",
    }
    assert table.loc["empty"].dropna().to_dict() == dict.fromkeys(counts, 0)
    assert np.isnan(table.loc["one", "density"])
    assert (
        table.loc["three", ["global_clustering", "distance_mean", "overlap_max", "edges_1_1_share"]]
        .isna()
        .all()
    )
    assert (table.loc["three", ["closeness_max", "betweenness_max", "clustering_max", "density"]] == 0).all()


def test_results_depend_on_the_graph_alone():
    graphs = {**GRAPHS, "large": nx.gnm_random_graph(1200, 12_000, seed=1)}
    table = nt.features(graphs, threads=1)
    assert table.equals(nt.features(graphs, threads=3))
    assert table.loc[["hubs"]].equals(nt.features({"hubs": graphs["hubs"]}))
    with ThreadPoolExecutor(2) as executor:
        assert table.equals(nt.features(graphs, executor=executor))
    renamed = {
        name: nx.relabel_nodes(graph, lambda node: 7919 * node % 10_007) for name, graph in GRAPHS.items()
    }
    exact = nt.features(renamed, include=["basic", "local", "paths"])
    pd.testing.assert_frame_equal(exact, table.loc[exact.index, exact.columns], rtol=1e-9, atol=1e-9)


def test_small_copies_with_renamed_nodes_get_the_same_walks():
    random = np.random.default_rng(0)
    for graph in (GRAPHS["karate"], GRAPHS["cycle"], GRAPHS["twins 3"], nx.windmill_graph(4, 5)):
        copies = [nx.relabel_nodes(graph, dict(enumerate(random.permutation(len(graph))))) for _ in range(5)]
        assert len(nt.features(copies, include="tangle").drop_duplicates()) == 1


def test_every_feature_is_documented():
    page = (Path(__file__).parents[2] / "docs" / "features.md").read_text(encoding="utf-8")
    spelled = re.findall(r"`([a-z<][\w<>*]*)`", page)
    # A star stands for one of the summary statistics, and <k> for a number or a word.
    statistics = "|".join(
        re.findall(r"^degree_([a-z]+\d*)$", "\n".join(feature_names("local")), re.MULTILINE)
    )
    patterns = [re.sub(r"<\w+>", r"[a-z\\d_]+", name).replace("*", f"({statistics})") for name in spelled]
    columns = [
        name for group in (*STRUCTURE, "bipartite", "weighted", "directed") for name in feature_names(group)
    ]
    columns += [*nt.features([nx.path_graph(3)], include="pca"), "pendant_share", "pendant_degree_mean"]
    # The page gives these three families as ranges, in words.
    patterns += [r"cut_[3579]0_\w+", r"triads_\d{3}[A-Z]?(_share)?", r"assortativity_(in|out)_(in|out)"]
    missing = [name for name in columns if not any(re.fullmatch(pattern, name) for pattern in patterns)]
    assert missing == ["pendant_share", "pendant_degree_mean"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"include": ["path"]}, "'paths'"),
        ({"include": []}, "no features"),
        ({"include": 3}, "list of names"),
        ({"threads": 0}, "threads"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(nt.InputError, match=message):
        nt.features([nx.path_graph(3)], **options)


@pytest.mark.parametrize(("copies", "tolerance"), [(16, 0.003), (40, 0.01)])
def test_a_large_dense_projection_is_estimated_closely(copies, tolerance):
    """With copies of each column, the measures follow from those of the original.

    With 16, only the triangles are sampled. With 40, the whole side is.
    """
    incidence = np.random.default_rng(0).random((50, 1000)) < 0.11
    incidence[0, ~incidence.any(axis=0)] = True
    closed = 1.0 * (incidence.T @ incidence)
    reached, walks = copies * closed.sum(axis=1), copies**2 * ((closed @ closed) * closed).sum(axis=1)
    degrees, triangles = reached - 1, (walks - 3 * reached + 2) / 2
    ends = copies * closed - np.eye(1000)
    gaps = degrees - np.average(degrees, weights=degrees)
    network = nt.network(np.argwhere(np.tile(incidence, copies)), bipartite=True)
    row = nt.features([network], include="bipartite").iloc[0].filter(like="second_projection")
    clustering = 2 * triangles / (degrees * (degrees - 1))
    assert row.iloc[0] == pytest.approx(gaps @ ends @ gaps / (degrees @ gaps**2), abs=tolerance / 3)
    expected = [degrees.mean(), clustering.mean(), copies * triangles.sum() / 3]
    assert row.iloc[1:].tolist() == pytest.approx(expected, rel=tolerance)
    assert row.iloc[3] != expected[2]


def test_weights_and_direction_join_the_default_where_every_network_has_them():
    plain = nx.gnm_random_graph(20, 60, seed=0)
    arcs, heavy = nx.gnm_random_graph(20, 60, seed=0, directed=True), plain.copy()
    nx.set_edge_attributes(heavy, {(u, v): u + v for u, v in heavy.edges}, "weight")
    for group, graph in [("directed", arcs), ("weighted", heavy)]:
        own = set(nt.features([graph], include=group))
        assert own <= set(nt.features([graph, nx.empty_graph(3)]))
        assert not own & set(nt.features([graph, plain]))
    with pytest.raises(nt.InputError, match="weight"):
        nt.features([plain], include="weighted")
    with pytest.raises(nt.InputError, match="directed=True needs"):
        nt.features([arcs], include="basic", directed=True)
    listed, extra = np.array([[0, 1], [0, 2], [3, 0]]), {"out": lambda graph: graph.out_degree(0)}
    row = nt.features([listed], directed=True, extra=extra).iloc[0]
    assert (row["out"], row["reciprocity"]) == (2, 0)


@pytest.mark.parametrize("group", ["weighted", "directed"])
def test_a_model_learns_from_weights_or_direction_alone(group):
    graphs, random = [], np.random.default_rng(0)
    for number in range(40):
        edges = np.array(nx.barabasi_albert_graph(30, 2, seed=number).edges)
        if group == "directed":
            graphs.append(nx.DiGraph((random.permuted(edges, axis=1) if number % 2 else edges).tolist()))
        else:
            weights = random.lognormal(0, 0.3 + number % 2, len(edges))
            graphs.append(nx.Graph((u, v, {"weight": w}) for (u, v), w in zip(edges, weights, strict=True)))
    result = nt.evaluate(graphs, np.arange(40) % 2, cv=3, trees=40)
    assert result.accuracy > 0.9 and result.feature_sets.index[0] == group


def test_every_group_is_among_the_choices_and_in_the_docstring():
    assert set(get_args(GroupName)) == {"default", *GROUPS}
    assert [group for group in GROUPS if f'``"{group}"``' not in nt.features.__doc__] == []
