"""Writing files so that nothing is lost and text stays text."""

from __future__ import annotations

import csv
import os
import re
import secrets
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

if TYPE_CHECKING:
    import pandas as pd

OUTPUT_MARKER = ".ntangle-output"
"""A JSON file whose keys or items name what ntangle wrote in its folder."""

_DRAFT = re.compile(r"\.[0-9a-f]{16}\.partial(\.[^.]*)?")
_ABANDONED_AFTER = 24 * 3600
"""Where folders cannot be locked, a draft that is untouched for this many seconds has no writer."""

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
"""The start of a text that a spreadsheet would run, or that looks like one already guarded."""
_NUMBERS_AT_ONCE = 1 << 20
"""A matrix is written in pieces of this many numbers, whose text takes about 20 MB."""


@contextmanager
def atomic(path: str | os.PathLike[str], *, flush: bool = True, tidy: bool = True) -> Iterator[Path]:
    """Gives a hidden path to write to, which replaces ``path`` only if the block ends well.

    ``tidy`` first removes the drafts that killed runs left in the folder, at the cost of listing it.
    """
    target = Path(path).expanduser()
    draft = target.with_name(f".{secrets.token_hex(8)}.partial{target.suffix}")
    if tidy:
        remove_abandoned_drafts(target.parent)
    try:
        with _folder_lock(target.parent, alone=False):
            yield draft
            if flush:
                with draft.open("r+b") as written:
                    os.fsync(written.fileno())
            draft.replace(target)
    except OSError as error:
        raise type(error)(error.errno, error.strerror or str(error), str(target)) from None
    finally:
        draft.unlink(missing_ok=True)


def remove_abandoned_drafts(folder: Path) -> None:
    """Removes the drafts that killed runs left in a folder.

    Writers share a lock on their folder, so whoever gets it alone knows that no draft is in use.
    """
    with _folder_lock(folder, alone=True) as alone, suppress(OSError):
        for draft in (folder / name for name in os.listdir(folder) if _DRAFT.fullmatch(name)):
            if alone or time.time() - draft.stat().st_mtime > _ABANDONED_AFTER:
                draft.unlink()


@contextmanager
def _folder_lock(folder: Path, *, alone: bool) -> Iterator[bool]:
    """Gives whether the lock is held. The system lifts it when a process dies, however that happens."""
    held = False
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):
                handle = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
                stack.callback(os.close, handle)
                fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB if alone else fcntl.LOCK_SH)
                held = True
        yield held


def guarded(cell: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets an apostrophe, which our table reader removes."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def write_csv(table: pd.DataFrame, path: Path, *, index: bool = True) -> None:
    """Writes a table a few rows at a time, with its text guarded against spreadsheets."""
    safe = table.rename(index=guarded, columns=guarded).rename_axis(index=guarded)
    texts: list[Iterable[object]] = [safe.columns, safe.index.names]
    texts += [safe.index.unique(level) for level in range(safe.index.nlevels * index)]
    for position, dtype in enumerate(table.dtypes):
        if dtype.kind == "O":
            safe.isetitem(position, table.iloc[:, position].map(guarded).array)
            texts.append(safe.iloc[:, position].tolist())
    # The writer quotes only its own line ending, but readers end a row at a carriage return too.
    has_return = any(isinstance(cell, str) and "\r" in cell for cells in texts for cell in cells)
    quoting: Any = csv.QUOTE_NONNUMERIC if has_return else csv.QUOTE_MINIMAL
    with _text_file(path) as file:
        safe.to_csv(file, index=index, lineterminator="\n", quoting=quoting)


def write_matrix_csv(table: pd.DataFrame, path: Path, threads: int | None = None) -> None:
    """Like :func:`write_csv` for a table of floats by name, and quick enough for a hundred million."""
    from ntangle._core.writing import csv_rows

    def cell(name: str) -> str:
        text: str = guarded(name)
        return '"{}"'.format(text.replace('"', '""')) if re.search('[",\r\n]', text) else text

    values, step = table.to_numpy(), _NUMBERS_AT_ONCE // max(len(table.columns), 1) + 1
    with _text_file(path) as file:
        file.write(",".join(map(cell, ["name", *table.columns])) + "\n")
        for rows in (slice(start, start + step) for start in range(0, len(table), step)):
            lines = zip(table.index[rows], csv_rows(values[rows], threads), strict=True)
            file.writelines(f"{cell(name)}{numbers}\n" for name, numbers in lines)


def _text_file(path: Path) -> TextIO:
    return path.open("w", encoding="utf-8", newline="")
