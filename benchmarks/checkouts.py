"""Clones of the last release and of the last commit, to run side by side."""

import os
import sys
from pathlib import Path

from harness import run_in

ROOT, RELEASE = Path(__file__).resolve().parents[1], "6b7f96e"


def clone_both(scratch: Path) -> tuple[Path, Path]:
    """Give the folders of the release and of the last commit."""
    pip = (sys.executable, "-m", "pip")
    run_in(scratch, *pip, "install", "--no-deps", "--target=site", "pyreadr")  # the release's
    for commit in (RELEASE, "HEAD"):
        run_in(scratch, "git", "clone", str(ROOT), commit)
        run_in(scratch / commit, "git", "checkout", commit)
        run_in(scratch / commit, sys.executable, "-m", "compileall", "src")  # as pip would
    return scratch / RELEASE, scratch / "HEAD"


def run_with(clone: Path, *command: str | Path) -> str:
    """Run a command in a clone, with that clone's readscale, and give what it prints."""
    path = os.pathsep.join([str(clone / "src"), str(clone.parent / "site")])
    return run_in(clone, *command, PYTHONPATH=path)
