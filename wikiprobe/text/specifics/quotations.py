"""Quotations: words in quotation marks that someone is said to have used."""

from __future__ import annotations

import re
from collections.abc import Iterator

from wikiprobe.text.languages import ANY_FUNCTION_WORD
from wikiprobe.text.names import is_unspaced
from wikiprobe.text.sentences import last_sentence_end
from wikiprobe.text.specifics.forms import squashed
from wikiprobe.text.specifics.model import Found, Quotation

TITLE_MARK = "《"
_INSIDE = r"(?:[^{marks}\n]|\n(?![\s>*+|-])){{1,1000}}"  # a quotation may wrap, but stays in its paragraph
_PAIRS = ('""', "“”", "„“", "«»", "»«", "「」", "『』", "《》")
_SINGLE = [rf"{mark}(?<=[ (:].)\w(?:[^'‘’\n]|['’](?=\w)){{1,1000}}(?<! )['’](?!\w)" for mark in "'‘"]
_QUOTED = re.compile("|".join([*(pair[0] + _INSIDE.format(marks=pair) + pair[1] for pair in _PAIRS), *_SINGLE]))
_SPEECH = re.compile(
    r"(?<!\0 )\b(?:sa(?:id|ys?|ying)|wr(?:ote|ites?)|t(?:old|ells?)|(?<!so-)call(?:ed|s|ing)|describ|stat(?:ed|es|ing)"
    r"|not(?:ed|es)|according|quot|word|declar|announc|argu|claim|warn|promised|prais|add(?:ed|s)|puts? it|titled"
    r"|sagt|schr(?:ie|ei)b|nannte|dit\b|écrit|dijo|escribió|disse|сказал|писал)"
    r"|说|称|指出|写道|表示|提到|认为|强调|原文|言った|述べ|[:：] ?\Z",
    re.I,
)
# Under the first length, the marks set off a term. Under the second they may, unless the sentence says who spoke.
_WORDS, _CHARACTERS = (2, 8), (4, 24)


def find_quotations(text: str) -> Iterator[Found]:
    position = 0
    while match := _QUOTED.search(text, position):
        start, inner = match.start(), match[0][1:-1]
        before = text[start - 1 : start]
        if text[start] == '"' and (before.isdigit() or (inner[0] == " " and before.strip())):
            position = start + 1  # an inch mark, or the end of a quotation whose start is lost
            continue
        position = match.end()
        if squashed(inner).strip() and (text[start] == TITLE_MARK or _is_speech(text, start, position)):
            yield Found(start, position, Quotation(inner))


def _is_speech(text: str, start: int, end: int) -> bool:
    inner = text[start + 1 : end - 1].strip()
    characters = 0 if inner.isascii() else sum(map(is_unspaced, inner))
    size, (shortest, surely) = (characters, _CHARACTERS) if characters else (len(inner.split()), _WORDS)
    is_title = not characters and all(
        word[0].isupper() or word in ANY_FUNCTION_WORD or not word[0].isalpha() for word in inner.split()
    )
    if size < shortest or (is_title and not inner.islower()):  # a title is looked up as names
        return False
    is_sentence = size >= surely or inner[-1] in "。！？" or (inner[0].isupper() and not characters)
    if is_sentence and text[start] not in "'‘":
        return True
    reach = max(0, start - 80)
    before = text[last_sentence_end(text, reach, start) or reach : start]
    after = text[end : end + 20].partition("。")[0].partition(". ")[0]
    return bool(_SPEECH.search(before[-20:] if characters else before) or _SPEECH.search(after + "."))
