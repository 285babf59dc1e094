"""The result as text, or as annotations for GitHub."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from wikiprobe.check.finding import Finding
from wikiprobe.check.measure import Check
from wikiprobe.framework.actions import FAULT, LEAD
from wikiprobe.framework.annotations import Annotation, annotate
from wikiprobe.output.text import Text
from wikiprobe.stats import grouped
from wikiprobe.text.phrases import count, shorten, some

_SHOWN_OF_A_KIND = 10
_SHOWN_PASSAGES = 2
_LONGEST_PASSAGE = 160  # characters


def totals(result: Check) -> str:
    changed = {how: len(files) for how, files in result.change.to_json().items() if files}
    if not changed:
        return "No page or note has changed"
    files = f"{count(sum(changed.values()), 'file')} ({', '.join(f'{n:,} {how}' for how, n in changed.items())})"
    found = f"{count(result.count(FAULT), 'fault')} and {count(result.count(LEAD), 'lead')} in a change of {files}"
    return (
        found
        + f"; {result.accepted:,} more accepted" * bool(result.accepted)
        + "; not all was checked" * bool(result.unchecked)
    )


def list_findings(findings: Sequence[Finding], text: Text) -> None:
    """What is said of several places is said once, and a kind that fires a thousand times does not bury the rest."""
    alike = grouped(((one.kind, one.message, one.subject, *one.evidence, *one.sentences), one) for one in findings)
    groups = [[one] for one in findings] if text.verbose else list(alike.values())
    shown: Counter[str] = Counter()
    left_out: Counter[str] = Counter()
    for first, *others in groups:
        shown[first.kind] += 1
        if text.verbose or shown[first.kind] <= _SHOWN_OF_A_KIND:
            _list_finding(first, others, text)
        else:
            left_out[first.kind] += 1 + len(others)
    for kind, number in left_out.items():
        text.line(f"  … and {number:,} more of {kind} (-v shows all)")


def _list_finding(finding: Finding, others: Sequence[Finding], text: Text) -> None:
    text.line(f"{finding.file}:{finding.line}: {finding.level} {finding.kind}: {finding.message}")
    quoted = [("says", finding.sentence)] if finding.sentence else []
    for passage in finding.sentences if text.verbose else finding.sentences[: _SHOWN_PASSAGES + 1]:
        quoted.append((f"line {passage.line}", passage.text))
    for passage in finding.evidence if text.verbose else finding.evidence[:_SHOWN_PASSAGES]:
        quoted.append(("was" if passage.file == finding.file else f"{passage.file}:{passage.line}", passage.text))
    for where, words in quoted:
        text.line(f"    {where}: {words if text.verbose else shorten(words, _LONGEST_PASSAGE)}")
    if others:
        text.line(f"    also at {some([f'{one.file}:{one.line}' for one in others], 5)}")


def list_unchecked(result: Check, text: Text) -> None:
    for one in result.unchecked:
        text.line(f"not checked: {one.what}")


def annotate_findings(findings: Sequence[Finding], vault: str, text: Text) -> None:
    annotations = []
    for one in findings:
        words = "".join(f"\n{file}:{line}: {text}" for file, line, text in one.evidence[:_SHOWN_PASSAGES])
        level = "error" if one.level == FAULT else "warning"
        annotations.append(Annotation(level, one.file, one.line, one.kind, one.message + words))
    annotate(annotations, vault, text)
