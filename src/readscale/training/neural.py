"""The trainer of LSTMs and Transformers.

An update depends only on the seed, the update's number and the state before it. A run that is
resumed therefore reaches the same weights.
"""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import nn

from readscale.console import say
from readscale.errors import ReadscaleError
from readscale.models.precision import float32_products
from readscale.training.material import Material, Train
from readscale.training.networks import add_gradients, build, choose_arithmetic
from readscale.training.recipe import NeuralRecipe
from readscale.training.tokenised import BOUNDARY, Ids, TokenisedText

SAVE_EVERY_SECONDS = 60
CURVE_POINTS = 200
CPU_PASS, ACCELERATOR_PASS = 2048, 16384  # tokens


def trainer(recipe: NeuralRecipe, material: Material) -> Train:
    run = Run(recipe, material.text, material.state_file)

    def train(
        checkpoint: NeuralRecipe, folder: Path, on_progress: Callable[[float], None]
    ) -> dict[str, Any]:
        run.advance(checkpoint.updates, on_progress)
        return run.save(folder)

    return train


class Run:
    """One training run, which can be saved as a model after any update.

    If it is interrupted, it resumes from `state_file`.
    """

    def __init__(self, recipe: NeuralRecipe, text: TokenisedText, state_file: Path) -> None:
        self.recipe, self.text, self.state_file = recipe, text, state_file
        self.device, self.dtype = choose_arithmetic(recipe)
        lines = text.share(recipe.fraction)
        self.ids = text.broken_stream(lines, recipe.seed) if recipe.breaks else text.stream(lines)
        if len(self.ids) <= 2 * recipe.block:
            raise ReadscaleError(
                f"The training text's {len(self.ids)} tokens are too few for blocks of "
                f"{recipe.block}. Use more text, or a smaller `block`."
            )
        self.trainee = build(recipe, text, self.device)
        self.weights = list(self.trainee.module.parameters())
        groups = [
            {"params": [w for w in self.weights if (w.dim() > 1) == decays], "weight_decay": rate}
            for decays, rate in ((True, recipe.weight_decay), (False, 0.0))
        ]
        self.optimiser = torch.optim.AdamW(groups, betas=recipe.betas, fused=True)
        self.losses: list[float] = []
        self.validations: list[tuple[int, float]] = []

    def advance(self, updates: int, on_progress: Callable[[float], None]) -> None:
        self._resume(updates)
        saved = time.monotonic()
        while len(self.losses) < updates:
            self.losses.append(self.update(len(self.losses) + 1))
            done = len(self.losses)
            if done >= 64 and done.bit_count() == 1:
                self.validations.append((done, self.validation_perplexity()))
            if time.monotonic() - saved > SAVE_EVERY_SECONDS:
                self._save_state()
                saved = time.monotonic()
            on_progress(done / updates)

    @float32_products()
    def update(self, number: int) -> float:
        recipe = self.recipe
        # Seeding every kind of device would take a twentieth of a tiny model's update.
        generators = torch.default_generator if self.device.type == "cpu" else torch
        generators.manual_seed(recipe.seed * 1_000_003 + number)
        self.trainee.module.train()
        self.optimiser.zero_grad()
        blocks = torch.from_numpy(batch_of(self.ids, recipe, number)).to(self.device)
        at_once = max(1, (CPU_PASS if blocks.is_cpu else ACCELERATOR_PASS) // recipe.block)
        parts = blocks.split(at_once)
        loss = float(
            sum(add_gradients(self.trainee, p, self.dtype, 1 / recipe.batch) for p in parts)
        )
        if not math.isfinite(loss):
            raise ReadscaleError(f"Training diverged at update {number}. Lower the learning_rate.")
        if recipe.clip:
            nn.utils.clip_grad_norm_(self.weights, recipe.clip)
        for group in self.optimiser.param_groups:
            group["lr"] = learning_rate(recipe, number)
        self.optimiser.step()
        return loss

    @float32_products()
    @torch.no_grad()
    def validation_perplexity(self) -> float:
        """Compute the perplexity of the validation text, in float32.

        Each passage is scored on its own, and a long passage is cut into blocks.
        """
        self.trainee.module.eval()
        ids, nats = self.text.stream(self.text.validation), 0.0
        pieces = sorted(_pieces(ids, self.recipe.block), key=len)
        at_once = max(1, CPU_PASS // self.recipe.block)
        for start in range(0, len(pieces), at_once):
            rows = list(map(torch.from_numpy, pieces[start : start + at_once]))
            padded = nn.utils.rnn.pad_sequence(rows, True, -1).to(self.device)
            is_real = padded[:, 1:] >= 0
            states = self.trainee.states(padded[:, :-1].clamp(min=0))[is_real]
            for part, targets in zip(
                states.split(256), padded[:, 1:][is_real].split(256), strict=True
            ):
                logits = part @ self.trainee.embeddings.T
                nats += nn.functional.cross_entropy(logits, targets, reduction="sum").item()
        return math.exp(min(nats / (len(ids) - 1), 700))

    def save(self, folder: Path) -> dict[str, Any]:
        self.trainee.save(folder)
        self.text.save_tokenizer(folder)
        done, perplexity = len(self.losses), self.validation_perplexity()
        return {
            "training_tokens": done * self.recipe.batch,
            "ppl_validation": perplexity,
            "epochs": round(done * self.recipe.batch / len(self.ids), 3),
            "arithmetic": f"{str(self.dtype).removeprefix('torch.')} on {self.device.type}",
            "curves": {
                "loss": _thinned(self.losses),
                "ppl_validation": list((dict(self.validations) | {done: perplexity}).items()),
            },
        }

    def _save_state(self) -> None:
        state = {"losses": self.losses, "validations": self.validations}
        tensors = {
            name: torch.tensor(values, dtype=torch.float64) for name, values in state.items()
        }
        for index, weight in enumerate(self.weights):
            held = {"weight": weight.detach(), **self.optimiser.state[weight]}
            tensors |= {f"{index}.{name}": value.cpu().clone() for name, value in held.items()}
        self.state_file.parent.mkdir(parents=True, exist_ok=True)
        scratch = self.state_file.with_suffix(".partial")
        save_file(tensors, scratch)
        scratch.replace(self.state_file)

    @torch.no_grad()
    def _resume(self, updates: int) -> None:
        try:
            tensors = load_file(self.state_file)
        except (FileNotFoundError, SafetensorError):
            return
        if not len(self.losses) < len(tensors["losses"]) <= updates:
            return
        self.losses = tensors["losses"].tolist()
        self.validations = [(int(at), value) for at, value in tensors["validations"].tolist()]
        for index, weight in enumerate(self.weights):
            weight.copy_(tensors[f"{index}.weight"])
            self.optimiser.state[weight] = {
                name: tensors[f"{index}.{name}"].to(self.device).clone()
                for name in ("step", "exp_avg", "exp_avg_sq")
            }
        say(f"Resuming after update {len(self.losses):,}")


def learning_rate(recipe: NeuralRecipe, update: int) -> float:
    if update <= recipe.warmup:
        return recipe.learning_rate * update / recipe.warmup
    if recipe.schedule == "inverse_sqrt":
        return recipe.learning_rate * math.sqrt(recipe.warmup / update)
    done = (update - recipe.warmup) / ((recipe.last_update or recipe.updates) - recipe.warmup)
    return recipe.learning_rate * (0.525 + 0.475 * math.cos(math.pi * done))  # down to a twentieth


def batch_of(ids: Ids, recipe: NeuralRecipe, update: int) -> Ids:
    """Return the blocks of tokens that one update trains on.

    Each block has one extra token, which is its last target. Each epoch cuts and shuffles the
    blocks anew.
    """
    rows, per_epoch = recipe.batch // recipe.block, (len(ids) - 1) // recipe.block - 1
    places = (divmod(row, per_epoch) for row in range((update - 1) * rows, update * rows))
    starts = [
        _block_starts(recipe.seed, epoch, per_epoch, recipe.block)[at] for epoch, at in places
    ]
    return ids[np.add.outer(starts, np.arange(recipe.block + 1))]


@lru_cache(maxsize=2)
def _block_starts(seed: int, epoch: int, count: int, block: int) -> Ids:
    random = np.random.default_rng([seed, epoch])
    return random.integers(block + 1) + block * random.permutation(count)


def _pieces(ids: Ids, block: int) -> Iterator[Ids]:
    boundaries = np.flatnonzero(ids == BOUNDARY)
    for start, end in zip(boundaries, boundaries[1:], strict=False):  # noqa: RUF007
        yield from (ids[at : min(at + block, end) + 1] for at in range(start, end, block))


def _thinned(losses: Sequence[float]) -> list[tuple[int, float]]:
    """Shorten a loss curve to the means of at most `CURVE_POINTS` stretches of updates.

    Each mean is paired with the number of its stretch's last update.
    """
    stretches = np.array_split(np.arange(len(losses)), min(len(losses), CURVE_POINTS))
    values = np.array(losses)
    return [(int(at[-1]) + 1, round(float(values[at].mean()), 5)) for at in stretches]
