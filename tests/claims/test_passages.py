from hypothesis import given
from hypothesis import strategies as st

from wikiprobe.text.passages import GAP, relevant_passages

FILLER = "The weather was mild and the road was long. " * 200


def test_a_source_that_fits_is_kept_whole():
    assert relevant_passages("Tea is hot.", "coffee", 11) == "Tea is hot."


def test_each_part_of_a_claim_gets_its_passage():
    source = f"{'Oolong is rolled by hand. ' * 100}{FILLER}The kiln reaches 90 degrees. {FILLER}"
    kept = relevant_passages(source, "Oolong is rolled by hand and dried in a kiln.", 900)
    assert kept.index("Oolong is rolled by hand.") < kept.index(GAP) < kept.index("The kiln reaches 90 degrees.")


def test_chinese_is_found_without_spaces():
    source = "今天天气很好，我们去公园散步。" * 300 + "绿茶要用八十度的水。" + "他们在河边看书。" * 300
    assert "绿茶要用八十度的水。" in relevant_passages(source, "泡绿茶的水温", 500)


@given(st.text("ab 茶。\n.", max_size=1500), st.text("ab 茶", max_size=10), st.integers(0, 900))
def test_the_budget_holds_and_every_piece_is_the_sources_own(source, claim, budget):
    kept = relevant_passages(source, claim, budget)
    assert len(kept) <= budget
    assert bool(kept) == bool(source and budget)
    position = 0
    for piece in kept.split(GAP):
        position = source.index(piece, position) + len(piece)
