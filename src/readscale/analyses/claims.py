"""This module gives each of a study's claims its verdict, by the rule that the study states."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from readscale.analyses.settings import Claim
from readscale.errors import ReadscaleError, first_line, warn
from readscale.labels import Label, split_labels

COLUMNS = ["claim", "paper_value", "our_value", "interval", "verdict", "differences", "rule"]
UNTESTABLE = "not testable with this data"
BOUNDS = {"estimate": ("low", "high"), "dll_per_row": ("dll_low", "dll_high")}


def judge(claims: Sequence[Claim], tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    rows = []
    for claim in claims:
        try:
            outcome = _judge(claim, tables.get(claim.table, pd.DataFrame()))
        except (NameError, KeyError, TypeError, ValueError, AttributeError) as error:
            columns = ", ".join(tables[claim.table])
            raise ReadscaleError(
                f"Cannot judge the claim “{claim.claim}”: {first_line(error)}. "
                f"The table {claim.table} has {columns}."
            ) from None
        rule = f"In {claim.table}{f' where {claim.where}' if claim.where else ''}: "
        rule += f"supported if {claim.supported}"
        rule += f"; contradicted if {claim.contradicted}" if claim.contradicted else ""
        rows.append(claim.model_dump() | {"rule": rule} | outcome)
    return pd.DataFrame(rows, columns=COLUMNS).astype("str").fillna("")


def _judge(claim: Claim, table: pd.DataFrame) -> dict[str, Any]:
    rows = table.query(claim.where, engine="python") if claim.where and len(table) else table
    if len(rows) > 1:
        raise ValueError(f"its `where` picks {len(rows)} rows, not one")
    if rows.empty or rows[claim.value].isna().all():
        warn(f"No row of {claim.table} can decide the claim “{claim.claim}”.")
        return {"verdict": UNTESTABLE}

    row = rows.iloc[0]
    bounds = row.reindex(
        BOUNDS.get(claim.value, [f"{claim.value}_low", f"{claim.value}_high"])
    ).dropna()
    interval = f"[{', '.join(map(_shown, bounds))}]" if len(bounds) else ""
    outcome = {"our_value": _shown(row[claim.value]), "interval": interval}
    supported, contradicted = (
        bool(rule and rows.eval(rule, engine="python").iloc[0])
        for rule in (claim.supported, claim.contradicted)
    )
    if supported and contradicted:
        raise ValueError("both of its rules hold")
    if Label.OUTSIDE_LANGUAGES in split_labels(row.get("labels", "")):
        return outcome | {"verdict": UNTESTABLE}
    verdict = "supported" if supported else "contradicted" if contradicted else "inconclusive"
    return outcome | {"verdict": verdict}


def _shown(value: Any) -> str:
    return (
        value
        if isinstance(value, str)
        else f"{value:.0f}"
        if abs(value) >= 1000
        else f"{value:.4g}"
    )
