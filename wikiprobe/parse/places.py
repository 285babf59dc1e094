"""The places in a file that point at other files: fields, sections, labelled lines, footnotes and citation markers.

Nothing here knows what a place is for. The layout decides that, by where its entries lead.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple
from urllib.parse import unquote

from wikiprobe.parse import markdown
from wikiprobe.parse.frontmatter import Fields, texts
from wikiprobe.parse.markdown import citations
from wikiprobe.parse.markdown.sections import LABELLED_LINE, labelled_span, plain_title
from wikiprobe.text.names import LETTER_OR_DIGIT, nfc
from wikiprobe.text.paths import NOTE_SUFFIXES

FIELD, SECTION, LINE, FOOTNOTES, MARKERS, MANIFEST, LINKS = (
    "field", "section", "line", "footnotes", "citation markers", "a manifest", "links in the text",
)  # fmt: skip
INLINE = "citation"
URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*://|web:")
# A source may be a recording or a slide deck, which is never read as a note but is a file all the same.
_SUFFIXES = "|".join(
    [*(suffix[1:] for suffix in NOTE_SUFFIXES), "doc|rtf|odt|epub|pptx?|xlsx?|csv|jsonl?|ipynb|mp[34]|tex"]
)
_FILE_NAME = re.compile(rf"\.(?:{_SUFFIXES})\Z", re.I)
_PATH_ENDS = re.compile(rf"\.(?:{_SUFFIXES})(?![\w/-]|\.\w)|/(?=`)")
_WRITTEN_URL = re.compile(r"https?://[^\s<>()\[\]`\"\0，。；）]*[^\s<>()\[\]`\"\0，。；）.,;:*]")
_BEFORE_A_PATH = re.compile(r"[\s(\[<\"'*|:：（，、]")
_INLINE_CITATION = re.compile(r"[(\[（]([^\W\d][\w ]{0,19})[:：] ?([^()\[\]（）\n]{1,300})[)\]）]")
_BETWEEN_NAMES = re.compile("[,;，；、]")
_FOOTNOTE = re.compile(r" {0,3}\[\^([^\]\s]+)\]:")
_ITEM = re.compile(r"[ \t>]*(?:[-*+][ \t]|\d{1,9}[.)][ \t]|\|)")
_TEXT_LINE = re.compile(r"\n(?![#\n]|[ \t]{2}|\[\^|[-*_=|: \t\0]*(?:\n|\Z))")
_LONGEST_VALUE = 500  # A value with more characters is an abstract.
_LONGEST_LEAD = 32  # So many characters may precede the link that an item is about: `- builds on: [[tea]]`.


class Place(NamedTuple):
    kind: str
    name: str = ""

    def __str__(self) -> str:
        if self.kind == FIELD:
            return f"the field `{self.name}`"
        return f'the {self.kind} "{self.name}"' if self.name else self.kind


class Reference(NamedTuple):
    text: str  # It has no link syntax.
    is_link: bool
    start: int = -1  # This is an offset in the body.
    end: int = -1


class Shape(NamedTuple):
    """How much of a stretch of text is a list of what it points at."""

    lines: int = 0
    items: int = 0  # These lines point somewhere, and are list items or hold little else.
    led: int = 0  # These items open with what they point at.
    words: int = 0  # The items hold so many characters besides what they point at.

    def plus(self, other: Shape) -> Shape:
        return Shape(*map(sum, zip(self, other)))


class PlaceEntries(NamedTuple):
    entries: list[Reference]
    shape: Shape = Shape()


def is_file_name(text: str) -> bool:
    return bool(_FILE_NAME.search(text[-10:]))


def entries(values: Iterable[str]) -> Iterator[str]:
    """Yield what the values of a field point at, without link syntax."""
    return (entry.text for value in values if value for entry in _entries_of(value))


@lru_cache(maxsize=4096)  # The pages of one note list the same sources.
def _entries_of(value: str) -> list[Reference]:
    if "[[" in value and (inner := markdown.WIKILINK.findall(value)):
        targets = [markdown.link_target(link.partition("|")[0]) for link in inner]
    elif "](" in value and (links := list(markdown.markdown_links(value))):
        targets = [destination if URL.match(destination) else decoded(destination) for *_, destination in links]
    else:
        return [Reference(value.replace("\\", "/"), False)]
    return [Reference(target.replace("\\", "/"), True) for target in targets if target]


def labelled_urls(text: str) -> list[str]:
    """List the URLs that follow a label, as in `Source: https://…`."""
    rests = (text[slice(*labelled_span(text, label))] for label in LABELLED_LINE.finditer(text))
    return [url[0] for rest in rests if (url := _WRITTEN_URL.search(rest))]


def decoded(destination: str) -> str:
    return nfc(unquote(destination.removeprefix("file://").partition("#")[0]))


def in_field(value: Any) -> list[Reference]:
    """Of a mapping only the link or path counts, else the URL, else its first value: the rest describes that."""
    if isinstance(value, list) and not all(isinstance(item, str) for item in value):
        return [entry for item in value for entry in in_field(item)]
    is_a_count = isinstance(value, str) and value.isdecimal() and len(value) < 4  # `sources: 5` names no source.
    found = texts(value) if value and not is_a_count else []
    if isinstance(value, dict):
        local = [text for text in found if "[[" in text or (is_file_name(text) and not URL.match(text))]
        found = local or [text for text in found if URL.match(text)] or found[:1]
    return [entry for text in found for entry in _entries_of(text)]


def in_fields(fields: Fields, parent: str = "") -> dict[Place, PlaceEntries]:
    """The parts of a mapping go by dotted names, unless it is one source with its details."""
    found: dict[Place, PlaceEntries] = {}
    for name, value in fields.items():
        if isinstance(value, dict) and any(not isinstance(part, str) for part in value.values()):
            found.update(in_fields(value, f"{parent}{name}."))
        elif listed := [entry for entry in in_field(value) if len(entry.text) <= _LONGEST_VALUE]:
            found[Place(FIELD, parent + name)] = PlaceEntries(listed)
    return found


def links_in(body: str, visible: str) -> list[Reference]:
    links = markdown.links(body, visible)
    return [Reference(target, True, start, end) for start, end, raw in links if (target := markdown.link_target(raw))]


@lru_cache(maxsize=256)
def _end_of_label(name: str) -> re.Pattern[str]:
    """Its last word is found far quicker than all the labels of a text are."""
    return re.compile(re.escape(name.rpartition(" ")[2]) + r"[-\s]{0,40}?(?:[:：*_]|$)", re.M)


class _Line(NamedTuple):
    """A line that points somewhere."""

    start: int
    entries: list[Reference]
    is_item: bool
    is_led: bool
    words: int


class BodyReferences:
    """What a file's text points at, and from where."""

    def __init__(self, body: str, visible: str, headings: Sequence[markdown.Heading] = ()) -> None:
        """`headings` are those that open a section."""
        self._body, self._visible, self._headings = body, visible, headings

    @cached_property
    def places(self) -> dict[Place, PlaceEntries]:
        """List every place, which is needed only for the files from which the layout is learnt."""
        found: dict[Place, PlaceEntries] = {}

        def add(place: Place, entries: list[Reference], shape: Shape) -> None:
            earlier = found.get(place) or PlaceEntries([])
            earlier.entries.extend(entries)
            found[place] = PlaceEntries(earlier.entries, earlier.shape.plus(shape))

        for place, start, end in (*self._labelled(), *self.sections):
            entries = self._listed(place, start, end)
            if entries or place.kind == SECTION:
                add(place, entries, self.shape(start, end) if entries else Shape())
        for kind in (FOOTNOTES, INLINE, MARKERS):
            for place, entry in self._citations(kind):
                add(place, [entry], Shape())
        return found

    def at(self, wanted: Place) -> list[Reference]:
        """Give the entries of one place, and read no more of the text than that takes."""
        if wanted.kind not in (SECTION, LINE):
            return [entry for place, entry in self._citations(wanted.kind) if place == wanted]
        if wanted.kind == LINE and not _end_of_label(wanted.name).search(self._visible.casefold()):
            return []
        found = []
        for place, start, end in self.sections if wanted.kind == SECTION else self._labelled():
            if place == wanted:
                part = BodyReferences(self._body[start:end], self._visible[start:end])
                is_plain = place.kind == SECTION and "[^" not in part._body  # No line of it can be left out.
                entries = part.entries if is_plain else part._listed(place, 0, end - start)
                found += [Reference(text, is_link, start + a, start + b) for text, is_link, a, b in entries]
        return found

    def shape(self, start: int, end: int) -> Shape:
        items = [line for line in self._between(start, end) if line.is_item]
        lines = max(len(_TEXT_LINE.findall("\n" + self._visible[start:end])), len(items))
        return Shape(lines, len(items), sum(line.is_led for line in items), sum(line.words for line in items))

    @property
    def sections(self) -> list[tuple[Place, int, int]]:
        ends = [len(self._body)] * 7  # For each level, this is where the next heading of that or a higher one is.
        found = []
        for start, end, level, title in reversed(self._headings):
            found.append((Place(SECTION, plain_title(title)), end, ends[level]))
            ends[level:] = [start] * (7 - level)
        return found[::-1]

    def _labelled(self) -> Iterator[tuple[Place, int, int]]:
        """A label is about its own line, or else about the list below it."""
        visible, listed_to = self._visible, 0
        for label in LABELLED_LINE.finditer(visible):
            if label["callout"] and label.start() < listed_to:
                continue
            start, end = labelled_span(visible, label)
            if visible.find("\n", start, end) < 0:
                start = label.start()
            listed_to = max(listed_to, end)
            yield Place(LINE, plain_title(label["label"])), start, end

    def _listed(self, place: Place, start: int, end: int) -> list[Reference]:
        """The list below a label counts only if its first item points somewhere."""
        lines = self._between(start, end)
        if lines and place.kind == LINE and lines[0].start > start:
            above = self._visible[start : lines[0].start]
            lines = lines if lines[0].is_item and not above.strip() else []
        return [entry for line in lines for entry in line.entries]

    def _citations(self, kind: str) -> Iterator[tuple[Place, Reference]]:
        """Yield what footnotes name, or citations like `(source: tea.pdf, p. 3)`, or markers like `^[tea.md]`."""
        body, visible = self._body, self._visible
        if kind == FOOTNOTES and "[^" in body:
            for start, entries in self.by_line():
                yield from ((Place(FOOTNOTES), entry) for entry in entries if _FOOTNOTE.match(body, start))
        elif kind == INLINE:
            for citation in _INLINE_CITATION.finditer(visible):
                for name in (name.strip(" `") for name in _BETWEEN_NAMES.split(body[slice(*citation.span(2))])):
                    if is_file_name(name) and not URL.match(name):
                        yield Place(INLINE, plain_title(citation[1])), Reference(name, False, *citation.span(2))
        elif kind == MARKERS and "^[" in visible:
            files = dict.fromkeys(one.file for marker in citations.markers(visible) for one in marker.citations)
            yield from ((Place(MARKERS), Reference(file, False)) for file in files if is_file_name(file))

    def by_line(self) -> Iterator[tuple[int, list[Reference]]]:
        """Yield where each line that points somewhere starts, with its entries."""
        found: list[Reference] = []
        start = end = 0
        for entry in self.entries:
            if entry.start >= end:
                if found:
                    yield start, found
                start, found = self._body.rfind("\n", 0, entry.start) + 1, []
                end = self._end_of_line(entry.start)
            found.append(entry)
        if found:
            yield start, found

    def _end_of_line(self, position: int) -> int:
        end = self._body.find("\n", position)
        return len(self._body) if end < 0 else end

    def _between(self, start: int, end: int) -> list[_Line]:
        return self._lines[bisect_left(self._lines, (start,)) : bisect_left(self._lines, (end,))]

    @cached_property
    def _lines(self) -> list[_Line]:
        """Footnotes are left out, as they belong to no section."""
        body, lines = self._body, []
        for start, found in self.by_line():
            if _FOOTNOTE.match(body, start):
                continue
            after = "".join(body[one.end : other.start] for one, other in zip(found, found[1:]))
            after += body[found[-1].end : self._end_of_line(found[0].start)]
            words = len(after) if LETTER_OR_DIGIT.search(after) else 0
            is_led = found[0].start - start <= _LONGEST_LEAD
            is_item = bool(_ITEM.match(body, start)) or (is_led and words <= _LONGEST_LEAD * len(found))
            lines.append(_Line(start, found, is_item, is_led, words))
        return lines

    @cached_property
    def entries(self) -> list[Reference]:
        """List the links, URLs and paths in their order."""
        body, visible = self._body, self._visible
        found = links_in(body, visible)
        if "://" in visible:
            found += [Reference(url[0], False, *url.span()) for url in _WRITTEN_URL.finditer(visible)]
        found.sort(key=lambda entry: entry.start)
        starts, paths, covered = [entry.start for entry in found], [], 0
        for suffix in _PATH_ENDS.finditer(body):
            before = bisect_left(starts, suffix.start())
            if not (before and found[before - 1].end >= suffix.end()):
                covered = max(covered, found[before - 1].end if before else 0)
                if path := self._path_ending_at(suffix.end(), covered):
                    paths.append(path)
                covered = suffix.end()
        return sorted(found + paths, key=lambda entry: entry.start) if paths else found

    def _path_ending_at(self, end: int, earliest: int) -> Reference | None:
        """A path may hold spaces between backticks, and where it is all that follows a label or a bullet."""
        body = self._body
        start = max(earliest, end - _LONGEST_VALUE)
        start = max(start, body.rfind("\n", start, end) + 1)
        lead = body[start:end]
        if body.startswith("]]`", end) and "/" in (linked := lead.rpartition("`[[")[2]) and "`[[" in lead:
            return Reference(linked, False, end - len(linked), end)
        if not self._visible[start : end + 2].strip("\0\n") and body[end : end + 1] != "`":
            return None  # It stands in a block of code.
        footnote = _FOOTNOTE.match(lead)
        opening = footnote or LABELLED_LINE.match(lead) or _ITEM.match(lead)
        rest = lead[opening.end() :].strip() if opening else ""
        if body[end : end + 1] == "`":
            path = lead.rpartition("`")[2]
        elif "^[" in lead[lead.rfind("]") + 1 :]:
            return None
        elif "/" in rest.partition(" ")[0] and body[end : end + 1] in ("", "\n"):
            path = rest
        else:
            path = _BEFORE_A_PATH.split(lead)[-1]
        return (
            Reference(path.replace("\\", "/"), False, end - len(path), end)
            if "/" in path or path == rest or footnote
            else None
        )
