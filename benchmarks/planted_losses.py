"""Plant omissions and conflicts in a copy of a real vault, and count how many the probes show.

usage: python -m benchmarks.planted_losses VAULT [SEED]

An omission: one section of each note is chosen, and lines are deleted from the pages that list the note. First those
that share more of their less common words with that section than with any other. That leaves some of what it gave, so a
second trial also deletes each line with a word that the note has only in that section, which is close to the probe's
own test. A section counts as shown if it no longer reaches those pages or their source page.

A conflict: two pages have a line with the same number and the same word after it, and half their words in common.
On one page the number is doubled. These are found by the plain patterns below, which know nothing of the probes' rules.
"""

from __future__ import annotations

import random
import re
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import combinations
from pathlib import Path

from wikiprobe.api import open_vault
from wikiprobe.errors import CannotMeasure
from wikiprobe.probes.conflict.measure import measure_conflicts
from wikiprobe.probes.omission.measure import DROPPED, OTHER_PAGES, REACHED, measure_omissions
from wikiprobe.text.phrases import part_of
from wikiprobe.vault.model import Vault

_WORD = re.compile(r"[^\W\d_\u4e00-\u9fff]{4,}|[\u4e00-\u9fff]{2}")
_FIGURE = re.compile(r"(?<=[ (])(?!19\d\d|20\d\d)([1-9]\d{1,4})( ?%| [a-zа-я]{2,}| ?[\u4e00-\u9fff])")
_MOST = 50

Lines = dict[str, list[str]]


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))


def _lines(vault: Vault) -> Lines:
    """The frontmatter's are empty, so that they are never chosen."""
    pages = (*vault.pages, *vault.source_pages)
    return {page.path: [""] * page.head.count("\n") + page.body.split("\n") for page in pages}


@contextmanager
def _changed(root: Path, changes: Mapping[tuple[str, int], str]) -> Iterator[Vault]:
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copytree(root, Path(folder, "vault"), copy_function=shutil.copyfile))
        for path in {path for path, _ in changes}:
            lines = enumerate((copy / path).read_text("utf-8").split("\n"))
            (copy / path).write_text("\n".join(changes.get((path, at), line) for at, line in lines), "utf-8")
        yield open_vault(copy)


def omissions(root: Path, seed: int, *, thoroughly: bool) -> list[str]:
    """The fate of each section whose lines were deleted."""
    vault, chance = open_vault(root), random.Random(seed)
    lines, sections = _lines(vault), measure_omissions(vault).sections
    holders = Counter(word for page in lines.values() for word in _words("\n".join(page)))
    common = {word for word, pages in holders.items() if pages > max(3, len(lines) / 5)}
    notes = sorted({section.file for section in sections if section.fate == REACHED})
    deleted: dict[tuple[str, int], str] = {}
    chosen = set()
    for note in filter(None, map(vault.notes.read, chance.sample(notes, min(_MOST, len(notes))))):
        own = [section for section in sections if section.file == note.path]
        text = (note.head + note.body).split("\n")
        ends = [*(section.line for section in own[1:]), len(text) + 1]
        held = [_words("\n".join(text[one.line - 1 : end - 1])) - common for one, end in zip(own, ends)]
        number = chance.choice([number for number, section in enumerate(own) if section.fate == REACHED])
        only_its = held[number].difference(*held[:number], *held[number + 1 :]) if thoroughly else set()
        for path in (path for path in lines if note.path in vault.origins.notes_behind(path)):
            for at, line in enumerate(map(_words, lines[path])):
                fewest = max(2 if len(line) > 4 else 1, *(len(line & words) for words in held))
                if len(line & held[number]) >= fewest or line & only_its:
                    deleted[path, at] = ""
                    chosen.add((note.path, own[number].line))
    with _changed(root, deleted) as copy:
        return [one.fate for one in measure_omissions(copy).sections if (one.file, one.line) in chosen]


def conflicts(root: Path, seed: int) -> list[bool]:
    """Whether each changed figure is shown."""
    stating: dict[str, list[tuple[str, int, str]]] = {}
    for path, lines in _lines(open_vault(root)).items():
        for at, line in enumerate(lines):
            for figure in {match[0] for match in _FIGURE.finditer(line)} if len(_words(line)) >= 4 else ():
                stating.setdefault(figure, []).append((path, at, line))
    twice = [
        (figure, one)
        for figure, places in sorted(stating.items())
        for one, other in combinations(places[:_MOST], 2)
        if one[0] != other[0] and 2 * len(_words(one[2]) & _words(other[2])) >= len(_words(one[2]) | _words(other[2]))
    ]
    random.Random(seed).shuffle(twice)
    changes = {}
    for figure, (path, at, line) in list(dict(twice).items())[:_MOST]:
        doubled = re.sub(r"\d+", lambda number: str(2 * int(number[0])), figure)
        changes[path, at] = re.sub(rf"(?<=[ (]){re.escape(figure)}", doubled, line, count=1)
    with _changed(root, changes) as copy:
        shown = [side.figure for pair in measure_conflicts(copy).conflicts for side in pair]
    return [any((one.file, one.line) == (path, at + 1) for one in shown) for path, at in changes]


def main(arguments: Sequence[str]) -> None:
    if len(arguments) not in (1, 2) or not all(map(str.isdecimal, arguments[1:])):
        sys.exit(__doc__)
    root, seed = Path(arguments[0]), int([*arguments, "0"][1])
    try:
        found = conflicts(root, seed)
    except CannotMeasure as error:
        sys.exit(f"error: {error}")
    print(f"changed figures shown    {part_of(sum(found), len(found), 'none planted')}")
    with suppress(CannotMeasure):  # it has no notes
        for label, thoroughly in (("deleted sections shown", False), ("  deleted thoroughly", True)):
            fates = omissions(root, seed, thoroughly=thoroughly)
            shown = part_of(fates.count(DROPPED) + fates.count(OTHER_PAGES), len(fates), "none planted")
            print(f"{label:<25}{shown}; {fates.count(DROPPED)} as dropped, the rest as only on other pages")


if __name__ == "__main__":
    main(sys.argv[1:])
