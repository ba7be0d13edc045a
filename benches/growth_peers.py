"""Growth signatures on large graphs and on two threads, and whole comparisons beside their peers.

python benches/growth_peers.py DATA_FOLDER [PART...], where a PART is the name of a function below.
"""

from __future__ import annotations

import sys
from functools import partial
from pathlib import Path

import numpy as np
import rustworkx as rx
from scipy.spatial.distance import pdist

import ntangle as nt
from timing import best_of, extra_peak_bytes, in_turns, ratio


def threads(data: Path) -> None:
    large, many = nt.network(data / "facebook/MIT8.mat"), nt.read(data / "tu/REDDIT-BINARY.zip")
    for work, run in [
        ("one large graph, a million walks", partial(nt.signature, large, samples=1_000_000)),
        ("one large graph, default tolerance", partial(nt.signature, large)),
        ("2,000 small graphs", partial(nt.signatures, many)),
    ]:
        two, one = in_turns(partial(run, threads=2), partial(run, threads=1), runs=5)
        ratio(f"two threads, {work}", two, "one thread", one, 1.8)


def against_grakel(data: Path) -> None:
    from grakel import Graph, WeisfeilerLehman

    for name in ("IMDB-BINARY", "REDDIT-BINARY"):
        graphs = [network.to_rustworkx() for network in nt.read(data / f"tu/{name}.zip").values()]
        theirs = [
            Graph(
                {node: list(graph.neighbors(node)) for node in graph.node_indices()},
                dict.fromkeys(graph.node_indices(), 0),
            )
            for graph in graphs
        ]
        ours = best_of(partial(lambda graphs: nt.compare(graphs).distances(), graphs))
        kernel = best_of(partial(WeisfeilerLehman(n_iter=5, normalize=True).fit_transform, theirs))
        ratio(f"compare and distances, {name}", ours, "GraKeL Weisfeiler-Lehman", kernel, 2)


def against_pdist(data: Path) -> None:
    signatures = nt.signatures(data / "tu/COLLAB.s6.gz", samples=2000)
    comparison = nt.compare(signatures, threads=1)
    for n, target in ((8, 3), (20, 4)):
        cdfs = np.zeros((len(signatures), (n - 1) * (n - 2) // 2 + 1))
        for row, signature in zip(cdfs, signatures.values(), strict=True):
            histogram = signature.histogram(n)
            row[histogram.index - n + 1] = histogram
        scipy = partial(pdist, cdfs.cumsum(1), "chebyshev")
        # pdist gives each pair once, so the square matrix has twice as much to write.
        forms = {
            "square": partial(comparison.distances, n),
            "condensed": partial(comparison.pairs(n).condensed, np.arange(len(signatures))),
        }
        for form, work in forms.items():
            ours, theirs = in_turns(work, scipy, runs=5)
            ratio(f"all-pairs KS, 5,000 signatures, n = {n}, {form}", ours, "SciPy pdist", theirs, target)


def large_graphs(_: Path) -> None:
    for edges in (1_000_000, 10_000_000):
        graph = rx.undirected_gnm_random_graph(edges // 10, edges, seed=1)
        extra = extra_peak_bytes(partial(nt.signature, graph)) / edges
        seconds = best_of(partial(nt.signature, graph))
        print(
            f"rustworkx to signature, {edges:,} edges: {seconds / edges * 1e9:.0f} ns, {extra:.0f} bytes each"
        )


if __name__ == "__main__":
    parts = (large_graphs, threads, against_grakel, against_pdist)
    for bench in [part for part in parts if part.__name__ in sys.argv[2:]] or parts:
        bench(Path(sys.argv[1]))
