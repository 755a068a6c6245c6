"""Readings and surprisal in; ΔLL, coefficients and perplexity out."""
