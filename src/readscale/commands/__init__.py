"""The commands. Each imports what it needs, so that the others start quickly."""

Many = list[str] | None  # an option that may be repeated
