"""What an added sentence says, held against the notes."""

import json
import re

import pytest
from check_support import checked, commit, edit, found, page, repository
from support import run, write_files

NEW_PAGE, NOTE = "wiki/concepts/basil.md", "raw/compost.md"
COMPOST = "# Compost\n\nThe compost heap reaches 149 degrees within the first week. Turning the heap brings in air.\n"
HEAP = "The compost heap reaches 149 degrees within the first week."


@pytest.fixture
def vault(tmp_path):
    vault = repository(tmp_path / "vault")
    write_files(vault, {NOTE: COMPOST})
    return vault


def add(vault, text, sources="garden.md, compost.md"):
    edit(vault, NEW_PAGE, "[garden.md]", f"[{sources}]")
    edit(vault, NEW_PAGE, "[[tomato]].", f"[[tomato]].\n\n{text}")


def test_a_faithful_sentence_passes_even_under_strict(vault):
    add(vault, "Within the first week, the heap of compost reaches 149 degrees.")
    assert run("check", "--vault", vault, "--strict").code == 0


def test_a_miscopied_figure_is_a_fault_beside_the_words_of_the_note(vault):
    add(vault, HEAP.replace("149", "194"))
    outcome = run("check", "--vault", vault)
    assert outcome.code == 1
    assert f"{NEW_PAGE}:10: fault figure-differs: " in outcome.out
    assert f"    {NOTE}:3: {HEAP}" in outcome.out


def test_a_figure_changed_in_an_old_sentence_is_a_fault_but_a_count_that_the_page_keeps_is_none(vault):
    add(vault, "A ripe fruit weighs 120 grams. This page draws on 17 reports.")
    commit(vault)
    edit(vault, NEW_PAGE, "17 reports", "18 reports")
    assert found(vault) == []
    edit(vault, NEW_PAGE, "120 grams", "210 grams")
    assert ("fault", "figure-differs", NEW_PAGE) in found(vault)


def test_a_count_from_the_note_that_moves_a_little_is_a_lead(vault):
    add(vault, HEAP)
    commit(vault)
    edit(vault, NEW_PAGE, "149", "148")
    assert [kind for _, kind, _ in found(vault)] == ["figure-differs"]


def test_a_figure_may_stand_only_in_the_original_of_a_note(vault):
    add(vault, "In the second month the worms have eaten 63.5 % of the peelings.")
    assert found(vault) == [("lead", "not-in-notes", NEW_PAGE)]
    write_files(vault, {"raw/compost.html": "<p>By month two, worms had eaten 63.5 % of the peelings.</p>"})
    assert found(vault) == []


def test_the_name_of_a_linked_page_is_no_claim(vault):
    write_files(vault, {"wiki/entities/bed-127-north.md": page("Bed", "It lies beside the [[tomato]].")})
    commit(vault)
    add(vault, "Turning the heap brings in air, as it does for [[bed-127-north]].")
    assert found(vault) == []


def test_a_page_without_sources_keeps_figures_of_its_own(vault):
    write_files(vault, {"wiki/concepts/status.md": "The pump answered in 167 ms today.\n"})
    commit(vault)
    edit(vault, "wiki/concepts/status.md", "167", "202")
    assert (found(vault), found(vault, "-v")) == ([], [("lead", "figure-differs", "wiki/concepts/status.md")])


def test_a_swapped_tag_shows_only_under_v(vault):
    edit(vault, NEW_PAGE, "[plants]", "[herbs]")
    assert (found(vault), found(vault, "-v")) == ([], [("lead", "field-lost", NEW_PAGE)])


def test_an_alias_that_got_a_page_of_its_own_is_not_lost(vault):
    edit(vault, NEW_PAGE, "tags:", "aliases: [Whitefly, Sweet basil]\ntags:")
    commit(vault)
    edit(vault, NEW_PAGE, "aliases: [Whitefly, Sweet basil]\n", "")
    write_files(vault, {"wiki/concepts/whitefly.md": page("Whitefly", "It keeps away from [[basil]].")})
    lost = [one["message"] for one in checked(vault)["findings"] if one["kind"] == "field-lost"]
    assert lost == ["its aliases no longer hold Sweet basil"]


def test_an_invented_name_is_a_lead_once_and_not_again_when_its_sentence_is_reworded(vault):
    add(vault, "The compost heap was designed by Orsolya Wintergreen in the first week.")
    assert found(vault) == [("lead", "not-in-notes", NEW_PAGE)]
    assert [run("check", "--vault", vault, *flags).code for flags in ([], ["--strict"])] == [0, 1]
    commit(vault)
    edit(vault, NEW_PAGE, "designed by", "planned by")
    assert found(vault) == []


def test_a_name_that_the_wiki_knew_before_shows_only_under_v(vault):
    edit(vault, "wiki/concepts/tomato.md", "## Blight", "Orsolya Wintergreen grows them.\n\n## Blight")
    commit(vault)
    add(vault, "The compost heap was designed by Orsolya Wintergreen in the first week.")
    assert (found(vault), found(vault, "-v")) == ([], [("lead", "not-in-notes", NEW_PAGE)])
    assert run("check", "--vault", vault, "--strict", "-v").code == 0


def test_many_inventions_on_one_page_are_one_lead_that_holds_them_all(vault):
    add(
        vault,
        " ".join(f"The compost heap was turned by Anna {name} that week." for name in ("Quill", "Vosk", "Yarrow")),
    )
    (finding,) = checked(vault)["findings"]
    assert len(finding["sentences"]) == 3
    assert "Anna Yarrow" in finding["message"]


def test_a_note_that_is_used_and_not_cited_is_named(vault):
    add(vault, HEAP, sources="garden.md")
    (finding,) = checked(vault)["findings"]
    assert (finding["kind"], finding["evidence"][0]["file"]) == ("add-source", NOTE)


def test_a_figure_from_a_source_that_was_not_read_does_not_pass(vault):
    add(vault, "Seedlings wilt below 43 % humidity in the glasshouse.", sources="garden.md, https://example.org/basil")
    outcome = run("check", "--vault", vault)
    assert (outcome.code, found(vault)) == (1, [])
    assert re.search(f"^not checked: 1 added sentence .*{NEW_PAGE}", outcome.out, re.M)
    assert run("check", "--vault", vault, "--allow-unchecked").code == 0


def test_a_section_of_the_new_note_that_reached_no_page_is_a_lead(vault):
    worms = (
        "Tiger worms digest kitchen scraps inside a stacked wormery. The wormery drains leachate through a tap, and "
        "diluted leachate feeds houseplants. Citrus peel and onion skins sour the bedding, so crushed eggshell buffers "
        "the bedding. Shredded cardboard keeps the castings airy, and castings are harvested from the lowest tray. "
    )
    write_files(vault, {NOTE: f"{COMPOST}\n## Worms\n\n{worms * 2}\n"})
    add(vault, f"{HEAP} Turning the heap brings in air.")
    assert ("lead", "section-dropped", NOTE) in found(vault, "-v")


def test_a_reader_finds_the_reversed_meaning_that_words_miss(vault, tmp_path):
    add(vault, "Turning the heap keeps out air.")
    assert run("check", "--vault", vault, "--review", tmp_path / "sheet.md").code == 0
    (item,) = re.findall(r"^## Item (\S+)", (tmp_path / "sheet.md").read_text("utf-8"), re.M)
    verdict = {"id": item, "verdict": "distorts", "quote": "Turning the heap brings in air", "why": "It is reversed."}
    write_files(tmp_path, {"reply.txt": json.dumps(verdict), "old.txt": json.dumps({**verdict, "id": "a-0123456789"})})
    assert found(vault, "--verdicts", tmp_path / "reply.txt") == [("fault", "distorts", NEW_PAGE)]
    assert run("check", "--vault", vault, "--verdicts", tmp_path / "old.txt").code > 0


def test_a_wrong_figure_that_the_reader_sees_too_is_one_fault(vault, tmp_path):
    add(vault, HEAP.replace("149", "194"))
    run("check", "--vault", vault, "--review", tmp_path / "sheet.md")
    (item,) = re.findall(r"^## Item (\S+)", (tmp_path / "sheet.md").read_text("utf-8"), re.M)
    write_files(tmp_path, {"reply.txt": json.dumps({"id": item, "verdict": "distorts", "quote": HEAP})})
    assert found(vault, "--verdicts", tmp_path / "reply.txt") == [("fault", "figure-differs", NEW_PAGE)]


def test_wording_in_another_language_than_the_notes_is_said_to_be_unchecked(vault):
    text = "堆肥在第一周之内就会变得很热，翻动堆肥可以带来新鲜的空气，所以每隔几天就应该翻动一次。"
    write_files(vault, {"wiki/concepts/compost.md": page("堆肥", text, "compost.md")})
    assert "another language" in " ".join(checked(vault)["unchecked"])


def test_a_figure_that_the_new_note_has_in_other_words_is_not_said_to_be_in_no_note(vault):
    add(vault, "Seedlings wilt beside anything as hot as 149 degrees.", "garden.md")
    assert [kind for _, kind, file in found(vault, "-v") if file == NEW_PAGE] == []
    edit(vault, NEW_PAGE, "149", "173")
    assert ("lead", "not-in-notes", NEW_PAGE) in found(vault)


def test_a_note_that_the_page_credits_by_its_address_need_not_be_added(vault):
    write_files(vault, {NOTE: f"---\nsource: https://example.org/compost\n---\n{COMPOST}"})
    add(vault, f"{HEAP} See [the guide](https://example.org/compost).", "garden.md")
    assert "add-source" not in [kind for _, kind, _ in found(vault)]
    edit(vault, NEW_PAGE, "example.org/compost", "example.org/worms")
    assert "add-source" in [kind for _, kind, _ in found(vault)]


def test_a_year_alone_shows_only_under_v(vault):
    add(vault, "Basil is sown indoors under glass since 1987.")
    assert found(vault) == []
    assert found(vault, "-v") == [("lead", "not-in-notes", NEW_PAGE)]
