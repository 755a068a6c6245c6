"""This package fits continuous-time deconvolutional regression by a neural network (CDR-NN)."""
