"""These functions fetch one file from the network. If they cannot, they raise an OSError."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from readscale.console import progress
from readscale.errors import ReadscaleError

# A busy server is tried again after the delay that it asks for, or else after a growing pause.
RETRY = Retry(
    status=5,
    connect=0,
    read=0,
    other=0,
    status_forcelist=(429, 502, 503, 504),
    backoff_factor=1,
    retry_after_max=300,
    raise_on_status=False,
)


@contextmanager
def opened(url: str) -> Iterator[requests.Response]:
    """Ask for a file, and yield the server's answer before any of the content is read."""
    with requests.Session() as session:
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=RETRY))
        with session.get(url, stream=True, timeout=60) as response:
            response.raise_for_status()
            yield response


def download_url(url: str, output: Path) -> None:
    with opened(url) as response, output.open("wb") as file, progress("Downloading") as advance:
        size = int(response.headers.get("Content-Length", 0))
        for chunk in response.iter_content(1 << 20):
            file.write(chunk)
            advance(response.raw.tell() / size if size else 0)


def download_wheel(requirement: str, output: Path) -> None:
    """Download a wheel without installing it.

    pip does the work, so that the user's index, proxy and certificates apply.
    """
    if not find_spec("pip"):
        raise ReadscaleError(
            f"{requirement} is downloaded with pip, and this Python has no pip. "
            "Install it with `uv pip install pip` or `python -m ensurepip`."
        )
    with tempfile.TemporaryDirectory() as folder:
        options = ["--no-deps", "--only-binary=:all:", "--quiet", "--dest", folder]
        command = [sys.executable, "-m", "pip", "download", *options, requirement]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            raise OSError("pip: " + "".join(done.stderr.strip().splitlines()[-1:]))
        shutil.copyfile(next(Path(folder).iterdir()), output)
