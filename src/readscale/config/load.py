"""This module reads params.yaml, completes it from the catalogue, and validates it."""

import re
from collections.abc import Callable, Collection
from pathlib import Path, PurePosixPath
from typing import Any

from readscale.config import catalogue
from readscale.config.checks import Entry, check_name, check_subset, mapping
from readscale.config.corpora import resolve_corpus, with_found_measures, with_given_scores
from readscale.config.own_columns import parse_protocol, with_controls
from readscale.config.recipes import RECIPE_KEYS, expand, parse_training
from readscale.config.score_sources import NO_MODEL
from readscale.config.study import Corpus, Family, Study
from readscale.corpora.layout import identifier
from readscale.errors import ReadscaleError, invalid_choice
from readscale.external_scores.release import GivenScores
from readscale.measures import MEASURES
from readscale.regression.protocol import Protocol
from readscale.scoring.hub import ARPA_SUFFIXES
from readscale.scoring.settings import Entropy, Scoring

# These become stage names, in which DVC allows no dot.
STAGE_NAME = r"[A-Za-z][A-Za-z0-9_-]*"
MODEL_NAME = r"[A-Za-z0-9][A-Za-z0-9_.+-]*"


def load_study(path: Path) -> Study:
    given = catalogue.read_yaml(path)
    try:
        return parse_study(given)
    except ReadscaleError as error:
        raise ReadscaleError(f"{path}: {error}") from None


def parse_study(given: Any) -> Study:
    given = {"study": "study", "protocols": {"wilcox2023": {}}} | mapping(given, "the file")
    for key in given.keys() - Study.model_fields.keys():
        raise ReadscaleError(f"unknown key {key!r}. Choices: {', '.join(Study.model_fields)}.")
    scoring = Scoring.parse(mapping(given.get("scoring"), "scoring"), "scoring")
    corpora = _section("corpora", given.get("corpora"), resolve_corpus)
    sections: dict[str, Callable[[str, Entry, Entry], Any]] = {
        "families": lambda where, base, own: _family(where, base, own, scoring),
        "protocols": lambda where, base, own: _protocol(where, base, own, corpora.values()),
    }
    resolved = {name: _section(name, given.get(name), build) for name, build in sections.items()}
    study = Study.parse(given | resolved | {"corpora": corpora, "scoring": scoring})
    return with_found_measures(with_given_scores(study))


def _section(section: str, given: Any, build: Callable[[str, Entry, Entry], Any]) -> Entry:
    known = catalogue.entries(section)
    if not isinstance(given, dict) or not given:
        raise ReadscaleError(
            f"{section}: {given!r} is not valid. Give a mapping with a line such as "
            f"`{next(iter(known))}: {{}}` for each. Choices: {', '.join(known)}."
        )
    resolved = {}
    for name, entry in given.items():
        check_name(section, name, STAGE_NAME, "letters, digits, - and _, starting with a letter")
        where = f"{section}.{name}"
        own = mapping(entry, where)
        base = own.pop("base", None)
        if base is not None and str(base) not in known:
            raise invalid_choice(f"{where}.base", base, known)
        if base is None and name not in known and not _defines_itself(section, own):
            raise invalid_choice(section, name, [*known, "or a definition of your own"])
        resolved[name] = build(where, known.get(base or name, {}), own)
    return resolved


def _defines_itself(section: str, own: Entry) -> bool:
    essential = {"corpora": {"format", "path"}, "families": {"models"}}
    return bool(own.keys() & essential.get(section, own.keys()))


def _family(where: str, base: Entry, own: Entry, scoring: Scoring) -> Family:
    entry = base | own
    models = _models(f"{where}.models", entry["models"], base.get("models", {}))
    if "train" in entry or any("id" not in model for model in models.values()):
        given = base.get("train", {}) | mapping(own.get("train"), f"{where}.train")
        entry["train"] = parse_training(f"{where}.train", given)
        if entry.get("evaluate_on") or entry.get("published"):
            raise ReadscaleError(
                f"{where}: a family that is trained here is evaluated only in its own languages, "
                "with its own scores. Remove `evaluate_on` and `published` from it."
            )
    entry["models"] = {}
    for name, model in models.items():
        grid = {name: model}
        if "id" not in model:
            grid = expand(f"{where}.models.{name}", name, model, given, entry["train"])
        if twice := grid.keys() & entry["models"].keys():
            raise ReadscaleError(f"{where}.models: two models are called {min(twice)!r}.")
        entry["models"] |= grid
    entry["scoring"] = scoring.model_dump() | mapping(entry.get("scoring"), f"{where}.scoring")
    family = Family.parse(entry, where)
    if "all" in family.languages:
        raise ReadscaleError(
            f"{where}.languages: 'all' is not valid. List those that the models were trained on, "
            "and write `evaluate_on: all`."
        )
    if family.published and "scoring" in own:
        raise ReadscaleError(
            f"{where}.scoring: this family's scores were published by its authors, so they cannot "
            "be computed with other settings. Remove `scoring` from it."
        )
    return family


def _models(where: str, given: Any, known: Entry) -> Entry:
    """Resolve a family's `models` into an entry for each model, by name.

    They may be a list of catalogue names, hub ids or folders, or a mapping that gives each model
    its settings.
    """
    if not given or not isinstance(given, list | dict):
        raise ReadscaleError(
            f"{where}: {given!r} is not valid. Give a list or a mapping of models."
        )
    models = {}
    for key in given:
        own = mapping(given[key], f"{where}.{key}") if isinstance(given, dict) else {}
        name = key
        if "id" not in own:
            if str(key) in known:
                # The catalogue's count of training tokens holds only for the revision that it
                # names.
                own = known[key] | ({"training_tokens": None} if "revision" in own else {}) | own
            elif isinstance(key, str) and ("/" in key or key.endswith(ARPA_SUFFIXES)):
                name, own = PurePosixPath(key).name, {"id": key} | own
            elif key == NO_MODEL:
                own = {"id": NO_MODEL}
            elif not own.keys() & {*RECIPE_KEYS, *GivenScores.model_fields}:
                others = ["a hub id such as org/name", "a folder such as ./name"]
                raise invalid_choice(where, key, [*known, *others])
        if own.keys() & GivenScores.model_fields.keys():
            own = {"id": Path(str(own.get("file") or own.get("column"))).name} | own
        check_name(where, name, MODEL_NAME, "letters, digits, and . _ + -")
        if name in models:
            raise ReadscaleError(
                f"{where}: two models are called {name!r}. Write `models` as a mapping, and give "
                "each model its own name and an `id`."
            )
        models[name] = own
    return models


def _protocol(where: str, base: Entry, own: Entry, corpora: Collection[Corpus]) -> Protocol:
    # `exclude.NAME` adds a rule to those that the protocol has, where `exclude` replaces them.
    added = {k.partition(".")[2]: own.pop(k) for k in list(own) if str(k).startswith("exclude.")}
    # A key that the user sets overrides the catalogue's `cases` too.
    cases = {
        case: {key: value for key, value in changes.items() if key not in own}
        for case, changes in base.get("cases", {}).items()
    }
    entry = base | {"cases": cases} | own
    if added:
        entry["exclude"] = mapping(entry.get("exclude"), f"{where}.exclude") | added
        for changes in mapping(entry["cases"], f"{where}.cases").values():
            if isinstance(changes, dict) and "exclude" in changes:
                changes["exclude"] = mapping(changes["exclude"], f"{where}.cases") | added
    covariates = [name for corpus in corpora for name in corpus.covariates]
    if isinstance(listed := entry.get("measures"), str | list):
        listed = [listed] if isinstance(listed, str) else listed
        entry["measures"] = [identifier(str(name)) for name in listed]
    protocol = parse_protocol(where, entry, covariates)
    measures = [*MEASURES, *(name for corpus in corpora for name in corpus.units)]
    check_subset(f"{where}.measures", protocol.measures, measures)
    if protocol.formula and "controls" in own:
        if "formula" in own:
            raise ReadscaleError(
                f"{where}.controls: this protocol has a formula of your own, so `controls` is not "
                "used. Write the controls into the `formula` instead."
            )
        protocol = parse_protocol(where, entry | with_controls(where, protocol), covariates)
    for case, changes in protocol.cases.items():
        if case not in ("eye_tracking", *measures) and not re.fullmatch(r"[a-z]{2,3}", case):
            raise invalid_choice(f"{where}.cases", case, ["eye_tracking", *measures, "a language"])
        if changes.keys() & {"predictors", "against", "share_rows", "published_table", "cases"}:
            raise ReadscaleError(
                f"{where}.cases.{case}: a case cannot change what is compared. Set `predictors`, "
                "`against`, `share_rows`, `published_table` and `cases` only on the protocol "
                "itself."
            )
        Protocol.parse(protocol.model_dump() | changes, f"{where}.cases.{case}")
    for key in ("predictors", "against"):
        for name in getattr(protocol, key):
            try:
                if name not in ("surprisal", *protocol.covariates):
                    Entropy.parse(name)
            except ValueError:
                choices = ["surprisal", "shannon", "shannon_sum", "renyi_ORDER", "renyi_ORDER_sum"]
                choices += covariates or ["a column that the corpus lists in `covariates`"]
                raise invalid_choice(f"{where}.{key}", name, choices) from None
    return protocol
