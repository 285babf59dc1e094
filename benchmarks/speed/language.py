"""Made-up text with the statistics of real text: Zipf's law, topics, names and numbers, in two scripts."""

from __future__ import annotations

from itertools import accumulate
from random import Random

_SYLLABLES = [consonant + vowel for consonant in "bcdfghklmnprstvz" for vowel in "aeiou"]
_HAN = [chr(0x4E00 + 7 * number) for number in range(2500)]
_FUNCTION_WORDS = ("the", "of", "and", "to", "a", "in", "is", "that", "for", "with", "as", "it", "by", "on", "are")
_VOCABULARY = 30_000
_ZIPF = list(accumulate(1 / rank for rank in range(2, _VOCABULARY + 2)))


def _spell(number: int, alphabet: list[str]) -> str:
    """A different word for every number."""
    rest, digit = divmod(number, len(alphabet))
    return alphabet[digit] + (_spell(rest - 1, alphabet) if rest else "")


def latin_name(number: int) -> str:
    """No word of the vocabulary, and no other number's name."""
    return _spell(_VOCABULARY + 37 * number, _SYLLABLES).capitalize()


class Language:
    def __init__(self, *, chinese: bool) -> None:
        self.chinese = chinese
        self._space, self._stop = ("", "。") if chinese else (" ", ". ")
        if chinese:
            self.words = [_spell(number, _HAN) for number in range(_VOCABULARY)]
        else:
            self.words = [*_FUNCTION_WORDS, *(_spell(80 + number, _SYLLABLES) for number in range(_VOCABULARY))]
            del self.words[_VOCABULARY:]

    def name(self, number: int) -> str:
        if self.chinese:
            return _spell(_VOCABULARY + 37 * number, _HAN) + _HAN[number % 97]
        return latin_name(number) + ("" if number % 3 == 0 else " " + self.words[100 + number % 997].capitalize())

    def sentences(self, random: Random, count: int, names: list[str]) -> list[list[str]]:
        """On one topic. Two in three hold one of the names, and one in four a number."""
        common = random.choices(self.words, cum_weights=_ZIPF, k=12 * count)
        topical = random.choices(random.sample(self.words, 60), k=3 * count)
        result = []
        for n in range(count):
            words = common[12 * n : 12 * n + 7 + n % 6]
            words[2:2], words[6:6] = topical[3 * n : 3 * n + 1], topical[3 * n + 1 : 3 * n + 3]
            if n % 3:
                words.insert(1 + n % 7, random.choice(names))
            if n % 4 == 0:
                words.insert(1 + n % 9, f"{random.randrange(2, 3000)}{random.choice(['', '', ' ms', '%', ' MB'])}")
            result.append(words)
        return result

    def say(self, *sentences: list[str]) -> str:
        texts = map(self._space.join, sentences)
        return "".join(text[0].upper() + text[1:] + self._stop for text in texts).rstrip()
