"""What a rule is, and what it finds."""

from __future__ import annotations

import inspect
from collections.abc import Container, Iterable, Sequence
from typing import Any, Callable, NamedTuple

from wikiprobe.framework.actions import FAULT, Location
from wikiprobe.parse.document import Document
from wikiprobe.probes.lint.context import LintContext
from wikiprobe.text.phrases import inflected

ERROR, WARNING, INFO = SEVERITIES = ("error", "warning", "info")
DETERMINISTIC, PROVIDER_JUDGEMENT, DERIVED_VIEW = TIERS = ("deterministic", "provider-judgement", "derived-view")


class Hit(NamedTuple):
    file: str
    line: int
    message: str | Callable[[], str]  # a function where the wording is costly, as few messages are ever read
    subject: str = ""  # what it is about within the file, free of lines and counts: a baseline goes by it
    also: Sequence[Location] = ()  # the other places of a finding that stands for several


class Finding(NamedTuple):
    file: str
    line: int
    rule: str
    severity: str
    wording: str | Callable[[], str]
    subject: str
    also: Sequence[Location]
    level: str

    @property
    def message(self) -> str:
        return self.wording if isinstance(self.wording, str) else self.wording()

    def to_json(self) -> dict[str, Any]:
        named = {"rule": self.rule, "severity": self.severity, "level": self.level}
        also = {"also": [place.to_json() for place in self.also]} if self.also else {}
        return {**named, "file": self.file, "line": self.line, "message": self.message, "subject": self.subject, **also}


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
    level: str
    is_minor: bool  # Its findings are too seldom worth an owner's time, so only -v and the JSON list them.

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
        return [
            Finding(hit.file, hit.line, self.id, self.severity, hit.message, hit.subject, hit.also, self.level)
            for hit in hits
        ]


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
    is_minor: bool = False,
    on: Pages = all_documents,
) -> Callable[[Callable[[Document, LintContext], Iterable[Hit]]], Rule]:
    """Declare a rule that takes one page. What it finds there does not shift when an unrelated page is added."""
    return lambda check: Rule(name, label, severity, cost, tier, scope, example, check, on, level, is_minor)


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
    is_minor: bool = False,
) -> Callable[[Callable[[LintContext], Iterable[Hit]]], Rule]:
    """Declare a rule that compares pages with each other, or is about a file that is no page."""
    return lambda check: Rule(name, label, severity, cost, tier, scope, example, check, None, level, is_minor)
