"""This package makes a study's report from its runs: the tables, figures and HTML page."""
