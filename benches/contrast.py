"""``nt.contrast`` on shared nodes, beside NumPy with SciPy's components, and bctpy.

python benches/contrast.py [DATA_FOLDER] [--full]
"""

from __future__ import annotations

import sys
from functools import partial

import bct
import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from threadpoolctl import threadpool_limits

import ntangle as nt
from timing import best_of, extra_peak_bytes, in_turns, ratio

PERMUTATIONS, THRESHOLD = 999, 3.4


def cohort(count: int, nodes: int) -> tuple[np.ndarray, np.ndarray]:
    random = np.random.default_rng(0)
    stack = np.empty((count, nodes, nodes))
    for matrix in stack:
        upper = np.triu(random.normal(size=(nodes, nodes)), 1)
        matrix[:] = upper + upper.T
    return stack, np.arange(count) % 2


def ours(stack: np.ndarray, labels: np.ndarray, threads: int | None) -> None:
    result = nt.contrast(list(stack), labels, permutations=PERMUTATIONS, threshold=THRESHOLD, threads=threads)
    _ = result.edges, result.subnetworks


def with_numpy(stack: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray, list[int]]:
    """All permutations in one matrix product, with no flips of signs and no q-values."""
    count, nodes, _ = stack.shape
    first, second = np.triu_indices(nodes, 1)
    values = stack[:, first, second]
    values -= values.mean(axis=0)
    values /= np.linalg.norm(values, axis=0)
    term = (labels - labels.mean()) / np.linalg.norm(labels - labels.mean())
    terms = np.random.default_rng(0).permuted(np.tile(term, (PERMUTATIONS + 1, 1)), axis=1)
    terms[0] = term
    correlations = np.abs(terms @ values)
    largest = []
    for passing in correlations > THRESHOLD / np.sqrt(THRESHOLD**2 + count - 2):
        found = np.flatnonzero(passing)
        graph = sparse.csr_array((np.ones(len(found)), (first[found], second[found])), (nodes, nodes))
        largest.append(
            np.bincount(connected_components(graph, directed=False)[1][first[found]], minlength=1).max()
        )
    return correlations.max(axis=1), (correlations >= correlations[0]).mean(axis=0), largest


if __name__ == "__main__":
    stack, labels = cohort(100, 200)
    for threads in (1, None):
        with threadpool_limits(threads):
            mine, theirs = in_turns(
                partial(ours, stack, labels, threads), lambda: with_numpy(stack, labels), 5
            )
        ratio(f"100 networks of 200 nodes, {threads or 'all'} thread(s)", mine, "NumPy and SciPy", theirs, 2)
    unequal = (np.arange(100) < 30).astype(int)
    times = in_turns(partial(ours, stack, unequal, None), partial(with_numpy, stack, unequal), 5)
    ratio(
        "the same in groups of 30 and 70, with both nulls", times[0], "NumPy and SciPy, one null", times[1], 2
    )
    groups = [np.moveaxis(stack[labels == label], 0, 2) for label in (0, 1)]
    few = best_of(lambda: bct.nbs_bct(*groups, THRESHOLD, k=3, seed=0), 1)
    ratio("100 networks of 200 nodes", mine, "bctpy, from 4 passes", few / 4 * (PERMUTATIONS + 1), 500)
    if "--full" in sys.argv:
        stack, labels = cohort(1000, 400)
        seconds = []
        extra = extra_peak_bytes(lambda: seconds.append(best_of(lambda: ours(stack, labels, None), 1)))
        print(
            f"1,000 networks of 400 nodes: {seconds[0]:.1f} s, {extra / 1e9:.2f} GB beside "
            f"{stack.nbytes / 1e9:.2f} GB of input"
        )
