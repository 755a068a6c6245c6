"""Tiny random models with the tokenizer classes, files and special tokens of real families."""

import io
import json

import sentencepiece
import torch
import transformers
from tiny_models import GATED, LAYERS, TRAINING_TEXT, train_tokenizer


def train_pieces(lines, size):
    """Train SentencePiece with its own defaults, as Goldfish's makers did."""
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines),
        model_writer=model,
        vocab_size=size,
        hard_vocab_limit=False,
        minloglevel=2,
    )
    return sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())


def save_goldfish(folder, lines=TRAINING_TEXT, width=32, seed=0):
    """ALBERT's special tokens and some dummies follow the pieces. There is no tokenizer.json."""
    pieces = train_pieces(lines, 90)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "spiece.model").write_bytes(pieces.serialized_model_proto())
    dummies = [f"[XXXXX{at}]" for at in range(6)]
    added = dict(enumerate(["[CLS]", "[SEP]", "<pad>", "[MASK]", *dummies], len(pieces)))
    roles = {"bos": "[CLS]", "cls": "[CLS]", "eos": "[SEP]", "sep": "[SEP]"}
    roles |= {"pad": "<pad>", "mask": "[MASK]", "unk": "<unk>"}
    settings = {f"{role}_token": token for role, token in roles.items()} | {
        "tokenizer_class": "AlbertTokenizer",
        "do_lower_case": False,
        "keep_accents": True,
        "additional_special_tokens": dummies,
        "added_tokens_decoder": {
            id_: {"content": token, "special": True, "normalized": False}
            for id_, token in ({0: "<unk>"} | added).items()
        },
    }
    (folder / "tokenizer_config.json").write_text(json.dumps(settings))
    ends = {"bos_token_id": len(pieces), "eos_token_id": len(pieces) + 1}
    shape = LAYERS | {"hidden_size": width, "n_positions": 512, "activation_function": "gelu"}
    return _save_weights(folder, "gpt2", seed, vocab_size=max(added) + 1, **shape, **ends)


def save_xglm(folder, lines=TRAINING_TEXT, width=32, seed=0):
    """Its weights are only in a .bin file."""
    pieces = train_pieces(lines, 90)
    vocabulary = [(token, 0.0) for token in ("<s>", "<pad>", "</s>", "<unk>")]
    vocabulary += [(pieces.id_to_piece(at), pieces.get_score(at)) for at in range(3, len(pieces))]
    tokenizer = transformers.XGLMTokenizer(vocab=vocabulary)
    tokenizer.save_pretrained(folder)
    shape = LAYERS | {"hidden_size": width, "ffn_dim": 48, "max_position_embeddings": 2048}
    _save_weights(folder, "xglm", seed, vocab_size=len(tokenizer), **shape)
    weights = transformers.AutoModelForCausalLM.from_pretrained(folder).state_dict()
    torch.save(weights, folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    return str(folder)


def save_qwen3(folder, lines=TRAINING_TEXT, width=32, seed=0):
    """It has no BOS, more embeddings than tokens, and weights in bfloat16."""
    tokenizer = transformers.Qwen2Tokenizer(
        **_byte_pairs(), additional_special_tokens=["<|im_start|>", "<|im_end|>"]
    )
    tokenizer.save_pretrained(folder)
    shape = GATED | {"hidden_size": width, "head_dim": 8, "max_position_embeddings": 32768}
    ends = dict.fromkeys(["bos_token_id", "eos_token_id"], tokenizer.eos_token_id)
    shape |= {"tie_word_embeddings": True, "dtype": torch.bfloat16}
    return _save_weights(folder, "qwen3", seed, vocab_size=len(tokenizer) + 20, **shape, **ends)


def save_pythia(folder, lines=TRAINING_TEXT, width=32, seed=0):
    tokenizer = transformers.GPTNeoXTokenizer(**_byte_pairs())
    tokenizer.save_pretrained(folder)
    shape = LAYERS | {"hidden_size": width, "intermediate_size": 48}
    ends = dict.fromkeys(["bos_token_id", "eos_token_id"], tokenizer.eos_token_id)
    return _save_weights(folder, "gpt_neox", seed, vocab_size=len(tokenizer) + 4, **shape, **ends)


def save_mgpt(folder):
    """Its files name <s> and a window of 2,048, and <|endoftext|> is only in its vocabulary."""
    marks = {"bos_token": "<s>", "eos_token": "</s>", "unk_token": "<unk>"}
    pairs = _byte_pairs()
    pairs["vocab"]["<|endoftext|>"] = len(pairs["vocab"])
    tokenizer = transformers.GPT2Tokenizer(**pairs, **marks)
    tokenizer.save_pretrained(folder)
    shape = LAYERS | {"n_positions": 2048, "bos_token_id": 0, "eos_token_id": 1}
    return _save_weights(folder, "gpt2", 0, vocab_size=len(tokenizer), **shape)


def _byte_pairs():
    trained = json.loads(train_tokenizer("bytes").to_str())["model"]
    return {"vocab": trained["vocab"], "merges": list(map(tuple, trained["merges"]))}


def _save_weights(folder, architecture, seed, **settings):
    torch.manual_seed(seed)
    config = transformers.AutoConfig.for_model(architecture, **settings)
    model = transformers.AutoModelForCausalLM.from_config(config)
    with torch.no_grad():  # large enough that context and position change the predictions
        for weight in model.parameters():
            weight.add_(0.25 * torch.randn_like(weight))
    model.save_pretrained(folder)
    return str(folder)
