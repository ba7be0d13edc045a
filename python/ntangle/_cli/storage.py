"""``ntangle signature`` and ``nearest``."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import ntangle as nt
from ntangle._cli import cluster
from ntangle._cli import options as flag
from ntangle._cli.output import check_writable
from ntangle._cli.session import Session, session
from ntangle._errors import InputError
from ntangle._words import counted

FILE = "signatures.ntangle"

Out = Annotated[Path, Option("--out", "-o", metavar="FILE", help="The file to write.")]
Profile = Annotated[bool | None, Option("--profile", help="Also keep what --metric profile needs.")]
Metrics = Annotated[
    str | None,
    Option(
        metavar="NAMES", help="The metrics that the signatures are for, such as ks,portrait.  [default: ks]"
    ),
]
Known = Annotated[str, Argument(metavar="SIGNATURES", help="A file that 'ntangle signature' wrote.")]
Count = Annotated[int, Option("-k", "--k", metavar="COUNT", help="How many to list for each network.")]
Sizes = Annotated[
    str | None, Option(metavar="LIST", help="The subgraph sizes to compare.  [default: all that are held]")
]


def signature(
    inputs: flag.Inputs,
    *,
    out: Out = Path(FILE),
    sampling: flag.SamplingFlags,
    metric: Metrics = None,
    profile: Profile = None,
    seed: flag.Seed = None,
    reading: flag.ReadingFlags,
    cache: flag.Cache = None,
    scheduler: flag.Scheduler = None,
    threads: flag.Threads = None,
    as_json: flag.Json = False,
    quiet: flag.Quiet = False,
) -> None:
    """Compute signatures once, and save them for compare, evolve and nearest.

    \b
    Examples:
      ntangle signature networks/ --out known.ntangle --cache cache/
      ntangle signature known.ntangle new.graphml --out known.ntangle
    """
    with session(as_json, quiet) as current:
        from ntangle._signature import open_inputs

        path = _writable(out)
        opened = open_inputs(inputs, **reading)
        with cluster.connected(scheduler) as executor:
            options = flag.signature_options(sampling, profile=profile, seed=seed, threads=threads)
            metrics: Any = metric and flag.split(metric)
            found = nt.signatures(opened, metric=metrics, cache=cache, executor=executor, **options)
        current.audit(found.audit)
        found.save(path)
        used = found.options
        current.say(
            f"Wrote {counted(len(found), 'signature')} ({used.summary()})"
            f" to {path}: {path.stat().st_size:,} bytes."
        )
        current.result.update(out=path, ensemble=used.ensemble, sizes=used.sizes, metrics=used.metrics)


def _writable(out: Path) -> Path:
    """Refuses now, before any work is done, to replace anything but saved signatures."""
    from ntangle._signature.storage import is_saved

    path = out.expanduser()
    path = path / FILE if path.is_dir() else path
    if path.exists() and not is_saved(path) and not (path.is_file() and path.stat().st_size == 0):
        raise InputError(f"{path} exists and holds no saved signatures; move it or choose another --out")
    check_writable(path.parent)
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def nearest(
    known: Known,
    inputs: flag.Inputs,
    *,
    k: Count = 5,
    metric: flag.Metric = "ks",
    sizes: Sizes = None,
    reading: flag.ReadingFlags,
    cache: flag.Cache = None,
    scheduler: flag.Scheduler = None,
    threads: flag.Threads = None,
    as_json: flag.Json = False,
    quiet: flag.Quiet = False,
) -> None:
    """List the known networks that are most like each given one.

    An INPUT is a new network, or the name of a known one.

    \b
    Examples:
      ntangle nearest known.ntangle new.graphml
      ntangle nearest known.ntangle Caltech36
      ntangle nearest known.ntangle new/ -k 3 --metric wasserstein --json
    """
    with session(as_json, quiet) as current:
        from ntangle._signature import open_inputs
        from ntangle._signature.storage import is_saved

        if not is_saved(known) and is_saved(inputs[-1]):
            known, inputs = inputs[-1], [known, *inputs[:-1]]
        library = nt.load(known)
        asked = {"k": k, "metric": metric, **flag.signature_options({"sizes": sizes}, threads=threads)}
        members = [name for name in inputs if name in library and not Path(name).exists()]
        others = [name for name in inputs if name not in members]
        as_saved = {} if all(map(is_saved, others)) else library.contents.reading
        opened = open_inputs(others, **{**as_saved, **reading}) if others else []
        with cluster.connected(scheduler) as executor:
            running = {"cache": cache, "executor": executor, "threads": threads}
            # Beside an empty part of the library, the new networks are measured with its options.
            parts = [
                nt.signatures([library.subset([]), part], **running)
                if isinstance(part, nt.Networks)
                else part
                for part in (opened if isinstance(opened, list) else [opened])
            ]
        first, *rest = [library.subset(members)] * bool(members) + parts
        queries = first.join(*rest)
        current.audit(queries.audit)
        current.result.update(metric=metric, nearest=_search(library, queries, asked, current))


def _search(
    library: nt.Signatures, queries: nt.Signatures, asked: dict[str, Any], current: Session
) -> dict[str, list[dict[str, Any]]]:
    from ntangle._metrics import metric_named
    from ntangle._signature.options import spell_sizes

    results: dict[str, list[dict[str, Any]]] = {}
    labels = library.contents.labels
    has_sizes = metric_named(asked["metric"]).has_sizes
    sizes: list[int] = sorted({*asked.get("sizes", library.options.sizes)}) if has_sizes else []
    for name, query in queries.items():
        if len(queries) > 1 and len(sizes) == 1 and query.largest_component < sizes[0]:
            current.say(f"{name} has no component of {sizes[0]} nodes, so nothing can be compared with it.")
            results[name] = []
            continue
        found = library.nearest(query, **asked)
        results[name] = [
            {"distance": distance, "name": other, **({"label": labels.get(str(other))} if labels else {})}
            for other, distance in found.items()
        ]
        current.say(f"Nearest to {name} ({asked['metric']}{f', n = {spell_sizes(sizes)}' * bool(sizes)}):")
        current.table([*row.values()] for row in results[name])
    return results
