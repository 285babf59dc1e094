"""One run of one command: what it read, what it may write, and what it has to say besides its result."""

from __future__ import annotations

import hashlib
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from wikiprobe.errors import CannotMeasure, reason
from wikiprobe.framework.flags import vault_options
from wikiprobe.framework.unchecked import Unchecked
from wikiprobe.inputs.files import MAX_FILE_BYTES, Unreadable, decode
from wikiprobe.output.console import without_own_home
from wikiprobe.output.json_text import FORMAT
from wikiprobe.output.provenance import Commit, Stamp, stamp
from wikiprobe.output.text import Text
from wikiprobe.output.writing import write_files
from wikiprobe.registry import Reads
from wikiprobe.text.phrases import count
from wikiprobe.vault.files.overlay import staged
from wikiprobe.vault.files.revision import Revision, rebased_options
from wikiprobe.vault.layout.options import VaultOptions
from wikiprobe.vault.model import Vault
from wikiprobe.vault.reader import read_vault


class Result(Protocol):
    """It may have `warnings` too, a list of sentences, which whoever runs it passes on."""

    def to_json(self) -> dict[str, Any]: ...


def warnings_of(result: Result) -> list[str]:
    return list(getattr(result, "warnings", ()))


class Past(NamedTuple):
    """The revision that --at names."""

    today: Vault
    then: Revision
    caveats: list[str]


class Invocation:
    def __init__(self, script: Path, args: Namespace, reads: Reads = Reads.NOTES, past: Past | None = None) -> None:
        self.args = args
        self.reads = reads
        self.text = Text(verbose=args.verbose)
        self.instead_of_text: str | None = None  # a whole document for stdout, with its own stamp
        self.settings: dict[str, Any] = {}  # each one that changes a number
        self.failures: list[str] = []
        self.what_failed = Text(verbose=args.verbose)  # the cases behind the failures, which --quiet prints
        self.is_gated = False
        self.hangs_on: list[str] = []  # What the command's own gate could not check.
        self.accepted: dict[str, float] = {}  # The part of a figure that the owner has accepted, by its JSON key.
        self.minds_the_layout = True  # It is false where a doubt about the layout hides nothing from the figures.
        self.may_name_pages = True
        self.only_about: Container[str] | None = None  # If it is set, warnings name the flaws of these files alone.
        self.headlines: Mapping[str, str] = {}  # The columns of --csv with their JSON keys, unless the probe has them.
        self._script = script
        self._past = past
        self._warnings: list[str] = []
        self._caveats: list[str] = []
        self._finders_of_unchecked: list[Callable[[], Iterable[Unchecked]]] = []
        self._vaults: dict[str, Vault] = {}
        self._hashes: dict[str, str] = {}
        self._input_files: list[str] = []
        self._outputs: dict[str, str] = {}  # real location -> flag
        self.caveat(*(past.caveats if past else ()))

    def open_vault(
        self,
        root: str | None = None,
        *,
        flag: str = "--vault",
        label: str = "",
        options: VaultOptions | None = None,
        config: bool | None = None,
        or_plain_folder: bool = False,
        may_be_empty: bool = False,
    ) -> Vault:
        """Without a root, open the vault of --vault under the layout flags. A second vault needs a label."""

        options = options or vault_options(self.args)
        overlay = copy_of = None
        if root is None:
            root = self.args.vault
            if self._past:
                copy_of = self._past.today.root
                root, options = self._past.then.root, rebased_options(self._past.today, options)
            elif self.args.staged and os.path.isdir(os.path.expanduser(root)):
                overlay, self.settings["staged"] = staged(root), True
        config = self.args.config if config is None else config
        vault = read_vault(
            root,
            options,
            flag,
            config=config,
            or_plain_folder=or_plain_folder,
            may_be_empty=may_be_empty,
            overlay=overlay,
        )
        self._vaults[label] = replace(vault, copy_of=copy_of)
        return self._vaults[label]

    @property
    def _protected_vaults(self) -> list[Vault]:
        return [*self._vaults.values(), *([self._past.today] if self._past else [])]

    @property
    def needs_json(self) -> bool:
        return bool(self.args.json or self.args.require or self.args.get or self.args.csv)

    def note_input(self, name: str, location: str, sha256: str) -> None:
        """Protect and stamp a file that was read before the run began."""
        self.protect(location)
        self._hashes[name] = sha256

    def protect(self, location: str) -> None:
        """No output may replace this file."""
        self._input_files.append(location)

    def read_bytes(self, flag: str, path: str, limit: int = MAX_FILE_BYTES) -> bytes:
        """Read a file that the user names; `-` is standard input. Its hash joins the stamp under the flag's name."""
        location = os.path.expanduser(path)
        try:
            if path == "-":
                data = sys.stdin.buffer.read(limit + 1)
            else:
                with open(location, "rb") as file:
                    data = file.read(limit + 1)
        except OSError as error:
            raise CannotMeasure(f"{flag} {path}: {reason(error)}") from None
        if len(data) > limit:
            raise CannotMeasure(f"{flag} {path}: over {limit >> 20} MiB")
        self._input_files.append(location)
        name = flag.lstrip("-").lower()
        before = bytes.fromhex(self._hashes.get(name, ""))
        self._hashes[name] = hashlib.sha256(before + data.replace(b"\r\n", b"\n")).hexdigest()
        return data

    def read_text(self, flag: str, path: str, limit: int = MAX_FILE_BYTES) -> str:
        try:
            decoded = decode(self.read_bytes(flag, path, limit))
        except Unreadable as error:
            raise CannotMeasure(f"{flag} {path}: {error}") from None
        if decoded.guessed:
            self.warn(f"{os.path.basename(path)} is not sound UTF-8, so its encoding was guessed")
        return decoded.text

    def claim_output(self, flag: str, path: str, *, is_default: bool = False) -> str:
        """Give the location to write to, once it is known to be neither an input nor another output."""
        if os.path.normcase(path) in (os.devnull, os.path.normcase("/dev/null")):
            return os.devnull
        location = os.path.expanduser(path)
        folder = os.path.dirname(os.path.realpath(location))
        if is_default:
            self.refuse_inside_vault(flag, location)
        if os.path.isdir(location) or not os.path.isdir(folder):
            raise CannotMeasure(f"{flag} {path}: {'is a folder' if os.path.isdir(location) else 'no such folder'}")
        if os.path.isfile(location) and self._reads(location):
            raise CannotMeasure(f"{flag} {path} is one of this command's inputs: choose another file")
        if os.path.isfile(location) or not os.path.exists(location):
            owner = self._outputs.setdefault(os.path.realpath(location), flag)
            if owner != flag:
                raise CannotMeasure(f"{flag} {path} is also where {owner} writes: choose another file")
        return location

    def _reads(self, location: str) -> bool:
        is_named = any(os.path.isfile(file) and os.path.samefile(location, file) for file in self._input_files)
        return is_named or any(vault.reads(location) for vault in self._protected_vaults)

    def refuse_inside_vault(self, flag: str, location: str) -> None:
        """A file whose place the user did not choose is never written inside the vault."""
        if any(vault.holds(location) for vault in self._protected_vaults):
            name = os.path.basename(location)
            raise CannotMeasure(f"{name} would be written inside the vault: choose a place with {flag}")

    def claim_json_output(self) -> str | None:
        """The file of --csv is claimed with it, so that a clash with either is found as early."""
        if self.args.csv is not None:
            self.claim_output("--csv", self.args.csv)
        path = self.args.json
        return None if path in (None, "-") else self.claim_output("--json", path)

    def write(self, contents: Mapping[str, str]) -> None:
        """Write each text to its location from `claim_output`. A clash with --json is found before any is written."""
        self.claim_json_output()
        write_files(contents)

    def write_or_print(self, flag: str, path: str, document: str) -> None:
        """The path `-` prints the document in the place of the command's text."""
        if path == "-":
            self.instead_of_text = document
        else:
            self.write({self.claim_output(flag, path): document})

    def warn(self, *messages: str) -> None:
        self._warnings += messages

    def warn_first(self, *messages: str) -> None:
        """A result's own warnings come first, since they bear on its figures more than those about the run do."""
        self._warnings[:0] = messages

    def gate(self, *failures: str, unchecked: Iterable[str] = ()) -> None:
        """Declare that this run is a gate, with the reasons for which it fails and what it could not check."""
        self.is_gated = True
        self.failures += failures
        self.hangs_on += unchecked

    def note_unchecked(self, find: Callable[[], Iterable[Unchecked]]) -> None:
        """`find` is called only for a gate, or where the text that states the caveats is not shown."""
        self._finders_of_unchecked.append(find)

    @cached_property
    def unchecked(self) -> list[Unchecked]:
        found = [one for find in self._finders_of_unchecked for one in find()]
        if not self.may_name_pages:
            found = [one._replace(what="some text was not checked (--numbers-only hides which)") for one in found]
        return [*found, *map(Unchecked, self._layout_doubts if self.minds_the_layout else ())]

    @property
    def _layout_doubts(self) -> list[str]:
        doubts = (doubt.text for vault in self._vaults.values() for doubt in vault.layout.doubts)
        return [f"the layout is unsure: {doubt}" for doubt in doubts]

    def caveat(self, *messages: str) -> None:
        """Give a warning that even --quiet prints, because a pass means less without it."""
        self.warn(*messages)
        self._caveats += messages

    def caveats(self) -> list[str]:
        """List what weakens the figures, for a run whose text is not shown."""
        keys = self.args.get
        bearing = [one.what for one in self.unchecked if not keys or any(map(one.bears_on, keys))]
        skipped = [f"{path} was skipped ({why})" for path, why in self.skipped_files.items()]
        named = [*self.hangs_on, *self._caveats, *skipped[:10] * self.args.quiet] if self.may_name_pages else []
        return list(map(without_own_home, [*self._layout_doubts, *bearing, *named]))

    @property
    def skipped_files(self) -> dict[str, str]:
        return {
            path: why for vault in self._vaults.values() for path, why in vault.problems(self.reads).skipped.items()
        }

    def stamp(self) -> Stamp:
        stamped = stamp(
            self._script, self._vaults, self._hashes, self.settings, self.reads, may_name_pages=self.may_name_pages
        )
        return stamped._replace(revision=self._past and Commit(self._past.then.commit, self._past.then.time))

    def warnings(self) -> list[str]:
        of_vaults = [
            f"{label}: {warning}" if label else warning
            for label, vault in self._vaults.items()
            for warning in vault.warnings(self.reads, self.only_about)
        ]
        return list(dict.fromkeys(map(without_own_home, [*of_vaults, *self._warnings])))

    def printed_warnings(self) -> list[str]:
        """Whoever pastes a terminal pastes its stderr too."""
        found = self.warnings()
        if self.may_name_pages or not found:
            return found
        return [
            f"{count(len(found), 'warning')} not shown, as warnings name files; run without --numbers-only to see them"
        ]

    def document(self, result: Result, stamped: Stamp) -> dict[str, Any]:
        """Build the whole JSON: the provenance, the warnings, the result, and the files that could not be read."""
        data = {"format": FORMAT, "provenance": stamped.to_json(), "warnings": self.warnings(), **result.to_json()}
        if self._vaults:
            problems = [vault.problems(self.reads) for vault in self._vaults.values()]
            data["skipped_files"] = [{"file": path, "reason": why} for path, why in self.skipped_files.items()]
            data["invalid_frontmatter"] = sorted({path for found in problems for path in found.invalid_frontmatter})
        return data
