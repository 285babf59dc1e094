"""What a PDF, a web page or a Word file becomes as a note."""

import hashlib
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from other_formats import drawn_pdf, pdf, word_file
from project_copy import commit_everything
from support import measure, write_files

from wikiprobe.inputs.conversion import converted
from wikiprobe.inputs.files import Unreadable

PICTURE = b"q 560 0 0 740 20 40 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q "
MILL = "The mill burned down in 1902 and was rebuilt by Anna Berg."


def text_of(data, name):
    return " ".join(converted(data, name).text.split())


def line(operators, matrix=b"1 0 0 1 72 20"):
    return b"BT /F1 12 Tf %b Tm %b ET" % (matrix, operators)


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (("from 1914-", "1918 on"), "from 1914-1918 on"),
        (("with GPT-", "4 and a 5-", "day rest"), "with GPT-4 and a 5-day rest"),
        (("Jean-", "Paul made an experi-", "ment"), "Jean-Paul made an experiment"),
        (("twenty-", "five or six-", "teen"), "twenty-five or sixteen"),
        (("1½ cups, 40 m², 10³ cells",), "1½ cups, 40 m², 10³ cells"),
        (("12", "34"), "12 34"),
    ],
)
def test_the_lines_of_a_pdf(lines, text):
    assert text_of(pdf(*lines), "a.pdf") == text


@pytest.mark.parametrize("matrix", [b"1 0 0 1 72 400", b"0 1 -1 0 300 72", b"2 0 0.4 2 72 400"])
@pytest.mark.parametrize(
    ("operators", "numbers"),
    [
        (b"(holds 10) Tj /F1 8 Tf 4 Ts (6) Tj /F1 12 Tf 0 Ts ( cells) Tj", ["10", "6"]),
        (b"(in 1987.) Tj /F1 8 Tf 4 Ts (12) Tj", ["1987", "12"]),
        (b"(is 101) Tj /F1 8 Tf -2 Ts (2) Tj", ["101", "2"]),
        (b"/F1 8 Tf 4 Ts (3) Tj /F1 12 Tf 0 Ts (250 staff) Tj", ["3", "250"]),
        (b"[(2020) -3000 (4200)] TJ", ["2020", "4200"]),
        (b"[(1) 20 (9) -10 (87)] TJ (.5) Tj", ["1987.5"]),
    ],
)
def test_digits_that_a_pdf_sets_apart_stay_apart(matrix, operators, numbers):
    assert re.findall(r"\d+(?:\.\d+)?", text_of(drawn_pdf(line(operators, matrix)), "a.pdf")) == numbers


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("10<sup>6</sup> or 10<sup>-3</sup>", "10^6 or 10^-3"),
        ("in 1987.<sup><a href='#n'>12</a></sup>", "in 1987.^12"),
        ("in 1987.<a href='#n'>12</a>", "in 1987. 12"),
        ("10<span style='vertical-align: super'>6</span>", "10^6"),
        ("101<sub>2</sub> of CO<sub>2</sub> on the 1<sup>st</sup>", "101 2 of CO2 on the 1st"),
        ("1<span class='over'>1</span>/<span class='under'>2</span>", "1 1/2"),
        ("<del>5</del><ins>7</ins>", "5 7"),
        ("<table><tr><td>20<td>42<tr><td>7</table>", "20 42 7"),
        ("<b>1</b>9<span>87</span>", "1987"),
    ],
)
def test_digits_that_a_web_page_sets_apart_stay_apart(markup, text):
    assert text_of(markup.encode(), "a.html") == text


def test_a_fixed_space_still_groups_digits():
    assert converted(b"<p>4&nbsp;200&nbsp;staff", "a.html").text == "4\xa0200 staff\n"


@given(st.lists(st.tuples(st.sampled_from(["sup", "sub", "a", "td", "li", "small"]), st.integers(0, 999)), min_size=1))
def test_no_number_is_made_of_two(parts):
    markup = "".join(f"<{tag}>{number}</{tag}>" for tag, number in parts)
    assert re.findall(r"\d+", text_of(f"<p>7{markup}8".encode(), "a.html")) == ["7", *(str(n) for _, n in parts), "8"]


def test_a_superscript_and_a_subscript_in_a_word_file():
    runs = [("Café 10", "baseline"), ("6", "superscript"), (", 101", "baseline"), ("2", "subscript")]
    body = "".join(f'<w:r><w:rPr><w:vertAlign w:val="{at}"/></w:rPr><w:t>{text}</w:t></w:r>' for text, at in runs)
    assert text_of(word_file(f"<w:p>{body}</w:p>"), "a.docx") == "Café 10^6, 101 2"


@pytest.mark.parametrize(("charset", "text"), [("windows-1251", "Мёд"), ("gb2312", "绿茶"), ("shift_jis", "お茶")])
def test_a_web_page_is_read_in_the_charset_that_it_declares(charset, text):
    assert text_of(f"<meta charset={charset}><p>{text}".encode(charset), "a.html") == text


def test_a_damaged_byte_in_a_web_page_costs_one_character():
    assert text_of("<meta charset=utf-8><p>绿茶".encode() + b"\xff" + "很好".encode(), "a.html") == "绿茶\ufffd很好"


@pytest.mark.parametrize("pages", [1, 30])
def test_a_scanners_stamp_is_no_text(pages):
    scan = drawn_pdf(*(PICTURE + line(b"(Made with PocketScan, page %d) Tj" % number) for number in range(pages)))
    with pytest.raises(Unreadable, match="it is a scan"):
        converted(scan, "a.pdf")


def test_a_scan_with_recognised_text_is_read_and_its_other_pages_are_counted():
    recognised = PICTURE + line(b"14 TL" + b" (%b) Tj T*" % MILL.encode() * 5, b"1 0 0 1 72 700")
    text, cautions = converted(drawn_pdf(recognised, PICTURE + line(b"(Made with PocketScan) Tj")), "a.pdf")
    assert MILL in text
    assert cautions == ["has no text on 1 of its 2 pages; pictures are not read"]


def test_a_pdf_that_is_encrypted_without_a_password_is_read(real_data):
    assert "for 7 days" in text_of((real_data / "cases/aes-pdf/raw/n1.pdf").read_bytes(), "a.pdf")


@pytest.mark.parametrize("entry", ["[]", "null", '"ab"', "[1, []]", '["wrong", 3]', "{", "[" * 100_000], ids=len)
def test_a_damaged_cache_entry_is_converted_again(tmp_path, monkeypatch, entry):
    monkeypatch.setenv("WIKIPROBE_CACHE_DIR", str(tmp_path))
    converted(pdf(MILL), "a.pdf")
    (cached,) = tmp_path.glob("texts/*")
    cached.write_text(entry)
    assert text_of(pdf(MILL), "a.pdf") == MILL


@pytest.mark.parametrize("original", [pdf(""), pdf(MILL)], ids=["scan", "text"])
def test_the_plugins_copy_of_a_pdf_is_no_second_note_and_gives_a_scan_its_text(make_vault, original):
    files = {
        "mill.md": f'---\ntype: concept\nsources: ["[[sources/old_ca0c99]]"]\n---\n{MILL}',
        "wiki/sources/old_ca0c99.md": '---\nsource_file: "[[Notes/Old.pdf]]"\ncontentHash: 1-12345678\n---\n',
        "Notes/Old.pdf": original,
        "Notes/Old.pdf.md": MILL,
    }
    root = make_vault(files)
    picked = measure("picker", "--vault", root)
    assert (picked["notes"], picked["ingested"]) == (1, 1)
    assert measure("claim", "--vault", root)["score"] == 100


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_note_in_git_lfs_is_read_at_a_revision(make_vault, is_edited):
    digest = hashlib.sha256(MILL.encode()).hexdigest()
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize {len(MILL)}\n"
    root = make_vault({"mill.md": f"---\nsources: [raw/old.md]\n---\n{MILL}", "raw/old.md": pointer})
    write_files(commit_everything(root), {"raw/old.md": MILL})
    notes_hash = measure("claim", "--vault", root)["provenance"]["notes_sha256"]
    if is_edited:
        write_files(root, {f".git/lfs/objects/{digest[:2]}/{digest[2:4]}/{digest}": MILL, "raw/old.md": MILL + " Yes."})
    assert measure("compare", "--vault", root, "--since", "HEAD")["provenance"]["old_notes_sha256"] == notes_hash


def test_elements_may_nest_deeper_than_python_recurses():
    assert text_of(b"<span>" * 2000 + b"10<sup><sup>6", "a.html") == "10^6"
