"""Every layout can be written down, and one word corrects it."""

import pytest
from support import measure, refusal, run, write_files
from wikis import SCAFFOLDING, drinks, frontmatter

from wikiprobe.api import open_vault
from wikiprobe.vault.pinning import pinned_options
from wikiprobe.vault.reader import read_vault


def counts(root, *flags):
    found = measure("layout", "--vault", root, *flags)
    return tuple(found[key] for key in ("pages", "source_pages", "notes"))


@pytest.fixture
def with_roles(tmp_path):
    return lambda lines: write_files(tmp_path, {**drinks(), **SCAFFOLDING, "wikiprobe.toml": f"[roles]\n{lines}"})


@pytest.mark.parametrize(
    ("folder", "word", "expected"),
    [
        ("wiki/sources", "pages", (17, 0, 6)),
        ("wiki/sources", "notes", (12, 0, 11)),
        ("wiki/sources", "navigation", (12, 0, 6)),
        ("wiki/sources", "other", (12, 0, 6)),
        ("raw", "other", (12, 5, 0)),
        ("docs", "notes", (12, 5, 7)),
        ("docs", "pages", (13, 5, 6)),
        ("reports", "Source page", (12, 6, 6)),
    ],
)
def test_one_word_in_the_printed_table_corrects_a_folder(tmp_path, folder, word, expected):
    root = write_files(tmp_path, drinks() | SCAFFOLDING)
    lines = run("layout", "--vault", root, "--toml").out.split("\n")
    (number,) = [number for number, line in enumerate(lines) if line.startswith(f'"{folder}" = ')]
    lines[number] = f'"{folder}" = "{word}"'
    assert counts(write_files(root, {"wikiprobe.toml": "\n".join(lines)})) == expected


def test_the_longest_key_wins_and_a_flag_over_it(with_roles):
    root = with_roles('"wiki" = "pages"\n"wiki/*/on-c*" = "source-pages"\n"**/water.md" = "other"\n"raw/" = "notes"')
    assert counts(root) == (14, 2, 6)
    assert counts(root, "--sources-folder", "sources", "--notes", "docs") == (11, 5, 1)


def test_a_folder_that_the_table_lacks_is_detected_and_named_and_so_is_a_misspelt_key(with_roles):
    found = measure("layout", "--vault", with_roles('"wiki/concepts" = "pages"\n"rwa" = "notes"'))
    assert (found["source_pages"], found["notes"]) == (5, 6)
    assert "not in the vault: rwa" in found["warnings"][0]
    assert "raw/ (note)" in found["warnings"][1]


def test_the_notes_may_be_said_to_be_elsewhere(tmp_path):
    assert counts(write_files(tmp_path, drinks() | {"wikiprobe.toml": "notes = []"})) == (12, 5, 0)


def test_the_flag_for_source_pages_may_be_repeated(tmp_path):
    root = write_files(tmp_path, drinks() | {"wiki/talks/a.md": "A talk."})
    assert counts(root, "--sources-folder", "sources", "--sources-folder", "talks") == (12, 6, 6)


def test_source_pages_among_pages_are_pinned_by_their_type(tmp_path):
    root = write_files(tmp_path, drinks(pages="wiki", summaries="wiki"))
    printed = run("layout", "--vault", root, "--toml").out
    assert '"kind: digest" = "source-pages"' in printed
    assert counts(write_files(root, {"wikiprobe.toml": printed, "wiki/new.md": frontmatter("kind: digest")})) == (
        12,
        6,
        6,
    )


def test_a_folder_of_mixed_roles_gets_one_line_and_its_exceptions(tmp_path):
    files = drinks(pages="wiki/hot/a", summaries="wiki/hot/sources") | {"wiki/hot/b/c.md": "Text."}
    table = pinned_options(open_vault(write_files(tmp_path, files))).roles
    assert table == {"raw": "notes", "wiki/hot": "pages", "wiki/hot/sources": "source-pages"}


def test_an_older_copy_is_read_under_the_same_layout(tmp_path):
    files = drinks(pages="kb/ideas", summaries="kb/digests", notes="inbox")
    pinned = pinned_options(open_vault(write_files(tmp_path / "new", files)))
    first = ["kb/ideas/water.md", "kb/digests/on-mate.md", "inbox/chicory-article.md"]
    old = read_vault(str(write_files(tmp_path / "old", dict.fromkeys(first, "Text."))), pinned, config=False)
    assert [old.layout.roles[path].role for path in first] == ["page", "source page", "note"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('"raw" = "sauces"', '[roles] raw: expected one of "pages", "source-pages"'),
        ('"raw" = 3', "[roles] raw: expected one of"),
        ('raw/a.md = "notes"', "not valid TOML at line 2"),
        ('README.md = "other"', "put a key that has a dot in quotes"),
        ('"../elsewhere" = "notes"', "within the vault"),
        ('links = "web"', "the layout's keys stand at the top"),
    ],
)
def test_a_bad_line_is_exit_2_with_its_cause(with_roles, line, message):
    assert message in refusal("layout", "--vault", with_roles(line))
