"""This package fits Gaussian additive models, with the smoothing chosen by REML or GCV.

    y = Xβ + Zb + e,    minimising |e|² + θ'Dθ over θ = (β, b),    D = Σ λ_i P_i
    H = [X Z]'[X Z] + D,    V = H⁻¹

`formula` names the terms, and `splines` gives each a basis in which every P_i is diagonal, as
those of the random effects are. `design` reduces the rows once, `solution` solves for given λ,
`criteria` differentiates REML and GCV twice in log λ, and `optimiser` minimises them.
"""
