"""Every rule has a working example, is in the manual, and answers as llmwiki does."""

import json
from importlib import import_module
from pathlib import Path

import pytest
import rule_manual
from support import PROJECT, write_files

from benchmarks.conformance import OUR_OWN_WARNINGS, disagreements
from benchmarks.conformance_answers import Answers, ask_wikiprobe
from benchmarks.conformance_projects import DIFFERENCES, EVERY_RULE
from wikiprobe.probes.lint.registry import RULES
from wikiprobe.probes.lint.rule import Rule

NOT_IN_LLMWIKI_1_3 = {*OUR_OWN_WARNINGS, "unreadable-state", "unreadable-file", "quarantined-embeddings", "house-rule"}


@pytest.fixture
def llmwikis_answers():
    """Written by `python -m benchmarks.conformance --record`."""
    recorded = json.loads(Path(__file__).with_name("llmwiki-1.3.0-answers.json").read_text("utf-8"))
    return Answers(list(map(tuple, recorded["findings"])), dict(recorded["metrics"]))


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_a_rule_fires_on_its_example(rule, tmp_path):
    assert len(rule_manual.example_findings(rule, tmp_path)) == {"duplicate-concept": 2}.get(rule.id, 1)


def test_no_rule_is_left_out_of_the_registry():
    files = PROJECT.glob("wikiprobe/probes/lint/*_rules.py")
    modules = [import_module(f"wikiprobe.probes.lint.{file.stem}") for file in files]
    assert {value.id for module in modules for value in vars(module).values() if isinstance(value, Rule)} == set(RULES)


def test_our_own_warnings_cost_no_health():
    assert {(RULES[name].severity, RULES[name].cost) for name in OUR_OWN_WARNINGS} == {("warning", 0)}


def test_the_manual_is_up_to_date():
    assert rule_manual.MANUAL.read_text("utf-8") == rule_manual.manual(), "run tests/lint/rule_manual.py"


def test_findings_and_figures_are_llmwikis(tmp_path, llmwikis_answers):
    assert {rule for rule, *_ in llmwikis_answers.findings} == set(RULES) - NOT_IN_LLMWIKI_1_3
    project = write_files(tmp_path, EVERY_RULE)
    assert disagreements(llmwikis_answers, ask_wikiprobe(project), project) == []


def test_the_comparison_notices_a_difference(tmp_path, llmwikis_answers):
    project = write_files(tmp_path, {**EVERY_RULE, "wiki/concepts/bare.md": EVERY_RULE["wiki/concepts/fresh.md"]})
    faults = disagreements(llmwikis_answers, ask_wikiprobe(project), project)
    assert "only llmwiki finds missing-summary in wiki/concepts/bare.md:0" in faults
    assert "only wikiprobe finds duplicate-concept in wiki/concepts/bare.md:0" in faults
    assert "score of wiki/concepts/bare.md should be 99, and is 96" in faults


@pytest.mark.parametrize("difference", DIFFERENCES, ids=lambda difference: difference.name)
def test_a_deliberate_difference_holds_and_is_documented(difference, tmp_path):
    answers = ask_wikiprobe(write_files(tmp_path, difference.files))
    for name, (_, ours) in difference.answers.items():
        assert answers.observed(name) == ours
    assert f"| {difference.name} |" in (PROJECT / "docs/llmwiki.md").read_text("utf-8")
