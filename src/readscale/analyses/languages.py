"""This analysis pools the languages: their mean fit, trend with size, and perplexity."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pandas as pd

from readscale.analyses import trend
from readscale.analyses.evidence import Evidence, Tables, as_row, correlation, groups
from readscale.analyses.settings import LanguageSettings
from readscale.labels import join_labels
from readscale.results import SETTINGS
from readscale.stats.inference import ratio_over_clusters

FAMILIES = {
    "Indo-European": "da de el en es hi is it nl no pt ru sr",
    "Uralic": "et fi",
    "Afro-Asiatic": "he",
    "Turkic": "tr",
    "Koreanic": "ko",
    "Japonic": "ja",
    "Sino-Tibetan": "zh",
}
FAMILY_OF = {code: family for family, codes in FAMILIES.items() for code in codes.split()}
INCOMPARABLE = "perplexity per word, which does not compare across languages"
EARLY, LATE = "first_fixation", "total"


def find(evidence: Evidence, settings: LanguageSettings) -> Tables:
    tables: Tables = defaultdict(list)
    model = ["corpus", "measure", "protocol", "family", "model", *SETTINGS]
    for keys, cells in groups(evidence.plain, model):
        if len(cells) < 3:
            continue
        counts = {"languages": len(cells), "parameters": cells["parameters"].astype(float).median()}
        counts |= {
            "helps_in": (cells["dll_low"] > 0).sum(),
            "hurts_in": (cells["dll_high"] < 0).sum(),
        }
        tables["language_means"].append(keys | counts | _mean(cells["dll_per_row"]))

        given = settings.perplexities.get(keys["family"])
        if not given:
            keys["labels"] = join_labels([keys["labels"], INCOMPARABLE])
        points = (
            cells[["language"]]
            .assign(
                language_family=cells["language"].map(lambda code: FAMILY_OF.get(code, code)),
                perplexity=cells["language"].map(given) if given else cells["ppl_word"],
                estimate=cells["dll_per_row"],
            )
            .dropna()
        )
        families = points.groupby("language_family", as_index=False).mean(numeric_only=True)
        for level, group in (("language", points), ("language family", families)):
            tables["language_points"] += [
                keys | {"level": level} | p for p in group.to_dict("records")
            ]
            if len(group) > 3 and group["perplexity"].nunique() > 1:
                test = correlation(group["perplexity"], group["estimate"])
                tables["language_correlations"].append(keys | {"level": level} | test)
    tables["language_trends"] += _trends(evidence)
    return tables


def _mean(values: pd.Series) -> dict[str, float]:
    """Give the mean, with a t interval over languages."""
    return as_row(ratio_over_clusters(values, pd.Series(1, values.index)))


def _trends(evidence: Evidence) -> Iterator[dict[str, Any]]:
    slopes = [
        keys | {"slope": line["dll_per_row"] @ trend.size_weights(line)}
        for keys, line in trend.lines(evidence)
    ]
    for keys, group in (
        groups(pd.DataFrame(slopes), ["corpus", "protocol", "family", "line"]) if slopes else ()
    ):
        table = group.pivot_table("slope", "language", "measure", sort=False)
        if EARLY in table and LATE in table:
            table[f"{LATE} less {EARLY}"] = table[LATE] - table[EARLY]
        for measure, values in table.items():
            if values.count() >= 3:
                yield (
                    keys
                    | {"measure": measure, "languages": values.count()}
                    | _mean(values.dropna())
                )
