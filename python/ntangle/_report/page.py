"""The parts of a page, whatever its subject, and their rendering."""

from __future__ import annotations

import math
import numbers
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import jinja2
import pandas as pd
from markupsafe import Markup, escape
from matplotlib.colors import to_hex

from ntangle._core import __version__
from ntangle.plot._colours import Colouring
from ntangle.plot._text import printable

MOST_ROWS = 20_000
"""The rows of a table that a page holds. A longer table is slow to sort and search in a browser."""
_SEPARATED_FROM = 10_000
"""The least number with a thousands separator. A number of four digits is often a year."""


@dataclass(frozen=True)
class Figure:
    """A drawing on the page, as SVG."""

    title: str
    caption: str
    views: Sequence[Markup]
    """One for each of the page's sizes, or one for all."""
    wide: bool = False
    """Whether it takes the full width of the page."""


@dataclass(frozen=True)
class PageTable:
    """A table on the page, which the reader can sort."""

    title: str
    frame: pd.DataFrame
    caption: str = ""
    names: Sequence[str] | None = None
    """The network of each row, if the search should narrow the table."""
    unsearched: Sequence[int] = ()
    """The positions of the columns that name some other network."""

    @property
    def numeric(self) -> list[bool]:
        return [dtype.kind in "iuf" for dtype in self.frame.dtypes]

    @property
    def rows(self) -> list[Markup]:
        """The cells of each row, as HTML. A loop in the template is slow over a large table."""
        columns = []
        for position, (is_number, (_, column)) in enumerate(
            zip(self.numeric, self.frame.items(), strict=True)
        ):
            among_large = is_number and bool((column.abs() >= _SEPARATED_FROM).any())
            opening = '<td class="other">' if position in self.unsearched else "<td>"
            columns.append([_cell(value, among_large, opening) for value in column.head(MOST_ROWS).tolist()])
        return [Markup("".join(cells)) for cells in zip(*columns, strict=True)]


@dataclass
class Page:
    """All that a report shows, in the order of the template."""

    title: str
    subtitle: str
    findings: Sequence[str]
    figures: Sequence[Figure]
    tables: Sequence[PageTable]
    cleaning: Sequence[str]
    cleaning_tables: Sequence[PageTable]
    methods: str
    settings: Mapping[str, object]
    call: str
    names: Sequence[str]
    """The networks. The marks and table rows of the i-th have the CSS class ``n<i>``."""
    noun: str = "network"
    sizes: Sequence[str] = ()
    colourings: Sequence[Colouring] = field(default_factory=list)

    def html(self, call: str | None) -> str:
        environment = jinja2.Environment(
            loader=jinja2.PackageLoader("ntangle._report", "templates"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            finalize=_shown,
        )
        return environment.get_template("page.html").render(
            page=self,
            call=(self.call if call is None else str(call)).splitlines(),
            version=__version__,
            number_of={name: number for number, name in enumerate(self.names)},
            colours=list(zip(*(colouring.colours(self.names) for colouring in self.colourings), strict=True)),
            keys=[_key(colouring, self.names) for colouring in self.colourings],
            most_rows=MOST_ROWS,
        )


def _shown(value: Any) -> Any:
    """Makes control characters visible in any text, before the template escapes it."""
    return value if isinstance(value, Markup | int | float) else printable(value)


def _cell(value: Any, among_large: bool, opening: str) -> str:
    """A number carries the key that it sorts by. Anything else is escaped, after the ``opening`` tag."""
    if isinstance(value, bool):
        text = "yes" if value else "no"
    elif isinstance(value, float | numbers.Real) and math.isfinite(value):
        return f'<td data-key="{float(value):.12g}">{number(float(value), among_large)}</td>'
    elif pd.api.types.is_scalar(value) and pd.isna(value):
        text = ""
    else:
        text = str(value).removesuffix(" 00:00:00") if isinstance(value, pd.Timestamp) else str(value)
    return f"{opening}{escape(printable(text))}</td>"


def number(value: float, among_large: bool = False) -> str:
    """A number as a page shows it. ``among_large`` says that others in its column have separators."""
    if value.is_integer() or abs(value) >= 1000:
        return f"{value:,.0f}" if among_large or abs(value) >= _SEPARATED_FROM else f"{value:.0f}"
    return f"{value:.3f}" if 0.001 <= abs(value) < 10 else f"{value:.3g}"


def _key(colouring: Colouring, names: Sequence[str]) -> dict[str, Any]:
    key: dict[str, Any] = {"entries": colouring.entries(names), "ramp": None}
    if (scale := colouring.scale) is not None:
        key["ramp"] = ", ".join(to_hex(scale.cmap(step / 8)) for step in range(9))
        key["ticks"] = [number(float(end)) for end in scale.get_clim()]
        key["logarithmic"] = colouring.logarithmic
    return key
