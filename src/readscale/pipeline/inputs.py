"""A stage reads the earlier stages' artifacts through its inputs, wherever those are kept."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from readscale.pipeline import folders
from readscale.pipeline.artifacts import Stored, StoredTable, Unreadable

if TYPE_CHECKING:
    import pandas as pd


class Inputs:
    """These inputs hold artifacts in memory, by their paths. One that is absent is `Unreadable`."""

    def __init__(self, are_stored: bool = False) -> None:
        self.are_stored = are_stored  # whether they are a project's, whose store may be searched
        self.held: dict[Path, Stored] = {}
        self.models: dict[str, Any] = {}  # those that a Python program has loaded, by name

    def load(self, path: Path) -> Stored:
        """Get an artifact that is not held yet."""
        raise Unreadable(path)

    def get(self, path: Path) -> Stored:
        if path not in self.held:
            self.held[path] = self.load(path)
        return self.held[path]

    def table(self, path: Path) -> StoredTable:
        stored = self.get(path)
        assert isinstance(stored, StoredTable)
        return stored

    def corpus(self, name: str, table: str) -> "pd.DataFrame":
        return self.table(folders.corpus_file(name, table)).table

    def words(self, corpus: str, language: str) -> "pd.DataFrame":
        words = self.corpus(corpus, "words")
        return words[words["language"] == language].reset_index(drop=True)
