"""What a text asserts: all its prose, less the lists of links and of sources, and less what states nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator

from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown import hides_nothing
from wikiprobe.parse.markdown.blocks import Blocks, Span
from wikiprobe.parse.markdown.sections import MENTIONS, REFERENCE_LISTS, RELATED, SectionTitles, plain_title
from wikiprobe.parse.prose import GAP, prose
from wikiprobe.text.specifics.forms import plain_characters

_ITEM = r"[ \t>]*(?:[-*+]|\d{1,3}[.)])[ \t]"
_ENTRY = re.compile(rf"^(?:{_ITEM}|\||\[\^?\w{{1,40}}\]).*(?:\n[ \t]+\w.*)*|^.+", re.M)
_IS_LISTED = re.compile(rf"{_ITEM}|\||\[\^?\w{{1,40}}\]")
_LINK = re.compile(r"\[\[[^\[\]\n]*\]\]|\[[^\[\]\n]*\]\([^()\n]*\)|https?://\S+")
_OPENS_WITH_A_LINK = re.compile(r"[^\[]{0,30}(?:\[|https?:)")
_FOOTNOTE = re.compile(r"^\[\^[^\]\n]*\]:.*", re.M)
_ONLY_LINKED_ITEMS = re.compile(r"[^\n]*(?:\n(?:- \[\[[^\n]*)?)*")
_WORD = re.compile(r"[^\W\d_\u3040-\u9fff]+|\d+|[\u3040-\u9fff]{1,2}")
_FEWEST_WORDS = 5
# Each with a character that it cannot be without, which is looked for first.
_NO_STATEMENT = (
    ("] ", re.compile(rf"^{_ITEM}\[[ xX]\] .*", re.M)),
    ("[^", re.compile(r"\[\^[^\[\]\n]*\]")),
    ("[!", re.compile(r"\[![\w-]+\]")),
    ("$", re.compile(r"(?<![\w$])\$(?![\s$])(?!\d[\d.,]*[^\d.,\\^_$]{1,4}\w)[^$\n]{1,200}(?<!\s)\$(?!\d)")),
    ("|", re.compile(r"^\|.*(?=\n\|[ :]*-[-|: ]*$)|(?<=\| )(?i:unknown|n/a|none|tbd)(?= +\|)", re.M)),
    ("?", re.compile(r"[\"“«][^\"“”«»\n]{1,300}\?[\"”»](?!,? (?:he|she|they|asked)\b)")),
)
_QUESTION_END = re.compile(r"[?？](?=[*_]{0,2}(?:\s(?![a-zа-я])|\Z|[^\x00-\x7f”»」]))")
_LAST_SENTENCE = re.compile(r"(?:(?! [.!:]|[\n|。！：?？]).){0,400}", re.S)  # matched backwards


def statements(page: Document) -> str:
    """As its sentences read, with the code inside them. Line n of the result is line n of the file."""
    blocks = [] if hides_nothing(page.body) else Blocks(page.body).hidden
    return _only_statements(prose(page, code=True, left_out=_merged([*_lists(page), *blocks])))


def plain_statements(page: Document, *, link_text: bool = True) -> str:
    """With gaps for code, and for the links too unless their text is kept."""
    return _only_statements(prose(page, link_text=link_text, link_items=not link_text, left_out=_merged(_lists(page))))


def statements_of_text(text: str) -> str:
    """Of a text that is no wiki page, in which no heading has a meaning of its own."""
    return _only_statements(prose(Document("text.md", plain_characters(text), SectionTitles()), left_out=()))


def _lists(page: Document) -> list[Span]:
    """A Mentions section quotes the notes, and is checked as quotes."""
    lists = [(start, end) for kind, start, end in page.sections if kind == MENTIONS]
    for kind, start, end in page.sections:
        if kind == RELATED:
            lists += _entries(page.visible, start, end, of_sources=False)
    for start, end in _reference_sections(page):
        lists += _entries(page.visible, start, end, of_sources=True)
    if "[^" in page.body:  # in a wiki, footnotes credit sources
        lists += [footnote.span() for footnote in _FOOTNOTE.finditer(page.visible)]
    return lists


def _reference_sections(page: Document) -> Iterator[Span]:
    """With what stands under their sub-headings."""
    ends, level = [*(heading.start for heading in page.headings[1:]), len(page.body)], 0
    for heading, end in zip(page.headings, ends):
        if not (level and heading.level > level):
            is_one = plain_title(heading.title) in REFERENCE_LISTS and heading != page.title_heading
            level = heading.level if is_one else 0
        if level:
            yield heading.end, end


def _entries(text: str, start: int, end: int, *, of_sources: bool) -> Iterator[Span]:
    """A listed link with what is said about it, a listed source, and a line that is little more than a name."""
    if text.startswith("#", start) and _ONLY_LINKED_ITEMS.fullmatch(text, start, end):
        yield start, end
        return
    for entry in _ENTRY.finditer(text[start:end]):
        is_listed = _IS_LISTED.match(entry[0]) and (of_sources or _OPENS_WITH_A_LINK.match(entry[0]))
        rest, links = _LINK.subn("", entry[0])
        is_a_name = len(_WORD.findall(rest)) < _FEWEST_WORDS and (links or not rest.rstrip().endswith((".", "。")))
        if is_listed or is_a_name or entry[0].startswith("|"):
            yield start + entry.start(), start + entry.end()


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _only_statements(text: str) -> str:
    """Without check-lists, maths, table heads, empty cells and questions. A question with a figure states it."""
    for sign, pattern in _NO_STATEMENT:
        if sign in text:
            text = pattern.sub(lambda match: GAP if match[0][0] in '$"“«' else "", text)
    pieces, position = [], 0
    for end in _QUESTION_END.finditer(text) if "?" in text or "？" in text else ():
        question = _LAST_SENTENCE.match(text[max(position, end.start() - 400) : end.start()][::-1])
        if question and not any(map(str.isdigit, question[0])):
            pieces.append(text[position : end.start() - question.end()] + " ")
            position = end.end()
    return "".join([*pieces, text[position:]])
