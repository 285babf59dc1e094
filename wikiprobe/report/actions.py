"""What to do next, from the probes' JSON: kind by kind, and within a kind by effect."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from wikiprobe.framework.actions import CHECK, INGEST, KINDS, MEND, MERGE, Action, place
from wikiprobe.output.json_text import Json
from wikiprobe.probes.rebuild.actions import link_actions
from wikiprobe.report.probes import Probes, measured
from wikiprobe.text.names import plugin_slug
from wikiprobe.text.phrases import count, some
from wikiprobe.vault.model import Vault

_DOUBTFUL_QUOTES = ("absent", "altered", "elsewhere")
_MOST_CLAIMS_TO_A_NAME = 4  # one that more pages claim is a tag
_DEAD_LINK, _SAME_TITLE = "broken-wikilink", "duplicate-concept"  # findings with actions of their own


def rank_actions(vault: Vault, probes: Probes) -> list[Action]:
    found: list[Action] = []
    if rebuild := measured(probes, "rebuild"):
        found += link_actions(vault, rebuild)
    found += _notes(measured(probes, "picker"), measured(probes, "coverage"))
    for name, actions_of in (("claim", _doubts), ("lint", _findings)):
        if probe := measured(probes, name):
            found += actions_of(probe)
    found += _merges(measured(probes, "designator-span"), measured(probes, "lint"))
    order = list(KINDS)
    return sorted(found, key=lambda action: (order.index(action.kind), -action.size))


def _notes(picker: Json, coverage: Json) -> Iterator[Action]:
    """In many vaults nothing links to a note. Then the one that mentions most pages leads."""
    mentioned = Counter(dict(coverage.get("gaps_by_note", ())))
    for wanted in sorted(picker.get("ingest_next", ()), key=lambda wanted: -mentioned[wanted["note"]]):
        note = wanted["note"]
        askers = " and ".join(count(len(wanted[key]), key[:-1]) for key in ("pages", "notes") if wanted[key])
        unasked = (
            f"could add to {count(mentioned[note], 'page')} that it mentions" if mentioned[note] else "adds a source"
        )
        files = [place(file) for file in [*wanted["pages"], *wanted["notes"]] or [note]]
        effect = f"answers {askers}" if askers else unasked
        yield Action(INGEST, f"Ingest {note}", wanted["asked_by"], effect, files, {"note": note})


def _doubts(claim: Json) -> Iterator[Action]:
    quotes: dict[str, list[Json]] = {}
    for quote in claim["quote_list"]:
        if quote["verdict"] in _DOUBTFUL_QUOTES:
            quotes.setdefault(quote["file"], []).append(quote)
    for page in claim["pages"]:
        file, specifics, quoted = page["file"], page["unverified"], quotes.get(page["file"], [])
        parts = [count(len(specifics), "unverified specific")] if specifics else []
        parts += [count(len(quoted), "doubtful quote")] if quoted else []
        if parts:
            files = [place(file, doubt["line"], doubt["text"]) for doubt in (*specifics, *quoted)]
            details = {"page": file, "origins": page["origins"]}
            yield Action(CHECK, f"Check {file}", len(files), f"settles {' and '.join(parts)}", files, details)


def _merges(span: Json, lint: Json) -> Iterator[Action]:
    """Pages that share one alias and nothing else are more often neighbours than duplicates."""
    groups: dict[tuple[str, ...], dict[str, bool]] = {}  # pages -> name -> whether it is a stem or a title
    for shared in (*span.get("designators", ()), *span.get("within_folder_designators", ())):
        files = tuple(page["file"] for page in shared["pages"])
        if len(files) <= _MOST_CLAIMS_TO_A_NAME:
            groups.setdefault(files, {})[shared["name"]] = any(page["by"] == "stem" for page in shared["pages"])
    by_title: dict[str, list[str]] = {}
    for finding in lint.get("findings", ()):
        if finding["rule"] == _SAME_TITLE:
            by_title.setdefault(finding["subject"], []).append(finding["file"])
    for title, titled in by_title.items():
        groups.setdefault(tuple(titled), {})[plugin_slug(title) or title] = True
    for files, names in sorted(groups.items()):
        if len(names) > 1 or any(names.values()):
            effect = f"frees {count(len(names), 'shared name')}"
            places = [place(file, text=some(list(names))) for file in files]
            title = f"Merge {some(files[:-1])} and {files[-1]}"
            yield Action(MERGE, title, len(names), effect, places, {"names": list(names)})


def _findings(lint: Json) -> Iterator[Action]:
    by_rule: dict[str, list[Json]] = {}
    for finding in lint["findings"]:
        if finding["rule"] not in (_DEAD_LINK, _SAME_TITLE) and finding["severity"] != "info":
            by_rule.setdefault(finding["rule"], []).append(place(finding["file"], finding["line"], finding["message"]))
    for rule, files in by_rule.items():
        title = f"Mend {rule} in {some(list(dict.fromkeys(file['file'] for file in files)), 1)}"
        yield Action(MEND, title, len(files), f"clears {count(len(files), 'finding')}", files, {"rule": rule})
