"""Words and a model in, surprisal out. Nothing here knows of reading times."""
