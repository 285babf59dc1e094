"""Names: runs of capitalised words, and words shaped like identifiers."""

from __future__ import annotations

import re
from collections.abc import Iterator

from wikiprobe.text.names import is_unspaced
from wikiprobe.text.specifics.forms import name_words
from wikiprobe.text.specifics.lexicon import ENGLISH_MONTHS, JOINERS, SINGULAR_VERBS, TITLES, never_names
from wikiprobe.text.specifics.model import Date, Found, Name

_CASED = [chr(code) for code in (*range(0xC0, 0x590), *range(0x1E00, 0x2000))]
_UPPER = "A-Z" + "".join(filter(str.isupper, _CASED))
_LOWER = "a-z" + "".join(filter(str.islower, _CASED))
_IN_WORD = "A-Za-z0-9_\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u0386-\u058f\u1e00-\u1fff"
# a::b, SHA-256, O'Neill, U.S, TLS1.3
_INNER_MARK = rf"::|[-'’&](?=[{_UPPER}0-9])|\.(?<=[A-Z]\.)(?=[A-Z]\b)|\.(?<=[0-9]\.)(?=[0-9])"
_REST = rf"[{_IN_WORD}]*(?:(?:{_INNER_MARK})[{_IN_WORD}]+)*(?:\+\+|#)?"
_BETWEEN = rf"(?:(?<=\b[A-Z])\.)? (?:(?:of the|{'|'.join(sorted(JOINERS))}) )?"
_CANDIDATE = re.compile(
    rf"(?<![{_IN_WORD}])(?:[{_UPPER}]{_REST}(?:{_BETWEEN}[{_UPPER}]{_REST}){{0,7}}"
    rf"|(?:[{_LOWER}]+(?:[A-Z0-9]|_+[A-Za-z0-9]|::[A-Za-z])|[0-9]+[A-Za-z]){_REST})"
)
_OPENERS = " \t*_`\"“‘'„«([{>#"
_SENTENCE_ENDS = ".!?:;|\n—–-+)。！？：；✅❌⚠\ufe0f•→"
_AFTER_ABBREVIATION = re.compile(rf"\b(?:{'|'.join(sorted(TITLES))}|e\.g|i\.e|vs)\.\Z", re.I)
_SUBJECT = re.compile(r"\*{0,2}(?:['’]s\b|(?: also| later| then| first)? ([a-zé]+))")
_LABEL_END = re.compile(r"\*{0,2}[:：]|\*\* ?[-–—]")
_COMMON_ENDING = re.compile(r"(?<=[a-z]{3})(?:ing|ed|ly|[st]ion|ment|ity|ness|ship|ism|[ae]nc[ey]|ogy|ive|ous|ics)s?\b")
_GERMAN_PLACE = re.compile(r"\b(?:in|aus|nach|bei) \Z", re.I)
_GERMAN_NOUN = re.compile(r"(?:ung|heit|keit|schaft|ion|tät)(?:en)?\Z")
_LONGEST = 200


def find_names(text: str, language: str) -> Iterator[Found]:
    """A month that stands alone comes out as a date."""
    skipped = never_names(language)
    for match in _CANDIDATE.finditer(text):
        start, end = match.span()
        if end - start > _LONGEST:
            continue
        parts = match[0].split(" ")
        opens = _opens_sentence(text, start)
        while parts and _is_no_name(parts[0], skipped, opens, len(parts)):
            start, opens = start + len(parts.pop(0)) + 1, False
        while parts and (parts[-1] in ("I", "the") or parts[-1] in JOINERS):
            end -= len(parts.pop()) + 1
        if parts and end - start > 1 and (meaning := _meaning(text, start, end, opens, language)):
            yield Found(start, end, meaning)


def _is_no_name(word: str, skipped: frozenset[str], opens_sentence: bool, run: int) -> bool:
    lowered = word.lower()
    if word == lowered:
        return word.isalpha() or word == "&"
    if word.isupper() and len(word) > 1:
        return False
    if lowered in TITLES:
        return run == 1 or lowered != "st"
    return lowered in skipped and (opens_sentence or lowered in ("the", "a", "an", "i"))


def _opens_sentence(text: str, start: int) -> bool:
    before = text[max(0, start - 24) : start].rstrip(_OPENERS)
    if before.endswith("."):
        return not _AFTER_ABBREVIATION.search(before)
    return not before or before[-1] in _SENTENCE_ENDS or (before[-1] == "," and text[start - 1] in '"“')


def _meaning(text: str, start: int, end: int, opens_sentence: bool, language: str) -> Name | Date | None:
    written = text[start:end]
    words = name_words(written)
    is_plain = written.istitle() and all(map(str.isalpha, words)) and len(words[0]) > 1
    if not is_plain:
        return Name(words, opens_sentence and words[0].istitle() and " " in written, _is_gloss(text, start, words))
    if len(words) > 1:
        is_label = opens_sentence and _LABEL_END.match(text, end)  # **Low Friction**: a heading in all but form
        if is_label and _COMMON_ENDING.search(written):
            return None
        return Name(words, opens_sentence, _is_gloss(text, start, words))
    if not opens_sentence and (month := ENGLISH_MONTHS.get(written.lower())):
        return Date(0, month, 0)
    return Name(words, opens_sentence) if _capital_marks_a_name(text, start, end, opens_sentence, language) else None


def _capital_marks_a_name(text: str, start: int, end: int, opens_sentence: bool, language: str) -> bool:
    word = text[start:end]
    if any(map(is_unspaced, text[max(0, start - 2) : start] + text[end : end + 2])):
        return True
    if opens_sentence:
        subject = _SUBJECT.match(text, end)
        verb = (subject[1] or "is") if subject else ""
        return (verb in SINGULAR_VERBS or (len(verb) > 4 and verb.endswith("ed"))) and not _COMMON_ENDING.search(word)
    if language == "de":  # every noun has one
        return bool(_GERMAN_PLACE.search(text, max(0, start - 6), start)) and not _GERMAN_NOUN.search(word)
    return True


def _is_gloss(text: str, start: int, words: tuple[str, ...]) -> bool:
    if len(words) < 2:
        return False
    before = text[max(0, start - 6) : start].rstrip()
    return before[-1:] in ("(", "（") and is_unspaced(before[:-1].rstrip('* ”"')[-1:] or " ")
