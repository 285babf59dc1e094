import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import measure, refusal, run

from wikiprobe.api import open_vault
from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.sections import SectionTitles
from wikiprobe.probes.omission.measure import dropped_sections
from wikiprobe.probes.omission.sections import sections_of

TOPICS = {
    "Steaming": "Hot steam halts oxidation in seconds, fixing chlorophyll inside the leaf. Brief steaming keeps "
    "needles whole, while deep steaming breaks their fibres. Boilers feed steam through a drum, and oxidation ends.",
    "Shading": "Growers stretch reed screens above the bushes three weeks before harvest. Shading raises theanine and "
    "lowers bitterness. Under the screens the bushes grow thin shoots, whose theanine gives a savoury broth.",
    "Storage": "Tins are flushed with nitrogen, then sealed and kept in refrigerated warehouses. Moisture and daylight "
    "spoil the aroma quickly, so opened tins belong in a cupboard. Nitrogen preserves the aroma until winter.",
}
RETOLD = {
    "Steaming": "Steam stops oxidation and fixes the chlorophyll.",
    "Shading": "Reed screens over the bushes raise theanine.",
    "Storage": "Sealed tins with nitrogen keep the aroma.",
}
COFFEE = (
    "Roasters tumble beans until they crack, and caramel develops between the first crack and the second. Darker "
    "roasts lose acidity but gain body. Roasters cool the beans on a tray, and rest them several days."
)


def note(topics=TOPICS):
    return "".join(f"## {heading}\n{text}\n\n" for heading, text in topics.items())


def page(*topics, source="raw/tea.md"):
    return f"---\nsources: [{source}]\n---\n" + "\n".join(RETOLD.get(topic, topic) for topic in topics)


BASE = {"raw/tea.md": note(), "raw/coffee.md": COFFEE, "coffee.md": page(COFFEE, source="raw/coffee.md")}


@pytest.fixture
def omissions(make_vault):
    return lambda files: measure("omission", "--vault", make_vault({**BASE, **files}))


def test_all_reached_and_the_control_did_not(omissions):
    result = omissions({"tea.md": page(*TOPICS)})
    assert (result["sections"], result["reached_share"], result["control_share"], result["dropped"]) == (4, 1, 0, [])


@pytest.mark.parametrize(("lost", "line"), [("Steaming", 1), ("Shading", 4), ("Storage", 7)])
def test_deleting_what_a_section_gave_shows_it_as_dropped(omissions, lost, line):
    result = omissions({"tea.md": page(*(topic for topic in TOPICS if topic != lost))})
    assert [(one["file"], one["line"], one["heading"]) for one in result["dropped"]] == [("raw/tea.md", line, lost)]
    assert all(word in f"{lost} {TOPICS[lost]}".lower() for word in result["dropped"][0]["words"])
    assert result["reached_share"] == 3 / 4


def test_a_section_may_reach_only_its_source_page_or_only_other_pages(omissions):
    summary = f"---\nsource_file: raw/tea.md\n---\n{RETOLD['Shading']}"
    other = page(TOPICS["Storage"], source="raw/coffee.md")
    result = omissions({"tea.md": page("Steaming"), "wiki/sources/tea.md": summary, "tins.md": other})
    headings = [
        [one["heading"] for one in result[fate]] for fate in ("only_source_page", "only_other_pages", "dropped")
    ]
    assert headings == [["Shading"], ["Storage"], []]


def test_a_source_page_that_only_points_at_a_note_leads_to_it(omissions):
    files = {"wiki/sources/leaf.md": "See `raw/tea.md`.", "tea.md": page(*TOPICS, source="'[[sources/leaf]]'")}
    assert omissions(files)["counts"]["reached"] == 4


@pytest.mark.parametrize(
    "section",
    [
        f"## Licence\n{COFFEE}\n### Terms\n{COFFEE} More.",
        f"## Script\n```\n{COFFEE}\n```",
        "## Shops\n" + "".join(f"- [The fine shop number {n}](https://example.org/{n})\n" for n in range(12)),
        "## Talk\n" + "Yeah so I think, you know, we really just wanna, um, like show you guys the kettle okay. " * 3,
        "## Menu\n" + "\n".join(COFFEE.split()),
    ],
)
def test_boilerplate_code_links_and_chatter_are_no_sections(omissions, section):
    assert omissions({"raw/tea.md": note() + section, "tea.md": page(*TOPICS)})["sections"] == 4


def test_a_note_without_headings_is_cut_by_length_and_may_be_cut_short(omissions):
    def paragraph(number):
        own = [f"{letter}{chr(97 + number)}ok" for letter in "bcdfg"]
        return " ".join(f"The {word} is one of the things that there are." for word in own * 9).replace(
            "things", "kinds"
        )

    text = "\n\n".join(map(paragraph, range(9)))
    result = omissions({"raw/tea.md": text, "tea.md": page(*map(paragraph, range(4)))})
    assert result["cut_short"] == ["raw/tea.md"]
    assert (result["position"][0], result["position"][4]) == (1, 0)
    assert min(one["line"] for one in result["dropped"]) == 9


CHINESE = {
    "杀青": "蒸汽杀青能够迅速停止氧化，把叶绿素固定下来。短时间杀青保持叶片完整，深度杀青则会破坏纤维。"
    "锅炉把蒸汽送入滚筒，氧化随即停止，叶绿素得以保留，颜色因此鲜绿。",
    "储存": "茶罐充入氮气之后密封，存放于冷藏仓库。潮湿跟阳光很快损害香气，所以开封茶罐应该放进橱柜。"
    "氮气可以把香气保存到冬天，冷藏仓库需要定期检查湿度，管理员每天记录温度变化。",
}
RUSSIAN = {
    "Пар": "Пар останавливает окисление за секунды и закрепляет хлорофилл внутри листа. Короткая обработка сохраняет "
    "иглы целыми, а долгая разрушает волокна. Котлы подают пар через барабан, и окисление прекращается,"
    " а хлорофилл цел.",
    "Хранение": "Банки заполняют азотом, затем запечатывают и держат на холодных складах. Влага и дневной свет быстро "
    "портят аромат, поэтому открытые банки убирают в шкаф. Азот бережёт аромат до самой зимы и даже дольше.",
}


@pytest.mark.parametrize(
    ("topics", "retold"),
    [(CHINESE, "蒸汽杀青使氧化停止，保留叶绿素。"), (RUSSIAN, "Паром останавливают окисление хлорофилла.")],
)
def test_it_works_in_any_one_language_and_is_unchecked_across_two(make_vault, omissions, topics, retold):
    result = omissions({"raw/tea.md": note(topics), "tea.md": page(retold)})
    assert [one["heading"] for one in result["dropped"]] == list(topics)[1:]
    result = omissions({"tea.md": page(retold)})
    assert (result["dropped"], result["reached_share"], result["unchecked_notes"]) == ([], None, ["raw/tea.md"])
    assert "unchecked" in run("omission", "--vault", make_vault({**BASE, "tea.md": page(retold)})).out


def test_a_section_whose_subject_no_page_has_is_sure_and_comes_first(make_vault):
    long = {**TOPICS, "Nitrogen storage": " ".join([TOPICS["Storage"]] * 3)}
    del long["Storage"]
    vault = make_vault({**BASE, "raw/tea.md": note(long), "tea.md": page("Steaming", "The bushes are shaded.")})
    report = measure("report", "--vault", vault)
    first = report["probes"]["omission"]["dropped"][0]
    assert (first["line"], first["sure"]) == (7, True)
    assert "no page speaks of their subject" in run("omission", "--vault", vault).out


def test_it_needs_an_ingested_note(make_vault):
    assert "--notes" in refusal("omission", "--vault", make_vault({"tea.md": "Tea."}))


@given(st.lists(st.sampled_from(["\n", "\n\n", "# ", "## Licence", "```", "[a](b)", COFFEE, COFFEE * 30]), max_size=12))
def test_sections_come_in_order_and_lie_in_their_note(pieces):
    text = "".join(pieces)
    found = list(sections_of(Document("a.md", text, SectionTitles())))
    assert [one.line for one in found] == sorted(one.line for one in found)
    assert all(1 <= one.line <= text.count("\n") + 1 and 0 <= one.depth < 1 for one in found)


@pytest.mark.parametrize("opening", ["## Funding crisis\n", "## Storage\n[[Tins]] "])
def test_a_real_section_is_no_boilerplate_and_a_related_link_no_trace(omissions, opening):
    text = note().replace("## Storage\n", opening)
    result = omissions({"raw/tea.md": text, "tea.md": page("Steaming", "Shading", "## Related", "- [[nitrogen tins]]")})
    assert [one["line"] for one in result["dropped"]] == [7]


def test_a_note_whose_pages_are_all_shared_is_no_control(make_vault):
    both = page(*TOPICS, COFFEE, source="raw/tea.md, raw/coffee.md")
    vault = make_vault({"raw/tea.md": note(), "raw/coffee.md": COFFEE, "drinks.md": both})
    assert measure("omission", "--vault", vault)["control_share"] is None


def test_a_biography_is_no_section_but_a_named_subject_is(omissions):
    life = (
        "## Ines Varro\nInes Varro is a columnist who studied law in Porto. She sails, collects stamps, coaches a "
        "youth choir, and writes about gadgets, commuting and parenthood whenever deadlines leave an evening free.\n"
    )
    subject = f"## Deep Steaming\nDeep Steaming is common. {TOPICS['Steaming']}"
    counts = [omissions({"raw/tea.md": note() + end, "tea.md": page(*TOPICS)})["sections"] for end in (life, subject)]
    assert counts == [4, 5]


def test_the_dropped_sections_of_one_note(make_vault):
    other = page("Storage", source="raw/coffee.md")
    vault = open_vault(make_vault({**BASE, "tea.md": page("Steaming"), "tins.md": other}))
    assert [one.heading for one in dropped_sections(vault, "raw/tea.md")] == ["Shading", "Storage"]
    assert [one.heading for one in dropped_sections(vault, "raw/tea.md", ["wiki/concepts/tins.md"])] == ["Shading"]
