"""Errors and warnings that are meant for the user's eyes."""

import warnings
from collections.abc import Iterable


class ReadscaleError(Exception):
    """A problem that the user can mend. The command line shows it without a traceback."""


class ReadscaleWarning(UserWarning):
    """Something that may make a result misleading."""


def warn(message: str) -> None:
    warnings.warn(message, ReadscaleWarning, stacklevel=3)


def invalid_choice(key: str, value: object, choices: Iterable[object]) -> ReadscaleError:
    listed = ", ".join(map(str, choices)) or "none"
    return ReadscaleError(f"{key}: {value!r} is not valid. Choices: {listed}.")


def first_line(error: BaseException) -> str:
    """Another library's error, cut short enough to quote."""
    lines = str(error).strip().splitlines()
    return lines[0][:300] if lines else type(error).__name__
