"""The text of an artifact: Markdown, plain text, HTML, SVG, JSON, CSV or PDF."""

from __future__ import annotations

import csv
import io
import json
import logging
import os
import re
import unicodedata
from html.parser import HTMLParser
from typing import Any, NamedTuple

from wikiprobe.inputs.files import Unreadable, decode
from wikiprobe.text.names import nfc

_BREAK = "\n\n\0\n\n"  # between cells and blocks: no phrase runs across it
_FORMATS = "Markdown, text, HTML, SVG, JSON, CSV or PDF"
_CONTAINERS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"\x89PNG", b"\xff\xd8\xff", b"ID3", b"RIFF", b"GIF8")
_OPENS_AS_MARKUP = re.compile(r"\s*<(?:!doctype|\?xml|html|svg)", re.I)
_HYPHEN_AT_LINE_END = re.compile(r"(?<=\w)-\n(?=\w)")
_FENCE = re.compile(r"^```\w*$", re.M)
_FIELD_NAME = re.compile(r"[a-z_$@][A-Za-z0-9_-]*")
_TAG = re.compile(r"</?(?:b|i|u|em|strong|span|div|p|br|li|ul|ol)\b[^<>]*>")
_INLINE = re.compile("a|abbr|b|cite|code|del|dfn|em|font|i|ins|kbd|mark|q|s|small|span|strong|sub|sup|u|wbr")
_NOT_PROSE = re.compile("a|code|pre|title|h[1-6]")
_UNSEEN = ("script", "style", "metadata")
_NOT_BLANK = re.compile(r"\S")


class Artifact(NamedTuple):
    text: str  # all that a reader sees
    prose: str  # the same without headings, code and link text, where the format marks them
    is_markdown: bool = False
    keeps_lines: bool = False  # line n of the text is line n of the file
    cautions: tuple[str, ...] = ()


def read_artifact(data: bytes, name: str) -> Artifact:
    """The format goes by the suffix, then by the first bytes. Raises Unreadable."""
    suffix = os.path.splitext(name)[1].lower()
    if suffix == ".pdf" or data.startswith(b"%PDF-"):
        artifact = _pdf(data)
    elif data.startswith(_CONTAINERS):
        raise Unreadable(f"not a text format: export it as {_FORMATS}")
    else:
        try:
            text, _, guessed = decode(data)
        except Unreadable as error:
            raise Unreadable(f"{error}: export it as {_FORMATS}") from None
        artifact = _by_format(text.replace("\r", "\n"), suffix)
        if guessed:
            artifact = artifact._replace(cautions=(*artifact.cautions, "is not in UTF-8, and was read as Windows-1252"))
    if not any(character.isalnum() for character in artifact.text):
        raise Unreadable("holds no text (words in pictures, scans and scripts are not read)")
    return artifact


def _by_format(text: str, suffix: str) -> Artifact:
    if suffix in (".md", ".markdown"):
        return Artifact(text, text, is_markdown=True, keeps_lines=True)
    if suffix in (".json", ".jsonl", ".ndjson", ".canvas"):
        return _of_cells(_json_strings(_json_values(text)))
    if suffix in (".csv", ".tsv"):
        return _of_cells(_table_cells(text))
    if suffix in (".html", ".htm", ".xhtml", ".svg", ".xml") or _OPENS_AS_MARKUP.match(text):
        return _markup(text)
    return Artifact(text, text, keeps_lines=True)


def _of_cells(cells: list[str]) -> Artifact:
    text = nfc(_BREAK.join(_TAG.sub(" ", cell) for cell in cells))  # flashcards carry a little HTML
    return Artifact(text, text)


def _json_values(text: str) -> list[Any]:
    """One value, or several in a row as in JSON Lines. Models like to put a code fence around it."""
    text = _FENCE.sub("", text)
    decoder, values, position = json.JSONDecoder(strict=False), [], 0
    try:
        while start := _NOT_BLANK.search(text, position):
            value, position = decoder.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        raise Unreadable(f"not JSON: {error.msg.lower()} at line {error.lineno}; as .txt it is read as it is") from None
    except (RecursionError, ValueError):
        raise Unreadable("not JSON that can be read: nested too deeply, or a number too long") from None
    return values


def _json_strings(values: list[Any]) -> list[str]:
    """A key counts unless it looks like a field's name: mind maps keep their words in keys."""
    found, pending = [], values[::-1]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            found.append(value.encode("utf-8", "replace").decode())  # an escape may spell half a character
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


class _VisibleText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.text: list[str] = []
        self.prose: list[str] = []
        self.script_size = 0
        self._unseen = ""
        self._not_prose: set[str] = set()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._separate(tag)
        if tag in _UNSEEN:
            self._unseen = tag
        elif _NOT_PROSE.fullmatch(tag):
            self._not_prose.add(tag)
        elif alternative := dict(attrs).get("alt"):
            self.text += [alternative, _BREAK]

    def handle_endtag(self, tag: str) -> None:
        self._separate(tag)
        self._not_prose.discard(tag)
        if tag == self._unseen:
            self._unseen = ""

    def handle_data(self, data: str) -> None:
        if self._unseen == "script":
            self.script_size += len(data)
        elif not self._unseen:
            spaced = re.sub(r"\s+", " ", data)
            self.text.append(spaced)
            self.prose.append("\0" if self._not_prose else spaced)

    def unknown_decl(self, data: str) -> None:
        if data.startswith("CDATA["):
            self.handle_data(data.removeprefix("CDATA["))

    def _separate(self, tag: str) -> None:
        if not _INLINE.fullmatch(tag):
            self.text.append(" " if tag in ("br", "tspan") else _BREAK)  # these two wrap a label
            self.prose.append(" " if tag == "tspan" else _BREAK)


def _markup(text: str) -> Artifact:
    parser = _VisibleText()
    try:
        # The tag flushes the last text. close() would too, but takes quadratic time on tags that never end.
        parser.feed(text + "<hr>")
    except (AssertionError, NotImplementedError):
        raise Unreadable(f"not HTML that can be read, at line {parser.getpos()[0]}") from None
    seen, cautions = nfc("".join(parser.text)), []
    if parser.script_size > sum(len(part.strip()) for part in parser.text if part != _BREAK):
        cautions.append("holds more script than text, and words in scripts are not read: give its data as JSON")
    if parser.rawdata:
        cautions.append(f"was read only to line {parser.getpos()[0]}, where a tag or comment opens and never closes")
    return Artifact(seen, nfc("".join(parser.prose)), cautions=tuple(cautions))


def _pdf(data: bytes) -> Artifact:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        pages = [page.extract_text() for page in PdfReader(io.BytesIO(data)).pages]
    except Exception as error:  # on a damaged file pypdf raises nearly every built-in kind
        raise Unreadable(f"not a PDF that can be read ({error})") from None
    text = unicodedata.normalize("NFKC", "\n".join(pages)).encode("utf-8", "replace").decode()  # splits ligatures
    # A hyphen at the end of a line may or may not belong to the word, so both readings are searched.
    joined = _HYPHEN_AT_LINE_END.sub("", text)
    blank = sum(not page.strip() for page in pages)
    cautions = (f"has no text on {blank} of its {len(pages)} pages; pictures are not read",) if blank else ()
    return Artifact(text if joined == text else text + _BREAK + joined, joined, cautions=cautions)
