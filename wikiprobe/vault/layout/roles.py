"""The rule that joins the two readings within the wiki.

What the owner has stated holds. Then comes what the vault declares, and the links settle the rest. Where the links
clearly say otherwise than a declaration, the declaration stands and the layout is unsure.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence

from wikiprobe.parse.document import Document
from wikiprobe.parse.places import FIELD
from wikiprobe.stats import grouped
from wikiprobe.text.names import last_segment
from wikiprobe.text.paths import is_markdown, prefix, top_folder
from wikiprobe.text.phrases import count, some
from wikiprobe.vault.layout import declared, usual_names
from wikiprobe.vault.layout.linked import FolderLinks
from wikiprobe.vault.layout.model import OTHER, PAGE, SOURCE_PAGE, SOURCES, Doubt, FileRole
from wikiprobe.vault.layout.samples import Folder
from wikiprobe.vault.layout.stated import key_for_loose_files

IN_THE_WIKI = FileRole(PAGE, "in the wiki, and nothing shows another role")
_RECORDS = FileRole(OTHER, "templates, tests or the compiler's own records")
_LOOSE = FileRole(OTHER, "it lies in the vault's root, and is not written like a page")
_ARCHIVED = FileRole(OTHER, "an archive to which the pages do not link")
_FEWEST_DECLARED, _FEWEST_UNCONNECTED = 10, 30


def declared_role(folder: Folder, wiki: str) -> str | None:
    """Give the role that the folder's name or most of its files declare."""
    roles = Counter(found.role for file in folder.sample if (found := declared.role_of_file(file.document, wiki)))
    return next((role for role, number in roles.items() if 2 * number > len(folder.sample)), None)


def folders_of_the_wiki(links: FolderLinks, wiki: str, is_stated: Callable[[Folder], bool]) -> list[Folder]:
    """A wiki's own folder holds little else. In the vault's root, a folder must show that it belongs."""
    inside = [folder for folder in links.folders if prefix(folder.path).startswith(prefix(wiki))]
    if wiki:
        notes = [one for one in inside if links.is_surely_notes(one) and one.path != wiki]
        return [one for one in inside if one not in notes or is_stated(one) or declared_role(one, wiki)]
    usual = [one for one in inside if not usual_names.is_scaffolding(one.path + "/")]
    usual = [one for one in usual if not usual_names.has_folder(one.path, ("clippings",))]
    if any(usual_names.plain(one.top) in usual_names.SUMMARY_FOLDERS for one in usual):
        usual = [one for one in usual if not _is_called_sources(one)]  # Those are what the summaries sum up.
    seeds = [
        one for one in inside if is_stated(one) or (one in usual and declared_role(one, "") in (PAGE, SOURCE_PAGE))
    ]
    members = links.wiki_around(seeds, usual) if seeds else next(iter(links.wikis(usual)), [])
    if not (links.size(members) and any(map(links.origin_places, members))):
        # There are too few links to tell by, so the names decide.
        named = (one for one in usual if usual_names.plain(one.top) not in usual_names.ROOT_NOTES)
        members += [one for one in named if one not in members and not links.holds_notes(one)]
    members += [one for one in usual if _is_called_sources(one) and one not in members and not links.holds_notes(one)]
    tops = {folder.top for folder in members if folder.path}
    near = [one for one in usual if one.path and one.top in tops and not links.holds_notes(one)]
    return list(dict.fromkeys([*members, *near]))


def _is_called_sources(folder: Folder) -> bool:
    return usual_names.plain(folder.top) in usual_names.SOURCE_FOLDERS


def _is_typed_as_summaries(folder: Folder) -> bool:
    return folder.share(lambda file: declared.is_typed_as_a_summary(file.document)) > 0.5


def left_outside(links: FolderLinks, members: Sequence[Folder], others: Iterable[Folder]) -> list[Doubt]:
    """Doubt the wiki's bounds if it links to a folder beside it whose files are declared as its own and cite notes.

    Summaries that were taken for notes would seem to verify the pages that were written from them.
    """
    declared_as = {one: SOURCE_PAGE if _is_called_sources(one) else declared_role(one, "") for one in others}
    return [
        Doubt(
            "source_pages",
            f"the files in {folder.path}/ lie outside the wiki, but are written like its {role}s; under [roles] in "
            f'wikiprobe.toml, write "{folder.path}" = "{role.replace(" ", "-")}s", "notes" or "other"',
            sorted(filter(is_markdown, folder.files)),
        )
        for folder, role in declared_as.items()
        if role in (PAGE, SOURCE_PAGE) and role and folder.path
        if links.is_wanted(folder, members)
        if links.names_notes(folder) or usual_names.has_folder(folder.path, usual_names.SUMMARY_FOLDERS)
    ]


def declared_roles(documents: Sequence[Document], wiki: str, is_compiled: bool) -> dict[str, FileRole]:
    """`is_compiled` says that a known compiler wrote the wiki."""
    roles = {one.path: found for one in documents if (found := declared.role_of_file(one, wiki))}
    undeclared = [document for document in documents if document.path not in roles]
    by_name = {"sources", "source"} if not wiki else set()
    has_source_pages = any(found.role == SOURCE_PAGE for found in roles.values())
    naming_notes = None if has_source_pages else declared.folder_naming_notes(undeclared, wiki)
    for document in documents if is_compiled else undeclared:
        top = top_folder(document.path, wiki)
        if is_compiled and top.lower() in usual_names.NOT_PAGE_FOLDERS:
            roles[document.path] = _RECORDS
        elif document.path not in roles and usual_names.plain(top) in by_name:
            roles[document.path] = FileRole(SOURCE_PAGE, declared.BY_NAME)
        elif document.path not in roles and top == naming_notes:
            roles[document.path] = FileRole(SOURCE_PAGE, "most name a note in `source_file` or `source_path`")
    return roles


class JoinedRoles:
    """The role of each Markdown file in a wiki that no known compiler wrote, and the doubts about them."""

    def __init__(
        self,
        documents: Sequence[Document],
        wiki: str,
        links: FolderLinks,
        members: Sequence[Folder],
        stated: Collection[str],
    ) -> None:
        """`members` are the wiki's folders, and `stated` the files whose role the owner has stated."""
        self._wiki, self._links, self._members = wiki, links, members
        self._documents = {document.path: document for document in documents}
        self._declared = declared_roles(documents, wiki, is_compiled=False)
        self._has_source_pages = any(found.role == SOURCE_PAGE for found in self._declared.values())
        self.roles = {path: self._declared.get(path, IN_THE_WIKI) for path in self._documents}
        self.doubts: list[Doubt] = []
        self._set_records_aside()
        self._set_archives_aside()
        if not wiki and not any(folder.path == "" for folder in members):
            loose = (one for one in documents if "/" not in one.path and one.path not in self._declared)
            self.roles.update({one.path: _LOOSE for one in loose if not one.field("sources")})
        open_folders = [folder for folder in members if self._files(folder) - set(stated)]
        for folder in open_folders:
            self._join(folder)
        self._doubt_unconnected(open_folders)
        self._doubt_copies(open_folders)
        if not wiki:
            self._doubt_sources_in_the_root(open_folders)

    def _files(self, folder: Folder, *roles: str) -> set[str]:
        wanted = roles or (PAGE, SOURCE_PAGE)
        return {path for path in folder.files if path in self.roles and self.roles[path].role in wanted}

    def _set_records_aside(self) -> None:
        """A wiki on software may well have a folder of pages about tests or a schema. Those name real sources."""
        sourced = (one for one in self._members if one.share(lambda file: SOURCES in file.listed) > 0.5)
        tops = {top_folder(path, self._wiki) for path in self.roles}
        tops -= {top_folder(one.path + "/", self._wiki) for one in sourced}
        records = {top for top in tops if usual_names.plain(top) in usual_names.RECORD_FOLDERS}
        starts = tuple(f"{prefix(self._wiki)}{top}/" for top in records)
        self.roles.update({path: _RECORDS for path in self.roles if path.startswith(starts)})

    def _set_archives_aside(self) -> None:
        """A wiki on history may have pages about archives. Its other pages link to those."""
        folders = [
            one
            for one in self._members
            if usual_names.has_folder(one.path[len(self._wiki) :], usual_names.ARCHIVE_FOLDERS)
        ]
        others = [one for one in self._members if one not in folders]
        for folder in folders if others else ():
            if not self._links.is_wanted(folder, others):
                self.roles.update(dict.fromkeys(self._files(folder), _ARCHIVED))

    def _join(self, folder: Folder) -> None:
        links, pages = self._links, self._files(folder, PAGE)
        if links.is_surely_notes(folder) and not (links.has_raw or folder.fields):
            self._doubt(folder, "notes", "are long, are cited and cite nothing", "notes")
        elif len(self._files(folder, SOURCE_PAGE)) > len(pages):
            is_named = usual_names.has_folder(folder.path, usual_names.SOURCE_FOLDERS)
            if not is_named and links.has_several_sources(folder):
                self._doubt(folder, "source_pages", "each draw on several sources", "pages")
        elif len(pages) >= _FEWEST_DECLARED and _is_typed_as_summaries(folder):
            self._doubt(folder, "source_pages", "have the type of a summary", "source-pages")
        elif found := links.as_source_pages(folder, [one for one in self._members if one is not folder]):
            is_undeclared = declared_role(folder, self._wiki) is None
            if found.is_clear and is_undeclared and (self._files(folder, SOURCE_PAGE) or not self._has_source_pages):
                self._make_source_pages(pages, found.why)
            elif self._is_worth_a_doubt(folder, found.is_clear, is_undeclared):
                if is_undeclared and not self._has_source_pages and links.are_named_after_sources(folder):
                    self._make_source_pages(pages, "each is named after a source of its own")
                    self._doubt(folder, "source_pages", "are in no page's list of sources", "pages")
                else:
                    self._doubt(folder, "source_pages", f"look like summaries, as {found.why}", "source-pages")
        elif not self._has_source_pages and (place := links.source_place(folder)) and place.kind == FIELD:
            bearers = {path for path in pages if self._documents[path].field(place.name)}
            if (found := links.source_pages_among(folder, bearers)) and found.is_clear:
                self._make_source_pages(bearers, found.why)

    def _is_worth_a_doubt(self, folder: Folder, is_clear: bool, is_undeclared: bool) -> bool:
        """Many a page has just one source, so the sign must be strong where the vault says otherwise."""
        if not self._links.own_sources(folder) or 10 * len(folder.files) < len(self.roles):
            return False
        if self._has_source_pages:
            return is_undeclared and self._links.names_notes(folder) and self._links.are_named_after_sources(folder)
        return is_undeclared or is_clear

    def _make_source_pages(self, paths: Iterable[str], why: str) -> None:
        self.roles.update({path: FileRole(SOURCE_PAGE, why) for path in paths if path not in self._declared})

    def _doubt(self, folder: Folder, figure: str, sign: str, other_role: str) -> None:
        source_pages = self._files(folder, SOURCE_PAGE)
        read_as = "source pages" if 2 * len(source_pages) > len(self._files(folder)) else "pages"
        line = f'"{self._key(folder)}" = "{other_role}"'
        text = (
            f"the files in {prefix(folder.path) or 'the root'} are read as {read_as}, but {sign}; "
            f'under [roles] in wikiprobe.toml, write {line} or "{read_as.replace(" ", "-")}"'
        )
        self.doubts.append(Doubt(figure, text, sorted(source_pages) if other_role == "pages" else ()))

    def _key(self, folder: Folder) -> str:
        return key_for_loose_files(folder.path) if folder.path == self._wiki else folder.path

    def _doubt_sources_in_the_root(self, folders: Sequence[Folder]) -> None:
        """In the vault's root, `sources` holds notes as often as source pages, so its name alone is not enough."""
        untyped = (one for one in folders if _is_called_sources(one) and declared_role(one, "") is None)
        unproven = [one for one in untyped if not (self._links.own_sources(one) or self._links.names_notes(one))]
        if sum(len(self._files(one)) for one in unproven) >= _FEWEST_DECLARED:
            top = Folder(unproven[0].top, frozenset().union(*(one.files for one in unproven)), [])
            self._doubt(top, "notes", "name no source of their own", "notes")

    def _doubt_unconnected(self, folders: Sequence[Folder]) -> None:
        """Reports, logs and mirrored documents are pages only by lying in the wiki. Many of them change its figures."""
        core = [folder for folder in self._members if declared_role(folder, self._wiki) in (PAGE, SOURCE_PAGE)]

        def is_apart(folder: Folder) -> bool:
            is_like_a_page = self._links.origin_places(folder) and self._links.links_into(folder, core) >= 0.2
            return not (folder in core or is_like_a_page or self._links.is_wanted(folder, core))

        paths = [path for folder in filter(is_apart, folders) for path in self._files(folder, PAGE)]
        declared_pages = sum(len(self._files(folder, PAGE)) for folder in core)
        if declared_pages >= _FEWEST_DECLARED and len(paths) >= max(_FEWEST_UNCONNECTED, declared_pages / 2):
            tops = Counter(prefix(self._wiki) + top_folder(path, self._wiki) for path in paths)
            keys = [key_for_loose_files(self._wiki) if top.endswith(".") else top for top, _ in tops.most_common()]
            text = (
                f"{count(len(paths), 'file')} in {some(keys, 5)} are read as pages, but have few links to or from the "
                f'other pages; under [roles] in wikiprobe.toml, write lines such as "{keys[0]}" = "other" or "pages"'
            )
            self.doubts.append(Doubt("pages", text))

    def _doubt_copies(self, folders: Sequence[Folder]) -> None:
        """A backup or a site's copy has the file names of the pages, and would count each of them twice."""
        paths = [path for folder in folders for path in self._files(folder, PAGE)]
        names = grouped((top_folder(path, self._wiki), last_segment(path)) for path in sorted(paths))
        holders = Counter(name for of_top in names.values() for name in set(of_top))
        repeated = {top: sum(holders[name] > 1 for name in of_top) for top, of_top in names.items() if top != "."}
        tops = [top for top, number in repeated.items() if number >= max(_FEWEST_DECLARED, len(names[top]) / 2)]
        if keys := [prefix(self._wiki) + top for top in tops]:
            text = (
                f"most files in {some(keys, 5)} have a namesake in another folder, and may be copies; under [roles] "
                f'in wikiprobe.toml, write lines such as "{keys[-1]}" = "other" or "pages"'
            )
            self.doubts.append(Doubt("pages", text))
