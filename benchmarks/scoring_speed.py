"""The speed of readscale against minicons, and a check that their scores agree.

Both score the same words in float32, with the same number of threads.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from unittest.mock import patch

import numpy as np
import torch
import transformers
from harness import sample_words
from minicons.scorer import IncrementalLMScorer
from numpy.typing import NDArray
from products import best_product_rate
from verdicts import check, finish, note, race, seconds

from readscale.models import onednn
from readscale.scoring import white_space
from readscale.scoring.loading import load_model
from readscale.scoring.scorer import TokenScorer
from readscale.scoring.settings import Scoring
from readscale.text import text_from_string

# The largest difference allowed in bits, and the share of words that must be within it.
MODELS = {"openai-community/gpt2": (0.001, 1.0), "EleutherAI/pythia-160m": (0.01, 0.99)}
CONTEXTS = (1, 2, 4, 6, 9, 19)
CONTEXT_WORDS = 200
# For minicons only a space ends a word, so the scores compare only under that rule.
white_space.CHARACTERS = (" ",)

Bits = NDArray[np.float64]


def ours(model: TokenScorer, passages: Sequence[list[str]], scoring: Scoring) -> Bits:
    texts = [text_from_string(" ".join(words)) for words in passages]
    scored = model.score(texts, scoring).values()
    return np.concatenate([scores.table["surprisal"] for scores in scored])


def their_texts(peer: IncrementalLMScorer, passages: Sequence[list[str]], batch: int) -> Bits:
    bits = []
    for start in range(0, len(passages), batch):
        strings = [" ".join(words) for words in passages[start : start + batch]]
        encoded = peer.prepare_text(strings, bos_token=True)
        scores = peer.compute_stats(encoded, base_two=True, bow_correction=True)
        for ids, values in zip(encoded[0]["input_ids"].tolist(), scores, strict=True):
            starts = [0, *(i for i in range(1, len(values)) if peer.bow_subwords[ids[i + 1]])]
            bits += list(-np.add.reduceat(values, starts))
    return np.array(bits)


def their_contexts(peer: IncrementalLMScorer, words: list[str], batch: int) -> Bits:
    """Score each distinct pair of context and word once with minicons, batched by length."""
    pairs = [
        (" ".join(words[max(0, i - k) : i]), word) for k in CONTEXTS for i, word in enumerate(words)
    ]
    distinct = sorted(
        set(pairs), key=lambda pair: (len(peer.tokenizer.encode(" ".join(pair))), pair)
    )
    nats = {}
    for start in range(0, len(distinct), batch):
        chosen = distinct[start : start + batch]
        contexts, targets = map(list, zip(*chosen, strict=True))
        separators = [" " if context else "" for context in contexts]
        scores = peer.conditional_score(
            contexts, targets, separators, reduction=lambda x: -x.sum().item(), bos_token=True
        )
        nats |= dict(zip(chosen, scores, strict=True))
    return np.array([nats[pair] for pair in pairs]) / math.log(2)


def note_products(work: Callable[[], object], elapsed: float, best_rate: float) -> None:
    """Print the rate of the matrix products in the layers and the output layer.

    The products inside attention are not counted.
    """
    real, operations = onednn.linear, []

    def counted(
        inputs: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None
    ) -> torch.Tensor:
        operations.append(2 * inputs.numel() * weight.shape[0])
        return real(inputs, weight, bias)

    with patch.object(onednn, "linear", counted):
        work()
    rate = sum(operations) / elapsed / 1e9
    note(f"{rate:.0f} GFLOP/s, which is {rate / best_rate:.0%} of the best rate")


def compare(
    label: str,
    our_work: Callable[[], Bits],
    their_work: Callable[[int], Bits],
    batches: Sequence[int],
    target: float,
    best_rate: float,
) -> Bits:
    """Time both, and return how far apart their scores are."""
    difference = np.abs(our_work() - their_work(batches[-1]))  # which also warms them up
    batch = min(batches, key=lambda size: seconds(partial(their_work, size)))
    times = race({"ours": our_work, "theirs": partial(their_work, batch)})
    ratio = times["theirs"] / times["ours"]
    finding = f"{times['ours']:.2f} s against {times['theirs']:.2f} s (batches of {batch})"
    check(label, f"{finding}, {ratio:.1f}× (at least {target}×)", ratio >= target)
    note_products(our_work, times["ours"], best_rate)
    return difference


def run(name: str, words: list[str], best_rate: float) -> None:
    model, peer = load_model(name, device="cpu"), IncrementalLMScorer(name, dtype=torch.float32)
    # minicons leaves the end of the text out of a word boundary; this costs it no time.
    peer.bow_subword_idx.append(peer.tokenizer.eos_token_id)
    half, opening = len(words) // 2, words[:CONTEXT_WORDS]
    passages = [words[:half], words[half:]]

    whole = compare(
        f"{name}, whole text",
        partial(ours, model, passages, Scoring()),
        partial(their_texts, peer, passages),
        batches=(1, 2),
        target=1.4,
        best_rate=best_rate,
    )
    limited = compare(
        f"{name}, six contexts",
        partial(ours, model, [opening], Scoring(context=CONTEXTS, boundary_correction=False)),
        partial(their_contexts, peer, opening),
        batches=(8, 16, 32, 64, 128),
        target=3.5,
        best_rate=best_rate,
    )
    # minicons does not correct a passage's first word.
    for work, difference in (
        ("whole text", np.delete(whole, [0, half])),
        ("six contexts", limited),
    ):
        allowed, share = MODELS[name]
        within = (difference <= allowed).mean()
        finding = f"{within:.1%} within {allowed} bits, at most {difference.max():.5f}"
        check(f"{name}, {work}, equal scores", finding, within >= share)


if __name__ == "__main__":
    transformers.logging.disable_progress_bar()
    rate = best_product_rate()
    note(f"{torch.get_num_threads()} threads; the best matrix-product rate is {rate:.0f} GFLOP/s")
    for model_name in MODELS:
        run(model_name, sample_words(), rate)
    finish()
