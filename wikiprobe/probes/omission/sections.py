"""The parts of a note that have something to say: no boilerplate, code, list of links or chatter."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown import HIDDEN
from wikiprobe.parse.markdown.sections import REFERENCE_LISTS, plain_title
from wikiprobe.text.sentences import last_sentence_end
from wikiprobe.text.specifics.forms import without_markup
from wikiprobe.text.terms import each_term
from wikiprobe.text.urls import without_urls
from wikiprobe.text.words import words

_LONGEST, _PIECE = 4000, 2000  # characters: a longer section is cut into pieces
_FEWEST_WORDS = 30
_BOILERPLATE = re.compile(
    r"(?:table of )?contents|acknowledge?ments?|licen[cs]e|licensing|contribut(?:ing|ors|e)|citation|citing|how to cite"
    r"|sponsors?|funding|star history|change ?log|(?:about the )?authors?|related(?: articles| posts| links| pages)?"
    r"|see also|footnotes|disclaimer|credits|foreword|preface|subscribe|read (?:more|next)|code of conduct|comments"
    r"|community|contact|support|news|updates|links|resources|intro|outro|目录|致谢|许可证?|содержание|благодарности"
)
# A link with a few words about it. A paragraph may open with a link too.
_LINK_LINE = re.compile(r"^[^\w\n\[]{0,12}(?:\d{1,3}[.)] )?!?\[[^\n]{0,300}?\](?:\]|\([^\n)]*\)).{0,120}$", re.M)
_EMOJI_CODE = re.compile(r":\w+:")
_TAG = re.compile(r"</?[A-Za-z][^<>\n]{0,500}>|\\[a-zA-Z]+")
_SIGNS_OF_CODE = re.compile(r"[{}=;_<>\\$]")
_CITED = re.compile(r"(?:19|20)\d\d[a-z]?[.)]|arXiv|doi\b|pp\. ")
_WORDS_OF_CHATTER = """i me my you yeah okay ok um uh gonna wanna guys folks thanks thank like just really know right so
    actually things basically kind we
    я мне вы вас ну вот типа короче давайте просто ты тебе мой 我们 大家 就是 然后 这个 那个 其实"""
_CHATTER = frozenset(_WORDS_OF_CHATTER.split())
_SHORT_LINES = 5  # words
_MOST_CHATTER, _MOST_CODE, _MOST_CITED, _MOST_NUMBERS = 0.085, 0.15, 0.02, 0.3  # for each word


class NoteSection(NamedTuple):
    file: str
    line: int
    heading: str
    text: str
    size: int  # in words; two Chinese characters count as one
    depth: float  # of its middle, from 0 at the note's start to 1 at its end
    counts: Counter[str]  # of its terms
    stands_alone: bool  # it is all that its heading has, or half of it, and is written rather than spoken


def sections_of(note: Document) -> Iterator[NoteSection]:
    text = note.masked.text
    for heading, start, end in _under_headings(note):
        pieces = list(_pieces(text, start, end))
        for first, last in pieces:
            own = _own_words(text[first:last])
            found = words(own)
            size = min(len(found), max(len(own.split()), len(found) // 2))
            is_mostly_prose = 3 * len(own) > last - first - text.count(HIDDEN, first, last)
            if size >= _FEWEST_WORDS and is_mostly_prose and _says_something(own, found):
                line = note.line_at(start if first == start and heading else last - len(text[first:last].lstrip()))
                depth = (first + last) / 2 / len(text)
                stands_alone = bool(heading) and len(pieces) <= 2 and _chatter(found) < _MOST_CHATTER / 2
                yield NoteSection(note.path, line, heading, own, size, depth, Counter(each_term(own)), stands_alone)


def _under_headings(note: Document) -> Iterator[tuple[str, int, int]]:
    """What stands under a heading of boilerplate is left out, with its sub-headings."""
    ends = [*(heading.start for heading in note.headings), len(note.body)]
    yield "", 0, ends[0]
    skipped_level = 0
    for heading, end in zip(note.headings, ends[1:]):
        if skipped_level and heading.level > skipped_level:
            continue
        title = " ".join(_TAG.sub("", without_markup(heading.title)).strip("[]*#¶ ").split())
        plain = plain_title(_EMOJI_CODE.sub("", title))
        is_boilerplate = heading != note.title_heading and (plain in REFERENCE_LISTS or _BOILERPLATE.fullmatch(plain))
        skipped_level = heading.level if is_boilerplate else 0
        if not is_boilerplate:
            yield title, heading.start, end


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Cut after a paragraph, else after a sentence."""
    while end - start > _LONGEST:
        first, last = start + _PIECE // 2, start + _PIECE * 3 // 2
        cut = text.find("\n\n", first, last) + 1 or last_sentence_end(text, first, last) or last
        yield start, cut
        start = cut
    yield start, end


def _own_words(text: str) -> str:
    text = _LINK_LINE.sub("", text) if "]" in text else text
    return _TAG.sub(" ", without_urls(without_markup(text.replace(HIDDEN, ""))))


def _says_something(text: str, found: list[str]) -> bool:
    """Speech, unfenced code, a menu, a bibliography and a table of results are told by how often their signs come."""
    size, lines = len(found), sum(map(bool, map(str.strip, text.split("\n"))))
    return (
        size >= _SHORT_LINES * lines
        and _chatter(found) <= _MOST_CHATTER
        and len(_SIGNS_OF_CODE.findall(text)) <= _MOST_CODE * size
        and len(_CITED.findall(text)) <= max(2, _MOST_CITED * size)
        and sum(map(str.isdigit, found)) <= _MOST_NUMBERS * size
    )


def _chatter(found: list[str]) -> float:
    return sum(map(_CHATTER.__contains__, found)) / len(found)
