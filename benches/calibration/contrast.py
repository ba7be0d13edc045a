"""``nt.contrast``: the errors of its tables, of its overall test, and of its intervals."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import rustworkx as rx
from scipy.spatial.distance import cdist, squareform

import ntangle as nt
from calibration.scenario import Scenario

NODES = 25
PAIRS = NODES * (NODES - 1) // 2
PLANTED = squareform(np.pad(1 - np.eye(6), (0, NODES - 6))) > 0
"""The pairs among the first six nodes."""

Random = np.random.Generator
Study = tuple[np.ndarray, dict[str, Any]]
"""A row of values for each network, and the keywords of the contrast."""


def two(first: int, second: int) -> np.ndarray:
    return np.repeat([0, 1], [first, second])


def plain(random: Random) -> Study:
    return random.normal(size=(30, PAIRS)), {"labels": two(15, 15)}


def correlated(random: Random) -> Study:
    values = random.normal(size=(30, 3)) @ random.normal(size=(3, PAIRS)) + random.normal(size=(30, PAIRS))
    return values, {"labels": np.repeat(["a", "b", "c"], [6, 9, 15])}


def spreads(sizes: tuple[int, int], share: float, random: Random) -> Study:
    """The first group is three times as variable, in this share of the pairs."""
    labels = two(*sizes)
    scale = 1 + 2 * np.outer(labels == 0, random.random(PAIRS) < share)
    return scale * random.normal(size=scale.shape), {"labels": labels}


def sparse(random: Random) -> Study:
    chances = random.beta(0.5, 5, PAIRS)
    return (random.random((40, PAIRS)) < chances).astype(float), {"labels": two(8, 32)}


def heavy(random: Random) -> Study:
    return random.lognormal(0, 2, (40, PAIRS)), {"labels": two(8, 32)}


def confounded(shape: Callable[[np.ndarray], np.ndarray], random: Random) -> Study:
    labels = two(20, 20)
    age = random.normal(size=40) + 1.5 * labels
    values = np.outer(shape(age), random.normal(size=PAIRS)) + random.normal(size=(40, PAIRS))
    return values, {"labels": labels, "covariates": {"age": age}}


def confounded_links(random: Random) -> Study:
    labels = two(25, 25)
    site = random.random(50) < 0.25 + 0.5 * labels
    chances = np.where(site[:, None], *random.beta(0.7, 3, (2, PAIRS)))
    return (random.random(chances.shape) < chances).astype(float), {
        "labels": labels,
        "covariates": {"site": site},
    }


def paired(random: Random) -> Study:
    values = 3 * np.tile(random.normal(size=(12, PAIRS)), (2, 1)) + random.standard_t(3, (24, PAIRS))
    return values, {"labels": two(12, 12), "groups": np.tile(np.arange(12), 2)}


def repeated(random: Random) -> Study:
    """Each subject has a slope of its own, and the slopes average zero."""
    subject, time = np.divmod(np.arange(56), 4)
    values = random.normal(size=(14, PAIRS))[subject] * (2 + time[:, None]) + random.normal(size=(56, PAIRS))
    return values, {"labels": time + 0.5, "groups": subject}


def studies(random: Random) -> Study:
    study = np.repeat(np.arange(14), random.integers(1, 8, 14))
    values = 2 * random.normal(size=(14, PAIRS))[study] + random.normal(size=(len(study), PAIRS))
    return values, {"labels": study % 2, "groups": study}


def skewed_number(random: Random) -> Study:
    dose = random.lognormal(size=40)
    return np.sqrt(dose)[:, None] * random.normal(size=(40, PAIRS)), {"labels": dose}


def on_networks(study: Callable[[Random], Study], random: Random) -> nt.Contrast:
    values, keywords = study(random)
    matrices = [squareform(row) for row in values]
    return nt.contrast(matrices, permutations=199, seed=int(random.integers(2**32)), threads=1, **keywords)


def any_finding(table: str, study: Callable[[Random], Study], random: Random, trials: int) -> Iterator[bool]:
    for _ in range(trials):
        yield (getattr(on_networks(study, random), table)["pvalue_fwer"] <= 0.05).any()


def on_distances(study: Callable[[Random], Study], random: Random) -> nt.Contrast:
    """Five of the values serve as a network's coordinates."""
    values, keywords = study(random)
    comparison = nt.compare(cdist(values[:, :5], values[:, :5]), metric="precomputed")
    return nt.contrast(comparison, permutations=199, seed=int(random.integers(2**32)), threads=1, **keywords)


def overall(study: Callable[[Random], Study], random: Random, trials: int) -> Iterator[bool]:
    return (on_distances(study, random).pvalue <= 0.05 for _ in range(trials))


def any_pair(random: Random, trials: int) -> Iterator[bool]:
    def five_groups(random: Random) -> Study:
        return random.standard_t(5, (50, 5)), {"labels": np.repeat(list("abcde"), [5, 7, 10, 12, 16])}

    return ((on_distances(five_groups, random).pairs["pvalue_fwer"] <= 0.05).any() for _ in range(trials))


def interval_misses(effect: float, axes: list[float], random: Random, trials: int) -> Iterator[bool]:
    def shifted(random: Random) -> Study:
        values, labels = axes * random.normal(size=(30, 5)), two(10, 20)
        values[:, 0] += effect * np.linalg.norm(axes) * labels
        return values, {"labels": labels}

    for _ in range(trials):
        low, high = on_distances(shifted, random).pairs.loc[0, ["effect_low", "effect_high"]]
        yield not low <= effect <= high


def planted(random: Random, trials: int) -> Iterator[bool]:
    def study(random: Random) -> Study:
        labels = two(20, 20)
        return random.normal(size=(40, PAIRS)) + 1.3 * np.outer(labels, PLANTED), {"labels": labels}

    for _ in range(trials):
        largest = on_networks(study, random).subnetworks.iloc[0]
        yield largest["pvalue"] <= 0.05 and set("012345") <= set(largest["members"])


def features(prefix: str, shift: float, random: Random, trials: int) -> Iterator[bool]:
    """Random graphs, of which the second group is the denser by ``shift``."""
    labels = two(24, 24)
    for _ in range(trials):
        sizes, chances = random.integers(25, 50, 48), random.uniform(0.1, 0.3, 48) + shift * labels
        seeds = random.integers(2**32, size=48).tolist()
        graphs = [rx.undirected_gnp_random_graph(*one) for one in zip(sizes, chances, seeds, strict=True)]
        table = nt.contrast(graphs, labels, permutations=199, include=["basic", "local"], threads=1).features
        yield (table[f"{prefix}pvalue_fwer"] <= 0.05).any()


def halves_of_a_series(stay: Any, step: float, test: str, random: Random, trials: int) -> Iterator[bool]:
    """Sixty days, in which a pair stays as it was with the chance ``stay``, which may be its own.

    In the second half, the planted pairs are more often linked by ``step``.
    """
    pairs, labels = np.column_stack(np.triu_indices(NODES, 1)), two(30, 30)
    for _ in range(trials):
        linked, events = random.random(PAIRS) < 0.2, []
        for day, label in enumerate(labels):
            fresh = random.random(PAIRS) < 0.2 + step * label * PLANTED
            linked = np.where(random.random(PAIRS) < stay, linked, fresh)
            events.append(np.insert(pairs[linked], 2, day, axis=1))
        days = nt.snapshots(np.vstack(events), source=0, target=1, time=2, unit="D")
        seed = int(random.integers(2**32))
        result = nt.contrast(days, labels, permutations=199, seed=seed, shared_nodes=True, threads=1)
        yield (result.pvalue if test == "overall" else getattr(result, test)["pvalue_fwer"].min()) <= 0.05


NULLS = {
    "no effect": plain,
    "three unequal groups, correlated edges": correlated,
    "a small, variable group": partial(spreads, (8, 32), 1),
    "equal groups, one more variable": partial(spreads, (10, 10), 1),
    "a small group that is variable in a tenth of the edges": partial(spreads, (8, 32), 0.1),
    "sparse 0/1 edges, unequal groups": sparse,
    "heavy-tailed weights, unequal groups": heavy,
    "a confounder": partial(confounded, np.positive),
    "a curved confounder": partial(confounded, np.exp),
    "a confounder of 0/1 edges": confounded_links,
    "pairs": paired,
    "repeated measures with slopes of their own": repeated,
    "labels that belong to studies": studies,
    "a skewed number that sets the variance": skewed_number,
}
EQUAL_SPREADS = [name for name in NULLS if "variable" not in name]
QUICK = {"a small, variable group", "heavy-tailed weights, unequal groups", "a confounder", "pairs"}

SCENARIOS = [
    *(
        Scenario(
            f"{table}: {name}",
            partial(any_finding, table, study),
            quick=40 * (table == "edges" and name in QUICK),
        )
        for table in ("edges", "subnetworks", "nodes")
        for name, study in NULLS.items()
    ),
    Scenario("subnetworks: six planted nodes", planted, power=0.9, quick=10),
    *(
        Scenario(f"overall: {name}", partial(overall, NULLS[name]), quick=40 * (name in QUICK))
        for name in EQUAL_SPREADS
    ),
    Scenario(
        "overall: a difference in spread",
        partial(overall, NULLS["a small, variable group"]),
        power=0.9,
        quick=10,
    ),
    *(
        Scenario(
            f"{test}: halves of a series, {name}",
            partial(halves_of_a_series, stay, step, test),
            power=0.9 if step else None,
            trials=30 if step else 100,
            quick=10 * (name == "links persist" and test in ("overall", "edges")),
        )
        for test in ("overall", "edges", "subnetworks", "nodes")
        for name, stay, step in [
            ("links persist", 0.8, 0),
            ("links persist a little", 0.3, 0),
            ("some links persist", np.linspace(0, 0.9, PAIRS), 0),
            ("a step where links persist a little", 0.3, 0.7),
        ]
    ),
    Scenario("pairs: five unequal groups", any_pair),
    *(
        Scenario(f"pairs: the interval misses {effect}, {name}", partial(interval_misses, effect, axes))
        for effect in (0, 0.5, 3)
        for name, axes in {"one axis": [1, 0, 0, 0, 0], "five axes": [1, 1, 1, 1, 1]}.items()
    ),
    Scenario("features: no effect", partial(features, "", 0), trials=100),
    Scenario(
        "features beyond size and density: a denser group", partial(features, "partial_", 0.08), trials=100
    ),
]
