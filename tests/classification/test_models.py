"""The estimators within scikit-learn, and saved models."""

import io
import json
import pickle
import subprocess
import sys
import zipfile
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

import ntangle as nt

STORED = Path(__file__).parent / "stored"


def test_pipeline_grid_search_clone_and_pickle(families):
    graphs, labels = families
    pipeline = make_pipeline(nt.NetworkFeatures(include="basic"), SimpleImputer(), GaussianNB())
    assert cross_val_score(pipeline, graphs, labels, cv=3).mean() > 0.7
    classifier = nt.NetworkClassifier(trees=20)
    search = GridSearchCV(
        classifier, {"model": ["forest", "knn"], "include": ["basic", None]}, cv=2, error_score="raise"
    )
    best = search.fit(graphs, labels).best_estimator_
    assert search.best_score_ > 0.9
    for copy in (pickle.loads(pickle.dumps(best)), clone(best).fit(graphs, labels)):
        assert np.array_equal(copy.predict_proba(graphs), best.predict_proba(graphs))
    with pytest.raises(NotFittedError):
        classifier.predict(graphs)


def test_a_table_of_extras_follows_named_graphs_through_the_folds(families):
    names, planted = [f"g{k}" for k in range(36)], np.arange(36) % 2
    classifier = nt.NetworkClassifier(include=[], extra=pd.Series(planted, names), trees=10)
    assert cross_val_score(classifier, pd.Series(families[0], names), planted, cv=3).mean() == 1
    with pytest.raises(nt.InputError, match="matched by name"):
        classifier.set_params(extra=pd.Series(planted)).fit(families[0], planted)


def test_a_model_of_two_sided_networks_refuses_others():
    webs = [nt.network(np.array([[0, 0], [0, 1], [1, k]]), bipartite=True) for k in (1, 2)]
    with pytest.raises(nt.InputError, match="bipartite=True"):
        nt.NetworkClassifier(trees=5).fit(webs, [0, 1]).predict([nx.path_graph(4)])


@pytest.mark.parametrize(
    ("model", "classes"), [("forest", ["=a", "é"]), ("knn", [3, 10]), ("kmeans", [False, True])]
)
def test_a_saved_model_predicts_the_same(families, tmp_path, model, classes):
    graphs, options = families[0], {"include": ["default", "pca"], "extra": {"order": len}, "seed": 3}
    classifier = nt.NetworkClassifier(model, trees=20, **options).fit(graphs[::2], np.repeat(classes, 9))
    classifier.save(tmp_path / "m.ntmodel")
    loaded = nt.load_model(tmp_path / "m.ntmodel")
    assert np.array_equal(
        loaded.predict_proba(graphs, extra={"order": len}), classifier.predict_proba(graphs)
    )
    assert loaded.classes.tolist() == classes
    with pytest.raises(nt.InputError, match="order"):
        loaded.predict(graphs)


@pytest.mark.parametrize("model", ["forest", "knn"])
def test_files_of_format_1_predict_as_they_did_without_scikit_learn(model):
    script = (
        "import sys, ntangle as nt; print(nt.load_model(sys.argv[1]).predict_proba(sys.argv[2]).to_csv());"
        "assert 'sklearn' not in sys.modules"
    )
    command = [sys.executable, "-c", script, STORED / f"{model}-1.ntmodel", STORED / "new"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    pd.testing.assert_frame_equal(
        pd.read_csv(io.StringIO(printed)), pd.read_csv(STORED / f"{model}-1.csv"), rtol=1e-6
    )


@pytest.mark.parametrize("model", ["patterns", "numbers", "knn"])
def test_files_of_format_2_predict_as_they_did(model):
    """Between them they hold patterns, quantiles, weights of classes, a kernel and a choice of columns."""
    loaded = nt.load_model(STORED / f"{model}-2.ntmodel")
    predict = loaded.predict if loaded.classes is None else loaded.predict_proba
    expected = pd.read_csv(STORED / f"{model}-2.csv", index_col=0)
    np.testing.assert_allclose(pd.DataFrame(predict(STORED / "new-2")), expected, rtol=1e-6)


def rewritten(path, **members):
    with zipfile.ZipFile(STORED / "forest-1.ntmodel") as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            change = members.get(name.split(".")[0])
            if change is None:
                new.writestr(name, old.read(name))
            elif name == "header.json":
                new.writestr(name, json.dumps(json.loads(old.read(name)) | change))
            else:
                with new.open(name, "w") as member:
                    np.save(member, change(np.load(io.BytesIO(old.read(name)))))
    return path


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"header": {"version": 3}}, "upgrade ntangle"),
        ({"header": {"classes": ["one"]}}, "damaged"),
        ({"header": {"features": []}}, "damaged"),
        ({"header": {"reading": {"node_table": "people.csv"}}}, "damaged"),
        ({"splits": lambda splits: splits.clip(max=1)}, "damaged"),
        ({"thresholds": lambda thresholds: thresholds[:5]}, "damaged"),
        ({"leaves": lambda leaves: leaves[:0]}, "damaged"),
        ({"knots": lambda knots: knots[:5]}, "damaged"),
        ({"knots": lambda knots: knots.astype(object)}, "allow_pickle"),
    ],
)
def test_damaged_and_later_files_are_refused(tmp_path, members, message):
    with pytest.raises(nt.InputError, match=message):
        nt.load_model(rewritten(tmp_path / "m.ntmodel", **members))


def test_other_files_are_refused(tmp_path):
    for path in (tmp_path / "absent.ntmodel", tmp_path):
        with pytest.raises(nt.InputError, match="cannot open the model"):
            nt.load_model(path)
    for content in (b"", b"a,b\n1,2\n", pickle.dumps({}), (STORED / "forest-1.ntmodel").read_bytes()[:-200]):
        (tmp_path / "m.ntmodel").write_bytes(content)
        with pytest.raises(nt.InputError, match="not an ntangle model"):
            nt.load_model(tmp_path / "m.ntmodel")


@pytest.mark.parametrize(
    ("model", "option"),
    [("forest", "neighbours"), ("kmeans", "neighbours"), ("forest", "clusters"), ("knn", "clusters")],
)
def test_the_setting_of_another_model_is_refused_when_fitting(families, model, option):
    estimator = clone(nt.NetworkClassifier(model, **{option: 2}))
    with pytest.raises(nt.InputError, match=f"{option}= is for model="):
        estimator.fit(*families)
    with pytest.raises(nt.InputError, match=f"{option}= is for model="):
        nt.evaluate(*families, model=model, **{option: 2})


def test_a_file_with_settings_that_its_model_never_used_still_opens(tmp_path):
    method = {"model": "forest", "trees": 20, "neighbours": 3, "clusters": 2, "seed": 0}
    loaded = nt.load_model(rewritten(tmp_path / "m.ntmodel", header={"method": method}))
    expected = nt.load_model(STORED / "forest-1.ntmodel").predict_proba(STORED / "new")
    pd.testing.assert_frame_equal(loaded.predict_proba(STORED / "new"), expected)


def test_new_networks_are_read_as_the_training_networks_were(tmp_path):
    """All the graphs are complete, and only their strong links make a ring or a star."""
    graphs, labels = [], ["ring", "star"] * 4
    for nodes, label in zip(np.repeat([8, 9, 10, 11], 2), labels, strict=True):
        graph = nx.complete_graph(nodes)
        nx.set_edge_attributes(graph, 1, "weight")
        strong = nx.cycle_graph(nodes) if label == "ring" else nx.star_graph(nodes - 1)
        graph.add_edges_from(strong.edges, weight=5)
        graphs.append(graph)
    training = nt.read(graphs, min_weight=2)
    classifier = nt.NetworkClassifier("knn", include="basic", neighbours=1).fit(training, labels)
    assert classifier.predict(graphs).tolist() == labels
    evaluation = nt.evaluate(training, labels, model="knn", include="basic", neighbours=1, cv=2)
    evaluation.model.save(tmp_path / "m.ntmodel")
    model = nt.load_model(tmp_path / "m.ntmodel")
    for new in (graphs, dict(enumerate(graphs)), nt.read(graphs), training, list(training.values())):
        assert model.predict(new).tolist() == labels
    assert model.predict([nx.cycle_graph(9), nx.star_graph(8)]).tolist() == ["ring", "star"]
    whole = model.predict(nt.read(graphs, min_weight=0)).tolist()
    assert whole[::2] == whole[1::2]
