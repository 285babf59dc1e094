"""The options under which a vault, or another copy of it, keeps the layout that it has now."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from wikiprobe.text.paths import folder_of, index_by, is_markdown, prefix
from wikiprobe.vault.layout import declared
from wikiprobe.vault.layout.model import NAVIGATION, NOTE, OTHER, PAGE, SOURCE_PAGE
from wikiprobe.vault.layout.options import ROLE_WORDS, VaultOptions
from wikiprobe.vault.layout.set_aside import SET_ASIDE
from wikiprobe.vault.layout.stated import key_for_loose_files
from wikiprobe.vault.model import Vault

_WORDS = {role: word for word, role in ROLE_WORDS.items()}
_MEASURED = (PAGE, SOURCE_PAGE, NOTE)


def pinned_options(vault: Vault) -> VaultOptions:
    """The [roles] table takes the place of the flags that name folders. Only notes outside the vault keep theirs."""
    layout = vault.layout
    roles = {path: found.role for path, found in layout.roles.items() if found not in SET_ASIDE}
    are_all_inside = all(vault.holds(vault.files[path]) for path in layout.files(NOTE))
    if not are_all_inside and vault.options.notes:
        roles = {path: role for path, role in roles.items() if role != NOTE}
    table = dict(_lines(vault, roles, "", sorted(roles)))
    return vault.options._replace(
        wiki=layout.wiki or ".",
        page_folders=(),
        sources_folder=(),
        notes=() if are_all_inside else vault.options.notes,
        roles={key: _WORDS[role] for key, role in table.items()},
    )


def _lines(vault: Vault, roles: dict[str, str], folder: str, paths: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield a line for the loose files of a folder, and one for each folder in it. A mixed one is taken apart."""
    start = prefix(folder)
    loose = [path for path in paths if folder_of(path) == folder]
    if loose:
        yield from _with_exceptions(vault, roles, key_for_loose_files(folder), loose)
    inner = index_by(
        (start + path[len(start) :].partition("/")[0], path) for path in paths if folder_of(path) != folder
    )
    for child, held in inner.items():
        kinds = {(roles[path], folder_of(path)) for path in held if _is_telling(vault, roles[path], path)}
        is_mixed = len({role for role, _ in kinds}) > 1 and any(holder != child for _, holder in kinds)
        holds_notes = any(one.startswith(child + "/") for one in vault.layout.note_folders)
        if prefix(vault.layout.wiki).startswith(child + "/") or (holds_notes and not is_mixed):
            yield from _lines(vault, roles, child, held)
        elif is_mixed:
            # The folder gets one line for most of its files, so that one word still corrects them all.
            inner_lines = list(_lines(vault, roles, child, held))
            usual = Counter(roles[path] for path in held if _is_telling(vault, roles[path], path)).most_common(1)[0][0]
            others = tuple(key.removesuffix("*.*") for key, role in inner_lines if role != usual)
            yield child, usual
            yield from ((key, role) for key, role in inner_lines if role != usual or _is_within_any(key, others))
        else:
            yield from _with_exceptions(vault, roles, child, held)


def _is_within_any(key: str, others: Sequence[str]) -> bool:
    """Whether one of the other keys would take this key's files if it had no line. `folder/` stands for loose files."""
    return any(key.startswith(other + "/") or folder_of(key) + "/" == other for other in others) or ": " in key


def _is_telling(vault: Vault, role: str, path: str) -> bool:
    """An index, an attachment or a second form of a note is recognised under any line."""
    return role in _MEASURED or (role == OTHER and is_markdown(path) and not _is_among_notes(vault, path))


def _is_among_notes(vault: Vault, path: str) -> bool:
    return any(folder and path.startswith(folder + "/") for folder in vault.layout.note_folders)


def _with_exceptions(vault: Vault, roles: dict[str, str], key: str, paths: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Source pages among pages are named by their type where that tells them apart, so that new ones are read alike."""
    telling = [path for path in paths if _is_telling(vault, roles[path], path)]
    counts = Counter(roles[path] for path in telling)
    usual = PAGE if counts[PAGE] and counts[SOURCE_PAGE] else max(sorted(counts), key=counts.__getitem__, default=None)
    if usual == NOTE and not _is_among_notes(vault, paths[0]) and vault.layout.note_folders not in ([], [""]):
        usual = OTHER  # These are single files that the wiki cites.
    if usual is None:
        usual = NOTE if _is_among_notes(vault, paths[0]) else _role_without_pages(vault, roles, paths)
    yield key, usual
    for path in paths:
        if path in telling and roles[path] != usual:
            yield (_key_by_type(vault, path) if roles[path] == SOURCE_PAGE else None) or path, roles[path]
        elif roles[path] == NAVIGATION and usual == OTHER and path in vault.layout.wiki_files and "/" in path:
            yield path, NAVIGATION


def _role_without_pages(vault: Vault, roles: dict[str, str], paths: Sequence[str]) -> str:
    """A folder that holds only an index so far is likely to get pages, which must not be taken for navigation."""
    if not any(roles[path] == NAVIGATION for path in paths) or paths[0] not in vault.layout.wiki_files:
        return OTHER
    if "/" not in paths[0]:
        return OTHER
    by_name = declared.role_of_folder(folder_of(paths[0]), vault.layout.wiki)
    return by_name or (PAGE if len(paths) == 1 or folder_of(paths[0]) == vault.layout.wiki else NAVIGATION)


def _key_by_type(vault: Vault, path: str) -> str | None:
    document = vault.document_at(path)
    if document is None or not (kind := declared.type_of(document))[1]:
        return None
    return None if kind in vault.shared(_types_of_pages) else ": ".join(kind)


def _types_of_pages(vault: Vault) -> set[tuple[str, str]]:
    return set(map(declared.type_of, vault.pages))
