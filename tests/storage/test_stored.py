"""Files that earlier releases wrote. Never write them again: every later release must open them, whole."""

import math
from pathlib import Path

import pytest

import ntangle as nt
from ntangle._signature.storage import frame

STORED = Path(__file__).parent / "stored"


def test_there_is_a_file_of_each_version():
    from ntangle._classification import model

    kept = {int.from_bytes(path.read_bytes()[8:12], "little") for path in STORED.glob("*.ntangle")}
    assert kept == {*range(1, frame.VERSION + 1)}
    for version in range(1, model.VERSION + 1):
        assert list(STORED.parents[1].glob(f"classification/stored/*-{version}.ntmodel"))


def test_version_1_with_profiles():
    stored = nt.load(STORED / "profiles-1.ntangle")
    options, karate, table = stored.options, stored["karate"], stored.table
    assert list(stored) == ["karate", "pair", "two parts"]
    assert stored.labels.dropna().to_dict() == {"karate": "club", "pair": 2}
    assert (options.sizes, options.samples, options.seed, options.sampler) == ((3, 5), 100, 7, 1)
    assert stored.audit[["nodes", "edges", "loops"]].to_numpy().tolist() == [
        [34, 78, 0],
        [2, 1, 1],
        [8, 7, 0],
    ]
    assert karate.histogram(5).to_dict() == {4: 0.32, 5: 0.29, 6: 0.21, 7: 0.13, 8: 0.05}
    assert karate.histogram(5, "leaves").to_dict() == {0: 0.2, 1: 0.28, 2: 0.24, 3: 0.06, 4: 0.22}
    assert karate.error(5) == 0.13581015157406193 and math.isnan(stored["pair"].error(3))
    assert stored["two parts"].largest_component == 5
    assert len(options.profile_parts) == 11 and options.profile_parts[4] == "clustering"
    assert len(table.profiles.values) == 218 and table.profile_errors[0] == 0.011574728827334823
    assert table.profiles.values @ table.profiles.probabilities == pytest.approx(3199.061442806155, abs=1e-9)


def test_version_1_with_counts_and_two_sets_of_options():
    stored = nt.load(STORED / "uniform-1.ntangle")
    karate, ring = stored.values()
    assert (karate.count(3), karate.count(4), karate.error(4), ring.log_count(4)) == (438, 2363, 0, -math.inf)
    assert karate.histogram(3).to_dict() == {2: 393 / 438, 3: 45 / 438}
    assert (karate.options.tolerance, ring.options.samples, ring.options.seed) == (0, 64, 1)


def test_version_1_with_times():
    stored = nt.load(STORED / "series-1.ntangle")
    metadata = stored.metadata
    assert str(metadata["end"].dt.tz) == "Europe/Warsaw"
    assert metadata["end"].iloc[1].isoformat() == "2024-04-01T00:00:00+02:00"
    assert metadata["weekday"].tolist() == ["Saturday", "Sunday", "Monday"]
    assert metadata["weekend"].tolist() == [True, True, False] and metadata["events"].tolist() == [3, 0, 3]
    assert nt.evolve(stored).distances().loc["2024-04-01", 3] == 1


def test_version_2_with_weights_and_several_metrics():
    stored = nt.load(STORED / "weighted-2.ntangle")
    options = stored.options
    assert (options.weighted, options.node_attribute, options.sizes) == (True, "club", (3, 5))
    assert stored["karate"].histogram(3).to_dict() == pytest.approx({2: 0.7625, 3: 0.2375})
    expected = {"ks": 0.06875, "profile": 0.129457392, "portrait": 0.238012452, "wl": 0.479837443}
    # The squared weights of the teacher's links sum to 124.
    for metric, distance in {**expected, "euclidean": math.sqrt(124)}.items():
        assert nt.compare(stored, metric=metric).distances().iloc[0, 1] == pytest.approx(distance)
    assert "shared nodes" in nt.compare(stored).unused()[0]


def test_version_2_with_direction_and_no_subgraphs():
    stored = nt.load(STORED / "directed-2.ntangle")
    assert (stored.options.directed, stored.options.sizes) == (True, ())
    assert stored.nearest("cycle", metric="jaccard").to_dict() == {"cycle": 0, "chain": 0.4}
    assert nt.compare(stored, metric="gcd").distances().iloc[0, 1] == pytest.approx(4.446130668)
