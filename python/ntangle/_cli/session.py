"""What every command does around its work: messages, errors and the exit status."""

from __future__ import annotations

import errno
import json
import os
import re
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, TextIO

import typer

from ntangle._errors import NtangleError, NtangleWarning
from ntangle._progress import silenced
from ntangle._words import UNPRINTABLE, counted, listed

if TYPE_CHECKING:
    import pandas as pd

BAD_INPUT, SKIPPED, INTERRUPTED = 1, 3, 130
"""Exit statuses. Typer gives 2 for bad usage, and 130 is what a shell gives for Ctrl-C."""

_held: ContextVar[ExitStack] = ContextVar("held")
"""The contexts that the running command leaves at its end."""

command_flags: ContextVar[Mapping[str, Sequence[str]]] = ContextVar("command_flags")
"""For each keyword that the running command has a flag for: that flag, and then any that says no."""

_KEYWORD = re.compile(r"""(?<![^\s(])(\w+)=(\w*|\d+\.\d+|'[^']*'|"[^"]*")(?=[,;.)]*(?:\s|$))""")
"""A keyword in a sentence, such as ``weight=`` or ``weighted=True``, but not within the name of a file."""


class Session:
    """What one run of a command prints. Results go to standard output, and all else to standard error."""

    def __init__(self, as_json: bool, quiet: bool) -> None:
        self._as_json, self._quiet = as_json, quiet
        self.result: dict[str, Any] = {}
        """What ``--json`` prints at the end."""
        self.status = 0

    def say(self, line: str = "") -> None:
        """Prints a line of the summary, unless ``--quiet`` or ``--json`` was given."""
        if not (self._quiet or self._as_json):
            _print(printable(line), sys.stdout)

    def table(self, rows: Iterable[Sequence[object]]) -> None:
        """Aligned columns, with floats to three places."""
        cells = [
            [f"{cell:.3f}" if isinstance(cell, float) else printable(str(cell)) for cell in row]
            for row in rows
        ]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        for row in cells:
            self.say("  " + "  ".join(map(str.ljust, row, widths)).rstrip())

    def audit(self, audit: pd.DataFrame) -> None:
        """Says what was read, cleaned and skipped, and makes a skipped file show in the exit status."""
        from ntangle._network import FAILED, NOT_A_NETWORK, READ

        read, other, failed = (audit[audit["status"] == status] for status in (READ, NOT_A_NETWORK, FAILED))
        nodes, edges = int(read["nodes"].sum()), int(read["edges"].sum())
        self.say(f"Read {counted(len(read), 'network')}: {nodes:,} nodes and {edges:,} edges in all.")
        kinds = {
            "loops": "loop",
            "repeats": "repeated link",
            "zero_weight": "zero-weight link",
            "below_min_weight": "light link",
        }
        if removed := [counted(int(read[key].sum()), kind) for key, kind in kinds.items() if read[key].sum()]:
            self.say(f"Cleaning removed {', '.join(removed)}.")
        if len(other):
            self.say(f"Not networks: {listed(other.index)}.")
        if len(failed):
            self.say(
                f"Skipped {counted(len(failed), 'file')} that could not be read: {listed(failed.index)}."
            )
            self.status = SKIPPED
        self.result.update(
            networks=len(read), not_networks=list(other.index), skipped=failed["note"].to_dict()
        )

    def finish(self) -> None:
        if self._as_json:
            _print(json.dumps(_plain(self.result), indent=2), sys.stdout)


@contextmanager
def session(as_json: bool = False, quiet: bool = False) -> Iterator[Session]:
    """The context of a command's work. It prints errors and warnings briefly, and sets the exit status."""
    current = Session(as_json, quiet)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        with silenced() if quiet else nullcontext(), warnings.catch_warnings(), ExitStack() as held:
            held.callback(_held.reset, _held.set(held))
            warnings.simplefilter("always", NtangleWarning)
            # Matplotlib 3.10.0 sets off deprecation warnings in pyparsing, which a user cannot mend.
            warnings.filterwarnings("ignore", category=DeprecationWarning, module="matplotlib|pyparsing")
            warnings.showwarning = lambda message, *_, **__: _complain("warning", _with_flags(str(message)))
            yield current
        current.finish()
    except (NtangleError, OSError, MemoryError) as error:
        named = isinstance(error, OSError) and error.filename and f"{error.filename}: {error.strerror}"
        _complain("error", named or _with_flags(str(error)) or "out of memory")
        current.status = BAD_INPUT
    except KeyboardInterrupt:
        _complain("error", "interrupted")
        current.status = INTERRUPTED
    if current.status:
        raise typer.Exit(current.status)


def until_the_command_ends(context: AbstractContextManager[Any]) -> None:
    """Enters a context, which the running command leaves at its end. Outside a command it does nothing."""
    if (held := _held.get(None)) is not None:
        held.enter_context(context)


def _with_flags(message: str) -> str:
    """The library's messages name keywords. This adds the flag for each, unless the message has it."""
    flags, (first, *rows) = command_flags.get({}), message.split("\n")
    named = set(re.findall(r"--[\w-]+", first))

    def with_flag(found: re.Match[str]) -> str:
        keyword, value = found.groups()
        if keyword not in flags or (flag := flags[keyword][-1 if value == "False" else 0]) in named:
            return found[0]
        named.add(flag)
        return f"{found[0]} ({flag})"

    return "\n".join([_KEYWORD.sub(with_flag, first), *rows])


def printable(text: str) -> str:
    """The text with its control characters escaped.

    In a name they would otherwise drive the terminal, or reverse the text after them.
    """
    return UNPRINTABLE.sub(lambda found: repr(found[0])[1:-1], text)


def _complain(kind: str, message: object) -> None:
    """Prints an error or a warning.

    Some messages show rows of a file. Later lines are indented, so that none can pass for a message.
    """
    _print(f"{kind}: " + "\n  ".join(map(printable, str(message).split("\n"))), sys.stderr)


def _print(text: str, stream: TextIO) -> None:
    """Prints a line, and ignores a closed pipe.

    A reader that leaves early, as ``head`` does, must not cost the files that are still to be written.
    """
    try:
        print(text, file=stream, flush=True)
    except OSError as error:
        # Windows reports a closed pipe as an invalid argument.
        if not isinstance(error, BrokenPipeError) and error.errno != errno.EINVAL:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _plain(value: Any) -> Any:
    """The value as JSON can hold it, without NaN, NumPy types, paths or times."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float):
        return value if abs(value) < float("inf") else None
    return value if value is None or isinstance(value, str | int) else str(value)
