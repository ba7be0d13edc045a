"""What every public name owes the user at the keyboard: help, completion, types and a notebook display.

``typed_use.py`` holds the checks that need a type checker.
"""

import ast
import inspect
import re
from collections.abc import Mapping
from functools import cache
from html.parser import HTMLParser
from pathlib import Path
from typing import get_args

import numpy as np
import pytest

import ntangle as nt
from ntangle._metrics import METRICS, MetricName
from ntangle._signature import options

MODULES = {"nt": nt, "nt.plot": nt.plot}
PUBLIC = {
    f"{prefix}.{name}": value
    for prefix, module in MODULES.items()
    for name in module.__all__
    if callable(value := getattr(module, name))
}
CLASSES = {
    name: value
    for name, value in PUBLIC.items()
    if inspect.isclass(value) and not issubclass(value, BaseException)
}
ESTIMATORS = {name for name, value in CLASSES.items() if hasattr(value, "get_params")}
FUNCTIONS = {name: value for name, value in PUBLIC.items() if not inspect.isclass(value)}

SECTIONS = [
    "Parameters",
    "Attributes",
    "Returns",
    "Raises",
    "Warns",
    "See Also",
    "Notes",
    "References",
    "Examples",
]
PUBLISHED = [
    *("signature", "signatures", "compare", "distance", "explain", "rewired", "beyond_degrees", "contrast"),
    *("evolve", "features", "evaluate"),
    *(f"Comparison.{name}" for name in ("upgma", "mst", "outliers", "coordinates")),
]
CHOICES = {
    *("metric", "ensemble", "statistic", "statistics", "negative", "format", "kind", "task", "model"),
    *("include", "remove", "order", "unit"),
}
"""The keywords that take one of a few words."""
MARKUP = "<script>alert(1)</script>"


def is_ours(cls, name):
    """Whether ntangle wrote the member. scikit-learn adds some methods to its subclasses."""
    owner = next((base for base in cls.__mro__ if name in vars(base)), object)
    return owner.__module__.startswith("ntangle") and not re.fullmatch(r"_.*|set_\w+_request", name)


MEMBERS = {
    f"{title}.{name}": inspect.getattr_static(cls, name)
    for title, cls in CLASSES.items()
    for name in dir(object.__new__(cls))
    if is_ours(cls, name) and hasattr(type(inspect.getattr_static(cls, name)), "__get__")
}
"""The methods and properties that tab completion shows."""
METHODS = {name: member for name, member in MEMBERS.items() if inspect.isfunction(member)}
CALLABLES = FUNCTIONS | METHODS | {name: CLASSES[name] for name in sorted(ESTIMATORS)}


def sections(item):
    """The text under each numpydoc heading."""
    _, *pieces = re.split(r"^(\w[\w ]*)\n-{3,}\n", inspect.getdoc(item) or "", flags=re.MULTILINE)
    return dict(zip(pieces[::2], pieces[1::2], strict=True))


def entries(text):
    """The names that a section such as Parameters or See Also lists."""
    heads = (line.split(" :")[0] for line in text.splitlines() if line[:1].strip())
    return [name.strip().lstrip("*\\") for head in heads for name in head.split(",") if name.strip()]


def parameters(item):
    return {name: one for name, one in inspect.signature(item).parameters.items() if name != "self"}


def find(name, item):
    """What a name under See Also refers to, or None."""
    owner = getattr(nt, item.__qualname__.split(".")[0], None)
    for found in (nt, nt.plot, owner):
        for part in name.removeprefix("ntangle.").split("."):
            found = getattr(found, part, None)
        if found is not None:
            return found
    return None


@cache
def results():
    """One of each class that a function returns, from networks whose names and labels are markup."""
    families = nt.model_families(each=3).subset(
        f"{kind}-{i}" for kind in ("random", "lattice") for i in (1, 2, 3)
    )
    networks = nt.read({f"{MARKUP}{name}": network for name, network in families.items()})
    labels = [MARKUP] * 3 + ["plain"] * 3
    signatures = nt.signatures(networks, sizes=[3, 4], samples=64)
    comparison = nt.compare(signatures)
    evaluation = nt.evaluate(networks, labels, include="basic", cv=2, trees=5)
    log = np.column_stack([np.arange(30) % 7, np.arange(30) % 5 + 7, np.arange(30) * 20_000])
    made = [
        nt.network([(MARKUP, "b"), ("b", "c")]),
        networks,
        nt.inspect(Path(__file__).parents[1] / "pyproject.toml"),
        nt.Limits(),
        signatures,
        next(iter(signatures.values())),
        comparison,
        comparison.upgma(),
        nt.contrast(networks, labels, metric="netsimile", include="basic", permutations=19),
        nt.snapshots(log, every="1D"),
        nt.evolve(signatures),
        evaluation,
        evaluation.model,
    ]
    return {f"nt.{type(result).__name__}": result for result in made}


@pytest.mark.parametrize("module", MODULES.values(), ids=list(MODULES))
def test_type_checkers_and_completion_see_exactly_the_public_names(module):
    statements = ast.parse(Path(module.__file__).read_text()).body
    checked = [inner for one in statements for inner in (one.body if isinstance(one, ast.If) else [one])]
    assert all(isinstance(one, ast.Expr | ast.Import | ast.ImportFrom) for one in checked)
    exported = {
        alias.name: getattr(__import__(one.module, fromlist=[alias.name]), alias.name)
        for one in checked
        if isinstance(one, ast.ImportFrom)
        for alias in one.names
        if alias.asname == alias.name
    }
    assert exported == {name: getattr(module, name) for name in module.__all__}
    assert dir(module) == sorted(module.__all__)
    with pytest.raises(AttributeError, match="compar"):
        module.compar  # noqa: B018


@pytest.mark.parametrize("name", PUBLIC | MEMBERS)
def test_a_docstring_opens_with_a_sentence_and_has_its_sections_in_order(name):
    item = (PUBLIC | MEMBERS)[name]
    assert (item.__doc__ or "").strip().split("\n\n")[0].endswith(".")
    assert list(sections(item)) == [section for section in SECTIONS if section in sections(item)]


@pytest.mark.parametrize("name", CALLABLES)
def test_help_shows_and_explains_the_real_keywords(name):
    real, documented = parameters(CALLABLES[name]), sections(CALLABLES[name]).get("Parameters", "")
    assert inspect.Parameter.VAR_KEYWORD not in [one.kind for one in real.values()]
    assert sorted(entries(documented)) == sorted(real)


@pytest.mark.parametrize("name", FUNCTIONS | METHODS)
def test_help_says_what_is_returned(name):
    returns_something = inspect.signature(CALLABLES[name]).return_annotation not in (None, "None")
    assert ("Returns" in sections(CALLABLES[name])) == returns_something


@pytest.mark.parametrize("name", FUNCTIONS | CLASSES | METHODS)
def test_see_also_leads_to_names_that_exist(name):
    item = (PUBLIC | METHODS)[name]
    related = entries(sections(item).get("See Also", ""))
    assert related or name in METHODS
    foreign = ("scipy.", "sklearn.", "rustworkx.", "pandas.", "matplotlib.")
    assert [other for other in related if not other.startswith(foreign) and find(other, item) is None] == []


@pytest.mark.parametrize("name", PUBLISHED)
def test_a_published_method_names_its_source(name):
    assert re.search(r"\(\d{4}\)", sections(CALLABLES[f"nt.{name}"]).get("References", ""))


@pytest.mark.parametrize("name", [name for name, item in CALLABLES.items() if CHOICES & {*parameters(item)}])
def test_choices_are_literal_types(name):
    annotations = {key: str(one.annotation) for key, one in parameters(CALLABLES[name]).items()}
    assert [
        key for key in CHOICES & {*annotations} if re.search(r"\b(str|Any|object)\b", annotations[key])
    ] == []


def test_the_literal_types_list_the_choices_that_are_accepted():
    assert get_args(MetricName) == tuple(METRICS)
    assert get_args(options.Statistic) == options.STATISTICS + options.DIRECTED_STATISTICS


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("name", sorted(CLASSES.keys() - ESTIMATORS))
def test_a_result_shows_in_a_notebook_and_keeps_names_as_text(name):
    result = results()[name]
    assert " at 0x" not in repr(result)
    if name != "nt.Limits":  # Its repr says all that there is to say.
        page = Page(result._repr_html_())
        assert "script" not in page.tags
        assert "pre" in page.tags or len(page.text) > len(repr(result))


@pytest.mark.parametrize("name", sorted(CLASSES.keys() - ESTIMATORS))
def test_completion_shows_only_what_the_help_explains(name):
    result = results()[name]
    explained = entries(sections(type(result)).get("Attributes", ""))
    plain = [key for key in dir(result) if key in vars(result) and not key.startswith("_")]
    assert [key for key in plain if key not in explained and f"{name}.{key}" not in MEMBERS] == []
    documented = {key: MEMBERS[f"{name}.{key}"].__doc__ for key in dir(result) if f"{name}.{key}" in MEMBERS}
    assert [key for key, text in documented.items() if ":meta private:" in (text or "")] == []


@pytest.mark.parametrize("name", [name for name, cls in CLASSES.items() if issubclass(cls, Mapping)])
def test_a_collection_completes_its_keys(name):
    assert list(results()[name]._ipython_key_completions_()) == list(results()[name]) != []
