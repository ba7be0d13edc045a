"""The help of the commands, and the flags that their messages name."""

import re
from typing import Annotated

import pytest
import typer.main
from typer.testing import CliRunner

from ntangle._cli import session
from ntangle._cli.app import app

COMMANDS = typer.main.get_command(app).commands


def keeps_help_of_arguments():
    """Typer 0.20 does not, under Click 8.5."""

    def command(argument: Annotated[str, typer.Argument(help="kept")]): ...

    probe = typer.Typer()
    probe.command()(command)
    return typer.main.get_command(probe).params[0].help == "kept"


def run(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


def test_no_summary_is_cut_short():
    listing = " ".join(run("--help").output.split())
    for name, command in COMMANDS.items():
        assert f"{name} {command.help.splitlines()[0]}" in listing


@pytest.mark.parametrize("name", COMMANDS)
def test_help_lists_every_flag_and_no_python_type(name):
    text = run(name, "--help").output
    assert not re.search(r"<(str|int|float|list)|\b(TEXT|INTEGER|FLOAT)\b", text)
    listed = re.findall(r"^  (?:-\w, )?(--?[\w-]+)", text, re.MULTILINE)
    for one in COMMANDS[name].params:
        if one.param_type_name == "option":
            assert one.help and {*one.opts} & {*listed}
        else:
            assert one.help or not keeps_help_of_arguments()


def test_an_error_names_the_flags_of_its_keywords(tmp_path):
    (tmp_path / "a.csv").write_text("source,target,km\n1,2,3\n2,3,4\n")
    error = run("signature", tmp_path / "a.csv", "--weighted", "--out", tmp_path / "a.ntangle").stderr
    assert "weighted=True (--weighted)" in error and "'km' (--weight)" in error


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("pass dayfirst=False.", "pass dayfirst=False (--monthfirst)."),
        ("seed= or seed=3, not n=4", "seed= (--seed) or seed=3, not n=4"),
        ("pass seed=1 (--seed)", None),
        ("seed=3.csv and runs/seed=3 are empty", None),
        ("the row is odd:\nseed=3", None),
    ],
)
def test_a_flag_is_added_once_and_never_to_a_file_name_or_a_row(message, expected):
    token = session.command_flags.set({"seed": ["--seed"], "dayfirst": ["--dayfirst", "--monthfirst"]})
    try:
        assert session._with_flags(message) == (expected or message)
    finally:
        session.command_flags.reset(token)
