"""The findings of lint that a change brought."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from urllib.parse import unquote

from wikiprobe.check.change import Change
from wikiprobe.check.finding import Finding
from wikiprobe.framework.actions import Location
from wikiprobe.parse.document import Document
from wikiprobe.probes.lint import rule as lint
from wikiprobe.probes.lint.duplicate_rules import near_duplicate
from wikiprobe.probes.lint.index_rules import stale_index
from wikiprobe.probes.lint.measure import measure_lint
from wikiprobe.probes.lint.page_rules import duplicate_concept
from wikiprobe.probes.lint.registry import RULES
from wikiprobe.text.names import stem_of
from wikiprobe.vault.model import Vault

_SAID_OTHERWISE = ("stale-page",)  # `note-changed` names the note, and the pages that rest on it.
_PAGE_RULES = {name for name, rule in RULES.items() if rule.pages}
_MOST_NAMES = 100  # Searching every page for more names than this takes longer than reading its links.

_Key = tuple[str, str, str, str]


def new_lint_findings(change: Change, ignore: Collection[str]) -> list[Finding]:
    ignored = {*ignore, *_SAID_OTHERWISE}
    within_reach = change.touched | _may_be_broken(change)
    on_pages = measure_lint(change.after, ignored | (RULES.keys() - _PAGE_RULES), only=within_reach)
    on_the_vault = measure_lint(change.after, ignored | _PAGE_RULES, only=change.after.files.keys())
    found = [
        (finding, place)
        for finding in (*on_pages.findings, *on_the_vault.findings)
        for place in _places(finding)
        if place.file in within_reach or finding.subject in change.touched
    ]
    known = _known_before(change, [one for one in found if one[1].file not in change.added])
    # Of several alike, those on lines that the file had before are the known ones.
    found.sort(key=lambda one: not _is_on_an_old_line(change, one[1]))
    new: list[Finding] = []
    for finding, place in found:
        if known[key := _key(finding, place, change)]:
            known[key] -= 1
        else:
            new.append(_as_finding(finding, place))
    return _once_for_a_pair(new, change)


def _places(finding: lint.Finding) -> list[Location]:
    """A finding that stands for several places may be old in some of them, and new in others."""
    if finding.rule == near_duplicate.id:
        return [Location(finding.file, finding.line)]
    if finding.rule == stale_index.id and finding.also and not finding.also[0].line:
        return list(finding.also)
    return [Location(finding.file, finding.line), *finding.also]


def _key(finding: lint.Finding, place: Location, change: Change) -> _Key:
    return finding.rule, change.new_path(place.file), change.new_path(finding.subject), ""


def _known_before(change: Change, found: list[tuple[lint.Finding, Location]]) -> Counter[_Key]:
    """Only the rules that have found something run on the earlier side."""
    if not (change.before and found):
        return Counter()
    rules = {finding.rule for finding, _ in found}
    files = {change.old_path(place.file) for _, place in found}
    on_pages = measure_lint(change.before, RULES.keys() - (rules & _PAGE_RULES), only=files)
    on_the_vault = measure_lint(change.before, RULES.keys() - (rules - _PAGE_RULES), only=change.before.files.keys())
    earlier = (*on_pages.findings, *on_the_vault.findings)
    return Counter(_key(finding, place, change) for finding in earlier for place in _places(finding))


def _is_on_an_old_line(change: Change, place: Location) -> bool:
    now = change.after.document_at(place.file)
    then = change.before and change.before.document_at(change.old_path(place.file))
    return bool(now and then and now.text_of_line(place.line or 1) in then.text)


def _as_finding(finding: lint.Finding, place: Location) -> Finding:
    message = finding.message
    if finding.rule == stale_index.id and place.file != finding.file:
        message = f"{finding.file} does not list this page; add it"
    is_minor = RULES[finding.rule].is_minor
    return Finding(
        finding.level, finding.rule, place.file, place.line or 1, message, finding.subject, is_minor=is_minor
    )


def _once_for_a_pair(findings: list[Finding], change: Change) -> list[Finding]:
    """Two pages on one subject are one finding, which stands on the one that came later."""

    def age(path: str) -> int:
        return 0 if path in change.added else 1 if path in change.touched else 2

    titles = sorted((one for one in findings if one.kind == duplicate_concept.id), key=lambda one: -age(one.file))
    named = {one.file for one in titles}
    kept = list({one.subject: one for one in titles}.values())
    for one in findings:
        if one.kind == near_duplicate.id and age(one.subject) < age(one.file):
            one = one._replace(file=one.subject, subject=one.file, message=one.message.replace(one.subject, one.file))
        if one.kind != duplicate_concept.id and not (one.kind == near_duplicate.id and one.file in named):
            kept.append(one)
    return kept


def _may_be_broken(change: Change) -> set[str]:
    """List the untouched files that name something which the change took away, or that have lost a link to them."""
    before, after = change.before, change.after
    if before is None:
        return set()
    names = {stem_of(path) for path in before.files.keys() - after.files.keys()}
    names.update(stem_of(path) for path in change.edited if path in after.notes)
    unlinked: set[str] = set()
    for path in (*change.edited, *change.removed, *change.renamed):
        if path in before.layout.wiki_files and (then := before.document_at(path)):
            now = after.document_at(change.new_path(path))
            if not (now and path in after.files) or _has_lost_a_target(then, now):
                names.update((then.stem, *then.names))
            unlinked |= _opened(before, then) - (_opened(after, now) if now else set())
    taken = {stem_of(path).lower() for path in before.layout.wiki_files}
    names.update(stem_of(path) for path in change.added if stem_of(path).lower() in taken)
    return unlinked | set(_naming(after, names))


def _has_lost_a_target(then: Document, now: Document) -> bool:
    """A link may go by a page's title or alias, and may lead to a heading or a block in it."""
    headings = {heading.title for heading in then.headings} - {heading.title for heading in now.headings}
    return bool(headings or set(then.names) - set(now.names) or then.body.count(" ^") > now.body.count(" ^"))


def _opened(vault: Vault, document: Document) -> set[str]:
    return {link.resolution.path for link in vault.links(document) if link.resolution.path}


def _naming(vault: Vault, names: set[str]) -> Iterator[str]:
    """A link can spell a name in many ways, but each of them has the name's words."""
    wanted = [name.casefold().replace("_", " ").replace("-", " ").split() for name in names]
    for document in (*vault.pages, *vault.source_pages, *vault.other_documents) if names else ():
        text = document.text.casefold()
        text = unquote(text).casefold() if "](" in text and "%" in text else text
        if len(names) > _MOST_NAMES or any(all(word in text for word in words) for words in wanted):
            yield document.path
