"""What a cross-validation shows beyond chance: a gain over a baseline, and labels that look wrong.

Method. A gain is tested by the corrected resampled t-test, whose variance allows for the folds' sharing their
training networks. A label is doubted by a ratio of probabilities, once a rank test has shown that the model
can recognise its class at all.

Assumptions. The correction is an approximation: it takes the correlation between folds to be the share of the
networks that a fold tests. No test network has a relative in training.

Cost. Both take one pass over the predictions, and one sort for each class with a doubted label.

Source. Nadeau and Bengio (2003), Inference for the generalization error, Machine Learning 52.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ntangle._classification.folds import Fold
from ntangle._inference import algebra

LEAST_ODDS = 4
"""How many times better another class must fit. At 3, twice as many right labels were doubted."""
LEAST_Z = 2.33
"""The z-score that shows a class to be recognised. It is the one-sided 1% point of the normal
distribution."""


def gain_pvalue(gains: Sequence[NDArray[np.float64]], pairs: Sequence[Fold]) -> float:
    """The chance of so large a mean gain if there were none, given each test network's gain in each fold.

    A few small folds can agree by luck, so their variance is taken to be at least what the networks' own
    variance implies.
    """
    from scipy.special import stdtr

    means, every = np.array([own.mean() for own in gains]), np.concatenate(gains)
    if len(every) < 2 or means.mean() <= 0:
        return 1.0
    variance = max(means.var(ddof=1) if len(means) > 1 else 0, every.var(ddof=1) * len(means) / len(every))
    overlap = np.mean([len(test) / len(train) for train, test in pairs])
    if not variance:
        return float(0.5 ** len(every))
    freedom = len(means) - 1 or len(every) - 1
    return float(stdtr(freedom, -means.mean() / np.sqrt(variance * (1 / len(means) + overlap))))


def better_class(fit: NDArray[np.float64], labels: NDArray[np.intp]) -> NDArray[np.intp]:
    """For each network, a class that fits much better than its label, or -1.

    ``fit`` holds each class's probability over that class's share of the training networks, so a class is not
    favoured for being common. A label is doubted only if the model can recognise its class at all: the
    networks with that label must fit it better than the others do, by the Mann-Whitney test.
    """
    rows, best = np.arange(len(labels)), fit.argmax(axis=1)
    own, other = fit[rows, labels], fit[rows, best]
    is_doubted = (other >= LEAST_ODDS * own) & (other >= fit.sum(axis=1) / 2)
    for label in np.unique(labels[is_doubted]):
        is_member = labels == label
        members, others = is_member.sum(), (~is_member).sum()
        ranks = algebra.ranks(fit[:, label])
        excess = ranks[is_member].sum() - members * (len(labels) + 1) / 2
        if excess <= LEAST_Z * np.sqrt(members * others * (len(labels) + 1) / 12):
            is_doubted[is_member] = False
    return np.where(is_doubted, best, -1)
