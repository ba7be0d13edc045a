"""Change points and settling, on series whose truth is known."""

import numpy as np
import pandas as pd
import pytest
import rustworkx as rx
from scipy.stats import binom

import ntangle as nt
from ntangle._core import evolution as core
from ntangle._evolution import findings

QUICK = {"sizes": [3, 5, 8, 12], "tolerance": 0.02}
DAY = 86_400


def small_world(rewiring, random, nodes=500):
    first = np.repeat(np.arange(nodes), 3)
    second = (first + np.tile([1, 2, 3], nodes)) % nodes
    moved = random.random(len(first)) < rewiring
    return np.column_stack([first, np.where(moved, random.integers(nodes, size=len(first)), second)])


@pytest.fixture(scope="module")
def draw():
    """Series of independent small worlds, from a pool of signatures."""
    random = np.random.default_rng(0)
    graphs = {f"{p}-{i}": small_world(p, random) for p in (0.1, 0.2, 0.3) for i in range(150)}
    pool = nt.signatures(graphs, **QUICK)

    def series(rewirings, seed):
        picks = np.random.default_rng(seed).permutation(150)
        return pool.subset(f"{p}-{i}" for p, i in zip(rewirings, picks, strict=False))

    return series


def contact_log(seed, reaches, events=900, nodes=150):
    """A day for each reach: how far round a ring people talk. It starts and stops in mid-day."""
    random = np.random.default_rng(seed)
    times = random.integers(DAY * 2 // 3, DAY * len(reaches) - DAY * 2 // 3, events * len(reaches))
    source = random.integers(nodes, size=len(times))
    target = (source + random.integers(1, np.array(reaches)[times // DAY] + 1)) % nodes
    return pd.DataFrame({"source": source, "target": target, "time": 1_704_067_200 + times})


@pytest.mark.parametrize("length", [8, 20, 60])
def test_steady_series_rarely_report_a_change(draw, length):
    evolutions = [nt.evolve(draw([0.1] * length, seed)) for seed in range(100)]
    assert sum(len(one.changes) > 0 for one in evolutions) <= binom.ppf(0.99, 100, 0.05)
    # Eight snapshots exclude a shift only at the smallest size, which varies least.
    sizes = [3] if length == 8 else QUICK["sizes"]
    assert sum((one.settled[sizes] == one.names[0]).all() for one in evolutions) >= 85


@pytest.mark.parametrize(
    "cut", [{"window": "5D"}, {"cumulative": True}, {"links": 70, "cumulative": True}], ids=str
)
def test_overlapping_windows_of_a_steady_log_rarely_do(cut):
    logs = (contact_log(seed, [8] * 20) for seed in range(15))
    alarms = sum(len(nt.evolve(nt.snapshots(log, **cut), **QUICK).changes) > 0 for log in logs)
    assert alarms <= binom.ppf(0.99, 15, 0.05)


@pytest.mark.parametrize(
    "regimes",
    [
        [(0.1, 10), (0.2, 10)],
        [(0.1, 5), (0.2, 5)],
        [(0.1, 8), (0.2, 8), (0.1, 8)],
        [(0.1, 8), (0.2, 8), (0.3, 8)],
        [(0.1, 40), (0.2, 4), (0.1, 40)],
    ],
    ids=str,
)
def test_switches_are_found_within_one_step(draw, regimes):
    rewirings, lengths = zip(*regimes, strict=True)
    truth, hits = np.cumsum(lengths)[:-1], 0
    for seed in range(40):
        found = nt.evolve(draw(np.repeat(rewirings, lengths), seed)).changes["position"]
        hits += len(found) == len(truth) and (abs(found - truth) <= 1).all()
    assert hits >= 36


@pytest.mark.parametrize("lengths", [[9, 11, 10, 12, 8, 10], [18, 23, 21, 17, 24, 19], [20] * 6], ids=str)
def test_regimes_that_recur_are_no_rhythm(draw, lengths):
    trials, right = 20, 0
    for seed in range(trials):
        evolution = nt.evolve(draw(np.repeat([0.1, 0.3] * 3, lengths), seed))
        changes = evolution.changes["position"].tolist()
        right += (evolution.period, evolution.states.nunique(), changes) == (
            None,
            2,
            np.cumsum(lengths)[:-1].tolist(),
        )
    # The rhythm and the change points are each tested at the 5% level.
    assert right >= binom.ppf(0.001, trials, 0.9)


def test_short_regimes_that_keep_time_are_a_rhythm(draw):
    evolution = nt.evolve(draw(np.repeat([0.1, 0.3] * 4, [16, 8] * 4), 0))
    assert evolution.period == 24 and evolution.changes.empty


def test_a_lasting_step_shows_in_tiny_independent_networks():
    log = contact_log(0, [9] * 80 + [2] * 80, events=45, nodes=30)
    [position] = nt.evolve(nt.snapshots(log), **QUICK).changes["position"]
    assert abs(position - 80) <= 3


def test_a_lasting_cycle_in_tiny_edited_networks_is_no_step():
    random, alarms = np.random.default_rng(0), 0
    for _ in range(10):
        series = [random.integers(100, size=(45, 2))]
        while len(series) < 60:
            redrawn = random.random((45, 1)) < 0.1
            series.append(np.where(redrawn, random.integers(100, size=(45, 2)), series[-1]))
        alarms += len(nt.evolve(series).changes) > 0
    assert alarms <= binom.ppf(0.99, 10, 0.05)


@pytest.mark.parametrize("cut", [{}, {"window": "5D"}, {"cumulative": True}], ids=str)
def test_a_change_in_a_log_is_dated(cut):
    evolution = nt.evolve(nt.snapshots(contact_log(0, [8] * 12 + [16] * 12), **cut), **QUICK)
    assert evolution.changes[["snapshot", "time"]].to_numpy().tolist() == [
        ["2024-01-13", pd.Timestamp("2024-01-13", tz="UTC")]
    ]


def test_signatures_without_their_log_are_tested_where_they_do_not_overlap():
    log = contact_log(0, [8] * 12 + [16] * 12)
    sliding = nt.evolve(nt.signatures(nt.snapshots(log, window="2D"), **QUICK))
    assert sliding.changes["snapshot"].tolist() == ["2024-01-13"] and "10 disjoint" in sliding.notes[0]
    cumulative = nt.evolve(nt.signatures(nt.snapshots(log, cumulative=True), **QUICK))
    assert cumulative.changes.empty and "too few" in cumulative.notes[0]


def test_a_change_shows_only_at_its_sizes():
    def rings(length):
        return [
            (start + at, start + (at + 1) % length) for start in range(0, 120, length) for at in range(length)
        ]

    evolution = nt.evolve([rings(6)] * 6 + [[]] + [rings(8)] * 6, sizes=range(3, 10))
    [change] = evolution.changes.itertuples()
    assert (change.snapshot, change.sizes, change.shift, change.abrupt) == (
        "7",
        (6, 7, 8),
        pytest.approx(1),
        True,
    )
    assert evolution.settled.to_dict() == {3: "0", 4: "0", 5: "0", 6: "7", 7: "7", 8: "7", 9: None}


def test_a_change_within_the_sampling_bound_is_not_reported():
    graph = small_world(0.1, np.random.default_rng(0))
    assert nt.evolve([graph] * 10 + [graph[1:]] * 10, **QUICK).changes.empty


def test_one_odd_snapshot_is_no_regime_and_hides_none(draw):
    series = dict(draw([0.1] * 12 + [0.2] * 12, 0))
    series[list(series)[5]] = rx.generators.complete_graph(30)
    assert nt.evolve(series).changes["position"].tolist() == [12]


@pytest.mark.parametrize("steps", [6, 15, 40])
def test_a_drift_never_settles(steps):
    random = np.random.default_rng(steps)
    evolution = nt.evolve([small_world(p, random, 2000) for p in np.linspace(0.05, 0.35, steps)], **QUICK)
    assert evolution.settled.isna().all()


def test_a_drift_that_ends_settles_where_it_ends():
    random = np.random.default_rng(0)
    rewirings = [*np.linspace(0.02, 0.3, 15), *[0.3] * 25]
    settled = nt.evolve([small_world(p, random, 2000) for p in rewirings], **QUICK).settled
    assert settled.astype(int).between(10, 16).all()


def test_nothing_is_settled_where_nothing_could_be_detected(draw):
    scale_free = [rx.barabasi_albert_graph(500, 3, seed=seed) for seed in range(2)]
    short = nt.evolve([*draw([0.1] * 2, 0).values(), *scale_free])
    assert short.settled.isna().all() and "too short" in " ".join(findings.tested(short.timeline))
    noisy = nt.evolve(draw([0.1, 0.3, 0.2, 0.3, 0.1, 0.1, 0.2, 0.3, 0.1, 0.2], 0))
    assert noisy.settled[12] is None and "too noisy" in " ".join(findings.tested(noisy.timeline))


def test_the_seed_and_the_metric_change_no_finding():
    """The p-value and the shift would show any other sample of subgraphs."""
    series = nt.snapshots(contact_log(0, [8] * 7 + [13] * 7))
    plain = nt.evolve(series, **QUICK)
    assert len(plain.changes) == 1
    for options in ({"seed": 5}, {"metric": "profile"}, {"metric": "jaccard", "seed": 1}):
        other = nt.evolve(series, **QUICK, **options)
        pd.testing.assert_frame_equal(other.changes, plain.changes)
        assert other.settled.equals(plain.settled) and not other.distances().equals(plain.distances())


def test_threads_change_nothing(draw):
    series = draw([0.1] * 9 + [0.2] * 9, 0)
    pd.testing.assert_frame_equal(nt.evolve(series, threads=1).changes, nt.evolve(series, threads=3).changes)


def test_the_likelihood_against_its_definition():
    """With dense covariance matrices, over all the noise models and all the places."""
    random, positions = np.random.default_rng(0), np.array([0, 1, 2, 3, 6, 7, 8, 9, 10, 12, 13, 14, 15, 16])
    values, scales = random.normal(size=14).cumsum() + 9 * (positions > 8), random.uniform(1, 2, 14)
    abrupt = [(memory, 0) for memory in (0, 0.3, 0.55, 0.75, 0.88, 0.95, 0.985)]
    abrupt += [(0.75, 0.5), (0.9, 0.25), (0.9, 0.65), (0.97, 0.08), (0.97, 0.35), (0.98, 0.75), (0.997, 0.03)]

    def deviance(memory, fresh, edges):
        misfit = logdet = 0
        for part in np.split(np.arange(14), edges):
            lags = np.abs(positions[part, None] - positions[part])
            covariance = (1 - fresh) * memory**lags + fresh * np.eye(len(part))
            root = np.linalg.cholesky(covariance) * scales[part, None]
            ones, white = np.linalg.solve(root, np.column_stack([np.ones(len(part)), values[part]])).T
            misfit += white @ white - (ones @ white) ** 2 / (ones @ ones)
            logdet += np.linalg.slogdet(covariance)[1]
        return 14 * np.log(misfit) + logdet

    best, place = min((deviance(*noise, [at]), at) for noise in abrupt for at in range(3, 12))
    [(steady, found, cuts, _, gradual)] = core.regimes(
        values[None], scales[None], positions, np.array([1e-9]), 0, 1, 1
    )
    assert (found, cuts, gradual) == (pytest.approx(best), [place], False) and place == 7
    assert steady == pytest.approx(min(deviance(*noise, []) for noise in abrupt))
