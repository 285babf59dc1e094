"""A model reads each new or changed note, part by part, and proposes its rules. Each must quote the note."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, field
from datetime import datetime, timezone
from typing import Any, NamedTuple

from wikiprobe.inputs.files import Unreadable
from wikiprobe.inputs.json_values import value_at
from wikiprobe.models.judge import Judge, NotJudged, Task, require_most
from wikiprobe.parse.document import Document
from wikiprobe.progress import progress
from wikiprobe.rules.evidence import Lines, evidence_at, find_quotations
from wikiprobe.rules.records import CONFIDENCES, TEXT_FIELDS, RuleCandidate, checked, new_record
from wikiprobe.rules.store import Edition, RuleStore
from wikiprobe.text.passages import cut_into_spans
from wikiprobe.vault.model import Vault
from wikiprobe.vault.sources.notes import is_empty_note

_INSTRUCTIONS = """You get a note, or a part of one. List up to six rules that it lays down: constraints, invariants and
policies that someone could follow or break. A fact, a definition or an opinion is no rule. If there is none, list none.
For each give
category: one English word in lower case, such as process, security or testing;
title: a few words that name the rule; description: what it demands and why, in one sentence;
when: the situation in which it applies; then: what must be done or must hold;
evidence: the sentence or sentences that lay it down, copied word for word and never translated;
confidence: high if the note states it, medium if you put it together from the note, low if it is a guess."""
_RULE = {
    **{name: {"type": "string"} for name in (*TEXT_FIELDS, "evidence")},
    "confidence": {"type": "string", "enum": list(CONFIDENCES)},
}
_LONGEST_PART = 16_000  # characters; six rules would not do justice to more, whatever the context allows


def task_in(language: str) -> Task:
    wording = f"Write title, description, when and then in {language or 'the language of the note'}."
    # Without a limit, a small model repeats one rule until its tokens run out.
    schema = {"properties": {"rules": {"type": "array", "maxItems": 6, "items": {"properties": _RULE}}}}
    return Task("extract_rules", f"{_INSTRUCTIONS}\n{wording}", schema, max_tokens=1400, checks_its_items=True)


class DroppedRule(NamedTuple):
    note: str
    title: str
    reason: str
    quotation: str


@dataclass
class Extraction:
    unchanged: int = 0
    empty: int = 0
    read: list[str] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)  # note -> why
    rules: dict[str, RuleCandidate] = field(default_factory=dict)  # by id
    dropped: list[DroppedRule] = field(default_factory=list)

    @property
    def notes(self) -> int:
        return self.unchanged + self.empty + len(self.read) + len(self.failed)

    def to_json(self) -> dict[str, Any]:
        return {
            "notes": self.notes,
            "unchanged": self.unchanged,
            "empty": self.empty,
            "extracted": len(self.read),
            "failed": len(self.failed),
            "rules": len(self.rules),
            "dropped": len(self.dropped),
            "extracted_notes": self.read,
            "failed_notes": [{"note": note, "reason": why} for note, why in self.failed.items()],
            "rule_ids": list(self.rules),
            "dropped_rules": [rule._asdict() for rule in self.dropped],
        }


class Extractor:
    def __init__(self, judge: Judge, model: str, language: str) -> None:
        self._judge = judge
        self._model = model  # This is the name to record, without the folders that the judge's may have.
        self._language = language
        self._task = task_in(language)
        self._started = datetime.now(timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z")

    def extract(self, vault: Vault, store: RuleStore) -> Extraction:
        """Each note is stored as soon as it is read. Those that failed before come last, so as to hold up no other."""
        found, tried, failed_before = Extraction(), store.editions_tried(), []
        store.withdraw(edition.path for edition in tried if edition.path not in vault.files)
        for note in vault.notes.readable("extracting rules"):
            digest = hashlib.sha256(note.text.encode("utf-8", "replace")).hexdigest()
            edition = Edition(note.path, digest, self._language)
            if tried.get(edition):
                found.unchanged += 1
            elif is_empty_note(note):
                found.empty += 1
                store.propose(edition, [], is_whole=True)
            elif edition in tried:
                failed_before.append((note, edition))
            else:
                self._read(note, edition, store, found)
        require_most(len(found.read), found.failed.values(), "note")
        if found.unchanged or found.read:
            self._judge.expect_failures(self._task)
        for note, edition in progress(failed_before, "trying again"):
            self._read(note, edition, store, found)
        require_most(found.unchanged + len(found.read), found.failed.values(), "note")
        return found

    def _read(self, note: Document, edition: Edition, store: RuleStore, found: Extraction) -> None:
        proposals: list[dict[str, str]] = []
        for part in self._parts(note.text):
            reply = self._judge.ask(self._task, {"note": part}, about={"note": note.path})
            if isinstance(reply, NotJudged):
                found.failed.setdefault(note.path, reply.reason)
            else:
                proposals += map(_as_texts, reply["rules"])
        rules = self._rules(note, proposals, found.dropped)
        store.propose(edition, rules, is_whole=note.path not in found.failed)
        found.rules.update((rule.id, rule) for rule in rules)
        if note.path not in found.failed:
            found.read.append(note.path)

    def _parts(self, text: str) -> list[str]:
        """A part is cut again if its script takes more room than that of the whole."""
        room = min(self._judge.room(self._task, like=text), _LONGEST_PART)
        if len(text) <= room:
            return [text] if text.strip() else []
        return [part for start, end in cut_into_spans(text, room) for part in self._parts(text[start:end])]

    def _rules(
        self, note: Document, proposals: list[dict[str, str]], dropped: list[DroppedRule]
    ) -> list[RuleCandidate]:
        rules = []
        for proposal, lines in zip(proposals, find_quotations(note, [one["evidence"] for one in proposals])):
            try:
                rules.append(self._rule(note, proposal, lines))
            except Unreadable as fault:
                dropped.append(DroppedRule(note.path, proposal["title"], str(fault), proposal["evidence"]))
        return rules

    def _rule(self, note: Document, proposal: dict[str, str], lines: Lines | None) -> RuleCandidate:
        if lines is None:
            raise Unreadable("its quotation is not in the note, or too short")
        if blank := next((name for name in TEXT_FIELDS if name != "category" and not proposal[name].strip()), None):
            raise Unreadable(f"`{blank}` is blank")
        record = new_record(proposal, note.path, evidence_at(note, lines), self._model, self._started)
        return RuleCandidate(checked(record), note.path, proposal["evidence"].strip())


def _as_texts(proposal: Any) -> dict[str, str]:
    """Some services ignore the schema. What is missing, or is no text, counts as blank."""
    texts = {name: value if isinstance(value := value_at(proposal, name), str) else "" for name in _RULE}
    return {**texts, "confidence": texts["confidence"].strip().lower()}
