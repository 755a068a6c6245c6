"""Short samples of the other benchmarks' work, which run under the last release too.

`since_release.py` writes their inputs, and runs this file with each readscale. It prints the
seconds of each sample as JSON.
"""

import json
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path

import pandas as pd
from additive_models import BY_WORD, SLOPES, formula_of
from harness import corpus_words, run_in, sample_words
from mixed_designs import EXPERIMENT_FORMULAS, FORMULAS, experiment
from training_cases import SHAPES, TINY, million_words, tokenised
from verdicts import seconds

import readscale
from readscale.config.load import parse_study
from readscale.corpora.sources import MIRROR
from readscale.models.pcfg.grammar import estimate
from readscale.models.pcfg.surprisal import sentence_bits
from readscale.models.pcfg.treebank import read_trees
from readscale.pipeline.stages import prepare
from readscale.pipeline.stages.plan import prepare_spec
from readscale.stats.additive.model import fit_additive
from readscale.training import kneser_ney
from readscale.training.neural import Run
from readscale.training.recipe import NeuralRecipe, NGramRecipe

MODEL = "openai-community/gpt2"
Samples = Iterator[tuple[str, Callable[[], object]]]


def commands(inputs: Path) -> Samples:
    entry = {"path": str(inputs / "areas.csv"), "languages": "en"}
    corpus = parse_study({"corpora": {"t": entry}, "families": {"gpt2": {}}}).corpora["t"]
    yield "Storing a table", partial(prepare.run, prepare_spec("t", corpus))
    yield "readscale --help", lambda: [run_in(Path(), "readscale", "--help") for _ in range(5)]
    options = ["--language", "en", "--scores", "bits=bits", "--protocol", "wilcox2023"]
    evaluate = partial(run_in, Path(), "readscale", "evaluate", str(inputs / "times.csv"))
    yield "readscale evaluate", partial(evaluate, *options)


def regressions(inputs: Path) -> Samples:
    small = experiment()
    readscale.lmer(EXPERIMENT_FORMULAS["intercepts"], small)  # so that no import is timed
    formulas = [*EXPERIMENT_FORMULAS.values()] * 5
    yield "Small mixed models", lambda: [readscale.lmer(formula, small) for formula in formulas]
    for design, formula in FORMULAS.items():
        rows = pd.read_parquet(inputs / f"{design}.parquet")
        yield f"A mixed model, {design}", partial(readscale.lmer, formula, rows)
    rows = pd.read_parquet(inputs / "additive.parquet")
    yield "Additive models", lambda: [fit_additive(formula_of(design), rows) for design in SLOPES]
    words = rows.groupby("word").mean().head(2000)
    yield "Small additive models", lambda: [fit_additive(BY_WORD, words, "gcv") for _ in range(100)]


def trainers(_: Path) -> Samples:
    folder = Path(os.environ[MIRROR]) / "training_text"
    lines, made = million_words(folder), []
    yield "A tokenizer", lambda: made.append(tokenised(lines))
    yield "A 5-gram", partial(kneser_ney.train, NGramRecipe(kind="ngram"), made[0], Path())
    grammar, words = estimate(read_trees(folder / "en.trees.gz")), corpus_words("natural_stories")
    sentences = words.groupby(["text", "sentence"])["word"].agg(list)[:40]
    yield "The PCFG", lambda: [sentence_bits(grammar, sentence) for sentence in sentences]
    for name, shape in SHAPES.items():
        updates = 50 if name in TINY else 1
        recipe = NeuralRecipe.parse({"kind": "transformer", "updates": 1000} | shape)
        run = Run(recipe, made[0], Path(os.devnull))
        run.update(1)
        yield f"Training {name}", lambda r=run, n=updates: [r.update(2 + at) for at in range(n)]


def scorers(_: Path) -> Samples:
    words = sample_words()
    sentences = [" ".join(words[at : at + 12]) for at in range(0, 1200, 12)]
    score = partial(readscale.score, model=MODEL)
    score(sentences[:1])
    yield "Loading GPT-2", partial(readscale.load_model, MODEL)
    yield "Scoring whole texts", partial(score, [" ".join(words[:650]), " ".join(words[650:])])
    contexts = {"context": [1, 2, 4, 6, 9, 19], "boundary_correction": False}
    yield "Scoring six contexts", partial(score, [" ".join(words[:200])], **contexts)
    yield "Scoring single sentences", lambda: [score([sentence]) for sentence in sentences[:30]]
    yield "Scoring many sentences", partial(score, sentences)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        times = {
            name: seconds(work)
            for samples in (commands, regressions, trainers, scorers)
            for name, work in samples(Path(sys.argv[1]))
        }
    print(json.dumps(times))
