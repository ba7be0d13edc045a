"""The time of whole commands with their reports, and of the most crowded figure.

Usage: python benches/report.py DATA_FOLDER [EARLIER_NTANGLE_COMMAND]

Given the command of an earlier version, it also times ``compare`` with that.
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import ntangle as nt
from timing import best_of, ratio

OURS = [sys.executable, "-m", "ntangle"]
MOST_SECONDS = 2
"""What a report may add to a command other than ``compare``."""


def run(command: list[str], *arguments: object) -> tuple[float, float]:
    """The seconds of a command in all, and those between its report and the file before that."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.time()
        subprocess.run([*command, *map(str, arguments), "--out", folder, "--quiet"], check=True)
        seconds = time.time() - start
        report = Path(folder, "report.html").stat().st_mtime
        others = [file.stat().st_mtime for file in Path(folder).glob("[!.]*") if file.suffix != ".html"]
        return seconds, report - max(written for written in others if written <= report)


def threshold(comparison: nt.Comparison) -> None:
    with tempfile.TemporaryDirectory() as folder:
        nt.plot.save(nt.plot.threshold(comparison), Path(folder, "figure.png"))


def main(data: Path, earlier: list[str]) -> None:
    for name, target, runs in (("families", 2.5, 2), ("tu/IMDB-MULTI.zip", 5, 1)):
        work = f"compare {name}, with its report"
        ours = min(run(OURS, "compare", data / name)[0] for _ in range(2))
        if earlier:
            theirs = min(run(earlier, "compare", data / name)[0] for _ in range(runs))
            ratio(work, ours, "the earlier version", theirs, target)
        else:
            print(f"{work:52} {ours:9.4f} s", flush=True)

    mice, mail = data / "cohorts/mice", data / "evolution/radoslaw_email/out.radoslaw_email_email.gz"
    for work, arguments in {
        "evolve, daily mail": [mail],
        "evolve, 2,171 snapshots of the mail": [mail, "--every", "3h"],
        "classify, IMDB-BINARY": [data / "tu/IMDB-BINARY.zip"],
        "classify, REDDIT-BINARY": [data / "tu/REDDIT-BINARY.zip", "--include", "basic"],
        "contrast, IMDB-MULTI": [data / "tu/IMDB-MULTI.zip"],
        "contrast, mice": [
            mice / "edgelists",
            "--metadata",
            mice / "participants.csv",
            "--labels",
            "genotype",
        ],
    }.items():
        whole, report = run(OURS, work.partition(",")[0], *arguments)
        verdict = f"target {MOST_SECONDS} s {'met' if report <= MOST_SECONDS else 'MISSED'}"
        print(f"{work:52} {whole:9.4f} s  of which the report {report:.2f} s  {verdict}", flush=True)

    for count in (400, 800):
        seconds = best_of(partial(threshold, nt.compare([[(0, 1), (1, 2), (2, 0)]] * count)), runs=1)
        work = f"plot.threshold of {count} equal networks, as PNG"
        print(f"{work:52} {seconds:9.4f} s  {count * (count - 1) // 2:,} links", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:3])
