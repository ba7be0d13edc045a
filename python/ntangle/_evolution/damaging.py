"""A network as it loses more and more of its nodes or edges."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ntangle import _checks
from ntangle._core import evolution as core
from ntangle._errors import InputError
from ntangle._evolution.events import Events, Log, SnapshotEvents
from ntangle._evolution.series import BATCH_EVENTS, OVERHEAD_EVENTS
from ntangle._input import network
from ntangle._network import Batch, Network, Networks, Source
from ntangle._progress import Report, part, progress

KINDS = ("nodes", "edges")
ORDERS = ("random", "degree", "betweenness")


@dataclass(frozen=True, eq=False)
class _StageSource(Source):
    """A batch of the stages of damage, which are built from the intact network when the batch is loaded."""

    whole: Network
    of_nodes: bool
    turns: NDArray[np.int64]
    """For each node or edge, how many others are removed before it."""
    names: Sequence[str] = ()
    counts: Sequence[int] = ()

    @property
    def edges(self) -> int:
        return self.whole.num_edges * len(self.counts)

    def load(self, threads: int | None) -> Batch:
        return Batch(dict(zip(self.names, self.after(self.counts, threads), strict=True)))

    def after(self, counts: Sequence[int], threads: int | None) -> list[Network]:
        """What is left after each of these numbers of nodes or edges has been removed."""
        whole, directed = self.whole, not self.whole.core.symmetric
        events = Events(whole.arcs, whole.arc_weights) if directed else Events(whole.edges, whole.weights)
        log, pieces = Log(whole, events, directed, counted=False), []
        if self.of_nodes:
            turns = self.turns[events.links].min(axis=1)
        else:
            turns = self.turns[whole.edge_rows(events.links)] if directed else self.turns
        for count in counts:
            nodes = np.flatnonzero(self.turns >= count) if self.of_nodes else np.arange(whole.num_nodes)
            pieces.append(
                SnapshotEvents(events.take(np.flatnonzero(turns >= count)), 0, nodes.astype(np.uint32))
            )
        return log.build(pieces, threads)


def damage(
    graph: Any,
    fractions: Iterable[float],
    *,
    remove: Literal["nodes", "edges"] = "nodes",
    order: Literal["random", "degree", "betweenness"] = "random",
    adaptive: bool = False,
    seed: int = 0,
    threads: int | None = None,
) -> Networks:
    """Removes nodes or edges in nested steps, and gives what is left as a series for :func:`evolve`.

    Parameters
    ----------
    graph
        Anything that :func:`ntangle.network` takes.
    fractions
        The shares to remove, from 0 to 1, which name the networks. They are put in rising order, and each is
        rounded to a whole count. Start with 0 to have the intact network as the reference.
    remove
        ``"nodes"``, with their edges, or ``"edges"``, which leaves every node.
    order
        ``"random"``, or the highest ``"degree"`` or ``"betweenness"`` first, with ties at random. The
        degree of an edge is the product of those of its ends. Betweenness is estimated in components of
        over 5,000 nodes.
    adaptive
        Ranks what is left again after each step. By default, the intact network decides the whole order.
    seed, threads
        The result depends on the seed, and not on the threads.

    Returns
    -------
    Networks
        With the ``fraction`` and the number ``removed`` as ``metadata``. Weights and arcs are kept.

    See Also
    --------
    evolve : Follows the series.

    Examples
    --------
    >>> import ntangle as nt
    >>> star = [(0, leaf) for leaf in range(1, 10)]
    >>> nt.damage(star, [0, 0.1], order="degree").audit["edges"].to_dict()
    {'0': 9, '0.1': 0}
    """
    import pandas as pd

    of_nodes = _checks.one_of("remove", remove, KINDS) == "nodes"
    _checks.one_of("order", order, ORDERS)
    adaptive = _checks.true_or_false("adaptive", adaptive)
    seed, threads = _checks.seed(seed), _checks.threads(threads)
    given = fractions if isinstance(fractions, Iterable) and not isinstance(fractions, str) else [fractions]
    shares = sorted({round(_checks.number("each fraction", share, 0, 1), 12) + 0.0 for share in given})
    if not shares:
        raise InputError("fractions is empty; give the shares to remove, such as [0, 0.1, 0.2]")
    whole = network(graph, threads=threads)
    total = whole.num_nodes if of_nodes else whole.num_edges
    names, counts = [f"{share:.12g}" for share in shares], [round(share * total) for share in shares]

    luck = np.random.default_rng(seed).permutation(total)
    turns = luck.copy()
    starts = [] if order == "random" else sorted({0, *counts[:-1]}) if adaptive else [0]
    with progress("Ranking") as report:
        for step, start in enumerate(starts):
            [rest] = _StageSource(whole, of_nodes, turns).after([start], threads) if start else [whole]
            left = np.flatnonzero(turns >= start)
            scores = _scores(
                rest, of_nodes, order, seed, threads, part(report, step / len(starts), 1 / len(starts))
            )
            turns[left[np.lexsort((luck[left], -scores))]] = np.arange(start, total)

    size = 1 + 2 * BATCH_EVENTS // (whole.num_edges + whole.num_nodes + OVERHEAD_EVENTS)
    stages = (
        _StageSource(whole, of_nodes, turns, names[at : at + size], counts[at : at + size])
        for at in range(0, len(names), size)
    )
    metadata = pd.DataFrame({"fraction": shares, "removed": counts}, pd.Index(names, name="snapshot"))
    series = Networks(stages, metadata)
    series.loader.threads = threads
    return series


def _scores(
    rest: Network, of_nodes: bool, order: str, seed: int, threads: int | None, report: Report
) -> NDArray[Any]:
    """The degree or betweenness of each node or edge that is left. The highest is removed first."""
    if order == "betweenness":
        # In single precision, so that rounding does not decide between equals.
        return core.betweenness(rest.core, of_nodes, seed, threads, report).astype(np.float32)
    edges = rest.edges
    degrees = np.bincount(edges.ravel(), minlength=rest.num_nodes)
    return degrees if of_nodes else degrees[edges[:, 0]] * degrees[edges[:, 1]]
