"""The version of each computation whose results are stored.

Every fingerprint holds its method's id, so a new version makes the stored results stale. Add one
whenever a change could give any input another value. When in doubt, add one: corpora and fits are
cheap. Models and scores are not, so say with `applies_to` which of them the change concerns.
"""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from readscale.pipeline.code_digests import code_digest

# The digest of each method's code as it was committed. `make digests` writes this file.
COMMITTED_DIGESTS = Path(__file__).with_name("code_digests.json")
# A stored artifact's record, with its model's `kind` or `id`.
Facts = Mapping[str, Any]


@dataclass(frozen=True)
class Change:
    reason: str  # as `readscale plan` shows it
    applies_to: Callable[[Facts], bool] | None = None  # by default, to every stored artifact


@dataclass(frozen=True)
class Method:
    code: tuple[str, ...]  # its packages and modules
    without: tuple[str, ...] = ()
    changes: Mapping[int, Change] = field(default_factory=dict)  # by the version that made each
    first_id: str = "1"  # what stands for version 1 in stored fingerprints

    @property
    def version(self) -> int:
        return max(self.changes, default=1)

    def id_of(self, version: int) -> str:
        return self.first_id if version == 1 else str(version)


def _is_lstm_in_half_precision(facts: Facts) -> bool:
    return (facts["kind"], facts["arithmetic"]) == ("lstm", "bfloat16 on cuda")


def _is_goldfish_or_multimodal(facts: Facts) -> bool:
    is_named = re.search(r"goldfish|gemma-(3-(4|12|27)b|3n|4)", facts["id"], re.IGNORECASE)
    return bool(is_named) or facts.get("start_token") == "[CLS]"


def _is_corrected(facts: Facts) -> bool:
    return bool(facts["boundary_correction"])


WORDS = ("text.py", "languages.py")
TRAINING = ("pipeline/stages/train", "training", "models", *WORDS)
NGRAM = ("training/kneser_ney.py", "models/ngram.py")
PCFG = ("training/grammar.py", "models/pcfg")
NEURAL = ("training/neural.py", "training/networks.py", "models/lstm.py", "models/onednn.py")
EXTERNAL_SCORES = ("pipeline/stages/score", "external_scores", "corpora", *WORDS)

METHODS = {
    "prepare": Method(
        ("pipeline/stages/prepare.py", "corpora", "measures.py", *WORDS),
        changes={
            2: Change("codes for missing values are now applied, and no reader is named"),
            3: Change("R's files are now read by another library"),
            4: Change("a corpus now keeps its skips and regressions, and UCL its frequencies"),
            5: Change(
                "words are now cleaned of markup, and each column is checked against its role"
            ),
        },
    ),
    "train/text": Method(
        TRAINING, without=NGRAM + PCFG + NEURAL, first_id="8e063a12d4d9918e53230d164268b4a8"
    ),
    "train/kneser_ney": Method(
        TRAINING, without=PCFG + NEURAL, first_id="f6bb526742d4f9bbc53af56b02dfa96b"
    ),
    "train/grammar": Method(
        TRAINING, without=NGRAM + NEURAL, first_id="185faf3c3eb15c4b6e9564eade39ddc6"
    ),
    "train/neural": Method(
        TRAINING,
        without=NGRAM + PCFG,
        first_id="30edc175a13c4aedd974f276c55ff1f3",
        changes={
            2: Change("on a GPU, an LSTM now trains in float32", _is_lstm_in_half_precision),
            # Models already differ in this way between machines, so all stored ones are kept.
            3: Change("the output layer's gradient is rounded in another order", lambda _: False),
        },
    ),
    "score/model": Method(
        ("pipeline/stages/score", "scoring", "models", *WORDS),
        first_id="a77b87ed69a3c2b292710540c2004822",
        changes={
            2: Change(
                "Goldfish is tokenised as it was trained, and a model's size leaves out its vision",
                _is_goldfish_or_multimodal,
            ),
            3: Change("any white space now ends a word in the boundary correction", _is_corrected),
        },
    ),
    "score/published": Method(EXTERNAL_SCORES, first_id="52adcef97e356577fbc4c70ab1795a56"),
    "score/given": Method(
        EXTERNAL_SCORES,
        first_id="e956c77859b43a393e48ed7c7bcbd246",
        changes={2: Change("your own scores are now checked against their unit")},
    ),
    "score/absent": Method(("pipeline/stages/score",), first_id="d0d6bfb4ce99b94f9471a24195bf2feb"),
    "fit": Method(
        ("pipeline/stages/fit", "regression", "stats", "results.py", "labels.py", "measures.py"),
        changes={
            2: Change("a result now records its notes and terms as data"),
            3: Change("the default baseline knows a word's form, and intervals allow for readers"),
            4: Change("a response of 0 and 1 is now binomial, and factors are coded as in R"),
            5: Change("a result's notes now hold any doubt about its corpus"),
        },
    ),
}


def method_digest(name: str) -> str:
    return code_digest(METHODS[name].code, METHODS[name].without)


@cache
def method_id(name: str) -> str:
    """Return the id of a method's version. If its code was edited, a digest of that is added."""
    method, current = METHODS[name], method_digest(name)
    is_edited = current != json.loads(COMMITTED_DIGESTS.read_bytes()).get(name)
    return f"{method.version}+{current}" if is_edited else method.id_of(method.version)


def earlier_ids(name: str, current_id: str) -> list[str]:
    """List the ids of the earlier versions that may have left artifacts worth keeping."""
    method, ids = METHODS[name], []
    version = _version_of(current_id) or 1
    while version in method.changes and method.changes[version].applies_to:
        version -= 1
        ids.append(method.id_of(version))
    return ids


def changes_since(name: str, stored_id: str, current_id: str, facts: Facts) -> list[str]:
    """Give the reasons why an artifact of one id would now come out otherwise."""
    stored, current = _version_of(stored_id), _version_of(current_id)
    if stored_id == current_id:
        return []
    if current is None:
        return [f"the code of {name} was edited"]
    if stored is None or stored > current:
        return [f"it was made by edited or newer code of {name}"]
    later = (change for version, change in METHODS[name].changes.items() if version > stored)
    return [change.reason for change in later if not change.applies_to or change.applies_to(facts)]


def _version_of(id_: str) -> int | None:
    """Read an id's version. Edited code has none, and a digest alone stands for version 1."""
    if "+" in id_:
        return None
    return int(id_) if re.fullmatch(r"\d{1,4}", id_) else 1


if __name__ == "__main__":
    digests = {name: method_digest(name) for name in METHODS}
    COMMITTED_DIGESTS.write_text(json.dumps(digests, indent=1) + "\n")
