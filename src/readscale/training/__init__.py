"""This package trains language models: n-grams, LSTMs, Transformers and PCFGs."""
