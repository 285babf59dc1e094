"""The sentences that the notes lack: which are listed, in what order, and beside which passage."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import measure, run, write_files

from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.sections import SectionTitles
from wikiprobe.parse.statements import plain_statements, statements, statements_of_text
from wikiprobe.probes.claim import quotes
from wikiprobe.text.languages import ENGLISH, GERMAN, likeliest_language
from wikiprobe.text.sentences import sentences
from wikiprobe.text.specifics.source import Source

NOTE = """# Sencha

Sencha is grown near Uji, and picked in spring.
The leaves are steamed for 40 seconds, and then rolled into needles by hand.
A good batch yields 240.423 kg, 12.5 of it dust, or a share of 0.3 of the harvest.
"""
INVENTED = "Some monks carried fermented bricks across mountain passes, trading them against horses and salt."


def page(body, sources="raw/tea.md"):
    return f"---\nsources: [{sources}]\n---\n{body}\n"


@pytest.fixture
def listed(make_vault):
    def of(body, note=NOTE, **files):
        return measure("claim", "--vault", make_vault({"raw/tea.md": note, "tea.md": page(body), **files}))["sentences"]

    return of


def test_a_sentence_stands_beside_the_nearest_passage(listed):
    (found,) = listed("Sencha is grown near Uji.\n\nIts leaves are `steamed` for 90 seconds. They are rolled.")
    assert 0 < found.pop("support") < 1
    assert found == {
        "file": "wiki/concepts/tea.md",
        "line": 6,
        "text": "Its leaves are `steamed` for 90 seconds.",
        "stake": "figure",
        "missing": ["90 seconds"],
        "note": "raw/tea.md",
        "note_line": 4,
        "passage": "The leaves are steamed for 40 seconds, and then rolled into needles by hand.",
        "note_value": "40 seconds",
        "elsewhere": False,
    }


def test_the_order_is_a_differing_figure_and_then_by_stake_and_by_support(listed):
    worst_first = [
        "The leaves are steamed for 90 seconds.",
        "Exports to distant markets reached 7,300 tonnes.",
        "Sencha is picked in spring by 75 farms.",
        "The leaves are rolled by hand at Marukyu Koyamaen.",
        INVENTED,
        "Sencha is picked in spring, as the URL says.",
    ]
    assert [one["text"] for one in listed("\n".join(reversed(worst_first)))] == worst_first


@pytest.mark.parametrize(
    ("sentence", "stake"),
    [
        ("Sencha was first grown near Uji in 1738.", "figure"),
        ('Its maker wrote that "steam is the soul of every green leaf".', "figure"),
        ('The label says "steam is the soul of every green leaf".', "term"),
        ("Sencha is graded as in ISO 3720 for export.", "number"),
        ("Sencha is steamed briefly, for example for 25 seconds.", "term"),
        ("The leaves are steamed for 40 minutes.", "figure"),
        ("Last checked: 2026-01-02", "term"),
        ("The farm was sold on 2021-03-04.", "number"),
        ("Sencha is one of ~70 teas.", "number"),
        ("A batch went from 12.5 to 0.3, a fall of 97.6%.", "term"),
        ("A batch went from 12.5 to 0.3, a fall of 99.9%.", "figure"),
        ("Checked with the growers near Uji by telephone on 2026-01-02: they steam it for 90 seconds.", "number"),
        ("The farm employs nine hundred pickers.", "figure"),
        ("If you drink it, the risk falls by 73%.", "figure"),
        ("A good batch yields 240 kg of leaves.", "term"),
        ("A good batch is 30 % of the harvest.", "term"),
    ],
)
def test_what_is_at_stake(listed, sentence, stake):
    assert [one["stake"] for one in listed(sentence)] == [stake]


@pytest.mark.parametrize(
    "body",
    [
        "## Related\n- [[tea]]\n\nAcme sold 900 tonnes of it in 2031.",
        "## Related lawsuits\n- Acme sold 900 tonnes of it in 2031.",
        "## Sources\n- Smith 2001\n\nAcme sold 900 tonnes of it in 2031.",
        "## Related\n- [[tea]]\n- Acme sold 900 tonnes of it in 2031. That is on [[tea]].",
        "Who sold it? Acme sold 900 tonnes of it in 2031.",
    ],
)
def test_prose_is_checked_wherever_it_stands(listed, body):
    assert [one["text"] for one in listed(body)] == ["Acme sold 900 tonnes of it in 2031."]


@pytest.mark.parametrize(
    "body",
    [
        "## Related\n- [[tea]]: sold by Acme since 2031\n- Matcha Latte",
        "## References\n1. Smith, J. (2001). Tea in Japan. Kyoto: Tankosha.",
        "The rate is $\\delta_s + 25 n_i$ here.",
        "- [x] Checked by Acme in 2031",
        "| Grade 2031 | Maker Name |\n|---|---|\n| Creator | Unknown |",
        "Was it ever sold by Acme?",
        'One asks "was it ever sold by Acme to anyone in 2031?" of it.',
        "Sencha is grown near Uji. ^[Source: [[sources/Acme 2031]]]",
        "Sencha is grown near Uji.[^acme-2031]\n\n[^acme-2031]: Acme Report, 2031.",
        "- ✅ Prefer HAL APIs for routine work.",
        "```\nAcme sold 900 tonnes\n```",
    ],
)
def test_what_states_nothing_is_not_listed(listed, body):
    assert listed(body, f"{NOTE}Use the HAL and its APIs.") == []


def test_prices_are_no_maths(listed):
    assert listed("A tin costs $25, or $300 for a box.")[0]["missing"] == ["$25", "$300"]


def test_source_pages_are_checked_and_counted_apart(make_vault):
    summary = "---\nsource_file: raw/tea.md\n---\nThe leaves from Uji are steamed for 90 seconds."
    vault = make_vault({"raw/tea.md": NOTE, "tea.md": page("It is from Uji."), "wiki/sources/tea.md": summary})
    result = measure("claim", "--vault", vault)
    assert (result["score"], result["source_page_score"]) == (100, 50)
    assert [one["file"] for one in result["sentences"]] == ["wiki/sources/tea.md"]


def test_a_page_with_an_unread_source_has_unchecked_sentences_and_no_score(make_vault):
    partly = page("It is from Uji. It was devised there in 1738.", "raw/tea.md, https://example.org/tea")
    result = measure("claim", "--vault", make_vault({"raw/tea.md": NOTE, "a.md": page("In Peru."), "b.md": partly}))
    assert [one["text"] for one in result["unchecked_sentences"]] == ["It was devised there in 1738."]
    assert [one["file"][-4:] for one in result["sentences"]] == ["a.md"]
    last = result["pages"][-1]
    assert (result["score"], last["score"], last["unverified"], last["unchecked"][0]["text"]) == (0, None, [], "1738")


def test_an_empty_note_verifies_nothing(listed):
    assert [(one["missing"], one["passage"]) for one in listed("It was devised there in 1738.", "")] == [
        (["1738"], None)
    ]


def test_a_notes_frontmatter_can_hold_a_quote(make_vault):
    note = f"---\ndescription: A short guide to steaming\n---\n{NOTE}"
    body = '## Mentions in Source\n- "A short guide to steaming" — [[raw/tea]]'
    (quote,) = measure("claim", "--vault", make_vault({"raw/tea.md": note, "tea.md": page(body)}))["quote_list"]
    assert (quote["verdict"], quote["note_line"]) == ("verbatim", 2)


CHINESE = (
    "绿茶采摘之后先用蒸汽杀青，再由工人手工揉捻成针状，最后低温烘干保存。",
    "工人把采摘的绿茶用蒸汽杀青后揉捻成针状，并以低温烘干。",
    "僧侣带着发酵砖块翻越雪山垭口，同牧民交换马匹食盐以及皮毛药材。",
)
RUSSIAN = (
    "Листья зелёного чая обрабатывают паром, затем вручную скручивают в иглы и сушат при низкой температуре.",
    "Зелёный чай после обработки паром скручивается в иглы вручную и сушится при низких температурах.",
    "Монахи несли прессованные кирпичи через горные перевалы, меняя их на лошадей, соль и меха.",
)


@pytest.mark.parametrize(("note", "retold", "invented"), [CHINESE, RUSSIAN])
def test_wording_is_compared_in_any_one_language_and_never_across_two(make_vault, listed, note, retold, invented):
    assert [one["text"] for one in listed(f"{retold}\n{invented}", note)] == [invented]
    vault = make_vault({"raw/tea.md": NOTE, "tea.md": page(f"{retold}\n{invented}\n{retold[:-1]} 95 °C.")})
    result = measure("claim", "--vault", vault)
    assert [(one["missing"], one["support"]) for one in result["sentences"]] == [(["95 °C"], None)]
    assert result["wording_unchecked"] == ["wiki/concepts/tea.md"]
    assert "wording unchecked" in run("claim", "--vault", vault).out


@pytest.mark.parametrize(
    ("text", "passed"),
    [
        ("The leaves are rolled into needles.", True),
        ("The leaves are not rolled into needles.", False),
        ("The leaves are wonderful.", False),
        ("The stems are sold.", False),
        ("The stems are never sold, and the farm has no lift.", True),
        ("It is not only steamed but also rolled by hand.", True),
        ("It comes in tins, bags, boxes, jars and pouches.", True),
        (f"Sencha is grown near Uji. The leaves are steamed, and rolled into needles by hand. {INVENTED}", False),
        ("It is from Uji. Did you know that Acme bought it in 1999?", False),
        ("It is from Uji. Acme staged Who Killed Bambi? there.", False),
        ("It is from Uji.[^1]\n\n[^1]: Acme bought it in 1999.", False),
        (INVENTED, False),
        (f"It is from Uji. {INVENTED}", False),
        ("## Related lawsuits\nAcme sued in 2031.", False),
        ("It is from Uji.\n## Mentions in Source\nAcme sued in 2031.", False),
    ],
)
def test_one_text_is_decided_by_its_specifics_and_its_wording(tmp_path, text, passed):
    note = f"{NOTE}The stems are not sold. The farm lacks a lift.\n- tins\n- bags\n- boxes\n- jars\n- pouches"
    write_files(tmp_path, {"note.md": note, "text.md": text})
    arguments = "--source", tmp_path / "note.md", "--text", tmp_path / "text.md", "--feedback", tmp_path / "feedback"
    assert measure("claim", *arguments, code=0 if passed else 1)["passed"] is passed
    assert bool((tmp_path / "feedback").read_text("utf-8")) is not passed


def test_the_reports_check_action_shows_the_sentence(make_vault):
    vault = make_vault({"raw/tea.md": NOTE, "tea.md": page("The leaves are steamed for 90 seconds.")})
    (action,) = measure("report", "--vault", vault, "--only", "check-page")["actions"]
    assert action["files"][0]["sentence"] == "The leaves are steamed for 90 seconds."
    assert 'in "The leaves are steamed' in " ".join(run("report", "--vault", vault).out.split())


def test_the_work_on_a_page_grows_with_its_origins_plus_its_quotes(make_vault, monkeypatch):
    size, asked = 250, []
    look_up, closest = Source.look_up, quotes.QuoteSearch.closest
    monkeypatch.setattr(Source, "look_up", lambda self, meanings: asked.extend(meanings) or look_up(self, meanings))
    monkeypatch.setattr(quotes.QuoteSearch, "closest", lambda self, *of: asked.extend(of[0]) or closest(self, *of))
    notes = {f"raw/n{n}.md": f"The batch {n}000 was steamed and rolled by hand." for n in range(size)}
    body = "".join(f"It gave {n}777 kg.\n" for n in range(size)) + "## Mentions in Source\n"
    body += "".join(f'- "The batch {n}000 was boiled and rolled by hand."\n' for n in range(size))
    result = measure("claim", "--vault", make_vault({**notes, "tea.md": page(body, ", ".join(notes))}))
    assert [quote["note"] for quote in result["quote_list"]] == list(notes)
    assert len(asked) < 10 * size


@pytest.mark.parametrize("text", ["See vol. 218, pp. 19-22 of it.", "Smith et al. (2023) say so.", "Это т.е. чай."])
def test_an_abbreviation_ends_no_sentence(text):
    assert list(sentences(f"\n{text} Yes.")) == [(text, 2), ("Yes.", 2)]


PIECES = [
    "\n",
    " ",
    "## Related",
    "## Sources",
    "- ",
    "[[a]]",
    "[^a]",
    "$",
    "|",
    "---",
    "?",
    '"',
    "`",
    "tea",
    "7",
    "。",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_statements_keep_the_lines_of_their_file(text):
    document = Document("a.md", text, SectionTitles())
    for stated in (statements(document), plain_statements(document, link_text=False), statements_of_text(text)):
        assert stated.count("\n") == text.count("\n")
        assert all("tea" in text.split("\n")[n] for n, line in enumerate(stated.split("\n")) if "tea" in line)


def test_thousands_may_be_rounded(listed):
    found = listed("The estate sold 188.8k tins in spring.", note="The estate sold 188,807 tins in spring.")
    assert "figure" not in [one["stake"] for one in found]


@pytest.mark.parametrize(
    "body",
    ["## References\n### Books\n- Okakura, The Book of Tea, 1906", "Sencha is grown near Uji. ^[a.markdown:30-45]"],
)
def test_a_reference_states_nothing(listed, body):
    assert listed(body) == []


def test_a_title_ends_no_sentence():
    assert len(list(sentences("Ask Prof. Sato and Mrs. Lee."))) == 1


def test_a_source_that_was_read_in_part_is_named(make_vault, tmp_path):
    vault = make_vault({"raw/tea.html": "<p>Sencha is green.</p>\n<!-- and", "tea.md": page("Tea.", "raw/tea.html")})
    one_text = [
        "--source",
        vault / "raw/tea.html",
        "--text",
        write_files(tmp_path, {"t.md": "Sencha is green."}) / "t.md",
    ]
    for arguments in (["--vault", vault], one_text):  # the second time from the cache
        assert "tea.html was read only to line 2" in run("claim", *arguments).err


def test_one_stray_word_does_not_make_a_long_note_german():
    assert likeliest_language("die " + "绿茶很好。" * 300) == ENGLISH
    assert likeliest_language("Die drei Kannen") == GERMAN
