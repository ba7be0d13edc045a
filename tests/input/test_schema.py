"""Tables as researchers publish them. Each gives its graph, or an error whose advice gives it."""

import io
import itertools
import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import ntangle as nt
from input.links import links, pairs, pairs_of, weighted

pytestmark = pytest.mark.filterwarnings("ignore:.*every possible link")

NUMBERED = nx.Graph(nx.karate_club_graph().edges)
NAMES = ["".join(letters) for letters in itertools.product("bdgklm", "aeiouy", "n")]
NAMED = nx.relabel_nodes(NUMBERED, dict(enumerate(NAMES)))


def table(header, line, graph=NUMBERED):
    """In ``line``, u and v are numbers, a and b their names, n the row's number, and k and f small values."""
    rows = (
        line.format(
            u=u, v=v, a=NAMES[u], b=NAMES[v], n=n, k=n % 3 + 1, f=n % 2, x=0.37 * (n + 1), t=n // 7 + 1
        )
        for n, (u, v) in enumerate(graph.edges)
    )
    return "\n".join([*[header] * bool(header), *rows]) + "\n"


def readings(error):
    """The options of each reading in a message, with the nodes and links that it promises."""
    found = re.findall(r"(?m)^    (\w+=.*?)  +(?:\d+ networks, )?(\d+) nodes, (\d+) links", str(error))
    return [(eval(f"dict({options})"), int(nodes), int(edges)) for options, nodes, edges in found]


PLAIN = [
    ("send_col receive_col to_all_col from_all_col", "{u} {v} {f} 0", NUMBERED),
    ("to_staff,from_staff,sender,recipient", "{f},{f},{u},{v}", NUMBERED),
    ("start_time,end_time,send_col,receive_col", "{x},{x},{u},{v}", NUMBERED),
    ("onset,terminus,tail,head", "{n},99,{u},{v}", NUMBERED),
    ("start,end,who,whom", "{n},99,{a},{b}", NAMED),
    ("start,end,weight", "{u},{v},{k}", NUMBERED),
    ("from_date,to_date,firm,partner", "2001-01-0{k},2002-01-01,{a},{b}", NAMED),
    ("sourceOccurrenceId\tsourceTaxonName\ttargetOccurrenceId\ttargetTaxonName", "\t{a}\t\t{b}", NAMED),
    ("", "{k} Apr 2004,{a},{b}", NAMED),
    ("", '"April {k}, 2004",{u},{v}', NUMBERED),
    ("", "{x} {x} {u} {v}", NUMBERED),
    ("v,w", "{a},{b}", NAMED),
    ("iso3_o,iso3_d,year,flow", "{a},{b},2001,{x}", NAMED),
    ("ccode1,ccode2,year,allied", "{u},{v},1990,{f}", NUMBERED),
    ("#ID(s) interactor A\tID(s) interactor B\tscore\tmethod", "{a}\t{b}\t{x}\ty2h", NAMED),
    ("pre_root_id,post_root_id,neuropil,syn_count", "{u},{v},AL,{k}", NUMBERED),
    ("Sex1,Sex2,ID1,ID2", "s{f},s{f},{a},{b}", NAMED),
    ("room_i,room_j,i,j", "r{k},r{k},{u},{v}", NUMBERED),
    ("line_id,bus0,bus1,length", "L{n},{u},{v},{x}", NUMBERED),
    ("network,source,target", "only,{a},{b}", NAMED),
    ("", "{a} eats {b}", NAMED),
    ("", "{u} {v} {k} {f} 0 0", NUMBERED),
]


@pytest.mark.parametrize(("header", "line", "graph"), PLAIN)
def test_published_layouts_need_no_options(load, header, line, graph):
    text = table(header, line)
    assert pairs(load(text)) == pairs_of(graph)
    if "," in header:
        assert pairs(nt.network(pd.read_csv(io.StringIO(text)))) == pairs_of(graph)


DOUBTFUL = [
    ("", "Q{t},70{t},{a},1{u},{b},1{v}", "one to one", NAMED),
    ("airline,airline_no,dep,arr", "Q{t},70{t},{a},{b}", "one to one", NAMED),
    ("", "{u} {k} {v} {k} 1", "only 3 values", NUMBERED),
    ("", "{k} {u} {v} 1", "only 3 values", NUMBERED),
    ("site,who,whom", "s{t},{a},{b}", "header|more like", NAMED),
    ("plot,who,whom,n", "s{t},{a},{b},2", "more like the two ends", NAMED),
    ("", "{t} {t} {u} {v}", "more like the two ends", NUMBERED),
    (
        "",
        "{t}0 {a} club{k}",
        "more like the two ends",
        nx.Graph((NAMES[u], f"club{n % 3 + 1}") for n, (u, _) in enumerate(NUMBERED.edges)),
    ),
    ("", "{n} {u} {v}", "more like the two ends", NUMBERED),
    ("Regulateur,Cible", "{a},{b}", "could be a header", NAMED),
]


@pytest.mark.parametrize(("header", "line", "cause", "graph"), DOUBTFUL)
def test_the_advice_of_a_doubt_gives_the_graph(load, header, line, cause, graph):
    text = table(header, line)
    with pytest.raises(nt.InputError, match=cause) as caught:
        load(text)
    found = readings(caught.value)
    assert len(found) > 1
    assert pairs(load(text, **found[0][0])) == pairs_of(graph)
    for options, nodes, edges in found:
        network = load(text, **options)
        assert (network.num_nodes, network.num_edges) == (nodes, edges)


@pytest.mark.parametrize("every", [itertools.combinations, itertools.permutations, None])
@pytest.mark.parametrize("spell", [int, bool, lambda linked: 7 * linked])
def test_a_row_for_every_pair_needs_its_flag(load, every, spell):
    listed = every(NAMED, 2) if every else itertools.product(NAMED, NAMED)
    frame = pd.DataFrame([(u, v, spell(NAMED.has_edge(u, v))) for u, v in listed], columns=["i", "j", "tie"])
    for read in (
        lambda **more: load(frame.to_csv(index=False), **more),
        lambda **more: nt.network(frame, **more),
    ):
        with pytest.raises(nt.InputError, match="every pair") as caught:
            read()
        assert readings(caught.value)[0] == ({"weight": "tie"}, 34, 78)
        assert pairs(read(weight="tie")) == pairs_of(NAMED)
        assert read(source="i", target="j").num_edges == 34 * 33 // 2


def test_column_numbers_above_ids_that_lack_them(load):
    graph = nx.relabel_nodes(NUMBERED, lambda node: node + 2)
    text = pd.DataFrame(list(graph.edges)).to_csv(index=False)
    with pytest.raises(nt.InputError, match="pandas") as caught:
        load(text)
    assert pairs(load(text, **readings(caught.value)[0][0])) == pairs_of(graph)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "row_id,attribute,value\n" + "".join(f"{n},from,a{n}\n{n},to,b{n}\n" for n in range(12)),
            "pandas.pivot",
        ),
        ("ash pine birch oak {}\nash pine elm oak {}\n", "names seem to have spaces"),
        ("ash 1.5\nelm 2.5\nfir 0.25\n", "column 1 seems to hold no nodes"),
        ("id,pal1,pal2,pal3\n1,2,3,\n2,3,4,1\n3,4,,\n4,1,2,3\n", "several partners"),
        ("name,a,b,c,note\na,0,1,2,x\nb,1,0,3,y\nc,2,3,0,z\n", "line 2: the matrix cell 'x'"),
        ("0\n1 0\n0 1 0\n1 1 0 0\n0 1 1 0 0\n", "triangle"),
        ("1 2 3\n2 3\n3 4 5 6\n4 5\n", "format='adjlist'"),
        ("1 2\n1,3\n2,3\n3,4\n", "line 1: '1 2' seems to be a link"),
        ("#ash elm\nelm fir\nfir oak\nelm oak\n", "line 1: '#ash elm' could be a comment or a link"),
    ],
)
def test_what_is_no_list_of_links(load, text, message):
    with pytest.raises(nt.InputError, match=message):
        load(text)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("1  2\n1\t3\n2\t3\n3\t4\n", {}, "1-2 1-3 2-3 3-4"),
        ("#a b {}\nb c {}\nc d {}\nb d {}\n", {}, "#a-b b-c b-d c-d"),
        ("1\t2\t#x\n1\t3\n2\t3\t#x\t#y\n", {"source": 0, "target": 1}, "1-2 1-3 2-3"),
        ("from,to\na,b\n", {"header": False}, "a-b from-to"),
        ("".join(f"0 {leaf} {leaf % 3 + 1}\n" for leaf in range(1, 5)), {}, "0-1 0-2 0-3 0-4"),
    ],
)
def test_every_row_is_kept(load, text, options, expected):
    assert links(load(text, **options)) == expected


@pytest.mark.parametrize("seed", range(12))
def test_weighted_lists_of_any_shape_raise_no_doubt(load, seed):
    random = np.random.default_rng(seed)
    for graph in (
        nx.gnm_random_graph(30, 60, seed),
        nx.barabasi_albert_graph(60, 1, seed),
        nx.bipartite.gnmk_random_graph(8, 20, 45, seed),
        nx.path_graph(15 + seed),
        nx.star_graph(15 + seed),
    ):
        text = "".join(f"{u} {v} {random.integers(1, 10)}\n" for u, v in graph.edges)
        assert pairs(load(text)) == pairs_of(graph)


def test_ids_in_a_frame_are_trimmed_as_in_a_file():
    assert links(nt.network(pd.read_csv(io.StringIO("source, target\na, b\nb, c\n")))) == "a-b b-c"
    with pytest.raises(nt.InputError, match="row 1: the target is missing"):
        nt.network(pd.DataFrame({"source": ["a", "b"], "target": ["b", " "]}))


@pytest.mark.parametrize(
    "layout",
    [
        lambda frame: frame.to_csv(sep="\t", index_label="#OTU ID"),
        lambda frame: frame.rename(columns=lambda name: str(name).upper()).to_csv(index_label="NAME"),
        lambda frame: frame.assign(group="x")[["group", *frame]].to_csv(),
        lambda frame: frame.set_axis(pd.MultiIndex.from_product([["x"], frame.index])).to_csv(),
        lambda frame: (
            ",,A"
            + ",B" * 33
            + "\n"
            + frame.set_axis(pd.MultiIndex.from_product([["x"], frame.index])).to_csv()
        ),
    ],
)
@pytest.mark.parametrize("graph", [NAMED, nx.relabel_nodes(NUMBERED, lambda node: 1013 * node + 7)])
def test_matrices_with_more_than_their_labels(load, layout, graph):
    network = load(layout(nx.to_pandas_adjacency(graph) / 2))
    assert (pairs(network), network.sides) == (pairs_of(graph), None)


def test_options_on_a_matrix_are_honoured_or_refused(write):
    frame = pd.DataFrame([[0, -0.9, 0.1], [-0.9, 0, 0.6], [0.1, 0.6, 0]], list("abc"), list("abc"))
    for matrix in (frame, write("m.csv", frame.to_csv()), frame.to_numpy()):
        assert nt.network(matrix, weight=abs, min_weight=0.5).weights.tolist() == [0.9, 0.6]
        with pytest.raises(nt.InputError, match="weight='typo'"):
            nt.network(matrix, weight="typo")


@pytest.mark.parametrize(
    ("header", "line", "directed"),
    [
        ("from,to", "{a},{b}", True),
        ("importer,exporter", "{b},{a}", True),
        ("pre,post", "{a},{b}", True),
        ("source,target,Type", "{a},{b},Directed", True),
        ("% asym unweighted", "{a} {b}", True),
        ("# Directed graph: x.txt", "{a} {b}", True),
        ("source,target", "{a},{b}", False),
        ("gene1,gene2", "{a},{b}", False),
        ("", "{a},{b}", False),
    ],
)
def test_direction_is_declared_and_rows_keep_their_order(load, header, line, directed):
    network = load(table(header, line))
    assert network.directed == directed
    arcs = {(network.node_ids[u], network.node_ids[v]) for u, v in network.arcs}
    assert arcs == {(NAMES[u], NAMES[v]) for u, v in NUMBERED.edges}


def test_spare_columns_are_attributes_and_possible_weights(load):
    text = "pre,post,type,synapses,year\nb,c,gap,4,2001\na,b,chemical,2,2002\n"
    for network in (load(text), nt.network(pd.read_csv(io.StringIO(text)))):
        assert network.edge_attributes[["type", "synapses"]].to_numpy().tolist() == [
            ["chemical", 2],
            ["gap", 4],
        ]
        assert list(network.weight_candidates).count("synapses") == 1
    with pytest.raises(nt.InputError, match="synapses"):
        load(text, min_weight=3)


LONG = "plot,from,to,weight\n10,a,b,1\n9,a,c,2\n10,b,c,3\n09,x,y,4\n1.10,a,b,5\n1.1,a,b,6\n"


def test_by_splits_a_long_table(write):
    expected = {
        "1.1": {"a-b": 6},
        "1.10": {"a-b": 5},
        "09": {"x-y": 4},
        "9": {"a-c": 2},
        "10": {"a-b": 1, "b-c": 3},
    }
    frame = pd.read_csv(io.StringIO(LONG), dtype={"plot": str})
    for given in (write("long.csv", LONG), frame, frame.set_index("plot")):
        networks = nt.read(given, by="plot")
        assert [(name, weighted(one)) for name, one in networks.items()] == list(expected.items())
        assert networks["9"].node_ids == ("a", "c") and networks["9"].directed
    with pytest.raises(nt.InputError, match="line 3: the column of by= is empty"):
        nt.read(write("gap.csv", "plot,from,to\nx,a,b\n,b,c\n"), by="plot")


def test_a_column_that_names_the_network_is_found_at_the_end_of_a_large_table(write):
    rows = "".join(f"{int(row > 49_000)},{row % 977},{row % 991}\n" for row in range(50_000))
    path = write("long.csv", "graph_id,source,target\n" + rows)
    with pytest.raises(nt.InputError, match="by='graph_id'"):
        nt.read(path)
    assert list(nt.read(path, by="graph_id")) == ["0", "1"]


def test_a_node_table_numbered_from_one_is_pointed_out():
    with pytest.warns(nt.NtangleWarning, match="numbered from 0"):
        nt.network(NUMBERED, node_table=pd.DataFrame({"id": range(1, 35), "name": NAMES[:34]}))


@pytest.mark.parametrize("blank", [None, np.nan, "", "NA"])
@pytest.mark.parametrize("ended", [1, 10])
def test_ties_that_have_not_ended_keep_the_column_of_ends(write, blank, ended):
    ends = ["2024-01-20"] * ended + [blank] * (20 - ended)
    starts = ["2024-01-10"] * 19 + ["2024-02-05"]
    ties = pd.DataFrame({"from": NAMES[:20], "to": NAMES[1:21], "start": starts, "end": ends})
    for log in (ties, write("ties.csv", ties.to_csv(index=False))):
        assert nt.snapshots(log, every="1M").metadata["events"].tolist() == [19, 20 - ended]


def test_tables_about_nodes_are_no_networks(write):
    write("edges.txt", table("fromNode\ttoNode\tweight", "{a}\t{b}\t{x}"))
    write("teal.txt", "nodeName\taltName\tmodule\n" + "".join(f"{name}\tNA\tteal\n" for name in NAMES))
    path = write(
        "mice.csv", "mouse_id,genotype,sex\n" + "".join(f"m{n},g{n % 4},{'MF'[n % 2]}\n" for n in range(32))
    )
    assert list(nt.read(path.parent)) == ["edges"]
