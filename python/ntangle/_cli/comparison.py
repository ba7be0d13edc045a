"""``ntangle compare``."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, BadParameter, Option

import ntangle as nt
from ntangle._cli import cluster, explanation
from ntangle._cli import options as flag
from ntangle._cli.output import OutputFolder
from ntangle._cli.session import Session, session
from ntangle._errors import InputError
from ntangle._words import by_count, counted, listed

if TYPE_CHECKING:
    import pandas as pd

    from ntangle._comparison import Comparison

FILES = ("distances.csv", "tree.nwk", "mst.graphml", "audit.csv")
AGREEMENT = "agreement.csv"

Inputs = Annotated[
    list[str] | None, Argument(metavar="INPUT...", help="Files, folders, archives or glob patterns.")
]
Metrics = Annotated[
    str | None,
    Option(
        metavar="NAMES",
        help=f"The distance: {flag.METRIC_NAMES} Give several, with commas, to see which findings hold "
        "under all.  [default: ks]",
    ),
]
Distances = Annotated[
    Path | None,
    Option(metavar="FILE", help="A square table of your own distances, in place of the networks."),
]


def compare(
    inputs: Inputs = None,
    *,
    out: flag.Out = Path("ntangle-results"),
    metadata: explanation.Metadata = None,
    groups: explanation.Groups = None,
    no_groups: flag.NoGroups = False,
    categorical: explanation.Categorical = None,
    metric: Metrics = None,
    distances: Distances = None,
    sampling: flag.SamplingFlags,
    seed: flag.Seed = None,
    reading: flag.ReadingFlags,
    cache: flag.Cache = None,
    scheduler: flag.Scheduler = None,
    threads: flag.Threads = None,
    report: flag.Report = True,
    as_json: flag.Json = False,
    quiet: flag.Quiet = False,
) -> None:
    """Compare networks: distances, trees, what explains them, and a report.

    \b
    Examples:
      ntangle compare networks/ --out results
      ntangle compare a.graphml b.csv 'more/*.mtx' --sizes 3-12 --metric wasserstein
      ntangle compare networks/ --metric profile --metadata networks/metadata.csv --groups study
      ntangle compare networks/ --metric ks,profile,portrait --weighted
      ntangle compare --distances matrix.csv --metadata about.csv
    """
    if not inputs and distances is None:
        raise BadParameter("give the networks to compare, or --distances FILE", param_hint="INPUT...")
    with session(as_json, quiet) as current:
        from ntangle._comparison import Comparison
        from ntangle._input import read_table
        from ntangle._metrics import METRICS, PRECOMPUTED, metrics_named
        from ntangle._signature import gather, open_inputs

        if metric == PRECOMPUTED.name and distances is None and inputs and len(inputs) == 1:
            distances, inputs = Path(inputs[0]), None
        names = []
        if distances is None:
            names = [one.name for one in metrics_named(flag.split(metric or "") or "ks")]
        else:
            chosen = None if metric == PRECOMPUTED.name else metric
            _refuse_with_distances(
                inputs, metric=chosen, **sampling, **reading, cache=cache, scheduler=scheduler
            )
        grouping = flag.chosen_groups(groups, no_groups)
        explained = any(given is not None for given in (metadata, groups, categorical))
        further = [file for name in names[1:] for file in _files_of(name)[: 2 + explained]]
        output = OutputFolder(
            out,
            [*FILES, *[explanation.FILE] * explained, *further, *[AGREEMENT] * bool(further)],
            report=report,
            optional=[explanation.FILE, AGREEMENT, *(file for name in METRICS for file in _files_of(name))],
        )
        # Read first, so that a bad table fails before the long work.
        table = None if metadata is None else read_table(metadata)
        if distances is None:
            opened = open_inputs(inputs or [], **reading)
            _refuse_too_many(parts := opened if isinstance(opened, list) else [opened])
            if cache is None and scheduler is None:
                explanation.check_metadata(table, parts)
            options = flag.signature_options(sampling, seed=seed, threads=threads)
            with cluster.connected(scheduler) as executor:
                signatures = gather(opened, options, executor, names, cache)
            if not signatures:
                raise InputError("there are no networks to compare")
            comparisons = [Comparison(signatures, name, threads) for name in names]
            current.audit(comparisons[0].audit)
        else:
            comparisons = [nt.compare(distances, metric="precomputed", threads=threads)]
            current.say(f"Read the distances between {counted(len(comparisons[0].names), 'network')}.")
            current.result["networks"] = len(comparisons[0].names)
        describe(comparisons[0], current)
        tables = None
        if explained:
            asked: dict[str, Any] = {"groups": grouping, "seed": seed or 0, "threads": threads}
            asked["categorical"] = categorical or ()
            tables = [explanation.explain(comparisons[0], output, current, metadata=metadata, **asked)]
            tables += [nt.explain(other, table, **asked) for other in comparisons[1:]]
        if further:
            _write_further(comparisons, tables, output, current)
        write(comparisons, output, current, metadata=table, groups=grouping, explanation=tables)


def _files_of(metric: str) -> tuple[str, str, str]:
    """The distances, tree and explanation of a metric other than the first."""
    return f"distances-{metric}.csv", f"tree-{metric}.nwk", f"explain-{metric}.csv"


def _refuse_with_distances(inputs: list[str] | None, **flags: Any) -> None:
    if inputs:
        raise InputError("give the networks or --distances, not both")
    if given := flag.given(**flags):
        raise InputError(f"--{next(iter(given)).replace('_', '-')} does not apply to --distances")


def _write_further(
    comparisons: Sequence[Comparison],
    tables: Sequence[pd.DataFrame] | None,
    output: OutputFolder,
    current: Session,
) -> None:
    """Says which findings hold under all the metrics, and writes the files of those after the first."""
    from ntangle._explanation.agreement import agreement

    agreed = agreement(comparisons, tables or [None] * len(comparisons))
    for place, comparison in enumerate(comparisons[1:], 1):
        distances, tree, explained = _files_of(comparison.metric)
        output.text(tree, comparison.upgma().newick() + "\n")
        output.matrix(distances, comparison.distances(), comparison.threads)
        if tables:
            output.csv(explained, tables[place])
    output.csv(AGREEMENT, agreed.findings)
    for sentence in agreed.sentences():
        current.say(sentence)
    current.result.update(
        metrics=[one.metric for one in comparisons],
        agreement={
            "findings": agreed.findings.to_dict("index"),
            "correlations": agreed.correlations.to_dict(),
        },
    )


def _refuse_too_many(parts: list[Any]) -> None:
    """Refuses before any signature is computed. The networks are counted only if there could be too many."""
    from ntangle._comparison.comparison import MAX_NETWORKS, check_count

    most = (part.loader.most_networks if isinstance(part, nt.Networks) else len(part) for part in parts)
    if sum(most) > MAX_NETWORKS:
        check_count(sum(map(len, parts)))


def describe(comparison: Comparison, current: Session) -> None:
    """Prints the summary of a comparison, and puts it in the JSON result."""
    from ntangle._signature.options import spell_sizes

    left_out, sizes = comparison.left_out(), comparison.sizes
    ensemble = comparison.signatures.options.ensemble if sizes else None
    sampled = f", {ensemble} ensemble, mean over n = {spell_sizes(sizes)}" * bool(sizes)
    current.say(f"Distance: {comparison.label}{sampled}.")
    for sentence in (unused := comparison.unused()):
        current.say(sentence)
    if left_out:
        current.say(
            f"Left out of the trees, with no component of {comparison.sizes[-1]} nodes: "
            f"{counted(len(left_out), 'network')} ({listed(left_out)})."
        )
        if (labels := comparison.labels) is not None:
            current.say(f"  By label: {by_count(labels[left_out])}.")
    audit = comparison.audit
    if near_whole := int((audit["included"] & (audit["sizes_above_half"] != "")).sum()):
        current.say(
            f"In {counted(near_whole, 'network')}, some sizes pass half the largest component; see audit.csv."
        )
    closest = comparison.closest()
    if len(closest):
        current.say("Nearest pairs:")
        current.table(closest[["distance", "a", "b"]].itertuples(index=False))
    outliers = list(comparison.outliers().query("outlier").index)
    if outliers:
        current.say(f"Far from all the others: {listed(outliers)}.")
    current.result.update(
        outliers=outliers,
        metric=comparison.metric,
        ensemble=ensemble,
        sizes=comparison.sizes,
        left_out=left_out,
        unused=unused,
        nearest_pairs=closest.to_dict("records"),
    )


def write(
    comparisons: Sequence[Comparison], output: OutputFolder, current: Session, **for_report: Any
) -> None:
    """Writes the files of the first comparison, and the report on them all."""
    from ntangle._comparison.graphml import to_graphml

    comparison = comparisons[0]
    tree = comparison.upgma()
    output.matrix("distances.csv", comparison.distances(), comparison.threads)
    output.text("tree.nwk", tree.newick() + "\n")
    output.text("mst.graphml", to_graphml(comparison.mst()))
    output.csv("audit.csv", comparison.audit)
    output.report(comparisons, comparison.threads, **for_report)
    output.announce(current)
