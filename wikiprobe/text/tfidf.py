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
    text = np.repeat(np.arange(size, dtype=np.int32), lengths)
    term = np.unique(hashes, return_inverse=True)[1].astype(np.int32)
    del hashes
    weight = (1 + np.log(counts)) * np.log(size / np.bincount(term))[term]
    kept = weight > 0
    text, term, weight = text[kept], term[kept], weight[kept]
    weight /= np.sqrt(np.bincount(text, weight**2))[text]
    return SparseVectors(size, text, term, weight)
