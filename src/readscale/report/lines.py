"""Decides which results a line may join, and what the line is called."""

from dataclasses import dataclass

import pandas as pd

from readscale.languages import LANGUAGE_NAMES

PUBLISHED, OUTSIDE = "published scores", "outside its languages"
SETTINGS = ("context", "boundary_correction", "temperature", "layer", "window_scheme", "dtype")


@dataclass(frozen=True)
class Axis:
    name: str
    column: str
    title: str
    line_per: str  # family or model


AXES = (
    Axis("parameters", "parameters", "Parameters", "family"),
    Axis("tokens", "training_tokens", "Training tokens", "family"),
    Axis("perplexity", "ppl_word", "Perplexity per word", "family"),
    Axis("context", "context", "Preceding words", "model"),
    Axis("temperature", "temperature", "Temperature", "model"),
    Axis("layer", "layer", "Layer", "model"),
)


def arrange(results: pd.DataFrame, axis: Axis) -> pd.DataFrame:
    """Add `x`, `order` along it, `panel`, the legend's `series`, and `line`."""
    traits = pd.DataFrame({key: f"{key} " + results[key].fillna("unstated") for key in SETTINGS})
    traits["boundary_correction"] = results["boundary_correction"].map(
        {"True": "corrected", "False": "uncorrected"}
    )
    traits["start"] = (results["start_token"] == "none").map(
        {True: "no start token", False: "start token"}
    )
    traits = traits.drop(columns=axis.column, errors="ignore")

    x = order = results[axis.column]
    if axis.name == "context":
        x, order, traits["scope"] = zip(*results["context"].map(_place_context), strict=True)
    elif axis.line_per == "model":
        order = x.replace("last", "inf").astype(float)
    else:
        # Checkpoints make a line per model, except along size, where they make one per step.
        parts = results["model"].str.partition("@")
        checkpoint = parts[2] if axis.name == "parameters" else parts[0]
        traits["checkpoint"] = checkpoint.where(parts[1] != "", "")

    series, published = results["family"], results["labels"].str.contains(PUBLISHED)
    if axis.line_per == "model":
        is_shared = results.groupby("model")["family"].transform("nunique") > 1
        series = results["model"].mask(is_shared, results["model"] + " (" + series + ")")
    series = series.mask(published & ~series.str.contains("published"), series + " (published)")
    for name, trait in traits.items():
        varies = trait.groupby(results["family"]).transform("nunique") > 1
        if name == "context":  # it matters more than size, so it is named between families too
            varies |= (trait != "context text") & (trait.nunique() > 1)
        series = series.mask(varies & (trait != ""), series + ", " + trait)
    series += results["labels"].map(_own_labels(results))
    return results.assign(
        x=x,
        order=order,
        panel=results["language"].map(lambda code: LANGUAGE_NAMES.get(code, code)),
        series=series,
        line=series + results["row_set"],
        published=published,
        outside=results["labels"].str.contains(OUTSIDE),
    )


def worth_drawing(points: pd.DataFrame, axis: Axis) -> pd.DataFrame:
    """Leave out points with no place on the axis, and families that do not move along it."""
    points = points[points["order"].notna()]
    if axis.line_per == "family":
        points = points[points["order"] > 0]  # the scale is logarithmic
    along = points.groupby(["panel", "series"])["x"]
    keep = along.transform("nunique") > 1
    if axis.name in ("parameters", "perplexity"):
        keep |= along.transform("size") == 1
    return points[keep]


def common_labels(results: pd.DataFrame) -> list[str]:
    each = [labels.split("; ") for labels in results["labels"]]
    return [
        label
        for label in each[0]
        if label not in ("", PUBLISHED, OUTSIDE) and all(label in labels for labels in each)
    ]


def _own_labels(results: pd.DataFrame) -> dict[str, str]:
    """The labels that neither a line's style nor the subtitle shows go into the legend."""
    shown = {"", PUBLISHED, OUTSIDE, *common_labels(results)}
    return {
        labels: "".join(f" ({label})" for label in labels.split("; ") if label not in shown)
        for labels in results["labels"].unique()
    }


def _place_context(context: str) -> tuple[str, float, str]:
    """A context's tick, its rank, and the rule by which it was cut."""
    scope, _, rest = context.partition(":")
    length, _, erasure = (rest or scope).partition(":")
    tick = "sentence" if length == "all" else length
    rank = float(tick) if tick.isdigit() else {"sentence": 1e9, "text": 2e9}.get(tick, float("nan"))
    rule = "within the sentence" if rest else "across sentences"
    return tick, rank, f"{rule}, {erasure}" if erasure else rule
