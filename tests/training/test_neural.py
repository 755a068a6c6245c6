import numpy as np
import pytest
import torch
from oracle import Oracle
from safetensors.torch import load_file
from transformers import AutoModelForCausalLM, AutoTokenizer

import readscale
from readscale.corpora.artificial import training_sentences
from readscale.models.lstm import LSTM
from readscale.scoring.loading import load_model
from readscale.scoring.packing import pack_rows
from readscale.scoring.windows import Window
from readscale.training import kneser_ney, neural
from readscale.training.networks import add_gradients, build
from readscale.training.preparation import tokenise
from readscale.training.recipe import NeuralRecipe, NGramRecipe, TextSource, Training

LINES = list(training_sentences("qab", 1500))
KINDS = ["transformer", "lstm"]
SMALL = {"layers": 2, "width": 16, "block": 32, "batch": 128, "warmup": 5, "learning_rate": 0.01}


@pytest.fixture(scope="module")
def text():
    source = TextSource(title="t", files="any")
    return tokenise(LINES, Training(text=source, vocabulary=320, unit="sentence"), spaced=True)


def train(text, folder, kind, updates=20, on_progress=lambda share: None, **changes):
    folder.mkdir(exist_ok=True)
    if kind == "ngram":
        return kneser_ney.train(NGramRecipe(kind=kind, order=3), text, folder)
    recipe = NeuralRecipe(kind=kind, updates=updates, **SMALL | changes)
    run = neural.Run(recipe, text, folder.with_suffix(".state"))
    run.advance(updates, on_progress)
    return run.save(folder)


def weights(folder):
    return (folder / "model.safetensors").read_bytes()


@pytest.mark.parametrize("kind", KINDS)
def test_the_gradient_is_autograds(text, kind, monkeypatch):
    monkeypatch.setattr("readscale.training.networks.CPU_LOGIT_BYTES", 1)
    trainee = build(NeuralRecipe(kind=kind, updates=1, **SMALL), text, torch.device("cpu"))
    blocks = torch.randint(320, (20, 33))
    logits = trainee.states(blocks[:, :-1]) @ trainee.embeddings.T
    loss = torch.nn.functional.cross_entropy(logits.transpose(1, 2), blocks[:, 1:])
    expected = torch.autograd.grad(loss, list(trainee.module.parameters()))
    assert add_gradients(trainee, blocks, torch.float32, 1 / 640) == pytest.approx(loss.item())
    torch.testing.assert_close([w.grad for w in trainee.module.parameters()], list(expected))


@pytest.mark.parametrize("kind", KINDS)
def test_a_killed_run_resumes_to_the_same_weights(text, tmp_path, kind, monkeypatch, capsys):
    whole = train(text, tmp_path / "whole", kind, 70, dropout=0.1)

    def kill(share):
        if share > 0.95:
            raise KeyboardInterrupt

    monkeypatch.setattr(neural, "SAVE_EVERY_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        train(text, tmp_path / "cut", kind, 70, kill, dropout=0.1)
    assert train(text, tmp_path / "cut", kind, 70, dropout=0.1) == whole
    assert "Resuming after update 67" in capsys.readouterr().err
    assert weights(tmp_path / "cut") == weights(tmp_path / "whole")
    assert whole["curves"]["loss"][-1][1] < whole["curves"]["loss"][0][1] - 1

    train(text, tmp_path / "other", kind, 70, dropout=0.1, seed=1)
    assert weights(tmp_path / "other") != weights(tmp_path / "whole")


def test_an_epoch_shows_each_token_at_most_once():
    recipe = NeuralRecipe(kind="lstm", updates=1, **SMALL)
    ids = np.arange(32 * 41 + 1)
    epochs = [
        np.concatenate([neural.batch_of(ids, recipe, n)[:, 1:].ravel() for n in updates])
        for updates in (range(1, 11), range(11, 21))
    ]
    assert [len(set(epoch)) for epoch in epochs] == [32 * 40] * 2
    assert list(epochs[0]) != list(epochs[1])


@pytest.mark.parametrize("kind", [*KINDS, "ngram"])
def test_probabilities_sum_to_1_and_give_the_validation_perplexity(text, tmp_path, kind):
    record = train(text, tmp_path / "m", kind, block=64)
    model = load_model(str(tmp_path / "m"))
    ids, nats = text.stream(text.validation).tolist(), []
    starts = [at for at, id_ in enumerate(ids) if id_ == 0]
    for start, end in zip(starts, starts[1:], strict=False):  # noqa: RUF007
        (row,) = pack_rows([Window(tuple(ids[start:end]), ids[start + 1 : end + 1])], 0)
        (chunks,) = model.network.logits([row], torch.tensor(row.read_slots), ["last"])
        logits = torch.cat(list(chunks), dim=1).cpu()
        logprobs = logits if kind == "ngram" else logits.log_softmax(dim=1)
        # No mass is lost to slots that the tokenizer lacks.
        by_class = logprobs.exp() @ model.token_classes
        np.testing.assert_allclose(by_class.sum(dim=1), 1, atol=1e-5)
        nats += (-logprobs[range(end - start), row.read_targets]).tolist()
    assert record["ppl_validation"] == pytest.approx(np.exp(np.mean(nats)), rel=1e-4)


def test_a_transformer_is_an_ordinary_hugging_face_folder(text, tmp_path):
    train(text, tmp_path / "m", "transformer")
    model = AutoModelForCausalLM.from_pretrained(tmp_path / "m")
    tokenizer = AutoTokenizer.from_pretrained(tmp_path / "m")
    assert type(model).__name__ == "GPTNeoXForCausalLM"
    assert tokenizer.encode(LINES[0]) == text.tokenizer.encode(LINES[0]).ids
    scores = readscale.score(LINES[0], tmp_path / "m", "sentence")
    expected = Oracle(str(tmp_path / "m")).words(LINES[0], True)
    np.testing.assert_allclose(scores["surprisal"], expected, atol=1e-3)


@pytest.mark.parametrize("breaks", [False, True])
def test_an_lstm_sees_just_its_context_and_is_told_of_a_break(text, tmp_path, breaks):
    train(text, tmp_path / "m", "lstm", breaks=breaks)
    model = LSTM(320, 2, 16, 16)
    model.load_state_dict(load_file(tmp_path / "m/model.safetensors"))

    def bits(opening, context, word):
        before, own = (text.tokenizer.encode(" ".join(words)).ids for words in (context, [word]))
        ids = torch.tensor([*opening, *before, *own])
        logprobs = (model(ids[None, :-1])[0] @ model.embedding.weight.T).log_softmax(dim=1)
        return -logprobs[range(len(ids) - 1), ids[1:]][-len(own) :].sum().item() / np.log(2)

    words = max(LINES[:20], key=len).split()
    expected = [bits([0], [], words[0])]
    expected += [bits([0, 1] * breaks, words[i - 1 : i], words[i]) for i in range(1, len(words))]
    scores = readscale.score([words], tmp_path / "m", "sentence:1", boundary_correction=False)
    np.testing.assert_allclose(scores["surprisal"], expected, atol=1e-3)


def test_an_ngram_needs_no_more_context_than_its_order(text, tmp_path):
    train(text, tmp_path / "m", "ngram")
    scores = readscale.score(LINES[:5], tmp_path / "m", ["sentence", "sentence:2", "sentence:0"])
    by_context = scores.query("position > 2").groupby("context")["surprisal"].agg(list)
    assert by_context["sentence:2"] == pytest.approx(by_context["sentence"], abs=1e-4)
    assert np.mean(by_context["sentence:0"]) > np.mean(by_context["sentence"]) + 1
