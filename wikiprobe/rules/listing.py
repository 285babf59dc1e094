"""All the rules of a vault as they stand now: ours, and those that llmwiki left."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Callable

from wikiprobe.errors import CannotMeasure
from wikiprobe.inputs.files import Unreadable
from wikiprobe.rules.evidence import evidence_at, find_quotations
from wikiprobe.rules.records import PROPOSED, REJECTED, RuleCandidate, checked
from wikiprobe.rules.store import RuleStore
from wikiprobe.text.phrases import count, some
from wikiprobe.vault.compilers.compiler import Compiler
from wikiprobe.vault.model import Vault

_LLMWIKI_FOLDER = ".llmwiki/rule-candidates"
_LLMWIKI_ARCHIVE = f"{_LLMWIKI_FOLDER}/archive"
_SHORTEST_ENDING = 8


def all_rules(vault: Vault, store: RuleStore, warn: Callable[[str], None]) -> list[RuleCandidate]:
    """List the rules in llmwiki's order. A decision replaces a proposal, and our decision replaces llmwiki's."""
    candidates = [*_left_by_llmwiki(vault.compiler, warn), *store.rules()]
    by_id = {rule.id: rule for rule in sorted(candidates, key=lambda rule: rule.status != PROPOSED)}
    return sorted(by_id.values(), key=lambda rule: (rule.record["createdAt"], rule.id))


def with_current_lines(
    rules: Sequence[RuleCandidate], vault: Vault, warn: Callable[[str], None]
) -> list[RuleCandidate]:
    """A note may have been edited since its rules were drawn from it."""
    by_note: dict[str, list[RuleCandidate]] = {}
    for rule in rules:
        if rule.note:
            by_note.setdefault(rule.note, []).append(rule)
    moved = {}
    for path, its_rules in by_note.items():
        if path in vault.notes and (note := vault.notes.read(path)):
            for rule, lines in zip(its_rules, find_quotations(note, [rule.quotation for rule in its_rules])):
                if lines:
                    moved[rule.id] = rule.changed(evidence=[evidence_at(note, lines)])
    if gone := [rule.id for rule in rules if rule.note and rule.id not in moved]:
        warn(f"the notes no longer hold the evidence of {count(len(gone), 'rule')}: {some(gone)}")
    return [moved.get(rule.id, rule) for rule in rules]


def named(rules: Sequence[RuleCandidate], name: str) -> RuleCandidate:
    """Find a rule by its id, or by the digits that the id ends in."""
    found = [rule for rule in rules if name in (rule.id, rule.record["proposed"]["id"])]
    if not found and len(name) >= _SHORTEST_ENDING:
        found = [rule for rule in rules if rule.id.endswith(name)]
    if len(found) > 1:
        raise CannotMeasure(f"{name} could mean {some([rule.id for rule in found])}: give the whole id")
    if not found:
        raise CannotMeasure(f"no rule has the id {name}: `list` shows them")
    return found[0]


def _left_by_llmwiki(compiler: Compiler, warn: Callable[[str], None]) -> Iterator[RuleCandidate]:
    for folder in (_LLMWIKI_ARCHIVE, _LLMWIKI_FOLDER):
        for path in compiler.json_files_in(folder):
            try:
                rule = RuleCandidate(checked(compiler.read_json(path)))
            except Unreadable as fault:
                warn(f"{path} was passed over: {fault}")
            else:
                yield rule.changed(status=REJECTED) if folder == _LLMWIKI_ARCHIVE else rule
