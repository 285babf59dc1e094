"""The language of a text, by its script and its function words. Where these do not tell, it has no name."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

ENGLISH, GERMAN, LATIN, CJK = "English", "German", "Latin", "CJK"
# A row also holds the words that its language shares with English, or they would count as English.
_FUNCTION_WORDS = {
    ENGLISH: """a about above according across additionally after afterwards again against all almost along already
    also although always am among an and another any anyone anything are around as at be because been before behind
    being below besides between beyond both but by can cannot could despite did do does during each either else even
    every everyone everything few finally first following for from further furthermore had has have having he hence
    her here hers him his how however i if in including indeed inside instead into is it its just last later less let
    like many may me meanwhile might more moreover most much must my neither never nevertheless next no nobody none
    nor not nothing now of off often on once one only onto or other others otherwise our out outside over overall per
    perhaps rather same second see several she should since so some someone something sometimes soon still such than
    that the their them then there therefore these they third this those though through throughout thus to today
    together too toward towards under unless unlike until up upon us very via was we well were what whatever when
    whenever where whereas whether which while who whom whose why will with within without would yes yesterday yet
    you your""",
    GERMAN: """aber als also am an auch auf aus bei das dem den der des die diese dieser dieses durch ein eine einem
    einen einer eines er es für hat ihr ihre im in ist mit nach nicht oder seine seit sich sie sind so um und vom von
    vor war was wenn werden wie wir wird wurde wurden zu zum zur über""",
    "French": """a au aux avec ce ces cette dans de depuis des du elle elles en est et il ils la le les mais nous on
    ont ou par pas pour que qui sa se selon ses son sont sur un une à été""",
    "Spanish": """a al como con de del desde el ella en entre es esta este fue la las lo los muy más no para pero por
    que se según su sus también un una y""",
    "Portuguese": """a ao as com como da das de do dos e ela ele em esta este foi mas na no não o os para pela pelo
    por que se seu sua são também um uma às é""",
    "Italian": """a al alla anche che come con da dal degli dei del della delle di e gli ha i il in la le lo ma nel
    nella non per più questa questo si sono un una è""",
    "Russian": """а в во для до его ее если за и из или их к как который на не но о он она они от по при с со также у
    что эта это этот""",
    "Dutch": "als bij dat de die een en er het in is met naar niet of ook op over van voor was worden wordt zijn",
    "Czech": "a by být do i jako je jsou která které který na nebo o pro při se to ve že",
    "Polish": "a by dla do i jest która który lub na nie o oraz przez się są to w że",
    "Turkish": "bir bu da daha de gibi ile için olan olarak veya çok",
    "Indonesian": "adalah dalam dan dari dengan di ini pada tidak untuk yang",
    "Vietnamese": "các có của không là một những trong và được",
    "Ukrainian": "а або в для до з за на не по при та також у це що як який якщо є і",
}
FUNCTION_WORDS = {language: frozenset(words.split()) for language, words in _FUNCTION_WORDS.items()}
# In these languages names, numbers and dates are read. The others' words are names too often: Dan, Yang, Pro.
READ_LANGUAGES = tuple(FUNCTION_WORDS)[:7]
ANY_FUNCTION_WORD = frozenset(word for language in READ_LANGUAGES for word in FUNCTION_WORDS[language])
_OF_ALL_LANGUAGES = ANY_FUNCTION_WORD.union(*FUNCTION_WORDS.values())
_GERMAN_AND_ENGLISH = frozenset(["den", "des", "er", "es", "hat", "mit", "um", "von", "war"])

# Latin letters turn up in all of these. Thai stands for Lao, Burmese and Khmer too.
_LETTERS = {
    CJK: "\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af",
    "Thai": "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff",
    "Cyrillic": "\u0400-\u04ff",
    "Greek": "\u0370-\u03ff",
    "Hebrew": "\u0590-\u05ff",
    "Arabic": "\u0600-\u06ff",
    "Hindi": "\u0900-\u097f",
}
SCRIPTS = {script: re.compile(f"[{letters}]") for script, letters in _LETTERS.items()}
_BESIDE_CHINESE = {"Japanese": re.compile("[\u3040-\u30ff]"), "Korean": re.compile("[\uac00-\ud7af]")}
_IN_ITS_SCRIPT = 0.1  # of the letters, since technical prose in any language is full of English terms
_SAMPLE = 500  # characters
_FEWEST_WORDS = _LEAD = 3


class Language(NamedTuple):
    script: str
    name: str | None

    @classmethod
    def of(cls, text: str) -> Language:
        letters = "" if text.isascii() else "".join(filter(str.isalpha, text[:: 2 * len(text) // _SAMPLE + 1]))
        script = _first_in_use(SCRIPTS, letters) or LATIN
        if script == CJK:
            return cls(script, _first_in_use(_BESIDE_CHINESE, letters) or "Chinese")
        if script not in (LATIN, "Cyrillic"):
            return cls(script, script)
        names = Counter(filter(None, map(_by_function_words, _samples(text, 5))))
        return cls(script, next((name for name, _ in names.most_common(1)), None))

    def can_be_compared(self, others: Iterable[Language]) -> bool:
        """Say whether words of this language can be looked for in texts of the others.

        Thai and its neighbours are never compared, because only a dictionary could cut them into words.
        """
        return self.script != "Thai" and all(
            self.script == other.script and (self.name == other.name or None in (self.name, other.name))
            for other in others
        )


def language_of(text: str) -> str | None:
    """Name the language in which a text opens."""
    return Language.of(text[:_SAMPLE]).name


def languages_in(text: str) -> Counter[str]:
    """Count the languages of pieces from all over a text."""
    return Counter(filter(None, map(language_of, _samples(text, 20))))


def likeliest_language(text: str) -> str:
    """Choose one of `READ_LANGUAGES` even for a short text. English also stands for any language that is not read."""
    opening = ANY_FUNCTION_WORD.intersection(text[:3000].lstrip()[:1500].lower().split())
    if len(foreign := opening - FUNCTION_WORDS[ENGLISH]) > 1:
        return _most_spoken(opening, READ_LANGUAGES)[0]
    is_german = foreign - _GERMAN_AND_ENGLISH and opening <= FUNCTION_WORDS[GERMAN]
    return GERMAN if is_german and len(text) < 2 * _SAMPLE else ENGLISH


def _samples(text: str, most: int) -> list[str]:
    return [text[start : start + _SAMPLE] for start in range(0, len(text), max(_SAMPLE, len(text) // most))]


def _first_in_use(scripts: dict[str, re.Pattern[str]], letters: str) -> str | None:
    least = _IN_ITS_SCRIPT * len(letters)
    return next((name for name in scripts if len(scripts[name].findall(letters)) > least), None) if letters else None


def _most_spoken(words: frozenset[str], languages: Iterable[str]) -> list[str]:
    return sorted(languages, key=lambda language: -len(words & FUNCTION_WORDS[language]))


def _by_function_words(text: str) -> str | None:
    """Name the language that has far more words of its own in the text than the next one has."""
    words = _OF_ALL_LANGUAGES.intersection(text.lower().split())
    if len(words) < _FEWEST_WORDS:
        return None
    best, second, *_ = _most_spoken(words, FUNCTION_WORDS)
    ours, theirs = words & FUNCTION_WORDS[best], words & FUNCTION_WORDS[second]
    return best if len(ours - theirs) >= max(_FEWEST_WORDS, _LEAD * len(theirs - ours)) else None
