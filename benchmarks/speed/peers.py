"""Other tools that do a part of this work, and the copy of a vault that llmwiki can read."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterable
from pathlib import Path

from benchmarks.speed.running import Job
from benchmarks.speed.vaults import Files
from wikiprobe.api import open_vault
from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.sections import MENTIONS
from wikiprobe.text.names import llmwiki_slug, stem_of
from wikiprobe.vault.model import Vault

_CONNECT = (
    "import pathlib, sys, obsidiantools.api as api;"
    "print(api.Vault(pathlib.Path(sys.argv[1])).connect().graph.number_of_edges(), 'edges found')"
)
_HEADING = re.compile(r"^(#+ .*)\n(?=.)", re.M)
_PARAGRAPH = re.compile(r"(?<=\n\n)[^\W\d_].*(?=\n\n)")


def llmwiki(program: str, command: str, project: Path) -> Job:
    return Job([program, command], {"lint": "warning(s)", "eval": "Structural Health"}[command], folder=project)


def obsidian_wiki(program: str, vault: Path) -> Job:
    return Job([program, "lint", str(vault)], "broken_links:")


def obsidiantools(python: str, vault: Path) -> Job:
    return Job([python, "-c", _CONNECT, str(vault)], " edges found")


def in_llmwiki_shape(folder: Path) -> Files:
    """The same pages, links and notes, with a citation behind each paragraph in place of the Mentions section."""
    vault = open_vault(folder)
    slugs, sources = _unique_slugs(vault.page_at), _unique_slugs(vault.notes.paths)
    state = {}
    owned: dict[str, list[str]] = {path: [] for path in vault.notes.paths}
    for page in vault.pages:
        notes = vault.origins.notes_of_page(page.path)
        for path in notes:
            owned[path].append(slugs[page.path])
        yield f"wiki/concepts/{slugs[page.path]}.md", _page(vault, page, slugs, [f"{sources[n]}.md" for n in notes])
    for note in vault.notes.readable():
        name, text = f"{sources[note.path]}.md", note.head + note.body
        digest = hashlib.sha256(text.encode("utf-8")).hexdigest()
        state[name] = {"hash": digest, "concepts": owned[note.path], "compiledAt": "2026-01-02T00:00:00.000Z"}
        yield f"sources/{name}", text
    yield ".llmwiki/state.json", json.dumps({"version": 1, "indexHash": "", "sources": state})


def _unique_slugs(paths: Iterable[str]) -> dict[str, str]:
    owners: dict[str, str] = {}
    for number, path in enumerate(paths):
        slug = llmwiki_slug(stem_of(path))
        owners[slug if slug and slug not in owners else f"{slug}x{number}"] = path
    return {path: slug for slug, path in owners.items()}


def _page(vault: Vault, page: Document, slugs: dict[str, str], sources: list[str]) -> str:
    end = next((section.start for section in page.sections if section.kind == MENTIONS), len(page.body))
    pieces, at = [], 0
    for link in vault.links(page):
        if at <= link.start < end:
            slug = slugs.get(link.resolution.path or "") or llmwiki_slug(link.target)
            pieces += [page.body[at : link.start], f"[[{slug}|{link.label}]]"]
            at = link.end
    body = _HEADING.sub(r"\1\n\n", "".join([*pieces, page.body[at:end]]))
    if sources:
        body = _PARAGRAPH.sub(lambda paragraph: f"{paragraph[0]} ^[{sources[0]}:1-3]", body)
    fields = {"title": page.title, "summary": f"About {page.title}", "sources": sources, "aliases": page.aliases}
    lines = [f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in fields.items()]
    return "\n".join(["---", *lines, "---", body])
