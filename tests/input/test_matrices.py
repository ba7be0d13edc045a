import io

import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse as sp
from openpyxl import Workbook

import ntangle as nt
from input.links import links, weighted

PATH = np.array([[0, 2, 0], [2, 0, 3], [0, 3, 0]])


def saved(save, *arguments, **options):
    file = io.BytesIO()
    save(file, *arguments, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        ",a,b,c\na,0,2,0\nb,2,0,3\nc,0,3,0\n",
        ",a,b,c\na,,2,\nb,2,,3\nc,,3,\n",
        ",a,b,c\na,NA,2,-\nb,2,NA,3\nc,0,3,NA\n",
        ",a,b,c\na,,,\nb,2,,\nc,0,3,\n",
        ",c,a,b\na,0,0,2\nb,3,2,0\nc,0,0,3\n",
        "id;a;b;c\na;0;2,0;0\nb;2;0;3\nc;0;3;0\n",
        "\ta\tb\tc\na\t0\t2\t0\nb\t2\t0\t3\nc\t0\t3\t0\n",
        "  a b c\na 0 2 0\nb 2 0 3\nc 0 3 0\n",
        '"a" "b" "c"\n"a" 0 2 0\n"b" 2 0 3\n"c" 0 3 0\n',
        "a,b,c\n0,2,0\n2,0,3\n0,3,0\n",
        "a,0,2,0\nb,2,0,3\nc,0,3,0\n",
        ",a,b,c\n0,0,2,0\n1,2,0,3\n2,0,3,0\n",
        ",A,B,C\na,0,2,0\nb,2,0,3\nc,0,3,0\n",
        "Grooming,,,\n,a,b,c\na,0,2,0\nb,2,0,3\nc,0,3,0\n",
        ",,a,b,c,\n,a,0,2,0,\n,b,2,0,3,\n,c,0,3,0,\n",
        ",a,b,c,Total\na,0,2,0,2\nb,2,0,3,5\nc,0,3,0,3\nTotal,2,5,3,10\n",
        ",a,b,c,Sum\na,0,2,0,2\nb,2,0,3,5\nc,0,3,0,3\nSum,2,5,3,\n",
        ",a,b,c\na,0,2,0\nb,2,0,3\nc,0,3,0\nTOTAL,2,5,3\n",
        ",a,b,c\na,0,2,0\nb,2,0,3\nc,0,3,0\n,2,5,3\n",
        ",a,b,c,All\na,0,2,0,2\nb,2,0,3,5\nc,0,3,0,3\nAll,2,5,3,10\n",
    ],
)
def test_labelled_adjacency(load, text):
    network = load(text)
    assert (weighted(network), network.num_nodes, network.sides) == ({"a-b": 2, "b-c": 3}, 3, None)
    assert network.audit["repeats"] == network.audit["reciprocal"] == 0


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0 1 0\n1 0 1\n0 1 0\n", "0-1 1-2"),
        ("0,2,0\n0,0,3\n0,0,0\n", "0-1 1-2"),
        (",1,\n1,,1\n,1,\n", "0-1 1-2"),
        ("1 0.5 0\n0.5 1 0.2\n0 0.2 1\n", "0-1 1-2"),
        ("FALSE TRUE FALSE\nTRUE FALSE TRUE\nFALSE TRUE FALSE\n", "0-1 1-2"),
        ("0,1,2\n0,1,0\n1,0,1\n0,1,0\n", "0-1 1-2"),
        (",0,1,2\n0,0,1,0\n1,1,0,1\n2,0,1,0\n", "0-1 1-2"),
        ('"","V1","V2","V3"\n"1",0,1,0\n"2",1,0,1\n"3",0,1,0\n', "1-2 2-3"),
        (",X7,X8,X9\n7,0,1,0\n8,1,0,1\n9,0,1,0\n", "7-8 8-9"),
        ("id,7,8,9\n7,0,1,0\n8,1,0,1\n9,0,1,0\n", "7-8 8-9"),
        ("7,9,8\n0,1,0\n1,0,1\n0,1,0\n", "7-9 8-9"),
        ("site,x,y,z\n1,4,0,0\n2,0,2,0\n3,0,0,1\n5,0,1,0\n6,1,0,0\n", "1-x 2-y 3-z 5-y 6-x"),
        (",node1,node2\nnode1,0,1\nnode2,1,0\n", "node1-node2"),
        (",a,a,b\na,0,0,1\na,0,0,1\nb,1,1,0\n", "a-b a (2)-b"),
        ("1 0 1\n0 1 0\n1 1 0\n0 0 1\n", "0-4 0-6 1-5 2-4 2-5 3-6"),
        (",x,y\na,1,0\nb,4,2\n", "a-x b-x b-y"),
        (",p1,p2\na,1,0\nb,4,2\n", "a-p1 b-p1 b-p2"),
        ("bee,x,y,z\na,1,0,0\nb,4,2,0\n", "a-x b-x b-y"),
        ("a,1,0,0\nb,4,2,0\n", "0-a 0-b 1-b"),
        (",x,y\na,1,0\na,0,2\n", "a-x a (2)-y"),
        (",x,a\na,0,1\nb,1,0\n", "left:a-right:a left:b-right:x"),
        (",0,1,2\n0,1,0,0\n1,0,0,1\n", "left:0-right:0 left:1-right:2"),
        (",x,y,Total\na,1,0,1\nb,4,2,6\nTotal,5,2,7\n", "a-x b-x b-y"),
        (",x,y,z\na,1,0,1\nb,4,2,0\nc,0,1,1\nGesamt,5,3,2\n", "a-x a-z b-x b-y c-y c-z"),
        (",x,y,z\na,1,0,0\nb,0,1,0\nc,1,1,0\n", "a-x b-y c-x c-y"),
    ],
)
def test_other_matrices(load, text, expected):
    assert links(load(text)) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",a,b,c,d\na,0,1,0,0\nb,1,0,1,0\n", "cut short"),
        ("0 1 0 0 1\n1 0 1 0 0\n0 1 0 1 0\n", "cut short"),
        (",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1", "line 4"),
        (",a,b,c\na,0,1,0\nb,1,0,yes\nc,0,1,0\n", "line 3: the matrix cell 'yes'"),
        (",a,b,c\na,0,1,0\nb,1,0,1\nsee,0,1,0\n", "mistyped"),
        (",who,whom\n0,1,2\n1,2,3\n2,3,1\n", "source= and target="),
        (",w,x,y,z\na,#DIV/0!,1,0,0\nb,0,2,0,1\nc,1,0,0,1\n", "line 2: the matrix cell '#DIV/0!'"),
        (",x,y,note\na,1,0,seen\nb,0,2,seen\n", "the matrix cell 'seen'"),
        ("family,species,w,x,y,z\nf,a,1,0,0,0\nf,b,0,2,0,1\n", "looks like a matrix"),
        ("w,x,y,z,\n1,0,0,0,a\n0,2,0,1,b\n", "looks like a matrix"),
        ("0 1 2\n1 2 3\n2 3 1\n", "a matrix or a list of links"),
        ("0 9 0 5 2\n3 0 0 4 5\n1 7 9 5 0\n3 6 5 8 7\n5 6 2 0 8\n", "a matrix or a list of links"),
        ("2 2 3 1 4\n1 3 2 2 2\n3 3 1 5 2\n4 1 2 2 3\n", "a matrix or a list of links"),
        (",a,b,c\n", "only one row"),
        ("bee,x,y,z\na,1,5,3\nb,4,2,9\n", "bipartite=True"),
    ],
)
def test_doubtful_matrices_are_refused(load, text, message):
    with pytest.raises(nt.InputError, match=message):
        load(text)


def test_bipartite_settles_a_matrix(load):
    partly_shared = ",a,b,c\na,0,1,0\nb,0,0,1\nd,1,0,0\n"
    assert links(load(partly_shared, bipartite=False)) == "a-b a-d b-c"
    assert load(partly_shared, bipartite=True).num_nodes == 6
    assert load("0 1 0\n1 0 1\n0 1 0\n", bipartite=True).sides.tolist() == [False] * 3 + [True] * 3


def test_a_complete_weighted_matrix_is_pointed_out(load):
    text = saved(np.savetxt, np.corrcoef(np.random.default_rng(0).random((6, 9))))
    assert load(text).num_edges == 15
    assert "min_weight" in load(text).audit["note"]
    assert load(text, min_weight=0.3).num_edges == (np.triu(np.loadtxt(io.BytesIO(text)), 1) >= 0.3).sum()


@pytest.mark.parametrize("seed", range(30))
def test_random_matrices_as_pandas_and_numpy_save_them(load, seed):
    random = np.random.default_rng(seed)
    size = random.integers(5, 30)
    array = (random.random((size, size)) < 0.3) * (random.integers(1, 9, (size, size)) if seed % 2 else 1)
    np.fill_diagonal(array, 0)
    array = np.maximum(array, array.T) if seed % 3 else array
    expected = np.argwhere(np.triu(array + array.T, 1))
    frame = pd.DataFrame(array)
    texts = [
        saved(np.savetxt, array),
        *(frame.to_csv(index=i, header=h) for i, h in ((1, 1), (0, 1), (0, 0))),
    ]
    for text in texts:
        network = load(text)
        assert network.num_nodes == size
        assert np.array_equal(network.edges, expected)


MARKET = "%%MatrixMarket matrix coordinate real {}\n% remark\n{}\n"


def test_matrix_market(load):
    network = load(MARKET.format("symmetric", "4 4 4\n2 1 2\n3 2 3\n3 1 0\n4 4 1"), "m.mtx")
    assert (weighted(network), network.num_nodes, network.audit["loops"]) == ({"1-2": 2, "2-3": 3}, 4, 1)
    assert links(load(MARKET.format("general", "2 3 2\n1 1 1\n2 3 1"), "m.mtx")) == "1-3 2-5"
    assert (
        links(load("%MatrixMarket matrix coordinate pattern symmetric \r\n3 3 1\r\n2 1 ", "m.mtx")) == "1-2"
    )
    assert weighted(load(saved(scipy.io.mmwrite, PATH), "m.mtx")) == {"1-2": 2, "2-3": 3}
    for body in ("3 3 3\n2 1 2\n3 2 3", "3 3 1\n4 1 2", "3 3 1\n2 1 2\n3 1 2", "3 3 2\n2 1 2\n3 2"):
        with pytest.raises(nt.InputError):
            load(MARKET.format("general", body), "m.mtx")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("m.npy", saved(np.save, PATH)),
        ("m.npz", saved(np.savez_compressed, adjacency=PATH, features=np.eye(3), notes=np.array([{}]))),
        ("m.npz", saved(sp.save_npz, sp.csr_array(PATH))),
        ("m.npz", saved(sp.save_npz, sp.coo_matrix(PATH))),
        ("m.mat", saved(scipy.io.savemat, {"anything": PATH, "n": 3, "title": "path"})),
        (
            "m.mat",
            saved(scipy.io.savemat, {"A": sp.csc_array(PATH), "xy": np.ones((3, 2))}, do_compression=True),
        ),
        ("m.mat", saved(scipy.io.savemat, {"Problem": {"name": "path", "A": sp.csc_array(PATH)}})),
        ("m.mat", saved(scipy.io.savemat, {"A": PATH.astype(float)}, format="4")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_binary_arrays_whole_and_cut(load, name, content):
    assert weighted(load(content, name)) == {"0-1": 2, "1-2": 3}
    with pytest.raises(nt.InputError):
        load(content[:-9], name)


def test_stacks_and_several_matrices_are_collections(write):
    stack = np.stack([PATH, np.zeros((3, 3))])
    for name, content in {
        "s.npy": saved(np.save, stack),
        "s.npz": saved(np.savez, before=stack[0], after=stack[1]),
        "s.mat": saved(scipy.io.savemat, {"subjects": stack.transpose(1, 2, 0)}),
    }.items():
        assert nt.read(write(name, content)).audit["edges"].to_dict() == {"s/0": 2, "s/1": 0}


def test_facebook_attributes(load):
    info = np.array([[1, 2, 200, 0, 70, 2008, 9], [1, 0, 201, 0, 70, 0, 9], [2, 1, 200, 0, 0, 2006, 8]])
    table = load(
        saved(scipy.io.savemat, {"A": sp.csc_array(PATH), "local_info": info}), "u.mat"
    ).node_attributes
    assert table["gender"].tolist() == [2, None, 1]
    assert table["year"].mean() == 2007


def workbook(**sheets):
    book = Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return saved(book.save)


def test_workbooks(load, write):
    edges = [
        ["Survey"],
        [],
        [None, "Source", "Target", "Weight"],
        [None, 1.0, "007", 0.5],
        [None, 1, "a,b", 2],
    ]
    content = workbook(
        Notes=[["Collected in May"], ["by", "Ann"]], Sheet2=[["Id", "Label"], [1, "x"]], links=edges
    )
    assert weighted(load(content, "w.xlsx")) == {"1-007": 0.5, "1-a,b": 2}
    matrix = [[None, "a", "b"], ["a", None, 1], ["b", 1, None]]
    both = nt.read(write("w.xlsx", workbook(May=edges, June=matrix)))
    assert both.audit["edges"].to_dict() == {"w/0": 2, "w/1": 1}
    with pytest.raises(nt.InputError, match="damaged or cut short"):
        load(content[:-40], "w.xlsx")
