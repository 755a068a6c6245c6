"""`make methods` tells a refactoring from a change of values."""

import shutil
from pathlib import Path

from methods.update import compare_outputs
from projects import ROOT


def ngram_study(_root):
    family = {"languages": "qaa", "train": {"text": {"simulated": 1500}, "vocabulary": 300}}
    return {
        "corpora": {"simulated": {"languages": "qaa", "simulation": {"readers": 2}}},
        "families": {"own": family | {"models": {"counts": {"kind": "ngram", "order": 2}}}},
    }


def test_a_changed_trainer_does_not_hide_that_the_text_and_the_scorer_are_unchanged(tmp_path):
    edited = tmp_path / "edited"
    shutil.copytree(ROOT / "src", edited / "src")
    for module, old, new in (
        ("training/kneser_ney.py", "text.share(recipe.fraction)", "text.share(0.5)"),
        ("training/preparation.py", "_up_to", "_first_lines"),
        ("scoring/scorer.py", "_between", "_scaled"),
    ):
        path = edited / "src/readscale" / module
        path.write_text(path.read_text().replace(old, new))
    methods = {"train/kneser_ney", "train/text", "score/model", "score/published"}
    studies = {ngram_study: ("prepare", "train", "score")}
    assert compare_outputs(ROOT, edited, tmp_path, methods, studies) == {
        "train/kneser_ney": [Path("models/trained/own/qaa/counts")],
        "train/text": [],
        "score/model": [],
    }
