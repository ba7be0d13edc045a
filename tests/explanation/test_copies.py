"""Copies of one network count once. Their false alarms are simulated in ``benches/calibration``."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import ntangle as nt


def explained(graphs, values, groups=None, **options):
    comparison = nt.compare(graphs, sizes=[4, 6], samples=500, **options)
    return nt.explain(comparison, pd.DataFrame({"x": values}, comparison.names), groups=groups)


def test_copies_give_the_pvalue_of_the_distinct_networks():
    random = np.random.default_rng(0)
    graphs = [nx.gnp_random_graph(25, random.uniform(0.2, 0.5), seed=seed) for seed in range(9)]
    values, which = random.normal(size=9), np.array([*range(9), 2, 2, 5])
    # Names are sorted before they are permuted, so the copies are named to come last.
    copies = {f"{place:02}": graphs[one] for place, one in enumerate(which)}
    with pytest.warns(nt.NtangleWarning, match="5 networks are copies of 2 networks"):
        table = explained(copies, values[which])
    assert table.attrs["groups_origin"] == "copies"
    assert table.loc["x", "pvalue"] == explained(graphs, values).loc["x", "pvalue"]
    assert explained(copies, values[which], groups=False).loc["x", "permuted"] == "freely"


@pytest.mark.parametrize(
    "graphs",
    [
        [nx.complete_graph(30)] * 4 + [nx.path_graph(6)] * 4,
        [nx.random_labeled_tree(30, seed=seed) for seed in range(8)],
    ],
    ids=["equal by chance", "different, though at distance 0"],
)
def test_other_networks_stay_independent(graphs):
    assert explained(graphs, np.arange(8.0)).attrs["groups_origin"] is None


def test_full_matrices_are_copies_if_their_weights_are_equal():
    matrices = [np.corrcoef(np.random.default_rng(seed).random((12, 20))) + 1 for seed in [*range(7), 0]]
    with pytest.warns(nt.NtangleWarning, match="2 networks are copies of 1 network"):
        explained(matrices, np.arange(8.0), weighted=True)
