import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.sections import SectionTitles
from wikiprobe.parse.quotes import mention_quotes

NEXT_SECTION = '\n## Notes\n- "Nor this."\n'


def quotes_in(section, heading="Mentions in Source"):
    text = f'---\ntype: concept\n---\n# Tea\n- "Not one."\n## {heading}\n{section}{NEXT_SECTION}'
    return [tuple(quote) for quote in mention_quotes(Document("tea.md", text, SectionTitles()))]


@pytest.mark.parametrize(
    ("item", "text", "cites"),
    [
        ('- "Leaves wilt." — [[Notes/My Note|My Note]]', "Leaves wilt.", "Notes/My Note"),
        ('- "Leaves wilt."', "Leaves wilt.", ""),
        ('- "Leaves wilt." — [[|]]', "Leaves wilt.", ""),
        ("- “Leaves wilt.” — [[a]]", "Leaves wilt.", "a"),
        ('- "Leaves wilt." (叶子枯萎) — [[a]]', "Leaves wilt.", "a"),
        ('- "It is called "cha" (tea)."（它叫 "cha"。）— [[a]]', 'It is called "cha" (tea).', "a"),
        ('- "Leaves wilt." — on withering', "Leaves wilt.", ""),
        ('- "It is \\"green\\" tea."', 'It is "green" tea.', ""),
        ('- "Cha" means tea. — [[a]]', '"Cha" means tea.', "a"),
        ("- Leaves wilt. — [[a]]", "Leaves wilt.", "a"),
        ('- "Leaves wilt. — [[b]]" — [[a]]', "Leaves wilt.", "a"),
        ("- ```c++\n  steep(3);\n  ``` — [[a]]", "steep(3);", "a"),
        ("> - `steep(3);` — the call", "steep(3);", ""),
        ('- "Two steps:\n\n- wilt\n- roll" — [[a]]', "Two steps:\n\nwilt\nroll", "a"),
        ('- "Leaves wilt and are th...', "Leaves wilt and are th...", ""),
    ],
)
def test_each_form_of_item(item, text, cites):
    assert quotes_in(item) == [(text, 7, cites)]


def test_a_group_takes_the_link_of_its_label():
    section = '> **Source: [[sources/a|a]]**\n> - "One."\n> - Two.\n\n> **来源: [[sources/b]]**\n> - "Three."'
    assert quotes_in(section, "来源提及") == [
        ("One.", 8, "sources/a"),
        ("Two.", 9, "sources/a"),
        ("Three.", 12, "sources/b"),
    ]


def test_remarks_and_bare_links_are_no_quotes():
    assert quotes_in("- (Conversation: chat) — [[sources/chat]]\n- [[sources/a]]\n- On brewing:\n> - (none)\n---") == []


def test_an_unclosed_quote_does_not_swallow_the_next():
    assert quotes_in('- "One\n- "Two."') == [("One", 7, ""), ("Two.", 8, "")]


@given(st.lists(st.sampled_from([*'"“”`()（）>-— \n\\a茶:*', "[[a]]", "- ", "\n- "]), max_size=30).map("".join))
@example("```")
def test_any_section_gives_quotes_that_start_on_their_line(section):
    may_run_on = "```" in section  # in a fence that is never closed, the next heading is no heading
    lines = (section + NEXT_SECTION if may_run_on else section).split("\n")
    for text, line, _ in quotes_in(section):
        assert text
        assert lines[line - 7].strip()
