import json

import numpy as np
import pandas as pd
import pytest

import ntangle as nt

OPTIONS = {"sizes": range(3, 9), "samples": 300, "seed": 5}


@pytest.fixture
def known(tmp_path, graphs):
    nt.signatures({name: graphs[name] for name in ("g10", "g11")}, **OPTIONS).save(tmp_path / "known.ntangle")
    return tmp_path / "known.ntangle"


def test_new_networks_get_the_saved_options_and_keep_their_places(known, folder, graphs, computed):
    ready = nt.signature(graphs["g15"], **OPTIONS)
    computed.clear()
    mixed = nt.signatures(
        [graphs["g12"], folder / "g13.txt", known, graphs["g14"], ready, folder / "g16.txt"]
    )
    assert list(mixed) == list(mixed.audit.index) == ["0", "g13", "g10", "g11", "4", "5", "g16"]
    assert len(computed) == 4
    order = [graphs[f"g{number}"] for number in (12, 13, 10, 11, 14, 15, 16)]
    assert list(mixed.values()) == list(nt.signatures(order, **OPTIONS).values())


def test_keys_and_positions_never_collide(known, graphs):
    numbered = nt.signatures([graphs["g1"], graphs["g2"]], **OPTIONS)
    assert list(nt.signatures([numbered, graphs["g3"]])) == ["0", "1", "2"]
    assert list(nt.signatures(iter([graphs["g3"], numbered]))) == ["2", "0", "1"]
    keyed = {"old": known, "new": graphs["g3"], "one": numbered.subset(["1"]), "again": nt.load(known)}
    assert list(nt.signatures(keyed)) == ["old/g10", "old/g11", "new", "one", "again/g10", "again/g11"]
    with pytest.raises(nt.InputError, match="two networks have the name 'g10'"):
        nt.compare([known, known])


def test_a_saved_file_is_known_by_its_content_or_a_glob(known, tmp_path):
    assert list(nt.signatures(str(tmp_path / "*.ntangle"))) == ["g10", "g11"]
    assert nt.compare(known.rename(tmp_path / "known.bin")).names == ["g10", "g11"]
    with pytest.raises(nt.InputError, match="does not exist"):
        nt.compare(known)


def test_a_subset_and_the_rest_join_to_the_whole(folder):
    whole = nt.signatures(folder, **OPTIONS)
    names = list(whole)[::-1]
    joined = whole.subset(names[:7]).join(whole.subset(names[7:]))
    assert list(joined) == list(joined.audit.index) == names and joined == whole
    pd.testing.assert_frame_equal(
        nt.compare(joined).distances(), nt.compare(whole).distances().loc[names, names]
    )
    with pytest.raises(nt.InputError, match="no network named 'absent'"):
        whole.subset(["absent"])
    with pytest.raises(KeyError, match="did you mean 'old/g1'"):
        nt.signatures({"old": whole})["g1"]


@pytest.mark.parametrize(
    ("other", "difference"),
    [
        ({"ensemble": "uniform"}, "ensemble 'growth' against 'uniform'"),
        ({"sizes": [3, 40]}, r"sizes \(3\.\.8\) against \(3, 40\)"),
        ({"statistics": "leaves"}, "statistics .*edges.* against .*leaves"),
    ],
)
def test_incompatible_options_are_refused_before_any_work(known, graphs, computed, other, difference):
    odd = nt.signatures([graphs["g1"]], **OPTIONS | other)
    computed.clear()
    for refused in (
        lambda: nt.load(known).join(odd),
        lambda: nt.compare([graphs["g2"], known, odd]),
        lambda: nt.load(known).nearest(odd),
    ):
        with pytest.raises(nt.InputError, match=difference):
            refused()
    assert not computed


def test_given_options_narrow_or_must_agree(known, graphs):
    assert nt.compare([known, graphs["g1"]], sizes=[4, 5], seed=5).sizes == (4, 5)
    with pytest.raises(nt.InputError, match="seed 5 against 6"):
        nt.compare(known, seed=6)
    with pytest.raises(nt.InputError, match="made with metric='profile'"):
        nt.compare(known, metric="profile")


def test_the_commands_save_extend_compare_and_search(command, folder, tmp_path):
    known, flags = tmp_path / "deep" / "known.ntangle", ["--samples", 300, "--sizes", "3-8"]
    new = (folder / "g20.txt").rename(tmp_path / "new.txt")
    assert command("signature", folder, "--out", known, *flags).exit_code == 0
    found = json.loads(command("nearest", known, new, "-k", 3, "--json").stdout)["nearest"]["new"]
    assert {one["name"]: one["distance"] for one in found} == nt.load(known).nearest(new, k=3).to_dict()
    assert "pair has no component of 3 nodes" in command("nearest", known, folder, "--sizes", 3).stdout
    assert command("compare", known, new, "--out", tmp_path / "out").exit_code == 0
    distances = pd.read_csv(tmp_path / "out" / "distances.csv", index_col=0)
    assert distances.loc["new", found[0]["name"]] == pytest.approx(found[0]["distance"], abs=1e-14)
    assert command("signature", known, new, "--out", known).exit_code == 0
    assert list(nt.load(known)) == list(distances.index)


def test_the_command_replaces_no_other_file(command, folder):
    before = (folder / "g1.txt").read_bytes()
    result = command("signature", folder, "--out", folder / "g1.txt")
    assert result.exit_code == 1 and "holds no saved signatures" in result.stderr
    assert (folder / "g1.txt").read_bytes() == before


def test_too_many_for_a_matrix_are_refused_before_any_work(command, tmp_path, computed):
    (tmp_path / "many.g6").write_text("Bw\n" * 30_001)
    result = command("compare", tmp_path / "many.g6", "--out", tmp_path / "out")
    assert result.exit_code == 1 and "would need 7 GB" in result.stderr and "nearest" in result.stderr
    assert not computed


def test_new_files_are_read_as_the_saved_ones_were(tmp_path, command):
    random = np.random.default_rng(0)
    for name in ("a", "b", "new"):
        rows = np.column_stack([random.integers(30, size=(300, 2)), random.integers(1, 10, 300)])
        np.savetxt(tmp_path / f"{name}.txt", rows, "%d")
    saved, new, flags = tmp_path / "known.ntangle", tmp_path / "new.txt", ["--weight", 2, "--min-weight", 7]
    command("signature", tmp_path / "a.txt", tmp_path / "b.txt", "--out", saved, *flags)
    expected = nt.signature(nt.network(new, weight=2, min_weight=7))
    assert nt.signatures([saved, new])["new"] == expected != nt.signature(new)
    assert nt.load(saved).nearest(tmp_path / "a.txt", k=1).to_dict() == {"a": 0}
    assert '"distance": 0.0,' in command("nearest", saved, tmp_path / "a.txt", "--json").stdout
    command("signature", saved, new, "--out", saved)
    assert nt.load(saved)["new"] == expected
    refused = command("compare", saved, "--min-weight", 3, "--out", tmp_path / "out")
    assert refused.exit_code == 1 and "min_weight=7.0 (--min-weight), not 3.0" in refused.stderr
