import pandas as pd
import pytest

from readscale.corpora.diagnostics import shift_warnings
from readscale.corpora.tables import Corpus, check, word_means

# Mean gaze duration with skips excluded, in the source tables.
MECO_GAZE = {"nl": 255, "en": 242, "fi": 278, "de": 256, "el": 274, "he": 248}
MECO_GAZE |= {"it": 251, "ko": 231, "ru": 249, "es": 245, "tr": 275}
MECO_FILES = {"nl": "du", "de": "ge", "el": "gr", "es": "sp"}


def test_natural_stories(real_corpus):
    corpus = real_corpus("natural_stories")
    check(corpus)
    assert len(corpus.words) == 10_256
    assert len(corpus.words.drop_duplicates(["text", "sentence"])) == 485
    readers = corpus.readings.dropna(subset="reader")
    assert (len(readers), readers["reader"].nunique()) == (1_013_377, 181)

    kept = readers.query("100 < self_paced < 3000 and correct > 4")
    assert len(kept) == 848_767
    published = word_means(corpus.readings, "self_paced", "zero").sort_index()
    pd.testing.assert_series_equal(word_means(kept, "self_paced", "zero").sort_index(), published)


def test_natural_stories_would_be_noticed_if_it_were_still_one_word_off(real_corpus):
    corpus = real_corpus("natural_stories")
    assert shift_warnings(corpus) == []
    shifted = corpus.readings.assign(position=corpus.readings["position"] + 1)
    assert "previous word" in shift_warnings(Corpus(corpus.words, shifted))[0]


@pytest.mark.parametrize("language", MECO_GAZE)
def test_meco_keeps_the_publishers_text_and_each_areas_times(real_corpus, mirror, language):
    from readscale.languages import LANGUAGE_NAMES

    corpus = real_corpus("meco")
    words = corpus.words[corpus.words["language"] == language]
    passages = pd.read_csv(mirror / "meco_l1/release_1.0/supp texts.csv", index_col=0)
    for name, rows in words.groupby("text"):
        published = passages.loc[LANGUAGE_NAMES[language]].iloc[int(name) - 1]
        ours = "".join(rows["word"] + rows["separator"])
        assert (
            ours.replace('"', "").split() == published.replace('"', "").replace("\\n", " ").split()
        )

    file = mirror / f"meco_l1/means_skips_excluded/{MECO_FILES.get(language, language)}.csv"
    source = pd.read_csv(file, keep_default_na=False, na_values={"gaze_rt": "NA"}).query("ia != ''")
    ours = words.merge(corpus.readings.query("skips == 'excluded'"))
    assert list(ours["word"].str.split()) == list(source["ia"].str.split())
    assert list(ours["gaze"]) == pytest.approx(list(source["gaze_rt"]), nan_ok=True)
    assert ours["gaze"].mean() == pytest.approx(MECO_GAZE[language], abs=0.6)


def test_meco_counts_its_repairs(real_corpus):
    corpus = real_corpus("meco")
    check(corpus)
    assert corpus.words.groupby(["language", "text", "sentence"]).size().max() < 80
    assert corpus.repairs["blank areas left out"] == 9
    assert shift_warnings(corpus) == []


def test_the_onestop_sample(real_corpus):
    corpus = real_corpus("onestop_sample")
    check(corpus)
    assert (len(corpus.words), len(corpus.readings)) == (1_307, 2_614)
    means = corpus.readings[["first_fixation", "gaze", "go_past", "total"]].mean()
    assert list(means) == pytest.approx([207.6, 229.3, 450.4, 359.8], abs=0.05)
