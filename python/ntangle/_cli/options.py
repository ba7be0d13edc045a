"""Flags that several commands share, and their translation into keywords."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any, TypedDict, get_type_hints, is_typeddict

from typer import Argument, Option

from ntangle._errors import InputError

Inputs = Annotated[list[str], Argument(metavar="INPUT...", help="Files, folders, archives or glob patterns.")]
Out = Annotated[Path, Option("--out", "-o", metavar="DIR", help="The folder to write to.")]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Report = Annotated[
    bool, Option("--report/--no-report", help="Whether to write report.html, a page of findings and figures.")
]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Print no summary and no progress.")]
Seed = Annotated[int | None, Option(metavar="N", help="The random seed.  [default: 0]")]
Threads = Annotated[int | None, Option(metavar="N", help="How many threads to use.  [default: all cores]")]

Source = Annotated[
    str | None,
    Option(metavar="COLUMN", help="The column where each link starts: a name, or a position from 0."),
]
Target = Annotated[str | None, Option(metavar="COLUMN", help="The column where each link ends.")]
Weight = Annotated[str | None, Option(metavar="COLUMN", help="The column or attribute of weights.")]
MinWeight = Annotated[
    float | None, Option(metavar="NUMBER", help="Keep only the links that weigh at least this.")
]
Density = Annotated[
    float | None,
    Option(
        metavar="SHARE", help="Keep only the strongest links, up to this share (0 to 1) of the node pairs."
    ),
]
Negative = Annotated[
    str | None,
    Option(metavar="absolute|drop", help="Take the size of each negative weight, or drop its link."),
]
By = Annotated[
    str | None,
    Option(metavar="COLUMN", help="Split one long table into a network for each value of this column."),
]
Header = Annotated[
    bool | None, Option("--header/--no-header", help="Whether a table's first row is its header.")
]
Format = Annotated[
    str | None,
    Option(metavar="NAME", help="The format, such as metis or adjlist, if the file does not show it."),
]
Bipartite = Annotated[
    bool | None,
    Option(
        "--bipartite/--no-bipartite",
        help="Whether the source and target columns, or a matrix's rows and columns, hold two kinds of node.",
    ),
]
NodeTable = Annotated[
    Path | None, Option(metavar="FILE", help="A table of node attributes, with a row for each node id.")
]

METRIC_NAMES = (
    "ks, wasserstein, jensenshannon, profile, portrait, gcd, netemd, netsimile, netlsd or wl; "
    "or, for networks on the same nodes, jaccard, euclidean, correlation or deltacon."
)
Metric = Annotated[str, Option(metavar="NAME", help=f"The distance: {METRIC_NAMES}")]
Weighted = Annotated[
    bool | None,
    Option(
        "--weighted/--no-weighted",
        help="Whether to use the weights of the links.  [default: only for euclidean and correlation]",
    ),
]
Directed = Annotated[bool | None, Option("--directed", help="Use the direction of the links.")]
NodeAttribute = Annotated[
    str | None,
    Option(
        metavar="NAME", help="For --metric wl, the attribute that labels the nodes.  [default: their degrees]"
    ),
]
Sizes = Annotated[
    str | None,
    Option(
        metavar="LIST", help="The numbers of nodes in a subgraph, such as 3-12 or 5,10,50.  [default: 3-20]"
    ),
]
Ensemble = Annotated[
    str | None,
    Option(
        metavar="growth|uniform",
        help="Grow subgraphs from random nodes, or make all equally likely.  [default: growth]",
    ),
]
Statistics = Annotated[
    str | None,
    Option(
        help="What to measure on each subgraph: any of edges,max_degree,triangles,leaves.  [default: edges]",
        metavar="NAMES",
    ),
]
Tolerance = Annotated[
    float | None,
    Option(
        metavar="NUMBER",
        help="The largest sampling error of a distribution, as a KS distance.  [default: 0.01]",
    ),
]
Samples = Annotated[
    int | None, Option(metavar="N", help="A fixed number of sampled subgraphs, in place of a tolerance.")
]

Cache = Annotated[
    Path | None, Option(metavar="DIR", help="Keep each finished signature here, so that a rerun resumes.")
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Do the work on the Dask cluster at this address.")
]
NoGroups = Annotated[
    bool, Option("--no-groups", help="Take the networks as independent, even if a column names their study.")
]


class ReadingFlags(TypedDict, total=False):
    """The keywords of ``nt.read``."""

    source: Source
    target: Target
    weight: Weight
    min_weight: MinWeight
    density: Density
    negative: Negative
    bipartite: Bipartite
    node_table: NodeTable
    by: By
    header: Header
    format: Format


class SamplingFlags(TypedDict, total=False):
    """The keywords of ``nt.signatures`` that say what is measured, and how closely."""

    weighted: Weighted
    directed: Directed
    node_attribute: NodeAttribute
    sizes: Sizes
    ensemble: Ensemble
    statistics: Statistics
    tolerance: Tolerance
    samples: Samples


HELP_SECTIONS = {
    "What is measured": [*SamplingFlags.__annotations__],
    "How files are read": [*ReadingFlags.__annotations__],
    "Running and printing": ["seed", "threads", "cache", "scheduler", "report", "as_json", "quiet", "help"],
}
"""The headings under which a command's help lists the shared flags, after its own."""


def with_flag_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Lets a command take a group of flags, such as :class:`ReadingFlags`, as one keyword-only parameter.

    Typer sees a flag for each field of the group. The command gets a dict of those that the user gave.
    """
    groups: dict[str, list[str]] = {}
    parameters: list[Parameter] = []
    for name, parameter in signature(command, eval_str=True).parameters.items():
        if is_typeddict(parameter.annotation):
            fields = get_type_hints(parameter.annotation, include_extras=True)
            groups[name] = list(fields)
            parameters += [
                Parameter(field, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
                for field, annotation in fields.items()
            ]
        else:
            parameters.append(parameter)

    @wraps(command)
    def run(**flags: Any) -> None:
        grouped = {
            name: given(**{field: flags.pop(field) for field in fields}) for name, fields in groups.items()
        }
        command(**flags, **grouped)

    vars(run)["__signature__"] = Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def given(**flags: Any) -> dict[str, Any]:
    """The flags that have a value, so that the library's own defaults hold for the rest."""
    return {name: value for name, value in flags.items() if value is not None}


def signature_options(sampling: SamplingFlags, **more: Any) -> dict[str, Any]:
    """The keywords for ``nt.signatures``, with the lists among them parsed."""
    options = given(**sampling, **more)
    if "sizes" in options:
        options["sizes"] = parse_sizes(options["sizes"])
    if "statistics" in options:
        options["statistics"] = split(options["statistics"])
    return options


def chosen_groups(groups: str | None, no_groups: bool) -> str | bool | None:
    """The value of ``groups=`` that ``--groups`` and ``--no-groups`` stand for."""
    if no_groups and groups is not None:
        raise InputError("give --groups or --no-groups, not both")
    return False if no_groups else groups


def one_or_all(inputs: list[str]) -> str | list[str]:
    """The inputs as ``nt.read`` takes them. A lone path is passed by itself, as a user would pass it."""
    return inputs[0] if len(inputs) == 1 else inputs


def split(text: str) -> list[str]:
    """The words of a list that has commas or spaces between them."""
    return text.replace(",", " ").split()


def split_names(text: str) -> list[str]:
    """The names of columns or attributes, which may hold spaces, and so have commas between them."""
    return [name.strip() for name in text.split(",")]


def parse_sizes(text: str) -> list[int]:
    """The sizes that a text such as ``3-12,20`` stands for."""
    sizes: list[int] = []
    for piece in split(text):
        found = re.fullmatch(r"(\d{1,6})(?:(?:-|\.\.|:)(\d{1,6}))?", piece)
        if not found or int(found[1]) > int(found[2] or found[1]):
            raise InputError(
                f"--sizes takes numbers and rising ranges, such as 3-12 or 5,10,50, not {piece!r}"
            )
        sizes += range(int(found[1]), int(found[2] or found[1]) + 1)
    return sizes
