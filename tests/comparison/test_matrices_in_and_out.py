"""A user's own distances, and distances as coordinates, kernels and outliers."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import PCA
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC

import ntangle as nt
from ntangle._comparison import graphs, scaling

POINTS = np.random.default_rng(0).normal(size=(24, 3)) + 4 * (np.arange(24) % 2)[:, None]
NAMES = [f"site {23 - row:03}" for row in range(24)]
MATRIX = pd.DataFrame(squareform(pdist(POINTS)), NAMES, NAMES)


def given(matrix):
    return nt.compare(matrix, metric="precomputed")


def of_points(points):
    return given(squareform(pdist(points)))


def test_a_matrix_goes_to_the_trees_and_tests():
    comparison = given(MATRIX[sorted(NAMES)])
    assert comparison.distances().equals(MATRIX) and comparison.bounds().isna().all(axis=None)
    np.testing.assert_allclose(comparison.upgma().linkage[:, 2], linkage(POINTS, "average")[:, 2])
    assert comparison.closest(1)["distance"][0] == pdist(POINTS).min() and comparison.mst().num_edges() == 23
    table = nt.explain(comparison, pd.DataFrame({"side": ["left", "right"] * 12}, NAMES), permutations=199)
    assert list(table.index) == ["side"] and table.loc["side", "pvalue"] < 0.02
    with pytest.raises(nt.InputError, match="no choice of size"):
        comparison.distances(5)
    with pytest.raises(nt.InputError, match="sizes= does not apply"):
        nt.compare(MATRIX, metric="precomputed", sizes=[4])


@pytest.mark.parametrize(
    ("name", "save", "named"),
    [
        ("pandas.csv", MATRIX.to_csv, True),
        ("no index.tsv", lambda path: MATRIX.to_csv(path, sep="\t", index=False), True),
        ("european.csv", lambda path: MATRIX.to_csv(path, sep=";", decimal=",", encoding="utf-8-sig"), True),
        ("r.txt", lambda path: MATRIX.to_csv(path, sep=" ", index_label=False), True),
        ("numbered.csv", pd.DataFrame(MATRIX.to_numpy()).to_csv, False),
        ("bare.txt", lambda path: np.savetxt(path, MATRIX), False),
        ("bare.csv", lambda path: np.savetxt(path, MATRIX, delimiter=","), False),
        ("single.npy", lambda path: np.save(path, MATRIX.to_numpy(np.float32)), False),
    ],
)
def test_a_matrix_is_read_as_people_save_it(tmp_path, name, save, named):
    save(tmp_path / name)
    comparison = given(tmp_path / name)
    np.testing.assert_allclose(comparison.distances(), MATRIX, rtol=1e-6)
    assert comparison.names == (NAMES if named else list(map(str, range(24))))


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        (np.ones((2, 3)), "square"),
        (pdist(POINTS), "squareform"),
        ([[0, 1], [2, 0]], "symmetric, but from '0' to '1' it is 1, and 2 the other way"),
        ([[0, -1], [-1, 0]], "non-negative"),
        ([[0, np.nan], [np.nan, 0]], "missing"),
        ([[1, 0.5], [0.5, 1]], "zero on the diagonal"),
        ([["a", "b"], ["c", "d"]], "numbers"),
        (MATRIX.rename(columns={"site 003": "other"}), "same names; only one has 'other' and 'site 003'"),
    ],
)
def test_a_matrix_that_holds_no_distances_is_refused(matrix, message):
    with pytest.raises(nt.InputError, match=message):
        given(matrix)


@pytest.mark.parametrize("most_for_dense", [1500, 10])
def test_coordinates_are_the_principal_components_of_points(monkeypatch, most_for_dense):
    monkeypatch.setattr(scaling, "_MOST_FOR_DENSE", most_for_dense)
    points = np.random.default_rng(1).normal(size=(120, 3)) * [5, 2, 1]
    found, pca = of_points(points).coordinates(4), PCA().fit(points)
    np.testing.assert_allclose(found.abs().iloc[:, :3], np.abs(pca.transform(points)), atol=1e-8)
    np.testing.assert_allclose(found.attrs["explained"], [*pca.explained_variance_ratio_, 0], atol=1e-12)
    assert list(found.index) == list(map(str, range(120))) and not found["PC4"].any()


def test_the_kernel_is_positive_semi_definite_and_feeds_a_classifier():
    kernel = given(MATRIX).kernel()
    np.testing.assert_allclose(kernel, np.exp(-MATRIX / np.median(pdist(POINTS))))
    assert cross_val_score(SVC(kernel="precomputed"), kernel, np.arange(24) % 2, cv=3).mean() == 1
    bent = given(MATRIX**3).kernel().to_numpy()
    assert np.linalg.eigvalsh(np.exp(-(MATRIX**3) / np.median(pdist(POINTS) ** 3))).min() < -0.01
    assert np.linalg.eigvalsh(bent).min() > -1e-12 and (bent == bent.T).all()
    np.testing.assert_allclose(bent.diagonal(), 1)


def test_two_outliers_do_not_hide_each_other():
    points = np.vstack([POINTS, [[30, 0, 0], [30, 0, 0.01]]])
    table = of_points(points).outliers()
    assert sorted(table.index[:2]) == sorted(table.query("outlier").index) == ["24", "25"]
    third_nearest = np.sort(squareform(pdist(points)))[:, 3]
    assert table.attrs["k"] == 3 and table["score"].tolist() == sorted(third_nearest, reverse=True)


@pytest.mark.parametrize(
    "points",
    [POINTS, np.zeros((12, 1)), [[0], [9]], [[0]], np.vstack([POINTS / 50, POINTS[:8:2] + 20])],
    ids=["clusters", "copies", "two", "one", "a small, loose cluster"],
)
def test_it_says_when_there_is_none(points):
    table = of_points(points).outliers()
    assert len(table) == len(points) and not table["outlier"].any()


def test_one_that_differs_from_many_copies_is_an_outlier():
    assert of_points([[0]] * 11 + [[1]]).outliers().query("outlier").index.tolist() == ["11"]


def test_passes_over_a_matrix_give_the_same_in_small_blocks(monkeypatch):
    points = np.vstack([POINTS, POINTS[:2], [(60, 0, 0)]])
    exact = squareform(pdist(points))
    rounded = exact + np.triu(exact) * 1e-8

    def results():
        comparison = nt.compare(rounded, metric="precomputed")
        return comparison.distances(), comparison.outliers(), comparison.closest(3), comparison.closest(70)

    whole = results()
    monkeypatch.setattr(graphs, "CELLS_AT_ONCE", 60)
    assert all(ours.equals(theirs) for ours, theirs in zip(results(), whole, strict=True))
    distances, outliers, _, closest = whole
    assert distances.equals(distances.T) and list(outliers.query("outlier").index) == ["26"]
    np.testing.assert_allclose(closest["distance"], np.sort(pdist(points))[:70])
    rounded[20, 9] += 1
    with pytest.raises(nt.InputError, match="symmetric, but from '9' to '20'"):
        results()


def test_coordinates_need_only_one_square_matrix():
    matrix = squareform(pdist(np.random.default_rng(0).normal(size=(600, 3))))
    comparison = nt.compare(matrix, metric="precomputed")
    comparison.coordinates()
    tracemalloc.start()
    comparison.coordinates()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.5 * matrix.nbytes


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("a,name,b\n0,a,2.5\n2.5,b,0\n", None),
        ("name,a,b,\na,0,2.5,\nb,2.5,0,\n", None),
        ("name,a,b\n,0,2.5\n,2.5,0\n", None),
        ("name,a,b\na,0,2.5\nb,2.5,0\nTotal,2.5,2.5\n", "only the rows or only the columns have 'Total'"),
        ("name,a,b,remark\na,0,2.5,new\nb,2.5,0,old\n", "only the rows or only the columns have 'remark'"),
    ],
)
def test_the_names_may_be_in_any_column_and_a_stray_column_is_named(tmp_path, text, problem):
    (path := tmp_path / "matrix.csv").write_text(text)
    if problem is None:
        assert nt.compare(path, metric="precomputed").distances().loc["a", "b"] == 2.5
    else:
        with pytest.raises(nt.InputError, match=problem):
            nt.compare(path, metric="precomputed")


@pytest.mark.parametrize("metric", ["ks", "jensenshannon", "netsimile"])
def test_distances_are_the_same_before_and_after_a_tree(monkeypatch, metric):
    monkeypatch.setattr(graphs, "CELLS_AT_ONCE", 30)
    random = np.random.default_rng(0)
    comparison = nt.compare(
        [random.integers(size, size=(2 * size, 2)) for size in range(4, 16)], metric=metric
    )
    for n in (None, 3, 8) if comparison.sizes else (None,):
        before = comparison.distances(n)
        comparison.upgma(n)
        assert comparison.distances(n).equals(before)
