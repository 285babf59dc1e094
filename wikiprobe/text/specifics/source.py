"""Look specifics up in a source. Each index is built when a specific first needs it."""

from __future__ import annotations

import re
from collections.abc import Iterable

from wikiprobe.text.languages import CJK, SCRIPTS
from wikiprobe.text.specifics.date_index import DateIndex
from wikiprobe.text.specifics.forms import plain_characters
from wikiprobe.text.specifics.model import Date, Meaning, Name, Quantity, Quotation, Status
from wikiprobe.text.specifics.name_index import NameIndex
from wikiprobe.text.specifics.number_index import NumberIndex
from wikiprobe.text.specifics.quote_search import Quoted, QuoteSearch
from wikiprobe.text.urls import without_urls


class Source:
    def __init__(self, text: str) -> None:
        self._text = text
        self._used: dict[re.Pattern[str], bool] = {}

    def look_up(self, meanings: Iterable[Meaning]) -> dict[Meaning, Status]:
        distinct = dict.fromkeys(meanings)
        found: dict[Meaning, Status] = {}
        names = NameIndex(self._text)
        for name, status in names.look_up([meaning for meaning in distinct if isinstance(meaning, Name)]):
            found[name] = self._missing(" ".join(name.words), name.gloss) if status is Status.MISSING else status
        quotations = [meaning for meaning in distinct if isinstance(meaning, Quotation)]
        places = (
            QuoteSearch(self._text).places([Quoted(quotation.words) for quotation in quotations]) if quotations else []
        )
        for quotation, place in zip(quotations, places):
            found[quotation] = Status.HELD if place else self._missing(quotation.words)
        if figures := [meaning for meaning in distinct if isinstance(meaning, (Quantity, Date))]:
            text = "\n" + plain_characters(without_urls(self._text))
            numbers = NumberIndex(text, names)
            dates = DateIndex(text, names, numbers)
            for figure in figures:
                is_held = dates.holds(figure) if isinstance(figure, Date) else numbers.holds(figure)
                found[figure] = Status.HELD if is_held else Status.MISSING
        return found

    def _missing(self, words: str, is_gloss: bool = False) -> Status:
        if is_gloss and self._uses(SCRIPTS[CJK]):
            return Status.GLOSS
        scripts = [] if words.isascii() else [script for script in SCRIPTS.values() if len(script.findall(words)) > 1]
        return Status.MISSING if all(map(self._uses, scripts)) else Status.OTHER_SCRIPT

    def _uses(self, script: re.Pattern[str]) -> bool:
        """A source uses a script if a hundredth of its characters or more are in it."""
        if script not in self._used:
            sample = self._text[:: len(self._text) // 5000 + 1]
            self._used[script] = len(script.findall(sample)) * 100 >= len(sample)
        return self._used[script]
