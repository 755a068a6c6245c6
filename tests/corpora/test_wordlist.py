import pytest

from readscale import ReadscaleError, ReadscaleWarning
from readscale.corpora.wordlist import read_words

WORDS = ('"Well,', "null", "NA", "TRUE", "né")


@pytest.fixture
def read(tmp_path):
    def read_file(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_words(tmp_path / name, "en", " ")

    return read_file


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", '"Well, null NA TRUE né\n'),
        ("a.txt", '\ufeff"Well,  null NA TRUE né\r\n\r\n'),
        ("a.csv", 'word\n"""Well,"\nnull\nNA\nTRUE\nné\n'),
        ("a.csv", '\ufeffText; Word \r\n1;"""Well,"\r\n1;null\r\n;\r\n1;NA\r\n1;TRUE\r\n1; né\r\n'),
        ("a.tsv", 'position\tword\n5\tné\n1\t"Well,\n2\tnull\n3\tNA\n4\tTRUE\n'),
        ("a.tsv", 'word\ttext\n"""Well,"\t1\nnull\t1\nNA\t1\nTRUE\t1\nné\t1\n'),
        ("a.txt", '"Well, null NA TRUE né'.encode("utf-16")),
        ("a.csv", 'My words\n\nword\n"""Well,"\nnull\nNA\nTRUE\nné\n'.encode("utf-16-le")),
        ("excel.txt", 'text\tword\n1\t"Well,\n1\tnull\n1\tNA\n1\tTRUE\n1\tné\n'),
    ],
)
def test_the_same_words_however_they_were_saved(read, name, content):
    keys, (text,) = read(name, content)
    assert text.words == WORDS
    assert list(keys["position"]) == [1, 2, 3, 4, 5]


def test_a_quoted_word_in_an_unquoted_tsv_keeps_its_quotes(read):
    assert read("a.tsv", 'text\tword\n1\t"Hi"\n')[1][0].words == ('"Hi"',)


def test_passages_are_numbered_by_line(read):
    keys, _ = read("a.txt", "a b\n\nc\n")
    assert keys.to_numpy().tolist() == [[1, 1], [1, 2], [3, 1]]


def test_a_table_keeps_its_own_keys_sentences_and_separators(read):
    rows = "b,0,x,well-,\na,0,1,Hi, \nb,1,x,known, \nb,2,y,end,\n"
    keys, (_, first) = read("a.csv", "text,position,sentence,word,separator\n" + rows)
    assert keys.to_numpy().tolist() == [["a", 0], ["b", 0], ["b", 1], ["b", 2]]
    assert (first.sentences, first.separators) == ((1, 1, 2), ("", " ", ""))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", " \n", "has no words"),
        ("a.csv", "word\n", "has no rows"),
        ("a.csv", "token,rt\na,1\n", "no column was recognised as the word.* token, rt"),
        ("a.csv", "text,word\n1,a,b\n", "row 2: it has 3 fields, and the header has 2"),
        ("a.csv", 'text,word\n1,"a\n1,b\n', "row 2.*quote"),
        ("a.csv", "text,word\n1,a\n1,\n", "row 3: the word is empty"),
        ("a.csv", "position,word\n1,a\n1,b\n", "row 3: the word at position 1 .* row 2"),
        ("a.csv", "position,word\n1,a\n3,b\n", "row 3: .* gap"),
        ("a.csv", "position,word\none,a\n", "row 2: position holds 'one'"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused(read, name, content, message):
    with pytest.raises(ReadscaleError, match=message):
        read(name, content)


def test_prose_that_mentions_a_word_is_not_a_table(read):
    assert read("a.txt", "Thought, word, deed\n")[1][0].words == ("Thought,", "word,", "deed")


def test_a_table_with_no_column_of_texts_says_that_it_is_one(read):
    with pytest.warns(ReadscaleWarning, match="one text"):
        read("a.csv", "word,tale\nIf,1\nA,2\n")


def test_a_code_page_is_read_with_a_warning(read):
    with pytest.warns(ReadscaleWarning, match="read as cp1252"):
        assert read("a.txt", "né".encode("cp1252"))[1][0].words == ("né",)
