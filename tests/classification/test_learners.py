"""The plain-array models against scikit-learn and their definitions."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor, RandomForestClassifier
from sklearn.kernel_ridge import KernelRidge as PeerRidge
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from ntangle._classification import kernel
from ntangle._classification.dealing import deal
from ntangle._classification.forest import Forest
from ntangle._classification.learner import ModelSettings
from ntangle._classification.prototypes import Prototypes
from ntangle._classification.target import Target
from ntangle._classification.trees import SHRINKAGES, TreeGrower


def classes(truth):
    return Target(truth.astype(np.uint32), np.arange(truth.max() + 1))


def sample(seed, rows=300, noise=0.0):
    """The class depends on the first two of five columns."""
    random = np.random.default_rng(seed)
    table = random.random((rows, 5), dtype=np.float32)
    truth = (table[:, 0] > 0.5).astype(np.intp) + (table[:, 1] > 0.7)
    return table, classes(np.where(random.random(rows) < noise, random.integers(3, size=rows), truth))


def numbers(seed, rows=300):
    table = np.random.default_rng(seed).random((rows, 5), dtype=np.float32)
    return table, Target(100 * (table[:, 0] - table[:, 1] ** 2).astype(float) - 70, None)


def many_classes(seed, rows=300):
    """With 100 classes, most nodes are too small to have stored sums."""
    table = np.random.default_rng(seed).random((rows, 5), dtype=np.float32)
    return table, Target((table[:, :2] * 10).astype(np.uint32) @ np.uint32([10, 1]), np.arange(100))


def whole(table):
    return {"structure": np.arange(table.shape[1])}


def fit(table, target, size=100, units=None):
    return Forest.fit(table, whole(table), target, units, size, 0, 1)


def grow(table, target, size):
    grower = TreeGrower.of(table, target, None, size, np.random.default_rng(0), 1)
    return grower, grower.grow(np.arange(table.shape[1]), 0, 0, size)


def path(tree, row):
    nodes = [0]
    while (right := tree.splits[nodes[-1], 1]) > 0:
        goes_left = row[tree.splits[nodes[-1], 0]] <= tree.thresholds[nodes[-1]]
        nodes.append(nodes[-1] + 1 if goes_left else int(right))
    return nodes


@pytest.mark.parametrize("make", [lambda seed: sample(seed, noise=0.3), numbers, many_classes])
@pytest.mark.parametrize("shrinkage", [0.0, 20.0])
def test_a_tree_estimates_what_its_training_rows_imply(make, shrinkage):
    (table, target), (new, _) = make(0), make(1)
    grower, grown = grow(table, target, 20)
    tree, falls = grown[3]
    sums, sizes, squares = np.zeros((len(falls), target.outputs)), np.zeros(len(falls)), np.zeros(len(falls))
    for row, perfect in zip(table[grower.bag != 3], target.perfect[grower.bag != 3], strict=True):
        nodes = path(tree, row)
        sums[nodes] += perfect
        sizes[nodes] += 1
        squares[nodes] += perfect @ perfect
    means = sums / sizes[:, None]
    expected = [
        means[0] + (np.diff(means[nodes], axis=0) / (1 + shrinkage / sizes[nodes[:-1], None])).sum(axis=0)
        for nodes in (path(tree, row) for row in new)
    ]
    np.testing.assert_allclose(
        Forest([tree], target.outputs, shrinkage).estimates(new, None), expected, atol=1e-9
    )
    # Gini impurity is the variance of the classes' indicators. Numbers are measured in units of their range.
    impurity = (squares - (sums * means).sum(axis=1)) / np.ptp(target.perfect) ** 2
    splits = np.flatnonzero(tree.splits[:, 1])
    expected = impurity[splits] - impurity[splits + 1] - impurity[tree.splits[splits, 1]]
    np.testing.assert_allclose(falls[splits], expected, atol=1e-3)
    np.testing.assert_allclose(impurity[tree.splits[:, 1] == 0], 0, atol=1e-9)


@pytest.mark.parametrize("make", [lambda *given: sample(*given, noise=0.3), numbers])
def test_the_trees_are_as_good_as_scikit_learn_s_of_the_same_kind(make):
    (table, target), (new, answers) = make(0, 400), make(1, 1500)
    noise = np.random.default_rng(2).random((1900, 44), dtype=np.float32)
    table, new = np.hstack([table, noise[:400]]), np.hstack([new, noise[400:]])
    ours = Forest([one.tree for one in grow(table, target, 100)[1]], target.outputs).estimates(new, 1)
    if target.classes is None:
        peer = ExtraTreesRegressor(50, max_features=1 / 3, random_state=0).fit(table, target.values)
        theirs = peer.predict(new)[:, None]
    else:
        theirs = ExtraTreesClassifier(50, random_state=0).fit(table, target.values).predict_proba(new)
    assert ((ours - answers.perfect) ** 2).mean() < 1.15 * ((theirs - answers.perfect) ** 2).mean()


@pytest.mark.parametrize("make", [lambda seed: sample(seed, noise=0.5), many_classes])
def test_errors_out_of_bag_come_from_the_trees_that_did_not_see_the_row(make):
    table, target = make(0)
    grower, grown = grow(table, target, 50)
    shrinkage, errors = grower.out_of_bag(grown)
    for bag, half in [(0, 0), (0, 1), (7, 0), (7, 1)]:
        trees, rows = [one.tree for one in grown[bag::10][half::2]], grower.bag == bag
        expected = Forest(trees, target.outputs, shrinkage).estimates(table[rows], 1) - target.perfect[rows]
        np.testing.assert_allclose(errors[half, rows], expected, atol=1e-12)


def test_noisier_labels_get_more_shrinkage_and_more_neighbours():
    clean, noisy = sample(0), sample(0, noise=0.7)
    assert fit(*clean).shrinkage < fit(*noisy).shrinkage
    few, many = (
        Prototypes.knn(table, whole(table), target, None, None, 0) for table, target in (clean, noisy)
    )
    assert few.neighbours < many.neighbours


@pytest.mark.parametrize("noise", [0.2, 0.9])
def test_the_chosen_shrinkage_is_nearly_the_best_for_new_rows(noise):
    forest, (new, answers) = fit(*sample(0, 600, noise)), sample(1, 3000, noise)
    errors = {
        shrinkage: ((Forest(forest.trees, 3, shrinkage).estimates(new, 1) - answers.perfect) ** 2).mean()
        for shrinkage in SHRINKAGES
    }
    assert errors[forest.shrinkage] < 1.02 * min(errors.values()) < max(errors.values())


def test_tuning_is_not_fooled_by_copies_that_it_is_told_of():
    table, target = sample(0, 60, noise=1)
    units = np.repeat(np.arange(60), 4)
    assert fit(table[units], target[units]).shrinkage == 0
    assert fit(table[units], target[units], units=units).shrinkage >= 40


def test_the_kernel_is_scikit_learn_s_and_each_bag_is_predicted_from_the_others():
    (table, target), (new, _) = numbers(0, 100), numbers(1)
    table, new = (np.rint(one * kernel.GRID) / kernel.GRID for one in (table, new))
    bag = np.arange(100, dtype=np.uint32) % 5
    model, unseen = kernel.KernelRidge.fit(table, np.arange(5), target, bag, np.random.default_rng(0))
    gamma = kernel.SHARPNESS / cdist(table, table, "sqeuclidean").mean()

    def peer(rows, at):
        mean = target.values[rows].mean()
        ridge = PeerRidge(kernel.PENALTIES[0], kernel="rbf", gamma=gamma)
        return mean + ridge.fit(table[rows], target.values[rows] - mean).predict(at)

    # The numbers span 200, and only the jitter on the diagonal sets the two apart.
    np.testing.assert_allclose(model.estimates(new)[:, 0], peer(bag < 5, new), atol=0.1)
    np.testing.assert_allclose(unseen[bag == 2, 0], peer(bag != 2, table[bag == 2]), atol=0.1)
    assert np.array_equal(model.estimates(new[7:8]), model.estimates(new)[7:8])


def test_the_kernel_s_share_is_high_only_where_it_helps():
    table = np.random.default_rng(0).random((2000, 30), dtype=np.float32)
    slope, step = table.sum(axis=1) > 15, table[:, 0] > 0.5
    assert fit(table[:500], classes(step[:500])).smooth_share < 0.2
    mixed = fit(table[:500], classes(slope[:500]))
    alone, both = (
        (forest.estimates(table[500:], 1).argmax(axis=1) == slope[500:]).mean()
        for forest in (Forest(mixed.trees, 2, mixed.shrinkage), mixed)
    )
    assert mixed.smooth_share > 0.5 and both > alone + 0.03
    restored = Forest.from_arrays({name: np.asarray(one) for name, one in mixed.arrays().items()}, 2)
    assert np.array_equal(restored.estimates(table, 1), mixed.estimates(table, 1))


@pytest.mark.parametrize("model", ["forest", "knn", "kmeans"])
@pytest.mark.parametrize("telling", ["local", "attributes"])
def test_the_group_that_tells_gets_the_model(model, telling):
    random = np.random.default_rng(0)
    values, groups = random.random((200, 103)), np.repeat(["local", "attributes"], [100, 3])
    truth = random.integers(2, size=200)
    values[:, groups == telling] += 0.5 * truth[:, None]
    used = (
        ModelSettings.of(model, 100, None, None, 0)
        .fit(values, groups, classes(truth), None, 1)
        .predictor.used
    )
    assert used["structure" if telling == "attributes" else "attributes"] == 0
    assert sum(used.values()) == pytest.approx(1)


@pytest.mark.parametrize(("rare", "gap"), [(5, 2.5), (30, 1.0)])
def test_a_rare_class_is_recalled_at_least_as_by_a_random_forest(rare, gap):
    def draw(seed, sizes):
        truth = np.repeat([0, 1, 2], sizes)
        values = np.random.default_rng(seed).normal(size=(len(truth), 30))
        values[:, :3] += 0.3 * (truth == 1)[:, None]
        values[:, 3:8] += gap * (truth == 2)[:, None]
        return values, truth

    (values, truth), (new, answers) = draw(0, [200, 200, rare]), draw(1, [400, 400, 200])
    learner = ModelSettings.of("forest", 100, None, None, 0).fit(
        values, np.repeat("local", 30), classes(truth), None, 1
    )
    ours = learner.estimates(new, 1).argmax(axis=1)
    theirs = RandomForestClassifier(50, random_state=0).fit(values, truth).predict(new)
    assert (ours[answers == 2] == 2).mean() > (theirs[answers == 2] == 2).mean()
    assert (ours[answers < 2] == 2).mean() < 0.1


def test_neighbours_vote_as_scikit_learn_s_do():
    (table, target), (new, _) = sample(0, noise=0.3), sample(1)
    expected = KNeighborsClassifier(7).fit(table, target.values).predict_proba(new)
    np.testing.assert_allclose(
        Prototypes.knn(table, whole(table), target, None, 7, 0).estimates(new, 1), expected
    )
    table, target = numbers(0)
    expected = KNeighborsRegressor(7).fit(table, target.values).predict(new)[:, None]
    np.testing.assert_allclose(
        Prototypes.knn(table, whole(table), target, None, 7, 0).estimates(new, 1), expected
    )


def test_tied_neighbours_all_vote():
    table = np.ones((4, 2), np.float32)
    copies = Prototypes.knn(table, whole(table), classes(np.array([0, 1, 1, 1])), None, 1, 0)
    assert copies.estimates(0 * table[:1], None).tolist() == [[0.25, 0.75]]


@pytest.mark.parametrize(
    ("model", "make"),
    [("forest", sample), ("forest", many_classes), ("knn", sample), ("knn", numbers), ("tree", numbers)],
)
def test_permutation_importance_matches_plain_shuffling(model, make):
    (table, target), (new, answers), random = make(0), make(1, rows=600), np.random.default_rng(0)
    predictor = {
        "forest": lambda: fit(table, target, 60),
        "knn": lambda: Prototypes.knn(table, whole(table), target, None, 9, 0),
        "tree": lambda: Forest([grow(table, target, 1)[1][0].tree], 1),
    }[model]()

    def loss(column=None):
        shuffled = new.copy()
        if column is not None:
            random.shuffle(shuffled[:, column])
        return answers.losses(predictor.estimates(shuffled, None)).mean()

    unit = 1 if target.classes is not None else 4 * answers.values.var()
    expected = np.array([np.mean([loss(column) for _ in range(5)]) - loss() for column in range(5)]) / unit
    # In this unit, a row's rise has a spread below 0.4, so three standard errors of one shuffle are below
    # 0.05.
    np.testing.assert_allclose(predictor.permutation(new, answers, 0, None) / unit, expected, atol=0.05)
    assert min(expected[:2]) > 0.04 > 0.03 > max(expected[2:])


@pytest.mark.parametrize("model", ["forest", "knn", "kmeans"])
def test_scale_missing_values_and_threads_do_not_matter(model):
    table, target = sample(0, rows=400)
    values = np.column_stack([table, np.full(400, np.nan), np.where(target.values == 1, np.nan, 1)])
    method, groups = ModelSettings.of(model, 50, None, None, 0), np.repeat(["local", "extra"], [4, 3])
    plain = method.fit(values, groups, target, None, 1).estimates(values, 1)
    scaled = method.fit(values * 2.0**40, groups, target, None, 2).estimates(values * 2.0**40, 2)
    assert np.array_equal(plain, scaled)
    np.testing.assert_allclose(plain.sum(axis=1), 1)


@pytest.mark.parametrize("largest", [None, 1, 4])
def test_dealing_keeps_units_whole_and_strata_even(largest):
    random = np.random.default_rng(0)
    units = np.repeat(np.arange(200), random.integers(1, (largest or 1) + 1, size=200))
    strata = random.choice(3, size=200, p=[0.7, 0.2, 0.1])[units]
    part = deal(strata, None if largest is None else units, 7, random)
    assert len(np.unique(np.column_stack([units, part]), axis=0)) == 200
    for stratum in range(3):
        assert np.ptp(np.bincount(part[strata == stratum], minlength=7)) <= (largest or 1)
