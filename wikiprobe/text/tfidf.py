"""TF-IDF vectors: (1 + ln tf) × ln(N / df), scaled to unit length."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wikiprobe.text.words import words


class SparseVectors(NamedTuple):
    """One entry for each word of each text, in the order of the texts."""

    size: int  # the number of texts
    text: NDArray[np.int32]
    term: NDArray[np.int32]  # which word has which number differs from run to run
    weight: NDArray[np.float64]


def tfidf(texts: Iterable[str]) -> SparseVectors:
    """A word that every text has weighs nothing and gets no entry, so a vector can be empty."""
    # Sorting 64-bit hashes numbers the words much faster than a dictionary does.
    # Among a million words, two share a hash once in 30 million runs.
    hashes, counts, lengths = array("q"), array("i"), []
    for bag in map(Counter, map(words, texts)):
        hashes.fromlist(list(map(hash, bag)))
        counts.fromlist(list(bag.values()))
        lengths.append(len(bag))
    size = len(lengths)
    term = _numbered(np.asarray(hashes))
    del hashes
    weight = 1 + np.log(counts)
    weight *= np.log(size / np.bincount(term))[term]
    text = np.repeat(np.arange(size, dtype=np.int32), lengths)
    kept = weight > 0
    text, term, weight = text[kept], term[kept], weight[kept]
    weight /= np.sqrt(np.bincount(text, weight**2))[text]
    return SparseVectors(size, text, term, weight)


def _numbered(values: NDArray[np.int64]) -> NDArray[np.int32]:
    """Equal values get one number. Sorts `values` in place, and so needs half the memory of np.unique."""
    order = values.argsort()
    values.sort()
    numbers = np.zeros(len(values), dtype=np.int32)
    numbers[order[1:]] = np.cumsum(values[1:] != values[:-1], dtype=np.int32)
    return numbers
