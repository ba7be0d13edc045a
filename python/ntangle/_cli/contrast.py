"""``ntangle contrast``."""

from __future__ import annotations

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypedDict

from typer import Option

import ntangle as nt
from ntangle._cli import options as flag
from ntangle._cli.output import OutputFolder
from ntangle._cli.session import Session, session

if TYPE_CHECKING:
    import pandas as pd

    from ntangle._contrast import Contrast

FILES = ("pairs.csv", "features.csv", "audit.csv")
SHARED_NODE_FILES = ("nodes.csv", "edges.csv", "subnetworks.csv")
LINE_WIDTH = 100
"""Characters in a line of the printed findings."""


def _column(text: str, *names: str) -> Any:
    return Option(*names, metavar="COLUMN", help=text)


class ContrastFlags(TypedDict, total=False):
    """The keywords of ``nt.contrast``."""

    metadata: Annotated[Path | None, Option(metavar="FILE", help="A table with a row for each network.")]
    labels: Annotated[
        str | None,
        _column(
            "The metadata column of the groups to contrast, or of a number.  "
            "[default: the labels in the files, or the sub-folders]",
            "--labels",
            "--label",
        ),
    ]
    covariates: Annotated[
        list[str] | None,
        _column(
            "A metadata column to hold fixed, or size or density. May be repeated.",
            "--covariates",
            "--covariate",
        ),
    ]
    groups: Annotated[
        str | None, _column("The metadata column that groups related networks, such as a subject.")
    ]
    kind: Annotated[
        str | None, Option(metavar="category|number", help="What the labels are, if they could be either.")
    ]
    metric: Annotated[
        str | None,
        Option(
            metavar="NAME", help="The distance of the overall test, as in compare.  [default: one that suits]"
        ),
    ]
    weighted: Annotated[
        bool | None,
        Option(
            "--weighted/--no-weighted",
            help="Whether to use the weights.  [default: if all networks have them]",
        ),
    ]
    directed: flag.Directed
    shared_nodes: Annotated[
        bool | None,
        Option(
            "--shared-nodes/--no-shared-nodes", help="Whether an id means the same node in every network."
        ),
    ]
    threshold: Annotated[
        float | None,
        Option(
            metavar="NUMBER",
            help="The |t| or F that an edge of a subnetwork must pass.  [default: p = 0.001]",
        ),
    ]
    permutations: Annotated[
        int | None, Option(metavar="N", help="The number of random draws for each test.  [default: 999]")
    ]
    include: Annotated[str | None, Option(metavar="GROUPS", help="The groups of features to test.")]
    atlas: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="A table with a row for each numbered node in order, or for those of one hemisphere.",
        ),
    ]
    node_names: Annotated[str | None, _column("The node attribute that names the nodes.")]
    node_order: Annotated[str | None, _column("The node attribute that orders the nodes in the figures.")]


def contrast(
    inputs: flag.Inputs,
    *,
    out: flag.Out = Path("ntangle-contrast"),
    test_flags: ContrastFlags,
    no_groups: flag.NoGroups = False,
    seed: flag.Seed = None,
    reading: flag.ReadingFlags,
    threads: flag.Threads = None,
    report: flag.Report = True,
    as_json: flag.Json = False,
    quiet: flag.Quiet = False,
) -> None:
    """Test whether groups of networks differ, and in which features, nodes and edges.

    \b
    Examples:
      ntangle contrast real.s6 generated.s6 --out results
      ntangle contrast brains/ --metadata about.csv --labels genotype --covariates sex --atlas atlas.csv
      ntangle contrast animals/ --metadata about.csv --labels class --groups study
    """
    with session(as_json, quiet) as current:
        from ntangle._input import collection

        output = OutputFolder(out, FILES + SHARED_NODE_FILES, report=report, optional=SHARED_NODE_FILES)
        networks = collection(flag.one_or_all(inputs), **reading)
        result = nt.contrast(
            networks, **_keywords(test_flags, no_groups), **flag.given(seed=seed, threads=threads)
        )
        current.audit(result.audit)
        tables = _tables(result)
        _describe(result, current)
        for name, table in tables.items():
            output.csv(name, table, index=table.index.name is not None)
        output.report(result, threads)
        output.announce(current)


def _keywords(test_flags: ContrastFlags, no_groups: bool) -> dict[str, Any]:
    keywords: dict[str, Any] = dict(test_flags)
    keywords["groups"] = flag.chosen_groups(test_flags.get("groups"), no_groups)
    if "include" in keywords:
        keywords["include"] = flag.split(keywords["include"])
    keywords["covariates"] = [
        name for names in test_flags.get("covariates") or () for name in flag.split_names(names)
    ]
    return keywords


def _tables(result: Contrast) -> dict[str, pd.DataFrame]:
    tables = dict(zip(FILES, (result.pairs, result.features, result.audit), strict=True))
    if result.shared_nodes:
        subnetworks = result.subnetworks.assign(members=result.subnetworks["members"].map("; ".join))
        tables |= zip(SHARED_NODE_FILES, (result.nodes, result.edges, subnetworks), strict=True)
    return tables


def _describe(result: Contrast, current: Session) -> None:
    from ntangle._contrast.findings import findings

    sentences = findings(result)
    for sentence in sentences:
        for line in textwrap.wrap(
            sentence, LINE_WIDTH, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False
        ):
            current.say(line)
    overall = ("metric", "pvalue", "pvalue_location", "pvalue_spread", "r2", "shared_nodes", "left_out")
    current.result.update({name: getattr(result, name) for name in overall})
    current.result.update(pairs=result.pairs.to_dict("records"), findings=sentences)
