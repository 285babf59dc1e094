"""Links as GitHub and a site resolve them. MkDocs itself is the oracle."""

import random
import re
import subprocess
import sys
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lint.lint_support import lint
from support import measure

from wikiprobe.api import open_vault
from wikiprobe.parse import markdown

FILES = {"wiki/tools/clay pot.md": "A pot.", "wiki/tools/urn.md": "An urn.", "wiki/tools/urn.png": "", "cup.md": "A."}
HEADINGS = [
    *("Thé glacé", "Uses", "Uses", "Uses", "泡 茶", "绿茶", "Salt &amp; milk", "A - B"),
    *("`a_b<T>` call", "_Very_ **hot**"),
    *("<em>Iced</em> tea", "See [the urn](urn.md)", "1.5 litres?", "Own id {: #mine }", "🍵 Matcha"),
]  # fmt: skip


def dead(vault, **options):
    opened = open_vault(vault, **options)
    return [link.target for page in opened.pages for link in opened.links(page) if link.resolution.path is None]


def findings(vault, rule):
    return [one for one in lint(vault)["findings"] if one["rule"] == rule]


def build_site(vault):
    """Returns what MkDocs logged."""
    pytest.importorskip("mkdocs")
    (vault / "mkdocs.yml").write_text(
        "site_name: Tea\ndocs_dir: wiki\nsite_dir: ../site\nmarkdown_extensions: [attr_list]\nvalidation:\n"
        "  links: {not_found: warn, anchors: warn, unrecognized_links: warn, absolute_links: relative_to_docs}\n"
    )
    command = [sys.executable, "-X", "utf8", "-m", "mkdocs", "build"]
    return subprocess.run(command, cwd=vault, check=True, capture_output=True, encoding="utf-8").stderr


def test_the_dead_links_are_those_that_mkdocs_warns_of(make_vault):
    folders = ["", "./", "../", "/", "tools/", "../tools/", "../Tools/", "/tools/", "../concepts/", "../x/../tools/"]
    names = ["cup.md", "Cup.md", "cup", "urn.md", "urn.png", "urn.html", "clay%20pot.md", "clay-pot.md", r"urn\.md"]
    draw = random.Random(1)
    links = [folder + name + draw.choice(["", "", "?raw=true"]) for folder in folders for name in names]
    vault = make_vault({**FILES, **{f"p{number}.md": f"[it]({link})" for number, link in enumerate(links)}})
    ours = {one["file"] for one in measure("rebuild", "--vault", vault)["dead_links"]}
    theirs = {f"wiki/{path}" for path in re.findall(r"WARNING.*Doc file '([^']+)'", build_site(vault))}
    assert ours == theirs
    assert 10 < len(ours) < len(links) - 10


def test_every_anchor_that_mkdocs_makes_is_live_and_those_it_lacks_are_not(make_vault):
    vault = make_vault({**FILES, "wiki/tools/tea.md": "\n\n".join(f"## {title}" for title in HEADINGS)})
    build_site(vault)
    made = re.findall(r'<h2 id="([^"]*)"', (vault.parent / "site/tools/tea/index.html").read_text(encoding="utf-8"))
    wrong = ["uses_3", "_9", "Thé glacé", "theglace", "1.5-litres"]
    links = [f"[it](../tools/tea.md#{quote(anchor)})" for anchor in made + wrong]
    (vault / "wiki/concepts/from.md").write_text("\n".join(links))
    assert (len(made), build_site(vault).count("does not contain an anchor")) == (len(HEADINGS), len(wrong))
    assert [one["subject"].partition("#")[2] for one in findings(vault, "broken-anchor")] == wrong


def test_githubs_anchors_are_live(make_vault):
    text = "\n\n".join([*(f"## {title}" for title in HEADINGS), "<h3>In HTML</h3>"])
    anchors = ["thé-glacé", "Uses-2", "泡-茶", "salt--milk", "a---b", "a_bt-call", "-matcha", "in-html", "uses-3"]
    vault = make_vault({"tea.md": text, "from.md": " ".join(f"[it](tea.md#{anchor})" for anchor in anchors)})
    assert [one["subject"] for one in findings(vault, "broken-anchor")] == ["tea.md#uses-3"]


@pytest.mark.parametrize(
    ("files", "rules", "expected"),
    [
        ({}, "web", ["urn.md"]),
        ({".obsidian/app.json": "{}"}, "default", []),
        ({"wiki/.obsidian/app.json": "{}"}, "default", []),
        ({"a.md": "[[cup]] [[urn]] ![a](urn.png) ![b](urn.png)"}, "default", []),
    ],
)
def test_a_wiki_of_markdown_links_is_read_as_on_the_web(make_vault, files, rules, expected):
    vault = make_vault({**FILES, "from.md": "[it](urn.md)", **files})
    assert (measure("rebuild", "--vault", vault)["provenance"]["settings"]["links"], dead(vault)) == (rules, expected)


@pytest.mark.parametrize("rules", ["default", "obsidian", "web"])
def test_a_link_may_lead_to_a_folder_or_into_a_dot_folder(make_vault, rules):
    live = ["../tools/", "../tools", "/tools/", "../../.inbox/a.txt", "../../.inbox", "../tools/urn.png?raw=true"]
    gone = ["../toys/", "../../.inbox/b.txt", "../../.inbox/A.txt"]
    text = " ".join(f"[it]({target})" for target in live + gone)
    vault = make_vault({**FILES, "from.md": text, ".inbox/a.txt": "A.", ".obsidian/app.json": "{}"})
    assert dead(vault, links=rules) == gone


def test_a_wikilink_to_a_folder_needs_a_front_page(make_vault):
    vault = make_vault({**FILES, "from.md": "[[concepts/pots]] [[tools/]]", "wiki/concepts/pots/index.md": "Pots."})
    assert (dead(vault), dead(vault, links="obsidian")) == (["tools/"], ["concepts/pots", "tools/"])


def test_a_link_may_leave_the_vault_but_not_its_repository(make_vault):
    targets = ["../../src/a.py", "/src/a.py", "../../wiki/tools/urn.md", "../../src/b.py", "../../../outside.md"]
    root = make_vault({**FILES, "from.md": " ".join(f"[it]({one})" for one in targets), "src/a.py": ""})
    (root.parent / "outside.md").write_text("A.")
    (root / ".git").mkdir()
    assert dead(root / "wiki") == dead(root) == targets[-2:]


def test_an_index_that_only_lists_is_no_page(make_vault):
    lists = {"wiki/tools/index.md": "# Tools\n\n* [Urn](urn.md) - big", "index.md": "Cups hold tea, and are small."}
    pages = open_vault(make_vault({**FILES, **lists})).page_at
    assert [path for path in pages if path.endswith("index.md")] == ["wiki/concepts/index.md"]


def test_dead_links_on_source_pages_are_counted_apart_and_never_passed_over(make_vault):
    vault = make_vault({"tea.md": "[[cup]]", "cup.md": "[[tea]]", "wiki/sources/diary.md": "[[tea]] [[gone]]"})
    report = measure("report", "--vault", vault)
    assert [report["probes"]["rebuild"][key] for key in ("dead", "dead_on_source_pages")] == [0, 1]
    assert "has 1 dead link (of 4)" in report["summary"]
    assert [one["file"] for one in findings(vault, "broken-wikilink")] == ["wiki/sources/diary.md"]


@given(st.lists(st.sampled_from(["<code>", "</code>", "<pre>", "</pre>", "[[a]]", "\n", " ", "`"])).map("".join))
def test_html_code_is_masked_in_place_and_the_shortcut_agrees(text):
    masked = markdown.mask(text).text
    assert all(new in (old, markdown.HIDDEN) for old, new in zip(text, masked)) and len(masked) == len(text)
    assert not re.search(r"<(code|pre)>[^<\0]*</\1>", masked)
    if markdown.hides_nothing(text):
        assert markdown.links(text, text) == markdown.links(text, masked)


def test_a_site_serves_a_page_without_its_suffix(make_vault):
    links = ["/tools/urn", "/tools/urn/", "/concepts/cup#uses", "/tools/Urn", "/urn"]
    vault = make_vault({**FILES, "tea.md": " ".join(f"[it]({link})" for link in links)})
    assert dead(vault, links="web") == ["/tools/Urn", "/urn"]


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("It is $[G(u)](y_r)$, or $a [[b]]$, or [[0,1], [-x,0]].", []),
        ("Of $x$ and [[gone]], $y$ is more.", ["gone"]),
        ("It costs $5, and [[gone]] US$6.", ["gone"]),
        ("`$a` sets [[gone]] to `b$`.", ["gone"]),
        ("$a [[cup]]$", ["cup"]),
    ],
)
def test_a_formula_holds_no_dead_link(make_vault, text, targets):
    vault = open_vault(make_vault({"tea.md": text, "cup.md": "A cup."}))
    assert [link.target for link in vault.links(vault.page_at["wiki/concepts/tea.md"])] == targets
