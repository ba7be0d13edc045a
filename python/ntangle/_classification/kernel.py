"""Kernel ridge regression, which follows smooth trends that trees cut into steps.

Method. An estimate is a weighted sum of Gaussian bumps around some of the training rows, which are called the
centres. The weights minimise the squared error plus a penalty on the roughness of the fit. Classes are fitted
as numbers: 1 for a row's own class, and 0 for the others. The penalty is chosen by leaving out each bag in
turn, which needs only the sums of products of each bag.

Cost. Time is in proportion to the rows times the square of the number of centres.

Source. Williams and Seeger (2001), Using the Nystrom method to speed up kernel machines, Advances in Neural
Information Processing Systems 13.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ntangle._blas import one_blas_thread
from ntangle._classification.target import Target
from ntangle._inference.algebra import Floats, squared_distances, stripes, take_columns

CENTRES = 512
"""The number of centres. Time grows with its square, and more added no accuracy beside a forest."""
SHARPNESS = 3.0
"""It sets the width of the bumps: at the mean squared distance between rows, one has fallen to exp(-3)."""
PENALTIES = (0.03, 0.3, 3.0)
"""The weights of the penalty that are tried. They are a factor of ten apart, to cover both clean and noisy
data with few fits."""
JITTER = 1e-4
"""It is added to the diagonal of the penalty, so that equal centres do not make the system singular."""
GRID = 4096
"""Values are rounded to multiples of one over this. Sums of their products are then exact, so a row's
estimate does not depend on the rows that come with it, or on the order in which a library adds."""
MOST_SHUFFLED = 100
"""Importances are taken from at most this many test rows, since each column costs a new estimate of them
all."""


@dataclass(frozen=True, eq=False, repr=False)
class KernelRidge:
    """A fitted kernel ridge regression on some columns of the table."""

    columns: NDArray[np.intp]
    centres: NDArray[np.float64]
    scale: float
    weights: NDArray[np.float64]
    """A column for each output: a row for each centre, and then the mean."""

    @classmethod
    def fit(
        cls,
        table: NDArray[np.float32],
        columns: NDArray[np.intp],
        target: Target,
        bag: NDArray[np.uint32],
        random: np.random.Generator,
    ) -> tuple[KernelRidge, NDArray[np.float64]]:
        """The model, and each row's estimates by a model that was fitted without its bag."""
        from scipy.linalg import cho_factor, cho_solve

        rows, chosen = _on_grid(table, columns), random.permutation(len(table))[:CENTRES]
        centres, perfect, identity = rows[chosen], target.perfect, np.eye(len(chosen))
        # The mean squared distance between rows and centres needs only their means and their variances.
        apart = (
            (rows.mean(axis=0) - centres.mean(axis=0)) ** 2 + rows.var(axis=0) + centres.var(axis=0)
        ).sum()
        scale = SHARPNESS / (apart or 1)

        def bumps(some: Floats) -> Iterator[tuple[slice, Floats]]:
            return (
                (part, np.exp(-scale * distances)) for part, distances in squared_distances(some, centres)
            )

        def sums(members: NDArray[np.intp]) -> tuple[Floats, Floats]:
            """The bumps' products with each other, and with the targets and a constant, over these rows."""
            sides = np.column_stack([perfect[members], np.ones(len(members))])
            gram, moments = np.zeros(identity.shape), np.zeros((len(centres), sides.shape[1]))
            for part, own in bumps(rows[members]):
                gram += own.T @ own
                moments += own.T @ sides[part]
            return gram, moments

        def solve(gram: Floats, moments: Floats, mean: Floats, penalty: float) -> Floats:
            factor = cho_factor(gram + penalty * roughness, check_finite=False)
            return np.asarray(cho_solve(factor, moments[:, :-1] - moments[:, -1:] * mean, check_finite=False))

        with one_blas_thread():
            roughness = np.concatenate([own for _, own in bumps(centres)]) + JITTER * identity
            bags = [np.flatnonzero(bag == one) for one in np.unique(bag)]
            grams, moments = zip(*map(sums, bags), strict=True)
            whole_gram, whole_moments = sum(grams[1:], grams[0]), sum(moments[1:], moments[0])
            unseen = np.empty((len(PENALTIES), *perfect.shape))
            for members, own_gram, own_moments in zip(bags, grams, moments, strict=True):
                mean = (perfect.sum(axis=0) - perfect[members].sum(axis=0)) / (len(rows) - len(members))
                others = whole_gram - own_gram, whole_moments - own_moments
                tried = np.array([solve(*others, mean, penalty) for penalty in PENALTIES])
                for part, own in bumps(rows[members]):
                    unseen[:, members[part]] = mean + own @ tried
            best = int(((unseen - perfect) ** 2).sum(axis=(1, 2)).argmin())
            weights = solve(whole_gram, whole_moments, target.mean, PENALTIES[best])
        return cls(columns, centres, float(scale), np.vstack([weights, target.mean])), unseen[best]

    def estimates(self, table: NDArray[np.float32]) -> NDArray[np.float64]:
        with one_blas_thread():
            parts = squared_distances(_on_grid(table, self.columns), self.centres)
            return np.concatenate([self._from(distances) for _, distances in parts])

    def permutation(self, table: NDArray[np.float32], target: Target, seed: int) -> NDArray[np.float64]:
        """For each column, the mean rise in :meth:`Target.losses` when it is shuffled."""
        random = np.random.default_rng(seed)
        chosen = random.permutation(len(table))[:MOST_SHUFFLED]
        rows, target = _on_grid(table[chosen], self.columns), target[chosen]
        with one_blas_thread():
            distances = np.concatenate([part for _, part in squared_distances(rows, self.centres)])
        rises = np.zeros(table.shape[1])
        before = target.losses(self._from(distances)).mean()
        for column, old, new, centres in zip(
            self.columns, rows.T, random.permutation(rows).T, self.centres.T, strict=True
        ):
            changed = distances + (new**2 - old**2)[:, None] - np.outer(2 * (new - old), centres)
            rises[column] = target.losses(self._from(changed)).mean() - before
        return rises

    def _from(self, distances: NDArray[np.float64]) -> NDArray[np.float64]:
        """The estimates of rows that lie at these squared distances from the centres."""
        # Unlike BLAS, einsum gives a row the same bits whatever rows come with it.
        weights = np.ascontiguousarray(self.weights[:-1].T)
        return np.asarray(np.einsum("rc,oc->ro", np.exp(-self.scale * distances), weights) + self.weights[-1])

    def arrays(self) -> dict[str, Any]:
        return {
            "kernel_columns": self.columns,
            "kernel_centres": self.centres.astype(np.float32),
            "kernel_scale": self.scale,
            "kernel_weights": self.weights,
        }

    @classmethod
    def from_arrays(cls, arrays: Any) -> KernelRidge:
        centres, weights = (arrays[f"kernel_{name}"].astype(np.float64) for name in ("centres", "weights"))
        return cls(arrays["kernel_columns"].astype(np.intp), centres, float(arrays["kernel_scale"]), weights)


def _on_grid(table: NDArray[np.float32], columns: NDArray[np.intp]) -> NDArray[np.float64]:
    rounded = take_columns(table, columns)
    for rows in stripes(*rounded.shape):
        rounded[rows] = np.rint(rounded[rows] * GRID) / GRID
    return rounded
