"""Pairs of pages on one subject. Only pages that share a name or a sentence are compared."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import combinations
from typing import NamedTuple

from wikiprobe.parse.document import Document
from wikiprobe.text.names import fold, without_hash_suffix
from wikiprobe.text.paths import folder_of, prefix
from wikiprobe.text.variants import initials, numbers_in, root_of, without_gloss
from wikiprobe.text.words import words
from wikiprobe.vault.layout import usual_names

SAME_TEXT, LIKE_NAMES = "nearly the same text", "like names and similar text"
_SENTENCE = re.compile(r"[^\n.!?。！？]{25,}")
_MOST_SHARING = 8  # a name that more pages bear is a tag; of more that share a sentence, only neighbours are paired
_NEARLY_THE_SAME, _NEARLY_THE_SAME_IF_SHORT = 0.7, 0.9  # of the word pairs of both
_SHORT = 100  # words
# Of the shorter page's telling words. Models give a page its neighbours' names as aliases, so those take more.
_SIMILAR_BY_OWN_NAME, _SIMILAR_BY_OTHER_NAME = 0.15, 0.4
_SHORTEST_ABBREVIATION = 3
_MOST_ALIASES = 20
_FEWEST_WORDS = 8
_FEWEST_TELLING_WORDS = 25  # a shorter page counts as this long, so that a few shared words are not enough
_SAMPLED_PAGES = 200
_COMMON = 0.15  # a word on more of the pages tells nothing
_LONGEST_COMPARED = 50_000  # characters

_Pair = tuple[int, int]


class Duplicate(NamedTuple):
    first: Document
    second: Document
    why: str


class Groups:
    """Files that pairs have joined."""

    def __init__(self) -> None:
        self._groups: dict[str, list[str]] = {}

    def of(self, path: str) -> list[str]:
        return self._groups.setdefault(path, [path])

    def join(self, one: str, other: str) -> None:
        smaller, larger = sorted((self.of(one), self.of(other)), key=len)
        if smaller is not larger:
            larger += smaller
            self._groups.update(dict.fromkeys(smaller, larger))

    def listed(self) -> list[list[str]]:
        return sorted(sorted(group) for path, group in self._groups.items() if group[0] == path)


def find_duplicates(documents: Sequence[Document], texts: Mapping[str, str], wiki: str) -> list[Duplicate]:
    """`texts` has each document's own words. Several pages on one subject give just enough pairs to join them."""
    written = [document for document in documents if texts[document.path] and not document.is_stub]
    compared = _Texts([texts[document.path][:_LONGEST_COMPARED] for document in written])
    named_alike, found = _named_alike(written), []
    groups = Groups()
    for pair in sorted(named_alike.keys() | compared.sharing_sentences()):
        first, second = (written[number] for number in pair)
        if groups.of(first.path) is groups.of(second.path) or _stay_apart(first, second, wiki):
            continue
        is_same = compared.are_nearly_the_same(pair) and not compared.differ_in(pair, first.title, second.title)
        needed = named_alike.get(pair)
        if needed == _SIMILAR_BY_OTHER_NAME and (f"[[{first.stem}" in second.body or f"[[{second.stem}" in first.body):
            needed = None  # its writer knew of the other page
        if is_same or (needed and compared.similarity(pair) >= needed):
            found.append(Duplicate(first, second, SAME_TEXT if is_same else LIKE_NAMES))
            groups.join(first.path, second.path)
    return found


def _stay_apart(first: Document, second: Document, wiki: str) -> bool:
    if numbers_in(without_hash_suffix(first.stem)) != numbers_in(without_hash_suffix(second.stem)):
        return True
    if usual_names.is_a_synthesis(first) != usual_names.is_a_synthesis(second):
        return True
    plain_titles = [set(without_gloss(page.title)[:1]) for page in (first, second)]
    if plain_titles[0] and plain_titles[0] == plain_titles[1] and first.title != second.title:
        return True  # Mercury (planet) and Mercury (element)
    if fold(first.stem) != fold(second.stem):
        return False
    # `concepts/tea` and `entities/tea` are one name filed twice. `a/plan` and `b/plan` are two folders' own files.
    outer, inner = sorted((prefix(folder_of(page.path))[len(prefix(wiki)) :] for page in (first, second)), key=len)
    is_filed_twice = inner.startswith(outer) or inner.count("/") == outer.count("/") == 1
    return usual_names.is_main_file(first.path) or not is_filed_twice


def _named_alike(documents: Sequence[Document]) -> dict[_Pair, float]:
    """Where one's stem or title is the other's too, or its initials, or an alias: how similar the texts have to be."""
    own: dict[str, set[int]] = {}
    other: dict[str, set[int]] = {}
    for number, document in enumerate(documents):
        names = {without_hash_suffix(document.stem), document.title}
        for name in names:
            own.setdefault(root_of(name), set()).add(number)
        short = (letters for letters in map(initials, names) if len(letters) >= _SHORTEST_ABBREVIATION)
        for key in {*short, *map(root_of, [*without_gloss(document.title), *document.aliases[:_MOST_ALIASES]])}:
            other.setdefault(key, set()).add(number)
    pairs: dict[_Pair, float] = {}
    for key, owners in own.items():
        if key and len(bearers := owners | other.get(key, set())) <= _MOST_SHARING:
            for pair in combinations(sorted(bearers), 2):
                if owners.issuperset(pair):
                    pairs[pair] = _SIMILAR_BY_OWN_NAME
                elif not owners.isdisjoint(pair):
                    pairs.setdefault(pair, _SIMILAR_BY_OTHER_NAME)
    return pairs


class _Texts:
    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        self._words = cache(lambda number: words(texts[number]))

    def sharing_sentences(self) -> set[_Pair]:
        """A third of the longer text's."""
        holders: dict[int, list[int]] = {}
        sizes = []
        for number, text in enumerate(self._texts):
            sentences = set(map(hash, map(str.strip, _SENTENCE.findall(text))))
            sizes.append(len(sentences))
            for sentence in sentences:
                holders.setdefault(sentence, []).append(number)
        shared = Counter(_pairs(holders.values()))
        return {pair for pair, times in shared.items() if 3 * times >= max(sizes[pair[0]], sizes[pair[1]])}

    def are_nearly_the_same(self, pair: _Pair) -> bool:
        """In a short text a word or two make the subject."""
        one, other = (set(zip(found, found[1:])) for found in map(self._words, pair))
        shared = len(one & other)
        needed = _NEARLY_THE_SAME if shared > _SHORT else _NEARLY_THE_SAME_IF_SHORT
        return shared >= max(_FEWEST_WORDS, needed * len(one | other))

    def differ_in(self, pair: _Pair, first_title: str, second_title: str) -> bool:
        """As pages from one mould do: each names its own subject, and the other does not."""
        one, other = (set(self._words(number)) for number in pair)
        return bool((one - other).intersection(words(first_title)) and (other - one).intersection(words(second_title)))

    def similarity(self, pair: _Pair) -> float:
        one, other = (set(self._words(number)) - self._common_words for number in pair)
        return len(one & other) / max(min(len(one), len(other)), _FEWEST_TELLING_WORDS)

    @cached_property
    def _common_words(self) -> set[str]:
        sample = self._texts[:: len(self._texts) // _SAMPLED_PAGES + 1]
        pages = Counter(word for text in sample for word in set(words(text[:2000])))
        return {word for word, number in pages.items() if number > max(_COMMON * len(sample), 2)}


def _pairs(groups: Iterable[list[int]]) -> Iterator[_Pair]:
    for group in groups:
        if len(group) > _MOST_SHARING:
            yield from zip(group, group[1:])
        elif len(group) > 1:
            yield from combinations(group, 2)
