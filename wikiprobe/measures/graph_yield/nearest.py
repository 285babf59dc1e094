"""Layer C: pages that are close by the cosine of their texts' vectors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from wikiprobe.graph import Edge, edge
from wikiprobe.measures.graph_yield.best_pairs import BestPairs
from wikiprobe.measures.graph_yield.cosines import Cosines, Row, dense_cosines, sparse_cosines
from wikiprobe.progress import progress
from wikiprobe.text.tfidf import tfidf
from wikiprobe.vault.document import Document
from wikiprobe.vault.prose import GAP, prose


class Embedder(Protocol):
    model: str

    def embed(self, texts: list[str]) -> NDArray[np.float32]: ...


class Nearest(NamedTuple):
    pairs: set[Edge]  # either page is among the other's k nearest
    closest: list[Edge]  # the closest pairs of the whole wiki
    isolated: list[int]  # pages without text, or without a word in common with another


def page_text(page: Document, *, link_text: bool) -> str:
    """The title, and on further lines the prose, without what would tell layer C the graph's edges."""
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
    """Exact, with ties going to the earlier page. `budget` is the number of closest pairs."""
    pairs: set[Edge] = set()
    closest, isolated = BestPairs(budget), []
    for page, row in enumerate(progress(cosines.rows, "comparing pages", cosines.size)):
        row[page] = -np.inf
        neighbours = _highest(row, k, cosines.unrelated)
        pairs.update(edge(page, neighbour) for neighbour in neighbours)
        if not neighbours:
            isolated.append(page)
        later = np.flatnonzero(row[page + 1 :] > max(closest.bar, cosines.unrelated)) + page + 1
        closest.offer(page, later, row[later])
    return Nearest(pairs, closest.pairs(), isolated)


def _highest(row: Row, k: int, floor: float) -> list[int]:
    """The places of the k highest values above the floor."""
    # Cut the row into k parts. Each part has a value as high as the lowest of their maxima: lower ones cannot place.
    bound = row[: len(row) // k * k].reshape(k, -1).max(axis=1).min() if len(row) >= k else floor
    places = np.flatnonzero(row >= bound if bound > floor else row > floor)
    if len(places) > k:
        values = row[places]
        last = np.partition(values, -k)[-k]
        places = np.concatenate([places[values > last], places[values == last]])[:k]
    return [int(place) for place in places]
