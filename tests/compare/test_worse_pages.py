import pytest
from support import measure, run

HEAD = "---\nsources: [Notes/a.md]\n---\n"
TEXT = "Tea is a leaf that is picked by hand. It is dried in the sun.\n\n"
TEXT += "It is steeped at 80 °C, and drunk from small cups by all who come.\n"
OLD = {"tea.md": f"{HEAD}{TEXT}[[pot]].", "Notes/a.md": TEXT}


@pytest.mark.parametrize(
    ("page", "ways"),
    [
        (f"{HEAD}\n\n{TEXT}It is nice. [[pot]].", []),
        (f"{HEAD}Tea is a leaf that is picked by hand, and then dried.", ["shrunk"]),
        (f"{HEAD}{TEXT}\nThe finest kinds are roll", ["damaged"]),
        (f"{HEAD}{TEXT}Ardal Brenn first sold it in 1673.", ["unsupported"]),
    ],
)
def test_a_page_that_got_worse_is_named(make_vault, tmp_path, page, ways):
    old, new = make_vault(OLD), make_vault({**OLD, "tea.md": page})
    run("report", "--vault", old, "--json", tmp_path / "old.json")
    for before in (old, tmp_path / "old.json"):
        worse = measure("compare", before, new)["worse"]
        assert [(case["way"], case["file"]) for case in worse["cases"]] == [
            (way, "wiki/concepts/tea.md") for way in ways
        ]
        assert worse["pages"] == len(ways)


@pytest.mark.parametrize("damaged", [TEXT * 3, f"<think>{TEXT.upper()}</think>\n{TEXT}", f"```markdown\n{TEXT}```"])
def test_a_page_that_was_mended_is_no_worse(make_vault, damaged):
    unbacked = {**OLD, "Notes/a.md": "Tea."}
    assert (
        measure("compare", make_vault({**unbacked, "tea.md": HEAD + damaged}), make_vault(unbacked))["worse"]["cases"]
        == []
    )


@pytest.mark.parametrize(
    ("page", "fate"), [("TODO", "stubbed"), ("# Pot\n\n_TBD._\n", "stubbed"), ("A pot.", "repaired")]
)
def test_a_page_that_says_only_todo_repairs_nothing(make_vault, page, fate):
    assert measure("compare", make_vault(OLD), make_vault({**OLD, "pot.md": page}))["dead_links"][fate] == 1


def test_neither_an_untouched_page_nor_a_reworded_doubt_is_worse(make_vault):
    result = measure("compare", make_vault(OLD), make_vault({**OLD, "Notes/a.md": "Tea."}))
    assert result["worse"]["cases"] == []
    assert any("cited note changed" in warning and "Notes/a.md" in warning for warning in result["warnings"])
    doubt = "Monks carried pressed bricks across frozen mountain passes toward distant markets."
    old, new = ({**OLD, "tea.md": HEAD + TEXT + text} for text in (doubt, doubt.replace("carried", "hauled")))
    assert measure("compare", make_vault(OLD), make_vault(old))["worse"]["unsupported"] == 1
    assert measure("compare", make_vault(old), make_vault(new))["worse"]["cases"] == []


def test_an_accepted_dead_link_leaves_the_gate(make_vault):
    old, new = make_vault(OLD), make_vault({**OLD, "tea.md": OLD["tea.md"] + " [[cup]]"})
    assert run("compare", old, new, "--require", "dead_links.new==0").code == 1
    (new / "wikiprobe.toml").write_text('[[accept]]\nrule = "broken-wikilink"\nfile = "*"\nwhy = "To be written."')
    assert run("compare", old, new, "--require", "dead_links.new==0").code == 0
