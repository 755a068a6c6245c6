"""Architectures, loading, and the models that must be refused."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from oracle import Oracle
from safetensors.torch import load_file, save_file
from tiny_models import LAYERS

import readscale
from readscale import ReadscaleError
from readscale.models import onednn
from readscale.scoring import probe_records
from readscale.scoring.loading import load_model
from readscale.scoring.network import Network

TEXT = "The dog ran to the zebra's house. Dogs bark, and a cat sat there."


def assert_matches_plain_pass(folder, **options):
    """Load the model twice, since the second load skips the probes and uses their record."""
    oracle, words = Oracle(folder), TEXT.split()
    limited = [oracle.last_word(words[max(0, i - 2) : i + 1], True) for i in range(len(words))]
    expected = [*oracle.words(TEXT, True), *limited]
    with pytest.MonkeyPatch.context() as patch:
        records = {}
        patch.setattr(probe_records, "recall", records.get)
        patch.setattr(probe_records, "remember", records.__setitem__)
        for _ in range(2):
            model = load_model(folder, **options)
            scores = readscale.score(TEXT, model, ["text", 2])["surprisal"]
            np.testing.assert_allclose(scores, expected, atol=1e-3)
    assert len(records) == 1
    return model.network


@pytest.mark.parametrize(
    ("architecture", "options"),
    [
        *((name, {}) for name in ("gpt2", "gpt_neo", "gptj", "gpt_neox", "opt", "xglm")),
        ("llama", {}),
        ("qwen2", {"padding": 8}),
        ("qwen3", {}),
        ("gemma2", {}),
        ("opt", {"word_embed_proj_dim": 16, "do_layer_norm_before": False}),  # as OPT-350m
    ],
)
def test_the_fast_path_matches_the_plain_forward_pass(tiny, architecture, options):
    network = assert_matches_plain_pass(tiny(architecture, **options))
    assert network.fast
    assert network.tree_size
    assert network.lens


@pytest.mark.parametrize(("architecture", "is_fast"), [("rwkv", True), ("mamba", False)])
def test_a_model_whose_forward_pass_touches_its_layers_weights(tiny, architecture, is_fast):
    """RWKV rescales some weights in its first pass, and Mamba reads one in every pass."""
    network = assert_matches_plain_pass(tiny(architecture))
    assert network.tree_size == 0
    if onednn.suits(torch.ones(1)):  # or else no layer is replaced
        assert network.fast == is_fast


def test_a_multimodal_model_counts_only_the_parameters_that_predict_text(tiny, tmp_path):
    alone = transformers.AutoModelForCausalLM.from_pretrained(tiny("gemma3_text"))
    tower = LAYERS | {"intermediate_size": 48, "image_size": 16, "patch_size": 8}
    config = transformers.Gemma3Config(
        text_config=alone.config.to_dict(), vision_config=tower, mm_tokens_per_image=4
    )
    whole = transformers.Gemma3ForConditionalGeneration(config)
    whole.model.language_model.load_state_dict(alone.model.state_dict())
    folder = shutil.copytree(tiny("gemma3_text"), tmp_path / "model")
    whole.save_pretrained(folder)
    assert whole.num_parameters() > 1.5 * alone.num_parameters()
    assert load_model(str(folder)).parameters == alone.num_parameters()
    assert load_model(tiny("gemma3_text")).parameters == alone.num_parameters()
    assert_matches_plain_pass(str(folder))


def test_a_model_that_scales_its_logits_takes_the_plain_path(tiny):
    assert not assert_matches_plain_pass(tiny("cohere")).fast
    with pytest.raises(ReadscaleError, match="logit lens does not work"):
        readscale.score(TEXT, tiny("cohere"), layer=1)


@pytest.mark.parametrize(
    ("architecture", "options"),
    [
        ("gpt_neo", {"window_size": 6}),
        ("mistral", {"sliding_window": 6}),
        ("bloom", {"window": None}),
    ],
)
def test_attention_that_trees_would_upset_is_run_without_them(tiny, architecture, options):
    assert assert_matches_plain_pass(tiny(architecture, **options)).tree_size == 0


def test_a_model_spread_over_devices(tiny, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    places = {"model.embed_tokens": "cpu", "model.layers.0": "cpu", "model.layers.1": "disk"}
    places |= {"model.norm": "cpu", "model.rotary_emb": "cpu", "lm_head": "disk"}
    model = assert_matches_plain_pass(tiny("llama"), device=places).model
    assert model.model.layers[1].mlp.up_proj.weight.is_meta


def test_half_precision_weights_are_scored_in_float32(tiny):
    assert assert_matches_plain_pass(tiny(dtype=torch.float16)).model.dtype == torch.float32


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_half_precision_is_opt_in_and_recorded(tiny, dtype):
    half, full = readscale.score(TEXT, tiny(), dtype=dtype), readscale.score(TEXT, tiny())
    assert (half.attrs["settings"]["dtype"], full.attrs["settings"]["dtype"]) == (dtype, "float32")
    assert 1e-4 < (half["surprisal"] - full["surprisal"]).abs().max() < 1


def test_tf32_is_never_recorded_where_it_cannot_apply(tiny):
    with pytest.raises(ReadscaleError, match="needs a CUDA GPU"):
        readscale.score(TEXT, tiny(), dtype="tf32", device="cpu")


def test_no_pad_token_is_added(tiny):
    model = load_model(tiny())
    assert model.tokenizer.pad_token is None
    assert len(model.token_classes) == len(model.tokenizer) == model.network.model.config.vocab_size


def altered(folder, tmp_path, change):
    copy = shutil.copytree(folder, tmp_path / "model")
    weights = load_file(copy / "model.safetensors")
    change(weights)
    save_file(weights, copy / "model.safetensors", {"format": "pt"})
    return str(copy)


def test_huge_attention_scores_stay_causal_in_float32_and_are_an_error_in_float16(tiny, tmp_path):
    def inflate(weights):
        weights["transformer.h.0.attn.c_attn.bias"][:32] = 1e5  # queries
        weights["transformer.h.0.attn.c_attn.weight"][:, 32:64] *= 1e3  # keys

    folder = altered(tiny(), tmp_path, inflate)
    assert_matches_plain_pass(folder)
    with pytest.raises(ReadscaleError, match=r"not finite in float16\. Use float32"):
        readscale.score(TEXT, folder, dtype="float16")


def test_a_score_that_is_not_finite_is_an_error(tiny, tmp_path):
    def damage(weights):  # a position that the probe does not reach
        weights["transformer.wpe.weight"][150] = torch.nan

    folder = altered(tiny(), tmp_path, damage)
    assert readscale.score(TEXT, folder)["surprisal"].notna().all()
    with pytest.raises(ReadscaleError, match="not finite"):
        readscale.score(TEXT * 9, folder)


def test_missing_weights_are_not_made_up(tiny, tmp_path):
    folder = altered(tiny("llama"), tmp_path, lambda weights: weights.pop("lm_head.weight"))
    with pytest.raises(ReadscaleError, match=r"lacks 1 .* lm_head.weight"):
        load_model(folder)


def test_a_model_that_looks_ahead_is_refused_whatever_it_claims(tiny, tmp_path):
    folder = Path(shutil.copytree(tiny("llama"), tmp_path / "model"))
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"is_causal": False}))
    with pytest.raises(ReadscaleError, match="later tokens change its earlier predictions"):
        load_model(str(folder))


@pytest.mark.parametrize(
    ("removed", "message"),
    [
        ("config.json", "has no config.json"),
        ("tokenizer*", "tokenizer"),
        ("*.safetensors", "Cannot load"),
    ],
)
def test_an_incomplete_folder(tiny, tmp_path, removed, message):
    folder = shutil.copytree(tiny(), tmp_path / "model", ignore=shutil.ignore_patterns(removed))
    with pytest.raises(ReadscaleError, match=message):
        load_model(str(folder))


def test_a_window_beyond_the_model_is_refused(tiny):
    with pytest.raises(ReadscaleError, match=r"window: 161 .* Choices: 2 to 160"):
        readscale.score(TEXT, tiny(), window=161)


def limit_memory(monkeypatch, slots):
    real, attempts = Network.logits, []

    def logits(self, rows, *rest):
        if len(rows[0].ids) > 130:  # beyond what loading tries
            attempts.append(len(rows))
            if len(rows) * len(rows[0].ids) > slots:
                raise torch.OutOfMemoryError("CUDA out of memory")
        return real(self, rows, *rest)

    monkeypatch.setattr(Network, "logits", logits)
    return attempts


def test_out_of_memory_halves_the_batch_and_goes_on(tiny, monkeypatch):
    texts = [f"{n} " + "la " * 45 for n in range(8)]
    expected = readscale.score(texts, tiny())["surprisal"]
    attempts = limit_memory(monkeypatch, 400)
    scores = readscale.score(texts, tiny(), batch_tokens=5000)["surprisal"]
    assert attempts == [8, 4, 2, 2, 2, 2]
    np.testing.assert_allclose(scores, expected, atol=1e-3)


def test_out_of_memory_on_one_window_says_what_to_do(tiny, monkeypatch):
    limit_memory(monkeypatch, 0)
    with pytest.raises(ReadscaleError, match="Set a smaller window"):
        readscale.score("la " * 50, tiny())


@pytest.mark.parametrize("architecture", ["mistral", "gemma2"])
def test_a_sliding_window_longer_than_a_tree_survives_trees_in_the_batch(tiny, architecture):
    folder, long = tiny(architecture, window=512, sliding_window=130), " ".join([TEXT] * 9)
    assert load_model(folder).network.tree_size
    alone = readscale.score(long, folder)["surprisal"]
    together = readscale.score([long, "Dogs bark.", "Hi there"], folder, batch_tokens=5000)
    np.testing.assert_allclose(together["surprisal"][: len(alone)], alone, atol=1e-3)
    last = Oracle(folder).last_word(long.split(), True)
    assert alone.iloc[-1] == pytest.approx(last, abs=1e-3)


def test_faster_kernels_leave_the_models_files_alone(tiny):
    weights = Path(tiny(hidden_size=128)) / "model.safetensors"
    before = weights.read_bytes()
    assert load_model(str(weights.parent)).network.fast
    assert weights.read_bytes() == before


def test_a_temperature_too_low_to_compute_is_named(tiny):
    with pytest.raises(ReadscaleError, match=r"At temperature 0\.0001"):
        readscale.score(TEXT, tiny(), temperature=0.0001)
