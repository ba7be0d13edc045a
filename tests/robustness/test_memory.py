"""Each measurement has a process of its own, whose heap no other test has left with room to hide a leak."""

import subprocess
import sys

import numpy as np
import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

PRELUDE = """
import gc, os, sys, numpy as np, ntangle as nt

def status(field):
    return int(open("/proc/self/status").read().split(field + ":")[1].split()[0])
"""

CALLS = """
links = np.array([(i, (i * i + 1) % 12) for i in range(12)] + [(i, i + 1) for i in range(11)])
options = dict(sizes=[3, 5], samples=64, threads=1)
known, path = nt.signatures([links, links[4:]], **options), sys.argv[1]
known.save(path)

def calls(count):
    for turn in range(count):
        signature = nt.signature(links, seed=turn, **options)
        if turn % 5 == 0:
            nt.load(path).nearest(signature, threads=1)
            nt.distance(signature, known["1"], threads=1)
            try:
                nt.signature(links, tolerance=0)
            except nt.InputError:
                pass
    gc.collect()
    return status("VmRSS"), sys.getallocatedblocks(), status("Threads"), len(os.listdir("/proc/self/fd"))

parts = np.diff([calls(1000), *(calls(2500) for _ in range(4))], axis=0)
# Memory takes a few steps as Python's caches fill and the heap grows. A leak shows in every part.
print(*len(parts) * parts[:, :2].min(axis=0), *parts[:, 2:].sum(axis=0))
"""


def printed(code, *arguments):
    command = [sys.executable, "-c", PRELUDE + code, *map(str, arguments)]
    return list(map(int, subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.split()))


def test_ten_thousand_calls_leave_nothing_behind(tmp_path):
    kilobytes, objects, threads, files = printed(CALLS, tmp_path / "known.ntangle")
    # That is 50 bytes a call, or one object in ten calls.
    assert kilobytes < 500 and objects < 1000 and threads == files == 0


def test_a_folder_is_streamed(tmp_path):
    np.savetxt(tmp_path / "links.txt", np.random.default_rng(0).integers(0, 50_000, (200_000, 2)), "%d")
    for count in (60, 150):
        (tmp_path / str(count)).mkdir()
        for copy in range(count):
            (tmp_path / str(count) / f"{copy}.txt").symlink_to(tmp_path / "links.txt")
    code = "for path in sys.argv[1:]: nt.signatures(path, sizes=[3], samples=64); print(status('VmHWM'))"
    few, many = printed(code, tmp_path / "60", tmp_path / "150")
    # Holding the ninety more would take 180 MB.
    assert many - few < 60_000
