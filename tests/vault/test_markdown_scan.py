import pyromark
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikiprobe.parse import markdown
from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.sections import SectionTitles


def document(body, **titles):
    return Document("wiki/concepts/the-page.md", body, SectionTitles(**titles))


def targets(body):
    page = document(body)
    found = [markdown.link_target(raw) for _, _, raw in markdown.links(page.body, page.visible)]
    return [target for target in found if target]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("[[a|A]] [[b#H]] [[c#^b1|C]] ![[d.png|200]] [[ e ]] [[f|F|F]]", ["a", "b", "c", "d.png", "e", "f"]),
        ("| [[tea\\|Tea]] | [[pot|Pot]] |", ["tea", "pot"]),
        ("[[#Heading]] [[]] [[|]] [a](#h) [a]()", []),
        ("[[HEADER] text\n]] [[sources/[[tea]] [[[pot]]] [[a[0] b]]", ["tea", "pot", "a[0] b"]),
        ("[[the `pot` type]]", ["the `pot` type"]),
        ("[[tea]](tea.md)", ["tea"]),
        ('[a](a%20b.md#h) [b](<c d.md>) [c](e.md "title") ![d](f(1).png)', ["a b.md", "c d.md", "e.md", "f(1).png"]),
        ("[a](%23brew.md) [b](Cafe%CC%81.md)", ["#brew.md", "Café.md"]),
        ("[a](https://x.org/a.md) [b](mailto:a@x.org) [c](//x.org) [d](a b.md)", []),
        ("[![badge](b.png)](a.md)", ["a.md", "b.png"]),
        ("`[[a]]` ``x ` [[b]]`` `[c](c.md)` [[d]]", ["d"]),
        ("a ` b\n\n[[c]] ` d", ["c"]),
        ("```\n[[a]]\n```\n[[b]]\n~~~~\n[[c]]\n~~~\n[[d]]", ["b"]),
        ("- item\n  ```\n  [[a]]\n[[b]]", ["b"]),
        ("> ```\n> [[a]]\n> ```\n> [[b]]", ["b"]),
        ("text\n\n    [[a]]\n\n\t[[b]]", []),
        ("- [[a]]\n    - [[b]]\n\t- [[c]]\n\ntext\n    [[d]]", ["a", "b", "c", "d"]),
        ("$$[[a]]$$\n\n$$\n[[b]]\n\n[[c]]\n$$\n[[d]] costs $5, [[e]] $6", ["d", "e"]),
        ("$$ never closed\n\n[[a]]", ["a"]),
        ("a <!-- [[a]] --> [[b]]\n<!--\n\n[[c]]\n--> [[d]]", ["b", "d"]),
        ("\\[[a]] \\\\[[b]] \\[c](c.md)", ["b"]),
        ("%% [[gone]] %%", ["gone"]),
    ],
)
def test_what_is_a_link(body, expected):
    assert targets(body) == expected


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("---\ntitle: Declared\n---\n# Heading", "Declared"),
        ("\n# Heading ##\n# Second", "Heading"),
        ("# C#", "C#"),
        ("Intro\n\n## Part\n\n# Late", "Late"),
        ("Underlined\n===", "Underlined"),
        ("# [[concepts/tea|Tea]] ritual", "Tea ritual"),
        ("```\n# comment\n```\n#tag", "the page"),
    ],
)
def test_title(text, title):
    assert document(text).title == title


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("## related CONCEPTS\na\n### Sub\nb\n## Next\nc", [("related", "## related CONCEPTS\na\n### Sub\nb\n")]),
        ("# Related Rates\na", []),
        ("# Tea\n# Related\na", [("related", "# Related\na")]),
        ("## Related\n### See also\na", [("related", "## Related\n### See also\na")]),
        ("### Related\na\n## See also\nb", [("related", "### Related\na\n"), ("related", "## See also\nb")]),
        ("## 🔗 **Connections:**\n## 关联项目", [("related", "## 🔗 **Connections:**\n"), ("related", "## 关联项目")]),
        ("## Relatedness\n## Unrelated", []),
        ("```\n## Related\n```", []),
        ("See also\n---\na", [("related", "See also\n---\na")]),
        ("## 출처 언급\n### Related\na", [("mentions", "## 출처 언급\n### Related\na")]),
        (
            "## Related\n### 来源提及\n### More\n## End",
            [("related", "## Related\n"), ("mentions", "### 来源提及\n"), ("related", "### More\n")],
        ),
    ],
)
def test_sections(body, expected):
    assert [(kind, body[start:end]) for kind, start, end in document(body).sections] == expected


def test_lines_end_at_line_feeds_only():
    page = document("---\na: b\n---\none\x0c\u2028\rstill one\n" + "x\n" * 5000 + "last")
    assert [page.line_at(page.body.index(word)) for word in ("still", "x", "last")] == [4, 5, 5005]
    assert page.line_at(-6) == 2


def by_pyromark(text):
    """The link targets, and the levels of the headings outside lists and quotes."""
    links, levels, depth = [], [], 0
    for event in pyromark.events(text, options=pyromark.Options.ENABLE_WIKILINKS):
        opened = event.get("Start") if isinstance(event, dict) else None
        depth += bool(opened) - (isinstance(event, dict) and "End" in event)
        if isinstance(opened, dict) and "Link" in opened:
            links.append(opened["Link"]["dest_url"])
        if isinstance(opened, dict) and "Heading" in opened and depth == 1:
            levels.append(int(opened["Heading"]["level"][1]))
    return links, levels


PREFIXES = st.lists(st.sampled_from(["- ", "* ", "1. ", "2. ", "> ", ">", " ", "  ", "    ", "\t"]), max_size=3)
INLINE = st.lists(st.sampled_from(["word", "[[@]]", "[[@|x]]", "[x](@)", "`", "``", "\\`", "\\[[@]]"]), max_size=4)
CONTENT = st.one_of(
    INLINE.map(" ".join),
    INLINE.map(lambda parts: " ".join(["##", *parts])),
    st.sampled_from(["", "", "```", "````", "```py", "~~~", "---", "===", "***", "-", "# Title"]),
)
LINES = st.lists(st.builds(lambda start, rest: "".join(start) + rest, st.one_of(st.just([]), PREFIXES), CONTENT))


@given(LINES)
def test_links_are_those_of_a_commonmark_parser(lines):
    # pyromark lets a tab stand before a quote's `>`, where CommonMark allows three spaces at most.
    parts = ("Top\n\n" + "\n".join(lines) + "\n").replace("\t>", "\t- >").split("@")
    text = "".join(f"{part}t{number}" for number, part in enumerate(parts[:-1])) + parts[-1]
    assert targets(text) == by_pyromark(text)[0]


@given(st.lists(CONTENT))
def test_headings_are_those_of_a_commonmark_parser(lines):
    text = "Top\n\n" + "\n".join(lines) + "\n"
    assert [heading.level for heading in document(text).headings] == by_pyromark(text)[1]


TOKENS = ["[[", "]]", "[[a]]", "[a](b)", "](", "<!--", "-->", "$$", "```", "~~~", "# ", "\n# ", "- ", "    ", "\n\n"]
SOUP = st.lists(st.sampled_from([*TOKENS, *"[]()|#`\\$<>=-a茶 \t\n"]), max_size=30).map("".join)


@given(SOUP)
def test_masking_keeps_offsets_and_lines(text):
    masked = markdown.mask(text).text
    assert len(masked) == len(text)
    assert all(new == old or (new == markdown.HIDDEN and old != "\n") for old, new in zip(text, masked))


@given(SOUP)
def test_the_shortcuts_change_nothing(text):
    page = document("\n" + text)
    body, masked = page.body, page.masked
    links, headings = markdown.links(body, masked.text), markdown.headings(body, masked)
    assert [link[:2] for link in markdown.links(body, page.visible)] == [link[:2] for link in links]
    assert page.headings == headings
    assert page.title_heading == next((heading for heading in headings if heading.level == 1), None)
    assert markdown.may_link(body) or not any(raw for _, _, raw in markdown.links(body, page.visible))
    wikilinks = {(*match.span(), match[1].partition("|")[0]) for match in markdown.WIKILINK.finditer(body)}
    assert wikilinks <= set(markdown.links(body, body))
