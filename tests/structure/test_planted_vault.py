import pytest
from planted_vault import Spelling, planted_files
from support import measure, write_files

from wikiprobe.parse.markdown.sections import PLUGIN_TITLES

SPELLINGS = {
    "plain": Spelling(after_heading=""),
    "blank lines in lists": Spelling(),
    "numbered lists": Spelling(bullet="1. "),
    "BOM and CRLF": Spelling(encoding="utf-8-sig", line_end="\r\n"),
    "UTF-16": Spelling(encoding="utf-16", line_end="\r\n"),
    "Windows-1252": Spelling(encoding="cp1252"),
    "NFD names": Spelling(name_form="NFD"),
    "NFD text": Spelling(text_form="NFD"),
    "inline lists": Spelling(list_form="inline"),
    "unquoted lists": Spelling(list_form="unquoted"),
    "Markdown links": Spelling(markdown_links=True),
    "German": Spelling(related="Verwandte Konzepte", mentions="Erwähnungen in der Quelle"),
    "Chinese": Spelling(related="相关概念", mentions="来源提及"),
}
# Counted from the plan in planted_vault.py.
EXPECTED = {
    "rebuild": {
        "pages": 42,
        "source_pages": 8,
        "notes": 12,
        "related_total": 40 * 4 + 8 * 2,
        "links": 40 * 4 + 8 * 2 + 8 * 3,
        "loose_links": 8,
        "stub_links": 8 * 4,
        "dead_prose": 8,
        "dead_related": 16,
        "dead_near": 8,
        "strays": 2,
        "ghost_targets": 8 + 2 + 1,
        "ghost_note_titles": 2,
    },
    "indegree": {"pages": 42, "sibling_edges": 40 * 4, "unknown_edges": 0},
    "picker": {"notes": 12, "ingested": 8, "top_hits_ingested": 8, "median_refs_ingested": 7.5, "unlinked_notes": 1},
    "related": {"sections": 40, "over_cap": 8, "pages_over_cap": 8, "order_sections": 40, "order_all_ties": 40},
    "coverage": {"control_found": 32, "control_total": 40, "mentions": 32 + 7, "recorded": 32, "never_mentioned": 10},
    "designator-span": {"spanning": 1, "classes": {"A": 0, "B": 1, "C": 0}, "within_folder": 1},
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_planted_numbers(tmp_path, spelling):
    root = write_files(tmp_path, planted_files(SPELLINGS[spelling]))
    results = {probe: measure(probe, "--vault", root) for probe in EXPECTED}
    assert {probe: {key: results[probe][key] for key in keys} for probe, keys in EXPECTED.items()} == EXPECTED
    assert results["indegree"]["all"]["top"][0] == ["concepts/thé-0-0", 4 + 7]
    assert results["indegree"]["cross_source"]["top"] == [["concepts/thé-0-0", 7]]


def test_how_a_file_is_saved_changes_no_line_number_and_no_hash(tmp_path):
    results = []
    for name in ("blank lines in lists", "BOM and CRLF", "UTF-16", "NFD names", "NFD text"):
        result = measure("rebuild", "--vault", write_files(tmp_path / name, planted_files(SPELLINGS[name])))
        results.append((result.pop("provenance")["wiki_sha256"], result))
    assert all(result == results[0] for result in results)


@pytest.mark.parametrize("language", PLUGIN_TITLES)
def test_every_language_of_the_plugin(make_vault, language):
    *related, mentions = PLUGIN_TITLES[language].split("|")
    body = "".join(f"## {title}\n- [[gone]]\n" for title in [*related, mentions, "Other"])
    result = measure("rebuild", "--vault", make_vault({"a.md": body}))
    assert (result["dead_related"], result["dead_prose"]) == (4, 1)
