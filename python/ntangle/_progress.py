"""A progress bar for long work: on a terminal or in a notebook, and nowhere else."""

from __future__ import annotations

import html
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar

Report = Callable[[float], None]
"""Takes the finished fraction, from 0 to 1."""

DELAY = 0.7
"""Seconds of work before a bar appears, so that quick calls show none."""
REDRAW = 0.1
"""Seconds between two drawings of a bar, which is smooth to the eye and costs next to nothing."""

_silent = ContextVar("silent", default=False)


@contextmanager
def silenced() -> Iterator[None]:
    token = _silent.set(True)
    try:
        yield
    finally:
        _silent.reset(token)


@contextmanager
def progress(description: str) -> Iterator[Report]:
    """Gives a function to report to. Only the outermost of nested bars shows."""
    show = None if _silent.get() else _display()
    due = time.monotonic() + DELAY
    draw: Report | None = None

    def report(fraction: float) -> None:
        nonlocal draw, due
        if show is not None and time.monotonic() >= due:
            draw = draw or stack.enter_context(contextmanager(show)(description))
            draw(fraction)
            due = time.monotonic() + REDRAW

    with silenced(), ExitStack() as stack:
        yield report


def part(report: Report, start: float, share: float) -> Report:
    """The report for a piece of work that is ``share`` of the whole and begins at ``start``."""
    return lambda fraction: report(start + share * fraction)


def _display() -> Callable[[str], Iterator[Report]] | None:
    ipython = sys.modules.get("IPython")
    if ipython is not None and hasattr(ipython.get_ipython(), "kernel"):
        return _notebook_bar
    return _terminal_bar if getattr(sys.stderr, "isatty", bool)() else None


def _terminal_bar(description: str) -> Iterator[Report]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    # No refresh thread and no redirection: the caller may fork, and owns its streams.
    with Progress(
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as bar:
        task = bar.add_task(escape(description), total=1)
        yield lambda fraction: bar.update(task, completed=fraction, refresh=True)


def _notebook_bar(description: str) -> Iterator[Report]:
    from IPython.display import HTML, display

    label = html.escape(description)
    handle = display(HTML(""), display_id=True)
    try:
        yield lambda fraction: handle.update(
            HTML(f'{label} <progress value="{fraction:.3f}"></progress> {fraction:.0%}')
        )
    finally:
        handle.update(HTML(""))
