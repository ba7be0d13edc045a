"""Loading, search, resuming, workers and memory.

Usage: python benches/scale.py DATA_FOLDER [--full] [ROW...], where a ROW is the name of a function below.
"""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import rustworkx as rx
from numpy.typing import NDArray

import ntangle as nt
from timing import best_of, clock, ratio


def random_graphs(count: int, seed: int = 0) -> Iterator[rx.PyGraph[Any, Any]]:
    """Of 30 to 80 nodes: uniform, scale-free and geometric, from sparse to dense."""
    random = np.random.default_rng(seed)
    for index in range(count):
        nodes, own = int(random.integers(30, 81)), int(random.integers(2**32))
        if index % 3 == 0:
            yield rx.undirected_gnp_random_graph(nodes, random.uniform(0.07, 0.4), seed=own)
        elif index % 3 == 1:
            yield rx.barabasi_albert_graph(nodes, int(random.integers(2, 9)), seed=own)
        else:
            yield rx.random_geometric_graph(nodes, random.uniform(0.25, 0.5), seed=own)


def dense(signatures: nt.Signatures, n: int) -> NDArray[np.float64]:
    """The distribution functions at one size, as SciPy wants them. No public call is quick enough."""
    table = signatures.table
    slot = table.distributions.take(np.arange(len(table)), [table.options.slot(n, "edges")])
    matrix = np.zeros((len(table), int(slot.values.max()) - n + 2))
    matrix[np.repeat(np.arange(len(table)), np.diff(slot.starts)), slot.values - n + 1] = slot.probabilities
    return matrix.cumsum(axis=1)


def search(data: Path, scratch: Path) -> None:
    from scipy.spatial.distance import cdist

    path = scratch / "known.ntangle"
    known = nt.signatures(random_graphs(100_000), samples=512, sizes=range(3, 21))
    saving = best_of(lambda: known.save(path), 1)
    entries = len(known.table.distributions.values)
    print(f"100,000 signatures, {entries:,} values: {path.stat().st_size / 1e6:.0f} MB, save {saving:.2f} s")
    print(f"load: {best_of(lambda: nt.load(path)):.2f} s (target: about 1 s)")
    queries = nt.signatures(random_graphs(9, seed=1), samples=512, sizes=range(3, 21))
    # The peer's matrices are made beforehand, and it is not asked to sort.
    both = known.join(nt.signatures({"new": queries}))
    matrices = [dense(both, n) for n in known.options.sizes]
    for metric, theirs in [("ks", "chebyshev"), ("wasserstein", "cityblock"), ("jensenshannon", None)]:
        start = clock()
        known.nearest(queries["0"], metric=metric, threads=1)
        print(f"first search, {metric}, which sketches the collection: {clock() - start:.3f} s")
        each = [
            best_of(lambda q=q, m=metric: known.nearest(q, metric=m, threads=1)) for q in queries.values()
        ]
        if theirs is None:
            matrices, theirs = [np.diff(one, prepend=0).clip(0) for one in matrices], "jensenshannon"
        peer = best_of(lambda m=theirs, all=matrices: sum(cdist(one[-1:], one[:100_000], m) for one in all))
        ratio(f"nearest, {metric}, one thread, mean of 9", float(np.mean(each)), f"cdist {theirs}", peer, 4)
        ratio(f"nearest, {metric}, one thread, worst of 9", max(each), f"cdist {theirs}", peer, 4)


def resume(data: Path, scratch: Path) -> None:
    for name in ("animals", "facebook"):
        plain = best_of(lambda name=name: nt.signatures(data / name), 1)
        cold = best_of(lambda name=name: nt.signatures(data / name, cache=scratch / name), 1)
        warm = best_of(lambda name=name: nt.signatures(data / name, cache=scratch / name))
        ratio(f"{name}, filling the cache", cold, "no cache", plain)
        ratio(f"{name}, from the cache", warm, "no cache", plain)


@contextmanager
def cluster(count: int) -> Iterator[Any]:
    from distributed import Client, LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard": False}}
    with LocalCluster(n_workers=count, threads_per_worker=1, **local) as workers, Client(workers) as client:
        nt.signatures(random_graphs(50), executor=client)
        yield client


def workers(data: Path, scratch: Path) -> None:
    """Always by the wall clock, so it needs two idle cores."""
    jobs = {
        "a folder": (data / "animals", 0.005),
        "one file of many": (data / "tu" / "REDDIT-MULTI-5K.s6.gz", 0.01),
        "graphs in memory": (list(random_graphs(2000)), 0.005),
    }
    seconds = {}
    for count in (1, 2):
        with cluster(count) as client:
            for name, (graphs, tolerance) in jobs.items():
                start = time.perf_counter()
                nt.signatures(graphs, tolerance=tolerance, executor=client)
                seconds[name, count] = time.perf_counter() - start
    for name in jobs:
        ratio(f"two Dask workers, {name}", seconds[name, 2], "one worker", seconds[name, 1], 1.7)


def alone(title: str, *words: object) -> None:
    """Runs Python in a new process, and prints its time and peak memory."""
    report = "import atexit; atexit.register(lambda: print(open('/proc/self/status').read()))\n"
    start, before = time.perf_counter(), os.times()
    code, *arguments = map(str, words)
    run = subprocess.run(
        [sys.executable, "-c", report + code, *arguments], check=True, stdout=subprocess.PIPE
    )
    wall, cpu = time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])
    peak = int(run.stdout.split(b"VmHWM:")[1].split()[0]) * 1024
    print(f"{title:60} {wall:7.1f} s  ({cpu:.1f} s of CPU)  peak {peak / 1e9:.2f} GB", flush=True)


COMMAND = "from ntangle._cli import main; main()"


def memory(data: Path, scratch: Path) -> None:
    code = "import sys, ntangle as nt; c = nt.compare(sys.argv[1]); d = c.distances(); c.upgma(); c.mst()"
    alone("REDDIT-12K: distances, UPGMA and MST (target: 3 GB)", code, data / "tu" / "REDDIT-MULTI-12K.s6.gz")


def streaming(data: Path, scratch: Path) -> None:
    largest = max((data / "facebook").glob("*.mat"), key=lambda path: path.stat().st_size)
    for count in (20, 200):
        (folder := scratch / f"copies{count}").mkdir()
        for copy in range(count):
            (folder / f"{copy}.mat").symlink_to(largest)
        alone(
            f"a folder of {count} copies of {largest.stem}",
            COMMAND,
            "signature",
            folder,
            "-o",
            scratch / "out.ntangle",
        )


def as_text(links: NDArray[np.int64]) -> bytes:
    """Ids of eight digits, since np.savetxt would take minutes."""
    text = np.empty((len(links), 2, 9), np.uint8)
    text[:, :, 8] = ord(" "), ord("\n")
    ids = links.astype(np.uint32) + 10_000_000
    for place in range(7, -1, -1):
        ids, digits = np.divmod(ids, 10)
        text[:, :, place] = digits + ord("0")
    return text.tobytes()


def one_huge_graph(data: Path, scratch: Path) -> None:
    random, path = np.random.default_rng(0), scratch / "huge.txt"
    with path.open("wb") as file:
        for _ in range(101):
            file.write(as_text((1e7 * random.random((1_000_000, 2)) ** 2).astype(np.int64)))
    out = scratch / "huge.ntangle"
    alone(
        f"ntangle signature, {path.stat().st_size / 1e9:.1f} GB of edge list",
        COMMAND,
        "signature",
        path,
        "-o",
        out,
    )
    print(nt.load(out)["huge"])


def many_graphs(data: Path, scratch: Path) -> None:
    for index, graph in enumerate(random_graphs(100_000)):
        (folder := scratch / "many" / str(index // 1000)).mkdir(parents=True, exist_ok=True)
        (folder / f"{index}.txt").write_bytes(as_text(np.asarray(graph.edge_list())))
    out = scratch / "many.ntangle"
    alone("ntangle signature, 100,000 files", COMMAND, "signature", scratch / "many", "-o", out)
    alone(
        f"ntangle nearest among them ({out.stat().st_size / 1e6:.0f} MB)",
        COMMAND,
        "nearest",
        out,
        folder / "99999.txt",
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore", nt.NtangleWarning)
    usual, slow = [search, resume, workers], [memory, streaming, one_huge_graph, many_graphs]
    named = [row for row in usual + slow if row.__name__ in sys.argv[2:]]
    for row in named or usual + slow * ("--full" in sys.argv):
        with tempfile.TemporaryDirectory() as scratch:
            row(Path(sys.argv[1]).resolve(), Path(scratch))
