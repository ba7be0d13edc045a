"""Which files of a folder are not networks, though several would parse as plausible graphs."""

from __future__ import annotations

import re
from collections.abc import Callable, Set
from functools import lru_cache
from posixpath import basename

from ntangle._errors import NotANetwork
from ntangle._formats.known import SUFFIXES, TABLE_SUFFIXES
from ntangle._input import paths
from ntangle._tables import Sample, cells, headings
from ntangle._tables.matrices import RARE
from ntangle._tables.schema import SHOWN_ROWS

HIDDEN = "it is a hidden or temporary file"
OUR_OUTPUT = "it is an output of ntangle"

_OUTPUTS = re.compile(
    r"(distances|audit|features|predictions|importances|explain|changes)\.csv|tree\.nwk|mst\.graphml"
    r"|report\.html|.*\.nt(angle|model)"
)
_DOCUMENTS = re.compile(
    r"(.*[-_. ])?(read_?me|licen[cs]e)([-_. ].*)?|(copying|copyright|notice|change(log|s)"
    r"|contributing|makefile|manifest"
    r"|notes?|todo|requirements|(md[0-9]|sha[0-9]*|check)sums?)(\.(txt|cff))?"
    r"|authors|citation(\.cff)?|(meta|ent|rel)\.[\w-]{4,}(\.[\w.-]+)?"
)
_OTHER_SUFFIXES = headings.words(
    ".md .rst .pdf .doc .docx .rtf .tex .bib .ppt .pptx .png .jpg .jpeg .gif .svg .eps .tif .tiff .py .pyc "
    ".ipynb .r .rmd .rproj .m .jl .sh .js .css .c .cpp .h .java .toml .yaml .yml .ini .cfg .log .lock .bak "
    ".tmp .nwk .md5 .sha256 .clu .vec .per .nam .gephi .cys .xy"
)
_ONES = str.maketrans("0123456789", "1" * 10)
_ARRAY_ROLES = re.compile(r"(?:^|[-_. ])(metadata|labels|folds|splits|features|attributes|embeddings)$")
_ROLES = headings.words("metadata references labels folds splits nodelist codebook gprops")
_POSSIBLE_ROLES = headings.words(
    "meta reference refs label fold split nodes vertices attributes attrs features feat featnames egofeat "
    "circles classes communities community membership groups names info"
)
_ANY_ROLE = re.compile("|".join(sorted(_ROLES | _POSSIBLE_ROLES)))
"""This is searched for first, since it is quick and a folder may have thousands of files."""


def is_hidden(name: str) -> bool:
    return (
        name.startswith((".", "~$"))
        or name.endswith("~")
        or name.lower() in ("__macosx", "__pycache__", "thumbs.db", "desktop.ini")
    )


def may_be_other(shown: str) -> bool:
    """Whether a text table's name draws any suspicion. Names that differ only in digits are judged once."""
    return _is_suspect(shown.translate(_ONES))


@lru_cache(maxsize=1 << 10)
def _is_suspect(shown: str) -> bool:
    return bool(by_name(shown) or role_in_name(shown))


def by_name(shown: str) -> NotANetwork | None:
    """Why a file is no network, if its name alone shows that."""
    parts = shown.split("/")
    name, suffix = paths.uncompressed(parts[-1]).lower(), paths.suffix_of(shown)
    if any(map(is_hidden, parts)):
        return NotANetwork(HIDDEN)
    if _OUTPUTS.fullmatch(name):
        return NotANetwork(OUR_OUTPUT)
    if suffix in _OTHER_SUFFIXES:
        return NotANetwork(f"it is a {suffix} file")
    if suffix in (".npy", ".npz", ".mat", ".mtx") and (found := _ARRAY_ROLES.search(paths.stem_of(name))):
        return NotANetwork(f"its name says that it holds {found[1]}; if it is a network, read it alone")
    if (
        (suffix == ".txt" or suffix not in SUFFIXES)
        and _DOCUMENTS.fullmatch(name)
        and not name.endswith((".edges", ".csv"))
    ):
        return NotANetwork("it is documentation")
    return None


def role_in_name(shown: str) -> tuple[str, bool] | None:
    """A word such as ``labels`` at either end of a table's name, and whether it leaves little doubt."""
    if not _ANY_ROLE.search(shown.casefold()):
        return None
    suffix = paths.suffix_of(shown)
    if suffix in SUFFIXES - TABLE_SUFFIXES or suffix in (".edges", ".edgelist"):
        return None
    said = headings.spaced(basename(paths.stem_of(shown))).split() or [""]
    if {"edges", "edgelist", "links", "adjacency"} & set(said):
        return None
    for word in (said[-1], said[0], said[-1].rstrip("0123456789")):
        # "er_100_nodes" and "cv_10_folds" describe a network.
        counted = (
            word == said[-1]
            and len(said) > 1
            and said[-2].isdigit()
            and word in ("nodes", "vertices", "communities", "groups")
        )
        if word in _ROLES or (word in _POSSIBLE_ROLES and not counted):
            return word, word in _ROLES and not {"network", "graph", "net"} & set(said[-1:])
    return None


def screen(table: Sample, shown: str, neighbours: Callable[[], Set[str]]) -> None:
    """Raises NotANetwork for a table about networks or nodes. ``neighbours`` gives nearby files' stems."""
    header, first, second = table.header, cells.column(table.rows, 0), cells.column(table.rows, 1)
    if not first or (header and headings.known_ends(header)):
        return
    apart = (set(first) - {""}).isdisjoint(second)
    if (role := role_in_name(shown)) is not None:
        word, sure = role
        # Each node of a tree can be a source just once too, but its targets are many.
        few_values = len(set(second)) <= len(second) / 2
        matrix = header is not None and not header[0] and cells.block(table.rows, 1, table.width) is not None
        indexed = header is not None and header[0] == "index"
        if sure or (cells.is_distinct(first) and (apart or few_values or indexed) and not matrix):
            raise NotANetwork(f"its name says that it holds {word}; if it is a network, read it alone")
    narrow = table.width == 2 or (table.width == 3 and header and header[0])
    values = cells.numbers(second) if narrow and apart and cells.is_distinct(first) else None
    if values is not None and cells.is_fractional(values) and cells.share_of_zeros(values) < RARE:
        raise NotANetwork("it has a measurement for each row; if it is a network, read it alone")
    keys = second if header and not header[0] and cells.is_counter(first) else first
    files = _column_of_files(table)
    keys = files or keys
    # Among numbered files, the numbers in one of them are nodes.
    may_be_numbers = header and not basename(paths.stem_of(shown)).isdigit()
    if (files or (apart and cells.is_distinct(keys))) and (may_be_numbers or not cells.is_numeric(keys)):
        nearby = neighbours()
        found = sum(basename(paths.stem_of(paths.tidy(key))).casefold() in nearby for key in set(keys))
        if 2 * found >= min(len(set(keys)), len(nearby)) and found >= min(2, len(set(keys))):
            raise NotANetwork("one of its columns names the files beside it")


def _column_of_files(table: Sample) -> list[str] | None:
    """The first column that starts with names of network files."""
    for place in range(table.width):
        if all(paths.suffix_of(cell) in SUFFIXES for cell in cells.column(table.rows[:SHOWN_ROWS], place)):
            return cells.column(table.rows, place)
    return None
