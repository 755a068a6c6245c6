"""Surprisal the slow and obvious way: one plain forward pass per token, in float64."""

import math

import numpy as np
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer


class Oracle:
    def __init__(self, folder, start="<s>", window=None, restart=True, temperature=1.0):
        self.tokenizer = AutoTokenizer.from_pretrained(folder)
        self.model = AutoModelForCausalLM.from_pretrained(
            folder, dtype=torch.float32, attn_implementation="eager"
        ).eval()
        self.start = [self.tokenizer.convert_tokens_to_ids(start)] if start else []
        self.window, self.restart, self.temperature = window, restart, temperature
        vocabulary = self.tokenizer.get_vocab()
        self.spaced = [id_ for token, id_ in vocabulary.items() if token[0] in "Ġ▁"]
        self.unspaced = sorted(set(vocabulary.values()) - set(self.spaced))

    def encode(self, string):
        return self.tokenizer.encode(string, add_special_tokens=False, split_special_tokens=True)

    def next_token(self, ids):
        """The distribution after `ids`, which are cut by half windows until they fit."""
        visible = list(ids)
        while self.window and len(visible) > self.window:
            visible = visible[self.window // 2 :]
        if self.restart and self.start and ids[0] == self.start[0]:
            visible[0] = ids[0]
        with torch.no_grad():
            logits = self.model(torch.tensor([visible])).logits[0, -1]
        return (logits.double() / self.temperature).softmax(0).numpy()

    def cost(self, context, tokens):
        return sum(
            -math.log2(self.next_token([*context, *tokens[:i]])[token])
            for i, token in enumerate(tokens)
        )

    def boundary(self, ids):
        return -math.log2(self.next_token(ids)[[*self.spaced, self.tokenizer.eos_token_id]].sum())

    def word(self, before, whole, corrected, start=True):
        """The surprisal of what the string `whole` adds to the string `before`."""
        opening = self.start if start else []
        context, ids = opening + self.encode(before), opening + self.encode(whole)
        assert ids[: len(context)] == context
        if not context:
            return math.nan
        tokens = ids[len(context) :]
        bits = self.cost(context, tokens)
        if not corrected:
            return bits
        if tokens[0] in self.spaced:
            return bits + self.boundary(ids) - self.boundary(context)
        return bits + self.boundary(ids) + math.log2(self.next_token(context)[self.unspaced].sum())

    def last_word(self, words, corrected):
        return self.word(" ".join(words[:-1]), " ".join(words), corrected)

    def words(self, text, corrected):
        words = text.split()
        return np.array([self.last_word(words[: i + 1], corrected) for i in range(len(words))])
