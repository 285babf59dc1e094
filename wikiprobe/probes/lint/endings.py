"""Whether a page ends where its writer meant it to."""

from __future__ import annotations

import re
from typing import NamedTuple

from wikiprobe.parse import markdown
from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.sections import MENTIONS, REFERENCE_LISTS, plain_title
from wikiprobe.text.languages import SCRIPTS
from wikiprobe.text.names import is_unspaced
from wikiprobe.text.phrases import shorten
from wikiprobe.text.words import tokens

_COMPILE_AGAIN = "compile the page again, or finish it from its notes"
_ITEM = re.compile(r"[ \t]*(?:[-*+]|\d{1,9}[.)])[ \t]")
_NO_SENTENCE = re.compile(
    r"[ \t]*(?:[#>|<!]|\[\^|\[[^\]]*\]:|\*\*[^*]{1,40}(?::\*\*|\*\*:)|[^\s:：]{1,20}(?: \S{1,20})?[:：])"
)
_FINISHED = re.compile(r"[.!?。！？][\"'”’»)）*_]*(?:\s*(?:\^?\[[^\[\]]*\]|\(?\[\[[^\[\]]*\]\]\)?))*\s*\Z")
_OPEN_LINK = re.compile(r"(?:\[\[[^\[\]]*|\]\([^()\s]*)\Z")
_DANGLING = re.compile(r"(?:[,，、(（]|\s(?:the|a|an|of|and|or|whose|because|than))\Z")
_OPEN_BOLD = re.compile(r"(?<!\S)\*\*\w[^*]*\Z")
_NO_WORD = re.compile(r"[/#\\^]|\w\.\w")
_POINTER = re.compile(r"\W{0,3}(?:See|Sources?|Related|Generated|Last updated)\b")
# Thai and its neighbours have no full stop, and Korean notes end a sentence on a noun without one.
_NEEDS_NO_STOP = re.compile(f"{SCRIPTS['Thai'].pattern}|[\uac00-\ud7af]")
_FORMULA_OR_CREDIT = re.compile(r"^[\[`]|[=→×]| [—–] ")
_UNESCAPED_PIPE = re.compile(r"(?<!\\)\|")
_FEWEST_WORDS = 4
_LINES_LOOKED_AT = 30
_MOSTLY = 0.9


class Cut(NamedTuple):
    offset: int
    message: str
    is_sure: bool = True


def find_cut(document: Document) -> Cut | None:
    """Compilers add the Related and Mentions lists themselves, so the text may stop above those too."""
    if (fence := document.open_fence) is not None:
        is_quoted = any(start <= fence < end for kind, start, end in document.sections if kind == MENTIONS)
        return None if is_quoted else _in_fence(document, fence)  # There a quote's credit follows the closing fence.
    ends = [len(document.body)]
    for section in reversed(document.sections):
        if section.end >= ends[-1]:
            ends.append(section.start)
    in_list = _in_markup(document, ends[0]) if len(ends) > 1 else None
    return in_list or _in_markup(document, ends[-1]) or _in_sentence(document, ends[-1])


def _in_fence(document: Document, start: int) -> Cut:
    if not document.body[start:].strip().partition("\n")[2]:
        return Cut(start, "this code fence opens a block that is empty and never closed; delete it", is_sure=False)
    return Cut(start, "this code fence is never closed; close it where the code ends, and add anything that is missing")


def _last_lines(document: Document, end: int, most: int) -> tuple[int, list[str]]:
    """Give the offset at which the text ends, and those of its last lines that are not blank."""
    text = document.visible[:end].rstrip()
    return len(text), [line.rstrip() for line in text.rsplit("\n", most)[-most:] if line.strip()]


def _in_markup(document: Document, end: int) -> Cut | None:
    offset, lines = _last_lines(document, end, 2)
    if not lines:
        return None
    above, last = lines[0], lines[-1]
    if ("[[" in last or "](" in last) and _OPEN_LINK.search(last[-300:]):
        return Cut(offset, f"the text stops inside a link; {_COMPILE_AGAIN}")
    if last[0] == above[0] == above[-1] == "|" and last[-1] != "|" and _cells(last) < _cells(above):
        return Cut(offset, f"the text stops inside a table row; {_COMPILE_AGAIN}")
    return None


def _cells(row: str) -> int:
    return len(_UNESCAPED_PIPE.findall(markdown.WIKILINK.sub("", row)))


def _in_sentence(document: Document, end: int) -> Cut | None:
    offset, lines = _last_lines(document, end, _LINES_LOOKED_AT)
    last = lines.pop() if lines else ""
    announces_more = last.endswith((":", "：")) and end == len(document.body) and len(tokens(last)) >= _FEWEST_WORDS
    is_sure = _breaks_off(last)
    if not (is_sure or announces_more or (_lacks_its_stop(last, lines) and not _is_a_footer(document, last, lines))):
        return None
    stop = shorten(document.body[:offset].rpartition("\n")[2][-40:].partition(" ")[2] or last[-20:])
    return Cut(offset, f'the text stops in mid-sentence, at "…{stop}"; {_COMPILE_AGAIN}', is_sure)


def _breaks_off(line: str) -> bool:
    """Whether it ends within bold type, or on a word or a sign that nothing ends with."""
    is_in_bold = line.count("**") == 1 and bool(_OPEN_BOLD.search(line[-200:]))
    return is_in_bold or (bool(_DANGLING.search(line[-12:])) and line[0] != "#" and len(tokens(line)) > 2)


def _lacks_its_stop(last: str, lines: list[str]) -> bool:
    """Many writers end no list item with a full stop, and some no paragraph: the page's own habit decides."""
    if not last[-1:].isalpha() or _NO_WORD.search(last.rsplit(None, 1)[-1][-20:]) or len(tokens(last)) < _FEWEST_WORDS:
        return False
    is_item = bool(_ITEM.match(last))
    if _NEEDS_NO_STOP.search(last) or (not is_item and _is_markup(last)):
        return False
    if not is_item and re.search("。" if is_unspaced(last[-1]) else r"[a-z]{2}\. [A-Z]", last):
        return True
    if not is_item and _FORMULA_OR_CREDIT.search(last):
        return False
    alike = _items_above(lines) if is_item else [line for line in lines if not _is_markup(line)]
    finished = [bool(_FINISHED.search(line[-200:])) for line in alike if line[-1] not in ":："]
    return sum(finished) >= max(_MOSTLY * len(finished), 2 if is_item else 1)


def _is_a_footer(document: Document, last: str, lines: list[str]) -> bool:
    """Whether the last line is a reference, a pointer to other pages, or a line under a rule."""
    heading = plain_title(document.headings[-1].title) if document.headings else ""
    is_under_a_rule = bool(lines) and not lines[-1].strip("-*_ ")
    return is_under_a_rule or heading in REFERENCE_LISTS or bool(_POINTER.match(last))


def _items_above(lines: list[str]) -> list[str]:
    starts = [number for number, line in enumerate(lines) if not _ITEM.match(line)]
    return lines[starts[-1] + 1 if starts else 0 :]


def _is_markup(line: str) -> bool:
    return bool(_ITEM.match(line) or _NO_SENTENCE.match(line)) or line[0] in "\0 \t" or not line.strip("-*_=")
