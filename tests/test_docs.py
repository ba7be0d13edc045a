"""Every example in the manual and the docstrings runs and prints what is shown, and every link holds."""

import doctest
import re

import pytest
import typer

import examples
import ntangle as nt
from ntangle._cli.app import app

each_page = pytest.mark.parametrize(
    "page", examples.PAGES, ids=lambda page: page.relative_to(examples.ROOT).as_posix()
)

pytestmark = pytest.mark.filterwarnings("default::ntangle.NtangleWarning")


@each_page
def test_examples_print_what_the_page_shows(page, tmp_path, monkeypatch):
    """Python that prints must show its output. A command need not."""
    monkeypatch.chdir(tmp_path)
    for example in examples.run(page):
        if example.language == "python" or example.shown is not None:
            assert example.printed == (example.shown or ""), f"run: python benches/illustrations.py {page}"


@each_page
def test_commands_parse(page):
    """This also covers the commands that are not run, because they name the reader's own files."""
    commands = typer.main.get_command(app).commands
    blocks = re.findall(r"^```.*?^```", page.read_text("utf-8"), re.M | re.S)
    for name, *arguments in examples.commands("\n".join(blocks)):
        commands[name].make_context(name, arguments)


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]


def test_docstring_examples_hold(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    public = [getattr(nt, name) for name in nt.__all__] + [getattr(nt.plot, name) for name in nt.plot.__all__]
    for item in filter(callable, public):
        for example in doctest.DocTestFinder().find(item, module=False, globs={}):
            runner.run(example)
    assert runner.failures == 0 and runner.tries > 50


def test_every_public_name_is_in_the_api_reference():
    text = (examples.ROOT / "docs" / "api.md").read_text("utf-8")
    listed = set(re.findall(r"^   ([\w.]+)$", text, re.M))
    public = {*nt.__all__, *(f"plot.{name}" for name in nt.plot.__all__)}
    assert listed == public - {"__version__", "plot"}
