"""The command line. Each command imports what it needs, so that the others start quickly."""

import os
import sys
import warnings
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from readscale.console import say
from readscale.errors import ReadscaleError, ReadscaleWarning

app = typer.Typer(
    help="Which language models predict human reading times best?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
stage = typer.Typer(help="What dvc.yaml and the Makefile run.")
app.add_typer(stage, name="stage", hidden=True)

Many = list[str] | None


@app.command()
def use(name: Annotated[str, Argument(help="A file in studies/, without .yaml.")]) -> None:
    """Make a study the params.yaml."""
    from readscale.pipeline.studies import use_study

    use_study(name)
    say(f"params.yaml is now the study {name}.")


@app.command()
def plan() -> None:
    """List the cells, which are stale, and what must be downloaded. Runs nothing."""
    from readscale.pipeline.status import describe

    print(*describe(), sep="\n")


@app.command()
def score(
    file: Annotated[Path, Argument(help="A passage a line, or a .csv or .tsv with a word a row.")],
    model: Annotated[str, Option(help="A Hugging Face id, or a folder.")],
    context: Annotated[
        Many,
        Option(
            help="text (the default), sentence, a number of preceding words, sentence:K, "
            "sentence:all or sentence:K:erase=RATE. May be repeated."
        ),
    ] = None,
    boundary_correction: Annotated[
        bool, Option(help="Charge each space to the word that it ends.")
    ] = True,
    output: Annotated[Path | None, Option("--output", "-o", help="The CSV to write.")] = None,
    revision: Annotated[
        Many, Option(help="A branch, tag or commit on the hub. Repeatable.")
    ] = None,
    entropy: Annotated[
        Many, Option(help="Add shannon or renyi_ORDER; with _sum, over all subwords. Repeatable.")
    ] = None,
    temperature: Annotated[Many, Option(help="Divide the logits by this. Repeatable.")] = None,
    layer: Annotated[Many, Option(help="Read this layer by the logit lens. Repeatable.")] = None,
    window: Annotated[int | None, Option(help="Tokens in a window, if not the model's.")] = None,
    window_scheme: Annotated[str, Option(help="restart or oh2023.")] = "restart",
    start_token: Annotated[str, Option(help="auto, none, or a token's text.")] = "auto",
    dtype: Annotated[str, Option(help="float32, tf32, float16 or bfloat16.")] = "float32",
    seed: Annotated[int, Option(help="For the erasure of context.")] = 0,
    batch_tokens: Annotated[int | None, Option(help="Tokens in a batch.")] = None,
    device: Annotated[str, Option(help="auto, cpu, cuda:0 and so on.")] = "auto",
    language: Annotated[str, Option(help="Guides the search for sentences.")] = "en",
    separator: Annotated[str, Option(help="What joins a table's words; '' for Japanese.")] = " ",
) -> None:
    """Write each word's surprisal, in bits, as CSV."""
    options = dict(locals())
    from readscale.api import score_words
    from readscale.corpora.wordlist import read_words
    from readscale.pipeline.folders import write_file
    from readscale.scoring.settings import Scoring

    scoring = Scoring.parse({k: options[k] for k in Scoring.model_fields if options[k] is not None})
    keys, texts = read_words(file, language, separator)
    if output and (output.is_dir() or (output.exists() and output.samefile(file))):
        raise ReadscaleError(f"--output: {output} is a folder or the input. Name another file.")
    table = score_words(keys, texts, model, revision or [], device, scoring)
    content = table.to_csv(index=False, lineterminator="\n").encode()
    if output and (output.is_file() or not output.exists()) and not output.is_symlink():
        write_file(output, content)
    elif output:  # such as /dev/stdout, which must not be replaced
        output.write_bytes(content)
    else:
        sys.stdout.buffer.write(content)
    say("; ".join(f"{key}: {value}" for key, value in table.attrs["settings"].items()))


@app.command()
def export(
    output: Annotated[Path, Option("--output", "-o", help="The folder to write to.")] = Path(
        "exports"
    ),
    format: Annotated[str, Option(help="csv or parquet.")] = "csv",
) -> None:
    """Write each row's time, predictors, scores, residuals and reason for exclusion."""
    from readscale.pipeline.export import export

    for path in export(output, format):
        say(f"Wrote {path}")


@stage.command("validate")
def validate_params() -> None:
    from readscale.pipeline.plan import validate

    validate()


@stage.command("plan")
def plan_stage() -> None:
    from readscale.pipeline import plan

    plan.run()


@stage.command("prepare")
def prepare_stage(corpus: str) -> None:
    from readscale.pipeline import prepare, specs

    prepare.run(specs.PrepareSpec.load(corpus))


@stage.command("score")
def score_stage(family: str) -> None:
    from readscale.pipeline import score, specs

    score.run(specs.ScoreSpec.load(family))


@stage.command("fit")
def fit_stage(corpus: str) -> None:
    from readscale.pipeline import fit, specs

    fit.run(specs.FitSpec.load(corpus))


@stage.command("track")
def track_stage() -> None:
    from readscale.pipeline import specs, track

    track.run(specs.TrackSpec.load())


@stage.command("compare")
def compare_stage() -> None:
    from readscale.pipeline import compare, specs

    compare.run(specs.CompareSpec.load())


@stage.command("ui")
def serve_ui(port: int = 5000) -> None:
    from readscale.pipeline import folders, specs, track
    from readscale.tracking.store import connect, ui_command

    page = "experiments"
    try:
        spec = specs.TrackSpec.load()
        with connect(folders.local(), spec.name) as tracker:
            # By itself, MLflow opens on a page about traces.
            page = f"experiments/{tracker.experiment}/runs?workflowType=machine_learning"
        track.sync(spec)
    except ReadscaleError as error:
        say(f"Warning: showing only the runs that MLflow already has. {error}")
    command = ui_command(folders.local(), port)
    say(f"Open http://127.0.0.1:{port}/#/{page}")
    os.execv(command[0], command)


def main() -> None:
    show_other = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *rest: Any) -> None:
        if issubclass(category, ReadscaleWarning):
            say(f"Warning: {message}")
        else:
            show_other(message, category, *rest)

    warnings.showwarning = show  # type: ignore[assignment]
    try:
        app()
    except (ReadscaleError, OSError) as error:
        say(f"Error: {error}")
        sys.exit(1)
