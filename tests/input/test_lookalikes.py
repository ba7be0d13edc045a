"""Inputs that resemble something else: each gives its own graph, or a refusal."""

import warnings

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import ntangle as nt
from input.links import links, pairs, pairs_of
from ntangle._input import read_table

pytestmark = pytest.mark.filterwarnings("ignore:.*every possible link")


@pytest.mark.parametrize("size", [3, 4, 5, 12, 130])
@pytest.mark.parametrize("name", [str, lambda i: str(i + 1), lambda i: str(7 * i + 10), "n{}".format])
@pytest.mark.parametrize("weight", [1, 4, 0.5])
def test_a_matrix_with_only_row_labels_keeps_them(load, size, name, weight):
    graph = nx.relabel_nodes(nx.path_graph(size), name)
    text = (nx.to_pandas_adjacency(graph) * weight).to_csv(header=False)
    assert pairs(load(text)) == pairs_of(graph)


@pytest.mark.parametrize("text", ["12 0 3\n0 5 0\n4 1 0\n0 0 9\n7 0 0\n", "3 2 0\n1 4 2\n5 0 1\n2 2 7\n"])
def test_a_narrow_table_of_counts_is_not_taken_for_links(load, text):
    with pytest.raises(nt.InputError, match="a matrix or a list of links"):
        load(text)
    assert load(text, bipartite=True).num_edges == sum(cell != "0" for cell in text.split())
    assert load(text, source=0, target=1).num_nodes == 6


def test_numbered_nodes_with_zero_values_are_links(load):
    assert links(load("0 1 0\n1 2 1\n2 3 0\n3 0 1\n3 4 0\n")) == "0-1 0-3 1-2 2-3 3-4"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0 1\n1 {}\n1 1\n2 {}\n2 0\n", "adjacency list"),
        ("1: 2 4\n2: 1 3\n3: 2 4\n4: 1 3\n", "adjacency list"),
        ("(1, 2)\n(2, 3)\n", "opens a bracket"),
        ("%%Matrix", "Matrix Market"),
    ],
)
def test_other_notations_are_refused(load, text, message):
    with pytest.raises(nt.InputError, match=message):
        load(text)


def test_a_labelled_matrix_cut_anywhere_is_no_smaller_graph(load):
    graph = nx.relabel_nodes(nx.cycle_graph(5), "n{}".format)
    text = nx.to_pandas_adjacency(graph, dtype=int).to_csv()
    for end in range(len(text) - 2):
        with pytest.raises(nt.InputError):
            load(text[:end])


def test_masked_cells():
    rows = np.ma.array([[1, 2, 5], [2, 3, 6]], mask=[[0, 0, 1], [0, 0, 0]])
    assert links(nt.network(rows, weight=2)) == "1-2 2-3"
    with pytest.raises(nt.InputError, match="row 0: the target is missing"):
        nt.network(rows[:, 1:])


def test_odd_ids_in_memory():
    assert links(nt.network(np.array([[False, True], [True, False]]))) == "0-1"
    assert nt.network([("\udc80", "a")]).node_ids == ("\\udc80", "a")
    grid = nx.grid_2d_graph(2, 3)
    assert pairs(nt.network(grid.edges)) == pairs_of(grid)


def test_three_rows_of_links_in_a_frame_are_no_matrix():
    assert links(nt.network(pd.DataFrame([(0, 1, 0.5), (1, 2, 0.1), (2, 3, 0.7)]))) == "0-1 1-2 2-3"
    frame = pd.DataFrame([(0, 1, 4), (1, 2, 5), (2, 3, 6)])
    with pytest.raises(nt.InputError, match="a matrix or a list of links"):
        nt.network(frame)
    assert links(nt.network(frame, source=0, target=1)) == "0-1 1-2 2-3"
    assert links(nt.network(frame, bipartite=False)) == "0-1 0-2 1-2"


def test_a_glob_meets_each_file_once(write, tmp_path):
    write("deep/a.txt", "1 2\n")
    (tmp_path / "again").symlink_to(tmp_path)
    assert list(nt.read(tmp_path / "**" / "*.txt")) == ["deep/a"]


def test_complete_networks_warn_once():
    scores = [(a, b, a + b + 0.5) for a in range(5) for b in range(a)]
    with pytest.warns(nt.NtangleWarning, match="a and 1 more .*: every"):
        networks = nt.read({"a": scores, "b": scores}, source=0, target=1)
    with warnings.catch_warnings(action="error"):
        assert len(nt.read(list(networks.values()))) == 2


@pytest.mark.parametrize(
    ("text", "sizes", "warns"),
    [
        ("name;size;mass\na;1.234;0,5\nb;987;2\n", [1234, 987], False),
        ("name;size;mass\na;1.234;0.5\nb;987;2\n", [1.234, 987], False),
        ("name,size\na,1.234\nb,1.234.567\n", [1234, 1234567], False),
        ("name,size\na,1.234\nb,2.345\n", [1.234, 2.345], False),
        ("name,size\na,1.234\nb,987\n", [1.234, 987], True),
    ],
)
def test_points_in_a_table_follow_the_rest_of_it(write, text, sizes, warns):
    expected = pytest.warns(nt.NtangleWarning, match="'size', 1.234")
    with expected if warns else warnings.catch_warnings(action="error"):
        assert read_table(write("t.csv", text))["size"].tolist() == sizes


def test_points_among_semicolons_need_evidence(write):
    with pytest.raises(nt.InputError, match=r"'size', 1\.234 could"):
        read_table(write("t.csv", "name;size\na;1.234\nb;12.345\nc;987\n"))


def test_many_text_ids_come_in_order(load):
    ids = [f"u{number}" for number in np.random.default_rng(0).permutation(300_000)]
    network = load("".join(f"{u} {v}\n" for u, v in zip(ids[::2], ids[1::2], strict=True)))
    assert list(network.node_ids) == sorted(ids)
    assert frozenset(ids[:2]) in pairs(network)


@pytest.mark.parametrize("size", [4, 9, 200])
def test_links_under_the_column_numbers_of_pandas(load, size):
    graph = nx.path_graph(range(2, size + 2))
    frame = pd.DataFrame(list(graph.edges))
    assert pairs(load(frame.to_csv())) == pairs_of(graph)
    frame[2] = np.linspace(0.1, 0.9, size - 1)
    assert pairs(load(frame.to_csv(index=False))) == pairs_of(graph)
    if size > 4:
        with pytest.raises(nt.InputError, match="a matrix or a list of links"):
            load(frame.to_csv())
        assert pairs(load(frame.to_csv(), source=1, target=2)) == pairs_of(graph)


@pytest.mark.parametrize("name", [str, "n{}".format])
def test_a_link_that_reads_like_the_header_is_kept(load, name):
    graph = nx.relabel_nodes(nx.karate_club_graph(), name)
    frame = pd.DataFrame(list(graph.edges), columns=[name(0), name(1)])
    assert pairs(load(frame.to_csv(index=False), header=True)) == pairs_of(graph)
    if name is str:
        assert pairs(load(frame.to_csv())) == pairs_of(graph)


def test_four_column_numbers_are_not_read_as_a_link(load):
    graph = nx.gnm_random_graph(30, 60, seed=2)
    text = pd.DataFrame([(u, v, u + v, 7) for u, v in graph.edges]).to_csv(index=False)
    assert not graph.has_edge(0, 1)
    with pytest.raises(nt.InputError, match="column numbers that pandas writes"):
        load(text)
    assert pairs(load(text, header=True)) == pairs_of(graph)


def test_rising_ids_beside_a_matrix_are_not_its_cells(load):
    sparse = pd.DataFrame(np.eye(5, 4, dtype=int) * 3, [11, 14, 17, 20, 23], list("wxyz"))
    assert links(load(sparse.to_csv(index_label="site"))) == "11-w 14-x 17-y 20-z"
    dense = (sparse + 0.5).to_csv(index_label="site")
    with pytest.raises(nt.InputError, match="bipartite=True"):
        load(dense)
    assert load(dense, bipartite=True).node_ids == (*map(str, sparse.index), *"wxyz")


def test_two_members_of_a_series_of_columns_are_no_ends(load):
    colours = np.random.default_rng(0).integers(0, 256, (40, 4))
    atlas = pd.DataFrame(colours, [f"area {n}" for n in range(40)], ["c_R", "c_G", "c_B", "c_A"])
    atlas.insert(0, "short", [f"A{n}" for n in range(40)])
    with pytest.raises(nt.InputError, match="table of attributes"):
        load(atlas.to_csv(index_label="region"))
    assert links(load("site,node_a,node_b,node_w\nx,p,q,1\nx,q,r,2\n")) == "p-q q-r"


def test_a_rule_under_the_header_is_no_link(load):
    assert load("| source | target |\n|---|:-:|\n| a | b |\n| b | c |\n").node_ids == ("a", "b", "c")


@pytest.mark.parametrize(
    "graph", [nx.karate_club_graph(), nx.barabasi_albert_graph(3000, 2, seed=1)], ids=len
)
@pytest.mark.parametrize("first", [0, 1])
def test_row_numbers_without_a_header_are_no_nodes(load, graph, first):
    text = "".join(f"{row},{u},{v}\n" for row, (u, v) in enumerate(graph.edges, first))
    with pytest.raises(nt.InputError, match=r"(?s)source=1, target=2.*source=0, target=1"):
        load(text)
    assert pairs(load(text, source=1, target=2)) == pairs_of(graph)


def test_a_weighted_list_of_parents_keeps_its_first_column(load):
    tree = nx.Graph((child, child // 2) for child in range(1, 400))
    assert pairs(load("".join(f"{u} {u // 2} {1 + u % 7}\n" for u in range(1, 400)))) == pairs_of(tree)


def test_the_column_numbers_of_pandas_are_skipped_or_noted(load, write):
    graph = nx.relabel_nodes(nx.gnm_random_graph(60, 300, seed=0), lambda node: node + 100)
    frame = pd.DataFrame(list(graph.edges))
    assert pairs(load(frame.to_csv(index=False))) == pairs_of(graph)
    assert "column numbers" in nt.read(write("a.csv", (frame - 99).to_csv(index=False))).audit["note"].iloc[0]
    for times in (1_704_067_200 + frame.index * 600, pd.date_range("2024-01-01", periods=300, freq="10min")):
        log = pd.concat([frame - 100, pd.Series(times, name=2)], axis=1)
        assert len(nt.snapshots(write("log.csv", log.to_csv(index=False)))) == 3
    with pytest.raises(nt.InputError, match="stacked matrix"):
        load(nx.to_pandas_adjacency(nx.karate_club_graph()).stack().to_csv())


def test_a_matrix_whose_columns_are_named_like_ends_or_measures(load):
    graph = nx.les_miserables_graph()
    assert {"Child1", "Child2", "Count"} <= set(graph)
    frame = nx.to_pandas_adjacency(graph)
    for network in (load(frame.to_csv(index=False)), nt.network(frame.reset_index(drop=True))):
        assert pairs(network) == pairs_of(graph)
    bees = ["Apis", "Bombus sp1", "Bombus sp2", "Osmia", "Andrena", "Count"]
    web = pd.DataFrame(np.random.default_rng(1).poisson(0.7, (12, 6)), [f"p{i}x" for i in range(12)], bees)
    expected = {frozenset(pair) for pair, count in web.stack().items() if count}
    for network in (
        nt.network(web),
        load(web.to_csv(index_label=False)),
        load(web.to_csv(index_label="plant")),
    ):
        assert pairs(network) == expected


def test_a_cross_table_of_the_two_ends(load):
    graph = nx.relabel_nodes(nx.karate_club_graph(), "p{}".format)
    edges = nx.to_pandas_edgelist(graph)
    text = pd.crosstab(edges["source"], edges["target"]).to_csv()
    with pytest.raises(nt.InputError, match="share 17 labels"):
        load(text)
    assert pairs(load(text, bipartite=False)) == pairs_of(graph)


def test_side_tables_in_a_folder_are_no_networks(write):
    random = np.random.default_rng(0)
    for name in "abc":
        folder = write(f"{name}.csv", "source,target\n1,2\n2,3\n").parent
    np.savetxt(folder / "positions.txt", random.random((30, 2)))
    write("birds.csv", "bird,mass,wing\n" + "".join(f"b{i},{1.3 * i:.1f},{60 + i % 5}\n" for i in range(30)))
    write("sites.csv", "site,file,temp\nx,a.csv,1\ny,b.csv,2\nz,c.csv,3\n")
    assert list(nt.read(folder)) == ["a", "b", "c"]
