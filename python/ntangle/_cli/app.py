"""The commands, by name."""

from __future__ import annotations

import atexit
import gc
import signal
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from ntangle import __version__
from ntangle._cli import classification, comparison, contrast, demo, evolution, inspection, storage
from ntangle._cli.options import HELP_SECTIONS, with_flag_groups
from ntangle._cli.session import command_flags

OBJECTS_BETWEEN_COLLECTIONS = 100_000
"""With its default of 700, Python searches the libraries for cycles again and again as they are imported."""


class _Command(TyperCommand):
    """A command whose help comes in sections, and whose messages can name its flags."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *(str(one.metavar) for one in self.params if one.param_type_name == "argument")]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        heading_of = {name: heading for heading, names in HELP_SECTIONS.items() for name in names}
        sections: dict[str, list[Any]] = {heading: [] for heading in ("Arguments", "Options", *HELP_SECTIONS)}
        for parameter in self.get_params(ctx):
            if parameter.param_type_name == "argument":
                # Under a recent Click, an older Typer loses the help of its arguments.
                sections["Arguments"].append((parameter.metavar, getattr(parameter, "help", None) or ""))
            else:
                heading = heading_of.get(parameter.name or "", "Options")
                sections[heading].append(parameter.get_help_record(ctx))
        for heading, records in sections.items():
            if records:
                with formatter.section(heading):
                    formatter.write_dl(records)

    def invoke(self, ctx: Any) -> Any:
        options = (one for one in self.params if one.param_type_name == "option")
        token = command_flags.set({str(one.name): [one.opts[0], *one.secondary_opts] for one in options})
        try:
            return super().invoke(ctx)
        finally:
            command_flags.reset(token)


app = typer.Typer(
    help="Compare, cluster, track and classify networks.\n\n"
    "Try 'ntangle demo' first. 'ntangle COMMAND --help' gives a command's options, with examples.",
    epilog="Exit status: 0 done; 1 bad input; 2 bad usage; 3 done, but files were skipped; 130 interrupted.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for command in (
    demo.demo,
    inspection.inspect,
    comparison.compare,
    contrast.contrast,
    storage.signature,
    storage.nearest,
    evolution.evolve,
    classification.features,
    classification.classify,
    classification.predict,
):
    # A summary that is given is wrapped in the list of commands. One that Typer finds by itself is cut short.
    summary = (command.__doc__ or "").partition("\n")[0]
    app.command(cls=_Command, short_help=summary)(with_flag_groups(command))


def _show_version(asked: bool) -> None:
    if asked:
        print(f"ntangle {__version__}")
        raise typer.Exit


@app.callback()
def _top(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    pass


def main() -> None:
    # A request to stop, as from a job scheduler, unwinds like an exit, so that no draft is left behind.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # Memory needs no search for cycles when the process ends.
    # We expand patterns ourselves, which keeps the folders that label the networks.
    app(prog_name="ntangle", windows_expand_args=False)
