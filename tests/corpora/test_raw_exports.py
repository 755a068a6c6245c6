"""Each tool's own export is read with no option. All hold the same two readers and six texts."""

import csv
import json
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
from projects import ROOT
from stages import read_corpus

from readscale import ReadscaleError

CASES = Path(__file__).with_name("cases")
CLEAN = pd.read_csv(CASES / "clean.csv").drop(columns="bits").replace({"word": {"old": "old,"}})
TRIALS = [trial for _, trial in CLEAN.groupby(["subject", "item"])]
PRACTICE = [t.assign(item=0, word="Try") for t in TRIALS[::6]]
NO_WORD, PRACTISED = "rows of no word, such as questions, left out", "practice rows left out"
SEVEN = ["Time results were received", "MD5 hash of participant's IP address", "Controller name"]
SEVEN += ["Item number", "Element number", "Type", "Group"]
PENN = ["Results reception time", *SEVEN[1:3], "Order number of item", "Inner element number"]
PENN += ["Label", "Latin Square Group", "PennElementType", "PennElementName", "Parameter", "Value"]


def trials():
    """Yields each trial's rows, with the second reader's in another order."""
    for order, trial in enumerate([PRACTICE[0], *TRIALS[:6], PRACTICE[1], *TRIALS[:5:-1]]):
        first = trial.iloc[0]
        yield (
            order % 7,
            first["subject"],
            first["item"],
            "main" if first["item"] else "practice",
            trial,
        )


def named(names, template="# {}. {}.", start=1):
    return [template.format(at, name) for at, name in enumerate(names, start)]


def ibex(style):
    own, asked = ["Word number", "Word", "Reading time"], ["Question", "Answer", "Time taken"]
    for _, reader, item, kind, trial in trials():
        start = f"17,{reader},DashedSentence,{item + 1},0,{kind},NULL"
        words = [
            f"{start},{r.position},{r.word.replace(',', '%2C')},{r.rt}" for r in trial.itertuples()
        ]
        layouts = [(own, line) for line in words] + [(asked, f"{start},1,Yes,900")]
        if style == "groups":
            yield f"# The lines below this comment are in groups of {len(layouts)}."
            for at, (names, _) in enumerate(layouts, 1):
                yield from [f"# Line {at}:", *named(SEVEN + names, "#     Col. {}: {}.")]
        for names, line in layouts:
            if style == "plain":
                yield from ["# Columns below this comment are as follows:", *named(SEVEN + names)]
            elif style == "short":
                yield "# ...First 7... " + " -- ".join(named(names, "[{}] {}", 8))
            yield line


def pcibex():
    yield from ["# Columns below this comment are as follows:", *named([*PENN, "EventTime"])]
    for order, reader, _, kind, trial in trials():
        start = f"17,{reader},PennController,{order},0,{kind},NULL"
        yield from ["# 13. Comments.", f"{start},PennController,1,_Trial_,Start,17,NULL"]
        yield from named(["Reading time", "Newline?", "Sentence (or sentence MD5)"], start=13)
        sentence = " ".join(trial["word"]).replace(",", "%2C")
        for row, word in zip(trial.itertuples(), sentence.split(), strict=True):
            element = "Controller-DashedSentence,DashedSentence"
            yield f"{start},{element},{row.position},{word},17,{row.rt},false,{sentence}"


def linger():
    for _, reader, item, kind, trial in trials():
        start = f"{reader[1]} {kind} {item} -"
        yield from (f"{start} {r.position - 1} {r.word} - {r.rt}" for r in trial.itertuples())
        yield f"{start} ?tag F 1 1840"


def jspsych(plugin):
    for _, reader, _, kind, trial in trials():
        words, times = trial["word"].tolist(), trial["rt"].tolist()
        data = {
            "self-paced-reading": {"spr_words": ["", *words], "spr_rts": [500, *times]},
            "spr": {
                "results": [{"rt": t, "segment": w} for w, t in zip(words, times, strict=True)]
            },
        }
        yield {"trial_type": plugin, "run_id": reader, "block": kind, **data[plugin]}
        yield {"trial_type": "html-keyboard-response", "run_id": reader, "stimulus": "Ok?", "rt": 9}


def as_csv(records):
    listed = pd.DataFrame(records).map(lambda v: json.dumps(v) if isinstance(v, list) else v)
    return [listed.to_csv(index=False)]


def table(rename, **columns):
    rows = pd.concat(t.assign(order=order, kind=kind) for order, _, _, kind, t in trials())
    return rows.assign(**columns).rename(columns=rename)


def psychopy():
    rows = table({"subject": "participant", "rt": "space.rt", "kind": "block"}, expName="demo")
    rows["space.rt"] /= 1000
    return [pd.concat([rows, pd.DataFrame({"participant": ["p1"]})]).to_csv(index=False)]


def data_viewer():
    names = {"subject": "RECORDING_SESSION_LABEL", "position": "IA_ID", "word": "IA_LABEL"}
    names |= {"rt": "IA_DWELL_TIME", "order": "TRIAL_INDEX", "kind": "condition"}
    return [table(names, RT=5000).drop(columns="item").to_csv(index=False, sep="\t")]


def popeye():
    names = {"subject": "subid", "position": "wordnum", "item": "itemid", "order": "trialid"}
    rows = table(names | {"rt": "dur"}, cond=1, **{"firstrun.dur": lambda t: t["rt"] / 2})
    return [rows.query("kind == 'main'").to_csv()]


def mouse_tracking():
    names = {"subject": "submission_id", "position": "word_nr", "item": "para_nr"}
    rows = table(
        names | {"rt": "total_duration"}, expr_id=1, cond_id=1, first_duration=lambda t: t["rt"] / 2
    )
    return [rows.query("kind == 'main'").to_csv(index=False)]


# Each file's lines, its measure, and its numbers of question rows and practice rows.
EXPORTS = {
    "ibex.csv": (lambda: ibex("plain"), "self_paced", 14, 20),
    "ibex-groups.csv": (lambda: ibex("groups"), "self_paced", 14, 20),
    "results": (lambda: ibex("short"), "self_paced", 14, 20),
    "pcibex.csv": (pcibex, "self_paced", 14, 20),
    "linger.dat": (linger, "self_paced", 14, 20),
    "jspsych.csv": (lambda: as_csv(jspsych("self-paced-reading")), "self_paced", 14, 2),
    "jspsych.json": (lambda: [json.dumps(list(jspsych("spr")), indent=1)], "self_paced", 14, 2),
    "psychopy.csv": (psychopy, "self_paced", 1, 20),
    "data-viewer.xls": (data_viewer, "total", 0, 20),
    "popeye.csv": (popeye, "total", 0, 0),
    "motr.csv": (mouse_tracking, "total", 0, 0),
}


def read(path, **entry):
    return read_corpus(path=str(path), languages="en", **entry)


def by_text(words, times):
    """Gives each text's spelling with its times in order, whatever the texts are called."""
    spelt = words.groupby("text")["word"].agg(" ".join)
    return {spelt[text]: list(values) for text, values in times}


@pytest.mark.parametrize("name", EXPORTS)
def test_a_raw_export_gives_the_clean_tables_corpus(name, tmp_path):
    lines, measure, questions, practice = EXPORTS[name]
    (tmp_path / name).write_text("\n".join(lines()) + "\n")
    corpus = read(tmp_path / name)
    clean = CLEAN.rename(columns={"item": "text"}).sort_values(["text", "position", "subject"])
    expected = by_text(clean.query("subject == 'p1'"), clean.groupby("text")["rt"])
    found = corpus.readings.sort_values(["text", "position", "reader"]).groupby("text")[measure]
    assert by_text(corpus.words, found) == expected
    assert (corpus.repairs[NO_WORD], corpus.repairs[PRACTISED]) == (questions, practice)
    assert (corpus.warnings, corpus.readings["reader"].nunique()) == ([], 2)


@pytest.mark.parametrize("style", ["plain", "groups", "short"])
@pytest.mark.parametrize(
    "dialect",
    [{}, {"delimiter": ";"}, {"delimiter": "\t"}, {"quoting": 1}, {"lineterminator": "\r"}],
    ids=str,
)
def test_ibex_results_that_a_spreadsheet_saved_again_read_the_same(style, dialect, tmp_path):
    lines = [line.replace("old%2C", '"old') for line in ibex(style)]
    (tmp_path / "raw.csv").write_text("\n".join(lines))
    with (tmp_path / "saved.csv").open("w", newline="") as file:
        csv.writer(file, **dialect).writerows((line.split(",") + [""] * 9)[:10] for line in lines)
    raw, saved = read(tmp_path / "raw.csv"), read(tmp_path / "saved.csv")
    assert '"old' in set(raw.words["word"])
    pd.testing.assert_frame_equal(saved.words, raw.words)
    pd.testing.assert_frame_equal(saved.readings, raw.readings)


def test_the_manual_has_a_command_for_each_tool_that_runs(tmp_path, monkeypatch, cli, tiny):
    monkeypatch.chdir(tmp_path)
    for name, (lines, *_) in EXPORTS.items():
        Path(name).write_text("\n".join(lines()) + "\n")
    page = (ROOT / "docs/guides/raw-exports.md").read_text("utf-8")
    commands = re.findall(
        r"^readscale (evaluate .*)", page.replace("distilgpt2", str(tiny())), re.M
    )
    assert len(commands) >= 8
    for command in commands:
        code, _, err = cli(*shlex.split(command))
        assert (code, "60 words in 6 texts; 2 readers" in err) == (0, True), command


@pytest.mark.parametrize(
    ("name", "entry", "questions"),
    [
        ("ibex-results.csv", {}, 0),
        ("linger.dat", {}, 12),
        ("jspsych-lists.csv", {}, 0),
        ("spaces-with-header.txt", {}, 0),
        (
            "psychopy-questions.csv",
            {"columns": {"self_paced": "key_resp.rt"}, "time_unit": "s"},
            12,
        ),
        ("psychopy-questions.csv", {"columns": {"self_paced": "key_resp.rt"}}, 12),
    ],
)
def test_other_labs_layouts(name, entry, questions):
    corpus = read(CASES / name, **entry)
    assert (len(corpus.words), corpus.words["text"].nunique(), len(corpus.readings)) == (60, 6, 120)
    assert 280 < corpus.readings["self_paced"].mean() < 350
    assert corpus.repairs[NO_WORD] == questions


def test_a_maze_keeps_only_the_times_of_right_choices(tmp_path):
    names = ["Word number", "Word", "Alternative", "Correct", "Reading time"]
    rows = ["0,The,x-x-x,yes,700", "1,big_dog,sit,no,900", "2,ran.,of.,no,None"]
    lines = ["# Columns below this comment are as follows:", *named(SEVEN + names)]
    (tmp_path / "t.csv").write_text("\n".join(lines + [f"1,a,Maze,1,0,x,NULL,{r}" for r in rows]))
    corpus = read(tmp_path / "t.csv")
    assert list(corpus.words["word"]) == ["The", "big dog", "ran."]
    assert corpus.readings["maze"].fillna(0).tolist() == [700, 0, 0]
    assert "self_paced" not in corpus.readings


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("jspsych-lists.csv", "[348,", "[", "row 2: it has 9 times for 10 words"),
        ("spaces-with-header.txt", "p1 1 2 old", "p1 1 2 very old", "row 3: it has 7 fields"),
        ("psychopy-questions.csv", "", "", r"key_resp.rt or question.rt could be the self_paced"),
    ],
)
def test_what_cannot_be_known_is_refused(tmp_path, name, old, new, message):
    (tmp_path / name).write_text((CASES / name).read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(ReadscaleError, match=message):
        read(tmp_path / name)
