"""What did this change get wrong?

  check.py                  the working tree, new files included, against HEAD
  check.py --since REV      the working tree against a git revision
  check.py --staged         exactly what would be committed
  check.py --against DIR    the vault against a copy from before, where there is no git

Reports on the change alone: what lint newly finds, figures and sentences that the notes do not bear out, text and
fields that were lost, and notes or log entries that were rewritten. An untouched file is named only if the change
broke it. A fault is plain from the files, and is exit 1. A lead is worth a look.

No count of words sees "did approve" for "did not approve". --review writes a sheet for a reader who does.
"""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from wikiprobe.check import show
from wikiprobe.check.finding import Finding
from wikiprobe.check.hook import hook_answer, read_hook_input
from wikiprobe.check.measure import Check, measure_change
from wikiprobe.check.reviewed import reviewed
from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.actions import FAULT, LEAD
from wikiprobe.framework.check_kinds import CHECK_KINDS
from wikiprobe.framework.flags import add_vault_flags, some_of
from wikiprobe.framework.invocation import Invocation, Result
from wikiprobe.framework.probe import Program
from wikiprobe.probes.lint.registry import RULES
from wikiprobe.review.flags import add_review_flags, review_is_wanted
from wikiprobe.text.phrases import count
from wikiprobe.vault.layout.settings import MARKS_OF_A_VAULT
from wikiprobe.vault.sides import sides_against, sides_since


def _add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--since", metavar="REV", help="the commit, tag or branch from before the change (default: HEAD)")
    add("--against", metavar="DIR", help="a copy of the vault from before the change")
    add("--strict", action="store_true", help="exit 1 on a lead too")
    kinds = some_of("kind", [*CHECK_KINDS, *RULES])
    add("--ignore", metavar="KIND", type=kinds, action="extend", default=[], help="leave these findings out")
    formats = "github: annotations for GitHub Actions; hook: the answer to an agent's Stop hook"
    add("--format", choices=["text", "github", "hook"], default="text", help=formats)
    add("--html", metavar="FILE", help="also write one self-contained page, with each changed page beside its notes")
    add_review_flags(parser)
    add_vault_flags(parser, without=["--at"])
    parser.set_defaults(find_vault=_find_vault, hook_input=cache(read_hook_input))


def _find_vault(args: Namespace) -> str:
    """Take the nearest folder that is marked as a vault, or else the root of the git repository."""
    given = Path(args.hook_input().folder if args.format == "hook" else ".")
    start = next(filter(os.path.isdir, (given, *given.parents)), given).resolve()
    for marks in (MARKS_OF_A_VAULT, [".git"]):
        for folder in (start, *start.parents):
            if any((folder / mark).exists() for mark in marks):
                return os.path.relpath(folder)
            if (folder / ".git").exists():
                break
    raise CannotMeasure("give --vault DIR: this folder lies in no git repository, and in no folder marked as a vault")


class _Nothing:
    def to_json(self) -> dict[str, Any]:
        return {}


def _run(invocation: Invocation) -> Result:
    args = invocation.args
    if args.against is not None and (args.since is not None or args.staged):
        raise CannotMeasure("--against takes the place of git, so leave out --since and --staged")
    if args.html == "-":
        raise CannotMeasure("--html takes the name of a file")
    if args.format == "hook" and args.hook_input().is_repeated:
        invocation.instead_of_text = ""
        return _Nothing()
    wants_a_review = review_is_wanted(invocation)
    vault = invocation.open_vault()
    sides = sides_since(vault, args.since) if args.against is None else sides_against(vault, args.against)
    invocation.settings.update(since=sides.commit[:7] or None, strict=args.strict, ignore=sorted(set(args.ignore)))
    result = measure_change(sides._replace(unversioned=()) if args.staged else sides, args.ignore)
    if not args.verbose:
        major = [finding for finding in result.findings if not finding.is_minor]
        result = replace(result, findings=major, minor=len(result.findings) - len(major))
    if wants_a_review:
        result = reviewed(result, invocation)
    invocation.only_about = result.change.touched
    invocation.note_unchecked(lambda: result.unchecked)
    invocation.caveat(*result.warnings)
    if args.html is not None:
        from wikiprobe.check.html import change_html  # jinja2 is slow to import

        invocation.write({invocation.claim_output("--html", args.html): change_html(result, invocation)})
    if args.format == "hook":
        invocation.instead_of_text = hook_answer(result)
        invocation.caveat(*(f"not checked: {one.what}" for one in result.unchecked))
    else:
        _show(result, invocation)
        _gate(result, invocation)
    return result


def _show(result: Check, invocation: Invocation) -> None:
    args, text = invocation.args, invocation.text
    about_the_sheet, text.lines = text.lines, []
    failed = _failing(result, args.strict)
    text.block(show.totals(result))
    for findings, into in ((result.findings, text), (failed, invocation.what_failed)):
        if findings and args.format == "github":
            show.annotate_findings(findings, args.vault, into)
        else:
            show.list_findings(findings, into)
    if result.minor:
        text.line(f"-v shows {count(result.minor, 'weaker doubt')} too.")
    show.list_unchecked(result, text)
    if result.review:
        text.note(result.review.summary)
    elif result.change.added_sentences and not args.review:
        text.note("Words alone cannot show a changed meaning. --review FILE writes a sheet for a reader who can.")
    text.lines += about_the_sheet


def _failing(result: Check, is_strict: bool) -> list[Finding]:
    """A minor lead fails nothing, so that -v never changes the verdict."""
    return [one for one in result.findings if one.level == FAULT or (is_strict and not one.is_minor)]


def _gate(result: Check, invocation: Invocation) -> None:
    levels = (FAULT, LEAD) if invocation.args.strict else (FAULT,)
    failing = Counter(finding.level for finding in _failing(result, invocation.args.strict))
    failures = [count(failing[level], level) for level in levels if failing[level]]
    hiding = [one.what for one in result.unchecked if any(one.bears_on(f"{level}s") for level in levels)]
    invocation.gate(*failures, unchecked=hiding)


PROGRAM = Program(_add_arguments, _run)
