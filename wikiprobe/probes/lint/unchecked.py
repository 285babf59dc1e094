"""What lint could not check."""

from __future__ import annotations

from collections.abc import Iterator

from wikiprobe.framework.unchecked import Unchecked, with_unread_sources
from wikiprobe.probes.lint.context import NO_NOTES
from wikiprobe.probes.lint.house_rules import house_rule, pages_of_unknown_age
from wikiprobe.probes.lint.measure import Lint
from wikiprobe.probes.lint.origin_rules import odd_language
from wikiprobe.probes.lint.registry import RULES
from wikiprobe.text.phrases import count, some
from wikiprobe.vault.model import Vault


def unchecked_rules(result: Lint, vault: Vault) -> Iterator[Unchecked]:
    context = result.context
    if vault.origins.names_any_source or context.cited_names:
        for name in (name for name, why in result.not_run.items() if why == NO_NOTES):
            cited = context.cited_names
            files = f" ({some(cited)})" if cited else ""
            keys = [f"counts.{RULES[name].severity}", f"baseline.new.{RULES[name].severity}", "tiers", "levels"]
            yield Unchecked(f"{name} did not run, as the cited notes are not in the vault{files}", keys)
    if house_rule.id in result.rules and (undated := pages_of_unknown_age(context)):
        what = (
            f"max-age-days could not be checked on {count(len(undated), 'page')} "
            f"with no `updated` date and no full git history ({some(undated)})"
        )
        yield Unchecked(what, ["counts.error", "baseline.new.error", "levels.fault", f"rules.{house_rule.id}"])
    if odd_language.id in result.rules:
        found = {finding.file for finding in (*result.findings, *result.accepted) if finding.rule == odd_language.id}
        odd = [page.path for page in context.documents if context.other_language(page) and page.path not in found]
        notes = {path: vault.origins.notes_behind(path) for path in odd}
        if paths := [path for path in odd if not (notes[path] and all(map(vault.notes.has_text, notes[path])))]:
            what = with_unread_sources(
                vault, paths, "[is|are] in another language than the wiki, with no note to compare"
            )
            yield Unchecked(what, ["damaged_pages", "counts.warning", "levels", f"rules.{odd_language.id}"])
