import json
import tracemalloc
from collections import Counter
from itertools import combinations
from random import Random

import networkx as nx
import numpy as np
import planted_wiki as oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import measure

from wikiprobe.probes.graph_yield import cosines
from wikiprobe.probes.graph_yield.best_pairs import BestPairs
from wikiprobe.probes.graph_yield.cooccurrence import Cooccurrence
from wikiprobe.probes.graph_yield.graph import Graph
from wikiprobe.probes.graph_yield.measure import measure_graph_yield
from wikiprobe.probes.graph_yield.nearest import find_nearest, which_are_near
from wikiprobe.text.tfidf import tfidf
from wikiprobe.vault.layout.options import VaultOptions
from wikiprobe.vault.reader import read_vault


def tally(pairs, b, c):
    counts = {"cooccurrence": pairs & b, "knn": pairs & c, "both": pairs & b & c, "neither": pairs - b - c}
    return {name: len(found) for name, found in counts.items()}


@pytest.mark.parametrize(("seed", "k", "hub"), [(0, 10, 30), (1, 3, 6), (2, 1, 4), (3, 5, 8), (4, 70, 9)])
def test_layers_arms_and_blind_list(make_vault, tmp_path, seed, k, hub):
    wiki = oracle.PlantedWiki(seed)
    root = make_vault(wiki.files())
    a, b, c = wiki.graph(), wiki.cooccurrence(), oracle.nearest(wiki.cosines(), k)
    data = measure("graph-yield", "--vault", root, "--blind", tmp_path / "b.md", "--k", k, "--hub", hub, "--seed", seed)

    assert (data["pages"], data["edges"], data["backend"]) == (wiki.size, len(a), "tf-idf")
    assert data["edge_level"] == tally(a, b, c)
    with_origins = {(one, other) for one, other in a if wiki.sources[one] and wiki.sources[other]}
    siblings = {(one, other) for one, other in a if wiki.sources[one] & wiki.sources[other]}
    for key, pairs in {
        "random_pairs": oracle.pairs_of(range(wiki.size)),
        "sibling": siblings,
        "cross_source": with_origins - siblings,
        "unknown": a - with_origins,
        "with_prose": {pair for pair in a if 7 not in pair},
    }.items():
        counts = tally(pairs, b, c)
        assert data[key] == {"pairs": len(pairs), **counts, "shares": {n: v / len(pairs) for n, v in counts.items()}}

    result = measure_graph_yield(read_vault(str(root), VaultOptions(), "--vault"), k=k, hub=hub, seed=seed)
    arms = {name: set(arm.graph.edges) for name, arm in result.arms.items()}
    assert arms["A graph"] == a
    assert arms["C embedding"] == oracle.closest(wiki.cosines(), len(a))
    assert sorted(map(wiki.pmi_rank, arms["B co-occurrence"])) == sorted(map(wiki.pmi_rank, b))[-len(a) :]
    assert dict(nx.Graph(list(arms["0 rewired"])).degree) == dict(nx.Graph(list(a)).degree)
    composed = {name: oracle.compositional(edges, hub, b | c) for name, edges in arms.items()}
    for name, edges in arms.items():
        counted = [data["arms"][name][key] for key in ("edges", "two_hop", "compositional")]
        assert counted == [len(a), len(oracle.two_hop(edges)), len(composed[name])]
    assert data["compositional_pairs"] == [[result.files[x], result.files[y]] for x, y in sorted(composed["A graph"])]

    key = {entry["nr"]: entry["arm"] for entry in json.loads((tmp_path / "b-key.json").read_text("utf-8"))}
    lines = oracle.SHEET_LINE.findall((tmp_path / "b.md").read_text("utf-8"))
    assert len({frozenset((one, other)) for _, one, _, other in lines}) == len(key) == data["blind"]["pairs"] > 0
    assert Counter(key.values()) == dict.fromkeys(data["blind"]["arms"], data["blind"]["per_arm"])
    for number, one, between, other in lines:
        assert int(between[1:]) in composed[key[int(number)]][int(one[1:]), int(other[1:])]


def test_tfidf_by_hand():
    vectors = tfidf(["the tea tea pot", "the tea", "the cup", "the"])
    tea, pot = (1 + np.log(2)) * np.log(2), np.log(4)
    assert vectors.size == 4
    assert vectors.text.tolist() == [0, 0, 1, 2]
    assert vectors.weight == pytest.approx([tea / np.hypot(tea, pot), pot / np.hypot(tea, pot), 1, 1])


@pytest.mark.parametrize("texts", [["", ""], ["tea", "tea"], ["tea", "pot"]])
def test_texts_with_nothing_to_tell_them_apart_or_together_have_no_neighbours(texts):
    assert find_nearest(cosines.sparse_cosines(tfidf(texts)), 10, 1) == (set(), [], [0, 1])


def unit_vectors(seed, size, dimensions):
    vectors = np.random.default_rng(seed).normal(size=(size, dimensions))
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


@pytest.mark.parametrize(("k", "budget"), [(1, 1), (4, 90), (35, 2000)])
def test_dense_vectors_with_ties_negative_cosines_and_pages_without_text(k, budget):
    vectors = unit_vectors(k, 40, 16)
    vectors[[9, 20, 33]] = vectors[4]
    vectors[[0, 12]] = 0
    expected = (vectors.astype(float) @ vectors.astype(float).T).round(10)
    expected[[0, 12]] = expected[:, [0, 12]] = -2
    found = find_nearest(cosines.dense_cosines(vectors), k, budget)
    assert found.pairs == oracle.nearest(expected, k, above=-2)
    assert set(found.closest) == oracle.closest(expected, budget, above=-2)
    assert found.isolated == [0, 12]


@given(st.integers(0, 999), st.integers(1, 40), st.integers(1, 6), st.integers(1, 5))
def test_neighbours_among_many_ties_are_the_head_of_a_stable_sort(seed, size, k, levels):
    upper = np.triu(np.random.default_rng(seed).integers(0, levels + 1, (size, size)), 1).astype(float)
    rows = (row[page + 1 :] for page, row in enumerate(upper))
    assert find_nearest(cosines.Cosines(size, rows, 0.0), k, 1).pairs == oracle.nearest(upper + upper.T, k)


@pytest.mark.parametrize("rows", [1, 7, 256])
def test_dense_cosines_equal_integer_arithmetic_whatever_the_block(monkeypatch, rows):
    monkeypatch.setattr(cosines, "BLOCK_ROWS", rows)
    vectors = unit_vectors(0, 50, 1024)
    whole = np.rint(vectors.astype(float) * 2**24).astype(np.int64)
    assert np.array_equal(
        np.concatenate(list(cosines.dense_cosines(vectors).rows)), (whole @ whole.T)[np.triu_indices(50, 1)]
    )


def test_sparse_cosines_keep_every_bit_whatever_the_block_and_the_share_of_common_words(monkeypatch):
    vectors = tfidf(" ".join(words) for words in oracle.PlantedWiki(0).words)
    results = set()
    for rows, common in [(256, 0.05), (1, 0), (7, 0.3), (7, 1)]:
        monkeypatch.setattr(cosines, "BLOCK_ROWS", rows)
        monkeypatch.setattr(cosines, "COMMON_SHARE", common)
        results.add(np.concatenate(list(cosines.sparse_cosines(vectors).rows)).tobytes())
    assert len(results) == 1


@given(st.lists(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), max_size=6), max_size=8), st.integers(1, 9))
def test_best_pairs_are_the_head_of_a_stable_sort(offers, wanted):
    best = BestPairs(wanted)
    for page, keys in enumerate(offers):
        best.offer(page, np.arange(len(keys)), *np.array(keys, dtype=int).reshape(-1, 2).T)
    pairs = [(page, partner) for page, keys in enumerate(offers) for partner in range(len(keys))]
    assert best.pairs() == sorted(pairs, key=lambda pair: offers[pair[0]][pair[1]], reverse=True)[:wanted]


def test_pmi_ties_are_drawn_evenly_and_by_the_seed():
    layer = Cooccurrence(12, [range(12)])
    drawn = Counter(pair for seed in range(300) for pair in layer.shared_notes(11, Random(seed)).strongest)
    assert set(drawn) == oracle.pairs_of(range(12))
    assert 25 < min(drawn.values()) <= max(drawn.values()) < 75  # 50 expected, with a deviation of 6.5


@given(st.sets(st.tuples(st.integers(0, 11), st.integers(0, 11)).filter(lambda e: e[0] < e[1])), st.integers(0, 99))
def test_rewiring_keeps_every_degree_and_makes_no_loop_or_double_edge(edges, seed):
    rewired = Graph(12, edges).rewired(Random(seed))
    assert all(one < other for one, other in rewired.edges)
    assert dict(nx.Graph(rewired.edges).degree) == dict(nx.Graph(list(edges)).degree)
    assert rewired.count_two_hop_pairs() == len(oracle.two_hop(rewired.edges))


def test_rewiring_reaches_every_graph_with_those_degrees_equally_often():
    drawn = Counter(tuple(Graph(4, [(0, 1), (2, 3)]).rewired(Random(seed)).edges) for seed in range(600))
    assert len(drawn) == 3
    assert min(drawn.values()) > 160  # 200 expected, with a deviation of 11.5


def test_a_hub_and_a_note_that_mentions_everything_need_little_memory():
    size = 3000
    tracemalloc.start()
    two_hop = Graph(size + 1, [(0, page) for page in range(1, size + 1)]).count_two_hop_pairs()
    survey = Cooccurrence(size, [range(size)]).shared_notes(500, Random(0))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert two_hop == survey.pairs == size * (size - 1) // 2
    assert len(set(survey.strongest)) == 500
    assert peak < survey.pairs  # less than a byte a pair


@pytest.mark.filterwarnings("error")
def test_a_floating_point_flag_in_a_product_prints_no_warning():
    """Apple's BLAS raises these flags for nothing. Here a real overflow stands in."""
    assert np.isinf(cosines.product(np.full((2, 2), 1e300), np.full((2, 2), 1e300))).all()


@given(
    st.lists(st.lists(st.sampled_from("abcdefgh"), max_size=4).map(" ".join), min_size=2, max_size=30),
    st.integers(1, 4),
)
def test_a_few_pairs_get_the_answer_of_the_whole_search(texts, k):
    pairs = list(combinations(range(len(texts)), 2))[::2]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cosines, "COMMON_SHARE", 0.3)
        whole = find_nearest(cosines.sparse_cosines(tfidf(texts)), k, 1).pairs
        assert which_are_near(texts, k, pairs) == whole.intersection(pairs)
