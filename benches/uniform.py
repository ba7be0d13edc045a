"""The uniform ensemble beside orbit-count, BLANT, plain growth and an earlier release, on one thread.

Usage: python benches/uniform.py DATA_FOLDER [--full] [--released PYTHON] [--mail FILE]

BLANT is timed when a ``blant`` is on the PATH. PYTHON is an interpreter that has the earlier release,
and FILE is SNAP's email-Enron network.
"""

import argparse
import resource
import shutil
import subprocess
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path
from types import ModuleType

import networkx as nx
import numpy as np
import orbit_count
import pandas as pd

import ntangle as nt
from timing import best_of, clock, plain_sampler, ratio

STATISTICS = ("edges", "max_degree", "triangles", "leaves")
ERROR = 0.002
TWICE_ESCAPE = 0.67
"""On email-Enron, half of ESCAPE's time at n = 5 is 1.5 times that of orbit-count at n = 4."""
TIME_RELEASED = """
import sys, time, numpy as np, ntangle as nt
networks, clock = [nt.network(edges) for edges in np.load(sys.argv[1]).values()], getattr(time, sys.argv[2])
start = clock()
nt.signatures(networks, ensemble="uniform", threads=1)
print(clock() - start)
"""
uniform = partial(nt.signature, ensemble="uniform", threads=1)


def exact(name: str, network: nt.Network, n: int, target: float | None, peer_n: int | None = None) -> None:
    """``peer_n`` times the peer at a smaller size, where it would take minutes at ours."""
    graph = nx.Graph(network.edges.tolist())
    counter = orbit_count.node_orbit_counts
    theirs = best_of(partial(counter, graph, graphlet_size=peer_n or n), enough=1)
    ours = best_of(partial(uniform, network, sizes=[n], tolerance=0))
    ratio(f"exact n={n}, {name}", ours, f"orbit-count, n={peer_n or n}", theirs, target)


def blant(path: Path, n: int, method: str, samples: int, seed: int) -> tuple[pd.Series, float]:
    """The share of each edge count, and the CPU seconds that the run took."""
    options = f"-q -t 1 -mf -db -Fc -k {n} -s {method} -n {samples} -r {seed}".split()
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.run(["blant", *options, path], capture_output=True, text=True, check=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    shares: Counter[int] = Counter()
    for line in output.splitlines():
        share, adjacency = line.split()
        shares[adjacency.count("1")] += float(share)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return pd.Series(shares) / shares.total(), seconds


def ks(first: pd.Series, second: pd.Series) -> float:
    return float(first.sub(second, fill_value=0).sort_index().cumsum().abs().max())


def time_to_error(name: str, network: nt.Network, n: int, runs: int) -> None:
    """Both sides are scaled, by the square-root law, to a root-mean-square KS error of half of ``ERROR``.

    That is about what a 95% bound of ``ERROR`` needs. Ours is never scaled down, and BLANT's start-up and
    reading are left out.
    """
    run = partial(uniform, network, sizes=[n], tolerance=ERROR)
    ours = float(np.mean([best_of(partial(run, seed=seed), runs=1) for seed in range(3)]))
    work = f"KS error {ERROR} at n={n}, {name}"
    if not shutil.which("blant"):
        print(f"{work:52} {ours:9.4f} s  (no blant on the PATH)")
        return
    truth = uniform(network, sizes=[n], tolerance=ERROR / 4, seed=99).histogram(n)

    def shortfall(histograms: list[pd.Series]) -> float:
        return float(np.mean([ks(histogram, truth) ** 2 for histogram in histograms])) / (ERROR / 2) ** 2

    ours *= max(1, shortfall([run(seed=seed).histogram(n) for seed in range(runs)]))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "graph.el")
        np.savetxt(path, network.edges, fmt="%d")
        times = {}
        for method in ("MCMC", "NBE", "EBE!"):
            samples = 2_000 if method == "NBE" else 20_000
            start_up = blant(path, n, method, 10, 1)[1]
            histograms, seconds = zip(
                *(blant(path, n, method, samples, s + 1) for s in range(runs)), strict=True
            )
            times[method] = (float(np.mean(seconds)) - start_up) * shortfall(list(histograms))
    best = min(times, key=times.__getitem__)
    ratio(work, ours, f"BLANT {best}", times[best], 10)


def all_sizes(paths: list[Path], yardstick: ModuleType) -> None:
    for path in paths:
        network = nt.network(path)
        matrix = yardstick.adjacency(network.edges, network.num_nodes)
        plain = best_of(partial(yardstick.grow, matrix, 20, 18_445), runs=5)
        ours = float(np.mean([best_of(partial(uniform, network, seed=seed), runs=1) for seed in range(3)]))
        ratio(f"sizes 3..20, {path.stem}", ours, "30 x plain growth", 30 * plain, 1)


def more_statistics(name: str, network: nt.Network, target: float | None = 1, **options: object) -> None:
    alone = best_of(partial(uniform, network, **options), runs=2)
    together = best_of(partial(uniform, network, statistics=STATISTICS, **options), runs=2)
    ratio(f"four statistics, {name}", together, "3 x density alone", 3 * alone, target)


def collection(
    name: str, graphs: list[np.ndarray], released: Path | None, target: float | None = None
) -> None:
    """Sizes 3 to 20 with the default tolerance. The times are the mean for a graph."""
    networks = [nt.network(edges) for edges in graphs]
    run = partial(nt.signatures, networks, ensemble="uniform", threads=1)
    counted = sum(not any(one.error(n) > 0 for n in one.sizes) for one in run().values())
    work, ours = (
        f"sizes 3..20, {name}, {counted:,} of {len(graphs):,} exact",
        best_of(run, runs=1) / len(graphs),
    )
    if released is None:
        print(f"{work:52} {ours:9.4f} s", flush=True)
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "graphs.npz")
        np.savez(path, *graphs)
        command = [released, "-c", TIME_RELEASED, path, clock.__name__]
        theirs = float(subprocess.run(command, capture_output=True, text=True, check=True).stdout)
    ratio(work, ours, "earlier release", theirs / len(graphs), target)


def collections(data: Path, released: Path | None, full: bool) -> None:
    def edges(path: str, step: int = 1) -> list[np.ndarray]:
        return [network.edges for network in list(nt.read(data / path).values())[::step]]

    # The earlier release takes about a second a graph, so it is timed on evenly spaced samples.
    collection("PROTEINS", edges("tu/PROTEINS.zip"), None)
    steps = {"PROTEINS": 80, "ENZYMES": 200, "MUTAG": 4, "NCI1": 100, "DD": 400, "IMDB-BINARY": 10}
    for name, step in steps.items():
        graphs = edges(f"tu/{name}.zip", max(1, step // 10) if full else step)
        collection(name, graphs, released, 10 if name == "PROTEINS" else None)
    collection("trees", edges("generated/tree.test.s6", 10), released)
    collection("6 x 20 lattice", [nt.network(nx.grid_2d_graph(6, 20)).edges], released)
    for path in ("road/autobahn.txt.gz", "power/494_bus.mtx"):
        collection(Path(path).name.split(".")[0], [nt.network(data / "families" / path).edges], released)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--full", action="store_true")
    parser.add_argument("--released", type=Path)
    parser.add_argument("--mail", type=Path)
    arguments = parser.parse_args()
    data, full = arguments.data, arguments.full
    caltech = nt.network(data / "facebook/Caltech36.mat")
    networks = {
        "Caltech36": caltech,
        "as-caida": nt.network(data / "formats/edgelist/as-caida20071105.txt.gz"),
    }

    collections(data, arguments.released, full)
    for name, network in networks.items():
        exact(name, network, 4, 3)
    exact("Caltech36", caltech, 5, *((10, 5) if full else (None, 4)))
    exact("as-caida", networks["as-caida"], 5, None, peer_n=4)
    exact("ca-HepPh", nt.network(data / "families/coauthorship/ca-HepPh.txt.gz"), 5, None, peer_n=4)
    if arguments.mail:
        exact("email-Enron", nt.network(arguments.mail), 5, TWICE_ESCAPE, peer_n=4)
    if yardstick := plain_sampler(data):
        all_sizes(sorted(data.glob("facebook/*.mat"))[:: 1 if full else 10], yardstick)
    for name, network in networks.items() if full else [("Caltech36", caltech)]:
        more_statistics(name, network)
    more_statistics("Caltech36, n=64", caltech, sizes=[64], samples=20_000)
    more_statistics("karate, exact", nt.network(nx.karate_club_graph()), target=None)
    for name, network in networks.items():
        for n in (5, 6, 7):
            time_to_error(name, network, n, 20 if full else 6)


if __name__ == "__main__":
    main()
