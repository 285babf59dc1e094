"""Names: runs of capitalised words, and words shaped like identifiers."""

from __future__ import annotations

import re
from collections.abc import Iterator

from wikiprobe.text.names import UNSPACED, is_unspaced
from wikiprobe.text.specifics.forms import spaced_words
from wikiprobe.text.specifics.lexicon import (
    CARDINALS,
    ENGLISH_MONTHS,
    FUNCTION_WORDS,
    JOINERS,
    SINGULAR_VERBS,
    TITLES,
    function_words,
)
from wikiprobe.text.specifics.model import Date, Found, Name

_CASED = [chr(code) for code in (*range(0xC0, 0x590), *range(0x1E00, 0x2000))]
_UPPER = "A-Z" + "".join(filter(str.isupper, _CASED))
_LOWER = "a-z" + "".join(filter(str.islower, _CASED))
_LETTER = _UPPER + _LOWER
_REST = rf"[{_LETTER}0-9_]*(?:(?:::|[-'’&](?=[{_UPPER}0-9])|\.(?<=[{_UPPER}]\.)(?=[{_UPPER}]\b)|\.(?<=[0-9]\.)(?=[0-9]))[{_LETTER}0-9_]+)*(?:\+\+|#)?"
_CAPITALISED = rf"[{_UPPER}]{_REST}"
_BETWEEN = rf"(?:(?<=\b[{_UPPER}])\.)? (?:(?:{'|'.join(sorted(JOINERS))}|of the) )?"
_CANDIDATE = re.compile(
    rf"(?<![{_LETTER}0-9_])(?:{_CAPITALISED}(?:{_BETWEEN}{_CAPITALISED}){{0,7}}"
    rf"|[{_LOWER}]+(?:[{_UPPER}0-9]|_+[{_LETTER}0-9]|::[{_LETTER}]){_REST})"
)
_OPENERS = " \t*_`\"“‘'„«([{>#"
_SENTENCE_ENDS = ".!?:;|\n—–-+)。！？：；"
_AFTER_ABBREVIATION = re.compile(rf"\b(?:{'|'.join(sorted(TITLES))}|e\.g|i\.e|vs)\.\Z", re.I)
_SUBJECT = re.compile(r"\*{0,2}(?:['’]s\b|(?: also| later| then| first)? ([a-zé]+))")
_COMMON_ENDING = re.compile(r"(?:ing|ed|ly|ion|ment|ity|ness|ship|ism|ance|ence|ogy|ive|ous|ful|ure|ics)s?\Z")
_GERMAN_PLACE = re.compile(r"\b(?:in|aus|nach|bei) \Z", re.I)
_GERMAN_NOUN = re.compile(r"(?:ung|heit|keit|schaft|ion|tät|ungen|ionen)\Z")
_GERMAN_ARTICLE = re.compile(
    r"\b(?:d(?:er|ie|as|e[mns])|ein(?:e[mnrs]?)?|[aiv]o?m|zu[mr]|[0-9]+) (?:[a-zäöüß]+ )?\Z", re.I
)
_UNSPACED = re.compile(f"[{UNSPACED}]")
_LONGEST = 200


def find_names(text: str, language: str) -> Iterator[Found]:
    """A month that stands alone comes out as a date."""
    skipped = function_words(language) | FUNCTION_WORDS
    for match in _CANDIDATE.finditer(text):
        start, end = match.span()
        if end - start > _LONGEST:
            continue
        parts = match[0].split(" ")
        opens = _opens_sentence(text, start)
        while parts and _is_no_name(parts[0], skipped, opens and start == match.start(), len(parts)):
            start += len(parts.pop(0)) + 1
        while parts and (parts[-1] == "I" or parts[-1] in JOINERS or parts[-1] == "the"):
            end -= len(parts.pop()) + 1
        if not parts or end - start < 2:
            continue
        opens = opens and start == match.start()
        is_plain_word = len(parts) == 1 and parts[0].isalpha() and parts[0][1:].islower() and parts[0][0].isupper()
        if is_plain_word and not opens and (month := ENGLISH_MONTHS.get(parts[0].lower())):
            yield Found(start, end, Date(0, month, 0))
        elif not is_plain_word or _can_be_name(text, start, end, opens, language):
            words = tuple(spaced_words(text[start:end].replace("++", "pp").replace("#", "sharp")))
            doubtful = opens and parts[0][1:].islower() and parts[0].isalpha()
            yield Found(start, end, Name(words, doubtful, len(parts) > 1 and _is_gloss(text, start)))


def _is_no_name(word: str, skipped: frozenset[str], opens_sentence: bool, run: int) -> bool:
    lowered = word.lower()
    if word.islower():
        return word.isalpha() or word == "&"
    if lowered in TITLES:
        return run == 1 or lowered != "st"
    if word.isupper() and len(word) > 1:
        return False
    return (lowered in skipped or lowered in CARDINALS) and (opens_sentence or lowered in ("the", "a", "an", "i"))


def _opens_sentence(text: str, start: int) -> bool:
    before = text[max(0, start - 24) : start].rstrip(_OPENERS)
    if not before:
        return True
    last = before[-1]
    if last == ".":
        return not _AFTER_ABBREVIATION.search(before)
    return last in _SENTENCE_ENDS or last in "✅❌⚠️•→" or (text[start - 1] in '"“' and last == ",")


def _can_be_name(text: str, start: int, end: int, opens_sentence: bool, language: str) -> bool:
    """Whether the capital of a single word says anything."""
    word = text[start:end]
    if opens_sentence:
        if _UNSPACED.search(text, end, end + 2):
            return True
        subject = _SUBJECT.match(text, end)
        verb = (subject[1] or "is") if subject else ""
        return (verb in SINGULAR_VERBS or (len(verb) > 4 and verb.endswith("ed"))) and not _COMMON_ENDING.search(word)
    if language == "de":  # every noun has one
        return bool(_GERMAN_PLACE.search(text, max(0, start - 6), start)) and not _GERMAN_NOUN.search(word)
    return True


def _is_gloss(text: str, start: int) -> bool:
    before = text[max(0, start - 6) : start].rstrip()
    return before[-1:] in ("(", "（") and is_unspaced(before[:-1].rstrip('* ”"')[-1:] or " ")
