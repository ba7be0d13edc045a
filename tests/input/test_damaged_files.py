"""Damaged files that once gave a raw Python error, a library's warning, a wrong graph or a crash."""

import io
import json
import zipfile

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from openpyxl import Workbook

import ntangle as nt
from input.links import weighted

pytestmark = pytest.mark.filterwarnings("error")


def saved(save, *arguments, **options):
    file = io.BytesIO()
    save(file, *arguments, **options)
    return file.getvalue()


def workbook_with_row(number):
    book, damaged = Workbook(), io.BytesIO()
    book.active.append(["a", "b"])
    with zipfile.ZipFile(io.BytesIO(saved(book.save))) as old, zipfile.ZipFile(damaged, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'<row r="1"', b'<row r="%d"' % number))
    return damaged.getvalue()


MARKET = b"%%MatrixMarket matrix "
MANY = b"1 2 0.55\n" * 8000
NAMES = saved(np.save, np.array([["a", "b"], ["b", "c"]]))
RECORDS = saved(np.save, np.array([("a", "b"), ("b", "c")], "U1,U1"))
VERSION_4 = saved(scipy.io.savemat, {"A": np.eye(3)}, format="4")
SIDES = {"nodes": [{"id": 0, "side": [1, 2]}, {"id": 1, "side": [1, 2]}], "links": [[0, 1]]}

DAMAGED = [
    ("m.mtx", MARKET + b"array real general\n0 5\n1\n", "damaged"),
    ("m.mtx", MARKET + b"array real skew-symmetric\n1 1\n" + b"1\n" * 9999, "damaged"),
    ("m.mtx", MARKET + b"array real symmetric\n400 2\n" + b"1\n" * 797, "symmetric, but .* 400 by 2"),
    ("m.mtx", MARKET + b"coordinate real general\n3 3 16001\n" + MANY + b"1 3 1\0\n" + MANY, "plain numbers"),
    ("m.mtx", MARKET + b"coordinate real general\n3 3 1\n1 2 0,5\n", "'1 2 0,5' is not a line"),
    ("a.npy", NAMES[:-1] + b"\xff", "not Unicode"),
    ("a.npy", RECORDS[:-1] + b"\xff", "not Unicode"),
    ("a.npz", saved(np.savez, edge_index=[[0.5], [1]], num_nodes=2), "ends of the links"),
    ("a.npz", saved(np.savez, edge_index=[[0], [1]], num_nodes_list=[np.nan], num_edges_list=[1]), "whole"),
    ("v.mat", (2000).to_bytes(4, "little") + VERSION_4[4:], "byte ordering"),
    ("n.cx", '[{"nodes": {"a": 1}}, {"edges": 3}]', "JSON"),
    ("t.csv", ",name\n0,1,2\nx", "field"),
    ("w.xlsx", workbook_with_row(2**32), "a row is past"),
]


@pytest.mark.parametrize(("name", "content", "message"), DAMAGED, ids=range(len(DAMAGED)))
def test_damage_gets_a_clear_error(load, name, content, message):
    with pytest.raises(nt.InputError, match=message):
        load(content, name)


def test_lists_as_attributes_are_no_sides(load):
    with pytest.raises(nt.InputError, match="declares no sides"):
        load(json.dumps(SIDES), "n.json", bipartite=True)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_the_matrices_of_a_dl_file_are_parted_under_any_line_end(write, end):
    text = end.join(["dl n=3 nm=2 format=el1", "data:", "1 2", "1 3", "!", "2 3", ""])
    assert nt.read(write("two.dl", text)).audit["edges"].tolist() == [2, 1]


def test_a_log_with_one_filled_column(write):
    with pytest.raises(nt.InputError, match="no column holds times"):
        nt.snapshots(write("log.csv", "1,NA,NA\n2,NA,NA\n3,NA,NA\n"))


def test_infinite_and_half_precision_numbers_draw_no_warning(load):
    assert load("a b inf\nb c inf\nc d inf\nd a inf\nb d inf\n").num_edges == 5
    assert nt.network(np.array([[0, 1], [1, 2], [2, 3]], np.float16)).node_ids == ("0", "1", "2", "3")


@pytest.mark.parametrize("symmetry", ["general", "symmetric", "skew-symmetric", "hermitian"])
def test_dense_matrix_market_gives_what_scipy_reads(load, symmetry):
    lower = np.tril(np.arange(25.0).reshape(5, 5) % 4, -1)
    matrix = {
        "general": lower[:, :3],
        "symmetric": lower + lower.T,
        "skew-symmetric": lower - lower.T,
        "hermitian": (3 + 4j) * lower + (3 - 4j) * lower.T,
    }[symmetry]
    text = saved(scipy.io.mmwrite, matrix, symmetry=symmetry)
    sparse = saved(scipy.io.mmwrite, scipy.sparse.coo_array(scipy.io.mmread(io.BytesIO(text))))
    assert weighted(load(text, "m.mtx")) == weighted(load(sparse, "m.mtx")) != {}
