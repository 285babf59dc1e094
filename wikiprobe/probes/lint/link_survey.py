"""All that lint and eval need of the links, as plain data, so that a second core can work it out."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from wikiprobe.vault.document import Document
from wikiprobe.vault.markdown.sections import MENTIONS
from wikiprobe.vault.model import Vault


class LinkSurvey(NamedTuple):
    dead: list[tuple[str, int, str]]  # file, line, target
    ambiguous: list[tuple[str, int, str, str, tuple[str, ...]]]  # the same, what it opens, and what else fits
    reached: dict[str, set[str]]  # page -> the files that it links to


def survey_links(vault: Vault, pages: Iterable[Document]) -> LinkSurvey:
    """Mentions sections quote the notes, so a fault there is not the page's own."""
    dead, ambiguous, reached = survey = LinkSurvey([], [], {})
    for page in pages:
        files = reached[page.path] = set()
        for _, start, _, target, zone, resolution in vault.links(page):
            if path := resolution.path:
                files.add(path)
                if resolution.candidates and zone != MENTIONS:
                    ambiguous.append((page.path, page.line_at(start), target, path, resolution.candidates))
            elif zone != MENTIONS:
                dead.append((page.path, page.line_at(start), target))
    return survey
