"""This module reduces the rows to cross-products, so that choosing the smoothing needs no rows."""

import numpy as np
import pandas as pd
from scipy import linalg

from readscale.errors import ReadscaleError
from readscale.stats.additive.formula import AdditiveFormula
from readscale.stats.additive.rows import Rows
from readscale.stats.additive.splines import Basis
from readscale.stats.mixed.columns import Floats, Ints

ROWS_AT_ONCE = 4096
# Both are shares of the cross-products' size, and lie just above their rounding error.
RIDGE, ALIASED = 1e-13, 1e-12


class Design:
    """A design holds the cross-products of an additive model's matrices X and Z, and its penalties.

    X has the intercept and each term's centred basis. Z has the same random effects for each level
    of the group. A slot is a column of X, or one random effect with a copy for every level.
    """

    def __init__(self, formula: AdditiveFormula, rows: Rows) -> None:
        self.formula, self.rows = formula, len(rows.groups)
        self.bases = [Basis(term, rows.numbers) for term in formula.terms]
        ends = np.cumsum([1, *(basis.penalties.shape[1] for basis in self.bases)])
        self.places, self.fixed = list(map(slice, ends, ends[1:])), int(ends[-1])
        if self.rows <= self.fixed:
            raise ReadscaleError(f"{self.rows} rows are too few for {self.fixed} coefficients.")
        codes, self.levels = pd.factorize(rows.groups)
        self.copies = np.repeat([1, len(self.levels)], [self.fixed, len(formula.varying)])

        names = [(basis.term.columns, name) for basis in self.bases for name in basis.term.columns]
        names += [((f"| {formula.group}",), name or "") for name in formula.varying]
        blocks = [basis.penalties for basis in self.bases]
        penalties = linalg.block_diag(np.empty((0, 1)), *blocks, np.eye(len(formula.varying)))
        used = penalties.any(axis=1)
        self.penalties = penalties[used]  # each row is the diagonal of a P, by slot
        self.penalty_names = [name for name, is_used in zip(names, used, strict=True) if is_used]
        self.penalised = penalties.any(axis=0)

        self._reduce(rows, codes)
        self.aliases = self._aliases()
        # The rows do not determine these directions, so fixing them at 0 changes no fitted value.
        self.xx += self.rows * self.aliases @ self.aliases.T + np.diag(RIDGE * np.diag(self.xx))

    def _reduce(self, rows: Rows, level_codes: Ints) -> None:
        tables = [basis.tabulate(rows.numbers) for basis in self.bases]
        self.centre = np.concatenate([[0], *(np.bincount(c) @ t / self.rows for t, c in tables)])
        for (table, _), place in zip(tables, self.places, strict=True):
            table -= self.centre[place]
        y = rows.numbers[self.formula.response]
        self.mean, fixed, effects = y.mean(), self.fixed, len(rows.varying)

        # `shared` is [X y]'[X y] over all the rows. `by_level` is Z'[X y Z] for each level.
        shared = np.zeros((fixed + 1, fixed + 1))
        by_level = np.zeros((len(self.levels), effects, fixed + 1 + effects))
        order = np.argsort(level_codes, kind="stable")
        for level, members in enumerate(np.split(order, np.bincount(level_codes).cumsum()[:-1])):
            for some in np.array_split(members, 1 + len(members) // ROWS_AT_ONCE):
                x = [np.ones(len(some)), *(table.take(c[some], axis=0) for table, c in tables)]
                block = np.column_stack([*x, y[some] - self.mean, *(z[some] for z in rows.varying)])
                xy, z = np.hsplit(block, [fixed + 1])
                shared += xy.T @ xy
                by_level[level] += z.T @ block
        self.xx, self.xy, self.yy = shared[:-1, :-1], shared[-1, :-1], shared[-1, -1]
        self.zx, self.zy = by_level[..., :fixed], by_level[..., fixed]
        self.zz = by_level[..., fixed + 1 :]

    def _aliases(self) -> Floats:
        """Return, as columns, the directions of β that neither the rows nor a penalty determine."""
        free = ~self.penalised[: self.fixed]
        sizes, directions = np.linalg.eigh(self.xx[np.ix_(free, free)] / self.rows)
        return np.eye(self.fixed)[:, free] @ directions[:, sizes < ALIASED]
