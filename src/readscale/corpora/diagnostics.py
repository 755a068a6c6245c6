"""Describes a corpus, and looks for times that belong to a neighbouring word."""

import math
from typing import Any

from readscale.corpora.formats import MEASURES
from readscale.corpora.tables import Corpus, times_of_words

# A neighbour must win by this many standard errors, so that chance raises few alarms.
MARGIN = 2


def summarise(corpus: Corpus) -> dict[str, Any]:
    return {
        "languages": corpus.words["language"].nunique(),
        "texts": len(corpus.words.drop_duplicates(["language", "text"])),
        "words": len(corpus.words),
        "readers": corpus.readings["reader"].nunique(),
        "repairs": {repair: count for repair, count in corpus.repairs.items() if count},
        "warnings": shift_warnings(corpus),
    }


def shift_warnings(corpus: Corpus) -> list[str]:
    """Longer words take longer, so times should follow their own word's length most closely."""
    warnings = []
    for language, words in corpus.words.groupby("language", sort=False):
        readings = corpus.readings[corpus.readings["language"] == language]
        length = words["word"].str.len()
        for measure in readings.columns.intersection(MEASURES):
            times = times_of_words(words, readings, measure, skips="zero")
            if times.count() < 10 or times.nunique() < 2 or length.nunique() < 2:
                continue
            own = times.corr(length)
            for neighbour, shift in (("previous", 1), ("next", -1)):
                other = times.corr(length.groupby(words["text"]).shift(shift))
                if other - own > MARGIN * math.sqrt(2 / times.count()):
                    warnings.append(
                        f"The {measure} times ({language}) follow the length of the {neighbour} "
                        f"word (r = {other:.2f}) more closely than their own word's "
                        f"(r = {own:.2f}). They may be off by one position."
                    )
    return warnings
