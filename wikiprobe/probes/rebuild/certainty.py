"""Whether a repair is certain enough to be made without anyone looking at it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from functools import cached_property

from wikiprobe.text.names import fold, last_segment, without_md
from wikiprobe.text.paths import Index, folder_of, folders_above, index_by
from wikiprobe.vault.layout.usual_names import PAGE_FOLDERS
from wikiprobe.vault.links.lookalikes import BY_PATH
from wikiprobe.vault.links.near import BY_NAME, Guess
from wikiprobe.vault.links.reader import Link
from wikiprobe.vault.model import Vault

_SPACE_NOT_IN_A_NUMBER = re.compile(r"(?<!\d) | (?!\d)")
_NUMBER = re.compile(r"\d+")


class Certainty:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault

    def is_sure(self, link: Link, guess: Guess) -> bool:
        """The link names one file but for case, spacing or the way there, and nothing in it suggests another."""
        path = guess.candidates[0]
        if guess.via not in (BY_NAME, BY_PATH) or len(guess.candidates) > 1 or path == link.file:
            return False
        namesakes, in_wiki = self._files_by_name.get(_name_key(link.target), []), self._vault.layout.wiki_files
        if link.is_wikilink and guess.via == BY_NAME:  # such a link takes a file of the wiki before a note
            namesakes = [other for other in namesakes if other in in_wiki]
        if path not in namesakes or self._label_names_another(link, path):
            return False
        fitting = [other for other in namesakes if _folders_fit(link, other, other in in_wiki)]
        return fitting == [path] or (namesakes == [path] and self._links_back(link, path))

    def _label_names_another(self, link: Link, path: str) -> bool:
        """A link to a note often bears the name of its subject, so this holds only for a link to a page."""
        bearers = self._pages_by_name.get(_key(link.label), []) if path in self._vault.page_at else []
        return bool(bearers) and path not in bearers and _key(link.label) != _name_key(path)

    def _links_back(self, link: Link, path: str) -> bool:
        """A page in another folder is the one meant if the label is its whole title and it links back. A folder with
        another number, as `v1` is to `v2`, never is.
        """
        page = self._vault.page_at.get(path)
        if not page or _key(link.label) != _key(page.title):
            return False
        if _NUMBER.findall(folder_of(path)) != _NUMBER.findall(_folder_named(link)):
            return False
        return any(back.resolution.path == link.file for back in self._vault.links(page))

    @cached_property
    def _files_by_name(self) -> Index:
        return index_by((_name_key(path), path) for path in self._vault.files)

    @cached_property
    def _pages_by_name(self) -> Index:
        return index_by((_key(name), page.path) for page in self._vault.pages for name in page.names)


def _key(name: str) -> str:
    """Only case and spacing are ignored. `1-10` is not `110`."""
    return _SPACE_NOT_IN_A_NUMBER.sub("", fold(name))


def _name_key(path: str) -> str:
    return _key(without_md(last_segment(path)))


def _is_relative(link: Link) -> bool:
    return link.target.startswith(("./", "../")) or not (link.is_wikilink or link.target.startswith("/"))


def _folder_named(link: Link) -> str:
    start = folder_of(link.file) if _is_relative(link) else ""
    return posixpath.normpath(posixpath.join(start, folder_of(link.target)))


def _folders_fit(link: Link, path: str, is_in_the_wiki: bool) -> bool:
    """The link leaves out some of the file's folders, or climbs the wrong number of steps, and names no other."""
    actual = _steps(folder_of(path))
    if _is_among(_steps(_folder_named(link)), actual):
        return True
    written = _steps(folder_of(link.target))
    if written and not is_in_the_wiki and actual[-len(written) :] == written:
        return True
    starts = [*folders_above(link.file), ""] if written and _is_relative(link) else []
    return any(_steps(start) + written == actual for start in starts)


def _steps(folder: str) -> list[str]:
    """Compilers mix up `concepts` and `entities` all the time, so the two count as one."""
    names = [_key(step) for step in folder.split("/") if step not in ("", ".", "..")]
    return [PAGE_FOLDERS[0] if name in PAGE_FOLDERS else name for name in names]


def _is_among(some: Sequence[str], steps: Sequence[str]) -> bool:
    remaining = iter(steps)
    return all(step in remaining for step in some)
