"""Entropy, temperature and the logit lens."""

import numpy as np
import pytest
import torch
from oracle import Oracle
from scipy.stats import entropy

import readscale

TEXT = "The zebra's dog ran home"
FORMULAS = {
    "shannon": lambda p: entropy(p, base=2),
    "renyi_1": lambda p: entropy(p, base=2),
    "renyi_0.5": lambda p: 2 * np.log2(np.sqrt(p).sum()),
    "renyi_2": lambda p: -np.log2((p**2).sum()),
    "renyi_inf": lambda p: -np.log2(p.max()),
}


def test_entropies_and_temperatures_come_from_one_call(tiny):
    folder, names = tiny(padding=2000), [*FORMULAS, *(f"{name}_sum" for name in FORMULAS)]
    scores = readscale.score(TEXT, folder, entropy=names, temperature=[1, 2.5, 0.5])
    for temperature, rows in scores.groupby("temperature"):
        oracle, words = Oracle(folder, temperature=temperature), TEXT.split()
        np.testing.assert_allclose(rows["surprisal"], oracle.words(TEXT, True), atol=1e-3)
        ids = oracle.start + oracle.encode(TEXT)
        ends = [1 + len(oracle.encode(" ".join(words[:i]))) for i in range(len(words) + 1)]
        for name, formula in FORMULAS.items():
            by_word = [
                [formula(oracle.next_token(ids[:n])) for n in range(ends[i], ends[i + 1])]
                for i in range(len(words))
            ]
            np.testing.assert_allclose(rows[name], [w[0] for w in by_word], atol=1e-3)
            np.testing.assert_allclose(rows[f"{name}_sum"], [sum(w) for w in by_word], atol=1e-3)


@pytest.mark.parametrize(
    ("architecture", "options", "layers"),
    [
        ("gpt2", {}, "transformer.h"),
        ("gpt_neox", {}, "gpt_neox.layers"),
        ("gemma2", {}, "model.layers"),
        ("xglm", {}, "model.layers"),
        ("opt", {"word_embed_proj_dim": 16, "do_layer_norm_before": False}, "model.decoder.layers"),
    ],
)
def test_the_lens_at_a_layer_equals_the_model_cut_off_there(tiny, architecture, options, layers):
    folder = tiny(architecture, **options)
    scores = readscale.score(TEXT, folder, layer=[1, 2, "last"])
    by_layer = {layer: rows["surprisal"] for layer, rows in scores.groupby("layer", sort=False)}
    oracle = Oracle(folder)
    for layer in (2, "last"):  # the last is normalised once, not twice
        np.testing.assert_allclose(by_layer[layer], oracle.words(TEXT, True), atol=1e-3)
    oracle.model.set_submodule(layers, torch.nn.ModuleList(oracle.model.get_submodule(layers)[:1]))
    np.testing.assert_allclose(by_layer[1], oracle.words(TEXT, True), atol=1e-3)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"layer": 3}, "no layer 3. Choices: 1 to 2, last"),
        ({"layer": 0}, "layers count from 1"),
        ({"temperature": 0}, "temperature: 0 is not valid"),
        ({"entropy": "renyi_0"}, "entropy: 'renyi_0' is not valid"),
        ({"temprature": 2}, "unknown key 'temprature'. Choices: context"),
    ],
)
def test_bad_settings(tiny, settings, message):
    with pytest.raises(readscale.ReadscaleError, match=message):
        readscale.score(TEXT, tiny(), **settings)
