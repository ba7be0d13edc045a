"""Named features of networks, the classifiers and regressors built on them, and their evaluation.

The work goes in this order. ``recipe`` says which features are wanted, and ``measure`` computes all that does
not depend on the training set. ``columns`` fixes the columns from the training networks. ``learner`` scales
them and fits a ``forest`` or the ``prototypes`` of nearest neighbours and k-means. ``cross_validation`` does
the last two steps for each of the ``folds``, and ``evaluation`` presents the result.
"""

from ntangle._classification.evaluate import evaluate
from ntangle._classification.evaluation import Evaluation
from ntangle._classification.model import Model, load_model
from ntangle._classification.table import features

__all__ = ["Evaluation", "Model", "evaluate", "features", "load_model"]
