"""Which groups of features a model uses.

A few telling columns are easily lost among hundreds of others. So the groups are tried in several sets, and
the training rows decide how much each set counts.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ntangle._classification.recipe import STRUCTURE

Candidates = dict[str, NDArray[np.intp]]
"""The columns of each set, by its name."""


def candidates(groups: NDArray[np.str_]) -> Candidates:
    """The sets to try, given the group of each column.

    They are the structure; each other group, with ``basic`` so that it can allow for size; and all the
    groups together. The last leaves out patterns, whose thousands of columns would crowd out the rest.
    """
    is_structure = np.isin(groups, [*STRUCTURE, "pca"])
    masks = {"structure": is_structure} if is_structure.any() else {}
    for group in dict.fromkeys(groups[~is_structure].tolist()):
        masks[group] = np.isin(groups, [group, "basic"])
    together = groups != "patterns"
    if together.any() and not any((together == mask).all() for mask in masks.values()):
        masks["together"] = together
    return {name: np.flatnonzero(mask) for name, mask in masks.items()}


def share_out(errors: Sequence[NDArray[np.float64]], places: int) -> NDArray[np.intp]:
    """Shares a forest's places among the sets of features, given each set's errors out of bag.

    Each place in turn goes to the set that most lowers the squared error of the mean (Caruana,
    Niculescu-Mizil, Crew and Ksikes 2004, Ensemble selection from libraries of models).
    """
    halves = np.array(errors).reshape(len(errors), 2, -1)
    products = np.einsum("ai,bi->ab", halves[:, 0], halves[:, 1])
    counts = np.zeros(len(errors), np.intp)
    for _ in range(places):
        counts[np.argmin((products + products.T) @ counts + products.diagonal())] += 1
    return counts
