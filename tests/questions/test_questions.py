import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import measure, refusal, run

from wikiprobe.errors import CannotMeasure
from wikiprobe.probes.question.answer import Wording
from wikiprobe.probes.question.questions_file import Question, parse_questions

HEAD = "---\nsources: [Notes/tea.md]\n---\n"
TEA = {
    "Notes/tea.md": "# Tea\n\nSteep green tea for 2 minutes.\n\nOolong comes from Fujian.\n\nWarm the pot, a kyusu.\n",
    "green-tea.md": HEAD + "# Green tea\n\nGreen tea takes a 2-minute steep.\n",
    "kyusu.md": HEAD + "# Vessels\n\n\nThe Japanese use a kyusu.\n",
    "bus.md": HEAD + "# Buses\n\nLine 80 goes to the harbour.\n",
}


@pytest.fixture
def asking(make_vault, tmp_path):
    def flags(files, *rows):
        (tmp_path / "questions.csv").write_text("\n".join(["question,answers", *rows]), "utf-8")
        return "question", "--vault", make_vault(files), "--questions", tmp_path / "questions.csv"

    return flags


def outcomes(data):
    return [(one["outcome"], one["file"], one["line"]) for one in data["list"]]


def test_each_outcome_with_its_line(asking):
    rows = ["How long to steep green tea?,2 minutes", "Which pot is warmed?,kyusu", "Where is oolong from?,Fujian"]
    data = measure(*asking(TEA, *rows, "How hot is the water for green tea?,80"))
    assert outcomes(data) == [
        ("found", "wiki/concepts/green-tea.md", 6),
        ("not retrieved", "wiki/concepts/kyusu.md", 7),
        ("not in the wiki", "Notes/tea.md", 5),
        ("nowhere", None, None),
    ]
    assert (data["questions"], data["found"]) == (4, {"wiki": 1, "notes": 3, "control": 0})
    assert data["intervals"]["wiki"] == pytest.approx([0.0456, 0.6994], abs=1e-4)  # Wilson's interval of 1 in 4.


def test_every_answer_is_required_in_any_wording(asking):
    data = measure(*asking(TEA, "Green tea?,2 minutes; Fujian", "Green tea?,Fujian|two minutes"))
    assert [(one["outcome"], one["answer"]) for one in data["list"]] == [
        ("not in the wiki", "Fujian"),
        ("found", "Fujian|two minutes"),
    ]


def test_words_limit_what_is_retrieved(asking):
    flags = asking({"a.md": "Black tea, black tea and more black tea.", "b.md": "Tea from Assam."}, "Black tea?,Assam")
    assert measure(*flags)["found"] == {"wiki": 1, "notes": None, "control": None}
    assert outcomes(measure(*flags, "--words", "5")) == [("not retrieved", "wiki/concepts/b.md", 1)]


@pytest.mark.parametrize(
    ("page", "row"),
    [
        ("乌龙茶产自福建省，要冲泡三分钟。", "乌龙茶的产地是哪里？,福建；3分钟"),
        ("Улуны выращивают в горных провинциях.", "Где выращивается улун?,горная провинция"),
    ],
)
def test_other_languages(asking, page, row):
    flags = asking({"a.md": "Кофе 咖啡.", "b.md": page}, row)
    assert outcomes(measure(*flags)) == [("found", "wiki/concepts/b.md", 1)]


@pytest.mark.parametrize(
    ("answer", "text", "stands"),
    [
        ("5 minutes", "a 5-minute wait", True),
        ("5 minutes", "2.5 minutes", False),
        ("5 minutes", "15 minutes", False),
        ("5 minutes", "5 hours", False),
        ("4MB", "at most 4 MB", True),
        ("10 000", "some 10,000 notes", True),
        ("64 characters", "at least 64 chars", True),
        ("64 characters", "64 pages", False),
        ("44", "44.5", False),
        ("SHA-256", "use sha256", True),
        ("MIT", "commit it", False),
        ("C++", "written in C#", False),
        ("C", "written in C++", False),
        ("report-to", "the report", False),
        ("/memories", "the memory tool", False),
        ("archive", "[a copy](https://web.archive.org/x)", False),
        ("example.org", "[the site](https://example.org/x)", True),
    ],
)
def test_how_an_answer_may_be_written(answer, text, stands):
    assert Wording(answer, None).stands_in(text) is stands


def test_a_note_that_was_not_read_counts_against_the_gates_that_it_bears_on(asking):
    rows = "How long to steep green tea?,2 minutes", "Who wrote on tea?,Lu Yu"
    assert run(*asking(TEA, *rows), "--require", "counts.not_in_the_wiki==0").code == 0
    flags = asking({**TEA, "Notes/scan.pdf": b"%PDF-1.4 no text"}, *rows)
    failed = run(*flags, "--require", "counts.not_in_the_wiki==0")
    assert failed.code == 1 and "could be 1" in failed.err and "Notes/scan.pdf" in failed.err
    assert run(*flags, "--require", "found.notes>=1").code == 1
    assert run(*flags, "--require", "found.wiki>=1").code == 0


def test_an_answer_that_stands_in_its_question_is_pointed_out(asking):
    assert "Is a kyusu a pot?" in run(*asking(TEA, "Is a kyusu a pot?,kyusu")).err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: the file ends without a question"),
        ("question,answers\n", "line 1: the file ends without a question"),
        ("question,reply\nWhy?,So\n", "line 1: the first row must name"),
        ('question,answers\n"Why,\nthen?",So\nHow?,\n', "line 4: the question needs `answers`"),
        ("question,answers\nWho, and when?,1948\n", "line 2: more cells"),
        ('question,answers\n"Who?,Me\n', "line 2: a cell's quotation marks"),
        ("question,answers\nWho?,['Me']\n", "line 2: write several answers"),
        (
            '{"question": "Why?", "answers": ["So"]}\n\n{"question": "How?", "answers": []}',
            "line 3: the question needs",
        ),
        ('{"question": "Why?", "answers": [true]}', "line 1: each of the `answers`"),
        ('{"question": "Why?", "answers": ["So"]}\n{"question": ', "line 2: not JSON"),
    ],
)
def test_a_bad_file_is_exit_2_with_the_line(make_vault, tmp_path, text, message):
    (tmp_path / "questions").write_text(text, "utf-8")
    assert message in refusal("question", "--vault", make_vault(TEA), "--questions", tmp_path / "questions")


PHRASES = st.text('ab茶я5,"', max_size=6).map("x{}".format)
QUESTIONS = st.builds(Question, PHRASES, st.lists(st.lists(PHRASES, min_size=1, max_size=2), min_size=1, max_size=3))


@given(st.lists(QUESTIONS, min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_questions_come_back_as_they_were_saved(questions, delimiter):
    records = [{"question": one.text, "answers": list(map("|".join, one.answers))} for one in questions]
    table = io.StringIO()
    rows = [["Answer", "Question"], *(["; ".join(one["answers"]), one["question"]] for one in records)]
    csv.writer(table, delimiter=delimiter, lineterminator="\n").writerows(rows)
    lines = "\n".join(map(json.dumps, records))
    for text in (table.getvalue(), lines, f"```json\n# Mine\n{lines}\n```\n", json.dumps(records, indent=1)):
        assert parse_questions(text, "") == questions


@given(
    st.lists(st.sampled_from(["question,answers\n", '{"question":', '"answers":', *'"a,;|\n\r\0[]{}1']), max_size=12)
)
def test_any_text_gives_questions_or_a_message(pieces):
    try:
        assert all(question.answers for question in parse_questions("".join(pieces), ""))
    except CannotMeasure as error:
        assert ", line " in str(error)


@given(st.text("aZя茶 015.,-%/+°", max_size=8).map(lambda text: " ".join(f"x {text}".split())))
def test_an_answer_stands_in_its_own_words(answer):
    assert Wording(answer, None).stands_in(f"It is {answer}")
