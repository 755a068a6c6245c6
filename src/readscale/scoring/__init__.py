"""This package computes the surprisal of words under a model. It never sees reading times."""
