"""`readscale ui` brings MLflow up to date, and gives the address of the study's runs."""

import os
import sys

from readscale.console import say
from readscale.errors import ReadscaleError, without_credentials
from readscale.pipeline import folders
from readscale.pipeline.specs import TrackSpec
from readscale.pipeline.stages import track
from readscale.tracking.reports import update_experiments
from readscale.tracking.store import connect, tracking_uri, ui_command
from readscale.tracking.view import view_page


def serve(port: int) -> None:
    """Serve MLflow's pages until the user stops it.

    If the project logs to an MLflow server, just print the address of that server's pages.
    """
    uri = tracking_uri(folders.local())
    page = _update_store()
    if uri.startswith(("http://", "https://")):
        _announce(uri, page)
        return
    command = ui_command(folders.local(), port)
    _announce(f"http://127.0.0.1:{port}", page)
    os.execv(command[0], command)


def _announce(server: str, page: str) -> None:
    """Print the address. This avoids `say`, which would hide the view's key as a secret."""
    print(f"Open {without_credentials(server).rstrip('/')}/{page}", file=sys.stderr, flush=True)
    if "?" in page:
        say('Press "Override saved view" there to keep its columns when you reload or go back.')


def _update_store() -> str:
    """Log the study's results to MLflow where possible, and return the page to open."""
    page = "#/experiments"
    try:
        spec = TrackSpec.load()
        try:
            track.sync(spec)
        finally:  # even if the study is unfinished, its earlier runs are worth showing
            with connect(folders.local(), spec.name) as tracker:
                update_experiments(tracker)
                page = view_page(tracker.experiment)
    except ReadscaleError as error:
        say(f"Warning: showing only the runs that MLflow already has. {error}")
    return page
