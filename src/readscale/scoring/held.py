"""This module scores with a model that the user has loaded, and leaves that model unchanged."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from readscale.scoring.scorer import TokenScorer
from readscale.scoring.scores import Scores
from readscale.scoring.settings import Variant


class HeldScorer(TokenScorer):
    def score(self, *arguments: Any, **options: Any) -> dict[Variant, Scores]:
        with evaluating(self.network.model):
            return super().score(*arguments, **options)


@contextmanager
def evaluating(model: Any) -> Iterator[None]:
    """Turn dropout off inside the block, and restore each layer's training mode afterwards."""
    modes = {layer: layer.training for layer in model.modules()}
    model.eval()
    try:
        yield
    finally:
        for layer, is_training in modes.items():
            layer.training = is_training
