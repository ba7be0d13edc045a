"""The nested cuts by weight, through which any structural metric uses weights.

A network is cut down to the strongest links that hold 90, 70, 50 and 30% of its total weight. Each cut is
described as a network of its own, and the weighted distance is the mean of the distances cut by cut.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ntangle import _core
from ntangle._errors import InputError
from ntangle._network import Network, weight_cuts

SHARES = (0.9, 0.7, 0.5, 0.3)
"""The share of the total weight that each cut holds. Rust makes the cuts, and these must match its own."""

WALKS_NEEDED = {3: 0.78, 4: 0.72}
"""The share of the usual walks that each cut needs, by the number of distinct cuts of its network.

A distance sees only the mean of the cuts' errors, and independent errors partly average out. By the DKW
inequality, 2 w e^2 - ln 2 for w walks with KS error e is at most an exponential variable. These shares keep
the 95% quantile of the root mean square of the errors within the tolerance.
"""


class WeightCuts(NamedTuple):
    """The distinct cuts of some networks. Ties in weight often make two cuts of a network the same."""

    graphs: list[_core.Graph]
    owners: NDArray[np.int64]
    """The network that each of ``graphs`` was cut from. They are in order."""
    places: NDArray[np.int64]
    """For each network and then each share, the position of that cut among ``graphs``."""

    @classmethod
    def whole(cls, graphs: Sequence[_core.Graph]) -> WeightCuts:
        """Each network as its own only cut."""
        return cls(list(graphs), np.arange(len(graphs)), np.arange(len(graphs)))

    @classmethod
    def by_weight(cls, networks: Sequence[Network], directed: bool, threads: int | None) -> WeightCuts:
        distinct: list[_core.Graph] = []
        owners, places = [], []
        for owner, cuts in enumerate(weight_cuts(networks, directed, threads)):
            if isinstance(cuts, InputError):
                raise blamed_on(owner, cuts)
            for place, cut in enumerate(cuts):
                if not place or cut is not cuts[place - 1]:
                    distinct.append(cut)
                    owners.append(owner)
                places.append(len(distinct) - 1)
        return cls(distinct, np.array(owners, np.int64), np.array(places, np.int64))


def blamed_on(position: int, error: InputError) -> InputError:
    """The error, marked with the position of the network that caused it, as Rust marks its own."""
    vars(error)["index"] = position
    return error


@contextmanager
def blaming(owners: NDArray[np.int64]) -> Iterator[None]:
    """Passes the blame for an error from a cut to the network that it was cut from."""
    try:
        yield
    except InputError as error:
        if (position := getattr(error, "index", None)) is not None:
            blamed_on(int(owners[position]), error)
        raise
