"""How well a classifier or a regressor did, and by which features."""

from __future__ import annotations

from typing import Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ntangle import _checks
from ntangle._classification import Evaluation
from ntangle._classification.target import Task
from ntangle._errors import InputError
from ntangle.plot import _canvas, _keys, _marks, _names
from ntangle.plot._bars import ranked_axes
from ntangle.plot._colours import FAINT, INK, MAIN, SECOND, Colouring
from ntangle.plot._inputs import expect

MOST_VECTOR_ROWS = 300
"""More rows of probabilities than this are thinner than a line, and are saved as a picture."""
MOST_COUNTED_CLASSES = 16
"""With more classes than this, a cell of the confusion matrix has no room for its count."""
MOST_NAMED_DOTS = 15
"""Predictions crowd along the diagonal, which leaves room for only this many names."""


def probabilities(evaluation: Evaluation, *, names: bool | None = None, ax: Axes | None = None) -> Axes:
    """Each network's class probabilities, stacked, from models that did not see it.

    The tile on the left is its given class. That class comes first in the stack, up to the dark line.

    Parameters
    ----------
    evaluation
        The result of :func:`ntangle.evaluate`.
    names
        Whether to write the networks' names. By default they are written if there is room.
    ax
        The axes to draw on. By default, those of a new figure whose size suits the result.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with a stacked bar for each network.

    See Also
    --------
    confusion : The errors by class.

    Examples
    --------
    >>> import ntangle as nt
    >>> ax = nt.plot.probabilities(nt.evaluate(nt.model_families(each=3), include="basic", cv=3))
    """
    _expect_task("probabilities", evaluation, "classification")
    table, colouring = evaluation.probabilities, class_colouring(evaluation)
    truth = table.columns.get_indexer(pd.Index(evaluation.labels[table.index]))
    shares, count = table.to_numpy(copy=True), len(table)
    own = shares[np.arange(count), truth]
    shares[np.arange(count), truth] = 0
    class_colours = np.array([colouring.colour(label) for label in table.columns])
    layers = list(dict.fromkeys([*colouring.categories.values(), *class_colours]))
    order = np.lexsort((-own, np.array([layers.index(colour) for colour in class_colours])[truth]))
    own, shares, rows = own[order], shares[order], list(table.index[order])

    named = _names.wanted(names, count, _names.MOST_IN_A_ROW)
    ax = _canvas.axes(ax, height=max(2.4, _names.row_length(count) + 0.8) if named else 5.6)
    edges, dense = np.arange(count + 1) - 0.5, count > MOST_VECTOR_ROWS
    steps, start = np.repeat(edges, 2)[1:-1], own
    for colour in layers:
        end = start + shares[:, class_colours == colour].sum(axis=1)
        for low, high in ((0 * own, own * (class_colours[truth[order]] == colour)), (start, end)):
            ax.fill_betweenx(
                steps, low.repeat(2), high.repeat(2), color=colour, linewidth=0, rasterized=dense
            )
        start = end
    ax.plot(own.repeat(2), steps, color="black", linewidth=0.8)
    _marks.tiles(ax, _marks.strip(count, -0.06, -0.012), rows, colouring)
    ax.set(
        xlim=(-0.06, 1.003),
        ylim=(count - 0.5 + count / 150, -0.5),
        yticks=[],
        xlabel="Probability of each class",
    )
    ax.spines["left"].set_visible(False)
    ax.spines["bottom"].set_bounds(0, 1)
    if named:
        ax.hlines(edges[1:-1], -0.06, 1, color="white", linewidth=0.6, zorder=1.5)
        _names.name_axis(ax, "y", rows)
    else:
        ax.set_ylabel(f"{count:,} networks, by given class")
    _keys.key(ax, colouring, list(evaluation.labels.index), "s")
    return ax


def class_colouring(evaluation: Evaluation) -> Colouring:
    return Colouring.of(evaluation.labels.rename("Class"), categorical=True)


def importances(
    evaluation: Evaluation,
    *,
    kind: Literal["permutation", "impurity"] = "permutation",
    top: int = 20,
    ax: Axes | None = None,
) -> Axes:
    """The features that mattered most.

    Parameters
    ----------
    evaluation
        The result of :func:`ntangle.evaluate`.
    kind
        ``"permutation"``, with whiskers for its spread over the folds, or a forest's ``"impurity"``.
    top
        The most features to show.
    ax
        The axes to draw on. By default, those of a new figure whose size suits the result.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with a bar for each feature, the largest first.

    See Also
    --------
    single_features : What each feature achieves alone.
    patterns : Draws the features that are labelled patterns.

    Examples
    --------
    >>> import ntangle as nt
    >>> ax = nt.plot.importances(nt.evaluate(nt.model_families(each=3), include="basic", cv=3))
    """
    expect("importances", evaluation, Evaluation)
    shuffled = _checks.one_of("kind", kind, ("permutation", "impurity")) == "permutation"
    table = evaluation.importances
    if table[kind].isna().all():
        raise InputError(f"a {evaluation.settings['model']} model has no {kind} importances")
    shown = table.sort_values(kind, ascending=False, kind="stable").head(_checks.whole_number("top", top, 1))
    ax = ranked_axes(ax, list(shown.index), len(table), "features")
    spread = shown["permutation_std"] if shuffled else None
    ax.barh(
        range(len(shown)),
        shown[kind],
        0.7,
        color=MAIN,
        xerr=spread,
        error_kw={"ecolor": INK, "linewidth": 0.8},
    )
    ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5]))
    harm = "Fall in the right class's probability"
    if evaluation.task == "regression":
        harm = "Rise in squared error, over the variance,"
    ax.set_xlabel(f"{harm}\nwhen shuffled" if shuffled else "Share of the fall in impurity")
    return ax


def confusion(evaluation: Evaluation, *, ax: Axes | None = None) -> Axes:
    """The confusion matrix. Numbers are counts over all folds, and shades are shares of each given class.

    Parameters
    ----------
    evaluation
        The result of :func:`ntangle.evaluate`.
    ax
        The axes to draw on. By default, those of a new figure whose size suits the result.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with a row for each given class and a column for each predicted one.

    See Also
    --------
    probabilities : How sure the models were of each network.
    predictions : The figure for a regression.

    Examples
    --------
    >>> import ntangle as nt
    >>> ax = nt.plot.confusion(nt.evaluate(nt.model_families(each=3), include="basic", cv=3))
    """
    _expect_task("confusion", evaluation, "classification")
    counts, classes = evaluation.confusion.to_numpy(), list(evaluation.confusion.index)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    side = max(min(2.2 + 0.22 * len(classes), 5.5), min(_names.row_length(len(classes)), 10))
    margin = _names.name_length(classes)
    room = 72 * side if ax is None else 0.7 * min(_canvas.size_in_points(ax))
    ax = _canvas.axes(
        ax, side + margin + 1.2, side + 0.5 + (margin if margin > 0.8 * side / len(classes) else 0.1)
    )
    image = ax.imshow(shares, "Blues", vmin=0, vmax=1, aspect="auto", interpolation="nearest")
    if len(classes) <= MOST_COUNTED_CLASSES:
        size = min(9, 1.4 * room / len(classes) / len(f"{counts.max():,}"))
        for row, column in zip(*np.nonzero(counts), strict=True):
            colour = "white" if shares[row, column] > 0.55 else "black"
            ax.text(
                column, row, f"{counts[row, column]:,}", ha="center", va="center", color=colour, fontsize=size
            )
    else:
        ax.plot([0, 1], [1, 0], color=FAINT, linewidth=0.5, transform=ax.transAxes)
    _names.name_axis(ax, "x", classes, room)
    _names.name_axis(ax, "y", classes, room)
    ax.spines[:].set(visible=True, color="0.7")
    ax.set(xlabel="Predicted class", ylabel="Given class")
    _keys.colour_bar(ax, image, "Share of the row")
    return ax


def single_features(evaluation: Evaluation, *, top: int = 20, ax: Axes | None = None) -> Axes:
    """The accuracy or R squared from each feature alone, beside that of a guess and that of all features.

    Parameters
    ----------
    evaluation
        The result of :func:`ntangle.evaluate` with ``single_features=True``.
    top
        The most features to show.
    ax
        The axes to draw on. By default, those of a new figure whose size suits the result.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with a bar for each feature, the best first.

    See Also
    --------
    importances : What each feature adds beside the others.

    Examples
    --------
    >>> import ntangle as nt
    >>> evaluation = nt.evaluate(nt.model_families(each=3), include="basic", cv=3, single_features=True)
    >>> ax = nt.plot.single_features(evaluation)
    """
    expect("single_features", evaluation, Evaluation)
    if (alone := evaluation.single_features) is None:
        raise InputError("this evaluation did not try single features; ask for it with single_features=True")
    shown = alone.head(_checks.whole_number("top", top, 1))
    ax = ranked_axes(ax, list(shown.index), len(alone), "features")
    bars = ax.barh(range(len(shown)), shown, 0.7, color=MAIN)
    is_number = evaluation.task == "regression"
    together = ax.axvline(evaluation.r2 if is_number else evaluation.accuracy, color=SECOND, linewidth=1.3)
    guess = ax.axvline(evaluation.baselines.iloc[0], color="black", linewidth=1, linestyle="--")
    if is_number:
        ax.set(xlim=(min(ax.get_xlim()[0], 0), 1.01), xlabel="R squared")
    else:
        ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        ax.set(xlim=(0, 1.01), xlabel="Accuracy")
    name = "The mean" if is_number else "Majority class"
    _keys.legend(ax, [("One feature", bars[0]), ("All features", together), (name, guess)])
    return ax


def predictions(evaluation: Evaluation, *, names: bool | None = None, ax: Axes | None = None) -> Axes:
    """Each network's predicted number against its given one, from models that did not see it.

    A perfect prediction lies on the dashed line.

    Parameters
    ----------
    evaluation
        The result of :func:`ntangle.evaluate` for numbers.
    names
        Whether to write the networks' names. By default they are written for up to 15.
    ax
        The axes to draw on. By default, those of a new figure whose size suits the result.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with a dot for each network. A note above gives R squared.

    See Also
    --------
    importances : The features that mattered most.
    confusion : The figure for a classification.

    Examples
    --------
    >>> import ntangle as nt, rustworkx as rx
    >>> radii = [0.1 + step / 100 for step in range(30)]
    >>> graphs = [rx.random_geometric_graph(60, radius, seed=1) for radius in radii]
    >>> ax = nt.plot.predictions(nt.evaluate(graphs, radii, include="basic", cv=3))
    """
    _expect_task("predictions", evaluation, "regression")
    predicted = evaluation.predictions
    points, rows = np.column_stack([evaluation.labels[predicted.index], predicted]), list(predicted.index)
    ax = _canvas.axes(ax, 4.8, 4.8)
    _marks.dots(ax, points, rows, None)
    margin = 0.05 * (np.ptp(points) or 1)
    ends = points.min() - margin, points.max() + margin
    ax.plot(ends, ends, color="0.5", linewidth=0.8, linestyle="--")
    ax.set(xlim=ends, ylim=ends, xlabel="Given", ylabel="Predicted")
    ax.locator_params(nbins=6)
    if _names.wanted(names, len(rows), MOST_NAMED_DOTS):
        _names.name_dots(ax, points, rows)
    _canvas.note(ax, f"R squared {evaluation.r2:.3f}; mean absolute error {evaluation.mae:.3g}")
    return ax


def _expect_task(figure: str, evaluation: Evaluation, task: Task) -> None:
    expect(figure, evaluation, Evaluation)
    if evaluation.task != task:
        other = "predictions" if task == "classification" else "confusion"
        raise InputError(f"plot.{figure} draws a {task}, and this is a {evaluation.task}; use plot.{other}")
