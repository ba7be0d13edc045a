"""scikit-learn estimators whose samples are graphs."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ntangle._classification.columns import FeatureColumns, left_out
from ntangle._classification.extra import ExtraFeatures
from ntangle._classification.learner import TREES, ModelName, ModelSettings
from ntangle._classification.measure import Measurements, Measurer
from ntangle._classification.model import read_as_before, train_model
from ntangle._classification.recipe import FeatureRecipe, Include, Names
from ntangle._classification.table import tabulate
from ntangle._classification.target import Target, Task, own_labels
from ntangle._errors import InputError
from ntangle._input import read
from ntangle._input.matching import match_values
from ntangle._network import FAILED, Networks


class _OnGraphs(BaseEstimator):  # type: ignore[misc]
    """What all the estimators share: they read graphs and measure them."""

    def _measurer(self, graphs: Any, reading: Mapping[str, Any] | None = None) -> Measurer:
        """Reads exactly one network for each graph, in order, with any options that a model remembers."""
        if isinstance(graphs, pd.DataFrame) and graphs.shape[1] == 1:
            graphs = graphs.iloc[:, 0]
        if isinstance(graphs, pd.Series):
            is_named = graphs.index.is_unique and graphs.index.inferred_type == "string"
            graphs = graphs.to_dict() if is_named else graphs.tolist()
        elif isinstance(graphs, np.ndarray) and graphs.dtype.kind in "OU":
            graphs = graphs.ravel().tolist()
        networks = read_as_before(graphs, reading) if reading else graphs
        if not isinstance(networks, Networks):
            networks = read(networks, threads=self.threads)
        extra = ExtraFeatures.of(self.extra)
        if isinstance(graphs, list | tuple):
            if len(networks) != len(graphs):
                failed = networks.audit.query("status == @FAILED", local_dict={"FAILED": FAILED})
                cause = "".join(f"; {name}: {note}" for name, note in failed["note"].head(1).items())
                raise InputError(f"{len(graphs)} samples gave {len(networks)} networks{cause}")
            if extra.tables and list(networks) == list(map(str, range(len(networks)))):
                raise InputError(
                    "a table in extra= is matched by name, and positions in a list change with each fold; "
                    "pass the graphs as a Series or dict with names, or as paths"
                )
        return Measurer(networks, extra, self.threads)

    def _measure_for_training(self, measurer: Measurer) -> Measurements:
        recipe = FeatureRecipe.of(self.include, self.attributes, self.categorical, self.directed, self.seed)
        measured = measurer.for_training(recipe)
        self.left_out_ = left_out(measured)
        return measured

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        return tags


class NetworkFeatures(TransformerMixin, _OnGraphs):  # type: ignore[misc]
    """Turns graphs into a table of features, with the columns that the training graphs decide.

    Parameters
    ----------
    include, extra, attributes, categorical, directed, seed, threads
        As for :func:`ntangle.features`.

    Attributes
    ----------
    left_out_ : dict
        The reason for each attribute that is not used.

    See Also
    --------
    ntangle.features : The same table, for one collection.
    ntangle.NetworkClassifier : These features with a classifier.

    Examples
    --------
    >>> import rustworkx as rx, ntangle as nt
    >>> paths = [rx.generators.path_graph(nodes) for nodes in (5, 6, 7)]
    >>> nt.NetworkFeatures(include="basic").fit_transform(paths).shape
    (3, 6)
    """

    def __init__(
        self,
        *,
        include: Include = None,
        extra: Any = None,
        attributes: Names = None,
        categorical: Names = None,
        directed: bool = False,
        seed: int = 0,
        threads: int | None = None,
    ) -> None:
        self.include, self.extra, self.attributes, self.categorical = include, extra, attributes, categorical
        self.directed, self.seed, self.threads = directed, seed, threads

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fixes the columns, which depend on the attributes and patterns of these graphs.

        Parameters
        ----------
        X
            The training graphs: a list, a Series, or anything else that :func:`ntangle.read` takes.
        y
            It is not used, and is there for scikit-learn's pipelines.

        Returns
        -------
        NetworkFeatures
            This estimator.
        """
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> pd.DataFrame:
        """Fixes the columns and gives the table of the same graphs, measuring each only once.

        Parameters
        ----------
        X, y
            As for :meth:`fit`.

        Returns
        -------
        pandas.DataFrame
            A row for each graph, with NaN where a feature is undefined.
        """
        measured = self._measure_for_training(self._measurer(X))
        self.columns_ = FeatureColumns.fit(measured)
        return self._table(X, measured)

    def transform(self, X: Any) -> pd.DataFrame:
        """Describes graphs by the columns that :meth:`fit` chose.

        Parameters
        ----------
        X
            The graphs, in any form that :meth:`fit` takes.

        Returns
        -------
        pandas.DataFrame
            A row for each graph, with NaN where a feature is undefined.
        """
        check_is_fitted(self)
        return self._table(X, self.columns_.measure(self._measurer(X)))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The names of the columns.

        Parameters
        ----------
        input_features
            It is not used, and is there for scikit-learn's pipelines.

        Returns
        -------
        numpy.ndarray
            The names, in the order of the table.
        """
        check_is_fitted(self)
        return np.array(self.columns_.names, dtype=object)

    def _table(self, graphs: Any, measured: Measurements) -> pd.DataFrame:
        """Keeps a pandas index, by which ``ColumnTransformer`` lines up its parts."""
        table = tabulate(self.columns_, measured)
        return table.set_axis(graphs.index) if isinstance(graphs, pd.Series | pd.DataFrame) else table


class _Predictor(_OnGraphs):
    """What the classifier and the regressor share."""

    def __init__(
        self,
        model: ModelName = "forest",
        *,
        include: Include = None,
        extra: Any = None,
        attributes: Names = None,
        categorical: Names = None,
        directed: bool = False,
        trees: int = TREES,
        neighbours: int | None = None,
        clusters: int | None = None,
        seed: int = 0,
        threads: int | None = None,
    ) -> None:
        self.model, self.trees, self.neighbours, self.clusters = model, trees, neighbours, clusters
        self.include, self.extra, self.attributes, self.categorical = include, extra, attributes, categorical
        self.directed, self.seed, self.threads = directed, seed, threads

    def _fit(self, graphs: Any, given: Any, task: Task) -> Target:
        method = ModelSettings.of(self.model, self.trees, self.neighbours, self.clusters, self.seed)
        measurer = self._measurer(graphs)
        names, in_order = list(measurer.networks), not isinstance(graphs, Mapping | str | os.PathLike)
        given = own_labels(measurer.networks, names) if given is None else given
        labels = match_values(given, names, "label", metadata=measurer.networks.metadata, in_order=in_order)
        target = Target.of(labels, task)
        self.model_ = train_model(self._measure_for_training(measurer), target, None, method, self.threads)
        return target

    def predict(self, X: Any) -> NDArray[Any]:
        """The most probable class of each graph, or its number.

        Parameters
        ----------
        X
            The graphs, in any form that ``fit`` takes.

        Returns
        -------
        numpy.ndarray
            A prediction for each graph, in order.
        """
        check_is_fitted(self)
        networks = self._measurer(X, self.model_.reading).networks
        return self.model_.predict(networks, extra=self.extra, threads=self.threads).to_numpy(copy=True)

    @property
    def feature_importances_(self) -> pd.Series[float]:
        """For a forest, each feature's share of the fall in Gini impurity or in variance."""
        check_is_fitted(self)
        if (impurity := self.model_.impurity) is None:
            raise AttributeError("only a forest has feature_importances_")
        return impurity

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the model as plain arrays, for :func:`ntangle.load_model` and ``ntangle predict``.

        Parameters
        ----------
        path
            The file to write. By convention, its name ends in ``.ntmodel``.
        """
        check_is_fitted(self)
        self.model_.save(path)


class NetworkClassifier(ClassifierMixin, _Predictor):  # type: ignore[misc]
    """Classifies graphs by their features.

    Parameters
    ----------
    model
        ``"forest"``, ``"knn"``, or ``"kmeans"``, whose clusters vote with the classes of their members.
    trees
        The size of the forest.
    neighbours
        For ``"knn"``, and refused by ``fit`` for another model. By default, the number that best predicts
        each training graph from the others.
    clusters
        For ``"kmeans"``, and refused by ``fit`` for another model. By default, the number of classes.
    include, extra, attributes, categorical, directed, seed, threads
        As for :func:`ntangle.features`.

    Attributes
    ----------
    classes_ : numpy.ndarray
    model_ : Model
    feature_importances_ : pandas.Series
        For a forest, each feature's share of the fall in Gini impurity.
    left_out_ : dict
        The reason for each attribute that is not used.

    See Also
    --------
    evaluate : Cross-validates it, measuring each network only once.
    NetworkRegressor : Predicts a number.

    Examples
    --------
    >>> import rustworkx as rx, ntangle as nt
    >>> shapes = [rx.generators.path_graph(9), rx.generators.star_graph(9)]
    >>> classifier = nt.NetworkClassifier().fit(shapes, ["path", "star"])
    >>> classifier.predict([rx.generators.star_graph(12)]).tolist()
    ['star']
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        """Measures the graphs and trains the model.

        Parameters
        ----------
        X
            The training graphs: a list, a Series, or anything else that :func:`ntangle.read` takes.
        y
            The class of each graph, in order or by name. By default, the labels that came with the networks,
            or else their sub-folders.

        Returns
        -------
        NetworkClassifier
            This estimator.
        """
        self.classes_ = self._fit(X, y, "classification").classes
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """The probability of each class for each graph.

        Parameters
        ----------
        X
            The graphs, in any form that :meth:`fit` takes.

        Returns
        -------
        numpy.ndarray
            A row for each graph, and a column for each of ``classes_``.
        """
        check_is_fitted(self)
        networks = self._measurer(X, self.model_.reading).networks
        return self.model_.predict_proba(networks, extra=self.extra, threads=self.threads).to_numpy(copy=True)


class NetworkRegressor(RegressorMixin, _Predictor):  # type: ignore[misc]
    """Predicts a number for each graph from its features.

    Parameters
    ----------
    model, trees, neighbours
        As for :class:`NetworkClassifier`.
    clusters
        For ``"kmeans"``, whose clusters each predict the mean of their members. By default, 8.
    include, extra, attributes, categorical, directed, seed, threads
        As for :func:`ntangle.features`.

    Attributes
    ----------
    model_ : Model
    feature_importances_ : pandas.Series
        For a forest, each feature's share of the fall in variance.
    left_out_ : dict
        The reason for each attribute that is not used.

    See Also
    --------
    evaluate : Cross-validates it, measuring each network only once.
    NetworkClassifier : Predicts a class.

    Examples
    --------
    >>> import rustworkx as rx, ntangle as nt
    >>> radii = [0.1 + step / 100 for step in range(30)]
    >>> graphs = [rx.random_geometric_graph(60, radius, seed=1) for radius in radii]
    >>> regressor = nt.NetworkRegressor().fit(graphs, radii)
    >>> regressor.predict([rx.random_geometric_graph(60, 0.3, seed=2)]).round(1).tolist()
    [0.3]
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        """Measures the graphs and trains the model.

        Parameters
        ----------
        X
            The training graphs: a list, a Series, or anything else that :func:`ntangle.read` takes.
        y
            The number of each graph, in order or by name. By default, the numbers that came with the
            networks.

        Returns
        -------
        NetworkRegressor
            This estimator.
        """
        self._fit(X, y, "regression")
        return self
