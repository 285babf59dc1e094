import json
import os
from collections import Counter

import pytest
from planted_wiki import SHEET_LINE, PlantedWiki
from support import measure, refusal, run, run_script

from wikiprobe.probes.graph_yield.arms import Arm
from wikiprobe.probes.graph_yield.blind import draw_blind_list
from wikiprobe.probes.graph_yield.graph import Graph

# tea–pot shares a note, tea–leaf a word, and pot–kiln neither.
SMALL = {
    "tea.md": "A green drink.\n\n## Related\n- [[pot]]\n- [[leaf]]\n- [[tea]]\n- [[gone]]\n",
    "pot.md": "Holds water.\n\n## Related\n- [[tea]]\n- [[kiln]]\n",
    "leaf.md": "Flat and green.\n",
    "kiln.md": "Fires clay.\n",
    "Notes/one.md": "A pot of tea.",
}


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def planted(make_vault):
    return make_vault(PlantedWiki(0).files())


def warnings(data):
    return "\n".join(data["warnings"])


def test_a_vault_too_small_for_the_arms_says_so_and_keeps_its_edge_table(make_vault, tmp_path):
    vault = make_vault(SMALL)
    data = measure("graph-yield", "--vault", vault, "--hub", 2)
    assert data["edge_level"] == {"cooccurrence": 1, "knn": 1, "both": 0, "neither": 1}
    assert data["random_pairs"]["shares"] == {"cooccurrence": 1 / 6, "knn": 1 / 6, "both": 0, "neither": 4 / 6}
    assert data["cross_source"]["shares"]["knn"] is None
    assert data["pages_without_neighbour"] == ["wiki/concepts/kiln.md", "wiki/concepts/pot.md"]
    assert "arm B co-occurrence cannot fill the budget: it has 1 of 3 edges" in warnings(data)
    assert "too small" in warnings(data)
    assert [path.name for path in tmp_path.iterdir()] == [vault.name]


def test_the_text_leads_to_the_line_of_an_edge_that_neither_layer_finds(make_vault):
    out = run("graph-yield", "--vault", make_vault(SMALL)).out
    rows = [" ".join(line.split()) for line in out.split("\n")]
    assert "wiki/concepts/pot.md:5 wiki/concepts/kiln.md origin unknown" in rows
    assert "A's edges 3 33.3 % 33.3 % 0.0 % 33.3 %" in rows
    assert "not independent of B" in out
    assert "Only rating separates" in out


def test_without_notes_layer_b_is_not_available_rather_than_zero(make_vault):
    vault = make_vault({path: text for path, text in SMALL.items() if "/" not in path})
    data = measure("graph-yield", "--vault", vault)
    assert data["edge_level"] == {"cooccurrence": None, "knn": 1, "both": None, "neither": None}
    assert "--notes" in warnings(data)
    assert "Edges that neither finds" not in run("graph-yield", "--vault", vault).out


def test_a_note_that_cannot_be_read_is_counted(make_vault):
    files = {**SMALL, "kiln.md": "---\nsources: [Notes/scan.pdf]\n---\nFires clay.", "Notes/scan.pdf": b"%PDF"}
    assert "the search misses 1 note" in warnings(measure("graph-yield", "--vault", make_vault(files)))


def test_layers_that_join_most_pairs_are_called_out(planted):
    (planted / "Notes/all.md").write_text(" ".join(f"p{page:03}" for page in range(60)), "utf-8")
    said = warnings(measure("graph-yield", "--vault", planted, "--k", 60))
    assert "searching the notes joins 100.0 % of all pairs" in said
    assert "likeness of wording joins" in said
    assert "searching the notes joins" not in warnings(
        measure("graph-yield", "--vault", planted, "--exclude-path", "Notes/all.md", "--force")
    )


def test_pages_that_notes_seldom_name_are_called_out(make_vault):
    data = measure("graph-yield", "--vault", make_vault({**SMALL, "Notes/one.md": "A Pot of tea."}))
    assert data["edge_level"]["cooccurrence"] == 0
    assert "mention only 1 of 4 pages" in warnings(data)


def test_without_related_sections_every_link_is_an_edge_and_its_text_is_hidden_from_c(make_vault):
    vault = make_vault({"tea.md": "Made in a [[pot]].", "pot.md": "Holds water.", "cup.md": "Small."})
    data = measure("graph-yield", "--vault", vault)
    assert (data["edges"], data["edges_from"], data["edge_level"]["knn"]) == (1, "body", 0)
    assert "every link counts" in warnings(data)
    assert "every link counts" not in warnings(measure("graph-yield", "--vault", vault, "--edges", "body"))
    assert "--related" in refusal("graph-yield", "--vault", vault, "--edges", "related")


def test_edges_body_adds_the_links_in_prose(make_vault):
    vault = make_vault({**SMALL, "kiln.md": "Dries a [[leaf]]."})
    assert measure("graph-yield", "--vault", vault)["edges"] == 3
    assert measure("graph-yield", "--vault", vault, "--edges", "body", "--force")["edges"] == 4


def test_a_lone_related_section_among_many_links_is_called_out(make_vault):
    files = {f"p{number}.md": f"See [[p{number + 1}]]." for number in range(12)}
    data = measure("graph-yield", "--vault", make_vault({**files, "p12.md": "## See also\n- [[p0]]"}))
    assert "only 1 of the 13 linked pairs" in warnings(data)


@pytest.mark.parametrize(
    "leak",
    [
        "## Related\n- [[pot]] holds water",
        '## Mentions in Source\n- "pot holds water"',
        "- [[pot]]\n- [[pot|water]]",
    ],
)
def test_what_repeats_the_graph_does_not_reach_c(make_vault, leak):
    files = {
        "tea.md": f"---\nrelated: ['[[pot]]']\n---\nGreen.\n\n{leak}\n",
        "pot.md": "Holds water.",
        "cup.md": "Small.",
    }
    assert measure("graph-yield", "--vault", make_vault(files))["edge_level"]["knn"] == 0


def test_empty_templates_are_named_and_are_not_each_others_neighbours(make_vault):
    template = "# {}\n\n## Definition\n\n## Uses\n- \n\n## Related\n- [[tea]]\n"
    data = measure("graph-yield", "--vault", make_vault({**SMALL, **{f"{n}.md": template.format(n) for n in "xy"}}))
    assert data["pages_without_prose"] == ["wiki/concepts/x.md", "wiki/concepts/y.md"]
    assert (data["random_pairs"]["knn"], data["edges"], data["with_prose"]["pairs"]) == (1, 5, 3)
    assert "no prose on 2 of 6 pages" in warnings(data)


def test_chinese_pages_are_compared_by_character_pairs(make_vault):
    files = {"甲.md": "我喜欢绿茶\n\n## 相关概念\n- [[乙]]\n- [[丙]]", "乙.md": "绿茶很好", "丙.md": "茶杯是绿色的"}
    edges = measure("graph-yield", "--vault", make_vault(files))["edge_list"]
    assert {edge["to"][-4]: edge["knn"] for edge in edges} == {"乙": True, "丙": False}


def test_no_edge_is_nothing_to_measure(make_vault):
    assert "no live link" in refusal("graph-yield", "--vault", make_vault({"tea.md": "[[tea]] [[gone]]"}))


@pytest.mark.parametrize("flag", ["--k", "--hub", "--per-arm"])
def test_zero_is_refused(planted, flag):
    assert flag in refusal("graph-yield", "--vault", planted, flag, 0)


def test_the_default_list_has_thirty_shuffled_pairs_an_arm(planted, tmp_path):
    assert run("graph-yield", "--vault", planted, "--k", 2).code == 0
    arms = [entry["arm"] for entry in json.loads((tmp_path / "blind-pairs-key.json").read_text("utf-8"))]
    assert Counter(arms) == {"A graph": 30, "B co-occurrence": 30, "C embedding": 30, "0 rewired": 30}
    assert sum(one != other for one, other in zip(arms, arms[1:])) > 60
    assert not any(arm in (tmp_path / "blind-pairs.md").read_text("utf-8") for arm in arms)


def test_another_seed_replaces_a_list_only_by_force(planted, tmp_path):
    sheet = tmp_path / "blind-pairs.md"
    measure("graph-yield", "--vault", planted)
    first = sheet.read_bytes()
    measure("graph-yield", "--vault", planted)
    message = refusal("graph-yield", "--vault", planted, "--seed", 1)
    assert "--force" in message
    assert measure("graph-yield", "--vault", planted, "--seed", 1, *message.split()[-2:])["edges"]
    assert sheet.read_bytes() == first
    measure("graph-yield", "--vault", planted, "--seed", 1, "--force")
    assert sheet.read_bytes() != first


def test_an_older_list_is_not_passed_off_as_this_runs(planted, tmp_path):
    (tmp_path / "blind-pairs.md").write_text("1. a —[b]— c   y", "utf-8")
    assert "from another run" in warnings(measure("graph-yield", "--vault", planted, "--hub", 1))
    assert (tmp_path / "blind-pairs.md").read_text("utf-8") == "1. a —[b]— c   y"


def test_the_default_list_is_not_written_into_the_vault(planted, monkeypatch):
    monkeypatch.chdir(planted)
    assert "--blind" in refusal("graph-yield", "--vault", ".")
    assert run("graph-yield", "--vault", ".", "--blind", os.devnull).code == 0


def test_a_repeated_stem_is_shown_with_its_folder(make_vault, tmp_path):
    files = {
        "tea.md": "Drink.\n\n## Related\n- [[pot]]",
        "pot.md": "Vessel.\n\n## Related\n- [[kiln]]",
        "kiln.md": "Oven.",
        "wiki/entities/kiln.md": "Firm.",
    }
    measure("graph-yield", "--vault", make_vault(files))
    sheet = (tmp_path / "blind-pairs.md").read_text("utf-8")
    assert SHEET_LINE.findall(sheet) == [("1", "concepts/kiln", "pot", "tea")]


def test_the_same_bytes_whatever_the_hash_seed_and_the_threads(make_vault, tmp_path):
    vault, results = make_vault(PlantedWiki(5, size=300).files()), []
    for number in "12":
        folder = tmp_path / number
        folder.mkdir()
        env = {"PYTHONHASHSEED": number, "OPENBLAS_NUM_THREADS": number}
        data = run_script("graph-yield.py", "--vault", vault, "--json", "-", env=env, cwd=folder).json
        del data["provenance"]
        files = [(folder / name).read_bytes() for name in ("blind-pairs.md", "blind-pairs-key.json")]
        results.append((json.dumps(data), files))
    assert results[0] == results[1]


def arm_of(*starts):
    """Its pairs are (10 s, 10 s + 2) for each start s."""
    edges = [(10 * start + step, 10 * start + step + 1) for start in starts for step in (0, 1)]
    return Arm(Graph(100, edges), 30, lambda page, others: list(others))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("starts", "expected", "said"),
    [
        ({"x": range(6), "y": range(6)}, {"x": 3, "y": 3}, ""),
        ({"x": range(4), "y": range(2)}, {"x": 2, "y": 2}, "arm y runs short: the blind list has 2 pairs an arm"),
        ({"x": range(5), "y": range(5)}, {"x": 2, "y": 2}, "the arms run short of distinct pairs"),
        ({"x": range(4), "y": []}, {"x": 3}, "arm y has no compositional pair, and"),
        ({"x": [1], "y": [1]}, {"x": 1}, "arm y has no compositional pair of its own"),
    ],
)
def test_arms_that_share_pairs_or_run_short(starts, expected, said, seed):
    arms = {name: arm_of(*numbers) for name, numbers in starts.items()}
    blind = draw_blind_list(arms, list(map(str, range(100))), 3, seed)
    assert Counter(item.arm for item in blind.items) == expected
    assert len({item.pair for item in blind.items}) == len(blind.items)
    assert said in "\n".join(blind.warnings) if said else not blind.warnings


@pytest.mark.parametrize("name", ["brpc", "rustacean"])
def test_real_vaults_fill_the_list_and_their_edges_are_no_random_pairs(real_data, name):
    data = measure("graph-yield", "--vault", real_data / "vaults" / name)
    assert data["blind"]["pairs"] == 120
    assert {arm["edges"] for arm in data["arms"].values()} == {data["edges"]}
    assert data["edge_shares"]["knn"] > 10 * data["random_pairs"]["shares"]["knn"]
