"""What a dead link may mean. All advice on dead links asks here, before anyone is told to write the page."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from functools import cache, cached_property

from wikiprobe.parse.document import Document
from wikiprobe.text.names import last_segment, skeleton, stem_of, without_hash_suffix, without_md
from wikiprobe.text.paths import MOST_CANDIDATES, Index, PathIndex, folder_of, index_by, is_attachment, is_markdown
from wikiprobe.text.variants import abbreviates, name_parts, numbers_in, root_of, roots_in, without_gloss
from wikiprobe.vault.layout import usual_names
from wikiprobe.vault.links.near import BY_ALIAS, BY_NAME, Guess
from wikiprobe.vault.links.reader import Link, is_citation_number

BY_PATH, BY_FILE_NAME, BY_SIMILAR_NAME, BY_LABEL = "path", "file name", "similar name", "label"
_DATE_DIGITS = 6
_FEWEST_WORDS_OF_AN_OPENING = 4
_SUFFIX = re.compile(r"\.(?:py|ts|rs|go|sh|c|h|cc|cpp|java|json|ya?ml|toml|csv|html?|docx|ipynb)\Z", re.I)
_EXAMPLES = ("link", "links", "wikilink", "wikilinks", "page", "page name", "page title", "name", "title", "slug")
_KINDS_OF_THING = (
    *("concept", "entity", "page", "overview", "summary", "project", "pattern", "framework", "library", "tool"),
    *("operator", "protocol", "algorithm", "method", "technique", "mechanism", "function"),
)
_FEW_NAMESAKES = 3
_MOST_WORDS, _HALF_THE_WORDS, _SOME_WORDS = 0.66, 0.5, 0.33  # of those of both names
_MOST_COMPARED = 200


class Lookalikes:
    def __init__(
        self, paths: PathIndex, folders: Collection[str], pages: Sequence[Document], others: Sequence[Document]
    ) -> None:
        """`paths` and `folders` are all the vault's, and `others` the wiki's files that are no pages."""
        self._paths, self._folders, self._pages, self._others = paths, folders, pages, others
        self._documents = {document.path: document for document in (*pages, *others)}
        self._page_paths = {page.path for page in pages}
        self._page_folders = {last_segment(folder_of(page.path)).lower() for page in pages}
        self._page_folders.update(usual_names.PAGE_FOLDERS)
        self._sharing_words = cache(lambda name, least: self._groups[0].sharing_words(name, least))
        self._beyond_near = cache(self._look_up)

    def meant_by(self, link: Link) -> Guess | None:
        """Of a dead link. It may be the link's own page, if the link bears that page's very name."""
        found = link.resolution
        if by_path := self._by_path(link):
            return Guess(by_path, BY_PATH)
        if found.via == BY_NAME:
            return Guess(tuple(path for path in found.candidates if path != link.file) or found.candidates, BY_NAME)
        for guess in self._guesses(link):
            if guess and (paths := tuple(path for path in guess.candidates if self._may_mean(link, path, guess.via))):
                return Guess(paths, guess.via)
        return None

    def _by_path(self, link: Link) -> tuple[str, ...]:
        """The files whose path ends in the folders and the name that the link gives."""
        steps = _steps(link.target)
        found = self._paths.by_tail("/".join(steps)) if len(steps) > 1 else []
        return tuple(path for path in found[:MOST_CANDIDATES] if path != link.file)

    def _guesses(self, link: Link) -> Iterator[Guess | None]:
        found = link.resolution
        yield Guess(found.candidates, found.via) if found.via else None
        yield self._beyond_near(link.target)
        asks_for_a_page = self.asks_for_a_page(link)
        if (link.is_wikilink or asks_for_a_page) and (labelled := self._own_names.get(root_of(link.label))):
            yield Guess(tuple(labelled[:MOST_CANDIDATES]), BY_LABEL)
        if asks_for_a_page:
            # Less will do for a neighbour's alias, which is covered somewhere, and for one word: `tags`, `user-tags`.
            least = _HALF_THE_WORDS if found.via == BY_ALIAS or len(roots_in(link.name)) == 1 else _MOST_WORDS
            yield Guess(self._sharing_words(link.name, least), BY_SIMILAR_NAME)

    def _may_mean(self, link: Link, path: str, via: str) -> bool:
        """Models give a page its neighbours' names as aliases: `editions` is not the page `edition-2023`."""
        numbers = {number for number in numbers_in(without_hash_suffix(stem_of(path))) if len(number) < _DATE_DIGITS}
        is_a_neighbour = path in self._page_paths and not numbers.issubset(numbers_in(link.name))
        if path in self._documents and _cites_a_note(link.target):
            return False
        return path != link.file and not (is_a_neighbour and via in (BY_ALIAS, BY_SIMILAR_NAME))

    def asks_for_a_page(self, link: Link) -> bool:
        """Rule out a picture, a note, a folder, a citation number, and a word that stands where an address should."""
        target, name = link.target, last_segment(link.target)
        if is_citation_number(target) or not skeleton(name) or link.name in _EXAMPLES or "://" in target:
            return False
        if target.endswith("/") or (target.strip("/") in self._folders and "/" in target):
            return False
        if target.lower() in self._page_folders:
            return False
        folder = last_segment(folder_of(target)).lower()
        may_be_a_file = not link.is_wikilink and folder not in self._page_folders
        if is_attachment(name) or (may_be_a_file and _SUFFIX.search(name)) or link.is_cut_by_a_hash:
            return False
        if folder.strip(".") and folder not in self._page_folders:  # `[[TCP/IP]]` is a name, and no path
            return link.is_wikilink and not is_markdown(name) and folder not in self._other_folders
        return link.is_wikilink or is_markdown(name) or "/" in target

    def nearest_to(self, link: Link) -> str | None:
        """Give a page whose name is too far from the link's for a guess, but shares words with it."""
        return next(iter(self._sharing_words(link.name, _SOME_WORDS)), None)

    def page_name(self, link: Link) -> str:
        """Of a link that asks for a page: without its folders, but `TCP/IP` stays whole."""
        folder = last_segment(folder_of(link.target)).lower()
        is_a_path = not folder.strip(".") or folder in self._page_folders
        return without_md(last_segment(link.target) if is_a_path else link.target)

    @cached_property
    def _other_folders(self) -> set[str]:
        return {*(last_segment(folder).lower() for folder in self._folders), *usual_names.NOTE_FOLDERS}

    def _look_up(self, target: str) -> Guess | None:
        steps = _steps(target)
        if not steps:
            return None
        means_a_page = len(steps) > 1 and steps[-2].lower() in self._page_folders
        if not means_a_page and 0 < len(found := self._paths.by_tail(steps[-1])) <= _FEW_NAMESAKES:
            return Guess(tuple(found), BY_FILE_NAME)
        name = without_md(steps[-1]).removesuffix(".html")
        for names in self._groups[: 1 if means_a_page else None]:
            if found := names.like(name):
                return Guess(tuple(found[:MOST_CANDIDATES]), BY_SIMILAR_NAME)
        # A gloss in brackets may be long, and may hold a slash: `[[VGG (VGG-16 / VGG-19)]]`.
        return self._look_up(target.partition(" (")[0]) if " (" in target and target.endswith(")") else None

    @cached_property
    def _groups(self) -> list[_Names]:
        return [_Names(self._pages, with_aliases=False), _Names(self._others, with_aliases=True)]

    @cached_property
    def _own_names(self) -> Index:
        return index_by((root_of(name), page.path) for page in self._pages for name in (page.stem, page.title))


class _Names:
    def __init__(self, documents: Sequence[Document], *, with_aliases: bool) -> None:
        """A name that is only like a page's alias is too far from that page."""
        self._index = index_by(
            (root_of(name), document.path)
            for document in documents
            for name in dict.fromkeys([*_names(document), *(document.aliases if with_aliases else ())])
        )
        self._sorted = sorted(self._index)
        self._documents = documents

    @cached_property
    def _by_word(self) -> dict[str, list[tuple[str, set[str], set[str]]]]:
        """Each document with the words of its stem and of its title."""
        found: dict[str, list[tuple[str, set[str], set[str]]]] = {}
        for document in self._documents:
            named = document.path, roots_in(document.stem), roots_in(document.title)
            for word in named[1] | named[2]:
                found.setdefault(word, []).append(named)
        return found

    def sharing_words(self, name: str, least: float) -> tuple[str, ...]:
        """The likest first. Three words that all stand in a stem and its title are enough too."""
        words, scores = roots_in(name), {}
        for word in (word for word in words if not word.isdigit()):  # Many pages share a date.
            for path, of_stem, of_title in self._by_word.get(word, [])[:_MOST_COMPARED]:
                has_all = len(words) > 2 and words <= of_stem | of_title
                scores[path] = max(
                    least * has_all, *(len(words & own) / len(words | own) for own in (of_stem, of_title))
                )
        ranked = sorted((path for path in scores if scores[path] >= least), key=lambda path: (-scores[path], path))
        return tuple(ranked[:_FEW_NAMESAKES])

    def like(self, name: str) -> list[str]:
        """A long name may also be the opening of a longer one."""
        for key in map(root_of, _with_shorter_forms(name)):
            if key in self._index:
                return self._index[key]
        if len(name_parts(name)) < _FEWEST_WORDS_OF_AN_OPENING:
            return []
        start = bisect_left(self._sorted, opening := root_of(name))
        longer = [key for key in self._sorted[start : start + MOST_CANDIDATES] if key.startswith(opening)]
        return list(dict.fromkeys(path for key in longer for path in self._index[key]))


def _cites_a_note(target: str) -> bool:
    return usual_names.has_folder(folder_of(target), usual_names.RAW_FOLDERS)


def _steps(target: str) -> list[str]:
    return [step for step in target.split("/") if step not in ("", ".", "..")]


def _names(document: Document) -> Iterator[str]:
    stem = last_segment(folder_of(document.path)) if usual_names.is_main_file(document.path) else document.stem
    yield from _with_shorter_forms(stem)
    yield from (document.title, *without_gloss(document.title), *document.field("name"))


def _with_shorter_forms(name: str) -> list[str]:
    """Also without a suffix that adds nothing: its own initials, a date, or the kind of thing that it is."""
    *rest, suffix = name_parts(name) or [""]
    start = " ".join(rest)
    adds_nothing = (
        suffix in _KINDS_OF_THING or abbreviates(suffix, start) or (suffix.isdigit() and len(suffix) >= _DATE_DIGITS)
    )
    return [name, *without_gloss(name), *[start] * bool(rest and adds_nothing)]
