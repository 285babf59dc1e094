"""Names: runs of capitalised words, and words shaped like identifiers."""

from __future__ import annotations

import re
import string
from collections.abc import Iterator

from wikiprobe.text.languages import GERMAN
from wikiprobe.text.names import UNSPACED, is_unspaced
from wikiprobe.text.specifics.lexicon import (
    COMMON_WORDS,
    ENGLISH_MONTHS,
    JOINERS,
    NAMING_LABELS,
    NEVER_NAMES,
    SINGULAR_VERBS,
    TITLES,
)
from wikiprobe.text.specifics.model import Date, Found, Name, Quotation
from wikiprobe.text.words import name_words

_CASED = [chr(code) for code in (*range(0xC0, 0x590), *range(0x1E00, 0x2000))]
_UPPER = "A-Z" + "".join(filter(str.isupper, _CASED))
_LOWER = "a-z" + "".join(filter(str.islower, _CASED))
_LOWER_CASE = string.ascii_lowercase + _LOWER[3:]
_IN_WORD = "A-Za-z0-9_\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u0386-\u058f\u1e00-\u1fff"
# a::b, SHA-256, O'Neill, U.S, TLS1.3
_INNER_MARK = rf"::|[-'’&](?=[{_UPPER}0-9])|\.(?<=[A-Z]\.)(?=[A-Z]\b)|\.(?<=[0-9]\.)(?=[0-9])"
_REST = rf"[{_IN_WORD}]*(?:(?:{_INNER_MARK})[{_IN_WORD}]+)*(?:\+\+|#)?"
_BETWEEN = rf"(?:(?<=\b[A-Z])\.)? (?:(?:of the|{'|'.join(sorted(JOINERS))}) )?"
# It opens with one class, which the regex engine scans for quickly; so it meets an identifier at its first odd letter.
_CANDIDATE = re.compile(
    rf"[{_UPPER}0-9_:](?:(?<=[{_UPPER}])(?<![{_IN_WORD}].){_REST}(?:{_BETWEEN}[{_UPPER}]{_REST}){{0,7}}"
    rf"|(?<=[{_LOWER}].)(?:(?<=[A-Z0-9])|(?<=_)_?[A-Za-z0-9]|(?<=:):[A-Za-z])({_REST})"
    rf"|(?<=[0-9])(?<![{_IN_WORD}].)[0-9]*[A-Za-z]{_REST})"
)
_OPENERS = " \t*_`\"“‘'„«([{>#"
_BEFORE_A_CAPITAL = ".!?。！？:;|\n—–-+)：；✅❌⚠\ufe0f•→"
_ABBREVIATIONS = {f"{word}." for word in (*TITLES, "e.g", "i.e", "vs")}
_SUBJECT = re.compile(r"\*{0,2}(?:['’]s\b|(?: also| later| then| first)? ([a-zé]+))")
_APPOSITION = re.compile(r"\*{0,2}(?:, (?:who|the|an?) [a-z ]{2,40},| and [A-Z][a-z]+(?: [A-Z][a-z]+)? [a-z])")
_FIELD = re.compile(r"(\w+)\*{0,2}(?::\*{0,2}| *\|) +\Z")
_LABEL_END = re.compile(r"\*{0,2}(?:[:：]| *\|)|\*\*(?: ?[-–—]|\n|\Z)")
_COMMON_ENDING = re.compile(r"(?<=[a-z]{3})(?:ing|ed|ly|[st]ion|ment|ity|ness|ship|ism|[ae]nc[ey]|ogy|ive|ous|ics)s?\b")
_GERMAN_PLACE = re.compile(r"\b(?:in|aus|nach|bei) \Z", re.I)
_GERMAN_NOUN = re.compile(r"(?:ung|heit|keit|schaft|ion|tät)(?:en)?\Z")
_GERMAN_GENITIVE = re.compile(r"(?<! v[ao]n) de[rn] ")
_SURNAMES = "王李张刘陈杨赵吴徐孙朱胡郭罗郑梁谢宋唐韩冯邓曹彭蒋蔡潘袁杜魏吕沈姚卢姜崔"  # those that open few words
_DEED = "(?:[在于][^，。\n]{0,12})?(?:创[立办建]|提出|发明|撰写)"
_CHINESE_PERSON = re.compile(
    f"[{_SURNAMES}](?<=[由人者是\n，。；：、 ].)[\u4e00-\u9fff]{{1,2}}?"
    f"(?={_DEED}|说[：，“]|表示[：，“]|认为|指出|写道|先生|女士|教授)"
)
_UNSPACED = re.compile(f"[{UNSPACED}]")
_LONGEST = 200


def find_names(text: str, language: str) -> Iterator[Found]:
    """A month that stands alone comes out as a date."""
    for match in _CANDIDATE.finditer(text):
        start, end = match.span()
        if match[1] is not None:
            before = text[max(0, start - 40) : start]
            start -= len(before) - len(before.rstrip(_LOWER_CASE))
        if not 1 < end - start <= _LONGEST:
            continue
        run = text[start:end]
        if identifier := _identifier(run):
            yield Found(start, end, identifier)
            continue
        opens = _may_open_sentence(text, start)
        if (trimmed := _trimmed(run, opens, language)) is None:
            continue
        skipped, written = trimmed
        start, end = start + skipped, start + skipped + len(written)
        if meaning := _meaning(text, start, end, opens and not skipped, language):
            yield Found(start, end, meaning)


def _identifier(run: str) -> Name | None:
    """A single word may be a name by its shape alone, wherever it stands."""
    words = name_words(run)
    is_ordinary = run.istitle() or (run.isalpha() and run.islower())
    return Name(words) if len(words) == 1 and " " not in run and not is_ordinary else None


def _trimmed(run: str, opens_sentence: bool, language: str) -> tuple[int, str] | None:
    """Say how much of a run of words to skip, and give the name that is left."""
    parts, skipped = run.split(" "), 0
    while parts and _is_no_name(parts[0], NEVER_NAMES[language], opens_sentence and not skipped, len(parts)):
        skipped += len(parts.pop(0)) + 1
    while parts and (parts[-1] in ("I", "the") or parts[-1] in JOINERS):
        parts.pop()
    return (skipped, name) if len(name := " ".join(parts)) > 1 else None


def _is_no_name(word: str, skipped: frozenset[str], opens_sentence: bool, run: int) -> bool:
    lowered = word.lower()
    if word == lowered:
        return word.isalpha() or word == "&"
    if word.isupper() and len(word) > 1:
        return False
    if lowered in TITLES:
        return run == 1 or lowered != "st"
    return lowered in skipped and (opens_sentence or lowered in ("the", "a", "an", "i"))


def _may_open_sentence(text: str, start: int) -> bool:
    """Whether a capital may be there only for its place. Cells, labels and list items open with one too."""
    before = text[max(0, start - 24) : start].rstrip(_OPENERS)
    if before.endswith("."):
        return before.split()[-1].lstrip("(").lower() not in _ABBREVIATIONS
    return not before or before[-1] in _BEFORE_A_CAPITAL or (before[-1] == "," and text[start - 1] in '"“')


def _meaning(text: str, start: int, end: int, opens_sentence: bool, language: str) -> Name | Date | None:
    written = text[start:end]
    words = name_words(written)
    is_plain = written.istitle() and all(map(str.isalpha, words)) and len(words[0]) > 1
    if language == GERMAN and _GERMAN_GENITIVE.search(written):
        return None
    if not is_plain:
        return Name(
            words,
            (opens_sentence or language == GERMAN) and words[0].istitle() and " " in written,
            _is_gloss(text, start, words),
        )
    if len(words) > 1:
        is_label = opens_sentence and _LABEL_END.match(text, end)  # **Low Friction**: a heading in all but form
        if is_label and (_COMMON_ENDING.search(written) or COMMON_WORDS.issuperset(written.lower().split())):
            return None
        return Name(words, opens_sentence or language == GERMAN, _is_gloss(text, start, words))
    if not opens_sentence and (month := ENGLISH_MONTHS.get(written.lower())):
        return Date(0, month, 0)
    return Name(words, opens_sentence) if _capital_marks_a_name(text, start, end, opens_sentence, language) else None


def _capital_marks_a_name(text: str, start: int, end: int, opens_sentence: bool, language: str) -> bool:
    word = text[start:end]
    around = text[max(0, start - 2) : start] + text[end : end + 2]
    if not around.isascii() and _UNSPACED.search(around):
        return True
    if opens_sentence:
        return not looks_ordinary(word) and _is_subject_or_value(text, start, end)
    if language == GERMAN:  # Every German noun has a capital.
        return bool(_GERMAN_PLACE.search(text, max(0, start - 6), start)) and not _GERMAN_NOUN.search(word)
    return True


def looks_ordinary(word: str) -> bool:
    return word.lower() in COMMON_WORDS or bool(_COMMON_ENDING.search(word))


def _is_subject_or_value(text: str, start: int, end: int) -> bool:
    """`Smith wrote`, `Smith's`, `Smith, the founder,`, `Smith and Jones met`, or `Founder: Smith`."""
    if subject := _SUBJECT.match(text, end):
        verb = subject[1] or "is"
        if verb in SINGULAR_VERBS or (len(verb) > 4 and verb.endswith("ed")):
            return True
    if _APPOSITION.match(text, end):
        return True
    field = _FIELD.search(text, max(0, start - 24), start) if text[end : end + 2].strip(" .,")[:1] in "\n|" else None
    return bool(field and field[1].lower() in NAMING_LABELS)


def chinese_names(text: str) -> Iterator[Found]:
    """People, where a common surname opens the subject of a verb of saying or making."""
    if text.isascii():
        return
    for match in _CHINESE_PERSON.finditer(text):
        yield Found(*match.span(), Quotation(match[0]))


def _is_gloss(text: str, start: int, words: tuple[str, ...]) -> bool:
    if len(words) < 2:
        return False
    before = text[max(0, start - 6) : start].rstrip()
    return before[-1:] in ("(", "（") and is_unspaced(before[:-1].rstrip('* ”"')[-1:] or " ")
