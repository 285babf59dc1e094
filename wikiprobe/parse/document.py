"""The facts of one Markdown file. They are frozen, and each is worked out once, when it is first asked for."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from wikiprobe.parse import markdown
from wikiprobe.parse.frontmatter import Fields, lookup, read_frontmatter, stray_fields, texts
from wikiprobe.parse.markdown.sections import MENTIONS, Section, SectionTitles
from wikiprobe.parse.places import FIELD, BodyReferences, Place, PlaceEntries, Reference, in_field, in_fields
from wikiprobe.text.names import LETTER_OR_DIGIT, fold, stem_of

_SHORT = 4096  # Below this offset, counting newlines is quicker than keeping an index of them.
_LONGEST_OUTLINE = 500  # A file with more characters is not searched for text between its headings.
TO_BE_WRITTEN = re.compile(
    r"^(?:[^\w\n]|_){0,9}(?:(?:TODO|TBD)(?:[:：].{0,80})?|(?i:to ?do|tbd|wip|stub|placeholder|(?:content )?coming soon"
    r"|to be (?:written|added|done|completed|filled in))|待补充|待完善|待定)(?:[^\w\n]|_){0,9}$",
    re.M,
)
# As in Pandoc, no space stands inside the signs and no digit follows them, so two prices are no formula.
_INLINE_MATHS = re.compile(r"(?<!\\)\$[^\s$][^$\n]{0,500}(?<![\s\\])\$(?!\d)|\$\w\$")
_STUB_NOTICE = re.compile(
    r"Auto-generated stub page|Stub created by (?:Fix Dead Links|the ingest candidate)|^> [*_]{0,2}Stub[.*_]{0,3}$",
    re.M,
)


@dataclass(frozen=True, eq=False, init=False)
class Document:
    """Offsets count from the start of `body`; those in the frontmatter are negative."""

    path: str
    stem: str
    head: str  # The frontmatter as it is written.
    body: str
    fields: Fields
    frontmatter_problem: str | None
    is_llmwiki_export: bool
    section_titles: SectionTitles

    def __init__(self, path: str, text: str, titles: SectionTitles) -> None:
        fields, head, problem = read_frontmatter(text)
        exported = fields.get("x-llmwiki") if isinstance(fields, dict) else None  # A plain block nests nothing.
        vars(self).update(
            path=path,
            stem=stem_of(path),
            head=head,
            body=text[len(head) :],
            fields={**fields, **exported} if isinstance(exported, dict) else fields,
            frontmatter_problem=problem,
            is_llmwiki_export=isinstance(exported, dict),
            section_titles=titles,
        )

    def with_titles(self, titles: SectionTitles) -> Document:
        """Return the same file with other headings for its Related and Mentions sections, without parsing it again."""
        other = copy(self)
        vars(other).update(section_titles=titles)
        vars(other).pop("sections", None)
        return other

    def __repr__(self) -> str:
        return f"<Document {self.path}>"

    @property
    def text(self) -> str:
        return self.head + self.body

    def abridged(self, most: int) -> Document:
        """Its start and its end, which is where sources and Related lists stand."""
        if len(self.body) <= most:
            return self
        start, end = self.body[: most // 2].rpartition("\n")[0], self.body[-most // 2 :].partition("\n")[2]
        return Document(self.path, f"{self.head}{start}\n\n{end}", self.section_titles)

    def field(self, name: str) -> list[str]:
        value = lookup(self.fields, name) if "." in name else self.fields.get(name)
        return texts(value) if value else []

    def text_field(self, name: str) -> str:
        values = self.field(name)
        return values[0] if values else ""

    def flag(self, name: str) -> bool:
        return self.text_field(name).lower() == "true"

    @cached_property
    def aliases(self) -> list[str]:
        aliases = self.field("aliases")
        return list(dict.fromkeys(aliases + self.field("alias") if "alias" in self.fields else aliases))

    @cached_property
    def tags(self) -> list[str]:
        return _distinct(tag.lstrip("#") for tag in self.field("tags") + self.field("tag"))

    @cached_property
    def title(self) -> str:
        if declared := self.text_field("title"):
            return declared
        heading = self.title_heading
        if heading and "[[" in heading.title:
            return markdown.with_labels_for_wikilinks(heading.title)
        if heading and heading.title:
            return heading.title
        return self.stem.replace("-", " ")

    @cached_property
    def names(self) -> list[str]:
        return _distinct([self.title, *self.aliases, self.stem.replace("-", " ")])

    @cached_property
    def is_stub(self) -> bool:
        """Whether it is marked as a placeholder."""
        if "stub" in self.head and (self.flag("stub") or self.text_field("status") == "stub"):
            return True
        return "tub" in self.body and bool(_STUB_NOTICE.search(self.body))

    @property
    def is_blank(self) -> bool:
        """Whether it holds only headings, as a click on a dead link leaves it, or a promise to write it."""
        if len(self.body) > _LONGEST_OUTLINE:
            return False
        headings = [(heading.start, heading.end) for heading in self.headings]
        return not LETTER_OR_DIGIT.search(TO_BE_WRITTEN.sub("", markdown.overwrite(self.body, headings, "")))

    @cached_property
    def masked(self) -> markdown.Masked:
        return markdown.mask(self.body)

    @cached_property
    def _visible(self) -> markdown.Masked:
        return markdown.Masked(self.body, []) if markdown.hides_nothing(self.body) else self.masked

    @property
    def visible(self) -> str:
        """This is the body, with at least the code masked that could hide a link or a heading."""
        return self._visible.text

    @property
    def open_fence(self) -> int | None:
        return self._visible.open_fence

    @cached_property
    def headings(self) -> list[markdown.Heading]:
        return markdown.headings(self.body, self._visible)

    @cached_property
    def title_heading(self) -> markdown.Heading | None:
        """This heading names the page, and so opens no section."""
        if opening := markdown.opening_title(self.body):
            return opening
        declared = self.text_field("title")
        if not (declared or markdown.may_have_h1(self.body)) or not self.headings:
            return None
        first = self.headings[0]
        if first.level == 1 and not self.body[: first.start].strip():
            return first
        if declared:
            return first if fold(first.title) == fold(declared) else None
        return next((heading for heading in self.headings if heading.level == 1), None)

    @cached_property
    def sections(self) -> list[Section]:
        return self.section_titles.sections(self.visible, self.headings, self.title_heading)

    @property
    def without_mentions(self) -> str:
        """`visible`, with the Mentions sections masked too: what stands there is the notes' wording."""
        quoted = [(start, end) for kind, start, end in self.sections if kind == MENTIONS]
        return markdown.overwrite(self.visible, quoted, markdown.HIDDEN)

    def is_in_a_heading(self, offset: int) -> bool:
        following = bisect_right(self.headings, (offset + 1,))
        return following > 0 and offset < self.headings[following - 1].end

    def is_in_maths(self, offset: int) -> bool:
        """Whether it stands between single dollar signs. Those are too often prices for `masked` to go by them."""
        return "$" in self.body and bisect_right(self._edges_of_maths, offset) % 2 == 1

    @cached_property
    def _edges_of_maths(self) -> list[int]:
        return [edge for formula in _INLINE_MATHS.finditer(self.masked.text) for edge in formula.span()]

    @cached_property
    def field_places(self) -> dict[Place, PlaceEntries]:
        return {**self._in_stray_block, **in_fields(self.fields)}

    @property
    def _in_stray_block(self) -> dict[Place, PlaceEntries]:
        """Its links are in the text already, so here they are plain names."""
        stray = in_fields(stray_fields(self.body))
        return {
            place: PlaceEntries([one._replace(is_link=False) for one in found]) for place, (found, _) in stray.items()
        }

    @cached_property
    def references(self) -> BodyReferences:
        return BodyReferences(
            self.body, self.visible, [heading for heading in self.headings if heading != self.title_heading]
        )

    @property
    def places(self) -> dict[Place, PlaceEntries]:
        return {**self.field_places, **self.references.places}

    def entries_at(self, place: Place, *, or_stray: bool = False) -> list[Reference]:
        if place.kind == FIELD:
            entries = in_field(lookup(self.fields, place.name))
            return entries if entries or not or_stray else self._in_stray_block.get(place, PlaceEntries([])).entries
        return self.references.at(place)

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.text.split("\n")), initial=0))

    @cached_property
    def _body_line(self) -> int:
        return self.head.count("\n") + 1

    def line_at(self, offset: int) -> int:
        """Give the line in the file, counted from 1 and with the frontmatter."""
        if 0 <= offset < _SHORT:
            return self._body_line + self.body.count("\n", 0, offset)
        return bisect_right(self._line_starts, len(self.head) + offset)

    def text_of_line(self, line: int) -> str:
        if not 0 < line < len(self._line_starts):
            return ""
        start, end, head = self._line_starts[line - 1], self._line_starts[line] - 1, len(self.head)
        return self.head[start:end] if start < head else self.body[start - head : end - head]

    def line_of_field(self, name: str) -> int:
        key = re.search(rf"(?m)^[^\S\n]*{re.escape(name.rpartition('.')[2])}:", self.head)
        return self.head.count("\n", 0, key.start()) + 1 if key else 1


def _distinct(values: Iterable[str]) -> list[str]:
    return [value for value in dict.fromkeys(values) if value]
