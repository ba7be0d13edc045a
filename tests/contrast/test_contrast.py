"""``nt.contrast`` against statsmodels, SciPy, bctpy and brute force."""

import itertools
import json
import pickle
import warnings

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import rustworkx as rx
import statsmodels.formula.api as smf
from scipy import stats
from scipy.spatial.distance import cdist, squareform
from statsmodels.stats.anova import anova_lm
from typer.testing import CliRunner

import ntangle as nt
from ntangle._cli.app import app
from ntangle._contrast import responses
from ntangle._network import source

NODES = 12
PAIRS = [(str(a), str(b)) for a, b in itertools.combinations(range(NODES), 2)]


def matrices(values):
    return [squareform(row) for row in values]


def noise(count, seed=0):
    return np.random.default_rng(seed).normal(size=(count, len(PAIRS)))


def by_pair(contrast):
    return contrast.edges.set_index(["source", "target"]).loc[PAIRS]


def with_a_clique(count=30, size=2.0):
    labels = np.arange(count) % 2
    inside = [int(b) < 6 for _, b in PAIRS]
    return noise(count) + size * np.outer(labels, inside), labels


@pytest.fixture(scope="module")
def about():
    random = np.random.default_rng(1)
    return pd.DataFrame(
        {
            "arm": np.repeat(["control", "treated"], [10, 20]),
            "strain": random.permutation(np.repeat(list("abc"), [7, 10, 13])),
            "dose": random.normal(size=30),
            "age": random.normal(size=30),
            "sex": random.choice(["f", "m"], 30),
        }
    )


@pytest.mark.parametrize("label", ["arm", "strain", "dose"])
@pytest.mark.parametrize("covariates", [[], ["age", "sex"]])
def test_statistics_are_those_of_statsmodels(about, label, covariates):
    values = noise(30) + about[["age"]].to_numpy()
    contrast = nt.contrast(matrices(values), label, about, covariates, permutations=19)
    edges, strengths = by_pair(contrast), np.array([one.sum(axis=0) for one in matrices(values)])
    cases = [(edges.iloc[at], values[:, at]) for at in (0, 40, 65)] + [
        (contrast.nodes.loc["3"], strengths[:, 3])
    ]
    for row, response in cases:
        model = smf.ols(f"y ~ {' + '.join([label, *covariates])}", about.assign(y=response)).fit()
        slopes = model.params.filter(like=label)
        if label == "strain":
            assert row["statistic"] == pytest.approx(anova_lm(model, typ=2).loc[label, "F"])
            offsets = pd.Series([0, *slopes], list("abc"))
            assert row["difference"] == pytest.approx(np.ptp(offsets))
            assert row["direction"] == f"{offsets.idxmax()} > {offsets.idxmin()}"
            assert row["mean b"] == pytest.approx(response[about["strain"] == "b"].mean())
        else:
            t = model.tvalues[slopes.index[0]]
            assert row["statistic"] == pytest.approx(t)
            assert row["slope" if label == "dose" else "difference"] == pytest.approx(slopes.iloc[0])
            effect = (
                t / np.sqrt(t**2 + model.df_resid) if label == "dose" else slopes.iloc[0] / model.scale**0.5
            )
            assert row["effect"] == pytest.approx(effect)


def test_a_paired_design_gives_the_paired_t_and_its_exact_pvalues():
    before, after = noise(8), noise(8, 1) + 0.8
    subjects = 5 * noise(8, 2)
    table = pd.DataFrame({"subject": [*range(8)] * 2, "visit": ["a"] * 8 + ["b"] * 8})
    with pytest.warns(nt.NtangleWarning, match="share 'subject'"):
        contrast = nt.contrast(
            matrices([*before + subjects, *after + subjects]), "visit", table, permutations=9999
        )
    edges = by_pair(contrast)
    assert edges["statistic"].to_numpy() == pytest.approx(stats.ttest_rel(after, before).statistic)
    signs = np.array(list(itertools.product([1, -1], repeat=8)))
    null = np.abs(stats.ttest_1samp(signs[:, :, None] * (after - before), 0, axis=1).statistic)
    reached = null[0] * (1 - 1e-9)
    # Four standard errors of a share of 10,000 draws.
    assert edges["pvalue"].to_numpy() == pytest.approx((null >= reached).mean(axis=0), abs=0.02)
    assert edges["pvalue_fwer"].to_numpy() == pytest.approx(
        (null.max(axis=1)[:, None] >= reached).mean(axis=0), abs=0.02
    )
    rates = (null.ravel()[:, None] >= reached).sum(axis=0) / 256 / (null[0][:, None] >= reached).sum(axis=0)
    qvalues = [min(rates[null[0] <= one].min(), 1) for one in null[0]]
    assert edges["qvalue"].to_numpy() == pytest.approx(np.maximum(qvalues, edges["pvalue"]), abs=0.02)


def test_subnetworks_are_those_of_bctpy():
    # Its own use of the standard library is deprecated.
    with warnings.catch_warnings(action="ignore"):
        import bct
    values, labels = with_a_clique(size=0.7)
    stack = np.stack(matrices(values), axis=2)
    pvalues, found, _ = bct.nbs_bct(stack[..., labels == 0], stack[..., labels == 1], 2.0, k=200, seed=0)
    contrast = nt.contrast(matrices(values), labels, threshold=2.0)
    theirs, ours = squareform(found), by_pair(contrast)["subnetwork"]
    assert ours.notna().tolist() == (theirs > 0).tolist()
    for number, row in contrast.subnetworks.iterrows():
        [other] = set(theirs[ours.isin([number])])
        assert row["edges"] == (theirs == other).sum()
        # Three standard errors of a share of 200 draws.
        assert row["pvalue"] == pytest.approx(pvalues[int(other) - 1], abs=0.11)


def test_a_planted_subnetwork_is_recovered_whatever_the_threads_and_the_stripes(monkeypatch):
    values, labels = with_a_clique()
    contrast = nt.contrast(matrices(values), labels, threads=2)
    assert contrast.subnetworks.loc[0, "members"] == tuple("012345")
    assert (
        contrast.subnetworks.loc[0, "pvalue"] == contrast.pvalue_location == 0.001
        and contrast.metric == "euclidean"
    )
    assert contrast.threshold == pytest.approx(stats.t.isf(0.0005, 28))
    assert set(contrast.nodes.index[:6]) == set("012345")
    monkeypatch.setattr(responses, "STRIPE_CELLS", 1)
    monkeypatch.setattr(source, "BATCH_EDGES", 200)
    again = pickle.loads(pickle.dumps(nt.contrast(matrices(values), labels, threads=1)))
    pd.testing.assert_frame_equal(again.edges, contrast.edges)
    pd.testing.assert_frame_equal(again.subnetworks, contrast.subnetworks)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("chance", [0.1, 0.6])
def test_nodes_are_matched_by_id_across_batches(monkeypatch, directed, chance):
    monkeypatch.setattr(source, "BATCH_EDGES", 12)
    random, names = np.random.default_rng(0), [f"n{number}" for number in range(11)]
    arcs = list(itertools.permutations(names, 2))
    lists = [
        [arcs[at] for at in random.permutation(len(arcs)) if random.random() < chance] for _ in range(14)
    ]
    contrast = nt.contrast(lists, ["a", "b"] * 7, directed=directed, permutations=19)
    assert not contrast.weighted
    for row in contrast.edges.to_dict("records"):
        a, b = row["source"], row["target"]
        present = [(a, b) in links or (not directed and (b, a) in links) for links in lists]
        assert (row["mean a"], row["mean b"]) == pytest.approx(
            (np.mean(present[::2]), np.mean(present[1::2]))
        )
    assert len(contrast.edges) == len(
        {arc if directed else frozenset(arc) for links in lists for arc in links}
    )
    if directed:
        incoming = contrast.nodes[contrast.nodes["measure"] == "in-degree"].loc["n10", "mean a"]
        assert incoming == pytest.approx(np.mean([sum(b == "n10" for _, b in links) for links in lists[::2]]))


def test_constant_edges_and_perfect_splits_have_defined_results():
    values, labels = noise(20), np.arange(20) % 2
    values[:, 0], values[:, 1] = 0.1, labels
    edges = by_pair(nt.contrast(matrices(values), labels))
    assert edges.iloc[0][["statistic", "effect", "pvalue", "pvalue_fwer", "qvalue"]].tolist() == [
        0,
        0,
        1,
        1,
        1,
    ]
    assert edges.iloc[1]["statistic"] > 1e6 and edges.iloc[1]["pvalue_fwer"] == 0.001


def test_a_missing_cell_counts_as_zero_and_is_pointed_out():
    values, labels = noise(20), np.arange(20) % 2
    expected = stats.ttest_ind(values[1::2, 0], [0, *values[2::2, 0]]).statistic
    values[0, 0] = np.nan
    contrast = nt.contrast(matrices(values), labels)
    assert by_pair(contrast).iloc[0]["statistic"] == pytest.approx(expected)
    assert "but 1 cell in 1 network" in contrast.notes()[0]


def test_direction_reaches_the_overall_test_the_features_and_the_report(tmp_path):
    random, labels = np.random.default_rng(0), np.arange(16) % 2
    upward = np.triu(np.ones((8, 8)), 1)
    networks = [random.random((8, 8)) + 3 * (upward.T if label else upward) for label in labels]
    assert nt.contrast(networks, labels).pvalue > 0.05
    contrast = nt.contrast(networks, labels, directed=True)
    assert contrast.pvalue < 0.01 and "reciprocity" in contrast.features.index
    assert contrast.edges.set_index(["source", "target"]).loc["7", "0"]["direction"] == "1 > 0"
    assert "→" in nt.report(contrast, tmp_path / "report.html").read_text("utf-8")
    assert len(nt.contrast(networks, labels, directed=True, include="basic").features) < 10


def test_curves_are_held_fixed_where_the_edges_bend():
    random = np.random.default_rng(0)
    labels = np.arange(60) % 2
    age = random.normal(size=60) + 2 * labels
    values = 0.1 * noise(60) + np.tanh(2 * age - 2)[:, None]
    assert stats.linregress(age, values[:, 0]).rvalue > 0.8
    assert nt.contrast(matrices(values), labels, covariates={"age": age}).edges["pvalue_fwer"].min() > 0.05


def test_the_effect_of_a_pair_on_one_axis_is_cohens_d_with_its_interval():
    x = np.random.default_rng(0).normal(size=(2, 200)) + np.array([[0], [0.8]])
    comparison = nt.compare(cdist(x.reshape(-1, 1), x.reshape(-1, 1)), metric="precomputed")
    contrast = nt.contrast(comparison, np.repeat(["a", "b"], 200))
    t = stats.ttest_ind(x[1], x[0]).statistic
    row = contrast.pairs.iloc[0]
    assert row["effect"] == pytest.approx(np.sqrt((t**2 - 1) / 100))
    assert stats.nct.cdf(t, 398, 10 * row[["effect_low", "effect_high"]].to_numpy(float)) == pytest.approx(
        [0.975, 0.025], abs=0.001
    )
    with pytest.raises(nt.InputError, match="only distances"):
        _ = contrast.features


def test_a_generator_with_too_little_variety_fails_and_a_fair_one_passes():
    random = np.random.default_rng(0)

    def sample(low, high):
        return [
            rx.undirected_gnm_random_graph(60, int(m), seed=int(m)) for m in random.integers(low, high, 30)
        ]

    real, fair, narrow = sample(200, 400), sample(200, 400), sample(280, 320)
    contrast = nt.contrast(real + fair + narrow, np.repeat(["real", "fair", "narrow"], 30))
    pairs = contrast.pairs.set_index(["a", "b"])
    assert contrast.metric == "profile" and not contrast.shared_nodes
    assert pairs.loc["fair", "real"]["pvalue"] > 0.05
    assert pairs.loc["narrow", "real"]["pvalue_spread"] <= pairs.loc["narrow", "real"]["pvalue_fwer"] < 0.01
    assert pairs.loc["narrow", "real"]["spread_ratio"] > 1


def test_features_are_given_alone_and_beyond_size_and_density():
    sizes = np.random.default_rng(0).integers(40, 80, 40).tolist()
    graphs = [rx.barabasi_albert_graph(n, 3, seed=n) for n in sizes[:20]]
    graphs += [nx.gnm_random_graph(n + 15, 3 * n + 33 + n % 7, seed=n) for n in sizes[20:]]
    labels = np.repeat(["hubs", "random"], 20)
    table, values = (
        nt.contrast(graphs, labels).features,
        nt.features(graphs, include=["basic", "local", "paths", "tangle"]),
    )
    assert set(table.index) == set(values.columns)
    complete = values.dropna(axis=1).loc[:, lambda frame: frame.groupby(labels).std().min() > 1e-9]
    assert table.loc[complete.columns, "statistic"].to_numpy() == pytest.approx(
        stats.ttest_ind(complete[20:], complete[:20]).statistic
    )
    assert table.loc["nodes", "pvalue"] < 0.05 and np.isnan(table.loc["nodes", "partial_pvalue"])
    assert table["partial_pvalue_fwer"].min() < 0.05


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"labels": ["a"] * 12}, "two or more different labels"),
        ({"labels": ["a"] * 11 + ["b"]}, "only one network has the label 'b'"),
        ({"labels": ["a", "b"] * 6, "groups": [0, 1] * 6}, "only one group of related networks"),
        ({"covariates": {"site": ["x", "y"] * 6}}, "once 'site' is held fixed"),
        ({"covariates": "age"}, "age"),
        ({"labels": ["a", "b"] * 5}, "10 labels"),
        ({"min_weight": 1}, "nt.read"),
        ({"permutations": 0}, "permutations"),
        ({"metric": "nonsense"}, "metric"),
        ({"kind": "number"}, "not numbers"),
        ({"threshold": 3, "shared_nodes": False}, "shared nodes"),
        ({"atlas": pd.DataFrame({"name": list("abcde")})}, "5 rows"),
        ({"node_names": "region"}, "not an attribute"),
    ],
)
def test_what_cannot_be_tested_is_refused_at_once(options, message):
    with pytest.raises(nt.InputError, match=message):
        nt.contrast(matrices(noise(12)), **{"labels": ["a", "b"] * 6, **options})


def test_powerless_designs_and_networks_left_out_are_announced():
    with pytest.warns(nt.NtangleWarning, match="below 0.1, so nothing can be significant"):
        nt.contrast(matrices(noise(12)), ["a", "b"] * 6, permutations=9)
    with pytest.warns(nt.NtangleWarning, match="so few permutations"):
        nt.contrast(matrices(noise(6)), ["a", "b"] * 3)
    with pytest.warns(nt.NtangleWarning, match="left out 1 network"):
        contrast = nt.contrast(matrices(noise(14)), ["a", "b"] * 6 + ["c", None])
    assert list(contrast.left_out) == ["13", "12"]
    expected = nt.contrast(matrices(noise(14)[:12]), ["a", "b"] * 6)
    pd.testing.assert_frame_equal(contrast.edges, expected.edges)
    assert contrast.pvalue == expected.pvalue


def test_networks_with_ids_of_their_own_have_no_table_of_edges():
    contrast = nt.contrast([[(f"{k}a", f"{k}b"), (f"{k}b", f"{k}c")] for k in range(12)], ["a", "b"] * 6)
    with pytest.raises(nt.InputError, match="share almost no ids"):
        _ = contrast.edges
    assert contrast.pvalue == 1


def test_the_command_writes_every_table_and_a_report_with_the_names_of_an_atlas(tmp_path):
    values, labels = with_a_clique()
    (tmp_path / "in").mkdir()
    for number, matrix in enumerate(matrices(values)):
        np.savetxt(tmp_path / "in" / f"sub-{number:02}_bold.csv", matrix, delimiter=",")
    about = pd.DataFrame(
        {"id": [f"sub-{n:02}" for n in range(30)], "arm": labels, "age": np.arange(30) % 7 + 20.5}
    )
    about.to_csv(tmp_path / "about.csv", index=False)
    names = ["=SUM(A1)", "<b>", "$x^$", "d", "e", "f"]
    pd.DataFrame({"roi": range(1, 7), "name": names, "lobe": list("xxxyyy")}).to_csv(
        tmp_path / "atlas.csv", index=False
    )
    words = ["contrast", tmp_path / "in", "--metadata", tmp_path / "about.csv", "--labels", "arm"]
    words += ["--covariates", "age", "--atlas", tmp_path / "atlas.csv", "--out", tmp_path / "out", "--json"]
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0 and result.stderr == ""
    printed = json.loads(result.stdout)
    assert printed["pvalue"] <= 0.002 and len(printed["files"]) == 7
    edges = pd.read_csv(tmp_path / "out" / "edges.csv").set_index(["source", "target"])
    assert edges.loc[0, 7][["source_name", "target_name"]].tolist() == ["'=SUM(A1) [0]", "<b> [7]"]
    expected = by_pair(nt.contrast(matrices(values), labels, covariates=about[["age"]]))
    assert edges.sort_index()["statistic"].to_numpy() == pytest.approx(expected["statistic"].to_numpy())
    page = (tmp_path / "out" / "report.html").read_text()
    first = pd.read_csv(tmp_path / "out" / "subnetworks.csv").iloc[0]
    assert first["members"].startswith("0; 1; 2; 3; 4; 5")
    assert (
        f"{first['edges']} edges on {first['nodes']} nodes" in page
        and "&lt;b&gt; [1]" in page
        and "<b>" not in page
    )
    assert page.count("<svg") == 5


def test_a_column_that_could_be_the_weights_is_named(tmp_path):
    random = np.random.default_rng(0)
    for number in range(8):
        rows = (f"{a},{b},{random.integers(1, 99)}" for a, b in itertools.pairwise("abcdefg"))
        (tmp_path / f"{number}.csv").write_text("\n".join(["source,target,fibres", *rows]))
    [note] = nt.contrast(nt.read(tmp_path), [0, 1] * 4).notes()
    assert "weight='fibres' (--weight fibres)" in note
