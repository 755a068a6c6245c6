from hypothesis import given
from hypothesis import strategies as st

from readscale.corpora.align import pieces_of_words
from readscale.corpora.meco import cut_into_areas


def test_areas_split_a_word_and_a_word_without_an_area_stays_in_the_text():
    words, separators, areas = cut_into_areas(
        "a well-known old dog barks.", ["a", "well-", "known", "dog"]
    )
    assert words == ["a", "well-", "known", "old", "dog", "barks."]
    assert separators == [" ", "", " ", " ", " ", ""]
    assert areas == [0, 1, 2, None, 3, None]


def test_quotes_are_where_readers_saw_them():
    shown = ["say", '"go', 'home",', "now."]
    assert cut_into_areas('say go home", now. "', shown) == (
        shown,
        [" ", " ", " ", ""],
        [0, 1, 2, 3],
    )


def test_an_area_may_hold_two_words():
    words, _, areas = cut_into_areas("one two three", ["one\u00a0two", "three"])
    assert (words, areas) == (["one two", "three"], [0, 1])


@given(
    st.lists(st.text("abc", min_size=1, max_size=4), min_size=1),
    st.lists(st.text("abc", max_size=4)),
)
def test_cutting_loses_nothing_and_keeps_the_areas_in_order(words, areas):
    units, _, owners = cut_into_areas(" ".join(words), areas)
    assert "".join(units) == "".join(words)
    placed = [owner for owner in owners if owner is not None]
    assert placed == sorted(set(placed))


def test_a_word_takes_only_pieces_that_spell_it():
    pieces = ["she", "peeked", "at", "1900-", "luvulla", "well-known", "end"]
    words = ["she", "peaked", "at", "1900-luvulla", "well-", "known", "lost", "end"]
    assert pieces_of_words(pieces, words) == [[0], [], [2], [3, 4], [], [], [], [6]]
