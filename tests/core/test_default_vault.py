from support import measure, refusal


def test_a_folder_that_holds_a_wiki_needs_no_flag_and_no_mark(make_vault, monkeypatch):
    vault = make_vault({"tea.md": "Tea goes into a [[pot]].", "pot.md": "A pot holds [[tea]]."})
    monkeypatch.chdir(vault)
    assert measure("rebuild")["pages"] == 2
    monkeypatch.chdir(vault.parent)
    assert "give --vault DIR" in refusal("rebuild")
