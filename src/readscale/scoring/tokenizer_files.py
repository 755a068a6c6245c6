"""This module reads a pretrained model's tokenizer, and refuses one that cannot be used."""

from typing import Any

from transformers import AutoTokenizer, TokenizersBackend
from transformers.models.auto.tokenization_auto import get_tokenizer_config

from readscale.errors import ReadscaleError


class PlainSentencePiece(TokenizersBackend):  # type: ignore[misc]
    """This reads a SentencePiece tokenizer just as its files define it.

    Goldfish's tokenizers are saved under ALBERT's class. That class assumes ALBERT's own ids for
    the special tokens, and so fails on them.
    """

    vocab_files_names = {"vocab_file": "spiece.model", "tokenizer_file": "tokenizer.json"}


def read_tokenizer(**source: Any) -> Any:
    """Read the tokenizer that these arguments of `from_pretrained` point to."""
    settings = get_tokenizer_config(**source)
    is_albert = (settings.get("tokenizer_class") or "").startswith("Albert")
    keeps_text = settings.get("keep_accents") and not settings.get("do_lower_case", True)
    reader = PlainSentencePiece if is_albert and keeps_text else AutoTokenizer
    return reader.from_pretrained(**source)


def refuse_without_offsets(name: str, tokenizer: Any) -> None:
    if not hasattr(tokenizer, "backend_tokenizer"):
        raise ReadscaleError(
            f"The tokenizer of {name} gives no character offsets, so its tokens cannot be matched "
            "to words. Convert it to a fast tokenizer, which is saved as tokenizer.json."
        )
    # Where the files are absent, transformers builds an empty tokenizer without complaint.
    if len(tokenizer) <= len(tokenizer.added_tokens_decoder) + 1:
        raise ReadscaleError(f"{name} has no tokenizer. Save one there with save_pretrained().")
