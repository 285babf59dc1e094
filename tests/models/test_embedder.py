import base64

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from model_support import embed, embedder_at
from scripted import Reply, embeddings, failure, word_counts

from wikiprobe.errors import CannotMeasure
from wikiprobe.models.embedder import split

TEXTS = [f"tea number{number} " + "leaf " * number for number in range(7)]
LONG = "green tea " * 400


def expected(texts):
    counts = np.array([word_counts(text) for text in texts])
    return pytest.approx(counts / np.linalg.norm(counts, axis=1, keepdims=True), abs=1e-6)


def test_vectors_are_ordered_by_index_and_of_unit_length(scripted_server):
    server = scripted_server(embeddings)
    assert embed(server.url, TEXTS, "--embed-batch", 3) == expected(TEXTS)
    assert max(len(request.json["input"]) for request in server.requests) == 3


def test_a_cache_that_cannot_be_written_costs_no_vector(scripted_server, tmp_path):
    (tmp_path / "cache").write_text("not a database")
    assert embed(scripted_server(embeddings).url, TEXTS, "--cache", tmp_path / "cache") == expected(TEXTS)


def test_base64_is_read(scripted_server):
    def packed(text):
        return base64.b64encode(np.array(word_counts(text), "<f4").tobytes()).decode()

    assert embed(scripted_server(lambda request: embeddings(request, packed)).url, TEXTS) == expected(TEXTS)


def test_an_empty_text_is_not_sent(scripted_server):
    server = scripted_server(embeddings)
    assert [bool(row.any()) for row in embed(server.url, ["tea", " \n"])] == [True, False]
    assert all(text.strip() for text in server.embedded_texts)


def test_only_a_new_text_or_model_is_embedded_again(scripted_server):
    server = scripted_server(embeddings)
    embed(server.url, TEXTS)
    server.requests.clear()
    assert embed(server.url, TEXTS) == expected(TEXTS)
    assert server.requests == []
    embed(server.url, [*TEXTS, "tea, changed"])
    assert [text for text in server.embedded_texts if text.startswith("tea")] == ["tea, changed"]
    embed(server.url, TEXTS, "--embed-model", "another")
    assert {text.strip() for text in TEXTS} <= set(server.embedded_texts)


def test_vectors_of_two_models_under_one_name_are_never_mixed(scripted_server):
    server = scripted_server(lambda request: embeddings(request, lambda text: word_counts(text)[::-1]))
    embed(server.url, TEXTS[:3])
    server.script = [embeddings]
    embedder, invocation = embedder_at(server.url)
    assert embedder.embed(TEXTS) == expected(TEXTS)
    assert "another model now answers" in invocation.warnings()[0]


@pytest.mark.parametrize("status", [400, 413, 500])
def test_a_batch_that_is_too_large_is_split(scripted_server, status):
    def small(request):
        return (
            failure(status, "input is too large to process") if len(request.json["input"]) > 2 else embeddings(request)
        )

    server = scripted_server(small)
    assert embed(server.url, TEXTS) == expected(TEXTS)
    assert sum(len(request.json["input"]) == 7 for request in server.requests) == 1


def refuses_long_texts(request):
    return failure(500, "too large") if max(map(len, request.json["input"])) > 120 else embeddings(request)


def cuts_long_texts(request):
    return embeddings(request, lambda text: word_counts(text[:400]))


@pytest.mark.parametrize("behaviour", [embeddings, refuses_long_texts, cuts_long_texts])
def test_the_end_of_a_long_text_counts(scripted_server, behaviour):
    texts = [LONG[:length] + ending * 10 for length in (900, 4000) for ending in ("kettle ", "harvest ")]
    short_a, short_b, long_a, long_b = embed(scripted_server(behaviour).url, texts)
    assert 0.5 < short_a @ short_b < 0.9999
    assert 0.5 < long_a @ long_b < 0.9999


@pytest.mark.parametrize(
    ("items", "message"),
    [
        ([{"index": 0, "embedding": [1]}], "1 vector for 2 texts"),
        ([{"index": 0, "embedding": [1] * 64}] * 2, "index values"),
        ([{"embedding": [1] * 64}, {"embedding": [1]}], "64 and 1 dimensions"),
        ([{"embedding": [1, 2]}] * 2, "64 and 2 dimensions"),
        ([{"embedding": [float("nan")] * 64}] * 2, "finite numbers"),
        ([{"embedding": [[1] * 64]}] * 2, "finite numbers"),
        ([{"embedding": None}] * 2, "finite numbers"),
        ("tea", "no list of vectors"),
    ],
)
def test_wrong_vectors_are_named_and_what_came_before_stays_cached(scripted_server, items, message):
    texts = ["tea a", "tea b", "tea c", "tea d"]
    server = scripted_server(
        lambda request: Reply({"data": items}) if "tea c" in request.json["input"] else embeddings(request)
    )
    with pytest.raises(CannotMeasure, match=message):
        embed(server.url, texts, "--embed-batch", 2)
    server.script, server.requests = [embeddings], []
    assert embed(server.url, texts) == expected(texts)
    assert [text for text in server.embedded_texts if text in texts] == ["tea c", "tea d"]


def test_a_model_that_gives_only_zeros_is_refused(scripted_server):
    with pytest.raises(CannotMeasure, match="every vector is zero"):
        embed(scripted_server(lambda request: embeddings(request, lambda _: [0, 0])).url, TEXTS)


@given(st.text(st.sampled_from("ab \n茶é😀"), max_size=300), st.integers(16, 80))
def test_splitting_loses_nothing_but_blanks(text, most):
    pieces = split(text, most)
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(0 < len(piece.encode()) <= most for piece in pieces)


@pytest.mark.live
def test_real_vectors_carry_meaning_and_dense_text_is_split_until_it_fits(live):
    dense = "1+2;3-4." * 170  # a token a byte, which the server refuses with HTTP 500
    tea, coffee, tax, digits = embed(live.embed_url, ["A cup of tea", "A mug of coffee", "Income tax law", dense])
    assert tea @ coffee > tea @ tax + 0.2
    assert np.linalg.norm(digits) == pytest.approx(1, abs=1e-5)
