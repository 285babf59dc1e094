"""Expected values come from scipy, from published tables, or from a count by hand."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats as scipy

from wikiprobe import stats

counts = st.integers(0, 120)


@given(counts, counts)
def test_wilson_and_the_sign_test_agree_with_scipy(wins, losses):
    if not wins + losses:
        assert stats.wilson(0, 0) is stats.sign_test(0, 0) is None
        return
    oracle = scipy.binomtest(wins, wins + losses)
    assert stats.sign_test(wins, losses) == pytest.approx(oracle.pvalue, rel=1e-9)
    assert stats.wilson(wins, wins + losses) == pytest.approx(tuple(oracle.proportion_ci(method="wilson")))


@given(counts, counts, counts, counts)
def test_fisher_agrees_with_scipy(a, b, c, d):
    expected = pytest.approx(scipy.fisher_exact([[a, b], [c, d]])[1], rel=1e-9) if a + b and c + d else None
    assert stats.fisher_exact(a, b, c, d) == expected


def test_exact_tests_hold_for_counts_whose_weights_overflow_a_float():
    assert stats.sign_test(20_200, 19_800) == pytest.approx(scipy.binomtest(20_200, 40_000).pvalue)
    table = [[5_100, 4_900], [4_950, 5_050]]
    assert stats.fisher_exact(*table[0], *table[1]) == pytest.approx(scipy.fisher_exact(table)[1])


def test_the_evenest_split_has_a_p_of_exactly_one():
    assert stats.sign_test(5, 4) == stats.sign_test(30, 30) == stats.fisher_exact(3, 3, 3, 3) == 1


@pytest.mark.parametrize(
    ("shares", "expected"),
    [
        ((56, 70, 48, 80), (0.0524, 0.3339)),
        ((9, 10, 3, 10), (0.1705, 0.8090)),
        ((6, 7, 2, 7), (0.0582, 0.8062)),
        ((5, 56, 0, 29), (-0.0381, 0.1926)),
        ((0, 10, 0, 20), (-0.1611, 0.2775)),
        ((10, 10, 0, 20), (0.6791, 1.0)),
    ],
)
def test_newcombe_gives_the_published_intervals(shares, expected):
    """The examples of Newcombe, Statistics in Medicine 17 (1998), 873-890, method 10."""
    assert stats.newcombe(*shares) == pytest.approx(expected, abs=5e-5)


def test_newcombe_needs_trials_on_both_sides():
    assert stats.newcombe(3, 4, 0, 0) is stats.newcombe(0, 0, 3, 4) is None


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ((20, 5, 10, 15), (0.7 - 0.5) / (1 - 0.5)),
        ((45, 15, 25, 15), (0.6 - 0.54) / (1 - 0.54)),
        ((0, 5, 5, 0), -1),
        ((7, 0, 0, 3), 1),
        ((7, 3, 0, 0), 0),
        ((9, 0, 0, 0), None),
        ((0, 0, 0, 0), None),
    ],
)
def test_kappa(table, expected):
    labels = [tuple(cell) for cell, times in zip(["yy", "yn", "ny", "nn"], table) for _ in range(times)]
    assert stats.cohens_kappa(labels) == pytest.approx(expected)
