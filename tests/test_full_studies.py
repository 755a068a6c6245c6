"""The papers' full grids: what they need, and a run of each with tiny stand-ins."""

import warnings

import pandas as pd
import pytest
from projects import ROOT
from stages import run_to_findings
from toy_corpus import interest_areas

from readscale import ReadscaleWarning
from readscale.config import catalogue
from readscale.config.corpora import catalogue_corpus
from readscale.figure_settings import Style
from readscale.report.layout import chart_of
from readscale.report.plots import finding_figures
from readscale.report.render import as_json
from readscale.report.style import Palette

PAPERS = "kuribayashi2021 kuribayashi2022 devarda2023 wilcox2023 shain2024 oh2023"
NEEDS = ["114,000,000 tokens of", "your copy of dundee", "xglm-4.5b", "mgpt", "wsj.mrg", "opt-66b"]
TINY = {"layers": 1, "width": 8, "hidden": 8, "heads": 1, "block": 32, "batch": 32, "warmup": 1}
TINY_LISTS = {"fraction": [1, 0.5], "updates": [1, 2], "seed": 1, "order": 2}
LANGUAGES = ["en", "fi", "de", "tr"]
# Stand-ins are not spread around a perplexity of 400, and lack GPT-3's scores.
UNTESTABLE = {"kuribayashi2021": 1, "shain2024": 1}


@pytest.fixture(autouse=True)
def offline_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.delenv("READSCALE_MIRROR", raising=False)


@pytest.mark.parametrize(("paper", "need"), list(zip(PAPERS.split(), NEEDS, strict=True)))
def test_plan_lists_what_is_needed(cli, tmp_path, paper, need):
    (tmp_path / "params.yaml").write_bytes((ROOT / f"studies/{paper}-full.yaml").read_bytes())
    code, out, _ = cli("plan")
    assert code == 0
    assert any(need in line for line in out.splitlines() if line.startswith(("Needed", "To down")))


def small_corpus(name, entry):
    areas = interest_areas(texts=5, words=40, readers=4)
    known = catalogue_corpus(name)
    if known.format == "meco_readers":
        keys = {"uniform_id": "participant_id", "ianum": "IA_ID", "ia": "IA_LABEL"}
        table = areas.rename(columns={old: new for new, old in keys.items()})
        number = table["unique_paragraph_id"].str[1].astype(int) + 1
        table = table.assign(ianum=table["ianum"] + 1, trialid=number, itemid=number, sentnum=1)
        rows = (
            table.assign(lang=code, uniform_id=code + table["uniform_id"]) for code in LANGUAGES
        )
        rows = [
            own.assign(IA_DWELL_TIME=own["IA_DWELL_TIME"] + at * (own["ianum"] % 3))
            for at, own in enumerate(rows)
        ]
        pd.concat(rows).to_csv(f"{name}.csv")
        return entry | {"path": f"{name}.csv", "languages": LANGUAGES}
    measure = pd.Series(entry.get("measures", known.measures))[0]
    areas["tag"] = areas["IA_LABEL"].map({"dog": "NNP", "ran": "VBD"}).fillna("NN")
    areas["OrthographicMatch"] = areas["IA_ID"] % 7 / 10
    areas.iloc[:, [0, 1, 2, 3, 6, -2, -1]].rename(columns={areas.columns[6]: measure}).to_csv(
        f"{name}.csv"
    )
    own = {"path": f"{name}.csv", "format": "table", "columns": {"tag": "tag"}}
    return own | {"measures": measure}


def small_family(name, entry, tiny):
    family = catalogue.entries("families").get(entry.get("base", name), {}) | entry
    models = (
        family["models"]
        if isinstance(family["models"], dict)
        else {key: {"id": key} for key in family["models"]}
    )
    small = {"languages": family["languages"], "scoring": family.get("scoring"), "models": {}}
    if "train" in family:
        train = family["train"]
        small["train"] = train | {"text": {"files": "text.txt"}, "vocabulary": 270}
    for at, (key, model) in enumerate(list(models.items())[:4]):
        recipe = family.get("train", {}) | model
        if "id" in model:
            model = {"id": tiny(hidden_size=16 * (at + 1), window=400)}
        elif recipe.get("kind") in ("transformer", "lstm"):
            lists = {k: v for k, v in TINY_LISTS.items() if isinstance(recipe.get(k), list)}
            model = model | TINY | {"width": 4 * (at + 1), "updates": 2} | lists
        elif "treebank" in model:
            model = model | {"treebank": "trees.mrg"}
        small["models"][key] = model
    return small


@pytest.mark.parametrize("paper", PAPERS.split())
def test_a_full_study_runs_with_stand_ins(paper, tiny, tmp_path):
    lines = interest_areas(texts=300, words=6, readers=1, seed=1).groupby("unique_paragraph_id")
    sentences = list(lines["IA_LABEL"].agg(list))
    (tmp_path / "text.txt").write_text("\n".join(map(" ".join, sentences)))
    trees = (f"(S {' '.join(f'(X{len(word)} {word})' for word in words)})" for words in sentences)
    (tmp_path / "trees.mrg").write_text("\n".join(trees))

    study = catalogue.read_yaml(ROOT / f"studies/{paper}-full.yaml")
    corpora = study["corpora"].items()
    kept = [
        item for item in corpora if paper != "shain2024" or item[0] in ("natural_stories", "provo")
    ]
    study["corpora"] = {name: small_corpus(name, entry) for name, entry in kept}
    study["families"].pop("gpt3-published", None)
    study["families"] = {n: small_family(n, entry, tiny) for n, entry in study["families"].items()}
    if isinstance(contexts := study["scoring"]["context"], list):
        study["scoring"]["context"] = [contexts[0], contexts[-1]]
    if paper == "wilcox2023":
        study["corpora"]["meco_wave1"]["measures"] = "gaze"
        study["protocols"]["wilcox2023-link"] = {"folds": 2, "bootstrap": 0}
    for protocol in study["protocols"].values():
        if protocol.get("deconvolution") == "paper":
            quick = {"ensemble": 1, "history": 2, "units": 2, "patience": 1, "tolerance": 9}
            protocol["deconvolution"] = quick

    with warnings.catch_warnings(action="ignore", category=ReadscaleWarning):
        found = run_to_findings(study)
    untestable = found["claims"].query("our_value == ''")["claim"]
    assert len(untestable) <= UNTESTABLE.get(paper, 0), list(untestable)
    for claim, judged in zip(study["claims"], found["claims"].itertuples(), strict=True):
        if judged.claim not in set(untestable):
            table = found[claim["table"]]
            rows = table.query(" ".join(claim["where"].split())) if "where" in claim else table
            values = [pytest.approx(v, rel=1e-3) for v in rows[claim.get("value", "estimate")]]
            assert float(judged.our_value) in values, judged.claim
    charts = [chart_of(figure, Style()) for figure in finding_figures(found, Palette())]
    assert charts
    assert all(as_json(chart)["datasets"] for chart in charts)
