"""This package reads scores that were made elsewhere, and verifies them against a corpus."""
