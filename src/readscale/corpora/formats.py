"""The formats of corpora.

Each format is a module with a function `read(files, languages, layout) -> Corpus`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from readscale.measures import EYE_MEASURES, MEASURES, OUTCOMES

TABLE_SUFFIXES = (
    *("csv", "tsv", "txt", "dat", "xlsx", "xls", "ods", "parquet", "rda", "rdata", "rds", "gz"),
)
USUAL_EYE_MEASURES = ("first_fixation", "gaze", "go_past", "total")
UCL_EYE_MEASURES = ("first_fixation", "gaze", "right_bounded", "go_past")
MECO_LANGUAGES = ("nl", "en", "et", "fi", "de", "el", "he", "it", "ko", "no", "ru", "es", "tr")
# The means of these languages come from another table, which always counts a skip as 0 ms.
MECO_ZERO_ONLY = ("et", "no")


@dataclass(frozen=True)
class Format:
    module: str
    measures: Sequence[str]
    roles: Callable[[Sequence[str]], list[str]] | None = None  # names the pinned files needed
    patterns: Sequence[str] = ()  # match its files in a user's folder
    languages: Sequence[str] = ()  # given only if it holds several
    same_words_as: str | None = None  # a format whose published scores serve this one too
    # The languages or measures whose only means count a skip as 0 ms.
    only_with_skips_as_zero: Sequence[str] = ()
    lacks_skips: bool = False  # a skipped word has no row, so it cannot count as 0 ms
    on_request: Sequence[str] = ()  # further measures, which a corpus with gaze durations may have


def _meco_roles(languages: Sequence[str]) -> list[str]:
    zero = [f"{language}/zero" for language in languages]
    excluded = [f"{language}/excluded" for language in languages if language not in MECO_ZERO_ONLY]
    return ["texts", *zero, *excluded]


_TABLES = [f"*.{suffix}" for suffix in TABLE_SUFFIXES]

FORMATS = {
    "table": Format(
        "readscale.corpora.tabular.corpus",
        tuple(MEASURES),
        patterns=_TABLES,
        on_request=OUTCOMES,
    ),
    "natural_stories": Format(
        "readscale.corpora.natural_stories",
        ["self_paced"],
        roles=lambda _: ["words", "means", "readers", "parses"],
    ),
    "maze_stories": Format(
        "readscale.corpora.maze_stories",
        ["maze"],
        roles=lambda _: ["words", "parses", "keys", "times"],
        same_words_as="natural_stories",
    ),
    "brown_means": Format(
        "readscale.corpora.brown_means", ["self_paced"], roles=lambda _: ["means", "keys"]
    ),
    "provo_means": Format(
        "readscale.corpora.provo_means",
        ["first_fixation", "gaze", "total"],
        roles=lambda _: ["texts", "zero", "excluded"],
        only_with_skips_as_zero=["gaze"],
    ),
    "meco_means": Format(
        "readscale.corpora.meco",
        ["first_fixation", "gaze", "total"],
        roles=_meco_roles,
        languages=MECO_LANGUAGES,
        only_with_skips_as_zero=MECO_ZERO_ONLY,
    ),
    "meco_readers": Format(
        "readscale.corpora.meco_readers",
        USUAL_EYE_MEASURES,
        patterns=_TABLES,
        languages=[*MECO_LANGUAGES, "eu", "pt", "zh", "da", "hi", "is", "sr"],
        on_request=OUTCOMES,
    ),
    "potec": Format(
        "readscale.corpora.potec",
        ["total"],
        patterns=["**/word_features_*.tsv", "**/reader*-relfix-feats.csv"],
    ),
    "spanish_stories": Format(
        "readscale.corpora.spanish_stories",
        ["first_fixation", "gaze", "go_past"],
        patterns=["**/? *.txt", "**/data2020.rda"],
        lacks_skips=True,
    ),
    "ucl_n400": Format(
        "readscale.corpora.ucl_n400",
        ["n400", *UCL_EYE_MEASURES, "self_paced"],
        roles=lambda _: ["means"],
        only_with_skips_as_zero=UCL_EYE_MEASURES,
    ),
    "simulated": Format(
        "readscale.corpora.simulated", ["self_paced"], lambda _: [], languages=["qaa", "qab", "qac"]
    ),
    "maze": Format("readscale.corpora.maze", ["maze"], patterns=_TABLES),
    "dundee": Format(
        "readscale.corpora.dundee",
        EYE_MEASURES,
        patterns=["**/s???ma1p.dat", "**/tx??wrdp.dat"],
        on_request=OUTCOMES,
    ),
    "bccwj_eyetrack": Format(
        "readscale.corpora.bccwj_eyetrack",
        USUAL_EYE_MEASURES,
        patterns=["fft.csv", "fpt.csv", "rpt.csv", "total.csv"],
        on_request=OUTCOMES,
    ),
}
