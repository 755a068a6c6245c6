"""`readscale init`: a new project from the package's pipeline, or the upgrade of an old one."""

import io
import re
import subprocess
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from readscale.atomic import write_file
from readscale.config.catalogue import read_yaml
from readscale.console import say
from readscale.errors import ReadscaleError, first_line, invalid_choice, warn
from readscale.pipeline import folders
from readscale.project.use import PIPELINE, TEMPLATE, params_text, studies_in

FILES = ("dvc.yaml", ".gitignore", ".dvcignore", ".dvc/.gitignore")
# The repository's own DVC config is not copied, because it may name a remote.
DVC_CONFIG = b"[core]\n    analytics = false\n    check_update = false\n"
# A line of .gitignore that ignores something, with the exceptions that follow it.
IGNORE_RULE = re.compile(r"^[^#!\n].*(?:\n!.*)*", re.MULTILINE)


def create(root: Path, study: str) -> None:
    studies = studies_in(TEMPLATE)
    if study not in studies:
        raise invalid_choice("--study", study, studies)
    files = {Path(name): (TEMPLATE / name).read_bytes() for name in FILES}
    files |= {folders.PARAMS: params_text(studies[study]), Path(".dvc/config"): DVC_CONFIG}
    if taken := [name.as_posix() for name in files if (root / name).exists()]:
        raise ReadscaleError(f"{root} already has {taken[0]}. Name a new folder.")
    if crowded := [name for name in ("data", "models", "reports") if any(root.glob(f"{name}/*"))]:
        raise ReadscaleError(
            f"{root / crowded[0]} already has files, and the pipeline writes there. "
            "Move them, or name a new folder."
        )
    root.mkdir(parents=True, exist_ok=True)
    _git(root, "init")
    for name, content in files.items():
        write_file(root / name, content)
    _git(root, "add", *map(str, files))


def outdated_stages(root: Path = Path()) -> dict[str, Any]:
    """Return readscale's stages that the project's dvc.yaml lacks or defines differently."""
    ours, pipeline = read_yaml(TEMPLATE / PIPELINE)["stages"], read_yaml(root / PIPELINE)
    if ours["plan"]["cmd"] not in str(pipeline):
        raise ReadscaleError(f"{root / PIPELINE} is not readscale's pipeline.")
    return {name: stage for name, stage in ours.items() if pipeline["stages"].get(name) != stage}


def warn_if_outdated() -> None:
    if not PIPELINE.is_file() or PIPELINE.read_bytes() == (TEMPLATE / PIPELINE).read_bytes():
        return  # every run asks, and YAML is slow to read
    if stages := outdated_stages():
        warn(
            f"{PIPELINE} differs from this version of readscale's pipeline in these stages: "
            f"{', '.join(stages)}. Unless you edited them on purpose, run "
            "`readscale init . --upgrade`."
        )


def upgrade(root: Path) -> list[str]:
    """Rewrite the outdated stages and return their names, and complete .gitignore.

    The user's own stages, comments and lines stay.
    """
    stages, yaml, text = outdated_stages(root), YAML(), io.StringIO()
    if stages:
        yaml.indent(mapping=2, sequence=4, offset=2)
        pipeline = yaml.load(root / PIPELINE)
        pipeline["stages"].update(stages)
        yaml.dump(pipeline, text)
        write_file(root / PIPELINE, text.getvalue())
    _complete_gitignore(root / ".gitignore")
    return list(stages)


def _complete_gitignore(path: Path) -> None:
    content = path.read_bytes() if path.exists() else b""
    lines = {line.strip() for line in content.decode(errors="replace").splitlines()}
    rules = IGNORE_RULE.findall((TEMPLATE / path.name).read_text("utf-8"))
    if missing := [rule for rule in rules if not lines.issuperset(rule.splitlines())]:
        write_file(path, content + "\n".join(["", *missing, ""]).encode())
        ignored = ", ".join(rule.splitlines()[0] for rule in missing)
        say(f"Added {ignored} to .gitignore. Files that git already tracks stay tracked.")


def _git(root: Path, *arguments: str) -> None:
    try:
        subprocess.run(["git", *arguments], cwd=root, capture_output=True, text=True, check=True)
    except FileNotFoundError:
        raise ReadscaleError("A project needs git, which is not installed.") from None
    except subprocess.CalledProcessError as error:
        raise ReadscaleError(
            f"git {arguments[0]} failed: {first_line(OSError(error.stderr))}"
        ) from None
