"""The part of ``ntangle compare`` that asks what explains the distances."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import ntangle as nt
from ntangle._cli.output import OutputFolder
from ntangle._cli.session import Session

if TYPE_CHECKING:
    import pandas as pd

    from ntangle._comparison import Comparison

FILE = "explain.csv"

Metadata = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="A table with a row for each network, whose columns may explain the distances.",
    ),
]
Groups = Annotated[
    str | None,
    Option(metavar="COLUMN", help="The metadata column that groups related networks, such as their study."),
]
Categorical = Annotated[
    list[str] | None,
    Option(metavar="COLUMN", help="A metadata column whose numbers stand for categories. May be repeated."),
]


def check_metadata(table: pd.DataFrame | None, opened: Sequence[Iterable[str]]) -> None:
    """Fails before the long work if the table names none of the networks."""
    from ntangle._input.matching import match_table

    if table is not None and len(opened) == 1:
        match_table(table, opened[0], complete=False)


def explain(
    comparison: Comparison,
    output: OutputFolder,
    current: Session,
    *,
    metadata: Path | pd.DataFrame | None,
    groups: str | bool | None = None,
    categorical: list[str] | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> pd.DataFrame:
    """Prints the table, puts it in the JSON result, and writes it to ``FILE``."""
    from ntangle._explanation.view import SHOWN, remarks

    table = nt.explain(
        comparison, metadata, groups=groups, categorical=categorical or (), seed=seed or 0, threads=threads
    )
    shown = [*SHOWN, *["permuted"] * bool((table["permuted"] != "freely").any())]
    current.say("What explains the distances:")
    current.table([["column", *shown], *([_cell(cell) for cell in row] for row in table[shown].itertuples())])
    for line in remarks(table):
        current.say(line.replace("give groups.", "give --groups."))
    current.result["explain"] = {"table": table.reset_index().to_dict("records"), **table.attrs}
    output.csv(FILE, table)
    return table


def _cell(value: object) -> object:
    return "-" if isinstance(value, float) and math.isnan(value) else value
