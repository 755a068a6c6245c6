"""The `fit` stage regresses a corpus's reading times on every model's scores."""
