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
    rows = "b,0,x,well-,\na,7,1,Hi, \nb,1,x,known, \nb,2,y,end,\n"
    keys, (first, _) = read("a.csv", "text,position,sentence,word,separator\n" + rows)
    assert keys.to_numpy().tolist() == [["b", 0], ["b", 1], ["b", 2], ["a", 7]]
    assert (first.sentences, first.separators) == ((1, 1, 2), ("", " ", ""))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", " \n", "has no words"),
        ("a.csv", "word\n", "has no words"),
        ("a.txt", "né".encode("cp1252"), "not UTF-8"),
        ("a.txt", "ne".encode("utf-16-le"), "not UTF-8"),
        ("a.csv", "token,rt\na,1\n", "must name one column `word`.* token, rt"),
        ("a.csv", "text,word\n1,a,b\n", "line 2: 3 fields, not 2"),
        ("a.csv", 'text,word\n1,"a\n1,b\n', "line 3.*quotes"),
        ("a.csv", "text,word\n1,a\n1,\n", "line 3: the word is empty"),
        ("a.csv", "position,word\n1,a\n1,a\n", "line 3: this text and position came before"),
        ("a.csv", "position,word\n1,a\n3,b\n", "line 3: .* gap"),
        ("a.csv", "position,word\none,a\n", "line 2: the position is not a whole number"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused(read, name, content, message):
    with pytest.raises(ReadscaleError, match=message):
        read(name, content)


def test_prose_that_mentions_a_word_is_not_a_table(read):
    assert read("a.txt", "Thought, word, deed\n")[1][0].words == ("Thought,", "word,", "deed")


def test_a_table_whose_texts_may_be_in_another_column_is_warned_of(read):
    with pytest.warns(ReadscaleWarning, match="one text. If one of zone, item tells"):
        read("a.tok", "word\tzone\titem\nIf\t1\t1\nA\t1\t2\n")
