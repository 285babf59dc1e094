"""Figures that differ from the notes, follow from them or stand in another note, and the advice on them."""

import pytest
from support import measure, run

from wikiprobe.api import open_vault
from wikiprobe.probes.claim.added import doubts_in, sentences_of_page
from wikiprobe.probes.claim.figures import changed_figure, differing_figure

NOTES = {
    "raw/hive.md": "The hive by the orchard gave 42 kg of honey. Of the 80 frames in the shed, 20 were mouldy.",
    "raw/mites.md": "# Mites\n\nIn the autumn count 12.5% of the sampled bees carried mites. Ada Lorn counted them.",
    "raw/swarms.md": "The orchard hive swarmed 27 times during the cold spring.",
}
PAGE = "wiki/concepts/hive.md"
MITES = "In the autumn count 12.5% of the bees carried mites."


@pytest.fixture
def vault_with(make_vault):
    def make(body, sources="raw/hive.md", **files):
        pages = {
            "hive.md": f"---\nsources: [{sources}]\n---\n{body}\n",
            "mites.md": "---\nsources: [raw/mites.md]\n---\nMites.",
        }
        return make_vault({**NOTES, **pages, **files})

    return make


def actions(vault):
    return measure("report", "--vault", vault, "--only", "check-page")["actions"]


@pytest.mark.parametrize(
    ("sentence", "passage", "values"),
    [
        ("The hive gave 24 kg of honey.", "Last year the hive gave 42 kg of honey.", ("24 kg", "42 kg")),
        ("蜂群在秋季产出了 24 公斤蜂蜜。", "这个蜂群在秋季产出了 42 公斤蜂蜜。", ("24 公斤", "42 公斤")),
        ("Улей дал 24 кг мёда.", "Осенью улей дал 42 кг мёда.", ("24 кг", "42 кг")),
        ("The hive gave 42 kg of honey.", "The hive gave 41.8 kg of honey.", None),
        ("The hive gave about 24 kg of honey.", "The hive gave 42 kg of honey.", None),
        ("One dose kills about 59 % of the mites.", "One dose kills about 95 % of the mites.", ("59 %", "95 %")),
        (
            "Comb sags on hot summer days, at about 36 °C, when wax loses its firm shape.",
            "At about 63 °C wax loses its firm shape.",
            ("36 °C", "63 °C"),
        ),
        ("The hive gave about 39 kg of honey.", "The hive gave about 42 kg of honey.", ("39 kg", "42 kg")),
        ("The hive gave about 40 kg of honey.", "The hive gave about 42 kg of honey.", None),
        ("The hive gave 93 lb of honey.", "The hive gave 42 kg of honey.", None),
        ("The hive gave over 30 kg of honey.", "The hive gave 42 kg of honey.", None),
        ("The hive at Orby gave 24 kg of honey.", "The hive at Selm gave 42 kg of honey.", None),
        (
            "The hive gave 24 kg of honey.",
            "One hive gave 42 kg of honey, and the other hive gave 50 kg of honey.",
            None,
        ),
        ("Mean error was 3.7 (27 trials).", "The mean error was 4.5 for wax and 3.7 for honey.", None),
    ],
)
def test_a_figure_differs_only_from_one_in_its_place(sentence, passage, values):
    found = differing_figure(sentence, passage)
    assert (found and (found[0].written, found[1].written)) == values


def test_only_a_figure_may_have_changed():
    assert changed_figure("It has 9 frames and 2 lids.", "It has 8 frames and 2 lids.") == ("9", "8")
    assert changed_figure("It has 9 boxes.", "It has 8 frames.") is None


def test_a_figure_that_differs_comes_first_with_both_values(vault_with):
    vault = vault_with("Exports to distant markets reached 7,300 tonnes.\nThe hive by the orchard gave 24 kg of honey.")
    assert [one["note_value"] for one in measure("claim", "--vault", vault)["sentences"]] == ["42 kg", None]
    assert "24 kg, where the note has 42 kg" in run("claim", "--vault", vault).out
    assert [action["effect"] for action in actions(vault)] == ["24 kg, where raw/hive.md:1 has 42 kg"]


def test_a_figure_from_another_note_asks_for_that_source_and_fails_the_gate(vault_with):
    vault = vault_with(MITES)
    (found,) = measure("claim", "--vault", vault)["sentences"]
    assert (found["elsewhere"], found["note"], found["note_line"]) == (True, "raw/mites.md", 3)
    assert [action["title"] for action in actions(vault)] == [f"Add raw/mites.md as a source of {PAGE}"]
    assert run("claim", "--vault", vault, "--require", "sentences_by_stake.figure==0").code == 1


def test_the_same_figure_about_another_subject_is_not_elsewhere(vault_with):
    (found,) = measure("claim", "--vault", vault_with("Sugar syrup rose in price by 12.5% that winter."))["sentences"]
    assert not found["elsewhere"]


@pytest.mark.parametrize(
    ("body", "stake"),
    [
        ("So 25% of the frames in the shed were mouldy.", "term"),
        ("So 31% of the frames in the shed were mouldy.", "figure"),
        ("## Worked example\nA small apiary might keep 48 colonies on its stands.", "term"),
        ("## Apiaries\nA small apiary might keep 48 colonies on its stands.", "figure"),
    ],
)
def test_an_example_or_a_worked_out_figure_is_no_lead(vault_with, body, stake):
    assert [one["stake"] for one in measure("claim", "--vault", vault_with(body))["sentences"]] == [stake]


def test_a_sentence_on_several_pages_is_told_once(vault_with):
    body = "The hive by the orchard gave 24 kg of honey."
    vault = vault_with(body, **{"yield.md": f"---\nsources: [raw/hive.md]\n---\n{body}"})
    out = run("claim", "--vault", vault).out
    assert (out.count(body), "and in 1 more place" in out, len(actions(vault))) == (1, True, 1)


def test_a_note_that_is_only_an_address_was_not_read(vault_with):
    bookmark = {"raw/link.md": "---\ncaptured: 2026-01-02\n---\nhttps://example.org/extractor\n"}
    vault = vault_with("The extractor spins at 260 rpm and holds 45 kg.", "raw/link.md", **bookmark)
    result = measure("claim", "--vault", vault)
    assert (result["sentences"], result["not_checked"]) == ([], [PAGE])
    assert "raw/link.md" in run("claim", "--vault", vault, "--require", "sentences_by_stake.figure==0").err


@pytest.mark.parametrize(
    ("added", "sources", "kind"),
    [
        ("The orchard hive gave 42 kg of honey.", "raw/hive.md", None),
        ("The orchard hive gave 24 kg of honey.", "raw/hive.md, https://example.org", "figure-differs"),
        ("A frame weighs 9 kg when it is full.", "raw/hive.md", "figure-differs"),
        ("The honey was bought by Selm Foods in bulk.", "raw/hive.md", "not-in-notes"),
        ("The honey was bought by Selm Foods in bulk.", "raw/hive.md, https://example.org", "unchecked"),
        ("The orchard hive swarmed 27 times during the cold spring.", "raw/hive.md", "add-source"),
        (MITES, "raw/hive.md", "add-source"),
        ("The mites on the bees were counted by Ada Lorn.", "raw/hive.md", "add-source"),
    ],
)
def test_the_added_sentences_alone_are_checked(vault_with, added, sources, kind):
    vault = open_vault(vault_with(f"Wax melts in the sun at 24 kg or 63 °C.\n\nIt is old. {added}", sources))
    assert sentences_of_page(vault.page_at[PAGE])[-1] == (added, 6)
    found = doubts_in(vault, {PAGE: [added]}, {PAGE: ["A frame weighs 3 kg when it is full."]})
    assert [(doubt.kind, doubt.line) for doubt in found] == [(kind, 6)] * bool(kind)


@pytest.mark.parametrize("gate", ["score>=100", "sentences_by_stake.figure==0"])
def test_an_accepted_doubt_leaves_the_gates(vault_with, gate):
    accept = {"./wikiprobe.toml": f'[[accept]]\nkind = "check-page"\nfile = "{PAGE}"\nwhy = "Weighed again."\n'}
    vaults = [vault_with("The hive by the orchard gave 24 kg of honey.", **files) for files in ({}, accept)]
    assert [run("claim", "--vault", vault, "--require", gate).code for vault in vaults] == [1, 0]


def test_a_figure_does_not_lie_within_a_bound_in_another_unit():
    sentence = "The beat rate fell by {} % for each degree below 37 °C."
    assert [one.written for one in differing_figure(sentence.format(41), sentence.format(14))] == ["41 %", "14 %"]
