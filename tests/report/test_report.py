import os
import re
import shutil
from collections import Counter

import pytest
from support import PROJECT, measure, refusal, run

from wikiprobe.errors import CannotMeasure
from wikiprobe.report.measure import report_probes

EXAMPLE = PROJECT / "examples" / "vault"
RELEASED = [
    "rebuild",
    "indegree",
    "picker",
    "related",
    "coverage",
    "designator-span",
    "graph-yield",
    "claim",
    "lint",
    "eval",
]
NOT_MEASURED = {"format", "provenance", "warnings", "skipped_files", "invalid_frontmatter"}
OF_ONE_RUN = {"blind", "suite", "thresholds", "delta", "compared_with"}
OF_THE_JUDGE = {"citation_support", "citation_support_mean", "citation_judge_errors"}

FROM_LEAVES = "---\nsources: [Notes/leaves.md]\n---\n"
PLANTED = {
    "tea.md": f"{FROM_LEAVES}[[entities/kettle]] [[entities/Kettle|it]] [[saucer]]\n"
    "[[entities/boiler]] [[water]] [[entities/tea]] [[...]] [[entities/c#]] ![[cup.png]]\n\nTea is grown at 900 m.\n",
    "cup.md": f"{FROM_LEAVES}[[entities/kettle]]\n[[saucer]] [[concepts/urn]] [[tea]]\n",
    "kettle.md": "---\nsources: [Notes/leaves.md]\naliases: [Boiler, Samovar]\n---\n"
    "Boils the water for [[tea]], then fills a [[cup]].\n",
    "wiki/entities/urn.md": "---\naliases: [Samovar]\n---\nKeeps the water for [[tea]] hot all day.\n",
    "wiki/entities/cup.md": "A trophy with two handles, from which nobody would drink [[tea]].\n",
    "Notes/leaves.md": "The best tea is grown at 1,900 m. See [[water]].\n",
    "Notes/water.md": "Soft water is best.\n",
    "Notes/unasked.md": "Nothing links here.\n",
}


def assert_equal_to_the_single_probes(vault, tmp_path):
    probes = measure("report", "--vault", vault)["probes"]
    assert list(probes) == list(report_probes())
    assert [name for name in probes if name in RELEASED] == RELEASED
    for name in probes:
        flags = ["--blind", tmp_path / "blind.md"] if name == "graph-yield" else []
        alone = run(name, "--vault", vault, *flags, "--json", "-").json
        numbers = set(alone) - NOT_MEASURED - OF_ONE_RUN - OF_THE_JUDGE
        assert {key: probes[name][key] for key in numbers} == {key: alone[key] for key in numbers}, name


def test_the_numbers_are_those_of_the_single_probes(tmp_path):
    assert_equal_to_the_single_probes(EXAMPLE, tmp_path)


@pytest.mark.parametrize("name", ["rustacean", "llmwiki-basic"])
def test_they_are_on_real_vaults_too(real_data, tmp_path, name):
    assert_equal_to_the_single_probes(real_data / "vaults" / name, tmp_path)


def test_each_planted_fault_becomes_one_action(make_vault):
    actions = measure("report", "--vault", make_vault(PLANTED))["actions"]
    assert [(action["title"], action["count"]) for action in actions if "rule" not in action] == [
        ("Change [[entities/kettle]] and 1 other spelling to [[concepts/kettle]]", 3),
        ("Change [[concepts/urn]] to [[entities/urn]]", 1),
        ("Write a page on saucer, or link to one that covers it", 2),
        ("Correct or remove [[entities/tea]]", 1),
        ("Correct or remove [[...]]", 1),
        ("Correct or remove [[entities/c]]", 1),
        ("Restore the file cup.png, or remove its links", 1),
        ("For [[entities/boiler]], did you mean [[concepts/kettle]]?", 1),
        ("Ingest Notes/water.md", 2),
        ("Check wiki/concepts/tea.md", 1),
        ("Ingest Notes/unasked.md", 0),
    ]
    assert [(place["file"], place["line"]) for place in actions[0]["files"]] == [
        ("wiki/concepts/cup.md", 4),
        ("wiki/concepts/tea.md", 4),
        ("wiki/concepts/tea.md", 4),
    ]


def test_among_equals_the_action_that_reaches_more_pages_leads(make_vault):
    pages = {"tea.md": f"{FROM_LEAVES}[[lid]] [[lid]] [[spout]]", "kettle.md": f"{FROM_LEAVES}[[spout]]"}
    notes = {"Notes/leaves.md": "Leaves.", "Notes/a.md": "On coffee.", "Notes/b.md": "A kettle is for tea."}
    report = measure("report", "--vault", make_vault({**pages, **notes}), "--only", "write-page,ingest-note")
    assert report["steps"][1]["effect"] == "2 notes not in the wiki yet"
    assert [(action["title"], action["effect"]) for action in report["actions"]] == [
        ("Write a page on spout, or link to one that covers it", "2 links on 2 pages"),
        ("Write a page on lid, or link to one that covers it", "2 links on 1 page"),
        ("Ingest Notes/b.md", "it mentions the subjects of 2 pages"),
        ("Ingest Notes/a.md", "no page cites it"),
    ]


@pytest.mark.parametrize("file", ["talk.wav", "Plan.TXT", "cup.jpeg"])
def test_the_report_and_fidelity_agree_on_what_is_an_attachment(make_vault, file):
    vault = make_vault({"tea.md": f"![[{file}]] [[pot]]"})
    assert (
        run("report", "--vault", vault, "--only", "remove-links", "--get", "actions.0.files.0.text").out == f"{file}\n"
    )
    assert measure("fidelity", "book", "--vault", vault, "--derived", vault)["pages"][0]["kept"] == ["pot"]


def test_no_repair_is_promised_to_a_page_that_no_link_can_name(make_vault):
    vault = make_vault({"a|b.md": "text", "tea.md": "[[entities/ab]]"})
    report = measure("report", "--vault", vault)
    assert report["probes"]["rebuild"]["dead_near"] == 1
    assert [action for action in report["actions"] if "replacement" in action] == []


def edit_links(vault, actions, new_link):
    for action in actions:
        for (file, line, target), _ in Counter(tuple(place.values()) for place in action["files"]).items():
            lines = (vault / file).read_bytes().decode().split("\n")
            link = re.compile(rf"\[\[\s*{re.escape(target)}\s*((?:\\?\||#)[^\]]*)?\]\]")
            lines[line - 1] = link.sub(lambda match, action=action: new_link(action, match[1] or ""), lines[line - 1])
            (vault / file).write_bytes("\n".join(lines).encode())


def assert_repairs_keep_their_promise(original, tmp_path):
    report = measure("report", "--vault", original)
    repairs = [action for action in report["actions"] if action.get("via") in ("name", "alias")]
    for action in repairs:  # `dead` and the comparison are about the pages alone
        action["files"] = [place for place in action["files"] if not place["file"].startswith("wiki/sources/")]
    promised = sum(len(action["files"]) for action in repairs)
    assert promised
    repaired, deleted = (shutil.copytree(original, tmp_path / name) for name in ("repaired", "deleted"))
    edit_links(repaired, repairs, lambda action, rest: f"[[{action['replacement']}{rest}]]")
    edit_links(deleted, repairs, lambda action, rest: "")

    before, after = report["probes"]["rebuild"], measure("rebuild", "--vault", repaired)
    assert (after["links"], after["dead"]) == (before["links"], before["dead"] - promised)
    for changed, expected in ((repaired, [promised, 0, 0]), (deleted, [0, promised, 0])):
        dead_links = measure("compare", original, changed)["dead_links"]
        assert [dead_links[fate] for fate in ("repaired", "removed", "new")] == expected


def test_the_repairs_revive_what_they_promise(make_vault, tmp_path):
    assert_repairs_keep_their_promise(make_vault(PLANTED), tmp_path)


def test_they_do_on_a_real_vault(real_data, tmp_path):
    assert_repairs_keep_their_promise(real_data / "vaults" / "brpc", tmp_path)


def test_a_vault_without_notes_or_links_gets_reasons_and_no_false_zero(make_vault, tmp_path):
    vault = make_vault({"tea.md": "Tea is a drink.", "pot.md": "A pot holds it."})
    report = measure("report", "--vault", vault, "--html", tmp_path / "r.html", "--markdown", tmp_path / "r.md")
    assert "--notes" in report["probes"]["coverage"]["error"]
    assert report["probes"]["rebuild"]["strays"] == 2
    known = [answer["id"] for answer in report["answers"] if answer["headline"] != "n/a"]
    assert known == ["damage", "strays", "names", "findings"]
    for text in (run("report", "--vault", vault).out, *(file.read_text("utf-8") for file in tmp_path.glob("r.*"))):
        assert "found no notes" in text


@pytest.mark.parametrize("failing", report_probes())
def test_any_probe_may_fail_and_leave_the_rest_standing(make_vault, monkeypatch, tmp_path, failing):
    def cannot(*_, **__):
        raise CannotMeasure("no way")

    monkeypatch.setitem(vars(report_probes()[failing]), "measure", cannot)
    probes = measure("report", "--vault", make_vault(PLANTED), "--html", tmp_path / "r.html")["probes"]
    fallen = {name for name, probe in probes.items() if probe == {"error": "no way"}}
    resting_on_it = {name for name, probe in report_probes().items() if report_probes()[failing] in probe.builds_on}
    assert fallen == {failing, *resting_on_it}
    assert ("eval" in fallen) == (failing in ("lint", "eval"))
    assert ("no way" in (tmp_path / "r.html").read_text("utf-8")) == (failing != "eval")  # which only the JSON holds


def test_it_is_short_and_writes_nothing_unasked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WIKIPROBE_STATE_DIR", str(tmp_path))
    assert run("report", "--vault", EXAMPLE).out.count("\n") <= 70
    assert list(tmp_path.iterdir()) == []


def test_an_output_is_never_an_input_or_another_output(make_vault, tmp_path):
    vault = make_vault(PLANTED)
    assert "inputs" in refusal("report", "--vault", vault, "--markdown", vault / "Notes/water.md")
    assert "also where" in refusal("report", "--vault", vault, "--html", tmp_path / "a", "--json", tmp_path / "a")
    assert "only one of" in refusal("report", "--vault", vault, "--markdown", "-", "--json", "-")
    assert not (tmp_path / "a").exists()


def test_only_and_limit_choose_the_actions(make_vault):
    vault = make_vault(PLANTED)
    chosen = measure("report", "--vault", vault, "--only", "ingest-note,write-page", "--limit", 2)
    assert [action["kind"] for action in chosen["actions"]] == ["write-page", "ingest-note"]
    assert chosen["steps"][1]["effect"] == "1 note not in the wiki yet"
    assert "no kind of action write; there are repair-links" in refusal("report", "--vault", vault, "--only", "write")
    assert "nothing of that kind" in run("report", "--vault", vault, "--only", "merge-pages").out


def test_the_answer_comes_first_and_only_plain_figures_are_marked():
    report = measure("report", "--vault", EXAMPLE)
    assert report["summary"] == (
        "This wiki of 38 pages and 8 source pages has 13 dead links (of 260). "
        "First, repair links: 2 replacements would make 2 dead links work."
    )
    verdicts = {answer["id"]: answer["verdict"] for answer in report["answers"] if answer["verdict"]}
    assert verdicts == {"links": "bad", "damage": "good", "quotes": "bad"}
    blocks = run("report", "--vault", EXAMPLE).out.split("\n\n")
    assert " ".join(blocks[1].split()) == report["summary"]
    assert [block.split("\n")[0] for block in blocks[2:5]] == ["What to do", "Worth a look", "Figures"]
    levels = [action["level"] for action in report["actions"]]
    assert levels == sorted(levels) and set(levels) == {"fault", "lead"}


def test_what_is_not_shown_is_not_computed(monkeypatch):
    full = run("report", "--vault", EXAMPLE, "--full").out
    assert "What shape is the graph?" in full and "How much of the notes was left out?" in full
    for name in ("graph-yield", "omission", "coverage"):
        monkeypatch.setitem(vars(report_probes()[name]), "measure", lambda *_, **__: 1 / 0)
    assert "graph" not in run("report", "--vault", EXAMPLE, "--require", "probes.indegree.all.edges==132").out
    monkeypatch.setitem(vars(report_probes()["claim"]), "measure", lambda *_, **__: 1 / 0)
    assert run("report", "--vault", EXAMPLE, "--get", "probes.rebuild.dead").out == "13\n"


def test_a_clean_wiki_is_told_so_and_a_damaged_one_is_not(make_vault):
    pages = {
        "tea.md": "Tea is brewed in a [[pot]], from leaves that were dried in the sun.",
        "pot.md": "A pot is a vessel with a spout, which keeps [[tea]] hot for an hour.",
    }
    assert run("report", "--vault", make_vault(pages), "--get", "summary,actions").out == (
        "We found no fault in this wiki's 2 pages, and their 2 links work. "
        "Most of its pages could not be checked against their sources.\t[]\n"
    )
    fenced = make_vault({**pages, "pot.md": f"```markdown\n# Pot\n\n{pages['pot.md']}\n```"})
    assert measure("report", "--vault", fenced)["summary"].startswith(
        "This wiki of 2 pages has 1 page wrapped in a code fence."
    )


@pytest.mark.parametrize(
    ("marks", "said"),
    [
        ({".obsidian/app.json": "{}"}, "has 3 links (of 4) that Obsidian cannot open and 1 dead link (of 4)."),
        ({}, "If you read it in Obsidian, 3 of its 4 links will not open there."),
    ],
)
def test_the_opening_leads_with_the_largest_fault(make_vault, marks, said):
    text = "A vessel of fired earth, which holds the heat for a long time. "
    vault = make_vault({"clay-pot.md": text, "tea.md": text + "[[Clay Pot]] " * 3 + "[[urn]].", **marks})
    assert said in measure("report", "--vault", vault)["summary"]


def test_a_gate_reaches_each_probe_but_does_not_pass_on_corrupt_state(make_vault):
    files, gate = {"tea.md": "[[tea]]", "sources/a.md": "Tea."}, ["--require", "probes.rebuild.dead<=0"]
    assert run("report", "--vault", make_vault(files), *gate).code == 0
    corrupt = run("report", "--vault", make_vault({**files, ".llmwiki/state.json": "{"}), *gate)
    assert (corrupt.code, "failed: .llmwiki/state.json" in corrupt.err) == (1, True)


def test_the_text_is_the_same_with_and_without_the_evidence(tmp_path):
    brief, full = (run("report", "--vault", EXAMPLE, "-v", *flags) for flags in ([], ["--json", tmp_path / "r.json"]))
    assert "Check wiki/concepts/first-crack.md" in brief.out
    assert (brief.out.split("\n")[2:], brief.err) == (full.out.split("\n")[2:], full.err)


def test_a_large_vault_gets_an_estimate_with_its_interval(monkeypatch, tmp_path):
    exact = measure("graph-yield", "--vault", EXAMPLE, "--blind", os.devnull)
    monkeypatch.setattr("wikiprobe.probes.graph_yield.measure.MOST_PAGES_COMPARED", 10)
    monkeypatch.setattr("wikiprobe.probes.graph_yield.measure.SAMPLED_EDGES", 40)
    report = measure("report", "--vault", EXAMPLE, "--html", tmp_path / "report.html")
    found = report["probes"]["graph-yield"]
    sample = [edge for edge in found["edge_list"] if edge["knn"] is not None]
    assert len(sample) == found["sampled_edges"] == 40
    assert all(edge in exact["edge_list"] for edge in sample)
    assert found["edge_shares"]["knn"] == pytest.approx(sum(edge["knn"] for edge in sample) / 40, abs=0.02)
    low, high = found["edge_share_intervals"]["knn"]
    assert low < exact["edge_shares"]["knn"] < high
    assert any("estimated from 40 of them (95 % interval" in answer["figure"] for answer in report["answers"])
    assert measure("graph-yield", "--vault", EXAMPLE, "--blind", os.devnull)["sampled_edges"] is None
