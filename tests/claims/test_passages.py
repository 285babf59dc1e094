import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikiprobe.text.passages import GAP, LongSource, Passage, PassageIndex, as_paragraphs, as_sentences

FILLER = "The weather was mild and the road was long. " * 200


def test_a_source_that_fits_is_kept_whole():
    assert LongSource("Tea is hot.").bearing_on("coffee", 11) == "Tea is hot."


def test_each_part_of_a_claim_gets_its_passage():
    source = f"{'Oolong is rolled by hand. ' * 100}{FILLER}The kiln reaches 90 degrees. {FILLER}"
    kept = LongSource(source).bearing_on("Oolong is rolled by hand and dried in a kiln.", 900)
    assert kept.index("Oolong is rolled by hand.") < kept.index(GAP) < kept.index("The kiln reaches 90 degrees.")


def test_chinese_is_found_without_spaces():
    source = "今天天气很好，我们去公园散步。" * 300 + "绿茶要用八十度的水。" + "他们在河边看书。" * 300
    assert "绿茶要用八十度的水。" in LongSource(source).bearing_on("泡绿茶的水温", 500)


@given(st.text("ab 茶。\n.", max_size=1500), st.text("ab 茶", max_size=10), st.integers(0, 900))
def test_the_budget_holds_and_every_piece_is_the_sources_own(source, claim, budget):
    kept = LongSource(source).bearing_on(claim, budget)
    assert len(kept) <= budget
    assert bool(kept) == bool(source and budget)
    position = 0
    for piece in kept.split(GAP):
        position = source.index(piece, position) + len(piece)


def test_the_scores_are_bm25s():
    texts = ["tea tea leaf", "tea pot", "kettle pot lid handle spout", "tea"]
    index = PassageIndex(Passage("a.md", line, text) for line, text in enumerate(texts, 1))
    weight, usual_size = math.log(1 + 5 / 4), 11 / 4
    assert index.holders("tea")[0] == pytest.approx(weight * 2 * 2.2 / (2 + 1.2 * (0.25 + 0.75 * 3 / usual_size)))
    assert [passage.line for passage in index.best("Which pots are for teas?", 9)] == [2, 4, 1, 3]


@pytest.mark.parametrize(
    ("text", "query", "language"),
    [
        ("Дорога была долгой.\n\nЗелёные листья сушат паром.", "Как сушат зелёный лист?", None),
        ("路很长。\n\n绿茶要用八十度的水。", "泡绿茶的水温", None),
        ("Der Weg war lang.\n\nDie Blätter trocknen.", "Was wird aus den Blättern?", "German"),
    ],
)
def test_a_passage_is_found_with_its_file_and_line(text, query, language):
    index = PassageIndex(as_sentences("a.md", text), language)
    assert index.best(query, 5) == [Passage("a.md", 3, text.split("\n")[2])]


@given(st.text("ab 茶。\n.", max_size=300))
def test_paragraphs_make_up_the_text_and_start_on_their_line(text):
    found = as_paragraphs("a.md", text, 40)
    assert "".join(passage.text for passage in found) == text
    assert all(one.text.split()[0] in text.split("\n")[one.line - 1] for one in found if one.text.strip())
