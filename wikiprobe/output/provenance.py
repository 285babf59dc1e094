"""The stamp over every output: which code, when, on what input, with which settings."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from wikiprobe import __version__
from wikiprobe.output.identity import code_hash, commit_state
from wikiprobe.registry import Reads
from wikiprobe.text.paths import top_folder
from wikiprobe.text.phrases import count, some
from wikiprobe.vault.layout.model import LLMWIKI, SOURCES
from wikiprobe.vault.layout.options import VaultOptions
from wikiprobe.vault.model import Vault

_SHOWN_WHEN_SET = ("sources_folder", "provenance_field", "source_field", "related", "mentions", "exclude_path")


class Commit(NamedTuple):
    """The commit of a vault that --at measured."""

    name: str
    time: str


class Stamp(NamedTuple):
    script: str
    commit: str
    dirty: bool
    sha256: str
    time: datetime
    hashes: dict[str, str]  # input -> its hash
    settings: dict[str, Any]
    input_line: str
    doubts: list[str]  # about the layout. They stand with the figures, wherever those are pasted
    revision: Commit | None = None

    def lines(self) -> list[str]:
        commit = self.commit + "+dirty" * self.dirty
        at = f"at {self.revision.name[:7]} of {self.revision.time[:10]} · " if self.revision else ""
        return [
            f"# wikiprobe {__version__} · {self.script} · {commit} · sha256:{self.sha256[:8]}",
            f"# {self.time:%Y-%m-%d %H:%M %z}",
            *([f"# {at}{self.input_line}"] if self.input_line else []),
            *(f"# unsure: {doubt}" for doubt in self.doubts),
        ]

    def to_json(self) -> dict[str, Any]:
        return {
            "version": __version__,
            "script": self.script,
            "commit": self.commit,
            "dirty": self.dirty,
            "sha256": self.sha256,
            "time": self.time.isoformat(timespec="seconds"),
            "settings": self.settings,
            **({"revision": {"commit": self.revision.name, "time": self.revision.time}} if self.revision else {}),
            **({"doubts": self.doubts} if self.doubts else {}),
            **{f"{name.replace(' ', '_')}_sha256": digest for name, digest in self.hashes.items()},
        }


def stamp(
    script: Path,
    vaults: Mapping[str, Vault],
    files: Mapping[str, str],
    settings: Mapping[str, Any],
    reads: Reads = Reads.NOTES,
    *,
    may_name_pages: bool = True,
) -> Stamp:
    """`vaults` and `files` go by label. A command's only vault has the empty label."""
    parts, hashes = [], {}
    all_settings: dict[str, Any] = {}
    for label, vault in vaults.items():
        lead = f"{label} " if label else ""
        own = _hashes(vault, reads)
        parts += _describe(vault, reads, own, lead, may_name_pages)
        hashes.update({lead + name: digest for name, digest in own.items()})
        all_settings.update({label: _layout_settings(vault)} if label else _layout_settings(vault))
    parts += [f"{label} sha256:{digest[:8]}" for label, digest in files.items()]
    parts += [_setting(name, value) for name, value in settings.items() if _is_set(value)]
    doubts = [
        f"{label}: {one.text}".removeprefix(": ") for label, vault in vaults.items() for one in vault.layout.doubts
    ]
    commit, dirty = commit_state(script)
    now = datetime.now().astimezone()
    line = " · ".join(parts)
    return Stamp(
        script.name,
        commit,
        dirty,
        code_hash(script),
        now,
        {**hashes, **files},
        {**all_settings, **settings},
        line,
        doubts,
    )


def _hashes(vault: Vault, reads: Reads) -> dict[str, str]:
    hashes = {"wiki": vault.sha256}
    if reads is not Reads.WIKI and vault.notes:
        hashes["notes"] = vault.notes.sha256()
    if state := vault.compiler.sha256:
        hashes["state"] = state
    if vault.settings:
        hashes["settings"] = vault.settings.sha256
    return hashes


def _describe(vault: Vault, reads: Reads, hashes: Mapping[str, str], lead: str, may_name_pages: bool) -> list[str]:
    layout = vault.layout
    folders = ["its root" if folder == "." else folder for folder in layout.page_folders]
    pages = count(len(vault.pages), "page") + (f" in {some(folders, 8)}" if folders else "")
    parts = [f"{lead}wiki sha256:{hashes['wiki'][:8]}", pages]
    parts.append(count(len(vault.source_pages), "source page"))
    if layout.wiki != "wiki":
        parts.append(f"wiki folder {layout.wiki or '.'}")
    if layout.compiler == LLMWIKI:
        parts.append("llmwiki project")
    if "notes" in hashes:
        places = layout.note_folders or sorted({top_folder(path, "") for path in vault.notes.paths})
        places = ["the vault's root" if place == "." else place for place in places]
        parts += [f"notes sha256:{hashes['notes'][:8]}", f"{count(len(vault.notes), 'note')} in {some(places, 8)}"]
    elif vault.options.notes:
        parts.append(_setting("notes", layout.note_folders))
    parts += [f"{name} sha256:{hashes[name][:8]}" for name in ("state", "settings") if name in hashes]
    if skipped := vault.problems(reads).skipped:
        parts.append(f"{count(len(skipped), 'file')} skipped")
    chosen, usual = _layout_settings(vault), VaultOptions(provenance_field=SOURCES.name)._asdict()
    if chosen["exclude_path"] and not may_name_pages:
        chosen["exclude_path"] = count(len(chosen["exclude_path"]), "pattern")
    parts += [_setting(name, chosen[name]) for name in _SHOWN_WHEN_SET if chosen[name] and chosen[name] != usual[name]]
    return [*parts, f"links {vault.options.links}"]


def _layout_settings(vault: Vault) -> dict[str, Any]:
    """Give the layout in force, and never the flags' own paths, which may be absolute."""
    options, layout = vault.options, vault.layout
    return {
        "wiki": layout.wiki or ".",
        "layout": "llmwiki" if layout.compiler == LLMWIKI else "vault",
        "page_folders": layout.page_folders,
        "sources_folder": ",".join(Path(folder).name for folder in options.sources_folder) or None,
        "notes": layout.note_folders,
        "provenance_field": options.provenance_field or SOURCES.name,
        "source_field": options.source_field,
        "related": list(options.related),
        "mentions": list(options.mentions),
        "exclude_path": list(options.exclude_path),
        "links": options.links,
    }


def _is_set(value: Any) -> bool:
    return value is not None and value is not False and value != []


def _setting(name: str, value: Any) -> str:
    name = name.replace("_", "-")
    return name if value is True else f"{name} {', '.join(map(str, value)) if isinstance(value, list) else value}"
