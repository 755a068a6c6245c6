"""This analysis lists an experiment's observed effects beside those that each model predicts."""

from readscale.analyses.evidence import Evidence, Tables
from readscale.analyses.settings import NoSettings
from readscale.results import IDENTITY, response_unit


def find(evidence: Evidence, _settings: NoSettings) -> Tables:
    rows = [
        dict(cell[IDENTITY])
        | effect
        | {"unit": response_unit(cell).removeprefix("log "), "labels": cell["labels"]}
        for _, cell in evidence.results.iterrows()
        for effect in evidence.curves(cell).get("effects", ())
    ]
    return {"effects": rows}
