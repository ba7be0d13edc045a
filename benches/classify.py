"""The speed of a whole cross-validation: beside GraKeL, and as the classes or one side of a network grow.

Usage: python benches/classify.py DATA_FOLDER [--full]

GraKeL's tuned SVM takes minutes, so without ``--full`` it is run on one fold, whose time counts for ten.
"""

from __future__ import annotations

import sys
import warnings
from pathlib import Path

import numpy as np
import rustworkx as rx

import ntangle as nt
from timing import best_of, clock, ratio

PENALTIES = [0.1, 1, 10, 100, 1000]


def grakel(path: Path, folds: np.ndarray, tested: int) -> tuple[float, float]:
    """Its time for ten folds, and its accuracy. It is given the graphs in memory, and all cores to tune."""
    from grakel.kernels import VertexHistogram, WeisfeilerLehman
    from joblib import parallel_config
    from sklearn.model_selection import GridSearchCV
    from sklearn.svm import SVC

    networks = nt.read(path)
    labels = networks.labels.to_numpy()
    graphs = [
        [
            {*map(tuple, one.edges.tolist()), *map(tuple, one.edges[:, ::-1].tolist())},
            dict(enumerate(one.node_columns["label"])),
        ]
        for one in networks.values()
    ]
    start = clock()
    gram = WeisfeilerLehman(n_iter=3, base_graph_kernel=VertexHistogram, normalize=True).fit_transform(graphs)
    middle, scores = clock(), []
    for fold in np.unique(folds)[:tested]:
        train, test = folds != fold, folds == fold
        search = GridSearchCV(SVC(kernel="precomputed"), {"C": PENALTIES}, cv=3)
        with parallel_config("threading", n_jobs=-1):
            search.fit(gram[np.ix_(train, train)], labels[train])
        scores.append(search.score(gram[np.ix_(test, train)], labels[test]))
    return middle - start + (clock() - middle) * 10 / tested, float(np.mean(scores))


def molecules(folder: Path, full: bool) -> None:
    path, folds = folder / "NCI1.zip", np.loadtxt(folder / "NCI1.folds.txt", dtype=int)
    start = clock()
    accuracy = nt.evaluate(path, cv=folds).accuracy
    ours = clock() - start
    theirs, their_accuracy = grakel(path, folds, 10 if full else 1)
    ratio("NCI1, file to ten folds, all cores", ours, "GraKeL WL and a tuned SVM", theirs, 2)
    print(f"  accuracy {100 * accuracy:.1f}" + f", against {100 * their_accuracy:.1f}" * full)


def many_classes() -> None:
    seconds = []
    for classes in (100, 1000):
        labels = np.repeat(np.arange(classes), 3)
        graphs = nt.read(
            [
                rx.undirected_gnm_random_graph(20 + one % 30, 30 + one // 30, seed=seed)
                for seed, one in enumerate(labels.tolist())
            ]
        )
        start = clock()
        nt.evaluate(graphs, labels, task="classification", cv=3)
        seconds.append(clock() - start)
        print(f"{classes:,} classes of three networks, three folds: {seconds[-1]:.2f} s", flush=True)
    print(f"  {seconds[1] / seconds[0]:.1f} times as long for ten times the classes and the networks")


def lopsided() -> None:
    for density in (0.02, 0.1, 0.3):
        seconds = []
        for columns in (4000, 40_000):
            links = np.argwhere(np.random.default_rng(0).random((50, columns)) < density)
            networks = nt.read([links], bipartite=True)
            seconds.append(best_of(lambda one=networks: nt.features(one, include="bipartite"), runs=2))
        print(
            f"bipartite 50 x 4,000 and 50 x 40,000 at density {density}: {seconds[0]:.3f} s and "
            f"{seconds[1]:.2f} s, {seconds[1] / seconds[0]:.1f} times as long"
        )


if __name__ == "__main__":
    warnings.simplefilter("ignore", nt.NtangleWarning)
    lopsided()
    many_classes()
    molecules(Path(sys.argv[1]) / "tu", "--full" in sys.argv)
