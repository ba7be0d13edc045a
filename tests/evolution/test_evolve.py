"""References, order, live series and the command."""

import json
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import rustworkx as rx

import ntangle as nt
from ntangle._evolution import findings
from ntangle._metrics import METRICS
from ntangle._signature import SignatureTable

QUICK = {"sizes": [3, 6], "samples": 2000}
GRAPHS = {f"g{edges}": rx.undirected_gnm_random_graph(40, edges, seed=0) for edges in (300, 80, 150, 220)}
SERIES = {"none": rx.PyGraph(), "g300": GRAPHS["g300"], "gap": rx.PyGraph(), **GRAPHS, "pair": [(0, 1)]}


def log(days, seed=0):
    rows = np.random.default_rng(seed).integers([30, 30, 12 * 86_400], size=(1500, 3))
    frame = pd.DataFrame(rows, columns=["source", "target", "time"])
    return frame[frame["time"] < days * 86_400].assign(time=lambda rows: rows["time"] + 1_704_067_200)


@pytest.fixture
def computed(monkeypatch):
    """The number of networks in each computation of signatures."""
    counts, compute = [], SignatureTable.compute
    monkeypatch.setattr(
        SignatureTable,
        "compute",
        lambda graphs, *rest: (counts.append(len(graphs)), compute(graphs, *rest))[1],
    )
    return counts


@pytest.mark.parametrize("metric", ["ks", "wasserstein", "jensenshannon"])
@pytest.mark.parametrize(
    ("reference", "against"),
    [
        ("first", ["g300"] * 4),
        ("last", ["g220"] * 4),
        ("g80", ["g80"] * 4),
        (GRAPHS["g150"], ["g150"] * 4),
        ("previous", [None, "g300", "g80", "g150"]),
    ],
)
def test_distances_are_those_of_each_pair(reference, against, metric):
    evolution = nt.evolve(SERIES, reference=reference, metric=metric, **QUICK)
    distances = evolution.distances()
    assert (list(distances.index), list(distances.columns), evolution.gaps) == (
        list(SERIES),
        [3, 6],
        ["none", "gap"],
    )
    assert distances.loc[["none", "gap", "pair"]].isna().all(axis=None)
    for name, other in zip(GRAPHS, against, strict=True):
        expected = [
            nt.distance(GRAPHS[name], GRAPHS[other], n, metric=metric, **QUICK) if other else np.nan
            for n in (3, 6)
        ]
        assert distances.loc[name].tolist() == pytest.approx(expected, nan_ok=True)


def test_bounds_and_the_matrix():
    evolution = nt.evolve(SERIES, **QUICK)
    assert evolution.bounds().loc["g80", 6] == pytest.approx(2 * np.sqrt(np.log(40) / 4000), rel=0.02)
    assert evolution.bounds().isna().equals(evolution.distances().isna())
    assert evolution.matrix(6)["g300"].tolist() == pytest.approx(
        evolution.distances()[6].tolist(), nan_ok=True
    )


def test_a_reference_that_is_too_small_is_pointed_out():
    evolution = nt.evolve([[(0, 1), (1, 2)], *GRAPHS.values()], **QUICK)
    assert "too small for n = 6" in evolution.notes[0]


def test_a_series_of_gaps_and_a_series_of_one():
    for series in ([rx.PyGraph()] * 5, [GRAPHS["g80"]]):
        evolution = nt.evolve(series, **QUICK)
        assert evolution.changes.empty and evolution.settled.isna().all()
        assert len(evolution.distances()) == len(evolution.audit) == len(series)


def test_a_log_must_be_cut_first():
    with pytest.raises(nt.InputError, match=r"nt\.snapshots"):
        nt.evolve(log(3), **QUICK)


def test_names_stay_text_in_a_notebook():
    assert "<i>" not in nt.evolve({"<i>": GRAPHS["g80"]}, **QUICK)._repr_html_()


def folder_of(path, names):
    path.mkdir(exist_ok=True)
    for name in names:
        (path / f"{name}.txt").write_text("1 2\n2 3\n3 4\n")
    return path


@pytest.mark.parametrize(
    "names",
    [
        ["net2", "net10", "net100"],
        ["2023-12-31", "2024-1-5", "2024-01-10"],
        ["31-12-2023", "05-01-2024", "01-02-2024"],
        ["net_12.31.2023", "net_01.05.2024", "net_02.01.2024"],
        ["Dec2023", "Jan2024", "Apr2024"],
        ["2024-March", "2024-April", "2025-January"],
        ["12-2023", "01-2024", "02-2024"],
        ["jan", "feb", "mar", "apr"],
        ["Monday", "Tuesday", "Thursday"],
        ["12-30-19", "01-02-20", "01-15-20"],
        ["as971108", "as991231", "as000102"],
        ["net_Nov_19", "net_Dec_19", "net_Jan_20"],
        ["Jan_05", "Jan_12", "Feb_02"],
        ["week51_2019", "week52_2019", "week1_2020"],
        ["p0", "p0.05", "p0.1", "p0.15", "p1"],
        ["app-1.2", "app-1.9", "app-1.10"],
        ["3.8", "3.15", "3.22"],
        ["ws_n500_p0.05", "ws_n500_p0.1", "ws_n500_p0.15"],
        ["30-Dec-19", "31-Dec-19", "01-Jan-20"],
        ["30Mar", "31Mar", "01Apr"],
        ["Mon", "Tue", "Fri"],
        ["Q4_2019_edges", "Q1_2020_edges"],
        ["snap0_1950", "snap1_1990", "snap2_1975"],
    ],
    ids=str,
)
def test_a_folder_goes_in_natural_or_date_order(tmp_path, names):
    assert nt.evolve(folder_of(tmp_path, names), **QUICK).names == names
    assert nt.evolve(nt.read(tmp_path), **QUICK).names == names


def test_names_whose_order_hangs_on_day_or_month_first(tmp_path):
    folder = folder_of(tmp_path, ["01-02-2024", "02-01-2024"])
    with pytest.raises(nt.InputError, match="dayfirst="):
        nt.evolve(folder)
    assert nt.evolve(folder, dayfirst=True).times.dt.month.to_dict() == {"02-01-2024": 1, "01-02-2024": 2}


def test_a_reference_by_year_date_or_file(tmp_path):
    folder = folder_of(tmp_path, ["20030101.as", "20040101.as", "20040601.as"])
    assert nt.evolve(folder, reference=2003).reference == "20030101.as"
    assert nt.evolve(folder, reference=folder / "20040101.as.txt").distances().loc["20030101.as", 3] == 0
    assert (
        nt.evolve(nt.snapshots(log(4)), reference=pd.Timestamp("2024-01-02"), **QUICK).reference
        == "2024-01-02"
    )
    for reference, message in (("2004", "begins 2 names"), ("frist", "is no snapshot")):
        with pytest.raises(nt.InputError, match=message):
            nt.evolve(folder, reference=reference)


@pytest.mark.parametrize("seed", [0, 3])
def test_appending_computes_only_what_is_new(computed, seed):
    graphs = list(GRAPHS.values())
    live = nt.evolve(graphs[:1], reference="last", seed=seed, **QUICK)
    live.append(graphs[1])
    live = pickle.loads(pickle.dumps(live))
    live.extend(iter(graphs[2:]))
    live.extend([])
    # Under another seed, the tests have signatures of their own.
    assert sum(computed) == (8 if seed else 4)
    pd.testing.assert_frame_equal(
        live.distances(), nt.evolve(graphs, reference="last", seed=seed, **QUICK).distances()
    )
    with pytest.raises(nt.InputError, match="two networks have the name '1'"):
        live.append(graphs[0], "1")
    assert len(live.names) == 4


def test_a_live_series_notices_a_change():
    live = nt.evolve([GRAPHS["g80"]] * 10, **QUICK)
    assert live.changes.empty
    live.extend([GRAPHS["g300"]] * 3)
    assert live.changes["snapshot"].tolist() == ["10"]


@pytest.mark.parametrize(("cut", "new"), [({}, 3), ({"window": "3D"}, 6), ({"cumulative": True}, 6)], ids=str)
def test_a_log_that_grows(computed, cut, new):
    live = nt.evolve(nt.snapshots(log(9.5), **cut), **QUICK)
    computed.clear()
    live.extend(nt.snapshots(log(12), **cut))
    assert sum(computed) == new
    whole = nt.evolve(nt.snapshots(log(12), **cut), **QUICK)
    pd.testing.assert_frame_equal(live.distances(), whole.distances())
    pd.testing.assert_frame_equal(live.audit, whole.audit)


@pytest.mark.parametrize("reference", [GRAPHS["g80"], "last"])
def test_a_log_that_grows_by_links(reference):
    live, whole = (
        nt.evolve(nt.snapshots(log(days), links=50, cumulative=True), reference=reference, **QUICK)
        for days in (5, 12)
    )
    live.extend(nt.snapshots(log(12), links=50, cumulative=True))
    pd.testing.assert_frame_equal(live.distances(), whole.distances())


def test_only_the_new_days_of_a_log():
    live, later = nt.evolve(nt.snapshots(log(9)), **QUICK), log(12).drop(log(9).index)
    live.extend(nt.snapshots(later))
    assert live.names == list(nt.snapshots(log(12)))
    with pytest.raises(nt.InputError, match="were cut with"):
        live.extend(nt.snapshots(later, every="2D"))
    with pytest.raises(nt.InputError, match="grow with their log"):
        nt.evolve(nt.snapshots(log(9), cumulative=True), **QUICK).extend(nt.snapshots(later, cumulative=True))


def test_a_cache_and_saved_signatures_spare_the_work(tmp_path, computed):
    first = nt.evolve(nt.snapshots(log(9)), cache=tmp_path / "cache", **QUICK)
    first.signatures.save(tmp_path / "days.ntsig")
    computed.clear()
    nt.evolve(nt.snapshots(log(12)), cache=tmp_path / "cache", **QUICK)
    pd.testing.assert_frame_equal(nt.evolve(tmp_path / "days.ntsig").distances(), first.distances())
    assert sum(computed) == 3


def command(*arguments):
    words = [sys.executable, "-m", "ntangle", "evolve", "--sizes", "3,6", *map(str, arguments)]
    return subprocess.run(words, capture_output=True, text=True)


def test_the_command_on_a_log(tmp_path):
    log(12).to_csv(path := tmp_path / "log.csv", index=False)
    done = command(path, "--window", "3D", "--tz", "Asia/Tokyo", "--out", tmp_path / "out")
    assert "time: 'time', as Unix seconds" in done.stdout, done.stderr
    expected = nt.evolve(nt.snapshots(path, window="3D", tz="Asia/Tokyo"), sizes=[3, 6]).distances()
    written = pd.read_csv(tmp_path / "out/distances.csv", index_col=0)
    assert list(written.index) == list(expected.index) and written.to_numpy() == pytest.approx(
        expected.to_numpy()
    )
    assert pd.read_csv(tmp_path / "out/changes.csv").columns[0] == "snapshot"
    assert len(pd.read_csv(tmp_path / "out/audit.csv")) == len(expected)
    assert "2024-01-01" in (tmp_path / "out/report.html").read_text(encoding="utf-8")


def test_the_command_on_files_that_a_shell_has_sorted(tmp_path):
    folder = folder_of(tmp_path / "in", [f"net{number}" for number in range(1, 13)])
    for number in range(7, 13):
        (folder / f"net{number}.txt").write_text("1 2\n2 3\n3 1\n")
    result = json.loads(command(*sorted(folder.iterdir()), "--json", "--out", tmp_path / "out").stdout)
    assert [change["snapshot"] for change in result["changes"]] == ["net7"]
    assert result["settled"] == {"3": "net7", "6": None}


def test_the_command_names_what_is_wrong(tmp_path):
    done = command(folder_of(tmp_path, ["net"]) / "net.txt", "--out", tmp_path / "out")
    assert (done.returncode, "no column holds times" in done.stderr) == (1, True)


def test_the_profile_distance_has_one_column():
    evolution = nt.evolve(SERIES, metric="profile", samples=2000)
    evolution.append(GRAPHS["g80"], "again")
    distances = evolution.distances()["profile"]
    assert distances["again"] == pytest.approx(
        nt.distance(GRAPHS["g300"], GRAPHS["g80"], metric="profile", samples=2000)
    )
    assert list(distances.index[distances.isna()]) == evolution.gaps
    assert evolution.bounds().shape == evolution.distances().shape


@pytest.mark.parametrize("cut", [{"cumulative": True}, {"window": "7D"}])
def test_overlapping_signatures_without_their_log_are_not_called_settled(cut):
    series = nt.snapshots(log(20), **cut)
    alone = nt.evolve(nt.signatures(series, **QUICK))
    assert alone.settled.isna().all() and "lack their log" in alone.notes[-1]
    assert not any("lack their log" in note for note in nt.evolve(series, **QUICK).notes)


def test_gaps_do_not_cost_a_series_its_attribute_features():
    events = pd.DataFrame({"source": ["a", "a"], "target": ["b", "c"], "time": ["2024-01-01", "2024-01-09"]})
    series = nt.snapshots(events, node_table=pd.DataFrame({"id": [*"abc"], "team": [*"xxy"]}))
    shares = nt.features(series, include="attributes", attributes=None)["team:within_share"]
    assert shares.dropna().tolist() == [1, 0] and len(shares) == 9


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("forms", [{}, {"weighted": True, "directed": True}], ids=str)
def test_every_metric_and_form(metric, forms):
    record, series = METRICS[metric], nt.snapshots(log(7))
    forms = {
        name: True for name in forms if (record.directed if name == "directed" else record.weights != "none")
    }
    evolution = nt.evolve(
        nt.snapshots(log(5.5)), metric=metric, reference="first", **forms, sizes=[3, 5], samples=300
    )
    evolution.extend(series)
    sampling = {"sizes": [3, 5], "samples": 300} if "sizes" in record.options else {}
    comparison = nt.compare(series, metric=metric, **forms, **sampling)
    distances = evolution.distances()
    assert list(distances.columns) == ([3, 5] if record.has_sizes else [metric])
    expected = comparison.distances(5 if record.has_sizes else None).iloc[0]
    assert distances.iloc[:, -1].tolist() == pytest.approx(expected.tolist(), abs=1e-6)
    assert evolution.bounds().shape == distances.shape and list(evolution.settled.index) == [3, 5]
    assert evolution.timeline.signatures.options.directed == ("directed" in forms)


def test_shared_nodes_show_turnover_that_leaves_the_structure_alone():
    edges = np.asarray(GRAPHS["g150"].edge_list())
    series = [edges] * 5 + [np.random.default_rng(0).permutation(40)[edges]] * 5
    evolution = nt.evolve(series, metric="jaccard", **QUICK)
    assert (
        evolution.changes.empty
        and (evolution.distances()["jaccard"] > 0.7).tolist() == [False] * 5 + [True] * 5
    )
    assert "on reaching 5" in " ".join(findings.drift(evolution))


def test_where_the_tests_have_nothing_to_read_they_claim_nothing(tmp_path):
    random = np.random.default_rng(0)
    signed = [np.corrcoef(random.normal(size=(12, 30))) for _ in range(8)]
    for evolution in (
        nt.evolve(signed, metric="correlation"),
        nt.evolve(nt.signatures(GRAPHS, metric="jaccard"), metric="jaccard"),
    ):
        assert evolution.changes.empty and evolution.anomalies.empty and evolution.settled.empty
        assert evolution.period is None and "tests" in evolution.notes[0]
    assert "were not sought" in nt.report(evolution, tmp_path / "report.html").read_text(encoding="utf-8")
    assert "used the weights" in nt.evolve(list(map(np.abs, signed)), metric="correlation", **QUICK).notes[0]


def test_options_that_could_be_misread_are_refused():
    with pytest.raises(nt.InputError, match=r"'1min' or '1M'"):
        nt.snapshots(log(2), every="1m")
    with pytest.raises(nt.InputError, match=r"window='3m' could mean"):
        nt.snapshots(log(2), window="3m")
    for call, given in ((nt.snapshots, log(2)), (nt.evolve, GRAPHS)):
        with pytest.raises(nt.InputError, match="dayfirst must be True or False, not 'no'"):
            call(given, dayfirst="no")


def test_a_metric_without_sizes_shows_none():
    path, triangle = [(0, 1), (1, 2)], [(0, 1), (1, 2), (2, 0)]
    evolution = nt.evolve([path, triangle], metric="jaccard")
    assert "n =" not in repr(evolution) and evolution.distances().columns.name is None
    assert "ks, n = 3" in repr(nt.evolve([path, triangle], sizes=[3]))
