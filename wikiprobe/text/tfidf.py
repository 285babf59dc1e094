"""TF-IDF vectors: (1 + ln tf) × ln(N / df), scaled to unit length."""

from __future__ import annotations

import itertools
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wikiprobe.text.words import words


class SparseVectors(NamedTuple):
    """One entry for each word of each text, in the order of the texts."""

    size: int  # the number of texts
    text: NDArray[np.int32]
    term: NDArray[np.int32]
    weight: NDArray[np.float64]


def tfidf(texts: Iterable[str]) -> SparseVectors:
    """A word that every text has weighs nothing and gets no entry, so a vector can be empty."""
    numbers: dict[str, int] = defaultdict(itertools.count().__next__)
    terms, counts, lengths = array("i"), array("i"), []
    for bag in map(Counter, map(words, texts)):
        terms.fromlist(list(map(numbers.__getitem__, bag)))
        counts.fromlist(list(bag.values()))
        lengths.append(len(bag))
    size = len(lengths)
    text, term = np.repeat(np.arange(size, dtype=np.int32), lengths), np.asarray(terms, dtype=np.int32)
    weight = (1 + np.log(counts)) * np.log(size / np.bincount(term))[term]
    kept = weight > 0
    text, term, weight = text[kept], term[kept], weight[kept]
    weight /= np.sqrt(np.bincount(text, weight**2))[text]
    return SparseVectors(size, text, term, weight)
