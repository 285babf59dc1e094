import pytest

from wikiprobe.api import open_vault
from wikiprobe.vault.compilers.plugin.hashes import path_fingerprint

PAGE = "wiki/concepts/page.md"
FILES = {
    "wiki/sources/a_f953dc.md": '---\nsource_file: "[[raw/x/y/Long Name.md]]"\n---\n',
    "wiki/sources/book.md": "---\naliases: [The Tea Book]\n---\n",
    "raw/x/y/Long Name.md": "",
    "raw/plain.md": "",
    "raw/b/README.md": "",
    "raw/c/README.md": "",
    "raw/day-20260101.md": "",
    "tea.md": "",
}


@pytest.mark.parametrize(
    ("entry", "origin"),
    [
        *(
            (entry, ("note", "raw/x/y/Long Name.md"))
            for entry in ["[[sources/a_f953dc]]", "[[sources/a_f953dc|A]]", "a_f953dc", "[[sources/a]]", "long-name"]
        ),
        *(
            (entry, ("note", "raw/plain.md"))
            for entry in ["[[raw/plain.md]]", "plain.md", "plain-1a2b3c4d", "raw\\plain.md", "[p](../../raw/plain.md)"]
        ),
        ("raw/c/README.md", ("note", "raw/c/README.md")),
        ("README", ("unresolved", "readme")),
        ("book", ("source page", "wiki/sources/book.md")),
        ("The Tea Book", ("source page", "wiki/sources/book.md")),
        ("https://example.org/plain", ("unresolved", "https://example.org/plain")),
        ("Common  Knowledge", ("unresolved", "common knowledge")),
        ("day-20260102", ("unresolved", "day 20260102")),
        ("raw/tea.md", ("unresolved", "raw/tea")),
        ("[[sources/tea]]", ("unresolved", "sources/tea")),
        ("[[concepts/tea]]", None),
        ("[[entities/tea]]", None),
        ("[[tea]]", None),
    ],
)
def test_an_entry_of_a_page(make_vault, entry, origin):
    vault = open_vault(make_vault({**FILES, PAGE: f"---\nsources: ['{entry}']\n---\n"}))
    assert vault.origins.of_page[PAGE] == ({origin} if origin else set())


def test_a_source_page_comes_before_a_note_of_that_name(make_vault):
    vault = open_vault(make_vault({**FILES, "raw/a.md": "", PAGE: "---\nsources: [a]\n---\n"}))
    assert vault.origins.notes_of_page(PAGE) == ["raw/x/y/Long Name.md"]


@pytest.mark.parametrize(
    ("stem", "fields", "note"),
    [
        ("s", 'source_file: "[[raw/b/README.md]]"', "raw/b/README.md"),
        ("s", 'source_file: "[[plain]]"', "raw/plain.md"),
        ("s", "source_path: /mnt/old/raw/c/README.md", "raw/c/README.md"),
        ("s", "source: C:\\Vault\\raw\\plain.md", "raw/plain.md"),
        ("s", "source_file: ../../raw/plain.md", "raw/plain.md"),
        ("s", "source_file: file:///mnt/raw/x/y/Long%20Name.md", "raw/x/y/Long Name.md"),
        ("s", "source_file: elsewhere/plain.md", None),
        ("s", "source_file: raw/paper.pdf", "raw/paper.pdf"),
        ("s", "source_file: README.md", None),
        ("s", "source_file: https://example.org/plain", None),
        ("s", "sources: [raw/b/README.md]\nsource_file: raw/plain.md", "raw/plain.md"),
        ("s", "sources: [raw/b/README.md, raw/plain.md]", "raw/b/README.md"),
        ("plain", "sources: [raw/b/README.md, raw/plain.md]", "raw/plain.md"),
        ("plain", "sources: [raw/b/README.md]", "raw/b/README.md"),
        ("long.name_0a1b2c", "url: none", "raw/x/y/Long Name.md"),
        ("readme_" + path_fingerprint("raw/c/README.md"), "url: none", "raw/c/README.md"),
        ("readme", "url: none", None),
        ("day-20260102", "url: none", "raw/day-20260102.md"),
        ("plain", "url: none", "raw/plain.md"),
    ],
)
def test_the_note_of_a_source_page(make_vault, stem, fields, note):
    path = f"wiki/sources/{stem}.md"
    more = {"raw/day-20260102.md": "", "raw/paper.pdf": "%PDF", "raw/plain.pdf": "", path: f"---\n{fields}\n---\n"}
    files = {name: text for name, text in FILES.items() if not name.startswith("wiki/sources")}
    assert open_vault(make_vault({**files, **more})).origins.note_of[path] == note


def test_a_merged_source_page_keeps_its_namesake(make_vault):
    files = {
        "wiki/sources/a.md": '---\nsources: ["[[raw/b.md]]"]\n---\n',
        "wiki/sources/b.md": '---\nsource_file: "[[raw/b.md]]"\n---\n',
    }
    vault = open_vault(make_vault({**files, "raw/a.md": "", "raw/b.md": "", PAGE: ""}))
    assert vault.origins.note_of == {"wiki/sources/a.md": "raw/a.md", "wiki/sources/b.md": "raw/b.md"}


def test_an_excluded_note_is_not_replaced_by_its_namesake(make_vault):
    files = {
        "wiki/sources/s.md": "---\nsource_file: raw/b/README.md\n---\n",
        PAGE: "---\nsources: [s, raw/b/README.md]\n---\n",
    }
    vault = open_vault(make_vault({**files, "raw/b/README.md": "", "raw/c/README.md": ""}), exclude_path=["raw/b"])
    assert (vault.ingested, vault.origins.of_page[PAGE]) == (set(), {("source page", "wiki/sources/s.md")})


def test_a_path_outside_the_vault_is_no_note(make_vault, tmp_path):
    (tmp_path / "outside.md").write_text("text")
    files = {
        "wiki/sources/a.md": f"---\nsource_file: {tmp_path / 'outside.md'}\n---\n",
        PAGE: "---\nsources: [../outside.md, ../../../outside.md]\n---\n",
    }
    assert open_vault(make_vault(files)).ingested == set()


def test_fields_named_by_flags(make_vault):
    files = {
        "wiki/sources/s.md": "---\nsource_file: raw/a.md\nraw: raw/b.md\n---\n",
        PAGE: "---\nsources: [raw/a.md]\nmeta:\n  from: s\n---\n",
    }
    root = make_vault({**files, "raw/a.md": "", "raw/b.md": ""})
    assert open_vault(root, provenance_field="meta.from", source_field="raw").ingested == {"raw/b.md"}
