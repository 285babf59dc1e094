"""Seeded vaults in the shape of the obsidian-llm-wiki plugin, evenly grown or lopsided."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from typing import Callable, NamedTuple

from benchmarks.speed.language import Language, latin_name
from wikiprobe.text.names import plugin_slug
from wikiprobe.vault.compilers.plugin.hashes import content_hash, path_fingerprint

Files = Iterator[tuple[str, str]]  # path and text
PAGES_PER_NOTE = 12
_CODE = "```python\nrows = table[[0, 1]]\nprint(rows.sum(axis=1))\n```"


class Note(NamedTuple):
    number: int
    pages: range
    language: Language
    sentences: list[list[str]]


class Generator:
    def __init__(self, pages: int, seed: int, *, note_sentences: int = 200) -> None:
        self.random = Random(seed)
        self.pages = pages
        self.notes = -(-pages // PAGES_PER_NOTE)
        self.latin, self._chinese = Language(chinese=False), Language(chinese=True)
        self._note_sentences = note_sentences

    def name(self, page: int) -> str:
        return self._language(page // PAGES_PER_NOTE).name(page)

    def page_id(self, page: int) -> str:
        return f"{'concepts' if page % 4 else 'entities'}/{plugin_slug(self.name(page))}"

    def link(self, page: int) -> str:
        return f"[[{self.page_id(page)}|{self.name(page)}]]"

    def files(self) -> Files:
        for number in range(self.notes):
            pages = range(number * PAGES_PER_NOTE, min((number + 1) * PAGES_PER_NOTE, self.pages))
            note = self._note(number, pages)
            text = self._note_text(note)
            yield f"{self._note_id(number)}.md", text
            yield f"wiki/{self._source_id(number)}.md", self._source_page(note, text)
            for page in pages:
                yield f"wiki/{self.page_id(page)}.md", self._page(page, note)
        yield from self.waiting_notes(self.notes // 10)
        yield "wiki/index.md", "# Wiki Index\n\n" + "".join(f"- {self.link(page)}\n" for page in range(self.pages))

    def waiting_notes(self, count: int, sentences: int = 0) -> Files:
        """Notes that are not ingested."""
        for number in range(self.notes, self.notes + count):
            yield f"{self._note_id(number)}.md", self._note_text(self._note(number, range(0), sentences))

    def _language(self, note: int) -> Language:
        return self._chinese if note % 3 == 2 else self.latin

    def _popular(self, count: int) -> int:
        """Low numbers come up far more often, which makes hubs."""
        return int(count * self.random.random() ** 3)

    def _note_id(self, number: int) -> str:
        return f"Notes/{number % 7}/On {latin_name(number)}"

    def _source_id(self, number: int) -> str:
        return f"sources/on-{latin_name(number).lower()}_{path_fingerprint(self._note_id(number) + '.md')}"

    def _note(self, number: int, pages: range, sentences: int = 0) -> Note:
        names = [self.name(page) for page in (*pages, *pages, *(self._popular(self.pages) for _ in range(20)))]
        length = sentences or int(self._note_sentences * self.random.uniform(0.2, 1.8))
        return Note(number, pages, self._language(number), self._language(number).sentences(self.random, length, names))

    def _note_text(self, note: Note) -> str:
        blocks = [f"# On {latin_name(note.number)}"]
        for start in range(0, len(note.sentences), 4):
            if start % 24 == 20:
                blocks += [_CODE, f"## {note.language.say(note.sentences[start][:3])[:-1]}"]
            blocks.append(note.language.say(*note.sentences[start : start + 4]))
        cited = " and ".join(f"[[On {latin_name(self._popular(self.notes))}]]" for _ in range(2))
        return "\n\n".join([*blocks, f"See {cited}, or https://example.org/{note.number}.\n"])

    def _source_page(self, note: Note, text: str) -> str:
        return (
            f'---\ntype: source\ncreated: 2026-01-02\nsource_file: "[[{self._note_id(note.number)}.md]]"\n'
            f"tags: [notes]\ncontentHash: {content_hash(text)}\n---\n\n# On {latin_name(note.number)} - Summary\n\n"
            f"## Core Content\n{self._retold(note, 12)}\n\n## Key Concepts\n"
        ) + "".join(f"- {self.link(page)}: {self._retold(note, 1)}\n" for page in note.pages)

    def _retold(self, note: Note, count: int, link: str = "") -> str:
        """The note's words in new sentences."""
        drawn = self.random.choices(note.sentences, k=2 * count)
        sentences = [first[:6] + second[6:] for first, second in zip(drawn[:count], drawn[count:])]
        sentences[-1][3:3] = [link] if link else []
        return note.language.say(*sentences)

    def _some_link(self, note: Note) -> str:
        chance = self.random.random()
        page = self._popular(self.pages) if self.random.random() < 0.1 else self.random.choice(note.pages)
        if chance < 0.28:
            return f"[[{'entities' if page % 4 else 'concepts'}/{self.name(page)}]]"  # near
        if chance < 0.35:
            return f"[[concepts/{note.language.name(self.pages + self._popular(self.pages))}]]"  # missing
        return f"[[{self.name(page)}]]" if chance < 0.38 else self.link(page)

    def _frontmatter(self, page: int, note: Note) -> str:
        merged = [self._popular(self.notes) for _ in range(self.random.choice([0, 0, 0, 0, 0, 0, 1, 1, 2, 4]))]
        lines = ["---", f"type: {'concept' if page % 4 else 'entity'}", "created: 2026-01-02", "updated: 2026-02-03"]
        lines += ["sources:", *(f'  - "[[{self._source_id(n)}]]"' for n in dict.fromkeys([note.number, *merged]))]
        lines += ["tags: [term]", "aliases:", f'  - "{latin_name(2 * self.pages + page)}"']
        if page % 20 == 7:
            lines.append(f'  - "{self.name(self._popular(self.pages))}"')
        if page % 200 == 99:
            lines.append("summary: Invalid: a colon without quotes")
        return "\n".join([*lines, "---"])

    def _quote(self, note: Note) -> str:
        words, chance = self.random.choice(note.sentences), self.random.random()
        if chance < 0.15:
            words = [*words[:4], *words[5:]] if chance < 0.1 else words[::-1]  # altered, or in no note
        return f'- "{note.language.say(words)}" — [[{self._note_id(note.number)}|note]]'

    def _page(self, page: int, note: Note) -> str:
        random, size = self.random, self.random.randint(3, 11)
        blocks = [self._frontmatter(page, note), f"# {self.name(page)}"]
        blocks.append(f"## Definition\n{self._retold(note, size, self._some_link(note))}")
        if page % 5 == 0:
            blocks[-1] += " " + note.language.say(*note.language.sentences(random, 2, [latin_name(page + 1)]))
        points = [f"- {self._retold(note, 2)}" for _ in range(size)] + ["- Set `[[option]]` first."] * (page % 3 == 0)
        blocks += ["\n".join(["## Key Characteristics", *points]), *[_CODE] * (page % 10 == 0)]
        blocks.append(f"## Applications\n{self._retold(note, size, self._some_link(note))}")
        for title, most in (("Related Concepts", 8), ("Related Entities", 3)):
            links = [f"- {self._some_link(note)}" for _ in range(random.randint(1, most))]
            blocks.append("\n".join([f"## {title}", *links]))
        blocks.append("\n".join(["## Mentions in Source", *(self._quote(note) for _ in range(random.randint(1, 5)))]))
        return "\n\n".join(blocks) + "\n"


def even(pages: int, seed: int) -> Files:
    return Generator(pages, seed).files()


def _big_notes(seed: int) -> Files:
    """60 pages over 180 MB of notes."""
    generator = Generator(60, seed, note_sentences=10_000)
    yield from generator.files()
    yield from generator.waiting_notes(235, sentences=10_000)


def _big_page(seed: int) -> Files:
    """1,000 pages, and one of 2 MB."""
    generator = Generator(1000, seed)
    files = dict(generator.files())
    path = f"wiki/{generator.page_id(0)}.md"
    prose = [text.partition("## Definition\n")[2].partition("## Related")[0] for text in files.values()]
    long_text = "".join(prose * 2).encode("utf-8")[:2_000_000].decode("utf-8", "ignore").rpartition("## App")[0]
    files[path] = files[path].replace("## Applications", long_text + "## Applications")
    yield from files.items()


def _many_aliases(seed: int) -> Files:
    """1,000 pages, one of them with 4,000 aliases."""
    generator = Generator(1000, seed)
    aliases = "".join(f'  - "{generator.latin.name(number)}"\n' for number in range(4000))
    for path, text in generator.files():
        chosen = path == f"wiki/{generator.page_id(0)}.md"
        yield path, text.replace("aliases:\n", "aliases:\n" + aliases) if chosen else text


def _hub(seed: int) -> Files:
    """10,000 pages, one of which links to all and is linked from all."""
    generator = Generator(10_000, seed)
    to_all = "".join(f"- {generator.link(page)}\n" for page in range(generator.pages))
    hub, heading = f"wiki/{generator.page_id(0)}.md", "## Related Concepts\n"
    for path, text in generator.files():
        yield path, text.replace(heading, heading + (to_all if path == hub else f"- {generator.link(0)}\n"))


LOPSIDED: dict[str, Callable[[int], Files]] = {
    "big-notes": _big_notes,
    "big-page": _big_page,
    "many-aliases": _many_aliases,
    "hub": _hub,
}
