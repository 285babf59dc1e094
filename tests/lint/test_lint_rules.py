"""The rules on layouts other than llmwiki's, and where they go beyond it."""

import json
import unicodedata

import pytest
from lint_support import LONG, TEN_LINES, found, lint, page, state
from support import measure, run, symlink

HELLO = "b-594d29c7"  # the plugin's own hash of "Hello world"


def source_page(note, *fields):
    return "\n".join(["---", f'source_file: "[[{note}]]"', *fields, "---", LONG])


def listing(*sources):
    return f"---\nsources: {[f'[[sources/{source}]]' for source in sources]}\n---\n{LONG}"


def test_a_dead_link_names_what_was_meant(make_vault):
    vault = make_vault(
        {
            "tea.md": listing("a") + "\n[[concepts/kettle]]\n[[Harvest]]\n[[nothing]]\n[[concepts/Jug]]",
            "wiki/entities/kettle.md": f"---\naliases: [jug]\n---\n{LONG}",
            "wiki/sources/a.md": source_page("Notes/a.md"),
            "Notes/a.md": "a",
            "Notes/Harvest time.md": "---\naliases: [Harvest]\n---\nb",
        }
    )
    assert found(vault, "broken-wikilink", "line", "message") == [
        (5, "[[concepts/kettle]] leads nowhere; did you mean [[entities/kettle]]?"),
        (6, "[[Harvest]] leads nowhere; ingest Notes/Harvest time.md"),
        (7, "[[nothing]] leads nowhere; write that page or remove the link"),
        (8, "[[concepts/Jug]] leads nowhere; did you mean [[entities/kettle]] (by its alias)?"),
    ]


def test_llmwiki_is_offered_a_link_that_it_can_follow(make_vault):
    vault = make_vault({"tea.md": page("[[cay]]"), "çay.md": page(), "sources/a.md": ""})
    assert found(vault, "broken-wikilink", "message") == ["[[cay]] leads nowhere; did you mean [[çay]]?"]


@pytest.mark.parametrize("links", ["default", "obsidian"])
def test_dead_links_are_those_of_rebuild(make_vault, links):
    text = '---\nrelated: ["[[a]]"]\n---\n[[b]] `[[c]]` [d](d.md) [[green-tea]]\n## Mentions in Source\n- "[[e]]"\n'
    vault = make_vault({"tea.md": text, "Green Tea.md": LONG, "wiki/sources/s.md": "[[f]]", "wiki/index.md": "[[g]]"})
    dead = [f["subject"] for f in lint(vault, "--links", links)["findings"] if f["rule"] == "broken-wikilink"]
    assert dead == ["a", "b", "d.md", *["green-tea"] * (links == "obsidian"), "f"]
    rebuild = measure("rebuild", "--vault", vault, "--links", links)
    assert dead == [link["target"] for link in rebuild["dead_links"] + rebuild["dead_links_on_source_pages"]]


def test_a_plugin_vault_is_not_asked_for_what_its_layout_lacks(make_vault):
    text = f"---\nkind: overview\n---\n{LONG}^[some words]\n\nTwo.^[see notes.md]\n\nThree.^[Source: [[tea]]] `^[a.md]`"
    result = lint(make_vault({"tea.md": text, "wiki/sources/a.md": source_page("Notes/a.md"), "Notes/a.md": "a"}))
    assert result["findings"] == []
    assert result["not_run"]["missing-summary"] == "not an llmwiki project"
    assert result["not_run"]["broken-citation"] == "no citation markers in this layout"
    assert not result["not_run"].keys() & result["rules"].keys()


def test_markers_that_name_files_are_citations_in_any_layout(make_vault):
    text = f"{LONG} ^[a.md:1-10] ^[raw/a.md:11] ^[b.md] ^[a.md:x] ^[a footnote]"
    vault = make_vault({"tea.md": text, "raw/a.md": TEN_LINES})
    assert found(vault, "broken-citation", "subject") == ["raw/a.md:11", "b.md"]
    assert found(vault, "malformed-claim-citation", "subject") == ["a.md:x"]


def test_an_export_without_its_sources_is_not_told_that_each_is_missing(make_vault):
    result = lint(make_vault({"tea.md": f"---\ndescription: Tea\nx-llmwiki:\n  confidence: 0.2\n---\n{LONG} ^[a.md]"}))
    assert [finding["rule"] for finding in result["findings"]] == ["low-confidence"]
    assert "no notes" in result["not_run"]["broken-citation"]


def test_every_file_and_range_of_a_marker_is_checked(make_vault):
    text = page(f"{LONG} ^[a.md, b.md]\n^[a.md:1-5,12]\n^[a.md:1-5,10] ^[paper.pdf:900] ^[empty.md:1]")
    sources = {"sources/a.md": TEN_LINES.replace("\n", "\f\r\n"), "sources/paper.pdf": b"%PDF", "sources/empty.md": ""}
    assert found(make_vault({"tea.md": text, **sources}), "broken-citation", "line", "message") == [
        (4, "^[b.md] names no source"),
        (5, "^[a.md:1-5,12] runs past the end of sources/a.md, which has 10 lines"),
        (6, "^[empty.md:1] runs past the end of sources/empty.md, which has 0 lines"),
    ]


def test_a_citation_cannot_lead_out_of_the_sources(make_vault, tmp_path):
    (tmp_path / "outside.md").write_text("text")
    text = page(f"{LONG} ^[../../outside.md:1] ^[link.dat:1] ^[alias.md:1] ^[A:1]")
    vault = make_vault({"tea.md": text, "sources/a.md": "a"})
    symlink(vault / "sources/link.dat", tmp_path / "outside.md")
    symlink(vault / "sources/alias.md", "a.md")
    assert found(vault, "broken-citation", "message") == [
        "^[../../outside.md:1] names no source",
        "^[link.dat:1] names no source",
        "^[A:1] names no source; did you mean a.md?",
    ]


def test_a_changed_line_end_is_stale_and_says_so(make_vault):
    files = {"tea.md": page(), "sources/a.md": "one\r\ntwo\r\n", ".llmwiki/state.json": state(a=("one\ntwo\n", "tea"))}
    [message] = found(make_vault(files), "stale-page", "message")
    assert "a.md (only its line ends) changed" in message


@pytest.mark.parametrize(
    ("note", "stale"),
    [
        ("Hello world", False),
        ("---\ntags: [new]\n---\r\nHello \r\n world\r\n", False),
        ("\ufeff---\ntags: [new]\n---\nHello world", False),
        ("Hello, world", True),
    ],
)
def test_content_hash_tells_an_edit(make_vault, note, stale):
    files = {"tea.md": listing("a"), "pot.md": LONG, "Notes/a.md": note}
    vault = make_vault({**files, "wiki/sources/a.md": source_page("Notes/a.md", f"contentHash: {HELLO}")})
    assert found(vault, "stale-page", "file") == (["wiki/concepts/tea.md", "wiki/sources/a.md"] if stale else [])


def test_a_renamed_link_and_a_pdf_are_not_stale(make_vault):
    vault = make_vault(
        {
            "tea.md": listing("a", "b"),
            "wiki/sources/a.md": source_page("Notes/a.md", "contentHash: 1-00000000", f"linkHash: {HELLO}"),
            "wiki/sources/b.md": source_page("Notes/b.pdf", f"contentHash: {HELLO}"),
            "Notes/a.md": "[[Notes/Hello]] [[earth|world]]",
            "Notes/b.pdf": b"%PDF",
        }
    )
    assert lint(vault)["rules"]["stale-page"]["findings"] == 0
    assert lint(vault)["freshness_unknown"] == ["wiki/sources/b.md"]


def test_pages_that_the_state_does_not_list_are_not_taken_for_fresh(make_vault):
    korean = unicodedata.normalize("NFD", "차")
    files = {"차.md": page(), "seed.md": page(), "wiki/queries/asked.md": page(), "sources/a.md": "edited"}
    vault = make_vault({**files, ".llmwiki/state.json": state(a=("text", korean))})
    assert found(vault, "stale-page", "file") == ["wiki/concepts/차.md"]
    assert (
        "on 1 file without a hash to check (wiki/concepts/seed.md): stale-page"
        in run("lint", "--vault", vault, "-v").out
    )


def test_a_deleted_note_orphans_the_pages_that_have_no_other(make_vault):
    vault = make_vault(
        {
            "only.md": listing("gone"),
            "both.md": listing("gone", "kept"),
            "chat.md": listing("chat", "web"),
            "wiki/sources/gone.md": source_page("Notes/gone.md"),
            "wiki/sources/kept.md": source_page("Notes/kept.md", f"contentHash: {HELLO}"),
            "wiki/sources/chat.md": '---\nsource_file: "Conversation: on tea.md"\n---\n',
            "wiki/sources/web.md": "---\nsource_file: https://example.org/tea.pdf\n---\n",
            "Notes/kept.md": "Hello world",
        }
    )
    assert found(vault, "orphaned-page", "file") == ["wiki/concepts/only.md", "wiki/sources/gone.md"]
    assert found(vault, "stale-page", "file") == ["wiki/concepts/both.md"]


def test_notes_that_are_left_out_or_were_never_published_are_not_deleted(make_vault):
    wiki = {"tea.md": listing("a"), "wiki/sources/a.md": source_page("Notes/a.md")}
    assert "--notes" in lint(make_vault(wiki))["not_run"]["orphaned-page"]
    excluded = lint(make_vault({**wiki, "Notes/a.md": "a"}), "--exclude-path", "Notes/a.md")
    assert excluded["findings"] == []


def test_each_of_the_plugins_contradiction_marks_counts_once(make_vault):
    record = '---\nstatus: {}\nsource_page: "[[concepts/{}]]"\n---\n# Contradiction: x'
    vault = make_vault(
        {
            "field.md": f'---\ncontradictions:\n  - "Notes/a.md"\n---\n{LONG}\n## ⚠️ Potential Contradiction\n',
            "section.md": f"{LONG}\n\n## ⚠️ Potential Contradiction\n",
            "open.md": LONG,
            "closed.md": f"---\ncontradictions: []\n---\n{LONG} Potential Contradiction",
            "wiki/contradictions/one.md": record.format("detected", "open"),
            "wiki/contradictions/two.md": record.format("resolved", "closed"),
        }
    )
    assert found(vault, "contradicted-page", "file", "line") == [
        ("wiki/concepts/field.md", 2),
        ("wiki/concepts/open.md", 1),
        ("wiki/concepts/section.md", 3),
    ]


def test_a_page_about_contradictions_has_none(make_vault):
    assert found(make_vault({"a.md": f"# Potential Contradiction\n{LONG}"}), "contradicted-page", "file") == []
    in_llmwiki = {"a.md": page(f"{LONG}\n\n## Potential Contradiction", "contradictions: [x]"), "sources/a.md": ""}
    assert found(make_vault(in_llmwiki), "contradicted-page", "file") == []


def test_confidence_in_words(make_vault):
    vault = make_vault({"a.md": page(LONG, "confidence: Low"), "b.md": page(LONG, "confidence: high")})
    assert found(vault, "low-confidence", "file", "line") == [("wiki/concepts/a.md", 3)]


def test_addresses_and_a_stubs_referrer_are_not_unresolved(make_vault):
    entries = "[a.md, 'https://tea.rs/a', tea.rs, its makers, example.org/tea, '[[concepts/pot]]', raw.old/lost.md]"
    pages = {"tea.md": page(LONG, f"sources: {entries}"), "cup.md": page(LONG, "sources: [a.md, common knowledge]")}
    vault = make_vault({**pages, "pot.md": LONG, "Notes/a.md": "a"})
    assert found(vault, "unresolved-source", "subject") == ["common knowledge", "raw.old/lost.md"]


def test_a_page_about_reasoning_tags_has_not_leaked(make_vault):
    vault = make_vault({"about.md": f"{LONG} `<think>`", "leak.md": f"{LONG}\n\nSo, a page.</think>\n</think>"})
    assert found(vault, "leaked-reasoning", "file", "line") == [("wiki/concepts/leak.md", 3)]


def test_typed_pages_in_a_folder_that_otherwise_holds_no_pages(make_vault):
    rules = {"directory": "wiki/contradictions/", "requiredFields": ["x"], "ofALaterVersion": 1}
    profile = json.dumps({"schemaVersion": 1, "profileId": "p", "entities": {"t": rules}})
    vault = make_vault(
        {"tea.md": page(), "wiki/contradictions/a.md": "---\ny: 1\n---\n", ".llmwiki/profile.json": profile}
    )
    assert found(vault, "profile/field-violation", "file", "subject") == [("wiki/contradictions/a.md", "x")]


@pytest.mark.parametrize("name", ["brpc", "rustacean"])
def test_real_vaults_get_their_dead_links(real_data, name):
    vault = real_data / "vaults" / name
    findings = lint(vault)["findings"]
    dead = sorted((f["file"], f["line"], f["subject"]) for f in findings if f["rule"] == "broken-wikilink")
    rebuild = measure("rebuild", "--vault", vault)
    listed = rebuild["dead_links"] + rebuild["dead_links_on_source_pages"]
    assert dead == sorted((d["file"], d["line"], d["target"]) for d in listed)


@pytest.mark.parametrize("name", ["rustacean", "ai-econ", "appsec", "korean", "let-go", "exam-topics", "russian"])
def test_no_rule_floods_a_healthy_vault(real_data, name):
    result = lint(real_data / "vaults" / name)
    assert result["damaged_pages"] == 0
    causes = {
        (f["rule"], f.get("cause", f["message"]))
        for f in result["findings"]
        if f["severity"] == "warning" and not f.get("minor")
    }
    assert len(causes) <= 0.04 * result["pages"] + 2
