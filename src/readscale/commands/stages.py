"""The hidden command that dvc.yaml and the Makefile run."""

from importlib import import_module
from typing import Annotated

import typer

from readscale.errors import invalid_choice
from readscale.pipeline.locks import alone

app = typer.Typer()


@app.command(hidden=True)
def stage(name: str, corpus_or_family: Annotated[str, typer.Argument()] = "") -> None:
    """Run one stage of dvc.yaml. `validate` only checks params.yaml."""
    from readscale.pipeline.specs import SPECS

    if name not in (names := ["validate", "plan", *SPECS]):
        raise invalid_choice("stage", name, names)
    module = import_module(f"readscale.pipeline.stages.{name if name in SPECS else 'plan'}")
    if name == "validate":
        module.validate()
    elif name == "plan":
        from readscale.project.init import warn_if_outdated

        with alone(name):
            warn_if_outdated()
            module.run()
    else:
        with alone(f"{name}@{corpus_or_family}".removesuffix("@")):
            module.run(SPECS[name].load(corpus_or_family))
