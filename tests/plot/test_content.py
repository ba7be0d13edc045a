"""What is drawn is the result, checked against SciPy and the public tables."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

import ntangle as nt
from ntangle import plot
from ntangle._comparison.scaling import principal_coordinates
from ntangle.plot import _layout
from ntangle.plot._marks import tagged
from plot.looks import collection, evaluation, graphs


def places(ax):
    [(dots, names)] = tagged(ax)
    return pd.DataFrame(np.asarray(dots.get_offsets()), names)


def colours(ax):
    shapes, names = tagged(ax)[0]
    return pd.Series([to_hex(colour) for colour in shapes.get_facecolor()], names)


def test_the_tree_is_scipys():
    comparison, _ = collection(50)
    tree, ax = comparison.upgma(5), plot.dendrogram(comparison, 5)
    theirs = hierarchy.dendrogram(tree.linkage, labels=tree.names, no_plot=True)
    assert [label.get_text() for label in ax.get_yticklabels()] == theirs["ivl"]
    expected = np.stack([theirs["dcoord"], (np.array(theirs["icoord"]) - 5) / 10], axis=2).reshape(-1, 8)
    drawn = ax.patches[0].get_path().vertices.reshape(-1, 8)
    np.testing.assert_allclose(sorted(drawn.tolist()), sorted(expected.tolist()))


def test_the_heat_map_is_in_tree_order():
    comparison, _ = collection(50)
    ax, leaves = plot.heatmap(comparison, 8), comparison.upgma(8).leaves
    assert [label.get_text() for label in ax.get_xticklabels()] == leaves
    np.testing.assert_allclose(ax.images[0].get_array(), comparison.distances(8).loc[leaves, leaves])
    assert ax.images[0].origin == "lower" and ax.yaxis_inverted()


@pytest.mark.parametrize("cutoff", [None, 0.1])
def test_links_are_those_of_the_graph(cutoff):
    comparison, _ = collection(50)
    ax = plot.mst(comparison) if cutoff is None else plot.threshold(comparison, cutoff)
    graph = comparison.mst() if cutoff is None else comparison.threshold(cutoff)
    name_at = {tuple(point): name for name, *point in places(ax).itertuples()}
    ends = np.concatenate([path.vertices for path in ax.collections[0].get_paths()]).reshape(-1, 3, 2)[:, :2]
    assert {frozenset(name_at[tuple(end)] for end in link) for link in ends} == {
        frozenset((graph[a], graph[b])) for a, b in graph.edge_list()
    }


@pytest.mark.parametrize("landmarks", [40, 7])
def test_the_map_recovers_points_in_a_plane(landmarks):
    distances = pdist(np.random.default_rng(0).normal(size=(40, 2)))
    rows = _layout.spread(40, landmarks)
    points, shares = principal_coordinates(squareform(distances)[rows], rows)
    np.testing.assert_allclose(pdist(points), distances, atol=1e-9)
    assert shares.sum() == pytest.approx(1)


def test_colours_follow_names_and_agree_between_figures():
    comparison, metadata = collection(4)
    by_column = colours(plot.mst(comparison, color="species", metadata=metadata))[comparison.names]
    assert pd.factorize(by_column)[0].tolist() == [0, 1, 2, 2]
    for color in (metadata["species"][::-1], metadata["species"].to_dict(), list(metadata["species"])):
        assert colours(plot.dendrogram(comparison, color=color))[comparison.names].equals(by_column)
    by_number = colours(plot.embedding(comparison, color="mass", metadata=metadata))[comparison.names]
    assert by_number.tolist() == ["#e3e3e3", "#440154", "#21918c", "#fde725"]


def test_folders_colour_by_default():
    comparison = nt.compare(dict(zip(["a/1", "a/2", "b/1", "b/2"], graphs(4), strict=True)), sizes=[4])
    assert [text.get_text() for text in plot.mst(comparison).get_legend().get_texts()] == ["a", "b"]
    assert plot.mst(comparison, color=False).get_legend() is None


def test_networks_that_are_left_out_are_counted():
    comparison = nt.compare([*graphs(3), [(0, 1), (1, 2)]], sizes=[3, 6])
    assert "1 of 4 networks too small" in plot.dendrogram(comparison, 6).get_title("left")
    assert "too small" not in plot.dendrogram(comparison).get_title("left")


def test_density_curves():
    signatures = collection(4)[0].signatures
    [(lines, names)] = tagged(plot.density(signatures, 8))
    for name, curve in zip(names, lines.get_segments(), strict=True):
        np.testing.assert_allclose(curve[curve[:, 1] > 0], signatures[name].density(8).reset_index())


def test_a_twin_has_fewer_triangles_than_a_ring():
    ring = [(node, (node + step) % 200) for node in range(200) for step in (1, 2, 3)]
    own, twin = (line.get_ydata() for line in plot.across_sizes(ring, sizes=[3, 6]).lines)
    assert own[0] == pytest.approx(nt.signature(ring, sizes=[3, 6]).density(3)[1.0])
    assert twin[0] < own[0] / 5


def test_distance_against_size_with_its_bound():
    comparison, _ = collection(4)
    a, b = comparison.names[:2]
    ax = plot.by_size(comparison, a, b)
    distances = comparison.by_size(a, b)
    np.testing.assert_allclose(ax.lines[0].get_xydata(), distances.reset_index())
    band = ax.collections[0].get_paths()[0].vertices
    assert band[band[:, 0] == 5, 1].max() == pytest.approx(distances[5] + comparison.bounds(5).loc[a, b])


def test_explanation_and_ranks_agree_with_the_table():
    comparison, metadata = collection(50)
    table = nt.explain(comparison, metadata, permutations=199)
    bars = plot.explanation(table).containers[0]
    assert [bar.get_width() for bar in bars] == table["r2"].tolist()
    assert [to_hex(bar.get_facecolor()) != "#ffffff" for bar in bars] == (
        table["pvalue_holm"] <= 0.05
    ).tolist()
    ranks = places(plot.neighbour_ranks(comparison, "mass", metadata=metadata))
    assert ranks[0].corr(ranks[1]) == pytest.approx(table.loc["mass", "mst_correlation"])


def test_each_stack_holds_the_probabilities_of_its_network():
    result = evaluation()
    ax = plot.probabilities(result)
    legend = ax.get_legend()
    for text, handle in zip(legend.get_texts(), legend.legend_handles, strict=True):
        layers = [
            layer.get_paths()[0]
            for layer in ax.collections[:6]
            if to_hex(layer.get_facecolor()[0]) == handle.get_color()
        ]
        [label] = [label for label in result.probabilities if label[:5] == text.get_text()[:5]]
        for row, name in enumerate(tagged(ax)[0][1]):
            probes = np.column_stack([np.linspace(0.001, 0.999, 500), np.full(500, row)])
            covered = sum(layer.contains_points(probes).mean() for layer in layers)
            assert covered == pytest.approx(result.probabilities.loc[name, label], abs=0.01)


def test_classification_tables():
    result = evaluation()
    counts = {text.get_position()[::-1]: int(text.get_text()) for text in plot.confusion(result).texts}
    assert counts == {cell: count for cell, count in np.ndenumerate(result.confusion) if count}
    widths = [bar.get_width() for bar in plot.importances(result, kind="impurity", top=3).patches]
    assert widths == result.importances["impurity"].nlargest(3).tolist()
    ax = plot.single_features(result)
    assert [bar.get_width() for bar in ax.patches] == result.single_features.tolist()
    assert [line.get_xdata()[0] for line in ax.lines[1:]] == [result.accuracy, result.baselines["majority"]]


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda c: plot.mst(c, color="nothing"), "no column 'nothing'"),
        (lambda c: plot.mst(c, color=[1, 2]), "2 values for 4 networks"),
        (lambda c: plot.mst(c, color={"x": 1}), "cannot match the values"),
        (lambda c: plot.mst(c, 4), "no size 4"),
        (lambda c: plot.mst(c, ax="left"), "ax must be"),
        (lambda c: plot.mst(c.signatures), "type Comparison, not Signatures"),
        (lambda c: plot.mst(nt.compare(graphs(1))), "two networks"),
        (lambda c: plot.threshold(c, -1), "cutoff"),
        (lambda c: plot.by_size(c, "x", c.names[0]), "no network named 'x'"),
        (lambda c: plot.neighbour_ranks(c, list("abab")), "numbers"),
        (lambda c: plot.explanation(c.distances()), "not a table of"),
        (lambda c: plot.save(plot.mst(c), "figure.doc"), "'.png'"),
    ],
)
def test_mistakes_are_named(draw, message):
    with pytest.raises(nt.InputError, match=message):
        draw(collection(4)[0])


def test_many_curves_without_classes_are_coloured_by_size():
    graphs = [[(at, (at + 1) % nodes) for at in range(nodes)] for nodes in range(10, 22)]
    ax = nt.plot.density(nt.signatures(graphs, sizes=[5]), 5)
    assert len({tuple(colour) for colour in ax.collections[0].get_colors()}) == 12


def test_a_network_whose_strongest_links_are_too_few_is_left_out_of_a_density():
    ring = pd.DataFrame({"source": range(8), "target": np.roll(range(8), 1), "weight": 1.0})
    lopsided = ring.assign(weight=[1000.0] + [1.0] * 7)
    signatures = nt.signatures({"even": ring, "lopsided": lopsided}, weighted=True, sizes=[5])
    ax = plot.density(signatures, 5)
    assert tagged(ax)[0][1] == ["even"] and ax.get_title("left") == "1 of 2 networks too small to show"
    for draw in (lambda one: plot.density(one, 5), plot.across_sizes):
        with pytest.raises(nt.InputError, match="5 nodes among its strongest links"):
            draw(signatures["lopsided"])


def test_options_that_a_figure_cannot_honour_are_refused(tmp_path):
    comparison, _ = collection(50)
    for message, draw in {
        "a tree has no choice of size": lambda: plot.dendrogram(comparison.upgma(), 5),
        "names must be True or False": lambda: plot.heatmap(comparison, names=comparison.names),
        "circular must be True or False": lambda: plot.dendrogram(comparison, circular="no"),
        "takes the axes": lambda: plot.save(comparison, tmp_path / "a.png"),
    }.items():
        with pytest.raises(nt.InputError, match=message):
            draw()
