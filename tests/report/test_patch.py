"""git and patch themselves apply what --patch writes."""

import os
import shutil
import subprocess
import unicodedata
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import measure, run

from wikiprobe.parse import markdown

TOOLS = {"git": ["git", "apply", "--whitespace=nowarn"], "patch": ["patch", "-p1", "--no-backup-if-mismatch", "-i"]}
SAVED_AS = {
    "as it is": lambda text: text,
    "BOM and CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 3),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
}
# Each ‹old›new› is a target that the patch is to change.
PAGE = """---
related: ["[[‹entities/pot›concepts/pot›|entities/pot]]", "[[‹entities/café›concepts/café›]]"]
---
# Thé

À [[‹entities/pot›concepts/pot›]], [[ ‹entities/pot›concepts/pot› #Care|é]], ![[‹entities/café›concepts/café›]].
`[[entities/pot]]` and entities/pot stay, as do [[concepts/pot]], [[gone]] and [[entities/urn]].

| [[‹entities/pot›concepts/pot›\\|it]] | [a](‹../entities/clay%20jug.md›clay%20jug.md›#top "entities/pot") |
\x0c [b](<‹../entities/clay jug.md›clay%20jug.md›>) [c](‹/wiki/entities/pot.md›/wiki/concepts/pot.md›)"""
TARGETS = {"pot.md": "---\naliases: [urn]\n---\n## Care", "café.md": "A place.", "clay jug.md": "A jug."}


def version(number):
    first, *marked = PAGE.split("‹")
    return first + "".join(parts[number] + parts[2] for parts in (piece.split("›") for piece in marked))


def apply(vault, tmp_path, tool="git", *flags):
    """Gives the report that promised it."""
    if not shutil.which(tool):
        pytest.skip(f"needs {tool}")
    report = measure("report", "--vault", vault, "--patch", tmp_path / "fix.patch", *flags)
    subprocess.run([*TOOLS[tool], tmp_path / "fix.patch"], cwd=vault, check=True, capture_output=True)
    return report


def dead_places(rebuild):
    links = rebuild["dead_links"] + rebuild["dead_links_on_source_pages"]
    return Counter((link["file"], link["line"], link["target"]) for link in links)


def promised(report):
    return sum(action["count"] for action in report["actions"] if action["kind"] == "repair-links")


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize("saved", SAVED_AS.values(), ids=SAVED_AS)
def test_it_changes_the_targets_and_no_other_byte(make_vault, tmp_path, tool, saved):
    vault = make_vault({"green thé.md": saved(version(0)), **TARGETS})
    assert promised(apply(vault, tmp_path, tool)) == PAGE.count("‹")
    changed = (vault / "wiki/concepts/green thé.md").read_bytes().decode()
    assert changed.replace("concepts/café", unicodedata.normalize("NFD", "concepts/café")) == saved(version(1)).replace(
        "concepts/café", unicodedata.normalize("NFD", "concepts/café")
    )
    assert run("report", "--vault", vault, "--patch", "-").out == ""


def test_it_applies_in_a_vault_below_a_repositorys_root(make_vault, tmp_path):
    vault = make_vault({'a "b".md': "[[entities/pot]]\n", **TARGETS})
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    apply(vault, tmp_path)
    assert (vault / 'wiki/concepts/a "b".md').read_text() == "[[concepts/pot]]\n"


def test_a_guess_is_patched_only_when_asked_for(make_vault, tmp_path):
    vault = make_vault({"tea.md": "[[entities/urn]] [[entities/pot]]\n", **TARGETS})
    apply(vault, tmp_path, "git", "--only", "confirm-links")
    assert (vault / "wiki/concepts/tea.md").read_text() == "[[concepts/pot]] [[entities/pot]]\n"


def test_after_it_obsidian_opens_every_link(make_vault, tmp_path):
    vault = make_vault({"tea.md": "[[Clay-Jug]] [[clay_jug|it]]\n", ".obsidian/app.json": "{}", **TARGETS})
    apply(vault, tmp_path)
    assert run("rebuild", "--vault", vault, "--links", "obsidian", "--get", "links,dead").out == "2\t0\n"


def test_a_file_that_it_cannot_hold_is_named(make_vault):
    vault = make_vault({"tea.md": "[[entities/pot]]".encode("utf-16"), **TARGETS})
    outcome = run("report", "--vault", vault, "--patch", "-")
    assert (outcome.out, "wiki/concepts/tea.md (not in UTF-8)" in outcome.err) == ("", True)


def test_a_file_whose_name_is_not_utf8_is_left_out_and_named(make_vault):
    vault = make_vault({"tea.md": "[[entities/pot]]\n", **TARGETS})
    try:
        (vault / os.fsdecode(b"wiki/concepts/th\xe9.md")).write_text("[[entities/pot]]\n")
    except (OSError, UnicodeError):
        pytest.skip("this file system takes only Unicode names")
    outcome = run("report", "--vault", vault, "--patch", "-")
    assert [line for line in outcome.out.splitlines() if line.startswith("+++")] == ["+++ b/wiki/concepts/tea.md"]
    assert "th\\xe9.md (its name is not in UTF-8)" in outcome.err


def patched(make_vault, text, files, place="wiki/concepts/from.md"):
    """The lines that the patch writes."""
    lines = run("report", "--vault", make_vault({place: text + "\n", **files}), "--patch", "-").out.splitlines()
    return [line[1:] for line in lines if line.startswith("+") and not line.startswith("+++")]


@pytest.mark.parametrize(
    ("text", "page", "repaired"),
    [
        ("[[entities/Tea Pot]]", "teapot.md", "[[concepts/teapot]]"),
        ("[[wiki/entities/pot]]", "pot.md", "[[wiki/concepts/pot]]"),
        ("[[../entities/pot]]", "pot.md", "[[./pot]]"),
        ("[[concepts/pot]]", "wiki/concepts/clay/pot.md", "[[concepts/clay/pot]]"),
        ("[it](./Pot.md?plain=1#L2)", "pot.md", "[it](./pot.md?plain=1#L2)"),
        ("[it](tools/pot.md)", "wiki/tools/pot.md", "[it](../tools/pot.md)"),
        ("[it](/entities/pot.md)", "pot.md", "[it](/concepts/pot.md)"),
        ("[it](/wiki/entities/pot.md)", "pot.md", "[it](/wiki/concepts/pot.md)"),
        ("[it](../talks/pot.md)", "raw/talks/pot.md", "[it](../../raw/talks/pot.md)"),
        ("<code> [[entities/pot]]", "pot.md", "<code> [[concepts/pot]]"),
    ],
)
def test_a_sure_repair_keeps_the_style_of_the_link(make_vault, text, page, repaired):
    assert patched(make_vault, text, {page: "A pot."}) == [repaired]


def test_it_repairs_source_pages_too(make_vault):
    assert patched(make_vault, "[[entities/pot]]", TARGETS, "wiki/sources/diary.md") == ["[[concepts/pot]]"]


@pytest.mark.parametrize(
    ("text", "files"),
    [
        ("[it](../2024/prices.md)", {"wiki/2023/prices.md": "A."}),
        ("[[rivers/jordan]]", {"wiki/countries/jordan.md": "A.", "wiki/rivers/nile.md": "A."}),
        ("[[ma]]", {"má.md": "A."}),
        ("[[entities/pot!]]", {"pot.md": "A."}),
        ("[[entities/1-10]]", {"110.md": "A."}),
        ("[[entities/pot|Urn]]", {"pot.md": "A.", "urn.md": "A."}),
        ("[[Clay pot]]", {"doc-1.md": "---\ntitle: Clay pot\n---\n", "a.md": "[[doc-1]] [[doc-1]]"}),
        ("[it](../pot.md)", {"pot.md": "A.", "wiki/tools/pot.md": "A."}),
        ("<code>[[entities/pot]]</code>", {"pot.md": "A."}),
        ('<PRE class="x">\n\n[it](../entities/pot.md)\n\n</PRE>', {"pot.md": "A."}),
    ],
)
def test_it_leaves_alone_what_may_mean_something_else(make_vault, text, files):
    assert patched(make_vault, text, files) == []


@pytest.mark.parametrize(
    ("folder", "page", "is_sure"),
    [
        ("tools", "# Pot\nFor [tea](../drinks/tea.md).", True),
        ("tools", "# Pot\nFor [itself](pot.md).", False),
        ("tools", "# Pot, the game\nFor [tea](../drinks/tea.md).", False),
        ("drinks2", "# Pot\nFor [tea](../drinks/tea.md).", False),
    ],
)
def test_a_page_in_another_folder_is_sure_only_if_it_answers_the_link(make_vault, folder, page, is_sure):
    lines = patched(make_vault, "[Pot](pot.md)", {f"wiki/{folder}/pot.md": page}, "wiki/drinks/tea.md")
    assert lines == ["[Pot](../tools/pot.md)"] * is_sure


@pytest.mark.parametrize("saved", ["as it is", "BOM and CRLF"])
def test_on_a_real_vault_it_revives_what_was_promised(real_data, tmp_path, saved):
    vault = shutil.copytree(real_data / "vaults" / "brpc", tmp_path / "brpc")
    for file in (vault / "wiki").rglob("*.md"):
        file.write_bytes(SAVED_AS[saved](file.read_bytes().decode()).encode())
    report = apply(vault, tmp_path)
    before, after = report["probes"]["rebuild"], measure("rebuild", "--vault", vault)
    dead_before, dead_after = (one["dead"] + one["dead_on_source_pages"] for one in (before, after))
    assert (after["links"], dead_after) == (before["links"], dead_before - promised(report))
    repairs = [action for action in report["actions"] if action["kind"] == "repair-links"]
    repaired = Counter(tuple(place.values()) for action in repairs for place in action["files"])
    assert (dead_places(after), promised(report) > 900) == (dead_places(before) - repaired, True)
    assert run("report", "--vault", vault, "--patch", "-").out == ""


@given(st.lists(st.sampled_from([*'[]()<>|#\\ "', "[[", "]]", "](", "a", "b.md", "%20"]), max_size=14).map("".join))
def test_a_new_target_in_its_span_is_what_the_link_then_names(text):
    for start, end, raw in markdown.links(text, text):
        if markdown.link_target(raw) and (span := markdown.target_span(text[start:end])):
            written = text[start : start + span[0]] + "new" + text[start + span[1] : end]
            assert "new" in [markdown.link_target(target) for *_, target in markdown.links(written, written)]


def test_a_link_that_is_made_to_open_in_obsidian_reads_as_before(make_vault, tmp_path):
    text = "Use a [[Clay Jug]] or [[Clay Jug|it]].\n\n| [[Clay Jug]] |\n"
    vault = make_vault({"tea.md": text, "clay-jug.md": "A jug.", ".obsidian/app.json": "{}"})
    apply(vault, tmp_path)
    patched = (vault / "wiki/concepts/tea.md").read_text()
    assert patched == "Use a [[clay-jug|Clay Jug]] or [[clay-jug|it]].\n\n| [[clay-jug\\|Clay Jug]] |\n"
