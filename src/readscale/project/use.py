"""`readscale use` copies a ready-made study to params.yaml, which makes it the current study."""

import subprocess

from readscale.atomic import write_file
from readscale.errors import ReadscaleError, invalid_choice
from readscale.pipeline import folders
from readscale.pipeline.stages.plan import validate


def use_study(name: str) -> None:
    studies = {path.stem: path for path in sorted(folders.STUDIES.glob("*.yaml"))}
    if not studies:
        raise ReadscaleError(
            f"There is no {folders.STUDIES}/ here. Run this in the project's folder."
        )
    if name not in studies:
        raise invalid_choice("study", name, studies)
    validate(studies[name])
    if folders.PARAMS.exists():
        is_a_study = folders.PARAMS.read_bytes() in (path.read_bytes() for path in studies.values())
        if not (is_a_study or _is_in_git()):
            raise ReadscaleError(
                f"{folders.PARAMS} has edits that are saved nowhere else. Commit it, or copy it "
                f"to {folders.STUDIES}/NAME.yaml, and try again."
            )
    write_file(folders.PARAMS, studies[name].read_bytes())


def _is_in_git() -> bool:
    """Say whether any commit, a DVC experiment's included, holds params.yaml as it is now."""

    def git(*arguments: str) -> str:
        return subprocess.run(
            ["git", *arguments], capture_output=True, text=True, check=False
        ).stdout

    blob = git("hash-object", str(folders.PARAMS)).strip()
    return bool(git("log", "--all", "-1", "--format=%H", f"--find-object={blob}"))
