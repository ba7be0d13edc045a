"""``nt.evaluate``: checks the options, matches the labels to the networks, and cross-validates."""

from __future__ import annotations

import numbers
import os
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from ntangle import _checks
from ntangle._classification.copies import find_copies
from ntangle._classification.cross_validation import CrossValidation
from ntangle._classification.evaluation import Evaluation
from ntangle._classification.extra import ExtraFeatures
from ntangle._classification.folds import DrawnFolds, GivenFolds, is_fold_of_each
from ntangle._classification.learner import TREES, ModelName, ModelSettings
from ntangle._classification.measure import Measurements, Measurer
from ntangle._classification.persistence import persistent_snapshots
from ntangle._classification.recipe import FeatureRecipe, Include, Names
from ntangle._classification.target import TASKS, Target, Task, own_labels
from ntangle._errors import InputError
from ntangle._inference.groups import resolve_groups, time_order
from ntangle._input import points_to_read, read
from ntangle._input.matching import match_table, match_values
from ntangle._network import Networks

MOST_REPEATS = 1000
"""This is far above any need, and catches a mistyped number before it runs for days."""
SCIKIT_LEARN_FOLDS = 5
"""``cv=None`` means what it means in scikit-learn."""


@points_to_read
def evaluate(
    graphs: Any,
    labels: Any = None,
    metadata: Any = None,
    *,
    task: Task | None = None,
    model: ModelName = "forest",
    include: Include = None,
    cv: Any = 10,
    repeats: int = 1,
    groups: Any = None,
    single_features: bool = False,
    extra: Any = None,
    attributes: Names = None,
    categorical: Names = None,
    directed: bool = False,
    trees: int = TREES,
    neighbours: int | None = None,
    clusters: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    executor: Any = None,
) -> Evaluation:
    """Cross-validates a model that predicts each network's class, or a number.

    The networks are measured once. Columns, scaling and settings come from each fold's training networks.

    Parameters
    ----------
    graphs
        Anything that :func:`ntangle.read` takes.
    labels
        Each network's class or number: a list in order, a dict or Series by name, or a column of
        ``metadata``. By default, the labels that came with the networks, or else their sub-folders.
    metadata
        A table with a row for each network, or its file.
    task
        By default, numbers with fractions mean ``"regression"``, and text or a few whole numbers mean
        ``"classification"``. Many different whole numbers could be either, so they need it.
    model
        ``"forest"``, ``"knn"`` or ``"kmeans"``.
    cv
        A number of shuffled stratified folds, which keep copies of one graph together. Or folds to use as
        they are: a scikit-learn splitter, pairs of training and test positions, or each network's test fold
        in any form that ``labels`` takes (-1 is never tested).
    repeats
        How many times to draw a number of folds.
    groups
        Networks to hold out together, in any form that ``labels`` takes. By default, a column of the metadata
        that names the study, subject or publication, or stretches of snapshots that overlap or persist.
        False declines.
    single_features
        Whether to score each feature alone.
    trees, neighbours, clusters
        As for :class:`ntangle.NetworkClassifier`.
    include, extra, attributes, categorical, directed, seed, threads, executor
        As for :func:`ntangle.features`. The seed also draws the folds and the trees.

    Returns
    -------
    Evaluation
        The scores beside their baselines, each network's prediction, and the features that mattered.

    See Also
    --------
    NetworkClassifier, NetworkRegressor : The same models as scikit-learn estimators.

    References
    ----------
    Barnett, Malik, Kuijjer, Mucha and Onnela (2016), Feature-based classification of networks,
    arXiv:1610.05868.

    Geurts, Ernst and Wehenkel (2006), Extremely randomized trees, Machine Learning 63.

    Nadeau and Bengio (2003), Inference for the generalization error, Machine Learning 52.

    Examples
    --------
    >>> import rustworkx as rx, ntangle as nt
    >>> graphs = [rx.barabasi_albert_graph(60, 2, seed=seed) for seed in range(10)]
    >>> graphs += [rx.undirected_gnm_random_graph(60, 117, seed=seed) for seed in range(10)]
    >>> nt.evaluate(graphs, ["hubs"] * 10 + ["random"] * 10, cv=5).accuracy
    1.0
    """
    recipe, extra = (
        FeatureRecipe.of(include, attributes, categorical, directed, seed),
        ExtraFeatures.of(extra),
    )
    method = ModelSettings.of(model, trees, neighbours, clusters, seed)
    repeats = _checks.whole_number("repeats", repeats, 1, MOST_REPEATS)
    cv = SCIKIT_LEARN_FOLDS if cv is None else cv
    if task is not None:
        _checks.one_of("task", task, TASKS)
    if repeats > 1 and not isinstance(cv, numbers.Number):
        raise InputError("repeats= needs cv to be a number of folds; a splitter makes its own repeats")

    # Everything that the user gave is matched and checked before the networks are measured.
    networks = graphs if isinstance(graphs, Networks) else read(graphs, threads=threads)
    names, in_order = list(networks), not isinstance(graphs, Mapping | str | os.PathLike)
    columns = [given for given in (labels, groups, cv) if isinstance(given, str)]
    tables = _tables(metadata, networks, names, columns)

    def matched(given: Any, what: str) -> pd.Series[Any]:
        has_it = [table for table in tables if isinstance(given, str) and given in table]
        table = next(iter(has_it + tables), None)
        return match_values(given, names, what, metadata=table, in_order=in_order).rename(what)

    given = matched(own_labels(networks, names) if labels is None else labels, "label")
    target = Target.of(given, task)
    related = resolve_groups(
        groups,
        names,
        metadata=None if metadata is None else tables[0],
        own=networks.metadata,
        other_than=[*columns, *(name for table in tables for name in _columns_like(table, given))],
        in_order=in_order,
    )
    plan: DrawnFolds | GivenFolds
    if isinstance(cv, numbers.Number):
        plan = DrawnFolds.of(cv, repeats, target, related, method.seed)
    else:
        plan = GivenFolds.of(matched(cv, "fold") if is_fold_of_each(cv) else cv, target, related)
    extra.matched(names)

    measured = Measurer(networks, extra, threads, executor).for_training(recipe, fingerprints=True)
    time = time_order(networks.metadata, names) if groups is None and related is None else None
    if time is not None and isinstance(plan, DrawnFolds):
        related = persistent_snapshots(time, names, target, measured)
        plan = plan if related is None else DrawnFolds.of(cv, repeats, target, related, method.seed)
    validation = CrossValidation(measured, target, plan.folds(find_copies(measured)), method, threads)
    outcomes, alone = validation.outcomes(), None
    if single_features:
        means = (
            pd.DataFrame(validation.single_feature_scores())
            .mean()
            .sort_values(ascending=False, kind="stable")
        )
        alone = means.rename_axis("feature").rename("r2" if target.classes is None else "accuracy")
    size = {"forest": "trees", "knn": "neighbours", "kmeans": "clusters"}[model]
    settings = {
        "task": target.task,
        "model": model,
        size: getattr(method, size),
        **_feature_settings(recipe, measured, {group for one in outcomes for group in one.columns.by_group}),
        "folds": validation.folds.description,
        **({"cv": plan.count, "repeats": repeats} if isinstance(plan, DrawnFolds) else {}),
        # Overlapping snapshots are found again from the networks, so only other choices need to be repeated.
        **({"groups": False} if groups is False else {}),
        **({"groups": None} if related is not None and related.spans is not None else {}),
        "seed": method.seed,
    }
    if target.classes is None:
        given = pd.Series(target.values, given.index, name="label")
    held_out = None if plan.groups is None else plan.groups.values
    return Evaluation(given, held_out, settings, networks.audit, alone, validation, outcomes)


def _tables(
    metadata: Any, networks: Networks, names: Sequence[str], columns: Sequence[str]
) -> list[pd.DataFrame]:
    """The user's metadata, and then that which came with the networks.

    The user's table must have a row for every network only if one of ``columns`` is taken from it.
    """
    own = [] if (table := networks.metadata) is None else [table]
    if metadata is None:
        return own
    is_needed = any(not own or column not in own[0] for column in columns)
    return [match_table(metadata, names, complete=is_needed).table, *own]


def _columns_like(table: pd.DataFrame, labels: pd.Series[Any]) -> list[Any]:
    """The columns that hold the labels themselves. They must not be taken as groups to hold out."""
    wanted = labels.astype(str).tolist()
    return [
        name for name, column in table.reindex(labels.index).items() if column.astype(str).tolist() == wanted
    ]


def _feature_settings(recipe: FeatureRecipe, measured: Measurements, used: set[str]) -> dict[str, Any]:
    """The options of the features, as they are shown in ``Evaluation.settings``."""
    chosen = {
        "attributes": list(recipe.attributes or ()),
        "categorical": list(recipe.is_category),
        "directed": recipe.directed,
    }
    return {
        "include": [group for group in recipe.groups if group in used],
        "extra": list(measured.extra),
        **{name: value for name, value in chosen.items() if value},
    }
