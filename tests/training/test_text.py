from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from readscale import ReadscaleError
from readscale.config import catalogue
from readscale.corpora.artificial import training_sentences
from readscale.text import text_from_string, text_from_words
from readscale.training.lines import Overlap, read_lines
from readscale.training.preparation import tokenise, unigram_surprisals
from readscale.training.recipe import TextSource, Training
from readscale.training.tokenised import BOUNDARY, BREAK, PASSAGE_TOKENS

LINES = list(training_sentences("qaa", 3000))
FILES = TextSource(title="mine", files="any")


def made(lines=LINES, text=FILES, spaced=True, **settings):
    return tokenise(lines, Training(text=text, vocabulary=400, **settings), spaced)


def spelt(text, lines):
    pieces = np.split(lines.ids, lines.starts[1:])
    return [text.tokenizer.decode(ids.tolist()).strip() for ids in pieces]


@pytest.fixture(scope="module")
def text():
    return made()


def test_every_line_is_in_one_split_and_their_order_is_not_the_files(text):
    training, validation = spelt(text, text.training), spelt(text, text.validation)
    assert Counter(training + validation) == Counter(LINES)
    assert not set(training) & set(validation)
    assert 30 < len(validation) < 90
    assert made(LINES[::-1]).digest == text.digest


def test_wikitext_is_turned_back_into_text_as_people_write_it(tmp_path):
    (path := tmp_path / "wiki.txt").write_text(
        " = = Early life = = \n\n The well @-@ known ship ( 1 @,@ 200 tons , 3 @.@ 5 m ) "
        """wasn 't Smith 's ; he said " no " . \n"""
    )
    source = TextSource(**catalogue.entries("texts")["wikitext-103"])
    local = source.model_copy(update={"dataset": None})
    assert list(read_lines(local, [path], "en")) == [
        "Early life",
        """The well-known ship (1,200 tons, 3.5 m) wasn't Smith's; he said "no".""",
    ]


def test_smaller_fractions_lie_within_larger_ones(text):
    small, large = (spelt(text, text.share(fraction)) for fraction in (0.01, 0.1))
    assert large[: len(small)] == small
    assert len(text.share(0.1).ids) == pytest.approx(0.1 * len(text.training.ids), rel=0.01)


@given(st.text())
def test_the_tokenizer_encodes_any_text(text, string):
    string = f" <s>{string}"
    ids = text.tokenizer.encode(string).ids
    assert text.tokenizer.decode(ids) == text.tokenizer.normalizer.normalize_str(string)
    assert BOUNDARY not in ids


def test_short_lines_are_joined_unless_the_unit_is_the_sentence(text):
    passages = np.diff(np.flatnonzero(text.stream(text.training) == BOUNDARY))
    assert PASSAGE_TOKENS <= passages[:-1].min() <= passages.max() < 2 * PASSAGE_TOKENS
    sentences = made(unit="sentence")
    ids = sentences.stream(sentences.training)
    assert list(np.diff(np.flatnonzero(ids == BOUNDARY)) - 1) == list(sentences.training.lengths)


def test_breaks_cut_each_sentence_once_between_words(text):
    lines = text.share(0.1)
    ids = text.broken_stream(lines, seed=0)[:-1]
    pieces = np.split(ids, np.flatnonzero(ids <= BREAK)[1:])
    heads, tails = (
        [text.tokenizer.decode(piece[1:].tolist()).split() for piece in pieces if piece[0] == mark]
        for mark in (BOUNDARY, BREAK)
    )
    sentences = [line.split() for line in spelt(text, lines)]
    assert len(heads) == len(tails) == len(sentences)
    assert all(any(words[: len(head)] == head for words in sentences) for head in heads)
    assert all(any(words[-len(tail) :] == tail for words in sentences) for tail in tails)
    assert sum(map(len, heads + tails)) == sum(map(len, sentences))
    assert len(set(map(len, heads))) > 4


def test_unigram_surprisal_is_from_the_counts_of_subwords(text):
    counts = Counter(text.training.ids.tolist())
    total = len(text.training.ids) + text.vocabulary
    ids = text.tokenizer.encode(" zebra猫").ids
    bits = sum(-np.log2((counts[id_] + 1) / total) for id_ in ids)
    assert list(unigram_surprisals(text, ["zebra猫"]).iloc[0]) == pytest.approx([bits, len(ids)])


def test_overlap():
    read = text_from_string(
        "One two three four five six seven eight nine. We all sat down here. Go."
    )
    overlaps = Overlap([read], spaced=True)
    assert overlaps("so, TWO three four five six seven eight - nine")
    assert overlaps("Then we all sat down here, at last")
    assert not overlaps("Go. One two three four five six seven, all sat down here")
    phrases = ["あいうえおかきくけこ", "さしすせそたちつてと", "なにぬねの。"]
    overlaps = Overlap([text_from_words(phrases, [""] * 3, "ja")], spaced=False)
    assert overlaps("ん" + "".join(phrases)[2:22])
    assert not overlaps("ん" + "".join(phrases)[2:21])


def test_a_data_set_is_streamed_only_as_far_as_the_budget(tmp_path):
    (tmp_path / "README.md").write_text(
        "---\nconfigs:\n- config_name: v1.xx\n  data_files: xx.parquet\n---\n"
    )
    articles = ["\n\n".join(LINES[start : start + 10]) for start in range(0, 3000, 10)] * 10
    pd.DataFrame({"text": articles}).to_parquet(tmp_path / "xx.parquet")
    source = TextSource(
        title="t", dataset=str(tmp_path), config="v1.{language}", codes={"en": "xx"}
    )
    lines = read_lines(source, [], "en")
    assert 4950 < len(made(lines, source, tokens=5000).training.ids) <= 5000
    assert len(list(lines)) > 25_000


def test_files_may_have_a_bom_and_must_be_utf8(tmp_path):
    (tmp_path / "t.txt").write_bytes("\ufeffone  two\r\n\r\nthré\r\n".encode())
    assert list(read_lines(FILES, [tmp_path / "t.txt"], "en")) == ["one two", "thré"]
    (tmp_path / "t.txt").write_bytes("thré three".encode("cp1252"))
    with pytest.raises(ReadscaleError, match=r"Cannot read the training text .*t.txt: .*utf-8"):
        list(read_lines(FILES, [tmp_path / "t.txt"], "en"))


def test_too_little_text_is_refused():
    with pytest.raises(ReadscaleError, match=r"mine is too small .* 3 lines"):
        made(LINES[:3])
