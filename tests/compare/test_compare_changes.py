"""Each change is planted, so its right name is known."""

import shutil

import pytest
from link_edits import add_stubs, dead_links, rewrite, to_first_candidate
from support import measure, run

from wikiprobe.report.compare.comparison import Side, compare_builds
from wikiprobe.report.snapshot import read_snapshot, take_snapshot
from wikiprobe.vault.layout.options import VaultOptions
from wikiprobe.vault.reader import read_vault

OTHERS = {"oolong.md": "---\naliases: [Wulong]\n---\nHalf oxidised.", "pot.md": "Holds water.", "cup.md": "Is small."}
STUB = "> Stub created by Fix Dead Links, for a page that nobody has written yet."
ESSAY = [f"Sentence number {word} is about leaves." for word in ("one", "two", "three", "four", "five", "six")]


def side(root):
    return Side(read_snapshot(take_snapshot(read_vault(str(root), VaultOptions()))), {})


def above_zero(counts):
    return {name: number for name, number in counts.items() if number}


@pytest.fixture
def compare(make_vault):
    return lambda old, new: compare_builds(side(make_vault({**OTHERS, **old})), side(make_vault({**OTHERS, **new})))


@pytest.mark.parametrize(
    ("old", "new", "fates"),
    [
        ("See [[entities/oolong]].", "All new words on [[oolong]].", {"repaired": 1}),
        ("- [[concepts/Wulong]]", "- [[cup]]\n- [[concepts/oolong]]", {"repaired": 1}),
        ("A [[vessel|clay thing]].", "Now the [[pot|clay thing]] here.", {"repaired": 1}),
        ("- [[olong]]\n- [[gone]]", "- [[oolong]]", {"repaired": 1, "removed": 1}),
        ("Pour from the [[vessel]] slowly.", "Hello.\nPour from the [[pot]] slowly.", {"repaired": 1}),
        ("- [[vessel]]\n- [[mug]]", "- [[pot]]\n- [[cup]]", {"repaired": 2}),
        ("Old.\n- [[vessel]]\n- [[mug]]", "Rewritten.\n- [[pot]]\n- [[cup]]", {"removed": 2}),
        ("See [[entities/oolong]].", "See .", {"removed": 1}),
        ("See [[entities/oolong]].", "See oolong.", {"removed": 1}),
        ("See [[entities/oolong]].", "See `[[entities/oolong]]`.", {"removed": 1}),
        ("- [[entities/oolong]]\n- [[oolong]]", "- [[oolong]]", {"removed": 1}),
        ("- [[entities/oolong]]\n- [[oolong]]", "- [[concepts/oolong]]", {"removed": 1}),
        ("- [[entities/oolong]]\n- [[oolong]]", "- [[oolong]]\n- [[oolong]]", {"repaired": 1}),
        ("[[entities/pot]] or [[entities/pot]]", "[[pot]] or", {"repaired": 1, "removed": 1}),
        ("See [[gone]].\n\nOther words.", "See gone.\n\nOther words on a [[cup]].", {"removed": 1}),
        ("See [[gone]].", "New line.\nSee [[entities/Gone]].", {"unchanged": 1}),
        ("See [[gone]].", "See [[lost]].", {"removed": 1, "new": 1}),
        ("See [[gone]].", "See [[gone]], and [[gone]].", {"unchanged": 1, "new": 1}),
        ("See [[pot]].", "See [[entities/pot]].", {"new": 1}),
        ('---\nrelated: ["[[entities/pot]]"]\n---\nx', '---\nrelated: ["[[pot]]"]\n---\nx', {"repaired": 1}),
        ('x\n## Mentions in Source\n- "[[gone]]"', "x", {}),
    ],
)
def test_the_fate_of_a_dead_link(compare, old, new, fates):
    assert above_zero(compare({"tea.md": old}, {"tea.md": new}).fates) == fates


@pytest.mark.parametrize(
    ("target", "fate"),
    [
        ({"urn.md": "# Urn\nKeeps water hot."}, "repaired"),
        ({"boiler.md": "---\naliases: [urn]\n---\nKeeps water hot."}, "repaired"),
        ({"urn.md": STUB}, "stubbed"),
        ({"urn.md": "---\nstub: true\n---\nKeeps water hot."}, "stubbed"),
        ({"urn.md": "# Urn\n\n## Definition\n"}, "stubbed"),
        ({"./urn.md": ""}, "stubbed"),
    ],
)
def test_a_target_that_now_exists(compare, target, fate):
    assert above_zero(compare({"tea.md": "[[urn]]"}, {"tea.md": "[[urn]]", **target}).fates) == {fate: 1}


def test_a_repair_to_a_page_of_another_name_is_counted_apart_too(make_vault):
    old, new = (make_vault({**OTHERS, "tea.md": text}) for text in ("[[x/pot]] and [[gone]]", "[[pot]] and [[cup]]"))
    result = measure("compare", old, new)
    assert (result["dead_links"]["repaired"], result["retargeted"]) == (2, 1)
    assert "to another name   1: check" in run("compare", old, new).out


def test_pages_take_their_dead_links_along(compare):
    result = compare({"tea.md": "[[urn]]", "urn.md": "An urn, [[x]]."}, {"tea.md": "[[urn]]", "new.md": "Other [[y]]"})
    assert [(link.fate, link.target, link.how) for link in result.dead_links] == [
        ("removed", "x", "page removed"),
        ("new", "y", "new page"),
        ("new", "urn", "was live"),
    ]


def page(body, **fields):
    return "---\n" + "".join(f"{name}: [{value}]\n" for name, value in fields.items()) + "---\n" + body


@pytest.mark.parametrize(
    ("old", "new", "evidence"),
    [
        ("Leaves [[pot]].", {"chai.md": "Leaves [[concepts/pot]]."}, "same text"),
        ("# Tea\n" + " ".join(ESSAY), {"chai.md": "# Chai\n" + " ".join(ESSAY[1:])}, "similar text"),
        ("Old words.", {"wiki/entities/Tea.md": "New words."}, "same name"),
        ("# The Leaf\nOld words.", {"chai.md": "# The Leaf\nNew words."}, "same title"),
        ("Old words.", {"chai.md": page("New words.", aliases="Tea")}, "old name is an alias"),
        (page("Old words.", aliases="Chai"), {"chai.md": "New words."}, "new name was an alias"),
        ("# Tea\n" + " ".join(ESSAY), {"chai.md": "# Chai\n" + " ".join(ESSAY[4:])}, None),
        ("Old words.", {"teas.md": "New words."}, None),
        (STUB, {"chai.md": STUB}, None),
        ("- [[pot]]", {"chai.md": "- [[cup]]"}, None),
        ("Old words.", {"wiki/entities/tea.md": STUB}, None),
        (page("A drink.", sources="a"), {"wiki/entities/tea.md": page("A cipher.", sources="b")}, None),
        ("Old words.", dict.fromkeys(["a.md", "b.md"], page("New words.", aliases="Tea")), None),
    ],
)
def test_a_rename_is_told_from_a_removal(compare, old, new, evidence):
    result = compare({"tea.md": old}, new)
    assert [renamed.evidence for renamed in result.renamed] == ([evidence] if evidence else [])
    assert (len(result.removed), len(result.added)) == ((0, 0) if evidence else (1, len(new)))


def test_a_rename_loses_only_the_links_that_were_not_updated(compare):
    old = {"tea.md": "Leaves and [[gone]].", "a.md": "On [[tea]].", "b.md": "Also [[tea]]."}
    result = compare(old, {"chai.md": old["tea.md"], "a.md": "On [[chai]].", "b.md": old["b.md"]})
    assert above_zero(result.fates) == {"unchanged": 1, "new": 1}
    assert result.losses == [("edges", "wiki/concepts/b.md", 1, "wiki/concepts/tea.md", "page renamed")]


def test_a_merged_page_is_removed_but_its_edges_live_on(compare):
    result = compare({"urn.md": "Big.", "a.md": "[[urn]]"}, {"pot.md": page("Both.", aliases="Urn"), "a.md": "[[urn]]"})
    assert result.removed == [("wiki/concepts/urn.md", "wiki/concepts/pot.md")]
    assert not result.losses


def test_the_page_that_a_stub_names_is_never_a_lost_origin(compare):
    stub = page(STUB, sources='"[[concepts/urn]]"')
    assert not compare({"a.md": stub}, {"a.md": stub, "urn.md": "Big."}).losses
    assert not compare({"a.md": stub, "urn.md": "Big."}, {"a.md": "Filled.", "urn.md": "Big."}).losses


BEFORE = """---
sources: ["[[Notes/a]]", "[[Notes/b]]", "[[Notes/c]]"]
---
# Tea
Made in a [[pot]], drunk from a [[cup]], from a [[cup]].
## Brewing
Use hot water.
## History
It is old.
## Storage
Keep it dry.
## Mentions in Source
- "Tea is hot." — [[Notes/a]]
- "Tea is brown." — [[Notes/b]]
"""
AFTER = """---
sources: [a.md, "[[Notes/moved/c]]"]
---
# Tea, retitled
Made in a [[concepts/pot|teapot]].
## Past
It is old.
## Storage
## Mentions in Source
- “tea is hot, and sweet” — [[Notes/a]]
"""


def test_what_a_surviving_page_lost(make_vault):
    notes = {"Notes/a.md": "Tea is hot.", "Notes/b.md": "Tea is brown."}
    old = make_vault({**OTHERS, **notes, "tea.md": BEFORE, "Notes/c.md": "C"})
    new = make_vault({**OTHERS, **notes, "tea.md": AFTER, "Notes/moved/c.md": "C"})
    lost = measure("compare", old, new)["lost"]
    assert [(case["kind"], case["line"], case["what"]) for case in lost.pop("cases")] == [
        ("edges", 5, "wiki/concepts/cup.md"),
        ("origins", 2, "Notes/b.md"),
        ("quotes", 14, "Tea is brown."),
        ("sections", 6, "Brewing"),
        ("sections", 10, "Storage"),
    ]
    assert lost == {"edges": 1, "origins": 1, "quotes": 1, "sections": 2}
    outcome = run("compare", old, new, "--require", "lost.quotes==0")
    assert outcome.code == 1
    assert "wiki/concepts/tea.md:14  Tea is brown." in outcome.out


def test_a_wiki_folder_under_another_name_holds_the_same_pages(make_vault):
    pages = {"concepts/tea.md": "In a [[pot]].", "concepts/pot.md": "Clay."}
    result = compare_builds(side(make_vault(pages)), side(make_vault({f"wiki/{path}": pages[path] for path in pages})))
    assert (result.surviving, result.renamed, result.losses) == (2, [], [])


def test_an_unreadable_page_is_not_a_removed_one(compare):
    result = compare({"a.md": "[[pot]]"}, {"a.md": "[[pot]]", "pot.md": b"\0\1\2\3"})
    assert (result.removed, result.losses) == ([], [])
    assert "wiki/concepts/pot.md" in result.warnings[0]


@pytest.fixture(scope="module")
def brpc(real_data):
    root = real_data / "vaults" / "brpc"
    return root, side(root), dead_links(root)


@pytest.mark.parametrize("edit", ["repair", "delete", "unbracket", "stub"])
def test_a_real_vault(brpc, tmp_path, edit):
    root, before, dead = brpc
    copy = shutil.copytree(root, tmp_path / "copy", copy_function=shutil.copyfile)
    if edit == "repair":
        links, fate = [link for link in dead if link.resolution.candidates], "repaired"
        rewrite(copy, links, to_first_candidate)
    elif edit == "stub":
        missing = (link for link in dead if not link.resolution.candidates and link.target.count("/") == 1)
        links, fate = [link for link in missing if link.target.startswith("concepts/")], "stubbed"
        (copy / "wiki" / "concepts").chmod(0o755)
        add_stubs(copy, links)
    else:
        links, fate = dead, "removed"
        rewrite(copy, links, lambda link: link.label if edit == "unbracket" else "")
    result = compare_builds(before, side(copy))
    assert len(links) > 200
    assert above_zero(result.fates) == above_zero({fate: len(links), "unchanged": len(dead) - len(links)})
    assert not result.losses
