"""The parts of a note that have something to say: no boilerplate, code, list of links or chatter."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown import HIDDEN
from wikiprobe.parse.markdown.sections import REFERENCE_LISTS, plain_title
from wikiprobe.parse.prose import GAP, prose
from wikiprobe.text.passages import as_paragraphs
from wikiprobe.text.specifics.forms import without_markup
from wikiprobe.text.terms import each_term, terms
from wikiprobe.text.words import words

_LONGEST, _PIECE = 4000, 2700  # characters: a longer section is cut into pieces
_FEWEST_WORDS = 30
_LOOK_BACK, _OFF_THE_SUBJECT = 10_000, 0.3  # characters, and the share of its terms
_BOILERPLATE = re.compile(
    r"(?:table of )?contents|acknowledge?ments?|licen[cs]e|licensing|contribut(?:ing|ors|e)|citation|citing|how to cite"
    r"|sponsors?|funding|star history|change ?log|(?:about the )?authors?|related(?: articles| posts| links| pages)?"
    r"|see also|footnotes|disclaimer|credits|foreword|preface|subscribe|read (?:more|next)|code of conduct"
    r"|(?:\d+ |top )?comments"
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
    of_heading: set[str]  # the terms of its heading
    stands_alone: bool  # it is all that its heading has, or half of it, and is written rather than spoken


def sections_of(note: Document, language: str | None = None) -> Iterator[NoteSection]:
    masked = note.masked.text
    links = [line.span() for line in _LINK_LINE.finditer(masked)]
    lines = prose(note, headings=True, left_out=links).split("\n")
    for heading, start, end in _under_headings(note):
        first_line = note.line_at(start)
        text = "\n".join(lines[first_line - 1 : note.line_at(end - 1)]) if start < end else ""
        if 3 * len(text) <= end - start - masked.count(HIDDEN, start, end):
            continue
        pieces = as_paragraphs(note.path, text, _LONGEST if len(text) <= _LONGEST else _PIECE)
        offsets = accumulate((len(piece.text) for piece in pieces), initial=0)
        for piece, offset in zip(pieces, offsets):
            own = _TAG.sub(" ", without_markup(piece.text.replace(GAP, "")))
            found = words(own)
            size = min(len(found), max(len(own.split()), len(found) // 2))
            if size >= _FEWEST_WORDS and _says_something(own, found) and not _is_a_biography(note, heading, own, start):
                depth = (start + (end - start) * (offset + len(piece.text) / 2) / len(text)) / len(masked)
                stands_alone = bool(heading) and len(pieces) <= 2 and _chatter(found) < _MOST_CHATTER / 2
                counted = Counter(each_term(own, language)), terms(heading, language)
                yield NoteSection(
                    note.path, first_line + piece.line - 1, heading, own, size, depth, *counted, stands_alone
                )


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


def _is_a_biography(note: Document, heading: str, text: str, start: int) -> bool:
    """It introduces the name in its heading, and has next to nothing in common with all that the note said before."""
    if not (heading.istitle() and " " in heading and text.partition("\n")[2].lstrip("*_ \n").startswith(heading)):
        return False
    own, earlier = terms(text), terms(note.body[max(0, start - _LOOK_BACK) : start])
    return len(earlier) > len(own) and len(own & earlier) < _OFF_THE_SUBJECT * len(own)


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
