"""Other groups' surprisals, read from their own formats and verified against a corpus."""
