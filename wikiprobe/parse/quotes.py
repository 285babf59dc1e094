"""The quotes in a page's Mentions sections, which the compiler presents as the words of a note."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from wikiprobe.parse import markdown
from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.sections import MENTIONS
from wikiprobe.text.names import LETTER_OR_DIGIT

_CLOSERS = {'"': '"”', "“": '”"', "„": "“”", "«": "»", "「": "」", "『": "』", "`": "`"}
_LINE = re.compile(r"(?P<quoted> {0,3}>[> ]*)?(?P<indent>[ \t]*)(?P<bullet>(?:[-*+]|\d{1,3}[.)])(?:[ \t]+|$))?")
_GROUP_LABEL = re.compile(r"\*\*[^*:：]{1,24}[:：].*\*\*:?|\*\*[^*:：]{1,24}[:：]\*\* ?\[\[.*\]\]")
_BREAK = re.compile(r"#{1,6} .*|-{3,}")
_LINK_AT_END = re.compile(r"(?:[—–]|--| -|[(（]) {0,3}\[\[([^\[\]\n]*)\]\][)）]?\Z")
_REMARK = re.compile(r"[(（][^()（）]*[)）]|\[\[[^\]]*\]\](?: ?[:：—–-].*)?|.{0,40}[:：]")
_GLOSS = re.compile(r" ?(?:([(（])|[—–]|--)")
_FENCE = re.compile(r"(?<!`)``+(?:[\w+#-]*\n|\Z)")


class Quote(NamedTuple):
    text: str  # without its quotation marks, translation and link
    line: int
    cites: str  # the target of the link that credits it, or empty


class _Item(NamedTuple):
    offset: int
    lines: list[str]
    in_blockquote: bool
    label: str  # of the group that it stands in


def mention_quotes(page: Document) -> list[Quote]:
    """An item without quotation marks counts if a link credits it or it stands in a blockquote."""
    found = []
    for section in page.sections:
        if section.kind == MENTIONS:
            for item in _items(page.body, section.start, section.end):
                text, cites = _read(item)
                if LETTER_OR_DIGIT.search(text):
                    found.append(Quote(text.replace('\\"', '"'), page.line_at(item.offset), cites))
    return found


def _items(body: str, start: int, end: int) -> Iterator[_Item]:
    """Compilers do not escape the line breaks in a quote, so an open one runs on over blank lines and bullets."""
    item, is_open, label = None, False, ""
    heading, *lines = body[start:end].split("\n")
    offset = start + len(heading) + 1
    for line in lines:
        lead = _LINE.match(line)
        assert lead  # every part is optional
        text = line[lead.end() :].rstrip()
        is_label = not lead["bullet"] and bool(_GROUP_LABEL.fullmatch(text))
        opens = text[:1] in _CLOSERS and text[0] != "`"
        if is_open:
            continues = not (opens and (lead["bullet"] or lead["quoted"]))
        else:
            continues = bool(text) and not (lead["bullet"] or opens or _BREAK.fullmatch(text))
        if item and continues and not is_label:
            item.lines.append(text)
        else:
            if item:
                yield item
            item, is_open = None, opens
            if is_label:
                label = text
            elif text and not _BREAK.fullmatch(text):
                item = _Item(offset, [text], bool(lead["quoted"]), label)
        if item and _credit(text):
            yield item
            item = None
        elif item and is_open:
            rest = text[1:] if len(item.lines) == 1 else text
            is_open = not any(closer in rest.replace('\\"', "") for closer in _CLOSERS[item.lines[0][0]])
        offset += len(line) + 1
    if item:
        yield item


def _read(item: _Item) -> tuple[str, str]:
    text = "\n".join(item.lines).strip()
    credit = _credit(text)
    if credit:
        text = text[: credit.start()].rstrip(" —–-")
    link = credit or markdown.WIKILINK.search(item.label)
    cites = markdown.link_target(link[1].partition("|")[0]) if link else ""
    marked = _between_marks(text)
    if marked and (inner_credit := _credit(marked)):  # a merge wraps the whole item in marks again
        marked = marked[: inner_credit.start()]
    if marked is not None and (text[0] != "`" or credit or item.in_blockquote):
        return (_FENCE.sub("", marked) if "``" in marked else marked).strip(), cites
    if (credit or item.in_blockquote) and not (_REMARK.fullmatch(text) and not (credit and text[-1] in ":：")):
        return text, cites
    return "", ""


def _credit(text: str) -> re.Match[str] | None:
    return _LINK_AT_END.search(text, max(0, text.rfind("[[") - 5)) if "]]" in text[-3:] else None


def _between_marks(text: str) -> str | None:
    """From the first mark to the last, or to the one after which a translation or a comment follows."""
    closers = _CLOSERS.get(text[:1], "")
    if len(text) > 1 and text[-1] in closers:
        return text[1:-1]
    ends = [position for position, character in enumerate(text if closers else "") if position and character in closers]
    if not ends:
        return text[1:] if closers and text[0] != "`" else None
    if ends[-1] >= len(text.rstrip(".,;。")) - 1:
        return text[1 : ends[-1]]
    for end in ends[::2] + ends[-1:]:  # the marks between come in pairs
        gloss = _GLOSS.match(text, end + 1)
        if gloss and (not gloss[1] or text.rstrip(".。")[-1] in ")）"):
            return text[1:end]
    return None
