"""This package holds what the commands for a project do, apart from the stages."""
