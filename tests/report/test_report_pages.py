"""The report as Markdown and as HTML."""

import json
import re

import chromium
import pyromark
import pytest
from support import PROJECT, run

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
    return outcome.out, *(file.read_text("utf-8") for file in files)


def test_markup_in_a_name_stays_text_in_markdown(make_vault, tmp_path):
    rendered = pyromark.html(report(make_vault(HOSTILE), tmp_path)[1], options=pyromark.Options.ENABLE_TABLES)
    assert set(re.findall(r"<(\w+)", rendered)) == {
        *("h2", "h3", "p", "pre", "code", "strong", "ol", "ul", "li"),
        *("table", "thead", "tbody", "tr", "th", "td"),
    }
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
    for text in report(*flags, "--numbers-only", "-v"):
        assert "secret" not in text.lower()
        assert "2 of 4 links dead" in text
        assert "1 replacement would revive 1 link" in text


def test_a_long_table_is_cut_and_says_so(make_vault, tmp_path):
    links = "\n".join(f"[[{number} {'long name ' * 20}]]" for number in range(3000))
    page = report(make_vault({"hub.md": links}), tmp_path)[2]
    assert re.search(r"Cut: the first [\d,]+ of 3,000 rows.*probes\.rebuild\.dead_links", page)
    assert len(page) < 600_000


@pytest.fixture(scope="module")
def browser():
    if not (chromium.BROWSER and chromium.DRIVER):
        pytest.skip("needs chromium and chromedriver")
    started = chromium.start()
    yield started
    started.quit()


def visit(browser, vault, tmp_path):
    report(vault, tmp_path)
    browser.get("about:blank")
    browser.get_log("performance")
    browser.get((tmp_path / "report.html").as_uri())
    browser.execute_script("document.querySelectorAll('details').forEach(part => part.open = true)")


def assert_quiet(browser, tmp_path):
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    requests = {event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"}
    assert {url for url in requests if not url.startswith("data:")} == {(tmp_path / "report.html").as_uri()}
    assert browser.get_log("browser") == []


def test_a_table_sorts_and_filters_with_no_error_and_no_request(browser, tmp_path):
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
    browser.find_element("css selector", "#hubs input").send_keys("French")
    assert column(1) == ["concepts/french-press", "entities/french-press"]
    assert_quiet(browser, tmp_path)


def test_markup_in_a_name_stays_text_in_html(browser, make_vault, tmp_path):
    visit(browser, make_vault(HOSTILE), tmp_path)
    assert browser.execute_script("return [document.scripts.length, document.images.length]") == [1, 0]
    shown = browser.execute_script("return document.body.textContent")
    assert MARKUP in shown
    assert "<img src=y onerror=alert(3)>" in shown
    assert_quiet(browser, tmp_path)


def test_it_fits_a_phone_in_light_and_dark(browser, tmp_path):
    visit(browser, PROJECT / "examples" / "vault", tmp_path)
    backgrounds = set()
    for scheme in ("light", "dark"):
        chromium.emulate(browser, 360, scheme=scheme)
        assert browser.execute_script("return document.documentElement.scrollWidth") <= 360
        backgrounds.add(browser.execute_script("return getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2
