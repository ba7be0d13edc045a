import os
import shutil
import signal
import sys
import time

import numpy as np
import pandas as pd
import pytest

import ntangle as nt
from ntangle._formats import detect
from ntangle._signature import options

QUICK = {"samples": 200}
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


def records(cache):
    return sorted(cache.glob("*/??/[0-9a-f]*"))


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache"


@pytest.fixture
def parsed(monkeypatch):
    seen, read = [], detect.read
    monkeypatch.setattr(detect, "read", lambda data, *rest: seen.append(data) or read(data, *rest))
    return seen


@pytest.mark.parametrize("packing", [None, "zip", "gztar"])
def test_a_rerun_neither_parses_nor_samples(folder, cache, saved, computed, parsed, packing):
    (folder / "several.g6").write_text("Bw\nDhc\nBw\n")
    (folder / "several.labels.txt").write_text("1\n2\n1\n")
    given = shutil.make_archive(folder, packing, folder) if packing else folder
    clean = saved(nt.signatures(given, **QUICK))
    assert saved(nt.signatures(given, cache=cache, **QUICK)) == clean
    computed.clear(), parsed.clear()
    assert saved(nt.signatures(given, cache=cache, **QUICK)) == clean
    assert not computed and not parsed


def test_only_an_added_or_changed_file_is_redone(folder, cache, saved, computed, parsed):
    nt.signatures(folder, cache=cache, **QUICK)
    (folder / "g0a.txt").write_text("1 2\n2 3\n3 4\n4 2\n")
    changed = folder / "tiny.txt"
    before = changed.stat()
    changed.write_text(changed.read_text().replace("4 0", "4 2"))
    os.utime(changed, ns=(before.st_atime_ns, before.st_mtime_ns))
    (folder / "g5.txt").rename(folder / "renamed.txt")
    computed.clear(), parsed.clear()
    resumed = nt.signatures(folder, cache=cache, **QUICK)
    assert (len(computed), len(parsed), changed.stat().st_size) == (2, 3, before.st_size)
    assert saved(resumed) == saved(nt.signatures(folder, **QUICK))


def test_a_file_that_changes_while_it_is_read_poisons_nothing(tmp_path, cache, monkeypatch):
    from ntangle._signature.cache import job

    (path := tmp_path / "moving.txt").write_text(before := "1 2\n2 3\n")
    # The cache is asked for a file's record once its bytes are hashed, and before they are parsed.
    recall = job._CachedJob._recall
    with monkeypatch.context() as patched:
        patched.setattr(
            job._CachedJob, "_recall", lambda *given: path.write_text("1 2\n2 3\n3 1\n") and recall(*given)
        )
        nt.signatures(path, cache=cache)
    path.write_text(before)
    assert nt.signatures(path, cache=cache)["moving"].num_edges == 2


@pytest.mark.parametrize(
    "other",
    [
        {"seed": 1},
        {"samples": 201},
        {"sizes": [3, 4]},
        {"statistics": "leaves"},
        {"profile": True},
        {"ensemble": "uniform"},
    ],
)
def test_other_options_are_other_records(graphs, cache, saved, other):
    some = [graphs["g9"], graphs["tiny"]]
    nt.signatures(some, cache=cache, **QUICK)
    for _ in range(2):
        assert saved(nt.signatures(some, cache=cache, **QUICK | other)) == saved(
            nt.signatures(some, **QUICK | other)
        )


def test_reading_options_and_the_sampler_are_part_of_the_key(command, tmp_path, cache, computed, monkeypatch):
    (path := tmp_path / "w.csv").write_text("source,target,weight\na,b,1\nb,c,2\nc,a,3\n")
    for flags, edges in [([], 3), (["--min-weight", 2], 2), ([], 3)]:
        command("signature", path, "--cache", cache, "--out", tmp_path / "w.ntangle", *flags)
        assert nt.load(tmp_path / "w.ntangle")["w"].num_edges == edges
    assert len(computed) == 2
    monkeypatch.setattr(options, "SAMPLER_VERSION", options.SAMPLER_VERSION + 1)
    assert nt.signatures(path, cache=cache).options.sampler == options.SAMPLER_VERSION
    assert len(computed) == 3


def test_graphs_in_memory_and_snapshots_go_by_their_links(graphs, cache, saved, computed):
    ends = np.random.default_rng(0).integers(0, 30, (2, 600))
    log = pd.DataFrame({"source": ends[0], "target": ends[1], "time": 1_711_000_000 + np.arange(600) * 1500})
    for items in (graphs, nt.snapshots(log, every="1D"), nt.damage(graphs["g20"], [0, 0.2])):
        nt.compare(items, cache=cache, **QUICK)
        computed.clear()
        resumed = nt.signatures(items, cache=cache, **QUICK)
        assert not computed and saved(resumed) == saved(nt.signatures(items, **QUICK))


def test_damaged_records_are_redone(folder, cache, saved, computed):
    clean = saved(nt.signatures(folder, cache=cache, **QUICK))
    first, second, third, fourth, fifth, *_ = records(cache)
    first.write_bytes(first.read_bytes()[:-9])
    second.write_bytes(b"")
    third.write_bytes(fourth.read_bytes())
    fifth.unlink()
    computed.clear()
    assert saved(nt.signatures(folder, cache=cache, **QUICK)) == clean
    assert len(computed) <= 4 and len(records(cache)) == 52


def test_a_bad_file_is_reported_each_time(folder, cache):
    (folder / "bad.graphml").write_text("<graphml><graph><node")
    for _ in range(2):
        with pytest.warns(nt.NtangleWarning, match=r"skipped bad\.graphml"):
            nt.signatures(folder, cache=cache, **QUICK)


def test_a_cache_among_the_networks_changes_nothing(folder, saved):
    clean = saved(nt.signatures(folder, **QUICK))
    for _ in range(2):
        assert saved(nt.signatures(folder, cache=folder / "cache", **QUICK)) == clean


def test_the_cache_must_be_a_folder(folder):
    for bad in (folder / "g1.txt", True, ""):
        with pytest.raises(nt.InputError, match="cache must be"):
            nt.signatures(folder, cache=bad)


@posix
def test_a_full_disk_costs_only_the_records(folder, cache, saved, computed):
    import resource

    clean, limits = saved(nt.signatures(folder, **QUICK)), resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.warns(nt.NtangleWarning, match="not all could be kept"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (900, limits[1]))
        try:
            squeezed = nt.signatures(folder, cache=cache, **QUICK)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    missing = 52 - len(records(cache))
    computed.clear()
    assert saved(squeezed) == saved(nt.signatures(folder, cache=cache, **QUICK)) == clean
    assert 0 < missing == len(computed) < 26 and not list(cache.rglob("*.partial"))


@posix
def test_a_killed_run_resumes(folder, cache, tmp_path, start, saved, computed):
    out = tmp_path / "out.ntangle"
    run = start("signature", folder, "--samples", 300_000, "--threads", 1, "--cache", cache, "--out", out)
    while len(records(cache)) < 26 + 3 and run.poll() is None:
        time.sleep(0.002)
    run.kill()
    assert run.wait() == -signal.SIGKILL and not out.exists()
    missing = 52 - len(records(cache))
    resumed = nt.signatures(folder, samples=300_000, cache=cache)
    assert 0 < missing == len(computed) < 26
    assert saved(resumed) == saved(nt.signatures(folder, samples=300_000))


def test_two_runs_share_a_cache(folder, cache, tmp_path, start, saved):
    outs = [tmp_path / f"{name}.ntangle" for name in "ab"]
    runs = [
        start("signature", folder, "-q", "--samples", 100_000, "--cache", cache, "-o", out) for out in outs
    ]
    assert [run.wait() for run in runs] == [0, 0] and len(records(cache)) == 52
    assert {out.read_bytes() for out in outs} == {saved(nt.signatures(folder, samples=100_000))}
