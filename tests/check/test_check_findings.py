"""Each kind of finding on a planted mistake, beside the harmless change that looks like it."""

import json
import random
import re
import shutil

import pytest
from check_support import GARDEN, LOG, TOMATO, VAULT, checked, commit, edit, found, page, repository
from support import write_files

TOMATO_PAGE, BASIL_PAGE = "wiki/concepts/tomato.md", "wiki/concepts/basil.md"
BLIGHT = "Late blight spreads through damp leaves during cool summer nights."


@pytest.fixture
def vault(tmp_path):
    return repository(tmp_path / "vault")


def test_an_old_dead_link_is_not_blamed_but_a_second_one_like_it_is(vault):
    edit(vault, TOMATO_PAGE, BLIGHT, f"{BLIGHT}\n\n- [[mildew]]")
    commit(vault)
    edit(vault, TOMATO_PAGE, "# Tomato\n", "# Tomato\n\n\n")
    assert found(vault) == []
    edit(vault, TOMATO_PAGE, "# Tomato\n", "# Tomato\n\n[[mildew]]!\n")
    assert [(one["kind"], one["line"]) for one in checked(vault)["findings"]] == [("broken-wikilink", 8)]


def test_a_rename_blames_the_untouched_page_whose_link_it_broke_and_loses_no_text(vault):
    (vault / BASIL_PAGE).rename(vault / "wiki/concepts/sweet-herb.md")
    edit(vault, "wiki/index.md", "basil", "sweet-herb")
    result = checked(vault)
    assert result["changed"]["renamed"] == [{"old": BASIL_PAGE, "new": "wiki/concepts/sweet-herb.md"}]
    assert (result["changed"]["added"], result["changed"]["removed"]) == ([], [])
    assert [one for one in found(vault) if one[0] == "fault"] == [("fault", "broken-wikilink", TOMATO_PAGE)]
    assert "text-removed" not in [kind for _, kind, _ in found(vault)]
    assert result["findings"][0]["message"].endswith("renamed it; link to wiki/concepts/sweet-herb.md")


def test_a_new_link_that_obsidian_cannot_open_is_a_lead_where_the_vault_is_read_in_it(vault):
    write_files(vault, {"wiki/concepts/cold-frame.md": page("Cold frame", "It shelters [[basil]] from a late frost.")})
    edit(vault, TOMATO_PAGE, "[[basil]]", "[[basil]] [[cold frame]]")
    commit(vault)
    edit(vault, TOMATO_PAGE, "## Blight", "## Late blight")
    edit(vault, BASIL_PAGE, "[[tomato]]", "[[tomato]] [[cold frame]]")
    assert found(vault) == []
    write_files(vault, {".obsidian/app.json": "{}"})
    assert found(vault) == [("lead", "obsidian-links", BASIL_PAGE)]


def test_a_renamed_page_keeps_its_old_findings(vault):
    edit(vault, BASIL_PAGE, "[[tomato]]", "[[tomato]] [[mildew]]")
    commit(vault)
    (vault / "wiki/entities").mkdir()
    (vault / BASIL_PAGE).rename(vault / "wiki/entities/basil.md")
    assert found(vault) == []


def test_a_heading_that_goes_breaks_an_untouched_anchor(vault):
    edit(vault, BASIL_PAGE, "[[tomato]]", "[[tomato#Blight|tomato]]")
    commit(vault)
    edit(vault, TOMATO_PAGE, "## Blight", "## Disease")
    assert [one[1:] for one in found(vault)] == [("broken-anchor", BASIL_PAGE)]


def test_only_the_new_page_is_named_as_missing_from_an_index_that_lacked_another(vault):
    write_files(vault, {"wiki/concepts/old.md": page("Old", "An old page about [[tomato]], and about [[basil]] too.")})
    commit(vault)
    write_files(vault, {"wiki/concepts/blight.md": page("Blight", BLIGHT)})
    assert [file for _, kind, file in found(vault) if kind == "stale-index"] == ["wiki/concepts/blight.md"]


def test_a_removed_sentence_is_shown_where_it_stood(vault):
    edit(vault, TOMATO_PAGE, BLIGHT, "")
    (finding,) = checked(vault)["findings"]
    assert (finding["level"], finding["kind"], finding["line"]) == ("lead", "text-removed", 10)
    assert finding["evidence"] == [{"file": TOMATO_PAGE, "line": 12, "text": BLIGHT}]


def test_a_sentence_that_is_reworded_moved_or_kept_elsewhere_is_not_removed(vault):
    edit(vault, TOMATO_PAGE, BLIGHT, "During cool nights, damp leaves let late blight spread.")
    assert found(vault) == []
    write_files(vault, {TOMATO_PAGE: VAULT[TOMATO_PAGE].replace(BLIGHT, ""), BASIL_PAGE: VAULT[BASIL_PAGE] + BLIGHT})
    assert found(vault) == []
    write_files(vault, {TOMATO_PAGE: VAULT[TOMATO_PAGE]})
    commit(vault)
    edit(vault, TOMATO_PAGE, BLIGHT, "")
    assert found(vault) == []


def test_a_removed_page_is_a_lead(vault):
    (vault / BASIL_PAGE).unlink()
    assert ("lead", "text-removed", BASIL_PAGE) in found(vault)


def test_dropped_tags_aliases_and_sources_are_named(vault):
    write_files(vault, {"raw/pests.md": "Whitefly."})
    write_files(vault, {TOMATO_PAGE: page("Tomato", TOMATO, "garden.md, pests.md", "tags: [a, b]\naliases: [Roma]\n")})
    commit(vault)
    write_files(vault, {TOMATO_PAGE: page("Tomato", TOMATO, "raw/garden.md", "tags: [A]\n")})
    lost = {one["subject"]: one["message"].rpartition(" ")[2] for one in checked(vault)["findings"]}
    assert lost == {"sources": "raw/pests.md", "aliases": "Roma", "tags": "b"}


def test_an_edited_note_is_named_with_its_pages_and_its_old_words(vault):
    edit(vault, "raw/garden.md", "8 hours", "9 hours")
    (finding,) = checked(vault)["findings"]
    assert (finding["level"], finding["kind"], finding["file"], finding["line"]) == (
        "lead", "note-changed", "raw/garden.md", 3,
    )  # fmt: skip
    assert TOMATO_PAGE in finding["message"]
    assert "8 hours" in finding["evidence"][0]["text"]


def test_a_removed_note_is_named_but_not_one_that_moved_or_got_other_line_ends(vault):
    write_files(vault, {"raw/garden.md": GARDEN.replace("\n", "\r\n")})
    assert checked(vault)["changed"]["edited"] == []
    (vault / "raw/garden.md").unlink()
    write_files(vault, {"raw/other.md": "Something else."})
    assert ("lead", "note-changed", "raw/garden.md") in found(vault)
    write_files(vault, {"raw/done/garden.md": GARDEN})
    assert found(vault) == []


def test_a_removed_note_is_not_taken_for_its_namesake_that_moved(tmp_path):
    notes = {"raw/beds/article.md": GARDEN, "raw/pond/article.md": "# Pond\n\nWater lilies shade the pond.\n"}
    pages = {
        "wiki/concepts/tomato.md": page("Tomato", TOMATO, "raw/beds/article.md"),
        "wiki/concepts/lily.md": page("Lily", "Water lilies shade the pond.", "raw/pond/article.md"),
    }
    vault = repository(tmp_path, notes | pages)
    (vault / "raw/beds").rename(vault / "raw/done")
    (vault / "raw/pond/article.md").unlink()
    result = checked(vault)
    assert result["changed"]["renamed"] == [{"old": "raw/beds/article.md", "new": "raw/done/article.md"}]
    assert result["changed"]["removed"] == ["raw/pond/article.md"]
    about_notes = [(one["file"], one["message"]) for one in result["findings"] if one["kind"] == "note-changed"]
    assert about_notes == [("raw/pond/article.md", "the note was removed, with 1 page on it: wiki/concepts/lily.md")]


def test_a_log_may_grow_and_be_split_but_not_be_rewritten(vault):
    write_files(vault, {"wiki/log.md": LOG.replace("# Log\n", "# The log\n\n## 2024-03-02\n\nNothing.\n")})
    assert found(vault) == []
    write_files(vault, {"wiki/log.md": "# Log\n", "wiki/log-2024.md": LOG})
    assert found(vault) == []
    (vault / "wiki/log-2024.md").unlink()
    assert found(vault) == [("lead", "log-rewritten", "wiki/log.md")]


def test_an_accepted_finding_is_counted_apart(vault):
    edit(vault, TOMATO_PAGE, BLIGHT, "[[mildew]]")
    accepts = [("kind", "text-removed"), ("rule", "broken-wikilink")]
    settings = "".join(f'[[accept]]\n{key} = "{name}"\nfile = "*"\nwhy = "Meant."\n' for key, name in accepts)
    assert len(found(vault)) == 2
    write_files(vault, {"wikiprobe.toml": settings})
    assert found(vault) == []


def test_the_settings_make_an_edit_of_a_note_or_of_the_log_a_fault(vault):
    write_files(vault, {"raw/garden.md": f"---\nstatus: done\n---\n{GARDEN}", "wiki/log.md": "# Log\n"})
    assert found(vault) == [("lead", "log-rewritten", "wiki/log.md")]
    write_files(vault, {"wikiprobe.toml": 'immutable = ["notes", "log"]'})
    assert found(vault) == [("fault", "note-changed", "raw/garden.md"), ("fault", "log-rewritten", "wiki/log.md")]


def test_a_new_page_that_lacks_the_field_of_all_its_neighbours_is_a_fault(vault):
    write_files(vault, {f"wiki/concepts/bed-{number}.md": page(f"Bed {number}", "[[tomato]]") for number in range(9)})
    commit(vault)
    write_files(vault, {"wiki/concepts/blight.md": page("Blight", BLIGHT, fields="")})
    assert ("fault", "missing-field", "wiki/concepts/blight.md") in found(vault)


def test_a_page_is_unlinked_if_it_is_new_or_the_change_took_its_last_link(vault):
    edit(vault, TOMATO_PAGE, "[[basil]]", "basil")
    assert found(vault) == [("lead", "unlinked-page", BASIL_PAGE)]
    commit(vault)
    edit(vault, BASIL_PAGE, "# Basil", "# Basil\n")
    assert found(vault) == []


def test_two_pages_on_one_subject_are_told_once_on_the_new_one(vault):
    write_files(vault, {"wiki/concepts/a-basil.md": VAULT[BASIL_PAGE], "wiki/concepts/z-tomato.md": VAULT[TOMATO_PAGE]})
    doubles = [file for _, kind, file in found(vault) if "duplicate" in kind]
    assert doubles == ["wiki/concepts/a-basil.md", "wiki/concepts/z-tomato.md"]


@pytest.mark.parametrize("seed", range(6))
def test_the_dead_links_that_it_names_are_those_that_a_random_change_brought(tmp_path, seed):
    chance, names = random.Random(seed), [f"bed-{letter}" for letter in "abcdefghijkl"]

    def some_links():
        return set(chance.sample(names, 3))

    def files(links):
        spellings = "[[{0}]]", "[[concepts/{0}|it]]", "[it]({0}.md)"
        return {
            f"wiki/concepts/{name}.md": page(
                name, " ".join(spellings[ord(to[-1]) % 3].format(to) for to in sorted(targets))
            )
            for name, targets in links.items()
        }

    def dead(links):
        return {(f"wiki/concepts/{name}.md", to) for name, targets in links.items() for to in targets - links.keys()}

    old = {name: some_links() for name in names[:9]}
    new = {name: old[name] for name in chance.sample(names[:9], 7)}
    new.update((name, some_links()) for name in [chance.choice(names[9:]), chance.choice(sorted(new))])
    vault = repository(tmp_path, {"raw/garden.md": GARDEN, **files(old)})
    shutil.rmtree(vault / "wiki")
    findings = checked(write_files(vault, files(new)))["findings"]
    named = {
        (one["file"], re.findall(r"bed-.", one["subject"])[0]) for one in findings if one["kind"] == "broken-wikilink"
    }
    assert named == dead(new) - dead(old)


def test_a_reader_neither_clears_a_removal_nor_doubles_a_fault(vault, tmp_path):
    edit(vault, TOMATO_PAGE, BLIGHT, "")
    edit(vault, TOMATO_PAGE, "8 hours", "80 hours")
    alone = found(vault, "--review", tmp_path / "sheet.md")
    assert [kind for _, kind, _ in alone] == ["figure-differs", "text-removed"]
    items = re.findall(r"^## Item (\S+) \((\w+)\)", (tmp_path / "sheet.md").read_text("utf-8"), re.M)
    verdicts = {"added": "distorts", "removed": "fine"}
    reply = [json.dumps({"id": item, "verdict": verdicts[kind], "quote": "need 8 hours"}) for item, kind in items]
    write_files(tmp_path, {"reply.txt": "\n".join(reply)})
    assert found(vault, "--verdicts", tmp_path / "reply.txt") == alone


def test_an_index_that_drops_an_untouched_page_is_itself_to_blame(vault):
    edit(vault, "wiki/index.md", "- [[basil]]\n", "")
    [finding] = checked(vault)["findings"]
    assert (finding["kind"], finding["file"]) == ("stale-index", "wiki/index.md")
    assert BASIL_PAGE in finding["message"]


def test_what_a_rewritten_page_may_have_lost_shows_only_under_v(vault):
    pests = ("Slugs", "Aphids", "Thrips", "Voles", "Pigeons")
    before = " ".join(f"{pest} damage the young tomato plants in the greenhouse." for pest in pests)
    edit(vault, TOMATO_PAGE, BLIGHT, f"{BLIGHT} {before}")
    commit(vault)
    edit(vault, TOMATO_PAGE, f"{BLIGHT} {before}", before.replace("in the", "inside the"))
    assert "text-removed" not in [kind for _, kind, _ in found(vault)]
    assert "text-removed" in [kind for _, kind, _ in found(vault, "-v")]
