"""What an evaluation shows, in the sentences that both the terminal and the report print."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ntangle._classification.evaluation import Evaluation
from ntangle._inference.corrections import SIGNIFICANT, spelled
from ntangle._words import counted, listed, quoted

FEATURE_SETS = {
    "structure": "the links alone",
    "attributes": "node attributes",
    "patterns": "labelled patterns",
    "bipartite": "the two sides",
    "weighted": "weights",
    "directed": "direction",
    "extra": "your own features",
    "together": "several kinds together",
}
"""What each set of features is called in a sentence."""


def findings(evaluation: Evaluation) -> list[str]:
    is_number = evaluation.task == "regression"
    sentences = [*(_of_numbers if is_number else _of_classes)(evaluation), _verdict(evaluation)]
    sentences += evaluation.notes
    if evaluation.baseline_pvalues.iloc[0] < SIGNIFICANT:
        sentences += _of_features(evaluation)
    if not is_number:
        sentences += _of_mistakes(evaluation)
    if evaluation.groups is None:
        sentences.append(
            "No groups were held out. If several networks come from one study, site or person, the result "
            "may be much worse on networks from new ones."
        )
    return sentences + _of_attributes(evaluation)


def _of_classes(evaluation: Evaluation) -> Iterator[str]:
    folds, (majority, plain) = len(evaluation.scores), evaluation.baselines
    points = 100 * evaluation.accuracy_std
    spread = f" (the mean of {folds} folds, with a standard deviation of {points:.1f} points)"
    yield (
        f"Accuracy: the model names the right class for {evaluation.accuracy:.1%} of the networks held out "
        f"from its training{spread * (folds > 1)}. With every class counted equally, it is "
        f"{evaluation.balanced_accuracy:.1%}."
    )
    yield (
        f"Baselines: always naming the commonest class in training gives {majority:.1%}, and the same model "
        f"given only size and density gives {plain:.1%}."
    )


def _of_numbers(evaluation: Evaluation) -> Iterator[str]:
    r2, errors = evaluation.baselines, evaluation.baseline_maes
    yield (
        f"R squared is {evaluation.r2:.3f} for the networks held out from training, where 1 is a perfect "
        f"prediction and 0 is no better than their mean. The mean absolute error is {evaluation.mae:.3g}."
    )
    yield (
        f"Baselines: the mean of the training networks gives an R squared of {r2.iloc[0]:.3f} and an error "
        f"of {errors.iloc[0]:.3g}. The same model given only size and density gives {r2.iloc[1]:.3f} and "
        f"{errors.iloc[1]:.3g}."
    )


def _verdict(evaluation: Evaluation) -> str:
    """Says which of the two baselines the model is shown to beat."""
    (constant, plain), test = evaluation.baseline_pvalues, "one-sided corrected t-test over the folds"
    guess = "the mean" if evaluation.task == "regression" else "the commonest class"
    if constant >= SIGNIFICANT:
        return f"This does not show that the model beats guessing {guess} ({_p(constant)}, {test})."
    if plain >= SIGNIFICANT:
        return (
            f"The model beats guessing {guess} ({_p(constant)}), but is not shown to beat size and density "
            f"alone ({_p(plain)}, {test})."
        )
    weaker = _p(max(constant, plain))
    return f"The model beats both baselines by more than chance would explain ({weaker}, {test})."


def _p(pvalue: float) -> str:
    """Where the model does no better than a baseline, the test gives only a bound."""
    return "p ≥ 0.5" if pvalue >= 0.5 else spelled(pvalue)


def _of_features(evaluation: Evaluation) -> Iterator[str]:
    if len(sets := evaluation.feature_sets) > 1:
        shares = [f"{FEATURE_SETS[str(name)]} {share:.0%}" for name, share in sets.items()]
        yield f"The training networks gave each kind of feature this share of the model: {listed(shares, 8)}."
    importances = evaluation.importances["permutation"]
    if useful := list(importances[importances > 0].index[:3]):
        yield (
            f"Shuffling {listed(useful, spell=quoted)} among the held-out networks harms the predictions "
            "most. Other features that are like these may carry the same information."
        )
    if (alone := evaluation.single_features) is not None:
        score = (
            f"an R squared of {alone.iloc[0]:.3f}"
            if evaluation.task == "regression"
            else f"{alone.iloc[0]:.1%}"
        )
        yield (
            f"The best single feature is {quoted(alone.index[0])}, with {score} by itself. As the best of "
            f"{len(alone):,}, it may do less well on new networks."
        )


def _of_mistakes(evaluation: Evaluation) -> Iterator[str]:
    counts, classes = evaluation.confusion.to_numpy(), evaluation.confusion.index
    errors = counts - np.diag(counts.diagonal())
    if errors.any():
        given, taken = np.unravel_index(errors.argmax(), errors.shape)
        yield (
            f"No mistake is commoner than taking {quoted(classes[given])} for {quoted(classes[taken])}, "
            f"which happened in {errors[given, taken]:,} of the {counted(int(counts[given].sum()), 'test')} "
            "of that class."
        )
    if missed := list(classes[(counts.diagonal() == 0) & counts.any(axis=1)]):
        yield f"The model never recognised {listed(missed, spell=quoted)}."
    if doubtful := list(evaluation.mislabelled.index):
        yield (
            f"Possibly mislabelled: another class fits much better than the given one for "
            f"{counted(len(doubtful), 'network')} ({listed(doubtful, spell=quoted)}). A network may also be "
            "labelled rightly and just be unusual."
        )


def _of_attributes(evaluation: Evaluation) -> list[str]:
    reasons = [f"{what} ({why})" for what, why in evaluation.left_out.items()]
    return [f"Left out: {listed(reasons, 4)}."] if reasons else []
