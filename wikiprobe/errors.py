"""The one failure that users see."""


class CannotMeasure(Exception):
    """Exit 2. The message names the cause, and the flag or step that mends it."""


def reason(error: OSError) -> str:
    """An operating system's complaint without the absolute path that str() would add."""
    return (error.strerror or type(error).__name__).lower()
