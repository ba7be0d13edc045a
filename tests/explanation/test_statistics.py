"""Each statistic against scikit-bio, or against its definition written out with hat matrices."""

from itertools import permutations, product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests
from threadpoolctl import threadpool_limits

import ntangle as nt
from ntangle._explanation.metadata import gather_metadata, mst_ranks
from ntangle._inference.controls import Controls
from ntangle._inference.design import Layout, Shuffles
from ntangle._inference.space import DistanceSpace

DRAWS = 20_000
NOISE = 4.5 * 0.5 / DRAWS**0.5
"""Four and a half standard errors of a p-value, at their largest."""


def design(column):
    return pd.get_dummies(column).to_numpy(float) if column.dtype.kind == "O" else column.to_numpy(float)


def hat(*parts):
    matrix = np.column_stack([np.ones(len(parts[0])), *parts])
    return matrix @ np.linalg.pinv(matrix, rcond=1e-10)


def gower(distances):
    centre = np.eye(len(distances)) - 1 / len(distances)
    return -0.5 * centre @ np.square(distances) @ centre


def adjusted(matrix, projection):
    raw = np.trace(projection @ matrix) / np.trace(matrix)
    return 1 - (1 - raw) * (len(matrix) - 1) / (len(matrix) - np.trace(projection))


def controls(comparison):
    """The columns that are held fixed."""
    nodes, edges = np.array([(one.num_nodes, one.num_edges) for one in comparison.signatures.values()]).T
    return Controls.size_and_density(nodes, edges).basis(len(nodes))


def share_as_high(statistics):
    return np.mean(np.array(statistics) >= statistics[0] - 1e-9)


def permuted(matrix, reduced, full, orders):
    """The exact p-value over ``orders``, of which the first moves nothing."""
    rest = np.eye(len(matrix)) - reduced
    residual = rest @ matrix @ rest
    own = np.diag(residual)
    terms = ((full - reduced)[np.ix_(order, order)] for order in orders)
    return share_as_high(
        [(np.vdot(term, residual) - np.diag(term) @ own) / (np.diag(term) @ abs(own)) for term in terms]
    )


def flipped(matrix, reduced, full, units):
    """The exact p-value over all the signs of ``units``."""
    rest = np.eye(len(matrix)) - reduced
    signs = np.array(list(product([1, -1], repeat=max(units) + 1)))[:, units]
    terms = (rest @ ((full - reduced) * np.outer(one, one)) @ rest for one in signs)
    return share_as_high([np.vdot(term, matrix) / np.trace(term) for term in terms])


def ranked(column):
    return design(column.rank() if column.dtype.kind == "f" else column)


def first(comparison, count):
    return nt.compare(comparison.signatures.subset(comparison.names[:count]))


def test_a_category_agrees_with_permanova(comparison, metadata):
    peer = pytest.importorskip("skbio.stats.distance")
    metadata = metadata.assign(balanced=list("abcde") * 9)
    table = nt.explain(comparison, metadata[["model", "balanced"]], permutations=DRAWS)
    distances = peer.DistanceMatrix(comparison.distances().to_numpy())
    for name in ("model", "balanced"):
        # Its OpenMP threads spin at each permutation, which takes minutes on a busy machine.
        with threadpool_limits(1):
            theirs = peer.permanova(distances, list(metadata[name]), permutations=DRAWS // 4, seed=0)
        assert table.loc[name, "pseudo_f"] == pytest.approx(theirs["test statistic"])
        if name == "balanced":
            assert table.loc[name, "pvalue"] == pytest.approx(theirs["p-value"], abs=NOISE * 5**0.5)


@pytest.mark.usefixtures("smooth_controls")
@pytest.mark.parametrize("n", [None, 4])
def test_shares_follow_their_definition(comparison, metadata, n):
    table = nt.explain(comparison, metadata, n=n)
    matrix, held = gower(comparison.distances(n).to_numpy()), controls(comparison)
    assert np.linalg.eigvalsh(matrix)[0] < -1e-4 or n == 4, "the distances should not be Euclidean"
    assert table.attrs["controls_r2"] == pytest.approx(adjusted(matrix, hat(held)))
    for name, column in metadata.items():
        assert table.loc[name, "r2"] == pytest.approx(adjusted(matrix, hat(design(column))))
        added = adjusted(
            matrix, hat(ranked(column.astype(float) if name == "score" else column), held)
        ) - adjusted(matrix, hat(held))
        assert table.loc[name, "partial_r2"] == pytest.approx(added)
    nodes = [float(one.num_nodes) for one in comparison.signatures.values()]
    assert table.loc["(size)", "r2"] == pytest.approx(adjusted(matrix, hat(nodes)))
    assert table["r2"].is_monotonic_decreasing


@pytest.fixture
def smooth_controls(monkeypatch):
    """No steps or kinks are added, so that the controls are the same for every column."""
    monkeypatch.setattr("ntangle._inference.design.MOST_BREAKS", 0)


@pytest.mark.usefixtures("smooth_controls")
def test_free_draws_approach_the_exact_test(comparison, metadata):
    few, metadata = first(comparison, 7), metadata[:7][["model", "noise"]]
    table = nt.explain(few, metadata, permutations=DRAWS)
    matrix, held, orders = gower(few.distances().to_numpy()), controls(few), list(permutations(range(7)))
    for name, column in metadata.items():
        alone = permuted(matrix, hat(np.ones(7)), hat(design(column)), orders)
        partial = flipped(matrix, hat(held), hat(held, ranked(column)), range(7))
        assert table.loc[name, ["pvalue", "partial_pvalue"]].tolist() == pytest.approx(
            [alone, partial], abs=NOISE
        )


@pytest.mark.usefixtures("smooth_controls")
def test_draws_within_groups_approach_the_exact_test(comparison, metadata):
    few, metadata = first(comparison, 10), metadata[:10][["model", "noise"]]
    groups = pd.Series(list("aaaabbbccc"), few.names)
    table = nt.explain(few, metadata, groups=groups, permutations=DRAWS)
    matrix, held, blocks = gower(few.distances().to_numpy()), controls(few), design(groups)
    orders = [sum(parts, ()) for parts in product(*map(permutations, [range(4), range(4, 7), range(7, 10)]))]
    for name, column in metadata.items():
        alone = permuted(matrix, hat(blocks), hat(blocks, design(column)), orders)
        partial = flipped(matrix, hat(blocks, held), hat(blocks, held, ranked(column)), range(10))
        assert table.loc[name, ["within_pvalue", "partial_within_pvalue"]].tolist() == pytest.approx(
            [alone, partial], abs=NOISE
        )


def test_many_groups_are_flipped_whole(comparison, metadata):
    groups = np.arange(45) % 12
    table = nt.explain(comparison, metadata["noise"], groups=groups, permutations=DRAWS)
    matrix, blocks = gower(comparison.distances().to_numpy()), np.eye(12)[groups]
    exact = flipped(matrix, hat(blocks), hat(blocks, metadata["noise"]), groups)
    assert table.loc["noise", "within_pvalue"] == pytest.approx(exact, abs=NOISE)


@pytest.mark.usefixtures("smooth_controls")
def test_draws_among_groups_approach_the_exact_test(comparison):
    groups = np.repeat(range(7), [1, 2, 4, 6, 8, 10, 14])
    of_groups = pd.DataFrame({"diet": list("ababbab"), "mass": [3.0, 1, 4, 1, 5, 9, 2]})
    columns = of_groups.iloc[groups].set_axis(comparison.names)
    table = nt.explain(comparison, columns, groups=groups, permutations=DRAWS)
    means = (np.eye(7)[groups] / np.bincount(groups)).T
    matrix = means @ gower(comparison.distances().to_numpy()) @ means.T
    held, orders = means @ controls(comparison)[:, :2], list(permutations(range(7)))
    assert set(table.loc[list(columns), "permuted"]) == {"among groups"}
    alone = permuted(matrix, hat(np.ones(7)), hat(design(of_groups["diet"])), orders)
    partial = flipped(matrix, hat(held), hat(held, design(of_groups["diet"])), range(7))
    assert table.loc["diet", ["pvalue", "partial_pvalue"]].tolist() == pytest.approx(
        [alone, partial], abs=NOISE
    )


def test_holm(comparison, metadata):
    table = nt.explain(comparison, metadata)
    for test in ("pvalue", "partial_pvalue"):
        tested = table.dropna(subset=test)
        assert tested[f"{test}_holm"].tolist() == pytest.approx(multipletests(tested[test], method="holm")[1])
    assert table.loc["model", "partial_pvalue"] == 0.001


def test_mantel(comparison, metadata):
    peer = pytest.importorskip("skbio.stats.distance")
    table = nt.explain(comparison, metadata)
    for name, column in metadata.items():
        values = column.to_numpy()
        gaps = (
            np.not_equal.outer(values, values)
            if name in ("model", "colour")
            else abs(np.subtract.outer(values, values))
        )
        theirs = peer.mantel(comparison.distances().to_numpy(), gaps.astype(float), permutations=0)[0]
        assert table.loc[name, "mantel"] == pytest.approx(theirs)


def test_spanning_tree_correlation_with_tied_ranks(comparison, metadata):
    tree = nx.minimum_spanning_tree(nx.from_numpy_array(comparison.distances().to_numpy()))
    ranks = stats.rankdata(metadata["score"])
    around = [ranks[list(tree[node])].mean() for node in range(45)]
    assert nt.explain(comparison, metadata).loc["score", "mst_correlation"] == pytest.approx(
        stats.pearsonr(ranks, around)[0]
    )
    drawn = mst_ranks(comparison, gather_metadata(comparison, metadata).values["score"])
    assert drawn.to_numpy() == pytest.approx(np.column_stack([ranks, around]))


@pytest.mark.parametrize("groups", [None, [0, 0, 1, 1, 2, 2, 2, 3, 3]])
def test_nearest_neighbours_share_ties_and_leave_out_the_group(groups):
    graphs = [nx.path_graph(5 + i) for i in range(5)] + [nx.complete_graph(5 + i) for i in range(4)]
    comparison, labels = nt.compare(graphs, sizes=[3, 4]), np.array(list("aababbbcc"))
    table = nt.explain(comparison, pd.DataFrame({"kind": labels}, comparison.names), groups=groups)
    group, hits, chances = np.array(groups or range(9)), [], []
    for row, distances in enumerate(comparison.distances().to_numpy()):
        others = group != group[row]
        hits.append(np.mean(labels[others & (distances == distances[others].min())] == labels[row]))
        chances.append(np.mean(labels[others] == labels[row]))
    assert table.loc["kind", ["nn_accuracy", "nn_chance"]].tolist() == pytest.approx(
        [np.mean(hits), np.mean(chances)]
    )


def test_negative_axes_neither_lift_a_share_above_one_nor_turn_the_test_round():
    random = np.random.default_rng(0)
    points = random.normal(size=(60, 3)) * [1, 1, 0.5]
    # Squared Euclidean distances are far from Euclidean.
    distances = np.square(points[:, None] - points).sum(axis=2)
    space, layout = DistanceSpace(distances), Layout(60, controls=Controls(tuple(points[:, :2].T)))
    assert space.controls_r2(layout.whole) == 1
    assert space.test(layout.designs(points[:, 2]), Shuffles(999, 0)).pvalue <= 0.01


def test_ties_survive_rounding_among_many_networks():
    """Two kinds of network, and two odd values: each permutation gives one of three sums."""
    kinds = np.arange(1500) < 600
    space, layout = DistanceSpace(0.37 * np.not_equal.outer(kinds, kinds)), Layout(1500)
    for odd, exact in (([0, 1], 0.4**2 + 0.6**2), ([0, 1499], 1)):
        levels = np.isin(np.arange(1500), odd).astype(np.uint32)
        for values in (levels, levels.astype(float)):
            pvalue = space.test(layout.designs(values), Shuffles(999, 0)).pvalue
            assert pvalue == pytest.approx(exact, abs=0.06 * (exact < 1))


def test_results_depend_on_the_seed_alone(comparison, metadata):
    table = nt.explain(comparison, metadata, threads=1)
    backwards = nt.compare(comparison.signatures.subset(comparison.names[::-1]))
    pd.testing.assert_frame_equal(table, nt.explain(backwards, metadata[::-1], threads=3), check_exact=True)
    assert nt.explain(comparison, metadata[["noise"]]).loc["noise", "pvalue"] == table.loc["noise", "pvalue"]
    assert not nt.explain(comparison, metadata, seed=1)["pvalue"].equals(table["pvalue"])
