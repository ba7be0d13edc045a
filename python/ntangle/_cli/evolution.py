"""``ntangle evolve``."""

from __future__ import annotations

from collections.abc import Sized
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypedDict

from typer import Argument, Option

import ntangle as nt
from ntangle._cli import cluster
from ntangle._cli import options as flag
from ntangle._cli.output import OutputFolder
from ntangle._cli.session import Session, session
from ntangle._errors import InputError
from ntangle._words import capitalised, counted, listed

if TYPE_CHECKING:
    from ntangle._evolution import Evolution

FILES = ("distances.csv", "changes.csv", "anomalies.csv", "states.csv", "settled.csv", "audit.csv")
PRINTED_SNAPSHOTS, PRINTED_SIZES = 12, 5
"""The rows and columns of the printed distances, which fit a screen. The file has them all."""

Series = Annotated[
    list[str], Argument(metavar="INPUT...", help="A log, a folder of snapshots, or their files in order.")
]
Reference = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="What each snapshot is compared with: first, typical, previous, last, a snapshot's name or a "
        "network's file.  "
        "[default: typical for a log's windows, unless they are cumulative; otherwise first]",
    ),
]
Every = Annotated[
    str | None,
    Option(
        metavar="DURATION",
        help="The time between snapshots of a log, such as 20min, 6h, 1W or 1M.  "
        "[default: 1D, or that of its dates]",
    ),
]
Window = Annotated[
    str | None,
    Option(metavar="DURATION", help="The time that each snapshot covers, for windows that overlap."),
]
Cumulative = Annotated[
    bool | None, Option("--cumulative", help="Let each snapshot hold all the earlier events too.")
]
Links = Annotated[
    int | None, Option(metavar="N", help="Start a snapshot after every N new links, and not by time.")
]
Time = Annotated[
    str | None, Option(metavar="COLUMN", help="The column of times, or their format, such as %d/%m/%Y.")
]
End = Annotated[
    str | None,
    Option(
        metavar="COLUMN",
        help="The column of the times at which links ended.  [default: found by its heading]",
    ),
]
Zone = Annotated[
    str | None, Option(metavar="ZONE", help="The time zone, such as Europe/Warsaw.  [default: UTC]")
]
DayFirst = Annotated[
    bool | None, Option("--dayfirst/--monthfirst", help="How to read a date such as 01/02/2024.")
]
Unit = Annotated[
    str | None, Option(metavar="NAME", help="The unit of numeric times: ns, us, ms, s, min, h, D or excel.")
]
Origin = Annotated[str | None, Option(metavar="DATE", help="The date from which numeric times count.")]
Alpha = Annotated[
    float,
    Option(metavar="NUMBER", help="The chance of a false change point in a series that does not change."),
]


class SnapshotFlags(TypedDict, total=False):
    """The keywords of ``nt.snapshots`` that cut a log."""

    every: Every
    window: Window
    cumulative: Cumulative
    links: Links
    time: Time
    end: End
    tz: Zone
    unit: Unit
    origin: Origin


def evolve(
    inputs: Series,
    *,
    out: flag.Out = Path("ntangle-evolution"),
    reference: Reference = None,
    cutting: SnapshotFlags,
    dayfirst: DayFirst = None,
    alpha: Alpha = 0.05,
    metric: flag.Metric = "ks",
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
    """Track a network over time: drift, rhythm, change points, anomalies and states.

    \b
    Examples:
      ntangle evolve snapshots/ --reference 2004 --out results
      ntangle evolve mail.csv --every 1W --tz Europe/Warsaw
      ntangle evolve messages.txt --links 500 --cumulative --sizes 3-20,50
      ntangle evolve trade.csv --by year --weight trade --weighted --directed
    """
    with session(as_json, quiet) as current:
        output = OutputFolder(out, FILES, report=report)
        options = flag.signature_options(sampling, seed=seed, threads=threads)
        series = _series(inputs, cutting, reading, dayfirst, threads)
        with cluster.connected(scheduler) as executor:
            options |= {"metric": metric, "alpha": alpha, "dayfirst": dayfirst, "cache": cache}
            evolution = nt.evolve(series, reference=reference, executor=executor, **options)
        current.audit(evolution.audit)
        _describe(evolution, current)
        _write(evolution, output, current)


def _series(
    inputs: list[str],
    cutting: SnapshotFlags,
    reading: flag.ReadingFlags,
    dayfirst: bool | None,
    threads: int | None,
) -> Any:
    """What to track: the inputs as they are, or the snapshots that are cut from one log."""
    from ntangle._input.paths import natural_key
    from ntangle._signature import open_inputs

    if len(inputs) > 1 and cutting:
        raise InputError(f"--{next(iter(cutting))} cuts one log, and there are {len(inputs)} inputs")
    not_for_logs = [name for name in ("by", "format") if name in reading]
    if cutting and not_for_logs:
        raise InputError(f"--{next(iter(cutting))} cuts a log by time, which takes no --{not_for_logs[0]}")
    if inputs in (sorted(inputs), sorted(inputs, key=str.casefold)):
        # A shell expands a pattern with net10 before net2.
        inputs = sorted(inputs, key=natural_key)
    if not cutting:
        networks = open_inputs(inputs, **reading)
        if len(inputs) > 1 or not_for_logs or not Path(inputs[0]).is_file() or _holds_several(networks):
            return networks
    keywords: dict[str, Any] = {**cutting, **reading}
    return nt.snapshots(inputs[0], dayfirst=dayfirst, threads=threads, **keywords)


def _holds_several(networks: Sized) -> bool:
    try:
        return len(networks) > 1
    except InputError:
        # Read as a log, the file gets a message about its times.
        return False


def _describe(evolution: Evolution, current: Session) -> None:
    from ntangle._evolution import findings

    names, gaps = evolution.names, evolution.gaps
    empty = f", with {counted(len(gaps), 'gap')}: {listed(gaps, 3)}" if gaps else ""
    current.say(f"Snapshots from {names[0]} to {names[-1]}{empty}.")
    for note in evolution.notes:
        current.say(f"{capitalised(note)}.")
    comparison, distances = evolution.comparison, evolution.distances()
    for sentence in comparison.unused():
        current.say(sentence)
    rows, columns = distances.dropna(how="all").index, distances.columns
    shown = distances.loc[_spread(rows, PRINTED_SNAPSHOTS), _spread(columns, PRINTED_SIZES)]
    current.say(f"{capitalised(comparison.label)} distance from {findings.reference(evolution)}:")
    headings = [f"n={size}" if comparison.definition.has_sizes else size for size in shown.columns]
    current.table([("", *headings), *shown.itertuples()])
    for sentence in findings.tested(evolution.timeline):
        current.say(sentence)
    current.result.update(
        evolution.settings,
        gaps=gaps,
        notes=evolution.notes,
        unused=comparison.unused(),
        period=evolution.period,
        changes=evolution.changes.to_dict("records"),
        anomalies=evolution.anomalies.to_dict("records"),
        states=evolution.states.to_dict(),
        settled=evolution.settled.to_dict(),
    )


def _spread(index: Any, most: int) -> Any:
    """The first, the last, and some evenly between them."""
    return (
        index
        if len(index) <= most
        else index[[round(at * (len(index) - 1) / (most - 1)) for at in range(most)]]
    )


def _write(evolution: Evolution, output: OutputFolder, current: Session) -> None:
    changes = evolution.changes
    output.csv("distances.csv", evolution.distances())
    output.csv(
        "changes.csv",
        changes.assign(sizes=[" ".join(map(str, sizes)) for sizes in changes["sizes"]]),
        index=False,
    )
    output.csv("anomalies.csv", evolution.anomalies, index=False)
    output.csv("states.csv", evolution.states.to_frame())
    output.csv("settled.csv", evolution.settled.to_frame())
    output.csv("audit.csv", evolution.audit)
    output.report(evolution, evolution.timeline.threads)
    output.announce(current)
