"""Linear mixed models, fitted exactly by ML or REML.

    y = Xβ + Σ Z_k b_k + e,    b_k ~ N(0, σ² I ⊗ G_k),    e ~ N(0, σ² I)
    V = I + Σ Z_k (I ⊗ G_k) Z_k'

`formula`, `columns` and `design` build X and the Z_k. `crossproducts` reduces the rows once,
`elimination` factorises V for given G_k, `deviance` differentiates the profiled likelihood, and
`optimiser` minimises it over positive semidefinite G_k. Nothing inverts a G_k, so a singular fit
is no special case.
"""
