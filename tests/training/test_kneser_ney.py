import gzip
import json
import math
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from training.kenlm.sample import TEST, TRAINING

import readscale
from readscale import ReadscaleError, ReadscaleWarning
from readscale.training.kneser_ney import estimate

KENLM = json.loads((Path(__file__).parent / "kenlm/answers.json").read_text())


def stream(sentences):
    return np.array([0, *(id_ for sentence in sentences for id_ in [*sentence, 0])])


@pytest.mark.parametrize("order", range(2, 6))
def test_probabilities_are_kenlms(order):
    seen = sorted({word for sentence in TRAINING for word in sentence})
    ids, unknown = {word: id_ for id_, word in enumerate(seen, 2)}, 1
    training, test = (
        stream([ids.get(word, unknown) for word in sentence] for sentence in text)
        for text in (TRAINING, TEST)
    )
    model, fell_back = estimate(training, order, len(seen) + 2)
    assert (fell_back, unknown in test) == ([], True)
    np.testing.assert_allclose(model.logprobs(test) / math.log(10), KENLM[str(order)], atol=1e-5)


SENTENCES = st.lists(st.lists(st.integers(1, 6), min_size=1, max_size=7), min_size=1, max_size=12)


@given(SENTENCES, SENTENCES, st.integers(2, 5))
def test_every_next_token_distribution_sums_to_1(training, test, order):
    model, _ = estimate(stream(training), order, vocabulary=9)
    ids = stream(test)
    chunks = model.logits(torch.from_numpy(ids[None]), torch.arange(len(ids)), chunk=4)
    logprobs = torch.cat(list(chunks), dim=1).numpy()
    np.testing.assert_allclose(np.exp(logprobs).sum(axis=1), 1, atol=1e-5)
    np.testing.assert_allclose(
        logprobs[range(len(ids) - 1), ids[1:]], model.logprobs(ids), atol=1e-5
    )


def entry(probability, words, backoff=None):
    logs = [f"{math.log10(value):.7f}" if value else "-99" for value in (probability, backoff)]
    return "\t".join([logs[0], words, *(logs[1:] if backoff else [])])


# After <s>: dogs 0.6, and the rest 0.4 / 0.7 of their unigram probabilities.
ARPA = "\n".join(
    [
        *("\\data\\", "ngram 1=7", "ngram 2=2", "", "\\1-grams:", entry(0.05, "<unk>")),
        *(entry(0, "<s>", 0.4 / 0.7), entry(0.1, "</s>"), entry(0.3, "dogs", 0.5 / 0.8)),
        *(entry(0.2, "don't"), entry(0.25, "."), entry(0.1, '"')),
        *("", "\\2-grams:", entry(0.6, "<s> dogs"), entry(0.5, "dogs don't"), "", "\\end\\", ""),
    ]
)


@pytest.mark.parametrize("name", ["m.arpa", "m.arpa.gz"])
def test_an_arpa_file_is_scored_as_it_says(tmp_path, name):
    content = ARPA.replace("\n", "\r\n").encode()
    (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith("gz") else content)
    with pytest.warns(ReadscaleWarning) as caveats:
        scores = readscale.score('Dogs don\'t." cats ""dogs dogs', tmp_path / name, "sentence")
    expected = [0.6, 0.5 * 0.25 * 0.1, np.nan, 0.1 * 0.1 * 0.3, 0.3 * 0.5 / 0.8]
    np.testing.assert_allclose(2 ** -scores["surprisal"], expected, rtol=1e-4)
    assert "lower case" in " ".join(str(caveat.message) for caveat in caveats)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("ngram 2=2", "ngram 2=1", "does not follow the 1 2-grams"),
        ("dogs don't", "dogs bark", "line 16 is not a valid 2-gram, or has a word"),
        ("dogs don't", "<s> dogs", "a 2-gram is repeated"),
        ("\n\\end\\", "", "does not follow"),
        ("ngram ", "", "no counts"),
    ],
)
def test_a_faulty_arpa_file_is_refused(tmp_path, old, new, message):
    (tmp_path / "m.arpa").write_text(ARPA.replace(old, new))
    with pytest.raises(ReadscaleError, match=f"m.arpa is not a valid ARPA file: .*{message}"):
        readscale.score("dogs", tmp_path / "m.arpa")
