"""``nt.features``: the table of named features of a collection."""

from __future__ import annotations

from typing import Any

import pandas as pd

from ntangle._classification.columns import FeatureColumns, left_out
from ntangle._classification.extra import ExtraFeatures
from ntangle._classification.measure import Measurements, Measurer
from ntangle._classification.recipe import FeatureRecipe, Include, Names
from ntangle._input import collection, points_to_read


@points_to_read
def features(
    graphs: Any,
    *,
    include: Include = None,
    extra: Any = None,
    attributes: Names = None,
    categorical: Names = None,
    directed: bool = False,
    seed: int = 0,
    threads: int | None = None,
    executor: Any = None,
) -> pd.DataFrame:
    """Describes each network by named features.

    Parameters
    ----------
    graphs
        Anything that :func:`ntangle.read` takes.
    include
        Groups of features. ``"basic"``, ``"local"``, ``"paths"`` and ``"tangle"`` describe the links, and are
        always in the default. ``"attributes"``, ``"patterns"``, ``"bipartite"``, ``"weighted"`` and
        ``"directed"`` are in it where the networks have attributes, labels, two sides, weights or a declared
        direction. ``"pca"`` must be asked for. ``"default"`` stands for the default in a list.
    extra
        Your own features: a function of a rustworkx graph, a dict of name -> function, a table with a row
        for each network, or a list of these.
    attributes
        The attributes of nodes and edges to use. By default, those that 90% of the networks have, less ids.
    categorical
        Attributes whose numbers stand for categories.
    directed
        Takes each link as an arc from its first node to its second, even if the input does not declare
        direction. The default then has the ``"directed"`` group, and ``extra`` gets a ``PyDiGraph``.
    seed
        Seeds the walks of ``"tangle"``, and the pivots of large components.
    threads
        All cores by default. Results do not depend on it.
    executor
        A Dask client or a :mod:`concurrent.futures` executor to share the networks out to.

    Returns
    -------
    pandas.DataFrame
        A row for each network and a column for each feature, with NaN where one is undefined. Its
        ``attrs["left_out"]`` gives the reason for each attribute that was not used.

    See Also
    --------
    evaluate : Cross-validates a model on these features.
    NetworkFeatures : The same table, with columns that are fixed by training networks.

    References
    ----------
    Barnett, Malik, Kuijjer, Mucha and Onnela (2016), Feature-based classification of networks,
    arXiv:1610.05868.

    Shervashidze, Schweitzer, van Leeuwen, Mehlhorn and Borgwardt (2011), Weisfeiler-Lehman graph kernels,
    Journal of Machine Learning Research 12.

    Examples
    --------
    >>> import rustworkx as rx, ntangle as nt
    >>> table = nt.features({"karate": rx.generators.karate_club_graph()}, include="basic")
    >>> int(table.loc["karate", "triangles"])
    45
    """
    recipe = FeatureRecipe.of(include, attributes, categorical, directed, seed)
    return whole_table(
        Measurer(collection(graphs), ExtraFeatures.of(extra), threads, executor).for_training(recipe)
    )


def whole_table(measured: Measurements) -> pd.DataFrame:
    """The table of all the networks, with the columns that all of them together decide."""
    table = tabulate(FeatureColumns.fit(measured), measured)
    table.attrs["left_out"] = left_out(measured)
    return table


def tabulate(columns: FeatureColumns, measured: Measurements) -> pd.DataFrame:
    """The table of these columns for the measured networks."""
    index = pd.Index(measured.names, name="name")
    return pd.DataFrame(columns.values(measured), index=index, columns=columns.names, copy=False)
