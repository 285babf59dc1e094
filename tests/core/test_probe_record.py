"""What the runner and the report do for any probe."""

from argparse import ArgumentParser
from pathlib import Path
from types import SimpleNamespace

import pytest

from wikiprobe.framework.answers import Answer
from wikiprobe.framework.evidence import count_chart
from wikiprobe.framework.flags import add_output_flags
from wikiprobe.framework.invocation import Invocation
from wikiprobe.framework.probe import Probe
from wikiprobe.probes import related
from wikiprobe.report.measure import report_probes


def test_a_probe_gets_the_result_that_it_builds_on_and_passes_on_its_warnings(make_vault):
    probe = Probe(lambda vault, lists: SimpleNamespace(cap=lists.cap), lambda *_: None, builds_on=[related.PROBE])
    parser = ArgumentParser()
    probe.program.add_arguments(parser)
    add_output_flags(parser)
    invocation = Invocation(Path("probe.py"), parser.parse_args(["--vault", str(make_vault({"tea.md": ""}))]))
    assert probe.program.run(invocation).cap == 5
    assert invocation.warnings() == ["no Related section has a link; name their heading with --related"]


def test_a_probe_that_would_print_nothing_is_refused():
    with pytest.raises(TypeError, match="show"):
        Probe(len)


def test_a_share_of_nothing_is_not_known():
    assert Answer.of_share(0, 0, "link", "dead", "") == Answer.unknown("there is no link to count")


def test_a_chart_keeps_every_bar_and_is_private_unless_it_says_otherwise():
    chart = count_chart("Words", {"tea": 1, "pot": 3}, ["blue"])
    assert ([bar.caption for bar in chart.bars], chart.is_public) == (["1 (25.0 %)", "3 (75.0 %)"], False)


def test_no_two_questions_have_one_id():
    ids = [question.id for probe in report_probes().values() for question in probe.questions]
    assert len(set(ids)) == len(ids) > 1
