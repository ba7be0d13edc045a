"""Centring, scaling and grouping of arrays that have a row for each network.

Python cannot answer Ctrl-C during one call to NumPy. So large arrays are worked on in *stripes*, which are
runs of rows that take a few milliseconds each.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Floats = NDArray[np.float64]
Codes = NDArray[np.uint32]
"""The level of each item, numbered from 0 with no gaps."""

STRIPE_CELLS = 1 << 19
"""The cells of one stripe. They take 4 MB, so the temporary arrays of a stripe stay small too."""
LEAST_PRODUCT_ROWS = 32
"""A stripe of a product with a large matrix has at least this many rows, to repay reading that matrix."""
NO_LENGTH = 1e-10
"""Among vectors of length about 1, a direction with a smaller squared length is only rounding."""


def stripes(count: int, width: int | None = None) -> Iterator[slice]:
    """Slices of the rows of a matrix, which is square unless ``width`` is given.

    There is at least one slice.
    """
    step = max(STRIPE_CELLS // max(count if width is None else width, 1), 1)
    return (slice(start, min(start + step, count)) for start in range(0, max(count, 1), step))


def product(left: NDArray[Any], right: NDArray[Any]) -> Floats:
    """``left @ right``, in stripes."""
    return np.concatenate([left[rows] @ right for rows in stripes(*left.shape)])


def submatrix(square: Floats, chosen: NDArray[np.intp]) -> Floats:
    """A copy of the chosen rows and columns of a square matrix, made in stripes."""
    result = np.empty((len(chosen), len(chosen)))
    for rows in stripes(len(chosen), len(square)):
        square[chosen[rows]].take(chosen, axis=1, out=result[rows])
    return result


def take_rows(table: NDArray[Any], chosen: NDArray[np.intp]) -> NDArray[Any]:
    """``table[chosen]``, copied in stripes."""
    result = np.empty((len(chosen), table.shape[1]), table.dtype)
    for rows in stripes(*result.shape):
        result[rows] = table[chosen[rows]]
    return result


def take_columns(table: NDArray[Any], chosen: NDArray[np.intp]) -> Floats:
    """``table[:, chosen]`` in double precision, copied in stripes."""
    result = np.empty((len(table), len(chosen)))
    for rows in stripes(*table.shape):
        result[rows] = table[rows].take(chosen, axis=1)
    return result


def squared_distances(rows: Floats, points: Floats) -> Iterator[tuple[slice, Floats]]:
    """The squared Euclidean distances from ``rows`` to ``points``, for one stripe of the rows at a time."""
    lengths = np.einsum("ij,ij->i", points, points)
    # A matrix product is slow with only a few rows, however many points there are.
    width = min(len(points), STRIPE_CELLS // LEAST_PRODUCT_ROWS)
    for some in stripes(len(rows), width):
        yield some, (rows[some] ** 2).sum(axis=1)[:, None] + lengths - 2 * rows[some] @ points.T


def square_of(condensed: Floats, count: int) -> Floats:
    """The square form of a condensed matrix. Unlike SciPy's ``squareform``, it can be interrupted."""
    square, start = np.zeros((count, count)), 0
    for row in range(count):
        square[row, row + 1 :] = condensed[start : (start := start + count - row - 1)]
    for rows in stripes(count):
        square[rows, : rows.stop] += square[: rows.stop, rows].T
    return square


def standardised(values: Floats) -> Floats:
    """Each column with mean 0 and variance 1, or all 0 if it is constant."""
    # Scaling by a power of two is exact, and keeps the squares of any numbers finite.
    scaled = np.ldexp(values, -np.frexp(np.abs(values).max(axis=0))[1])
    scaled -= scaled[0].copy()
    scaled -= scaled.mean(axis=0)
    spread = scaled.std(axis=0)
    return np.asarray(scaled / np.where(spread > 0, spread, 1))


def ranks(values: NDArray[Any]) -> Floats:
    """The rank of each value, from 1, with ties sharing their mean rank."""
    _, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(counts) - (counts - 1) / 2)[level], np.float64)


def codes(values: NDArray[Any]) -> Codes:
    """Numbers the levels in the order in which they first appear, so that their names affect no result."""
    _, first, level = np.unique(values, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first)).astype(np.uint32)[level]


def firsts(groups: Codes) -> NDArray[np.int64]:
    """The first item of each group."""
    return np.unique(groups, return_index=True)[1]


def mixed_groups(values: NDArray[Any], groups: Codes) -> Codes:
    """The groups that hold more than one value."""
    return np.unique(groups[values != values[firsts(groups)][groups]])


def summing(groups: NDArray[Any], weights: Floats | None = None) -> csr_array:
    """The matrix that adds up the rows of each group."""
    from scipy.sparse import csr_array

    items = np.arange(len(groups))
    return csr_array((np.ones(len(groups)) if weights is None else weights, (groups, items)))


def averaging(groups: Codes) -> csr_array:
    """The matrix that gives the mean row of each group."""
    return summing(groups, 1 / np.bincount(groups)[groups])


def centred(values: NDArray[Any], groups: Codes) -> Floats:
    """Each row less the mean of its group."""
    if not groups.any():
        return np.asarray(values - values.mean(axis=0))
    return np.asarray(values - (averaging(groups) @ values)[groups])


def both_sides(combining: csr_array, matrix: Floats) -> Floats:
    """``A M A'``, for a sparse ``A`` and a symmetric ``M``."""
    return _combined_columns(_combined_columns(matrix, combining).T, combining)


def _combined_columns(matrix: Floats, combining: csr_array) -> Floats:
    result = np.empty((len(matrix), combining.shape[0]))
    for rows in stripes(*matrix.shape):
        result[rows] = (combining @ matrix[rows].T).T
    return result


def centre_both_ways(matrix: Floats, groups: Codes) -> Floats:
    """Removes the groups' means from the rows and the columns of a symmetric matrix, in place."""
    if groups.any():
        means = _combined_columns(matrix, averaging(groups))
    else:
        means = np.concatenate([matrix[rows].mean(axis=1, keepdims=True) for rows in stripes(len(matrix))])
    for rows in stripes(len(matrix)):
        stripe = matrix[rows].T
        stripe -= means[:, groups[rows]] if groups.any() else means
        stripe[:] = centred(stripe, groups)
    return matrix


def cosines(values: Floats) -> Floats:
    """The discrete cosine transform of each column: its weights on orthonormal cosines, slowest first."""
    from scipy.fft import dct

    result = np.empty(values.shape)
    for columns in stripes(values.shape[1], len(values)):
        result[:, columns] = dct(values[:, columns], axis=0, norm="ortho")
    return result


def removal(matrix: NDArray[Any], basis: Floats) -> tuple[Floats, Floats]:
    """Two thin factors whose product is ``M - (I - H) M (I - H)``, where ``H`` projects onto the basis."""
    across = product(matrix, basis)
    across -= basis @ (basis.T @ across) / 2
    return np.hstack([basis, across]), np.hstack([across, basis]).T


def orthonormal(vectors: Floats, least: float = NO_LENGTH) -> Floats:
    """Orthonormal columns that span ``vectors``, less directions of a squared length below ``least``."""
    # The first pass loses digits where columns nearly coincide, and the second restores them.
    for _ in range(2):
        lengths, directions = np.linalg.eigh(
            sum(vectors[rows].T @ vectors[rows] for rows in stripes(*vectors.shape))
        )
        kept = lengths > least
        vectors = product(vectors, directions[:, kept] / np.sqrt(lengths[kept]))
    return vectors


def lagged_products(series: Floats) -> Floats:
    """For each lag from 0, and each column, the sum of the products of its values that lie so far apart."""
    # The padding keeps the series from wrapping round, and a power of two is the quickest length.
    spectrum = np.fft.rfft(series, 1 << (2 * len(series)).bit_length(), axis=0)
    return np.fft.irfft(np.abs(spectrum) ** 2, axis=0)[: len(series)]
