"""wikiprobe.toml: what an owner has said about a vault, once for every command."""

from __future__ import annotations

import hashlib
import json
import os
import sys
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.inputs.files import Unreadable, decode, read_bytes
from wikiprobe.registry import COMMANDS
from wikiprobe.text.phrases import did_you_mean
from wikiprobe.vault.files.listing import is_within
from wikiprobe.vault.layout.house import HOUSE_KEYS, House, house_value
from wikiprobe.vault.layout.options import FLAGS, ROLE_WORDS, VaultOptions

FILE_NAME = "wikiprobe.toml"
LAYOUT_KEYS = {name.replace("_", "-"): name for name in FLAGS} | {
    "folders": "page_folders",
    "sections": "related",
}
MARKS_OF_A_VAULT = (FILE_NAME, ".obsidian", ".llmwiki")
_ABOVE_THE_TABLES = "the layout's keys stand at the top of the file, under no heading"
_COMMA_LISTS = ("page-folders", "folders", "sections")
_MOST_WILDCARDS = 6  # A glob with more could take for ever to fail.
_FOLDERS = ("wiki", "page_folders", "sources_folder", "notes")


class Accept(NamedTuple):
    """An [[accept]] table. It has a rule or a kind of action."""

    rule: str = ""
    kind: str = ""
    file: str = ""
    subject: str = ""
    why: str = ""

    def __str__(self) -> str:
        return f"{self.rule or self.kind} in {self.file}" + (f" about {self.subject}" if self.subject else "")


class SettingsFile(NamedTuple):
    name: str
    location: str
    sha256: str
    vault: str | None  # It came with the vault in this folder, if any. It may then be a stranger's, and can set less.
    keys: dict[str, Any]
    tables: dict[str, dict[str, Any]]  # Each command has its own.
    accepts: list[Accept]
    roles: dict[str, str]
    houses: list[House]
    immutable: list[str]  # It names what an ingest may add to and never rewrite: "notes", "log", or both.

    def problem(self, key: str, cause: str) -> CannotMeasure:
        return CannotMeasure(f"{self.name}: {key}: {cause}")

    def unknown(self, key: str, known: Iterable[str], table: str = "") -> CannotMeasure:
        hint = did_you_mean(key, list(known))
        return self.problem(f"[{table}] {key}" if table else key, f"no such setting; {hint}")

    def layout(self) -> dict[str, Any]:
        """Give the layout's settings under the names of VaultOptions."""
        options = {LAYOUT_KEYS[key]: self.layout_value(key, value) for key, value in self.keys.items()}
        return {**options, "roles": self.roles, "without_notes": options.get("notes") == []}

    def layout_value(self, key: str, value: Any) -> str | list[str]:
        name = LAYOUT_KEYS[key]
        is_a_list = VaultOptions._field_defaults[name] == ()
        if isinstance(value, str) and key in _COMMA_LISTS:
            value = [part.strip() for part in value.split(",")]
        texts = value if is_a_list and isinstance(value, list) else [value]
        if not all(isinstance(text, str) and text.strip() and "\0" not in text for text in texts):
            raise self.problem(key, f"expected {'a list of texts' if is_a_list else 'a text'} in quotes")
        if name == "links" and value not in ("default", "obsidian", "web"):
            raise self.problem(key, 'expected "default", "obsidian" or "web"')
        for text in texts if name in _FOLDERS else []:
            location = self.inside_the_vault(key, text)
            if name == "notes" and self.vault and not os.path.isdir(location):
                raise self.problem(key, f"{text}: no such folder in the vault")
        return texts if is_a_list else texts[0]

    def inside_the_vault(self, key: str, path: str) -> str:
        """Find where a path leads that a vault's own file names, and refuse one that leaves the vault."""
        if self.vault is None:
            return path
        root = os.path.abspath(self.vault)
        location = os.path.abspath(os.path.join(root, os.path.expanduser(path).replace("\\", "/")))
        if not is_within(os.path.realpath(location), os.path.realpath(root)):
            raise self.problem(key, f"{path} is outside the vault, which a vault's own file may not name; use the flag")
        return location


def nearest_vault() -> str:
    """Find the vault for a run without --vault."""
    folder = os.getcwd()
    while not any(os.path.exists(os.path.join(folder, mark)) for mark in MARKS_OF_A_VAULT):
        if folder == (folder := os.path.dirname(folder)):
            marks = ", ".join(MARKS_OF_A_VAULT)
            raise CannotMeasure(f"give --vault DIR: neither this folder nor one above it holds any of {marks}")
    return os.path.relpath(folder)


def read_settings(root: str | None, config: str | bool) -> SettingsFile | None:
    """`config` is a file's path, or whether to read the vault's own."""
    root = root and os.path.expanduser(root)
    if isinstance(config, str):
        name, location = f"--config {config}", os.path.expanduser(config)
    elif config and root and os.path.lexists(location := os.path.join(root, FILE_NAME)):
        name = FILE_NAME
    else:
        return None
    try:
        text = decode(read_bytes(location)).text
    except Unreadable as error:
        raise CannotMeasure(f"{name}: {error}") from None
    is_the_vaults = root and (config is True or is_within(os.path.realpath(location), os.path.realpath(root)))
    digest = hashlib.sha256(text.encode("utf-8")).hexdigest()
    settings = SettingsFile(name, location, digest, root if is_the_vaults else None, {}, {}, [], {}, [], [])
    for key, value in _parse(name, text).items():
        if key == "accept":
            settings.accepts.extend(_accepts(settings, value))
        elif key == "roles":
            settings.roles.update(_roles(settings, value))
        elif key == "house":
            settings.houses.extend(_houses(settings, value))
        elif key == "immutable":
            if not isinstance(value, list) or not all(name in ("notes", "log") for name in value):
                raise settings.problem(key, 'expected a list that holds "notes", "log" or both')
            settings.immutable.extend(value)
        elif isinstance(value, dict):
            command = key.removesuffix("-probe")  # TOML allows no table [related] beside the key `related`
            if command not in COMMANDS:
                if LAYOUT_KEYS.keys() & value.keys():
                    raise settings.problem(f"[{key}]", _ABOVE_THE_TABLES)
                raise settings.unknown(f"[{key}]", [f"[{known}]" for known in (*COMMANDS, "roles")])
            if command == "layout" and LAYOUT_KEYS.keys() & value.keys():  # No other command would use them.
                raise settings.problem(f"[{key}]", _ABOVE_THE_TABLES)
            settings.tables.setdefault(command, {}).update(value)
        elif key in LAYOUT_KEYS:
            settings.keys[key] = value
        else:
            raise settings.unknown(key, [*LAYOUT_KEYS, "accept", "house", "immutable"])
    return settings


def _roles(settings: SettingsFile, table: Any) -> Iterator[tuple[str, str]]:
    if not isinstance(table, dict):
        raise settings.problem("roles", 'write the heading [roles], and below it lines such as "raw" = "notes"')
    for key, value in table.items():
        word = "-".join(value.lower().replace("_", " ").split()) if isinstance(value, str) else ""
        word = word if word in ROLE_WORDS else word + "s"  # The probe prints "page" and "source page".
        if word not in ROLE_WORDS and key in LAYOUT_KEYS and (key not in ("wiki", "notes") or word == "s"):
            raise settings.problem(f"[roles] {key}", _ABOVE_THE_TABLES)
        if isinstance(value, dict):
            raise settings.problem(f"[roles] {key}", "put a key that has a dot in quotes")
        if word not in ROLE_WORDS:
            raise settings.problem(f"[roles] {key}", f"expected one of {', '.join(map(json.dumps, ROLE_WORDS))}")
        if ".." in key.replace("\\", "/").split("/") or key.count("*") > _MOST_WILDCARDS:
            raise settings.problem(f"[roles] {key}", "expected a folder, a file or a simple glob within the vault")
        yield key, word


def _accepts(settings: SettingsFile, tables: Any) -> Iterator[Accept]:
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise settings.problem("accept", "head each entry [[accept]], with two brackets")
    for number, table in enumerate(tables, 1):
        where = f"[[accept]] number {number}"
        for key, value in table.items():
            if key in LAYOUT_KEYS:
                raise settings.problem(f"{where}: {key}", _ABOVE_THE_TABLES)
            if key not in Accept._fields:
                raise settings.unknown(key, Accept._fields, "[accept]")
            if not isinstance(value, str):
                raise settings.problem(f"{where}: {key}", "expected a text in quotes")
        accept = Accept(**{key: value.strip() for key, value in table.items()})
        if bool(accept.rule) == bool(accept.kind):
            raise settings.problem(where, "give either `rule` or `kind`")
        if not accept.file:
            raise settings.problem(where, 'give `file`, a path or a glob; "*" is every file')
        if not accept.why:
            raise settings.problem(where, "say `why`, for whoever reads this next")
        yield accept


def _houses(settings: SettingsFile, tables: Any) -> Iterator[House]:
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise settings.problem("house", "head each table [[house]], with two brackets")
    for number, table in enumerate(tables, 1):
        where, values = f"[[house]] number {number}", {}
        for key, value in table.items():
            if key not in HOUSE_KEYS:
                if key in (*LAYOUT_KEYS, "immutable"):
                    raise settings.problem(f"{where}: {key}", _ABOVE_THE_TABLES)
                raise settings.unknown(key, HOUSE_KEYS, "[house]")
            try:
                values[HOUSE_KEYS[key]] = house_value(key, value)
            except ValueError as error:
                raise settings.problem(f"{where}: {key}", str(error)) from None
        if not table.keys() - {"files"}:
            raise settings.problem(where, f"it sets no rule; there are {', '.join(list(HOUSE_KEYS)[1:])}")
        yield House(**values)


def _parse(name: str, text: str) -> dict[str, Any]:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib
    try:
        return dict(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        # The line's text is never shown, since it may hold a key.
        lines, named = text.rstrip().split("\n"), str(error).rpartition("at line ")[2].partition(",")[0]
        line = min(int(named), len(lines)) if named.isdecimal() else len(lines)
        cause = str(error).partition(" (at ")[0]
        if "\xa0" in lines[line - 1]:
            cause = "it holds a non-breaking space; type a plain one"
        raise CannotMeasure(f"{name} is not valid TOML at line {line}: {cause}") from None
