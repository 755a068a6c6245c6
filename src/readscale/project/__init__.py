"""This package implements the commands that work on a project, other than the pipeline's stages."""
