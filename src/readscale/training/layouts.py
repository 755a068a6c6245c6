"""These functions read running text from the layouts in which public corpora are published."""

import json
from collections.abc import Callable, Iterator
from itertools import groupby


def _lines(content: str, _language: str) -> Iterator[str]:
    yield from content.splitlines()


def _conllu(content: str, _language: str) -> Iterator[str]:
    """Take each sentence of a dependency treebank from the comment that spells it out."""
    mark = "# text = "
    yield from (line.removeprefix(mark) for line in content.splitlines() if line.startswith(mark))


def _tokens(content: str, language: str) -> Iterator[str]:
    """Join sentences that have a token on each line, just before the token's tag."""
    from sacremoses import MosesDetokenizer

    detokeniser = MosesDetokenizer(language)
    rows = (line.split() for line in content.splitlines() if not line.startswith("-DOCSTART-"))
    for is_sentence, sentence in groupby(rows, bool):
        if is_sentence:
            tokens = [row[-2] for row in sentence if len(row) > 1]
            # Moses's rules know most marks, but not these.
            yield detokeniser.detokenize(tokens).replace("« ", "«").replace(" »", "»")


def _squad(content: str, _language: str) -> Iterator[str]:
    """Take the passages of a question-answering set. JSQuAD puts a title and [SEP] before each."""
    for article in json.loads(content)["data"]:
        for paragraph in article["paragraphs"]:
            yield from paragraph["context"].rpartition("[SEP]")[2].splitlines()


LAYOUTS: dict[str, Callable[[str, str], Iterator[str]]] = {
    "lines": _lines,
    "conllu": _conllu,
    "tokens": _tokens,
    "squad": _squad,
}
