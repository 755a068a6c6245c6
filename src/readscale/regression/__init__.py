"""This package regresses reading times on surprisal, for ΔLL, coefficients and perplexity."""
