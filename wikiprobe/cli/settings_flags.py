"""A command's table in wikiprobe.toml, as the flags that it stands for."""

from __future__ import annotations

from argparse import Action, ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from wikiprobe.vault.layout.settings import LAYOUT_KEYS, SettingsFile

# A vault may come from a stranger. Its file may set numbers and these, and so no URL, key or output path.
_HARMLESS = (
    "verbose",
    "quiet",
    "strict",
    "only",
    "require",
    "allow-unchecked",
    "ignore",
    "tiered",
    "format",
    "edges",
    "expect",
    "topic",
    "numbers-only",
    "no-history",
)
_NUMBERS = ("N", "X")
_INPUTS = ("baseline", "thresholds")  # if they lie in the vault
_ONLY_TYPED = ("help", "vault", "at", "staged", "csv", "config", "no-config")


def flags_from(
    settings: SettingsFile, command: str, parser_of: Callable[[str], ArgumentParser], typed: Sequence[str]
) -> list[str]:
    """A typed flag replaces the file's, but gates add up. Every table is checked, so that a slip always shows."""
    typed_names = {argument.partition("=")[0] for argument in typed}
    found = []
    for name, table in settings.tables.items():
        actions = {
            flag[2:]: action
            for action in parser_of(name)._actions
            for flag in action.option_strings
            if flag.startswith("--") and flag[2:] not in _ONLY_TYPED
        }
        overruled = {action.dest for action in actions.values() if typed_names.intersection(action.option_strings)}
        for key, value in table.items():
            if key not in actions:
                raise settings.unknown(key, actions, name)
            flags = list(_flags(settings, f"[{name}] {key}", key, value, actions[key]))
            if name == command and (key == "require" or actions[key].dest not in overruled):
                found += flags
    return found


def _flags(settings: SettingsFile, where: str, key: str, value: Any, action: Action) -> Iterator[str]:
    if key in LAYOUT_KEYS:
        value = settings.layout_value(key, value)
    elif settings.vault and not (key in (*_HARMLESS, *_INPUTS) or action.metavar in _NUMBERS):
        raise settings.problem(where, f"a vault's own file may not set this; give --{key}")
    if action.nargs == 0:
        if not isinstance(value, bool):
            raise settings.problem(where, "expected true or false")
        yield from [f"--{key}"] * value
        return
    is_repeatable = "Append" in type(action).__name__ or "Extend" in type(action).__name__
    for item in value if is_repeatable and isinstance(value, list) else [value]:
        if isinstance(item, bool) or not isinstance(item, (str, int, float)) or "\0" in str(item):
            raise settings.problem(where, "expected a number, or a text in quotes")
        text = settings.inside_the_vault(where, str(item)) if key in _INPUTS else str(item)
        try:
            parsed = action.type(text) if callable(action.type) else text
        except (ArgumentTypeError, ValueError) as error:
            raise settings.problem(where, str(error)) from None
        if action.choices and parsed not in action.choices:
            raise settings.problem(where, f"{text} is none of {', '.join(action.choices)}")
        yield f"--{key}={text}"
