"""Pairs of pages on one subject. Only pages that share a name or a sentence are compared."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import chain, combinations
from typing import NamedTuple

from wikiprobe.parse.document import Document
from wikiprobe.parse.prose import prose, prose_spans
from wikiprobe.text.names import fold, without_hash_suffix
from wikiprobe.text.paths import folder_of, prefix
from wikiprobe.text.variants import initials, numbers_in, root_of, without_gloss
from wikiprobe.text.words import words
from wikiprobe.vault.layout import usual_names
from wikiprobe.vault.model import Vault

SAME_TEXT, LIKE_NAMES = "nearly the same text", "like names and similar text"
_SENTENCE = re.compile(r"[^\n.!?。！？]{25,}")
_MOST_SHARING = 4  # A name that more pages bear is a tag, and a sentence that more pages hold is a template's.
_NEARLY_THE_SAME = 0.7  # This share of the word pairs of both pages is in each.
_SHORT = 60  # With fewer word pairs in common, two pages may be stubs from one template.
_SIMILAR, _SIMILAR_IF_ABBREVIATED = 0.15, 0.4  # This share of the shorter page's telling words is in both.
_SHORTEST_ABBREVIATION = 3
_FEWEST_TELLING_WORDS = 25  # A shorter page counts as this long, so that a few shared words are not enough.
_SAMPLED_PAGES = 200
_COMMON = 0.15  # A word that is on a larger share of the pages tells nothing.
_LONGEST_COMPARED = 50_000  # characters

_Pair = tuple[int, int]


class Duplicate(NamedTuple):
    first: Document
    second: Document
    why: str


def find_duplicates(documents: Sequence[Document], vault: Vault) -> list[Duplicate]:
    """Several pages on one subject are each paired with the first of them, so no chain of pairs joins unlike pages."""
    # A file such as `_category.md` describes its folder, and so resembles the folder's main page.
    written = [document for document in documents if not (document.is_stub or document.stem.startswith("_"))]
    compared = _Texts(written)
    named_alike, found = _named_alike(written), []
    taken: set[int] = set()
    for pair in sorted(named_alike.keys() | compared.sharing_sentences):
        first, second = (written[number] for number in pair)
        if not taken.isdisjoint(pair) or _stay_apart(first, second, vault.layout.wiki):
            continue
        is_same = compared.are_nearly_the_same(pair) and not compared.differ_in(pair, first.title, second.title)
        # Two short pages with one text may be stubs from a template, but then they share no alias.
        is_same = is_same or (compared.are_identical(pair) and not set(first.aliases).isdisjoint(second.aliases))
        needed = named_alike.get(pair)
        if is_same or (needed and compared.similarity(pair) >= needed and not _are_kept_apart(first, second, vault)):
            found.append(Duplicate(first, second, SAME_TEXT if is_same else LIKE_NAMES))
            taken.add(pair[1])
    return found


def _are_kept_apart(first: Document, second: Document, vault: Vault) -> bool:
    """Whoever links a page to its namesake in another folder knows of both, and means them to be two."""
    return folder_of(first.path) != folder_of(second.path) and any(
        link.resolution.path == other.path and not link.resolution.ambiguous
        for page, other in ((first, second), (second, first))
        for link in vault.links(page)
    )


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
    """Where one's stem or title is the other's too, or its initials: how similar the texts have to be.

    Aliases do not count, because models give a page its neighbours' names as aliases.
    """
    own: dict[str, set[int]] = {}
    other: dict[str, set[int]] = {}
    for number, document in enumerate(documents):
        names = {without_hash_suffix(document.stem), document.title}
        for name in names:
            own.setdefault(root_of(name), set()).add(number)
        short = (letters for letters in map(initials, names) if len(letters) >= _SHORTEST_ABBREVIATION)
        glossed = without_gloss(document.title)  # It gives two names where one abbreviates the other.
        for key in {*short, *map(root_of, glossed if len(glossed) > 1 else ())}:
            other.setdefault(key, set()).add(number)
    pairs: dict[_Pair, float] = {}
    for key, owners in own.items():
        is_a_date = key.isdigit()
        if key and not is_a_date and 1 < len(bearers := owners | other.get(key, set())) <= _MOST_SHARING:
            for pair in combinations(sorted(bearers), 2):
                if owners.issuperset(pair):
                    pairs[pair] = _SIMILAR
                elif not owners.isdisjoint(pair):
                    pairs.setdefault(pair, _SIMILAR_IF_ABBREVIATED)
    return pairs


class _Texts:
    """The pages' own words, without the sentences that many of them share."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents
        self._words = cache(self._own_words)
        sentences = [set(map(hash, _sentences(document))) for document in documents]
        holders = Counter(chain.from_iterable(sentences))
        self._of_a_template = {sentence for sentence, pages in holders.items() if pages > _MOST_SHARING}
        of_a_few = {sentence for sentence, pages in holders.items() if pages > 1} - self._of_a_template
        sharing: dict[int, list[int]] = {}
        for number, own in enumerate(sentences):
            for sentence in own & of_a_few:
                sharing.setdefault(sentence, []).append(number)
        shared = Counter(pair for pages in sharing.values() for pair in combinations(pages, 2))
        self.sharing_sentences = {
            pair for pair, times in shared.items() if 3 * times >= max(len(sentences[number]) for number in pair)
        }

    def _own_words(self, number: int) -> list[str]:
        document = self._documents[number]
        text = prose(document)[:_LONGEST_COMPARED]
        return words(
            _SENTENCE.sub(lambda found: "" if hash(found[0].strip()) in self._of_a_template else found[0], text)
        )

    def are_nearly_the_same(self, pair: _Pair) -> bool:
        one, other = (set(zip(found, found[1:])) for found in map(self._words, pair))
        return len(one & other) >= max(_SHORT, _NEARLY_THE_SAME * len(one | other))

    def are_identical(self, pair: _Pair) -> bool:
        one, other = map(self._words, pair)
        return bool(one) and one == other

    def differ_in(self, pair: _Pair, first_title: str, second_title: str) -> bool:
        """As pages from one mould do: each names its own subject, and the other does not."""
        one, other = (set(self._words(number)) for number in pair)
        return bool((one - other).intersection(words(first_title)) and (other - one).intersection(words(second_title)))

    def similarity(self, pair: _Pair) -> float:
        one, other = (set(self._words(number)) - self._common_words for number in pair)
        return len(one & other) / max(min(len(one), len(other)), _FEWEST_TELLING_WORDS)

    @cached_property
    def _common_words(self) -> set[str]:
        sample = self._documents[:: len(self._documents) // _SAMPLED_PAGES + 1]
        pages = Counter(word for page in sample for word in set(words(prose(page).strip()[:2000])))
        return {word for word, number in pages.items() if number > max(_COMMON * len(sample), 2)}


def _sentences(document: Document) -> Iterator[str]:
    spans = prose_spans(document)
    return map(str.strip, chain.from_iterable(_SENTENCE.findall(document.visible, *span) for span in spans))
