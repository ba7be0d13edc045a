"""Nearest neighbours and k-means: both let the nearest of some stored points vote.

Method. Nearest neighbours stores every training row. The set of features and the number of neighbours are
those that best predict each row from the unrelated others. k-means then replaces the rows by the centres of
their clusters. Distances are Euclidean, between the ranks of the features.

Cost. A prediction takes time in proportion to the stored points times the features.
"""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ntangle._blas import one_blas_thread
from ntangle._classification.selection import Candidates
from ntangle._classification.target import Target
from ntangle._inference.algebra import squared_distances, take_columns

NEIGHBOURS = (1, 3, 5, 9, 15, 25, 41, 67)
"""The numbers of neighbours that are tried. They are odd, to avoid tied votes, and grow by about the same
factor."""
MOST_TRIED = 1000
"""At most this many training rows are predicted from the others to choose the features and the neighbours,
which keeps the time of training in proportion to the rows."""
CLUSTERS_FOR_NUMBERS = 8
"""The default number of clusters in regression, which has no classes to count. It is scikit-learn's
default."""
STARTS = 10
"""k-means is run from this many random starts, and the best is kept, as one start often ends in a poor
fit."""
SHUFFLED_PAIRS, FEWEST_SHUFFLED = 200_000, 50
"""Importances are taken from as many test rows as make this many pairs with the points, and from at least 50.
That bounds their time, which is that of one prediction for each feature."""
TIE = 1e-9
"""Squared distances that differ by less than this are equal but for rounding."""


@dataclass(frozen=True, eq=False, repr=False)
class Prototypes:
    """Stored points, each with the vote that it casts."""

    columns: NDArray[np.intp]
    """The columns over which distances are taken."""
    points: NDArray[np.float64]
    votes: NDArray[np.float64]
    """Each point's share for each class, or its number."""
    neighbours: int
    used: dict[str, float] = field(default_factory=dict)
    """1 for the set of features that it uses, and 0 for the others."""

    MISSING = 0.5
    """The scaled value of an undefined feature, which is the rank of the median."""

    @classmethod
    def knn(
        cls,
        table: NDArray[np.float32],
        candidates: Candidates,
        target: Target,
        units: NDArray[np.intp] | None,
        neighbours: int | None,
        seed: int,
    ) -> Prototypes:
        """Takes the features, and the number of neighbours, that best predict each row from the others."""
        votes, names = target.perfect, list(candidates)
        counts = [k for k in NEIGHBOURS if k == 1 or k < len(target)]
        counts = counts if neighbours is None else [min(neighbours, len(target))]
        errors = np.zeros((len(names), len(counts)))
        if errors.size > 1:
            rows = np.random.default_rng(seed).permutation(len(target))[:MOST_TRIED]
            units = np.arange(len(target)) if units is None else units
            for own, columns in zip(errors, candidates.values(), strict=True):
                own[:] = _errors(take_columns(table, columns), votes, units, rows, counts)
        best, count = np.unravel_index(errors.argmin(), errors.shape)
        columns, used = candidates[names[best]], {name: float(name == names[best]) for name in names}
        return cls(columns, take_columns(table, columns), votes, counts[count], used)

    def clustered(self, clusters: int | None, seed: int) -> Prototypes:
        """Replaces the points by the centres of their clusters, which each vote as their points did."""
        from sklearn.cluster import KMeans
        from sklearn.exceptions import ConvergenceWarning
        from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

        usual = CLUSTERS_FOR_NUMBERS if self.votes.shape[1] == 1 else int(self.votes.any(axis=0).sum())
        count = min(clusters or usual, len(self.points))
        # Its threads would add in any order, and so make the result depend on their number.
        with (
            one_blas_thread(),
            threadpool_limits(1, "openmp"),
            warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        ):
            model = KMeans(count, n_init=STARTS, random_state=seed % 2**32).fit(self.points)
        sums, sizes = np.zeros((count, self.votes.shape[1])), np.bincount(model.labels_, minlength=count)
        np.add.at(sums, model.labels_, self.votes)
        kept = sizes > 0
        # Rounded as they will be in a saved model.
        centres = model.cluster_centers_[kept].astype(np.float32).astype(np.float64)
        return Prototypes(self.columns, centres, sums[kept] / sizes[kept, None], 1, self.used)

    def estimates(self, table: NDArray[np.float32], threads: int | None) -> NDArray[np.float64]:
        """For each row, the probability of each class, or the one number."""
        chunks = squared_distances(take_columns(table, self.columns), self.points)
        return np.concatenate([_vote(distances, self.votes, self.neighbours) for _, distances in chunks])

    def permutation(
        self, table: NDArray[np.float32], target: Target, seed: int, threads: int | None
    ) -> NDArray[np.float64]:
        """For each column, the mean rise in :meth:`Target.losses` when it is shuffled."""
        random = np.random.default_rng(seed)
        chosen = random.permutation(len(target))[: max(FEWEST_SHUFFLED, SHUFFLED_PAIRS // len(self.points))]
        rows = take_columns(table[chosen], self.columns)
        donors, rises = random.permutation(rows), np.zeros(table.shape[1])
        for chunk, distances in squared_distances(rows, self.points):
            own = target[chosen[chunk]]
            before = own.losses(_vote(distances, self.votes, self.neighbours))
            for column, old, new, points in zip(
                self.columns, rows[chunk].T, donors[chunk].T, self.points.T, strict=True
            ):
                # Most counts of a pattern are 0 before and after.
                moved = np.flatnonzero(old != new)
                change = (new**2 - old**2)[moved, None] - 2 * np.outer((new - old)[moved], points)
                after = own[moved].losses(_vote(distances[moved] + change, self.votes, self.neighbours))
                rises[column] += (after - before[moved]).sum()
        return rises / len(chosen)

    @property
    def chosen(self) -> dict[str, float]:
        return {"neighbours": self.neighbours}

    def arrays(self) -> dict[str, Any]:
        """The arrays that a saved model holds."""
        points = self.points.astype(np.float32)
        return {"columns": self.columns, "points": points, "votes": self.votes, **self.chosen}

    @classmethod
    def from_arrays(cls, arrays: Any, outputs: int) -> Prototypes:
        """Restores saved points. Format version 1 names no columns, since it uses them all."""
        points, votes = arrays["points"].astype(np.float64), arrays["votes"].astype(np.float64)
        columns = arrays["columns"].astype(np.intp) if "columns" in arrays else np.arange(points.shape[1])
        return cls(columns, points, votes.reshape(len(points), outputs), int(arrays["neighbours"]))


def _errors(
    points: NDArray[np.float64],
    votes: NDArray[np.float64],
    units: NDArray[np.intp],
    rows: NDArray[np.intp],
    counts: Sequence[int],
) -> NDArray[np.float64]:
    """For each number of neighbours, the squared error when ``rows`` are predicted from other units."""
    errors = np.zeros(len(counts))
    for chunk, distances in squared_distances(points[rows], points):
        distances[units[rows[chunk], None] == units] = np.inf
        # One partial sort finds the last neighbour for every count.
        nearest = np.sort(np.partition(distances, max(counts) - 1, axis=1)[:, : max(counts)], axis=1)
        for place, count in enumerate(counts):
            estimates = _vote_within(distances, votes, nearest[:, count - 1, None])
            errors[place] += ((estimates - votes[rows[chunk]]) ** 2).sum()
    return errors


def _vote(distances: NDArray[np.float64], votes: NDArray[np.float64], neighbours: int) -> NDArray[np.float64]:
    """The mean vote of each row's nearest points."""
    farthest = np.partition(distances, neighbours - 1, axis=1)[:, neighbours - 1, None]
    return _vote_within(distances, votes, farthest)


def _vote_within(
    distances: NDArray[np.float64], votes: NDArray[np.float64], farthest: NDArray[np.float64]
) -> NDArray[np.float64]:
    """The mean vote of the points that are no farther than the last neighbour.

    All points tied with it vote too. Collections often hold the same graph many times, and which of the
    copies a search returns would depend on their order and on the library's version.
    """
    is_near = distances <= farthest + TIE
    return np.asarray(is_near @ votes / is_near.sum(axis=1, keepdims=True))
