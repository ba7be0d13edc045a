"""A trained model, and its file: a zip of plain arrays with a JSON header."""

from __future__ import annotations

import json
import os
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ntangle import __version__
from ntangle._classification.attributes import AttributeColumns
from ntangle._classification.columns import FeatureColumns
from ntangle._classification.extra import ExtraFeatures
from ntangle._classification.forest import Forest
from ntangle._classification.learner import ModelSettings, ScaledPredictor
from ntangle._classification.measure import Measurements, Measurer
from ntangle._classification.patterns import PatternColumns
from ntangle._classification.prototypes import Prototypes
from ntangle._classification.recipe import FeatureRecipe
from ntangle._classification.target import Target
from ntangle._errors import InputError
from ntangle._files import atomic
from ntangle._input import LINK_OPTIONS, collection
from ntangle._interactive import notebook_html
from ntangle._network import Networks, Selection
from ntangle._words import listed

FORMAT, VERSION = "ntangle model", 2
"""Version 2 added regression, patterns, quantiles of attributes, the kernel and weights of classes."""


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A trained model of networks. Get one from :attr:`Evaluation.model` or :func:`load_model`.

    Attributes
    ----------
    classes : numpy.ndarray or None
        The labels, sorted, or None if it predicts a number.
    reading : dict
        The options, such as ``min_weight``, with which the training networks were read. They are applied to
        new networks too, whether those are files or graphs in memory. An option with which
        :func:`ntangle.read` has read the new networks takes the place of the one here.

    See Also
    --------
    ntangle.evaluate : Trains a model, and says how well it does.
    ntangle.load_model : Opens a saved model.
    """

    classes: NDArray[Any] | None
    _method: ModelSettings
    _columns: FeatureColumns
    _learner: ScaledPredictor
    reading: dict[str, Any] = field(default_factory=dict)

    @property
    def features(self) -> list[str]:
        """The names of the features that it reads."""
        return self._columns.names

    @property
    def impurity(self) -> pd.Series[float] | None:
        """For a forest that was not loaded from a file, each feature's share of the fall in impurity."""
        forest = self._learner.predictor
        return (
            pd.Series(forest.impurity, self.features)
            if isinstance(forest, Forest) and forest.impurity.size
            else None
        )

    def predict_proba(
        self, graphs: Any, *, extra: Any = None, threads: int | None = None, executor: Any = None
    ) -> pd.DataFrame:
        """The probability of each class for each network.

        Parameters
        ----------
        graphs
            Anything that :func:`ntangle.read` takes.
        extra
            Your own features, if the model was trained with some.
        threads, executor
            As for :func:`ntangle.features`.

        Returns
        -------
        pandas.DataFrame
            A row for each network and a column for each class.
        """
        if self.classes is None:
            raise InputError("this model predicts a number, so it has no probabilities; use predict")
        return self._estimates(graphs, extra, threads, executor).set_axis(self.classes, axis=1)

    def predict(
        self, graphs: Any, *, extra: Any = None, threads: int | None = None, executor: Any = None
    ) -> pd.Series[Any]:
        """The most probable class of each network, or its number.

        Parameters
        ----------
        graphs, extra, threads, executor
            As for :meth:`predict_proba`.

        Returns
        -------
        pandas.Series
            The predictions, by the networks' names.
        """
        if self.classes is None:
            return self._estimates(graphs, extra, threads, executor)[0].rename("predicted")
        probabilities = self.predict_proba(graphs, extra=extra, threads=threads, executor=executor)
        return probabilities.idxmax(axis=1).rename("predicted")

    def _estimates(self, graphs: Any, extra: Any, threads: int | None, executor: Any) -> pd.DataFrame:
        networks = read_as_before(graphs, self.reading)
        measured = self._columns.measure(Measurer(networks, ExtraFeatures.of(extra), threads, executor))
        estimates = self._learner.estimates(self._columns.values(measured, np.float32), threads)
        return pd.DataFrame(estimates, pd.Index(measured.names, name="name"))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the model as plain arrays, for :func:`ntangle.load_model` and ``ntangle predict``.

        Parameters
        ----------
        path
            The file to write. By convention, its name ends in ``.ntmodel``.
        """
        classes, columns = None if self.classes is None else self.classes.tolist(), self._columns
        if odd := [label for label in classes or () if not isinstance(label, str | int | float)]:
            raise InputError(f"only labels that are text or numbers can be saved, not {odd[0]!r}")
        header = {
            "format": FORMAT,
            "version": VERSION,
            "written_by": __version__,
            "classes": classes,
            "method": asdict(self._method),
            "recipe": asdict(columns.recipe),
            "attributes": [asdict(one) for one in columns.attributes],
            "patterns": [asdict(one) for one in columns.patterns],
            "extra": columns.extra,
            "features": columns.names,
            "reading": self.reading,
        }
        arrays: dict[str, Any] = {
            "centre": columns.centre,
            "axes": columns.axes,
            "knots": self._learner.knots,
        }
        arrays |= self._learner.predictor.arrays()
        with (
            atomic(path) as draft,
            zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            with archive.open("header.json", "w") as member:
                member.write(json.dumps(header).encode())
            for name, array in arrays.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, array, allow_pickle=False)

    def __repr__(self) -> str:
        predicts = "a number" if self.classes is None else f"{len(self.classes)} classes"
        return f"<Model: {self._method.model}, {predicts}, {len(self.features)} features>"

    def _repr_html_(self) -> str:
        sentences = [] if self.classes is None else [f"The classes are {listed(self.classes, 12)}."]
        if self.reading:
            options = listed(f"{name}={value!r}" for name, value in self.reading.items())
            sentences.append(f"New networks are read with {options}.")
        groups = pd.Series({group: len(names) for group, names in self._columns.by_group.items()})
        return notebook_html(self, sentences, groups.rename_axis("group").to_frame("features"))


def read_as_before(graphs: Any, reading: Mapping[str, Any]) -> Networks:
    """Reads new networks with the options of the training networks, unless they were read with their own."""
    applied = graphs.link_options if isinstance(graphs, Networks) else {}
    options = {name: value for name, value in reading.items() if name not in applied}
    items = graphs if isinstance(graphs, list | tuple) else [graphs]
    if all(isinstance(item, str | os.PathLike) for item in items):
        return collection(graphs, **options)
    by_weight = {name: options.pop(name) for name in Selection._fields if name in options}
    networks = collection(graphs, **options)
    # Graphs in memory that have no weights are taken to hold just the links that their maker chose.
    if by_weight and any(network.weighted or network.weight_candidates for network in networks.values()):
        return collection(networks, **by_weight)
    return networks


def train_model(
    measured: Measurements,
    target: Target,
    units: NDArray[np.intp] | None,
    method: ModelSettings,
    threads: int | None,
) -> Model:
    """The model of all these networks."""
    columns = FeatureColumns.fit(measured)
    learner = method.fit(columns.values(measured, np.float32), columns.groups, target, units, threads)
    return Model(target.classes, method, columns, learner, dict(measured.reading))


def load_model(path: str | os.PathLike[str]) -> Model:
    """Opens a saved model. It runs no code from the file, and does not need scikit-learn.

    Parameters
    ----------
    path
        A file from ``ntangle classify``, :meth:`Model.save` or :meth:`NetworkClassifier.save`.

    Returns
    -------
    Model
        It holds all that was saved, whichever release saved it. The ``"tangle"`` features are sampled, so in
        a later release they, and the predictions that use them, may differ within sampling error.

    See Also
    --------
    evaluate : Trains a model, and says how well it does.

    Examples
    --------
    >>> import rustworkx as rx, ntangle as nt, tempfile
    >>> shapes = [rx.generators.path_graph(9), rx.generators.star_graph(9)]
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     nt.NetworkClassifier().fit(shapes, ["path", "star"]).save(f"{folder}/shapes.ntmodel")
    ...     model = nt.load_model(f"{folder}/shapes.ntmodel")
    >>> model.predict([rx.generators.star_graph(12)]).tolist()
    ['star']
    """
    try:
        file = Path(path).expanduser().open("rb")
    except OSError as error:
        raise InputError(f"cannot open the model {path}: {error.strerror}") from None
    except (TypeError, ValueError):
        raise InputError(f"a model is loaded from the path of its file, not from {path!r:.60}") from None
    with file:
        try:
            return _restore(np.lib.npyio.NpzFile(file, allow_pickle=False))
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            OSError,
            LookupError,
            AttributeError,
            TypeError,
            ValueError,
            RuntimeError,
        ) as error:
            raise InputError(f"{path} is not an ntangle model, or is damaged ({error})") from None


def _restore(arrays: Any) -> Model:
    """The model in the members of a file. A damaged file raises one of the errors that the caller catches."""
    header = json.loads(arrays["header.json"])
    if header["format"] != FORMAT:
        raise ValueError(f"it holds {header['format']!r}")
    if header["version"] not in range(1, VERSION + 1):
        raise InputError(f"it has format version {header['version']}, from a later release; upgrade ntangle")
    classes = None if header["classes"] is None else pd.Index(header["classes"]).to_numpy()
    method, recipe = ModelSettings.checked(**header["method"]), FeatureRecipe(**header["recipe"])
    attributes = [AttributeColumns(**one) for one in header["attributes"]]
    patterns = [PatternColumns(**one) for one in header.get("patterns", ())]
    columns = FeatureColumns(recipe, attributes, patterns, header["extra"], arrays["centre"], arrays["axes"])
    if columns.names != header["features"] or len(arrays["knots"]) != (columns.groups != "patterns").sum():
        raise ValueError("its features are not those of its version")
    if not set(header["reading"]) <= set(LINK_OPTIONS):
        raise ValueError("it has unknown reading options")
    kind = Forest if method.model == "forest" else Prototypes
    learner = ScaledPredictor(
        arrays["knots"], kind.from_arrays(arrays, 1 if classes is None else len(classes))
    )
    # One prediction reads every array, so a file whose parts do not fit fails here.
    total = learner.estimates(np.zeros((1, len(columns.names))), None).sum()
    if not np.isfinite(total) or (classes is not None and not np.isclose(total, 1)):
        raise ValueError("its estimates make no sense")
    return Model(classes, method, columns, learner, dict(header["reading"]))
