"""This package holds the DVC stages, and the store that keeps them from repeating any work."""
