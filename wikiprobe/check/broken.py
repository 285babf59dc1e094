"""The findings of lint that a change brought."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from wikiprobe.check.change import Change
from wikiprobe.check.finding import Finding
from wikiprobe.framework.actions import FAULT, Location
from wikiprobe.parse.document import Document
from wikiprobe.probes.lint import rule as lint
from wikiprobe.probes.lint.context import LintContext
from wikiprobe.probes.lint.measure import measure_lint
from wikiprobe.probes.lint.registry import RULES
from wikiprobe.stats import grouped
from wikiprobe.text.names import fold, stem_of
from wikiprobe.text.paths import folder_of
from wikiprobe.text.phrases import some
from wikiprobe.vault.model import Vault

_SAID_OTHERWISE = {"stale-page"}  # `note-changed` names the note, and the pages that rest on it.
_DEAD, _INDEX, _UNLINKED, _FIELD = "broken-wikilink", "stale-index", "unlinked-page", "missing-field"
_SAME_TITLE, _SAME_TEXT = "duplicate-concept", "near-duplicate"
_NO_LONGER_LISTS = "it no longer lists"
_FEWEST_NEIGHBOURS = 5  # Fewer may share a field by chance.
_MOST_NAMES = 100  # Searching every page for more names than this takes longer than reading its links.


class _Found(NamedTuple):
    """A finding that stands for several places may be old in some of them, and new in others."""

    finding: lint.Finding
    place: Location


def new_lint_findings(change: Change, ignore: Collection[str]) -> list[Finding]:
    arrived = change.added.union(change.renamed.values())
    cut_off, exposed = arrived | _lost_a_link(change), _naming(change.after, _lost_names(change))
    found = [
        one
        for one in _lint(change.after, RULES.keys() - ignore - _SAID_OTHERWISE, change.touched | exposed, cut_off)
        if _could_be_its_doing(one, change, exposed, cut_off)
    ]
    known = _known_before(change, [one for one in found if one.place.file not in change.added])
    earlier = LintContext(change.before or change.after)
    new = []
    # Of several alike, those on lines that the file had before are the known ones.
    for one in sorted(found, key=lambda one: not _is_on_an_old_line(change, one.place)):
        key = _key(one, change)
        if known[key]:
            known[key] -= 1
        else:
            new.append(_as_finding(one, change, earlier))
    return _once_for_a_pair(_once_for_an_index(new), change)


def _lint(vault: Vault, rules: set[str], pages: set[str], cut_off: set[str]) -> Iterator[_Found]:
    """A rule about the whole vault may file a finding under another page than the one that is to blame."""
    on_pages = {name for name in rules if RULES[name].pages}
    runs = (on_pages, pages), (rules & {_UNLINKED}, cut_off), (rules - on_pages - {_UNLINKED}, vault.files.keys())
    for names, only in runs:
        for finding in measure_lint(vault, RULES.keys() - names, only=only).findings if names and only else ():
            own = [Location(finding.file, finding.line)]
            lists_pages = finding.rule == _INDEX and finding.also and not finding.also[0].line
            places = own if finding.rule == _SAME_TEXT else finding.also if lists_pages else [*own, *finding.also]
            yield from (_Found(finding, place) for place in places)


def _could_be_its_doing(found: _Found, change: Change, exposed: set[str], cut_off: set[str]) -> bool:
    """Some rules go by what is usual in the wiki, so they may begin to fire on a page that is no worse than it was."""
    finding, path = found.finding, found.place.file
    if finding.rule == _UNLINKED or (finding.rule == _INDEX and path != finding.file):
        return path in cut_off
    if finding.rule == _FIELD and change.before and (then := change.before.document_at(change.old_path(path))):
        return finding.subject in then.fields
    return not change.touched.isdisjoint((path, finding.subject)) or (path in exposed and finding.level == FAULT)


def _key(found: _Found, change: Change) -> tuple[str, str, str]:
    return found.finding.rule, change.new_path(found.place.file), change.new_path(found.finding.subject)


def _known_before(change: Change, found: list[_Found]) -> Counter[tuple[str, str, str]]:
    """Only the rules that have found something run on the earlier side."""
    if not change.before:
        return Counter()
    files = {change.old_path(one.place.file) for one in found}
    return Counter(_key(one, change) for one in _lint(change.before, {one.finding.rule for one in found}, files, files))


def _is_on_an_old_line(change: Change, place: Location) -> bool:
    now = change.after.document_at(place.file)
    then = change.before and change.before.document_at(change.old_path(place.file))
    return bool(now and then and now.text_of_line(place.line or 1) in then.text)


def _as_finding(found: _Found, change: Change, earlier: LintContext) -> Finding:
    finding, path = found.finding, found.place.file
    level, message, is_minor = finding.level, finding.message, finding.is_minor
    if finding.rule == _INDEX and path != finding.file:
        if path not in change.touched:
            return Finding(level, _INDEX, finding.file, 1, _NO_LONGER_LISTS, path)
        message = f"{finding.file} does not list this page; add it"
    elif finding.rule == _DEAD and (new_path := _renamed_target(change, path, finding.subject)):
        message = f"[[{finding.subject}]] leads nowhere, as this change renamed it; link to {new_path}"
    elif finding.rule == _UNLINKED:
        is_minor = is_minor or bool(finding.also)  # In this wiki most pages have no link to them.
    elif finding.rule == _FIELD and path in change.added and (page := change.after.document_at(path)):
        neighbours, fields = earlier.fields_of_neighbours(page)
        if fields[finding.subject] == neighbours >= _FEWEST_NEIGHBOURS:
            level, is_minor = FAULT, False
    return Finding(level, finding.rule, path, found.place.line or 1, message, finding.subject, is_minor=is_minor)


def _renamed_target(change: Change, path: str, target: str) -> str | None:
    """Give the new path of the file that a link opened before the change."""
    if not (change.before and change.renamed):
        return None
    return change.renamed.get(change.before.resolver.resolve(target, folder_of(change.old_path(path))).path or "")


def _once_for_an_index(findings: list[Finding]) -> list[Finding]:
    """An index that has dropped untouched pages is to blame, and they are not."""
    dropping = [one for one in findings if one.message == _NO_LONGER_LISTS]
    kept = [one for one in findings if one.message != _NO_LONGER_LISTS]
    for first, *others in grouped((one.file, one) for one in dropping).values():
        pages = some([one.subject for one in (first, *others)])
        kept.append(first._replace(message=f"{_NO_LONGER_LISTS} {pages}; restore the entries"))
    return kept


def _once_for_a_pair(findings: list[Finding], change: Change) -> list[Finding]:
    """Two pages on one subject are one finding, which stands on the one that came later."""

    def age(path: str) -> int:
        return 0 if path in change.added else 1 if path in change.touched else 2

    titles = sorted((one for one in findings if one.kind == _SAME_TITLE), key=lambda one: -age(one.file))
    named = {one.file for one in titles}
    kept = list({one.subject: one for one in titles}.values())
    for one in findings:
        if one.kind == _SAME_TEXT and age(one.subject) < age(one.file):
            one = one._replace(file=one.subject, subject=one.file, message=one.message.replace(one.subject, one.file))
        if one.kind != _SAME_TITLE and not (one.kind == _SAME_TEXT and one.file in named):
            kept.append(one)
    return kept


def _earlier_files(change: Change) -> Iterator[tuple[Vault, Document, Document | None]]:
    """Yield each file of the wiki that changed or went, as it was and as it is."""
    if before := change.before:
        for path in before.layout.wiki_files.intersection([*change.edited, *change.removed, *change.renamed]):
            if then := before.document_at(path):
                yield before, then, change.after.document_at(change.new_path(path))


def _lost_a_link(change: Change) -> set[str]:
    def opened(vault: Vault, document: Document | None) -> set[str]:
        return {link.resolution.path or "" for link in vault.links(document)} if document else set()

    lost: set[str] = set()
    for before, then, now in _earlier_files(change):
        gone = set(then.text.split("\n")).difference(now.text.split("\n") if now else ())
        if any("[" in line or line in then.head for line in gone):  # The earlier side's links are costly to resolve.
            lost |= opened(before, then) - opened(change.after, now)
    return lost


def _lost_names(change: Change) -> set[str]:
    """List the names by which a link or a citation of an untouched file may no longer reach what it did."""
    if not change.before:
        return set()
    names = {stem_of(path) for path in change.before.files.keys() - change.after.files.keys()}
    names.update(stem_of(path) for path in change.edited if path in change.after.notes)
    for _, then, now in _earlier_files(change):
        if now is None or now.path != then.path or _has_lost_a_target(then, now):
            names.update((then.stem, *then.names))
    return names


def _has_lost_a_target(then: Document, now: Document) -> bool:
    """A link may go by a page's title or alias, and may lead to a heading or a block in it."""
    headings = {heading.title for heading in then.headings} - {heading.title for heading in now.headings}
    return bool(headings or set(then.names) - set(now.names) or then.body.count(" ^") > now.body.count(" ^"))


def _naming(vault: Vault, names: set[str]) -> set[str]:
    """A link can spell a name in many ways, but each of them has the name's words."""
    wanted = {tuple(fold(name).split()) for name in names}
    found = set()
    for document in (*vault.pages, *vault.source_pages, *vault.other_documents) if names else ():
        text = (unquote(document.text) if "](" in document.body else document.text).casefold()
        if len(wanted) > _MOST_NAMES or any(all(word in text for word in words) for words in wanted):
            found.add(document.path)
    return found
