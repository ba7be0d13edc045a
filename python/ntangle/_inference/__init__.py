"""Permutation tests with controls and groups, on which ``explain`` and ``contrast`` rest.

These words are used throughout:

- A *term* is the number or category that is tested, as in a linear model.
- *Controls* are the covariates that a test holds fixed.
- *Groups* are sets of networks that are not independent, such as those of one study.
- A *stratum* is one kind of comparison, among groups or within them, as in a split-plot analysis of variance.
- A *draw* is one random permutation, or one random flipping of signs, under the null hypothesis.

``design`` chooses the strata and the draws, ``space`` and ``spread`` compute the statistics, and ``outcome``
and ``corrections`` turn them into p-values.
"""
