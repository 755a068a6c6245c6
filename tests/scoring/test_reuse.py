"""The last model stays in memory and its probes are remembered, but never past a change."""

import shutil
import weakref
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import transformers
from oracle import Oracle

import readscale
from readscale.scoring import loading, probe_records
from readscale.scoring.probes import Probe

TEXT = "The dog ran to the house."


@pytest.fixture
def loads(monkeypatch):
    """Gives a weak reference to each model whose weights are read, and checks it is alone."""
    readscale.release_model()
    real, loaded = loading._load_weights, []

    def load(*arguments):
        assert not any(earlier() for earlier in loaded), "two models are in memory"
        model = real(*arguments)
        loaded.append(weakref.ref(model))
        return model

    monkeypatch.setattr(loading, "_load_weights", load)
    return loaded


@pytest.fixture
def probes(monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.utils._cache_assets.HF_ASSETS_CACHE", tmp_path / "assets")
    made = []
    monkeypatch.setattr(loading, "Probe", lambda *given: made.append(1) or Probe(*given))
    return made


def assert_scores_are_those_of(name, folder):
    scores = readscale.score(TEXT, name)["surprisal"]
    np.testing.assert_allclose(scores, Oracle(folder).words(TEXT, True), atol=1e-3)


def test_only_the_last_model_is_kept_until_it_is_released(tiny, loads):
    for folder in (tiny(), tiny(), tiny(seed=1), tiny(seed=1)):
        assert_scores_are_those_of(folder, folder)
    assert len(loads) == 2
    readscale.score(TEXT, tiny(seed=1), dtype="bfloat16")
    assert len(loads) == 3
    readscale.release_model()
    assert loads[-1]() is None


def test_a_folder_that_is_saved_over_is_loaded_again(tiny, tmp_path):
    folder = str(shutil.copytree(tiny(), tmp_path / "model"))
    assert_scores_are_those_of(folder, tiny())
    shutil.copy2(Path(tiny(seed=1), "model.safetensors"), folder)
    assert_scores_are_those_of(folder, tiny(seed=1))


def test_a_kept_model_asks_the_hub_nothing_and_follows_the_hubs_cache(tiny, hub, loads):
    hub.add("lab/model", tiny())
    assert_scores_are_those_of("lab/model", tiny())
    hub.asked.clear()
    assert_scores_are_those_of("lab/model", tiny())
    assert (len(loads), hub.asked) == (1, [])

    hub.add("lab/model", tiny(seed=1))
    transformers.AutoConfig.from_pretrained("lab/model")  # as another program might
    assert_scores_are_those_of("lab/model", tiny(seed=1))


def test_a_model_that_takes_the_plain_path_is_never_in_memory_twice(tiny, loads, probes):
    readscale.score(TEXT, tiny("cohere"))
    assert len(loads) == 2
    readscale.release_model()
    assert_scores_are_those_of(tiny("cohere"), tiny("cohere"))
    assert (len(loads), len(probes)) == (3, 1)


def test_an_offloaded_model_is_loaded_once(tiny, loads, probes, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    loading.load_model(tiny("llama"), device={"model": "cpu", "lm_head": "disk"})
    assert len(loads) == 1


@pytest.mark.parametrize("architecture", ["gpt2", "xglm", "gemma2"])
def test_remembered_probes_give_the_same_scores(tiny, probes, architecture):
    first, second = (
        readscale.score(TEXT, readscale.load_model(tiny(architecture)), ["text", 2], layer=[1, 2])
        for _ in range(2)
    )
    assert len(probes) == 1
    pd.testing.assert_frame_equal(first, second, check_exact=True)


def test_probes_run_again_after_any_change(tiny, probes, monkeypatch, tmp_path):
    loading.load_model(tiny())
    (record,) = (tmp_path / "assets").rglob("*.json")
    record.write_text("{")
    loading.load_model(tiny())
    loading.load_model(tiny(seed=1))
    loading.load_model(tiny(), dtype="bfloat16")
    monkeypatch.setattr(probe_records.transformers, "__version__", "5.99.0")
    loading.load_model(tiny())
    assert len(probes) == 5
