"""The DVC stages and their cell cache: the only layer that knows the folders."""
