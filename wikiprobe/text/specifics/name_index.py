"""Does a source hold a name, in any of the ways in which it is commonly written?"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import filterfalse

from wikiprobe.text.languages import ANY_FUNCTION_WORD
from wikiprobe.text.specifics.finder import Finder
from wikiprobe.text.specifics.model import Name, Status
from wikiprobe.text.specifics.names import looks_ordinary
from wikiprobe.text.terms import stem
from wikiprobe.text.words import name_words

_HUMP = re.compile(r"(?=[A-Z0-9])(?:(?<=[a-z])|(?<=[A-Z])(?=[0-9]|[A-Z][a-z]{2})|(?<=[0-9])(?=[A-Z]))")
_CYRILLIC_WORD = re.compile("[а-я]{4,}")
_DERIVED = (  # Canadian from Canada, Profiling from profile
    (re.compile(r"(?<=[a-z]{4})(?:ian|an|ese)s?\Z"), ("", "a", "e", "o", "y", "ia")),
    (re.compile(r"(?<=[a-z]{5})(?:ing|ion)\Z"), ("", "e", "ed", "er")),
)
_TWO_CAPITALISED = re.compile(r"([A-Z](?<![A-Za-z].)[a-z]+)(?= ([A-Z][a-z]+)\b)")
_SHORT_INITIALS = ("US", "UK", "UN", "EU")
_BLENDS = ((5, 3), (4, 4), (3, 4), (4, 3))  # letters of the first word, and of the second
_NEAR = 60  # characters within which the words of a name may stand apart
_PLACES = 40
_SEPARATOR = " " + "|" * _NEAR + " "


class NameIndex:
    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _words(self) -> tuple[str, set[str], set[str]]:
        """The words in lower case between spaces, then the parts of identifiers; their set; and the set as written."""
        words = name_words(self._text.replace("https://", " ").replace("http://", " "))
        written = set(words)
        odd = filterfalse(str.istitle, filterfalse(str.islower, written))
        mixed = sorted(filterfalse(str.isdigit, {*odd, *filterfalse(str.isalpha, written)}))
        parts = _HUMP.sub(" ", " | ".join(mixed))
        line = _key(["", " ".join(words), _SEPARATOR, parts, ""])
        return line, set(_key([*written, parts]).split()), written

    def has_word(self, lowered: str) -> bool:
        return lowered in self._words[1]

    def has_as_written(self, word: str) -> bool:
        return word in self._words[2]

    def look_up(self, names: list[Name]) -> Iterator[tuple[Name, Status]]:
        if not names:
            return
        line, known, written = self._words
        phrases = {}
        for name in names:
            word = name.words[0].lower() if len(name.words) == 1 else ""
            if name.doubtful and word in written:
                yield name, Status.ORDINARY
            elif word in known:
                yield name, Status.HELD
            else:
                forms = _forms(name.words)
                if name.doubtful and not word and self._may_open_with_no_name(name.words):
                    forms = [*forms, _forms(name.words[1:])[0]]
                phrases[name] = [form for form, words in forms if known.issuperset(words)]
        held = Finder([f" {form} " for forms in phrases.values() for form in forms if " " in form]).offsets(line)
        scattered = {}
        for name, possible in phrases.items():
            if possible and any(" " not in form or f" {form} " in held for form in possible):
                yield name, Status.HELD
            elif len(name.words) == 1:
                yield name, Status.MISSING
            elif self._has_initials(name):
                yield name, Status.HELD
            elif name.doubtful and all(word.lower() in written for word in name.words):
                yield name, Status.ORDINARY
            elif not (words := self._content_words(name)) or not known.issuperset(words):
                yield name, Status.MISSING
            elif self._is_compound(name):
                yield name, Status.HELD
            else:
                scattered[name] = words
        places = Finder(f" {word} " for words in scattered.values() for word in words).offsets(line, _PLACES)
        for name, words in scattered.items():
            yield name, Status.HELD if _stand_together(words, places, line) else Status.MISSING

    def _may_open_with_no_name(self, words: tuple[str, ...]) -> bool:
        """`Founder Lopez` may; `Mario Lopez` may not, if the source knows a Maria Lopez."""
        if len(words) > 2 or self.has_as_written(words[0].lower()) or looks_ordinary(words[0]):
            return True
        second = words[1].lower()
        return self.has_as_written(second) or (self.has_word(second) and words[1] not in self._surnames)

    @cached_property
    def _surnames(self) -> set[str]:
        pairs = _TWO_CAPITALISED.findall(self._text)
        firsts = {first for first, _ in pairs if first.lower() not in ANY_FUNCTION_WORD and not looks_ordinary(first)}
        return {second for first, second in pairs if first in firsts and not self.has_as_written(first.lower())}

    def _has_initials(self, name: Name) -> bool:
        initials = "".join(word[0] for word in name.words if word[0].isupper())
        if len(initials) < 3 and initials not in _SHORT_INITIALS:
            return False
        is_no_word = set(initials).isdisjoint("AEIOUY")
        return self.has_as_written(initials) or (is_no_word and self.has_word(initials.lower()))

    def _content_words(self, name: Name) -> list[str]:
        """Two words give way to their blend, if the source uses that: Protocol Buffers to Protobuf."""
        words = [word for word in _key(name.words).split() if len(word) > 1 and word not in ANY_FUNCTION_WORD]
        if name.doubtful and len(words) > 2 and name.words[1].isupper():
            words = words[1:]  # Prefer HAL APIs
        for at, (first, second) in enumerate(zip(words, words[1:])):
            for left, right in _BLENDS:
                if len(first) > left and len(second) > right and self.has_word(blend := first[:left] + second[:right]):
                    return [*words[:at], blend, *words[at + 2 :]]
        return words

    def _is_compound(self, name: Name) -> bool:
        """Terms combine freely, as in `Kafka Client API`. A first name and another's surname do not."""
        proper = [word for word in name.words if word.istitle() and not self.has_as_written(word.lower())]
        return sum(self.has_word(word.lower()) for word in proper) < 2


def _key(words: Iterable[str]) -> str:
    """In lower case, and without the endings by which a Russian name shows its role."""
    line = " ".join(words).lower()
    return line if line.isascii() else _CYRILLIC_WORD.sub(lambda word: _stem_of_name(word[0]), line)


@cache
def _stem_of_name(word: str) -> str:
    """A surname is stemmed twice, because the stemmer takes the end of Иванов for an ending."""
    return stem(stem(word))


def _forms(words: tuple[str, ...]) -> list[tuple[str, list[str]]]:
    """List a name as written, run together, taken apart, singular and plural, and what it may be derived from."""
    written = _key(words)
    forms = [written, written.replace(" ", ""), _key(_HUMP.split(" ".join(words)))]
    forms += [written + "s", written.removesuffix("s")]
    for pattern, endings in _DERIVED:
        if match := pattern.search(written):
            forms += [written[: match.start()] + ending for ending in endings]
    return [(form, form.split()) for form in dict.fromkeys(forms) if form]


def _stand_together(words: list[str], places: dict[str, list[int]], line: str) -> bool:
    rarest = min((places.get(f" {word} ", []) for word in words), key=len)
    return any(all(f" {word} " in line[max(0, at - _NEAR) : at + _NEAR] for word in words) for at in rarest)
