"""What a page says in its own words: no frontmatter, no Related or Mentions section, no address."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from wikiprobe.parse import markdown
from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown import citations
from wikiprobe.parse.markdown.blocks import Span
from wikiprobe.text.languages import Language
from wikiprobe.text.names import LETTER_OR_DIGIT
from wikiprobe.text.paths import may_be_a_note
from wikiprobe.text.phrases import shorten
from wikiprobe.text.urls import without_urls

GAP = markdown.HIDDEN  # stands where code or link text was left out, so that its neighbours do not run together
_LINK_OPENS, _LINK_CLOSES = "\1", "\2"
_LINK_ONLY_ITEM = re.compile(
    r"\n[ \t>]*(?:[-*+]|\d{1,9}[.)])[ \t][^\w\n\x01]*(?:\x01[^\x01\x02\n]*\x02[^\w\n\x01]*)+$", re.M
)
_GAPS = re.compile(f"{GAP}{GAP}+")
_ANY_FILE = re.compile(r".\.[A-Za-z]{2,4}\Z")
_CREDIT = re.compile(r"\^\[(?:Sources?|来源)[:：](?:[^\[\]\n]|\[\[[^\[\]\n]*\]\])*\]")
_FIELD_LIST = re.compile(r"(?:\n|[-*+] [^\n:：]{1,24}[:：][^\n]{0,120}(?=\n|\Z))*")
_LINE_MARKUP = re.compile(r"^[ \t>]*(?:[-*+][ \t]+|\[![\w-]+\][+-]?|[-=*_|: \t]+$)?|\*\*|`", re.M)
_LONGEST_BOOKMARK = 500  # characters

_Edit = tuple[int, int, str]  # start, end, what takes its place


def prose(
    document: Document,
    *,
    code: bool = False,
    headings: bool = False,
    link_text: bool = True,
    link_items: bool = False,
    left_out: Sequence[Span] | None = None,
) -> str:
    """Line n of the result is line n of the file. Each option says whether that part is kept.

    A link becomes its label. `code` covers maths too, and `link_items` are list items that hold nothing but links.
    `left_out`, in order, takes the place of the Related and Mentions sections.
    """
    body = document.body
    text = body if code else _without_code(document)
    left_out = [section[1:] for section in document.sections] if left_out is None else left_out
    edits: list[_Edit] = [(start, end, "") for start, end in left_out]
    if not headings:
        edits += [(heading.start, heading.end, "") for heading in document.headings]
    edits += _links(document, link_text, _between(left_out, len(body)))
    if "^" in body:
        edits += _citation_markers(document)
    if code:
        edits += _comments(document)
    text = "\n" + _apply(text, edits)
    if not link_items and _LINK_OPENS in text:
        text = _LINK_ONLY_ITEM.sub("\n", text)
    text = text[1:].replace(_LINK_OPENS, "").replace(_LINK_CLOSES, "")
    return "\n" * document.head.count("\n") + without_urls(_GAPS.sub(GAP, text))


def excerpt(document: Document, most: int = 300) -> str:
    """The opening of a page, on one line. A list of fields (`- Type: tool`) above its first sentence is passed over."""
    text = prose(document, code=True)
    fields = _FIELD_LIST.match(text)
    text = text[fields.end() :].strip() or text if fields else text
    return shorten(_LINE_MARKUP.sub("", text.lstrip()[: 8 * most]).replace(GAP, ""), most)


def is_only_an_address(document: Document) -> bool:
    is_short = len(document.body) <= _LONGEST_BOOKMARK and "://" in document.body
    return is_short and not LETTER_OR_DIGIT.search(prose(document, code=True, link_text=False))


def prose_spans(document: Document) -> list[Span]:
    """What lies between the Related and Mentions sections."""
    return _between([section[1:] for section in document.sections], len(document.body))


def language_of_page(page: Document) -> Language:
    """A page's Mentions are left out, because they are in the language of its notes."""
    return Language.of("".join(page.body[start:end] for start, end in prose_spans(page)))


def _between(spans: Sequence[Span], length: int) -> list[Span]:
    edges = [0, *(edge for span in spans for edge in span), length]
    return [(start, end) for start, end in zip(edges[::2], edges[1::2]) if start < end]


def _without_code(document: Document) -> str:
    """Most pages have no code but between pairs of backticks, and are spared the full scan."""
    if not markdown.hides_nothing(document.body):
        return document.masked.text
    pieces = document.body.split("`")
    pieces[1::2] = [GAP * (len(code) + 2) for code in pieces[1::2]]
    return "".join(pieces)


def _links(document: Document, link_text: bool, spans: Sequence[Span]) -> Iterator[_Edit]:
    body, visible = document.body, document.visible
    for match in [match for span in spans for match in markdown.WIKILINK.finditer(visible, *span)]:
        start, end = match.span()
        embedded = body[start - 1 : start] == "!"
        label = markdown.wikilink_label(body[start + 2 : end - 2]) if link_text and not embedded else GAP
        yield start - embedded, end, _LINK_OPENS + label + _LINK_CLOSES
    if "](" in visible:
        for start, label_end, end, _ in markdown.markdown_links(visible):
            embedded = body[start - 1 : start] == "!"
            if link_text and not embedded:
                yield start, start + 1, _LINK_OPENS
                yield label_end, end, _LINK_CLOSES
            else:
                yield start - embedded, end, _LINK_OPENS + GAP + _LINK_CLOSES


def _citation_markers(document: Document) -> Iterator[_Edit]:
    """`^[a.md:3-5]` and `^[Source: …]` are addresses. `^[some words]` is a footnote, and stays."""
    for marker in citations.markers(document.visible):
        if any(_ANY_FILE.search(citation.file) or may_be_a_note(citation.file) for citation in marker.citations):
            yield marker.start, marker.end, ""
    for credit in _CREDIT.finditer(document.visible):
        yield *credit.span(), ""


def _comments(document: Document) -> Iterator[_Edit]:
    body, visible = document.body, document.visible
    start = body.find("<!--")
    while start >= 0 and (end := body.find("-->", start)) >= 0:
        if visible[start] == GAP and visible[start - 1 : start] != GAP:
            yield start, end + len("-->"), ""
        start = body.find("<!--", end)


def _apply(text: str, edits: list[_Edit]) -> str:
    """An edit that starts inside an earlier one is dropped. Line ends are kept."""
    pieces, position = [], 0
    for start, end, replacement in sorted(edits, key=lambda edit: (edit[0], -edit[1])):
        if start >= position:
            pieces += [text[position:start], replacement, "\n" * text.count("\n", start, end)]
            position = end
    return "".join([*pieces, text[position:]])
