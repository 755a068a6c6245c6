import math

import numpy as np
import pandas as pd
import pytest
from transformers import AutoTokenizer

from readscale import ReadscaleError
from readscale.external_scores.given import given_scores
from readscale.external_scores.release import GivenScores

WORDS = pd.DataFrame({"word": ["The", '"così"', "=猫"], "position": [1, 2, 3]})
WORDS = WORDS.assign(language="en", text="7", sentence=[1, 1, 2])


@pytest.fixture
def bits(tmp_path):
    def read(columns, unit="bits", **own):
        pd.DataFrame({"text": 7} | columns).to_csv(tmp_path / "s.csv", index=False)
        scores, _ = given_scores(GivenScores(unit=unit, **own), tmp_path / "s.csv", WORDS)
        return list(scores["surprisal"].fillna(-1))

    return read


@pytest.mark.parametrize(
    ("unit", "value"),
    [
        ("bits", 3),
        ("nats", math.log(8)),
        ("probability", 0.125),
        ("percent", 12.5),
        ("log_probability", math.log(0.125)),
        ("log10_probability", math.log10(0.125)),
    ],
)
def test_units(bits, unit, value):
    assert bits({"word": WORDS["word"], "p": value}, unit, column="p") == pytest.approx([3] * 3)


def test_words_with_positions_may_be_some_of_them_from_0_and_guarded(bits):
    assert bits({"position": [2, 0], "word": ["'=猫", "The"], "surprisal": [5, 4]}) == [4, -1, 5]


@pytest.mark.parametrize(
    ("tokens", "expected"),
    [
        (["<s>", "The", " ", '"', "così", '"', " =", "猫"], [1, 4, 2]),
        (["▁The", '▁"cos', "<0xC3>", "<0xAC>", '"', "▁=猫", "</s>"], [1, 4, 1]),
        (["The", ' "così" =', "猫"], [1, -1, -1]),
        (["the", "``", "cosi", "''", "=", "##猫", "<eos>"], [1, 3, 2]),
        (["[CLS]", "The", '"', "UNK-LC", '"', "=", "<unk>"], [1, -1, -1]),
        (["<unk>", "<unk>", "=@@", "猫</w>"], [-1, -1, 2]),
    ],
)
def test_tokens_are_summed_by_word(bits, tokens, expected):
    assert bits({"token": tokens, "surprisal": 1}) == expected


def test_tokens_as_gpt2_writes_them(bits):
    tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
    counts = [len(tokenizer.tokenize(word)) for word in ("The", ' "così"', " =猫")]
    assert bits({"token": tokenizer.tokenize('The "così" =猫'), "surprisal": 1}) == counts


def test_zeros(bits):
    assert bits({"word": WORDS["word"], "surprisal": [0, 0, 0]}) == [-1, 0, -1]
    assert bits({"token": ["The", '"così"', "=", "猫"], "surp": [1, 2, 0, 3]}) == [1, 2, -1]
    cloze = {"word": WORDS["word"], "cloze": [np.nan, 0, 1]}
    assert bits(cloze, "probability", zero=0.25) == [-1, 2, 0]
    with pytest.raises(ReadscaleError, match="row 3: a probability of 0 has infinite surprisal"):
        bits(cloze, "probability")


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"word": WORDS["word"], "logprob": -2}, "row 2: -2 is impossible in the unit bits"),
        ({"token": ["The", "dog"], "surp": 1}, 'row 3: the tokens must spell .* “"così'),
        ({"token": ["The"], "surp": 1}, "scores of text 7 end before"),
        ({"word": ["The", "x"], "position": [1, 2], "surp": 1}, "row 3: position 2 .* is “x” here"),
        ({"word": "The", "position": 1, "surp": [1, 2]}, "row 3: this word has another score"),
        ({"word": ["The"], "text": 8, "surp": 1}, "row 2: the corpus has no text 8"),
    ],
)
def test_scores_that_do_not_fit_are_refused(bits, columns, message):
    with pytest.raises(ReadscaleError, match=message):
        bits(columns)
