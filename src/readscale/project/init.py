"""`readscale init` makes a new project from the pipeline files that come with the package."""

import io
import subprocess
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from readscale.atomic import write_file
from readscale.config.catalogue import read_yaml
from readscale.errors import ReadscaleError, first_line, invalid_choice, warn
from readscale.pipeline import folders
from readscale.pipeline.code_digests import PACKAGE

# pyproject.toml copies these and studies/ into the wheel.
FILES = ("dvc.yaml", ".gitignore", ".dvcignore", ".dvc/.gitignore")
PIPELINE = Path("dvc.yaml")
# The repository's own DVC config is not copied, because it may name a remote.
DVC_CONFIG = "[core]\n    analytics = false\n    check_update = false\n"


def template() -> Path:
    in_wheel = PACKAGE / "template"
    return in_wheel if in_wheel.is_dir() else PACKAGE.parents[1]


def create(root: Path, study: str) -> None:
    studies = {path.stem: path for path in sorted(template().glob("studies/*.yaml"))}
    if study not in studies:
        raise invalid_choice("--study", study, studies)
    sources = [*(template() / name for name in FILES), *studies.values()]
    files = {path.relative_to(template()): path.read_bytes() for path in sources}
    files |= {folders.PARAMS: studies[study].read_bytes(), Path(".dvc/config"): DVC_CONFIG.encode()}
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
    """Give those of readscale's stages that the project's dvc.yaml lacks or defines differently."""
    ours, pipeline = read_yaml(template() / PIPELINE)["stages"], read_yaml(root / PIPELINE)
    if ours["plan"]["cmd"] not in str(pipeline):
        raise ReadscaleError(f"{root / PIPELINE} is not readscale's pipeline.")
    return {name: stage for name, stage in ours.items() if pipeline["stages"].get(name) != stage}


def warn_if_outdated() -> None:
    if PIPELINE.is_file() and (stages := outdated_stages()):
        warn(
            f"{PIPELINE} differs from this version of readscale's pipeline in these stages: "
            f"{', '.join(stages)}. Unless you edited them on purpose, run "
            "`readscale init . --upgrade`."
        )


def upgrade(root: Path) -> list[str]:
    """Rewrite the outdated stages and return their names. The user's stages and comments stay."""
    stages, yaml, text = outdated_stages(root), YAML(), io.StringIO()
    if stages:
        yaml.indent(mapping=2, sequence=4, offset=2)
        pipeline = yaml.load(root / PIPELINE)
        pipeline["stages"].update(stages)
        yaml.dump(pipeline, text)
        write_file(root / PIPELINE, text.getvalue())
    return list(stages)


def _git(root: Path, *arguments: str) -> None:
    try:
        subprocess.run(["git", *arguments], cwd=root, capture_output=True, text=True, check=True)
    except FileNotFoundError:
        raise ReadscaleError("A project needs git, which is not installed.") from None
    except subprocess.CalledProcessError as error:
        raise ReadscaleError(
            f"git {arguments[0]} failed: {first_line(OSError(error.stderr))}"
        ) from None
