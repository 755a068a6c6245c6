"""Linear mixed models, fitted exactly by ML or REML.

    y = Xβ + Σ Z_k b_k + e,    b_k ~ N(0, σ² I ⊗ G_k),    e ~ N(0, σ² I)
    V = I + Σ Z_k (I ⊗ G_k) Z_k'

`formula` and `terms` take a formula apart. `syntax` reads each variable as R does, and
`expressions` works it out with `values`, `functions`, `factors` and `contrasts`. From those,
`columns` and `design` build X and the Z_k. Weights and offsets go into y, X and the Z_k, so the
solver never sees them.

`layout` puts the effects in order, and `crossproducts` reduces the rows once. `elimination`
factorises V for given G_k, with `steps` and `sparse_steps`. `deviance` differentiates the profiled
likelihood, and `optimiser` minimises it over positive semidefinite G_k, so a singular fit is no
special case. `satterthwaite` tests the fixed effects, when it is asked to.
"""
