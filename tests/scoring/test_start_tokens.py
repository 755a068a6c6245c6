import numpy as np
import pytest
from oracle import Oracle

import readscale
from readscale import ReadscaleError, ReadscaleWarning

TEXT = "Dogs bark. Hi there"


@pytest.mark.parametrize(
    ("options", "start"),
    [
        pytest.param({}, "<s>", id="BOS and not EOS"),
        pytest.param({"adds": "<s>"}, "<s>", id="once, though the tokenizer adds it"),
        pytest.param({"adds": "</s>"}, "</s>", id="the tokenizer's own choice, as in OPT and XGLM"),
        pytest.param({"bos": None, "bos_token_id": 0}, "<s>", id="only in the configuration"),
        pytest.param({"bos": None}, "</s>", id="the end of text, where there is no BOS"),
        pytest.param({"bos": None, "bos_token_id": 70}, "</s>", id="never a word piece"),
    ],
)
def test_the_start_token(tiny, options, start):
    folder = tiny(**options)
    scores = readscale.score(TEXT, folder)
    assert scores.attrs["settings"]["start_token"] == start
    np.testing.assert_allclose(
        scores["surprisal"], Oracle(folder, start).words(TEXT, True), atol=1e-3
    )


def test_a_start_token_beyond_the_embeddings_leaves_the_first_word_missing(tiny):
    folder = tiny(bos="<new>", eos=None, padding=-1)
    with pytest.warns(ReadscaleWarning) as caught:
        scores = readscale.score(TEXT, folder, boundary_correction=False)
    assert "no start token" in str(caught[0].message)
    assert list(scores["surprisal"].isna()) == [True, False, False, False]
    np.testing.assert_allclose(
        scores["surprisal"], Oracle(folder, None).words(TEXT, False), atol=1e-3
    )


def test_a_newline_can_be_the_start_token(tiny):
    scores = readscale.score(TEXT, tiny(), start_token="\n")
    np.testing.assert_allclose(
        scores["surprisal"], Oracle(tiny(), "Ċ").words(TEXT, True), atol=1e-3
    )


@pytest.mark.filterwarnings("ignore::readscale.ReadscaleWarning")
def test_a_single_token_with_no_start_token_is_missing(tiny):
    assert readscale.score("a", tiny(), start_token="none")["surprisal"].isna().all()


def test_a_start_token_must_be_one_token(tiny):
    with pytest.raises(ReadscaleError, match="'two words' is not one token"):
        readscale.score(TEXT, tiny(), start_token="two words")
