import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.sections import SectionTitles
from wikiprobe.parse.prose import GAP, excerpt, prose

PAGE = """---
title: Tea
---
# Tea
A [[concepts/leaf|Green Leaf]] and [the pot](pot.md), `kettle`.^[a.md:1-2] ![[cup.png]]
- [[oolong]], [[sencha]]
- [[matcha]] is ground <!-- check -->
## Related
- [[coffee]] is not tea
## Later
The end.^[a footnote]
"""


def page(text):
    return Document("wiki/concepts/tea.md", text, SectionTitles())


def lines(text):
    return {number: line.replace(GAP, "~").strip() for number, line in enumerate(text.split("\n"), 1) if line.strip()}


def test_prose_keeps_each_line_at_its_number():
    assert lines(prose(page(PAGE))) == {
        5: "A Green Leaf and the pot, ~. ~",
        7: "- matcha is ground ~",
        11: "The end.^[a footnote]",
    }


@pytest.mark.parametrize(
    ("options", "number", "expected"),
    [
        ({"code": True}, 5, "A Green Leaf and the pot, `kettle`. ~"),
        ({"code": True}, 7, "- matcha is ground"),
        ({"headings": True}, 10, "## Later"),
        ({"link_text": False}, 5, "A ~ and ~, ~. ~"),
        ({"link_items": True}, 6, "- oolong, sencha"),
    ],
)
def test_each_option_changes_its_part(options, number, expected):
    assert lines(prose(page(PAGE), **options))[number] == expected


def test_an_excerpt_is_the_first_words_without_markup():
    assert (
        excerpt(page("# Tea\n\n> [!note]\n> **Tea** is a [[drink]].\n\n- It is `hot`.\n"), 22)
        == "Tea is a drink. It is…"
    )


@given(
    st.lists(
        st.sampled_from(
            ["[[", "]]", "[", "](", ")", "\n", "- ", "# ", "## Related\n", "`", "a.md", "^[", "!", "<!--", "-->"]
        )
    ),
    st.fixed_dictionaries(dict.fromkeys(["code", "headings", "link_text", "link_items"], st.booleans())),
)
def test_no_line_is_ever_lost_or_added(pieces, options):
    text = "".join(pieces)
    assert prose(page(text), **options).count("\n") == text.count("\n")


def test_an_excerpt_passes_over_a_list_of_fields_unless_that_is_all():
    fields = "# Pot\n## Basic Information\n- Type: tool\n- Source: [[a]]\n\n"
    assert excerpt(page(fields + "## Description\nIt holds tea.")) == "It holds tea."
    assert excerpt(page(fields)) == "Type: tool Source: a"
