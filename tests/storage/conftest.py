import subprocess
import sys

import numpy as np
import pytest
import rustworkx as rx

from ntangle._signature import SignatureTable


@pytest.fixture(scope="session")
def graphs():
    """Dense and sparse, connected and not, and some too small for most sizes."""
    made = {f"g{i}": rx.undirected_gnp_random_graph(22 + i, 0.06 + 0.02 * i, seed=i) for i in range(24)}
    return {**made, "pair": rx.generators.path_graph(2), "tiny": rx.generators.cycle_graph(5)}


@pytest.fixture
def folder(tmp_path, graphs):
    (root := tmp_path / "networks").mkdir()
    for name, graph in graphs.items():
        np.savetxt(root / f"{name}.txt", np.asarray(graph.edge_list()), "%d")
    (root / "README.md").write_text("About these networks")
    return root


@pytest.fixture
def saved(tmp_path):
    """The bytes of a file hold all that there is to a collection."""

    def bytes_of(signatures):
        signatures.save(tmp_path / "compared.ntangle")
        return (tmp_path / "compared.ntangle").read_bytes()

    return bytes_of


@pytest.fixture
def computed(monkeypatch):
    """The networks that have been sampled in this process."""
    seen, compute = [], SignatureTable.compute

    def counting(networks, *rest):
        seen.extend(networks)
        return compute(networks, *rest)

    monkeypatch.setattr(SignatureTable, "compute", counting)
    return seen


@pytest.fixture
def command():
    from typer.testing import CliRunner

    from ntangle._cli.app import app

    return lambda *words: CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def start():
    """Starts the command in a process of its own, which ends with the test."""
    started = []

    def launch(*words, **options):
        started.append(subprocess.Popen([sys.executable, "-m", "ntangle", *map(str, words)], **options))
        return started[-1]

    yield launch
    for process in started:
        process.kill()
        process.wait()
