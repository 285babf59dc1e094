import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import measure, run

from wikiprobe.text.languages import ENGLISH
from wikiprobe.text.specifics.figures import figures_in

NOTE = "Green tea steeps at 80 °C. Black tea steeps at 95 °C."


@pytest.fixture
def conflicts(make_vault):
    def between(*bodies, note=NOTE):
        pages = dict(zip(("brewing.md", "kettles.md", "cups.md", "pots.md"), bodies))
        files = {name: f"---\nsources: [raw/n.md]\n---\n{body}\n" for name, body in pages.items()}
        return measure("conflict", "--vault", make_vault({**files, "raw/n.md": note}))

    return between


def test_both_sentences_and_which_one_the_notes_bear_out(conflicts):
    result = conflicts("Green tea steeps at 80 °C.", "Boil it.\nGreen tea steeps at 95 °C.")
    one = {"file": "wiki/concepts/brewing.md", "line": 4, "text": "Green tea steeps at 80 °C.", "value": "80 °C"}
    other = {"file": "wiki/concepts/kettles.md", "line": 5, "text": "Green tea steeps at 95 °C.", "value": "95 °C"}
    assert result["conflicts"] == [{"a": {**one, "in_notes": True}, "b": {**other, "in_notes": False}}]
    assert result["compared"] == 1


def test_a_note_may_give_the_figure_as_a_field(conflicts):
    said = "leaf-sorter ({} stars) grades dried leaves."
    note = "---\ntitle: leaf-sorter\nstars: 20\n---\nleaf-sorter grades dried leaves."
    (found,) = conflicts(said.format(120), said.format(20), note=note)["conflicts"]
    assert (found["a"]["in_notes"], found["b"]["in_notes"]) == (False, True)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The Marukyu estate employs 45 pickers.", "The Marukyu estate now employs 60 pickers, all local."),
        ("Green tea steeps at 70–80 °C.", "Green tea steeps at 95 °C."),
        ("Green tea steeps at under 80 °C.", "Green tea steeps at 95 °C."),
        ("Green tea steeps at no more than 80 °C.", "Green tea steeps at 95 °C."),
        ("Green tea is stored at -18 °C.", "Green tea is stored at 18 °C."),
        ("Green tea steeps at not more than 80 °C.", "Green tea steeps at 95 °C."),
        ("Green tea holds 2.0 mg of fluoride.", "Green tea holds 2.4 mg of fluoride."),
        ("绿茶冲泡水温为 80 摄氏度。", "绿茶冲泡水温为 95 摄氏度。"),
        ("Зелёный чай заваривают 40 секунд.", "Зелёный чай заваривают 90 секунд."),
    ],
)
def test_these_conflict(conflicts, one, other):
    assert len(conflicts(one, other)["conflicts"]) == 1


@pytest.mark.parametrize(
    "bodies",
    [
        ("Green tea steeps at 80 °C.", "Black tea steeps at 95 °C."),
        ("Green tea steeps at 80 °C.", "Green tea steeps at 79.6 °C."),
        ("Green tea steeps at 70 to 85 °C.", "Green tea steeps at 80 °C."),
        ("Green tea steeps at about 75 °C.", "Green tea steeps at 80 °C."),
        ("Green tea steeps at over 60 °C.", "Green tea steeps at 80 °C."),
        ("Green tea steeps at 80 °C.", "Green tea steeps at 176 °F."),
        ("Green tea steeps at no more than 90 °C.", "Green tea steeps at 80 °C."),
        ("Green tea steeps at 80 °C.", "Green tea should never steep at 95 °C."),
        ("The estate employs 1,200 pickers.", "The estate employs 1,238 pickers."),
        ("The estate employed 45 pickers in 2019.", "The estate employed 60 pickers in 2024."),
        ("The estate was sold in 2019.", "The estate was sold in 2024."),
        ("The kettle ships with Firmware 2.1 installed.", "The kettle ships with Firmware 3.4 installed."),
        ("It holds water for 4 cups of tea.", "It holds water for 6 cups of tea."),
        ("Review status: 3 claims weakened.", "Review status: 5 claims weakened."),
        ("| Green tea steeps | 80 °C |", "| Green tea steeps | 95 °C |"),
        tuple(f"The daily summary covers {number} pages." for number in (12, 25, 47, 63)),
    ],
)
def test_these_do_not(conflicts, bodies):
    result = conflicts(*bodies)
    assert result["conflicts"] + result["candidates"] == []


def test_finding_none_is_said_to_prove_nothing(make_vault):
    assert "no proof" in run("conflict", "--vault", make_vault({"tea.md": "Tea."})).out


@given(
    st.lists(st.sampled_from([*"0159.,-–%$~+ ", " to ", " kg", " cups", "over ", "万", "e9"]), max_size=14).map("".join)
)
def test_a_figure_stands_in_its_sentence_and_agrees_with_itself(text):
    for figure in figures_in(text, "a.md", 1, ENGLISH):
        assert figure.written in text and figure.agrees_with(figure)


def test_three_values_and_a_note_with_two_figures_in_one_sentence(conflicts):
    note = "Green tea steeps at 80 °C and black tea steeps at 95 °C."
    found = conflicts(*(f"Green tea steeps at {degrees} °C." for degrees in (80, 95, 60)), note=note)["conflicts"]
    sides = {side["value"]: side["in_notes"] for pair in found for side in pair.values()}
    assert sides == {"80 °C": True, "95 °C": False, "60 °C": False}


@pytest.mark.parametrize(("said", "conflict"), [("about -20", 0), ("below -10", 0), ("about -30", 1)])
def test_a_word_before_a_minus_counts(conflicts, said, conflict):
    found = conflicts(f"Green tea is stored at {said} °C.", "Green tea is stored at -18 °C.")
    assert len(found["conflicts"]) == conflict


def test_pages_that_are_each_true_to_their_notes_are_only_candidates(make_vault):
    files = {}
    for name, days in (("spring", 4), ("autumn", 15)):
        said = f"The green tea order was shipped after {days} days in the store."
        files |= {f"raw/{name}.md": said, f"{name}.md": f"---\nsources: [raw/{name}.md]\n---\n{said}"}
    result = measure("conflict", "--vault", make_vault(files))
    assert (result["conflicts"], len(result["candidates"])) == ([], 1)
