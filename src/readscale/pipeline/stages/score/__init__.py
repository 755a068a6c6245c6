"""The `score` stage gives every word of the corpora a surprisal from each model of a family.

Each source of scores in `config/score_sources.py` names a module here, with three functions:

    fingerprint_parts(source, cell, inputs)    what its scores depend on, besides the words
    downloads(source, cell)                    what must be fetched before they can be made
    compute(source, cells, inputs)             the scores, a row per word, and their record
"""
