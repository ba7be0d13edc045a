"""Finds and runs the examples of the manual, for the tests and for ``illustrations.py``.

An example is a ``python`` block, or the ``ntangle`` lines of an ``sh`` block. A ``text`` block right after it
is what it prints. A picture right after that is the figure that the example leaves in the variable ``ax``.
"""

from __future__ import annotations

import contextlib
import io
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]

_EXAMPLE = re.compile(
    r"^```(?P<language>python|sh)\n(?P<code>.*?)^```\n"
    r"(\n```text\n(?P<shown>.*?)^```\n)?"
    r"(\n!\[[^\]]*\]\((?P<picture>[^)]*)\))?",
    re.MULTILINE | re.DOTALL,
)


@dataclass(frozen=True)
class Example:
    """An example that has been run."""

    language: str
    printed: str
    shown: str | None
    """The output that the page shows, if it shows any."""
    shown_span: tuple[int, int]
    """Where that stands in the text of the page."""
    picture: Path | None
    ax: Any


def commands(text: str) -> list[list[str]]:
    """The arguments of each line that calls ``ntangle``."""
    return [shlex.split(line, comments=True)[1:] for line in re.findall(r"^ntangle .*", text, re.MULTILINE)]


def run(page: Path) -> Iterator[Example]:
    """Runs the examples of a page in order. They share their variables and the current folder."""
    variables: dict[str, Any] = {"__name__": "__main__"}
    for found in _EXAMPLE.finditer(page.read_text("utf-8")):
        variables.pop("ax", None)
        with contextlib.redirect_stdout(io.StringIO()) as output:
            if found["language"] == "python":
                exec(compile(found["code"], page.name, "exec"), variables)
            else:
                for arguments in commands(found["code"]):
                    command = [sys.executable, "-m", "ntangle", *arguments]
                    output.write(subprocess.check_output(command, encoding="utf-8"))
        yield Example(
            language=found["language"],
            printed="".join(line.rstrip() + "\n" for line in output.getvalue().splitlines()),
            shown=found["shown"],
            shown_span=found.span("shown"),
            picture=page.parent / found["picture"] if found["picture"] else None,
            ax=variables.get("ax"),
        )
