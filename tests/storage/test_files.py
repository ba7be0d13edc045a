import json
import zlib
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import rustworkx as rx

import ntangle as nt
from ntangle._signature.storage import frame

QUICK = {"samples": 200}


def assert_same(ours, theirs):
    assert list(ours) == list(theirs) and ours.table.variants == theirs.table.variants
    assert ours.options.sizes_chosen == theirs.options.sizes_chosen
    for name in ("distributions", "profiles"):
        for array in ("starts", "values", "probabilities"):
            a, b = (getattr(getattr(one.table, name), array) for one in (ours, theirs))
            np.testing.assert_array_equal(a, b, strict=True)
    for name, value in vars(theirs.table).items():
        if isinstance(value, np.ndarray):
            np.testing.assert_array_equal(getattr(ours.table, name), value, strict=True)
    pd.testing.assert_frame_equal(ours.audit, theirs.audit)
    assert ours.contents.labels == theirs.contents.labels


def again(signatures, tmp_path):
    signatures.save(tmp_path / "again.ntangle")
    return nt.load(tmp_path / "again.ntangle")


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"sizes": [4, 30, 500], "seed": 2**64 - 1, **QUICK},
        {"statistics": ["edges", "triangles", "leaves"], "profile": True, **QUICK},
        {"ensemble": "uniform", "sizes": [3, 4], "tolerance": 0},
        {"ensemble": "uniform", "sizes": [3, 12], **QUICK},
    ],
)
def test_every_bit_comes_back(folder, tmp_path, options):
    signatures = nt.signatures(folder, **options)
    assert_same(again(signatures, tmp_path), signatures)


def test_odd_collections_come_back(tmp_path, graphs):
    names = {"NA": graphs["g3"], 'é,"\n\udcff': graphs["g4"], "empty": rx.PyGraph()}
    mixed = nt.signatures(names, **QUICK).join(nt.signatures([graphs["g5"]], seed=4))
    labelled = nt.Signatures(replace(mixed.contents, labels={"NA": np.int64(3), "0": "bird"}))
    for signatures in (mixed, mixed.subset([]), labelled):
        loaded = again(signatures, tmp_path)
        assert list(loaded) == list(signatures) and loaded == signatures
        assert (
            loaded.contents.labels == signatures.contents.labels
            and loaded.contents.audit == signatures.contents.audit
        )


def test_a_file_is_a_fraction_of_the_arrays(graphs, saved):
    signatures = nt.signatures({name: graphs[name] for name in list(graphs)[12:24]})
    assert len(saved(signatures)) < 3.5 * len(signatures.table.distributions.values)


@pytest.mark.parametrize("cut", [{"every": "1D", "tz": "Europe/Warsaw"}, {"every": "1D"}, {"links": 30}])
def test_a_saved_series_evolves_like_its_log(tmp_path, cut):
    random = np.random.default_rng(0)
    ends = random.integers(0, 30, (2, 900))
    log = pd.DataFrame({"source": ends[0], "target": ends[1], "time": 1_711_000_000 + np.arange(900) * 1500})
    signatures = nt.signatures(nt.snapshots(log, **cut), **QUICK)
    pd.testing.assert_frame_equal(again(signatures, tmp_path).metadata, signatures.metadata)
    pd.testing.assert_frame_equal(
        nt.evolve(tmp_path / "again.ntangle").distances(), nt.evolve(signatures).distances()
    )
    longer = signatures.join(nt.signatures({"later": rx.generators.cycle_graph(9)}, **QUICK))
    assert again(longer, tmp_path).metadata["start"].equals(longer.metadata["start"])


def test_any_damage_is_refused_by_name(tmp_path, graphs, saved):
    whole, path = saved(nt.signatures([graphs["g9"]], sizes=[3, 5])), tmp_path / "hurt.ntangle"
    flipped = (whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :] for at in range(len(whole)))
    for data in [*flipped, *(whole[:at] for at in range(len(whole))), whole + b"\n", b"a,b\n1,2\n"]:
        path.write_bytes(data)
        with pytest.raises(nt.InputError, match=r"hurt\.ntangle: .*damaged"):
            nt.load(path)
    for missing in (tmp_path / "nowhere.ntangle", tmp_path):
        with pytest.raises(nt.InputError, match=missing.name):
            nt.load(missing)


def test_nonsense_under_a_right_checksum_is_refused_or_usable(tmp_path, graphs, saved):
    sections = [bytes(one) for one in frame.sections_of(saved(nt.signatures(graphs, sizes=[3, 6], **QUICK)))]
    random, path, refused = np.random.default_rng(1), tmp_path / "odd.ntangle", 0
    for place in [0, 1, 2, 4] * 100:
        data = bytearray(zlib.decompress(sections[place]) if place in (1, 2) else sections[place])
        data[random.integers(len(data))] = random.integers(128)
        changed = zlib.compress(data) if place in (1, 2) else bytes(data)
        path.write_bytes(b"".join(frame.framed([*sections[:place], changed, *sections[place + 1 :]])))
        try:
            table = nt.load(path).table
        except nt.InputError:
            refused += 1
        else:
            assert not (table.pairs("ks", table.options.sizes).condensed(range(len(table))) > 1).any()
    assert refused > 150


def test_a_newer_format_is_refused_by_name(tmp_path, graphs, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(frame, "VERSION", frame.VERSION + 1)
        nt.signatures([graphs["g1"]]).save(tmp_path / "next.ntangle")
    with pytest.raises(nt.InputError, match=r"next\.ntangle: it has format version \d+, newer.*ntangle$"):
        nt.load(tmp_path / "next.ntangle")


def test_a_failed_save_leaves_the_old_file(tmp_path, graphs, monkeypatch):
    def until_full(_):
        yield b"half"
        raise OSError(28, "No space left on device")

    signatures, path = nt.signatures([graphs["g1"]]), tmp_path / "kept.ntangle"
    signatures.save(path)
    monkeypatch.setattr(frame, "framed", until_full)
    with pytest.raises(OSError, match=r"kept\.ntangle"):
        signatures.save(path)
    assert nt.load(path) == signatures and list(tmp_path.iterdir()) == [path]


def test_profiles_of_other_parts_open_whole_and_serve_other_metrics(tmp_path, graphs, saved):
    signatures = nt.signatures([graphs["g8"], graphs["g9"]], profile=True, **QUICK)
    header, *rest = frame.sections_of(saved(signatures))
    fields = json.loads(bytes(header))
    fields["options"][0]["profile_parts"][0] = "a retired part"
    (path := tmp_path / "old.ntangle").write_bytes(
        b"".join(frame.framed([json.dumps(fields).encode(), *rest]))
    )
    old = nt.load(path)
    assert old.options.profile_parts[0] == "a retired part"
    assert np.array_equal(old.table.profiles.probabilities, signatures.table.profiles.probabilities)
    assert nt.compare([path, graphs["g8"]]).distances().loc["0", "2"] == 0
    assert old.nearest(graphs["g9"]).index[0] == "1"
    for refused in (
        lambda: nt.compare([path, graphs["g8"]], metric="profile"),
        lambda: old.nearest(graphs["g8"], metric="profile"),
    ):
        with pytest.raises(nt.InputError, match="a retired part"):
            refused()
