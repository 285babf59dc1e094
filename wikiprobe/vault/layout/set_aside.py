"""Files that are not measured wherever they lie: excluded ones, the copies that syncing leaves, and our own output."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fnmatch import translate

from wikiprobe.inputs.files import Unreadable, read_opening
from wikiprobe.inputs.json_values import value_at
from wikiprobe.parse.document import Document
from wikiprobe.text.names import nfc
from wikiprobe.text.paths import is_markdown
from wikiprobe.vault.files.store import Store
from wikiprobe.vault.layout.model import NOTE, OTHER, PAGE, SOURCE_PAGE, FileRole

EXCLUDED = FileRole(OTHER, "--exclude-path")
CONFLICT_COPY = FileRole(OTHER, "a copy from a sync conflict")
HIDDEN_IN_OBSIDIAN = FileRole(OTHER, "among Obsidian's excluded files")
OUR_OUTPUT = FileRole(OTHER, "written by wikiprobe")
SET_ASIDE = (EXCLUDED, CONFLICT_COPY, HIDDEN_IN_OBSIDIAN, OUR_OUTPUT)
_OUR_OPENING = re.compile(
    r"\ufeff?(?:## wikiprobe report\r?\n|# wikiprobe [0-9.]+ · "
    r"|# (?:Blind pairs,|Duels,|Marks for) sheet [0-9a-f]{8}|<!doctype html>.*<title>[^<]*wikiprobe report<)",
    re.S | re.I,
)
_OPENING = 1024
# Syncthing; Dropbox, Nextcloud, ownCloud and Obsidian Sync.
_CONFLICT = re.compile(
    r"\.sync-conflict-\d{8}-\d{6}|\([^()/]*conflict(?:ed)? copy[^()/]*\)|_conflict-\d{8}-\d{6}", re.I
)
_NUMBERED_COPY = re.compile(r"(.+)(?: [2-9]| \([1-9]\))(\.\w+)")  # iCloud and Google Drive make these.
_RUNAWAY = re.compile(r"\)[*+{]|(?:.*[*+]){5}")  # Such a pattern could take for ever to fail.


def exclusion(globs: Sequence[str]) -> Callable[[str], bool]:
    """A glob may start at any folder, and one that names a folder takes all in it."""
    if not globs:
        return lambda path: False
    cleaned = [nfc(glob).replace("\\", "/").removeprefix("./").strip("/") for glob in globs]
    spellings = [form for glob in cleaned for form in (glob, glob.replace("**/", ""))]
    starts = [start + glob for glob in spellings for start in ("", "*/")]
    pattern = re.compile("|".join(translate(glob + end) for glob in starts for end in ("", "/*")))
    return lambda path: bool(pattern.match(path))


def conflict_copies(store: Store, paths: Iterable[str]) -> Iterator[str]:
    """`Llama 2.md` beside `Llama.md` is a page of its own, unless most of its lines are the other's too."""
    for path in paths:
        if "onflict" in path and _CONFLICT.search(path):
            yield path
        elif " " in path and is_markdown(path) and (numbered := _NUMBERED_COPY.fullmatch(path)):
            original = numbered[1] + numbered[2]
            copy, first = (store.look_at(one) if original in store.listing.files else None for one in (path, original))
            if copy and first and _is_much_the_same(copy, first):
                yield path


def is_our_output(text: str) -> bool:
    """A report or a sheet that was saved in the vault names pages, and would change the next one's figures."""
    return bool(_OUR_OPENING.match(text, 0, _OPENING))


def opens_like_our_output(location: str) -> bool:
    return is_our_output(read_opening(location, _OPENING).decode("utf-8", "replace"))


def _is_much_the_same(copy: Document, first: Document) -> bool:
    own, other = ({line for line in one.body.split("\n") if line.strip() and line[0] != "#"} for one in (copy, first))
    return (copy.title == first.title or own == other) and 2 * len(own & other) >= len(own) > 0


def hidden_in_obsidian(
    store: Store, roles: Mapping[str, FileRole], find_ingested: Callable[[], Collection[str]], warnings: list[str]
) -> dict[str, FileRole]:
    """Owners also hide notes or a whole wiki just to keep them out of Obsidian's search, so such filters are idle."""
    found: dict[str, FileRole] = {}
    if filters := list(_obsidian_filters(store, list(roles), warnings)):
        pages, sources, notes = ({p for p in roles if roles[p].role == role} for role in (PAGE, SOURCE_PAGE, NOTE))
        needed = sources.union(find_ingested())
        for hidden in filters:
            if needed.isdisjoint(hidden) and 2 * len(hidden & pages) <= len(pages):
                found.update(dict.fromkeys(hidden & (pages | notes), HIDDEN_IN_OBSIDIAN))
    return found


def _obsidian_filters(store: Store, paths: Sequence[str], warnings: list[str]) -> Iterator[set[str]]:
    """Yield the files that each filter under "Excluded files" takes, by their start or as a /regex/."""
    filters = None
    with suppress(Unreadable):
        filters = value_at(store.writer_json(".obsidian/app.json"), "userIgnoreFilters")
    for text in filters if isinstance(filters, list) else []:
        if not isinstance(text, str) or not text.strip():
            continue
        is_pattern = len(text) > 2 and text[0] == text[-1] == "/"
        try:
            if is_pattern and _RUNAWAY.search(text[:200]):
                raise re.error("it is too involved")
            pattern = re.compile(nfc(text[1:-1]) if is_pattern else "^" + re.escape(nfc(text)), re.I)
        except (re.error, OverflowError, RecursionError) as error:
            warnings.append(f"Obsidian's excluded files: {text} was not applied, as {error}; use --exclude-path")
        else:
            yield set(filter(pattern.search, paths))
