"""A protocol says, as data, which rows a regression uses, and how it is fitted and tested."""

import ast
import keyword
import re
from functools import cache
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, model_validator

from readscale.errors import ReadscaleError
from readscale.regression.estimators import ESTIMATORS
from readscale.regression.forms import FREE, OTHER, USUAL, check_form, column_of
from readscale.schema import AnyNumberOf, OneOrMore, Schema, added_later
from readscale.stats.deconvolution.settings import PAPER, Deconvolution

# Stands in a formula for a language model's predictors, at every lag.
PLACEHOLDER = "predictors"
# As `folds`, this leaves out one text at a time.
BY_TEXT = "texts"
# In an exclusion, this stands for a single reader's time, even where the rows are word means.
READER_TIME = "reader_time"
# The columns that formulas and exclusions may name. The first group also come as NAME_lagN.
LAGGED = ("length", "frequency", "unigram", "has_punctuation", "has_digit", "sentence_last")
COMPUTED = (
    *("time", "time_z", "text", "sentence", "position", "reader", "word_type", "word_token"),
    *("word_position", "sentence_first", "log_position", "text_last"),
)
COVARIATES = (
    *("correct", "first_pass_skip", "saccade_length", "previous_fixated"),
    *("screen", "line", "segment", "screen_first", "screen_last", "line_first", "line_last"),
)
STANDARD_EXCLUSIONS = (
    "no_time",
    "text_start",
    "no_frequency",
    "no_score",
    "no_score_in_other_model",
)
OTHER_EXCLUSIONS = ("no_covariate", "other_half", "other_condition")
# A result shows these keys by its formula, form, labels and notes, and the report by its credits.
RECORDED_OTHERWISE = (
    *("cases", "controls", "covariates", "formula", "forms", "pairs", "labels", "note", "credit"),
)
HOW_TO_KEEP = "To use a column of your table, list it in `covariates` (--covariate)"


def names_in(expression: str) -> list[str]:
    """List the columns that a formula or a condition mentions."""
    unquoted = re.sub(r"'[^']*'|\"[^\"]*\"", "", expression)
    found = re.findall(r"`([^`]*)`|(?<![\w.])([^\W\d]\w*+)(?!\s*(?:\(|=[^=]))", unquoted)
    names = [in_backticks or plain for in_backticks, plain in found]
    return list(
        dict.fromkeys(
            name
            for name in names
            if not keyword.iskeyword(name.capitalize() if name.isupper() else name)
        )
    )


@cache
def _columns_in(right_side: str, covariates: tuple[str, ...]) -> list[str]:
    """List a formula's columns. Inside a function, R has names such as `F` that are none."""
    if not re.search(r"\w\(", right_side):
        return names_in(right_side)
    from readscale.stats.mixed.formula import columns_in

    return columns_in(right_side, covariates)


def split_lag(name: str) -> tuple[str, int]:
    found = re.fullmatch(r"(.+)_lag(\d+)", name)
    return (found[1], int(found[2])) if found else (name, 0)


def _check_names(names: list[str], info: ValidationInfo, *extra: str) -> None:
    known, with_lags = (*extra, *COMPUTED, *COVARIATES), (*info.data.get("covariates", ()), *LAGGED)
    for name in names:
        if name not in known and split_lag(name)[0] not in with_lags:
            choices = ", ".join([*(f"{base}[_lagN]" for base in with_lags), *known])
            raise ValueError(f"there is no column {name}. Choices: {choices}. {HOW_TO_KEEP}")


def _formula(right_side: str, info: ValidationInfo) -> str:
    from readscale.stats.mixed.formula import parse_formula, terms_of

    if "~" in right_side:
        raise ValueError("give only what follows the ~")
    if re.search(r"\boffset\(", right_side):
        raise ValueError("a protocol takes no offset. Subtract it from the times in your table")
    try:
        _check_names(_columns_in(right_side, info.data.get("covariates", ())), info, PLACEHOLDER)
        parsed = parse_formula(f"time ~ {right_side}")
        fixed = terms_of(parsed.fixed)
    except ReadscaleError as error:
        raise ValueError(str(error).rstrip(".")) from None
    if ("1",) not in fixed or (PLACEHOLDER,) not in fixed:
        raise ValueError(f"it needs an intercept, and the term `{PLACEHOLDER}`")
    if any(PLACEHOLDER in part.group for part in parsed.random):
        raise ValueError(f"`{PLACEHOLDER}` cannot be a group")
    return right_side


def _condition(condition: str, info: ValidationInfo) -> str:
    try:
        ast.parse(condition, mode="eval")
    except SyntaxError:
        raise ValueError("write a condition such as `time < 100 or has_digit`") from None
    _check_names(names_in(condition), info, READER_TIME)
    if re.search(r"\b(reader|text)\s*([=!]=|(not )?in\b)[\s(\[]*\d", condition):
        raise ValueError("readers and texts are named by strings, as in `reader == '3'`")
    return condition


def _control(name: str, info: ValidationInfo) -> str:
    if name not in (known := ("length", "frequency", *info.data.get("covariates", ()))):
        raise ValueError(f"choose among {', '.join(known)}. {HOW_TO_KEEP}")
    return name


def _folds(folds: Any) -> int | str:
    if folds != BY_TEXT and not (str(folds).removesuffix(".0").isdecimal() and int(folds) >= 2):
        raise ValueError(f"choose a number of 2 or more, {BY_TEXT} or null")
    return BY_TEXT if folds == BY_TEXT else int(folds)


def _estimator(name: str) -> str:
    if name not in ESTIMATORS:
        raise ValueError(f"choose {', '.join(ESTIMATORS)}")
    return name


def _deconvolution(settings: Any) -> Any:
    return PAPER if settings == "paper" else settings


def _reason(name: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9_]*", name) or name in STANDARD_EXCLUSIONS + OTHER_EXCLUSIONS:
        raise ValueError("give it a name of its own, in small letters, digits and _")
    return name


class Protocol(Schema):
    """ΔLL compares a regression on `predictors` with one that has `against` in their place."""

    covariates: tuple[str, ...] = added_later(())
    """readscale sets this to those of the corpora's covariates that the other keys name."""
    measures: AnyNumberOf[str] = Field((), exclude=True)
    """These are the measures that the protocol is used for. By default it is used for all."""
    rows: Literal["means", "readers"] = "means"
    """Under `means`, a row is a word, with its mean time over readers. Under `readers`, a row is
    one reader's time on one word.
    """
    skips: Literal["zero", "excluded"] = "zero"
    """This says whether a skipped word counts as 0 ms, or is left out."""
    transform: Literal["none", "log"] = "none"
    """This is applied to the times before they are fitted."""
    exclude: dict[
        Annotated[str, AfterValidator(_reason)], Annotated[str, AfterValidator(_condition)]
    ] = {}
    """These are rules for leaving rows out. Each has a name and a condition, as in `{slow: time >
    3000}`. They replace the rules of `base`. To add one to those, write a key such as
    `exclude.slow`.
    """
    partition: Literal["all", "even", "odd", "quarters"] = "all"
    """`even` and `odd` use half of the rows, and `quarters` holds a quarter out for testing."""

    predictors: OneOrMore[str] = ("surprisal",)
    """These are the predictors under test: `surprisal`, an entropy or a covariate."""
    against: AnyNumberOf[str] = ()
    """These are what the baseline has in their place."""
    forms: OneOrMore[Annotated[str, AfterValidator(check_form)]] = (USUAL,)
    """These are the functions of predictability to try, such as `prob` or `surp_2`. Each gives a
    result of its own.
    """
    pairs: tuple[tuple[str, str], ...] = ()
    """These are pairs of models whose surprisals are fitted together."""
    share_rows: Literal["family", "study"] = "family"
    """Under `family`, the models of a family are fitted to the same rows. Under `study`, all
    models are, so that families compare. If frequencies are counted in a training text, they
    then all use that of the first family that is trained here.
    """
    missing_lags: Literal["exclude", "zero"] = "exclude"
    """This says what happens where a lag would fall before the start of a text. The row is left
    out, or the lag counts as 0.
    """
    lags: Annotated[int, Field(ge=0)] = 2
    """The predictors of this many preceding words enter the regression too, to capture
    spillover.
    """
    controls: AnyNumberOf[Annotated[str, AfterValidator(_control)]] = ("length", "frequency")
    """These predictors are in both regressions, at the same lags. They are `length`, `frequency`
    or covariates. If `base` has a formula, those that it lacks are added to it.
    """
    formula: Annotated[str, AfterValidator(_formula)] | None = None
    """This is the right side of an lme4 formula, in place of `controls`. In it, the word
    `predictors` stands for the predictors under test, at every lag.
    """
    without: AnyNumberOf[Literal["frequency", "spillover"]] = ()
    """These terms are left out of both regressions. The rows stay the same."""
    frequency: Literal["wordfreq", "subwords", "subword_mean"] = "wordfreq"
    """This says where word frequencies come from. `subwords` adds up the unigram surprisals of a
    word's tokens in a trained family's text, and `subword_mean` averages them. The sum also serves
    in a language that wordfreq lacks.
    """
    unknown_words: Literal["exclude", "rarest"] = added_later("exclude")
    """This says what happens to a word that wordfreq lacks. Its rows are left out, or it counts as
    the rarest word that wordfreq lists.
    """
    standardise: bool = False
    """If this is true, the predictors become z-scores. If the formula has functions in it, use
    `scale()` instead.
    """
    centre: Literal["none", "text"] = added_later("none")
    """Under `text`, each text's mean is subtracted from the times and the predictors."""

    estimator: Annotated[str, AfterValidator(_estimator)] | None = None
    """This is `linear`, `additive`, `linear_deconvolution` or `deconvolution`. By default it is
    additive if there is a smooth or the form is `free`, and otherwise linear.
    """
    smoothing: Literal["reml", "gcv"] = "reml"
    """This says how an additive model's smoothness is chosen. `gcv` allows no random effects."""
    basis: Annotated[int, Field(ge=3)] = 10
    """This is the number of basis functions of the form `free`, which mgcv calls `k`."""
    bootstrap: Annotated[int, Field(ge=0)] = 0
    """A curve's band comes from this many refits to resampled texts, as a t multiple of their SD.
    With 0, it is ±1.96 Bayesian standard errors.
    """
    deconvolution: Annotated[Deconvolution, BeforeValidator(_deconvolution)] = Deconvolution()
    """These are the settings of the neural deconvolution, or `paper` for Shain et al.'s."""

    folds: Annotated[int | str, BeforeValidator(_folds)] | None = 10
    """This is the number of folds of cross-validation. `texts` holds out one text at a time, and
    `null` tests on the rows that were fitted.
    """
    normalise: Literal["rows", "none"] = "rows"
    """This says whether the figures show ΔLL per row, or the total. The tables have both."""
    interval: Literal["texts", "rows"] = "texts"
    """This says whether intervals take texts or rows to be independent. Use `rows` only to
    replicate a paper.
    """
    published_table: bool = False
    """If this is true, the predictors and the rows come from the authors' own tables."""

    labels: AnyNumberOf[str] = ()
    """These short caveats are added to every result of the protocol."""
    note: str = ""
    """This sentence is added to the notes of every result."""
    credit: str = ""
    """The report gives this as the protocol's source."""
    cases: dict[str, dict[str, Any]] = {}
    """These are keys that differ for `eye_tracking`, for a measure or for a language. They are
    applied in that order.
    """

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if set(self.predictors) <= set(self.against):
            raise ValueError("predictors must hold something that against does not")
        controlled = {split_lag(name)[0] for name in names_in(self.right_side)}
        if twice := controlled & set(self.tested_covariates):
            raise ValueError(f"{min(twice)} cannot be both a control and a predictor under test")
        if self.published_table and self.covariates:
            raise ValueError("the published tables have no covariates")
        if self.published_table and (self.lags > 2 or self.formula or self.rows != "means"):
            raise ValueError("the published tables are for means, controls and lags up to 2")
        if self.standardise and re.search(r"\w\(", self.right_side):
            raise ValueError("standardise would change what a function gets. Use scale() instead")
        if self.transform == "log" and self.skips == "zero":
            raise ValueError("0 ms has no logarithm, so `transform: log` needs `skips: excluded`")
        if (self.forms != (USUAL,) or self.pairs) and self.compared != ["surprisal"]:
            raise ValueError("forms and pairs are for surprisal alone, with no other predictor")
        if self.partition == "quarters" and self.folds:
            raise ValueError("quarters have their own test set, so set `folds: null`")
        if self.centre != "none" and (
            re.search(r"[(*:]", self.right_side)
            or (self.transform, self.has_smooths) != ("none", False)
        ):
            raise ValueError("centre needs untransformed times, and a plain sum of columns")
        estimator = ESTIMATORS[self.estimator_name]
        if any(getattr(self, key) != value for key, value in estimator.requires.items()):
            raise ValueError(estimator.refusal)
        if self.bootstrap and ("bootstrap" not in estimator.settings or self.bootstrap < 10):
            raise ValueError("bootstrap is for additive models, and needs 10 draws or more")
        return self

    @property
    def estimator_name(self) -> str:
        return self.estimator or ("additive" if self.has_smooths else "linear")

    @property
    def is_mixed(self) -> bool:
        """Say whether it fits a linear mixed model to readers' own times."""
        if (self.estimator_name, self.rows) != ("linear", "readers") or not self.formula:
            return False
        from readscale.stats.mixed.formula import parse_formula

        return bool(parse_formula(f"time ~ {self.formula}").random)

    @property
    def uses_r_logic(self) -> bool:
        """Say whether the formula has a function that readscale 0.1.0 read by Python's rules."""
        return bool(re.search(r"\b(I|C|factor|exp10)\(|[&{<>]|[=!]=", self.right_side))

    @property
    def method(self) -> str:
        """Name the method whose id is in its fits' fingerprints."""
        return f"fit/{'mixed' if self.is_mixed else self.estimator_name}"

    @property
    def has_smooths(self) -> bool:
        return FREE in self.forms or bool(re.search(r"\b(s|te)\(", self.right_side))

    @property
    def is_plain_sum(self) -> bool:
        """Say whether the formula only adds up columns, with no lag, function or interaction."""
        return not re.search(r"[(*:]|_lag", self.right_side.replace("_lag0", ""))

    @property
    def columns(self) -> set[str]:
        """List the corpus's columns that its regressions and its exclusions name."""
        return {
            *self.regressed,
            *(name for rule in self.exclude.values() for name in names_in(rule)),
        }

    @property
    def regressed(self) -> list[str]:
        """List the corpus's columns that are in either regression."""
        if self.published_table:
            return []
        return [*_columns_in(self.right_side, self.covariates), *self.terms(self.tested_covariates)]

    def recorded_settings(self) -> dict[str, Any]:
        """Give the settings that a fit records as `protocol.KEY`: those that its estimator read."""
        unread = {key for estimator in ESTIMATORS.values() for key in estimator.settings}
        unread -= set(ESTIMATORS[self.estimator_name].settings)
        settings = self.model_dump(mode="json", exclude={*RECORDED_OTHERWISE, *unread})
        for group in [key for key in settings if isinstance(getattr(self, key), Schema)]:
            del settings[group]
            settings |= {f"{group}.{key}": value for key, value in getattr(self, group)}
        return settings

    def for_form(self, form: str, is_paired: bool = False) -> "Protocol":
        """Give the protocol of one cell, whose predictors are named after their form."""
        columns = [*map(column_of, form.split("+")), *[OTHER] * is_paired]
        predictors = [
            n for name in self.predictors for n in (columns if name == "surprisal" else [name])
        ]
        changes = {"forms": (form,), "pairs": (), "predictors": tuple(predictors)}
        return self.model_copy(update=changes | {"estimator": self.estimator_name})

    @property
    def is_held_out(self) -> bool:
        return self.folds is not None or self.partition == "quarters"

    def for_case(self, *names: str) -> "Protocol":
        changes = {key: value for name in names for key, value in self.cases.get(name, {}).items()}
        where = f"cases.{'.'.join(name for name in names if name in self.cases)}"
        return Protocol.parse(self.model_dump() | changes | {"cases": {}}, where)

    @property
    def compared(self) -> list[str]:
        """List what stands for `predictors` in either regression."""
        return list(dict.fromkeys([*self.predictors, *self.against]))

    @property
    def model_columns(self) -> list[str]:
        """List the predictors that a language model must supply."""
        return [name for name in self.compared if name not in self.covariates]

    @property
    def tested_covariates(self) -> list[str]:
        return [name for name in self.compared if name in self.covariates]

    @property
    def is_nested(self) -> bool:
        return set(self.against) <= set(self.predictors)

    @property
    def right_side(self) -> str:
        return self.formula or " + ".join([*self.terms(self.controls), PLACEHOLDER])

    def terms(self, names: tuple[str, ...] | list[str]) -> list[str]:
        return [f"{name}_lag{lag}" for name in names for lag in range(self.lags + 1)]
