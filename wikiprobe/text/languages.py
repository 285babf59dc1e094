"""The language of a text, by its script and its commonest little words. Where they do not tell, it has none."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from wikiprobe.text.names import UNSPACED, CharacterMap

# No word stands in two rows, unless one of them is far more used to it.
_LITTLE_WORDS = {
    "English": "the and of that with are this from which it its when not by be has have",
    "German": "der und ist nicht mit für ein eine wird werden von zu dem auf sich auch bei im",
    "French": "les est une dans pour qui sur pas avec sont du au aux cette et ce par",
    "Spanish": "el los las y una del es pero sus más también según muy hay",
    "Portuguese": "não uma são em ao às pelo pela também com é dos um na",
    "Italian": "il di che è della gli sono per delle degli anche nel più questo",
    "Dutch": "het een van zijn niet voor wordt worden ook bij op naar",
    "Czech": "je jsou nebo který která které pro že jako při ve být",
    "Polish": "jest się nie oraz dla przez że są lub który która w",
    "Turkish": "bir için ile bu olarak gibi daha olan veya çok",
    "Indonesian": "yang dan untuk dengan adalah dari ini pada tidak dalam",
    "Vietnamese": "và của là được các có trong một những không",
    "Russian": "и что это как или при он из который также если",
    "Ukrainian": "і що це як або та який також якщо є",
}
_LANGUAGE_OF = {word: language for language, words in _LITTLE_WORDS.items() for word in words.split()}
_SCRIPTS = {
    "Japanese": ("\u3040", "\u30ff"),
    "Korean": ("\uac00", "\ud7af"),
    "Chinese": ("\u4e00", "\u9fff"),
    "Thai": ("\u0e00", "\u0e7f"),
    "Hindi": ("\u0900", "\u097f"),
    "Arabic": ("\u0600", "\u06ff"),
    "Hebrew": ("\u0590", "\u05ff"),
}
_SCRIPT_NUMBERS = CharacterMap(
    lambda letter: "".join(str(number) for number, (low, high) in enumerate(_SCRIPTS.values()) if low <= letter <= high)
)
# Chinese and its neighbours, Cyrillic, Greek, Hebrew and Arabic, Devanagari. Latin letters turn up in all of them.
OTHER_SCRIPTS = [
    re.compile(f"[{letters}]")
    for letters in (UNSPACED, "\u0400-\u04ff", "\u0370-\u03ff", "\u0590-\u06ff", "\u0900-\u097f")
]
_SAMPLE = 500  # characters
_LETTERS = 120  # of those, enough to tell the script
_IN_ITS_SCRIPT = 0.1  # of the characters. Technical prose in these languages is full of English terms
_FEWEST_WORDS = 3
_LEAD = 3


def language_of(text: str) -> str | None:
    """By its opening."""
    sample = text[:_SAMPLE]
    letters = "" if sample.isascii() else sample[:: len(sample) // _LETTERS + 1]
    scripts = letters.translate(_SCRIPT_NUMBERS)
    for number, language in enumerate(_SCRIPTS if scripts else ()):
        if scripts.count(str(number)) > max(_IN_ITS_SCRIPT * len(letters), _FEWEST_WORDS):
            return language
    votes = Counter(filter(None, map(_LANGUAGE_OF.get, set(sample.lower().split()))))
    (best, most), (_, second) = [*votes.most_common(2), ("", 0), ("", 0)][:2]
    return best if most >= max(_FEWEST_WORDS, _LEAD * second) else None


def languages_in(text: str, samples: int = 20) -> Counter[str]:
    """Of pieces from all over it."""
    step = max(_SAMPLE, len(text) // samples)
    return Counter(filter(None, (language_of(text[start : start + _SAMPLE]) for start in range(0, len(text), step))))


class Tongue(NamedTuple):
    """Enough of a text's language to tell whether its words can be looked for in another."""

    script: int  # 0 for Latin letters
    language: str | None  # the main one

    def can_be_compared(self, others: Iterable[Tongue]) -> bool:
        return all(
            self.script == other.script and (self.language == other.language or None in (self.language, other.language))
            for other in others
        )


def tongue_of(text: str) -> Tongue:
    letters = "" if text.isascii() else "".join(filter(str.isalpha, text[:: len(text) // (2 * _LETTERS) + 1]))
    if not letters.isascii():
        for number, script in enumerate(OTHER_SCRIPTS, 1):
            if len(script.findall(letters)) > _IN_ITS_SCRIPT * len(letters):
                return Tongue(number, None)
    return Tongue(0, next((language for language, _ in languages_in(text, 5).most_common(1)), None))
