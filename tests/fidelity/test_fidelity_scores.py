"""Every expected score is worked by hand, beside its test."""

import shutil

import pytest
from support import PROJECT, measure, refusal, run, write_files

EXAMPLE = PROJECT / "examples" / "round-trip"


@pytest.fixture
def sides(tmp_path):
    def write(original, derived):
        return ["--vault", write_files(tmp_path / "a", original), "--derived", write_files(tmp_path / "b", derived)]

    return write


def links(names):
    return " ".join(f"[[{name}]]" for name in names)


def test_the_example():
    data = measure("fidelity", "podcast", "--vault", EXAMPLE / "original", "--derived", EXAMPLE / "derived", code=1)
    pages = {page["file"]: page for page in data["pages"]}
    assert {file: (page["match"], page["survived"]) for file, page in pages.items()} == {
        "black-tea.md": ("black-tea.md", False),  # keeps 2 of 5
        "camellia-sinensis.md": ("tea-plant.md", True),  # by its alias
        "green-tea.md": ("green-teas.md", True),
        "matcha.md": (None, False),
        "oxidation.md": ("oxidation.md", True),
    }
    assert pages["black-tea.md"]["lost"] == ["earl grey", "lapsang souchong", "sri lanka"]
    assert pages["green-tea.md"]["ratio"] == 18 / 19
    assert [entry["concept"] for entry in data["invented_concepts"]] == ["english breakfast", "tea plant"]
    assert data["concepts"] == {"all": 17, "shared": 9, "lost": 6, "invented": 2}
    assert (data["coverage"], data["jaccard"], data["multiplier"]) == (3 / 5, 9 / 17, 1)
    assert data["fidelity"] == pytest.approx(0.36 + 3.6 / 17)
    assert (data["mode"], data["target"], data["passed"]) == ("round-trip", 0.75, False)


@pytest.mark.parametrize("name", ["brpc", "rustacean", "llmwiki-basic"])
def test_a_real_vault_against_itself_gives_1(real_data, name):
    vault = real_data / "vaults" / name
    assert measure("fidelity", "book", "--vault", vault, "--derived", vault)["fidelity"] == 1


def test_a_vault_against_a_plain_copy_of_its_pages_gives_1(tmp_path):
    vault = PROJECT / "examples" / "vault"
    for folder in ("concepts", "entities"):
        shutil.copytree(vault / "wiki" / folder, tmp_path / f"my {folder}")
    assert measure("fidelity", "book", "--vault", vault, "--derived", tmp_path)["fidelity"] == 1


@pytest.mark.parametrize(("kept", "survived"), [("ab", True), ("a", False)])
def test_half_of_the_concepts_are_enough(sides, kept, survived):
    data = measure("fidelity", "app", *sides({"x.md": links("abcd")}, {"x.md": links(kept)}), "--target", 0)
    assert data["pages"][0]["survived"] is survived


def test_a_score_equal_to_its_target_passes(sides):
    # 0.6 × 1/3 + 0.4 × 1/2 is 0.4, but less in floating point.
    arguments = sides({"x.md": links("ab"), "y.md": links("c"), "z.md": links("d")}, {"x.md": links("ab")})
    assert measure("fidelity", "quiz", *arguments)["fidelity"] == 0.4
    outcome = run("fidelity", "quiz", *arguments, "--target", "0.4001")
    assert outcome.code == 1
    assert "below the target" in outcome.err


def test_each_type_has_its_target(sides):
    arguments = sides({"x.md": "[[a]]"}, {"x.md": "[[a]]"})
    kinds = ["book", "pdf", "podcast", "video", "mindmap", "flashcards", "quiz", "slides", "app", "Infographic"]
    targets = [measure("fidelity", kind, *arguments)["target"] for kind in kinds]
    assert targets == [0.85, 0.85, 0.75, 0.6, 0.5, 0.4, 0.4, 0.35, 0.25, 0.25]


@pytest.mark.parametrize(
    ("derived", "match"),
    [
        ({"Green_Tea.md": ""}, "Green_Tea.md"),
        ({"doc-1.md": "# GREEN TEA"}, "doc-1.md"),
        ({"sencha.md": "---\naliases: [green tea]\n---\n"}, "sencha.md"),
        ({"green-tea-x.md": "", "green-teas.md": ""}, "green-teas.md"),
        ({"green-tea-set.md": ""}, "green-tea-set.md"),  # 18 / 22
        ({"green-tea-sets.md": ""}, None),  # 18 / 23
        ({"a.md": "---\naliases: [green tea]\n---\n[[leaf]]", "z/green tea.md": ""}, "z/green tea.md"),
        ({"a/green-tea.md": "", "b/green-tea.md": "[[leaf]]"}, "b/green-tea.md"),
    ],
)
def test_matching(sides, derived, match):
    data = measure("fidelity", "app", *sides({"green-tea.md": "[[leaf]]"}, derived), "--target", 0)
    assert data["pages"][0]["match"] == match


def test_a_derived_page_may_serve_twice(sides):
    derived = {"tea.md": "---\naliases: [chai]\n---\n[[a]] [[b]]"}
    assert measure("fidelity", "book", *sides({"tea.md": "[[a]]", "chai.md": "[[b]]"}, derived))["fidelity"] == 1


def test_a_page_without_concepts_survives_on_a_match_and_is_warned_about(sides):
    code = "```\n" + "let x = 1;\n" * 9 + "```\n" + links("abc")
    data = measure("fidelity", "app", *sides({"x.md": "", "y.md": "", "z.md": code}, {"x.md": "", "z.md": code}))
    assert [page["survived"] for page in data["pages"]] == [True, False, True]
    no_concepts, mostly_code = data["warnings"]
    assert no_concepts.startswith("2 pages with no concepts")
    assert "mostly code" in mostly_code
    assert mostly_code.endswith("z.md")


def test_the_topic_is_a_whole_word_in_any_case(sides):
    original = {
        "green_tea.md": "[[a]]",
        "tagged.md": "---\ntags: [TEA]\n---\n",
        "text.md": "Some Tea, please.",
        "steam.md": "Steam and teapots.",
        "chinese.md": "我喜欢绿茶的味道",
    }
    arguments = [*sides(original, {"x.md": "[[a]]"}), "--target", 0]
    for topic, files in (("tea", ["green_tea.md", "tagged.md", "text.md"]), ("绿茶", ["chinese.md"])):
        assert [page["file"] for page in measure("fidelity", "app", *arguments, "--topic", topic)["pages"]] == files


def test_layout_flags_apply_to_the_original_only(make_vault):
    vault = make_vault({"a.md": "[[x]]", "wiki/entities/b.md": "[[y]]"})
    data = measure("fidelity", "app", "--vault", vault, "--derived", vault, "--page-folders", "entities")
    assert (data["original_pages"], data["derived_pages"], data["jaccard"]) == (1, 2, 0.5)


def test_what_cannot_be_measured_is_exit_2(sides, tmp_path):
    arguments = sides({"x.md": "plain words"}, {"x.md": "plain words"})
    (tmp_path / "empty").mkdir()
    assert "neither side holds a concept" in refusal("fidelity", "book", *arguments)
    assert "flashcards" in refusal("fidelity", "opera", *arguments)
    assert "--topic coffee matches no page" in refusal("fidelity", "book", *arguments, "--topic", "coffee")
    assert "--topic is empty" in refusal("fidelity", "book", *arguments, "--topic", " ")
    assert "from 0 to 1" in refusal("fidelity", "book", *arguments, "--target", 85)
    assert "has no pages" in refusal("fidelity", "book", *arguments[:3], tmp_path / "empty")
    assert "no such folder" in refusal("fidelity", "book", *arguments[:3], tmp_path / "gone")
    assert "--derived --artifact is required" in refusal("fidelity", "book", *arguments[:2])
    assert "not allowed with" in refusal("fidelity", "book", *arguments, "--artifact", "x.md")


def test_no_gate_passes_while_a_derived_file_is_skipped(sides):
    outcome = run("fidelity", "book", *sides({"x.md": "[[a]]"}, {"x.md": "[[a]]", "y.md": b"\0\1\2\3"}))
    assert outcome.code == 1
    assert "1 file skipped" in outcome.err
