"""This package has the functions that `import readscale` offers, and that need no project."""
