"""Each page's cosine with every page, one row at a time.

Vectors are first rounded to whole multiples of 2^-24 and scaled to whole numbers. Every partial sum of a dot product
of two of them is then a whole number below 2^53, which a float64 holds exactly. So the order of the additions, which
varies with the BLAS, its threads and the block size, cannot change a bit, and a tie stays a tie.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wikiprobe.text.tfidf import SparseVectors

Row = NDArray[np.float64]
SCALE = 2.0**24
BLOCK_ROWS = 256
_BLOCK_CELLS = 1 << 23  # fewer rows in a very large vault: 64 MB
# A word on more than this share of the pages is cheaper as a column of a matrix product than as a list of pages.
COMMON_SHARE = 1 / 20
_MOST_COMMON_WORDS = 1024


class Cosines(NamedTuple):
    size: int
    rows: Iterator[Row]  # in units of SCALE²; the reader may write into them
    unrelated: float  # at this value or below, two pages are no neighbours, however few others they have


def dense_cosines(vectors: NDArray[np.float32]) -> Cosines:
    """Each row is of unit length, or zero for a page without text, which is related to none."""
    has_vector = np.asarray(vectors.any(axis=1))
    matrix = np.rint(vectors * np.float32(SCALE)).astype(np.float64)

    def rows() -> Iterator[Row]:
        without = np.flatnonzero(~has_vector)
        for page, row in enumerate(_products(matrix)):
            row[without if has_vector[page] else slice(None)] = -np.inf
            yield row

    return Cosines(len(matrix), rows(), -np.inf)


def sparse_cosines(vectors: SparseVectors) -> Cosines:
    """Pages that share no word are unrelated. Were they tied at 0, the first paths would be everyone's neighbours."""
    size, page, term, weight = vectors._replace(weight=np.rint(vectors.weight * SCALE))
    pages_with = np.bincount(term)
    common = np.argsort(-pages_with, kind="stable")[:_MOST_COMMON_WORDS]
    common = common[pages_with[common] > COMMON_SHARE * size]
    column = np.full(len(pages_with), -1, dtype=np.int32)
    column[common] = np.arange(len(common))
    is_common = column[term] >= 0
    matrix = np.zeros((size, len(common)))
    matrix[page[is_common], column[term[is_common]]] = weight[is_common]
    is_rare = ~is_common & (pages_with > 1)[term]
    rare = SparseVectors(size, page[is_rare], term[is_rare], weight[is_rare])
    return Cosines(size, _with_rare_words(_products(matrix), rare), 0.0)


def _products(matrix: NDArray[np.float64]) -> Iterator[Row]:
    step = max(1, min(BLOCK_ROWS, _BLOCK_CELLS // len(matrix)))
    for start in range(0, len(matrix), step):
        yield from matrix[start : start + step] @ matrix.T


def _with_rare_words(rows: Iterator[Row], rare: SparseVectors) -> Iterator[Row]:
    """Adds each word's part through the list of the pages that have it."""
    by_term = np.argsort(rare.term, kind="stable")
    listed_page, listed_weight = rare.text[by_term], rare.weight[by_term]
    list_length = np.bincount(rare.term)
    list_end = np.cumsum(list_length)
    bounds = np.searchsorted(rare.text, np.arange(rare.size + 1)).tolist()
    for row, start, end in zip(rows, bounds, bounds[1:]):
        if start < end:
            terms = rare.term[start:end]
            lengths = list_length[terms]
            places = np.repeat(list_end[terms] - np.cumsum(lengths), lengths)  # the terms' lists, end to end
            places += np.arange(len(places))
            parts = listed_weight[places] * np.repeat(rare.weight[start:end], lengths)
            row += np.bincount(listed_page[places], parts, rare.size)
        yield row
