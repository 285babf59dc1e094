"""Texts to unit vectors. A long text is split and averaged, so that no server gets to cut it."""

from __future__ import annotations

import base64
import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wikiprobe.errors import CannotMeasure
from wikiprobe.models.cache import Cache, cache_key
from wikiprobe.models.client import Client
from wikiprobe.models.errors import TooLarge
from wikiprobe.progress import progress
from wikiprobe.text.phrases import count

Vectors = NDArray[np.float32]

_PIECE_BYTES = 1400  # under 512 tokens of most text, which is where the small models end
_SMALLEST_PIECE_BYTES = 160
_ENDINGS = ("volcano lava erupts ash crater magma basalt", "violin bow concerto strings melody encore")
_FILLER = "of to in "  # three bytes a token, as dense as code or Chinese
_DENSE_FILLER = "1|2;"  # a token a byte, as in a table of figures
_SAME_TEXT, _SAME_MODEL = 0.999995, 0.98  # cosines


class _Calibration(NamedTuple):
    """What a server was found to be. A model's name does not tell: llama.cpp answers to any."""

    space: str  # under which its vectors are cached
    piece_bytes: int
    fingerprint: list[float]


class Embedder:
    def __init__(self, client: Client, cache: Cache, model: str, batch: int) -> None:
        self.model = model
        self._client = client
        self._cache = cache
        self._batch = batch
        self._endpoint = cache_key(client.address.shown, model)
        self._dimensions = 0
        self._fetched: dict[tuple[str, str], bytes] = {}  # The cache may not have taken them.

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Give a row for each text, with zeros for an empty one. If all are cached, no connection is opened."""
        stored = self._cache.vector(self._endpoint, "calibration")
        known = _Calibration(*json.loads(stored)) if stored else None
        if known is None or self._missing(texts, known):
            known = self._calibrate(known)
            self._fetch_into_cache(self._missing(texts, known), known.space)
        vectors = np.zeros((len(texts), len(known.fingerprint)), np.float32)
        for row, text in zip(vectors, texts):
            if pieces := split(text, known.piece_bytes):
                row[:] = _average([self._cached(piece, known) for piece in pieces], pieces)
        if blank := sum(1 for row, text in zip(vectors, texts) if text.strip() and not row.any()):
            if not vectors.any():
                raise CannotMeasure(
                    f"{self._client.address}: every vector is zero; is {self.model} an embedding model?"
                )
            self._client.warn(f"the server gave a vector of zeros for {count(blank, 'text')}")
        self._refuse_one_vector_for_all(texts, vectors)
        return vectors

    def _refuse_one_vector_for_all(self, texts: Sequence[str], vectors: Sequence[Vectors] | Vectors) -> None:
        distinct = list({text: vector for text, vector in zip(texts, vectors) if vector.any()}.values())
        if len(distinct) > 2 and all(distinct[0] @ other >= _SAME_TEXT for other in distinct):
            raise CannotMeasure(
                f"{self._client.address}: every text gets one and the same vector; is {self.model} an embedding model?"
            )

    def _missing(self, texts: Sequence[str], known: _Calibration) -> list[str]:
        pieces = dict.fromkeys(piece for text in texts for piece in split(text, known.piece_bytes))
        return [piece for piece in pieces if self._cache.vector(known.space, cache_key(piece)) is None]

    def _cached(self, piece: str, known: _Calibration) -> Vectors:
        vector = self._fetched.get((known.space, piece)) or self._cache.vector(known.space, cache_key(piece)) or b""
        if len(vector) != 4 * len(known.fingerprint):
            raise CannotMeasure("the cache of vectors is damaged: remove it, or name another with --cache")
        return np.frombuffer(vector, "<f4")

    def _calibrate(self, known: _Calibration | None) -> _Calibration:
        first, second = self._fetch(list(_ENDINGS))
        if known and len(first) == len(known.fingerprint):
            before = np.array(known.fingerprint, np.float32)
            if first @ before > _SAME_MODEL or np.array_equal(first, before):
                return known
        if known:
            self._client.warn(f"another model now answers as {self.model}, so everything was embedded again")
        size = _PIECE_BYTES
        tells_endings_apart = first.any() and first @ second < _SAME_TEXT
        while size // 2 >= _SMALLEST_PIECE_BYTES and tells_endings_apart and not self._reads_to_the_end(size):
            size //= 2
        fingerprint = first.tolist()
        found = _Calibration(cache_key(self._endpoint, np.round(first, 2).tolist()), size, fingerprint)
        self._cache.store_vectors(self._endpoint, [("calibration", json.dumps(found).encode())])
        return found

    def _reads_to_the_end(self, size: int) -> bool:
        """Ollama and LM Studio drop what a model cannot take in. Two texts that differ only at the end show it."""
        try:
            if not self._tells_endings_apart(_FILLER, size):
                return False
        except TooLarge:
            return False
        with suppress(TooLarge):  # A server that refuses a dense text gets that one in halves, and loses nothing.
            return self._tells_endings_apart(_DENSE_FILLER, size)
        return True

    def _tells_endings_apart(self, filler: str, size: int) -> bool:
        start = filler * ((size - len(_ENDINGS[0]) - 1) // len(filler))
        first, second = (self._request([f"{start} {ending}"])[0] for ending in _ENDINGS)
        return bool(first @ second < _SAME_TEXT)

    def _fetch_into_cache(self, pieces: list[str], space: str) -> None:
        for start in progress(range(0, len(pieces), self._batch), "embedding, in batches"):
            batch = pieces[start : start + self._batch]
            vectors = self._fetch(batch)
            if not start:
                self._refuse_one_vector_for_all(batch, vectors)
            stored = [vector.astype("<f4").tobytes() for vector in vectors]
            self._fetched.update({(space, piece): vector for piece, vector in zip(batch, stored)})
            self._cache.store_vectors(space, zip(map(cache_key, batch), stored))

    def _fetch(self, texts: list[str]) -> list[Vectors]:
        """What the server finds too large is halved: first the batch, then the text."""
        if len(texts) <= self._batch:
            try:
                return self._request(texts)
            except TooLarge:
                if len(texts) == 1:
                    size = len(texts[0].encode("utf-8", "replace"))
                    if size < _SMALLEST_PIECE_BYTES // 4:
                        raise
                    pieces = split(texts[0], size * 2 // 3)
                    return [_average(self._fetch(pieces), pieces)]
        middle = len(texts) // 2
        return self._fetch(texts[:middle]) + self._fetch(texts[middle:])

    def _request(self, texts: list[str]) -> list[Vectors]:
        items = self._client.post({"model": self.model, "input": texts, "encoding_format": "float"}).get("data")
        try:
            vectors = _read_vectors(items, len(texts))
            for vector in vectors:
                self._dimensions = self._dimensions or len(vector)
                if len(vector) != self._dimensions:
                    raise ValueError(f"vectors of different sizes, {self._dimensions} and {len(vector)} dimensions")
        except ValueError as error:
            raise CannotMeasure(f"{self._client.address}: the server sent {error}") from None
        return [_unit(vector) for vector in vectors]


def split(text: str, most_bytes: int) -> list[str]:
    """Cut text into pieces of at most so many bytes of UTF-8, at a line end or a space where one is near."""
    data, pieces, start = text.strip().encode("utf-8", "replace"), [], 0
    while start < len(data):
        end = start + most_bytes
        if end < len(data):
            cuts = (data.rfind(blank, start + most_bytes // 2, end + 1) for blank in (b"\n", b" "))
            end = next((cut for cut in cuts if cut > 0), end)
            while data[end] & 0xC0 == 0x80:  # inside a character
                end -= 1
        pieces.append(data[start:end].decode().strip())
        start = end
    return [piece for piece in pieces if piece]


def _read_vectors(items: Any, expected: int) -> list[NDArray[np.float64]]:
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise ValueError("no list of vectors; is this an OpenAI-compatible address?")
    if len(items) != expected:
        raise ValueError(f"{count(len(items), 'vector')} for {count(expected, 'text')}")
    # Some servers leave out an index of 0, or all of them.
    by_index = {str(item.get("index", position)): item for position, item in enumerate(items)}
    if set(by_index) != set(map(str, range(expected))):
        raise ValueError("vectors whose index values do not match the texts")
    return [_read_vector(by_index[str(index)].get("embedding")) for index in range(expected)]


def _read_vector(value: Any) -> NDArray[np.float64]:
    try:
        vector = np.array(
            np.frombuffer(base64.b64decode(value), "<f4") if isinstance(value, str) else value, np.float64
        )
    except (TypeError, ValueError, OverflowError):
        vector = np.empty(0)
    if vector.ndim != 1 or not len(vector) or not np.isfinite(vector).all():
        raise ValueError("a vector that is not a list of finite numbers")
    return vector


def _unit(vector: NDArray[Any]) -> Vectors:
    unit: Vectors = (vector / (np.linalg.norm(vector) or 1)).astype(np.float32)
    return unit


def _average(vectors: list[Vectors], pieces: list[str]) -> Vectors:
    return _unit(np.average(vectors, axis=0, weights=[len(piece) for piece in pieces]))
