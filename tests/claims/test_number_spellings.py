"""One number in two spellings, and two numbers that stand side by side."""

import pytest

from wikiprobe.probes.claim.wording import held_terms
from wikiprobe.text.specifics.extract import find_specifics
from wikiprobe.text.specifics.model import Quantity, Status
from wikiprobe.text.specifics.quote_search import Quoted, QuoteSearch
from wikiprobe.text.specifics.source import Source
from wikiprobe.text.terms import terms


def figures(text):
    return [one.meaning for one in find_specifics(text) if isinstance(one.meaning, Quantity)]


def holds(source, text):
    (figure,) = figures(text)
    return Source(source).look_up([figure])[figure] is Status.HELD


@pytest.mark.parametrize(
    ("spelled", "right", "wrong"),
    [
        ("it has two and a half million people", "it has 2.5 million people", "it has 2 million people"),
        ("it took three and a quarter hours", "it took 3.25 hours", "it took 3 hours"),
        ("it cost half a billion dollars", "it cost $500 million", "it cost $1 billion"),
        ("有七点二万名员工", "有7.2万名员工", "有2万名员工"),
        ("长十二点五公里", "长12.5公里", "长5公里"),
        ("涨了百分之三点五", "涨了3.5%", "涨了3%"),
    ],
)
def test_a_spelled_fraction_is_one_number(spelled, right, wrong):
    assert (holds(spelled, right), holds(right, spelled), holds(spelled, wrong)) == (True, True, False)


@pytest.mark.parametrize("text", ["一点一滴地积累", "下午三点十分开会"])
def test_a_saying_or_a_time_of_day_is_no_decimal(text):
    assert figures(text) == []


def test_a_number_in_words_shares_its_wording_with_its_digits():
    words, digits = "It has four hundred and eleven beds.", "It has 411 beds."
    assert terms(digits) <= held_terms(words, digits)
    assert terms(words) <= held_terms(digits, words)
    assert held_terms("It has 412 beds.", words) & terms(words) == terms("beds")


@pytest.mark.parametrize(
    ("source", "quote", "is_there"),
    [
        ("It rose by 45%. 5 years went by.", "5 years went by", True),
        ("成品率约 45%。5 年后停产", "5 年后停产", True),
        ("| it costs 15 | 20 |", "it costs 15", True),
        ("x\n1. It opened in 1987, 12 years late", "x It opened in 1987", True),
        ("It opened in 1987¹² at last", "It opened in 1987", True),
        ("It holds 10⁶ cells", "holds 10^6 cells", True),
        ("It holds 10⁶ cells", "holds 106 cells", False),
        ("It holds 10^6 cells", "holds 106 cells", False),
        ("It took 45 years", "5 years", False),
        ("It took 4.5 years", "5 years", False),
        ("It has 4,200 staff", "200 staff", False),
        ("It has 4 200 staff", "It has 4", False),
    ],
)
def test_a_quote_may_start_or_end_between_two_numbers_but_not_within_one(source, quote, is_there):
    assert bool(QuoteSearch(source).places([Quoted(quote)])[0]) is is_there


@pytest.mark.parametrize(
    ("source", "text", "status"),
    [
        ("10⁶", "10⁹", Status.MISSING),
        ("10^-3", "10^3", Status.MISSING),
        ("2³²", "2⁶⁴", Status.MISSING),
        ("10⁶", "10^6", Status.HELD),
        ("1,000,000", "10⁶", Status.HELD),
        ("2^{32}", "2³²", Status.HELD),
        ("10⁻³", "10^-3", Status.HELD),
    ],
)
def test_an_exponent_is_part_of_its_number(source, text, status):
    (specific,) = find_specifics(f"It has {text} cells.")
    assert Source(f"It has {source} cells.").look_up([specific.meaning]) == {specific.meaning: status}
