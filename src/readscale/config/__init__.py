"""The schema of params.yaml, the catalogue, and the grid of cells that a study spans."""
