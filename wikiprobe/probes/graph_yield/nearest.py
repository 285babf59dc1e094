"""Layer C: pages that are close by the cosine of their texts' vectors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wikiprobe.parse.document import Document
from wikiprobe.parse.prose import GAP, prose
from wikiprobe.probes.graph_yield.best_pairs import BestPairs
from wikiprobe.probes.graph_yield.cosines import Cosines, Row, dense_cosines, sparse_cosines, whole_rows
from wikiprobe.probes.graph_yield.graph import Edge, Graph, edge
from wikiprobe.progress import progress
from wikiprobe.text.tfidf import tfidf

if TYPE_CHECKING:
    from wikiprobe.models.embedder import Embedder


class Nearest(NamedTuple):
    pairs: set[Edge]  # either page is among the other's k nearest
    closest: list[Edge]  # the closest pairs of the whole wiki
    isolated: list[int]  # pages without text, or without a word in common with another


def page_text(page: Document, *, link_text: bool) -> str:
    """Give the title, and on further lines the prose, without what would tell layer C the graph's edges."""
    body = prose(page, code=True, headings=True, link_text=link_text).replace(GAP, " ")
    lines = [" ".join(line.split()) for line in body.split("\n") if line and not line.isspace()]
    title = " ".join(page.title.split())
    if all(line.startswith("#") or not has_words(line) for line in lines):
        return title  # pages that are an empty template would be alike in their headings
    return "\n".join([title, *lines[lines[0].lstrip("# ") == title :]])


def has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def text_cosines(texts: Sequence[str], embedder: Embedder | None) -> Cosines:
    if embedder is None:
        return sparse_cosines(tfidf(progress(texts, "counting words")))
    # A model would give all texts without a word much the same vector.
    return dense_cosines(embedder.embed([text if has_words(text) else "" for text in texts]))


def find_nearest(cosines: Cosines, k: int, budget: int) -> Nearest:
    """The search is exact, and a tie goes to the earlier page. `budget` is the number of closest pairs."""
    pairs: set[Edge] = set()
    shortlists, closest, isolated = _Shortlists(cosines.size, k, cosines.unrelated), BestPairs(budget), []
    for page, row in enumerate(progress(cosines.rows, "comparing pages", cosines.size)):
        neighbours = shortlists.nearest_to(page, row)
        pairs.update([edge(page, neighbour) for neighbour in neighbours])
        if not neighbours:
            isolated.append(page)
        shortlists.offer(page, row)
        (close,) = (row > max(closest.bar, cosines.unrelated)).nonzero()
        closest.offer(page, close + (page + 1), row[close])
    return Nearest(pairs, closest.pairs(), isolated)


def which_are_near(texts: Sequence[str], k: int, pairs: Sequence[Edge]) -> set[Edge]:
    """Pick the pairs that find_nearest would join by TF-IDF. Only their pages are compared with all others."""
    partners = Graph(len(texts), pairs).neighbours
    pages = [page for page, others in enumerate(partners) if others]
    rows = whole_rows(tfidf(progress(texts, "counting words")), pages)
    near = set()
    for page, row in zip(pages, progress(rows, "comparing pages", len(pages))):
        row[page] = 0
        for other in partners[page]:
            ahead = np.count_nonzero(row[:other] >= row[other]) + np.count_nonzero(row[other:] > row[other])
            if row[other] > 0 and ahead < k:
                near.add(edge(page, other))
    return near


class _Shortlists:
    """For each page, those of the earlier pages that may be among its k nearest. Equals stay in the order offered."""

    def __init__(self, size: int, k: int, unrelated: float) -> None:
        self._k, self._room = k, min(4 * k, size)
        self._pages = np.empty((size, self._room), dtype=np.int32)
        self._cosines = np.empty((size, self._room))
        self._lengths = np.zeros(size, dtype=np.intp)
        self._bars = np.full(size, unrelated)  # what a further page has to beat

    def offer(self, page: int, row: Row) -> None:
        """Puts this page on the lists of the later pages that it is near enough to."""
        (places,) = (row > self._bars[page + 1 :]).nonzero()
        takers = places + (page + 1)
        ends = self._lengths[takers]
        self._pages[takers, ends], self._cosines[takers, ends] = page, row[places]
        self._lengths[takers] = ends + 1
        if len(full := takers[ends == self._room - 1]):
            best = full[:, None], np.argsort(-self._cosines[full], kind="stable")[:, : self._k]
            self._pages[full, : self._k], self._cosines[full, : self._k] = self._pages[best], self._cosines[best]
            self._lengths[full], self._bars[full] = self._k, self._cosines[full, self._k - 1]

    def nearest_to(self, page: int, row: Row) -> list[int]:
        """Call this once every earlier page has been offered."""
        length, later = self._lengths[page], _contenders(row, self._k, self._bars[page])
        pages = np.concatenate([self._pages[page, :length], later + (page + 1)])
        cosines = np.concatenate([self._cosines[page, :length], row[later]])
        nearest: list[int] = pages[(-cosines).argsort(kind="stable")[: self._k]].tolist()
        return nearest


def _contenders(row: Row, k: int, floor: float) -> NDArray[np.intp]:
    """Give some places above the floor, among which are the k highest."""
    # Cut the row into k parts. Each part has a value as high as the lowest of their maxima: lower ones cannot place.
    bound = row[: len(row) // k * k].reshape(k, -1).max(axis=1).min() if len(row) >= k else floor
    return (row >= bound if bound > floor else row > floor).nonzero()[0]
