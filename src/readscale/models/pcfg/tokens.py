"""This module splits a displayed word into treebank tokens, without looking at its context."""

import re

from readscale.models.pcfg.vocabulary import Vocabulary, respell

# A piece is a run of letters or digits with the marks inside it (3,000.5, o'clock, well-known), or
# else a piece of punctuation.
_LETTER = r"[\w\u0300-\u036f]"
_PIECE = re.compile(
    rf"(?P<letters>{_LETTER}+(?:(?:[-.'&]|(?<=\d)[,:/](?=\d)){_LETTER}+)*)(?P<stop>\.(?!\.))?"
    r"|\.{2,}|-{2,}|\S"
)
_CLITIC = re.compile(
    r"(.+)(n't|'(?:s|re|ve|ll|d|m)|(?<=^can)not|(?<=^gon|^wan)na|(?<=^got)ta)", re.IGNORECASE
)
_INITIALS = re.compile(r"(?:[^\W\d]\.){2,}")


def split_word(word: str, vocabulary: Vocabulary) -> list[str]:
    tokens: list[str] = []
    for piece in _PIECE.finditer(respell(word)):
        if not piece["letters"] or (piece["stop"] and _is_abbreviation(piece[0], vocabulary)):
            tokens.append(piece[0])
            continue
        for part in _split_clitics(piece["letters"]):
            attested = vocabulary.counts[part] or vocabulary.counts[part.lower()]
            tokens += (
                re.split("(-)", part) if vocabulary.splits_hyphens and not attested else [part]
            )
        if piece["stop"]:
            tokens.append(".")
    return [token for token in tokens if token]


def _is_abbreviation(token: str, vocabulary: Vocabulary) -> bool:
    # It is not enough that the treebank has the token. It has "No.", but that is more often a word
    # and a full stop.
    usual = vocabulary.counts[token] > vocabulary.counts[token[:-1]]
    return usual or _INITIALS.fullmatch(token) is not None


def _split_clitics(letters: str) -> list[str]:
    match = _CLITIC.fullmatch(letters)
    return [*_split_clitics(match[1]), match[2]] if match else [letters]
