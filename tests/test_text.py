import pytest

from readscale.text import text_from_string


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("en", ["“I can't.", "But I don't shop.", "I hate it,” Mr. Lee said.", "Then he left."]),
        ("en", ["“Droppings!” he enthuses.", "'Why?'", "They are rare."]),
        ("de", ['Sie heißt "Rote Liste“.', "Er kam am 3. Mai.", "Dann ging er."]),
        ("he", ['האו"ם קבע יום.', "זה טוב."]),
    ],
)
def test_sentences_are_found_inside_and_after_quotations(language, sentences):
    expected = [n for n, sentence in enumerate(sentences, 1) for _ in sentence.split()]
    assert list(text_from_string(" ".join(sentences), language).sentences) == expected


def test_the_rules_find_the_sentences_of_natural_stories(real_corpus):
    agreed = found = 0
    for _, words in real_corpus("natural_stories").words.groupby("text"):
        by_rule = words.assign(sentence=text_from_string(" ".join(words["word"])).sentences)
        starts = ~by_rule.duplicated("sentence")
        agreed += (starts & ~words.duplicated("sentence")).sum()
        found += starts.sum()
    assert agreed / found > 0.97
    assert agreed / 485 > 0.97
