"""This package holds regressions and statistical tests. It works on numbers, never on words."""
