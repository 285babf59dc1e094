"""Each page's cosine with every later page, one row at a time. The earlier ones are in the earlier rows.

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
    rows: Iterator[Row]  # in units of SCALE²; the first value in row i is for page i + 1
    unrelated: float  # at this value or below, two pages are no neighbours, however few others they have


def dense_cosines(vectors: NDArray[np.float32]) -> Cosines:
    """Each row is of unit length, or zero for a page without text, which is related to none."""
    has_vector = np.asarray(vectors.any(axis=1))
    matrix = np.rint(vectors * np.float32(SCALE)).astype(np.float64)

    def rows() -> Iterator[Row]:
        without = np.flatnonzero(~has_vector)
        for page, row in enumerate(_products(matrix)):
            row[without[without > page] - page - 1 if has_vector[page] else slice(None)] = -np.inf
            yield row

    return Cosines(len(matrix), rows(), -np.inf)


def sparse_cosines(vectors: SparseVectors) -> Cosines:
    """Pages that share no word are unrelated. Were they tied at 0, the first paths would be everyone's neighbours."""
    matrix, rare = _common_and_rare(vectors)
    return Cosines(vectors.size, _with_rare_words(_products(matrix), rare), 0.0)


def whole_rows(vectors: SparseVectors, pages: list[int]) -> Iterator[Row]:
    """Yield a few pages' cosines with every page, themselves included."""
    matrix, rare = _common_and_rare(vectors)
    by_term = np.argsort(rare.term, kind="stable")
    holders, weights = rare.text[by_term], rare.weight[by_term]
    term_starts = np.concatenate([[0], np.bincount(rare.term).cumsum()])
    page_starts = np.searchsorted(rare.text, np.arange(rare.size + 1))
    step = _rows_a_block(matrix)
    for start in range(0, len(pages), step):
        block = pages[start : start + step]
        for page, row in zip(block, product(matrix[block], matrix.T)):
            for place in range(page_starts[page], page_starts[page + 1]):
                listed = slice(*term_starts[rare.term[place] : rare.term[place] + 2])
                row[holders[listed]] += rare.weight[place] * weights[listed]
            yield row


def _common_and_rare(vectors: SparseVectors) -> tuple[NDArray[np.float64], SparseVectors]:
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
    return matrix, SparseVectors(size, page[is_rare], term[is_rare], weight[is_rare])


def _rows_a_block(matrix: NDArray[np.float64]) -> int:
    return max(1, min(BLOCK_ROWS, _BLOCK_CELLS // len(matrix)))


def product(left: NDArray[np.float64], right: NDArray[np.float64]) -> NDArray[np.float64]:
    result = np.empty((len(left), right.shape[1]))
    with np.errstate(all="ignore"):  # on Apple silicon, numpy warns of overflows that did not happen
        return np.matmul(left, right, out=result)


def _products(matrix: NDArray[np.float64]) -> Iterator[Row]:
    step = _rows_a_block(matrix)
    for start in range(0, len(matrix), step):
        block = product(matrix[start : start + step], matrix[start:].T)
        yield from (row[place + 1 :] for place, row in enumerate(block))


def _with_rare_words(rows: Iterator[Row], rare: SparseVectors) -> Iterator[Row]:
    """Adds each word's part through the list of the pages that have it, from the row's own place in that list on."""
    lists = np.stack([rare.text, rare.weight.astype(np.int32)], axis=1)[np.argsort(rare.term, kind="stable")]
    still_listed = np.bincount(rare.term)
    list_end = still_listed.cumsum()
    bounds = np.searchsorted(rare.text, np.arange(rare.size + 1)).tolist()
    for page, (row, start, end) in enumerate(zip(rows, bounds, bounds[1:])):
        if start < end:
            terms = rare.term[start:end]
            still_listed[terms] = lengths = still_listed[terms] - 1
            places = (list_end[terms] - lengths.cumsum()).repeat(lengths)  # the rest of each list, end to end
            places += np.arange(len(places))
            pages, weights = lists.take(places, axis=0).T
            parts = rare.weight[start:end].repeat(lengths)
            parts *= weights
            row += np.bincount(pages, parts, rare.size)[page + 1 :]
        yield row
