"""The probes find the faults that examples/README.md lists, and no others."""

from functools import cache
from pathlib import Path

from support import PROJECT, measure

VAULT = PROJECT / "examples" / "vault"
NOT_INGESTED = {"Notes/Water.md", "Notes/Storing Beans.md", "Notes/Cold Brew.md", "Notes/Moka Pot.md"}


@cache
def probe(command, code=0):
    return measure(command, "--vault", VAULT, code=code)


def stems(paths):
    return sorted(Path(path).stem for path in paths)


def test_every_file_is_read_without_a_warning():
    result = probe("rebuild")
    assert (result["pages"], result["source_pages"], result["notes"], result["warnings"]) == (38, 8, 12, [])


def test_near_links_name_their_page():
    near = {link["target"]: link["candidates"] for link in probe("rebuild")["dead_links"] if link["status"] == "near"}
    assert near == {
        "concepts/chemex": ["wiki/entities/chemex.md"],
        "concepts/de-gassing": ["wiki/concepts/degassing.md"],
    }


def test_missing_pages_are_told_from_the_frontier():
    ghosts = probe("rebuild")["ghosts"]
    unwritten = {ghost["name"] for ghost in ghosts if not ghost["note"]} - {"chemex", "de gassing"}
    assert unwritten == {"fermentation", "second crack", "panama"}
    assert {ghost["note"] for ghost in ghosts if ghost["note"]} == NOT_INGESTED


def test_the_loose_link_the_stray_and_the_stub():
    result = probe("rebuild")
    assert [link["target"] for link in result["loose_link_list"]] == ["Maillard Reaction"]
    assert stems(result["stray_pages"]) == ["blade-grinder", "tamping"]
    assert {link["opens"] for link in result["stub_link_list"]} == {"wiki/concepts/tamping.md"}


def test_water_is_the_note_to_ingest_next():
    notes = [entry["note"] for entry in probe("picker")["ingest_next"]]
    assert (notes[0], set(notes)) == ("Notes/Water.md", NOT_INGESTED)


def test_the_duplicates():
    result = probe("designator-span")
    assert [(name["name"], name["class"]) for name in result["designators"]] == [("french-press", "B")]
    assert [name["name"] for name in result["within_folder_designators"]] == ["dry-process"]
    assert [page for page, degree, _ in probe("indegree")["in_degrees"] if not degree] == ["concepts/dry-process"]


def test_the_long_related_lists():
    sections = probe("related")["section_list"]
    assert stems(section["file"] for section in sections if section["entries"] > 5) == ["espresso", "extraction"]


def test_lint_agrees():
    found = {}
    for finding in probe("lint", code=1)["findings"]:
        found.setdefault(finding["rule"], []).append(finding["file"])
    assert {rule: stems(files) for rule, files in found.items()} == {
        "broken-wikilink": stems(link["file"] for link in probe("rebuild")["dead_links"]),
        "borrowed-alias": ["natural-process"],
        "duplicate-concept": ["french-press", "french-press"],
        "stub-page": ["tamping"],
    }


def test_the_changed_number():
    unverified = [(page["file"], item["text"]) for page in probe("claim")["pages"] for item in page["unverified"]]
    assert unverified == [("wiki/concepts/first-crack.md", "169 °C")]


def test_the_altered_and_the_invented_quote():
    doubtful = {
        quote["file"]: quote["verdict"] for quote in probe("claim")["quote_list"] if quote["verdict"] != "verbatim"
    }
    assert doubtful == {"wiki/concepts/bloom.md": "altered", "wiki/concepts/crema.md": "absent"}


def test_graph_yield_fills_every_arm(tmp_path):
    arms = measure("graph-yield", "--vault", VAULT, "--blind", tmp_path / "pairs.md")["arms"]
    assert [arm["compositional"] >= 10 for arm in arms.values()] == [True] * 4
