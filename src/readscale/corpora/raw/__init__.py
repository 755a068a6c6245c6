"""This package knows what the tools for running experiments write, and makes tables of it."""
