"""Generated networks to try things on."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ntangle import _checks
from ntangle._input.entry import network
from ntangle._network import Batch, Networks, Source

HALF_DEGREE = 3
"""Every model has this many edges for each node, which is what a triangular lattice has."""
_NODES = (1000, 2500)
"""The range of sizes, which overlap so that size cannot tell the families apart."""


def _random(nodes: int, seed: int) -> Any:
    import rustworkx as rx

    return rx.undirected_gnm_random_graph(nodes, HALF_DEGREE * nodes, seed=seed)


def _preferential(nodes: int, seed: int) -> Any:
    import rustworkx as rx

    return rx.barabasi_albert_graph(nodes, HALF_DEGREE, seed=seed)


def _small_world(nodes: int, seed: int) -> Any:
    """A ring lattice with the far ends of a fifth of its edges moved at random."""
    random = np.random.default_rng(seed)
    first = np.repeat(np.arange(nodes), HALF_DEGREE)
    second = (first + np.tile(np.arange(1, HALF_DEGREE + 1), nodes)) % nodes
    moved = random.random(len(first)) < 0.2
    links = np.column_stack([first, np.where(moved, random.integers(nodes, size=len(first)), second)])
    # A pair that happened to be listed both ways would count as directed.
    return np.sort(links, axis=1)


def _geometric(nodes: int, seed: int) -> Any:
    import rustworkx as rx

    return rx.random_geometric_graph(nodes, math.sqrt(2 * HALF_DEGREE / (math.pi * nodes)), seed=seed)


def _lattice(nodes: int, seed: int) -> Any:
    """A triangular lattice."""
    side = round(math.sqrt(nodes))
    grid = np.arange(side * (nodes // side)).reshape(-1, side)
    steps = [(grid[:, :-1], grid[:, 1:]), (grid[:-1], grid[1:]), (grid[:-1, :-1], grid[1:, 1:])]
    return np.concatenate([np.column_stack([first.ravel(), second.ravel()]) for first, second in steps])


_MODELS: dict[str, Callable[[int, int], Any]] = {
    "random": _random,
    "preferential": _preferential,
    "small-world": _small_world,
    "geometric": _geometric,
    "lattice": _lattice,
}


@dataclass(frozen=True)
class _Family(Source):
    model: str
    count: int
    seed: int

    @property
    def edges(self) -> int:
        return HALF_DEGREE * sum(_NODES) // 2 * self.count

    @property
    def names(self) -> list[str]:
        return [f"{self.model}-{number}" for number in range(1, self.count + 1)]

    def load(self, threads: int | None) -> Batch:
        random = np.random.default_rng([self.seed, list(_MODELS).index(self.model)])
        networks = {
            name: network(_MODELS[self.model](int(random.integers(*_NODES)), int(random.integers(2**32))))
            for name in self.names
        }
        return Batch(networks, labels=dict.fromkeys(networks, self.model))


def model_families(*, each: int = 6, seed: int = 0) -> Networks:
    """Random, preferential-attachment, small-world, geometric and lattice networks, labelled by family.

    They have 1,000 to 2,500 nodes and a mean degree near 6, so only their structure tells them apart.

    Parameters
    ----------
    each
        The number of networks in each family.
    seed
        It decides the networks.

    Returns
    -------
    Networks
        Its ``labels`` are the families.

    See Also
    --------
    read : Your own networks.

    Examples
    --------
    >>> import ntangle as nt
    >>> len(nt.model_families(each=2))
    10
    """
    count, seed = _checks.whole_number("each", each, 1), _checks.seed(seed)
    return Networks(_Family(model, count, seed) for model in _MODELS)
