"""What a user or the catalogue says about a table of reading times."""

import codecs
import keyword
import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, model_validator

from readscale.measures import MEASURES
from readscale.schema import AnyNumberOf, OneOrMore, Schema, added_later

# What a column can be taken for.
LABEL_ROLES = ("reader", "text", "sentence", "word", "separator", "tag", "relation", "condition")
WORD_COVARIATES = ("screen", "line", "segment", "frequency", "tag", "relation", "head")
READING_COVARIATES = ("correct", "first_pass_skip", "saccade_length", "previous_fixated")
FIXATION_ROLES = ("fixation", "fixation_index", "onset")
ROLES = (
    *("reader", "text", "sentence", "position", "word", "separator", *MEASURES),
    *(*FIXATION_ROLES, *WORD_COVARIATES, *READING_COVARIATES),
)
# These are sought only in an experiment: where `conditions` is set, or their columns are named.
EXPERIMENT_ROLES = ("condition", "region")
# A corpus's tables hold each of the user's own covariates under this prefix.
COVARIATE = "covariate/"
# A key of `where` that ends in this leaves out the rows with its values.
NEGATION = "!"


def identifier(name: str) -> str:
    """Give the name that formulas and results use for a user's column: `log.f` becomes `log_f`."""
    plain = re.sub(r"\W+", "_", name).strip("_")
    return f"x{plain}" if not plain[:1].isalpha() else plain + "_" * keyword.iskeyword(plain)


def _role(name: str, info: ValidationInfo) -> str:
    own = [*info.data.get("covariates", ()), *info.data.get("responses", ())]
    if name not in (roles := [*ROLES, *EXPERIMENT_ROLES, *own]):
        raise ValueError(f"choose among {', '.join(roles)}")
    return name


def _encoding(name: str) -> str:
    try:
        "".encode(name)
        return codecs.lookup(name).name
    except (LookupError, ValueError):
        raise ValueError("name an encoding, such as cp1252 or mac_roman") from None


def _written(value: Any) -> Any:
    return str(value) if isinstance(value, int | float) else value


def _conditions_on_rows(where: Any) -> Any:
    """Spell `COLUMN !=`, and `COLUMN: {not: VALUES}`, with `NEGATION`."""
    if not isinstance(where, dict):
        return where
    spelt = {}
    for key, wanted in where.items():
        name = re.sub(r"\s*!=?$", NEGATION, str(key))
        if re.search(r"[<>]=?$", name):
            raise ValueError("it takes only = and !=. For a range of times, use an `exclude` rule")
        if isinstance(wanted, dict) and list(wanted) == ["not"]:
            name, wanted = name + NEGATION, wanted["not"]
        spelt[name] = wanted
    return spelt


Written = Annotated[str, BeforeValidator(_written)]
Encoding = Annotated[str, AfterValidator(_encoding)]
Names = Annotated[AnyNumberOf[Written], BeforeValidator(lambda v: () if v in (None, "") else v)]


class Simulation(Schema):
    ms_per_bit: tuple[float, ...] = (12.0, 5.0)  # for the word itself, and those before it
    texts: Annotated[int, Field(gt=0)] = 12
    sentences: Annotated[int, Field(gt=0)] = 30  # in each
    readers: Annotated[int, Field(gt=0)] = 20
    noise: Annotated[float, Field(ge=0)] = 60.0  # the SD of a time, in ms
    seed: Annotated[int, Field(ge=0)] = 0


class Conditions(Schema):
    """An experiment's regression is fitted on some conditions, and predicts the others."""

    train: OneOrMore[Written]
    contrasts: Annotated[tuple[tuple[Written, Written], ...], Field(min_length=1)]

    @model_validator(mode="before")
    @classmethod
    def _has_pairs(cls, given: Any) -> Any:
        pairs = given.get("contrasts", ()) if isinstance(given, dict) else ()
        if not all(isinstance(p, list | tuple) and len(p) == len(set(p)) == 2 for p in pairs or ()):
            raise ValueError("contrasts must list pairs of two conditions, as [[hard, easy]]")
        return given

    @model_validator(mode="after")
    def _predicts_other_conditions(self) -> Self:
        if both := set(self.train) & {name for pair in self.contrasts for name in pair}:
            raise ValueError(
                f"{min(both)} is both fitted and contrasted, so its times would predict themselves"
            )
        return self


class Layout(Schema):
    covariates: Names = added_later(())
    responses: dict[Written, Annotated[str, Field(min_length=1)]] = added_later({})  # their units
    conditions: Conditions | None = added_later(None)
    columns: dict[Annotated[str, AfterValidator(_role)], Names] = {}
    where: Annotated[dict[str, OneOrMore[Written]], BeforeValidator(_conditions_on_rows)] = {}
    sheet: Written | tuple[Written, ...] | None = None  # several serve several workbooks
    encoding: Encoding | None = None
    quotes: Literal["keep", "strip"] | None = added_later(None)  # in a tab-separated file
    decimal: Literal[".", ","] | None = None
    missing: AnyNumberOf[Written] = ()
    time_unit: Literal["ms", "s"] | None = None
    separator: str | None = None  # between all words, in place of the language's own
    hyphens_join: bool = False
    space_mark: Annotated[str, Field(min_length=1)] | None = added_later(None)  # within a region
    blank_labels: AnyNumberOf[Written] = added_later(())  # of areas that hold no word
    doubled_labels: bool = added_later(False)  # whether two areas may share one label of two words
    gaps: Literal["refuse", "close"] = "refuse"
    strict_first_pass: bool = False
    score_columns: AnyNumberOf[Written] = ()  # that stand as models
    simulation: Simulation | None = None

    @property
    def units(self) -> dict[str, str]:
        """Give the unit of each of the user's own responses, by its name as a measure."""
        return {identifier(name): unit for name, unit in self.responses.items()}

    @property
    def experiment_roles(self) -> list[str]:
        return [role for role in EXPERIMENT_ROLES if self.conditions or self.columns.get(role)]
