"""What a rule is, and what it finds."""

from __future__ import annotations

import inspect
from collections.abc import Container, Iterable, Sequence
from typing import Any, Callable, NamedTuple

from wikiprobe.framework.actions import FAULT, LEAD, Location
from wikiprobe.parse.document import Document
from wikiprobe.probes.lint.context import LintContext
from wikiprobe.text.phrases import inflected

ERROR, WARNING, INFO = SEVERITIES = ("error", "warning", "info")
DETERMINISTIC, PROVIDER_JUDGEMENT, DERIVED_VIEW = TIERS = ("deterministic", "provider-judgement", "derived-view")
# This is a lead that is too seldom worth an owner's time, so only -v and the JSON list it.
MINOR = "minor"


class Hit(NamedTuple):
    file: str
    line: int
    message: str | Callable[[], str]  # It is a function where the wording is costly, as few messages are ever read.
    subject: str = ""  # This is what it is about within the file, free of lines and counts. A baseline goes by it.
    also: Sequence[Location] = ()  # These are the other places of a finding that stands for several.
    cause: str = ""  # This words what it shares with findings in other files, where their messages differ.
    size: int = 1  # It stands for so many of the things that its rule's label counts.
    standing: str | None = None  # It is FAULT, LEAD or MINOR, where that differs from its rule's.
    cost: int | None = None


class Finding(NamedTuple):
    file: str
    line: int
    wording: str | Callable[[], str]
    subject: str
    also: Sequence[Location]
    cause: str
    size: int
    standing: str
    cost: int
    rule: str
    severity: str

    @property
    def message(self) -> str:
        return self.wording if isinstance(self.wording, str) else self.wording()

    @property
    def level(self) -> str:
        return FAULT if self.standing == FAULT else LEAD

    @property
    def is_minor(self) -> bool:
        return self.standing == MINOR

    def to_json(self) -> dict[str, Any]:
        named = {"rule": self.rule, "severity": self.severity, "level": self.level, "file": self.file}
        also = [place.to_json() for place in self.also]
        further = {"minor": self.is_minor, "count": self.size > 1 and self.size, "cause": self.cause, "also": also}
        stated = {key: value for key, value in further.items() if value}
        return {**named, "line": self.line, "message": self.message, "subject": self.subject, **stated}


def by_cause(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Put together the findings of one rule that name the same cause, or else say the same."""
    groups: dict[tuple[str, str, str], list[Finding]] = {}
    for one in findings:
        cause = one.cause or (one.wording if isinstance(one.wording, str) else one.subject)
        groups.setdefault((one.rule, one.standing, cause), []).append(one)
    return list(groups.values())


class Scope(NamedTuple):
    """The vaults on which a rule has a meaning."""

    label: str
    why_not: Callable[[LintContext], str | None]


ANY_VAULT = Scope("any vault", lambda context: None)
LLMWIKI = Scope("llmwiki", lambda context: None if context.vault.compiler.has_project else "not an llmwiki project")
Pages = Callable[[LintContext], Sequence[Document]]


def all_documents(context: LintContext) -> Sequence[Document]:
    return context.documents


def plain_pages(context: LintContext) -> Sequence[Document]:
    return context.pages


class Rule(NamedTuple):
    id: str
    label: str  # A finding in an owner's words, with both forms: `page[s] that [is|are] cut off`.
    severity: str
    cost: int  # The points of health that each finding takes.
    tier: str
    scope: Scope
    example: dict[str, str]  # A small vault on which the rule finds something, as path -> text.
    check: Callable[..., Iterable[Hit]]
    pages: Pages | None  # A rule about one page takes each of these in turn. A rule about the whole vault has none.
    standing: str  # It is FAULT, LEAD or MINOR. A hit may have another.

    @property
    def level(self) -> str:
        return FAULT if self.standing == FAULT else LEAD

    @property
    def is_minor(self) -> bool:
        return self.standing == MINOR

    @property
    def explanation(self) -> str:
        return inspect.getdoc(self.check) or ""

    def counted(self, findings: int) -> str:
        return f"{findings:,} {inflected(self.label, findings)}"

    def findings(self, context: LintContext, only: Container[str] | None = None) -> list[Finding]:
        """With `only`, a rule about one page reads just those files, and any other rule keeps its findings on them."""
        if self.pages:
            pages = [page for page in self.pages(context) if only is None or page.path in only]
            hits = [hit for page in pages for hit in self.check(page, context)]
        else:
            hits = [hit for hit in self.check(context) if only is None or hit.file in only]
        return [self._finding(hit) for hit in hits]

    def _finding(self, hit: Hit) -> Finding:
        file, line, message, subject, also, cause, size, standing, cost = hit
        standing, cost = standing or self.standing, self.cost if cost is None else cost
        return Finding(file, line, message, subject, also, cause, size, standing, cost, self.id, self.severity)


def page_rule(
    name: str,
    severity: str,
    *,
    cost: int,
    example: dict[str, str],
    label: str,
    scope: Scope = ANY_VAULT,
    tier: str = DETERMINISTIC,
    level: str = FAULT,
    on: Pages = all_documents,
) -> Callable[[Callable[[Document, LintContext], Iterable[Hit]]], Rule]:
    """Declare a rule that takes one page. What it finds there does not shift when an unrelated page is added."""
    return lambda check: Rule(name, label, severity, cost, tier, scope, example, check, on, level)


def vault_rule(
    name: str,
    severity: str,
    *,
    cost: int,
    example: dict[str, str],
    label: str,
    scope: Scope = ANY_VAULT,
    tier: str = DETERMINISTIC,
    level: str = FAULT,
) -> Callable[[Callable[[LintContext], Iterable[Hit]]], Rule]:
    """Declare a rule that compares pages with each other, or is about a file that is no page."""
    return lambda check: Rule(name, label, severity, cost, tier, scope, example, check, None, level)
