import json
import shlex

import pytest
from rating_support import REWIRED, A, B, C, blind_files, duel_files, marks_file
from scipy.stats import binomtest
from support import measure, refusal, run

from wikiprobe.rating.sheets import Item, Pair, blind_list


def flags(folder, arms, *raters):
    files = [marks_file(folder, marks, f"rater{number}.txt") for number, marks in enumerate(raters, 1)]
    return ["--key", blind_files(folder, arms)[1], *(part for file in files for part in ("--ratings", file))]


def test_counts_shares_and_the_items_behind_them(tmp_path):
    result = measure("score-blind", *flags(tmp_path, [A] * 6 + [REWIRED] * 2 + [B], "yyyn?." + "nn" + "?"))
    assert list(result["arms"]) == [A, B, REWIRED]
    graph = result["arms"][A]
    assert [graph[key] for key in ("y", "n", "unsure", "unmarked", "share")] == [3, 1, 1, 1, 0.75]
    assert graph["ci"] == pytest.approx(list(binomtest(3, 4).proportion_ci(method="wilson")))
    assert graph["items"] == {"y": [1, 2, 3], "n": [4], "unsure": [5], "unmarked": [6]}
    assert result["arms"][REWIRED]["share"] == 0
    assert result["arms"][B]["share"] is result["arms"][B]["ci"] is None
    assert [gap["difference"] for gap in result["differences"]] == [None, 0.75, None]


def test_a_clear_distance_from_the_floor_needs_no_duels(tmp_path):
    out = run("score-blind", *flags(tmp_path, [A] * 10 + [REWIRED] * 10, "yyyyyyyyyn" + "yyynnnnnnn")).out
    assert "A graph − 0 rewired   +60.0  +17.1 to +80.9  A graph leads" in out  # Newcombe's example: 9/10 and 3/10
    assert "forced-choice" not in out


def test_the_next_commands_set_the_graph_against_its_strongest_rival(tmp_path):
    out = run("score-blind", *flags(tmp_path, [A, B, C, REWIRED] * 4, "yyynynynynynnnnn")).out
    draw, deal = (shlex.split(line) for line in out.splitlines()[-2:])
    assert draw[1] == "graph-yield" and draw[-2:] == ["--blind", "blind-2.md"]
    assert int(draw[draw.index("--seed") + 1]) != 0
    assert deal[1:6] == ["forced-choice", "--blind", "blind-2.md", "--key", "blind-2-key.json"]
    assert deal[6:] == ["--arms", A, C, "--exclude", "blind.md"]
    assert str(tmp_path) not in out


def test_raters_are_kept_apart_and_compared_without_the_unsure(tmp_path):
    result = measure("score-blind", *flags(tmp_path, [A] * 7, "yyyn?yn", "yynnn?.", "......?"))
    assert [rater["arms"][A]["y"] for rater in result["raters"]] == [4, 2, 0]
    assert result["arms"] == result["raters"][0]["arms"]
    # On items 1 to 4 they agree on 3, and would on 2 by chance.
    assert result["agreements"][0] == {"raters": ["rater1.txt", "rater2.txt"], "items": 4, "agreed": 3, "kappa": 0.5}
    assert [pair["kappa"] for pair in result["agreements"][1:]] == [None, None]


@pytest.mark.parametrize(
    ("raters", "kappa"),
    [(["yynn"], None), (["yynn", "ynnn"], 0.5), (["yynn", "ynnn", "ynyn"], 0), (["yynn", "yynn", "...?"], None)],
)
def test_kappa_is_one_number_that_a_gate_can_hold(tmp_path, raters, kappa):
    given = [*flags(tmp_path, [A] * 4, *raters), "--require", "kappa>=0.4"]
    assert measure("score-blind", *given, code=0 if kappa else 1)["kappa"] == kappa


def test_an_older_sheet_with_a_preamble_and_two_connecting_pages(tmp_path):
    _, key = blind_files(tmp_path, [A, C, A])
    sheet = tmp_path / "old.md"
    text = "# Pairs\n\nRate 3 pairs: y / n / ?\n\n  1. a —[b, c]— d   j\n  2. e —[f]— g   n\n  3. h —[i, j]— k   ___\n"
    sheet.write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    result = measure("score-blind", "--ratings", sheet, "--key", key)
    assert (result["arms"][A]["y"], result["arms"][C]["n"], result["unmarked"]) == (1, 1, 1)


def test_a_number_that_is_not_in_the_key(tmp_path):
    assert 'rater1.txt, line 3: "3 n": 3 is not in the key' in refusal("score-blind", *flags(tmp_path, [A, C], "yyn"))


def test_a_sheet_without_a_mark_and_one_file_twice(tmp_path):
    sheet, key = blind_files(tmp_path, [A, C])
    assert "holds no mark" in refusal("score-blind", "--ratings", sheet, "--key", key)
    assert "twice" in refusal("score-blind", "--ratings", sheet, "--ratings", sheet, "--key", key)


def test_the_key_of_another_round_is_noticed_although_its_numbers_fit(tmp_path):
    sheet = tmp_path / "filled.md"
    text, _ = blind_list([Item(A, Pair("a", "b", "c")), Item(C, Pair("d", "e", "f"))])
    sheet.write_text(text.replace("___", "y"), "utf-8")
    assert measure("score-blind", "--ratings", sheet, "--key", blind_files(tmp_path, [A, C])[1])["arms"][A]["y"] == 1
    assert "the key belongs to sheet" in refusal(
        "score-blind", "--ratings", sheet, "--key", blind_files(tmp_path, [C, A])[1]
    )


def test_a_list_that_an_editor_renumbered(tmp_path):
    text, _ = blind_list([Item(A, Pair("a", "b", "c")), Item(C, Pair("d", "e", "f"))])
    sheet, key = tmp_path / "filled.md", blind_files(tmp_path, [A, C])[1]
    sheet.write_text(text.replace("1. a —[b]— c   ___\n2.", "1.").replace("___", "y"), "utf-8")
    assert "renumbered" in refusal("score-blind", "--ratings", sheet, "--key", key)


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("1. a —[b]— c", "line 1: not JSON"),
        ("[]", "no list of numbered items"),
        ("[" * 100_000, "no list of numbered items"),
        (json.dumps({"1": A}), "no list of numbered items"),
        (json.dumps([{"nr": True, "arm": A}]), "entry 1 lacks"),
        (json.dumps([{"nr": 1, "arm": A}, {"nr": 2}]), "entry 2 lacks"),
        (json.dumps([{"nr": 1, "arm": A}, {"nr": 1, "arm": C}]), "number 1 twice"),
    ],
    ids=range(7),
)
def test_a_broken_key(tmp_path, key, message):
    (tmp_path / "key.json").write_text(key, "utf-8")
    assert message in refusal("score-blind", "--ratings", marks_file(tmp_path, "y"), "--key", tmp_path / "key.json")


def test_stray_spaces_in_a_key_make_no_second_arm(tmp_path):
    assert list(measure("score-blind", *flags(tmp_path, [A, " A\xa0graph "], "yn"))["arms"]) == [A]


def test_a_duel_key_points_to_the_other_scorer(tmp_path):
    key = duel_files(tmp_path, [A])[1]
    assert "score-duels" in refusal("score-blind", "--ratings", marks_file(tmp_path, "y"), "--key", key)
