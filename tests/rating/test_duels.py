import json
import re
import subprocess
import sys

import pytest
from project_copy import plain_copy
from rating_support import A, B, C, blind_files, duel_files, marks_file
from scipy.stats import binomtest, fisher_exact
from support import measure, refusal, run, run_script, write_files


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def dealing(folder, arms=(A, B, C) * 20):
    sheet, key = blind_files(folder, arms)
    return ["--blind", sheet, "--key", key, "--arms", A, C]


def dealt(folder):
    """For each duel, the blind list's item on the left and on the right."""
    key = json.loads((folder / "duels-key.json").read_text("utf-8"))
    return [tuple(int(re.match(r"a(\d+)", duel[side])[1]) for side in ("left_pair", "right_pair")) for duel in key]


def test_each_duel_has_one_pair_of_each_arm_and_each_pair_is_used_once(tmp_path):
    result = measure("forced-choice", *dealing(tmp_path), "--duels", 20)
    assert (result["duels"], result["warnings"]) == (20, [])
    key, sheet = (
        json.loads((tmp_path / "duels-key.json").read_text("utf-8")),
        (tmp_path / "duels.md").read_text("utf-8"),
    )
    assert sorted(item for duel in dealt(tmp_path) for item in duel) == [n for n in range(1, 61) if n % 3 != 2]
    for duel, items in zip(key, dealt(tmp_path)):
        assert list(duel) == ["nr", "L", "R", "left_pair", "right_pair"]
        assert [duel["L"], duel["R"]] == [A if item % 3 == 1 else C for item in items]
        assert f"{duel['nr']}.  L: {duel['left_pair']}\n      R: {duel['right_pair']}\n      ___\n" in sheet
    assert A not in sheet and C not in sheet


def test_sides_fall_like_a_coin(tmp_path):
    measure("forced-choice", *dealing(tmp_path, [A, C] * 400), "--duels", 400)
    assert binomtest(sum(left % 2 for left, _ in dealt(tmp_path)), 400).pvalue > 0.01


def test_too_few_pairs_deal_what_there_is(tmp_path):
    result = measure("forced-choice", *dealing(tmp_path, [A, C, A, C, A]))
    assert result["duels"] == 2
    assert "only 2 of 60 duels, as C embedding has no more" in result["warnings"][0]


@pytest.mark.parametrize(
    "seen",
    [
        "7. b1 —[other]— a1   y\n8. a3 —[p, q]— b3   ___\n",
        "  1.  L: a3 —[x]— b3\n     R: b1 —[x]— a1\n     L\n",
        "# seen\nb1 —[x]— a1\na3 —[x]— b3 y\n",
        "B1, a1\na3\tb3\n",
        "a1 — b1\na3 -- b3\n",
    ],
)
def test_excluded_pairs_are_matched_by_their_two_pages(tmp_path, seen):
    write_files(tmp_path, {"seen.txt": seen, "more.txt": "a4, b4\na6, b9\n"})
    result = measure("forced-choice", *dealing(tmp_path), "--exclude", "seen.txt", "--exclude", "more.txt")
    assert (result["excluded"], result["duels"]) == (3, 18)
    assert not {1, 3, 4} & {item for duel in dealt(tmp_path) for item in duel}


def test_a_page_that_has_gained_its_folder_is_still_excluded(tmp_path):
    flags = dealing(tmp_path)
    write_files(tmp_path, {"blind.md": flags[1].read_text("utf-8").replace(" a1 ", " concepts/a1 "), "seen": "a1, b1"})
    assert measure("forced-choice", *flags, "--exclude", "seen")["excluded"] == 1


def test_a_pair_that_both_arms_list_duels_for_neither(tmp_path):
    flags = dealing(tmp_path, [A, C, A, C])
    write_files(tmp_path, {"blind.md": flags[1].read_text("utf-8").replace("a2", "b1").replace("b2", "a1")})
    measure("forced-choice", *flags)
    assert [sorted(duel) for duel in dealt(tmp_path)] == [[3, 4]]


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["--exclude", "blind.md"], "--exclude leaves no pair"),
        (["--exclude", "blind-key.json"], "is a key"),
        (["--exclude", "marks.txt"], "marks.txt, line 1"),
        (["--arms", "A", "graph"], "names A graph twice"),
        (["--arms", "A", "rewired"], "the list's arms are 'A graph', 'B co-occurrence', 'C embedding'"),
        (["--out", "blind.md", "--force"], "one of this command's inputs"),
        (["--out", "blind.txt", "--force"], "one of this command's inputs"),
        (["--json", "duels-key.json"], "is also where"),
        (["--out", "-"], "name a file"),
    ],
)
def test_refusals_write_nothing(tmp_path, more, message):
    flags = dealing(tmp_path)
    marks_file(tmp_path, "yn")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    assert message in refusal("forced-choice", *flags, *more)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


@pytest.mark.parametrize("kept", ["duels.md", "duels-key.json"])
def test_neither_sheet_nor_key_gives_way_to_other_content_unless_forced(tmp_path, kept):
    flags = dealing(tmp_path)
    measure("forced-choice", *flags)
    measure("forced-choice", *flags)
    first = (tmp_path / kept).read_bytes()
    (other,) = (file for file in tmp_path.glob("duels*") if file.name != kept)
    other.unlink()
    assert f"{kept} exists with other content" in refusal("forced-choice", *flags, "--seed", 1)
    assert (tmp_path / kept).read_bytes() == first and not other.exists()
    measure("forced-choice", *flags, "--seed", 1, "--force")
    assert (tmp_path / kept).read_bytes() != first


def test_the_same_seed_gives_the_same_bytes_whatever_the_hash_seed(tmp_path):
    for seed in "12":
        assert run_script("forced-choice.py", *dealing(tmp_path), "--out", seed, env={"PYTHONHASHSEED": seed}).code == 0
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()


def scoring(folder, left_arms, choices):
    return ["--key", duel_files(folder, left_arms)[1], "--choices", marks_file(folder, choices)]


def test_wins_follow_the_key_not_the_side(tmp_path):
    result = measure("score-duels", *scoring(tmp_path, [C, A] * 6, "RLRLRLRLLL?."))
    assert (result["duels"], result["unsure"], result["unmarked"], result["wins"]) == (10, 1, 1, {A: 9, C: 1})
    assert result["ci"] == pytest.approx(list(binomtest(9, 10).proportion_ci(method="wilson")))
    assert result["p"] == pytest.approx(2 * 11 / 1024)
    assert (result["winner"], result["left_share"], result["side_bias"]) == (A, 0.6, False)
    assert result["items"]["won"][C] == [9]


def test_an_arm_that_never_won_is_listed_and_a_left_hand_winner_is_no_bias(tmp_path):
    result = measure("score-duels", *scoring(tmp_path, [C] * 11 + [A], "L" * 11 + "R"))
    assert (result["wins"], result["ci"][0], result["side_bias"]) == ({A: 0, C: 12}, 0, False)


def test_a_rater_who_leans_left_is_flagged(tmp_path):
    flags = scoring(tmp_path, [A] * 10 + [C] * 10, "LLLLLLLLLR" + "LLLLLLLLRR")
    result = measure("score-duels", *flags)
    assert (result["left_share"], result["side_bias"], result["winner"]) == (0.85, True, None)
    assert result["side_p"] == pytest.approx(fisher_exact([[9, 1], [2, 8]])[1])
    out = " ".join(run("score-duels", *flags).out.split())
    assert "leans to the left" in out and "60:40 from a coin takes about 200 duels" in out


def test_without_a_decided_duel_every_figure_is_null(tmp_path):
    flags = scoring(tmp_path, [A, C], "??")
    result = measure("score-duels", *flags)
    assert [result[key] for key in ("duels", "ci", "p", "left_share", "side_bias")] == [0, None, None, None, None]
    assert "n/a (no duel was decided)" in run("score-duels", *flags).out


def test_a_second_rater_adds_kappa(tmp_path):
    second = marks_file(tmp_path, "LLRR?", "second.txt")
    result = measure("score-duels", *scoring(tmp_path, [A, C, A, C, A], "LLLRL"), "--choices", second)
    assert (result["duels"], result["agreements"][0]["items"], result["kappa"]) == (5, 4, 0.5)


def test_an_older_sheet_filled_in_is_checked_against_the_pairs_in_its_key(tmp_path):
    sheet, key = duel_files(tmp_path, [A, C, C])
    filled = sheet.read_text("utf-8").replace("___", "left")
    write_files(tmp_path, {"mine.md": filled, "other.md": filled.replace("r2", "z2")})
    assert measure("score-duels", "--choices", "mine.md", "--key", key)["wins"] == {A: 1, C: 2}
    assert "other pairs in duel 2" in refusal("score-duels", "--choices", "other.md", "--key", key)


def test_a_key_with_a_third_arm_is_refused(tmp_path):
    write_files(tmp_path, {"key": json.dumps([{"nr": 1, "L": A, "R": C}, {"nr": 2, "L": A, "R": B}])})
    assert "duel 2" in refusal("score-duels", "--choices", marks_file(tmp_path, "LL"), "--key", "key")


def test_the_scorers_and_forced_choice_need_no_packages(tmp_path):
    def bare(*arguments):
        return subprocess.run([sys.executable, "-S", "-E", *map(str, arguments)], capture_output=True, check=False)

    project = plain_copy(tmp_path / "project")  # without a .venv to restart in

    def result(script, *flags):
        done = bare(project / script, *flags, "--json", "-")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    assert bare("-c", "import yaml").returncode == 1
    assert result("forced-choice.py", *dealing(tmp_path))["duels"] == 20
    assert (
        result("score-blind.py", "--ratings", marks_file(tmp_path, "y"), "--key", "blind-key.json")["arms"][A]["y"] == 1
    )
    assert result("score-duels.py", "--choices", marks_file(tmp_path, "LR"), "--key", "duels-key.json")["duels"] == 2
    (tmp_path / "wide.txt").write_text("1 y", "utf-16")
    refused = bare(project / "score-blind.py", "--ratings", "wide.txt", "--key", "blind-key.json")
    assert (refused.returncode, b"wide.txt: not in UTF-8: save it so" in refused.stderr) == (2, True)
