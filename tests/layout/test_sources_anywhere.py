import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import measure, write_files
from wikis import INGESTED, PAGES, drinks, frontmatter

from wikiprobe.api import open_vault
from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.sections import SectionTitles

PAGE = "wiki/concepts/page.md"
TITLE = "A Long History of Green Tea in Shizuoka"


def nothing(_):
    return "", ""


@pytest.mark.parametrize(
    ("source_page", "note", "text"),
    [
        (frontmatter("original: raw/x.md"), "raw/x.md", "Text."),
        ("**Raw:** `raw/My Note.md`", "raw/My Note.md", "Text."),
        ("**Raw:** `raw/clips/A $3 talk_/`", "raw/clips/A $3 talk_/text.md", "Text."),
        ("- Datei: raw/My Note.md", "raw/My Note.md", "Text."),
        (frontmatter("file: papers/x.md"), "raw/papers/x.md", "Text."),
        (frontmatter("file: old/papers/x.md"), "raw/papers/x.md", "Text."),
        (frontmatter("file: raw/x.pdf"), "raw/x.pdf.txt.md", "Text."),
        (frontmatter("link: https://www.example.org/x/"), "raw/x.md", frontmatter("url: http://example.org/x?utm_a=1")),
        (frontmatter("link: https://example.org/x"), "raw/x.md", "Source: https://example.org/x\n\nText."),
        (frontmatter("link: https://arxiv.org/abs/2501.01234"), "raw/2501.01234v2.md", "Text."),
        (f"# {TITLE}", "raw/x.md", f"{TITLE.upper()}\nby someone"),
    ],
)
def test_how_a_source_page_names_its_note(make_vault, source_page, note, text):
    files = {PAGE: frontmatter("sources: [s]"), "wiki/sources/s.md": source_page, "raw/deep/papers/x.md": "Other."}
    assert open_vault(make_vault({**files, note: text})).origins.notes_of_page(PAGE) == [note]


def test_the_word_that_all_source_pages_bear_is_no_part_of_their_names(make_vault):
    files = {
        f"{folder}/{name.format(note)}.md": "Text."
        for folder, name in (("wiki/sources", "{}-digest"), ("raw", "{}"))
        for note in INGESTED
    }
    assert len(open_vault(make_vault({**files, PAGE: ""})).ingested) == len(INGESTED)


@pytest.mark.parametrize("gone", ["/home/me/keps/kubelet/README.md", "raw/papers/main.md", "raw/b/notes.md"])
def test_no_namesake_stands_in_for_a_file_that_is_gone(make_vault, gone):
    files = {
        "./README.md": "Mine.",
        "slides/main.md": "Slides.",
        "raw/a/notes.md": "Other.",
        "raw/a/README.md": "A tool.",
    }
    files |= {PAGE: frontmatter(f"sources: [{gone}]"), "wiki/sources/notes.md": frontmatter(f"source_file: {gone}")}
    assert open_vault(make_vault(files)).ingested == set()


def test_a_folder_that_has_moved_is_followed(tmp_path):
    files = {path.replace("raw/", "archive/2026/"): text for path, text in drinks(summaries=None).items()}
    assert len(open_vault(write_files(tmp_path, files)).ingested) == len(INGESTED)


@pytest.mark.parametrize("listed", ["[Tea, a history.md, pot.md]", '["Tea, a history.md", pot.md]', "pot.md, cup.md"])
def test_commas_in_and_between_names(make_vault, listed):
    files = {
        PAGE: frontmatter(f"sources: {listed}"),
        **dict.fromkeys(["raw/Tea, a history.md", "raw/pot.md", "raw/cup.md"], "A"),
    }
    assert [origin.kind for origin in open_vault(make_vault(files)).origins.of_page[PAGE]] == ["note", "note"]


@pytest.mark.parametrize("form", ["object", "list", "table"])
def test_a_manifest(tmp_path, form):
    made = {f"raw/{n}-article.md": [f"concepts/{page}.md" for page, own in PAGES.items() if n in own] for n in INGESTED}
    rows = "".join(f"| {note} | {' '.join(f'[[{page}]]' for page in pages)} |\n" for note, pages in made.items())
    manifest = {
        "object": {".manifest.json": json.dumps({"files": {note: {"wrote": pages} for note, pages in made.items()}})},
        "list": {"wiki/done.json": json.dumps([{"from": note, "to": pages} for note, pages in made.items()])},
        "table": {"wiki/log.md": f"| source | pages |\n|---|---|\n{rows}"},
    }[form]
    vault = open_vault(write_files(tmp_path, {**drinks(summaries=None, origins=nothing), **manifest}))
    assert {page.stem: len(vault.origins.notes_of_page(page.path)) for page in vault.pages} == {
        page: len(own) for page, own in PAGES.items()
    }


def test_failing_all_else_a_page_rests_on_the_sources_that_it_links_to(tmp_path):
    files = {**drinks(), PAGE: "As [[on-tea]] has it, [[water]] matters more than one would think at first."}
    assert open_vault(write_files(tmp_path, files)).origins.notes_of_page(PAGE) == ["raw/tea-article.md"]


def test_lint_names_the_place_of_a_source_that_leads_nowhere(tmp_path):
    def line(targets):
        return "", "\nSource: " + ", ".join(f"{target}.md" for target in targets)

    files = {
        **drinks(summaries=None, origins=line),
        PAGE: "On [[water]], in enough words for a page.\n\nSource: raw/gone.md",
    }
    found = measure("lint", "--vault", write_files(tmp_path, files))["findings"]
    assert [(one["file"], one["line"]) for one in found if one["rule"] == "unresolved-source"] == [(PAGE, 3)]


PIECES = [
    "[[a]]", "[b](c.md)", "raw/d.md", "`raw/e f.pdf`", "https://x.org/y.md", "Label: ", "**Bold**", "- ", "## H",
    "[^1]: ", "^[g.md]", "```", "|", " ", "\n", "\n\n", "word", "：", "(", "[",
]  # fmt: skip


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_whatever_a_place_holds_stands_there_in_the_text(text):
    document = Document("a.md", text, SectionTitles(labels=["label", "bold"]))
    pointers = document.references.entries
    assert all(0 <= one.start < one.end <= len(document.body) for one in pointers)
    assert all(document.body[one.start : one.end] == one.text for one in pointers if not one.is_link)
    for place, listed in document.references.places.items():
        assert document.entries_at(place) == listed.entries
        assert all(one.text in document.body for one in listed.entries)
        assert listed.shape.led <= listed.shape.items <= listed.shape.lines
    edges = [edge for section in document.sections for edge in section[1:]]
    assert edges == sorted(edges)


@given(
    st.lists(st.from_regex(r"[a-z]{1,8}/[a-z][a-z0-9_-]{0,8}\.(md|pdf)", fullmatch=True), min_size=1, max_size=4),
    st.data(),
)
def test_planted_paths_are_found_in_each_form_and_not_in_code(paths, data):
    form = data.draw(st.sampled_from(["[[{}]]", "[x]({})", "`{}`", "{}"]))
    written = [form.format(path) for path in paths]
    text = (
        f"From: {', '.join(written)}\n\n## List\n"
        + "".join(f"- {one}\n" for one in written)
        + "\n```\nx/hidden.md\n```\n"
    )
    places = Document("a.md", text, SectionTitles()).references.places
    assert {place.name: [one.text for one in listed.entries] for place, listed in places.items()} == {
        "from": paths,
        "list": paths,
    }


@pytest.mark.parametrize(
    "block",
    ["---\nsources: []\n---\n\n{}---\n", "```yaml\n---\n{}---\n```\n", "---\n```markdown\n---\n{}---\n", "{}---\n"],
)
def test_a_block_of_fields_that_slipped_into_the_text_still_names_the_sources(tmp_path, block):
    text = block.format("title: Page\nsources: [on-tea]\n") + "# Page\nOn [[water]]."
    assert open_vault(write_files(tmp_path, {**drinks(), PAGE: text})).origins.notes_of_page(PAGE) == [
        "raw/tea-article.md"
    ]


def test_the_vaults_own_instructions_are_no_note_even_if_cited(tmp_path):
    files = {**drinks(), "CLAUDE.md": "Rules.", "Notes/todo.md": "Shop.", PAGE: frontmatter("sources: [CLAUDE.md]")}
    assert {path.partition("/")[0] for path in open_vault(write_files(tmp_path, files)).notes.paths} == {"raw"}
