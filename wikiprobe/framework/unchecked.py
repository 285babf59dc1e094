"""What a measurement could not check. A gate passes only if it would hold with all of that counted against it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from wikiprobe.parse.prose import is_only_an_address
from wikiprobe.text.phrases import count, inflected, shorten, some
from wikiprobe.vault.layout.model import NOTE
from wikiprobe.vault.model import Vault


class Unchecked(NamedTuple):
    what: str  # A clause that names the files.
    keys: Sequence[str] = ("",)  # The JSON keys that it bears on, with all below them. The empty key is the whole.
    bounds: Mapping[str, tuple[float, float]] = {}  # The least and the most that a key can be, where that is known.

    def bears_on(self, key: str) -> bool:
        return any(not own or f"{key}.".startswith(f"{own}.") for own in (*self.keys, *self.bounds))

    def may_be_under(self, key: str, least: float) -> bool:
        return self.bounds[key][0] < least if key in self.bounds else self.bears_on(key)

    def under(self, parent: str) -> Unchecked:
        """Return the same for a JSON that holds this one under the key `parent`."""
        keys = [f"{parent}.{key}".removesuffix(".") for key in self.keys]
        return Unchecked(self.what, keys, {f"{parent}.{key}": bounds for key, bounds in self.bounds.items()})


def was_read(vault: Vault, path: str) -> bool:
    """A note that is only an address says where a source is, and nothing of what it says."""
    note = vault.notes.read(path) if path in vault.notes else None
    return note is not None and not is_only_an_address(note)


def unread_sources(vault: Vault, path: str) -> list[str]:
    """List the sources of a page or source page that gave no text: URLs, scans, and files that are not there."""
    origins = vault.origins
    unread = [note for note in origins.notes_behind(path) if not was_read(vault, note)]
    if path not in origins.of_page:
        page = vault.document_at(path)
        return origins.named_by(page)[1][:1] if page and not origins.note_of.get(path) else unread
    written = {cited.origin: cited.entry.text for cited in origins.cited_by[path]}
    return unread + sorted(written.get(one, one.name) for one in origins.of_page[path] if one.kind != NOTE)


def with_unread_sources(vault: Vault, paths: Sequence[str], what: str = "could not be checked against a source") -> str:
    """Name these pages, each with the first of its sources that was not read."""
    named = [f"{path} ({shorten(next(iter(unread_sources(vault, path)), 'no source'), 60)})" for path in paths]
    return f"{count(len(paths), 'page')} {inflected(what, len(paths))}: {some(named, 5)}"


def rests_on_the_notes(*keys: str) -> Callable[[object, Vault], Iterator[Unchecked]]:
    """Give `Probe.unchecked` for figures that come from the text of the cited notes."""

    def unchecked(_: object, vault: Vault) -> Iterator[Unchecked]:
        if paths := [page.path for page in (*vault.pages, *vault.source_pages) if unread_sources(vault, page.path)]:
            yield Unchecked(with_unread_sources(vault, paths, "cite[s|] a source that could not be read"), keys)

    return unchecked
