"""The speed of training.

It gives the neural models' tokens per second, also as a share of the machine's best rate of matrix
products. It also times the n-gram model and the PCFG.
"""

import os
import tempfile
from pathlib import Path

import numpy as np
import torch
from products import best_product_rate
from training_cases import SHAPES, TINY, million_words, tokenised
from verdicts import check, finish, note, seconds

from readscale.config.load import parse_study
from readscale.corpora.sources import MIRROR
from readscale.models.pcfg.grammar import estimate
from readscale.models.pcfg.surprisal import sentence_bits
from readscale.models.pcfg.treebank import read_trees
from readscale.pipeline.stages import prepare
from readscale.pipeline.stages.plan import prepare_spec
from readscale.training import kneser_ney
from readscale.training.neural import Run
from readscale.training.recipe import NeuralRecipe, NGramRecipe
from readscale.training.tokenised import TokenisedText

UPDATES, TINY_UPDATES = 7, 100


def counted_models(folder: Path) -> TokenisedText:
    lines = million_words(folder)
    made: list[TokenisedText] = []
    time = seconds(lambda: made.append(tokenised(lines)))
    with tempfile.TemporaryDirectory() as scratch:
        own = seconds(lambda: kneser_ney.train(NGramRecipe(kind="ngram"), made[0], Path(scratch)))
    finding = f"{own:.1f} s, after {time:.1f} s for the tokenizer (limit 30)"
    check("A 5-gram on a million words", finding, time + own < 30)

    study = parse_study({"corpora": {"natural_stories": {}}, "families": {"gpt2": {}}})
    words = prepare.read(prepare_spec("stories", study.corpora["natural_stories"])).words
    grammar = estimate(read_trees(folder / "en.trees.gz"))
    sentences = words.groupby(["text", "sentence"])["word"].agg(list)
    time = seconds(lambda: [sentence_bits(grammar, sentence) for sentence in sentences])
    check("The PCFG on Natural Stories", f"{time:.0f} s (limit 600)", time < 600)
    return made[0]


def neural_model(name: str, text: TokenisedText, precision: str) -> None:
    updates = TINY_UPDATES if name in TINY else UPDATES
    recipe = {"kind": "transformer", "updates": updates, "precision": precision} | SHAPES[name]
    run = Run(NeuralRecipe.parse(recipe), text, Path(os.devnull))
    times = [seconds(lambda n=n: run.update(n)) for n in range(1, updates + 1)]
    rate = run.recipe.batch / np.median(times[2:])
    # Forward and backward are 6 operations a weight; attention is not counted.
    weights = sum(weight.numel() for weight in run.weights if weight.dim() > 1)
    best = best_product_rate(run.dtype)
    share, label = 6e-9 * weights * rate / best, f"{name}, {weights / 1e6:.1f}M, {run.dtype}"
    finding = f"{rate:,.0f} tokens/s, {share:.0%} of {best:.0f} GFLOP/s"
    if name in TINY:
        check(label, f"{finding} (at least 50%)", share >= 0.5)
    else:
        note(f"{label}: {finding}")


if __name__ == "__main__":
    if not os.environ.get(MIRROR):
        raise SystemExit(f"The training benchmark needs the training text in {MIRROR}.")
    note(f"{torch.get_num_threads()} threads")
    million = counted_models(Path(os.environ[MIRROR]) / "training_text")
    for shape in SHAPES:
        for arithmetic in ("auto", "float32"):
            neural_model(shape, million, arithmetic)
    finish()
