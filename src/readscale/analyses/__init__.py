"""Each module here analyses a study's cells together, with `find(evidence, settings)`."""
