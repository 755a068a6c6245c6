"""This package estimates a probabilistic context-free grammar (PCFG) from a treebank.

The grammar's surprisals come from exact prefix probabilities.
"""
