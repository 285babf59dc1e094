"""The text of an artifact: Markdown, plain text, HTML, SVG, JSON, CSV, PDF or Word."""

from __future__ import annotations

import csv
import io
import os
import re
from typing import Any, NamedTuple

from wikiprobe.inputs.files import Unreadable, decode
from wikiprobe.inputs.json_values import NotJson, parse_json_values
from wikiprobe.inputs.markup import BLOCK_EDGE, read_markup
from wikiprobe.text.names import MARKDOWN_SUFFIXES, nfc

_BREAK = "\n\n\0\n\n"  # It stands between cells and blocks, so that no phrase runs across them.
_BREAKS = re.compile(r"\s?(?:\n\n\0\n\n ?)+")
_FORMATS = "Markdown, text, HTML, SVG, JSON, CSV, PDF or docx"
_CONTAINERS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"\x89PNG", b"\xff\xd8\xff", b"ID3", b"RIFF", b"GIF8")
_MARKUP_SUFFIXES = (".html", ".htm", ".xhtml", ".svg", ".xml")
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson", ".canvas")
_TABLE_SUFFIXES = (".csv", ".tsv")
_OPENS_AS_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype|\?xml|html|svg)", re.I)
_FENCE = re.compile(r"^```\w*$", re.M)
_FIELD_NAME = re.compile(r"[a-z_$@][A-Za-z0-9_-]*")
_TAG = re.compile(r"</?(?:b|i|u|em|strong|span|div|p|br|li|ul|ol)\b[^<>]*>")


class Artifact(NamedTuple):
    text: str  # This is all that a reader sees.
    prose: str  # This is the same without headings, code and link text, where the format marks them.
    is_markdown: bool = False
    keeps_lines: bool = False  # Line n of the text is line n of the file.
    cautions: tuple[str, ...] = ()
    second_reading: str = ""  # `text` ends with this where it repeats its start with broken words joined.

    @property
    def as_a_note(self) -> str:
        """Give each sentence once, in paragraphs."""
        return _BREAKS.sub("\n\n", self.second_reading or self.text).strip() + "\n"


def read_artifact(data: bytes, name: str) -> Artifact:
    """The format goes by the suffix, then by the first bytes. Raises Unreadable."""
    suffix = os.path.splitext(name)[1].lower()
    if suffix == ".pdf" or data.startswith(b"%PDF-"):
        artifact = _pdf(data)
    elif suffix == ".docx":
        artifact = _word(data)
    elif data.startswith(_CONTAINERS):
        raise Unreadable(f"not a text format: export it as {_FORMATS}")
    elif _is_markup(data, suffix):
        artifact = _markup(data)
    else:
        try:
            text, guessed = decode(data)
        except Unreadable as error:
            raise Unreadable(f"{error}: export it as {_FORMATS}") from None
        artifact = _by_format(text.replace("\r", "\n"), suffix)
        if guessed:
            artifact = artifact._replace(
                cautions=(*artifact.cautions, "is not sound UTF-8, so its encoding was guessed")
            )
    if not any(character.isalnum() for character in artifact.text):
        raise Unreadable("holds no text (words in pictures, scans and scripts are not read)")
    return artifact


def _is_markup(data: bytes, suffix: str) -> bool:
    has_another_format = suffix in (*MARKDOWN_SUFFIXES, *_JSON_SUFFIXES, *_TABLE_SUFFIXES)
    return suffix in _MARKUP_SUFFIXES or (not has_another_format and bool(_OPENS_AS_MARKUP.match(data)))


def _by_format(text: str, suffix: str) -> Artifact:
    if suffix in MARKDOWN_SUFFIXES:
        return Artifact(text, text, is_markdown=True, keeps_lines=True)
    if suffix in _JSON_SUFFIXES:
        return _of_cells(_json_strings(_json_values(text)))
    if suffix in _TABLE_SUFFIXES:
        return _of_cells(_table_cells(text))
    return Artifact(text, text, keeps_lines=True)


def _of_cells(cells: list[str]) -> Artifact:
    text = nfc(_BREAK.join(_TAG.sub(" ", cell) for cell in cells))  # Flashcards carry a little HTML.
    return Artifact(text, text)


def _json_values(text: str) -> list[Any]:
    try:
        return parse_json_values(_FENCE.sub("", text))  # Models like to put a code fence around it.
    except NotJson as error:
        raise Unreadable(f"{error}; as .txt it is read as it is") from None


def _json_strings(values: list[Any]) -> list[str]:
    """A key counts unless it looks like a field's name: mind maps keep their words in keys."""
    found, pending = [], values[::-1]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            found.append(value.encode("utf-8", "replace").decode())  # An escape may spell half a character.
        elif isinstance(value, list):
            pending += reversed(value)
        elif isinstance(value, dict):
            for key, item in reversed(value.items()):
                pending += [item] if _FIELD_NAME.fullmatch(key) else [item, key]
    return found


def _table_cells(text: str) -> list[str]:
    outside_quotes = "".join(text.split('"')[::2])
    delimiter = "\t" if "\t" in outside_quotes else max(",;", key=outside_quotes.count)
    try:
        return [cell for row in csv.reader(io.StringIO(text.replace("\0", "")), delimiter=delimiter) for cell in row]
    except csv.Error as error:
        raise Unreadable(f"not CSV: {error}") from None


def _markup(data: bytes) -> Artifact:
    seen, prose, cautions = read_markup(data)
    return Artifact(seen.replace(BLOCK_EDGE, _BREAK), prose.replace(BLOCK_EDGE, _BREAK), cautions=cautions)


def _pdf(data: bytes) -> Artifact:
    from wikiprobe.inputs.pdf import read_pdf  # Its library is slow to import.

    text, joined, pages, unread = read_pdf(data)
    cautions = (f"has no text on {unread} of its {pages} pages; pictures are not read",) if unread else ()
    both = text if joined == text else text + _BREAK + joined
    return Artifact(both, joined, cautions=cautions, second_reading=joined)


def _word(data: bytes) -> Artifact:
    import mammoth

    try:
        page = mammoth.convert_to_html(io.BytesIO(data), convert_image=lambda image: [])
    except Exception as error:  # The zip and XML readers raise many kinds, and a missing part gives a KeyError.
        raise Unreadable(f"not a Word file that can be read ({error})") from None
    return _markup(page.value.encode("utf-8-sig"))
