"""The review of a change: each added and each removed sentence, beside the notes and the rest of the wiki."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from wikiprobe.parse.statements import statements
from wikiprobe.review.items import ADDED, REMOVED, Item, Review, is_a_statement, items_of, review_of
from wikiprobe.review.texts import Texts, text_of_note
from wikiprobe.stats import grouped
from wikiprobe.text.passages import Passage, PassageIndex, as_paragraphs, as_sentences
from wikiprobe.text.specifics.forms import squashed
from wikiprobe.text.terms import terms
from wikiprobe.vault.model import Vault

_MOST_NEW_NOTES = 3
_CLOSEST = 3
_CANDIDATES = 20


def review_of_change(
    vault: Vault, new_notes: Sequence[str], added: Sequence[Passage], removed: Sequence[Passage]
) -> Review:
    """`vault` is the changed one. `removed` holds the earlier wording of edited sentences too."""
    pages = {page.path: page for page in (*vault.pages, *vault.source_pages)}
    now = {path: as_sentences(path, statements(page)) for path, page in pages.items()} if added or removed else {}
    added_to = grouped((one.file, one) for one in added)
    removed_from = grouped((one.file, one) for one in removed)
    # An added sentence is never evidence, or an invention on two pages would bear itself out.
    new_wording = {(one.file, squashed(one.text)) for one in added}
    earlier = {
        path: [one for one in stated if (path, squashed(one.text)) not in new_wording] + removed_from.get(path, [])
        for path, stated in now.items()
    }
    texts = Texts(lambda name: _on_their_lines(earlier[name]) if name in earlier else text_of_note(vault, name))
    notes = _NotesOfAChange(vault, new_notes, texts)

    items = []
    wiki = _Wiki(earlier, added)
    for path, sentences in added_to.items():
        before = {one: earlier_one.text for earlier_one, one in zip(now[path], now[path][1:])}
        for item in items_of(ADDED, pages[path], sentences, ()):
            item = replace(item, before=before.get(Passage(path, item.line, item.text), ""))
            items.append(notes.behind(replace(item, others=wiki.closest(item))))
    items.sort(key=lambda item: item.in_full)  # A note is shown again in every part that needs it.
    # What other pages said all along does not make up for a page's loss.
    wiki = _Wiki({**added_to, **{path: now.get(path, []) for path in removed_from}}, removed)
    for file, line, text in removed:
        if is_a_statement(text):
            item = Item(REMOVED, file, line, text, ())
            items.append(replace(item, notes=notes.new_for(text), in_full=notes.few, others=wiki.closest(item)))
    return review_of(items, texts)


def _on_their_lines(sentences: Sequence[Passage]) -> str:
    by_line = grouped((one.line, one.text) for one in sentences)
    return "\n".join(" ".join(by_line.get(line, ())) for line in range(1, max(by_line, default=0) + 1))


class _NotesOfAChange:
    def __init__(self, vault: Vault, new_notes: Sequence[str], texts: Texts) -> None:
        self._vault = vault
        self._new = dict.fromkeys(note for note in new_notes if texts.read(note).strip())
        self.few = tuple(self._new) if len(self._new) <= _MOST_NEW_NOTES else ()
        many = () if self.few else self._new
        self._index = PassageIndex(one for note in many for one in as_paragraphs(note, texts.read(note)))

    def new_for(self, sentence: str) -> tuple[str, ...]:
        """Of many new notes, give only the likeliest."""
        return self.few or tuple(dict.fromkeys(one.file for one in self._index.best(sentence, _MOST_NEW_NOTES)))

    def behind(self, item: Item) -> Item:
        """Give the item its notes. A page may have used a new note without citing it."""
        cited = list(filter(self._vault.notes.has_text, self._vault.origins.notes_behind(item.file)))
        in_full = self.few or tuple(note for note in cited if note in self._new)
        return replace(item, notes=tuple(dict.fromkeys([*in_full, *self.new_for(item.text), *cited])), in_full=in_full)


class _Wiki:
    def __init__(self, stated: dict[str, list[Passage]], asked: Sequence[Passage]) -> None:
        self._stated = stated
        self._terms = terms(" ".join(one.text for one in asked))
        self._index = PassageIndex(self._statements(*stated) if asked else (), only=self._terms)
        self._of_page: dict[str, PassageIndex] = {}

    def _statements(self, *paths: str) -> Iterator[Passage]:
        return (one for path in paths for one in self._stated.get(path, ()) if is_a_statement(one.text))

    def closest(self, item: Item) -> tuple[Passage, ...]:
        """Give the closest statement of the item's own page, and then those of other pages."""
        if item.file not in self._of_page:
            self._of_page[item.file] = PassageIndex(self._statements(item.file), only=self._terms)
        elsewhere = {one.text: one for one in self._index.best(item.text, _CANDIDATES) if one.file != item.file}
        return (*self._of_page[item.file].best(item.text, 1), *list(elsewhere.values())[:_CLOSEST])
