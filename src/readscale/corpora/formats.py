"""The corpus formats. A format is a module with `read(files, languages) -> Corpus`."""

from collections.abc import Sequence
from dataclasses import dataclass

EYE_MEASURES = ("first_fixation", "gaze", "go_past", "total")
MEASURES = (*EYE_MEASURES, "self_paced", "maze")


@dataclass(frozen=True)
class Format:
    module: str
    files: Sequence[str]
    measures: Sequence[str]
    files_per_language: Sequence[str] = ()
    languages: Sequence[str] = ()  # if it cannot hold just any

    def roles(self, languages: Sequence[str]) -> list[str]:
        own = [f"{language}/{role}" for language in languages for role in self.files_per_language]
        return [*self.files, *own]


FORMATS = {
    "natural_stories": Format(
        "readscale.corpora.natural_stories", ["words", "means", "readers", "parses"], ["self_paced"]
    ),
    "meco_means": Format(
        "readscale.corpora.meco",
        ["texts"],
        ["first_fixation", "gaze", "total"],
        files_per_language=["zero", "excluded"],
        languages=["nl", "en", "fi", "de", "el", "he", "it", "ko", "ru", "es", "tr"],
    ),
    "onestop": Format("readscale.corpora.onestop", ["areas"], EYE_MEASURES),
}
