"""Times the small jobs that a user tries first: loading a model, single sentences, one table."""

import tempfile
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median
from unittest.mock import patch

import numpy as np
import pandas as pd
import torch
import transformers
from harness import corpus_words, run_in
from minicons.scorer import IncrementalLMScorer
from products import best_product_rate
from scoring_speed import note_products, their_texts
from verdicts import check, finish, note, race, seconds

import readscale

MODEL, TOLERATED_BITS = "openai-community/gpt2", 0.001
SENTENCES, SINGLE_CALLS, BATCHES = 1000, 30, (4, 8, 16, 32, 64)
WORDS, READERS = 10_000, 20


def load_peer() -> IncrementalLMScorer:
    return IncrementalLMScorer(MODEL, dtype=torch.float32)


def time_loading() -> None:
    load_peer(), readscale.load_model(MODEL)  # which imports all that they need

    def load_unprobed() -> None:
        with patch("readscale.scoring.probe_records.recall", return_value=None):
            readscale.load_model(MODEL)

    entrants = {"first": load_unprobed, "later": partial(readscale.load_model, MODEL)}
    times = race(entrants | {"theirs": load_peer}, rounds=5)
    ratio = times["later"] / times["theirs"]
    finding = f"{times['later']:.2f} s against {times['theirs']:.2f} s, {ratio:.1f}× (at most 2×)"
    check("Loading GPT-2", finding, ratio <= 2)
    note(f"The first time on a machine, when it is probed: {times['first']:.2f} s")


def separate_sentences() -> list[list[str]]:
    """Give distinct sentences: those of Natural Stories, and then of other English corpora."""
    corpora = map(corpus_words, ["natural_stories", "brown_means", "provo_means", "ucl"])
    grouped = (words.groupby(["text", "sentence"], sort=False)["word"] for words in corpora)
    distinct = dict.fromkeys(" ".join(words) for groups in grouped for _, words in groups)
    # Some of a corpus's regions hold two words, which both tools score separately.
    return [sentence.split() for sentence in islice(distinct, SENTENCES)]


def ours(sentences: list[list[str]]) -> np.ndarray:
    return readscale.score([" ".join(words) for words in sentences], MODEL)["surprisal"].to_numpy()


def compare(label: str, sentences: list[list[str]], work: dict, goal: float, rounds: int) -> float:
    """Time both tools, check that their scores agree, and return our seconds."""
    scores = {}
    times = race({who: lambda who=who: scores.update({who: work[who]()}) for who in work}, rounds)
    # minicons does not correct a sentence's first word.
    first_words = np.cumsum([0, *map(len, sentences[:-1])])
    difference = np.delete(np.abs(scores["ours"] - scores["theirs"]), first_words).max()
    ratio = times["theirs"] / times["ours"]
    finding = f"{times['ours']:.2f} s against {times['theirs']:.2f} s, {ratio:.1f}×"
    check(label, f"{finding} (at least {goal}×)", ratio >= goal)
    check(f"{label}, equal scores", f"within {difference:.5f} bits", difference < TOLERATED_BITS)
    return times["ours"]


def time_sentences() -> None:
    peer, sentences = load_peer(), separate_sentences()
    # minicons leaves the end of the text out of a word boundary; this costs it no time.
    peer.bow_subword_idx.append(peer.tokenizer.eos_token_id)
    short = [words for words in sentences if len(words) <= 15][:SINGLE_CALLS]
    ours(short), their_texts(peer, short, 4)  # which loads our model, and warms both up
    single = {
        "ours": lambda: np.concatenate([ours([words]) for words in short]),
        "theirs": partial(their_texts, peer, short, 1),
    }
    compare(f"{len(short)} calls of one short sentence", short, single, goal=1, rounds=3)

    # Sorted by length, so that minicons spends little on padding.
    sentences.sort(key=lambda words: len(peer.tokenizer.encode(" ".join(words))))
    stretches = [words for at in (250, 700) for words in sentences[at : at + 64]]
    batch = min(BATCHES, key=lambda size: seconds(partial(their_texts, peer, stretches, size)))
    work = {
        "ours": partial(ours, sentences),
        "theirs": partial(their_texts, peer, sentences, batch),
    }
    label = f"{len(sentences):,} sentences, against batches of {batch}"
    taken = compare(label, sentences, work, goal=2.5, rounds=1)
    note_products(work["ours"], taken, best_product_rate())


def times_with_scores() -> pd.DataFrame:
    random = np.random.default_rng(0)
    words = corpus_words("natural_stories")[["text", "position", "word"]][:WORDS]
    words["bits"] = random.gamma(2, 3, len(words))
    table = pd.concat(words.assign(reader=reader) for reader in range(READERS))
    table["rt"] = (300 + 4 * table["bits"] + random.normal(0, 50, len(table))).round()
    return table


def time_evaluate() -> None:
    """Time the whole process, on a table that has every reader's time and a column of scores."""
    command = ["readscale", "evaluate", "times.csv", "--language", "en", "--scores", "bits=bits"]
    with tempfile.TemporaryDirectory() as folder:
        times_with_scores().to_csv(Path(folder, "times.csv"), index=False)
        taken = median(seconds(partial(run_in, Path(folder), *command)) for _ in range(5))
    label = f"readscale evaluate, {WORDS:,} words by {READERS} readers"
    check(label, f"{taken:.1f} s (at most 5 s)", taken <= 5)


if __name__ == "__main__":
    transformers.logging.disable_progress_bar()
    time_evaluate()
    time_loading()
    time_sentences()
    finish()
