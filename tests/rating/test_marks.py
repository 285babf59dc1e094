import contextlib
import csv
import html
import io

import pyromark
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikiprobe.errors import CannotMeasure
from wikiprobe.rating.dealing import seen_pairs
from wikiprobe.rating.keys import read_blind_key, read_duel_key
from wikiprobe.rating.marks import read_marks
from wikiprobe.rating.scales import CHOICES, RATINGS
from wikiprobe.rating.sheet_reader import read_sheet
from wikiprobe.rating.sheets import Item, Pair, blind_list, duel_sheet

DUEL = "  3.  L: green-tea —[catechin]— oxidation\n     R: kettle —[water]— limescale\n"


def marks(text, scale=RATINGS):
    return read_marks(text, scale, "f").values


@pytest.mark.parametrize(
    "line",
    [
        *["12 y", "12. Yes", "12: j", "12,y", "12;y", "12\ty", "12y", "12) JA", "12 - y", "12=y", "12 -> y", "012 y"],
        *['"12","y"', "12.0,y", "12,0;y", "12,y,,", ",12,y", "| 12 | y |", "- 12: **y**", "Nr. 12 (y)", "12 y."],
        *[
            "１２．ｙ",
            "12、是",
            "12\xa0y",
            "12,TRUE",
            "12 y # not n, see 13",
            "12 y\n12 yes",
            "12\n12 y",
            "12,y,3 links",
        ],
        *["12 y because both are teas", "12 y (close)", "12 Y(close)", "12 yes, no doubt", "12 y - 3 shared notes"],
        *["12 y no doubt", "12\ty because, well", "12 true: both brew", "12 是，都是茶", "12 n\n12 y"],
        "12. a —[b]— c   y",
        "12. a —[b]— c   _y_",
        "12. a —[b]— c   y___",
        "12. a —[b]— c   ___ Yes # sure",
        "12. a —[b]— c _y_",
        "12. a —[b]— c y",
        "12. a —[b]— c___y",
        "12. a --[b]-- c\ty",
        r"12. a —\[b]— c   \_y\_",
        "12. a —[b]— c   ___\n    y",
        "12. a —[b]— c   ___\n\n12 y",
        "12. a —[b]— c   ___;y",
        '"12. a —[b, d]— c   ___",y',
        "12. C# —[F#]— track #4   y",
        "12. vitamin n —[n]— plan n   y",
        "12. y # a —[b]— c",
    ],
)
def test_ways_to_write_one_mark(line):
    assert marks(line) == {12: "y"}


@pytest.mark.parametrize(
    "text",
    [
        "nr,rating\n1,y\n2,n\n3,\n",
        "Nr\tGood?\r1\ty\r2\tn\r",
        "nr y/n/?\n1 y\n2 n\n",
        "My ratings\n\n1 y\n2 n\n3 ___\n",
        "1 y, 2 n",
        "sep=;\n2026-09-07 ratings;\nRound;2\n;\nnr;mark\n1;y\n2;n\n;\n",
        "nr,mark\n1,y\nnr,mark\n2,n\n",
        "mark,nr\ny,1\nn,2\n",
        '"","nr","mark"\n"1",1,"y"\n"2",2,"n"\n',
        "nr,mark\n1,y,7\n2,n,no\n",
        "nr,mark\n1 y\n2 n\n",
        "Rater,Ann\nNotes,first try\n\nnr,pair,mark\n1,a,y\n2,b,n\n",
        "Pair,Thoughts,Related\n1,,y\n2,,n\n",
        "1,J Dilla,hip hop,y\n2,tea,pot,n\n",
        "# changed 3, 4, ?\n1 y\n2 n\n",
        "1 y (same as 2?)\n2 n because it has 2 links\n",
        "1. a —[b]— c   y good link\n2. d —[e]— f   ___ n (far)\n",
        "y,1\nn,2\n",
        ",nr,rating\n0,1,y\n1,2,n\n",
        "#,pair,rating\n1,a —[b]— c,y\n2,d —[e]— f,n\n",
        'nr,mine,notes\n1,y,no\n2,n,"two lines,\n3,y"\n3,,no\n',
        "| No. | Pair | Rating (y/n) |\n|---:|---|---|\n| 1 | a | y |\n| 2 | b | n |\n",
        "1. a —[b]— c   y\n2. d —[e]— f   n\n\nSave the file when you are done, then score it.\n",
    ],
)
def test_ways_to_write_a_file(text):
    assert marks(text) == {1: "y", 2: "n"}


@pytest.mark.parametrize(
    "text",
    [
        "3 L",
        "3 L (close)",
        "3 L because R is vague",
        "3 left",
        "3: l",
        "nr,L,R,choice\n3,a,b,L",
        DUEL + "  L",
        DUEL + "  _left_",
    ],
)
def test_ways_to_write_a_choice(text):
    assert marks(text, CHOICES) == {3: "L"}


@pytest.mark.parametrize(
    "line",
    [
        *["2 maybe", "2 y n", "2 y?", "2 y/n", "2 n/a", "2 not y", "2 x", "2 1", "2,0", "2 L", "2-4 y", "2.5 y", "y"],
        *["2 no idea", "2 y or n", "2 y -> n", "2 y 3 n 4 maybe", "2 y fine, 3 n", "2 yesterday's news", "2 y 3"],
        *["two y", "2,maybe", "~~2 y~~", "2 y, 3", "2,000 y", "9" * 5000 + " y", '2,"y'],
    ],
)
def test_a_line_in_doubt_is_refused_with_its_number(line):
    with pytest.raises(CannotMeasure, match="f, line 2"):
        marks(f"1,y\n{line}\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("l y\n2 n", "line 1"),
        ("1 maybe\n2 n", "line 1"),
        ("one,y\n2,n", "line 1"),
        ("nr,mark\nn/a,y\n2,n", "line 2"),
        ("nr,mark,note\n#REF!,y,fine\n2,n,poor", "line 2"),
        ("nr,mark,note\nabout 1,y,fine by me\n2,n,poor", "line 2"),
        ("nr,ann,bo\n1,y,\n2,,n", "columns ann, bo could each hold the marks"),
        ("1,y,\n2,,no", "columns 2, 3 could each hold the marks"),
        ("0,1,y\n1,2,n", "columns 1, 2 could each hold the items' numbers"),
        ("nr,yes,no\n1,x,\n2,,x", "no column holds the marks"),
        ("nr,score,sure\n1,0,yes", "line 2"),
        ("1. vitamin c —[b]— vitamin n", "line 1.*two spaces"),
        ("1. a —[b]— cy", "line 1.*two spaces"),
        ("1. a —[b]— c   perhaps", "line 1"),
        ("1. a - b - c   y\n2. a —[b]— d   n", "line 1.*like the others"),
        ("Rate these.\n1 y\n2. a —[b]— d   n", "line 2.*like the others"),
        ("1. a —[b]— c   ___\ny 2. a —[b]— d   ___", "line 2"),
        ("y 1. a —[b]— c   ___\n2. a —[b]— d   n", "line 1"),
        ("1. a —[b]— c   y\n1. a —[b]— d   y", "line 2.*on line 1 too"),
        ("nr,mark,rater\n1,y,ann\n1,n,bo", "line 3.*1 has another mark above"),
        ("1. a —[b]— c   y\n1 n", "line 2.*1 has another mark above"),
        ("nr,mark\n1,y\n1,n", "line 3.*1 has another mark above"),
        ("1 y, 2 m, 3 b", "line 1"),
        ("1 y 2 nn", "line 1"),
        ("1 y fine, 2 no", "line 1"),
        ("1,,no\n2,,", "columns 2, 3 could each hold the marks"),
        ("#1 pick,1,y\nfine,2,n", "line 1.*a comment or a row"),
        ("note,nr,mark\n#1 pick,1,y\nfine,2,n", "line 2.*a comment or a row"),
        ("#DIV/0!,tea,n\n2,pot,y", "line 1.*no item's number"),
        ("Pair,Pages,Good?\nn/a,tea,n\n2,pot,y", "line 2.*no item's number"),
        ("1 y\nnr,mark\n2,n", "line 1.*a mark above the headings"),
        ("1,y 2,n\n3,y 4,n", "line 1"),
        (DUEL + "L", "is a duel sheet"),
    ],
)
def test_a_file_in_doubt_is_refused(text, message):
    with pytest.raises(CannotMeasure, match=message):
        marks(text)


@pytest.mark.parametrize(
    "text", [DUEL.replace("oxidation", "oxidation   x"), DUEL + "L R", DUEL + "L\nR", DUEL.splitlines()[0]]
)
def test_a_duel_in_doubt_is_refused(text):
    with pytest.raises(CannotMeasure, match="f, line"):
        marks(text, CHOICES)


def test_a_column_of_marks_that_is_passed_over_is_named():
    found = read_marks("nr,rating,second look\n1,y,n", RATINGS, "f")
    assert found.values == {1: "y"}
    assert found.warnings == ["f: read the marks in column rating, not those in second look"]


def test_without_a_header_a_remark_is_no_second_mark_and_the_column_is_named():
    found = read_marks("1;y;2 no", RATINGS, "f")
    assert found.values == {1: "y"}
    assert found.warnings == ["f: no column is headed `mark`, so column 2 was read"]


def test_a_change_of_mind_is_named():
    found = read_marks("1 y\n2 y\n1 n on second thought", RATINGS, "f")
    assert found.values == {1: "n", 2: "y"}
    assert found.warnings == ["f: a later mark replaced an earlier one for 1 (line 3)"]


SPELLINGS = {"y": ["y", "Y", "yes", "j"], "n": ["n", "No", "NEIN"], "?": ["?"], None: [""]}
typed_marks = st.sampled_from([(mark, typed) for mark, spellings in SPELLINGS.items() for typed in spellings])
truths = st.dictionaries(st.integers(1, 400), typed_marks, min_size=1, max_size=12)
remarks = st.lists(st.sampled_from([*'yn?12,;\t|"# \n', "no", "good"]), max_size=6).map("".join)
remarks = remarks.filter(lambda text: not text.lstrip().startswith("#"))  # in a first column, that is a comment
names = st.text("ny?L1é茶_-#,.:()[]'*<`\\& ", min_size=1, max_size=8).map(
    lambda name: "p" + " ".join(name.split()) + "q"
)
pairs = st.builds(Pair, names, names, names)


def planted(truth):
    return {number: mark for number, (mark, _) in truth.items() if mark}


@given(truths, st.data())
def test_typed_lines_in_mixed_styles(truth, data):
    styles = st.sampled_from(
        ["{} {}", "{}. {}", " {}: {} ", "{},{}", "{};{}", "{}\t{}", "{}) {}  # 7 n, or; y", "{}{}\n"]
    )
    text = "\n".join(data.draw(styles).format(number, typed) for number, (_, typed) in truth.items())
    assert marks(text) == planted(truth)


@given(truths, st.permutations(["nr", "rating", "why"]), st.sampled_from(",;\t"), st.booleans(), st.data())
def test_a_table_from_the_csv_module(truth, columns, delimiter, quote_all, data):
    out = io.StringIO()
    writer = csv.DictWriter(
        out, columns, delimiter=delimiter, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    )
    writer.writeheader()
    writer.writerows({"nr": nr, "rating": typed, "why": data.draw(remarks)} for nr, (_, typed) in truth.items())
    assert marks(out.getvalue()) == planted(truth)


@given(truths.filter(planted), st.permutations(range(3)), st.sampled_from(",;\t"), st.data())
def test_a_table_without_a_header_is_read_rightly_or_refused(truth, order, delimiter, data):
    out = io.StringIO()
    rows = [(nr, typed, data.draw(remarks)) for nr, (_, typed) in truth.items()]
    csv.writer(out, delimiter=delimiter).writerows([row[column] for column in order] for row in rows)
    with contextlib.suppress(CannotMeasure):
        assert marks(out.getvalue()) in (planted(truth), {})  # a file without a mark is refused by the scorers


@given(st.lists(st.tuples(pairs, typed_marks), min_size=1, max_size=5), st.sampled_from(["{}", "_{}_", "___ {}"]))
def test_a_blind_list_reads_back_whatever_the_names(items, style):
    sheet, key = blind_list([Item("A", pair) for pair, _ in items])
    parts = sheet.split("   ___\n")
    filled = "".join(f"{part}   {style.format(typed)}\n" for part, (_, (_, typed)) in zip(parts, items))
    assert [entry.pairs for entry in read_sheet(filled, "f").entries] == [[pair] for pair, _ in items]
    assert marks(filled) == {number: mark for number, (_, (mark, _)) in enumerate(items, 1) if mark}
    assert read_sheet(filled, "f").identity == read_blind_key(key, "k").identity


@given(st.lists(st.tuples(pairs, pairs), min_size=1, max_size=4))
def test_a_duel_sheet_reads_back_whatever_the_names(duels):
    sheet, key = duel_sheet([(Item("A", left), Item("C", right)) for left, right in duels])
    assert [tuple(entry.pairs) for entry in read_sheet(sheet, "f").entries] == duels
    assert marks(sheet.replace("   ___\n", "   R\n"), CHOICES) == dict.fromkeys(range(1, len(duels) + 1), "R")
    assert read_sheet(sheet, "f").identity == read_duel_key(key, "k").identity


PIECES = [
    *'12yn?LR,;\t|"#. \n\r_\0²٣',
    "nr",
    "mark",
    "1. ",
    "L: ",
    "R: ",
    "a —[b]— c",
    " —[",
    "]— ",
    "   ___",
    "[{",
    "}]",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=30).map("".join))
def test_any_text_is_read_or_refused(text):
    for scale in (RATINGS, CHOICES):
        with contextlib.suppress(CannotMeasure):
            assert set(marks(text, scale).values()) <= set(scale.words.values())
    for read in (seen_pairs, read_blind_key, read_duel_key):
        with contextlib.suppress(CannotMeasure):
            read(text, "f")


@pytest.mark.parametrize("line", ["tea, pot", "7. tea, pot", "[[tea]] — [[pot]]", "tea.md\tpot.md"])
def test_a_plain_line_names_its_two_pages(line):
    assert seen_pairs(line, "f") == {frozenset(["tea", "pot"])}


@pytest.mark.parametrize(
    "name",
    ["__init__", "*args", "<img src=x>", "[a](b)", "`x`", "~~x~~", "R&amp;D", "# x", "1. x", "- x", "a\\*", "> x"],
)
def test_a_name_stays_text_on_a_sheet(name):
    pair = Pair(name, name, name)
    for sheet in (blind_list([Item("A", pair)]).sheet, duel_sheet([(Item("A", pair), Item("B", pair))]).sheet):
        shown = html.unescape(pyromark.html(sheet, options=pyromark.Options.ENABLE_STRIKETHROUGH).replace("<", "\0"))
        assert str(pair) in shown
        assert read_sheet(sheet, "f").entries[0].pairs[0] == pair


def test_a_plain_name_is_written_as_it_is():
    pair = Pair("my_page", "C# & C++", "v1.2 (draft)")
    assert f"1. {pair}   ___" in blind_list([Item("A", pair)]).sheet
