"""Distances as coordinates and as a kernel, for methods that need points or inner products."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ntangle._blas import one_blas_thread
from ntangle._errors import LimitError

Matrix = NDArray[np.float64]

MAX_KERNEL = 10_000
"""The most networks in a kernel. It needs all the eigenvalues, which take minutes at this size."""
_MOST_FOR_DENSE = 500
"""Past this many rows, a few eigenvalues are found by Lanczos iteration, in quadratic time."""
_ROWS_FOR_A_VECTOR = 20
"""Lanczos iteration pays only while the eigenvalues wanted are under one for this many rows."""
_ROUNDING = 1e-10
"""An eigenvalue below this share of the trace is zero."""


def principal_coordinates(
    distances: Matrix, landmarks: NDArray[np.int64] | None, axes: int = 2, *, overwrite: bool = False
) -> tuple[Matrix, Matrix]:
    """Classical scaling (Gower 1966): a point for each item, and each axis's share of the variation.

    The rows of ``distances`` are the ``landmarks`` and its columns are all the items. Without landmarks it
    is square. Each axis points towards the landmark that lies furthest along it. With ``overwrite``, the work
    is done in the given matrix, and no second one is made.
    """
    among = slice(None) if landmarks is None else landmarks
    # Centring the squared distances on the landmarks turns them into inner products.
    products = np.square(distances, out=distances if overwrite else None)
    products -= products[:, among].mean(axis=1, keepdims=True)
    products -= products.mean(axis=0)
    products /= -2
    inner = products[:, among]
    total = np.trace(inner)
    with one_blas_thread():
        values, vectors = _largest_eigenvalues(inner, axes)
        values = np.where(values > _ROUNDING * total, values, 0)
        vectors = vectors * np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(axes)])
        points = products.T @ vectors / np.sqrt(np.where(values > 0, values, np.inf))
    return points, values / (total or 1)


def _largest_eigenvalues(matrix: Matrix, count: int) -> tuple[Matrix, Matrix]:
    """Of a symmetric matrix, largest first, with their vectors as columns."""
    from scipy import linalg
    from scipy.sparse.linalg import eigsh

    size = len(matrix)
    if size > _MOST_FOR_DENSE and count < size // _ROWS_FOR_A_VECTOR and matrix.any():
        values, vectors = eigsh(matrix, count, which="LA", v0=np.random.default_rng(0).normal(size=size))
    else:
        values, vectors = linalg.eigh(matrix, subset_by_index=(size - count, size - 1))
        # The fast driver for a few eigenvalues can return none when many are equal.
        if len(values) < count:
            values, vectors = linalg.eigh(matrix, driver="evd")
    return values[::-1][:count], vectors[:, ::-1][:, :count]


def check_kernel_count(count: int) -> None:
    if count > MAX_KERNEL:
        raise LimitError(
            f"a kernel takes up to {MAX_KERNEL:,} networks, not {count:,}; use coordinates() instead"
        )


def kernel(distances: Matrix) -> Matrix:
    """``exp(-d / median)``, with negative eigenvalues set to zero and ones on the diagonal, made in place."""
    from scipy import linalg

    distances /= -np.median(distances[distances > 0], overwrite_input=True) if distances.any() else 1
    similar = np.exp(distances, out=distances)
    with one_blas_thread():
        values, vectors = linalg.eigh(similar, driver="evd")
        negative = vectors[:, values < 0] * np.sqrt(-values[values < 0])
        del vectors
        similar += negative @ negative.T
    scale = np.sqrt(similar.diagonal())
    similar += similar.T
    similar /= 2 * np.outer(scale, scale)
    return similar
