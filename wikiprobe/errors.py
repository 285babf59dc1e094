"""The one failure that users see, and the exit codes."""

from __future__ import annotations

MEASURED, GATE_FAILED, CANNOT_MEASURE, INTERRUPTED = 0, 1, 2, 130


class CannotMeasure(Exception):
    """Exit 2. The message names the cause, and the flag or step that mends it."""


def reason(error: OSError) -> str:
    """An operating system's complaint without the absolute path that str() would add."""
    return (error.strerror or type(error).__name__).lower()


def was_interrupted(error: BaseException | None) -> bool:
    """Ctrl-C during an import may arrive wrapped in another error."""
    return error is not None and (isinstance(error, KeyboardInterrupt) or was_interrupted(error.__context__))
