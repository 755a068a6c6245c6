"""The corpora, families, protocols and pinned files that a study can name."""

import re
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import CollectionNode

from readscale.corpora.sources import Source, TextFile, list_files, local_source
from readscale.errors import ReadscaleError, invalid_choice

MOST_VALUES = 100_000


def read_yaml(path: Path) -> Any:
    """Read a file as YAML 1.2, like DVC. In 1.1 the language `no` is false and `1e6` is text."""
    try:
        yaml = YAML(typ="safe", pure=True)
        root = yaml.compose(path.read_bytes())
        if _count_values(root, {}) > MOST_VALUES:
            raise ReadscaleError(
                f"{path} has over {MOST_VALUES:,} values once its aliases are written out, "
                "which is the limit. Look for an alias that is nested in others, or in itself."
            )
        return yaml.constructor.construct_document(root) if root else None
    except FileNotFoundError:
        raise ReadscaleError(
            f"There is no {path} here. Run this in the project's folder."
        ) from None
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f", line {mark.line + 1}" if mark else ""
        problem = getattr(error, "problem", None) or "it is not UTF-8 text"
        raise ReadscaleError(f"{path}{where} is not valid YAML: {problem}.") from None


def _count_values(node: Any, counted: dict[int, int]) -> int:
    """Count the values under a YAML node, visiting each alias's target only once."""
    if not isinstance(node, CollectionNode | tuple):
        return 1
    if id(node) not in counted:
        counted[id(node)] = MOST_VALUES  # which a node gets if it is met inside itself
        children = node if isinstance(node, tuple) else node.value
        counted[id(node)] = 1 + sum(_count_values(child, counted) for child in children)
    return counted[id(node)]


@cache
def entries(section: str) -> Any:
    return read_yaml(Path(__file__).parent / "entries" / f"{section}.yaml")


def text_sources(path: str) -> list[TextFile]:
    """List the files of training text at a path: the user's own, or those that are pinned."""
    if not Path(path).exists():
        pinned = _pinned_files("sources") | _pinned_files("public_text")
        if held := [file for name, file in pinned.items() if f"{name}/".startswith(f"{path}/")]:
            return [TextFile(**file) for file in held]
    files = list_files([path], ["**/*"]).values()
    return [TextFile(**local_source(file).model_dump()) for file in files]


def pinned_source(path: str, where: str) -> Source:
    known = _pinned_files("sources")
    if path not in known:
        folder = path.rpartition("/")[0]
        nearby = [other for other in known if other.startswith(f"{folder}/")]
        raise invalid_choice(where, path, [*nearby, "a mapping with path, sha256 and url"])
    return Source(**known[path])


@cache
def _pinned_files(section: str) -> dict[str, dict[str, Any]]:
    """Give the keys of each file that a section of the catalogue pins, by its path in a mirror."""
    files = {}
    for group in entries(section):
        for name, sha256 in group["sha256"].items():
            path, url = f"{group['folder']}/{name}", group["url"]
            address = url and url + quote(group.get("name_at_url", name))
            files[path] = {"path": path, "url": address, "sha256": sha256}
            files[path] |= {key: group[key] for key in ("layout", "member") if key in group}
    return files


def entry_of_id(model_id: str) -> dict[str, Any]:
    """Give the first entry of the catalogue that has this hub id, or an empty one.

    The first is the one that earlier releases had, whose stored scores therefore stay valid.
    """
    for family in entries("families").values():
        for model in family["models"].values():
            pattern = re.sub(r"\\{\w+\\}", r"\\w+", re.escape(model.get("id", "")))
            if "/" in pattern and re.fullmatch(pattern, model_id, re.IGNORECASE):
                return dict(model)
    return {}


def model_entry(name: str) -> tuple[str, dict[str, Any]]:
    """Give a model's short name and entry, with the pinned revision if the catalogue has one."""
    for family in entries("families").values():
        for key, model in family.get("models", {}).items():
            is_on_hub = "revision" in model and not Path(name).is_dir()
            if is_on_hub and name in (key, model["id"]):
                return key, model | {"languages": family["languages"]}
    return Path(name).name, {"id": name}
