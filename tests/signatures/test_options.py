"""Options, and what a signature may depend on."""

import os
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest

import ntangle as nt
from oracles import STATISTICS, ks

GRAPHS = {
    "small": nx.karate_club_graph(),
    "medium": nx.gnm_random_graph(200, 900, seed=1),
    "hubs": nx.powerlaw_cluster_graph(3000, 5, 0.6, seed=1),
    "cliques": nx.connected_caveman_graph(20, 25),
    "pieces": nx.gnm_random_graph(3000, 1700, seed=1),
}


@pytest.mark.parametrize("name", GRAPHS)
def test_threads_and_company_change_nothing(name):
    options = {"sizes": [3, 9, 40], "statistics": STATISTICS, "samples": 3000}
    alone = nt.signature(GRAPHS[name], threads=1, **options)
    assert nt.signature(GRAPHS[name], threads=3, **options) == alone
    assert nt.signatures(GRAPHS, threads=2, **options)[name] == alone
    other_seed = nt.signature(GRAPHS[name], seed=1, **options)
    assert not other_seed.histogram(9, "leaves").equals(alone.histogram(9, "leaves"))


DIGEST = """
import hashlib, networkx as nx, ntangle as nt, numpy as np
from ntangle import _core
graphs = [nx.gnm_random_graph(n, 4 * n, seed=1) for n in (20, 60, 120, 250, 2000)]
graphs += [nx.powerlaw_cluster_graph(6000, 12, 0.6, seed=1), nx.connected_caveman_graph(20, 25)]
graphs += [nx.lollipop_graph(6, 3)]
every = ["edges", "max_degree", "triangles", "leaves"]
found = [nt.signatures(graphs, sizes=[3, 8, 64], statistics=every, tolerance=0.03, profile=True)]
found += [nt.signatures(graphs, sizes=[9, 150], samples=500)]
numbers = [s.table.distributions.probabilities for s in found]
for metric in ("ks", "wasserstein", "jensenshannon", "profile"):
    numbers += [nt.compare(found[0], metric=metric).distances().values]
values = np.random.default_rng(0).random((3, 40, 40), np.float32) / 7
orders = _core.explain.orders(np.zeros(40, np.uint32), 0, 64, 0, None)
numbers += [_core.explain.permuted_forms(values[0], values[1, 0], orders, None)]
numbers += _core.contrast.null_shares(values[0], values[1, 0], values[2].reshape(40, 1, 40), 0.05, None)
print(hashlib.sha256(b"".join(array.tobytes() for array in numbers)).hexdigest())
"""


def test_vector_width_changes_nothing():
    def digest(width):
        environment = {**os.environ, "NTANGLE_SIMD": width}
        return subprocess.run(
            [sys.executable, "-c", DIGEST], env=environment, check=True, capture_output=True
        ).stdout

    assert digest("widest") == digest("avx2") == digest("baseline") != b""


def test_renamed_nodes_agree_within_the_bounds():
    graph = GRAPHS["hubs"]
    renamed = nx.relabel_nodes(
        graph, dict(enumerate(np.random.default_rng(0).permutation(len(graph)).tolist()))
    )
    a, b = nt.signature(graph), nt.signature(renamed)
    assert all(0 < ks(a.histogram(n), b.histogram(n)) <= a.error(n) + b.error(n) for n in a.sizes)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"sizes": [2]}, "sizes.* not 2"),
        ({"sizes": range(3, 10**12)}, "not 1001"),
        ({"sizes": [4.5]}, "not 4.5"),
        ({"sizes": "3-20"}, "'3-20'"),
        ({"sizes": []}, "sizes"),
        ({"sizes": [65], "ensemble": "uniform"}, "64 in the uniform ensemble, not 65"),
        ({"sizes": [65], "statistics": ["leaves"]}, "other than edges, not 65"),
        ({"ensemble": "grow"}, "'growth', 'uniform', not 'grow'"),
        ({"statistics": ["edge"]}, "not 'edge'"),
        ({"statistics": []}, "at least one"),
        ({"tolerance": 0}, "uniform"),
        ({"tolerance": -0.1}, "not -0.1"),
        ({"tolerance": 1}, "not 1"),
        ({"tolerance": 1e-9}, "at least 0.0001"),
        ({"tolerance": float("nan")}, "not nan"),
        ({"tolerance": 0, "samples": 5, "ensemble": "uniform"}, "samples=5"),
        ({"samples": 0}, "samples.* not 0"),
        ({"samples": True}, "not True"),
        ({"seed": -1}, "seed.* not -1"),
        ({"seed": 2**64}, "seed"),
        ({"threads": 0}, "threads.* not 0"),
        ({"profile": "yes"}, "not 'yes'"),
    ],
)
def test_a_bad_option_is_named(options, words):
    with pytest.raises(nt.InputError, match=words):
        nt.signature(GRAPHS["small"], **options)
    with pytest.raises(nt.InputError, match=words):
        nt.compare(GRAPHS, **options)


def test_options_take_the_forms_that_people_write():
    signature = nt.signature(GRAPHS["small"], sizes=np.array([9, 4, 9]), statistics="leaves", samples=1e3)
    assert (signature.sizes, signature.options.statistics, signature.options.samples) == (
        (4, 9),
        ("leaves",),
        1000,
    )
    assert nt.signature(GRAPHS["small"], sizes=7).sizes == (7,)


def test_asking_for_what_a_signature_lacks_says_how_to_get_it():
    signature = nt.signature(GRAPHS["small"])
    with pytest.raises(nt.InputError, match=r"no size 21 among the sizes 3\.\.20"):
        signature.density(21)
    with pytest.raises(nt.InputError, match="statistics="):
        signature.histogram(5, "leaves")
    with pytest.raises(nt.InputError, match="uniform"):
        signature.count(5)


def test_a_histogram_is_a_copy():
    signature = nt.signature(GRAPHS["small"])
    histogram = signature.histogram(5)
    histogram[:] = 0
    assert signature.histogram(5).sum() == pytest.approx(1)
