"""This module holds readscale's version, which everything that it stores records."""

VERSION = "0.2.0"
# What was stored without a version came from this one.
FIRST_VERSION = "0.1.0"
