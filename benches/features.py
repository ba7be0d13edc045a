"""The speed of features, beside igraph, NetworKit and NumPy. Graphs are in memory unless a row says not.

Usage: python benches/features.py DATA_FOLDER [--full]
"""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import igraph as ig
import networkit as nk
import numpy as np

import ntangle as nt
from timing import best_of, extra_peak_bytes, ratio

SMALL_SETS = ("IMDB-BINARY.zip", "IMDB-MULTI.zip", "REDDIT-BINARY.zip")
LARGE_SETS = ("COLLAB.s6.gz", "REDDIT-MULTI-5K.s6.gz", "REDDIT-MULTI-12K.s6.gz")


def to_igraph(network: nt.Network) -> ig.Graph:
    return ig.Graph(network.num_nodes, network.edges)


def to_networkit(network: nt.Network) -> nk.Graph:
    graph = nk.Graph(network.num_nodes)
    graph.addEdges(tuple(np.ascontiguousarray(network.edges.T, dtype=np.uint64)))
    return graph


def ours(networks: nt.Networks, group: str) -> float:
    return best_of(lambda: nt.features(networks, include=group, threads=1), runs=5)


def in_memory(path: Path, step: int = 1) -> tuple[nt.Networks, list[nt.Network]]:
    networks = list(nt.read(path).values())[::step]
    return nt.read(networks), networks


def igraph_basic(graph: ig.Graph) -> tuple[float, ...]:
    """Deriving the triangles from the clustering is quicker than listing them."""
    degrees, clustering = np.array(graph.degree()), graph.transitivity_undirected()
    triangles = clustering * (degrees @ (degrees - 1)) / 6
    nodes, edges = graph.vcount(), graph.ecount()
    return nodes, edges, 2 * edges / nodes, triangles, clustering, graph.assortativity_degree(directed=False)


def basic(path: Path) -> None:
    collection, networks = in_memory(path)
    peers = [to_igraph(network) for network in networks]
    theirs = best_of(lambda: [igraph_basic(peer) for peer in peers])
    ratio(f"basic, {path.name}", ours(collection, "basic"), "igraph", theirs, 2)


def igraph_paths(graph: ig.Graph) -> None:
    graph.closeness()
    graph.betweenness()


def networkit_paths(graph: nk.Graph) -> None:
    nk.centrality.Closeness(graph, True, nk.centrality.ClosenessVariant.GENERALIZED).run()
    nk.centrality.Betweenness(graph).run()


def paths(path: Path, target: float, step: int) -> None:
    """Ours also gives eccentricity, edge betweenness and distances, and summarises them all.

    The peers take minutes over a whole set, so only each ``step``-th network is timed.
    """
    collection, networks = in_memory(path, step)

    def total(convert: Callable[[nt.Network], object], work: Callable[..., None]) -> float:
        return sum(best_of(partial(work, convert(network)), runs=1) for network in networks)

    peers = {"igraph": total(to_igraph, igraph_paths), "NetworKit": total(to_networkit, networkit_paths)}
    faster = min(peers, key=peers.__getitem__)
    work = f"paths, {len(networks):,} of {path.name}"
    ratio(work, ours(collection, "paths"), faster, peers[faster], target)


def regulatory(title: str, incidence: np.ndarray, peer_seconds: float) -> None:
    factors, genes = incidence.nonzero()
    networks = nt.read([np.column_stack([factors, genes])], bipartite=True)
    ratio(
        f"bipartite 113 x 10,903, {title}", ours(networks, "bipartite"), "NumPy clustering", peer_seconds, 5
    )
    peak = extra_peak_bytes(lambda: nt.features(networks, include="bipartite", threads=1))
    print(f"  {peak / 1e6:.0f} MB above the input; target under 500")


def numpy_clustering(incidence: np.ndarray) -> np.ndarray:
    links = incidence.astype(np.float32)
    projection = (links.T @ links > 0).astype(np.float32)
    np.fill_diagonal(projection, 0)
    degrees = projection.sum(axis=1)
    return ((projection @ projection.T) * projection).sum(axis=1) / np.maximum(degrees * (degrees - 1), 1)


def from_file(path: Path) -> None:
    start = time.perf_counter()
    nt.features(path)
    seconds = time.perf_counter() - start
    theirs = sum(best_of(to_igraph(network).betweenness, runs=1) for network in nt.read(path).values())
    ratio(f"file to default features, all cores, {path.name}", seconds, "igraph betweenness", theirs, 2)


def main(data: Path, full: bool) -> None:
    from threadpoolctl import threadpool_limits

    nk.setNumberOfThreads(1)
    for name in SMALL_SETS + LARGE_SETS * full:
        basic(data / "tu" / name)
    basic(max((data / "facebook").glob("*.mat"), key=lambda path: path.stat().st_size))
    for name, target in (("REDDIT-BINARY.zip", 10), ("COLLAB.s6.gz", 2)):
        paths(data / "tu" / name, target, 1 if full else 20)
    noise = np.random.default_rng(0).random((113, 10_903))
    with threadpool_limits(1):
        # Dense products take the same time at any density. Ours is slowest when half of all pairs are linked.
        peer_seconds = best_of(lambda: numpy_clustering(noise < 0.3), runs=1)
    regulatory("half of pairs linked", noise < 0.078, peer_seconds)
    regulatory("nearly all linked", noise < 0.3, peer_seconds)
    if full:
        from_file(data / "tu" / "REDDIT-MULTI-12K.s6.gz")


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--full" in sys.argv)
