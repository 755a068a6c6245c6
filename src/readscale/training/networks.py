"""Building and saving LSTMs and Transformers, and computing their gradients."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from readscale.models import onednn
from readscale.models.config import write_config
from readscale.models.lstm import LSTM
from readscale.training.recipe import NeuralRecipe
from readscale.training.tokenised import BOUNDARY, BREAK, TokenisedText

# The room for the logits that are computed at once. On a CPU, they stay in the processor's cache
# until their gradient has been taken.
CPU_LOGIT_BYTES, ACCELERATOR_LOGIT_BYTES = 1 << 23, 1 << 29


@dataclass(frozen=True)
class Trainee:
    module: nn.Module
    states: Callable[[Tensor], Tensor]
    embeddings: Tensor  # also the output layer
    save: Callable[[Path], None]


def build(recipe: NeuralRecipe, text: TokenisedText, device: torch.device) -> Trainee:
    torch.manual_seed(recipe.seed)
    marks = {"training_unit": text.unit} | ({"break_token_id": BREAK} if recipe.breaks else {})
    make = _lstm if recipe.kind == "lstm" else _transformer
    return make(recipe, text.vocabulary, device, marks)


def _lstm(recipe: NeuralRecipe, vocabulary: int, device: torch.device, marks: Any) -> Trainee:
    shape = (vocabulary, recipe.layers, recipe.width, recipe.hidden or recipe.width)
    model = LSTM(*shape, recipe.dropout).to(device)

    def save(folder: Path) -> None:
        weights = {name: weight.cpu().clone() for name, weight in model.state_dict().items()}
        save_file(weights, folder / "model.safetensors")
        write_config(folder, "lstm", shape=shape, **marks)

    return Trainee(model, model, model.embedding.weight, save)


def _transformer(
    recipe: NeuralRecipe, vocabulary: int, device: torch.device, marks: Any
) -> Trainee:
    import transformers

    transformers.logging.disable_progress_bar()
    # Small models learn much sooner with rotary positions, and weights scaled to their width.
    config = transformers.GPTNeoXConfig(
        vocab_size=vocabulary,
        max_position_embeddings=recipe.block,
        num_hidden_layers=recipe.layers,
        hidden_size=recipe.width,
        intermediate_size=recipe.hidden or 4 * recipe.width,
        num_attention_heads=recipe.heads,
        rope_parameters={"rope_type": "default", "rope_theta": 1e4, "partial_rotary_factor": 1.0},
        initializer_range=(0.4 / recipe.width) ** 0.5,
        use_parallel_residual=False,
        tie_word_embeddings=True,
        hidden_dropout=recipe.dropout,
        attention_dropout=recipe.dropout,
        bos_token_id=BOUNDARY,
        eos_token_id=BOUNDARY,
        **marks,
    )
    model = transformers.GPTNeoXForCausalLM(config).to(device)
    if device.type == "cpu":  # where fused attention's backward pass is several times slower
        model.set_attn_implementation("eager")

    def states(ids: Tensor) -> Tensor:
        return model.base_model(ids, use_cache=False).last_hidden_state

    return Trainee(model, states, model.get_output_embeddings().weight, model.save_pretrained)


def choose_arithmetic(recipe: NeuralRecipe) -> tuple[torch.device, torch.dtype]:
    """Choose the device to train on, and the dtype of its matrix products.

    With `precision: auto`, products are in bfloat16 where the hardware supports it. The weights
    always stay in float32.
    """
    if torch.cuda.is_available():
        device, is_native = "cuda", torch.cuda.is_bf16_supported(including_emulation=False)
        # On a GPU, autocast would run an LSTM in float16, where most of its gradients round to 0.
        is_native &= recipe.kind != "lstm"
    else:
        device, is_native = "cpu", torch.cpu._is_avx512_bf16_supported()
    mixed = is_native and recipe.precision == "auto"
    return torch.device(device), torch.bfloat16 if mixed else torch.float32


def add_gradients(trainee: Trainee, blocks: Tensor, dtype: torch.dtype, scale: float) -> Tensor:
    """Add the gradients of the loss, `scale` × the summed cross-entropy, and return that loss.

    The output layer is differentiated by hand, a few rows at a time, so that the logits of the
    whole batch never exist.
    """
    with torch.autocast(blocks.device.type, dtype, enabled=dtype != torch.float32):
        states = trainee.states(blocks[:, :-1]).flatten(0, 1)
    weight, targets = trainee.embeddings.detach().to(dtype), blocks[:, 1:].flatten()
    room = CPU_LOGIT_BYTES if blocks.is_cpu else ACCELERATOR_LOGIT_BYTES
    rows = max(256, room // (len(weight) * dtype.itemsize))
    to_weight, to_states, nats = trainee.embeddings.new_zeros(weight.T.shape), [], []
    for part, part_targets in zip(
        states.detach().to(dtype).split(rows), targets.split(rows), strict=True
    ):
        errors = onednn.linear(part, weight)
        torch.softmax(errors, dim=1, out=errors)
        # In bfloat16, `gather` and `scatter_` would each copy the whole table.
        places = torch.arange(len(part), device=part.device), part_targets
        right = errors[places]
        errors[places] = right - 1
        nats.append(-right.float().log().sum())
        to_states.append(onednn.linear(errors, weight.T))
        to_weight.add_(onednn.linear(part.T, errors.T), alpha=scale)
        del errors  # so that the next table takes its memory, since fresh pages are slow
    torch.autograd.backward(
        [states, trainee.embeddings], [torch.cat(to_states).to(states.dtype) * scale, to_weight.T]
    )
    return torch.stack(nats).sum() * scale
