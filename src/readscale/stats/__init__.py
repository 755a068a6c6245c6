"""Regression and tests on plain arrays. Nothing here knows of language."""
