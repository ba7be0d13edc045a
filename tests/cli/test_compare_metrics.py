"""``ntangle compare`` with several metrics, and with a user's own distances."""

import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import ntangle as nt
from ntangle._cli.app import app
from ntangle._signature import SignatureTable


def run(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def folder(tmp_path):
    """Rings with shortcuts, and random graphs of the same size, on nodes that are numbered at random."""
    (folder := tmp_path / "networks").mkdir()
    for seed in range(12):
        graph = nx.watts_strogatz_graph(40, 6, 0.05 if seed % 2 else 1, seed=seed)
        numbers = np.random.default_rng(seed).permutation(40)
        np.savetxt(folder / f"g{seed:02}.txt", numbers[np.array(graph.edges)], "%d")
    names = [f"g{seed:02}" for seed in range(12)]
    pd.DataFrame({"name": names, "kind": ["random", "ring"] * 6}).to_csv(tmp_path / "about.csv", index=False)
    return folder


def test_several_metrics_take_one_pass_and_say_what_holds_under_all(folder, tmp_path, monkeypatch):
    seen, compute, out = [], SignatureTable.compute, tmp_path / "out"
    monkeypatch.setattr(
        SignatureTable, "compute", lambda some, *rest: (seen.extend(some), compute(some, *rest))[1]
    )
    words = ["compare", folder, "--out", out, "--metadata", tmp_path / "about.csv", "--json"]
    summary = json.loads(run(*words, "--metric", "profile,netsimile,jaccard").stdout)
    assert len(seen) == 12 and summary["metrics"] == ["profile", "netsimile", "jaccard"]
    holds = pd.read_csv(out / "agreement.csv", index_col=0)
    assert holds.loc["“kind” is related to the distances"].tolist() == [True, True, False]
    assert "“kind” is related to the distances (only under profile and netsimile)" in (
        out / "report.html"
    ).read_text(encoding="utf-8")
    first, other = (
        pd.read_csv(out / name, index_col=0) for name in ("distances.csv", "distances-jaccard.csv")
    )
    np.testing.assert_allclose(other, nt.compare(folder, metric="jaccard").distances(), rtol=1e-5)
    pairs = pd.DataFrame(
        {"a": first.to_numpy()[np.triu_indices(12, 1)], "b": other.to_numpy()[np.triu_indices(12, 1)]}
    )
    expected = pairs.corr("spearman").iloc[0, 1]
    assert summary["agreement"]["correlations"]["profile"]["jaccard"] == pytest.approx(expected, abs=1e-3)

    run(*words, "--metric", "profile", "--no-report")
    assert not [*out.glob("*-jaccard.*"), *out.glob("agreement.csv")]


def test_own_distances_go_to_the_trees_the_tests_and_the_report(folder, tmp_path):
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    run("compare", folder, "--out", ours, "--metric", "netsimile", "--no-report")
    words = ["compare", "--distances", ours / "distances.csv", "--out", theirs]
    assert run(*words, "--metadata", tmp_path / "about.csv").exit_code == 0
    assert (theirs / "distances.csv").read_text() == (ours / "distances.csv").read_text()
    assert pd.read_csv(theirs / "explain.csv", index_col=0).loc["kind", "pvalue"] < 0.02
    page = (theirs / "report.html").read_text(encoding="utf-8")
    assert "given as a matrix" in page and "Minimum spanning tree" in page and "from 0 to 1" not in page
    for more, message in [(["--weighted"], "--weighted does not apply"), ([folder], "not both")]:
        result = run(*words, *more)
        assert result.exit_code != 0 and message in result.stderr
