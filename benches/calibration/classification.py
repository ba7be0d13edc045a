"""``nt.evaluate``: its verdict on the baselines, its accuracy on nothing, and the labels that it doubts."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import rustworkx as rx

import ntangle as nt
from calibration.scenario import Scenario

Draw = Callable[[np.random.Generator], dict[str, Any]]
"""Gives the arguments of ``nt.evaluate`` for one collection."""

evaluate = partial(nt.evaluate, include=["basic", "local"], cv=5, trees=60, threads=1)


def gnp(random: np.random.Generator, density: float = 0.2, nodes: int = 30) -> nt.Network:
    return nt.network(rx.undirected_gnp_random_graph(nodes, density, seed=int(random.integers(2**32))))


def coins(random: np.random.Generator, count: int) -> np.ndarray:
    return random.permutation(count) % 2


def independent(random: np.random.Generator) -> dict[str, Any]:
    return {"graphs": [gnp(random) for _ in range(60)], "labels": coins(random, 60)}


def skewed_numbers(random: np.random.Generator) -> dict[str, Any]:
    return independent(random) | {"labels": random.lognormal(0, 1.5, 60)}


def copies(random: np.random.Generator) -> dict[str, Any]:
    originals, which = [gnp(random) for _ in range(24)], np.repeat(np.arange(24), random.integers(2, 6, 24))
    renamed = [nt.network(random.permutation(30)[originals[one].edges]) for one in which]
    return {"graphs": renamed, "labels": coins(random, 24)[which]}


def studies(random: np.random.Generator) -> dict[str, Any]:
    study, nodes = np.repeat(np.arange(16), 5), random.integers(20, 60, 16)
    graphs = [
        gnp(random, density, int(nodes[one]))
        for one, density in zip(study, random.uniform(0.1, 0.5, 16)[study], strict=True)
    ]
    return {"graphs": graphs, "labels": coins(random, 16)[study], "metadata": pd.DataFrame({"study": study})}


def snapshots(random: np.random.Generator, run: int, **windows: Any) -> dict[str, Any]:
    """Events between random pairs, and a coin that is tossed again after each run of snapshots."""
    events = pd.DataFrame(random.integers(150, size=(3000, 2)), columns=["source", "target"])
    graphs = nt.snapshots(events.assign(time=random.uniform(0, 100, 3000)), **windows)
    return {"graphs": graphs, "labels": coins(random, -(-len(graphs) // run))[np.arange(len(graphs)) // run]}


def persistent(random: np.random.Generator, stay: float, run: int, step: float = 0.0) -> dict[str, Any]:
    """Eighty days, in which a pair stays as it was with the chance ``stay``.

    The label changes after each run. Under label 1, a link is more likely by ``step``.
    """
    pairs, labels = np.column_stack(np.triu_indices(30, 1)), np.arange(80) // run % 2
    linked, events = random.random(len(pairs)) < 0.2, []
    for day, label in enumerate(labels):
        fresh = random.random(len(pairs)) < 0.2 + step * label
        linked = np.where(random.random(len(pairs)) < stay, linked, fresh)
        events.append(np.insert(pairs[linked], 2, day, axis=1))
    return {"graphs": nt.snapshots(np.vstack(events), source=0, target=1, time=2, unit="D"), "labels": labels}


def density_alone(random: np.random.Generator) -> dict[str, Any]:
    """The label says something, but nothing that size and density do not."""
    densities = random.uniform(0.1, 0.4, 80)
    graphs = [gnp(random, density) for density in densities]
    return {
        "graphs": graphs,
        "labels": [network.num_edges + random.normal(0, 15) > 110 for network in graphs],
    }


def hubs_or_not(random: np.random.Generator, counts: tuple[int, int] = (30, 30)) -> dict[str, Any]:
    seeds = random.integers(2**32, size=sum(counts)).tolist()
    links = rx.barabasi_albert_graph(60, 2).num_edges()
    graphs = [nx.gnm_random_graph(60, links, seed=seed) for seed in seeds[: counts[0]]]
    graphs += [rx.barabasi_albert_graph(60, 2, seed=seed) for seed in seeds[counts[0] :]]
    return {"graphs": graphs, "labels": np.repeat([0, 1], counts)}


def beats(baseline: int, draw: Draw) -> Callable[[np.random.Generator, int], Iterator[bool]]:
    """Whether the findings say that the model beats a guess (0), or size and density as well (1)."""

    def simulate(random: np.random.Generator, trials: int) -> Iterator[bool]:
        for _ in range(trials):
            try:
                pvalues = evaluate(**draw(random)).baseline_pvalues
            except nt.InputError as error:
                # Cumulative snapshots are refused if their labels happen to last long. That claims nothing.
                if "tell the time" not in str(error):
                    raise
                yield False
            else:
                yield pvalues.iloc[: baseline + 1].max() < 0.05

    return simulate


def doubts_rare(model: str, random: np.random.Generator, trials: int) -> Iterator[bool]:
    """A trial is one network of a rare class that is like all the others."""
    for _ in range(-(-trials // 15)):
        result = evaluate([gnp(random) for _ in range(150)], np.arange(150) < 15, model=model)
        yield from result.labels.index[:15].isin(result.mislabelled.index)


def doubts_weak_rare(random: np.random.Generator, trials: int) -> Iterator[bool]:
    """A trial is one network of a rare class that differs a little from the others."""
    for _ in range(-(-trials // 15)):
        result = evaluate([gnp(random, 0.2 + 0.03 * (one < 15)) for one in range(150)], np.arange(150) < 15)
        yield from result.labels.index[:15].isin(result.mislabelled.index)


def doubts_flipped(random: np.random.Generator, trials: int) -> Iterator[bool]:
    """A trial is one flipped label, of which two lie in the common class and two in the rare one."""
    for _ in range(-(-trials // 4)):
        given = hubs_or_not(random, (135, 15))
        given["labels"][flipped := [0, 1, -2, -1]] ^= 1
        result = evaluate(**given)
        yield from result.labels.index[flipped].isin(result.mislabelled.index)


SCENARIOS = [
    Scenario("a gain on coin flips", beats(0, independent), trials=100),
    Scenario("a gain on skewed random numbers", beats(0, skewed_numbers), trials=100),
    Scenario("a gain on coin flips that copies share", beats(0, copies), trials=60, quick=4),
    Scenario("a gain on coin flips that a study shares", beats(0, studies), trials=60, quick=4),
    Scenario(
        "a gain on sliding snapshots",
        beats(0, partial(snapshots, run=10, window=10, every=1)),
        trials=60,
        quick=4,
    ),
    Scenario(
        "a gain on cumulative snapshots",
        beats(0, partial(snapshots, run=4, every=1, cumulative=True)),
        trials=60,
        quick=4,
    ),
    *(
        Scenario(
            f"a gain on runs of {run} days, where a link stays with chance {stay}",
            beats(0, partial(persistent, stay=stay, run=run)),
            trials=60,
            quick=4 * (stay == 0.95 and run == 10),
        )
        for stay in (0.5, 0.8, 0.95)
        for run in (10, 40)
    ),
    *(
        Scenario(
            f"a gain from a step in density, where a link stays with chance {stay}",
            beats(0, partial(persistent, stay=stay, run=40, step=0.1)),
            power=0.8,
            trials=30,
            quick=5 * (stay == 0.8),
        )
        for stay in (0, 0.8)
    ),
    Scenario("a gain beyond size and density, from density", beats(1, density_alone), trials=60),
    Scenario(
        "a gain beyond size and density, from hubs", beats(1, hubs_or_not), power=0.9, trials=30, quick=3
    ),
    *(
        Scenario(
            f"doubts of a rare class without signal, {model}",
            partial(doubts_rare, model),
            level=0.1,
            trials=300,
            quick=15,
        )
        for model in ("forest", "knn")
    ),
    Scenario("doubts of a rare class with a weak signal", doubts_weak_rare, level=0.1, trials=300),
    Scenario("doubts of flipped labels", doubts_flipped, power=0.7, trials=80, quick=8),
]
