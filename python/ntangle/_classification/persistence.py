"""Finds snapshots that give away each other's labels, although they share no events.

If links persist, a snapshot resembles those near it in time. If labels also last, a model can predict a test
snapshot's label by recognising its neighbours in training, whether or not the label has any effect. If either
the labels or the networks forget their past at once, folds may be drawn at random.

Method. The memory of a series is the first lag at which its autocorrelation has faded. Snapshots that lie
within the shorter of the two memories are treated as overlapping, as in hv-block cross-validation.

Cost. One Fourier transform for each feature.

Source. Racine (2000), Journal of Econometrics.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ntangle._classification.columns import FeatureColumns
from ntangle._classification.measure import Measurements
from ntangle._classification.target import Target
from ntangle._inference.algebra import lagged_products
from ntangle._inference.groups import Groups, stretches_of_time

FADED = 0.2
"""An autocorrelation below this counts as none. It is mostly noise in a series of usual length."""
PERSISTENT_SHARE = 0.1
"""The memory of the networks is that of this share of their features, the most persistent ones. A model
needs only a few features to tell the time, but the very highest correlation is often chance."""
STANDARD_ERRORS = 2.5
"""By how much the features must be correlated at lag 1 before they are taken to have any memory."""


def label_memory(target: Target, order: NDArray[np.intp]) -> int:
    """The first lag at which the labels, taken in this order, are no longer correlated."""
    products = lagged_products((target.perfect - target.mean)[order]).sum(axis=1)
    return _first_faded(products / products[0])


def persistent_snapshots(
    time: NDArray[np.intp], names: Sequence[str], target: Target, measured: Measurements
) -> Groups | None:
    """Stretches of time to hold out, or None if none are needed. ``time`` ranks the snapshots."""
    order = np.argsort(time, kind="stable")
    if (of_labels := label_memory(target, order)) == 1:
        return None
    if (memory := min(of_labels, _feature_memory(target, measured, order))) == 1:
        return None
    place = np.argsort(order)
    return stretches_of_time(names, np.column_stack([place, place + memory]), "persistent")


def _feature_memory(target: Target, measured: Measurements, order: NDArray[np.intp]) -> int:
    """The memory of the ranked features, apart from that which a real effect of the labels gives them."""
    from scipy.stats import rankdata

    columns = FeatureColumns.fit(measured)
    values = columns.values(measured)[:, columns.groups != "patterns"][order]
    ranks = rankdata(np.nan_to_num(values), axis=0)
    labels = np.column_stack([np.ones(len(order)), target.perfect[order]])
    products = lagged_products(ranks - labels @ np.linalg.lstsq(labels, ranks)[0])
    # Ranks differ by a half at least, so a smaller sum of squares is the rounding of a constant feature.
    if not (varies := products[0] > 0.1).any():
        return 1
    correlations = np.quantile(products[:, varies] / products[0, varies], 1 - PERSISTENT_SHARE, axis=1)
    return _first_faded(correlations) if correlations[1] > STANDARD_ERRORS / len(order) ** 0.5 else 1


def _first_faded(correlations: NDArray[np.float64]) -> int:
    return int(np.append(correlations <= FADED, True).argmax())
