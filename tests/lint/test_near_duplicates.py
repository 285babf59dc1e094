import pytest
from lint_support import found
from support import measure

from wikiprobe.probes.lint import duplicates

STEEPING = "Leaves steep in a clay vessel with a spout. The lid keeps the heat in, and the handle stays cool."
REWORDED = "A vessel of clay, with lid, handle and spout. Hot water goes over the leaves, which then steep."
LONG = " ".join(f"Grade g{number} is picked on d{number} by h{number} alone." for number in range(20))
OTHER = "An island south of Borneo. Its volcanoes make rich soil, where farmers grow rice."


@pytest.mark.parametrize(
    ("first", "second", "text", "is_found"),
    [
        ("brewing-pot.md", "infuser.md", STEEPING, False),
        ("teapot.md", "teapots.md", REWORDED, True),
        ("flavor-pot.md", "Flavour Pots.md", REWORDED, True),
        ("clay-tea-pot.md", "ctp.md", REWORDED, True),
        ("java.md", "wiki/entities/java.md", REWORDED, True),
        ("java.md", "wiki/entities/java.md", OTHER, False),
        ("java.md", "wiki/synthesis/java.md", REWORDED, False),
        ("infuser.md", "teapot.md", REWORDED, False),
        ("teapot.md", "_teapot.md", STEEPING, False),
        ("pot-2023.md", "pot-2024.md", STEEPING, False),
        ("wiki/concepts/a/index.md", "wiki/concepts/b/index.md", STEEPING, False),
        ("wiki/concepts/a/plan.md", "wiki/concepts/b/plan.md", STEEPING, False),
    ],
)
def test_two_pages_on_one_subject(make_vault, first, second, text, is_found):
    assert len(found(make_vault({first: STEEPING, second: text}), "near-duplicate", "file")) == is_found


def test_pages_from_one_mould_are_no_duplicates(make_vault):
    pages = {f"{name}.md": f"# {name}\n{name} is a grower of tea. {STEEPING}" for name in ("Ardal", "Brenn")}
    assert found(make_vault(pages), "near-duplicate", "file") == []


def test_namesakes_with_their_own_qualifiers_are_no_duplicates(make_vault):
    pages = {"java.md": f"# Java (pot)\n{STEEPING}", "wiki/entities/java.md": f"# Java (urn)\n{REWORDED}"}
    assert found(make_vault(pages), "near-duplicate", "file") == []


def test_many_copies_are_one_merge(make_vault):
    vault = make_vault({f"{name}.md": LONG for name in "abcd"})
    assert len(found(vault, "near-duplicate", "file")) == 3
    [merge] = measure("report", "--vault", vault, "--only", "merge-pages")["actions"]
    assert len(merge["files"]) == 4


def test_text_that_many_pages_share_makes_no_duplicates(make_vault):
    pages = {f"{name}.md": f"{LONG}\n\nIt was founded in {name}." for name in ("Lyon", "Graz", "Cork", "Bern", "Oslo")}
    assert found(make_vault(pages), "near-duplicate", "file") == []


def test_another_pages_name_as_an_alias_is_no_merge_but_a_finding(make_vault):
    vault = make_vault({"kyusu.md": f"---\naliases: [Gaiwan]\n---\n{STEEPING}", "gaiwan.md": REWORDED})
    assert found(vault, "near-duplicate", "file") == []
    assert found(vault, "borrowed-alias", "file", "subject") == [("wiki/concepts/kyusu.md", "Gaiwan")]


def test_a_narrower_subject_is_no_duplicate(make_vault):
    pages = {"pot.md": f"# Pot\n{STEEPING}", "pot-care.md": f"# Pot (cleaning)\n{STEEPING} Rinse it."}
    assert found(make_vault(pages), "near-duplicate", "file") == []


def test_a_shared_title_or_alias_alone_is_no_merge(make_vault):
    pages = {
        "a.md": f"---\naliases: [X, Y]\n---\n# Java\n{STEEPING}",
        "b.md": f"---\naliases: [X, Y]\n---\n# Java\n{OTHER}",
    }
    actions = measure("report", "--vault", make_vault(pages))["actions"]
    assert "Look at 2 pages that share a title" in [action["title"] for action in actions]
    assert "merge-pages" not in [action["kind"] for action in actions]


def test_pages_are_not_all_compared(make_vault, monkeypatch):
    compared = []
    monkeypatch.setattr(duplicates, "_stay_apart", lambda *pair: compared.append(pair) or True)
    names = [one + other for one in "bcdfghjklm" for other in "bcdfghjklm"]
    found(make_vault({f"{name}.md": f"{STEEPING} It is {name}." for name in names}), "near-duplicate", "file")
    assert not compared


@pytest.mark.parametrize(("alias", "pairs"), [("Samovar", 1), ("Boiler", 0)])
def test_short_pages_with_one_text_are_duplicates_only_if_they_share_an_alias(make_vault, alias, pairs):
    text = "It keeps the water for tea hot through a whole evening."
    pages = {"urn.md": f"---\naliases: [Samovar]\n---\n{text}", "heater.md": f"---\naliases: [{alias}]\n---\n{text}"}
    assert len(found(make_vault(pages), "near-duplicate", "file")) == pairs
