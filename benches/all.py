"""Runs every speed benchmark, one after another, each in a process of its own.

python benches/all.py DATA_FOLDER [--full]
"""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path

SCRIPTS = [
    "growth",
    "growth_peers",
    "reading",
    "reading_large",
    "uniform",
    "features",
    "classify",
    "profile_distance",
    "metrics",
    "shared_nodes",
    "weighted",
    "explain",
    "contrast",
    "evolution",
    "report",
    "scale",
    "interface",
]

if __name__ == "__main__":
    failed = []
    for name in SCRIPTS:
        print(f"\n== {name}", flush=True)
        if subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py"), *sys.argv[1:]]).returncode:
            failed.append(name)
    sys.exit(f"failed: {', '.join(failed)}" if failed else 0)
