"""``nt.explain``. Each trial draws a new collection from a pool, or a new column for one."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import rustworkx as rx
from scipy import stats

import ntangle as nt
from calibration.scenario import Scenario

Random = np.random.Generator
PERMUTATIONS = 199
QUICK = 40
"""Runs of at most so many trials use small pools, to spare the project's tests."""


@dataclass
class Collection:
    comparison: nt.Comparison
    kind: np.ndarray
    """The true class of each network, or a true number."""
    study: np.ndarray | None = None
    p: np.ndarray | None = None
    """The chance of a link that each network was drawn with."""

    def __len__(self) -> int:
        return len(self.kind)

    @property
    def nodes(self) -> np.ndarray:
        return self.comparison.num_nodes.astype(float)

    @property
    def density(self) -> np.ndarray:
        return 2 * self.comparison.num_edges / np.maximum(self.nodes * (self.nodes - 1), 1)


Source = Callable[..., Collection]
"""Takes a generator, and whether to use a small pool."""
RANGES = {"wide": (30, 120, 0.1, 0.9), "sparse": (20, 120, 0.04, 0.3), "mixed": (40, 100, 0.15, 0.35)}


@cache
def pool(name: str, small: bool) -> tuple[pd.DataFrame, nt.Signatures]:
    """G(n, p) graphs. In the mixed pool, every other graph is geometric, with much the same density."""
    random, (fewest, most, lowest, highest) = np.random.default_rng(0), RANGES[name]
    count = 100 if small else 400
    about = pd.DataFrame(
        {"nodes": random.integers(fewest, most, count), "p": random.uniform(lowest, highest, count)}
    )
    about["kind"] = np.arange(count) % 2 * (name == "mixed")
    graphs = [
        rx.random_geometric_graph(nodes, 0.66 * p**0.5, seed=seed)
        if kind
        else rx.undirected_gnp_random_graph(nodes, p, seed=seed)
        for seed, nodes, p, kind in about.itertuples()
    ]
    return about, nt.signatures(graphs, samples=2000 if small else None)


def _taken(name: str, small: bool, rows: np.ndarray, study: np.ndarray | None = None) -> Collection:
    about, signatures = pool(name, small)
    comparison = nt.compare(signatures.subset(map(str, rows)))
    return Collection(comparison, about["kind"].to_numpy()[rows], study, about["p"].to_numpy()[rows])


def graphs(name: str, count: int) -> Source:
    return lambda random, small: _taken(name, small, random.permutation(len(pool(name, small)[0]))[:count])


def studies(sizes: list[int]) -> Source:
    """Each study has its own model, and its own typical size and density."""

    def draw(random: Random, small: bool) -> Collection:
        about = pool("mixed", small)[0]
        points = stats.zscore(about[["nodes", "p"]].to_numpy())
        free, rows = np.ones(len(about), bool), []
        for size, kind in zip(sizes, random.permutation(len(sizes)) % 2, strict=True):
            centre = points[random.integers(len(points))]
            away = np.linalg.norm(points - centre, axis=1) + 100 * (about["kind"] != kind) + 1000 * ~free
            rows += list(np.argsort(away.to_numpy())[:size])
            free[rows] = False
        return _taken("mixed", small, np.array(rows), np.repeat(range(len(sizes)), sizes))

    return draw


def copied(count: int, most: int) -> Source:
    """Each of so many graphs is in the collection one to ``most`` times, under different names."""

    def draw(random: Random, small: bool) -> Collection:
        kinds = random.permutation(count) % 2
        originals = [
            rx.random_geometric_graph(nodes, 0.66 * p**0.5, seed=seed)
            if kind
            else rx.undirected_gnp_random_graph(nodes, p, seed=seed)
            for kind, nodes, p, seed in zip(
                kinds,
                random.integers(30, 60, count),
                random.uniform(0.15, 0.35, count),
                random.integers(2**32, size=count),
                strict=True,
            )
        ]
        which = np.repeat(range(count), random.integers(1, most + 1, count))
        comparison = nt.compare([originals[one] for one in which], sizes=[4, 8], samples=1000)
        return Collection(comparison, kinds[which], which)

    return draw


def _measured(points: np.ndarray) -> nt.Comparison:
    return nt.compare(np.linalg.norm(points[:, None] - points, axis=2), metric="precomputed")


def clouds(sizes: list[int], spreads: list[float], shift: float = 0, tails: float = 100) -> Source:
    """Points, whose true centres and spreads are known exactly, as those of graphs are not."""

    def draw(random: Random, small: bool) -> Collection:
        kind = np.repeat(range(len(sizes)), sizes)
        noise = stats.t.rvs(tails, size=(len(kind), 4), random_state=random) * [1, 0.7, 0.4, 0.2]
        return Collection(
            _measured(noise * np.take(spreads, kind)[:, None] + shift * (kind[:, None] == 0)), kind
        )

    return draw


def nested(count: int, size: int, within: float = 0, slopes: float = 0) -> Source:
    """Points in studies. They move with a number by ``within``, and by ``slopes`` in each study's own way."""

    def draw(random: Random, small: bool) -> Collection:
        study, number = np.repeat(range(count), size), random.normal(size=count * size)
        response = within + slopes * random.normal(size=(count, 4))[study]
        points = 2 * random.normal(size=(count, 4))[study] + random.normal(size=(len(study), 4))
        return Collection(_measured(points + response * number[:, None]), number, study)

    return draw


def series(days: int, stay: float = 0, step: float = 0, **options: Any) -> Source:
    """Snapshots of a log. Each link stays for the next day with some chance. Halfway, density may step up."""

    def draw(random: Random, small: bool) -> Collection:
        pairs, events = np.column_stack(np.triu_indices(30, 1)), []
        density = 0.04 if options else 0.2
        present = random.random(len(pairs)) < density
        for day in range(days):
            fresh = random.random(len(pairs)) < density * (1 + step * (day >= days // 2))
            present = np.where(random.random(len(pairs)) < stay, present, fresh)
            time = pd.Timestamp("2024-01-01") + pd.Timedelta(days=day)
            events.append(pd.DataFrame(pairs[present], columns=["source", "target"]).assign(time=time))
        snapshots = nt.snapshots(pd.concat(events), every="1D", **options)
        comparison = nt.compare(snapshots, sizes=[4, 8], samples=1000)
        return Collection(comparison, np.arange(len(snapshots)) >= len(snapshots) // 2)

    return draw


@cache
def _animals(data: Path) -> tuple[nt.Signatures, np.ndarray]:
    signatures = nt.signatures(data / "animals/graphml.zip")
    about = pd.read_csv(data / "animals/metadata.csv")
    study = about["study"].set_axis(about["file"].str.removesuffix(".graphml"))
    return signatures, study[[name.rpartition("/")[2] for name in signatures]].to_numpy()


def animals(count: int) -> Source:
    def draw(random: Random, small: bool, data: Path) -> Collection:
        signatures, study = _animals(data)
        rows = random.permutation(len(study))[:count]
        comparison = nt.compare(signatures.subset(np.array(list(signatures))[rows]))
        return Collection(comparison, study[rows], pd.factorize(study[rows])[0])

    return draw


# Columns: each takes a collection and a generator.


def noise(about: Collection, random: Random) -> np.ndarray:
    return random.normal(size=len(about))


def truth(about: Collection, random: Random) -> np.ndarray:
    return about.kind if about.kind.dtype.kind == "f" else words(about.kind)


def words(codes: np.ndarray) -> np.ndarray:
    return np.char.add("level ", codes.astype(str))


def bins(values: np.ndarray, count: int) -> np.ndarray:
    return words(np.digitize(values, np.quantile(values, np.arange(1, count) / count)))


def of_study(about: Collection, random: Random) -> np.ndarray:
    return noise(about, random)[about.study]


def drifting(about: Collection, random: Random) -> np.ndarray:
    return np.cumsum(noise(about, random))


def with_one_odd(about: Collection, random: Random) -> np.ndarray:
    return words(about.kind ^ (np.arange(len(about)) == random.integers(len(about))))


def coded(about: Collection, random: Random) -> np.ndarray:
    """The geometric graphs have the middle code, so a line through the codes is flat."""
    return np.where(about.kind, 2, random.choice([1, 3], len(about)))


FOLLOWERS = {
    "rounded density": lambda about, _: about.density.round(1),
    "sparse, medium or dense": lambda about, _: bins(about.density, 3),
    "whether p is above its median": lambda about, _: about.p > np.median(about.p),
    "the number of edges": lambda about, _: about.comparison.num_edges,
    "the mean degree": lambda about, _: about.density * (about.nodes - 1),
    "large and dense": lambda about, _: (
        (about.nodes > np.median(about.nodes)) & (about.p > np.median(about.p))
    ),
}
NOISY_FOLLOWERS = {
    "sampling effort": lambda about, random: about.nodes * np.exp(0.3 * noise(about, random)),
    "a coin whose bias is the density": lambda about, random: random.random(len(about)) < about.density,
    "a V in density, with noise": lambda about, random: (
        abs(stats.zscore(about.density)) + 0.2 * noise(about, random)
    ),
    "noise that grows as networks shrink": lambda about, random: (
        noise(about, random) / (1 + about.nodes) ** 2
    ),
}


def simulate(
    source: Source,
    column: Callable[..., Any],
    test: str,
    each: int,
    groups: str | None,
    random: Random,
    trials: int,
    *data: Path,
) -> Iterator[bool]:
    """``each`` columns share a collection. The studies are in a column that is called ``groups``."""
    for done in range(0, trials, each):
        about = source(random, trials <= QUICK, *data)
        names = [f"x{number}" for number in range(min(each, trials - done))]
        table = pd.DataFrame({name: column(about, random) for name in names}, about.comparison.names)
        if groups is not None and about.study is not None:
            table[groups] = about.study
        found = nt.explain(about.comparison, table, permutations=PERMUTATIONS, seed=done, threads=1)
        yield from found[test].reindex(names) <= 0.05


def case(
    name: str,
    source: Source,
    column: Callable[..., Any],
    test: str = "pvalue",
    each: int = 1,
    groups: str | None = "study",
    **options: Any,
) -> Scenario:
    options.setdefault("trials", 100 if each == 1 else 400)
    return Scenario(f"{test}: {name}", partial(simulate, source, column, test, each, groups), **options)


PARTIAL, SPREAD = "partial_pvalue", "spread_pvalue"
EVEN, UNEVEN, FEW = (
    studies([3] * 16),
    studies([1, 1, 2, 2, 2, 3, 3, 4, 5, 6, 8, 10, 14, 25]),
    studies([10] * 5),
)
SCENARIOS = [
    *(
        case(
            f"{name}, 60 {kind} G(n,p)",
            graphs(kind, 60),
            column,
            PARTIAL,
            quick=20 * (kind == "wide" and "," in name),
        )
        for name, column in FOLLOWERS.items()
        for kind in ("wide", "sparse")
    ),
    *(
        case(
            f"{name}, {count} {kind} G(n,p)",
            graphs(kind, count),
            column,
            PARTIAL,
            20,
            quick=40 * ((kind, count) == ("wide", 60)),
        )
        for name, column in NOISY_FOLLOWERS.items()
        for kind, count in (("wide", 60), ("sparse", 24), ("sparse", 200))
    ),
    case("noise, 10 networks", graphs("mixed", 10), noise, PARTIAL, 10),
    case(
        "noise, half of it missing",
        graphs("mixed", 60),
        lambda a, r: np.where(r.random(len(a)) < a.density * 2, np.nan, noise(a, r)),
        PARTIAL,
        20,
    ),
    case("20 random levels", graphs("mixed", 60), lambda a, r: words(r.integers(20, size=60)), PARTIAL, 20),
    case("a rare level", graphs("mixed", 60), lambda a, r: r.permutation(60) < 3, PARTIAL, 20),
    case("geometric or not, 48 networks", graphs("mixed", 48), truth, PARTIAL, power=0.9, quick=10),
    case("geometric or not, 24 networks", graphs("mixed", 24), truth, PARTIAL, power=0.9),
    case(
        "geometric or not, wrong for 15%",
        graphs("mixed", 60),
        lambda a, r: (a.kind == 1) ^ (r.random(60) < 0.15),
        PARTIAL,
        20,
        power=0.9,
    ),
    case("noise", graphs("mixed", 48), noise, each=20),
    case("random codes 1 to 4", graphs("mixed", 48), lambda a, r: r.integers(1, 5, 48), each=20, quick=40),
    case("a class coded 2 between 1 and 3", graphs("mixed", 48), coded, PARTIAL, 10, power=0.9, quick=10),
    case("8 against 40, three times the spread", clouds([8, 40], [3, 1]), truth, trials=400, quick=40),
    case("8 against 40, a third of the spread", clouds([8, 40], [1, 3]), truth, trials=400),
    case(
        "5, 15 and 40, spreads 4, 2 and 1, heavy tails",
        clouds([5, 15, 40], [4, 2, 1], tails=3),
        truth,
        trials=400,
    ),
    case("8 against 40, shifted", clouds([8, 40], [1, 1], 1.5), truth, power=0.9),
    # Where a handful of networks carry nearly all the variance, the test is only roughly right.
    case(
        "a number, with more spread at its extremes",
        clouds([4, 40, 4], [4, 1, 4]),
        lambda a, r: a.kind + 0.1 * noise(a, r),
        trials=400,
        level=0.1,
    ),
    case("5 against 40, four times the spread", clouds([5, 40], [4, 1]), truth, trials=400, level=0.1),
    case("8 against 40, three times the spread", clouds([8, 40], [3, 1]), truth, SPREAD, power=0.9, quick=10),
    case("8 against 40, only shifted", clouds([8, 40], [1, 1], 3), truth, SPREAD, trials=400),
    case(
        "4, 5 and 30, only shifted, heavy tails",
        clouds([4, 5, 30], [1, 1, 1], 3, 3),
        truth,
        SPREAD,
        trials=400,
    ),
    case("random levels", graphs("mixed", 48), lambda a, r: r.random(48) < 0.25, SPREAD, 20),
    case("a class drawn for each of 16 studies", EVEN, lambda a, r: of_study(a, r) > 0, SPREAD, 20),
    *(
        case(
            f"{name}, {design}", source, column, test, 20, quick=40 * (source is EVEN and column is of_study)
        )
        for test in ("pvalue", PARTIAL)
        for design, source in (("16 studies of 3", EVEN), ("14 unequal studies", UNEVEN), ("5 studies", FEW))
        for name, column in (
            ("a number drawn for each study", of_study),
            ("the same with noise", lambda a, r: of_study(a, r) + noise(a, r)),
        )
    ),
    case(
        "a study's mean density, with noise",
        EVEN,
        lambda a, r: (
            pd.Series(a.density).groupby(a.study).transform("mean").to_numpy() + 0.03 * of_study(a, r)
        ),
        PARTIAL,
        20,
    ),
    *(
        case(f"{name}, copies of {count} graphs", copied(count, 5), column, test, 20, None, quick=quick)
        for name, column, count, test, quick in (
            ("a number drawn for each graph", of_study, 16, "pvalue", 40),
            ("a number drawn for each graph", of_study, 60, PARTIAL, 0),
            ("a class drawn for each graph", lambda a, r: of_study(a, r) > 0, 30, "pvalue", 0),
            ("a class drawn for each graph", lambda a, r: of_study(a, r) > 0, 30, SPREAD, 0),
            ("a number drawn for each copy", noise, 16, "pvalue", 0),
        )
    ),
    case("geometric or not, copies of 24 graphs", copied(24, 5), truth, groups=None, power=0.9, trials=30),
    case("each study responds in its own way", nested(14, 6, slopes=1), truth, trials=200),
    case(
        "the studies' model, with one odd value in 48",
        EVEN,
        with_one_odd,
        each=5,
        power=0.9,
        trials=100,
        quick=10,
    ),
    case(
        "the studies' model, with one odd value in 48", EVEN, with_one_odd, PARTIAL, 5, power=0.9, trials=100
    ),
    case("an effect within 16 studies of 3", nested(16, 3, 0.6), truth, power=0.9),
    case("an effect within 4 studies of 12", nested(4, 12, 0.6), truth, power=0.9),
    *(
        case(f"a drifting number, {name}", source, drifting, each=10, trials=300, quick=quick)
        for name, source, quick in (
            ("windows of 7 days that slide by 1", series(90, window="7D"), 40),
            ("cumulative snapshots", series(30, cumulative=True), 0),
            ("independent days", series(60), 0),
            ("days whose links persist", series(60, stay=0.8), 40),
        )
    ),
    case("a step, independent days", series(60, step=0.3), truth, power=0.9, trials=30),
    case(
        "a step, windows of 7 days that slide by 1",
        series(90, step=0.5, window="7D"),
        truth,
        power=0.9,
        trials=30,
    ),
    *(
        case(f"{name}, 200 animal networks", animals(200), column, PARTIAL, each, None, needs_data=True)
        for name, column, each in (
            ("sparse, medium or dense", FOLLOWERS["sparse, medium or dense"], 1),
            *((name, column, 20) for name, column in NOISY_FOLLOWERS.items()),
        )
    ),
    *(
        case(f"{name}, 600 animal networks", animals(600), column, test, 40, needs_data=True)
        for test in ("pvalue", PARTIAL)
        for name, column in (
            ("a number drawn for each study", of_study),
            ("a class drawn for each study", lambda a, r: of_study(a, r) > 0),
            ("noise", noise),
        )
    ),
]
