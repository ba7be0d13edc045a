"""Users' text in a figure: never read as mathematics, short enough to fit, and in a font that has it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import takewhile
from typing import Any

from matplotlib import font_manager
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

from ntangle._words import UNPRINTABLE

LONGEST = 36
"""Characters of a name that a figure shows."""

_LETTER = re.compile(r"[^\W\d]")


def printable(value: object) -> str:
    """The text on one line, and without the characters that XML forbids."""
    return UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "\ufffd", str(value))


def short(value: object, longest: int = LONGEST) -> str:
    """The text cut to ``longest`` characters, in the middle, since names tend to differ at their ends."""
    text = printable(value)
    head = (longest - 1) // 3
    return text if len(text) <= longest else f"{text[:head]}…{text[head + 1 - longest :]}"


def captions(values: Iterable[object], longest: int = LONGEST) -> list[str]:
    """Short forms that stay distinct. Long paths lose their folders if their last parts are enough."""
    texts = [printable(value) for value in values]
    ends = [text.rpartition("/")[2] for text in texts]
    long_paths = all("/" in text for text in texts) and any(len(text) > 24 for text in texts)
    if long_paths and len(set(ends)) == len(ends) and all(map(_LETTER.search, ends)):
        texts = ends
    cuts = [short(text, longest) for text in texts]
    counts = Counter(cuts)
    if clashing := [text for text, cut in zip(texts, cuts, strict=True) if counts[cut] > 1]:
        shared = takewhile(lambda column: len(set(column)) == 1, zip(*clashing, strict=False))
        start = max(0, len(list(shared)) - longest // 6)
        cuts = [
            short("…" * bool(start) + text[start:], longest + 12) if counts[cut] > 1 else cut
            for text, cut in zip(texts, cuts, strict=True)
        ]
    return cuts


def extent(text: str, font: FontProperties, is_math: bool = False) -> tuple[float, float, float]:
    """The width, height and descent of a line in points, without hinting. All sizes share one measurement."""
    width, height, descent = _extent(
        text, tuple(font.get_family()), font.get_style(), font.get_weight(), is_math
    )
    size = font.get_size_in_points()
    return size * width, size * height, size * descent


@lru_cache(maxsize=4096)
def _extent(
    text: str, family: tuple[str, ...], style: Any, weight: Any, is_math: bool
) -> tuple[float, float, float]:
    font = FontProperties(family=list(family), style=style, weight=weight, size=1)
    return text_to_path.get_text_width_height_descent(text, font, is_math)


def literal(texts: Iterable[Text]) -> None:
    """Makes texts show their characters as they are, with other installed fonts for other scripts."""
    texts = list(texts)
    if not texts:
        return
    font = texts[0].get_fontproperties()
    foreign = frozenset("".join(text.get_text() for text in texts if not text.get_text().isascii()))
    families = [*font.get_family(), *(_fallbacks(foreign, font_manager.findfont(font)) if foreign else ())]
    for text in texts:
        text.set_parse_math(False)
        text.set_usetex(False)
        text.set_fontfamily(families)


@lru_cache(maxsize=64)
def _fallbacks(characters: frozenset[str], main: str) -> tuple[str, ...]:
    missing, families = _lacking(characters, main), []
    regular = {
        font.name: font.fname
        for font in font_manager.fontManager.ttflist
        if font.style == "normal" and font.weight in (400, "normal") and "Last Resort" not in font.name
    }
    for name in sorted(regular, key=lambda name: ("Sans" not in name, "Mono" in name, name)):
        if not missing:
            break
        if (rest := _lacking(missing, regular[name])) != missing:
            missing = rest
            families.append(name)
    return tuple(families)


def _lacking(characters: frozenset[str], path: str) -> frozenset[str]:
    try:
        font = font_manager.get_font(path)
    except (OSError, RuntimeError):  # Matplotlib's list of fonts outlives the fonts.
        return characters
    return frozenset(character for character in characters if not font.get_char_index(ord(character)))
