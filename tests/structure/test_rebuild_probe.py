import json

import pytest
from support import measure, run

LEDGER = "wiki/schema/paragraph-ledger.json"


@pytest.fixture
def rebuild(make_vault):
    return lambda files, *flags: measure("rebuild", "--vault", make_vault(files), *flags)


def test_strays_reach_no_other_page(rebuild):
    files = {
        "self.md": "[[self]]",
        "to-source.md": "[[sources/s]] [[raw/n]] [[index]] [[gone]] ![[pot.png]]",
        "quoting.md": "## Mentions in Source\n- [[self]]",
        "linked.md": "[[self]]",
        **dict.fromkeys(["wiki/sources/s.md", "raw/n.md", "wiki/index.md", "img/pot.png"], ""),
    }
    result = rebuild(files)
    assert result["stray_pages"] == [f"wiki/concepts/{stem}.md" for stem in ("quoting", "self", "to-source")]
    assert (result["strays"], result["links"], result["dead"]) == (3, 7, 1)


def test_every_dead_link_has_its_place(rebuild):
    files = {
        "a.md": "---\ntype: concept\n---\n[[gone]] [[gone|again]]\n\n"
        "## See also\n- [[entities/tea]]\n- [[concepts/cha]]",
        "tea.md": "---\naliases: [Cha]\n---\n",
        "wiki/sources/s.md": "[[not counted]]",
        "wiki/index.md": "[[not counted]]",
    }
    result = rebuild(files)
    rows = [[row[key] for key in ("line", "target", "status", "candidates", "via")] for row in result["dead_links"]]
    assert rows == [
        [4, "gone", "missing", [], None],
        [4, "gone", "missing", [], None],
        [7, "entities/tea", "near", ["wiki/concepts/tea.md"], "name"],
        [8, "concepts/cha", "near", ["wiki/concepts/tea.md"], "alias"],
    ]
    assert {row["file"] for row in result["dead_links"]} == {"wiki/concepts/a.md"}
    keys = ("dead_prose", "dead_related", "dead_near", "dead_near_by_name", "ghost_targets")
    assert [result[key] for key in keys] == [2, 2, 2, 1, 3]


def test_loose_links_are_dead_for_obsidian(rebuild):
    files = {"a.md": "[[green-tea]]", "Green Tea.md": ""}
    keys = ("loose_links", "dead", "strays")
    assert [rebuild(files)[key] for key in keys] == [1, 0, 1]
    assert [rebuild(files, "--links", "obsidian")[key] for key in keys] == [0, 1, 2]


@pytest.mark.parametrize(
    ("text", "stub"),
    [
        ("---\nstub: true\n---\n", True),
        ("> Stub created by Fix Dead Links", True),
        ("Auto-generated stub page", True),
        ("---\ngeneration_complete: false\n---\nA stub axle.", False),
    ],
)
def test_links_to_stubs(rebuild, text, stub):
    assert rebuild({"a.md": "[[b]]", "b.md": text})["stub_links"] == stub


def test_the_frontier_is_the_notes_not_yet_ingested(rebuild):
    files = {
        "a.md": "---\nsources: [raw/done.md]\n---\n[[concepts/done]] [[concepts/To-Do]] [[x/to_do]] [[Later]] [[gone]]",
        "raw/done.md": "",
        "raw/to do.md": "Text.",
        "raw/n.md": "---\naliases: [later]\n---\n",
    }
    result = rebuild(files)
    assert (result["ghost_targets"], result["ghost_note_titles"]) == (4, 2)
    assert rebuild({**files, "a.md": "[[concepts/To-Do]]"})["ghost_note_titles"] is None


def test_a_ghost_may_mean_what_most_of_its_links_mean(make_vault):
    files = {"a.md": "[[TCP/IP]] [[entities/ip]] [[entities/IP]]", "tcpip.md": "", "net.md": "---\nalias: IP\n---\n"}
    assert "wiki/concepts/net.md (by alias)" in run("rebuild", "--vault", make_vault(files)).out


def test_birth(rebuild):
    def created(source):
        return {"route": "createNewPage", "source": source}

    history = {
        "wiki/concepts/tea.md": [{"route": "merge", "source": "Notes/Pot.md"}, created("Notes/Tea.md"), created("x")],
        "wiki/concepts/cha.md": [created("Notes/Tea.md")],
        "wiki/concepts/pot.md": [created("Notes/Tea.md")],
        "wiki/concepts/cup.md": [created("Notes/Tea.md")],
    }
    files = dict.fromkeys([*history, "kettle.md", "Notes/Pot.md", "Notes/Kettle.md"], "Text.")
    files["Notes/Tea.md"] = "---\naliases: [Cha]\n---\n"
    result = rebuild({**files, LEDGER: json.dumps({"pages": history})})
    assert (result["birth_own"], result["birth_foreign"]) == (2, 1)
    assert result["birth"]["unrecorded"] == ["wiki/concepts/kettle.md"]
    assert rebuild(files)["birth_own"] is None


@pytest.mark.parametrize("ledger", ["{", "[]", "null", '{"pages": 3}', "[" * 100_000], ids=lambda text: text[:12])
def test_a_broken_ledger_leaves_birth_unmeasured(make_vault, ledger):
    outcome = run("rebuild", "--vault", make_vault({"a.md": "", LEDGER: ledger}))
    assert LEDGER in outcome.err
    assert "n/a (no paragraph ledger that can be read)" in outcome.out


def test_no_links_is_not_zero_percent(make_vault):
    root = make_vault({"a.md": ""})
    assert measure("rebuild", "--vault", root)["dead_share"] is None
    assert "n/a (no links)" in run("rebuild", "--vault", root).out


def test_text_shows_the_worst_few_and_verbose_shows_all(make_vault):
    root = make_vault({"a.md": "\n".join(f"[[gone{number}]]" for number in range(9))})
    short, full = run("rebuild", "--vault", root).out, run("rebuild", "--vault", root, "-v").out
    assert "9 of 9 (100.0 %)" in short
    assert ("wiki/concepts/a.md:1" in short, "a.md:9" in short, "a.md:9" in full) == (True, False, True)
