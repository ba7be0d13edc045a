"""How a text table is punctuated, judged by its content."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ntangle._core import formats

SPACES = " "
_SEPARATORS = "\t;|,"
_LINES = 60
"""The separator is judged on this many rows, which outnumber any titles above the table."""
_HEAD = 1 << 16
"""Those rows are looked for in this many bytes after the opening comments."""
_LINE_START = 500
"""Only this many bytes of a line are searched for a hashtag, since the search is quadratic."""

_HASH_LATER = re.compile(rb"(?m)^(?!#\s|%).*?\S[ \t,;|]+#[^\s#]")
_SINGLE_QUOTED = re.compile(rb"(?m)^[ \t]*'[^'\n]*'[ \t,;|].*$")
_BEFORE_DICT = re.compile(rb"([ \t,;|])\{'")
_OTHER_COMMA = re.compile(rb"(?<![0-9]),|,(?![0-9])")
_SPACED_NUMBERS = re.compile(rb"[-+.0-9eE]+ +[-+.0-9eE]+\t.*|[-+.0-9eE]+\t[-+.0-9eE]+ +[-+.0-9eE ]+")
_GROUPED_BY_COMMA = re.compile(r"[-+]?[1-9][0-9]{0,2}(,[0-9]{3})+")
_GROUPED_BY_POINT = re.compile(r"[-+]?[1-9][0-9]{0,2}\.[0-9]{3}")
_MILLIONS_BY_POINT = re.compile(r"[-+]?[1-9][0-9]{0,2}(\.[0-9]{3}){2,}")
_BELOW_THOUSAND = re.compile(r"[-+]?[1-9][0-9]{0,2}")
_COMMA_FRACTION = re.compile(r"[-+\u2212]?[0-9. \u00a0\u202f]*,[0-9]+([eE][-+]?[0-9]+)?")
_POINT_FRACTION = re.compile(r"[-+\u2212]?(0|[0-9,]{4,})\.[0-9]+|[-+\u2212]?[0-9]*\.([0-9]{1,2}|[0-9]{4,})")


class Dialect(NamedTuple):
    separator: str
    quote: str = '"'
    hash_values: bool = False
    """Whether ``#tag`` is a value rather than a comment."""


def find_dialect(data: bytes, start: int) -> Dialect:
    """The separator and the quotation mark of the table that begins at ``start``, after any comments."""
    head = data[: start + _HEAD]
    every = _first_lines(head, 4 * _LINES) if b"#" in head else []
    tight = [line[:1] == b"#" and line[1:2].strip(b"# \t") != b"" for line in every]
    # NetworkX ends each line with a dict, and writes no comments.
    written = any(mark and line.rstrip().endswith(b"}") for mark, line in zip(tight, every, strict=True))
    hash_values = (
        written
        or sum(_HASH_LATER.match(line[:_LINE_START]) is not None for line in every) >= 2
        or (2 * sum(tight) > len(tight) > 2 and all(tight[-2:]))
    )
    lines = every if hash_values else _first_lines(head[start:], _LINES)
    single = b"'" in head and 2 * sum(_SINGLE_QUOTED.match(line) is not None for line in lines) > len(lines)
    spaces = Dialect(SPACES, "'" if single else '"', hash_values)
    start = 0 if hash_values else start

    if lines and (before_dict := _BEFORE_DICT.search(lines[-1])):
        return spaces._replace(separator=before_dict[1].decode())

    def fit(separator: str) -> _SeparatorFit:
        return _SeparatorFit.of(formats.row_widths(data, spaces._replace(separator=separator), start, _LINES))

    fits = {separator: fit(separator) for separator in _SEPARATORS if separator.encode() in head[start:]}
    fits = {separator: found for separator, found in fits.items() if found.plausible}
    if fits:
        fits[SPACES] = fit(SPACES)
        lines = [line for line in lines if line.lstrip()[:1] not in b"#%"] or lines
        return spaces._replace(separator=_choose(fits, lines[len(lines) // 2 :]))
    return spaces


def _first_lines(text: bytes, count: int) -> list[bytes]:
    """The lines that are not blank among the first ``count``."""
    cut = b"\n".join(text.split(b"\n", count)[:count])
    return list(filter(bytes.strip, cut.splitlines()[:count]))


class _SeparatorFit(NamedTuple):
    """How well a separator splits the first rows."""

    width: int
    """The usual number of fields, which ``agreeing`` rows have."""
    agreeing: int
    split: int
    """How many of the ``rows`` have more than one field."""
    rows: int
    to_the_end: bool
    """Whether all of the later half have the usual width."""

    @classmethod
    def of(cls, widths: list[int]) -> _SeparatorFit:
        split = [width for width in reversed(widths) if width > 1]
        [(width, agreeing)] = Counter(split).most_common(1) or [(1, 0)]
        later = widths[len(widths) // 2 :]
        return cls(width, agreeing, len(split), len(widths), later.count(width) == len(later))

    @property
    def plausible(self) -> bool:
        return self.split > 0 and (2 * self.split > self.rows or self.to_the_end)


def _choose(fits: dict[str, _SeparatorFit], lines: list[bytes]) -> str:
    """The separator that best fits ``lines`` of the body. A mark that is only inside values is none."""
    spaces = fits.pop(SPACES)
    steady = [separator for separator, fit in fits.items() if fit.to_the_end]
    if "," in fits and not any(map(_OTHER_COMMA.search, lines)):
        number_last = all(re.search(rb"\s-?[0-9]+(,[0-9]+)?\s*$", line) for line in lines)
        if set(steady) - {","} or (
            spaces.to_the_end and spaces.width > 2 and number_last and fits[","].width < 3
        ):
            del fits[","]
    for inner in [separator for separator in "|," if separator in fits]:
        for outer in [*steady, *[SPACES] * spaces.to_the_end]:
            if outer != inner and all(_inside_both_ends(line, inner, outer) for line in lines):
                fits.pop(inner, None)
    tabs = fits.get("\t")
    if tabs and spaces.to_the_end and spaces.width > 1:
        ragged = (
            tabs.agreeing < spaces.agreeing
            and tabs.agreeing < tabs.rows - 1
            and spaces.agreeing >= spaces.rows - 1
        )
        if ragged or all(_SPACED_NUMBERS.fullmatch(line.strip()) for line in lines):
            del fits["\t"]
    return max(
        fits, key=lambda separator: (fits[separator].to_the_end, fits[separator].agreeing), default=SPACES
    )


def _inside_both_ends(line: bytes, inner: str, outer: str) -> bool:
    """Whether a mark is part of both ids, as in ``sp|P1|A sp|P2|B`` and ``(0,1) (0,2)``."""
    ends = [end.strip() for end in line.split(None if outer == SPACES else outer.encode())[:2]]
    if inner == "," and outer == SPACES:
        return len(ends) == 2 and all(end[:1] + end[-1:] in (b"()", b"[]") for end in ends)
    return len(ends) == 2 and all(inner.encode() in end[1:-1] for end in ends)


def find_decimal(cells: Iterable[str], separator: str) -> str | None:
    """The decimal mark, or None if these cells do not tell."""
    marked = [cell for cell in cells if not cell.isdigit()]
    if any(_MILLIONS_BY_POINT.fullmatch(cell) for cell in marked) or any(
        _COMMA_FRACTION.fullmatch(cell) and not _GROUPED_BY_COMMA.fullmatch(cell)
        for cell in marked
        if "," in cell
    ):
        return ","
    if separator == "," or any(map(_POINT_FRACTION.fullmatch, marked)):
        return "."
    return "," if separator == ";" and any("," in cell for cell in marked) else None


def doubtful_point(column: list[str]) -> str | None:
    """A cell such as ``1.234``, if the column mixes these with short whole numbers as counts would."""
    pointed = [cell for cell in column if "." in cell]
    whole = [cell for cell in column if "." not in cell and cell.lstrip("+-").isdigit() and cell != "0"]
    mixed = pointed and whole and all(map(_BELOW_THOUSAND.fullmatch, whole))
    return pointed[0] if mixed and all(map(_GROUPED_BY_POINT.fullmatch, pointed)) else None
