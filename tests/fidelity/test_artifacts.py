import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from other_formats import pdf
from support import measure, refusal, run, write_files

from wikiprobe.inputs.artifacts import read_artifact
from wikiprobe.inputs.files import Unreadable

PAGES = {"tea.md": "[[green-tea]] [[café]] [[oolong]]", "pot.md": "[[kettle]] [[lid]] [[spout]]"}


# Each holds green tea, café and kettle, adds Earl Grey, and hides the other concepts where a reader sees none.
ARTIFACTS = {
    "a.md": "# **Green** tea\n\nAt a café, [this](https://x.org/oolong) `kettle` made Earl Grey.\n## Next Heading",
    "a.txt": "    green\ntea at a CAFÉ: a kettle of Earl Grey, solid. https://x.org/oolong",
    "utf16.txt": "green tea\r\ncafé\r\nkettle\r\nEarl Grey".encode("utf-16"),
    "a.html": "<style>.lid{}</style><h1>Nice Title</h1><p class=spout>green <b>tea</b></p><p>caf&eacute;</p>"
    "<script>oolong</script><!-- lid --><li>kettle</li><li>Earl\n Grey</li><li>Milk",
    "a.svg": "<svg><text><tspan>green</tspan><tspan>tea</tspan></text><text><![CDATA[café]]></text>"
    "<g id='lid'><text>kettle</text><text>Earl Grey</text></g></svg>",
    "a.json": json.dumps({"lid": [{"q": "green\ntea?", "a": "café"}, 3], "Kettle": {"x": ["Earl Grey", "Milk"]}}),
    "fenced.json": '```json\n["green tea", "café", "kettle", "Earl Grey"]\n```',
    "a.jsonl": '{"q": "green tea, café"}\n{"q": "kettle of Earl Grey"}\n',
    "a.csv": '\ufeffq,a\r\n"green tea, café",kettle\r\nEarl Grey,Milk\r\n',
    "semicolons.csv": "q;a\ngreen <b>tea</b>;café\nkettle;Earl Grey\n".encode("cp1252"),
    "a.tsv": "green tea\tcafé, kettle\nEarl Grey\tMilk",
    "a.pdf": pdf("green tea at a café, a ket-", "tle of Earl Grey"),
}


@pytest.fixture
def arguments(tmp_path, make_vault):
    def write(name, content, pages=PAGES):
        artifact = write_files(tmp_path, {name: content}) / name
        return ["fidelity", "book", "--vault", make_vault(pages), "--artifact", artifact]

    return write


@pytest.mark.parametrize("name", ARTIFACTS)
def test_every_format_gives_the_same_estimate(arguments, name):
    data = measure(*arguments(name, ARTIFACTS[name]))
    assert [page["kept"] for page in data["pages"]] == [["kettle"], ["café", "green tea"]]
    assert data["invented_concepts"] == [{"concept": "earl grey", "files": [name]}]
    assert (data["mode"], data["coverage"], data["jaccard"]) == ("direct", 1 / 2, 3 / 7)


def test_it_gates_only_on_an_explicit_target(arguments):
    given_arguments = arguments("a.txt", "nothing of it")
    data = measure(*given_arguments)
    assert (data["fidelity"], data["target"], data["passed"]) == (0, None, None)
    assert "direct estimate" in run(*given_arguments).out
    assert measure(*given_arguments, "--target", 0.1, code=1)["passed"] is False


def test_a_page_without_concepts_needs_its_name_in_the_artifact(arguments):
    data = measure(*arguments("a.txt", "some tea", {"tea.md": "", "pot.md": "", "x.md": "[[y]]"}))
    assert [page["file"] for page in data["pages"] if page["survived"]] == ["wiki/concepts/tea.md"]


def test_markdown_adds_its_links_and_tags_but_not_its_sources(arguments):
    data = measure(*arguments("a.md", "---\ntags: [new]\n---\n[[urn]] [[sources/diary]]"))
    assert [entry["concept"] for entry in data["invented_concepts"]] == ["new", "urn"]


@pytest.mark.parametrize(
    ("content", "warning"),
    [("<p>Quiz</p><script>const cards = ['green tea']</script>", "more script"), ("<p>a</p>\n<!-- b", "line 2")],
)
def test_text_that_was_not_read_is_warned_about(arguments, content, warning):
    assert warning in measure(*arguments("a.html", content))["warnings"][0]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.md", " \n", "holds no text"),
        ("a.pdf", pdf(""), "holds no text"),
        ("a.pdf", pdf("tea")[:200], "not a PDF"),
        ("a.pdf", "green tea", "not a PDF"),
        ("a.json", '{"q": "tea', "not JSON"),
        ("a.json", "[" * 1_000_000, "nested too deeply"),
        ("a.pptx", b"PK\x03\x04green tea", "export it as"),
        ("a.docx", b"PK\x03\x04green tea", "not a Word file"),
        ("a.mp4", bytes(range(32)) * 9, "binary"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "bytes",
)
def test_an_unreadable_artifact_is_exit_2(arguments, name, content, cause):
    message = refusal(*arguments(name, content))
    assert cause in message
    assert name in message


def test_a_missing_artifact_is_exit_2_and_json_never_replaces_it(arguments):
    *flags, artifact = arguments("a.json", '["tea"]')
    assert "no such file" in refusal(*flags, artifact.with_name("gone.md"))
    assert "one of this command's inputs" in refusal(*flags, artifact, "--json", artifact)


@pytest.mark.parametrize(
    ("markup", "seen", "prose"),
    [
        ("<h1>Big <a href='x'>Pot</a> Sale</h1><p>One<br>Two", "Big Pot Sale|One Two", "One|Two"),
        ('<li>Earl <B title="a>b">Grey</B><li><img alt="A Cup">', "Earl Grey|A Cup", "Earl Grey"),
        ("<p>Burr <!-- -->Grinder<p>1 <<b title='x>y'>two</b>", "Burr Grinder|1 <two", "Burr Grinder|1 <two"),
        ("<svg><text>Green <![CDATA[Tea a<b]]></text><text>Pot</text>", "Green Tea a<b|Pot", "Green Tea a<b|Pot"),
        ('<script>"<!--"</script><template>Green Tea Leaves</template>', "Green Tea Leaves", "Green Tea Leaves"),
    ],
)
def test_html_is_parted_where_a_reader_sees_it_parted(markup, seen, prose):
    artifact = read_artifact(markup.encode(), "a.html")
    parted = ["|".join(filter(None, map(str.strip, text.split("\0")))) for text in (artifact.text, artifact.prose)]
    assert (parted, artifact.cautions) == ([seen, prose], ())


def test_a_long_table_without_end_tags():
    """No clock is read: at this length, a tree of nested cells would take minutes."""
    assert read_artifact(b"<table>" + b"<tr><td>tea<br>b<td>c" * 15_000, "a.html").text.count("tea") == 15_000


PIECES = ["<", ">", "<p>", "</", "<![", "<!--", "<script>", "&#", '"', ",", ";", "[", "]", "{", "\\ud800", "\n", "a"]


@given(st.lists(st.sampled_from(PIECES)), st.sampled_from(["a.html", "a.json", "a.csv", "a.txt"]))
def test_any_input_gives_text_or_a_reason(pieces, name):
    with contextlib.suppress(Unreadable):
        assert read_artifact("".join(pieces).encode(), name).text.encode().strip()
