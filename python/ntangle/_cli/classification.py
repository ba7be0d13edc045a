"""``ntangle features``, ``classify`` and ``predict``."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypedDict

from typer import Argument, Option

import ntangle as nt
from ntangle._cli import cluster
from ntangle._cli import options as flag
from ntangle._cli.output import OutputFolder
from ntangle._cli.session import Session, session
from ntangle._words import by_count, counted, listed

if TYPE_CHECKING:
    import pandas as pd

    from ntangle._classification import Evaluation
    from ntangle._network import Networks

Include = Annotated[
    str | None,
    Option(
        metavar="GROUPS",
        help="The groups of features: any of default, basic, local, paths, tangle, attributes, patterns, "
        "bipartite, weighted, directed and pca, with commas between them.",
    ),
]
Attributes = Annotated[
    str | None,
    Option(metavar="NAMES", help="The node and edge attributes to use.  [default: the common ones]"),
]
Categorical = Annotated[
    str | None, Option(metavar="NAMES", help="Attributes whose numbers stand for categories.")
]
Extra = Annotated[
    Path | None, Option(metavar="FILE", help="A table of your own features, with a row for each network.")
]
Metadata = Annotated[Path | None, Option(metavar="FILE", help="A table with a row for each network.")]
Labels = Annotated[
    str | None,
    Option(
        "--labels",
        "--label",
        metavar="COLUMN",
        help="The metadata column to predict.  [default: the labels in the files, or the sub-folders]",
    ),
]
Groups = Annotated[
    str | None,
    Option(
        metavar="COLUMN", help="The metadata column that groups related networks. A group is held out whole."
    ),
]
Task = Annotated[
    str | None,
    Option(
        metavar="NAME", help="classification or regression.  [default: regression for numbers with fractions]"
    ),
]
Cv = Annotated[str, Option(metavar="FOLDS", help="A number of folds, or the column of each network's fold.")]


class FeatureFlags(TypedDict, total=False):
    """The keywords that choose features."""

    include: Include
    attributes: Attributes
    categorical: Categorical
    directed: flag.Directed
    extra: Extra


MOST_PRINTED = 20
"""The predictions that are printed, which fit a screen. The file has them all."""
MODEL_FILE = "model.ntmodel"
CLASSIFY_FILES = (
    *("scores.csv", "predictions.csv", "confusion.csv", "importances.csv", "mislabelled.csv"),
    *("features.csv", "audit.csv", MODEL_FILE),
)


def features(
    inputs: flag.Inputs,
    *,
    out: flag.Out = Path("ntangle-features"),
    feature_flags: FeatureFlags,
    seed: flag.Seed = None,
    reading: flag.ReadingFlags,
    threads: flag.Threads = None,
    scheduler: flag.Scheduler = None,
    as_json: flag.Json = False,
    quiet: flag.Quiet = False,
) -> None:
    """Describe each network by named features.

    \b
    Examples:
      ntangle features networks/ --out results
      ntangle features webs/ --bipartite --include basic,bipartite
    """
    with session(as_json, quiet) as current, cluster.connected(scheduler) as executor:
        output = OutputFolder(out, ("features.csv", "audit.csv"))
        networks = _read(inputs, reading)
        table = nt.features(networks, executor=executor, **_feature_options(feature_flags, seed, threads))
        current.audit(networks.audit)
        current.say(f"Computed {counted(table.shape[1], 'feature')} of each.")
        if left_out := table.attrs["left_out"]:
            current.say(f"Left out: {listed([f'{what} ({why})' for what, why in left_out.items()], 4)}.")
        current.result.update(features=list(table.columns), left_out=left_out)
        _write({"features.csv": table, "audit.csv": networks.audit}, output, current)


def classify(
    inputs: flag.Inputs,
    *,
    out: flag.Out = Path("ntangle-model"),
    metadata: Metadata = None,
    labels: Labels = None,
    task: Task = None,
    groups: Groups = None,
    no_groups: flag.NoGroups = False,
    model: Annotated[
        str, Option(metavar="NAME", help="The kind of model: forest, knn or kmeans.")
    ] = "forest",
    cv: Cv = "10",
    repeats: Annotated[int, Option(metavar="N", help="How many times to draw the folds.")] = 1,
    single_features: Annotated[
        bool, Option("--single-features", help="Also try each feature alone.")
    ] = False,
    feature_flags: FeatureFlags,
    seed: flag.Seed = None,
    reading: flag.ReadingFlags,
    threads: flag.Threads = None,
    scheduler: flag.Scheduler = None,
    report: flag.Report = True,
    as_json: flag.Json = False,
    quiet: flag.Quiet = False,
) -> None:
    """Cross-validate a model of the networks' classes or numbers, and save it for `ntangle predict`.

    \b
    Examples:
      ntangle classify folder-of-classes/ --out results
      ntangle classify animals/ --metadata about.csv --labels class --groups study
      ntangle classify brains/ --metadata about.csv --labels age --task regression
    """
    with session(as_json, quiet) as current, cluster.connected(scheduler) as executor:
        from ntangle._input import LINK_OPTIONS

        output = OutputFolder(out, CLASSIFY_FILES, report=report)
        choices: dict[str, Any] = {"task": task, "model": model}
        evaluation = nt.evaluate(
            _read(inputs, reading),
            labels,
            metadata,
            cv=int(cv) if cv.isdecimal() else cv,
            repeats=repeats,
            groups=flag.chosen_groups(groups, no_groups),
            single_features=single_features,
            executor=executor,
            **choices,
            **_feature_options(feature_flags, seed, threads),
        )
        current.audit(evaluation.audit)
        _describe(evaluation, current)
        tables = _tables_of(evaluation)
        kept = {name: value for name, value in reading.items() if name in LINK_OPTIONS}
        with output.file(MODEL_FILE) as path:
            replace(evaluation.model, reading=kept).save(path)
        output.report(evaluation, threads)
        _write(tables, output, current)


def predict(
    model: Annotated[
        Path, Argument(metavar="MODEL", help="A .ntmodel file, or the folder that classify wrote.")
    ],
    inputs: flag.Inputs,
    *,
    out: flag.Out = Path("ntangle-predictions"),
    extra: Extra = None,
    reading: flag.ReadingFlags,
    threads: flag.Threads = None,
    scheduler: flag.Scheduler = None,
    as_json: flag.Json = False,
    quiet: flag.Quiet = False,
) -> None:
    """Apply a saved model to new networks.

    They are read with the options of its training, unless you give others.

    \b
    Example:
      ntangle predict results/model.ntmodel new-networks/ --out predictions
    """
    with session(as_json, quiet) as current, cluster.connected(scheduler) as executor:
        output = OutputFolder(out, ("predictions.csv", "audit.csv"))
        trained = nt.load_model(model / MODEL_FILE if model.is_dir() else model)
        networks = _read(inputs, {**trained.reading, **reading})
        if trained.classes is None:
            table = trained.predict(networks, extra=extra, threads=threads, executor=executor).to_frame()
            summary = f"numbers from {table['predicted'].min():.4g} to {table['predicted'].max():.4g}"
            rows: list[Sequence[object]] = [
                (name, f"{number:.4g}") for name, number in table["predicted"].items()
            ]
        else:
            probabilities = trained.predict_proba(networks, extra=extra, threads=threads, executor=executor)
            table = _with_predictions(probabilities)
            summary = by_count(table["predicted"])
            rows = list(
                zip(table.index, map(str, table["predicted"]), probabilities.max(axis=1), strict=True)
            )
            current.result.update(probabilities=probabilities.to_dict("index"))
        current.audit(networks.audit)
        current.say(f"Predicted {summary}.")
        current.table(rows[:MOST_PRINTED])
        if len(rows) > MOST_PRINTED:
            current.say(f"  and {len(rows) - MOST_PRINTED:,} more")
        current.result.update(predictions=table["predicted"].to_dict())
        _write({"predictions.csv": table, "audit.csv": networks.audit}, output, current)


def _read(inputs: list[str], options: Mapping[str, Any]) -> Networks:
    from ntangle._input import collection

    return collection(flag.one_or_all(inputs), **options)


def _feature_options(feature_flags: FeatureFlags, seed: int | None, threads: int | None) -> dict[str, Any]:
    options = flag.given(**feature_flags, seed=seed, threads=threads)
    if "include" in options:
        options["include"] = flag.split(options["include"])
    for name in options.keys() & {"attributes", "categorical"}:
        options[name] = flag.split_names(options[name])
    return options


def _write(tables: dict[str, pd.DataFrame], output: OutputFolder, current: Session) -> None:
    for name, table in tables.items():
        # With patterns, the table of features can hold millions of numbers.
        (output.matrix if name == "features.csv" else output.csv)(name, table)
    output.announce(current)


def _describe(evaluation: Evaluation, current: Session) -> None:
    from ntangle._classification.findings import findings

    settings, labels, sentences = evaluation.settings, evaluation.labels, findings(evaluation)
    if evaluation.task == "regression":
        current.say(f"Numbers to predict: from {labels.min():.4g} to {labels.max():.4g}.")
        current.result.update(
            r2=evaluation.r2, mae=evaluation.mae, baseline_maes=evaluation.baseline_maes.to_dict()
        )
    else:
        current.say(f"Classes: {by_count(labels)}.")
        current.result.update(
            accuracy=evaluation.accuracy,
            accuracy_std=evaluation.accuracy_std,
            balanced_accuracy=evaluation.balanced_accuracy,
            mislabelled=list(evaluation.mislabelled.index),
        )
    features = counted(evaluation.features.shape[1], "feature")
    current.say(f"Model: {settings['model']} on {features}; {settings['folds']}.")
    for sentence in sentences:
        current.say(sentence)
    current.result.update(
        scores=evaluation.scores,
        baselines=evaluation.baselines.to_dict(),
        baseline_pvalues=evaluation.baseline_pvalues.to_dict(),
        feature_sets=evaluation.feature_sets.to_dict(),
        left_out=evaluation.left_out,
        findings=sentences,
        settings=settings,
    )


def _tables_of(evaluation: Evaluation) -> dict[str, pd.DataFrame]:
    importances = evaluation.importances
    if (alone := evaluation.single_features) is not None:
        importances = importances.assign(**{f"{alone.name}_alone": alone})
    if evaluation.task == "regression":
        predictions, of_classes = evaluation.predictions.to_frame(), {}
    else:
        predictions = _with_predictions(evaluation.probabilities)
        of_classes = {"confusion.csv": evaluation.confusion, "mislabelled.csv": evaluation.mislabelled}
    predictions.insert(0, "label", evaluation.labels)
    return {
        "scores.csv": evaluation.folds,
        "predictions.csv": predictions,
        **of_classes,
        "importances.csv": importances,
        "features.csv": evaluation.features,
        "audit.csv": evaluation.audit,
    }


def _with_predictions(probabilities: pd.DataFrame) -> pd.DataFrame:
    table = probabilities.add_prefix("p_")
    table.insert(0, "predicted", probabilities.idxmax(axis=1))
    return table
