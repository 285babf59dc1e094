"""The [[house]] tables, and the ones that lint suggests."""

import pytest
from lint_support import LONG, lint, page
from support import refusal, run, write_files

GOOD = page(f"## 1. Résumé\n{LONG} [[pot]]", "type: concept", "tags: ['#thé']", "updated: 2024-03-01", "draft: false")


def breaches(make_vault, table, name="thé-vert.md"):
    vault = make_vault(
        {name: GOOD, "wiki/entities/pot.md": "", "./wikiprobe.toml": f'[[house]]\nfiles = "concepts/*"\n{table}'}
    )
    findings = lint(vault, "--today", "2024-03-31")["findings"]
    return [(f["subject"], f["severity"], f["level"]) for f in findings if f["rule"] == "house-rule"]


@pytest.mark.parametrize(
    ("kept", "broken", "subject"),
    [
        ('require = ["type", "draft"]', 'require = ["type", "title"]', "title"),
        ('allow = { tags = ["thé"], draft = [false] }', 'allow = { type = ["entity"] }', "type concept"),
        ('sections = ["résumé"]', 'sections = ["Usage"]', "section Usage"),
        ('file-name = "kebab-case"', 'file-name = "snake_case"', "file-name"),
        ("min-words = 15", "min-words = 16", "min-words"),
        ("min-links = 1", "min-links = 2", "min-links"),
        ("max-age-days = 30", "max-age-days = 29", "max-age-days"),
    ],
)
def test_each_key_at_its_limit(make_vault, kept, broken, subject):
    assert breaches(make_vault, kept) == []
    assert breaches(make_vault, broken) == [(subject, "error", "fault")]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("[house]\nmin-words = 1", "two brackets"),
        ("[[house]]\nrequired = []", "the nearest is require"),
        ('[[house]]\nmin-words = "9"', "whole number"),
        ('[[house]]\nfile-name = "kebab"', "kebab-case"),
        ('[[house]]\nallow = ["a"]', "fields with their values"),
        ('[[house]]\nfiles = "a/*"', "sets no rule"),
    ],
)
def test_a_slip_in_a_table_is_named(make_vault, settings, message):
    assert message in refusal("lint", "--vault", make_vault({"tea.md": LONG, "./wikiprobe.toml": settings}))


def test_a_table_that_matches_nothing_is_named_and_the_stamp_has_the_day(make_vault):
    vault = make_vault({"tea.md": LONG, "./wikiprobe.toml": '[[house]]\nfiles = "concept/*"\nmax-age-days = 1'})
    outcome = run("lint", "--vault", vault, "--today", "2024-03-31")
    assert "concept/* matches no page" in outcome.err and "today 2024-03-31" in outcome.out


def test_the_suggested_rules_are_settings_with_just_their_exceptions(make_vault):
    vault = make_vault({**{f"pot-{number}.md": GOOD for number in range(10)}, "Tea.md": GOOD.replace("draft", "done")})
    printed = run("lint", "--vault", vault, "--suggest-rules").out
    assert 'file-name = "kebab-case"  # 1 exception\n' in printed
    write_files(vault, {"wikiprobe.toml": printed})
    broken = [(f["file"], f["subject"]) for f in lint(vault)["findings"] if f["rule"] == "house-rule"]
    assert broken == [("wiki/concepts/Tea.md", "draft"), ("wiki/concepts/Tea.md", "file-name")]


def test_the_only_type_of_a_folder_is_suggested_though_one_page_has_it(make_vault):
    files = {f"pot-{number}.md": "---\ntype: concept\n---\nA pot." for number in range(20)}
    files |= {"slip.md": "---\ntype: concpet\n---\nA cup.", "wiki/queries/why.md": "---\ntype: query\n---\nFor tea."}
    printed = run("lint", "--vault", make_vault(files), "--suggest-rules").out
    assert 'allow = { type = ["concept", "query"] }  # 1 exception\n' in printed


def test_the_report_counts_ages_from_the_given_day_and_names_it(make_vault):
    page = f"---\nupdated: 2024-03-01\n---\n{LONG}"
    vault = make_vault({"tea.md": page, "./wikiprobe.toml": "[[house]]\nmax-age-days = 30"})
    for flags in ([], ["--page", "tea"]):
        assert "house-rule" not in run("report", "--vault", vault, "--today", "2024-03-31", *flags).out
        assert "house-rule" in run("report", "--vault", vault, "--today", "2024-04-01", *flags).out
    assert "today 2024-04-01" in run("report", "--vault", vault, "--today", "2024-04-01").out
