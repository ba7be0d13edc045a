"""Tables as users have them, and collections with little in them."""

import json
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import ntangle as nt
from ntangle._cli import explanation
from ntangle._cli.output import OutputFolder
from ntangle._cli.session import session

OWN = ["(size)", "(mean degree)", "(density)"]


def same(a, b):
    pd.testing.assert_frame_equal(a, b, atol=1e-9)


@pytest.mark.parametrize("form", ["frame", "csv", "semicolons", "row numbers", "xlsx"])
def test_any_form_of_table_gives_one_result(comparison, metadata, form, tmp_path):
    table = metadata[["noise", "model", "colour", "score"]].assign(file=metadata.index + ".graphml")
    table = table[::-1].reset_index(drop=True)
    path = tmp_path / ("table.xlsx" if form == "xlsx" else "table.csv")
    if form == "xlsx":
        table.to_excel(path, index=False)
    else:
        style = {"sep": ";", "decimal": ","} if form == "semicolons" else {}
        table.to_csv(path, index=form == "row numbers", **style)
    same(nt.explain(comparison, table if form == "frame" else path), nt.explain(comparison, metadata))


def test_unmatched_rows_and_networks_are_reported(comparison, metadata):
    with pytest.warns(nt.NtangleWarning) as caught:
        table = nt.explain(comparison, metadata.rename(index={"g07": "stray"}))
    assert [str(warning.message).split(": ")[1] for warning in caught] == ["'stray'", "'g07'"]
    assert (table.attrs["unmatched_rows"], table.attrs["without_row"]) == (["stray"], ["g07"])
    assert table.loc[["noise", "(size)"], "networks"].tolist() == [44, 45]


@pytest.mark.parametrize("groups", [None, "colour"])
def test_a_missing_value_leaves_the_network_out_of_that_column_alone(comparison, metadata, groups):
    gaps = metadata.astype({"model": object})
    gaps.loc[gaps.index[:5], "noise"] = [np.nan, np.inf, -np.inf, np.nan, np.nan]
    gaps.loc[gaps.index[:5], "model"] = [None, np.nan, "", "  ", pd.NA]
    table = nt.explain(comparison, gaps, groups=groups).filter(regex="(?<!holm)$")
    rest = nt.explain(nt.compare(comparison.signatures.subset(gaps.index[5:])), metadata[5:], groups=groups)
    same(table.loc[["noise", "model"]], rest.loc[["noise", "model"], table.columns])
    same(table.loc[["score"]], nt.explain(comparison, metadata, groups=groups).loc[["score"], table.columns])


def test_columns_that_explain_nothing_are_skipped_and_named(comparison, metadata):
    numbers = np.arange(45)
    more = metadata.assign(
        title=[f"network {number // 2 if number < 6 else number}" for number in numbers],
        sample_id=numbers,
        day=numbers,
        site="here",
        one=0.1,
        blank=np.nan,
        rare=[1, 2] + [None] * 43,
    )
    table = nt.explain(comparison, more)
    assert set(table.index) == {*metadata, "day", *OWN}
    assert table.attrs["skipped"] == {
        **dict.fromkeys(["title", "sample_id"], "id-like"),
        **dict.fromkeys(["site", "one"], "constant"),
        **dict.fromkeys(["blank", "rare"], "fewer than 3 values"),
    }
    assert "title" in nt.explain(comparison, more, categorical="title").index


def test_a_value_means_the_same_in_any_type(comparison, metadata):
    score = metadata["score"]
    days = pd.Timestamp("2024-03-01") + pd.to_timedelta(score, "D")
    numbers = {
        "text": score.astype(str),
        "nullable": score.astype("Int64"),
        "huge": score * 1e300,
        "tiny": score * 1e-300,
        "shifted": score + 1e15,
        "time": days,
        "zoned": days.dt.tz_localize("Asia/Tokyo"),
        "date": days.dt.date,
        "iso": days.dt.strftime("%Y-%m-%d"),
        "day first": (days + pd.Timedelta(days=10)).dt.strftime("%d/%m/%Y"),
        "month name": days.dt.strftime("%d %b %Y"),
        "span": days - days.min(),
    }
    categories = {
        "declared": score,
        "typed": score.astype("category"),
        "study_id": score,
        "season": score.map(lambda at: f"{2010 + at}-{11 + at}"),
        "padded": "0" + score.astype(str),
        "spaced": "s" + score.astype(str) + [" ", "", ""] * 15,
    }
    table = nt.explain(comparison, pd.DataFrame(numbers | categories), categorical=["declared"], groups=False)
    for kind, columns in (("number", numbers), ("category", categories)):
        expected = nt.explain(comparison, score, categorical=["score"] * (kind == "category")).loc["score"]
        for name in columns:
            found = table.loc[name, ["kind", "r2", "pvalue"]].tolist()
            assert found == [kind, pytest.approx(expected["r2"]), expected["pvalue"]], name


def test_a_word_among_numbers_is_missing_and_reported(comparison, metadata):
    worded = metadata["noise"].astype(object)
    worded["g03"] = "unknown"
    with pytest.warns(nt.NtangleWarning, match="'unknown' .for g03"):
        table = nt.explain(comparison, worded)
    same(table, nt.explain(comparison, metadata["noise"].mask(metadata.index == "g03")))


def test_own_columns_never_collide(comparison, metadata):
    table = nt.explain(comparison, metadata.set_axis(["size", "(size)", "twice", "twice"], axis=1))
    plain = nt.explain(comparison, metadata)
    ours = table.loc[["size", "(size)", "twice", "(twice)", "((size))"], "r2"]
    assert ours.tolist() == pytest.approx(plain.loc[[*metadata, "(size)"], "r2"].tolist())


def test_a_copy_of_a_control_adds_nothing(comparison):
    nodes = pd.Series({name: one.num_nodes for name, one in comparison.signatures.items()}, name="nodes")
    assert nt.explain(comparison, nodes).loc[["nodes", *OWN], "partial_pvalue"].isna().all()


def test_what_came_with_the_networks_is_metadata(comparison, metadata):
    labelled = nt.Signatures(
        replace(
            comparison.signatures.contents, labels=metadata["score"].to_dict(), metadata=metadata[["noise"]]
        )
    )
    table = nt.explain(nt.compare(labelled))
    given = metadata[["score", "noise"]].rename(columns={"score": "label"})
    same(table, nt.explain(comparison, given, categorical=["label"]))
    same(table, nt.explain(nt.compare(labelled), labelled.labels))


def test_groups_in_any_form(comparison, metadata):
    score, rest = metadata["score"], metadata.drop(columns="score")
    table = nt.explain(comparison, metadata, groups="score")
    free = nt.explain(comparison, metadata, categorical="score").loc["score", "pvalue"]
    assert table.loc["score", ["kind", "permuted", "pvalue"]].tolist() == ["category", "freely", free]
    for groups in (score[::-1], score.to_dict(), score.tolist(), score.rename(lambda name: f"{name}.csv")):
        assert nt.explain(comparison, rest, groups=groups)["pvalue"].equals(table["pvalue"].drop("score"))
    with pytest.warns(nt.NtangleWarning, match="no group"):
        table = nt.explain(comparison, rest, groups=score[2:])
    assert table.attrs["without_group"] == ["g00", "g01"] and set(table["networks"]) == {43}


def test_one_group_or_one_for_each_changes_no_test(comparison, metadata):
    tests = ["pvalue", "partial_pvalue"]
    for groups in ([0] * 45, range(45)):
        same(nt.explain(comparison, metadata, groups=groups)[tests], nt.explain(comparison, metadata)[tests])


def test_networks_too_small_for_one_size_are_left_out(comparison, metadata):
    small = nt.signatures({"pair": nx.path_graph(2), "none": nx.empty_graph(0)}, sizes=range(3, 9))
    more = pd.concat([metadata, metadata[:2].set_axis(list(small))])
    joined = nt.compare(comparison.signatures.join(small))
    table = nt.explain(joined, more, n=3)
    same(table, nt.explain(comparison, metadata, n=3))
    assert table.attrs["left_out"] == ["pair", "none"]
    assert nt.explain(joined, more).loc["noise", "networks"] == 47


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("count", [3, 4, 5])
@pytest.mark.parametrize("groups", [None, "model"])
def test_few_networks_prove_nothing(comparison, metadata, count, groups):
    table = nt.explain(
        nt.compare(comparison.signatures.subset(metadata.index[:count])), metadata[:count], groups=groups
    )
    assert table["r2"].le(1).all() and (groups or table["pvalue"].notna().all())
    if count < 5:
        assert table["partial_r2"].isna().all() and not table["pvalue_holm"].le(0.05).any()


@pytest.mark.filterwarnings("error")
def test_networks_at_no_distance():
    comparison = nt.compare([nx.path_graph(nodes) for nodes in range(30, 38)])
    table = nt.explain(comparison, pd.DataFrame({"kind": list("aabbaabb")}))
    assert (
        table["r2"].eq(0).all() and table["pvalue"].eq(1).all() and table.loc["kind", "partial_pvalue"] == 1
    )
    copies = nt.explain(nt.compare([nx.path_graph(30)] * 4))
    assert copies.empty and list(copies) == list(table) and list(copies.attrs["skipped"]) == OWN


def test_no_permutations(comparison, metadata):
    table = nt.explain(comparison, metadata, permutations=0)
    assert table.filter(like="pvalue").isna().all(axis=None)
    assert table["r2"].equals(nt.explain(comparison, metadata)["r2"])


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ({"groups": "studdy"}, "'studdy'.*'colour'"),
        ({"groups": [1, 2]}, "45 networks"),
        ({"categorical": ["nope"]}, "'nope'"),
        ({"permutations": -1}, "permutations"),
        ({"n": 30}, "no size 30"),
        ({"metadata": pd.DataFrame({"a": ["x", "y"]})}, "no column"),
        ({"comparison": [nx.path_graph(3)]}, "ntangle.compare"),
        ({"comparison": nt.compare([nx.path_graph(4)] * 2), "metadata": None}, "needs 3 networks"),
    ],
)
def test_bad_input(comparison, metadata, option, message):
    with pytest.raises(nt.InputError, match=message):
        nt.explain(**{"comparison": comparison, "metadata": metadata} | option)


@pytest.mark.parametrize("as_json", [False, True])
def test_the_command_prints_and_writes_the_table(comparison, metadata, as_json, tmp_path, capsys):
    metadata.to_csv(tmp_path / "about.csv")
    with session(as_json) as current:
        output = OutputFolder(tmp_path / "out", [explanation.FILE])
        explanation.explain(comparison, output, current, metadata=tmp_path / "about.csv", groups="colour")
    table, printed = nt.explain(comparison, metadata, groups="colour"), capsys.readouterr().out
    written = pd.read_csv(tmp_path / "out/explain.csv", index_col="column")
    assert written["r2"].to_dict() == pytest.approx(table["r2"].to_dict())
    if as_json:
        assert [row["column"] for row in json.loads(printed)["explain"]["table"]] == list(table.index)
    else:
        assert f"{table.loc['model', 'r2']:.3f}" in printed and "within groups" in printed


def test_notes_name_what_would_mislead(comparison, metadata):
    more = metadata.assign(
        skewed=np.exp(20 * (metadata["model"] == "geometric") + 5 * metadata["noise"]),
        lone=np.arange(45) == 0,
        share=[f"{share}%" for share in range(45)],
    )
    table = nt.explain(comparison, more, groups="colour")
    logarithm = nt.explain(comparison, np.log(more["skewed"])).loc["skewed", "r2"]
    assert table.loc["skewed", "note"] == f"its logarithm has r2 {logarithm:.3f}"
    assert "only 1 of 4 groups" in table.loc["lone", "note"]
    assert "write numbers as" in table.attrs["skipped"]["share"]


def test_dates_that_could_be_read_two_ways_are_reported(comparison, metadata):
    with pytest.warns(nt.NtangleWarning, match="2024-12-31"):
        table = nt.explain(comparison, (metadata["score"] + 1).astype(str) + "/6/2024")
    assert table.loc["score", "kind"] == "category"


@pytest.mark.parametrize("typo", ["North", "north."])
def test_a_respelled_level_or_class_is_pointed_out(typo):
    graphs = nt.model_families(each=2)
    sites = pd.DataFrame(
        {"site": ["north", "south"] * 4 + [typo] * 2, "gene": ["Aa", "AA"] * 5}, list(graphs)
    )
    with pytest.warns(nt.NtangleWarning, match=f"'north' and '{typo}' are taken as different values") as seen:
        nt.explain(nt.compare(graphs, samples=50), sites, permutations=0)
    assert len(seen) == 1
    with pytest.warns(nt.NtangleWarning, match="are taken as different classes"):
        nt.NetworkClassifier("knn", include="basic").fit(graphs, sites["site"])
