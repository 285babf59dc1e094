"""The result as text, as annotations for GitHub, and as the answer of a Stop hook."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from wikiprobe.check.finding import Finding
from wikiprobe.check.measure import Check
from wikiprobe.framework.actions import FAULT, LEAD
from wikiprobe.framework.annotations import Annotation, annotate
from wikiprobe.output.text import Text
from wikiprobe.text.phrases import count, shorten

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
    """A kind that fires a thousand times must not bury the rest."""
    seen: Counter[str] = Counter()
    for finding in findings:
        seen[finding.kind] += 1
        if text.verbose or seen[finding.kind] <= _SHOWN_OF_A_KIND:
            text.line(f"{finding.file}:{finding.line}: {finding.level} {finding.kind}: {finding.message}")
            for passage in finding.evidence if text.verbose else finding.evidence[:_SHOWN_PASSAGES]:
                where = f"{passage.file}:{passage.line}" if passage.file != finding.file else "was"
                text.line(f"    {where}: {passage.text if text.verbose else shorten(passage.text, _LONGEST_PASSAGE)}")
    for kind, number in seen.items():
        if number > _SHOWN_OF_A_KIND and not text.verbose:
            text.line(f"  … and {number - _SHOWN_OF_A_KIND:,} more of {kind} (-v shows all)")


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
