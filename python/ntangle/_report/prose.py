"""Sentences and tables that the kinds of report share."""

from __future__ import annotations

from collections.abc import Mapping

import pandas as pd

from ntangle._metrics import metric_named, metrics_named
from ntangle._network import READ
from ntangle._report.page import PageTable
from ntangle._signature import Options, Signatures, cuts, traits
from ntangle._signature.options import spell_sizes
from ntangle._words import counted, listed, quoted

CHANGES = {
    "loops": "removed {} from a node to itself",
    "repeats": "merged {} that repeated another",
    "reciprocal": "merged {} with their reverse",
    "zero_weight": "dropped {} of weight zero",
    "below_min_weight": "dropped {} below the least weight",
}
ENSEMBLES = {
    "growth": "grown from a random node along random leaving edges (the growth ensemble)",
    "uniform": "each equally likely (the uniform ensemble)",
}


def called(name: object) -> str:
    """A name without letters is quoted, or it would read as a count."""
    return str(name) if any(map(str.isalpha, str(name))) else quoted(name)


def cleaning(audit: pd.DataFrame, noun: str = "network") -> tuple[list[str], list[PageTable]]:
    """What reading changed or skipped."""
    read = audit["status"] == READ
    sentences = []
    for column, action in CHANGES.items():
        if total := int(audit[column].sum()):
            where = counted(int((audit[column] > 0).sum()), noun)
            sentences.append(f"Cleaning {action.format(counted(total, 'link'))}, in {where}.")
    if not sentences:
        sentences.append("Cleaning changed no link.")
    if isolated := int(audit["isolated"].sum()):
        sentences.append(f"It kept {counted(isolated, 'node')} without links.")
    tables = []
    if not read.all():
        skipped = audit.loc[~read, ["status", "note"]]
        sentences.append(f"{counted(len(skipped), 'input')} gave no network: {listed(list(skipped.index))}.")
        tables.append(PageTable("Skipped inputs", headed(skipped, "input")))
    columns = [column for column in (*CHANGES, "isolated") if audit[column].sum()]
    changed = audit[read & ((audit[columns].sum(axis=1) > 0) | (audit["note"] != ""))]
    if len(changed):
        shown = changed[[*columns, *["note"] * bool((changed["note"] != "").any())]]
        tables.append(PageTable("Changes and notes", headed(shown, noun), names=list(changed.index)))
    return sentences, tables


def headed(frame: pd.DataFrame, index: str) -> pd.DataFrame:
    """With its index as the first column, and our column names as words."""
    worded = frame.rename(columns=lambda name: str(name).replace("_", " "))
    return worded.rename_axis(index).reset_index(allow_duplicates=True)


def signature_methods(signatures: Signatures, metric: str) -> str:
    """How the networks were described and compared, with the source of the method."""
    options, record = signatures.options, metric_named(metric)
    sentences = [f"Each input was made a simple {'directed' if options.directed else 'undirected'} graph."]
    if record.has_sizes:
        sentences.append(_subgraph_methods(signatures))
    sentences.append((options.directed and record.directed_methods) or record.methods)
    if "node_attribute" in record.options and options.node_attribute is not None:
        sentences.append(f"The nodes were labelled by their attribute {quoted(options.node_attribute)}.")
    if record.uses_cuts(options.weighted):
        shares = listed(f"{share:.0%}" for share in cuts.SHARES)
        sentences.append(
            f"To use the weights, each network was cut down to the strongest links that hold {shares} of its "
            "total weight, with ties kept, and the distances of the cuts were averaged."
        )
    elif record.weights != "cuts":
        used = traits.used_weights(signatures.table, record)
        sentences.append("The weights were used." if used else "Every link counted as 1.")
    if citation := (options.directed and record.directed_citation) or record.citation:
        sentences.append(f"Source: {citation.rstrip('.')}.")
    return " ".join(sentences)


def _subgraph_methods(signatures: Signatures) -> str:
    options = signatures.options
    others = [name.replace("_", " ") for name in options.statistics if name != "edges"]
    density = ["density (0 for a tree, 1 for a clique)"] * ("edges" in options.statistics)
    errors = pd.DataFrame(signatures.table.errors).max().max()
    subject = "The mean KS error over the cuts" if options.weighted else "The KS error of each distribution"
    accuracy = (
        f"{subject} is at most {errors:.2g}, at 95% confidence"
        f"{' (an estimate)' * (options.ensemble == 'uniform')}."
        if errors > 0
        else "Every distribution is exact."
    )
    return (
        f"Following the n-tangle method, it was described by the distribution of "
        f"{listed([*density, *others], 8)} over its connected induced subgraphs of n nodes, "
        f"{ENSEMBLES[options.ensemble]}. {accuracy}"
    )


def signature_settings(signatures: Signatures) -> dict[str, object]:
    """Joined signatures can differ in seed and accuracy, and then all values are given."""
    options, variants = signatures.options, signatures.table.variants
    settings: dict[str, object] = {}
    if options.sizes:
        settings = {"ensemble": options.ensemble, "sizes": spell_sizes(options.sizes)}
        settings["statistics"] = ", ".join(options.statistics)
    taken = {"seed", *(name for metric in metrics_named(options.metrics) for name in metric.options)}
    for name in ("tolerance", "samples", "seed"):
        values = dict.fromkeys(str(value) for one in variants if (value := getattr(one, name)) is not None)
        if values and name in taken:
            settings[name] = ", ".join(values)
    forms = ("weighted", "directed", "node_attribute")
    return settings | {name: getattr(options, name) for name in forms if getattr(options, name)}


def signature_keywords(options: Options, metric: str) -> dict[str, object]:
    """The keywords that repeat a result."""
    keywords = options.keywords_for(metric)
    if "sizes" in keywords:
        run = range(options.sizes[0], options.sizes[-1] + 1)
        keywords["sizes"] = run if len(run) == len(options.sizes) > 3 else list(options.sizes)
    return keywords


class Variable(str):
    """In a call, the name of something that the reader must supply."""

    def __repr__(self) -> str:
        return str(self)


def python_call(function: str, arguments: str, keywords: Mapping[str, object]) -> str:
    spelled = "".join(f", {name}={value!r}" for name, value in keywords.items())
    return f"nt.{function}({arguments}{spelled})"


def script(call: str, **keywords: object) -> str:
    """Python that makes a result and, with these keywords, its report."""
    report = python_call("report", "result, 'report.html'", keywords)
    return f"import ntangle as nt\n\nresult = {call}\n{report}"
