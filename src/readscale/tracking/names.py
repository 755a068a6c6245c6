"""These functions name a run from its params, and give the key by which runs are listed."""

from collections.abc import Mapping

from readscale.regression.forms import USUAL
from readscale.scoring.settings import LAST_LAYER, Variant

Params = Mapping[str, str]  # as MLflow holds them


def run_name(kind: str, params: Params) -> str:
    """Name a cell's or a training's run. The model is first, since MLflow cuts long names short."""
    if kind == "training":
        return f"{_model(params)} | training {params['language']}"
    return " | ".join([_model(params), _times(params), *_settings(params)])


def first_releases_names(kind: str, params: Params) -> set[str]:
    """Give the names that version 0.1.0 could give a run. Any other name on it is a user's."""
    if kind == "training":
        return {f"training {_model(params)} {params['language']}"}
    # That version named a run by the settings requested, even if the model could not be corrected.
    asked = {**params, "boundary_correction": "True"}
    return {" | ".join([_times(params), _model(params), *_settings(p)]) for p in (params, asked)}


def sort_key(params: Params) -> str:
    """Give a sort key that groups comparable cells, and orders each group by model size."""
    variant, *regression = _settings(params)
    sizes = [params.get(key, "").zfill(15) for key in ("parameters", "training_tokens")]
    return " ".join(
        [_times(params), *regression, params["family"], variant, *sizes, params["model"]]
    )


def _model(params: Params) -> str:
    return f"{params['model']} ({params['family']})"


def _times(params: Params) -> str:
    return f"{params['corpus']} {params['language']} {params['measure']}"


def _settings(params: Params) -> list[str]:
    variant = Variant.model_construct(
        context=params.get("context", "unstated"),
        boundary_correction=params.get("boundary_correction") != "False",
        temperature=float(params.get("temperature", 1)),
        layer=params.get("layer", LAST_LAYER),
    )
    form = params.get("form", USUAL)
    return [variant.label, params["protocol"], *([] if form == USUAL else [form])]
