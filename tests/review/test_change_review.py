import pytest
from scripted import chat
from support import measure

from wikiprobe.api import open_vault
from wikiprobe.review.change import review_of_change
from wikiprobe.review.items import Answer
from wikiprobe.review.outcome import Outcome
from wikiprobe.review.sheet import sheet_parts
from wikiprobe.text.passages import Passage

NOTE = "The board did not approve a second kiln. Tea is sold in tins."
RULE = "Pickers never work on rainy days."
ADDED = ["The board approved a second kiln.", "Pickers work on rainy days too.", "Goats guard the kiln."]
PAGE, TWIN, OLD = (f"wiki/concepts/{name}.md" for name in ("kiln", "twin", "pickers"))
LOST = "The kiln was built of river clay."


@pytest.fixture
def review(make_vault):
    lines = [*ADDED, "Tea is sold in tins."]
    head = "---\nsources: [raw/new.md]\n---\n"
    files = {"raw/new.md": NOTE, PAGE: head + "\n".join(lines), TWIN: head + ADDED[2], OLD: f"{head}{RULE}\n{LOST}"}
    added = [*(Passage(PAGE, line, text) for line, text in enumerate(lines, 4)), Passage(TWIN, 4, ADDED[2])]
    return review_of_change(open_vault(make_vault(files)), ["raw/new.md"], added, [Passage(PAGE, 9, LOST)])


def test_the_sheet_has_the_note_once_and_the_closest_statements(review):
    assert [item.text for item in review.items] == [*ADDED, ADDED[2], LOST]
    [sheet] = sheet_parts(review)
    assert sheet.count(NOTE) == 1
    assert f"{OLD}:4: {RULE}" in sheet


def test_an_old_copy_on_another_page_does_not_excuse_a_removal(review):
    assert OLD not in {other.file for other in review.items[-1].others}


@pytest.mark.parametrize(
    ("number", "answer", "status", "is_fault"),
    [
        (0, Answer("distorts", "did not approve"), "accepted", True),
        (0, Answer("distorts", "refused to approve"), "rejected", False),
        (0, Answer("fine"), "rejected", False),
        (1, Answer("contradicts", RULE), "accepted", True),
        (1, Answer("fine", RULE), "overruled", False),
        (1, Answer("contradicts"), "rejected", False),
        (2, Answer("fine", ADDED[2]), "rejected", False),
        (2, Answer("fine", "no fact"), "accepted", False),
        (2, Answer("not-in-notes"), "accepted", False),
        (4, Answer("loses"), "accepted", False),
    ],
)
def test_a_verdict_counts_only_with_a_quotation_from_before_the_change(review, number, answer, status, is_fault):
    item = review.items[number]
    outcome = Outcome.of(review, {item.id: answer})
    assert (outcome.judged[item.id].status, outcome.judged[item.id].is_fault) == (status, is_fault)
    assert len(outcome.unchecked) == 4 + (status == "rejected")


def test_a_fault_says_where_its_quotation_stands(review):
    [finding] = Outcome.of(review, {review.items[1].id: Answer("contradicts", RULE)}).findings
    assert finding.found == (OLD, 4, RULE)


def test_a_model_answers_added_and_removed_sentences(make_vault, scripted_server):
    def reply(request):
        asked = request.json["messages"][-1]["content"]
        verdict = ("distorts", "did not approve") if ADDED[0] in asked.split("<sentence")[1] else ("loses", "")
        return chat({"verdict": verdict[0], "quote": verdict[1], "why": ""})

    old, new = (
        make_vault({"raw/new.md": NOTE, PAGE: f"---\nsources: [raw/new.md]\n---\n{body}"}) for body in (LOST, ADDED[0])
    )
    model = ("--llm-judge", "--llm-url", scripted_server(reply).url, "--llm-model", "m")
    answers = measure("check", "--vault", new, "--against", old, *model, code=1)["review"]["answers"]
    assert [(one["text"], one["verdict"], one["status"]) for one in answers] == [
        (ADDED[0], "distorts", "accepted"),
        (LOST, "loses", "accepted"),
    ]


def test_of_many_new_notes_a_page_gets_only_its_own_in_full(make_vault):
    notes = {f"raw/{name}.md": f"{NOTE}\n\n" + "It rained all day.\n\n" * 200 + f"End of {name}." for name in "vwxyz"}
    vault = open_vault(make_vault({**notes, PAGE: f"---\nsources: [raw/z.md]\n---\n{ADDED[0]}"}))
    [sheet] = sheet_parts(review_of_change(vault, list(notes), [Passage(PAGE, 4, ADDED[0])], []))
    assert [name for name in "vwxyz" if f"End of {name}." in sheet] == ["z"]


def test_a_finding_names_its_sentence_only_if_that_is_gone(review):
    added, removed = review.items[0], review.items[4]
    answers = {added.id: Answer("distorts", "did not approve", "Reversed."), removed.id: Answer("loses")}
    assert [one.message for one in Outcome.of(review, answers).findings] == [
        "the reader: Reversed.",
        f'the reader, of the removed "{LOST}": no reason given',
    ]


def test_the_line_that_cites_a_note_is_no_item(make_vault):
    lines = ["File: board-minutes.md", "File: other-minutes.md", "The kiln was praised in: board-minutes.md"]
    vault = open_vault(make_vault({"raw/board-minutes.md": NOTE, PAGE: "\n\n".join(lines)}))
    added = [Passage(PAGE, 2 * number + 1, text) for number, text in enumerate(lines)]
    assert [item.text for item in review_of_change(vault, ["raw/board-minutes.md"], added, []).items] == lines[1:]


def test_a_long_note_is_not_shown_again_when_the_language_changes_from_sentence_to_sentence(make_vault):
    notes = {"raw/leaf.md": "The leaf is dried in the sun. " * 700, "raw/root.md": "The root is cut in two. " * 600}
    vault = open_vault(make_vault({**notes, PAGE: "---\nsources: [raw/leaf.md, raw/root.md]\n---\nIt is dried."}))
    wordings = ("It is kept in the dark for {} days.", "晒干以后要在暗处存放{}天才能出售。")
    added = [Passage(PAGE, 4, wording.format(days)) for days in range(4) for wording in wordings]
    parts = sheet_parts(review_of_change(vault, list(notes), added, []))
    assert [(part.count("## A note in full"), part.count("## Item")) for part in parts] == [(1, 4), (1, 4)]
