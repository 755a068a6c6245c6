"""This package holds the analyses, which compare the cells of a study with each other.

Each analysis is a module with a function `find(evidence, settings)`, which returns named tables.
"""
