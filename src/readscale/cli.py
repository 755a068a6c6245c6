"""The command line, on which errors and warnings are shown without a traceback."""

import atexit
import gc
import sys
from typing import Annotated

import typer

from readscale.commands import project, stages, standalone
from readscale.console import say, show_warnings_plainly
from readscale.errors import FULL_DISK, ReadscaleError, is_full_disk
from readscale.version import VERSION

app = typer.Typer(
    help="Which language models predict human reading times best?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.add_typer(standalone.app)
app.add_typer(project.app)
app.add_typer(stages.app)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"readscale {VERSION}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version)
    ] = False,
) -> None:
    pass


def main() -> None:
    show_warnings_plainly()
    gc.set_threshold(100_000)  # by default, Python searches the libraries' objects far too often
    atexit.register(gc.freeze)  # a last search for garbage would take up to half a second
    try:
        app()
    except Exception as error:
        if not (is_full_disk(error) or isinstance(error, ReadscaleError | OSError)):
            raise
        say(f"Error: {FULL_DISK if is_full_disk(error) else error}")
        sys.exit(1)
