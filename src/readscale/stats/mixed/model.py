"""`lmer`, and the fitted model that it returns."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from scipy import stats

from readscale.errors import invalid_choice, warn
from readscale.stats.mixed.columns import Floats
from readscale.stats.mixed.design import Design, RandomTerm, build_design
from readscale.stats.mixed.fitting import Estimates, estimate, log_density
from readscale.stats.mixed.formula import parse_formula
from readscale.stats.mixed.optimiser import Convergence


def lmer(
    formula: str, data: pd.DataFrame, reml: bool = False, *, start: "MixedModel | None" = None
) -> "MixedModel":
    """Fit a linear mixed model from an lme4 formula, by maximum likelihood unless `reml`.

    `start` is an earlier fit, whose variances begin the search wherever group and effect match.
    """
    model = fit_design(formula, build_design(parse_formula(formula), data), reml, start)
    if not model.converged:
        warn(f"The fit of {formula} did not converge: {model.convergence.message}.")
    return model


def fit_design(
    formula: str, design: Design, reml: bool, start: "MixedModel | None"
) -> "MixedModel":
    known = [None if start is None else start._covariance_for(term) for term in design.terms]
    return MixedModel(formula, reml, design, estimate(design, reml, known))


@dataclass(frozen=True, repr=False, eq=False)
class MixedModel:
    formula: str
    reml: bool
    _design: Design
    _estimates: Estimates

    @property
    def loglik(self) -> float:
        """The log-likelihood in nats; for a REML fit, the restricted one."""
        return self._estimates.loglik

    @property
    def n_rows(self) -> int:
        return len(self._design.y)

    @property
    def n_parameters(self) -> int:
        entries = sum(len(g) * (len(g) + 1) // 2 for g in self._estimates.relative)
        return len(self._estimates.beta) + entries + 1

    @property
    def aic(self) -> float:
        return 2 * (self.n_parameters - self.loglik)

    @property
    def bic(self) -> float:
        return float(np.log(self.n_rows) * self.n_parameters - 2 * self.loglik)

    @property
    def sigma(self) -> float:
        return float(np.sqrt(self._estimates.variance))

    @property
    def singular(self) -> bool:
        """Whether a variance is 0 or a correlation perfect. Such a fit is still a valid maximum."""
        return self._estimates.singular

    @property
    def convergence(self) -> Convergence:
        return self._estimates.convergence

    @property
    def converged(self) -> bool:
        return self.convergence.converged

    @property
    def vcov(self) -> pd.DataFrame:
        names = list(self._design.fixed.names)
        return pd.DataFrame(self._estimates.beta_covariance, index=names, columns=names)

    @property
    def coefficients(self) -> pd.DataFrame:
        """`estimate`, `std_error` and `t_value`, indexed by term."""
        beta, errors = self._estimates.beta, np.sqrt(np.diag(self.vcov))
        columns = {"estimate": beta, "std_error": errors, "t_value": beta / errors}
        return pd.DataFrame(columns, index=self.vcov.index)

    @property
    def variance_components(self) -> pd.DataFrame:
        """As lme4's `as.data.frame(VarCorr(fit))`: (co)variances, SDs and correlations."""
        rows: list[tuple[str, str | None, str | None, float, float]] = []
        for term, relative in zip(self._design.terms, self._estimates.relative, strict=True):
            group, names = term.part.group_name, term.columns.names
            covariance = relative * self._estimates.variance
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
        for term, modes in zip(self._design.terms, self._estimates.modes, strict=True):
            table = pd.DataFrame(modes, index=term.levels, columns=list(term.columns.names))
            tables.setdefault(term.part.group_name, []).append(table)
        return {group: pd.concat(parts, axis=1) for group, parts in tables.items()}

    @cached_property
    def fitted(self) -> pd.Series:
        return self._predict(self._design)

    @property
    def residuals(self) -> pd.Series:
        return self._design.y - self.fitted

    def predict(self, data: pd.DataFrame, random_effects: bool = True) -> pd.Series:
        """A level that the fit has seen gets its conditional modes, and any other level 0."""
        design = self._design if random_effects else self._design.without_random_terms()
        return self._predict(design.replayed(data, with_response=False))

    def held_out_loglik(
        self, data: pd.DataFrame, kind: Literal["conditional", "marginal"] = "conditional"
    ) -> float:
        """The joint log density of new rows at the fitted β and variances.

        `conditional` is given the fitted rows, so what they say of a level carries over, with its
        uncertainty. `marginal` takes every level to be new.
        """
        if kind not in ("conditional", "marginal"):
            raise invalid_choice("kind", kind, ["conditional", "marginal"])
        new = self._design.replayed(data)
        if kind == "marginal":
            return log_density(new, self._estimates)
        both = pd.concat([self._design.data, data[self._design.data.columns]], ignore_index=True)
        together = log_density(self._design.replayed(both), self._estimates)
        return together - log_density(self._design, self._estimates)

    def summary(self) -> str:
        from readscale.stats.mixed.summary import summarise

        return summarise(self)

    def __repr__(self) -> str:
        return f"<MixedModel {self.formula}: log-likelihood {self.loglik:.3f}>"

    def _predict(self, design: Design) -> pd.Series:
        values = design.fixed.values @ self._estimates.beta
        for term, own, modes in zip(
            design.terms, self._design.terms, self._estimates.modes, strict=False
        ):
            level = own.levels.get_indexer(term.levels)[term.codes]
            values += np.where(level >= 0, (term.columns.values * modes[level]).sum(axis=1), 0)
        return pd.Series(values, index=design.data.index)

    def _row_logliks(self) -> pd.Series:
        """Shares of an ML log-likelihood that add up to it.

        A row has its squared residual, an equal part of the penalty on each of its levels' modes,
        and an equal part of the rest.
        """
        residuals = self.residuals
        effects = np.zeros(self.n_rows)
        for term, modes in zip(self._design.terms, self._estimates.modes, strict=True):
            # At the solution, a level's penalty b'G⁻¹b equals b'Z'e.
            moved = (term.columns.values * modes[term.codes]).sum(axis=1) * residuals
            effects += (np.bincount(term.codes, moved) / np.bincount(term.codes))[term.codes]
        shares = -(residuals**2 + effects) / (2 * self._estimates.variance)
        return shares + (self.loglik - shares.sum()) / self.n_rows

    def _held_out_errors(self, data: pd.DataFrame) -> pd.DataFrame:
        """Each new row's residual, and its log density taken alone. Modes count as known, and
        a level that was not seen adds its variance."""
        design = self._design.replayed(data)
        relative = np.ones(len(data))
        for term, own, g in zip(
            design.terms, self._design.terms, self._estimates.relative, strict=True
        ):
            is_new = ~term.levels.isin(own.levels)[term.codes]
            relative += is_new * (term.columns.values @ g * term.columns.values).sum(axis=1)
        residual = design.y - self._predict(design)
        loglik = stats.norm.logpdf(residual, scale=self.sigma * np.sqrt(relative))
        return pd.DataFrame({"residual": residual, "loglik": loglik})

    def _covariance_for(self, term: RandomTerm) -> Floats | None:
        names = list(term.columns.names)
        for own, relative in zip(self._design.terms, self._estimates.relative, strict=True):
            if own.part.group == term.part.group and set(own.columns.names) & set(names):
                known = pd.DataFrame(relative, list(own.columns.names), list(own.columns.names))
                return known.reindex(index=names, columns=names).to_numpy()
        return None
