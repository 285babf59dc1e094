"""What eval's figures leave out."""

from __future__ import annotations

from collections.abc import Iterator

from wikiprobe.framework.unchecked import Unchecked
from wikiprobe.probes.eval.health import Health
from wikiprobe.probes.eval.support import Support
from wikiprobe.probes.lint.context import NO_NOTES, LintContext
from wikiprobe.text.phrases import count, some
from wikiprobe.vault.model import Vault

_HEALTH = ("health_score", "mean_page_health", "source_warnings")


def unchecked_health(_: Health, vault: Vault) -> Iterator[Unchecked]:
    if not vault.notes and (context := LintContext(vault)).why_citations_go_unchecked == NO_NOTES:
        cited = some(context.cited_names)
        keys = [*_HEALTH, *(f"delta.{key}" for key in _HEALTH)]
        yield Unchecked(f"the cited notes are not in the vault ({cited})", keys)


def unchecked_support(support: Support, context: LintContext) -> Iterator[Unchecked]:
    keys, cited = ["citation_support_mean", "citation_support", "delta.citation_support_mean"], context.cited
    names = context.cited_names
    if unread := [name for name in names if not (path := cited.find(name)) or cited.line_count(path) is None]:
        yield Unchecked(f"the judge saw no citation of {count(len(unread), 'file')}: {some(unread)}", keys)
    if support.errors:
        total, sampled = sum(support.scores), len(support.judgements)
        bounds = total / sampled, (total + 2 * support.errors) / sampled
        yield Unchecked(f"the judge failed on {count(support.errors, 'pair')}", (), {keys[0]: bounds})
