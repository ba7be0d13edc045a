"""Labels, groups, folds, colours and metadata are matched to networks by one rule."""

import numpy as np
import pandas as pd
import pytest

import ntangle as nt
from ntangle._input.matching import match_rows, match_table, match_values

NAMES = [f"sub-{number}_ses-1_dti" for number in (1, 12, 123, 7)]
VALUES = ["a", "b", "c", "d"]


@pytest.mark.parametrize(
    "keys",
    [NAMES, [f"data/{name}.csv" for name in NAMES], ["sub-1", "SUB-12", "sub_123", "sub-7_ses-1"]],
)
def test_every_form_gives_the_same_values(keys):
    series = pd.Series(VALUES, keys)[::-1]
    table = match_table(series.rename("kind").reset_index(), NAMES).table
    for given in (series, series.to_dict(), series.to_frame(), "kind", VALUES, np.array(VALUES)[:, None]):
        found = match_values(given, NAMES, "label", metadata=table)
        assert list(found.items()) == list(zip(NAMES, VALUES, strict=True))


def test_a_part_of_a_name_must_fit_one_network():
    names = [*NAMES, "sub-7_ses-2_dti"]
    given = dict(zip(["sub-1", "sub-12", "sub-123", "sub-7"], VALUES, strict=True))
    with pytest.raises(nt.InputError, match="'sub-7' fits several networks"):
        match_values(given, names, "label")
    assert match_values(given, names, "label", complete=False).isna().tolist() == [0, 0, 0, 1, 1]
    with pytest.raises(nt.InputError, match="no column"):
        match_rows(pd.DataFrame({"id": ["run-1", "run-2"]}), ["run-1.5_a", "run-2.5_a"])


def test_plain_numbers_are_parts_of_names_only_under_the_heading_of_an_id():
    names, table = ["net_10", "net_20", "net_30"], pd.DataFrame({"age": [30, 10, 20], "kind": list("cab")})
    with pytest.raises(nt.InputError, match="no column"):
        match_rows(table, names)
    assert match_rows(table.rename(columns={"age": "mouse_id"}), names).table["kind"].tolist() == list("abc")


def test_a_series_goes_with_listed_graphs_by_position_unless_it_holds_their_names():
    numbered = pd.Series(VALUES, [2, 0, 3, 1])
    assert match_values(numbered, "0123", "group").tolist() == VALUES
    assert match_values(numbered.rename(index=str), "0123", "group").tolist() == list("bdac")
    assert match_values(numbered.to_dict(), "0123", "group").tolist() == list("bdac")
    assert match_values(numbered, NAMES, "group", in_order=True).tolist() == VALUES
    with pytest.raises(nt.InputError, match="cannot match the groups"):
        match_values(numbered, NAMES, "group")
    with pytest.raises(nt.InputError, match="shuffled"):
        match_table(numbered, "0123")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (VALUES[:2], "2 labels for 4 networks"),
        (["a", " ", None, "d"], "missing for 2 of the 4 networks"),
        (set(VALUES), "not set"),
        (np.eye(4), "not ndarray"),
        ("sort", "no column 'sort'.*'kind'"),
        ("file", "names the networks"),
    ],
)
def test_values_that_cannot_be_matched(given, message):
    table = match_table(pd.DataFrame({"file": NAMES, "kind": VALUES}), NAMES).table
    with pytest.raises(nt.InputError, match=message):
        match_values(given, NAMES, "label", metadata=table)


def test_keys_that_name_no_network_are_not_called_a_table():
    with pytest.raises(nt.InputError, match=r"none of their keys \('x'\) names one of 'a' and 'b'"):
        match_values({"x": 1}, ["a", "b"], "colour")
