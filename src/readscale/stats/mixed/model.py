"""`lmer`, and the fitted model that it returns."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from readscale.errors import invalid_choice, warn
from readscale.stats.mixed.columns import Floats
from readscale.stats.mixed.design import Design, RandomTerm, build_design
from readscale.stats.mixed.fitting import Estimates, estimate, log_density
from readscale.stats.mixed.formula import parse_formula
from readscale.stats.mixed.optimiser import Convergence
from readscale.stats.mixed.summary import summarise


def lmer(
    formula: str, data: pd.DataFrame, reml: bool = False, *, start: "MixedModel | None" = None
) -> "MixedModel":
    """Fit a linear mixed model from an lme4 formula, by maximum likelihood unless `reml`.

    Parameters
    ----------
    formula
        A formula as lme4 takes it, such as "time ~ bits + (1 | reader)".
    data
        A table with the formula's columns, and no missing value in them.
    reml
        Whether to fit by REML. Such fits cannot be compared by their likelihoods.
    start
        An earlier fit, whose variances begin the search wherever group and effect match.

    Returns
    -------
    MixedModel
        The fit, with `.loglik`, `.coefficients`, `.summary()` and more.

    Examples
    --------
    >>> import pandas as pd, readscale
    >>> data = pd.DataFrame({"reader": list("aabbcc"), "time": [290, 310, 340, 360, 390, 410]})
    >>> fit = readscale.lmer("time ~ 1 + (1 | reader)", data)
    >>> round(fit.coefficients["estimate"].item()), round(fit.sigma**2)
    (350, 200)
    """
    model = fit_design(formula, build_design(parse_formula(formula), data), reml, start)
    if not model.converged:
        warn(f"The fit of {formula} did not converge: {model.convergence.message}.")
    return model


def fit_design(
    formula: str, design: Design, reml: bool, start: "MixedModel | None"
) -> "MixedModel":
    known = [None if start is None else _covariance_for(start, term) for term in design.terms]
    return MixedModel(formula, reml, design, estimate(design, reml, known))


@dataclass(frozen=True, repr=False, eq=False)
class MixedModel:
    formula: str
    reml: bool
    design: Design
    estimates: Estimates

    @property
    def loglik(self) -> float:
        """The log-likelihood in nats; for a REML fit, the restricted one."""
        return self.estimates.loglik

    @property
    def n_rows(self) -> int:
        return len(self.design.y)

    @property
    def n_parameters(self) -> int:
        entries = sum(len(g) * (len(g) + 1) // 2 for g in self.estimates.relative)
        return len(self.estimates.beta) + entries + 1

    @property
    def aic(self) -> float:
        return 2 * (self.n_parameters - self.loglik)

    @property
    def bic(self) -> float:
        return float(np.log(self.n_rows) * self.n_parameters - 2 * self.loglik)

    @property
    def sigma(self) -> float:
        return float(np.sqrt(self.estimates.variance))

    @property
    def singular(self) -> bool:
        """Whether a variance is 0 or a correlation perfect. Such a fit is still a valid maximum."""
        return self.estimates.singular

    @property
    def convergence(self) -> Convergence:
        return self.estimates.convergence

    @property
    def converged(self) -> bool:
        return self.convergence.converged

    @property
    def vcov(self) -> pd.DataFrame:
        names = list(self.design.fixed.names)
        return pd.DataFrame(self.estimates.beta_covariance, index=names, columns=names)

    @property
    def coefficients(self) -> pd.DataFrame:
        """`estimate`, `std_error` and `t_value`, indexed by term."""
        beta, errors = self.estimates.beta, np.sqrt(np.diag(self.vcov))
        columns = {"estimate": beta, "std_error": errors, "t_value": beta / errors}
        return pd.DataFrame(columns, index=self.vcov.index)

    @property
    def variance_components(self) -> pd.DataFrame:
        """As lme4's `as.data.frame(VarCorr(fit))`: (co)variances, SDs and correlations."""
        rows: list[tuple[str, str | None, str | None, float, float]] = []
        for term, relative in zip(self.design.terms, self.estimates.relative, strict=True):
            group, names = term.part.group_name, term.columns.names
            covariance = relative * self.estimates.variance
            sd = np.sqrt(np.diag(covariance).clip(0))
            rows += [(group, name, None, sd[i] ** 2, sd[i]) for i, name in enumerate(names)]
            for i, j in zip(*np.triu_indices(len(names), 1), strict=True):
                correlation = covariance[i, j] / (sd[i] * sd[j]) if sd[i] * sd[j] else np.nan
                rows.append((group, names[i], names[j], covariance[i, j], correlation))
        rows.append(("Residual", None, None, self.sigma**2, self.sigma))
        return pd.DataFrame(rows, columns=["grp", "var1", "var2", "vcov", "sdcor"])

    @property
    def random_effects(self) -> dict[str, pd.DataFrame]:
        """The conditional modes: for each group, a row per level and a column per effect."""
        tables: dict[str, list[pd.DataFrame]] = {}
        for term, modes in zip(self.design.terms, self.estimates.modes, strict=True):
            table = pd.DataFrame(modes, index=term.levels, columns=list(term.columns.names))
            tables.setdefault(term.part.group_name, []).append(table)
        return {group: pd.concat(parts, axis=1) for group, parts in tables.items()}

    @cached_property
    def fitted(self) -> pd.Series:
        return predict_design(self, self.design)

    @property
    def residuals(self) -> pd.Series:
        return self.design.y - self.fitted

    def predict(self, data: pd.DataFrame, random_effects: bool = True) -> pd.Series:
        """A level that the fit has seen gets its conditional modes, and any other level 0."""
        design = self.design if random_effects else self.design.without_random_terms()
        return predict_design(self, design.replayed(data, with_response=False))

    def held_out_loglik(
        self, data: pd.DataFrame, kind: Literal["conditional", "marginal"] = "conditional"
    ) -> float:
        """The joint log density of new rows at the fitted β and variances.

        `conditional` is given the fitted rows, so what they say of a level carries over, with its
        uncertainty. `marginal` takes every level to be new.
        """
        if kind not in ("conditional", "marginal"):
            raise invalid_choice("kind", kind, ["conditional", "marginal"])
        new = self.design.replayed(data)
        if kind == "marginal":
            return log_density(new, self.estimates)
        both = pd.concat([self.design.data, data[self.design.data.columns]], ignore_index=True)
        together = log_density(self.design.replayed(both), self.estimates)
        return together - log_density(self.design, self.estimates)

    def summary(self) -> str:
        return summarise(self)

    def __repr__(self) -> str:
        return f"<MixedModel {self.formula}: log-likelihood {self.loglik:.3f}>"


def predict_design(model: MixedModel, design: Design) -> pd.Series:
    values = design.fixed.values @ model.estimates.beta
    for term, own, modes in zip(
        design.terms, model.design.terms, model.estimates.modes, strict=False
    ):
        level = own.levels.get_indexer(term.levels)[term.codes]
        values += np.where(level >= 0, (term.columns.values * modes[level]).sum(axis=1), 0)
    return pd.Series(values, index=design.data.index)


def _covariance_for(model: MixedModel, term: RandomTerm) -> Floats | None:
    names = list(term.columns.names)
    for own, relative in zip(model.design.terms, model.estimates.relative, strict=True):
        if own.part.group == term.part.group and set(own.columns.names) & set(names):
            known = pd.DataFrame(relative, list(own.columns.names), list(own.columns.names))
            return known.reindex(index=names, columns=names).to_numpy()
    return None
