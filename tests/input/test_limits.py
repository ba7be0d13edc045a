import gzip
import io
import pickle
import zipfile

import numpy as np
import pytest
import scipy.sparse as sp

import ntangle as nt
from ntangle._input import collection


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("p.net", "*Vertices 4000000000\n*Edges\n1 2\n"),
        ("p.paj", "*Network a\n*Vertices 40000000\n" * 3),
        ("m.mtx", "%%MatrixMarket matrix coordinate pattern general\n4000000000 4000000000 1\n1 2\n"),
        ("m.mtx", "%%MatrixMarket matrix coordinate pattern general\n9 9 4000000000\n1 2\n"),
        ("m.mtx", "%%MatrixMarket matrix array real general\n1000000 1000000\n1\n"),
        ("g.s6", ":~~~~~~~~\n"),
        ("g.graphml", '<!DOCTYPE g [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><graphml><graph/></graphml>'),
        ("g.json", '{"links":' + "[" * 100_000),
    ],
    ids=lambda value: value[:30],
)
def test_claims_past_a_limit_are_refused(load, name, content):
    with pytest.raises(nt.LimitError):
        load(content, name)


def test_arrays_that_claim_more_than_they_hold(load):
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        file, {"descr": "<f8", "fortran_order": False, "shape": (10**6,) * 2}
    )
    with pytest.raises(nt.InputError, match="too short"):
        load(file.getvalue(), "m.npy")
    with pytest.raises(nt.LimitError):
        nt.network(sp.coo_array((4 * 10**9,) * 2))


def test_bombs_are_refused(load):
    with pytest.raises(nt.LimitError, match="expansion"):
        load(gzip.compress(b"1 2\n" * (1 << 20)) * 2000, "n.txt.gz")
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(17):
            archive.writestr(f"{number}.txt", bytes(4 << 20))
    with pytest.raises(nt.LimitError, match="expansion"):
        load(data.getvalue(), "n.zip")


def test_nesting(load):
    data = b"1 2\n"
    for _ in range(5):
        data = gzip.compress(data)
    with pytest.raises(nt.LimitError, match="nesting"):
        load(data)
    with nt.limits(nesting=5):
        assert load(data).num_edges == 1


def test_deep_markup_needs_no_stack(load):
    assert load("graph [ " + "a [ " * 100_000 + "] " * 100_001, "g.gml").num_nodes == 0
    assert load("<graphml><graph>" + "<a>" * 100_000 + "</a>" * 100_000 + "</graph></graphml>").num_nodes == 0


class Trap:
    def __reduce__(self):
        return pytest.fail, ("something was unpickled",)


def test_nothing_is_unpickled(load):
    for name, save in {
        "a.npy": np.save,
        "a.npz": np.savez,
        "a.pkl": lambda file, a: pickle.dump(a, file),
    }.items():
        file = io.BytesIO()
        save(file, np.array([[Trap(), 0], [0, 0]]))
        with pytest.raises(nt.InputError):
            load(file.getvalue(), name)


@pytest.mark.parametrize("limit", [{"nodes": 2}, {"edges": 1}, {"unpacked_bytes": 7}])
def test_limits_travel_with_the_sources(write, limit):
    path = write("n.txt.gz", gzip.compress(b"1 2\n2 3\n"))
    with nt.limits(**limit):
        [source] = collection(path).loader.sources
    assert nt.network(path).num_edges == 2
    with pytest.raises(nt.LimitError, match=f"limits\\({next(iter(limit))}="):
        pickle.loads(pickle.dumps(source)).load(None)


def test_bad_limits():
    for changes in ({"nodes": 2.5}, {"nodes": -1}):
        with pytest.raises(nt.InputError, match="node"):
            nt.limits(**changes)
