import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import run, write_files

from wikiprobe.text.specifics.finder import Finder
from wikiprobe.text.specifics.quote_search import Quoted, QuoteSearch

NOTE = """# Tea

The **leaves** are [rolled](a.md), then<br>dried.
A tin costs 150 or 1.5.
1. Wilt
2. Fire
茶很烫，要小心。"""


@pytest.mark.parametrize(
    ("quote", "line"),
    [
        ("the leaves are rolled then dried", 3),
        ("are [[concepts/x|rolled]], then dried. A tin", 3),
        ("The leaves … dried", 3),
        ("A tin costs [...] 1.5", 4),
        ("Wilt, fire", 5),
        ("1. Wilt 2. Fire", 5),
        ("茶很烫 要小心", 7),
        ("dried … The leaves", None),
        ("A tin costs 15", None),
        ("150 or 15", None),
        ("...", None),
    ],
)
def test_word_for_word(quote, line):
    [place] = QuoteSearch(NOTE).places([Quoted(quote)])
    assert (place and place.line) == line


def test_words_scattered_over_a_note_are_no_passage():
    note = ("and so forth, " * 60).join(["green", "leaves", "dry", "slowly", "outdoors"])
    assert QuoteSearch(note).closest([Quoted("green leaves dry slowly outdoors")], 0.6) == [None]


def test_a_fences_language_and_a_wrapped_address_are_markup():
    note = "See [the guide](\nhttps://example.org/tea):\n```python\nsteep(3)\n```"
    assert QuoteSearch(note).places([Quoted("See the guide: steep(3)")]) == [(1, 0, (1, 4))]


def test_a_passage_is_found_by_one_rare_word_among_common_ones():
    note = "these green leaves turn quite dark. " * 500 + "\nthese green leaves turn bitter"
    [likeness] = QuoteSearch(note).closest([Quoted("these green leaves never turn bitter")], 0.6)
    assert (likeness.share, likeness.line) == (5 / 6, 2)


def longest_common(left, right):
    row = [0] * (len(right) + 1)
    for word in left:
        above, row = row, [0]
        for at, other in enumerate(right):
            row.append(above[at] + 1 if word == other else max(above[at + 1], row[at]))
    return row[-1]


_WORDS = st.sampled_from(["ant", "bee", "cat", "dog", "eel", "fox"])


@given(st.lists(_WORDS, min_size=4, max_size=12), st.lists(_WORDS, min_size=1, max_size=4))
def test_the_share_is_that_of_the_longest_common_subsequence(words, extra):
    passage = words[:2] + extra[:2] + words[3:]
    quote = words + extra[2:]
    [likeness] = QuoteSearch("zzz " * 99 + "\n" + " ".join(passage) + " zzz" * 99).closest(
        [Quoted(" ".join(quote))], 0.1
    )
    assert likeness.share == longest_common(quote, passage) / len(quote)
    assert longest_common(quote, likeness.passage.split()) == longest_common(quote, passage)
    assert likeness.line == 2


def test_the_automaton_finds_what_a_plain_search_finds_across_its_chunks():
    text = "".join(f"{number}茶" for number in range(30_000))
    needles = ["1", "茶", text[65_530:65_545], *(f"茶{number}茶" for number in range(0, 31_000, 997))]
    expected = {}
    for needle in needles:
        if (first := text.find(needle)) >= 0:
            expected[needle] = [at for at in (first, text.find(needle, first + 1)) if at >= 0]
    assert Finder(needles).offsets(text, 2) == expected


@pytest.mark.parametrize("order", [1, -1])
def test_a_number_in_words_is_the_wording_of_its_digits(tmp_path, order):
    source, text = ["The inn has four hundred and nineteen rooms.", "The inn has 419 rooms."][::order]
    write_files(tmp_path, {"source.md": source, "text.md": text})
    assert run("claim", "--source", tmp_path / "source.md", "--text", tmp_path / "text.md").code == 0
