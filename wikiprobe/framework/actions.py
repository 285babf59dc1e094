"""One thing to do, and the kinds of them."""

from __future__ import annotations

from typing import Any, NamedTuple

from wikiprobe.text.phrases import count

REPAIR, CONFIRM, WRITE, INGEST = "repair-links", "confirm-links", "write-page", "ingest-note"
CHECK, MERGE, MEND = "check-page", "merge-pages", "mend-findings"


class Action(NamedTuple):
    kind: str
    title: str
    size: int  # of its effect, in the unit of its kind
    effect: str
    files: list[dict[str, Any]]
    details: dict[str, Any]

    def to_json(self) -> dict[str, Any]:
        kind, title, size, effect, files, details = self
        return {"kind": kind, "title": title, "effect": effect, "count": size, **details, "files": files}


class Kind(NamedTuple):
    title: str
    sentence: str
    item: str
    unit: str
    advice: str

    def effect(self, actions: list[Action]) -> str:
        total = sum(action.size for action in actions)
        items = count(len(actions), self.item)
        return self.sentence.format(items, count(total, self.unit)) if total else f"{items} left"


# Their effects are in different units, so the kinds have a fixed order: the cheapest and surest first.
KINDS = {
    REPAIR: Kind("Repair links", "{} would revive {}", "replacement", "link",
                 "Each names one existing page by its stem or title, under another folder or spelling."),
    CONFIRM: Kind("Confirm likely links", "{} could revive {}", "decision", "link",
                  "These match an alias, or several pages. Models hand out aliases freely, so look first."),
    WRITE: Kind("Write the missing pages", "{} would revive {}", "new page", "link",
                "An empty stub would only hide the gap."),
    INGEST: Kind("Ingest next", "{} would answer {}", "note", "request",
                 "A request is a page or note that already links to it."),
    CHECK: Kind("Check against the sources", "{1} on {0}", "page", "doubt",
                "A doubt is a specific that the page's notes do not hold, or a quote that is not verbatim."),
    MERGE: Kind("Merge likely duplicates", "{} would free {}", "merge", "shared name",
                "They may be homonyms instead: then remove the alias, or rename one."),
    MEND: Kind("Mend the other findings", "{1} under {0}", "rule", "finding", "lint-probe.py explains each."),
}  # fmt: skip


def place(file: str, line: int | None = None, text: str | None = None) -> dict[str, Any]:
    return {"file": file, "line": line, "text": text}
