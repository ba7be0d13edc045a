"""What users meet at the keyboard: lazy imports, tab completion, and the display of results in a notebook."""

from __future__ import annotations

import html
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    import pandas as pd

Class = TypeVar("Class", bound=type)

ROWS_IN_A_NOTEBOOK = 12
"""A table of this many rows fits on a laptop's screen with the cell that made it."""


def lazy_names(
    package: str, homes: Mapping[str, Sequence[str]], others: Iterable[str] = ()
) -> tuple[list[str], Callable[[str], object], Callable[[], list[str]]]:
    """The ``__all__``, ``__getattr__`` and ``__dir__`` of a package that imports its names on first use.

    ``homes`` lists the names that each submodule holds, and a submodule that lists none is itself public.
    ``others`` are the public names that the package has from the start.
    """
    home_of = {name: home for home, names in homes.items() for name in names or [home]}
    public = sorted([*others, *home_of])

    def find(name: str) -> object:
        if name not in home_of:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        home = import_module(f"{package}.{home_of[name]}")
        value = home if name == home_of[name] else getattr(home, name)
        setattr(sys.modules[package], name, value)
        return value

    return public, find, public.copy


def hiding(*names: str) -> Callable[[Class], Class]:
    """A class decorator that keeps these attributes out of ``dir()``, and so out of tab completion.

    It is for the attributes that other parts of ntangle need and that users do not.
    """

    def decorate(cls: Class) -> Class:
        inherited: Callable[[object], list[str]] = getattr(cls, "__dir__")  # noqa: B009

        def shown(self: object) -> list[str]:
            return [name for name in inherited(self) if name not in names]

        setattr(cls, "__dir__", shown)  # noqa: B010
        return cls

    return decorate


def notebook_html(result: object, sentences: Iterable[str] = (), table: pd.DataFrame | None = None) -> str:
    """What ``_repr_html_`` returns: the result's ``repr`` as a heading, some sentences, and a table.

    All text is escaped. A long table shows its first and last rows.
    """
    heading = f"<p><b>{html.escape(repr(result).removeprefix('<').removesuffix('>'))}</b></p>"
    paragraphs = "".join(f"<p>{html.escape(sentence)}</p>" for sentence in sentences)
    if table is None:
        return heading + paragraphs
    rows = table.to_html(max_rows=ROWS_IN_A_NOTEBOOK, float_format="{:.3f}".format, na_rep="")
    return heading + paragraphs + rows
