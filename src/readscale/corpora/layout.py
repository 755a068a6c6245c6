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
    ms_per_bit: tuple[float, ...] = (12.0, 5.0)
    """This is the planted cost of a bit, for the word itself and for each word before it."""
    texts: Annotated[int, Field(gt=0)] = 12
    """This is the number of texts in each language."""
    sentences: Annotated[int, Field(gt=0)] = 30
    """This is the number of sentences in each text."""
    readers: Annotated[int, Field(gt=0)] = 20
    """This is the number of readers."""
    noise: Annotated[float, Field(ge=0)] = 60.0
    """This is the standard deviation of a time, in ms."""
    seed: Annotated[int, Field(ge=0)] = 0
    """This seeds the texts and the times."""


class Conditions(Schema):
    """An experiment's regression is fitted on some conditions, and predicts the others."""

    train: OneOrMore[Written]
    """These are the conditions that the regression is fitted on, such as `filler`."""
    contrasts: Annotated[tuple[tuple[Written, Written], ...], Field(min_length=1)]
    """These are pairs of conditions whose difference is predicted, as in `[[hard, easy]]`."""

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
    """These are other columns of your table that a protocol may use as predictors."""
    responses: dict[Written, Annotated[str, Field(min_length=1)]] = added_later({})
    """This maps other columns to predict to their units, as in `{n400: µV}`."""
    conditions: Conditions | None = added_later(None)
    """This describes an experiment with conditions."""
    columns: dict[Annotated[str, AfterValidator(_role)], Names] = {}
    """This names the column for each role, where the usual names do not serve. An example is
    `{reader: subject}`.
    """
    where: Annotated[dict[str, OneOrMore[Written]], BeforeValidator(_conditions_on_rows)] = {}
    """This keeps only the rows that have certain values, as in `{block: [1, 2]}`. To drop rows,
    write `{subject: {not: [p3]}}`.
    """
    sheet: Written | tuple[Written, ...] | None = None
    """This is the sheet of a workbook, or the object in an R file, if several could be meant. With
    several workbooks, list one for each.
    """
    encoding: Encoding | None = None
    """This is the encoding of a file that is not Unicode, such as `mac_roman`."""
    quotes: Literal["keep", "strip"] | None = added_later(None)
    """This says whether the quotes around a word in a tab-separated file belong to the word."""
    decimal: Literal[".", ","] | None = None
    """This is the decimal mark, for when the numbers do not show it."""
    missing: AnyNumberOf[Written] = ()
    """These are further marks for no value, such as `-99`."""
    time_unit: Literal["ms", "s"] | None = None
    """This is the unit of the times in your table."""
    separator: str | None = None
    """This is what joins the words. By default it is a space, or nothing in Japanese, Chinese and
    Thai.
    """
    hyphens_join: bool = False
    """If this is true, no space follows an interest area such as `well-`."""
    space_mark: Annotated[str, Field(min_length=1)] | None = added_later(None)
    """This is the character that stands for a space within a region, such as `_`."""
    blank_labels: AnyNumberOf[Written] = added_later(())
    """These are the labels of interest areas that hold no word."""
    doubled_labels: bool = added_later(False)
    """If this is true, two areas in a row that share one label of two words get a word each."""
    gaps: Literal["refuse", "close"] = "refuse"
    """This says what to do if a text lacks some of its words. `close` joins the words on either
    side of the gap, and counts it.
    """
    strict_first_pass: bool = False
    """If this is true, a word that was skipped at first has no first-pass times. Data Viewer and
    MECO give such times for words that were read only later.
    """
    score_columns: AnyNumberOf[Written] = ()
    """readscale sets this to the columns that stand as models."""
    simulation: Simulation | None = None
    """These are the settings of the corpus `simulated`."""

    @property
    def units(self) -> dict[str, str]:
        """Give the unit of each of the user's own responses, by its name as a measure."""
        return {identifier(name): unit for name, unit in self.responses.items()}

    @property
    def experiment_roles(self) -> list[str]:
        return [role for role in EXPERIMENT_ROLES if self.conditions or self.columns.get(role)]
