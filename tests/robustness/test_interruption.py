"""Delays are in CPU time, on one thread, which another load on the machine does not stretch."""

import gc
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from functools import partial as calling

import numpy as np
import pandas as pd
import pytest
import rustworkx as rx

import ntangle as nt

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX timers and signals")

PROMPT = 0.3
LONG = {"samples": 2_000_000_000, "threads": 1}


def links(count, nodes):
    return np.random.default_rng(0).integers(0, nodes, (count, 2))


@cache
def medium():
    return nt.network(links(200_000, 20_000))


@cache
def small():
    return [rx.undirected_gnp_random_graph(40, 0.15 + i / 500, seed=i) for i in range(200)]


@cache
def known(copies):
    few = nt.signatures(small(), samples=500, sizes=range(3, 21))
    return nt.signatures({str(copy): few for copy in range(copies)})


def with_distances(copies):
    comparison = nt.compare(nt.signatures(known(copies), sizes=[5]), threads=1)
    comparison.closest()
    return comparison


def described(graph, metric, **options):
    return calling(nt.signature, nt.network(graph), metric=metric, threads=1, **options)


def reading(folder):
    (folder / "large.txt").write_text("".join(f"a{u} b{v}\n" for u, v in links(100_000, 10**5).tolist()) * 60)
    return lambda: nt.network(folder / "large.txt", threads=1)


def on_threads(graphs):
    with ThreadPoolExecutor(1) as executor:
        nt.signatures(graphs, executor=executor, **LONG)


def log():
    ends = links(10_000_000, 10**6)
    return pd.DataFrame({"source": ends[:, 0], "target": ends[:, 1], "time": ends[::-1, 0] + 1_700_000_000})


CALLS = {
    "read": reading,
    "network": lambda _: calling(nt.network, links(12_000_000, 10**6), threads=1),
    "growth": lambda _: calling(nt.signature, medium(), **LONG),
    "growth, small graph": lambda _: calling(nt.signature, small()[0], **LONG),
    "growth, large sizes": lambda _: calling(nt.signature, medium(), sizes=[1000], **LONG),
    "uniform": lambda _: calling(nt.signature, medium(), ensemble="uniform", tolerance=0.002, threads=1),
    "exact": lambda _: calling(
        nt.signature, small()[-1], ensemble="uniform", sizes=[9], tolerance=0, threads=1
    ),
    "profile": lambda _: calling(nt.compare, [medium()] * 500, metric="profile", threads=1),
    "portrait": lambda _: described(links(110_000, 100_000), "portrait"),
    "gcd": lambda _: described(links(1_000_000, 1500), "gcd"),
    "netsimile": lambda _: described(links(1_000_000, 300_000) % [30, 300_000], "netsimile"),
    "netlsd": lambda _: described(medium(), "netlsd", tolerance=0),
    "cache": lambda folder: calling(nt.signatures, small(), cache=folder / "out" / "cache", **LONG),
    "executor": lambda _: calling(on_threads, [medium()] * 3),
    "save": lambda folder: calling(known(600).save, folder / "out" / "known.ntangle"),
    "nearest": lambda _: calling(known(600).nearest, small()[0], k=60_000, metric="jensenshannon", threads=1),
    "distances": lambda _: nt.compare(known(40), metric="jensenshannon", threads=1).distances,
    "upgma": lambda _: with_distances(40).upgma,
    "mst": lambda _: with_distances(60).mst,
    "explain": lambda _: calling(
        nt.explain, nt.compare(known(2)), groups=False, permutations=99_999, threads=1
    ),
    "contrast": lambda _: calling(
        getattr, nt.contrast(small(), [0, 1] * 100, permutations=99_999, threads=1), "edges"
    ),
    "deltacon": lambda _: calling(
        nt.distance, links(20_000, 2000), links(30_000, 2000), metric="deltacon", threads=1
    ),
    "rewired": lambda _: calling(nt.rewired, medium(), swaps=1000),
    "snapshots": lambda _: calling(lambda events: nt.snapshots(events, every="1h", threads=1).audit, log()),
    "evolve": lambda _: calling(nt.evolve, small(), **LONG),
    "damage": lambda _: calling(
        nt.damage, medium(), np.arange(50) / 100, order="betweenness", adaptive=True, threads=1
    ),
    "features": lambda _: calling(nt.features, [medium()] * 200, threads=1),
    "evaluate": lambda _: calling(nt.evaluate, small(), [0, 1] * 100, include="basic", repeats=50, threads=1),
    "report": lambda folder: calling(nt.report, nt.compare(known(1)), folder / "out" / "report.html"),
}


@pytest.fixture(scope="module", autouse=True)
def imported():
    """An import that is cut short could fail the tests that follow."""
    import scipy.cluster.hierarchy
    import sklearn.ensemble
    import sklearn.model_selection

    yield scipy, sklearn, nt.plot
    known.cache_clear()


def delay_in_stopping(call, after=0.15):
    # A full collection of all that earlier tests left on the heap can take longer than the bound, and
    # would be charged to the call. What the call itself allocates is still collected.
    gc.freeze()
    previous = signal.signal(signal.SIGPROF, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            due = time.process_time() + after
            signal.setitimer(signal.ITIMER_PROF, after)
            call()
        return time.process_time() - due
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)
        gc.unfreeze()


@pytest.mark.parametrize("name", CALLS)
def test_ctrl_c_stops_a_long_call_and_leaves_no_file(name, tmp_path, monkeypatch):
    (tmp_path / "out").mkdir()
    call = CALLS[name](tmp_path)
    # Python drops an interrupt that lands in a finaliser. It is then sent again, and the clock runs on.
    monkeypatch.setattr(sys, "unraisablehook", lambda _: signal.setitimer(signal.ITIMER_PROF, 0.01))
    assert delay_in_stopping(call) < PROMPT
    assert not list((tmp_path / "out").iterdir())
    assert nt.signature([(0, 1), (1, 2)], threads=1).histogram(3).to_dict() == {2: 1.0}


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    from ntangle._cli.output import OutputFolder

    output = OutputFolder(tmp_path, ["table.csv"])
    output.text("table.csv", "old")
    before = sorted(tmp_path.iterdir())
    with pytest.raises(KeyboardInterrupt), output.file("table.csv") as path:
        path.write_text("half")
        raise KeyboardInterrupt
    assert sorted(tmp_path.iterdir()) == before and (tmp_path / "table.csv").read_text() == "old"


@pytest.mark.parametrize("command", ["signature", "compare"])
def test_a_command_exits_with_130_and_no_output(command, tmp_path):
    (tmp_path / "two.g6").write_text("Bw\nIheA@GUAo\n")
    words = [command, "two.g6", "--samples", "4000000000", "--threads", "1", "--cache", "cache", "-o", "out"]
    with subprocess.Popen(
        [sys.executable, "-m", "ntangle", *words],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        # A shell starts a background job with SIGINT ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        try:
            while not list(tmp_path.glob("cache/*/??/[0-9a-f]*")) and run.poll() is None:
                time.sleep(0.01)
            run.send_signal(signal.SIGINT)
            assert run.communicate(timeout=30)[1] == b"error: interrupted\n" and run.returncode == 130
        finally:
            run.kill()
    assert not (tmp_path / "out").exists() and not list(tmp_path.rglob("*.partial*"))
