"""Batches are bounded by what the files hold, whatever their sizes suggest."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import ntangle as nt
from ntangle._formats import variables
from ntangle._input import collection, file_source
from ntangle._network import source

QUICK = {"sizes": [3], "samples": 50}


@pytest.fixture
def folder(write, monkeypatch):
    """Tiny files of many nodes, a stack and a file that is no network, under limits that divide them."""
    monkeypatch.setattr(file_source, "_LEAST_ROOM", 50_000)
    monkeypatch.setattr(variables, "BATCH_EDGES", 100)
    for number in range(12):
        path = write(
            f"data/{number}.net",
            f"*Vertices {20_000 + number}\n*Edges\n1 2\n2 3\n" + " " * 20_000 * (number % 2),
        )
    write("data/README", "words")
    np.save(path.with_name("5a.npy"), np.stack([np.eye(9, k=1) * (place + 1) for place in range(4)]))
    return path.parent


NAMES = [*"012345", *(f"5a/{place}" for place in range(4)), *map(str, range(6, 12))]


@pytest.mark.parametrize("threads", [1, 3])
def test_a_source_is_divided_in_order(folder, threads):
    networks = collection(folder)
    batches = [batch for batch, _ in networks.loader.batches(threads, lambda _: None)]
    assert max(sum(one.num_nodes for one in batch.networks.values()) for batch in batches) < 70_000
    assert [name for batch in batches for name in batch.networks] == list(networks) == NAMES
    assert sum(slot.share for slot in networks.loader.slots) == pytest.approx(1)
    again = pickle.loads(pickle.dumps(networks))
    assert (again["7"].num_nodes, again["5a/2"].weights[0]) == (20_007, 3)


def test_workers_and_the_cache_do_all_of_a_divided_source(folder, tmp_path):
    with ThreadPoolExecutor(1) as pool:
        for how in ({"executor": pool}, {"cache": tmp_path / "cache"}, {"cache": tmp_path / "cache"}):
            networks = collection(folder)
            assert list(nt.signatures(networks, **how, **QUICK)) == NAMES
            assert [networks[name].num_nodes for name in ("11", "5a/1")] == [20_011, 9]
            assert list(nt.signatures(networks, **how, **QUICK)) == list(networks) == NAMES
            assert len(networks.audit) == len(NAMES) + 1


def test_a_subset_keeps_its_order_labels_and_options(monkeypatch):
    monkeypatch.setattr(source, "BATCH_EDGES", 9000)
    families = nt.model_families(each=1)
    names = ["lattice-1", "random-1", "geometric-1"]
    subset = families.subset(names)
    assert list(subset) == list(subset.audit.index) == list(nt.signatures(subset, **QUICK)) == names
    assert subset.labels.tolist() == ["lattice", "random", "geometric"]
    assert (
        pickle.loads(pickle.dumps(subset))["random-1"].edges.tolist() == families["random-1"].edges.tolist()
    )
    assert nt.read([np.ones((5, 5))], min_weight=1).subset(["0"]).link_options == {"min_weight": 1}
    for wrong, message in ((["typo"], "'typo'"), (names * 2, "twice")):
        with pytest.raises(nt.InputError, match=message):
            families.subset(wrong)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on the address space")
def test_what_cannot_fit_is_refused(write):
    script = """
import re, resource, sys
import ntangle as nt
nt.network([(0, 1)], threads=1)
used = int(re.search(r"VmSize:\\s+(\\d+)", open("/proc/self/status").read())[1]) << 10
resource.setrlimit(resource.RLIMIT_AS, (used + (100 << 20),) * 2)
for path in sys.argv[1:]:
    try:
        nt.network(path, threads=1)
    except nt.LimitError as error:
        print(error)
"""
    texts = '*Vertices 45000000\n1 "a"\n*Edges\n1 2\n', "p edge 45000000 0\n", "p edge 45000000 0\nn 1 2\n"
    paths = [write(f"{place}.txt", text) for place, text in enumerate(texts)]
    done = subprocess.run([sys.executable, "-c", script, *paths], capture_output=True, text=True, check=True)
    assert done.stdout.count("fit in memory") == 3
