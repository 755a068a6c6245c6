"""Sources in, a words table and a readings table out."""
