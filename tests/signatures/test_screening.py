"""A collection that does not fit the options is refused before the work, and is judged as a whole."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import ntangle as nt
from ntangle import _core
from ntangle._network import source
from ntangle._signature import screening, table

QUICK = {"sizes": [3], "samples": 64}


def complete(seed):
    weights = np.random.default_rng(seed).uniform(1, 2, (8, 8))
    return weights + weights.T


def path(length):
    return [(node, node + 1) for node in range(length)]


@pytest.fixture
def sampled(monkeypatch):
    """The networks whose subgraphs get sampled, with about one network in each batch."""
    seen, measure = [], table.measure

    def counting(networks, options, *rest):
        seen.extend(networks if options.sizes else ())
        return measure(networks, options, *rest)

    monkeypatch.setattr(table, "measure", counting)
    monkeypatch.setattr(source, "BATCH_EDGES", 20)
    return seen


@pytest.fixture(params=["here", "cache", "executor"])
def where(request, tmp_path):
    with ThreadPoolExecutor(1) as pool:
        yield {"here": {}, "cache": {"cache": tmp_path}, "executor": {"executor": pool}}[request.param]


@pytest.mark.parametrize(
    ("make", "options", "message"),
    [
        (complete, {}, "120 of the 120 networks"),
        (lambda i: path(20 + i), {"weighted": True}, "needs weights"),
    ],
)
def test_the_refusal_comes_before_most_of_the_work(sampled, where, make, options, message):
    with pytest.raises(nt.InputError, match=message):
        nt.signatures([make(i) for i in range(120)], **options, **where, **QUICK)
    # An executor is given some batches ahead.
    assert len(sampled) <= (60 if "executor" in where else 1 if where else 0)


def test_one_network_is_refused_before_it_is_sampled(sampled):
    with pytest.raises(nt.InputError, match="the network is weighted"):
        nt.signature(complete(0))
    assert not sampled


def test_a_first_batch_that_is_unlike_the_rest_refuses_nothing(sampled, where):
    graphs = [complete(0), complete(1), *map(path, range(20, 25))]
    assert nt.signatures(graphs, **where, **QUICK) == nt.signatures(graphs, weighted=False, **QUICK)
    assert len(nt.signatures(graphs[::-1], weighted=True, **where, **QUICK)) == len(graphs)


@pytest.mark.parametrize("weighted", [False, True])
def test_networks_that_take_hours_together_are_refused_unless_the_run_can_resume(
    monkeypatch, tmp_path, weighted
):
    monkeypatch.setattr(source, "BATCH_EDGES", 20)
    monkeypatch.setattr(screening, "SECONDS_FOR_TWO_EDGES", 1e3)
    monkeypatch.setattr(_core.metrics, "seconds", lambda _, graphs, *rest: [1800.0] * len(graphs))
    # All the weights are equal, so that each network has one cut.
    graphs, options = [2 - 2 * np.eye(8)] * 12, {"metric": "gcd", "threads": 1, "weighted": weighted}
    with pytest.raises(nt.LimitError, match=r"gcd for these 12 networks would take about 6\.0 hours"):
        nt.signatures(graphs, **options)
    assert len(nt.signatures(graphs[:2], **options)) == 2
    assert len(nt.signatures(graphs, cache=tmp_path, **options)) == 12


def test_long_rings_are_judged_before_the_first_is_described(monkeypatch):
    def ring(count):
        return nt.network(np.column_stack([np.arange(count), np.roll(np.arange(count), 1)]))

    small, large = ring(150_000), ring(2_000_000)
    [seconds] = _core.metrics.seconds("portrait", [small.core], False, 1)
    assert 360 < seconds < min(3600, screening.SECONDS_FOR_TWO_EDGES * small.num_edges**2)
    monkeypatch.setattr(table, "measure", lambda *_: pytest.fail("the work began"))
    with pytest.raises(nt.LimitError, match="portrait for these 10 networks"):
        nt.signatures([small] * 10, metric="portrait", threads=1)
    with pytest.raises(nt.LimitError, match="large: on one core, portrait would take"):
        nt.signatures({"small": small, "large": large}, metric="portrait")
