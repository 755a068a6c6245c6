"""The report's opening answer and its methods paragraph, from what really ran."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from readscale.labels import Label, has_label, shared_labels
from readscale.languages import LANGUAGE_NAMES
from readscale.measures import EYE_MEASURES, MEASURES
from readscale.regression.estimators import ESTIMATORS
from readscale.regression.protocol import BY_TEXT
from readscale.results import is_corrected

OUTSIDE = Label.OUTSIDE_LANGUAGES
MOST_SENTENCES = 4
CITATIONS = {
    "correction": "Pimentel & Meister 2024; Oh & Schuler 2024",
    "wordfreq": "Speer 2022",
}


def answer(
    results: pd.DataFrame, findings: Mapping[str, pd.DataFrame], titles: Mapping[str, str]
) -> list[str]:
    sentences = []
    if len(claims := findings.get("claims", ())):
        counts = claims["verdict"].value_counts()
        verdicts = _listed(f"{n} {'is' if n == 1 else 'are'} {v}" for v, n in counts.items())
        sentences.append(f"Of {len(claims)} claims, {verdicts}.")
    fitted = results[results["dll"].notna()]
    is_foreign = has_label(fitted, OUTSIDE)
    for corpus, cells in list(fitted[~is_foreign].groupby("corpus", sort=False))[:MOST_SENTENCES]:
        helps = f"{(cells['dll_low'] > 0).sum()} of {len(cells)} fits"
        caveats = f" ({'; '.join(labels)})" if (labels := shared_labels(cells)) else ""
        sentence = f"In {titles[corpus]}{caveats}, the model clearly helps in {helps}."
        trends = findings.get("trends", pd.DataFrame({"corpus": [], "labels": []}, dtype="str"))
        if len(own := trends[(trends["corpus"] == corpus) & ~has_label(trends, OUTSIDE)]):
            worse, better = (own["high"] < 0).sum(), (own["low"] > 0).sum()
            sentence += (
                f" Larger models fit worse along {worse} of its {len(own)} lines of size, "
                f"better along {better}, and not clearly either along {len(own) - worse - better}."
            )
        if (cells[["row_set", "measure", "protocol"]].nunique() == 1).all():
            best = cells.loc[cells["dll_per_row"].idxmax()]
            sentence += f" The best is {best['model']}, with {best['dll_per_row']:.3g} per row."
        sentences.append(sentence)
    if is_foreign.any():
        sentences.append(f"{is_foreign.sum()} fits are of a model {OUTSIDE}, and are not counted.")
    if failed := len(results) - len(fitted):
        sentences.append(f"{failed} of {len(results)} fits did not converge, and have no result.")
    return sentences


def methods(results: pd.DataFrame, study: Mapping[str, Any]) -> list[str]:
    """A paragraph on the data and the scores, and one for each protocol."""
    data = []
    for corpus, cells in results.groupby("corpus", sort=False):
        about = study["corpora"][corpus]
        measures = _listed(MEASURES[name].title for name in cells["measure"].unique())
        languages = _listed(LANGUAGE_NAMES.get(code, code) for code in cells["language"].unique())
        credit = f" ({about['credit'].rstrip('.')})" if about["credit"] else ""
        data.append(f"We modelled {measures} in {about['title']}{credit}, in {languages}.")
    data += (
        _scores(family, cells, study) for family, cells in results.groupby("family", sort=False)
    )
    protocols = (
        _regression(name, cells, study) for name, cells in results.groupby("protocol", sort=False)
    )
    return [" ".join(data), *protocols]


def _scores(family: str, cells: pd.DataFrame, study: Mapping[str, Any]) -> str:
    models = cells["architecture"].fillna(cells["model"])[cells["other_model"].isna()].unique()
    said = f"Surprisal, in bits, came from {_listed(models)}"
    if published := study["families"].get(family):
        said += f", as published by {published['credit'].rstrip('.')}"
    elif len(texts := cells["training_text"].dropna().unique()):
        said += f" (trained here on {_listed(texts)}, unless pretrained)"
    said += f", with the context {_listed(cells['context'].unique(), 'or')}"
    corrected = is_corrected(cells)
    how = "with" if corrected.all() else "with and without" if corrected.any() else "without"
    return f"{said}, {how} the word-boundary correction ({CITATIONS['correction']})."


def _regression(name: str, cells: pd.DataFrame, study: Mapping[str, Any]) -> str:
    def among(column: str, conjunction: str = "or") -> str:
        return _listed(cells.get(column, pd.Series()).dropna().unique(), conjunction)

    credit = study.get("protocols", {}).get(name)
    units = {"means": "each word's mean", "readers": "each reader's"}
    rows = _listed(map(units.get, cells["protocol.rows"].unique()), "or")
    logged = "log " * (cells["protocol.transform"].iloc[0] == "log")
    said = [
        f"Under {name}{f' (after {credit})' if credit else ''}, {rows} {logged}time was modelled."
    ]
    if cells["measure"].isin(EYE_MEASURES).any():
        said.append(f"Skips were {among('protocol.skips').replace('zero', 'counted as 0 ms')}.")
    if rules := among("protocol.exclude"):
        said.append(f"Rows were excluded for {rules}.")
    said += dict.fromkeys(re.findall(r"The exclusion [^.]*\.", " ".join(cells["notes"])))
    if whose := among("frequency"):
        said.append(
            f"Frequency was {whose}".replace("wordfreq's", f"wordfreq's ({CITATIONS['wordfreq']})")
            + "."
        )
    if among("protocol.unknown_words"):
        said.append("A word that wordfreq lacks counted as the rarest that it lists.")
    if among("protocol.centre"):
        said.append("Times and predictors were centred within each text.")
    estimator = cells["protocol.estimator"].iloc[0]
    citation = ESTIMATORS[estimator].citation
    cited = f" ({citation})" if citation else ", by maximum likelihood"
    said.append(
        f"The estimator was {estimator}{cited}, with the baseline {among('baseline_formula')}."
    )
    said.append(
        f"ΔLL is the gain in log-likelihood from the model's {among('protocol.predictors')}"
    )
    said[-1] += f", at lags up to {among('protocol.lags')}, {_listed(_testing(cells), 'or')}."
    if (cells["form"] != "surp_1").any():
        said.append(f"Its forms were {among('form', 'and')}.")
    if over := among("interval_over"):
        said.append(f"Intervals are 95% intervals over {over}, and tests are {among('test')}.")
    return " ".join(said)


def _testing(cells: pd.DataFrame) -> Iterator[str]:
    for folds, partition in (
        cells[["protocol.folds", "protocol.partition"]].drop_duplicates().to_numpy()
    ):
        half = f" of the {partition} half" if partition in ("even", "odd") else ""
        in_sample = "on a held-out quarter" if partition == "quarters" else "on the fitted rows"
        held_out = "texts, one at a time" if folds == BY_TEXT else f"rows in {folds} folds"
        yield (in_sample if pd.isna(folds) else f"on held-out {held_out}") + half


def _listed(items: Any, conjunction: str = "and") -> str:
    *most, last = list(map(str, items)) or [""]
    return f"{', '.join(most)} {conjunction} {last}" if most else last
