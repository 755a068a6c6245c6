"""What a user or the catalogue says about a table of reading times."""

import codecs
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from readscale.measures import MEASURES
from readscale.schema import AnyNumberOf, OneOrMore, Schema

# What a column can be taken for.
LABEL_ROLES = ("reader", "text", "sentence", "word", "separator", "tag", "relation")
WORD_COVARIATES = ("screen", "line", "segment", "frequency", "tag", "relation", "head")
READING_COVARIATES = ("correct", "first_pass_skip", "saccade_length", "previous_fixated")
FIXATION_ROLES = ("fixation", "fixation_index", "onset")
ROLES = (
    *("reader", "text", "sentence", "position", "word", "separator", *MEASURES),
    *(*FIXATION_ROLES, *WORD_COVARIATES, *READING_COVARIATES),
)


def _role(name: str) -> str:
    if name not in ROLES:
        raise ValueError(f"choose among {', '.join(ROLES)}")
    return name


def _encoding(name: str) -> str:
    try:
        "".encode(name)
        return codecs.lookup(name).name
    except (LookupError, ValueError):
        raise ValueError("name an encoding, such as cp1252 or mac_roman") from None


def _written(value: Any) -> Any:
    return str(value) if isinstance(value, int | float) else value


Written = Annotated[str, BeforeValidator(_written)]
Names = Annotated[AnyNumberOf[Written], BeforeValidator(lambda v: () if v in (None, "") else v)]


class Simulation(Schema):
    ms_per_bit: tuple[float, ...] = (12.0, 5.0)  # for the word itself, and those before it
    texts: Annotated[int, Field(gt=0)] = 12
    sentences: Annotated[int, Field(gt=0)] = 30  # in each
    readers: Annotated[int, Field(gt=0)] = 20
    noise: Annotated[float, Field(ge=0)] = 60.0  # the SD of a time, in ms
    seed: Annotated[int, Field(ge=0)] = 0


class Layout(Schema):
    columns: dict[Annotated[str, AfterValidator(_role)], Names] = {}
    where: dict[Written, OneOrMore[Written]] = {}
    sheet: Written | None = None
    encoding: Annotated[str, AfterValidator(_encoding)] | None = None
    decimal: Literal[".", ","] | None = None
    missing: AnyNumberOf[Written] = ()
    time_unit: Literal["ms", "s"] | None = None
    separator: str | None = None  # between all words, in place of the language's own
    hyphens_join: bool = False
    gaps: Literal["refuse", "close"] = "refuse"
    strict_first_pass: bool = False
    score_columns: AnyNumberOf[Written] = ()  # that stand as models
    simulation: Simulation | None = None
