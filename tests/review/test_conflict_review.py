import pytest
from review_support import items_in, line_of
from scripted import chat
from support import measure, run

ONE, OTHER = "Green tea steeps at 80 °C.", "Green tea steeps at 95 °C."


@pytest.fixture
def command(make_vault):
    pages = {name: f"---\nsources: [raw/n.md]\n---\n{body}\n" for name, body in {"a.md": ONE, "b.md": OTHER}.items()}
    return "conflict", "--vault", make_vault({**pages, "raw/n.md": ONE})


@pytest.mark.parametrize(
    ("verdict", "quote", "code", "confirmed", "unchecked"),
    [("fine", "", 0, 0, 0), ("contradicts", OTHER, 1, 1, 0), ("contradicts", "It steeps at 70 °C", 1, 0, 1)],
)
def test_a_reader_clears_or_confirms_a_pair(command, tmp_path, verdict, quote, code, confirmed, unchecked):
    sheet, answers = tmp_path / "sheet.md", tmp_path / "answers.jsonl"
    assert measure(*command, "--review", sheet)["review"] is None
    assert f"wiki/concepts/b.md:4: {OTHER}" in sheet.read_text("utf-8")
    answers.write_text(line_of(items_in(sheet.read_text("utf-8"))[ONE], verdict, quote), "utf-8")
    review = measure(*command, "--verdicts", answers, code=code)["review"]
    assert (review["verdicts"]["contradicts"], review["unchecked"]) == (confirmed, unchecked)


def test_a_model_answers_the_same_item(command, scripted_server):
    server = scripted_server(chat({"quote": OTHER, "verdict": "contradicts", "why": "The note says 80."}))
    outcome = run(*command, "--llm-judge", "--llm-url", server.url, "--llm-model", "m")
    assert outcome.code == 1
    assert f"The reader: The note says 80.\n  wiki/concepts/a.md:4\n    {ONE}\n  wiki/concepts/b.md:4" in outcome.out
