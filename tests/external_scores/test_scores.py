import json
import math

import pandas as pd
import pytest

from readscale import ReadscaleError
from readscale.external_scores.release import Release
from readscale.external_scores.scores import published_scores

WORDS = pd.DataFrame({"word": ["He", "peaked", "out.", "So", "null"], "sentence": [1, 1, 1, 2, 2]})
WORDS = WORDS.assign(text="1", position=range(1, 6), area=[1.0, 2, 3, 4, 5])
NAN, BITS = math.nan, 1 / math.log(2)


@pytest.fixture
def scores(tmp_path):
    def read(format, content, model="m", corrected=False, words=None, **release):
        files = {"scores": tmp_path / "scores", "words": tmp_path / "words"}
        files["scores"].write_text(content)
        files["words"].write_text(json.dumps(words))
        given = {"unit": "nats", "context": "text", "start_token": "<s>"} | release
        described = Release(format=format, corpus_format="", scores={}, credit="", **given)
        return published_scores(described, files, model, WORDS, corrected)[0]

    return read


def same(column, expected):
    return list(column) == pytest.approx(expected, nan_ok=True)


def test_a_word_that_differs_is_missing_and_nats_become_bits(scores):
    rows = "".join(
        f"0\t{w}\t{n}\t{2 * n}\n" for n, w in enumerate(["He", "peeked", "out.", "So", "null"], 1)
    )
    content = "text_id\tword\tsurprisal\tsurprisal_buggy\n" + rows
    table = scores("pimentel_meister", content, corrected=True)
    assert same(table["surprisal"] / BITS, [1, NAN, 3, 4, 5])
    assert same(table["uncorrected"] / BITS, [2, NAN, 6, 8, 10])


def test_tokens_add_up_to_words_and_a_first_word_is_not_half_scored(scores):
    tokens = [("H", ""), ("e", 1), (" peak", 2), ("ed", 3), (" out", 4), (".", 5), (" null", 6)]
    rows = "".join(f"{token},{nats},1\n" for token, nats in tokens)
    table = scores("hoover", "token,surprisal,string_id\n" + rows, start_token="none")
    assert same(table["surprisal"] / BITS, [NAN, 5, 9, NAN, 6])
    assert same(table["tokens"], [NAN, 2, 2, NAN, 1])


def test_stories_are_found_by_key(scores):
    words = {"2": [["Other"]], "1": [["He", "peaked", "out."], ["So", "null"]]}
    table = scores("kuribayashi", json.dumps({"1": [[1, 2, 3], [4, 5]], "2": [[9]]}), words=words)
    assert same(table["surprisal"] / BITS, [1, 2, 3, 4, 5])


def test_a_score_goes_to_the_models_word_and_not_to_its_row(scores):
    rows = "m,7,1,1,peaked,2\nm,7,1,2,out.,3\nother,8,1,3,So,9\nm,7,1,3,So,4\n"
    table = scores("wilcox_emnlp", "model,model_size,sample_id,word_id,word.x,surp\n" + rows)
    assert same(table["surprisal"] / BITS, [NAN, 2, 3, 4, NAN])


def test_a_zero_or_a_sentences_first_word_is_no_score(scores):
    columns = [
        prefix + name for name in ("ent", "freq", "len") for prefix in ("", "prev_", "prev2_")
    ]
    table = pd.DataFrame({"model_ia": ["He", "peaked", "x", "So", "null"], "surp": [1, 2, 3, 4, 0]})
    table = table.assign(model="m", trialid=1, ianum=range(1, 6), prev_surp=1, prev2_surp=1)
    content = table.assign(**dict.fromkeys(columns, 1)).to_csv(index=False)
    table = scores("wilcox_tacl", content, unit="bits", context="sentence", start_token="none")
    assert same(table["surprisal"], [NAN, 2, NAN, NAN, NAN])
    assert same(table["table/surprisal_lag0"], [1, 2, NAN, 4, 0])


def test_scores_for_another_corpus_are_refused(scores):
    with pytest.raises(ReadscaleError, match="No word of scores matches"):
        scores("hoover", "token,surprisal,string_id\nZzz,1,1\n")
