"""A forest of extremely randomised trees that tunes itself out of bag.

Method. Each tree is grown without one bag of the training rows, and what it estimates for that bag decides
three things in turn: how many trees each set of features gets, how far each estimate is shrunk towards those
of the nodes above it, and what share a kernel ridge regression has in the result.

Assumptions. Rows in different bags are independent, which is why related networks share a bag.

Cost. A tree takes time in proportion to the rows times their logarithm, times the columns tried at a split.
Trying the sets of features can add as many trees again for each set, and fewer on large collections.

Source. Geurts, Ernst and Wehenkel (2006), Extremely randomized trees, Machine Learning 63. For the shrinkage,
Agarwal, Tan, Ronen, Singh and Yu (2022), Hierarchical shrinkage, arXiv:2202.00858.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ntangle._classification.kernel import KernelRidge
from ntangle._classification.selection import Candidates, share_out
from ntangle._classification.target import Target
from ntangle._classification.trees import DecisionTree, GrownTree, TreeGrower
from ntangle._core import measures

TRIAL_ROWS = 300_000
"""Each set of features is tried with at most this many trees times rows, since more rows need fewer trees."""
FEWEST_FOR_KERNEL = 100
"""The kernel ridge regression is not tried on fewer rows, where its share could not be told from noise."""
MOST_CLASSES_FOR_KERNEL = 50
"""Nor is it tried on more classes, where it has too few centres for each class to help."""
RARE_BELOW = 2 / 3
"""A class is rare if it has less than this share of the rows of the largest."""


@dataclass(frozen=True, eq=False, repr=False)
class LogisticRegression:
    """The logistic regression in the saved forests of format version 1. New forests have none."""

    weights: NDArray[np.float64]
    """A column for each class, with a row for each feature and then one for the intercept."""

    def estimates(self, table: NDArray[np.float32]) -> NDArray[np.float64]:
        # Unlike BLAS, einsum gives a row the same bits whatever rows come with it.
        odds = np.einsum("rf,fc->rc", table.astype(float), self.weights[:-1]) + self.weights[-1]
        shares = np.exp(odds - odds.max(axis=1, keepdims=True))
        return np.asarray(shares / shares.sum(axis=1, keepdims=True))

    def arrays(self) -> dict[str, Any]:
        return {"linear": self.weights}


@dataclass(frozen=True, eq=False, repr=False)
class Forest:
    """A trained forest, with the smooth model that is mixed into its estimates."""

    trees: list[DecisionTree]
    outputs: int
    shrinkage: float = 0.0
    smooth: KernelRidge | LogisticRegression | None = None
    smooth_share: float = 0.0
    weights: NDArray[np.float64] | None = None
    """The factor on the probability of each class, if rare ones are favoured."""
    impurity: NDArray[np.float64] = field(default_factory=lambda: np.empty(0))
    """Each column's share of the fall in impurity."""
    used: dict[str, float] = field(default_factory=dict)
    """Each set of features' share of the trees."""

    MISSING = -0.2
    """The scaled value of an undefined feature. It is below every rank, so that a split can set it apart."""

    @classmethod
    def fit(
        cls,
        table: NDArray[np.float32],
        candidates: Candidates,
        target: Target,
        units: NDArray[np.intp] | None,
        size: int,
        seed: int,
        threads: int | None,
    ) -> Forest:
        random = np.random.default_rng(seed)
        grower = TreeGrower.of(table, target, units, size, random, threads)
        by_set = _grow(grower, candidates, size, random)
        grown = [one for trees in by_set.values() for one in trees]
        columns = np.concatenate([one.tree.splits[:, 0] for one in grown])
        falls = np.bincount(columns, np.concatenate([one.falls for one in grown]).clip(0), table.shape[1])
        used = {name: len(by_set[name]) / size for name in candidates}
        trees, impurity = [one.tree for one in grown], falls / (falls.sum() or 1)
        forest = cls(trees, target.outputs, weights=_class_weights(target), impurity=impurity, used=used)
        if not grower.bags:
            return forest
        shrinkage, errors = grower.out_of_bag(grown)
        forest, main = replace(forest, shrinkage=shrinkage), max(used, key=used.__getitem__)
        # Distances among thousands of sparse counts would need far more centres than the kernel has.
        if len(target) < FEWEST_FOR_KERNEL or target.outputs > MOST_CLASSES_FOR_KERNEL or main == "patterns":
            return forest
        kernel, unseen = KernelRidge.fit(table, candidates[main], target, grower.bag, random)
        share = _best_share(errors, unseen[grower.scored], target[grower.scored])
        return replace(forest, smooth=kernel, smooth_share=share) if share else forest

    def estimates(self, table: NDArray[np.float32], threads: int | None) -> NDArray[np.float64]:
        """For each row, the probability of each class, or the one number."""
        estimates = measures.forest_estimates((self.trees, self.outputs), table, self.shrinkage, threads)
        estimates = estimates.reshape(-1, self.outputs)
        if self.smooth is not None:
            estimates += self.smooth_share * (self.smooth.estimates(table) - estimates)
        if self.outputs > 1:
            estimates = estimates.clip(0) * (1 if self.weights is None else self.weights)
            estimates /= estimates.sum(axis=1, keepdims=True)
        return estimates

    def permutation(
        self, table: NDArray[np.float32], target: Target, seed: int, threads: int | None
    ) -> NDArray[np.float64]:
        """For each column, the mean rise in :meth:`Target.losses` when it is shuffled."""
        forest = self.trees, self.outputs
        rises = measures.forest_importances(forest, table, target.values, self.shrinkage, seed, threads)
        if isinstance(self.smooth, KernelRidge):
            rises += self.smooth_share * (self.smooth.permutation(table, target, seed) - rises)
        return rises

    @property
    def chosen(self) -> dict[str, float]:
        """The settings that it chose, for ``Evaluation.folds``.

        ``linear_share`` is a released column, now 0.
        """
        return {"shrinkage": self.shrinkage, "linear_share": 0.0, "kernel_share": self.smooth_share}

    def arrays(self) -> dict[str, Any]:
        """The arrays that a saved model holds."""
        parts = {
            name: np.concatenate([getattr(tree, name) for tree in self.trees])
            for name in DecisionTree._fields
        }
        return {
            **parts,
            "sizes": np.array([(len(tree.splits), len(tree.leaves)) for tree in self.trees]),
            "shrinkage": self.shrinkage,
            "smooth_share": self.smooth_share,
            **({} if self.smooth is None else self.smooth.arrays()),
            **({} if self.weights is None else {"class_weights": self.weights}),
        }

    @classmethod
    def from_arrays(cls, arrays: Any, outputs: int) -> Forest:
        """Restores a saved forest.

        Format version 1 has no ``means``, and calls the share of its logistic regression ``linear_share``.
        """
        node_ends, leaf_ends = arrays["sizes"].cumsum(axis=0)[:-1].T
        parts = (
            np.split(np.ascontiguousarray(arrays["splits"], np.uint32), node_ends),
            np.split(np.ascontiguousarray(arrays["thresholds"], np.float32), node_ends),
            np.split(np.ascontiguousarray(arrays["leaves"], np.uint32), leaf_ends),
            np.split(np.ascontiguousarray(arrays["means"] if outputs == 1 else [], np.float64), leaf_ends),
        )
        smooth: KernelRidge | LogisticRegression | None = None
        if share := float(arrays["smooth_share" if "smooth_share" in arrays else "linear_share"]):
            is_linear = "linear" in arrays
            smooth = (
                LogisticRegression(arrays["linear"].astype(np.float64))
                if is_linear
                else KernelRidge.from_arrays(arrays)
            )
        weights = arrays["class_weights"].astype(np.float64) if "class_weights" in arrays else None
        return cls(
            list(map(DecisionTree, *parts)), outputs, float(arrays["shrinkage"]), smooth, share, weights
        )


def _class_weights(target: Target) -> NDArray[np.float64] | None:
    """The factor on each class's probability, or None if no class is rare.

    Smoothing pulls every estimate towards the common classes, so rare ones are favoured to make up for it.
    The factor is the square root of how rare a class is. On imbalanced samples of the benchmarks, that gives
    about the accuracy of scikit-learn's random forest, and nearly twice its recall of the rare class.
    """
    if target.classes is None:
        return None
    shares = target.mean
    weights = np.sqrt(RARE_BELOW * shares.max() / np.where(shares > 0, shares, 1)).clip(1)
    return weights if (weights > 1).any() else None


def _best_share(errors: NDArray[np.float64], others: NDArray[np.float64], target: Target) -> float:
    """The share of another model's estimates that best mends the errors of the two halves of the trees.

    It is found by least squares. For classes, the two weights need not add up to 1: trees are often right but
    hesitant, which costs no accuracy, and so must not cost them their share.
    """
    truth, others = target.perfect - target.mean, others - target.mean
    own = errors + truth
    both, cross = own.prod(axis=0).sum(), (own.mean(axis=0) * others).sum()
    products = np.array([[both, cross], [cross, (others**2).sum()]])
    pulls = np.array([(own.mean(axis=0) * truth).sum(), (others * truth).sum()])
    if target.classes is None:
        gain, total = pulls[1] - pulls[0] + both - cross, products.trace() - 2 * cross
    else:
        weights = (np.linalg.pinv(products) @ pulls).clip(0)
        gain, total = weights[1], weights.sum()
    return round(float(np.clip(gain / total, 0, 1)), 2) if total > 0 else 0.0


def _grow(
    grower: TreeGrower, candidates: Candidates, size: int, random: np.random.Generator
) -> dict[str, list[GrownTree]]:
    """Grows the trees of each set of features, giving more to the sets that do better out of bag.

    When the lists are joined in order, tree number t still leaves out bag t modulo the number of bags.
    """
    seeds = dict(zip(candidates, random.integers(2**63, size=len(candidates)).tolist(), strict=True))
    trials: dict[str, list[GrownTree]] = {name: [] for name in candidates}
    if grower.bags and len(candidates) > 1:
        # Trees are shared out in places. A place has two trees for every bag, one in each half of the forest.
        place = 2 * grower.bags
        tried = place * int(np.clip(TRIAL_ROWS // len(grower.target) // place, 1, size // place))
        trials = {name: grower.grow(columns, seeds[name], 0, tried) for name, columns in candidates.items()}
        places = share_out([grower.out_of_bag(trees).errors for trees in trials.values()], size // place)
        counts = place * places
        counts[np.flatnonzero(places)[-1]] += size % place
    else:
        counts = np.bincount(np.arange(size) % len(candidates), minlength=len(candidates))
    return {
        name: trials[name][:count] + grower.grow(columns, seeds[name], len(trials[name]), count)
        for (name, columns), count in zip(candidates.items(), counts.tolist(), strict=True)
    }
