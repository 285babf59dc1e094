"""Look specifics up in a source. Each index is built when a specific first needs it."""

from __future__ import annotations

import re
from collections.abc import Iterable

from wikiprobe.text.names import UNSPACED
from wikiprobe.text.specifics.figure_index import FigureIndex
from wikiprobe.text.specifics.model import Date, Meaning, Name, Quantity, Quotation, Status
from wikiprobe.text.specifics.name_index import NameIndex
from wikiprobe.text.specifics.wording import Quoted, Wording

# Chinese and its neighbours, Cyrillic, Greek, Hebrew and Arabic, Devanagari. Latin letters turn up in all of them.
_SCRIPTS = [
    re.compile(f"[{letters}]")
    for letters in (UNSPACED, "\u0400-\u04ff", "\u0370-\u03ff", "\u0590-\u06ff", "\u0900-\u097f")
]


class Source:
    def __init__(self, text: str) -> None:
        self._text = text
        self._used: dict[re.Pattern[str], bool] = {}

    def look_up(self, meanings: Iterable[Meaning]) -> dict[Meaning, Status]:
        distinct = dict.fromkeys(meanings)
        found: dict[Meaning, Status] = {}
        names = NameIndex(self._text)
        for name, status in names.look_up([meaning for meaning in distinct if isinstance(meaning, Name)]):
            found[name] = status or self._missing(" ".join(name.words), name.gloss)
        quotations = [meaning for meaning in distinct if isinstance(meaning, Quotation)]
        places = Wording(self._text).places([Quoted(quotation.words) for quotation in quotations]) if quotations else []
        for quotation, place in zip(quotations, places):
            found[quotation] = Status.HELD if place else self._missing(quotation.words)
        figures = [meaning for meaning in distinct if isinstance(meaning, (Quantity, Date))]
        index = FigureIndex(self._text, names, figures)
        for figure in figures:
            found[figure] = Status.HELD if index.holds(figure) else Status.MISSING
        return found

    def _missing(self, words: str, is_gloss: bool = False) -> Status:
        if is_gloss and self._uses(_SCRIPTS[0]):
            return Status.OTHER_LANGUAGE
        scripts = [] if words.isascii() else [script for script in _SCRIPTS if len(script.findall(words)) > 1]
        return Status.MISSING if all(map(self._uses, scripts)) else Status.OTHER_LANGUAGE

    def _uses(self, script: re.Pattern[str]) -> bool:
        """For a hundredth of its characters or more."""
        if script not in self._used:
            sample = self._text[:: len(self._text) // 5000 + 1]
            self._used[script] = len(script.findall(sample)) * 100 >= len(sample)
        return self._used[script]
