"""The report as Markdown and as HTML."""

import html
import re

import chromium
import pyromark
import pytest
from support import PROJECT, run, write_files

MARKUP = "<img src=x onerror=alert(1)><script>alert(2)<\\script> *a* `b` &amp; @you"
HOSTILE = {
    f"{MARKUP}.md": f"---\ntitle: '</script>{MARKUP}'\nsources: [Notes/a.md]\naliases: ['{MARKUP}']\n---\n"
    '[[tea]] [[<img src=y onerror=alert(3)>]] 12 kg\n## Mentions in Source\n- "</td><script>alert(4)</script> words"\n',
    "tea.md": f"---\ntitle: '</script>{MARKUP}'\naliases: ['{MARKUP}']\nbroken: a: b\n---\nA drink.\n",
    "Notes/a.md": "Tea.\n",
}


def report(vault, tmp_path, *flags):
    files = tmp_path / "report.md", tmp_path / "report.html"
    outcome = run("report", "--vault", vault, "--markdown", files[0], "--html", files[1], *flags)
    assert outcome.code == 0, outcome.err
    return outcome.out + outcome.err, *(file.read_text("utf-8") for file in files)


@pytest.mark.parametrize(("flags", "tag"), [([], "ol"), (["-v"], "h4")])
def test_markup_in_a_name_stays_text_in_markdown(make_vault, tmp_path, flags, tag):
    rendered = pyromark.html(report(make_vault(HOSTILE), tmp_path, *flags)[1], options=pyromark.Options.ENABLE_TABLES)
    assert set(re.findall(r"<(\w+)", rendered)) == {"h2", "h3", "p", "pre", "code", "strong", "ul", "li", tag}
    assert "&lt;script&gt;alert(2)&lt;\\script&gt; *a* `b` &amp;amp; @you" in rendered
    assert "@you" not in re.sub(r"<code>.*?</code>", "", rendered, flags=re.S)


def test_markdown_can_go_to_standard_output(make_vault):
    assert run("report", "--vault", make_vault(HOSTILE), "--markdown", "-").out.startswith("## wikiprobe report\n")


def test_numbers_only_leaves_out_every_name_and_quote(make_vault, tmp_path):
    files = {
        "secret-a.md": "---\nsources: [Notes/secret.md]\nbad: a: b\n---\n"
        "[[secret-b]] [[secret-gone]] [[entities/secret-b]] Secret Name\n"
        '## Mentions in Source\n- "a secret quote of some length"\n',
        "secret-b.md": "---\naliases: [secret-a]\n---\n[[secret-a]]",
        "secret-c.md": "",
        "Notes/secret.md": "[[secret-too]]",
        "Notes/secret-too.md": "",
    }
    flags = make_vault(files), tmp_path, "--exclude-path", "**/secret-c.md"
    assert all("secret-gone" in text for text in report(*flags))
    terminal, markdown, html = report(*flags, "--numbers-only", "-v")
    for text in (terminal, markdown, html):
        assert "secret" not in text.lower()
        assert flags[0].name not in text
    for text in (terminal, html):
        assert "2 of 4 links lead nowhere" in text
        assert "1 replacement would make 1 dead link work" in " ".join(text.split())
    assert "| Links | 4 |\n| Dead links | 2 |" in markdown


def test_a_long_table_is_cut_and_says_so(make_vault, tmp_path):
    links = "\n".join(f"[[{number} {'long name ' * 20}]]" for number in range(3000))
    page = report(make_vault({"hub.md": links}), tmp_path)[2]
    assert re.search(r"Cut: the first [\d,]+ of 3,000 rows.*probes\.rebuild\.dead_links", page)
    assert len(page) < 800_000


def visit(browser, vault, tmp_path, unfold=True):
    report(vault, tmp_path)
    chromium.visit(browser, tmp_path / "report.html")
    if unfold:
        browser.execute_script("document.querySelectorAll('details').forEach(part => part.open = true)")


def test_a_table_sorts_with_no_error_and_no_request(browser, tmp_path):
    def column(number):
        cells = "#hubs tbody tr:not([hidden]) td:nth-child"
        return browser.execute_script(
            f"return [...document.querySelectorAll('{cells}({number})')].map(c => c.textContent.trim())"
        )

    chromium.emulate(browser, 1200)
    visit(browser, PROJECT / "examples" / "vault", tmp_path)
    by_name, _, by_cross_source = browser.find_elements("css selector", "#hubs th button")
    unsorted = [int(cell) for cell in column(3)]
    assert unsorted != sorted(unsorted, reverse=True)
    for descending in (True, False):
        by_cross_source.click()
        assert [int(cell) for cell in column(3)] == sorted(unsorted, reverse=descending)
    by_name.click()
    assert column(1)[0] == "concepts/acidity"
    chromium.assert_quiet(browser)


def test_the_search_box_narrows_every_table_and_lets_go_again(browser, tmp_path):
    def shown():
        visible = "[...document.querySelectorAll('tbody tr')].filter(row => row.checkVisibility())"
        return browser.execute_script(f"return {visible}.map(row => [row.closest('section').id, row.textContent])")

    chromium.emulate(browser, 1200)
    visit(browser, PROJECT / "examples" / "vault", tmp_path, unfold=False)
    before, box = shown(), browser.find_element("id", "search")
    box.send_keys("Panama")
    assert [section for section, _ in shown()] == ["next", "links"]
    assert all("wiki/entities/gesha.md:20" in text for _, text in shown())
    assert browser.find_element("tag name", "output").text == "2 rows match."
    box.send_keys(" nothing")
    assert (shown(), browser.find_element("tag name", "output").text) == ([], "0 rows match.")
    box.send_keys("\b" * 14)
    assert shown() == before != []
    chromium.assert_quiet(browser)


def test_the_page_bears_the_vaults_name_and_its_files_open_in_obsidian(tmp_path):
    vault = write_files(tmp_path / "My Tea & Co", {"wiki/concepts/绿 茶.md": "[[gone]]"})
    page = report(vault, tmp_path)[2]
    assert "<title>My Tea &amp; Co · wikiprobe report</title>" in page
    assert page.index('class="summary"') < page.index("sha256:")
    addresses = {html.unescape(address) for address in re.findall(r'href="(obsidian:[^"]*)"', page)}
    assert addresses == {"obsidian://open?vault=My%20Tea%20%26%20Co&file=wiki%2Fconcepts%2F%E7%BB%BF%20%E8%8C%B6.md"}


def test_the_work_list_has_the_line_the_sentence_and_the_note(make_vault):
    page = "---\nsources: [Notes/a.md]\n---\nTea is a leaf. It is steeped at 95 °C. Use a [[entities/pot]].\n"
    vault = make_vault({"tea.md": page, "pot.md": "A pot.", "Notes/a.md": "# On tea\n\nIt is steeped at 80 °C."})
    listed = run("report", "--vault", vault, "--markdown", "-", "-v").out
    assert (
        "  - `wiki/concepts/tea.md:4`: `entities/pot` becomes `concepts/pot`\n"
        "    - The page says: `Use a [[entities/pot]].`\n"
    ) in listed
    assert (
        "  - `wiki/concepts/tea.md:4`: `95 °C`\n"
        "    - The page says: `It is steeped at 95 °C.`\n"
        "    - Nearest in its notes, at `Notes/a.md:1`: `# On tea It is steeped at 80 °C.`\n"
    ) in listed


def test_markup_in_a_name_stays_text_in_html(browser, make_vault, tmp_path):
    visit(browser, make_vault(HOSTILE), tmp_path)
    assert browser.execute_script("return [document.scripts.length, document.images.length]") == [1, 0]
    shown = browser.execute_script("return document.body.textContent")
    assert MARKUP in shown
    assert "<img src=y onerror=alert(3)>" in shown
    chromium.assert_quiet(browser)


def test_it_fits_a_phone_in_light_and_dark(browser, tmp_path):
    visit(browser, PROJECT / "examples" / "vault", tmp_path)
    backgrounds = set()
    for scheme in ("light", "dark"):
        chromium.emulate(browser, 360, scheme=scheme)
        assert browser.execute_script("return document.documentElement.scrollWidth") <= 360
        backgrounds.add(browser.execute_script("return getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2
