"""Each kind of damage in the forms that models leave, beside healthy pages that look like it."""

import re

import pyromark
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lint_support import found, lint
from support import measure, run

from wikiprobe.parse import markdown
from wikiprobe.parse.anchors import Anchors
from wikiprobe.parse.document import Document
from wikiprobe.parse.frontmatter.faults import locate_fault
from wikiprobe.parse.markdown.sections import SectionTitles
from wikiprobe.probes.lint.endings import find_cut
from wikiprobe.probes.lint.repeats import find_repeat
from wikiprobe.text.languages import language_of

HEAD = "---\ntype: concept\n---\n"
BODY = (
    "# Tea\n\n## Making it\nTea is a leaf that is picked by hand. It is dried in the sun.\n\nIt is drunk hot or cold.\n"
)
LISTS = '\n## Related\n- [[tea]]\n\n## Mentions in Source\n- "It is a leaf"\n'
PARAGRAPH = " ".join(f"Grade {number} is picked on day {number} of the harvest." for number in range(9))

# Rule, page, and the line of its one finding.
DAMAGED = [
    ("fenced-page", f"```markdown\n{HEAD}{BODY}```\n", 1),
    ("fenced-page", f"{HEAD}\n```md\n{BODY}```\n{LISTS}", 5),
    ("fenced-page", f"{HEAD}```\n{BODY}```", 4),
    ("fenced-page", f"```markdown\n{BODY}\n```sh\nbrew\n```\n\nServe it.\n```\n", 1),
    ("fenced-page", f"```markdown\n{BODY}", 1),
    ("fenced-page", f"The page on tea.\n```markdown \n{BODY}```\n\nIt is short.\n\nIt is plain.", 2),
    ("stray-frontmatter", f"{BODY}\n---\ntitle: Tea\ntags: [a]\n---\n\nIt is good.\n", 8),
    ("truncated-page", f"{BODY}\n**Black tea**: it is dried in the", 8),
    ("truncated-page", f"{BODY}\n- **Green**: steamed\n- **Ool", 9),
    ("truncated-page", f"{BODY}\nThe finest kinds are the following:\n", 8),
    ("placeholder-text", f"{BODY}\nIt came in [INSERT DATE] by ship.\n", 8),
    ("placeholder-text", f"{BODY}\n## Uses\n[TBD]\n\n## Price\nIt is cheap.\n", 9),
    ("placeholder-text", f"{BODY}\n[... existing content remains the same ...]\n", 8),
    ("leaked-reasoning", f"Based on the provided source, here is the wiki page:\n\n{BODY}", 1),
    ("leaked-reasoning", f"{BODY}\nWould you like me to:\n1. Add more?\n2. Stop?\n", 8),
    ("leaked-reasoning", f"{BODY}\nIt is old. :contentReference[oaicite:0]{{index=0}}\n", 8),
    ("broken-anchor", f"{BODY}\nSee [this](#making-it-1).\n", 8),
    ("stray-frontmatter", f"{HEAD}\n{HEAD}{BODY}", 5),
    ("stray-frontmatter", f"```yaml\n{HEAD}```\n{BODY}", 1),
    ("stray-frontmatter", f"type: concept\ntags: [a]\n---\n{BODY}", 1),
    ("stray-frontmatter", f"# Tea\n\n{HEAD}\nTea is a leaf that is picked by hand, and dried in the sun.", 3),
    ("truncated-page", f"{BODY}\nThe finest kinds are roll", 8),
    ("truncated-page", f"{BODY}\nThe finest kinds are roll\n{LISTS}", 8),
    ("truncated-page", f"{BODY}\n- Green is steamed.\n- Black is rolled.\n- White is only left to wi", 10),
    ("truncated-page", f"{BODY}\n- Green\n- It goes well with milk and", 9),
    ("truncated-page", f"{BODY}\n```sh\nbrew --for 3", 8),
    ("truncated-page", f"{BODY}\n## Related\n- [[concepts/ket", 9),
    ("truncated-page", f"{BODY}\nSee [the guide](https://example.org/gu", 8),
    ("truncated-page", f"{BODY}\n| Kind | Heat | Time |\n|---|---|---|\n| Green | 80", 10),
    (
        "truncated-page",
        "茶是一种叶子，需要在春天用手一片一片地采摘，再放到太阳下慢慢晒干。\n\n最好的品种还要经过揉捻，然后再放到竹",
        3,
    ),
    ("repeated-text", f"{HEAD}{BODY}\n{BODY}\n{BODY}", 11),
    ("repeated-text", f"{BODY}\n{PARAGRAPH}\n\n## Again\n{PARAGRAPH}\n", 11),
    ("repeated-text", f"{BODY}\n{'It is good, and it is very good indeed. ' * 20}", 8),
    ("repeated-text", "---\ntype: concept\naliases:\n" + "  - Cha\n  - Chai\n" * 50 + f"---\n{BODY}", 3),
    ("placeholder-text", f'---\ntitle: "{{{{title}}}}"\ncreated: YYYY-MM-DD\n---\n{BODY}', 2),
    ("placeholder-text", f"{BODY}\n## Uses\n[Describe the main uses in 2-3 sentences]\n", 9),
    ("placeholder-text", f"{BODY}\n- **Origin:** <insert the country here>\n", 8),
    ("placeholder-text", f"{BODY}\n<<<<<<< HEAD\nIt is strong.\n=======\nIt is mild.\n>>>>>>> main\n", 8),
    ("placeholder-text", "# Tea, and all that there is to be said on making it\n\nTODO\n", 3),
    ("leaked-reasoning", f"The user wants tea.\n</think>\n{BODY}", 2),
    ("leaked-reasoning", f"<|channel|>analysis\n{BODY}", 1),
    ("leaked-reasoning", f"{BODY}It is cheap.<｜end▁of▁sentence｜>", 7),
    ("leaked-reasoning", f"[THINK]Be brief.[/THINK]\n{BODY}", 1),
    ("leaked-reasoning", f"{HEAD}Sure! Here is the page that you asked for.\n\n{BODY}", 4),
    ("leaked-reasoning", f"好的，以下是关于茶的页面：\n\n{BODY}", 1),
    ("leaked-reasoning", f"{BODY}\nLet me know if you would like any changes!\n{LISTS}", 8),
    ("leaked-reasoning", f"{BODY}\nI've created the concept page with these parts:\n\n1. A definition.\n", 8),
    ("leaked-reasoning", f'---\ntitle: "<think>We need to answer"\n---\n{BODY}', 2),
    ("malformed-link", f"{BODY}\nUse a **[[pot|clay pot]** for it.\n", 8),
    ("malformed-link", f"{BODY}\nUse a [[pot|clay\npot]] for it.\n", 8),
    ("malformed-link", f"{BODY}\nSee [the guide](https://example.org/guide for more.\n", 8),
    ("malformed-link", f"{BODY}\nIt is old [[1], [2]].\n", 8),
    ("broken-anchor", f"{BODY}\nSee [[#Brewing]].\n", 8),
    ("broken-anchor", f"{BODY}\nSee [[tea#^gone]].\n", 8),
    ("broken-anchor", f"{BODY}\nSee [this](tea.md#drying).\n", 8),
    ("broken-footnote", f"{BODY}\nIt is old.[^a] And dear.[^b]\n\nVery.[^b]\n\n[^a]: A book.\n", 8),
]
HEALTHY = [
    f"{HEAD}{BODY}{LISTS}",
    f"{BODY}{LISTS}- ```\n  brew\n  ``` — [[tea]]",
    f"{BODY}\nSee also [[tea]] and the other brewing pages\n",
    f"{BODY}\n## References\nSmith, J. (2020). The Book of Tea. Oxford University Press\n",
    f"{BODY}\n---\nMade from three notes by the compiler\n",
    f"As an AI safety technique, debate pits two models.\n\n{BODY}",
    f"Here is a summary of the main findings of the paper:\n\n{BODY}",
    f"{BODY}\nIt wraps its reasoning in <think> and </think> tags.\n\n- Start of turn: <|im_start|>\n",
    f"{BODY}\n- Date format: YYYY-MM-DD\n- Variable: {{{{ name }}}}\n\nLorem ipsum is a filler.\n",
    f"# Frontmatter\n\n```yaml\n{HEAD}```\n\nThat is how the fields of a page are written down.\n",
    "# Fences\n\n```markdown\n# A heading\n```\n\nThat is how a heading is written.\n\n## More\nAnd so on.\n",
    f"{BODY}\n---\n\nNote: this is no frontmatter.\n\n---\n",
    f"{BODY}\n- Picked by hand in the spring\n- Dried in the sun for days\n",
    f"{BODY}\nSource: the market in the old town\n",
    f"{BODY}\nMore is at https://example.org/tea\n",
    f"{BODY}\n| Kind | Heat\n|---|---\n| Green | 80\n",
    f"{BODY}\n```text\n{PARAGRAPH}\n{PARAGRAPH}\n```\n",
    f"---\nsources:\n  - {{path: a, kind: web}}\n  - {{path: b, kind: web}}\naliases: [Cha, Cha]\n---\n{BODY}",
    f"{BODY}\nA template holds {{{{title}}}} where the name goes.\n\n```\n{{{{title}}}}\n<<<<<<< HEAD\n```\n",
    f"{BODY}\n- [ ] Add a section on pots.\n- [Write to us](https://example.org)\n\nTODO: add pots.\n",
    f"{BODY}\nThe token <|im_end|> ends a turn, and `<think>` opens the reasoning.\n",
    f"Here is where the leaf grows: on the hills.\n\n{BODY}",
    f"{BODY}\nRun ATTRIB [[drive:] [path] name] on $[[a]$ and `[[b`, in [[tea|the year 2024]].\n",
    f"{BODY}\nIt is old. ^b1\n\n[[#making it]], [[tea#^b1]], [a](#making-it), [b](tea.md#L3), [[#Tea#Making it]].\n",
    f"{BODY}\nIt is old.[^A] The class [^a-z] and `[^x]` match more.\n\n[^a]: A book.\n",
]


def faults(vault):
    return [
        (f["rule"], f["line"]) for f in lint(vault)["findings"] if f["rule"] not in ("broken-wikilink", "empty-page")
    ]


@pytest.mark.parametrize(("rule", "page", "line"), DAMAGED)
def test_damage_is_one_finding_on_its_line(make_vault, rule, page, line):
    assert faults(make_vault({"tea.md": page})) == [(rule, line)]
    assert faults(make_vault({"tea.md": "\ufeff" + page.replace("\n", "\r\n")})) == [(rule, line)]


@pytest.mark.parametrize("page", HEALTHY)
def test_a_healthy_page_has_none(make_vault, page):
    assert faults(make_vault({"tea.md": page})) == []


def test_a_source_page_is_checked_too_and_no_health_is_lost(make_vault):
    vault = make_vault({"tea.md": f"{BODY}\nThe finest kinds are roll", "wiki/sources/a.md": f"```md\n{BODY}```"})
    assert (lint(vault)["damaged_pages"], measure("eval", "--vault", vault)["health_score"]) == (2, 100)


@pytest.mark.parametrize(
    ("fields", "line", "mend"),
    [
        ("summary: Tea: a history", 3, "put the value in quotation marks"),
        ('source: "[[raw/On "Tea".md]]"', 3, "single quotation marks"),
        ('summary: "Tea is', 3, "close the quotation marks"),
        ('title: "tea\\!"', 3, "double the backslash"),
        ("tags:\n  - tea\n  -green", 5, "a space after the dash"),
        ("tags:\n\t- tea", 4, "indent with spaces"),
        ('summary: "Tea is\nkind: a\ntags: ["a"]', 3, "close the quotation marks"),
        ("title: Tea\n  kind: a", 4, "indent this line"),
        ("title: [Draft] Tea", 3, "put the value in quotation marks"),
        ('aliases: "Cha", "Chai"', 3, "[ and ]"),
        ("tags:\n* a", 4, "a dash"),
        ("tags: [\n  a,\n]\nsummary: a: b", 6, "put the value in quotation marks"),
        ("tags: []\n  - tea", 3, "delete the []"),
        ("title: [[a|A]] and its pot", 3, "put the value in quotation marks"),
        ("related: [[a]], [[b]]", 3, "each link in quotation marks"),
        ('related: ["a"]sources:\n  - b', 3, "start a new line"),
        ("<<<<<<< HEAD\ntitle: A\n=======\ntitle: B\n>>>>>>> main", 3, "merge conflict"),
    ],
)
def test_invalid_frontmatter_names_the_line_and_the_mend(make_vault, fields, line, mend):
    vault = make_vault({"tea.md": f"---\ntype: concept\n{fields}\ncreated: 2026\n---\n{BODY}"})
    [(at, message)] = found(vault, "invalid-frontmatter", "line", "message")
    assert (at, mend in message) == (line, True), message


def sourced(text, source="a.md"):
    return f"---\nsources: [{source}]\n---\n{text}\n"


FOUR = {
    f"{name}.md": sourced(f"It is the {name} of the house, and is not for sale.")
    for name in ("pot", "cup", "urn", "lid")
}
NOTE = {"Notes/a.md": "It is the list of all that is in the house."}


@pytest.mark.parametrize(
    ("files", "is_found"),
    [
        ({"tea.md": BODY}, True),
        ({"tea.md": sourced(BODY, "empty.md"), "Notes/empty.md": "# Untitled\n"}, True),
        ({"tea.md": sourced(BODY, "wiki/index.md"), "wiki/index.md": "- [[tea]]"}, True),
        ({"tea.md": sourced(BODY, "empty.md, a.md"), "Notes/empty.md": ""}, False),
        ({"tea.md": sourced(BODY, "https://example.org")}, False),
        ({"tea.md": f'{BODY}## Mentions in Source\n- "It is" — [[Notes/a]]'}, False),
        ({"wiki/synthesis/tea.md": BODY}, False),
        ({"tea.md": BODY, "saucer.md": "A dish.", "tray.md": "A board."}, False),
    ],
)
def test_a_page_without_a_source(make_vault, files, is_found):
    assert found(make_vault({**FOUR, **NOTE, **files}), "unsourced-page", "file") == ["wiki/concepts/tea.md"] * is_found


@pytest.mark.parametrize(
    ("page", "note", "is_found"),
    [
        ("Der Tee ist ein Blatt, und er wird von Hand gepflückt.", NOTE["Notes/a.md"], True),
        ("茶是一种叶子，用 teapot 来泡。", NOTE["Notes/a.md"], True),
        ("Чай — это лист, и его собирают вручную, как и раньше.", NOTE["Notes/a.md"], True),
        ("茶是一种叶子，用 teapot 来泡。", "茶叶要在春天用手采摘。", False),
        ("It is called 茶叶 in China, and that is the root of the word.", NOTE["Notes/a.md"], False),
        ("Der Tee ist ein Blatt, und er wird von Hand gepflückt.", "Tee, Blatt.", False),
    ],
)
def test_a_page_in_another_language(make_vault, page, note, is_found):
    vault = make_vault({**FOUR, **NOTE, "tea.md": sourced(page, "b.md"), "Notes/b.md": note})
    assert found(vault, "odd-language", "file") == ["wiki/concepts/tea.md"] * is_found


def test_a_miscopied_note_is_no_deleted_one(make_vault):
    files = {
        **NOTE,
        "Notes/tea-leaves.md": "Leaves.",
        "wiki/sources/a.md": '---\nsource_file: "[[Notes/a.md]]"\n---\nOn the house.',
        "wiki/sources/b.md": '---\nsource_file: "[[Notes/tea-leafs.md]]"\n---\nOn leaves.',
        "wiki/sources/c.md": '---\nsource_file: "[[Notes/coffee.md]]"\n---\nOn coffee.',
        "tea.md": sourced(BODY + "## Mentions in Source\n" + '- "It is" — [[Notes/house]]\n' * 2, '"[[sources/a]]"'),
    }
    vault = make_vault(files)
    assert found(vault, "unresolved-source", "message") == [
        "2 quotes are credited to [[Notes/house]], which is no file; correct the name, or restore the note",
        "its note Notes/tea-leafs.md is no file; did you mean Notes/tea-leaves.md?",
    ]
    assert found(vault, "orphaned-page", "file") == ["wiki/sources/c.md"]


@pytest.mark.parametrize(
    ("index", "expected"),
    [
        ("[[pot]] [[cup]] [[gone]] [[lost]]", ["2 pages not listed", "2 dead entries"]),
        ("[[pot]] [[cup]] [[log]]", ["2 pages not listed"]),
        ("[[pot]] [[cup]] [[more]]", []),
        ("Start at [[pot]].", []),
    ],
)
def test_an_index_that_has_fallen_behind(make_vault, index, expected):
    lists = {
        "wiki/index.md": f"# Index\n{index}",
        "wiki/log.md": "[[urn]]",
        "wiki/more.md": "---\ntype: moc\n---\n[[urn]] [[lid]]",
    }
    assert [
        message.split(":")[0] for message in found(make_vault({**FOUR, **lists}), "stale-index", "message")
    ] == expected


PIECES = [
    *"\n\n\n []()|#^`$<>{}*-.:",
    "[[",
    "]]",
    "```",
    "---\n",
    "## Related\n",
    "tea ",
    "the",
    "茶",
    "[^a]",
    "](a.md#b)",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


@given(TEXTS)
def test_no_text_breaks_a_scan_or_puts_a_finding_outside_it(text):
    document = Document("a.md", text, SectionTitles())
    cut, repeat = find_cut(document), find_repeat(document)
    assert not cut or 0 <= cut.offset <= len(document.body)
    assert not repeat or repeat.first <= repeat.again < len(document.body)
    assert language_of(text) in (None, "Chinese")
    assert all(Anchors(document).has(heading.title) for heading in document.headings if heading.title[:1] != "^")
    for start, _, anchor in markdown.anchored_links(document.body, document.visible):
        assert document.body[start] == "[" and anchor
    if problem := document.frontmatter_problem:
        assert 1 <= locate_fault(document.head, problem)[0] <= text.count("\n") + 1


@given(st.lists(st.sampled_from(["```", "````", "~~~", "```sh", "tea", "", "> ```", "- ```", "    ```"]), max_size=8))
def test_a_fence_is_open_if_commonmark_takes_what_follows_for_code(lines):
    text = "\n".join([*lines, "", "END"])
    is_code = bool(re.search(r"END\n?</code></pre>", pyromark.html(text)))
    assert (markdown.mask(text).open_fence is not None) == is_code


def test_frontmatter_past_the_limit_is_not_parsed_to_find_its_fault(make_vault):
    vault = make_vault({"tea.md": "---\nitems:\n" + "  - {a: 1}\n" * 250_000 + "---\nTea."})
    assert "move its bulk into the text" in run("lint", "--vault", vault).out
