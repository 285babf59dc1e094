import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikiprobe.probes.claim.text import check_text
from wikiprobe.text.specifics.extract import find_specifics
from wikiprobe.text.specifics.source import Source


def found(text):
    return [(specific.text, specific.kind) for specific in find_specifics(text)]


def outcome(text, source):
    checked = check_text(text, [source])
    return [[claim.text for claim in claims] for claims in (checked.verified, checked.unverified, checked.unchecked)]


def test_each_kind_is_found_once_with_its_line():
    text = 'On 3 March 2024 the Bank of England lent £2 million.\n\nIt said "the money is safe", as in 1998 and 1998.'
    assert [(specific.text, specific.kind, specific.line) for specific in find_specifics(text)] == [
        ("3 March 2024", "date", 1),
        ("Bank of England", "name", 1),
        ("£2 million", "number", 1),
        ("the money is safe", "quotation", 3),
        ("1998", "date", 3),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "This is an important topic. Researchers have studied it. Things improved. Innovation is key.",
        "1. Wash the leaves\n2) Dry them [3], as in step 4 and ch. 5.1",
        'It is a so-called "soft landing", and one of the first.',
        "- **Reduced Duplication**: less to read",
        "这是一个十分重要的问题，它解决了“在迭代中删除元素”的难题，有三种方法。",
        "Die Forschung zeigt, dass der Anbau mit einer Pflanze und dem Boden beginnt.",
    ],
)
def test_what_cannot_be_looked_up_is_no_specific(text):
    assert found(text) == []


def test_fixed_spaces_and_terminal_colours_change_nothing():
    text = "\x1b[31mfrom\u00a0Alder\u00a0Lane\x1b[0m, 12\u202f500\u00a0kg"
    assert outcome(text, "Alder Lane: 12,500 kg") == [["Alder Lane", "12 500 kg"], [], []]


def test_a_long_list_of_numbers_verifies_itself():
    text = ",".join(map(str, range(10_000, 15_000)))
    assert len(check_text(text, [text]).verified) == 5_000


def test_a_language_is_no_unit():
    assert found("the 2 C++ calls at 2 C") == [("2", "number"), ("C++", "name"), ("2 C", "number")]


def test_identifiers_are_names_and_their_digits_no_numbers():
    names = ["SHA-256", "proto3", "max_retry", "std::vector", "gRPC", "0x1F", "C++"]
    assert found("use " + ", ".join(names)) == [(name, "name") for name in names]


@pytest.mark.parametrize(
    ("written", "source"),
    [
        ("1,000", "1000"),
        ("1000", "1,000"),
        ("30 %", "30 percent"),
        ("30 per cent", "30%"),
        ("thirty percent", "30%"),
        ("25", "twenty-five"),
        ("30%", "30–40%"),
        ("250", "two hundred and fifty rooms"),
        ("two hundred and fifty", "250 rooms"),
        ("300", "between two hundred and three hundred"),
        ("200", "between two hundred and three hundred"),
        ("105", "a hundred and five rooms"),
        ("two point five million", "2,500,000"),
        ("10 s", "a ten second wait"),
        ("250 km", "Es sind zweihundertfünfzig km bis zur Stadt, und die Fahrt ist lang."),
        ("99", "Il y a quatre-vingt-dix-neuf chambres dans la maison et le jardin."),
        ("三万亿", "3万亿"),
        ("3500", "三千五"),
        (".5 kg", "0.5 kg"),
        ("$1.5 million", "1,500,000 dollars"),
        ("40 million", "4000万"),
        ("USD 40", "$40"),
        ("2.50 kg", "2.5 kilograms"),
        ("500 ms", "timeout_ms = 500"),
        ("500 毫秒", "500ms"),
        ("32KB", "32K"),
        ("80 °C", "80 degrees Celsius"),
        ("百分之三十", "30%"),
        ("3", "sizes 1,2,3"),
        ("1.5", "v1.5"),
        ("3 March 2024", "2024-03-03"),
        ("2024-03-03", "March 3rd, 2024"),
        ("2024年3月5日", "5 March 2024"),
        ("March 2024", "2024-03-05T10:00"),
        ("2024", "on 3 March 2024"),
        ("5. März 2024", "05.03.2024"),
        ("5 de marzo de 2024", "3/5/2024"),
        ("Zürich", "ZURICH"),
        ("Benjamin A. Lipman", "Lipman, Benjamin"),
        ("United States", "the US"),
        ("ChannelOptions", "channel_options"),
        ("HTTP2", "HTTP/2"),
        ("UTF-8", "kUtf8Check"),
        ("Protocol Buffers", "protobuf"),
        ("Canadian", "Canada"),
        ("Москве", "Москва"),
        ("12", "a dozen eggs"),
        ("12", "zwölf Filialen"),
        ("50%", "half of them"),
        ("1 MB", "over a megabyte"),
        ("13 ns", "it takes 7/13/33ns"),
        ("32", "a uint32_t"),
        ("3", "Do this:\n1. wash\n2. dry\n3. roll"),
        ("2024", "on 05.03.2024"),
        ("5 kg", f"| Crop | kg |{' | leeks | 20 |' * 30} onions | 5 |"),
    ],
)
def test_another_way_of_writing_is_verified(written, source):
    assert outcome(f"we saw {written} there", source) == [[written], [], []]


@pytest.mark.parametrize(
    ("written", "source"),
    [
        ("15", "in 2015"),
        ("5", "1.5"),
        ("200", "two hundred and fifty rooms"),
        ("50", "two hundred and fifty rooms"),
        ("30000", "3万亿"),
        ("30000", "三万亿"),
        (".5 kg", "5 kg"),
        ("5 kg", "about .5 kg"),
        ("1.5", "15"),
        ("1.10", "1.1"),
        ("1,234", "1.234"),
        ("30 %", "30 people"),
        ("15 km", "15 kg"),
        ("15 km", "15 people"),
        ("5 million", "5 billion"),
        ("$5", "€5"),
        ("42", "https://example.org/42"),
        ("4 March 2024", "2024-03-03, page 4"),
        ("3 March 2023", "3 March 2024, since 2023"),
        ("May 2024", "it may be 2024"),
        ("Ann", "Annual"),
        ("Austria", "Australia"),
        ("C++", "C and C#"),
        ("3", "proto3, SHA-3 and md3"),
        ("2", "Do this:\n1. wash\n2. dry\n3. roll"),
        ("12", "created: 2026-06-12"),
        ("62", "commit 50a9075de62f1d2b825b9"),
        ("5 km", f"We met 5 people. {'And so on. ' * 30} It is 9 km away."),
        ("HTTP", "see https://example.org"),
        ("Marie Smith", f"Marie Curie {'and so on ' * 20} Adam Smith"),
    ],
)
def test_something_else_is_unverified(written, source):
    assert outcome(f"we saw {written} there", source) == [[], [written], []]


def test_a_word_that_opens_a_sentence_is_a_name_unless_the_source_has_it_in_lower_case():
    text = "Darwin wrote it. Tobacco was banned."
    assert outcome(text, "Wallace on tobacco") == [[], ["Darwin"], []]


@pytest.mark.parametrize(
    ("text", "source", "unverified"),
    [
        ("Apollo 13 landed.", "Apollo 11 landed, and the crew was at home again after a 13 day trip.", ["13"]),
        ("It speaks HTTP/3.", "It speaks HTTP/2, and a call that fails is tried 3 times.", ["3"]),
        ("It speaks HTTP/2.", "It speaks HTTP/1.1 and h2.", []),
        ("See Rule 2.", "The rules:\n1. wash\n2. dry\n3. roll", []),
        ("It is in Tier 2.", "Tier 1 is free. Tiers 4 and 2 are not.", []),
        ("They gave Smith 3 books.", "They gave Smith 2 pens, and when the term had come to its end, 3 books.", []),
    ],
)
def test_a_number_that_is_part_of_a_name_is_looked_up_with_it(text, source, unverified):
    assert outcome(text, source)[1] == unverified


@pytest.mark.parametrize(
    "text",
    [
        "Smith plans to sell.",
        "Smith will sell.",
        "Smith and Lopez sell cork.",
        "Smith, the founder, sells cork.",
        "- **Founder:** Smith\n- Status: Active",
        "| Founder | Smith |\n| Head Office | Large |",
        "**Key Facts**\n\nYesterday Smith left.",
    ],
)
def test_a_name_is_seen_where_any_word_would_have_a_capital(text):
    assert outcome(text, "Maria Lopez")[1] == ["Smith"]


def test_a_first_name_counts_at_the_start_of_a_sentence_too():
    text = "Mario Lopez left. Founder Lopez sold it. Ask Birch."
    assert outcome(text, "Maria Lopez sold it to Birch.") == [["Founder Lopez", "Ask Birch"], ["Mario Lopez"], []]


@pytest.mark.parametrize("marks", ["''", "‘’", "»«"])
def test_other_quotation_marks(marks):
    text = f"The owners' agent said {marks[0]}we won't ever sell{marks[1]} at the farmers' fair."
    assert found(text) == [("we won't ever sell", "quotation")]


def test_a_short_german_text_and_a_role_before_a_name_raise_no_alarm():
    assert outcome("Weber leitet das Unternehmen.", "Anna Weber") == [["Weber"], [], []]
    text = "Die Zahl der Beschäftigten kennt nur die Gründerin Anna Weber."
    assert outcome(text, "Anna Weber") == [["Gründerin Anna Weber"], [], []]


def test_a_chinese_name_is_seen_as_the_subject_of_saying_or_making():
    text = "公司由李大伟于去年创立。王小明认为，这张表说明了问题。"
    assert outcome(text, "创始人是王小明。") == [["王小明"], ["李大伟"], []]


def test_a_quotation_is_checked_if_one_of_the_sources_is_in_its_script():
    checked = check_text("作者写道：“每天要喝八杯茶”", ["Tea is a drink.", "茶者，南方之嘉木也。"])
    assert [claim.text for claim in checked.unverified] == ["每天要喝八杯茶"]


def test_german_nouns_are_no_names_and_its_numbers_are_read_its_way():
    text = "Die Firma wurde von Anna Weber in Bremen gegründet und hat 1.200 Leute mit 3,5 Prozent Wachstum."
    assert outcome(text, "Anna Weber founded it in Hamburg. It has 1,200 staff and grows by 3.5%.") == [
        ["Anna Weber", "1.200", "3,5 Prozent"],
        ["Bremen"],
        [],
    ]


def test_a_chinese_text_from_an_english_source_is_checked_on_what_survives_translation():
    text = "该库由Google于2008年发布，Facebook也在使用。作者写道：“它比其他格式更快”。"
    assert outcome(text, 'Google released it in 2008. "It is faster than other formats."') == [
        ["Google", "2008年"],
        ["Facebook"],
        ["它比其他格式更快"],
    ]


def test_a_chinese_quotation_is_checked_against_a_chinese_source():
    text = "陆羽在《茶经》中说：“茶者南方之嘉木”，又说：“每天要喝八杯茶”。一致性哈希（Consistent Hashing）"
    assert outcome(text, "《茶经》：茶者，南方之嘉木也。") == [
        ["茶经", "茶者南方之嘉木"],
        ["每天要喝八杯茶"],
        ["Consistent Hashing"],
    ]


@given(st.integers(1, 10**12), st.integers(1, 10**12))
def test_a_number_is_verified_by_itself_alone(number, other):
    assert check_text(f"about {number:,} of them", [f"exactly {other} or {number} items"]).score == 100
    assert check_text(f"about {number:,} of them", [f"exactly {other} items"]).score == 100 * (number == other)


_FORMATS = st.sampled_from(
    ["{0:%Y-%m-%d}", "{0.day} {0:%B %Y}", "{0:%b} {0.day}, {0:%Y}", "{0:%Y}年{0.month}月{0.day}日"]
)


@given(st.dates(datetime.date(1000, 1, 1), datetime.date(2190, 1, 1)), st.integers(0, 400), _FORMATS, _FORMATS)
def test_a_date_is_verified_by_the_same_day_alone(day, days_later, in_text, in_source):
    source = in_source.format(day + datetime.timedelta(days_later))
    assert check_text(f"on {in_text.format(day)}", [f"on {source}"]).score == 100 * (days_later == 0)


_PIECES = [
    *'019 ,.-/:%$\n"“”《》年月万两十İß²٣１_\0()',
    "May ",
    " March",
    "2024",
    " km",
    " million",
    "The ",
    "Ann",
    " of ",
    "two ",
    "said ",
]
_TEXTS = st.lists(st.sampled_from(_PIECES) | st.characters(codec="utf-8"), max_size=25).map("".join)


@given(_TEXTS)
def test_any_text_gives_specifics_that_stand_on_their_line(text):
    lines = text.replace("\0", "…").replace("１", "1").split("\n")
    for specific in find_specifics(text):
        assert specific.text.split()[0] in " ".join(lines[specific.line - 1 : specific.line + 1])


@given(_TEXTS, _TEXTS, _TEXTS)
def test_an_answer_does_not_depend_on_what_else_is_asked(text, other, source):
    meanings = [specific.meaning for specific in find_specifics(text)]
    together = Source(source + text).look_up([*meanings, *(specific.meaning for specific in find_specifics(other))])
    for meaning in meanings:
        assert Source(source + text).look_up([meaning]) == {meaning: together[meaning]}


_SENTENCE_PARTS = st.sampled_from(
    [
        "Ann Lee",
        "1,200 km",
        "3 May 2024",
        "30%",
        "two",
        "v1.2.3",
        "the 1930s",
        'he said "it is so"',
        "2010年",
        "x86_64",
        "HTTP/2",
        "utf-8",
        "9:30",
    ]
)


@given(st.lists(st.tuples(_SENTENCE_PARTS, st.sampled_from([", ", " and ", ". ", "\n- ", "，"])), min_size=1))
def test_a_text_verifies_itself(parts):
    text = "".join(part + joint for part, joint in parts)
    assert check_text(text, [text]).score == 100


@pytest.mark.parametrize(
    "run",
    [
        '"',
        "“",
        "1",
        "1,",
        "1.",
        "1 ",
        "A",
        "A ",
        "A-",
        "a_",
        "十",
        "two ",
        "\n ",
        "[[",
        "](",
        "…a",
        " 'a",
        "A 1 ",
        "\n1. ",
    ],
)
def test_a_long_run_is_survived(run):
    text = run * 5_000
    assert check_text(f"{text} on Mars", [text]).unverified[-1].text == "Mars"


@pytest.mark.parametrize(
    ("text", "value"), [("15만 원", "150000"), ("4,000만원", "40000000"), ("3천명", "3000"), ("3 만들기", "3")]
)
def test_a_korean_scale_stands_right_after_its_number(text, value):
    assert [one.meaning.values for one in find_specifics(f"참가비는 {text}")] == [(value,)]
