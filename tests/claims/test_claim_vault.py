import pickle

from support import PROJECT, measure, refusal, run, run_script, write_files

from wikiprobe.api import open_vault
from wikiprobe.probes.claim.vault import measure_claims

TEA = """Sencha from Uji is steamed for 40 seconds.
The leaves are rolled into needles by hand.
绿茶要用八十度的水来冲泡。
"""
COFFEE = "Beans from Kenya are roasted for 40 seconds longer than others, until they crack twice.\n"


def page(sources, body):
    return f"---\nsources: [{sources}]\n---\n{body}\n"


def claims(make_vault, files):
    return measure("claim", "--vault", make_vault({"notes/tea.md": TEA, "notes/coffee.md": COFFEE, **files}))


def test_pages_are_scored_against_their_own_notes_beside_a_control(make_vault):
    result = claims(
        make_vault,
        {
            "a.md": page("tea", "It is from Uji, and gets 40 seconds.\n## Related\n- In Peru, 7"),
            "b.md": page("tea", "It is from Uji.\nOr from Kenya, since 1738, or from Peru."),
            "c.md": page("tea", "It is nice."),
            "d.md": page("gone", "It is from Mars."),
            "e.md": page("paper.pdf", "It is from Mars."),
            "notes/paper.pdf": b"%PDF-1.4",
        },
    )
    assert [(entry["file"][-4:], entry["score"], entry["specifics"]) for entry in result["pages"]] == [
        ("b.md", 25, 4),
        ("a.md", 100, 2),
        ("c.md", None, 0),
    ]
    assert result["pages"][0]["unverified"][0] == {"text": "Kenya", "kind": "name", "line": 5}
    assert (result["score"], result["control_score"]) == (100 * 3 / 6, 100 * 2 / 6)
    assert result["not_checked"] == ["wiki/concepts/d.md", "wiki/concepts/e.md"]


def test_the_control_takes_as_many_other_notes_of_the_nearest_length(make_vault):
    notes = {f"notes/n{length}.md": "x" * length for length in (10, 100, 110, 130, 500, 1000)}
    result = measure("claim", "--vault", make_vault({**notes, "a.md": page("n100, n110", "In Uji.")}))
    assert sorted(result["pages"][0]["control_notes"]) == ["notes/n10.md", "notes/n130.md"]


def test_nothing_to_check_is_no_score(make_vault):
    alone = measure("claim", "--vault", make_vault({"notes/tea.md": TEA, "a.md": page("tea", "In Uji.")}))
    assert (alone["score"], alone["control_score"]) == (100, None)
    vault = make_vault({"a.md": page("a-summary", "In Uji."), "wiki/sources/a-summary.md": "In Uji."})
    assert "name their folder with --notes" in refusal("claim", "--vault", vault)
    write_files(vault, {"raw/other.md": TEA})
    assert measure("claim", "--vault", vault)["score"] is None
    assert "n/a (nothing leads to a note" in run("claim", "--vault", vault).out


def test_a_link_to_an_entity_is_a_claim_and_a_link_to_a_concept_is_not(make_vault):
    files = {
        "Cold Brew.md": "",
        "wiki/entities/peru.md": "",
        "a.md": page("tea", "See [[Cold Brew]] in [[peru|Peru]]."),
    }
    assert claims(make_vault, files)["pages"][0]["unverified"] == [{"text": "Peru", "kind": "name", "line": 4}]


def test_each_quote_gets_its_verdict(make_vault):
    quotes = [
        "sencha from **Uji** is steamed",
        "The leaves ... by hand!",
        "roasted for 40 seconds longer",
        "The leaves get pressed into",
        "绿茶需要八十度的热水冲泡",
        "The leaves get pressed flat",
    ]
    mentions = "## Mentions in Source\n" + "".join(f'- "{quote}"\n' for quote in quotes)
    files = {"notes/tea.md": "---\na: b\n---\n" + TEA, "a.md": page("tea", mentions), "b.md": page("gone", mentions)}
    result = claims(make_vault, files)
    assert result["quotes"] == {"verbatim": 2, "elsewhere": 1, "altered": 2, "absent": 1, "unchecked": 6}
    assert [(q["line"], q["verdict"], q["note"], q["note_line"], q["passage"]) for q in result["quote_list"][:6]] == [
        (5, "verbatim", "notes/tea.md", 4, None),
        (6, "verbatim", "notes/tea.md", 5, None),
        (7, "elsewhere", "notes/coffee.md", 1, None),
        (8, "altered", "notes/tea.md", 5, "The leaves are rolled into"),
        (9, "altered", "notes/tea.md", 6, "绿茶要用八十度的水来冲泡"),
        (10, "absent", None, None, None),
    ]


def test_a_quote_that_may_come_from_an_unread_origin_is_not_called_absent(make_vault):
    mentions = (
        '## Mentions in Source\n- "Whisk it." — [[gone]]\n- "Whisk it." — [[tea]]\n- "until they crack" — [[tea]]'
    )
    result = claims(make_vault, {"a.md": page("tea, coffee, gone", mentions)})
    assert [quote["verdict"] for quote in result["quote_list"]] == ["unchecked", "absent", "verbatim"]
    assert "1 page with a source that is missing or has no text" in result["warnings"][-1]


def test_the_position_of_quotes_in_their_notes(make_vault):
    note = "".join(
        f"Fact number {word} holds. " + "filler " * 400 for word in ("Alpha", "Beta", "Gamma", "Delta", "Omega")
    )
    early, late = (f'## Mentions in Source\n- "number {word} holds"' for word in ("Alpha", "Omega"))
    files = {"notes/n.md": note, "a.md": page("n", early), "b.md": page("n", late), "c.md": page("n", early)}
    assert claims(make_vault, files)["position"] == [2, 0, 0, 0, 1]


def parts_of(result, paths):
    pages = [page[:4] for page in (*result.pages, *result.source_pages) if page.file in paths]
    lists = (result.sentences.listed, result.quotes)
    return [pages, sorted({*result.not_checked} & paths), *([one for one in of if one.file in paths] for of in lists)]


def test_checking_some_pages_gives_their_part_of_checking_all():
    vault = open_vault(PROJECT / "examples" / "vault")
    whole, paths = measure_claims(vault), [page.path for page in (*vault.pages, *vault.source_pages)]
    assert whole.unsupported and whole.quotes and whole.not_checked
    assert pickle.loads(pickle.dumps(whole)) == whole
    for chosen in (set(paths[start::7]) for start in range(7)):
        assert parts_of(measure_claims(vault, only=chosen), set(paths)) == parts_of(whole, chosen)


def test_checking_one_page_reads_only_its_notes(make_vault, monkeypatch):
    files = {
        "notes/tea.md": TEA,
        "notes/coffee.md": COFFEE,
        "a.md": page("tea", "In Peru."),
        "b.md": page("coffee", ""),
    }
    vault, read = open_vault(make_vault(files)), set()
    original = type(vault.notes).read
    monkeypatch.setattr(type(vault.notes), "read", lambda notes, path: read.add(path) or original(notes, path))
    assert [one.missing for one in measure_claims(vault, only=["wiki/concepts/a.md"]).unsupported] == [["Peru"]]
    assert read == {"notes/tea.md"}


def test_unrelated_pages_change_no_other_pages_sentences(make_vault):
    own = {
        "a.md": page(
            "coffee", "The beans are roasted by LangChain. Some monks carried fermented bricks across high passes."
        )
    }
    others = {f"p{number}.md": page("coffee", "Monks roast LangChain bricks, and leaves.") for number in range(9)}
    alone, among = (claims(make_vault, files)["sentences"] for files in (own, own | others))
    assert [one["stake"] for one in alone] == ["name", "wording"]
    assert [one for one in among if one["file"].endswith("a.md")] == alone


def test_the_hash_seed_changes_nothing():
    arguments = ("claim-probe.py", "--vault", "examples/vault", "--json", "-")
    first, second = (run_script(*arguments, env={"PYTHONHASHSEED": seed}, cwd=PROJECT).json for seed in "12")
    assert first["specifics"] > 0
    assert {**first, "provenance": None} == {**second, "provenance": None}
