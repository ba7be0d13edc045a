"""Compare, cluster, track and classify networks.

Start from your question.

====================================  ===================================================
How are my files understood?          :func:`inspect`, :func:`read`, :func:`network`
Which networks are alike?             :func:`compare`, :func:`distance`
What explains that?                   :func:`explain`, :func:`beyond_degrees`
Do my groups differ, and where?       :func:`contrast`
How does my network change?           :func:`snapshots`, :func:`damage`, :func:`evolve`
Can I predict a label or a number?    :func:`evaluate`, :func:`features`
How do I keep and search many?        :func:`signatures`, :func:`load`
How do I show the result?             :mod:`ntangle.plot`, :func:`report`
====================================  ===================================================

:func:`model_families` generates labelled networks to try these on.
"""

import typing as _typing

from ntangle import _interactive
from ntangle._core import __version__ as __version__
from ntangle._errors import (
    InputError as InputError,
    LimitError as LimitError,
    NtangleError as NtangleError,
    NtangleWarning as NtangleWarning,
)

# Each name is imported on first use, so that `import ntangle` stays quick. Type checkers read the first
# branch, and must not see `__getattr__`, or they would accept any name. A test keeps the two branches equal.
if _typing.TYPE_CHECKING:
    from ntangle import plot as plot
    from ntangle._classification import (
        Evaluation as Evaluation,
        Model as Model,
        features as features,
        load_model as load_model,
    )
    from ntangle._classification.evaluate import evaluate as evaluate
    from ntangle._classification.estimators import (
        NetworkClassifier as NetworkClassifier,
        NetworkFeatures as NetworkFeatures,
        NetworkRegressor as NetworkRegressor,
    )
    from ntangle._comparison import Comparison as Comparison, Tree as Tree
    from ntangle._comparison.compare import compare as compare, distance as distance
    from ntangle._contrast import Contrast as Contrast, contrast as contrast
    from ntangle._evolution import (
        Evolution as Evolution,
        Snapshots as Snapshots,
        damage as damage,
        evolve as evolve,
        snapshots as snapshots,
    )
    from ntangle._explanation import beyond_degrees as beyond_degrees, explain as explain, rewired as rewired
    from ntangle._input import (
        Inspection as Inspection,
        Limits as Limits,
        inspect as inspect,
        limits as limits,
        network as network,
        read as read,
    )
    from ntangle._input.models import model_families as model_families
    from ntangle._network import Network as Network, Networks as Networks
    from ntangle._report import report as report
    from ntangle._signature import (
        Signature as Signature,
        Signatures as Signatures,
        load as load,
        signature as signature,
        signatures as signatures,
    )
else:
    __all__, __getattr__, __dir__ = _interactive.lazy_names(
        __name__,
        {
            "_network": ["Network", "Networks"],
            "_input": ["Inspection", "Limits", "inspect", "limits", "network", "read"],
            "_input.models": ["model_families"],
            "_signature": ["Signature", "Signatures", "load", "signature", "signatures"],
            "_comparison": ["Comparison", "Tree", "compare", "distance"],
            "_explanation": ["beyond_degrees", "explain", "rewired"],
            "_contrast": ["Contrast", "contrast"],
            "_evolution": ["Evolution", "Snapshots", "damage", "evolve", "snapshots"],
            "_classification": ["Evaluation", "Model", "evaluate", "features", "load_model"],
            "_classification.estimators": ["NetworkClassifier", "NetworkFeatures", "NetworkRegressor"],
            "_report": ["report"],
            "plot": [],
        },
        others=["InputError", "LimitError", "NtangleError", "NtangleWarning", "__version__"],
    )
