"""Advice checks itself before it speaks, and an owner can set it aside."""

import pytest
from lint.lint_support import LONG, lint
from support import measure, refusal, run

TEA = f"---\nsources: [raw/a.md]\n---\n{LONG}\n"
BASE = {"tea.md": TEA, "raw/a.md": "Tea."}
OR_LINK = ", or link to one that covers it"


def titles(vault, *kinds):
    return [action["title"] for action in measure("report", "--vault", vault, "--only", ",".join(kinds))["actions"]]


def link_advice(vault):
    return titles(vault, "repair-links", "obsidian-links", "confirm-links", "write-page", "remove-links", "ingest-note")


@pytest.mark.parametrize(
    ("link", "files", "advice"),
    [
        ("[[green-tea]]", {"green-tea-gt.md": "A."}, "For [[green-tea]], did you mean [[green-tea-gt]]?"),
        ("[[urn (tall / wide)]]", {"urn.md": "A."}, "For [[urn (tall / wide)]], did you mean [[concepts/urn]]?"),
        ("[[labels]]", {"tin-labels.md": "A."}, "For [[labels]], did you mean [[tin-labels]]?"),
        ("[[oolong]]", {"x.md": "# Oolong (drink)"}, "For [[oolong]], did you mean [[x]]?"),
        ("[[tea blending]]", {"tea-blends.md": "A."}, "For [[tea blending]], did you mean [[tea-blends]]?"),
        ("[[pour]]", {"wiki/concepts/pour/SKILL.md": "A."}, "For [[pour]], did you mean [[concepts/pour/SKILL]]?"),
        ("[[Pots]]", {"wiki/all.md": "---\ntype: moc\naliases: [Pots]\n---\n"}, "For [[Pots]], did you mean [[all]]?"),
        ("[[a-vessel|Pot]]", {"pot.md": "A."}, "For [[a-vessel]], did you mean [[pot]]?"),
        ("[Kettle](ketl.md)", {"kettle.md": "A."}, "For the link to ketl.md, did you mean kettle.md?"),
        ("[it](../raw/a.md)", {}, "Change the link to ../raw/a.md to ../../raw/a.md"),
        (
            "[[concepts/clay-pot]]",
            {"clay-pot-technique.md": "---\naliases: [clay pot]\n---\n"},
            "For [[concepts/clay-pot]], did you mean [[concepts/clay-pot-technique]]?",
        ),
        (
            "[[concepts/urn]]",
            {"pot.md": "---\naliases: [urn]\n---\n"},
            "For [[concepts/urn]], did you mean [[concepts/pot]]?",
        ),
        (
            "[[concepts/harvests]]",
            {"harvest-2023.md": "---\naliases: [harvests]\n---\n"},
            f"Write a page on harvests, so far only an alias of wiki/concepts/harvest-2023.md{OR_LINK}",
        ),
        ("[[source-pots]]", {"raw/pots.md": "Pots."}, "Ingest raw/pots.md"),
        ("[[entities/.NET]]", {"net.md": "For fish."}, "For [[entities/.NET]], did you mean [[concepts/net]]?"),
        ("\n## In a [[entities/pot]]", {"pot.md": "A."}, "For [[entities/pot]], did you mean [[concepts/pot]]?"),
        ("[[analyses]]", {"analysis.md": "A."}, "For [[analyses]], did you mean [[analysis]]?"),
        ("[[Kettle]] [[kettles]]", {}, f"Write a page on Kettle{OR_LINK}"),
        ("[[C# language]]", {}, "Correct or remove [[C]]"),
        ("[[clay-pot]]", {"clay-pot-care.md": "A."}, "For [[clay-pot]], did you mean [[clay-pot-care]]?"),
        ("[[TCP/IP]]", {}, f"Write a page on TCP/IP{OR_LINK}"),
        ("[the plan](local)", {}, "Correct or remove the link to local"),
        ("[[raw/gone]]", {}, "Correct or remove [[raw/gone]]"),
        ("[[raw/code/pot.md]]", {"pot.md": "A."}, "Restore the file raw/code/pot.md, or remove its links"),
        ("[[concepts]]", {}, "Correct or remove [[concepts]]"),
        ("[[2026-07-26-pump]]", {"2026-07-26.md": "A."}, f"Write a page on 2026-07-26-pump{OR_LINK}"),
        ("[[2]]", {}, None),
    ],
)
def test_a_page_is_looked_for_before_it_is_to_be_written(make_vault, link, files, advice):
    assert link_advice(make_vault({**BASE, "tea.md": TEA + link, **files})) == [advice] * bool(advice)


def test_a_loose_link_is_repaired_only_for_obsidian(make_vault):
    files = {**BASE, "tea.md": f"{TEA}[[Clay Pot]]", "clay-pot.md": TEA}
    assert link_advice(make_vault(files)) == []
    assert link_advice(make_vault({**files, ".obsidian/app.json": "{}"})) == [
        "Change [[Clay Pot]] to [[clay-pot|Clay Pot]]"
    ]


def test_in_llmwiki_a_repair_has_no_folder(make_vault):
    files = {
        "tea.md": "[[Clay Pot]]",
        "clay-pot.md": "A.",
        "sources/clay-pot.md": "A.",
        ".llmwiki/a": "",
        ".obsidian/a": "",
    }
    assert titles(make_vault(files), "obsidian-links") == ["Change [[Clay Pot]] to [[clay-pot|Clay Pot]]"]


@pytest.mark.parametrize(
    "files",
    [
        {"raw/b.md": "# Untitled\n"},
        {"raw/b.md": "Tea."},
        {"raw/a.html": "<p>Tea, from the web.</p>"},
        {"raw/AGENTS.md": "Do this."},
        {"raw/b.md": "---\nclipped: again\n---\nTea."},
        {
            "raw/web/pots/text.md": "Pots.",
            "raw/web/pots/files/saved.html": "<p>Pots</p>",
            "pot.md": TEA.replace("a.md", "web/pots/text.md"),
        },
        {"raw/_template.md": "Paste the article here."},
        {"raw/A.de.srt": "1\n00:00:01,000 --> 00:00:02,000\nTee.\n"},
        {"raw/bikes.md": "Bikes.", "wiki/log.md": "## 2026-01-02\n\nbikes.md passt nicht zum Thema.\n"},
        {"raw/tool/docs/use.md": "Run it.", "raw/tool/package.json": "{}"},
        {"raw/b.md": "Pots.", "tea.md": f"{TEA}As [[raw/b]] says."},
        {"raw/b.md": "Pots.", "tea.md": f"{TEA}As `raw/b.md` says."},
        {"raw/kim-oolong-2020.md": "Pots.", "pot.md": TEA.replace("raw/a.md", "the oolong paper")},
    ],
)
def test_only_a_real_note_that_nothing_leads_to_is_to_be_ingested(make_vault, files):
    vault = make_vault(
        {**BASE, "raw/new.md": "Cups.", "raw/c.md": "Urns.", "urn.md": TEA.replace("a.md", "c.md"), **files}
    )
    assert titles(vault, "ingest-note") == ["Ingest raw/new.md"]


@pytest.mark.parametrize(
    ("text", "doubts"),
    [
        ("It is steeped at 95 °C.", []),
        ("It is sold by Ardal Brenn, in three kinds, since version 2024.", []),
        ("It was checked on 2026-01-02. It keeps long, e.g. 30 days.[^src-25-11]", []),
        ("It came in 1673.\n\nIt left in 1702, and not in 1673.", []),
        ("Sales rose by 37% that year.\n\nExports fell by 12.5% since then.", ["37%", "12.5%"]),
    ],
)
def test_a_page_is_to_be_checked_for_its_figures(make_vault, text, doubts):
    actions = measure("report", "--vault", make_vault({**BASE, "tea.md": TEA + text}), "--only", "check-page")[
        "actions"
    ]
    assert [place["text"] for action in actions for place in action["files"]] == doubts


@pytest.fixture
def accepting(make_vault):
    def make(*tables):
        vault = make_vault(
            {**BASE, "tea.md": f"{TEA}[[pot]] [[urn]]", "cup.md": f"{TEA[:-9]} [[pot]].", "raw/b.md": "B."}
        )
        entries = "".join(f"[[accept]]\n{table}\nwhy = 'It is meant.'\n".replace(", ", "\n") for table in tables)
        (vault / "wikiprobe.toml").write_text(entries, "utf-8")
        return vault

    return make


def test_an_accepted_finding_is_counted_apart_and_gets_no_advice(accepting):
    vault = accepting("rule = 'broken-wikilink', file = 'concepts/*', subject = '[[Pot]]'")
    result = lint(vault)
    assert (result["counts"]["error"], result["accepted"], result["stale_accepts"]) == (1, 2, [])
    assert titles(vault, "write-page") == [f"Write a page on urn{OR_LINK}"]
    assert run("lint", "--vault", accepting("rule = 'broken-wikilink', file = '*'")).code == 0


def test_an_accepted_finding_leaves_the_verdict_and_the_gates(accepting):
    vault = accepting("rule = 'broken-wikilink', file = '*', subject = 'pot'")
    assert "has 1 dead link (of 3)" in measure("report", "--vault", vault)["summary"]
    for command, key in (("rebuild", "dead"), ("report", "probes.rebuild.dead")):
        assert [run(command, "--vault", vault, "--require", f"{key}<={most}").code for most in (0, 1)] == [1, 0]


def test_a_crowd_of_notes_is_one_decision(make_vault):
    vault = make_vault({**BASE, **{f"raw/scraped/{number}/page.md": f"Thread {number}." for number in range(30)}})
    report = measure("report", "--vault", vault, "--only", "ingest-note")
    assert [action["title"] for action in report["actions"]] == ["Ingest or set aside 30 notes in raw/scraped/"]
    assert report["steps"][0]["effect"] == "30 notes not in the wiki yet"


def test_links_to_many_files_of_one_folder_are_one_cause(make_vault):
    vault = make_vault({**BASE, "tea.md": TEA + " ".join(f"[[raw/scans/{name}.pdf]]" for name in "abcde")})
    assert link_advice(vault) == ["Restore 5 files in raw/scans/, or remove their links"]


def test_a_name_that_only_resembles_several_pages_is_left_to_the_long_list(make_vault):
    vault = make_vault({**BASE, "tea.md": f"{TEA}[[lid]]", "clay-lid.md": TEA, "iron-lid.md": TEA})
    assert ["did you mean" in run("report", "--vault", vault, *flags).out for flags in ([], ["-v"])] == [False, True]


def test_a_missing_page_comes_with_the_notes_that_name_it(make_vault):
    vault = make_vault({"tea.md": f"{TEA}[[tea-cosy]]", "raw/a.md": "A Tea Cosy keeps it warm."})
    assert measure("report", "--vault", vault, "--only", "write-page")["actions"][0]["notes"] == ["raw/a.md"]


def test_an_accepted_action_is_left_out_and_its_finding_stays(accepting):
    vault = accepting("kind = 'write-page', file = 'tea.md'", "kind = 'ingest-note', file = 'raw/b.md'")
    report = measure("report", "--vault", vault, "--only", "write-page,ingest-note")
    assert [(action["title"], action["count"]) for action in report["actions"]] == [
        (f"Write a page on pot{OR_LINK}", 1)
    ]
    assert (report["accepted"], report["probes"]["lint"]["counts"]["error"]) == (3, 3)


def test_an_entry_that_matches_nothing_is_named(accepting):
    vault = accepting("rule = 'fenced-page', file = 'tea.md'", "kind = 'write-page', file = '*', subject = 'lid'")
    assert "fenced-page in tea.md" in run("lint", "--vault", vault).err
    assert "fenced-page" not in run("lint", "--vault", vault, "--ignore", "fenced-page").err
    warned = run("report", "--vault", vault).err
    assert "fenced-page in tea.md" in warned and "write-page in * about lid" in warned


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("rule = 'fenced-pages', file = '*'", "no rule fenced-pages; the nearest is fenced-page"),
        ("kind = 'write', file = '*'", "no kind write; the nearest is write-page"),
        ("rule = 'stub-page', kind = 'write-page', file = '*'", "either `rule` or `kind`"),
        ("rule = 'stub-page'", "give `file`"),
        ("rule = 'stub-page', files = '*'", "the nearest is file"),
        ("rule\xa0= 'stub-page'", "non-breaking space"),
        ("rule = 'stub-page', file = 3", "expected a text"),
    ],
)
def test_a_faulty_entry_is_refused(accepting, table, cause):
    assert cause in refusal("report", "--vault", accepting(table))


def test_one_page_shows_all_that_is_known_of_it(make_vault):
    files = {
        "Green Tea.md": TEA.replace("]\n", "]\naliases: [Sencha]\n").replace(".\n", ". At 95 °C: [[pot]], [[urn]]."),
        "pot.md": "For [[Green Tea]].",
        "green-teas.md": "A list.",
        "wiki/entities/pot.md": "A prize.",
        "raw/a.md": "Steep it at 80 °C.",
    }
    vault = make_vault(files)
    page = measure("report", "--vault", vault, "--page", "sencha")
    assert (page["page"], page["origins"]) == ("wiki/concepts/Green Tea.md", [{"kind": "note", "name": "raw/a.md"}])
    assert page["links_in"] == [{"file": "wiki/concepts/pot.md", "line": 1}]
    assert [link["opens"] for link in page["links_out"]] == ["wiki/concepts/pot.md", None]
    assert {finding["subject"] for finding in page["findings"]} == {"urn"}  # The page's own folder settles [[pot]].
    assert [doubt["text"] for doubt in page["doubts"]] == ["95 °C", LONG]
    assert page["doubts"][0]["passage"]["text"] == "Steep it at 80 °C."
    assert [like["page"] for like in page["lookalikes"]] == ["wiki/concepts/green-teas.md"]
    for name in ("green-tea", "[[concepts/Green Tea]]", "./wiki/concepts/green tea.md"):
        assert "line 5: [[urn]] leads nowhere" in run("report", "--vault", vault, "--page", name).out
    assert "fits several pages" in refusal("report", "--vault", vault, "--page", "pot")
    assert "did you mean wiki/concepts/Green Tea.md" in refusal("report", "--vault", vault, "--page", "gren tea")


def test_a_link_to_a_folder_asks_for_no_page(make_vault):
    vault = make_vault({**BASE, "tea.md": TEA + "[[wiki/entities]]", "wiki/entities/urn.md": TEA})
    assert link_advice(vault) == ["Correct or remove [[wiki/entities]]"]


def test_a_note_that_no_page_asks_for_is_advised_only_on_request(make_vault):
    notes = {
        "raw/cocoa.md": "Cocoa is a bean.",
        "raw/On green tea.md": "It is steamed.",
        "raw/linked.md": "/Users/ada/Clippings/linked.md",
        "wiki/log.md": "Read `On green tea.md`, and left it out.",
    }
    vault = make_vault({**BASE, **notes})
    assert titles(vault, "ingest-note") == ["Ingest raw/cocoa.md"]
    assert "cocoa" not in run("report", "--vault", vault).out
    assert "Ingest raw/cocoa.md" in run("report", "--vault", vault, "-v").out
    assert "symbolic link" in run("report", "--vault", vault).err


def test_one_list_of_links_under_two_headings_is_no_damage(make_vault):
    links = "".join(f"- [{LONG} {number}](https://example.org/{number})\n" for number in range(6))
    vault = make_vault({**BASE, "tea.md": f"{TEA}## Further\n{links}## Sources\n{links}"})
    assert titles(vault, "mend-damage") == []


def test_an_index_need_not_list_a_folder_that_only_shares_a_name_with_one_that_it_lists(make_vault):
    pages = {f"wiki/concepts/hot/{name}.md": TEA for name in ("cocoa", "mate", "grog")}
    index = {"wiki/index.md": "- [[tea]]\n- [[cocoa]]\n- [[mate]]\n- [[grog]]", "wiki/entities/hot/urn.md": TEA}
    assert "stale-index" not in {one["rule"] for one in lint(make_vault({**BASE, **pages, **index}))["findings"]}


def test_one_page_calls_no_lead_a_fault(make_vault):
    vault = make_vault(
        {"tea.md": f"# Tea\n\n{LONG} [[urn]] [[pot]]", "pot.md": "# Pot\n\nA pot. [[cup]]", "cup.md": "[[pot]]"}
    )
    faults, leads = run("report", "--vault", vault, "--page", "tea").out.split("Leads: ")
    assert "broken-wikilink" in faults and "unlinked-page" in leads and "unlinked-page" not in faults


def test_a_shared_title_is_a_lead_that_goes_with_the_merge(make_vault):
    page = f"# Tea\n\n{LONG} It is sold in tins of one pound. Nobody may pick it on a rainy day."
    report = measure("report", "--vault", make_vault({"tea.md": page, "teas.md": page}))
    assert "merge-pages" in {action["kind"] for action in report["actions"]}
    assert "duplicate-concept" not in {action.get("rule") for action in report["actions"]}
    assert "We found no fault" in report["summary"]


def test_a_link_that_opens_a_note_in_obsidian_is_not_closed_there(make_vault):
    pages = {"tea.md": f"{TEA}[[Clay Pots]] [[Big Urn]]", "pot.md": "---\naliases: [Clay Pots, Big Urn]\n---\nA."}
    vault = make_vault({**BASE, **pages, "raw/Clay Pots.md": "Pots.", ".obsidian/app.json": "{}"})
    assert "1 link (of 2) that Obsidian cannot open" in measure("report", "--vault", vault)["summary"]


def test_the_nearest_name_stands_beside_a_page_to_write(make_vault):
    vault = make_vault({**BASE, "tea.md": f"{TEA}[[lu-yu]] [[samovar]]", "master-lu.md": f"{LONG} [[tea]]"})
    effects = [one["effect"] for one in measure("report", "--vault", vault)["actions"] if one["kind"] == "write-page"]
    assert effects == ["1 link on 1 page; the nearest name is wiki/concepts/master-lu.md", "1 link on 1 page"]


def test_a_small_repeat_is_a_lead_and_the_head_of_a_table_is_none(make_vault):
    def levels(twice):
        middle = "\n\n".join(f"Kettle number {n} is kept on the shelf above the stove." for n in range(40))
        vault = make_vault({**BASE, "tea.md": f"{TEA}\n\n{twice}\n\n{middle}\n\n{twice}"})
        return [one["level"] for one in measure("lint", "--vault", vault)["findings"] if one["rule"] == "repeated-text"]

    steps = [f"Step {n} is to warm the pot with water that has just boiled." for n in range(200)]
    assert (levels("\n".join(steps)), levels("\n".join(steps[:7]))) == (["fault"], ["lead"])
    assert levels(f"| leaf{' ' * 200}| pot |\n| {'-' * 200} | --- |") == []


def test_the_opening_names_no_small_step_as_the_first(make_vault):
    def summary(links):
        return measure("report", "--vault", make_vault({**BASE, "tea.md": TEA + links, "pot.md": ""}))["summary"]

    assert "First, mend 1 empty page" in summary("[[urn]]")
    assert "First" not in summary("[[urn]] [[kettle]]")
    assert "First" not in summary("[[pot]]")
    assert "First, repair links" in summary("[[entities/pot]] [[urn]] [[kettle]]")
    assert "First" not in summary("[[entities/pot]]" + " [[urn]]" * 11)


@pytest.mark.parametrize(
    "stub", ["---\nstatus: stub\n---\n# Pot\n\n{}\n\n## Uses\n\nTBD", "> **Stub.**\n\n# Pot\n\n{}"]
)
def test_a_page_that_calls_itself_a_stub_is_no_damage(make_vault, stub):
    vault = make_vault({**BASE, "tea.md": f"{TEA}[[pot]]", "pot.md": stub.format(f"{LONG} [[tea]]")})
    findings = measure("lint", "--vault", vault)["findings"]
    assert [one["rule"] for one in findings if one["file"].endswith("pot.md")] == ["stub-page"]


def test_an_unlinked_page_that_an_index_lists_is_left_to_lint(make_vault):
    pages = {"tea.md": f"{TEA}[[pot]]", "pot.md": f"{LONG} [[tea]]", "urn.md": f"It is big. {LONG[::-1]}. [[tea]]"}
    assert "unlinked-page" in run("report", "--vault", make_vault(pages)).out
    for index in ("- [[tea]]\n- [[pot]]\n- [[urn]]", '```dataview\nLIST FROM "wiki/concepts"\n```'):
        vault = make_vault({**pages, "wiki/index.md": index})
        assert "unlinked-page" not in run("report", "--vault", vault).out
        assert "unlinked-page" in run("lint", "--vault", vault).out
