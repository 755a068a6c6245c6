"""The `train` stage tokenises a family's training text, and trains its models on it."""
