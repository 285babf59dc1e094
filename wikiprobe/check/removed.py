"""What a change took out of the wiki: sentences that now stand nowhere, and tags, aliases and sources."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher

from wikiprobe.check.change import Change, PageChange, sentences_of, wording, wordings
from wikiprobe.check.finding import Finding
from wikiprobe.framework.actions import LEAD
from wikiprobe.parse.document import Document
from wikiprobe.parse.places import URL
from wikiprobe.parse.statements import plain_statements
from wikiprobe.stats import grouped
from wikiprobe.text.names import skeleton
from wikiprobe.text.passages import Passage, PassageIndex
from wikiprobe.text.phrases import count, some
from wikiprobe.text.specifics.finder import Finder
from wikiprobe.text.specifics.forms import without_markup
from wikiprobe.text.terms import size_in_words, terms

_REWORDED = 0.5  # A sentence was only reworded if a few new sentences of its page hold this share of its words.
_SAID_AGAIN = 0.75  # It was a repeat, or has moved, if any one sentence of the changed pages holds this share.
_FEWEST_WORDS = 5  # Less than this is a label, not a statement.
_LABEL_WORDS = 3
_A_FEW = 3  # sentences
_NEAREST = 5
_FRAGMENT = 20  # characters


def removed_text(change: Change, unfounded: Collection[str]) -> Iterator[Finding]:
    """It is no loss if one of the `unfounded` sentences, which no note bears out, is replaced by another."""
    if not any(page.removed for page in change.pages):
        return
    kept = PassageIndex(sentence for page in change.pages for sentence in sentences_of(page.after))
    gone = [list(_gone(page, kept)) for page in change.pages]
    elsewhere = _on_untouched_pages(change, [one for sentences in gone for one in sentences])
    replaceable = {wording(without_markup(text)) for text in unfounded}
    for page, sentences in zip(change.pages, gone):
        if not (lost := [one for one in sentences if wording(one.text) not in elsewhere]):
            continue
        path, line, how = lost[0].file, 1, "the page was removed, with"
        if page.before and page.after:
            places = _places_after(page.before, page.after)
            lost = [one for one in lost if not (places[one.line][1] and wording(one.text) in replaceable)]
            path, line, how = page.after.path, places[lost[0].line][0] if lost else 1, "lost"
        if lost:
            message = f"{how} {count(len(lost), 'sentence')} that the wiki now has nowhere"
            yield Finding(LEAD, "text-removed", path, line, message, evidence=lost, is_minor=_is_rewritten(page, lost))


def _is_rewritten(page: PageChange, lost: Sequence[Passage]) -> bool:
    """Where most of what a page lost is plainly said again, the rest has most often been said in other words."""
    return len(page.removed) - len(lost) > max(len(lost), _A_FEW) and len(page.added) > len(lost)


def _gone(page: PageChange, kept: PassageIndex) -> Iterator[Passage]:
    added = PassageIndex(page.added if page.removed else ())
    own_words = plain_statements(page.before, link_text=False).split("\n") if page.before and page.removed else []
    for sentence in page.removed:
        wanted = terms(sentence.text)
        # A line of links with a label states nothing. The sentence may go on in the next line.
        unlinked = wanted & terms(" ".join(own_words[sentence.line - 1 : sentence.line + 1]))
        is_a_statement = size_in_words(wanted) >= _FEWEST_WORDS and size_in_words(unlinked) > _LABEL_WORDS
        if is_a_statement and added.cover(wanted).share < _REWORDED:
            nearest = (terms(one.text) for one in kept.best(sentence.text, _NEAREST))
            if not any(len(wanted & held) >= _SAID_AGAIN * len(wanted) for held in nearest):
                yield sentence


def _on_untouched_pages(change: Change, sentences: Sequence[Passage]) -> set[str]:
    """Only a page that has the start or the end of such a sentence is cut into sentences."""
    if not sentences:
        return set()
    by_fragment = grouped(
        (fragment, wording(one.text)) for one in sentences for fragment in (one.text[:_FRAGMENT], one.text[-_FRAGMENT:])
    )
    finder, found = Finder(by_fragment), set[str]()
    for page in (*change.after.pages, *change.after.source_pages):
        if wanted := {one for fragment in finder.offsets(page.body) for one in by_fragment[fragment]} - found:
            found |= wanted & wordings(sentences_of(page))
    return found


def _places_after(before: Document, after: Document) -> dict[int, tuple[int, bool]]:
    """For each old line, give the line at its place in the new page, and whether new text stands there."""
    old, new = before.text.split("\n"), after.text.rstrip().split("\n")
    return {
        number + 1: (min(start + 1, len(new)), how == "replace")
        for how, first, last, start, _ in SequenceMatcher(None, old, new).get_opcodes()
        for number in range(first, last)
    }


def lost_fields(change: Change) -> Iterator[Finding]:
    # A source that is no longer there, or never was, is rightly dropped.
    losses = [loss for loss in change.lost_origins() if loss.what in change.after.files or URL.match(loss.what)]
    sources = grouped((loss.file, loss.what) for loss in losses)
    # An alias has to go when its subject gets a page of its own.
    new_names = {skeleton(name) for old, new, *_ in change.pages if new and not old for name in (new.stem, new.title)}
    for before, after, _, _ in change.pages:
        if before and after:
            lost = {
                "sources": sources.get(before.path, []),
                "aliases": [one for one in _lacking(before.aliases, after.names) if skeleton(one) not in new_names],
                "tags": _lacking(before.tags, after.tags),
            }
            gained = {"aliases": _lacking(after.aliases, before.names), "tags": _lacking(after.tags, before.tags)}
            swapped = {field for field, values in gained.items() if values}  # That is most often meant.
            for field, values in lost.items():
                if values:
                    message = f"its {field} no longer hold {some(values, 5)}"
                    line = after.line_of_field(field)
                    yield Finding(LEAD, "field-lost", after.path, line, message, field, is_minor=field in swapped)


def _lacking(old: Sequence[str], new: Sequence[str]) -> list[str]:
    kept = set(map(skeleton, new))
    return [value for value in old if skeleton(value) not in kept]
