"""Models that a program holds, and DataFrames of words."""

import numpy as np
import pandas as pd
import pytest
import torch
from oracle import Oracle
from toy_corpus import interest_areas
from transformers import AutoModel, AutoModelForCausalLM, AutoTokenizer

import readscale
from readscale import ReadscaleError

TEXTS = {"b": "The dog ran to the old house.", "a": "Dogs bark, and the cat sat."}


@pytest.fixture
def held(tiny):
    return AutoModelForCausalLM.from_pretrained(tiny()), AutoTokenizer.from_pretrained(tiny())


@pytest.fixture(scope="module")
def words(tiny):
    oracle = Oracle(tiny(), start="<s>")
    rows = [
        {"item": name, "position": at, "word": word, "expected": bits}
        for name, text in TEXTS.items()
        for at, (word, bits) in enumerate(zip(text.split(), oracle.words(text, True), strict=True))
    ]
    return pd.DataFrame(rows)


def test_a_dataframe_comes_back_in_its_own_order(tiny, words):
    rows = pd.concat([words.assign(subject=name) for name in "xy"])
    shuffled = rows.sample(frac=1, random_state=0)
    renamed = shuffled.rename(columns={"item": "tale"})
    model = readscale.load_model(tiny())
    for given, columns in (
        (shuffled, None),
        (rows.drop(columns="position"), None),
        (renamed, {"text": "tale"}),
    ):
        scored = readscale.score(given, model, columns=columns)
        pd.testing.assert_frame_equal(scored.drop(columns="surprisal"), given)
        assert scored["surprisal"].tolist() == pytest.approx(given["expected"].tolist(), abs=1e-4)
    assert scored.attrs["settings"]["start_token"] == "<s>"


def test_several_contexts_give_the_rows_once_for_each(tiny, words):
    scored = readscale.score(words, tiny(), context=["text", 1])
    assert scored["context"].tolist() == ["text"] * len(words) + ["1"] * len(words)
    assert scored["word"].tolist() == words["word"].tolist() * 2
    with pytest.raises(ReadscaleError, match="has a column surprisal already"):
        readscale.score(words.assign(surprisal=0), tiny())
    with pytest.raises(ReadscaleError, match=r"row 2: the word is empty.*keep_default_na=False"):
        readscale.score(words.replace({"word": {"dog": None}}), tiny())


def test_the_versions_of_an_item_are_scored_apart_or_warned_of(tiny, words):
    versions = words.drop(columns="position").rename(columns={"item": "condition"}).assign(item=1)
    scored = readscale.score(versions, tiny(), columns={"condition": "condition"})
    assert scored["surprisal"].tolist() == pytest.approx(words["expected"].tolist(), abs=1e-4)
    with pytest.warns(readscale.ReadscaleWarning, match="read one after another"):
        readscale.score(versions, tiny())


def test_a_held_model_gives_its_folders_scores_and_is_left_as_it_was(held, words):
    model, tokenizer = held
    model.train().transformer.h[0].eval()
    before = [(type(layer), layer.training) for layer in model.modules()]
    weights = {name: values.clone() for name, values in model.state_dict().items()}
    for given in (held, (tokenizer, model), readscale.load_model(held)):
        scored = readscale.score(words, given)
        assert scored["surprisal"].tolist() == pytest.approx(words["expected"].tolist(), abs=1e-4)
    assert [(type(layer), layer.training) for layer in model.modules()] == before
    assert all(torch.equal(weights[name], values) for name, values in model.state_dict().items())
    assert all(weight.requires_grad for weight in model.parameters())


def test_a_hook_that_changes_the_output_a_little_is_heeded(held):
    model, tokenizer = held
    model.lm_head.register_forward_hook(lambda _layer, _inputs, logits: logits * 1.002)
    ids = torch.tensor(
        [[tokenizer.bos_token_id, *tokenizer.encode(TEXTS["a"], add_special_tokens=False)]]
    )
    expected = model(ids, labels=ids).loss.item() * (ids.shape[1] - 1) / np.log(2)
    scored = readscale.score(TEXTS["a"], held, boundary_correction=False)
    assert scored["surprisal"].sum() == pytest.approx(expected, abs=1e-4)


def test_analyse_takes_every_kind_of_model(tiny, held):
    table = interest_areas().iloc[:, [0, 1, 2, 3, 6]]
    models = {"folder": tiny(), "loaded": readscale.load_model(tiny()), "held": held}
    results = readscale.analyse(table, models, "en").results
    assert results["model"].tolist() == list(models)
    assert results["dll"].tolist() == pytest.approx([results["dll"][0]] * 3, abs=1e-3)
    assert results["parameters"].tolist() == [held[0].num_parameters()] * 3
    assert readscale.evaluate(table, held, "en")["dll"].item() == pytest.approx(results["dll"][2])


def test_what_is_no_usable_model_is_refused(tiny, held):
    for model, options, message in (
        (held[0], {}, r"as \(model, tokenizer\)"),
        ((AutoModel.from_pretrained(tiny()), held[1]), {}, "Load it with AutoModelForCausalLM"),
        (held, {"dtype": "bfloat16"}, "already loaded"),
        (held, {"revision": "main"}, "already loaded"),
    ):
        with pytest.raises(ReadscaleError, match=message):
            readscale.score("Dogs bark.", model, **options)
