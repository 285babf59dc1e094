"""The headings and blocks of a file that a link can name."""

from __future__ import annotations

import html
import re
import unicodedata
from collections import Counter
from difflib import get_close_matches

from wikiprobe.parse import markdown
from wikiprobe.parse.document import Document
from wikiprobe.text.names import is_word_character
from wikiprobe.text.words import tokens

_BLOCK_ID = re.compile(r"(?:(?<!\S)|(?<=\]\]))\^([A-Za-z0-9-]+)[ \t]*$", re.M)
_EXPLICIT_ID = re.compile(r"""\b(?:id|name)=["']([^"'\n]{1,200})["']|\{:? ?#([\w-]{1,200})[^}\n]{0,99}\}""")
_DESTINATION = re.compile(r"\]\([^()\n]*\)")
_HTML_HEADING = re.compile(r"<h[1-6](?:\s[^<>]*)?>([^\n]{1,300}?)</h[1-6]>", re.I)
_MARKUP = re.compile(r"(`[^`]*`)|</?[A-Za-z][^<>]*>|\[\^[^\[\]]*\]|(?<!\w)_+([^_]+)_+(?!\w)")
_NOT_A_HEADING = re.compile(r"L\d+(?:-L?\d+)?|top|(?:user-content-)?fn(?:ref)?[-:]?\d+")  # lines, on GitHub
_NUMBERED_REPEAT = re.compile(r"(.*)-([0-9]{1,2})")
_MKDOCS_REPEAT = re.compile(r"(.*)_([0-9]{1,9})")
_MOST_COMPARED = 300


class Anchors:
    def __init__(self, document: Document) -> None:
        titles = [heading.title for heading in document.headings]
        in_html = _HTML_HEADING.findall(document.visible)
        explicit = ["".join(names) for names in _EXPLICIT_ID.findall(document.body)]
        self._blocks = {name.lower() for name in _BLOCK_ID.findall(document.body)}
        self._headings = {_key(form): title for title in (*titles, *in_html) for form in (title, _shown(title))}
        self._times = Counter(map(_key, titles))
        self._explicit = set(map(_key, explicit))
        self._on_github = _github_ids([*titles, *in_html])
        self._ids = {*self._on_github, *_mkdocs_ids(titles), *explicit}

    def has_id(self, anchor: str) -> bool:
        """Whether a browser finds it on GitHub, which ignores its case, or on a site that MkDocs built."""
        on_github = anchor.lower().removeprefix("user-content-") in self._on_github
        return on_github or anchor in self._ids or bool(_NOT_A_HEADING.fullmatch(anchor))

    def has(self, anchor: str) -> bool:
        """Each reader drops other punctuation from a heading, so only letters and digits are compared."""
        if anchor.startswith("^"):
            return anchor[1:].lower() in self._blocks
        if self.has_id(anchor) or self._has_heading(anchor):
            return True
        return all(self._has_heading(part) for part in anchor.split("#") if part.strip())

    def _has_heading(self, name: str) -> bool:
        """GitHub numbers a heading that stands again: `uses`, `uses-1`."""
        repeat = _NUMBERED_REPEAT.fullmatch(name)
        is_a_repeat = bool(repeat and self._times[_key(repeat[1])] > int(repeat[2]))
        return is_a_repeat or _key(name) in self._headings or _key(name) in self._explicit

    def nearest(self, anchor: str) -> str | None:
        key, keys = _key(anchor), list(self._headings)[:_MOST_COMPARED]
        if anchor.startswith("^") or not key:
            return None
        found = [other for other in keys if key in other] or get_close_matches(key[:200], keys, 1, 0.7)
        return self._headings[found[0]] if found else None

    def nearest_id(self, anchor: str) -> str | None:
        title = self.nearest(anchor)
        return title and _github_id(title)


def _shown(title: str) -> str:
    text = markdown.with_labels_for_wikilinks(_DESTINATION.sub("]", title))
    return html.unescape(_MARKUP.sub(lambda markup: markup[1] or markup[2] or "", text)).strip()


def _github_id(title: str) -> str:
    return "".join(sign for sign in _shown(title).lower().replace(" ", "-") if sign == "-" or is_word_character(sign))


def _github_ids(titles: list[str]) -> set[str]:
    """An emoji's variation selector is part of the id, but nobody sees it, so the id is also given without."""
    times = Counter(map(_github_id, titles))
    ids = {f"{name}-{number}" if number else name for name in times for number in range(times[name])}
    return ids | {name.replace("\ufe0f", "") for name in ids}


def _mkdocs_ids(titles: list[str]) -> set[str]:
    """MkDocs keeps only ASCII, and numbers an id that is empty or taken: `_1`, `uses_1`."""
    ids: set[str] = set()
    latest: dict[str, str] = {}
    for title in titles:
        plain = unicodedata.normalize("NFKD", _shown(title)).encode("ascii", "ignore").decode()
        slug = re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", plain).strip().lower())
        name = latest.get(slug, slug)
        while not name or name in ids:
            repeat = _MKDOCS_REPEAT.fullmatch(name)
            name = f"{repeat[1]}_{int(repeat[2]) + 1}" if repeat else f"{name}_1"
        latest[slug] = name
        ids.add(name)
    return ids


def _key(name: str) -> str:
    return "".join(tokens(name)).casefold()
