"""Figures of signatures, comparisons, contrasts, evolutions and evaluations.

Each function takes a result and returns matplotlib axes, which you can go on editing. None uses pyplot or
changes a setting. A notebook shows the figure when the axes are the last value of a cell, and :func:`save`
writes it to a file.
"""

import typing as _typing

from ntangle import _interactive

# Each function is imported on first use, so that a figure of one kind of result does not load the code of the
# others. Type checkers read the first branch, and a test keeps the two branches equal.
if _typing.TYPE_CHECKING:
    from ntangle.plot._canvas import save as save
    from ntangle.plot._classification import (
        confusion as confusion,
        importances as importances,
        predictions as predictions,
        probabilities as probabilities,
        single_features as single_features,
    )
    from ntangle.plot._contrast import (
        differences as differences,
        effects as effects,
        leading_features as leading_features,
        subnetwork as subnetwork,
    )
    from ntangle.plot._evolution import (
        drift as drift,
        rhythm as rhythm,
        states as states,
        time_by_size as time_by_size,
        time_by_time as time_by_time,
    )
    from ntangle.plot._explanation import explanation as explanation, neighbour_ranks as neighbour_ranks
    from ntangle.plot._graphs import mst as mst, threshold as threshold
    from ntangle.plot._matrices import embedding as embedding, heatmap as heatmap
    from ntangle.plot._pairs import by_part as by_part, by_size as by_size
    from ntangle.plot._patterns import patterns as patterns
    from ntangle.plot._signatures import across_sizes as across_sizes, density as density
    from ntangle.plot._trees import dendrogram as dendrogram
else:
    __all__, __getattr__, __dir__ = _interactive.lazy_names(
        __name__,
        {
            "_canvas": ["save"],
            "_classification": [
                "confusion",
                "importances",
                "predictions",
                "probabilities",
                "single_features",
            ],
            "_contrast": ["differences", "effects", "leading_features", "subnetwork"],
            "_evolution": ["drift", "rhythm", "states", "time_by_size", "time_by_time"],
            "_explanation": ["explanation", "neighbour_ranks"],
            "_graphs": ["mst", "threshold"],
            "_matrices": ["embedding", "heatmap"],
            "_pairs": ["by_part", "by_size"],
            "_patterns": ["patterns"],
            "_signatures": ["across_sizes", "density"],
            "_trees": ["dendrogram"],
        },
    )
