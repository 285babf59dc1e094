"""A rule as llmwiki records it, with its ids and limits, so that llmwiki's importers take our export."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from wikiprobe.inputs.files import Unreadable
from wikiprobe.inputs.json_values import expect
from wikiprobe.output.json_text import Json
from wikiprobe.text.names import llmwiki_slug, utf16_length
from wikiprobe.text.words import without_accents

PROPOSED, APPROVED, REJECTED = STATUSES = ("proposed", "approved", "rejected")
CONFIDENCES = ("high", "medium", "low")
TEXT_FIELDS = ("category", "title", "description", "when", "then")
_LONGEST = {"title": 256, "when": 512, "then": 512}
_LONGEST_CATEGORY, _LONGEST_PLACE, _MOST_EVIDENCE = 64, 1024, 64
_ID = re.compile(r"rulecand\.([a-z0-9_]+)\.[a-z0-9-]+")
_EVIDENCE_FIELD = {"file": "path", "url": "url", "audit": "auditId", "memory": "memoryId"}
_REFUSED_IN_A_PATH = re.compile(r"[ :\\]|(?:^|(?<=/))\.")


class RuleCandidate(NamedTuple):
    record: Json
    note: str = ""  # its path in the vault; empty for a rule that llmwiki proposed
    quotation: str = ""

    @property
    def id(self) -> str:
        return str(self.record["id"])

    @property
    def status(self) -> str:
        return str(self.record["status"])

    def changed(self, **fields: Any) -> RuleCandidate:
        return self._replace(record={**self.record, **fields})


def source_name(note: str) -> str:
    return note.removeprefix("sources/")


def new_record(proposal: Mapping[str, str], note: str, evidence: Json, model: str, created_at: str) -> Json:
    fields = {name: proposal[name].strip() for name in TEXT_FIELDS}
    category = re.sub(r"[^a-z0-9_]+", "_", fields["category"].lower()).strip("_")[:_LONGEST_CATEGORY] or "general"
    signature = "\n".join([source_name(note), fields["when"], fields["then"], fields["description"]])
    digits = hashlib.sha256(signature.encode("utf-8", "replace")).hexdigest()[:8]
    name = f"{category}.{_ascii_slug(fields['title']) or 'rule'}-{digits}"
    return {
        "id": f"rulecand.{name}",
        "proposed": {"id": f"rule.{name}", **fields, "category": category, "version": 1},
        "evidence": [evidence],
        "provenance": {"source": "llm-wiki-compiler", "modelId": model, "modelVersion": "v1"},
        "confidence": proposal["confidence"],
        "status": PROPOSED,
        "createdAt": created_at,
    }


def file_evidence(note: str, lines: tuple[int, int] | None) -> Json:
    return {"kind": "file", "path": source_name(note), **dict(zip(("lineStart", "lineEnd"), lines or ()))}


def url_evidence(url: str) -> Json | None:
    return {"kind": "url", "url": url} if url.startswith("https://") and len(url) <= _LONGEST_PLACE else None


def for_importers(record: Json) -> Json:
    """llmwiki's importers refuse a path with a space, a colon or a leading dot, so those are percent-encoded."""

    def encoded(entry: Json) -> Json:
        if entry["kind"] != "file" or not _REFUSED_IN_A_PATH.search(entry["path"]):
            return entry
        path = entry["path"].replace("%", "%25")
        return {**entry, "path": _REFUSED_IN_A_PATH.sub(lambda sign: f"%{ord(sign[0]):02X}", path)}

    return {**record, "evidence": list(map(encoded, record["evidence"]))}


def checked(value: Any) -> Json:
    """Give the record if llmwiki would take it, and raise Unreadable if not."""
    record = expect(value, dict, "the file")
    proposed = expect(record.get("proposed"), dict, "`proposed`")
    name = _ID.fullmatch(expect(record.get("id"), str, "`id`"))
    if not name or name[1] != proposed.get("category") or proposed.get("id") != name[0].replace("rulecand", "rule", 1):
        raise Unreadable("its ids and its category do not agree")
    for field in TEXT_FIELDS:
        text = expect(proposed.get(field), str, f"`{field}`")
        if field in _LONGEST and utf16_length(text) > _LONGEST[field]:
            raise Unreadable(f"`{field}` is over {_LONGEST[field]} characters")
    if record.get("status") not in STATUSES or record.get("confidence") not in CONFIDENCES:
        raise Unreadable("its status or its confidence is unknown")
    if proposed.get("version") != 1:
        raise Unreadable("it is of another version")
    expect(record.get("createdAt"), str, "`createdAt`")
    expect(expect(record.get("provenance"), dict, "`provenance`").get("source"), str, "`provenance.source`")
    evidence = expect(record.get("evidence"), list, "`evidence`")
    if len(evidence) > _MOST_EVIDENCE or not all(map(_is_evidence, evidence)):
        raise Unreadable("its evidence is not in llmwiki's form")
    return record


def place_of(entry: Json) -> str:
    return f"{entry[_EVIDENCE_FIELD[entry['kind']]]}" + (f":{entry['lineStart']}" if "lineStart" in entry else "")


def _is_evidence(entry: Any) -> bool:
    place = entry.get(_EVIDENCE_FIELD.get(str(entry.get("kind")))) if isinstance(entry, dict) else None
    if not isinstance(place, str) or not 0 < len(place) <= _LONGEST_PLACE:
        return False
    if any(type(line := entry.get(end, 1)) is not int or line < 1 for end in ("lineStart", "lineEnd")):
        return False
    return entry["kind"] != "url" or url_evidence(place) is not None


def _ascii_slug(title: str) -> str:
    """llmwiki's own slug keeps every letter, though its pattern for ids takes only ASCII."""
    return "-".join(re.findall(r"[a-z0-9]+", without_accents(llmwiki_slug(title)).casefold()))
