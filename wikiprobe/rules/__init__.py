"""Which rules do the notes lay down?

  extract      a model reads each new or changed note, and proposes its constraints and policies as when/then rules
  list         shows the proposed rules, each with the words that it rests on
  approve ID…  and reject ID… record your decision, which no later extraction changes
  export       prints the approved rules as JSON, in the form that llmwiki's importers take

A rule is kept only if its quotation is in the note. That does not make the rule right: read it before you approve it.
Nothing is written to the vault. Rules that llmwiki proposed are listed too.
"""

from __future__ import annotations

import json
import os
from argparse import ArgumentParser
from collections import Counter
from typing import Any, NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.flags import add_vault_flags
from wikiprobe.framework.invocation import Invocation, Result
from wikiprobe.framework.model_flags import add_judge_flags, open_judge
from wikiprobe.framework.probe import Program
from wikiprobe.output.console import neutralise
from wikiprobe.rules.extraction import Extraction, Extractor, task_in
from wikiprobe.rules.listing import all_rules, named, with_current_lines
from wikiprobe.rules.records import APPROVED, PROPOSED, REJECTED, STATUSES, RuleCandidate, for_importers
from wikiprobe.rules.show import show_extraction, show_rules, show_totals
from wikiprobe.rules.store import RuleStore
from wikiprobe.stats import count_each
from wikiprobe.text.phrases import count
from wikiprobe.user_folders import state_folder
from wikiprobe.vault.model import Vault

_DECISIONS = {"approve": APPROVED, "reject": REJECTED}
_SCOPES = {**{status: (status,) for status in STATUSES}, "all": (PROPOSED, APPROVED)}
_ONLY_WITH = {"scope": ("list", "export"), "out": ("export",), "language": ("extract",)}


class ChosenRules(NamedTuple):
    chosen: list[RuleCandidate]
    totals: dict[str, int]  # of the whole vault, by status

    def to_json(self) -> dict[str, Any]:
        return {
            **self.totals,
            "candidates": [rule.record for rule in self.chosen],
            "quotations": {rule.id: {"note": rule.note, "text": rule.quotation} for rule in self.chosen if rule.note},
        }


def _add_arguments(parser: ArgumentParser) -> None:
    add, actions = parser.add_argument, ["extract", "list", *_DECISIONS, "export"]
    add("action", metavar="ACTION", choices=actions, help=", ".join(actions))
    add("ids", metavar="ID", nargs="*", default=[], help="a rule's id, or its last eight digits")
    add("--scope", choices=_SCOPES, help="all is proposed and approved (default: list proposed, export approved)")
    add("--out", metavar="FILE", help="export to this file")
    add("--language", metavar="NAME", help="write the rules in it (or LLMWIKI_OUTPUT_LANG; default: the note's own)")
    add("--store", metavar="DIR", help="where this vault's rules and decisions are kept (default: your state folder)")
    add_vault_flags(parser, without=["--at", "--staged", "--csv"])
    add_judge_flags(parser, to="extract, which it does in any case")


def _run(invocation: Invocation) -> Result:
    args = invocation.args
    for flag, actions in _ONLY_WITH.items():
        if getattr(args, flag) is not None and args.action not in actions:
            raise CannotMeasure(f"--{flag} goes with {' and '.join(actions)}, not with {args.action}")
    if bool(args.ids) != (args.action in _DECISIONS):
        raise CannotMeasure(f"{args.action} takes no id" if args.ids else f"{args.action} needs an id: see `list`")
    vault = invocation.open_vault(may_be_empty=True)
    store = _open_store(invocation, vault)
    if args.action == "extract":
        return _extract(invocation, vault, store)
    rules = all_rules(vault, store, invocation.warn)
    if args.action in _DECISIONS:
        return _decide(invocation, rules, store)
    scope = invocation.settings["scope"] = args.scope or (PROPOSED if args.action == "list" else APPROVED)
    chosen = with_current_lines([rule for rule in rules if rule.status in _SCOPES[scope]], vault, invocation.warn)
    result = ChosenRules(chosen, _totals(rules))
    if args.action == "list":
        show_rules(chosen, invocation.text)
        show_totals(result.totals, invocation.text)
    else:
        _export(invocation, result, scope)
    return result


def _open_store(invocation: Invocation, vault: Vault) -> RuleStore:
    chosen = invocation.args.store
    if chosen is None:
        store = RuleStore(os.path.join(state_folder(), "rules", vault.key))
        invocation.refuse_inside_vault("--store", store.location)
    elif not chosen or os.path.isfile(os.path.expanduser(chosen)):
        raise CannotMeasure(f"--store {chosen}: name a folder")
    else:
        store = RuleStore(os.path.expanduser(chosen))
    invocation.protect(store.location)
    invocation.claim_json_output()
    return store


def _extract(invocation: Invocation, vault: Vault, store: RuleStore) -> Extraction:
    chosen = invocation.args.language
    language = " ".join((os.environ.get("LLMWIKI_OUTPUT_LANG", "") if chosen is None else chosen).split())
    vault.require_notes()
    judge = open_judge(invocation, task_in(language))
    invocation.settings["language"] = language or None
    found = Extractor(judge, invocation.settings["llm_model"], language).extract(vault, store)
    for why, times in Counter(found.failed.values()).most_common():
        invocation.warn(f"{count(times, 'note')} failed, and will be tried again next time: {why}")
    show_extraction(found, invocation.text)
    show_totals(_totals(all_rules(vault, store, invocation.warn)), invocation.text)
    return found


def _decide(invocation: Invocation, rules: list[RuleCandidate], store: RuleStore) -> ChosenRules:
    status = _DECISIONS[invocation.args.action]
    decided = {rule.id: rule.changed(status=status) for rule in (named(rules, name) for name in invocation.args.ids)}
    store.decide(decided.values())
    result = ChosenRules(list(decided.values()), _totals([decided.get(rule.id, rule) for rule in rules]))
    invocation.text.figures((status, name) for name in decided)
    show_totals(result.totals, invocation.text)
    return result


def _export(invocation: Invocation, result: ChosenRules, scope: str) -> None:
    records = [for_importers(rule.record) for rule in result.chosen]
    text, path = neutralise(json.dumps(records, ensure_ascii=False, indent=2)) + "\n", invocation.args.out
    if not records:
        invocation.warn(f"the export is empty: no rule is in the scope {scope}")
    if path in (None, "-"):
        invocation.instead_of_text = text
    else:
        invocation.write({invocation.claim_output("--out", path): text})
        invocation.text.note(f"Exported {count(len(records), 'rule')} to {os.path.basename(path)}.")


def _totals(rules: list[RuleCandidate]) -> dict[str, int]:
    return count_each(STATUSES, (rule.status for rule in rules))


PROGRAM = Program(_add_arguments, _run)
