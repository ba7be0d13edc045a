"""A folder of results, in which the command replaces only the files that it wrote itself."""

from __future__ import annotations

import hashlib
import json
import os
import shlex
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ntangle as nt
from ntangle._cli.session import Session, until_the_command_ends
from ntangle._errors import InputError
from ntangle._files import OUTPUT_MARKER, atomic, write_csv, write_matrix_csv

if TYPE_CHECKING:
    import pandas as pd

REPORT = "report.html"
LOCK = ".ntangle-lock"


class OutputFolder:
    """Runs that share a folder take turns to write, so its files always come from one run."""

    def __init__(
        self, folder: Path, names: Iterable[str], *, report: bool | None = None, optional: Iterable[str] = ()
    ) -> None:
        """Refuses now, before any work is done, if one of the files to come is someone else's.

        ``report`` is None for a command that has none. This run may write neither it nor the ``optional``
        files, so old ones are removed when the first new file is written. They would pass for this run's.
        """
        self.folder = folder
        self.written: list[str] = []
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file, and --out takes a folder")
        self._wants_report = report
        self._outdated = [*optional, *[REPORT] * (report is not None)]
        self._has_turn = False
        check_writable(folder)
        # While another run writes, its files and their record may not agree.
        with self._turn() if (folder / OUTPUT_MARKER).exists() else nullcontext():
            for name in [*names, *[REPORT] * bool(report)]:
                self._check(name)

    @contextmanager
    def file(self, name: str) -> Iterator[Path]:
        """A path to write to. The file appears under its name only when it is whole."""
        if not self._has_turn:
            self.folder.mkdir(parents=True, exist_ok=True)
            until_the_command_ends(self._turn())
            self._has_turn = True
        self._check(name)
        with atomic(self.folder / name) as draft:
            yield draft
            while self._outdated:
                self._remove(self._outdated.pop())
            # Until the draft takes its place, the old file must stay known as ours too.
            ours, digest = self._ours(), _digest(draft)
            self._record(ours | {name: [*ours.get(name, []), digest]})
        self._record(ours | {name: [digest]})
        self.written.append(name)

    def text(self, name: str, text: str) -> None:
        with self.file(name) as path:
            path.write_text(text, encoding="utf-8", newline="")

    def csv(self, name: str, table: pd.DataFrame, *, index: bool = True) -> None:
        with self.file(name) as path:
            write_csv(table, path, index=index)

    def matrix(self, name: str, table: pd.DataFrame, threads: int | None = None) -> None:
        """Like :meth:`csv` for a table of floats, and quick enough for a hundred million of them."""
        with self.file(name) as path:
            write_matrix_csv(table, path, threads)

    def report(self, result: Any, threads: int | None, **options: Any) -> None:
        if self._wants_report:
            from ntangle._distance.cost import cores
            from ntangle._report.forking import forks_allowed

            with self.file(REPORT) as path, forks_allowed(cores(threads)):
                nt.report(result, path, call=shlex.join(["ntangle", *sys.argv[1:]]), **options)

    def announce(self, current: Session) -> None:
        """Says which files were written, and where."""
        current.say(f"Wrote {', '.join(self.written)} to {self.folder}")
        current.result.update(out=self.folder, files=self.written)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Holds the folder's lock, after waiting for any other run that has it."""
        from filelock import FileLock

        with ExitStack() as stack:
            # Some cluster file systems have no locks, and results must still be written there.
            with suppress(NotImplementedError):
                stack.enter_context(FileLock(self.folder / LOCK))
            yield

    def _remove(self, name: str) -> None:
        if self._is_ours(name):
            (self.folder / name).unlink()
            self._record({other: digests for other, digests in self._ours().items() if other != name})

    def _record(self, digests: dict[str, list[str]]) -> None:
        with atomic(self.folder / OUTPUT_MARKER) as marker:
            marker.write_text(json.dumps(digests, sort_keys=True), encoding="utf-8")

    def _ours(self) -> dict[str, list[str]]:
        """The checksums that ntangle recorded for each file that it wrote here."""
        with suppress(OSError, ValueError, TypeError, AttributeError):
            listed = json.loads((self.folder / OUTPUT_MARKER).read_text(encoding="utf-8"))
            return {name: list(digests) for name, digests in listed.items()}
        return {}

    def _is_ours(self, name: str) -> bool:
        path, digests = self.folder / name, self._ours().get(name)
        return bool(digests and path.is_file() and _digest(path) in digests)

    def _check(self, name: str) -> None:
        if os.path.lexists(self.folder / name) and not self._is_ours(name):
            how = (
                "it has changed since ntangle wrote it"
                if name in self._ours()
                else "ntangle did not write it"
            )
            raise InputError(f"{self.folder / name} exists and {how}; move it or choose another --out")


def check_writable(folder: Path) -> None:
    """Refuses a folder that cannot be written to, so that long work is not lost at its end."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        raise InputError(f"nothing can be written in {nearest}; choose another --out")


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
