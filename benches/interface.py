"""Every public function and command, on generated inputs that nothing was tuned on.

python benches/interface.py DATA_FOLDER [--full] [PART...], where a PART is a key of ``parts`` below.

Each row is timed at one size and at ten times that, with its extra peak memory. A growth near 10 is linear.
``--full`` makes both sizes ten times as large.
"""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path
from typing import Any

import igraph as ig
import networkx as nx
import numpy as np
import pandas as pd
import rustworkx as rx
from numpy.typing import NDArray
from scipy import sparse

import ntangle as nt
from timing import best_of, extra_peak_bytes, in_turns, plain_sampler, ratio

Edges = NDArray[np.int64]
Work = Callable[[], object]
RANDOM = np.random.default_rng(2027)
PUBLISHED = ("portrait", "gcd", "netemd", "netsimile", "netlsd", "wl")
ON_SHARED_NODES = ("jaccard", "euclidean", "correlation", "deltacon")


def random_edges(edges: int) -> Edges:
    return RANDOM.integers(edges // 5, size=(edges, 2))


def copies(piece: Edges, edges: int) -> Edges:
    return (piece + (piece.max() + 1) * np.arange(edges // len(piece))[:, None, None]).reshape(-1, 2)


def grid(edges: int) -> Edges:
    return np.array(ig.Graph.Lattice([round((edges / 2) ** 0.5)] * 2, circular=False).get_edgelist())


def star(edges: int) -> Edges:
    return np.column_stack([np.zeros(edges, np.int64), np.arange(1, edges + 1)])


SHAPES: dict[str, Callable[[int], Edges]] = {
    "random": random_edges,
    "star": star,
    "clique": lambda edges: np.column_stack(np.triu_indices(round((2 * edges) ** 0.5), 1)),
    "grid": grid,
    "bipartite": lambda edges: RANDOM.integers([0, 100], [100, 100 + edges // 5], size=(edges, 2)),
    "many components": lambda edges: copies(random_edges(150), edges),
    "one giant hub": lambda edges: np.vstack([random_edges(edges), star(edges // 5)]),
}


def on_one_graph(edges: int) -> Iterator[tuple[str, Work]]:
    for shape, make in SHAPES.items():
        network = nt.network(make(edges))
        yield f"signature, {shape}", partial(nt.signature, network)
        yield (
            f"signature, uniform, {shape}",
            partial(nt.signature, network, ensemble="uniform", sizes=range(3, 9)),
        )
        yield f"signature with profile, {shape}", partial(nt.signature, network, profile=True)
        yield f"features, {shape}", partial(nt.features, [network])
    network = nt.network(random_edges(edges))
    yield "to_rustworkx", network.to_rustworkx
    yield "rewired", partial(nt.rewired, network)
    yield "beyond_degrees, 3 twins", partial(nt.beyond_degrees, network, twins=3)
    yield "damage and evolve", lambda: nt.evolve(nt.damage(network, [0, 0.1, 0.2, 0.3])).distances()
    log = pd.DataFrame(network.edges, columns=["source", "target"]).assign(time=np.arange(network.num_edges))
    yield "snapshots, 100 windows", lambda: nt.snapshots(log, every=f"{edges // 100}s").audit


def described(edges: int) -> Iterator[tuple[str, Work]]:
    """The published distances, and the uses of weights and direction, on each shape."""
    for shape, make in SHAPES.items():
        table = pd.DataFrame(make(edges), columns=["source", "target"])
        network = nt.network(table.assign(weight=RANDOM.lognormal(size=len(table))))
        for metric in PUBLISHED:
            yield f"{metric}, {shape}", partial(nt.signature, network, metric=metric, weighted=False)
        for form in ("weighted", "directed"):
            yield (
                f"signature, {form}, {shape}",
                partial(nt.signature, network, **{"weighted": False, form: True}),
            )
            yield f"features, {form}, {shape}", partial(nt.features, [network], include=form)


def on_a_collection(edges: int) -> Iterator[tuple[str, Work]]:
    """Graphs of 500 edges each."""
    graphs = nt.read([random_edges(500) % nodes for nodes in RANDOM.integers(60, 100, edges // 500)])
    labels = RANDOM.choice(["a", "b"], len(graphs))
    signatures = nt.signatures(graphs)
    yield "signatures", partial(nt.signatures, graphs)
    for metric in ("ks", "wasserstein", "jensenshannon"):
        yield f"distances, {metric} (quadratic)", nt.compare(signatures, metric=metric).distances
    for metric in ("profile", *PUBLISHED, *ON_SHARED_NODES):
        yield (
            f"compare, {metric} (quadratic)",
            lambda metric=metric: nt.compare(graphs, metric=metric).distances(),
        )
    square = nt.compare(signatures).distances()
    for method in ("outliers", "coordinates", "kernel"):
        yield (
            f"precomputed, {method} (quadratic)",
            lambda method=method: getattr(nt.compare(square, metric="precomputed"), method)(),
        )
    for table in ("pvalue", "features", "edges"):
        yield (
            f"contrast, {table}",
            lambda table=table: getattr(nt.contrast(graphs, labels, shared_nodes=True), table),
        )
    yield "upgma and newick (quadratic)", lambda: nt.compare(signatures).upgma().newick()
    yield "mst (quadratic)", lambda: nt.compare(signatures).mst()
    yield "threshold (quadratic)", lambda: nt.compare(signatures).threshold(0.02)
    yield "explain (quadratic)", lambda: nt.explain(nt.compare(signatures))
    yield "save and load", lambda: (signatures.save("kept.ntangle"), nt.load("kept.ntangle"))
    yield "nearest", partial(signatures.nearest, signatures["0"])
    for finding in ("changes", "anomalies", "states"):
        yield f"evolve, {finding}", lambda finding=finding: getattr(nt.evolve(signatures), finding)
    yield "features", partial(nt.features, graphs)
    yield "classifier, fit and predict", lambda: nt.NetworkClassifier().fit(graphs, labels).predict(graphs)
    yield "evaluate, 3 folds", partial(nt.evaluate, graphs, labels, cv=3)
    yield "evaluate numbers, 3 folds", partial(nt.evaluate, graphs, RANDOM.normal(size=len(graphs)), cv=3)
    yield "report", partial(nt.report, nt.compare(signatures), "report.html")


def growth_table(rows: Callable[[int], Iterator[tuple[str, Work]]], edges: int) -> None:
    print(f"{'':44}{edges:>10,} edges {10 * edges:>10,} edges   growth   peak memory")
    for (name, small), (_, large) in zip(rows(edges), rows(10 * edges), strict=True):
        try:
            before, times = best_of(small, enough=0.5), []
            peak = extra_peak_bytes(lambda: times.append(best_of(large, enough=1)))  # noqa: B023
        except nt.LimitError as error:
            print(f"{name:44}refused: {error}")
            continue
        (after,) = times
        print(
            f"{name:44}{before:14.4f} s {after:14.4f} s {after / before:8.1f} {peak / 1e6:10.0f} MB",
            flush=True,
        )


def input_types(edges: int) -> None:
    """The baseline is the graph's own export of its edges, then SciPy to a symmetric CSR matrix."""
    links = nt.network(random_edges(edges)).edges.astype(np.int64)
    nodes = int(links.max()) + 1

    def by_scipy(export: Callable[[Any], Any], graph: Any) -> object:
        upper = sparse.coo_array(
            (np.ones(len(links), bool), np.asarray(export(graph)).T), shape=(nodes, nodes)
        )
        return (upper + upper.T).tocsr()

    kinds: dict[str, tuple[Any, Callable[[Any], Any]]] = {
        "edge array": (links, np.asarray),
        "DataFrame": (pd.DataFrame(links, columns=["source", "target"]), pd.DataFrame.to_numpy),
        "sparse matrix": (
            by_scipy(np.asarray, links),
            lambda matrix: np.transpose(sparse.triu(matrix).coords),
        ),
        "rustworkx": (nt.network(links).to_rustworkx(), rx.PyGraph.edge_list),
        "igraph": (ig.Graph(links.tolist()), ig.Graph.get_edgelist),
        "NetworkX": (nx.Graph(links.tolist()), lambda graph: list(graph.edges)),
    }
    for name, (graph, export) in kinds.items():
        ours, theirs = in_turns(partial(nt.network, graph), partial(by_scipy, export, graph), 5)
        ratio(f"network from {name}, {edges:,} edges", ours, "export and SciPy", theirs)


def large_sizes(data: Path) -> None:
    yardstick = plain_sampler(data)
    for shape in ("random", "grid", "one giant hub", "clique") if yardstick else ():
        network = nt.network(SHAPES[shape](600_000 if shape == "clique" else 100_000))
        matrix = yardstick.adjacency(network.edges, network.num_nodes)
        for n, walks in [(100, 5000), (300, 1000), (1000, 256)]:
            ours = best_of(partial(nt.signature, network, sizes=[n], samples=walks, threads=1))
            plain = best_of(partial(yardstick.grow, matrix, n, walks), enough=1)
            ratio(f"growth to n = {n}, {shape}", ours, "plain sampler", plain)


def small_calls() -> None:
    graph, other = rx.undirected_gnm_random_graph(30, 70, seed=1), rx.barabasi_albert_graph(30, 2, seed=1)
    calls = {
        "network": partial(nt.network, graph),
        "signature": partial(nt.signature, graph),
        "signature, uniform": partial(nt.signature, graph, ensemble="uniform"),
        "distance": partial(nt.distance, graph, other),
        "distance, profile": partial(nt.distance, graph, other, metric="profile"),
        "features": partial(nt.features, [graph]),
    }
    for name, call in calls.items():
        print(f"one call on 30 nodes, {name:22}{best_of(call, runs=50, enough=1) * 1e3:14.3f} ms")


def commands() -> None:
    def timed(*arguments: str, width: str = "widest") -> float:
        environment = {**os.environ, "NTANGLE_SIMD": width}
        run = partial(
            subprocess.run, [sys.executable, *arguments], check=True, capture_output=True, env=environment
        )
        return best_of(run, enough=2)

    for name, network in nt.model_families(each=10).items():
        Path("in", name.rpartition("-")[0]).mkdir(parents=True, exist_ok=True)
        np.savetxt(Path("in", name.rpartition("-")[0], f"{name}.txt"), network.edges, "%d")
    ratio(
        "import ntangle",
        timed("-c", "import ntangle; ntangle.signature"),
        "import numpy",
        timed("-c", "import numpy"),
    )
    for command in [
        "--help",
        "demo",
        "compare in",
        "compare in --no-report",
        "compare in --metric ks,portrait,netlsd --out several",
        "inspect in/random/random-1.txt",
        "contrast in --out contrasted",
        "signature in --out known.ntangle",
        "nearest known.ntangle in/random/random-1.txt",
        "evolve in/random --out drift",
        "features in --out described",
        "classify in --out learnt",
        "predict learnt/model.ntmodel in --out predicted",
    ]:
        print(f"ntangle {command:50}{timed('-m', 'ntangle', *command.split()):8.2f} s", flush=True)
    for width in ("widest", "avx2", "baseline"):
        walk = "import ntangle as nt; nt.signatures('in', samples=200_000, threads=1)"
        print(
            f"10 million walks from start-up, NTANGLE_SIMD={width:13}{timed('-c', walk, width=width):8.2f} s"
        )


if __name__ == "__main__":
    folder, scale = Path(sys.argv[1]).resolve(), 10 if "--full" in sys.argv else 1
    parts: dict[str, Work] = {
        "calls": small_calls,
        "inputs": partial(input_types, 500_000 * scale),
        "sizes": partial(large_sizes, folder),
        "graph": partial(growth_table, on_one_graph, 30_000 * scale),
        "described": partial(growth_table, described, 10_000 * scale),
        "collection": partial(growth_table, on_a_collection, 50_000 * scale),
        "commands": commands,
    }
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for part in [name for name in sys.argv[2:] if name in parts] or parts:
            parts[part]()
