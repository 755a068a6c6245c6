"""These are the commands that need no project."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from readscale.commands import Many
from readscale.console import say
from readscale.errors import ReadscaleError

app = typer.Typer()

FORMS = {"scores": "SOURCE=UNIT", "column": "ROLE=NAME", "where": "COLUMN=VALUE or COLUMN!=VALUE"}
FORMS |= {"response": "NAME=UNIT"}
# The values of these keys are taken as they are typed, and those of these split at commas.
TEXT_KEYS = ("formula", "note", "credit", "title", "subtitle")
LIST_KEYS = ("controls", "predictors", "against", "forms", "without", "measures", "panels")


@app.command()
def score(
    file: Annotated[
        Path, Argument(help="A text file with a passage on each line, or a table of words.")
    ],
    model: Annotated[str, Option(help="The model's Hugging Face id, such as gpt2, or its folder.")],
    context: Annotated[
        Many,
        Option(
            help="What the model sees before a word: text (the default), sentence, a number of "
            "words, sentence:K, sentence:all or sentence:K:erase=RATE. Repeatable."
        ),
    ] = None,
    boundary_correction: Annotated[
        bool, Option(help="Charge each space to the word that it ends.")
    ] = True,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="The CSV file to write. By default it is printed."),
    ] = None,
    revision: Annotated[
        Many, Option(help="The model's branch, tag or commit on the hub. Repeatable.")
    ] = None,
    entropy: Annotated[
        Many, Option(help="Add an entropy: shannon, shannon_sum or renyi_ORDER. Repeatable.")
    ] = None,
    temperature: Annotated[
        Many, Option(help="Divide the model's logits by this number. Repeatable.")
    ] = None,
    layer: Annotated[
        Many, Option(help="Predict from this layer, counted from 1. Repeatable.")
    ] = None,
    window: Annotated[
        int | None, Option(help="The most tokens that the model sees at once.")
    ] = None,
    window_scheme: Annotated[
        str, Option(help="How a long text is cut into windows: restart or oh2023.")
    ] = "restart",
    start_token: Annotated[
        str, Option(help="The token before each text: auto, none, or the token itself.")
    ] = "auto",
    dtype: Annotated[
        str, Option(help="The arithmetic: float32, tf32, float16 or bfloat16.")
    ] = "float32",
    seed: Annotated[int, Option(help="The seed for a context that erases words at random.")] = 0,
    batch_tokens: Annotated[
        int | None, Option(help="How many tokens to score at once. Fewer need less memory.")
    ] = None,
    device: Annotated[
        str, Option(help="Where the model runs: auto, cpu, cuda:0 and so on.")
    ] = "auto",
    language: Annotated[
        str, Option(help="The texts' language, which is used to find sentences.")
    ] = "en",
    separator: Annotated[
        str, Option(help="What joins a table's words: a space, or '' for Japanese.")
    ] = " ",
    column: Annotated[
        Many, Option(help="ROLE=NAME names a table's column, as in text=story. Repeatable.")
    ] = None,
    sheet: Annotated[
        str | None, Option(help="The workbook's sheet, or the R file's object, to read.")
    ] = None,
    encoding: Annotated[
        str | None, Option(help="The file's encoding, such as mac_roman, if it is misread.")
    ] = None,
    quotes: Annotated[
        str | None, Option(help="Whether to keep or strip quotes around words in a TSV file.")
    ] = None,
    space_mark: Annotated[
        str | None, Option(help="The mark that stands for a space in a region, such as _.")
    ] = None,
    gaps: Annotated[
        str | None, Option(help="What to do if a text lacks words: refuse it, or close the gap.")
    ] = None,
) -> None:
    """Give each word of some texts its surprisal under a language model, in bits."""
    options = dict(locals())
    from readscale.api.scores import score_words
    from readscale.corpora.layout import Layout
    from readscale.corpora.wordlist import read_words
    from readscale.scoring.settings import Scoring

    scoring = Scoring.parse({k: options[k] for k in Scoring.model_fields if options[k] is not None})
    settings = {k: v for k, v in options.items() if k in Layout.model_fields and v is not None}
    keys, texts = read_words(file, language, columns=_roles(column), **settings)
    _check_output(output, [file])
    table = score_words(keys, texts, model, revision or [], device, scoring)
    _write_csv(table, output)
    say("; ".join(f"{key}: {value}" for key, value in table.attrs["settings"].items()))


@app.command()
def evaluate(
    table: Annotated[
        list[Path],
        Argument(help="Your times, in one file or many: CSV, TSV, Excel, Parquet or R data."),
    ],
    language: Annotated[str, Option(help="The texts' language, as an ISO 639-1 code such as en.")],
    model: Annotated[
        Many, Option(help="A model's Hugging Face id, such as gpt2, or folder. Repeatable.")
    ] = None,
    scores: Annotated[
        Many,
        Option(
            help="Use scores of your own, given as SOURCE=UNIT. "
            "SOURCE is a column of the table, FILE or FILE:COLUMN. "
            "UNIT is bits, nats, probability, percent, log_probability or log10_probability. "
            "Repeatable."
        ),
    ] = None,
    zero: Annotated[
        float | None, Option(help="The probability to use where your own scores have 0.")
    ] = None,
    protocol: Annotated[
        Many,
        Option(help="The regression: wilcox2023 (the default), adjusted etc. Repeatable."),
    ] = None,
    set_: Annotated[
        Many,
        Option("--set", help="KEY=VALUE changes the protocol, as in lags=1. Repeatable."),
    ] = None,
    covariate: Annotated[
        Many, Option(help="A column that the protocol may use as a predictor. Repeatable.")
    ] = None,
    response: Annotated[
        Many, Option(help="NAME=UNIT predicts another column, as in n400=µV. Repeatable.")
    ] = None,
    train: Annotated[
        Many, Option(help="In an experiment, a condition to fit, such as filler. Repeatable.")
    ] = None,
    contrast: Annotated[
        Many, Option(help="Two conditions to compare, as in hard,easy. Repeatable.")
    ] = None,
    column: Annotated[
        Many,
        Option(help="ROLE=NAME names a column, as in gaze=GD or text=item,condition. Repeatable."),
    ] = None,
    measure: Annotated[
        Many, Option(help="A measure to predict, such as gaze. By default all. Repeatable.")
    ] = None,
    context: Annotated[
        Many, Option(help="What models see: text (the default), sentence or N words. Repeatable.")
    ] = None,
    boundary_correction: Annotated[
        bool, Option(help="Charge each space to the word that it ends.")
    ] = True,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="The CSV file to write. By default it is printed."),
    ] = None,
    figures: Annotated[
        Path | None, Option(help="A folder to write the report, figures and tables to.")
    ] = None,
    figure_style: Annotated[
        Many, Option(help="KEY=VALUE changes the figures, as in width=85mm. Repeatable.")
    ] = None,
    rows: Annotated[
        Path | None, Option(help="A CSV file to write every regression's rows to.")
    ] = None,
    words: Annotated[
        Path | None, Option(help="A second table with every word, if the times lack some.")
    ] = None,
    where: Annotated[
        Many, Option(help="COLUMN=A,B keeps only such rows. COLUMN!=A,B drops them. Repeatable.")
    ] = None,
    sheet: Annotated[
        Many, Option(help="The workbook's sheet, or the R file's object. Repeatable.")
    ] = None,
    encoding: Annotated[
        str | None, Option(help="The file's encoding, such as mac_roman, if it is misread.")
    ] = None,
    quotes: Annotated[
        str | None, Option(help="Whether to keep or strip quotes around words in a TSV file.")
    ] = None,
    space_mark: Annotated[
        str | None, Option(help="The mark that stands for a space in a region, such as _.")
    ] = None,
    decimal: Annotated[
        str | None, Option(help="The decimal mark, if the numbers do not show it.")
    ] = None,
    missing: Annotated[
        Many, Option(help="Another mark for no value, such as -99. Repeatable.")
    ] = None,
    time_unit: Annotated[str | None, Option(help="The unit of the times: ms or s.")] = None,
    separator: Annotated[
        str | None, Option(help="What joins the words, if it is not the language's usual.")
    ] = None,
    gaps: Annotated[
        str | None, Option(help="What to do if a text lacks words: refuse it, or close the gap.")
    ] = None,
    strict_first_pass: Annotated[
        bool, Option(help="Drop first-pass times of words that were skipped at first.")
    ] = False,
) -> None:
    """Measure how well each language model predicts your own reading times."""
    options = dict(locals())
    from readscale.api.evaluation import analyse
    from readscale.corpora.layout import Layout

    own = {source: {"unit": units[0], "zero": zero} for source, units in _pairs(scores, "scores")}
    if len(own) < len(scores or []):
        raise ReadscaleError("--scores: a source is given twice.")
    read = [*table, words, *(Path(name) for s in own for name in (s, s.rpartition(":")[0]) if name)]
    _check_output(output, read)
    _check_output(rows, read, "rows")
    if rows and output and rows.resolve() == output.resolve():
        raise ReadscaleError("--rows and --output name the same file.")
    settings = {k: v for k, v in options.items() if k in Layout.model_fields and v is not None}
    settings |= {"where": dict(_pairs(where, "where")), "words": words}
    settings |= {"covariates": [name for given in covariate or () for name in given.split(",")]}
    settings |= {"responses": {name: units[-1] for name, units in _pairs(response, "response")}}
    if train or contrast:
        contrasts = [pair.split(",") for pair in contrast or []]
        settings["conditions"] = {"train": train or [], "contrasts": contrasts}
    style = _keys(figure_style, "figure-style")
    labels = {k.partition(".")[2]: style.pop(k) for k in list(style) if k.startswith("labels.")}
    report = analyse(
        table,
        model or (),
        language,
        {name: _keys(set_, "set") for name in protocol or ["wilcox2023"]},
        _roles(column),
        scores=own,
        context=context or "text",
        boundary_correction=boundary_correction,
        figures=figures,
        figure_style=style | ({"labels": labels} if labels else {}),
        **settings | ({"measures": measure} if measure else {}),
    )
    _write_csv(report.results, output)
    if rows:
        _write_csv(report.rows, rows)
    for note in dict.fromkeys(filter(None, report.results["notes"])):
        say(f"Note: {note}")
    say(report.summary)
    if figures:
        say(f"The report is {figures / 'index.html'}")


def _roles(given: Many) -> dict[str, list[str]]:
    return {
        role: [name for listed in names for name in listed.split(",") if name]
        for role, names in _pairs(given, "column")
    }


def _pairs(given: Many, option: str) -> list[tuple[str, list[str]]]:
    """Read NAME=VALUE options, and give each name with all its values."""
    pairs: dict[str, list[str]] = {}
    for pair in given or []:
        name, mark, value = pair.rpartition("=") if option == "scores" else pair.partition("=")
        if not (name and mark):
            form = FORMS.get(option, "KEY=VALUE")
            raise ReadscaleError(f"--{option}: {pair!r} is not valid. Write {form}.")
        if option == "where":
            name, value = name.strip(), value.removeprefix("=").strip()
        pairs.setdefault(name, []).append(value)
    return list(pairs.items())


def _keys(given: Many, option: str) -> dict[str, Any]:
    """Read KEY=VALUE options, whose values are written as in params.yaml."""
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    keys: dict[str, Any] = {}
    for key, (value, *more) in _pairs(given, option):
        if more:
            raise ReadscaleError(f"--{option}: {key} is given twice.")
        if key in TEXT_KEYS or "." in key:
            keys[key] = value
        elif key in LIST_KEYS and not value.startswith("["):
            keys[key] = [part.strip() for part in value.split(",") if part]
        else:
            try:
                keys[key] = YAML(typ="safe", pure=True).load(value)
            except YAMLError:
                raise ReadscaleError(f"--{option}: the value of {key} is not valid YAML.") from None
    return keys


def _check_output(
    output: Path | None, inputs: Sequence[Path | None], option: str = "output"
) -> None:
    if output and output.exists():
        # A file in a folder of readers is one of the inputs.
        places = [output, output.resolve().parent]
        read = [path for path in inputs if path and path.exists()]
        if output.is_dir() or any(path.samefile(place) for path in read for place in places):
            raise ReadscaleError(
                f"--{option}: {output} is a folder or an input. Name another file."
            )


def _write_csv(table: Any, output: Path | None) -> None:
    from readscale.atomic import write_file
    from readscale.spreadsheet import to_csv

    content = to_csv(table).encode()
    if output and (output.is_file() or not output.exists()) and not output.is_symlink():
        write_file(output, content)
    elif output:  # such as /dev/stdout, which must not be replaced
        output.write_bytes(content)
    else:
        sys.stdout.buffer.write(content)
